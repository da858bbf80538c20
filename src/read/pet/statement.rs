//! Reads one statement of a pet file.
//!
//! A statement under a condition on data has arguments, and its domain is wrapped with their values: `[S[i] -> [1]]`
//! with the argument `t[i]` runs only where `t[i]` is 1. Here the arguments are projected out of the domain, and the
//! statement is marked "may run" and shows the condition in its text.

use presburger::{Aff, Set};

use super::access::{AccessContext, without_arguments};
use super::body::Builder;
use super::salvage::{FRAGMENTS, statement_name};
use crate::read::arrays::ArrayTable;
use crate::read::limits::afford;
use crate::read::records::{Record, Value};
use crate::scop::{Body, Node, NodeId, Role, Statement};
use crate::source::{Parsed, Span};

/// Finds the name of a statement that has lost its domain, in any set or map that is left of it.
pub(super) fn name_in<'a>(records: &'a [Record], record: &'a Record) -> Option<&'a str> {
    let mut pending = vec![record];
    while let Some(record) = pending.pop() {
        for field in &record.fields {
            match &field.value {
                Value::Records(parts) => pending.extend(parts.iter().map(|&part| &records[part])),
                Value::Text(text) | Value::Cut(text) => {
                    if let Some(name) = statement_name(&text.text) {
                        return Some(name);
                    }
                }
            }
        }
    }
    None
}

/// Parses the domain as it is written, which may be wrapped with arguments.
pub(super) fn written_domain(record: &Record) -> Parsed<Option<Set>> {
    record.located("domain").map(|text| text.parse::<Set>()).transpose()
}

/// Builds the statement. If a part of its body is missing, the span of the incomplete record is returned too.
pub(super) fn read(
    records: &[Record],
    record: &Record,
    written: &Set,
    array_table: &mut ArrayTable,
) -> Parsed<(Statement, Option<Span>)> {
    let domain = afford(record.span, instances(written))?;
    let mut statement = Statement::new(domain.clone(), record.span);
    let cause = record.field("arguments").or(record.field("domain")).map_or(record.span, |field| field.span);
    statement.may_run = (domain.dims() < written.dims()).then_some(cause);
    let Some(&root) = record.records("body").first() else { return Ok((statement, Some(record.span))) };
    let kind = records[root].text("type").unwrap_or_default();
    let is_expression = matches!(kind, "expression" | "op" | "unary" | "binary" | "ternary" | "call" | "access");
    let context = AccessContext {
        domain: &domain,
        array_table,
        is_certain: is_expression && statement.may_run.is_none(),
        is_kill: false,
    };
    let mut builder = Builder { records, context, body: Body::default(), accesses: Vec::new(), incomplete: None };
    let mut arguments = Vec::new();
    for (dim, &argument) in (domain.dims()..).zip(record.records("arguments")) {
        let node = builder.push_tree(argument)?;
        arguments.push(afford(cause, complete_argument(&mut builder, node, written, dim))?);
    }
    statement.role = role(records, &records[root]);
    builder.context.is_kill = statement.role == Role::Kill;
    let then = builder.push_tree(root)?;
    let Builder { mut body, accesses, mut incomplete, .. } = builder;
    if arguments.len() != written.dims() - domain.dims() || kind == FRAGMENTS {
        incomplete.get_or_insert(record.span);
    } else if !arguments.is_empty() {
        let test = afford(cause, run_time_test(written, &domain))?;
        let condition = body.with_arguments(domain.dims(), &arguments, |body| body.push_condition(&test));
        body.push(Node::If { condition, then, otherwise: None });
    }
    Ok((Statement { body: Some(body), accesses, ..statement }, incomplete))
}

/// Returns the instances that run for some values of the arguments.
fn instances(written: &Set) -> presburger::Result<Set> {
    let tuple = without_arguments(written.space());
    match tuple.dims() == written.dims() {
        true => Ok(written.with_space(tuple.clone())),
        false => written.project_to(tuple.clone(), &Vec::from_iter(0..tuple.dims()))?.coalesce(),
    }
}

/// Returns the condition on the arguments under which one of `instances` really runs.
fn run_time_test(written: &Set, instances: &Set) -> presburger::Result<Set> {
    written.coalesce()?.gist(&instances.embed_at(written.space().clone(), 0))?.coalesce()
}

fn role(records: &[Record], body: &Record) -> Role {
    match body.records("expr").first().map_or(body, |&id| &records[id]).text("operation") {
        Some("kill") => Role::Kill,
        Some("assume") => Role::Assumption,
        _ if body.text("type") == Some(FRAGMENTS) && kills_only(records, body) => Role::Kill,
        _ => Role::Computation,
    }
}

fn kills_only(records: &[Record], fragments: &Record) -> bool {
    matches!(fragments.records("arguments"), &[only] if records[only].field("killed").is_some() || records[only].flag("kill"))
}

/// Returns the expression for an argument, extended to the instances for which it is undefined.
///
/// In a loop with a condition on data, pet makes each iteration depend on the test of the previous one. The first
/// iteration has no such test and counts as having passed it, so the result is like `i >= 1 ? __pet_test_0[i - 1] : 1`.
fn complete_argument(builder: &mut Builder, node: NodeId, written: &Set, dim: usize) -> presburger::Result<NodeId> {
    let access = builder.accesses.last().filter(|access| access.node == Some(node) && dim < written.dims());
    let Some([relation]) = access.map(|access| access.may.parts()) else { return Ok(node) };
    let (domain, array_table) = (builder.context.domain, &builder.context.array_table);
    let Some(&array) = array_table.named(relation.output().name()).first() else { return Ok(node) };
    let extent = &array_table.arrays[array].extent;
    if !relation.output().name().starts_with("__pet_test_") || extent.space() != relation.output() {
        return Ok(node);
    }
    let tested = relation.intersect_range(extent)?.domain()?;
    match written.fixed_value(&Aff::dim(dim))? {
        Some(passed) if !domain.is_subset(&tested)? => {
            let condition = builder.body.push_condition(&tested.coalesce()?.gist(domain)?);
            let otherwise = builder.body.push_affine(&Aff::constant(passed));
            Ok(builder.body.push(Node::Conditional { condition, then: node, otherwise }))
        }
        _ => Ok(node),
    }
}

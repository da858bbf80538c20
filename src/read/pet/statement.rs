//! One statement of a pet file.

use super::access::{Site, without_arguments};
use super::body::Builder;
use super::salvage::{FRAGMENTS, statement_name};
use crate::poly::parse::{Parsed, read_set};
use crate::poly::{Set, Tuple};
use crate::read::limits::afford;
use crate::read::memory::Memory;
use crate::read::records::{Record, Value};
use crate::scop::{Body, Node, Role, Statement};
use crate::source::Span;

/// The name that an incomplete statement shows in what is left of it.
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

/// The domain as written, which may be wrapped with values that depend on data.
pub(super) fn written_domain(record: &Record) -> Parsed<Option<Set>> {
    record.located("domain").map(|text| text.parse(read_set)).transpose()
}

/// Also gives the place of a part that the body lacks.
pub(super) fn read(
    records: &[Record],
    record: &Record,
    written: &Set,
    memory: &mut Memory,
) -> Parsed<(Statement, Option<Span>)> {
    let tuple: &Tuple = without_arguments(written.tuple());
    let is_wrapped = tuple.dims() < written.dims();
    let domain = match is_wrapped {
        true => afford(
            record.span,
            written.project_to(tuple.clone(), &Vec::from_iter(0..tuple.dims())).and_then(|all| all.simplify()),
        )?,
        false => written.with_tuple(tuple.clone()),
    };
    let mut statement = Statement::new(domain.clone(), record.span);
    let cause = record.field("arguments").or(record.field("domain")).map_or(record.span, |field| field.span);
    statement.may_run = is_wrapped.then_some(cause);
    let Some(&root) = record.records("body").first() else { return Ok((statement, Some(record.span))) };
    let top = &records[root];
    let expression = top.records("expr").first().map_or(top, |&id| &records[id]);
    let is_fragments = top.text("type") == Some(FRAGMENTS);
    let is_kill = expression.text("operation") == Some("kill") || (is_fragments && kills_only(records, top));
    let is_expression =
        matches!(top.text("type"), Some("expression" | "op" | "unary" | "binary" | "ternary" | "call" | "access"));
    let site = Site { domain: &domain, memory, is_certain: is_expression && !is_wrapped, is_kill: false };
    let mut builder = Builder { records, site, body: Body::default(), accesses: Vec::new(), incomplete: None };
    let arguments =
        record.records("arguments").iter().map(|&argument| builder.push_tree(argument)).collect::<Parsed<Vec<_>>>()?;
    builder.site.is_kill = is_kill;
    let then = builder.push_tree(root)?;
    let mut body = builder.body;
    if is_wrapped && arguments.len() == written.dims() - domain.dims() {
        let test = afford(
            record.span,
            written.simplify().and_then(|all| all.gist(&domain.embed_at(written.tuple().clone(), 0))),
        )?;
        let condition = body.with_arguments(domain.dims(), &arguments, |body| body.push_condition(&test));
        body.push(Node::If { condition, then, otherwise: None });
    } else if then != body.root() {
        body.push(body[then].clone());
    }
    statement.role = match expression.text("operation") {
        _ if is_kill => Role::Kill,
        Some("assume") => Role::Assumption,
        _ => Role::Computation,
    };
    statement.body = Some(body);
    statement.accesses = builder.accesses;
    Ok((statement, builder.incomplete.or(is_fragments.then_some(record.span))))
}

fn kills_only(records: &[Record], fragments: &Record) -> bool {
    matches!(fragments.records("arguments"), &[only] if records[only].field("killed").is_some() || records[only].flag("kill"))
}

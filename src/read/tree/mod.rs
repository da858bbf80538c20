//! Reads an isl schedule tree as a scop that has domains and a schedule but no accesses.

mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

pub(super) use syntax::parse_tree;

use presburger::{Set, Space};
use rustc_hash::FxHashSet;

use super::limits::afford;
use super::{Format, Reading, finish};
use crate::scop::{AccessKnowledge, Kind, Scop, Statement, Tree};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) const ORDER_IS_LOST: &str = "the end of the schedule is missing, so the order of the instances is unknown";

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let written = parse_tree(text)?;
    let mut scop = Scop::new("", Span::new(0, text.len()));
    let mut diagnostics = Vec::new();
    scop.accesses = AccessKnowledge::Absent;
    scop.renamed = written.renamed;
    let tree = written.tree;
    scop.statements = domains(&tree)
        .iter()
        .zip(written.statement_spans)
        .map(|(set, span)| Statement::new(set.clone(), span))
        .collect();
    add_inner_statements(&tree, &mut scop)?;
    if let Kind::Context(context) = &tree.children[0].kind
        && context.dims() == 0
    {
        scop.context = context.with_space(Space::params());
    }
    let end = Span::new(text.trim_end().len(), text.trim_end().len());
    scop.schedule = if written.is_unclosed { closed(tree, end, &mut diagnostics)? } else { Some(tree) };
    finish::finish(&mut scop, &mut diagnostics)?;
    Ok(Reading { format: Format::IslTree, scops: vec![scop], diagnostics, ..Reading::default() })
}

/// Returns the statement domains in the tree's root node.
pub(super) fn domains(tree: &Tree) -> &[Set] {
    if let Kind::Domain(domain) = &tree.kind { domain.parts() } else { &[] }
}

/// Updates the statements for nodes below the root. An extension node adds statements, and an expansion node replaces a
/// group by its member statements.
fn add_inner_statements(tree: &Tree, scop: &mut Scop) -> Parsed<()> {
    let is_changing = |node: &Tree| matches!(node.kind, Kind::Extension(_) | Kind::Expansion { .. });
    if !tree.preorder().any(|(_, node)| is_changing(node)) {
        return Ok(());
    }
    let mut groups = FxHashSet::default();
    for (_, node) in tree.preorder() {
        if let Kind::Expansion { expansion, .. } = &node.kind {
            groups.extend(expansion.parts().iter().map(|map| map.input().name()));
        }
    }
    scop.statements.retain(|statement| !groups.contains(statement.name.as_str()));
    for instances in afford(scop.span, tree.instances_by_leaf())? {
        match scop.statements.iter_mut().find(|statement| statement.name == instances.space().name()) {
            Some(statement) => {
                statement.domain =
                    afford(scop.span, statement.domain.union(&instances).and_then(|union| union.coalesce()))?
            }
            None => _ = scop.statements.push(Statement::new(afford(scop.span, instances.coalesce())?, scop.span)),
        }
    }
    Ok(())
}

/// Decides whether to use a tree whose text ends before its brackets close, and adds a warning either way. If the tree
/// already orders all instances, no node that matters can be missing, so it is returned.
pub(super) fn closed(tree: Tree, end: Span, diagnostics: &mut Vec<Diagnostic>) -> Parsed<Option<Tree>> {
    let is_whole = afford(end, orders_everything(&tree))?;
    diagnostics.push(Diagnostic::warning(
        end,
        match is_whole {
            true => "the closing brackets of the schedule are missing; it orders all instances, so it is used",
            false => ORDER_IS_LOST,
        },
    ));
    Ok(is_whole.then_some(tree))
}

fn orders_everything(tree: &Tree) -> presburger::Result<bool> {
    let placements = tree.placements()?;
    for domain in domains(tree) {
        let mut left = domain.clone();
        for placement in placements.iter().filter(|placement| placement.times.input() == domain.space()) {
            left = left.subtract(&placement.times.domain()?)?;
        }
        if !left.is_empty() {
            return Ok(false);
        }
    }
    // Only the last leaf can be the place of a lost subtree. Nothing is lost if it runs one statement, with each
    // instance at a time of its own.
    let mut last =
        placements.iter().filter(|placement| placements.last().is_some_and(|last| last.leaf == placement.leaf));
    match (last.next(), last.next()) {
        (Some(only), None) => only.times.reverse().is_single_valued(),
        (Some(_), Some(_)) => Ok(false),
        _ => Ok(true),
    }
}

//! Facts about control-flow graphs, in words.

use itertools::Itertools;

use super::words::counted;
use crate::analysis::procedures::ListedProcedure;
use crate::cfg::text::Needle;
use crate::cfg::{
    BlockId, BlockNote, BlockRelation, BlockRelations, CfgSummary, EdgeKind, ListedBlock, LoopKind, Reachability,
};

/// Describes a graph in one line, such as `7 blocks, 8 edges, 1 loop, cyclomatic complexity 3`.
pub(crate) fn summary(summary: &CfgSummary) -> String {
    let mut parts = vec![counted(summary.blocks, "block"), counted(summary.edges, "edge")];
    match summary.flow {
        None => parts.push("not a control-flow graph".into()),
        Some(flow) => {
            let counts = [
                (flow.natural_loops, "loop"),
                (flow.irreducible_regions, "irreducible region"),
                (flow.unreachable_blocks, "unreachable block"),
            ];
            parts.extend(counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)));
            parts.push(format!("cyclomatic complexity {}", flow.cyclomatic_complexity));
        }
    }
    parts.join(", ")
}

/// Returns the word for the kind of an edge. A plain edge has none.
pub(crate) fn edge_word(kind: &EdgeKind) -> Option<&str> {
    match kind {
        EdgeKind::Plain => None,
        EdgeKind::True => Some("true"),
        EdgeKind::False => Some("false"),
        EdgeKind::Case(value) => Some(value.as_str()).filter(|value| !value.is_empty()),
        EdgeKind::Exception => Some("exception"),
    }
}

/// Returns the label that parallel edges share, such as `1, 2, default`. Plain edges can only be counted.
pub(crate) fn edge_label(kinds: &[&EdgeKind]) -> String {
    let words: Vec<_> = kinds.iter().filter_map(|kind| edge_word(kind)).collect();
    let count = (kinds.len() > 1 && words.len() < kinds.len()).then(|| counted(kinds.len(), "edge"));
    words.into_iter().chain(count.as_deref()).join(", ")
}

/// Returns a procedure's entry in the picker, such as `scan(int) · 2 loops`.
pub(crate) fn procedure_title(procedure: &ListedProcedure) -> String {
    let loops = procedure.loops.filter(|&loops| loops > 0).map(|loops| counted(loops, "loop"));
    [Some(procedure.demangled.clone()), procedure.file.clone(), loops].into_iter().flatten().join(" · ")
}

/// Returns the words that follow a block's title in a list, such as `false back` or `3 blocks, irreducible`.
pub(crate) fn block_note(listed: &ListedBlock) -> Option<String> {
    match listed.note.as_ref()? {
        BlockNote::Edge { kind, is_back_edge, .. } => {
            let words = edge_word(kind).into_iter().chain(is_back_edge.then_some("back")).join(" ");
            Some(words).filter(|words| !words.is_empty())
        }
        BlockNote::LoopHeader { blocks, kind } => {
            let suffix = match kind {
                LoopKind::Natural => "",
                LoopKind::Irreducible => ", irreducible",
                LoopKind::Unreachable => ", unreachable",
            };
            Some(counted(*blocks, "block") + suffix)
        }
    }
}

/// Lists the edges that leave a loop, as in `exits B2 → B6, B3 → B6`.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn exits(row: &crate::cfg::CfgOutlineRow) -> String {
    let edges = row.exits.iter().map(|[from, to]| format!("{} → {}", from.title, to.title));
    let listed = edges.chain(row.has_more_exits.then(|| "…".into())).join(", ");
    if listed.is_empty() { "no exit".into() } else { format!("exits {listed}") }
}

/// Returns a sentence about a block that does not run in the ordinary way.
pub(crate) fn reachability_note(reachability: Reachability) -> Option<&'static str> {
    match reachability {
        Reachability::Normal => None,
        Reachability::ExceptionOnly => Some("Runs only after an exception."),
        Reachability::Unreachable => Some("Never runs: no path from the entry leads here."),
    }
}

pub(crate) fn relation_heading(relation: BlockRelation) -> &'static str {
    match relation {
        BlockRelation::Predecessors => "Comes from",
        BlockRelation::Successors => "Goes to",
        BlockRelation::Dominators => "Dominated by",
        BlockRelation::Dominated => "Dominates",
        BlockRelation::ControlDependences => "Depends on",
        BlockRelation::DominanceFrontier => "Dominance frontier",
        BlockRelation::ImmediatePostDominator => "Post-dominator",
    }
}

/// Returns what to write in place of a list that is empty, or `None` if the list is best left out.
pub(crate) fn empty_relation(relation: BlockRelation, relations: &BlockRelations) -> Option<&'static str> {
    match relation {
        _ if relations.reachability == Reachability::Unreachable => None,
        BlockRelation::Dominated => Some("only itself"),
        BlockRelation::ControlDependences if relations.reaches_an_exit => Some("no branch"),
        BlockRelation::ControlDependences => Some("undefined, since no exit follows"),
        _ => None,
    }
}

/// Tells how a search went, and for a typed search, which of its matches is selected.
pub(crate) fn search_status(needle: &Needle, matches: &[BlockId], selected: Option<BlockId>) -> String {
    let blocks = counted(matches.len(), "block");
    match (needle, matches.iter().position(|&block| Some(block) == selected)) {
        (Needle::Name(name), _) => format!("{name} is in {blocks}"),
        (Needle::Text(_), Some(position)) => format!("{} of {blocks}", position + 1),
        (Needle::Text(_), None) if matches.is_empty() => "not found".to_owned(),
        (Needle::Text(_), None) => format!("found in {blocks}; Enter goes there"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_names_the_edges_that_have_a_word_and_counts_them_if_some_have_none() {
        let (plain, one, default) = (EdgeKind::Plain, EdgeKind::Case("1".into()), EdgeKind::Case("default".into()));
        assert_eq!(edge_label(&[&plain]), "");
        assert_eq!(edge_label(&[&one, &default]), "1, default");
        assert_eq!(edge_label(&[&plain, &plain]), "2 edges");
        assert_eq!(edge_label(&[&one, &plain]), "1, 2 edges");
    }

    #[test]
    fn the_status_of_a_search_follows_the_selection() {
        let (typed, matches) = (Needle::Text("add".into()), [2, 5].map(BlockId::new));
        assert_eq!(search_status(&typed, &matches, Some(BlockId::new(5))), "2 of 2 blocks");
        assert_eq!(search_status(&typed, &matches, Some(BlockId::new(3))), "found in 2 blocks; Enter goes there");
        assert_eq!(search_status(&typed, &[], None), "not found");
        assert_eq!(search_status(&Needle::Name("%i".into()), &matches, Some(BlockId::new(5))), "%i is in 2 blocks");
    }
}

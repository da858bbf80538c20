//! The dialect of the Infer analyser. All procedures share one graph, and each statement is a node. The outcome of a
//! branch is marked on the node that an edge leads to, as `Prune (true …)`.

use super::draft::{Dialect, Draft, DraftEdge, head_with_first_line, is_number, unindent};
use crate::cfg::{Block, BlockId, EdgeKind, InstructionSet};
use crate::read::dot::syntax::Key;

pub(super) struct Infer;

/// Returns what follows the node's number in its heading, such as `Start main`.
fn kind_of(block: &Block) -> &str {
    block.name.split_once(": ").map_or("", |(_, kind)| kind)
}

impl Dialect for Infer {
    fn procedure_key<'a>(&self, id: &'a str) -> Option<&'a str> {
        let (procedure, node) = id.rsplit_once('_')?;
        (is_number(node) && procedure.contains(['.', '#', '('])).then_some(procedure)
    }

    fn instruction_set(&self, _draft: &Draft) -> InstructionSet {
        InstructionSet::Infer
    }

    fn describe(&self, draft: &mut Draft) {
        for block in &mut draft.cfg.blocks {
            head_with_first_line(block);
            block.lines.iter_mut().for_each(unindent);
        }
        draft.enter_at(|block| kind_of(block).starts_with("Start "));
        let entry = &draft.cfg.blocks[draft.cfg.entry];
        let name = kind_of(entry).strip_prefix("Start ").or(self.procedure_key(&entry.id));
        draft.cfg.name = name.unwrap_or_default().to_string();
    }

    fn edge_kinds(&self, draft: &Draft, _from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind> {
        let kind = |exit: &DraftEdge| match kind_of(&draft.cfg.blocks[exit.to]) {
            _ if exit.edge.attributes.get(Key::Colour) == "red" => EdgeKind::Exception,
            target if target.starts_with("Prune (true") => EdgeKind::True,
            target if target.starts_with("Prune (false") => EdgeKind::False,
            _ => EdgeKind::Plain,
        };
        exits.iter().map(kind).collect()
    }
}

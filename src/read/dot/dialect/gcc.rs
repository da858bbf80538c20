//! The dialect of `gcc -fdump-*-graph`. Each function is a cluster, and the kind of most edges shows in their colour
//! and weight.

use super::draft::{Dialect, Draft, DraftEdge, complete_branch, head_with_first_line, is_number};
use crate::cfg::{Block, BlockId, Cfg, EdgeKind, InstructionSet};
use crate::read::dot::syntax::Key;
use crate::read::gimple::jumps::{branch_targets, cases_by_label, jumps_to_labels, labels, last_statement};

pub(super) struct Gcc;

/// Splits an id such as `fn_0_basic_block_2` into the numbers of the function and of the block.
fn numbers(id: &str) -> Option<(&str, &str)> {
    id.strip_prefix("fn_")?
        .split_once("_basic_block_")
        .filter(|(function, block)| is_number(function) && is_number(block))
}

fn number(block: &Block) -> &str {
    numbers(&block.id).map_or("", |(_, block)| block)
}

impl Dialect for Gcc {
    fn procedure_key<'a>(&self, id: &'a str) -> Option<&'a str> {
        numbers(id).map(|(function, _)| function)
    }

    fn instruction_set(&self, draft: &Draft) -> InstructionSet {
        if draft.cfg.blocks.iter().any(is_rtl) { InstructionSet::Unknown } else { InstructionSet::Gimple }
    }

    fn describe(&self, draft: &mut Draft) {
        if let Some(caption) = draft.caption() {
            draft.cfg.name = caption.strip_suffix(" ()").unwrap_or(&caption).to_string();
        }
        draft.enter_at(|block| number(block) == "0");
        draft.cfg.blocks.iter_mut().for_each(head);
    }

    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind> {
        let blocks = &draft.cfg.blocks;
        let lines = &blocks[from].lines;
        let mentions = |text: &str| lines.iter().any(|line| line.contains(text));
        let cases = cases_by_label(last_statement(&blocks[from]));
        let is_rtl = is_rtl(&blocks[from]);
        let jumps_if_true = is_rtl && exits.len() == 2 && mentions("pc={(") && mentions(":pc}");
        let kind = |exit: &DraftEdge| {
            let values = labels(&blocks[exit.to]).filter_map(|label| cases.get(label)).flatten();
            let values: Vec<_> = values.copied().collect();
            let falls_through = exit.edge.attributes.get(Key::Weight) == "100";
            match exit.edge.attributes.get(Key::Colour).as_ref() {
                _ if !values.is_empty() => EdgeKind::Case(values.join(", ")),
                "forestgreen" => EdgeKind::True,
                "darkorange" => EdgeKind::False,
                // A red edge to the exit is that of a tail call.
                "red" if mentions("REG_EH_REGION") && number(&blocks[exit.to]) != "1" => EdgeKind::Exception,
                "blue" if jumps_if_true && exits.iter().all(is_retreating) => EdgeKind::Plain,
                "blue" => branch_to(&blocks[from], number(&blocks[exit.to])),
                "black" if jumps_if_true && falls_through => EdgeKind::False,
                "black" if jumps_if_true => EdgeKind::True,
                "black" if !is_rtl && !falls_through && throws(&blocks[from], &blocks[exit.to]) => EdgeKind::Exception,
                _ => EdgeKind::Plain,
            }
        };
        let mut kinds: Vec<_> = exits.iter().map(kind).collect();
        complete_branch(&mut kinds);
        kinds
    }
}

fn is_retreating(exit: &DraftEdge) -> bool {
    exit.edge.attributes.get(Key::Colour) == "blue"
}

/// Takes the block's heading from its first line, which may start with a profile count. RTL dumps have no heading, so
/// one is made from the block's number.
fn head(block: &mut Block) {
    let count = block.lines.first_mut().and_then(|first| {
        let digits = first.strip_prefix("COUNT:")?.bytes().take_while(u8::is_ascii_digit).count();
        Some(first.drain(.."COUNT:".len() + digits).collect::<String>())
    });
    if block.lines.first().is_some_and(|first| first.starts_with("<bb ") || first == "ENTRY" || first == "EXIT") {
        head_with_first_line(block);
    } else {
        block.name = format!("<bb {}>:", number(block));
    }
    block.lines.retain(|line| !line.is_empty());
    block.lines.splice(..0, count);
}

/// Returns the kind of a back edge to block number `target`. GCC colours every back edge blue, which hides whether it
/// is the true or the false branch, so that is read from the block's closing `if … goto … else goto …`.
fn branch_to(block: &Block, target: &str) -> EdgeKind {
    match branch_targets(block) {
        Some([taken, _]) if taken == target => EdgeKind::True,
        Some([_, other]) if other == target => EdgeKind::False,
        _ => EdgeKind::Plain,
    }
}

/// Returns whether an edge between two blocks is an exception edge. GCC does not mark these, but they lead to a labelled
/// block although the source block ends in no statement that jumps to a label.
fn throws(from: &Block, to: &Block) -> bool {
    labels(to).next().is_some() && !jumps_to_labels(from)
}

fn is_rtl(block: &Block) -> bool {
    block.lines.iter().any(|line| line.contains("NOTE_INSN_BASIC_BLOCK"))
}

/// Returns what tells a procedure from others of its name in the dumps of one source file.
pub(in crate::read::dot) fn function_number(cfg: &Cfg) -> Option<&str> {
    Some(numbers(&cfg.blocks.first()?.id)?.0)
}

//! The dialect of `gcc -fdump-*-graph`. Each function is a cluster, and the kind of most edges shows in their colour
//! and weight.

use rustc_hash::FxHashMap;

use super::draft::{Dialect, Draft, DraftEdge, complete_branch, head_with_first_line, is_number};
use crate::cfg::{Block, BlockId, EdgeKind};
use crate::read::dot::syntax::Key;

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
        let cases = lines.last().map(|line| cases_by_label(line)).unwrap_or_default();
        let is_rtl = mentions("NOTE_INSN_BASIC_BLOCK");
        let jumps_if_true = is_rtl && exits.len() == 2 && mentions("pc={(") && mentions(":pc}");
        let kind = |exit: &DraftEdge| {
            let values = labels(&blocks[exit.to]).filter_map(|label| cases.get(label)).flatten();
            let values: Vec<_> = values.copied().collect();
            let falls_through = exit.edge.attributes.get(Key::Weight) == "100";
            match exit.edge.attributes.get(Key::Colour).as_ref() {
                _ if !values.is_empty() => EdgeKind::Case(values.join(", ")),
                "forestgreen" => EdgeKind::True,
                "darkorange" => EdgeKind::False,
                "red" if mentions("REG_EH_REGION") => EdgeKind::Exception,
                "blue" if jumps_if_true && exits.iter().all(is_retreating) => EdgeKind::Plain,
                "blue" => branch_to(lines, number(&blocks[exit.to])),
                "black" if jumps_if_true && falls_through => EdgeKind::False,
                "black" if jumps_if_true => EdgeKind::True,
                "black" if !is_rtl && !falls_through && throws(lines, &blocks[exit.to]) => EdgeKind::Exception,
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

/// Yields the labels at the top of a block, such as `<L3>`.
fn labels(block: &Block) -> impl Iterator<Item = &str> {
    block.lines.iter().skip_while(|line| line.starts_with("COUNT:")).map_while(|line| line.strip_suffix(':'))
}

/// Returns the case values that lead to each label, from a line such as
/// `switch (x) <default: <L4> [INV], case 0: <L1> [INV]>`.
fn cases_by_label(line: &str) -> FxHashMap<&str, Vec<&str>> {
    let mut cases: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let list = line.strip_prefix("switch (").and_then(|rest| rest.split_once(") <")?.1.strip_suffix('>'));
    for (value, target) in list.unwrap_or_default().split(", ").filter_map(|case| case.split_once(": ")) {
        let label = target.split(' ').next().unwrap_or(target);
        cases.entry(label).or_default().push(value.trim_start_matches("case "));
    }
    cases
}

/// Returns the kind of a back edge to block number `target`. GCC colours every back edge blue, which hides whether it
/// is the true or the false branch, so that is read from the block's closing `if … goto … else goto …`.
fn branch_to(lines: &[String], target: &str) -> EdgeKind {
    let jump = format!("goto <bb {target}>");
    match lines {
        [.., taken, middle, _] if middle == "else" && taken.contains(&jump) => EdgeKind::True,
        [.., middle, other] if middle == "else" && other.contains(&jump) => EdgeKind::False,
        _ => EdgeKind::Plain,
    }
}

/// Returns whether an edge to `target` is an exception edge. GCC does not mark these, but they lead to a labelled block
/// although the source block ends in no statement that jumps to a label.
fn throws(lines: &[String], target: &Block) -> bool {
    let is_jump = |line: &String| ["switch ", "eh_dispatch", "__asm__ goto"].iter().any(|jump| line.starts_with(jump));
    labels(target).next().is_some() && !lines.last().is_some_and(is_jump)
}

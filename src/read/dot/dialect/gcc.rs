//! `gcc -fdump-*-graph`: one cluster a function, with the meaning of most edges in their colour and weight.

use rustc_hash::FxHashMap;

use super::{Dialect, Draft, Exit, Key, complete_branch, head_with_first_line, is_number};
use crate::cfg::{Block, BlockId, EdgeKind};

pub(super) struct Gcc;

/// The function's number and the block's.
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

    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[Exit]) -> Vec<EdgeKind> {
        let blocks = &draft.cfg.blocks;
        let lines = &blocks[from].lines;
        let mentions = |text: &str| lines.iter().any(|line| line.contains(text));
        let cases = lines.last().map(|line| cases_by_label(line)).unwrap_or_default();
        let is_rtl = mentions("NOTE_INSN_BASIC_BLOCK");
        let jumps_if_true = is_rtl && exits.len() == 2 && mentions("pc={(") && mentions(":pc}");
        let kind = |exit: &Exit| {
            let values = labels(&blocks[exit.to]).filter_map(|label| cases.get(label)).flatten();
            let values: Vec<_> = values.copied().collect();
            let falls_through = exit.link.attributes.get(Key::Weight) == "100";
            match exit.link.attributes.get(Key::Colour).as_ref() {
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

fn is_retreating(exit: &Exit) -> bool {
    exit.link.attributes.get(Key::Colour) == "blue"
}

/// Takes the heading from the first line, to which a profile count may be glued. RTL has no heading.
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

/// The labels at the top of a block, such as `<L3>`.
fn labels(block: &Block) -> impl Iterator<Item = &str> {
    block.lines.iter().skip_while(|line| line.starts_with("COUNT:")).map_while(|line| line.strip_suffix(':'))
}

/// Reads `switch (x) <default: <L4> [INV], case 0: <L1> [INV]>`.
fn cases_by_label(line: &str) -> FxHashMap<&str, Vec<&str>> {
    let mut cases: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let list = line.strip_prefix("switch (").and_then(|rest| rest.split_once(") <")?.1.strip_suffix('>'));
    for (value, target) in list.unwrap_or_default().split(", ").filter_map(|case| case.split_once(": ")) {
        let label = target.split(' ').next().unwrap_or(target);
        cases.entry(label).or_default().push(value.trim_start_matches("case "));
    }
    cases
}

/// The blue of a back edge hides its branch colour, but the closing `if … goto … else goto …` still tells.
fn branch_to(lines: &[String], target: &str) -> EdgeKind {
    let jump = format!("goto <bb {target}>");
    match lines {
        [.., taken, middle, _] if middle == "else" && taken.contains(&jump) => EdgeKind::True,
        [.., middle, other] if middle == "else" && other.contains(&jump) => EdgeKind::False,
        _ => EdgeKind::Plain,
    }
}

/// Exception edges are unmarked. They are the jumps to a label that no statement of the block asks for.
fn throws(lines: &[String], target: &Block) -> bool {
    let is_jump = |line: &String| ["switch ", "eh_dispatch", "__asm__ goto"].iter().any(|jump| line.starts_with(jump));
    labels(target).next().is_some() && !lines.last().is_some_and(is_jump)
}

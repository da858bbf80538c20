//! The dialect of LLVM's `opt -passes=dot-cfg`. Each function is a graph, and the kind of an edge is the text of the
//! record field from which it leaves.

use super::draft::{Dialect, Draft, DraftEdge, head_with_first_line, is_number};
use crate::cfg::{Block, BlockId, EdgeKind, InstructionSet};

pub(super) struct Llvm;

impl Dialect for Llvm {
    fn procedure_key<'a>(&self, id: &'a str) -> Option<&'a str> {
        let address = id.strip_prefix("Node")?;
        (address.starts_with("0x") || address.len() == 16 && u64::from_str_radix(address, 16).is_ok()).then_some("")
    }

    fn names_an_edge(&self, port: &str) -> bool {
        port.strip_prefix('s').is_some_and(is_number)
    }

    fn instruction_set(&self, _draft: &Draft) -> InstructionSet {
        InstructionSet::Llvm
    }

    fn describe(&self, draft: &mut Draft) {
        if let Some(name) = draft.graph.name.strip_prefix("CFG for '").and_then(|rest| rest.strip_suffix("' function"))
        {
            draft.cfg.name = name.to_string();
        }
        for block in &mut draft.cfg.blocks {
            join_wrapped_lines(block);
            head_with_first_line(block);
            if block.lines.first().is_some_and(|line| block.name.strip_prefix('%') == Some(line)) {
                block.lines.remove(0);
            }
            for line in &mut block.lines {
                if let [b' ', b' ', ..] = line.as_bytes() {
                    line.drain(..2);
                }
            }
        }
    }

    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind> {
        let lines = &draft.cfg.blocks[from].lines;
        let unwinds = || lines.last().is_some_and(|line| !line.starts_with("br ") && line.contains("unwind label "));
        let cases = if exits.len() > 2 { case_values(lines) } else { Vec::new() };
        let kind = |(position, exit): (usize, &DraftEdge)| match draft.port_text(exit) {
            Some("T") => EdgeKind::True,
            Some("F") => EdgeKind::False,
            Some("def") => EdgeKind::Case("default".into()),
            Some("truncated...") => {
                let value = cases.get(position.wrapping_sub(1)).filter(|_| cases.len() + 1 == exits.len());
                EdgeKind::Case(value.unwrap_or(&"…").to_string())
            }
            Some(value) => EdgeKind::Case(value.into()),
            None if position + 1 == exits.len() && unwinds() => EdgeKind::Exception,
            None => EdgeKind::Plain,
        };
        exits.iter().enumerate().map(kind).collect()
    }
}

fn join_wrapped_lines(block: &mut Block) {
    block.lines.dedup_by(|line, before| line.strip_prefix("...").map(|rest| before.push_str(rest)).is_some());
}

/// Returns the case values in the text of the block's `switch`. They are needed because LLVM labels only the first 64
/// edges of a block.
fn case_values(lines: &[String]) -> Vec<&str> {
    let start = lines.iter().rposition(|line| line.starts_with("switch ")).map_or(lines.len(), |switch| switch + 1);
    lines[start..].iter().filter_map(|line| line.split_once(", label ")?.0.rsplit(' ').next()).collect()
}

//! The fallback dialect, for graphs that were written by hand or by a tool that has no dialect here. Edge kinds are
//! read from labels such as `T` or `no`, and the entry from names such as `start`.

use index_vec::index_vec;

use super::draft::{Dialect, Draft, DraftEdge, complete_branch, head_with_first_line};
use crate::cfg::{Block, BlockId, Cfg, EdgeKind};
use crate::read::dot::label;
use crate::read::dot::syntax::{Graph, Key};

pub(super) struct Handwritten;

impl Dialect for Handwritten {
    fn procedure_key<'a>(&self, _id: &'a str) -> Option<&'a str> {
        Some("")
    }

    fn writes_entities(&self) -> bool {
        true
    }

    fn describe(&self, draft: &mut Draft) {
        if draft.cfg.name.is_empty() {
            draft.cfg.name = label::lines(&draft.graph.attributes, Key::Label).pop().unwrap_or_else(|| "graph".into());
        }
        for block in &mut draft.cfg.blocks {
            let is_heading = |first: &String| *first == block.id || first.ends_with(':');
            if block.lines.first().is_some_and(is_heading) || block.lines.len() == 1 && !block.lines[0].contains(' ') {
                head_with_first_line(block);
            }
        }
        draft.cfg.entry = marked_entry(draft).unwrap_or_default();
    }

    fn edge_kinds(&self, draft: &Draft, _from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind> {
        let kind = |exit: &DraftEdge| {
            let labels = [Key::Label, Key::SideLabel].map(|key| label::lines(&exit.edge.attributes, key).join(" "));
            match labels.iter().map(|label| label.trim()).find(|label| !label.is_empty()) {
                Some(label) => kind_named(label).unwrap_or_else(|| EdgeKind::Case(label.into())),
                None => draft.port_text(exit).and_then(kind_named).unwrap_or_default(),
            }
        };
        let mut kinds: Vec<_> = exits.iter().map(kind).collect();
        complete_branch(&mut kinds);
        kinds
    }
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

fn kind_named(word: &str) -> Option<EdgeKind> {
    match word {
        "T" | "Y" => Some(EdgeKind::True),
        "F" | "N" => Some(EdgeKind::False),
        _ if is_one_of(word, &["true", "yes", "then"]) => Some(EdgeKind::True),
        _ if is_one_of(word, &["false", "no"]) => Some(EdgeKind::False),
        _ if is_one_of(word, &["exception", "unwind", "throw"]) => Some(EdgeKind::Exception),
        _ => None,
    }
}

/// Returns the block whose name or shape marks it as the entry, if there is one.
fn marked_entry(draft: &Draft) -> Option<BlockId> {
    let blocks = &draft.cfg.blocks;
    let (mut is_entered, mut is_left) = (index_vec![false; blocks.len()], index_vec![false; blocks.len()]);
    for exit in &draft.exits {
        (is_left[exit.from], is_entered[exit.to]) = (true, true);
    }
    let is_called = |block: &Block, names: &[&str]| is_one_of(&block.id, names) || is_one_of(block.title(), names);
    let sources = || blocks.indices().filter(|&block| is_left[block] && !is_entered[block]);
    let is_dot =
        |block: BlockId| matches!(draft.nodes[block.index()].attributes.get(Key::Shape).as_ref(), "point" | "Mdiamond");
    (sources().find(|&block| is_dot(block) || is_called(&blocks[block], &["entry", "start", "begin"])))
        .or_else(|| {
            // If the first node is a source with outgoing edges, it is the entry, and a block named `start` is an
            // ordinary block.
            let named = blocks.position(|block| is_called(block, &["entry", "start"]));
            named.filter(|_| is_entered[BlockId::new(0)] || !is_left[BlockId::new(0)])
        })
        .or_else(|| sources().find(|&block| is_called(&blocks[block], &["b0", "bb0"])))
}

/// Returns the reason why the graph seems not to be a control-flow graph, if there is one.
pub(super) fn why_not_control_flow(graph: &Graph, cfg: &Cfg, is_from_compiler: bool) -> Option<&'static str> {
    let mostly_unreachable = || {
        2 * cfg.successors().reached_from(cfg.entry).into_iter().filter(|&reached| reached).count() < cfg.blocks.len()
    };
    let name = graph.name.to_ascii_lowercase();
    if !graph.is_directed {
        Some("its edges have no direction")
    } else if name == "callgraph" || name.starts_with("call graph") {
        Some("it is a call graph")
    } else if name.contains("dominator tree") {
        Some("it is a dominator tree")
    } else if !is_from_compiler && mostly_unreachable() {
        Some("most of it cannot be reached from its start")
    } else {
        None
    }
}

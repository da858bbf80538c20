//! The fallback dialect, for graphs that were written by hand or by a tool that has no dialect here. Edge kinds are
//! read from labels such as `T` or `no` or from colours, and the entry from names such as `start`.

use index_vec::index_vec;

use super::draft::{Dialect, Draft, DraftEdge, complete_branch, head_with_first_line};
use crate::cfg::{Adjacency, Block, BlockId, Cfg, EdgeKind, InstructionSet};
use crate::read::dot::label;
use crate::read::dot::syntax::{Graph, Key, Node};

pub(super) struct Handwritten;

impl Dialect for Handwritten {
    fn procedure_key<'a>(&self, _id: &'a str) -> Option<&'a str> {
        Some("")
    }

    fn writes_entities(&self) -> bool {
        true
    }

    fn instruction_set(&self, _draft: &Draft) -> InstructionSet {
        InstructionSet::Handwritten
    }

    fn describe(&self, draft: &mut Draft) {
        if draft.cfg.name.is_empty() {
            draft.cfg.name = label::lines(&draft.graph.attributes, Key::Label).pop().unwrap_or_else(|| "graph".into());
        }
        for block in &mut draft.cfg.blocks {
            let Some(first) = block.lines.first() else { continue };
            let is_code = first.contains(['=', '<', '>', '+', '[', '←', '≤', '≥', '≠']) || first.starts_with("return ");
            let is_alone = block.lines.len() == 1 && !first.contains(' ');
            if !is_code && (first.eq_ignore_ascii_case(&block.id) || first.ends_with(':') || is_alone) {
                head_with_first_line(block);
            }
        }
        draft.cfg.entry = marked_entry(draft).unwrap_or_else(|| first_to_reach_all(draft));
    }

    fn edge_kinds(&self, draft: &Draft, _from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind> {
        let kind = |exit: &DraftEdge| {
            let labels = [Key::Label, Key::SideLabel].map(|key| label::of_edge(exit.edge, draft.graph, key));
            match labels.iter().map(|label| label.trim()).find(|label| !label.is_empty()) {
                Some(label) => kind_named(label).unwrap_or_else(|| EdgeKind::Case(label.into())),
                None => draft.port_text(exit).and_then(kind_named).unwrap_or_default(),
            }
        };
        let mut kinds: Vec<_> = exits.iter().map(kind).collect();
        let by_colour = Vec::from_iter(exits.iter().map(|exit| kind_coloured(&exit.edge.attributes.get(Key::Colour))));
        if let [Some(first), Some(second)] = &by_colour[..]
            && first != second
            && kinds.iter().all(|kind| *kind == EdgeKind::Plain)
        {
            kinds = vec![first.clone(), second.clone()];
        }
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
        .or_else(|| blocks.position(is_joern_method))
}

/// Joern starts a graph at the node that is labelled `METHOD, 3`, or in older versions `(METHOD,main)`.
fn is_joern_method(block: &Block) -> bool {
    block.text().trim_start_matches('(').starts_with("METHOD,")
}

/// Returns the first block from which all others can be reached, or the first of all if there is none.
fn first_to_reach_all(draft: &Draft) -> BlockId {
    let count = draft.cfg.blocks.len();
    let successors = Adjacency::new(count, draft.exits.iter().map(|exit| (exit.from, exit.to)));
    // Of searches from each block in turn, only the last that finds a new block can have started at such a block. Whatever
    // leads to that block reaches all too.
    let (mut is_reached, mut last) = (index_vec![false; count], BlockId::new(0));
    for root in draft.cfg.blocks.indices() {
        last = if is_reached[root] { last } else { root };
        let mut pending = vec![root];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_reached[block], true) {
                pending.extend(successors.of(block));
            }
        }
    }
    if successors.reached_from(last).contains(&false) { BlockId::new(0) } else { last }
}

/// Disassemblers draw the two edges of a branch in green and red.
fn kind_coloured(colour: &str) -> Option<EdgeKind> {
    let colour = colour.to_ascii_lowercase();
    let channel =
        |position: usize| u32::from_str_radix(colour.strip_prefix('#')?.get(2 * position..2 * position + 2)?, 16).ok();
    let outweighs = |own: usize| {
        (0..3).all(|other| other == own || channel(own).zip(channel(other)).is_some_and(|(a, b)| 4 * a > 5 * b))
    };
    let name = colour.trim_end_matches(|it: char| it.is_ascii_digit());
    if name.ends_with("green") || outweighs(1) {
        Some(EdgeKind::True)
    } else {
        (name.ends_with("red") || ["crimson", "firebrick"].contains(&name) || outweighs(0)).then_some(EdgeKind::False)
    }
}

/// Returns for each node the cluster that is its procedure, if it lies in one. That is a cluster with a label, which no
/// edge enters or leaves. Where edges join clusters, they are parts of one procedure.
pub(super) fn procedure_clusters(graph: &Graph) -> Vec<Option<usize>> {
    let cluster = |node: &Node| Some(graph.subgraphs[node.subgraph?].first);
    let mut is_apart =
        Vec::from_iter(graph.subgraphs.iter().map(|it| it.is_cluster && !it.attributes.get(Key::Label).is_empty()));
    for edge in graph.edges.iter().filter(|edge| !edge.attributes.is_invisible()) {
        let ends = [edge.tail, edge.head].map(|node| cluster(&graph.nodes[node]));
        ends.iter().flatten().filter(|_| ends[0] != ends[1]).for_each(|&cluster| is_apart[cluster] = false);
    }
    graph.nodes.iter().map(|node| cluster(node).filter(|&cluster| is_apart[cluster])).collect()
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

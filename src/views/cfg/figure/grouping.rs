//! Decides which blocks share a node of the picture.
//!
//! A folded loop becomes one node. If chains are merged, so does each run of blocks that always follow each other.
//! Edges within a group disappear, and the others connect the groups:
//!
//! ```text
//!   blocks           a → b → c → d → e → c,  c → f
//!   chains merged    [a b] → [c] → [d e] → [c],  [c] → [f]
//!   loop folded      [a] → [b] → [c d e] → [f]
//! ```

use index_vec::{IndexVec, index_vec};

use crate::cfg::{BlockId, Cfg, CfgAnalysis, CfgLoopId, Edge, EdgeId, EdgeKind};
use crate::layout::{NodeId, RouteId};
use crate::views::cfg::settings::CfgSettings;

type PerBlock<T> = IndexVec<BlockId, T>;

pub(super) struct Group {
    /// The blocks of a chain in the order in which they run, or those of a loop with its header first.
    pub blocks: Vec<BlockId>,
    pub is_folded_loop: bool,
}

pub(super) struct GroupEdge {
    /// The edge between blocks that this one stands for.
    pub id: EdgeId,
    pub from: NodeId,
    pub to: NodeId,
    pub kind: EdgeKind,
}

pub(super) struct Grouping {
    pub groups: IndexVec<NodeId, Group>,
    pub group_of: PerBlock<NodeId>,
    pub edges: IndexVec<RouteId, GroupEdge>,
}

impl Grouping {
    pub fn new(cfg: &Cfg, analysis: &CfgAnalysis, settings: &CfgSettings) -> Grouping {
        let loops = &analysis.loops;
        let folded_into = outermost_folded_loops(cfg, analysis, settings);
        let next_in_chain = match settings.merge_chains {
            true => chain_successors(cfg, analysis, &folded_into),
            false => index_vec![None; cfg.blocks.len()],
        };
        let mut starts_group: PerBlock<_> =
            folded_into.iter_enumerated().map(|(block, id)| id.is_none_or(|id| loops.header(id) == block)).collect();
        for &block in next_in_chain.iter().flatten() {
            starts_group[block] = false;
        }
        let group = |first: BlockId| match folded_into[first] {
            Some(id) => Group { blocks: loops.blocks(id).to_vec(), is_folded_loop: true },
            None => {
                let chain = std::iter::successors(Some(first), |&block| next_in_chain[block]);
                Group { blocks: chain.collect(), is_folded_loop: false }
            }
        };
        let groups: IndexVec<NodeId, _> =
            cfg.blocks.indices().filter(|&block| starts_group[block]).map(group).collect();
        let mut group_of: PerBlock<_> = index_vec![NodeId::default(); cfg.blocks.len()];
        for (node, group) in groups.iter_enumerated() {
            group.blocks.iter().for_each(|&block| group_of[block] = node);
        }
        let between_groups = |(id, edge): (EdgeId, &Edge)| {
            let (from, to) = (group_of[edge.from], group_of[edge.to]);
            let is_folded = groups[from].is_folded_loop;
            let is_inside = from == to && (is_folded || next_in_chain[edge.from] == Some(edge.to));
            // A folded loop hides its conditions, so marking its edges as true or false would mean nothing.
            let kind = if is_folded && edge.kind != EdgeKind::Exception { EdgeKind::Plain } else { edge.kind.clone() };
            (!is_inside).then_some(GroupEdge { id, from, to, kind })
        };
        let edges = cfg.edges.iter_enumerated().filter_map(between_groups).collect();
        Grouping { groups, group_of, edges }
    }
}

/// Returns, for each block, the outermost folded loop that contains it.
fn outermost_folded_loops(cfg: &Cfg, analysis: &CfgAnalysis, settings: &CfgSettings) -> PerBlock<Option<CfgLoopId>> {
    let mut folded_into: PerBlock<_> = index_vec![None; cfg.blocks.len()];
    for id in analysis.loops.ids() {
        let header = analysis.loops.header(id);
        if folded_into[header].is_none() && settings.folded.contains(&cfg.blocks[header].id) {
            analysis.loops.blocks(id).iter().for_each(|&block| folded_into[block] = Some(id));
        }
    }
    folded_into
}

/// Returns, for each block, the block that always follows it and follows nothing else. The entry and the headers of
/// loops always start a chain, so no chain is a cycle.
fn chain_successors(
    cfg: &Cfg,
    analysis: &CfgAnalysis,
    folded_into: &PerBlock<Option<CfgLoopId>>,
) -> PerBlock<Option<BlockId>> {
    let successors = cfg.successors();
    let predecessors = successors.reversed();
    let mut next = index_vec![None; cfg.blocks.len()];
    for &Edge { from, to, ref kind } in &cfg.edges {
        let is_straight = successors.of(from).len() == 1 && predecessors.of(to).len() == 1 && *kind == EdgeKind::Plain;
        let starts_chain = to == cfg.entry || analysis.loops.is_header(to);
        if is_straight && !starts_chain && folded_into[from].is_none() && folded_into[to].is_none() {
            next[from] = Some(to);
        }
    }
    next
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::cfg::tests::{graph, random_graph};

    #[test]
    fn every_block_is_in_one_group() {
        for seed in 0..400 {
            let cfg = random_graph(seed, 10);
            let folded = cfg.blocks.iter().skip(1).step_by(2).map(|block| block.id.clone()).collect();
            let settings = CfgSettings { folded, merge_chains: true, ..CfgSettings::default() };
            let groups = Grouping::new(&cfg, &CfgAnalysis::new(&cfg), &settings).groups;
            itertools::assert_equal(groups.into_iter().flat_map(|group| group.blocks).sorted(), cfg.blocks.indices());
        }
    }

    #[test]
    fn chains_merge_and_loops_fold() {
        let cfg = graph(7, &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 2), (2, 5), (5, 6)]);
        let groups = |settings: CfgSettings| {
            let grouping = Grouping::new(&cfg, &CfgAnalysis::new(&cfg), &settings);
            (grouping.groups.iter().map(|group| group.blocks.iter().join(" ")).join(", "), grouping.edges.len())
        };
        let merged = CfgSettings { merge_chains: true, ..CfgSettings::default() };
        assert_eq!(groups(merged), ("0 1, 2, 3 4, 5 6".into(), 4));
        let folded = CfgSettings { folded: vec!["B2".into()], ..CfgSettings::default() };
        assert_eq!(groups(folded), ("0, 1, 2 3 4, 5, 6".into(), 4));
    }
}

//! A smaller graph whose nodes stand for several blocks: folded loops, and straight chains.

use index_vec::{IndexVec, index_vec};

use crate::cfg::{BlockId, Cfg, CfgAnalysis, EdgeId, EdgeKind};
use crate::layout::Edge;

type PerBlock<T> = IndexVec<BlockId, T>;

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// A chain in its order, or a loop with its header first.
    pub blocks: Vec<BlockId>,
    pub is_folded_loop: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Grouping {
    pub groups: Vec<Group>,
    pub group_of: PerBlock<usize>,
    /// The edges between groups, each with its position in the whole graph.
    pub edges: Vec<(EdgeId, Edge)>,
}

impl Grouping {
    /// `folded` lists loop headers.
    pub fn new(cfg: &Cfg, analysis: &CfgAnalysis, folded: &[BlockId], merge_chains: bool) -> Grouping {
        let blocks = cfg.blocks.len();
        let fold_of = outermost_folds(blocks, analysis, folded);
        let next = if merge_chains { chain_links(cfg, analysis, &fold_of) } else { index_vec![None; blocks] };
        let mut starts_group: PerBlock<_> =
            cfg.blocks.indices().map(|block| fold_of[block].is_none_or(|at| at == block)).collect();
        for &block in next.iter().flatten() {
            starts_group[block] = false;
        }
        let group = |first: BlockId| match fold_of[first] {
            Some(header) => Group { blocks: analysis.loops.blocks(header).to_vec(), is_folded_loop: true },
            None => {
                let chain = std::iter::successors(Some(first), |&block| next[block]);
                Group { blocks: chain.collect(), is_folded_loop: false }
            }
        };
        let groups: Vec<_> = cfg.blocks.indices().filter(|&block| starts_group[block]).map(group).collect();
        let mut group_of: PerBlock<_> = index_vec![0; blocks];
        for (index, group) in groups.iter().enumerate() {
            group.blocks.iter().for_each(|&block| group_of[block] = index);
        }
        let between = |(index, edge): (EdgeId, &crate::cfg::Edge)| {
            let (from, to, folded) = (group_of[edge.from], group_of[edge.to], fold_of[edge.from].is_some());
            let is_inside = from == to && (folded || next[edge.from] == Some(edge.to));
            // A folded loop hides its conditions, so their outcomes would mean nothing.
            let kind = if folded && edge.kind != EdgeKind::Exception { EdgeKind::Plain } else { edge.kind.clone() };
            (!is_inside).then_some((index, Edge { from, to, kind }))
        };
        let edges = cfg.edges.iter_enumerated().filter_map(between).collect();
        Grouping { groups, group_of, edges }
    }
}

fn outermost_folds(blocks: usize, analysis: &CfgAnalysis, folded: &[BlockId]) -> PerBlock<Option<BlockId>> {
    let mut is_folded: PerBlock<_> = index_vec![false; blocks];
    folded.iter().for_each(|&header| is_folded[header] = true);
    let mut fold_of: PerBlock<_> = index_vec![None; blocks];
    for header in analysis.loops.headers() {
        if is_folded[header] && fold_of[header].is_none() {
            analysis.loops.blocks(header).iter().for_each(|&block| fold_of[block] = Some(header));
        }
    }
    fold_of
}

/// For each block, the one that always follows it and follows nothing else.
fn chain_links(cfg: &Cfg, analysis: &CfgAnalysis, fold_of: &PerBlock<Option<BlockId>>) -> PerBlock<Option<BlockId>> {
    let successors = cfg.successors();
    let predecessors = successors.reversed();
    let mut next = index_vec![None; cfg.blocks.len()];
    for &crate::cfg::Edge { from, to, ref kind } in &cfg.edges {
        let is_straight = successors.of(from).len() == 1 && predecessors.of(to).len() == 1 && *kind == EdgeKind::Plain;
        let starts_anew = to == cfg.entry || analysis.loops.is_header(to);
        if is_straight && !starts_anew && fold_of[from].is_none() && fold_of[to].is_none() {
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
            let analysis = CfgAnalysis::new(&cfg);
            let folded: Vec<_> = analysis.loops.headers().filter(|header| header.index() % 2 == 1).collect();
            let grouping = Grouping::new(&cfg, &analysis, &folded, true);
            itertools::assert_equal(
                grouping.groups.into_iter().flat_map(|group| group.blocks).sorted(),
                cfg.blocks.indices(),
            );
        }
    }

    #[test]
    fn chains_merge_and_loops_fold() {
        let cfg = graph(7, &[(0, 1), (1, 2), (2, 3), (3, 4), (4, 2), (2, 5), (5, 6)]);
        let groups = |folded: &[BlockId], chains| {
            let grouping = Grouping::new(&cfg, &CfgAnalysis::new(&cfg), folded, chains);
            (grouping.groups.iter().map(|group| group.blocks.iter().join(" ")).join(", "), grouping.edges.len())
        };
        assert_eq!(groups(&[], true), ("0 1, 2, 3 4, 5 6".into(), 4));
        assert_eq!(groups(&[BlockId::new(2)], false), ("0, 1, 2 3 4, 5, 6".into(), 4));
    }
}

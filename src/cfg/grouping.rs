//! A smaller graph whose nodes stand for several blocks: folded loops, and straight chains.

use super::{Adjacency, Analysis, BlockIndex, Cfg, Edge, EdgeKind};

#[derive(Clone, Debug)]
pub(crate) struct Group {
    /// A chain in its order, or a loop with its header first.
    pub blocks: Vec<BlockIndex>,
    pub is_folded_loop: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Grouping {
    pub groups: Vec<Group>,
    pub group_of: Vec<usize>,
    /// The edges between groups, each with its position in the whole graph.
    pub edges: Vec<(usize, Edge)>,
}

impl Grouping {
    /// `folded` lists loop headers.
    pub fn new(cfg: &Cfg, analysis: &Analysis, folded: &[BlockIndex], merge_chains: bool) -> Grouping {
        let blocks = cfg.blocks.len();
        let fold_of = outermost_folds(blocks, analysis, folded);
        let next = if merge_chains { chain_links(cfg, analysis, &fold_of) } else { vec![None; blocks] };
        let mut starts_group: Vec<_> = (0..blocks).map(|block| fold_of[block].is_none_or(|at| at == block)).collect();
        for &block in next.iter().flatten() {
            starts_group[block] = false;
        }
        let group = |first: usize| match fold_of[first] {
            Some(header) => Group { blocks: analysis.loops.blocks(header).to_vec(), is_folded_loop: true },
            None => {
                let chain = std::iter::successors(Some(first), |&block| next[block]);
                Group { blocks: chain.collect(), is_folded_loop: false }
            }
        };
        let groups: Vec<_> = (0..blocks).filter(|&block| starts_group[block]).map(group).collect();
        let mut group_of = vec![0; blocks];
        for (index, group) in groups.iter().enumerate() {
            group.blocks.iter().for_each(|&block| group_of[block] = index);
        }
        let between = |(index, edge): (usize, &Edge)| {
            let (from, to, folded) = (group_of[edge.from], group_of[edge.to], fold_of[edge.from].is_some());
            let is_inside = from == to && (folded || next[edge.from] == Some(edge.to));
            // A folded loop hides its conditions, so their outcomes would mean nothing.
            let kind = if folded && edge.kind != EdgeKind::Exception { EdgeKind::Plain } else { edge.kind.clone() };
            (!is_inside).then_some((index, Edge { from, to, kind }))
        };
        let edges = cfg.edges.iter().enumerate().filter_map(between).collect();
        Grouping { groups, group_of, edges }
    }
}

fn outermost_folds(blocks: usize, analysis: &Analysis, folded: &[BlockIndex]) -> Vec<Option<BlockIndex>> {
    let mut is_folded = vec![false; blocks];
    folded.iter().for_each(|&header| is_folded[header] = true);
    let mut fold_of = vec![None; blocks];
    for header in analysis.loops.headers() {
        if is_folded[header] && fold_of[header].is_none() {
            analysis.loops.blocks(header).iter().for_each(|&block| fold_of[block] = Some(header));
        }
    }
    fold_of
}

/// For each block, the one that always follows it and follows nothing else.
fn chain_links(cfg: &Cfg, analysis: &Analysis, fold_of: &[Option<BlockIndex>]) -> Vec<Option<BlockIndex>> {
    let successors = Adjacency::new(cfg.blocks.len(), cfg.edges.iter().map(|edge| (edge.from, edge.to)));
    let predecessors = successors.reversed();
    let mut next = vec![None; cfg.blocks.len()];
    for &Edge { from, to, ref kind } in &cfg.edges {
        let is_straight = successors.of(from).len() == 1 && predecessors.of(to).len() == 1 && *kind == EdgeKind::Plain;
        let starts_anew = to == cfg.entry || analysis.loops.is_header(to);
        if is_straight && !starts_anew && fold_of[from].is_none() && fold_of[to].is_none() {
            next[from] = Some(to);
        }
    }
    next
}

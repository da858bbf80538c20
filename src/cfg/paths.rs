//! Finds paths, which serve as examples of why a block is no dominator or a variable is live.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;

use super::graph::Cfg;
use super::ids::{BlockId, EdgeId};

impl Cfg {
    /// Returns a shortest path of at least one edge `from` a block to a goal. It enters only blocks that are open.
    pub fn shortest_path(
        &self,
        from: BlockId,
        is_open: impl Fn(BlockId) -> bool,
        is_goal: impl Fn(BlockId) -> bool,
    ) -> Option<Vec<EdgeId>> {
        let leaving = self.edges.indices().into_group_map_by(|&edge| self.edges[edge].from);
        let mut arrival: IndexVec<BlockId, Option<EdgeId>> = index_vec![None; self.blocks.len()];
        let mut queue = VecDeque::from([from]);
        while let Some(block) = queue.pop_front() {
            for &edge in leaving.get(&block).into_iter().flatten() {
                let next = self.edges[edge].to;
                if is_open(next) && is_goal(next) {
                    let mut path =
                        Vec::from_iter(std::iter::successors(Some(edge), |&it| arrival[self.edges[it].from]));
                    path.reverse();
                    return Some(path);
                } else if is_open(next) && next != from && arrival[next].is_none() {
                    arrival[next] = Some(edge);
                    queue.push_back(next);
                }
            }
        }
        None
    }
}

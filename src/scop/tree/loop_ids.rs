//! Ids for the loops that transformations add to a tree.

use rustc_hash::FxHashMap;

use super::Tree;
use crate::scop::LoopId;

/// Hands out ids for new loops. No id is handed out twice, even after its loop has been fused into another.
#[derive(Clone)]
pub(crate) struct LoopIds {
    /// The greatest `derived` number so far, for each loop of the input.
    last_derived: FxHashMap<u32, u32>,
}

impl LoopIds {
    /// Creates a source of ids that differ from all those in `tree`.
    pub fn after(tree: &Tree) -> LoopIds {
        let mut last_derived = FxHashMap::default();
        for member in tree.preorder().flat_map(|(_, node)| node.members()) {
            let last = last_derived.entry(member.id.source).or_insert(0);
            *last = member.id.derived.max(*last);
        }
        LoopIds { last_derived }
    }

    /// Returns the id for a new loop that is made from the loop `original`.
    pub fn derive(&mut self, original: LoopId) -> LoopId {
        let last = self.last_derived.entry(original.source).or_insert(0);
        *last += 1;
        LoopId { source: original.source, derived: *last }
    }
}

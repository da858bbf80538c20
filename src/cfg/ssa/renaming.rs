//! Gives each assignment a version of its own, and each use the version that reaches it.
//!
//! Once the φ-functions stand, that version is the one assigned last on the way down the dominator tree. So the tree is walked
//! with a stack of versions for each variable. Version 0 is the value that the variable has at the start.
//!
//! ```text
//!   B1: i = 0          i₁ = 0
//!   B2: if i < n       i₂ = φ(i₁, i₃); if i₂ < n₀
//!   B3: i = i + 1      i₃ = i₂ + 1
//! ```

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::cfg::adjacency::Adjacency;
use crate::cfg::analysis::CfgAnalysis;
use crate::cfg::code::{Code, Mention, VariableId, VariableKind};
use crate::cfg::depth_first::DepthFirstForest;
use crate::cfg::graph::Cfg;
use crate::cfg::ids::BlockId;

#[derive(Clone, Debug, Default)]
pub(crate) struct RenamedBlock {
    pub phis: Vec<RenamedPhi>,
    pub uses: Vec<(Mention, usize)>,
    pub targets: Vec<(Mention, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct RenamedPhi {
    pub variable: VariableId,
    pub version: usize,
    /// The version that comes from each reachable predecessor, in the order of the blocks. `None` is the procedure's start.
    pub operands: Vec<(Option<BlockId>, usize)>,
}

/// `phis` gives each φ-function as its block and its variable. Unreachable blocks are left as they are.
pub(crate) fn rename(
    cfg: &Cfg,
    graph: &CfgAnalysis,
    code: &Code,
    phis: impl Iterator<Item = (BlockId, VariableId)>,
) -> IndexVec<BlockId, RenamedBlock> {
    let mut blocks = index_vec![RenamedBlock::default(); cfg.blocks.len()];
    for (block, variable) in phis {
        let operands = Vec::from_iter((block == cfg.entry).then_some((None, 0)));
        blocks[block].phis.push(RenamedPhi { variable, version: 0, operands });
    }
    // Taking the children in reading order makes the versions count up as one reads.
    let order = graph.reading_order(cfg.entry).into_iter();
    let branches = order.filter_map(|block| Some((graph.dominators.immediate(block)?, block)));
    let walk = DepthFirstForest::new(&Adjacency::new(cfg.blocks.len(), branches), &[cfg.entry]);
    let mut versions =
        Versions { code, graph, stacks: index_vec![Vec::new(); code.variables().len()], last: FxHashMap::default() };
    let is_renamed = |mention: &&Mention| code.kind(mention.variable) != VariableKind::Temporary;
    let successors = cfg.successors();
    for &id in &walk.preorder {
        let (block, own) = (&mut blocks[id], &code.blocks[id]);
        block.phis.iter_mut().for_each(|phi| phi.version = versions.assign(phi.variable, id));
        let mut echoes = own.echoes.iter().peekable();
        for operation in &own.operations {
            let line = operation.uses.iter().chain(&operation.target).map(|mention| mention.line).next();
            let earlier = std::iter::from_fn(|| echoes.next_if(|echo| Some(echo.line) <= line));
            for used in earlier.chain(&operation.uses).filter(is_renamed) {
                block.uses.push((used.clone(), versions.current(used.variable, id)));
            }
            for target in operation.target.iter().filter(is_renamed) {
                block.targets.push((target.clone(), versions.assign(target.variable, id)));
            }
        }
        block.uses.extend(echoes.map(|echo| (echo.clone(), versions.current(echo.variable, id))));
        for &next in successors.of(id) {
            for phi in &mut blocks[next].phis {
                phi.operands.push((Some(id), versions.current(phi.variable, id)));
            }
        }
    }
    for phi in blocks.iter_mut().flat_map(|block| &mut block.phis) {
        phi.operands.sort();
        phi.operands.dedup();
    }
    blocks
}

struct Versions<'a> {
    code: &'a Code,
    graph: &'a CfgAnalysis,
    /// The versions of each variable, each with the block that assigns it.
    stacks: IndexVec<VariableId, Vec<(BlockId, usize)>>,
    /// The last version of each spelling. The `x` of an inner scope, called `x (2)`, is spelt like the outer one.
    last: FxHashMap<&'a str, usize>,
}

impl Versions<'_> {
    /// The walk never returns to a subtree that it has left, so the versions from there are dropped when they are met.
    fn current(&mut self, variable: VariableId, block: BlockId) -> usize {
        let stack = &mut self.stacks[variable];
        while stack.pop_if(|(assigning, _)| !self.graph.dominators.dominates(*assigning, block)).is_some() {}
        stack.last().map_or(0, |top| top.1)
    }

    fn assign(&mut self, variable: VariableId, block: BlockId) -> usize {
        let last = self.last.entry(self.code.written_name(variable)).or_default();
        *last += 1;
        self.stacks[variable].push((block, *last));
        *last
    }
}

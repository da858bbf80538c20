//! The iterative data-flow solver.
//!
//! Each block turns the set on one of its sides into the set on the other, and where edges meet, their sets are joined.
//! The solver starts from the most hopeful guess, and visits all blocks in rounds until a round changes nothing. For the
//! live variables of `B1: i = 0`, `B2: if i < n`, `B3: i = i + 1; goto B2`, it visits B3, B2, B1:
//!
//! ```text
//!   round    IN(B3)    IN(B2)    IN(B1)
//!     0        ∅         ∅         ∅
//!     1        i        i n        n
//!     2       i n       i n        n       n has come round the back edge
//!     3       i n       i n        n       nothing changes
//! ```
//!
//! A worklist would skip some visits, but rounds are what courses teach, and in this order there are only about two more
//! of them than loops are nested deep (Kam and Ullman, "Global data flow analysis and iterative algorithms", 1976).

use index_vec::{IndexVec, index_vec};

use super::facts::{FactTable, Facts, intersection, union};
use crate::budget;
use crate::cfg::analysis::CfgAnalysis;
use crate::cfg::graph::Cfg;
use crate::cfg::ids::BlockId;

pub(crate) trait Problem {
    /// Whether facts flow against the edges.
    fn is_backward(&self) -> bool;

    /// Whether a fact must come by all edges, and not only by one.
    fn needs_all_paths(&self) -> bool;

    /// Returns what holds where a forward flow starts.
    fn at_start(&self) -> Facts {
        Facts::default()
    }

    /// Returns what comes out of a block into which `facts` flow.
    fn transfer(&mut self, block: BlockId, facts: &Facts) -> Facts;

    /// Does the same for the edge `from` one block `to` another, on which φ-functions do their work.
    fn along_edge(&mut self, from: BlockId, to: BlockId, facts: &Facts) -> Facts;

    /// Returns GEN and KILL of a block into which `facts` flow.
    fn generated_and_killed(&mut self, block: BlockId, facts: &Facts) -> presburger::Result<[Facts; 2]>;

    fn into_facts(self) -> FactTable;
}

/// IN and OUT of one block. `None` is the set of all facts, with which a problem starts that needs all paths.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Sets {
    pub before: Option<Facts>,
    pub after: Option<Facts>,
}

pub(crate) type Round = IndexVec<BlockId, Sets>;

pub(crate) struct Solution {
    pub facts: FactTable,
    /// The reachable blocks, in the order in which each round visits them.
    pub order: Vec<BlockId>,
    /// The first guess, and then the state after each round. The last two are equal.
    pub rounds: Vec<Round>,
    /// GEN and KILL of each block.
    pub effects: IndexVec<BlockId, [Facts; 2]>,
}

impl Solution {
    /// Returns IN and OUT at the fixed point. Those of an unreachable block are empty.
    pub fn sets(&self, block: BlockId) -> [Facts; 2] {
        let Sets { before, after } = self.rounds[self.rounds.len() - 1][block].clone();
        [before, after].map(Option::unwrap_or_default)
    }
}

pub(super) fn solve(cfg: &Cfg, graph: &CfgAnalysis, mut problem: impl Problem) -> presburger::Result<Solution> {
    let (is_backward, needs_all_paths) = (problem.is_backward(), problem.needs_all_paths());
    let (mut order, mut sources) = (graph.reading_order(cfg.entry), cfg.successors());
    if is_backward {
        order.reverse()
    } else {
        sources = sources.reversed()
    }
    let guess = (!needs_all_paths).then(Facts::default);
    let mut state: Round = index_vec![Sets { before: guess.clone(), after: guess }; cfg.blocks.len()];
    let mut rounds = Vec::new();
    while rounds.last() != Some(&state) {
        budget::spend(4 * cfg.blocks.len())?;
        rounds.push(state.clone());
        for &block in &order {
            let mut entering = (block == cfg.entry && !is_backward).then(|| problem.at_start());
            for &source in sources.of(block).iter().filter(|&&source| graph.is_reachable(source)) {
                let (from, to, facts) = match is_backward {
                    true => (block, source, &state[source].before),
                    false => (source, block, &state[source].after),
                };
                let Some(facts) = facts.as_ref().map(|facts| problem.along_edge(from, to, facts)) else { continue };
                budget::spend(1 + facts.len() + entering.as_ref().map_or(0, |set| set.len()))?;
                entering = Some(match entering {
                    Some(others) if needs_all_paths => intersection(&others, &facts),
                    Some(others) => union(others.iter().copied(), &facts),
                    None => facts,
                });
            }
            let entering = entering.unwrap_or_default();
            let leaving = problem.transfer(block, &entering);
            let [before, after] = if is_backward { [leaving, entering] } else { [entering, leaving] }.map(Some);
            let sets = Sets { before, after };
            // An unchanged set keeps its storage, which it shares with the earlier rounds.
            if state[block] != sets {
                state[block] = sets;
            }
        }
    }
    let effects = state.iter_enumerated().map(|(block, sets)| {
        let entering = if is_backward { &sets.after } else { &sets.before };
        problem.generated_and_killed(block, &entering.clone().unwrap_or_default())
    });
    let effects = effects.collect::<presburger::Result<_>>()?;
    rounds.push(state);
    Ok(Solution { facts: problem.into_facts(), order, rounds, effects })
}

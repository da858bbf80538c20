//! The life of one variable: where it is live, and which of its assignments reach which of its uses.
//!
//! Both come from the solver, restricted to the variable, and a walk through each block. In `x = 1; if (c) x = 2; f(x);`
//! the use in `f(x)` has a chain from each of the two assignments, and `x` is live between them but for the `then` block.

use serde::{Deserialize, Serialize};

use super::facts::{Fact, Facts, Site};
use super::{gen_kill, solver};
use crate::budget;
use crate::cfg::analysis::CfgAnalysis;
use crate::cfg::code::{Code, Mention, VariableId};
use crate::cfg::graph::Cfg;
use crate::cfg::ids::{BlockId, EdgeId};

/// An assignment and the uses that it reaches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chain {
    /// `None` stands for the value that the variable has when the procedure starts.
    pub definition: Option<Site>,
    pub uses: Vec<Site>,
}

/// Returns a chain for each reachable assignment, after one for the value at the start if that is used.
pub(crate) fn chains(
    cfg: &Cfg,
    graph: &CfgAnalysis,
    code: &Code,
    variable: VariableId,
) -> presburger::Result<Vec<Chain>> {
    let solution = solver::solve(cfg, graph, gen_kill::definitions_of(code, variable))?;
    let sites = |facts: &Facts| {
        let site = |fact: &Fact| if let Fact::Definition(_, site) = *fact { site } else { None };
        Vec::from_iter(facts.iter().map(|&fact| site(&solution.facts[fact])))
    };
    let mut links: Vec<(Option<Site>, Option<Site>)> = Vec::new();
    for &block in &solution.order {
        let site = |mention: &Mention| (mention.variable == variable).then_some(Site { block, line: mention.line });
        let mut reaching = sites(&solution.sets(block)[0]);
        let before = links.len();
        for phi in &code.blocks[block].phis {
            for operand in phi.operands.iter().filter(|operand| graph.is_reachable(operand.from)) {
                if let Some(used) = operand.variable.as_ref().and_then(site) {
                    links.extend(sites(&solution.sets(operand.from)[1]).into_iter().map(|from| (from, Some(used))));
                }
            }
            if let Some(defined) = site(&phi.target) {
                links.push((Some(defined), None));
                reaching = vec![Some(defined)];
            }
        }
        for operation in &code.blocks[block].operations {
            if let Some(used) = operation.uses.iter().find_map(site) {
                links.extend(reaching.iter().map(|&from| (from, Some(used))));
            }
            if let Some(defined) = operation.target.as_ref().and_then(site) {
                links.push((Some(defined), None));
                reaching.retain(|_| operation.is_conditional);
                reaching.push(Some(defined));
            }
        }
        budget::spend(50 * (links.len() - before))?;
    }
    links.sort();
    links.dedup();
    let chain = |links: &[(Option<Site>, Option<Site>)]| Chain {
        definition: links[0].0,
        uses: links.iter().filter_map(|link| link.1).collect(),
    };
    Ok(links.chunk_by(|a, b| a.0 == b.0).map(chain).collect())
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LiveRange {
    /// The blocks in which the variable is live somewhere, in order. Each has a flag for the point before each of its
    /// lines, and one for its end.
    pub blocks: Vec<(BlockId, Vec<bool>)>,
    pub edges: Vec<EdgeId>,
}

pub(crate) fn live_range(
    cfg: &Cfg,
    graph: &CfgAnalysis,
    code: &Code,
    variable: VariableId,
) -> presburger::Result<LiveRange> {
    let solution = solver::solve(cfg, graph, gen_kill::liveness(code, &|other| other == variable))?;
    let is_it = |mention: &Mention| mention.variable == variable;
    let mut range = LiveRange::default();
    for block in cfg.blocks.indices().filter(|&block| graph.is_reachable(block)) {
        let mut is_live = !solution.sets(block)[1].is_empty();
        let mut points = vec![is_live; cfg.blocks[block].lines.len() + 1];
        for operation in code.blocks[block].operations.iter().rev() {
            let assigned = operation.target.iter().filter(|_| !operation.is_conditional).map(|it| (it, false));
            for (mention, is_read) in assigned.chain(operation.uses.iter().rev().map(|it| (it, true))) {
                if is_it(mention) && std::mem::replace(&mut is_live, is_read) != is_read {
                    points[..=mention.line].fill(is_read);
                }
            }
        }
        if let Some(phi) = code.blocks[block].phis.iter().find(|phi| is_it(&phi.target)) {
            points[..=phi.target.line].fill(false);
        }
        range.blocks.extend(points.contains(&true).then_some((block, points)));
    }
    for (id, edge) in cfg.edges.iter_enumerated().filter(|(_, edge)| graph.is_reachable(edge.from)) {
        let is_read_by_phi = code.blocks[edge.to].phi_operands(edge.from).any(|(_, it)| it.variable.iter().any(is_it));
        range.edges.extend((is_read_by_phi || !solution.sets(edge.to)[0].is_empty()).then_some(id));
    }
    Ok(range)
}

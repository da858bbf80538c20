//! Data-flow analysis: what holds before and after each block, whichever way the branches go.
//!
//! [`solver`] iterates any [`solver::Problem`] to its fixed point. Liveness, reaching definitions and available
//! expressions are problems of the kind in [`gen_kill`], [`constants`] is one of its own, and [`mod@chains`] combines two of
//! them for a single variable.

mod chains;
mod constants;
mod facts;
mod gen_kill;
mod solver;
#[cfg(test)]
pub(crate) mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use chains::{Chain, LiveRange, chains, live_range};
pub(crate) use facts::{Fact, FactId, Facts, Site};
pub(crate) use solver::Solution;

use super::analysis::CfgAnalysis;
use super::code::{Code, VariableId, VariableKind};
use super::graph::Cfg;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FlowAnalysis {
    Live,
    Reaching,
    Available,
    Constants,
}

/// Solves one of the four analyses. Where a compiler has lowered variables to loads and stores, definitions and constants
/// are given for those variables, and not for the temporaries in between.
pub(crate) fn solve(
    cfg: &Cfg,
    graph: &CfgAnalysis,
    code: &Code,
    analysis: FlowAnalysis,
) -> presburger::Result<Solution> {
    let hides_temporaries = code.has_mutable_variables();
    let is_shown = &|variable: VariableId| !hides_temporaries || code.kind(variable) != VariableKind::Temporary;
    match analysis {
        FlowAnalysis::Live => live_variables(cfg, graph, code, &|variable| code.kind(variable) != VariableKind::Slot),
        FlowAnalysis::Reaching => solver::solve(cfg, graph, gen_kill::reaching_definitions(code, is_shown)),
        FlowAnalysis::Available => solver::solve(cfg, graph, gen_kill::available_expressions(code)),
        FlowAnalysis::Constants => solver::solve(cfg, graph, constants::Constants::new(code, is_shown)),
    }
}

/// Solves liveness for the chosen variables only.
pub(super) fn live_variables(
    cfg: &Cfg,
    graph: &CfgAnalysis,
    code: &Code,
    is_chosen: &dyn Fn(VariableId) -> bool,
) -> presburger::Result<Solution> {
    solver::solve(cfg, graph, gen_kill::liveness(code, is_chosen))
}

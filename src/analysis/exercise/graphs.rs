//! Predictions about a control-flow graph: a block's dominators, and its live variables.

use itertools::Itertools;

use super::outcome::{Mistake, Outcome, Path, Unreadable};
use crate::analysis::dataflow::{code, solution};
use crate::analysis::procedures::{Procedure, analyse};
use crate::cfg::code::{VariableId, VariableKind};
use crate::cfg::dataflow::{Fact, Facts, FlowAnalysis, Solution};
use crate::cfg::text::short_name;
use crate::cfg::{BlockId, Cfg, EdgeId};
use crate::session::{Refusal, Result, Session};

/// Finds a block by the name that the picture gives it, or by its id.
fn find_block(cfg: &Cfg, name: &str) -> Option<BlockId> {
    let names = |block: BlockId| [short_name(&cfg.blocks[block]), cfg.blocks[block].id.clone()];
    let loosely = |it: &str| it.trim_matches(['%', '<', '>']).replace(' ', "").to_lowercase();
    let exact = cfg.blocks.indices().find(|&block| names(block)[0] == name);
    exact.or_else(|| cfg.blocks.indices().find(|&block| names(block).iter().any(|it| loosely(it) == loosely(name))))
}

pub(super) fn reachable_block(session: &Session, cfg: &Procedure, name: &str) -> Result<BlockId> {
    let analysis = analyse(session, cfg)?;
    let blocks =
        cfg.blocks.indices().filter(|&it| analysis.is_reachable(it)).map(|it| short_name(&cfg.blocks[it])).collect();
    let found = find_block(cfg, name).filter(|&block| analysis.is_reachable(block));
    found.ok_or(Refusal::NoSuchBlock { name: name.into(), blocks }.into())
}

/// Splits an answer into names. A name may hold spaces, as `bb 2` does, so spaces divide only what is not `known` whole.
fn names(answer: &str, is_known: impl Fn(&str) -> bool) -> Vec<&str> {
    let parts = answer.split([',', ';', '{', '}']).map(str::trim);
    let names = parts.flat_map(|part| if is_known(part) { vec![part] } else { part.split_whitespace().collect() });
    names.filter(|name| is_known(name) || !["none", "and", "∅"].contains(&name.to_lowercase().as_str())).collect()
}

fn path(cfg: &Cfg, start: BlockId, edges: Option<Vec<EdgeId>>) -> Path {
    let edges = edges.unwrap_or_default();
    let blocks = std::iter::once(start).chain(edges.iter().map(|&edge| cfg.edges[edge].to));
    Path { blocks: blocks.map(|block| (block, short_name(&cfg.blocks[block]))).collect(), edges }
}

/// Lists the strict dominators from the entry down.
pub(super) fn dominators(session: &Session, cfg: &Procedure, block: BlockId) -> Result<Vec<BlockId>> {
    Ok(analyse(session, cfg)?.dominators.strict_dominators(block).collect_vec().into_iter().rev().collect())
}

/// Every block dominates itself, but books differ on whether to list it, so that is left to the student.
pub(super) fn mark_dominators(session: &Session, cfg: &Procedure, block: BlockId, answer: &str) -> Result<Outcome> {
    let mut claimed = Vec::new();
    for name in names(answer, |name| find_block(cfg, name).is_some()) {
        let blocks = || cfg.blocks.iter().map(short_name).collect();
        match find_block(cfg, name) {
            Some(found) => claimed.push(found),
            None => return Ok(Outcome::Unreadable(Unreadable::NoBlock { name: name.into(), blocks: blocks() })),
        }
    }
    let (actual, name) = (dominators(session, cfg, block)?, |block: BlockId| short_name(&cfg.blocks[block]));
    let avoiding = |avoided: Option<BlockId>| {
        let edges = cfg.shortest_path(cfg.entry, |it| Some(it) != avoided, |it| it == block);
        path(cfg, cfg.entry, edges.filter(|_| block != cfg.entry))
    };
    if let Some(&extra) = claimed.iter().find(|it| **it != block && !actual.contains(it)) {
        return Ok(Mistake::NoDominator { claimed: name(extra), path: avoiding(Some(extra)) }.into());
    }
    let missing = actual.into_iter().rfind(|dominator| !claimed.contains(dominator));
    Ok(missing.map_or(Outcome::Right, |it| {
        Mistake::MissingDominator { dominator: (it, name(it)), path: avoiding(None) }.into()
    }))
}

fn holds(solution: &Solution, facts: &Facts, variable: VariableId) -> bool {
    solution.facts.id(&Fact::Variable(variable)).is_some_and(|fact| facts.contains(&fact))
}

pub(super) fn live_names(session: &Session, cfg: &Procedure, block: BlockId, is_at_end: bool) -> Result<Vec<String>> {
    let (code, solution) = (code(session, cfg)?, solution(session, cfg, FlowAnalysis::Live)?);
    let live = code.variables().filter(|&it| holds(&solution, &solution.sets(block)[usize::from(is_at_end)], it));
    Ok(live.map(|variable| code.written_name(variable).to_owned()).sorted().dedup().collect())
}

pub(super) fn mark_live(
    session: &Session,
    cfg: &Procedure,
    block: BlockId,
    is_at_end: bool,
    answer: &str,
) -> Result<Outcome> {
    let (code, solution) = (code(session, cfg)?, solution(session, cfg, FlowAnalysis::Live)?);
    let variables = code.variables().filter(|&it| code.kind(it) != VariableKind::Slot).collect_vec();
    let is_called =
        |it: VariableId, name: &str| code.written_name(it).trim_start_matches('%') == name.trim_start_matches('%');
    let is_known = |name: &str| variables.iter().any(|&variable| is_called(variable, name));
    let claimed = names(answer, is_known);
    if let Some(name) = claimed.iter().find(|name| !is_known(name)) {
        let variables = variables.iter().map(|&it| code.written_name(it).to_owned()).sorted().dedup().collect();
        return Ok(Outcome::Unreadable(Unreadable::NoVariable { name: (*name).into(), variables }));
    }
    let live =
        variables.iter().copied().filter(|&it| holds(&solution, &solution.sets(block)[usize::from(is_at_end)], it));
    let (live, successors) = (live.collect_vec(), cfg.successors());
    let way = |is_open: &dyn Fn(BlockId) -> bool, is_goal: &dyn Fn(BlockId) -> bool| {
        path(cfg, block, cfg.shortest_path(block, is_open, is_goal).filter(|_| is_at_end || !is_goal(block)))
    };
    if let Some(&name) = claimed.iter().find(|name| !live.iter().any(|&variable| is_called(variable, name))) {
        let assigns = |at: BlockId| code.blocks[at].targets().any(|target| is_called(target.variable, name));
        let path = way(&|_| true, &|at| assigns(at) || successors.of(at).is_empty());
        let has_moved = !is_at_end || !path.edges.is_empty();
        let is_assigned = has_moved && path.blocks.last().is_some_and(|&(last, _)| assigns(last));
        return Ok(Mistake::DeadVariable { name: name.into(), path, is_assigned }.into());
    }
    let Some(missing) = live.into_iter().find(|&it| !claimed.iter().any(|name| is_called(it, name))) else {
        return Ok(Outcome::Right);
    };
    let is_live_in = |at: BlockId| holds(&solution, &solution.sets(at)[0], missing);
    // A φ-function uses its operand on the way into its block, where the variable is no longer live.
    let feeds_phi = |at: BlockId| {
        let mut operands =
            code.blocks[at].phis.iter().flat_map(|phi| &phi.operands).filter_map(|it| it.variable.as_ref());
        (at != block || is_at_end || is_live_in(at)) && operands.any(|operand| operand.variable == missing)
    };
    let path = way(&|at| is_live_in(at) || feeds_phi(at), &|at| {
        holds(&solution, &solution.effects[at][0], missing) || feeds_phi(at)
    });
    Ok(Mistake::MissingVariable { name: code.written_name(missing).into(), path }.into())
}

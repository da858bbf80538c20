//! Builds the schedule from the outside in, out of bands and cuts.
//!
//! Statements in a cycle of dependences have to share their next loop. The strongly connected components need not, so they
//! are put in order, and neighbours are *fused* or *cut* apart. Each resulting part gets the longest band that it has. If a
//! component has no hyperplane that is both valid and new, Feautrier's method breaks its cycles. If that fails too, the
//! source's order is still valid for the pairs that are left.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use presburger::Result;
use serde::{Deserialize, Serialize};

use super::graph::Edge;
use super::hyperplanes;
use super::schedule::{Band, CutReason, Decision, Hyperplane, Method, Node};
use crate::scop::StmtId;
use crate::scop::components::components_in_order;
use crate::scop::kernel::Kernel;

/// Fusion stops at this many statements, since a longer body runs out of registers and prefetch streams.
const MOST_FUSED: usize = 16;
/// Each of Feautrier's hyperplanes is one more loop that may tell no instances apart.
const DEEPEST_NEST: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Strategy {
    pub fusion: Fusion,
    /// Whether stencils get diamonds in the place of skewed tiles.
    pub diamonds: bool,
}

/// Which components of the dependence graph share loops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Fusion {
    /// Those that share a loop in the source or walk through the same array, if that costs neither tiling nor parallelism.
    #[default]
    Smart,
    /// All that can.
    Max,
    None,
}

pub(crate) struct Problem<'a> {
    /// The statements in the order of the source.
    pub statements: Vec<StmtId>,
    /// For each iterator of each statement, 1 if its loop counts up and -1 if it counts down.
    pub directions: BTreeMap<StmtId, Vec<i64>>,
    pub edges: Vec<Edge>,
    /// The statements whose loops must stay as they are written.
    pub fixed: BTreeSet<StmtId>,
    /// The statements whose bands end before their first skewed loop.
    pub unskewed: BTreeSet<StmtId>,
    /// Tells whether two statements would gain by sharing this many of their inner loops.
    pub belong_together: &'a dyn Fn(StmtId, StmtId, usize) -> bool,
    pub strategy: Strategy,
}

/// Returns the schedule, and the decisions that led to it.
pub(crate) fn schedule(problem: &Problem) -> Result<(Node, Vec<Decision>)> {
    let free = problem.directions.iter().map(|(&id, own)| (id, Kernel::of(own.len(), []))).collect();
    let part = Part { statements: problem.statements.clone(), free, edges: problem.edges.clone(), depth: 0 };
    let mut scheduler = Scheduler { problem, decisions: Vec::new() };
    Ok((scheduler.node(part)?, scheduler.decisions))
}

/// Statements that share all loops so far.
#[derive(Clone)]
struct Part {
    statements: Vec<StmtId>,
    /// For each, the directions in which those loops do not tell its instances apart.
    free: BTreeMap<StmtId, Kernel>,
    /// The dependences that those loops do not satisfy.
    edges: Vec<Edge>,
    depth: usize,
}

impl Part {
    fn only(&self, statements: &[StmtId]) -> Part {
        Part {
            statements: self.statements.iter().copied().filter(|id| statements.contains(id)).collect(),
            free: statements.iter().map(|&id| (id, self.free[&id].clone())).collect(),
            edges: self.edges.iter().filter(|edge| edge.is_among(statements)).cloned().collect(),
            depth: self.depth,
        }
    }

    /// Puts one more loop around the statements. Returns the edges that were open before.
    fn enter(&mut self, found: &Hyperplane) -> Vec<Edge> {
        restrict(&mut self.free, found);
        let left = self.edges.iter().filter_map(|edge| found.unsatisfied(edge)).collect();
        std::mem::replace(&mut self.edges, left)
    }

    /// Returns the number of loops that its deepest statement still needs.
    fn loops_left(&self) -> usize {
        self.free.values().map(|kernel| kernel.0.len()).max().unwrap_or(0)
    }

    fn components(&self) -> Vec<Vec<StmtId>> {
        components_in_order(&self.statements, self.edges.iter().map(Edge::ends))
    }
}

fn restrict(free: &mut BTreeMap<StmtId, Kernel>, found: &Hyperplane) {
    free.iter_mut().for_each(|(id, kernel)| _ = kernel.restrict(&found.0[id].coefficients));
}

/// A part with the longest band that it has.
struct Cluster {
    part: Part,
    band: Vec<Hyperplane>,
}

impl Cluster {
    fn parallel_loops(&self) -> usize {
        self.band.iter().take_while(|found| found.is_parallel(&self.part.edges)).count()
    }
}

struct Scheduler<'a> {
    problem: &'a Problem<'a>,
    decisions: Vec<Decision>,
}

impl Scheduler<'_> {
    fn node(&mut self, part: Part) -> Result<Node> {
        let (mut clusters, mut reasons) = (Vec::<Cluster>::new(), Vec::new());
        for component in part.components() {
            let next = self.cluster(part.only(&component))?;
            match clusters.last_mut() {
                None => clusters.push(next),
                Some(last) => match self.fused(&part, last, &next)? {
                    Ok(both) => *last = both,
                    Err(reason) => {
                        reasons.push(reason);
                        clusters.push(next);
                    }
                },
            }
        }
        if clusters.len() > 1 {
            let parts = clusters.iter().map(|cluster| cluster.part.statements.clone()).collect_vec();
            let edges = part.edges.into_iter().filter(|edge| !parts.iter().any(|own| edge.is_among(own))).collect();
            self.decisions.push(Decision::Cut { parts, reasons, edges });
        }
        let mut nodes: Vec<Node> = clusters.into_iter().map(|cluster| self.loops(cluster)).try_collect()?;
        Ok(if nodes.len() == 1 { nodes.remove(0) } else { Node::Sequence(nodes) })
    }

    fn is_fixed(&self, part: &Part) -> bool {
        part.statements.iter().any(|id| self.problem.fixed.contains(id))
    }

    fn cluster(&self, part: Part) -> Result<Cluster> {
        let (mut free, mut band) = (part.free.clone(), Vec::new());
        while !self.is_fixed(&part)
            && let Some(found) = hyperplanes::pluto(&free, &part.edges, &self.problem.directions)?
        {
            restrict(&mut free, &found);
            band.push(found);
        }
        Ok(Cluster { part, band })
    }

    /// Returns two neighbours within `whole` as one cluster, or the reason to keep them apart.
    fn fused(&self, whole: &Part, first: &Cluster, second: &Cluster) -> Result<Result<Cluster, CutReason>> {
        let (a, b, fusion) = (&first.part, &second.part, self.problem.strategy.fusion);
        let is_smart = fusion == Fusion::Smart;
        let pairs = || a.statements.iter().cartesian_product(&b.statements);
        let shares = || pairs().any(|(&one, &other)| (self.problem.belong_together)(one, other, a.loops_left()));
        let obstacle = match () {
            () if a.loops_left() == 0 && b.loops_left() == 0 => Some(CutReason::NoLoopsLeft),
            () if self.is_fixed(a) || self.is_fixed(b) => Some(CutReason::EndsOnData),
            () if fusion == Fusion::None => Some(CutReason::Asked),
            () if a.loops_left() != b.loops_left() && (is_smart || a.loops_left().min(b.loops_left()) == 0) => {
                Some(CutReason::DifferentDepths)
            }
            () if is_smart && !shares() => Some(CutReason::NoSharedArray),
            () if a.statements.len() + b.statements.len() > MOST_FUSED => Some(CutReason::TooManyStatements),
            () => None,
        };
        if let Some(reason) = obstacle {
            return Ok(Err(reason));
        }
        let both = self.cluster(whole.only(&[&a.statements[..], &b.statements].concat()))?;
        let loses_parallelism = both.parallel_loops() == 0 && first.parallel_loops() + second.parallel_loops() > 0;
        Ok(match () {
            () if both.band.is_empty() => Err(CutReason::NoCommonHyperplane),
            () if is_smart && both.band.len() < first.band.len().max(second.band.len()) => {
                Err(CutReason::ShallowerBand)
            }
            () if is_smart && loses_parallelism => Err(CutReason::LostParallelism),
            () => Ok(both),
        })
    }

    fn loops(&mut self, Cluster { mut part, mut band }: Cluster) -> Result<Node> {
        if !band.is_empty() {
            band.truncate(self.best_length(&part, &band)?);
            return self.band(part, band, Method::Pluto);
        }
        if !self.is_fixed(&part) {
            if part.edges.iter().any(|edge| edge.is_tie) {
                part.edges.retain(|edge| !edge.is_tie);
                return self.node(part);
            } else if let ([statement], 0) = (&part.statements[..], part.loops_left()) {
                return Ok(Node::Statement(*statement));
            }
            let found = hyperplanes::feautrier(&part.statements, &part.edges, &self.problem.directions)?;
            let is_loop = |found: &Hyperplane| found.0.values().flat_map(|row| &row.coefficients).any(|&it| it != 0);
            if let Some(found) = found.filter(|found| is_loop(found) && part.depth < DEEPEST_NEST) {
                return self.band(part, vec![found], Method::Feautrier);
            }
        }
        self.decisions.push(Decision::AsWritten(part.statements.clone()));
        Ok(Node::AsWritten(part.statements))
    }

    /// Returns how many of the band's loops to keep. A band that leaves loops inside it cannot bring the best of them
    /// innermost. So it ends early if the components below then have bands that are as long.
    fn best_length(&self, part: &Part, band: &[Hyperplane]) -> Result<usize> {
        if part.statements.iter().any(|id| self.problem.unskewed.contains(id)) {
            return Ok(1 + band[1..].iter().take_while(|found| !found.is_skewed()).count());
        }
        for length in (1..band.len()).rev().filter(|_| band.len() < part.loops_left() && part.statements.len() > 1) {
            let mut rest = part.clone();
            band[..length].iter().for_each(|found| _ = rest.enter(found));
            let components = rest.components().into_iter().map(|component| rest.only(&component));
            let deepest = components.filter(|it| it.loops_left() == rest.loops_left()).map(|it| self.cluster(it));
            if deepest.process_results(|mut all| all.all(|cluster| cluster.band.len() >= band.len()))? {
                return Ok(length);
            }
        }
        Ok(band.len())
    }

    fn band(&mut self, mut part: Part, mut loops: Vec<Hyperplane>, method: Method) -> Result<Node> {
        let edges = part.edges.clone();
        let diamond = match &loops[..] {
            [time, skewed, ..] if self.problem.strategy.diamonds && !time.is_parallel(&edges) => {
                hyperplanes::diamond(time, skewed, &edges)?
            }
            _ => None,
        };
        let found = loops.iter().map(|found| (found, method)).chain(diamond.iter().map(|it| (it, Method::Diamond)));
        for (position, (found, method)) in found.enumerate() {
            let open = part.enter(found);
            self.decisions.push(Decision::Hyperplane {
                found: found.clone(),
                method,
                position,
                edges: edges.clone(),
                open,
            });
        }
        if let Some(mirrored) = &diamond {
            loops[0] = mirrored.scaled_plus(1, &loops[1]);
        }
        part.depth += loops.len();
        Ok(Node::Band(Band { loops, edges, diamond }, Box::new(self.node(part)?)))
    }
}

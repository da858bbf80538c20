//! Finds the cheapest legal arrangement of a perfect nest: the order of its loops, where its body is distributed, and which
//! loops are unrolled and jammed.
//!
//! A loop may come next if no pair that the loops so far leave open runs backwards along it. Which pairs are open depends
//! only on the set of those loops and not on their order, so the search remembers its result for each set. Wherever the open
//! pairs form several components, it also tries to give each the remaining loops for itself.
//!
//! For `C[i][j] += A[i][k] * B[k][j]`, `k` innermost waits for the sum and jumps through `B`, and `i` jumps through `C` and
//! `A`. So `j` goes innermost, and unrolling `i` and `k` into it lets sixteen copies share four elements of `B` and of `C`.

use std::rc::Rc;

use itertools::Itertools;
use presburger::Result;
use rustc_hash::FxHashMap;

use super::cycles::{Jam, estimate};
use super::strides::Walk;
use crate::budget::spend;
use crate::scop::StmtId;
use crate::scop::components::components_in_order;
use crate::scop::scheduler::{Edge, Hyperplane};

/// A change that makes the code longer has to save this share of the time.
const LEAST_GAIN: f64 = 0.15;
/// Unrolling stops at this many accesses in a body.
const MOST_ACCESSES: usize = 80;

/// A set of loops, with a bit for each.
type Loops = u32;

/// The loops of a perfect nest. They are numbered from 0, outermost first.
pub(crate) struct Chain<'a> {
    pub loops: Vec<&'a Hyperplane>,
    /// The dependences that no outer loop satisfies.
    pub edges: &'a [Edge],
    /// The statements in the order in which the body runs them. Their walks may go on into short loops.
    pub walks: Vec<Walk<'a>>,
    /// The length of the loops whose length the parameters decide.
    pub assumed: f64,
}

impl Chain<'_> {
    pub fn statements(&self) -> Vec<StmtId> {
        self.walks.iter().map(|walk| walk.statement).collect()
    }

    /// Tells whether the last loop with many iterations is one of these.
    pub fn holds_only_short_loops(&self) -> bool {
        self.walks.iter().all(|walk| (self.loops.len()..walk.trips.len()).all(|level| walk.is_short(level)))
    }
}

pub(crate) enum Arrangement {
    Loop(usize, Rc<Arrangement>),
    /// Each part has all the remaining loops to itself.
    Distributed(Vec<Rc<Arrangement>>),
    /// The remaining loops around one body.
    Nest {
        statements: Vec<StmtId>,
        order: Vec<usize>,
        jams: Vec<Jam>,
        is_vector: bool,
    },
}

impl Arrangement {
    pub fn statements(&self) -> Vec<StmtId> {
        self.orders().into_iter().map(|(statement, _)| statement).collect()
    }

    /// Returns the order of the loops around each statement.
    pub fn orders(&self) -> Vec<(StmtId, Vec<usize>)> {
        match self {
            Arrangement::Loop(level, body) => {
                body.orders().into_iter().map(|(id, order)| (id, [vec![*level], order].concat())).collect()
            }
            Arrangement::Distributed(parts) => parts.iter().flat_map(|part| part.orders()).collect(),
            Arrangement::Nest { statements, order, .. } => statements.iter().map(|&id| (id, order.clone())).collect(),
        }
    }
}

/// An edge, reduced to the signs of its distances.
#[derive(PartialEq, Eq, Hash, Clone)]
struct Signs {
    ends: (StmtId, StmtId),
    is_tie: bool,
    /// For each generator: the loops along which it runs forwards and backwards, and whether it is a vertex.
    generators: Vec<(Loops, Loops, bool)>,
}

/// What the pairs that are still open say about the loops.
#[derive(Default)]
struct Open {
    forwards: Loops,
    backwards: Loops,
    edges: Vec<(StmtId, StmtId)>,
}

type Priced = (f64, Rc<Arrangement>);

pub(crate) struct Arranger<'a> {
    chain: &'a Chain<'a>,
    signs: Vec<Signs>,
    /// Whether the body holds only statements, so that it can be distributed and unrolled.
    is_innermost: bool,
    best: FxHashMap<(Vec<StmtId>, Loops), Priced>,
}

impl<'a> Arranger<'a> {
    pub fn new(chain: &'a Chain<'a>) -> Arranger<'a> {
        let signs = chain.edges.iter().map(|edge| {
            let generators = edge.generators.iter().map(|at| {
                let signs = chain.loops.iter().map(|along| along.distance(edge, at).signum()).collect_vec();
                let with = |sign| set_of((0..signs.len()).filter(|&level| signs[level] == sign));
                (with(1), with(-1), at.denominator > 0)
            });
            Signs { ends: edge.ends(), is_tie: edge.is_tie, generators: generators.sorted().dedup().collect() }
        });
        let is_innermost = chain.walks.iter().all(|walk| walk.trips.len() == chain.loops.len());
        Arranger { chain, signs: signs.unique().collect(), is_innermost, best: FxHashMap::default() }
    }

    /// Returns the best arrangement that leaves the first `outer` loops where they are. Those are not part of it.
    pub fn arranged(&mut self, outer: usize) -> Result<Rc<Arrangement>> {
        Ok(self.best(&self.chain.statements(), set_of(0..outer))?.1)
    }

    /// Returns each order of the last few loops with its cycles for an instance of the body, or `None` if it is illegal.
    pub fn ranking(&self) -> Vec<(Vec<usize>, Option<f64>)> {
        let statements = &self.chain.statements();
        let (count, outer) = (self.chain.loops.len(), self.chain.loops.len().saturating_sub(3));
        let orders = (outer..count).permutations(count - outer).map(|order| (0..outer).chain(order).collect_vec());
        let priced = orders.map(|order| {
            let cycles = self.is_legal(statements, 0, &order).then(|| self.cycles(statements, 0, &order, &[]).0);
            (order, cycles)
        });
        priced.sorted_by(|a, b| a.1.unwrap_or(f64::MAX).total_cmp(&b.1.unwrap_or(f64::MAX))).collect()
    }

    /// Tells whether a loop carries no dependence among the `statements` when the first `outer` loops lie around it.
    pub fn is_parallel(&self, statements: &[StmtId], outer: usize, level: usize) -> bool {
        let open = self.open(statements, set_of(0..outer));
        (open.forwards | open.backwards) & 1 << level == 0
    }

    fn open(&self, statements: &[StmtId], placed: Loops) -> Open {
        let mut open = Open::default();
        for signs in self.signs.iter().filter(|it| statements.contains(&it.ends.0) && statements.contains(&it.ends.1)) {
            let face =
                || signs.generators.iter().filter(|(forwards, backwards, _)| (forwards | backwards) & placed == 0);
            if face().any(|(.., is_vertex)| *is_vertex) {
                open.edges.push(signs.ends);
                for (forwards, backwards, _) in face().filter(|_| !signs.is_tie) {
                    open.forwards |= forwards;
                    open.backwards |= backwards;
                }
            }
        }
        open
    }

    fn is_legal(&self, statements: &[StmtId], mut placed: Loops, order: &[usize]) -> bool {
        order.iter().all(|level| {
            let is_forwards = self.open(statements, placed).backwards & 1 << level == 0;
            placed |= 1 << level;
            is_forwards
        })
    }

    fn walks(&self, statements: &[StmtId]) -> Vec<&'a Walk<'a>> {
        let all = self.chain.walks.iter().filter(|walk| statements.contains(&walk.statement)).collect_vec();
        Walk::heaviest(all.into_iter())
    }

    /// Returns the cycles for one instance of the body, and whether the innermost loop runs in vectors.
    fn cycles(&self, statements: &[StmtId], placed: Loops, order: &[usize], jams: &[Jam]) -> (f64, bool) {
        let walks = self.walks(statements);
        // The compiler unrolls short loops, and so the last long one is the innermost that is left.
        let is_long = |level: &usize| walks.iter().any(|walk| !walk.is_short(*level));
        let position = order.iter().rposition(is_long).unwrap_or(order.len() - 1);
        let outer = (placed | set_of(order[..position].iter().copied())) & !set_of(jams.iter().map(|jam| jam.0));
        let carries = |statements: &[StmtId]| self.open(statements, outer).forwards & 1 << order[position] != 0;
        let heavy = walks.iter().map(|walk| walk.statement).collect_vec();
        let found = estimate(&walks, order[position], jams, carries(&heavy));
        (found.cycles, found.is_vector && self.is_innermost && position + 1 == order.len() && !carries(statements))
    }

    fn best(&mut self, statements: &[StmtId], placed: Loops) -> Result<Priced> {
        if let Some(known) = self.best.get(&(statements.to_vec(), placed)) {
            return Ok(known.clone());
        }
        spend(100 * (1 + self.signs.len()))?;
        let left = (0..self.chain.loops.len()).filter(|level| placed & 1 << level == 0).collect_vec();
        let open = self.open(statements, placed);
        let mut best = if left.len() <= 3 { self.best_nest(statements, placed, &left) } else { None };
        let mut offer = |cost: f64, gain: f64, arrangement: Arrangement| {
            if best.as_ref().is_none_or(|(least, _)| cost < least * (1.0 - gain)) {
                best = Some((cost, Rc::new(arrangement)));
            }
        };
        // A deep nest has too many orders, so only its last few loops move.
        let candidates = left.iter().filter(|&&level| left.len() > 1 && open.backwards & 1 << level == 0);
        for &level in candidates.take(if left.len() > 6 { 1 } else { 6 }) {
            let (cost, body) = self.best(statements, placed | 1 << level)?;
            offer(cost, 1e-6, Arrangement::Loop(level, body));
        }
        let components = components_in_order(statements, open.edges);
        if self.is_innermost && components.len() > 1 {
            let parts: Vec<Priced> = components.iter().map(|part| self.best(part, placed)).try_collect()?;
            // Parts that run apart for more than a row find less of each other's data in the cache.
            let gain = if left.len() > 1 { LEAST_GAIN } else { 1e-6 };
            let cost = parts.iter().map(|part| part.0).sum();
            offer(cost, gain, Arrangement::Distributed(parts.into_iter().map(|part| part.1).collect()));
        }
        let unmoved =
            || Arrangement::Nest { statements: statements.to_vec(), order: left, jams: Vec::new(), is_vector: false };
        let best = best.unwrap_or_else(|| (f64::INFINITY, Rc::new(unmoved())));
        self.best.insert((statements.to_vec(), placed), best.clone());
        Ok(best)
    }

    fn best_nest(&self, statements: &[StmtId], placed: Loops, left: &[usize]) -> Option<Priced> {
        let walks = self.walks(statements);
        let accesses: usize = walks.iter().map(|walk| walk.tracks.len().max(1)).sum();
        let is_long = |level: usize| walks.iter().all(|walk| !walk.is_short(level));
        let mut best: Option<(f64, Arrangement)> = None;
        let orders = left.iter().copied().permutations(left.len());
        for order in orders.filter(|order| self.is_legal(statements, placed, order)) {
            // A loop can be jammed if it can be tiled together with those inside it.
            let can_jam = |&(level, _): &Jam| {
                let (outer, inner) = order.split_at(order.iter().position(|&it| it == level).unwrap_or(0));
                let backwards = self.open(statements, placed | set_of(outer.iter().copied())).backwards;
                self.is_innermost && inner.iter().all(|&it| is_long(it) && backwards & 1 << it == 0)
            };
            let choices = match order[..] {
                [first, second, _] => vec![vec![(second, 4)], vec![(second, 8)], vec![(first, 4), (second, 4)]],
                [first, _] => vec![vec![(first, 4)], vec![(first, 8)]],
                _ => Vec::new(),
            };
            let copies = |jams: &[Jam]| jams.iter().map(|jam| jam.1 as usize).product::<usize>();
            let choices =
                choices.into_iter().filter(|it| it.iter().all(can_jam) && accesses * copies(it) <= MOST_ACCESSES);
            for jams in std::iter::once(Vec::new()).chain(choices) {
                let (cycles, is_vector) = self.cycles(statements, placed, &order, &jams);
                // Each doubling of the body has to pay for itself.
                let cost = cycles * walks[0].instances() * (1.0 + LEAST_GAIN / 2.0).powf((copies(&jams) as f64).log2());
                if best.as_ref().is_none_or(|(least, _)| cost < least * (1.0 - 1e-6)) {
                    let (statements, order) = (statements.to_vec(), order.clone());
                    best = Some((cost, Arrangement::Nest { statements, order, jams, is_vector }));
                }
            }
        }
        best.map(|(cost, nest)| (cost, Rc::new(nest)))
    }
}

fn set_of(levels: impl Iterator<Item = usize>) -> Loops {
    levels.fold(0, |set, level| set | 1 << level)
}

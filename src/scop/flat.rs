//! A schedule tree as the loops around each statement, which is all that decides who runs first.

use std::cmp::Ordering;

use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;
use presburger::{Aff, Constraint, Map, Result, Set};

use super::deps::Dependence;
use super::{LoopId, PlaceId, Scop, StmtId, Tree};
use crate::source::Span;

/// One member of a band.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub id: LoopId,
    pub path: Vec<usize>,
    pub member: usize,
    pub name: String,
    /// The number of loops around it.
    pub depth: usize,
    /// The loop's header in the source.
    pub span: Option<Span>,
}

/// Instances of one statement that reach one leaf, and on which each loop is one expression.
#[derive(Clone)]
pub(crate) struct Place {
    pub statement: StmtId,
    pub instances: Set,
    /// The statement has no other place.
    pub is_whole: bool,
    pub is_bookkeeping: bool,
    pub leaf: Vec<usize>,
    /// The loops around it, outermost first.
    pub loops: Vec<LoopId>,
    /// The iteration of each of these loops, in terms of the statement's iterators.
    pub values: Vec<Aff>,
}

pub(crate) struct FlatSchedule {
    /// In preorder.
    pub loops: IndexMap<LoopId, Loop>,
    /// In the order of their leaves.
    pub places: IndexVec<PlaceId, Place>,
}

/// Pairs of instances, sorted by which of the two runs first and by the depth of the loop that decides it.
#[derive(Default)]
pub(crate) struct Split {
    pub forward: Vec<(Option<usize>, Map)>,
    pub backward: Vec<(Option<usize>, Map)>,
    /// Both have the same time.
    pub tied: Option<Map>,
}

impl FlatSchedule {
    pub fn new(scop: &Scop, tree: &Tree) -> Result<FlatSchedule> {
        let mut loops: Vec<Loop> = Vec::new();
        for (path, node) in tree.preorder() {
            let outer = loops.iter().rev().find(|outer| path.starts_with(&outer.path));
            let depth = outer.map_or(0, |outer| outer.depth + 1);
            loops.extend(node.members().iter().enumerate().map(|(member, values)| Loop {
                id: values.id,
                span: values.span,
                path: path.clone(),
                member,
                name: values.name.clone(),
                depth: depth + member,
            }));
        }
        let mut places = IndexVec::new();
        for course in tree.courses()? {
            let name = course.instances.space().name();
            let Some(statement) = scop.statement_id(name) else { continue };
            places.push(Place {
                statement,
                is_whole: true,
                is_bookkeeping: scop.statements[statement].is_bookkeeping(),
                loops: loops
                    .iter()
                    .filter(|outer| course.leaf.starts_with(&outer.path))
                    .map(|outer| outer.id)
                    .collect(),
                values: course.loops,
                instances: course.instances,
                leaf: course.leaf,
            });
        }
        let mut counts: IndexVec<StmtId, usize> = index_vec![0; scop.statements.len()];
        places.iter().for_each(|place| counts[place.statement] += 1);
        places.iter_mut().for_each(|place| place.is_whole = counts[place.statement] == 1);
        Ok(FlatSchedule { loops: loops.into_iter().map(|each| (each.id, each)).collect(), places })
    }

    pub fn find_loop(&self, path: &[usize], member: usize) -> Option<LoopId> {
        self.loops.values().find(|each| each.path == path && each.member == member).map(|each| each.id)
    }

    /// The loop's position in preorder, by which outer loops sort before inner ones and earlier loops before later ones.
    pub fn position(&self, id: LoopId) -> usize {
        self.loops.get_index_of(&id).expect("the loop belongs to this schedule")
    }

    /// The places below a node of the tree.
    pub fn under(&self, path: &[usize]) -> &[Place] {
        let from = &self.places.raw[self.places.raw.partition_point(|place| *place.leaf < *path)..];
        &from[..from.partition_point(|place| place.leaf.starts_with(path))]
    }

    /// The places of the user's own statements in a loop.
    pub fn inside(&self, id: LoopId) -> impl Iterator<Item = &Place> {
        self.under(&self.loops[&id].path).iter().filter(|place| !place.is_bookkeeping)
    }

    /// The loop that is all of this loop's body, bookkeeping aside.
    pub fn only_child(&self, id: LoopId) -> Option<LoopId> {
        let mut children = self.inside(id).map(|place| place.loops.get(self.loops[&id].depth + 1).copied());
        let first = children.next()??;
        children.all(|child| child == Some(first)).then_some(first)
    }

    /// The perfect nest that starts at a loop.
    pub fn chain(&self, id: LoopId) -> Vec<LoopId> {
        std::iter::successors(Some(id), |&outer| self.only_child(outer)).collect()
    }

    /// The number of loops around both places.
    pub fn shared_depth(&self, (first, second): (PlaceId, PlaceId)) -> usize {
        let (first, second) = (&self.places[first].loops, &self.places[second].loops);
        first.iter().zip(second).take_while(|(a, b)| a == b).count()
    }

    /// The loop that carries a dependence.
    pub fn carrying_loop(&self, dependence: &Dependence) -> Option<LoopId> {
        dependence.carrier.map(|depth| self.places[dependence.places.0].loops[depth])
    }

    /// How many iterations of the loop at `depth` the second of a pair runs after the first.
    pub fn lag(&self, pairs: &Map, (first, second): (PlaceId, PlaceId), depth: usize) -> Aff {
        self.places[second].values[depth].shift_dims(pairs.input().dims()) - &self.places[first].values[depth]
    }

    /// Sorts `pairs` from one place to another; `wanted` says whether to find the forward and the backward ones.
    pub fn split(&self, pairs: &Map, places: (PlaceId, PlaceId), wanted: (bool, bool)) -> Result<Split> {
        let mut split = Split::default();
        let mut level = pairs.clone();
        for depth in 0..self.shared_depth(places) {
            if level.is_empty() {
                return Ok(split);
            }
            let lag = self.lag(pairs, places, depth);
            let mut is_decided_here = wanted != (true, true);
            for (is_wanted, sign, found) in [(wanted.0, 1, &mut split.forward), (wanted.1, -1, &mut split.backward)] {
                if is_wanted {
                    let decided = level.constrain(&[Constraint::non_negative(&lag * sign - 1)])?;
                    is_decided_here |= !decided.is_empty();
                    found.extend((!decided.is_empty()).then_some((Some(depth), decided)));
                }
            }
            if is_decided_here {
                level = level.constrain(&[Constraint::zero(lag)])?;
            }
        }
        match self.places[places.0].leaf.cmp(&self.places[places.1].leaf) {
            _ if level.is_empty() => {}
            Ordering::Less if wanted.0 => split.forward.push((None, level)),
            Ordering::Greater if wanted.1 => split.backward.push((None, level)),
            Ordering::Equal => split.tied = Some(level),
            _ => {}
        }
        Ok(split)
    }

    /// The cases in which an instance of one place runs before one of another, given the values of their loops
    /// and that these are equal in the first `equal` loops.
    pub fn precedes(&self, places: (PlaceId, PlaceId), values: (&[Aff], &[Aff]), equal: usize) -> Vec<Vec<Constraint>> {
        let loops = equal..self.shared_depth(places);
        let (first, second) = (&values.0[loops.clone()], &values.1[loops]);
        let mut cases = Constraint::lex_less(first, second);
        if self.places[places.0].leaf < self.places[places.1].leaf {
            cases.push(first.iter().zip(second).map(|(a, b)| Constraint::equal(a, b)).collect());
        }
        cases
    }

    /// The pairs of a dependence that was found under another schedule, by the places that they have in this one.
    pub fn locate(&self, dependence: &Dependence) -> Result<Vec<((PlaceId, PlaceId), Map)>> {
        let places_of = |statement| self.places.iter_enumerated().filter(move |(_, at)| at.statement == statement);
        let mut located = Vec::new();
        for (first, source) in places_of(dependence.source) {
            for (second, sink) in places_of(dependence.sink) {
                let mut pairs = dependence.pairs.clone();
                if !(source.is_whole && sink.is_whole) {
                    pairs = pairs.intersect_domain(&source.instances)?.intersect_range(&sink.instances)?;
                }
                located.push(((first, second), pairs));
            }
        }
        Ok(located)
    }
}

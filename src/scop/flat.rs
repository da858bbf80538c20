//! A schedule tree flattened into a list of loops and a list of the places at which statements run.
//!
//! The order of two instances depends only on the loops around both and on the order of their leaves. The outermost
//! shared loop in which their iterations differ decides, and is said to *carry* the pair. If they are in the same
//! iteration of every shared loop, the one at the earlier leaf runs first.
//!
//! ```text
//! for (i = 0; i < n; i++) {       loops:  i at depth 0, j at depth 1
//!   S: s[i] = 0;                  places: S in the loops [i], at iteration (i)
//!   for (j = 0; j < n; j++)               T in the loops [i, j], at iteration (i, j)
//!     T: s[i] += A[i][j];
//! }
//! ```
//!
//! Here `T(0, 5)` runs before `S(1)` because of the loop `i`, and `S(1)` runs before `T(1, 0)` because of their leaves.

use std::cmp::Ordering;

use index_vec::{IndexVec, index_vec};
use indexmap::IndexMap;
use presburger::{Aff, Constraint, Map, Result, Set};

use super::{Ends, Form, LoopId, PlaceId, Scop, StmtId, Tree};

/// A loop, which is one member of a band in the schedule tree.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub id: LoopId,
    /// The path of the band in the tree.
    pub path: Vec<usize>,
    /// The loop's position within the band.
    pub member: usize,
    pub name: String,
    /// The number of loops around it.
    pub depth: usize,
    pub form: Form,
}

/// Some instances of one statement that reach one leaf of the tree, and for which the iteration of each enclosing loop
/// is a single affine expression. Most statements have exactly one place.
#[derive(Clone)]
pub(crate) struct Place {
    pub statement: StmtId,
    pub instances: Set,
    /// Whether this is the statement's only place.
    pub is_whole: bool,
    pub is_bookkeeping: bool,
    /// The path of the leaf in the tree.
    pub leaf: Vec<usize>,
    /// The enclosing loops, outermost first.
    pub loops: Vec<LoopId>,
    /// The iteration of each enclosing loop, as an expression of the statement's iterators.
    pub values: Vec<Aff>,
}

pub(crate) struct FlatSchedule {
    /// The loops in preorder.
    pub loops: IndexMap<LoopId, Loop>,
    /// The places in the order of their leaves.
    pub places: IndexVec<PlaceId, Place>,
}

/// Pairs of instances, sorted by which end of a pair runs first.
#[derive(Default)]
pub(crate) struct PairsByOrder {
    /// The pairs whose source runs first, from the outermost carrier to the innermost.
    pub forward: Vec<CarriedPairs>,
    /// The pairs whose sink runs first, from the outermost carrier to the innermost.
    pub backward: Vec<CarriedPairs>,
    /// The pairs whose ends have the same time, so that the schedule does not order them.
    pub tied: Option<Map>,
}

/// Pairs of instances whose order is decided by the same loop.
pub(crate) struct CarriedPairs {
    /// The depth of that loop, or `None` if the order of the leaves decides.
    pub carrier: Option<usize>,
    pub pairs: Map,
}

/// Which pairs [`FlatSchedule::split_by_order`] has to find. Leaving out one direction saves its emptiness tests.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Forward,
    Backward,
    Both,
}

impl FlatSchedule {
    pub fn new(scop: &Scop, tree: &Tree) -> Result<FlatSchedule> {
        let mut loops: Vec<Loop> = Vec::new();
        for (path, node) in tree.preorder() {
            let outer = loops.iter().rev().find(|outer| path.starts_with(&outer.path));
            let depth = outer.map_or(0, |outer| outer.depth + 1);
            loops.extend(node.members().iter().enumerate().map(|(position, member)| Loop {
                id: member.id,
                path: path.clone(),
                member: position,
                name: member.name.clone(),
                depth: depth + position,
                form: member.form,
            }));
        }
        let mut places = IndexVec::new();
        for placement in tree.affine_placements()? {
            let name = placement.instances.space().name();
            let Some(statement) = scop.statement_id(name) else { continue };
            places.push(Place {
                statement,
                is_whole: true,
                is_bookkeeping: scop.statements[statement].is_bookkeeping(),
                loops: loops
                    .iter()
                    .filter(|outer| placement.leaf.starts_with(&outer.path))
                    .map(|outer| outer.id)
                    .collect(),
                values: placement.loops,
                instances: placement.instances,
                leaf: placement.leaf,
            });
        }
        let mut counts: IndexVec<StmtId, usize> = index_vec![0; scop.statements.len()];
        places.iter().for_each(|place| counts[place.statement] += 1);
        places.iter_mut().for_each(|place| place.is_whole = counts[place.statement] == 1);
        Ok(FlatSchedule { loops: loops.into_iter().map(|each| (each.id, each)).collect(), places })
    }

    /// Tells whether both run the computations in the same loops, whatever those are called.
    pub fn runs_like(&self, other: &FlatSchedule) -> bool {
        let outline = |schedule: &FlatSchedule| {
            let places = Vec::from_iter(schedule.places.iter_enumerated().filter(|(_, place)| !place.is_bookkeeping));
            let mut previous = None;
            Vec::from_iter(places.into_iter().map(|(sink, place)| {
                let shared = previous.replace(sink).map(|source| schedule.shared_depth(Ends { source, sink }));
                let forms = Vec::from_iter(place.loops.iter().map(|id| schedule.loops[id].form));
                (place.statement, place.is_whole, shared, place.values.clone(), forms)
            }))
        };
        outline(self) == outline(other)
    }

    /// Returns the loop that is the given member of the band at `path`.
    pub fn find_loop(&self, path: &[usize], member: usize) -> Option<LoopId> {
        self.loops.values().find(|each| each.path == path && each.member == member).map(|each| each.id)
    }

    /// Returns the loop's position in preorder, in which outer loops come before inner ones and earlier loops before
    /// later ones.
    pub fn position(&self, id: LoopId) -> usize {
        self.loops.get_index_of(&id).expect("the loop belongs to this schedule")
    }

    /// Returns the places below the node at `path`.
    pub fn under(&self, path: &[usize]) -> &[Place] {
        let from = &self.places.raw[self.places.raw.partition_point(|place| *place.leaf < *path)..];
        &from[..from.partition_point(|place| place.leaf.starts_with(path))]
    }

    /// Returns the places inside a loop, without those of bookkeeping statements.
    pub fn inside(&self, id: LoopId) -> impl Iterator<Item = &Place> {
        self.under(&self.loops[&id].path).iter().filter(|place| !place.is_bookkeeping)
    }

    /// Returns the loop that makes up the whole body of this loop, if there is one. Bookkeeping does not count.
    pub fn only_child(&self, id: LoopId) -> Option<LoopId> {
        let mut children = self.inside(id).map(|place| place.loops.get(self.loops[&id].depth + 1).copied());
        let first = children.next()??;
        children.all(|child| child == Some(first)).then_some(first)
    }

    /// Returns the loops of the perfect nest that starts at this loop, outermost first.
    pub fn chain(&self, id: LoopId) -> Vec<LoopId> {
        std::iter::successors(Some(id), |&outer| self.only_child(outer)).collect()
    }

    /// Returns the number of loops that lie around both places.
    pub fn shared_depth(&self, places: Ends<PlaceId>) -> usize {
        let Ends { source, sink } = places.map(|place| &self.places[place].loops);
        source.iter().zip(sink).take_while(|(a, b)| a == b).count()
    }

    /// Returns the dependence distance in the loop at `depth`, which is the sink's iteration minus the source's. It is
    /// an expression of the dimensions of `pairs`.
    pub fn distance(&self, pairs: &Map, places: Ends<PlaceId>, depth: usize) -> Aff {
        let Ends { source, sink } = places.map(|place| &self.places[place].values[depth]);
        sink.shift_dims(pairs.input().dims()) - source
    }

    /// Sorts `pairs` of instances of two places by which end runs first, and by the loop that decides this.
    pub fn split_by_order(&self, pairs: &Map, places: Ends<PlaceId>, wanted: Wanted) -> Result<PairsByOrder> {
        let mut split = PairsByOrder::default();
        // These are the pairs whose ends are in the same iteration of all the loops so far.
        let mut undecided = pairs.clone();
        for depth in 0..self.shared_depth(places) {
            if undecided.is_empty() {
                return Ok(split);
            }
            let distance = self.distance(pairs, places, depth);
            // If both directions were tested and found empty, the distance is zero already and needs no constraint.
            let mut may_be_nonzero = wanted != Wanted::Both;
            for (direction, sign, carried) in
                [(Wanted::Forward, 1, &mut split.forward), (Wanted::Backward, -1, &mut split.backward)]
            {
                if wanted == direction || wanted == Wanted::Both {
                    let pairs = undecided.constrain(&[Constraint::non_negative(&distance * sign - 1)])?;
                    if !pairs.is_empty() {
                        may_be_nonzero = true;
                        carried.push(CarriedPairs { carrier: Some(depth), pairs });
                    }
                }
            }
            if may_be_nonzero {
                undecided = undecided.constrain(&[Constraint::zero(distance)])?;
            }
        }
        if undecided.is_empty() {
            return Ok(split);
        }
        let rest = CarriedPairs { carrier: None, pairs: undecided };
        match self.places[places.source].leaf.cmp(&self.places[places.sink].leaf) {
            Ordering::Less if wanted != Wanted::Backward => split.forward.push(rest),
            Ordering::Greater if wanted != Wanted::Forward => split.backward.push(rest),
            Ordering::Equal => split.tied = Some(rest.pairs),
            _ => {}
        }
        Ok(split)
    }

    /// Returns the condition under which an instance of the source place runs before an instance of the sink place, as
    /// a disjunction of conjunctions. `iterations` gives the iteration of each loop around the two instances, and the
    /// caller knows that these are equal in the outermost `equal_loops`.
    pub fn precedes(
        &self,
        places: Ends<PlaceId>,
        iterations: Ends<&[Aff]>,
        equal_loops: usize,
    ) -> Vec<Vec<Constraint>> {
        let shared = self.shared_depth(places);
        let Ends { source, sink } = iterations.map(|values| &values[equal_loops..shared]);
        let mut cases = Constraint::lex_less(source, sink);
        if self.places[places.source].leaf < self.places[places.sink].leaf {
            cases.push(source.iter().zip(sink).map(|(a, b)| Constraint::equal(a, b)).collect());
        }
        cases
    }
}

//! Decides which dependences the scheduler has to respect.
//!
//! Those that only reuse a small temporary are left out, since copies remove them. But in `t = A[i]; B[i] = t * t;` there
//! would be as many copies as instances, which costs more than any order gains. Such statements are *tied*: they stay in
//! one iteration, where one variable serves for all.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use presburger::{Atom, Result};

use crate::scop::deps::{ArrayExpansion, Dependence, Dependences, distinct};
use crate::scop::locality::Accesses;
use crate::scop::scheduler::{Edge, Problem, Strategy};
use crate::scop::steps::temporaries::Temporary;
use crate::scop::steps::{Rejection, StepError};
use crate::scop::{Place, StmtId};

pub(super) struct Constraints<'a> {
    source: &'a Dependences,
    places: Vec<&'a Place>,
    edges: Vec<Edge>,
    pub accesses: BTreeMap<StmtId, Accesses>,
}

impl<'a> Constraints<'a> {
    pub fn new(source: &'a Dependences, reassociates: bool) -> std::result::Result<Constraints<'a>, StepError> {
        let (scop, places) = (&*source.scop, source.order.places.iter().filter(|it| !it.is_bookkeeping).collect_vec());
        if let Some(split) = places.iter().find(|place| !place.is_whole) {
            return Err(Rejection::SplitStatement { statement: scop.statements[split.statement].name.clone() }.into());
        }
        let accesses_with = |expansions: &[ArrayExpansion]| -> Result<BTreeMap<_, _>> {
            places.iter().map(|it| Ok((it.statement, Accesses::new(scop, it.statement, expansions)?))).collect()
        };
        let mut accesses = accesses_with(&[])?;
        let (mut edges, mut expansions) = (Vec::new(), Vec::new());
        let dependences = distinct(source.memory().iter().filter(|it| source.is_between_computations(it)));
        for on_array in dependences.chunk_by(|a, b| a.array == b.array) {
            let (array, variable) = (on_array[0].array, &scop.arrays[on_array[0].array]);
            let temporary = if Temporary::is_small(variable) { Temporary::new(source, array)? } else { None };
            let temporary = temporary.filter(|it| !it.loses_last_value && variable.path.len() == 1);
            let mut tied = Vec::new();
            for expansion in temporary.iter().flat_map(|temporary| temporary.expansions(source)) {
                let is_reused =
                    |(id, copy): &(StmtId, Vec<_>)| accesses.get(id).is_some_and(|it| it.long_loops(copy.len()) > 0);
                match expansion.subscripts.iter().any(is_reused) {
                    true => expansions.push(expansion),
                    false => {
                        tied.extend(expansion.subscripts.iter().filter(|(_, copy)| !copy.is_empty()).map(|(id, _)| *id))
                    }
                }
            }
            let may_reassociate = reassociates && temporary.as_ref().is_none_or(|it| it.last_writes.is_empty());
            let is_needed = |dependence: &Dependence| {
                !temporary.as_ref().is_some_and(|temporary| temporary.removes(dependence))
                    && (!may_reassociate || source.reduction(&[dependence]).is_none())
            };
            for dependence in on_array.iter().filter(|it| is_needed(it)) {
                let own = if source.occurs(&dependence.pairs)? { Edge::of(dependence)? } else { Vec::new() };
                let is_tied = dependence.carrier.is_none() && own.iter().all(|edge| edge.is_among(&tied));
                edges.extend(own.iter().filter(|_| is_tied).map(Edge::tie));
                edges.extend(own);
            }
        }
        if !expansions.is_empty() {
            accesses = accesses_with(&expansions)?;
        }
        Ok(Constraints { source, places, edges, accesses })
    }

    pub fn problem<'b>(
        &self,
        belong_together: &'b dyn Fn(StmtId, StmtId, usize) -> bool,
        strategy: Strategy,
    ) -> Problem<'b> {
        let (mut edges, mut fixed) = (self.edges.clone(), BTreeSet::new());
        // Generated code must test the data that end a loop where the source does, so such a nest stays in one piece.
        for nest in self.places.chunk_by(|a, b| !a.loops.is_empty() && a.loops.first() == b.loops.first()) {
            if nest.iter().any(|place| self.ends_on_data(place)) {
                let statements = nest.iter().map(|place| place.statement).collect_vec();
                edges.extend(statements.iter().copied().circular_tuple_windows().map(Edge::bond));
                fixed.extend(statements);
            }
        }
        Problem {
            statements: self.places.iter().map(|place| place.statement).collect(),
            directions: self.places.iter().map(|place| (place.statement, directions(place))).collect(),
            edges,
            fixed,
            unskewed: BTreeSet::new(),
            belong_together,
            strategy,
        }
    }

    /// Tells whether fusing the inner `loops` of two statements would keep what the source has fused, or save loads.
    pub fn belong_together(&self, statements: [StmtId; 2], loops: usize) -> bool {
        let [Some(a), Some(b)] = statements.map(|id| self.places.iter().find(|place| place.statement == id)) else {
            return false;
        };
        let streams = || self.accesses[&a.statement].streams_with(&self.accesses[&b.statement], loops);
        a.loops == b.loops || directions(a) == directions(b) && streams()
    }

    fn ends_on_data(&self, place: &Place) -> bool {
        let statement = &self.source.scop.statements[place.statement];
        !statement.loop_tests.is_empty() || statement.may_run.is_some() && statement.domain.is_bounded() != Ok(true)
    }
}

/// Returns for each iterator 1 if its loop counts up, and -1 if it counts down.
fn directions(place: &Place) -> Vec<i64> {
    let sign = |dim| place.values.iter().map(|it| it.coefficient(&Atom::Dim(dim)).sign()).find(|&it| it != 0);
    (0..place.instances.dims()).map(|dim| sign(dim).unwrap_or(1)).collect()
}

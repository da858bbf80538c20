//! Whether a new schedule keeps every dependence in order, for all parameter values.

use std::rc::Rc;

use presburger::{Bindings, Map, Result, UnionMap};

use super::private::Temporary;
use crate::scop::deps::{ArrayExpansion, Dependence, Dependences, Pair, distinct};
use crate::scop::{ArrayId, FlatSchedule, Scop, Tree};

pub(crate) struct Legality {
    source: Rc<Dependences>,
    broken: Vec<Broken>,
    /// The temporaries whose reuse the schedule breaks.
    temporaries: Vec<Temporary>,
}

/// Pairs of a dependence whose source no longer runs first.
struct Broken {
    dependence: Dependence,
    pairs: Map,
    /// Both ends now have the same time.
    is_tie: bool,
}

impl Legality {
    /// Judges `order` by the dependences of the source.
    pub fn new(source: Rc<Dependences>, order: &FlatSchedule) -> Result<Legality> {
        let mut broken = Vec::new();
        for dependence in distinct(source.memory()) {
            for (places, pairs) in order.locate(dependence)? {
                let split = order.split(&pairs, places, (false, true))?;
                let backward = split.backward.into_iter().map(|(_, pairs)| (pairs, false));
                for (pairs, is_tie) in backward.chain(split.tied.map(|pairs| (pairs, true))) {
                    if source.occurs(&pairs)? {
                        broken.push(Broken { dependence: dependence.clone(), pairs, is_tie });
                    }
                }
            }
        }
        let mut temporaries = Vec::new();
        for on_array in broken.chunk_by(|a, b| a.dependence.array == b.dependence.array) {
            if on_array.iter().any(|broken| source.is_between_computations(&broken.dependence)) {
                temporaries.extend(Temporary::new(&source, on_array[0].dependence.array)?);
            }
        }
        Ok(Legality { source, broken, temporaries })
    }

    pub fn scop(&self) -> &Scop {
        &self.source.scop
    }

    /// With every variable as one cell of memory.
    pub fn is_strictly_legal(&self) -> bool {
        self.broken.is_empty()
    }

    /// Once the temporaries are private.
    pub fn is_legal(&self) -> bool {
        !self.broken.iter().any(|broken| self.is_essential(broken))
    }

    /// Are all the pairs that make it illegal terms of reductions?
    pub fn only_reorders_reductions(&self) -> bool {
        let essential = self.broken.iter().filter(|broken| self.is_essential(broken));
        let dependences = Vec::from_iter(essential.map(|broken| &broken.dependence));
        dependences.chunk_by(|a, b| a.array == b.array).all(|on_array| self.source.reduction(on_array).is_some())
    }

    /// The variables that have to be private for the schedule to be legal, each with whether it may then be left
    /// with another value.
    pub fn private(&self) -> impl Iterator<Item = (ArrayId, bool)> {
        let needed = self.temporaries.iter().filter(|_| self.is_legal());
        needed.map(|temporary| (temporary.array, temporary.loses_last_value))
    }

    /// The smallest pair that is out of order, and whether its ends now tie. Pairs that only reuse a temporary
    /// count if there are no others.
    pub fn violation(&self, in_use: &Bindings) -> Result<Option<(Pair, bool)>> {
        let is_legal = self.is_legal();
        let mut pairs = Vec::new();
        for broken in self.broken.iter().filter(|broken| is_legal || self.is_essential(broken)) {
            let pair = self.source.smallest_pair(&broken.dependence, &broken.pairs, in_use)?;
            pairs.extend(pair.map(|pair| (pair, broken.is_tie)));
        }
        Ok(pairs.into_iter().min_by_key(|(pair, _)| pair.rank()))
    }

    /// The copies that code for a legal `schedule` has to make. A temporary whose values still do not get in one
    /// another's way needs none.
    pub fn expansions(&self, schedule: &Tree) -> Result<Vec<ArrayExpansion>> {
        let mut copies = Vec::new();
        for temporary in self.temporaries.iter().filter(|_| self.is_legal()) {
            let is_own = |array| array == temporary.array;
            let after = Dependences::on_arrays(self.source.scop.clone(), schedule, &[], &is_own)?;
            let before = self.source.flow()?.iter().filter(|flow| is_own(flow.array));
            let flows = [Vec::from_iter(before), Vec::from_iter(after.flow()?)]
                .map(|flows| UnionMap::from_iter(flows.into_iter().map(|flow| flow.pairs.clone())));
            if temporary.is_partly_shared || !flows[0].is_equal(&flows[1])? {
                copies.extend(temporary.copies(&self.source));
            }
        }
        Ok(copies)
    }

    fn is_essential(&self, broken: &Broken) -> bool {
        self.source.is_between_computations(&broken.dependence)
            && !self.temporaries.iter().any(|temporary| temporary.removes(&broken.dependence))
    }
}

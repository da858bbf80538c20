//! Whether the iterations of a loop can run at once, and what stands in the way.

use presburger::{Constraint, Map, Result};
use serde::{Deserialize, Serialize};

use super::{Dependence, DependenceKind, Dependences, ReductionOperator, reduction};
use crate::scop::{ArrayId, LoopId, PlaceId, RefId};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Parallelism {
    Parallel,
    /// Parallel once each iteration has its own copy of some variables.
    Private,
    Reduction,
    Sequential,
}

#[derive(Clone, Default)]
pub(crate) struct Verdict {
    /// Variables of which each iteration uses only copies of its own already, having declared or expanded them.
    pub local: Vec<ArrayId>,
    /// Temporaries that each iteration writes before it reads them.
    pub private: Vec<ArrayId>,
    /// Those of `private` whose values from the last iteration are used after the loop.
    pub last_private: Vec<ArrayId>,
    /// Arrays that the iterations only accumulate into, each with its operator.
    pub reductions: Vec<(ArrayId, ReductionOperator)>,
    /// A dependence that the loop carries and that none of these removes.
    pub obstacle: Option<Dependence>,
}

impl Verdict {
    pub fn parallelism(&self) -> Parallelism {
        match self {
            Verdict { obstacle: Some(_), .. } => Parallelism::Sequential,
            Verdict { reductions, .. } if !reductions.is_empty() => Parallelism::Reduction,
            Verdict { private, .. } if !private.is_empty() => Parallelism::Private,
            _ => Parallelism::Parallel,
        }
    }
}

impl Dependences {
    /// Does the loop carry no RAW, WAR or WAW dependence at all?
    pub fn carries_nothing(&self, id: LoopId) -> Result<bool> {
        Ok(self.first_occurring(self.carried(&self.memory, id))?.is_none())
    }

    /// The verdict on a loop.
    pub fn verdict(&self, id: LoopId) -> Result<Verdict> {
        let carried = Vec::from_iter(self.carried(&self.memory, id).filter(|it| self.is_between_computations(it)));
        let mut verdict = Verdict { local: self.local(id, &carried)?, ..Verdict::default() };
        let mut obstacles = Vec::new();
        for on_array in carried.chunk_by(|a, b| a.array == b.array) {
            let array = on_array[0].array;
            if self.first_occurring(on_array.iter().copied())?.is_none() {
                continue;
            } else if let Some(operator) = self.reduction(on_array) {
                verdict.reductions.push((array, operator));
            } else if let Some(keeps_last) = self.privatisable(array, id)? {
                verdict.private.push(array);
                verdict.last_private.extend(keeps_last.then_some(array));
            } else {
                let flow = self.carried(self.flow()?, id).filter(|flow| flow.array == array);
                obstacles.extend(flow.chain(on_array.iter().copied()));
            }
        }
        // A RAW pair that is no flow would suggest that a value passes.
        obstacles.sort_by_key(|it| (it.may, self.reduction(&[it]).is_some(), it.kind == DependenceKind::Raw, it.kind));
        verdict.obstacle = self.first_occurring(obstacles)?.cloned();
        Ok(verdict)
    }

    /// The arrays that have copies, none of which is used outside one iteration of the loop.
    fn local(&self, id: LoopId, carried: &[&Dependence]) -> Result<Vec<ArrayId>> {
        let copied = self.sites.iter().filter(|site| site.memory.1.is_some() && self.is_inside(site.place, id));
        let mut arrays = Vec::from_iter(copied.map(|site| site.memory.0));
        arrays.dedup();
        let mut local = Vec::new();
        for array in arrays {
            if carried.iter().all(|it| it.array != array) && self.privatisable(array, id)? == Some(false) {
                local.push(array);
            }
        }
        Ok(local)
    }

    fn carried<'a>(&'a self, all: &'a [Dependence], id: LoopId) -> impl Iterator<Item = &'a Dependence> {
        all.iter().filter(move |dependence| self.order.carrying_loop(dependence) == Some(id))
    }

    fn is_inside(&self, place: PlaceId, id: LoopId) -> bool {
        self.order.places[place].loops.contains(&id)
    }

    /// The one operator with which both ends of all these dependences accumulate.
    pub fn reduction(&self, dependences: &[&Dependence]) -> Option<ReductionOperator> {
        let mut sites = Vec::from_iter(dependences.iter().flat_map(|it| [it.references.0, it.references.1]));
        sites.sort();
        sites.dedup();
        let mut operators = sites.into_iter().map(|site| {
            let site = Some(&self.sites[site]).filter(|site| site.writes && site.reads == 1)?;
            reduction::operator(&self.scop.statements[self.order.places[site.place].statement])
        });
        let first = operators.next()??;
        operators.all(|operator| operator == Some(first)).then_some(first)
    }

    /// `Some` if each iteration of the loop can have its own copy of the array; it says whether the last
    /// iteration's copy is needed afterwards.
    pub(super) fn privatisable(&self, array: ArrayId, id: LoopId) -> Result<Option<bool>> {
        let is_own = |site: RefId| self.sites[site].memory.0 == array && self.is_inside(self.sites[site].place, id);
        let depth = self.order.loops[&id].depth;
        let stays = |flow: &Dependence| {
            is_own(flow.references.0) && is_own(flow.references.1) && flow.carrier.is_none_or(|carrier| carrier > depth)
        };
        let crossing = Vec::from_iter(self.flow()?.iter().filter(|flow| flow.array == array && !stays(flow)));
        if self.first_occurring(crossing.iter().copied().filter(|flow| is_own(flow.references.1)))?.is_some() {
            return Ok(None);
        }
        for (_, reads) in self.live_in()?.iter().filter(|(site, _)| is_own(*site)) {
            if self.occurs(reads)? {
                return Ok(None);
            }
        }
        let live_out = self.live_out(&|other| other == array)?;
        let leaving = crossing.iter().map(|flow| (flow.references.0, &flow.pairs));
        let leaving = leaving.chain(live_out.iter().map(|(site, writes)| (*site, writes)));
        let is_temporary = self.sites.indices().any(|site| is_own(site) && self.sites[site].reads > 0);
        let mut keeps_last = false;
        for (site, writes) in leaving.filter(|(site, _)| is_own(*site)) {
            if self.occurs(writes)? {
                if !is_temporary || self.sites[site].may || !self.is_last_iteration(site, writes, id)? {
                    return Ok(None);
                }
                keeps_last = true;
            }
        }
        Ok(Some(keeps_last))
    }

    /// Do the instances that `writes` maps from run only in the last iteration of the loop?
    fn is_last_iteration(&self, site: RefId, writes: &Map, id: LoopId) -> Result<bool> {
        let (writers, depth) = (writes.domain()?, self.order.loops[&id].depth);
        for other in self.order.places.indices().filter(|&place| self.is_inside(place, id)) {
            let pairs = Map::from_domain_and_range(&writers, &self.order.places[other].instances)?;
            let lag = |depth| self.order.lag(&pairs, (self.sites[site].place, other), depth);
            let later = (0..depth).map(|outer| Constraint::zero(lag(outer)));
            let later = Vec::from_iter(later.chain([Constraint::non_negative(lag(depth) - 1)]));
            if self.occurs(&pairs.constrain(&later)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

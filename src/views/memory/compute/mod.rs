//! The queries behind the memory view.

mod grids;
mod marks;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use index_vec::IndexVec;
use presburger::Set;
use serde::{Deserialize, Serialize};

use super::figure::{Grid, MemoryFigure, Shading};
use super::settings::MemorySettings;
use crate::analysis::cache::{CacheSettings, inspect_cache};
use crate::analysis::counts::instance_group;
use crate::analysis::memory::{accesses, element_use, footprints, is_point};
use crate::analysis::model::source_scop;
use crate::analysis::parameters::parameter_values;
use crate::analysis::program::shown_statements;
use crate::analysis::runs::{Position, moment};
use crate::analysis::schedule::{instances_under, no_instances, scheduled_scop};
use crate::budget::{self, PICTURE};
use crate::explain;
use crate::scene::target::Target;
use crate::scop::{Scop, Statement, StmtId};
use crate::session::{Lane, Query, Result, Session};
use crate::views::Focus;

/// Asks for the arrays, with the accesses of the selected or running instances marked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    shading: Shading,
    bookkeeping: bool,
    selected: Option<Target>,
    position: Option<Position>,
}

impl Memory {
    pub fn new(settings: &MemorySettings, focus: &Focus) -> Memory {
        let Focus { selection: selected, playback: position, bookkeeping, .. } = focus.clone();
        Memory { shading: settings.shading, bookkeeping, selected, position }
    }

    /// Returns the instances whose accesses are marked, if any. A selected instance takes precedence over playback.
    fn marked_instances(&self, session: &Session) -> Result<Option<IndexVec<StmtId, Set>>> {
        let position = self.position.filter(|_| !matches!(self.selected, Some(Target::Instance { .. })));
        let instances = match position.and_then(|position| moment(session, position, self.bookkeeping).ok()) {
            Some(moment) => moment.current.clone(),
            None => self.selected_instances(session)?,
        };
        Ok(instances.iter().any(|set| !set.is_empty()).then_some(instances))
    }

    fn selected_instances(&self, session: &Session) -> Result<IndexVec<StmtId, Set>> {
        let (scop, values) = (scheduled_scop(session)?, parameter_values(session)?);
        let mut instances = no_instances(&scop);
        match &self.selected {
            Some(Target::Statement { name }) if let Some(id) = scop.statement_id(name) => {
                instances[id] = scop.statements[id].domain.clone();
            }
            Some(Target::Instance { statement, point })
                if let Some(id) = scop.statement_id(statement).filter(|&id| point.len() == instances[id].dims()) =>
            {
                instances[id] = budget::within(PICTURE, || scop.statements[id].domain.constrain(&is_point(0, point)))?;
            }
            Some(Target::Node { path, .. }) if let Ok(under) = instances_under(session, path) => instances = under,
            _ => {}
        }
        for (set, is_shown) in instances.iter_mut().zip(shown_statements(&scop, self.bookkeeping)) {
            *set =
                if is_shown { budget::within(PICTURE, || set.bind(&values))? } else { Set::empty(set.space().clone()) };
        }
        Ok(instances)
    }

    /// Returns the figure, with `outcome` in its caption in place of the list of accesses if it is given.
    fn figure(&self, session: &Session, outcome: Option<String>) -> Result<MemoryFigure> {
        let scop = scheduled_scop(session)?;
        let mut grids = grids(session, self.bookkeeping)?.to_vec();
        let mut caption = String::new();
        if let Some(instances) = self.marked_instances(session)? {
            let accesses = accesses(session, self.bookkeeping)?;
            let accessed = budget::within(PICTURE, || -> Result<String> {
                let footprints = footprints(&accesses, &instances)?;
                let mut described = Vec::new();
                for footprint in &footprints {
                    marks::mark(&scop, footprint, &mut grids)?;
                    described.push((footprint, footprint.elements(&scop)?));
                }
                Ok(explain::memory::footprints(&described))
            })?;
            let subject = explain::instances::group(&instance_group(&scop, &instances)?);
            caption = format!("{subject}: {}", outcome.unwrap_or(accessed));
        } else if let Some(Target::Element { array, index }) = &self.selected
            && let Some(array) = scop.array_id(array).filter(|&id| scop.arrays[id].extent.dims() == index.len())
        {
            caption = explain::memory::element_use(&element_use(session, array, index, self.bookkeeping)?);
        }
        if self.shading == Shading::Cache && self.position.is_none_or(|position| position.parallel) {
            caption = "Play one instance at a time to see hits and misses.".into();
        }
        let longest_caption = self.position.map_or(0, |_| longest_caption(&scop));
        Ok(MemoryFigure { grids, shading: self.shading, caption, longest_caption })
    }
}

/// Estimates the length of `S(1, 2): writes A[1][2]; reads …` for the statement with the most accesses.
fn longest_caption(scop: &Scop) -> usize {
    let length = |statement: &Statement| {
        let elements = statement.accesses.iter().flat_map(|access| access.may.parts()).map(|part| part.output());
        let listed = elements.map(|element| element.name().len() + "[1]".len() * element.dims() + ", ".len());
        statement.name.len() + "1, ".len() * statement.domain.dims() + "(): writes reads".len() + listed.sum::<usize>()
    };
    scop.statements.iter().filter(|statement| !statement.is_bookkeeping()).map(length).max().unwrap_or(0)
}

impl Query for Memory {
    type Answer = MemoryFigure;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<MemoryFigure> {
        self.figure(session, None)
    }
}

fn grids(session: &Session, bookkeeping: bool) -> Result<Rc<Vec<Grid>>> {
    session.cached(PICTURE, bookkeeping, |session, &bookkeeping| {
        let (scop, values) = (source_scop(session)?, parameter_values(session)?);
        Ok(grids::grids(&scop, &values, &accesses(session, bookkeeping)?)?)
    })
}

/// As [`Memory`], with what the cache holds at the running step. That takes a simulation up to the step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CachedMemory {
    bookkeeping: bool,
    step: u64,
    cache: CacheSettings,
}

impl CachedMemory {
    /// Returns `None` unless the settings ask for the cache, and playback runs one instance at a time.
    pub fn new(settings: &MemorySettings, cache: CacheSettings, focus: &Focus) -> Option<CachedMemory> {
        let position = focus.playback.filter(|position| settings.shading == Shading::Cache && !position.parallel)?;
        Some(CachedMemory { bookkeeping: focus.bookkeeping, step: position.step, cache })
    }
}

impl Query for CachedMemory {
    type Answer = MemoryFigure;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<MemoryFigure> {
        let CachedMemory { bookkeeping, step, cache } = *self;
        let position = Some(Position { step, parallel: false });
        let memory = Memory { shading: Shading::Cache, bookkeeping, selected: None, position };
        let scop = scheduled_scop(session)?;
        inspect_cache(session, cache, bookkeeping, step, |simulation| {
            let outcome = (!simulation.latest.is_empty()).then(|| explain::memory::hits_and_misses(&scop, simulation));
            let mut figure = memory.figure(session, outcome)?;
            marks::mark_cache(&scop, simulation, &mut figure.grids);
            Ok(figure)
        })?
    }
}

/// Returns the whole picture at once, as the command line and the JavaScript API draw it.
pub(crate) fn figure(
    session: &Session,
    settings: &MemorySettings,
    cache: CacheSettings,
    focus: &Focus,
) -> Result<MemoryFigure> {
    match CachedMemory::new(settings, cache, focus) {
        Some(cached) => cached.answer(session),
        None => Memory::new(settings, focus).answer(session),
    }
}

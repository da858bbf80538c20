//! The memory view: the arrays, and what the selected or running instances do to them.

mod grids;
mod marks;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use presburger::{Aff, Constraint, Count, Set};
use serde::{Deserialize, Serialize};

use super::figure::{Grid, MemoryFigure, Shading};
use crate::analysis::playback::{Position, instances_in_words, promptly, shown};
use crate::document::Document;
use crate::explain::words;
use crate::scene::target::Target;
use crate::scop::Direction;
use crate::scop::memory::{self, BoundAccess};
use crate::session::{Depends, Lane, Query, Result, Session};
use crate::views::cache::compute::CacheSettings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MemorySettings {
    pub shading: Shading,
}

/// The instances of one statement that may read an element, and those that may write it.
/// An access of unknown direction is among the reads.
pub(crate) struct Touching {
    pub reads: Set,
    pub writes: Set,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    shading: Shading,
    bookkeeping: bool,
    selected: Option<Target>,
    position: Option<Position>,
}

impl Memory {
    pub fn of(document: &Document) -> Memory {
        let view = &document.view;
        let (selected, position) = (document.selection.clone(), view.playback.position());
        Memory { shading: view.memory.shading, bookkeeping: view.bookkeeping, selected, position }
    }

    /// The instances whose accesses are marked, by statement. A selected instance goes before the running one.
    fn focus(&self, session: &mut Session) -> Result<Option<Vec<Set>>> {
        if let Some(position) = self.position.filter(|_| !matches!(self.selected, Some(Target::Instance { .. })))
            && let Ok(moment) = session.moment(position, self.bookkeeping)
        {
            return Ok(Some(moment.current.raw.clone()));
        }
        let (scop, values) = (session.scheduled()?, session.parameters()?);
        let mut sets =
            Vec::from_iter(scop.statements.iter().map(|statement| Set::empty(statement.domain.space().clone())));
        let named = |name: &str| scop.statements.iter().position(|statement| statement.name == name);
        match &self.selected {
            Some(Target::Statement { name }) if let Some(own) = named(name) => {
                sets[own] = scop.statements[own].domain.clone()
            }
            Some(Target::Instance { statement, point }) if let Some(own) = named(statement) => {
                if point.len() == sets[own].dims() {
                    sets[own] = promptly(|| scop.statements[own].domain.constrain(&is_point(0, point)))?;
                }
            }
            Some(Target::Node { path, .. }) if let Ok(under) = session.instances_under(path) => sets = under.to_vec(),
            _ => return Ok(None),
        }
        for (set, is_shown) in sets.iter_mut().zip(shown(&scop, self.bookkeeping)) {
            *set = if is_shown { promptly(|| set.bind(&values))? } else { Set::empty(set.space().clone()) };
        }
        Ok(Some(sets))
    }
}

impl Query for Memory {
    type Answer = MemoryFigure;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &mut Session) -> Result<MemoryFigure> {
        let (scop, grids) = (session.scheduled()?, session.grids(self.bookkeeping)?);
        let mut figure = MemoryFigure { grids: grids.to_vec(), shading: self.shading, caption: String::new() };
        let focus = self.focus(session)?.filter(|sets| sets.iter().any(|set| !set.is_empty()));
        if let Some(instances) = focus {
            let references = session.references(self.bookkeeping)?;
            let deeds = promptly(|| marks::mark(&scop, &references, &instances, &mut figure.grids))?;
            figure.caption = format!("{}: {deeds}", instances_in_words(&scop, &instances)?);
        } else if let Some(Target::Element { array, index }) = &self.selected {
            figure.caption = session.element_in_words(array, index, self.bookkeeping)?;
        }
        if self.shading == Shading::Cache && self.position.is_none_or(|position| position.parallel) {
            figure.caption = "Play one instance at a time to see hits and misses.".into();
        }
        Ok(figure)
    }
}

/// [`Memory`], with what the cache holds at the running step. That takes a simulation up to the step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CachedMemory(Memory, CacheSettings);

impl CachedMemory {
    /// `None` unless the document asks for the cache at a step that runs one instance.
    pub fn of(document: &Document) -> Option<CachedMemory> {
        let memory = Memory { selected: None, ..Memory::of(document) };
        let is_wanted = memory.shading == Shading::Cache && memory.position.is_some_and(|position| !position.parallel);
        is_wanted.then_some(CachedMemory(memory, document.view.cache))
    }
}

impl Query for CachedMemory {
    type Answer = MemoryFigure;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &mut Session) -> Result<MemoryFigure> {
        let CachedMemory(memory, settings) = self;
        let (scop, mut figure) = (session.scheduled()?, memory.answer(session)?);
        let step = memory.position.map_or(0, |position| position.step);
        let simulation = session.simulation_at(step, memory.bookkeeping, *settings)?;
        let outcomes = marks::mark_cache(&scop, &simulation.borrow(), &mut figure.grids);
        if let Some((instance, _)) = figure.caption.split_once(": ").filter(|_| !outcomes.is_empty()) {
            figure.caption = format!("{instance}: {outcomes}");
        }
        Ok(figure)
    }
}

/// The memory view as `document` has it.
pub(crate) fn figure(session: &mut Session, document: &Document) -> Result<MemoryFigure> {
    match CachedMemory::of(document) {
        Some(cached) => cached.answer(session),
        None => Memory::of(document).answer(session),
    }
}

/// The dimensions from `first` on have the values of `point`.
fn is_point(first: usize, point: &[i64]) -> Vec<Constraint> {
    (first..).zip(point).map(|(dim, &value)| Constraint::equal(&Aff::dim(dim), &Aff::constant(value))).collect()
}

impl Session {
    pub(crate) fn references(&mut self, bookkeeping: bool) -> Result<Rc<Vec<BoundAccess>>> {
        self.memo_by(Depends::Parameters, &bookkeeping, |session| {
            let (scop, values) = (session.scop()?, session.parameters()?);
            promptly(|| memory::references(&scop, &values, &shown(&scop, bookkeeping)))
        })
    }

    fn grids(&mut self, bookkeeping: bool) -> Result<Rc<Vec<Grid>>> {
        self.memo_by(Depends::Parameters, &bookkeeping, |session| {
            let (scop, values, references) = (session.scop()?, session.parameters()?, session.references(bookkeeping)?);
            promptly(|| grids::grids(&scop, &values, &references))
        })
    }

    /// For each statement, the instances that touch one element.
    pub fn touching(&mut self, array: &str, index: &[i64]) -> Result<Vec<Touching>> {
        let scop = self.scop()?;
        let nothing = scop.statements.iter().map(|statement| Set::empty(statement.domain.space().clone()));
        let mut touching = Vec::from_iter(nothing.map(|set| Touching { reads: set.clone(), writes: set }));
        for BoundAccess { statement, array: own, direction, pairs, .. } in self.references(true)?.iter() {
            if scop.arrays[*own].name == array && pairs.output().dims() == index.len() {
                let Touching { reads, writes } = &mut touching[statement.index()];
                let set = if *direction == Direction::Write { writes } else { reads };
                *set = set.union(&promptly(|| pairs.constrain(&is_point(pairs.input().dims(), index))?.domain())?)?;
            }
        }
        Ok(touching)
    }

    /// `A[1][2] is read by 8 instances and written by 1 instance`
    fn element_in_words(&mut self, name: &str, index: &[i64], bookkeeping: bool) -> Result<String> {
        let (scop, references) = (self.scop()?, self.references(bookkeeping)?);
        let Some(array) = scop.array(name).filter(|array| array.extent.dims() == index.len()) else {
            return Ok(String::new());
        };
        let (mut readers, mut writers) = (Count::ZERO, Count::ZERO);
        for (touching, _) in self.touching(name, index)?.iter().zip(shown(&scop, bookkeeping)).filter(|it| it.1) {
            readers += &promptly(|| touching.reads.count())?;
            writers += &promptly(|| touching.writes.count())?;
        }
        let own = || references.iter().filter(|reference| scop.arrays[reference.array].name == name);
        let verb = if own().all(|reference| reference.is_certain) { "is" } else { "may be" };
        let read = if own().any(|reference| reference.direction == Direction::Unknown) { "touched" } else { "read" };
        let uses = [(read, readers), ("written", writers)].into_iter().filter(|(_, count)| !count.is_zero());
        let uses = Vec::from_iter(uses.map(|(verb, count)| format!("{verb} by {}", words::instances(count.to_f64()))));
        let element = array.element(index);
        Ok(if uses.is_empty() {
            format!("{element} is never accessed")
        } else {
            format!("{element} {verb} {}", words::listed(&uses))
        })
    }
}

//! What the steps buy: cache misses under the source's schedule and under the new one.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::{CacheFigure, Misses};
use crate::analysis::playback::{finite, promptly, shown};
use crate::explain::words;
use crate::scop::cache::{Addresses, Geometry, Simulation, Tally};
use crate::scop::run::{Run, Timetable};
use crate::scop::{AccessKnowledge, Scop};
use crate::session::{Depends, Failure, Lane, Query, Result, Session};

/// A longer run would keep the proofs waiting, so it starts only when it is asked for.
const MOST_STEPS_UNASKED: u64 = 5_000_000;

/// Sizes are in bytes, and are rounded down to powers of two. `None` is a size that suits the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CacheSettings {
    pub line: Option<u32>,
    pub capacity: Option<u32>,
    /// `None` is full associativity.
    pub ways: Option<u32>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CacheMisses {
    pub settings: CacheSettings,
    /// The length of a long run that the user has agreed to wait for.
    pub agreed_steps: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Simulated {
    Chart(Rc<CacheFigure>),
    /// The run has this many steps, and has not been started.
    Long(u64),
}

impl Query for CacheMisses {
    type Answer = Simulated;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &mut Session) -> Result<Simulated> {
        Ok(match session.run(false)?.len() {
            steps if steps > MOST_STEPS_UNASKED.max(self.agreed_steps) => Simulated::Long(steps),
            _ => Simulated::Chart(Rc::new(session.cache_chart(self.settings)?)),
        })
    }
}

impl Session {
    pub(crate) fn cache_chart(&mut self, settings: CacheSettings) -> Result<CacheFigure> {
        let (scop, addresses) = (self.scop()?, self.addresses(settings)?);
        let is_changed = self.is_transformed() && scop.schedule.is_some();
        let (progress, share) = (self.progress.clone(), if is_changed { 0.5 } else { 1.0 });
        let depends = if scop.schedule.is_some() { Depends::Parameters } else { Depends::Everything };
        let before = self.memo_by(depends, &settings, |session| {
            let values = session.parameters()?;
            let run = match scop.schedule {
                Some(_) => Rc::new(finite(promptly(|| Timetable::new(&scop)?.run(&values, &shown(&scop, false)))?)?),
                None => session.run(false)?,
            };
            tallies(&addresses, &run, &|done| progress(done * share))
        })?;
        let after = is_changed.then(|| {
            self.memo_by(Depends::Everything, &settings, |session| {
                tallies(&addresses, &*session.run(false)?, &|done| progress(0.5 + done / 2.0))
            })
        });
        let after = after.transpose()?;
        let misses = |(array, tally): (usize, &Tally)| Misses {
            name: scop.arrays[array].display_name(),
            accesses: tally.accesses,
            before: tally.misses,
            after: after.as_ref().map(|after| after[array].misses),
        };
        let arrays = before.iter().enumerate().filter(|(_, tally)| tally.accesses > 0).map(misses).collect();
        Ok(CacheFigure { arrays, notes: notes(&scop, &addresses) })
    }

    fn addresses(&mut self, settings: CacheSettings) -> Result<Rc<Addresses>> {
        self.memo_by(Depends::Parameters, &settings, |session| {
            let (scop, CacheSettings { line, capacity, ways }) = (session.scop()?, settings);
            if scop.accesses != AccessKnowledge::Complete {
                return Err(Failure::refused("the input does not give all accesses, so no cache can be simulated"));
            }
            let (values, references) = (session.parameters()?, session.references(false)?);
            promptly(|| Addresses::new(&scop, &values, &references, [line, capacity, ways]))
        })
    }

    /// The cache right after `step`. The simulation is kept, so that the next step costs only that step.
    pub(crate) fn simulation_at(
        &mut self,
        step: u64,
        bookkeeping: bool,
        settings: CacheSettings,
    ) -> Result<Rc<RefCell<Simulation>>> {
        let (addresses, run) = (self.addresses(settings)?, self.run(bookkeeping)?);
        let start = || Simulation::new(addresses.clone(), &run);
        let kept = self.memo_by(Depends::Everything, &(bookkeeping, settings), |_| Ok(RefCell::new(start()?)))?;
        let end = step.min(run.len()).saturating_add(1);
        if kept.borrow().steps_done > end {
            kept.replace(start()?);
        }
        let outcome = kept.borrow_mut().run_until(end, &*self.progress);
        if outcome.is_err() {
            kept.borrow_mut().steps_done = u64::MAX;
        }
        Ok(outcome.map(|()| kept)?)
    }
}

fn tallies(addresses: &Rc<Addresses>, run: &Run, progress: &dyn Fn(f32)) -> Result<Vec<Tally>> {
    let mut simulation = Simulation::new(addresses.clone(), run)?;
    simulation.run_until(run.len(), progress)?;
    Ok(simulation.tallies.raw)
}

/// `512 B`, `32 KiB`
pub(crate) fn bytes_in_words(bytes: u64) -> String {
    let unit = (bytes.trailing_zeros() / 10).min(2);
    format!("{} {}", bytes >> (10 * unit), ["B", "KiB", "MiB"][unit as usize])
}

fn notes(scop: &Scop, addresses: &Addresses) -> String {
    let Geometry { line_bytes, lines, ways } = addresses.geometry;
    let sets = match ways {
        _ if ways == lines => "fully associative".to_owned(),
        1 => "direct-mapped".to_owned(),
        _ => format!("{ways}-way"),
    };
    let (capacity, line) =
        (bytes_in_words(u64::from(lines) * u64::from(line_bytes)), bytes_in_words(line_bytes.into()));
    let mut notes = format!("LRU cache of {capacity}, lines of {line}, {sets}.");
    if !addresses.left_out.is_empty() {
        let names = Vec::from_iter(addresses.left_out.iter().map(|&array| scop.arrays[array].display_name()));
        notes += &format!(" Left out: accesses to {} without one known element.", words::listed(&names));
    }
    if scop.statements.iter().any(|statement| statement.may_run.is_some() && !statement.is_bookkeeping()) {
        notes += " Statements that only may run are counted as running.";
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    #[test]
    fn with_the_default_cache_tiling_cuts_the_misses_of_matrix_multiplication() {
        for size in [None, Some(8), Some(12), Some(16), Some(20)] {
            let mut document = Document::new(include_str!("../../../www/examples/matrix-multiplication.c"));
            document.parameters.extend(size.map(|size| ("N".into(), size)));
            document.steps = "tile i 4 j 4 k 4".into();
            let chart = Session::new(&document).cache_chart(CacheSettings::default()).unwrap();
            let sum = |part: fn(&Misses) -> u64| chart.arrays.iter().map(part).sum::<u64>();
            let (before, after) = (sum(|array| array.before), sum(|array| array.after.unwrap()));
            assert!(4 * after <= 3 * before, "N = {size:?}: {before} misses became {after}");
        }
    }
}

//! Cache misses under the source's schedule and under the transformed one, by simulating the run.

use std::cell::RefCell;
use std::rc::Rc;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

use super::memory::accesses;
use super::model::source_scop;
use super::parameters::{parameter_values, sliders};
use super::program::array_names;
use super::runs::{sequential_run, source_run};
use super::scaling::at_picture_size;
use super::schedule::is_transformed;
use crate::budget::{PICTURE, UNLIMITED};
use crate::scop::cache::{Addresses, Geometry, Simulation, Tally};
use crate::scop::run::Run;
use crate::scop::{AccessKnowledge, ArrayId};
use crate::session::{Refusal, Result, Session};

/// The cache that the user asks for. Sizes are in bytes and are rounded down to powers of two. A size that is `None`
/// is chosen to suit the program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CacheSettings {
    pub line: Option<u32>,
    pub capacity: Option<u32>,
    /// `None` is full associativity.
    pub ways: Option<u32>,
}

pub(crate) struct MissComparison {
    pub before: Rc<IndexVec<ArrayId, Tally>>,
    /// `None` unless a schedule was pasted or transformed.
    pub after: Option<Rc<IndexVec<ArrayId, Tally>>>,
    pub model: CacheModel,
}

/// The cache that was simulated, and what the simulation had to assume.
pub(crate) struct CacheModel {
    pub geometry: Geometry,
    /// The arrays with accesses that were left out, because they are not to one known element.
    pub left_out: Vec<String>,
    /// Some statements run only if data say so. They were counted as running.
    pub has_conditional_statements: bool,
}

/// Runs `work` at a size at which a cache can tell schedules apart, and tells it which sliders that moved.
///
/// At the sliders' first values an array may fill so few lines that not even one tile would fit the default cache. So until
/// the user chooses a value or a capacity, such a program is simulated at a larger size.
pub(crate) fn at_cache_size<T>(
    session: &Session,
    settings: CacheSettings,
    work: impl Fn(&Session, &[(String, i64)]) -> T,
) -> T {
    const ENOUGH_LINES: u32 = 16;
    const MOST_INSTANCES: f64 = 100_000.0;
    let lines =
        |session: &Session| at_picture_size(session, |it| addresses(it, settings).map(|it| it.geometry.lines).ok());
    let is_too_small = |session: &Session| lines(session).is_some_and(|lines| lines < ENOUGH_LINES);
    if session.chosen_parameters().is_empty() && settings.capacity.is_none() && is_too_small(session) {
        let (sliders, depth) =
            (sliders(session).unwrap_or_default(), source_scop(session).map_or(0, |scop| scop.depth()));
        for size in [16, 64].into_iter().filter(|&size| (size as f64).powi(depth as i32) <= MOST_INSTANCES) {
            let free = sliders.iter().filter(|it| it.step == 1 && it.value < size && size <= it.most);
            let moved = Vec::from_iter(free.map(|slider| (slider.name.clone(), size)));
            let attempt = |larger: &Session| {
                (lines(larger) >= Some(ENOUGH_LINES)).then(|| at_picture_size(larger, |it| work(it, &moved)))
            };
            if let Some(result) = session.with_parameters(moved.iter().cloned().collect(), attempt) {
                return result;
            }
        }
    }
    at_picture_size(session, |session| work(session, &[]))
}

pub(crate) fn cache_model(session: &Session, settings: CacheSettings) -> Result<CacheModel> {
    let (scop, addresses) = (source_scop(session)?, addresses(session, settings)?);
    Ok(CacheModel {
        geometry: addresses.geometry,
        left_out: array_names(&scop, &addresses.left_out),
        has_conditional_statements: scop.statements.iter().any(|each| each.may_run.is_some() && !each.is_bookkeeping()),
    })
}

pub(crate) fn compare_misses(session: &Session, settings: CacheSettings) -> Result<MissComparison> {
    let (scop, model) = (source_scop(session)?, cache_model(session, settings)?);
    // If the text has no schedule, a pasted one has nothing to be compared with.
    if scop.schedule.is_none() {
        return Ok(MissComparison { before: scheduled_tallies(session, settings)?, after: None, model });
    }
    if !is_transformed(session) {
        return Ok(MissComparison { before: source_tallies(session, settings)?, after: None, model });
    }
    let before = session.as_stage(0.0, 0.5, || source_tallies(session, settings))?;
    let after = session.as_stage(0.5, 1.0, || scheduled_tallies(session, settings))?;
    Ok(MissComparison { before, after: Some(after), model })
}

fn source_tallies(session: &Session, settings: CacheSettings) -> Result<Rc<IndexVec<ArrayId, Tally>>> {
    session.cached(UNLIMITED, settings, |session, &settings| simulate(session, settings, &*source_run(session)?))
}

fn scheduled_tallies(session: &Session, settings: CacheSettings) -> Result<Rc<IndexVec<ArrayId, Tally>>> {
    session.cached(UNLIMITED, settings, |session, &settings| {
        simulate(session, settings, &*sequential_run(session, false)?)
    })
}

/// A simulation needs no budget: its length is known beforehand, it reports its progress, and it can be cancelled.
fn simulate(session: &Session, settings: CacheSettings, run: &Run) -> Result<IndexVec<ArrayId, Tally>> {
    let mut simulation = Simulation::new(addresses(session, settings)?, run)?;
    simulation.run_until(run.len(), &|done| session.report_progress(done))?;
    Ok(simulation.tallies)
}

fn addresses(session: &Session, settings: CacheSettings) -> Result<Rc<Addresses>> {
    session.cached(PICTURE, settings, |session, &CacheSettings { line, capacity, ways }| {
        let scop = source_scop(session)?;
        if scop.accesses != AccessKnowledge::Complete {
            return Err(Refusal::CacheNeedsAccesses.into());
        }
        let (values, accesses) = (parameter_values(session)?, accesses(session, false)?);
        Ok(Addresses::new(&scop, &values, &accesses, [line, capacity, ways])?)
    })
}

/// A simulation that was last told to run until `end`. That may be one more than the steps that it has done, if the run
/// ended, and it has then forgotten the accesses of the last step.
struct Paused {
    simulation: Simulation,
    end: u64,
}

/// Calls `inspect` with the state of the cache right after `step`.
///
/// The simulation is kept and resumed, so that playing the next step costs only that step.
pub(crate) fn inspect_cache<T>(
    session: &Session,
    settings: CacheSettings,
    bookkeeping: bool,
    step: u64,
    inspect: impl FnOnce(&Simulation) -> T,
) -> Result<T> {
    let (addresses, run) = (addresses(session, settings)?, sequential_run(session, bookkeeping)?);
    // The slot is cached for as long as the addresses and the run are, because it reads them.
    let slot = session.cached(UNLIMITED, (settings, bookkeeping), |session, &(settings, bookkeeping)| {
        self::addresses(session, settings).and(sequential_run(session, bookkeeping))?;
        Ok(RefCell::new(None::<Paused>))
    })?;
    let end = step.min(run.len()).saturating_add(1);
    // The slot stays empty if the simulation fails half-way, so the next call starts again.
    let mut simulation = match slot.take() {
        Some(paused) if paused.end <= end => paused.simulation,
        _ => Simulation::new(addresses, &run)?,
    };
    simulation.run_until(end, &|done| session.report_progress(done))?;
    let result = inspect(&simulation);
    slot.replace(Some(Paused { simulation, end }));
    Ok(result)
}

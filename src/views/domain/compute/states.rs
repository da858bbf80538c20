//! Finds what playback, time and the selection say about each cell.
//!
//! Each `add_` function leaves `states` unchanged if it fails, so that the picture can be shown without that overlay.

use index_vec::{IndexSlice, IndexVec};
use presburger::Set;

use super::cells;
use super::picture::Picture;
use crate::analysis::domain_notes::Note;
use crate::analysis::memory::accessors;
use crate::analysis::runs::{Position, moment, sequential_run};
use crate::analysis::schedule::flat_schedule;
use crate::scene::target::Target;
use crate::scop::StmtId;
use crate::scop::run::Run;
use crate::session::{Refusal, Result, Session};
use crate::views::domain::data::{Cell, LayerId, Mark, States};

/// Up to this many instances are listed to colour them by time. A longer run is cut into [`PHASES`] equal parts.
const MOST_LISTED: u64 = 50_000;
const PHASES: u64 = 16;

/// Some instances of each statement.
type Instances = IndexSlice<StmtId, [Set]>;
/// A value for each cell of each layer.
type ByCell<T> = IndexVec<LayerId, Vec<T>>;

pub(super) fn add_playback(
    session: &Session,
    picture: &Picture,
    position: Position,
    bookkeeping: bool,
    states: &mut States,
) -> Result<()> {
    let moment = moment(session, position, bookkeeping)?;
    (states.running, states.done) = (marks_among(picture, &moment.current)?, shares(picture, &moment.done)?);
    Ok(())
}

pub(super) fn add_times(session: &Session, picture: &Picture, bookkeeping: bool, states: &mut States) -> Result<()> {
    let run = sequential_run(session, bookkeeping)?;
    let is_listed = run.len() <= MOST_LISTED;
    let steps = if is_listed { first_steps(picture, &run)? } else { first_phases(picture, &run)? };
    let (first, last) =
        steps.iter().flatten().fold((u64::MAX, 0), |(low, high), &step| (low.min(step), high.max(step)));
    let on_scale = |&step: &u64| ((step - first) as f64 / (last - first).max(1) as f64 * 255.0).round() as u8;
    states.times = steps.iter().map(|steps| steps.iter().map(on_scale).collect()).collect();
    if !is_listed {
        states.notes.push(Note::TimeInPhases(PHASES));
    }
    if picture.domain.layers.iter().any(|layer| layer.counts.most > 1.0) {
        states.notes.push(Note::ColourOfFirstInstance);
    }
    Ok(())
}

pub(super) fn add_selection(
    session: &Session,
    picture: &Picture,
    selection: &Target,
    states: &mut States,
) -> Result<()> {
    let plan = &picture.plan;
    match selection {
        Target::Instance { statement, point } => {
            states.selected = plan.scop.statement_id(statement).map(|id| plan.marks_of(id, point)).unwrap_or_default();
        }
        Target::Element { array, index } => {
            let id = plan.scop.array_id(array).ok_or_else(|| Refusal::NoSuchArray(array.clone()))?;
            let accessors = accessors(session, id, index)?;
            (states.reading, states.writing) =
                (marks_among(picture, &accessors.readers)?, marks_among(picture, &accessors.writers)?);
            states.element = Some(plan.scop.arrays[id].element(index));
        }
        Target::Node { path, .. } => {
            let schedule = flat_schedule(session)?;
            let below = schedule.under(path).iter().map(|place| plan.scop.statements[place.statement].name.clone());
            states.singled_out = below.collect();
        }
        _ => {}
    }
    Ok(())
}

/// Returns the cells of a layer that hold any of `instances`, with the number that each holds.
fn cells_among(picture: &Picture, layer: LayerId, instances: &Instances) -> presburger::Result<Vec<Cell>> {
    let planned = &picture.plan.layers[layer];
    cells::count(&picture.plan, layer, &picture.grids[layer], &planned.among(&instances[planned.statement()])?)
}

fn marks_among(picture: &Picture, instances: &Instances) -> presburger::Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for layer in picture.domain.layers.indices() {
        marks.extend(cells_among(picture, layer, instances)?.iter().map(|cell| Mark { layer, at: cell.at }));
    }
    Ok(marks)
}

/// Returns the share of each cell's instances that are among `instances`.
fn shares(picture: &Picture, instances: &Instances) -> presburger::Result<ByCell<f32>> {
    let mut shares = filled(picture, 0.0);
    for (id, layer) in picture.domain.layers.iter_enumerated() {
        for cell in cells_among(picture, id, instances)? {
            if let Some(position) = layer.cell_index(cell.at) {
                let whole = layer.cells[position].count;
                // A share of 1 means that the cell is complete, so no other share may round to it.
                shares[id][position] = if cell.count < whole { ((cell.count / whole) as f32).min(0.999) } else { 1.0 };
            }
        }
    }
    Ok(shares)
}

fn filled<T: Clone>(picture: &Picture, value: T) -> ByCell<T> {
    picture.domain.layers.iter().map(|layer| vec![value.clone(); layer.cells.len()]).collect()
}

/// Returns the step in which the first instance of each cell runs, by going through the whole run.
fn first_steps(picture: &Picture, run: &Run) -> presburger::Result<ByCell<u64>> {
    let (mut steps, mut instances, mut step) = (filled(picture, run.len()), run.instances()?, 0);
    while let Some((statement, point)) = instances.next_instance()? {
        for mark in picture.plan.marks_of(statement, point) {
            if let Some(cell) = picture.domain.cell_of(mark) {
                steps[mark.layer][cell] = steps[mark.layer][cell].min(step);
            }
        }
        step += 1;
    }
    Ok(steps)
}

/// Returns the first step of the phase in which the first instance of each cell runs.
fn first_phases(picture: &Picture, run: &Run) -> presburger::Result<ByCell<u64>> {
    let start = |phase: u64| (u128::from(run.len()) * u128::from(phase) / u128::from(PHASES)) as u64;
    let mut steps = filled(picture, run.len());
    for phase in (0..PHASES).rev() {
        let done = shares(picture, &run.moment(start(phase + 1))?.done)?;
        for (step, _) in steps.iter_mut().flatten().zip(done.iter().flatten()).filter(|(_, share)| **share > 0.0) {
            *step = start(phase);
        }
    }
    Ok(steps)
}

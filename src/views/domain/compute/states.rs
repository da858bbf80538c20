//! What playback, time and the selection say about each cell.

use presburger::Set;

use super::cells;
use super::picture::Picture;
use crate::analysis::runs::Position;
use crate::analysis::runs::moment;
use crate::analysis::runs::sequential_run;
use crate::scene::target::Target;
use crate::scop::run::Run;
use crate::session::{Refusal, Result, Session};
use crate::views::domain::figure::{Cell, End, States};

/// Up to this many instances are listed to colour them by time; a longer run is cut into phases.
const MOST_LISTED: u64 = 50_000;
const PHASES: u64 = 16;

impl Picture {
    /// The cells of a layer that hold any of `instances`, which are listed by statement.
    fn cells_among(&self, layer: usize, instances: &dyn Fn(usize) -> Set) -> presburger::Result<Vec<Cell>> {
        let member = &self.plan.members[layer];
        cells::count(&self.plan, layer, &self.grids[member.plot], &member.among(&instances(member.subject.statement))?)
    }

    fn ends_among(&self, instances: &dyn Fn(usize) -> Set) -> presburger::Result<Vec<End>> {
        let mut ends = Vec::new();
        for layer in 0..self.domain.layers.len() {
            ends.extend(self.cells_among(layer, instances)?.iter().map(|cell| End { layer, at: cell.at }));
        }
        Ok(ends)
    }

    /// For each layer and cell, the share of its instances that are among `instances`.
    fn shares(&self, instances: &[Set]) -> presburger::Result<Vec<Vec<f32>>> {
        let mut all = Vec::new();
        for (index, layer) in self.domain.layers.iter().enumerate() {
            let mut shares = vec![0.0; layer.cells.len()];
            for cell in self.cells_among(index, &|statement| instances[statement].clone())? {
                if let Some(position) = layer.cell_index(cell.at) {
                    let whole = layer.cells[position].count;
                    // Only a cell that is all done may round to 1.
                    shares[position] = if cell.count < whole { ((cell.count / whole) as f32).min(0.999) } else { 1.0 };
                }
            }
            all.push(shares);
        }
        Ok(all)
    }

    /// For each layer and cell, the step in which its first instance runs.
    fn first_steps(&self, run: &Run) -> presburger::Result<Vec<Vec<u64>>> {
        let mut steps: Vec<Vec<u64>> =
            self.domain.layers.iter().map(|layer| vec![run.len(); layer.cells.len()]).collect();
        if run.len() <= MOST_LISTED {
            let (mut instances, mut step) = (run.instances()?, 0);
            while let Some((statement, point)) = instances.next_instance()? {
                for end in self.plan.ends_of(statement.index(), point) {
                    if let Some(cell) = self.domain.cell_of(end) {
                        steps[end.layer][cell] = steps[end.layer][cell].min(step);
                    }
                }
                step += 1;
            }
            return Ok(steps);
        }
        let start = |phase: u64| (u128::from(run.len()) * u128::from(phase) / u128::from(PHASES)) as u64;
        for phase in (0..PHASES).rev() {
            let shares = self.shares(&run.moment(start(phase + 1))?.done.raw)?;
            let begun = steps.iter_mut().flatten().zip(shares.iter().flatten()).filter(|(_, share)| **share > 0.0);
            begun.for_each(|(step, _)| *step = start(phase));
        }
        Ok(steps)
    }

    fn times(&self, run: &Run) -> presburger::Result<Vec<Vec<u8>>> {
        let steps = self.first_steps(run)?;
        let (first, last) =
            steps.iter().flatten().fold((u64::MAX, 0), |(low, high), &step| (low.min(step), high.max(step)));
        let place = |&step: &u64| ((step - first) as f64 / (last - first).max(1) as f64 * 255.0).round() as u8;
        Ok(steps.iter().map(|steps| steps.iter().map(place).collect()).collect())
    }
}

/// Each of these leaves `states` as it is if it fails.
pub(super) fn add_playback(
    session: &Session,
    picture: &Picture,
    position: Position,
    bookkeeping: bool,
    states: &mut States,
) -> Result<()> {
    let moment = moment(session, position, bookkeeping)?;
    let running = picture.ends_among(&|statement| moment.current[statement].clone())?;
    (states.done, states.running) = (picture.shares(&moment.done.raw)?, running);
    Ok(())
}

pub(super) fn add_times(session: &Session, picture: &Picture, bookkeeping: bool, states: &mut States) -> Result<()> {
    let run = sequential_run(session, bookkeeping)?;
    states.times = picture.times(&run)?;
    if run.len() > MOST_LISTED {
        states.notes.push(format!("Time is cut into {PHASES} phases."));
    }
    if picture.domain.layers.iter().any(|layer| layer.count_range.1 > 1.0) {
        states.notes.push("A mark has the colour of its first instance.".to_owned());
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
            states.selected =
                plan.statement_named(statement).map(|index| plan.ends_of(index, point)).unwrap_or_default();
        }
        Target::Element { array, index } => {
            let id = plan.scop.array_id(array).ok_or_else(|| Refusal::NoSuchArray(array.clone()))?;
            let touching = crate::analysis::memory::accessors(session, id, index)?;
            let reading = picture.ends_among(&|statement| touching.readers[statement].clone())?;
            states.writing = picture.ends_among(&|statement| touching.writers[statement].clone())?;
            (states.reading, states.element) = (reading, plan.scop.arrays[id].element(index));
        }
        _ => {}
    }
    Ok(())
}

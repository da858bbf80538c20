//! Writes the scheduler's tree and the plans for its nests as steps.

use std::collections::BTreeMap;

use itertools::Itertools;
use presburger::{Aff, Style};

use super::nests::{NestPlan, Tiles};
use crate::scop::deps::Dependences;
use crate::scop::locality::Arrangement;
use crate::scop::scheduler::Node;
use crate::scop::steps::plan::{LoopPosition, Plan, Result};
use crate::scop::steps::script::MOST_STEPS;
use crate::scop::steps::{DRAWN_TILE, Editor, Operand, Step};
use crate::scop::{FlatSchedule, StmtId};

/// Returns the steps, and whether those of some nests had to be left out.
pub(super) fn steps(
    source: &Dependences,
    editor: &Editor,
    earlier: usize,
    root: &Node,
    nests: &[NestPlan],
) -> Result<(Vec<Step>, bool)> {
    let (start, mut times) = (Plan::new(editor.clone()), BTreeMap::new());
    add_times(root, &source.order, &mut times);
    let written = |id: StmtId| {
        let statement = &source.scop.statements[id];
        let entries = times[&id].iter().map(|entry: &Aff| entry.text(&statement.domain.dim_names(), Style::Isl).into());
        (statement.name.clone().into(), entries.collect())
    };
    let mut plan = start.clone();
    plan.apply(Step::Schedule(root.statements().into_iter().map(written).collect()))?;
    if plan.schedule().runs_like(start.schedule()) {
        plan = start.clone();
    }
    let mut is_cut_short = false;
    for nest in nests {
        let mut writer = Writer { plan: plan.clone() };
        writer.nest(nest)?;
        match earlier + writer.plan.steps.len() <= MOST_STEPS {
            true => plan = writer.plan,
            false => is_cut_short = true,
        }
    }
    Ok((if plan.schedule().runs_like(start.schedule()) { Vec::new() } else { plan.steps }, is_cut_short))
}

/// Appends to the time vector of each statement below `node`.
fn add_times(node: &Node, source: &FlatSchedule, times: &mut BTreeMap<StmtId, Vec<Aff>>) {
    match node {
        Node::Band(band, body) => {
            for found in band.diamond.iter().chain(band.loops.iter().skip(band.diamond.iter().len())) {
                found.0.iter().for_each(|(&id, row)| times.entry(id).or_default().push(row.aff()));
            }
            add_times(body, source, times);
        }
        Node::Sequence(parts) => {
            for (position, part) in parts.iter().enumerate() {
                part.statements().into_iter().for_each(|id| times.entry(id).or_default().push(Aff::constant(position)));
                add_times(part, source, times);
            }
        }
        Node::Statement(id) => _ = times.entry(*id).or_default(),
        Node::AsWritten(statements) => {
            let places = source.places.iter().filter(|place| statements.contains(&place.statement)).collect_vec();
            for (position, place) in places.iter().enumerate() {
                let time = times.entry(place.statement).or_default();
                for (id, value) in place.loops.iter().zip(&place.values) {
                    let first_inside = places.iter().position(|other| other.loops.contains(id)).unwrap_or(position);
                    time.extend([Aff::constant(first_inside), value.clone()]);
                }
                time.push(Aff::constant(position));
            }
        }
    }
}

struct Writer {
    plan: Plan,
}

impl Writer {
    fn nest(&mut self, nest: &NestPlan) -> Result<()> {
        let outermost = LoopPosition { statement: nest.statements[0], depth: nest.depth };
        let (first, added) = nest.tiles.as_ref().map_or((0, 0), |tiles| (tiles.first, tiles.sizes.len()));
        nest.tiles.iter().try_for_each(|tiles| self.tile(outermost.inner(first), tiles))?;
        self.arrange(&nest.arrangement, nest.depth + first + added, (first..nest.loops).collect())
    }

    fn tile(&mut self, first: LoopPosition, tiles: &Tiles) -> Result<()> {
        let sized = tiles.sizes.iter().enumerate().map(|(level, &size)| (self.plan.name(first.inner(level)), size));
        self.plan.apply(Step::Tile(sized.collect(), Some(DRAWN_TILE)))?;
        // Inside a diamond the sum of its two sides is the time, which then runs outermost.
        let sums = [(tiles.is_diamond, first.inner(tiles.sizes.len())), (tiles.is_wavefront, first)];
        for (_, outer) in sums.into_iter().filter(|(is_wanted, _)| *is_wanted) {
            self.plan.apply(Step::Skew(self.plan.name(outer), self.plan.name(outer.inner(1)), 1))?;
        }
        Ok(())
    }

    /// `loops` are the nest's loops as they stand now, from `depth` inwards.
    fn arrange(&mut self, arrangement: &Arrangement, depth: usize, mut loops: Vec<usize>) -> Result<()> {
        let outermost = LoopPosition { statement: arrangement.statements()[0], depth };
        match arrangement {
            Arrangement::Loop(level, body) => {
                self.bring_out(*level, outermost, &mut loops)?;
                self.arrange(body, depth + 1, loops[1..].to_vec())
            }
            Arrangement::Distributed(parts) => {
                self.distribute(parts.iter().map(|part| part.statements()).collect(), outermost, loops.len())?;
                parts.iter().try_for_each(|part| self.arrange(part, depth, loops.clone()))
            }
            Arrangement::Nest { order, jams, is_vector, .. } => {
                for (position, level) in order.iter().enumerate() {
                    self.bring_out(*level, outermost.inner(position), &mut loops[position..])?;
                }
                for &(level, factor) in jams {
                    let position = order.iter().take_while(|&&other| other != level).count();
                    self.plan.apply(Step::Jam(self.plan.name(outermost.inner(position)), factor))?;
                }
                if *is_vector {
                    self.plan.apply(Step::Vectorise(self.plan.name(outermost.inner(order.len() - 1))))?;
                }
                Ok(())
            }
        }
    }

    /// Makes `level` the first of `loops`, which start at `outermost`.
    fn bring_out(&mut self, level: usize, outermost: LoopPosition, loops: &mut [usize]) -> Result<()> {
        let Some(position @ 1..) = loops.iter().position(|&other| other == level) else { return Ok(()) };
        loops.swap(0, position);
        self.plan.apply(Step::Interchange(self.plan.name(outermost), self.plan.name(outermost.inner(position))))
    }

    /// Gives each part its own copy of `count` loops, starting at `outermost`.
    fn distribute(&mut self, parts: Vec<Vec<StmtId>>, outermost: LoopPosition, count: usize) -> Result<()> {
        let before = self.plan.statements(outermost);
        let in_body_order = |part: &Vec<StmtId>| before.iter().copied().filter(|id| part.contains(id)).collect_vec();
        let wanted = parts.iter().map(in_body_order).collect_vec();
        if before != wanted.concat() {
            self.plan.apply(Step::Reorder(self.plan.operands(wanted.concat())))?;
        }
        let is_each_alone = wanted.iter().all(|part| part.len() == 1);
        let starts: Vec<Operand> =
            self.plan.operands(wanted[1..].iter().filter(|_| !is_each_alone).map(|part| part[0]));
        let mut levels = (0..count).rev();
        levels.try_for_each(|level| {
            self.plan.apply(Step::Distribute(self.plan.name(outermost.inner(level)), starts.clone()))
        })
    }
}

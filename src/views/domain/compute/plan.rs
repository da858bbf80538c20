//! The plots and what goes in each, before anything is counted. Both workers make the same plan.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use presburger::{Bindings, Set};
use serde::{Deserialize, Serialize};

use super::arrange::{Arranger, Group};
use super::member::{Extent, Member, between};
use super::subject::{Subject, Subjects};
use crate::analysis::parameters::parameter_values;
use crate::analysis::schedule::is_transformed;
use crate::analysis::schedule::scheduled_scop;
use crate::explain::words::{distinct, listed};
use crate::scop::Scop;
use crate::session::{Result, Session};
use crate::views::domain::figure::{Axis, End, Plot};
use crate::views::domain::settings::{Arrangement, Coordinates, Framing};

const MOST_STATEMENTS: usize = 128;

pub(super) struct Plan {
    pub scop: Rc<Scop>,
    pub parameters: Rc<Bindings>,
    pub subjects: Rc<Subjects>,
    /// With their axes unbinned, and without slots or tiles.
    pub plots: Vec<Plot>,
    /// One for each layer.
    pub members: Vec<Member>,
    pub notes: Vec<String>,
    pub choices: Choices,
    /// Equal for plans whose layers and axes mean the same.
    pub key: u64,
    /// Equal for plans of the same instances.
    pub program: u64,
}

/// What the panel's controls offer, and what is in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Choices {
    /// Each with the least and the greatest value of its slider.
    pub dimensions: Vec<(String, [i64; 2])>,
    pub axes: Vec<String>,
    /// Three axes, for a switch to 3-D; empty if no statement has as many.
    pub solid_axes: Vec<String>,
    pub slices: Vec<(String, i64)>,
    /// `None` for a single statement.
    pub arrangement: Option<Arrangement>,
    /// `None` if the loops are the iterators.
    pub coordinates: Option<Coordinates>,
    pub has_schedule: bool,
}

pub(super) fn plan(session: &Session, framing: &Framing) -> Result<Rc<Plan>> {
    session.cached(crate::budget::PICTURE, framing.clone(), |session, framing| {
        let scop = scheduled_scop(session)?;
        let mut plan = Plan {
            subjects: super::subject::subjects(session, framing.node.as_deref(), framing.bookkeeping)?,
            parameters: parameter_values(session)?,
            choices: Choices { has_schedule: scop.schedule.is_some(), ..Choices::default() },
            scop,
            plots: Vec::new(),
            members: Vec::new(),
            notes: Vec::new(),
            key: 0,
            program: 0,
        };
        plan.fill(framing, is_transformed(session))?;
        let mut hasher = DefaultHasher::new();
        (session.text(), session.region(), &framing.slices, &framing.node, framing.bookkeeping).hash(&mut hasher);
        let mut with_values = hasher.clone();
        session.chosen_parameters().hash(&mut with_values);
        plan.program = with_values.finish();
        (session.pasted_schedule(), session.script(), framing).hash(&mut hasher);
        plan.members.iter().for_each(|member| (member.subject.statement, member.dims, member.plot).hash(&mut hasher));
        plan.key = hasher.finish();
        Ok(plan)
    })
}

impl Plan {
    fn fill(&mut self, framing: &Framing, is_transformed: bool) -> presburger::Result<()> {
        let subjects = self.subjects.clone();
        let usual = if is_transformed { Coordinates::Loops } else { Coordinates::Original };
        self.choices.coordinates = subjects.differ.then(|| framing.coordinates.unwrap_or(usual));
        let loops = if is_transformed { "new loops" } else { "loops of the schedule" };
        match self.choices.coordinates {
            None => self.add(&subjects.original, "", framing)?,
            Some(Coordinates::Original) if !is_transformed => self.add(&subjects.original, "", framing)?,
            Some(Coordinates::Original) => self.add(&subjects.original, "original iterators", framing)?,
            Some(Coordinates::Loops) => self.add(&subjects.loops, loops, framing)?,
            Some(Coordinates::Both) => {
                self.add(&subjects.original, "original iterators", framing)?;
                self.add(&subjects.loops, loops, framing)?;
            }
        }
        self.notes = if self.plots.is_empty() { vec![self.why_empty(framing)] } else { distinct(self.notes.drain(..)) };
        Ok(())
    }

    fn why_empty(&self, framing: &Framing) -> String {
        let values: Vec<String> = self.parameters.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let only_bookkeeping = self.subjects.original.is_empty() && framing.node.is_none();
        match &self.subjects.original[..] {
            _ if self.scop.statements.is_empty() => "no statements".to_owned(),
            _ if only_bookkeeping => "no statements but pet's bookkeeping, which is hidden".to_owned(),
            all if all.iter().all(|subject| subject.points.is_empty()) || values.is_empty() => {
                "no instances".to_owned()
            }
            _ => format!("no instances at {}", values.join(", ")),
        }
    }

    /// Adds the plots for one kind of coordinates.
    fn add(&mut self, subjects: &[Rc<Subject>], caption: &str, framing: &Framing) -> presburger::Result<()> {
        let mut members = self.members_of(subjects)?;
        if members.is_empty() {
            return Ok(());
        }
        let is_program =
            self.scop.schedule.is_some() || self.scop.statements.iter().any(|statement| statement.body.is_some());
        let arranger = Arranger { members: &members, is_program };
        let axes = arranger.axes(&framing.axes, &|name| framing.slices.contains_key(name));
        let solid_axes = arranger.axes(&[&axes[..], &[String::new()]].concat(), &|_| false);
        self.choices.solid_axes = if solid_axes.len() == 3 { solid_axes } else { Vec::new() };
        self.choices.dimensions = dimensions(&members);
        self.choices.slices = (self.choices.dimensions.iter().filter(|(name, _)| !axes.contains(name)))
            .filter_map(|(name, range)| Some((name.clone(), clamp(*framing.slices.get(name)?, *range, name, &members))))
            .collect();
        for member in &mut members {
            member.slice(&self.choices.slices)?;
        }
        if !self.choices.slices.is_empty() {
            let slices: Vec<String> =
                self.choices.slices.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            self.notes.push(format!("Only the slice {}.", slices.join(", ")));
        }
        let arranger = Arranger { members: &members, is_program };
        let arrangement = framing.arrangement.unwrap_or_else(|| arranger.best_arrangement(&axes));
        self.choices.arrangement = (members.len() > 1).then_some(arrangement);
        for group in arranger.groups(&axes, arrangement) {
            self.add_plot(group, caption, &members);
        }
        self.notes.extend(axes.iter().rev().filter_map(|axis| meaning(&self.scop, axis, &members)));
        self.choices.axes = axes;
        Ok(())
    }

    fn members_of(&mut self, subjects: &[Rc<Subject>]) -> presburger::Result<Vec<Member>> {
        let (mut members, mut empty) = (Vec::new(), Vec::new());
        for subject in subjects {
            if members.len() == MOST_STATEMENTS {
                self.notes.push(format!(
                    "Only the first {MOST_STATEMENTS} statements; select a part of the schedule for others."
                ));
                break;
            }
            match Member::new(subject, &self.parameters)? {
                Some(member) => members.push(member),
                None => empty.push(subject.statement),
            }
        }
        empty.retain(|&statement| members.iter().all(|member: &Member| member.subject.statement != statement));
        if !empty.is_empty() {
            let names = distinct(empty.iter().map(|&statement| &self.scop.statements[statement].name));
            self.notes.push(format!("No instances of {}.", listed(&names)));
        }
        Ok(members)
    }

    fn add_plot(&mut self, mut group: Group, caption: &str, all: &[Member]) {
        let (mut axes, is_line) = (Vec::new(), group.axes.len() == 1);
        for (k, name) in group.axes.into_iter().enumerate() {
            group
                .members
                .iter_mut()
                .for_each(|member| member.dims[k] = member.subject.find(&name).map(|found| found.dim));
            let (Some(own), Some(common)) = (extent_of(&name, &group.members), extent_of(&name, all)) else { continue };
            // Plots side by side have the same scale, unless that would squeeze one into a corner.
            let span = |[first, last]: [i64; 2]| last - first;
            let [first, last] = if span(common.window()) / 2 <= span(own.window()) + 1 { common } else { own }.window();
            let shown = group.members.iter().filter_map(|member| member.extent_along(k));
            let open = shown.reduce(Extent::union).map_or([false; 2], |extent| extent.open);
            self.notes.extend(own.cut.then(|| format!("Clipped: {name} goes beyond 61 bits.")));
            // A point or two need some number line around them, to stand on and to be labelled.
            let around = if is_line && last - first < 3 { 2 } else { 0 };
            axes.push(Axis { name, first: first - around, last: last + around, bin: 1, stride: 1, open });
        }
        let (plot, start) = (self.plots.len(), self.members.len());
        self.members.extend(group.members.into_iter().map(|member| Member { plot, ..member }));
        self.plots.push(Plot {
            caption: caption.to_owned(),
            axes,
            layers: start..self.members.len(),
            ..Plot::default()
        });
    }

    /// The points of a layer that lie within its plot.
    pub fn clipped(&self, layer: usize, points: &Set) -> presburger::Result<Set> {
        let member = &self.members[layer];
        let axes = self.plots[member.plot].axes.iter().enumerate();
        let reaching_out =
            axes.filter(|&(k, _)| member.extent_along(k).is_some_and(|extent| extent.cut || extent.open != [false; 2]));
        let bounds: Vec<_> = reaching_out
            .filter_map(|(k, axis)| Some(between(member.dims[k]?, [axis.first, axis.last])))
            .flatten()
            .collect();
        if bounds.is_empty() { Ok(points.clone()) } else { points.constrain(&bounds) }
    }

    /// The layers that show a statement.
    pub fn layers_of(&self, statement: usize) -> impl Iterator<Item = (usize, &Member)> {
        self.members.iter().enumerate().filter(move |(_, member)| member.subject.statement == statement)
    }

    /// Everywhere that an instance is drawn.
    pub fn ends_of(&self, statement: usize, point: &[i64]) -> Vec<End> {
        self.layers_of(statement)
            .filter_map(|(layer, member)| Some(End { layer, at: member.locate(point, &self.parameters)? }))
            .collect()
    }

    pub fn statement_named(&self, name: &str) -> Option<usize> {
        self.scop.statements.iter().position(|statement| statement.name == name)
    }

    /// Are both layers drawn in the same kind of coordinates?
    pub fn are_alike(&self, first: usize, second: usize) -> bool {
        self.plots[self.members[first].plot].caption == self.plots[self.members[second].plot].caption
    }
}

/// A loop keeps its name through the steps, so the picture says what it has come to run over.
fn meaning(scop: &Scop, axis: &str, members: &[Member]) -> Option<String> {
    let meanings = members.iter().filter(|member| !member.subject.cases.is_empty()).filter_map(|member| {
        let statement = &scop.statements[member.subject.statement];
        let iterators = statement.domain.dim_names();
        Some((&statement.name, member.subject.meaning(member.subject.find(axis)?, &iterators)))
    });
    let meanings: Vec<(&String, Option<String>)> = meanings.collect();
    let is_common = meanings.iter().all(|(_, meaning)| *meaning == meanings[0].1);
    let texts = meanings.iter().filter_map(|(name, meaning)| {
        meaning.as_ref().map(|text| if is_common { text.clone() } else { format!("{text} for {name}") })
    });
    let texts = distinct(texts);
    (!texts.is_empty()).then(|| format!("Loop {axis} runs over {}.", listed(&texts)))
}

/// The extent before slicing, so that the axes stand still while a slice moves.
fn extent_of(name: &str, members: &[Member]) -> Option<Extent> {
    let extent =
        |member: &Member| member.position_of(member.subject.find(name)?.dim).map(|position| member.extents[position]);
    members.iter().filter_map(extent).reduce(Extent::union)
}

fn dimensions(members: &[Member]) -> Vec<(String, [i64; 2])> {
    let mut deepest_first: Vec<&Member> = members.iter().collect();
    deepest_first.sort_by_key(|member| std::cmp::Reverse(member.extents.len()));
    let names =
        distinct(deepest_first.iter().flat_map(|member| &member.subject.dimensions).map(|dimension| &dimension.name));
    names.into_iter().filter_map(|name| Some((name.clone(), extent_of(name, members)?.window()))).collect()
}

/// A slice stays within the domain when a parameter shrinks that.
fn clamp(value: i64, [first, last]: [i64; 2], name: &str, members: &[Member]) -> i64 {
    let open = extent_of(name, members).map_or([false; 2], |extent| extent.open);
    value.clamp(if open[0] { i64::MIN } else { first }, if open[1] { i64::MAX } else { last })
}

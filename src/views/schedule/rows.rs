//! Writes a schedule tree as rows: one for each loop and statement, and one for each other node that is worth showing.

use itertools::Itertools;
use presburger::{Name, Result, Set, Style, UnionSet};
use serde::{Deserialize, Serialize};

use super::figure::{Look, Row};
use crate::analysis::counts::InstanceCounter;
use crate::analysis::ranges::Ranges;
use crate::explain;
use crate::scene::target::Target;
use crate::scop::{FlatSchedule, Form, Kind, Member, Place, Scop, Tree};
use crate::views::series::{SHORTEST_RUN, Series, all_series, run_label};

/// How much of the tree is shown.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Detail {
    /// Every node, in isl's words.
    pub isl: bool,
    pub bookkeeping: bool,
}

/// A row that holds for all parameter values, and for a statement's row what is needed to fill in its count.
pub(super) struct UncountedRow {
    pub row: Row,
    pub counter: Option<InstanceCounter>,
}

/// Formulas and conditions are stated for the parameter values `among`.
pub(super) fn rows(
    scop: &Scop,
    tree: &Tree,
    schedule: &FlatSchedule,
    detail: Detail,
    among: &Set,
) -> Result<Vec<UncountedRow>> {
    let ranges = Ranges::new(scop, schedule, among);
    let writer = Writer { detail, scop, schedule, among, series: all_series(scop), ranges };
    let mut rows = Vec::new();
    // For each level of the tree, the depth of the rows at that level. A node may have any number of rows.
    let mut depths = vec![0];
    for (path, node) in tree.preorder() {
        depths.truncate(path.len() + 1);
        let mut depth = depths[path.len()];
        let places = Vec::from_iter(writer.shown_places(&path));
        if let Some(first) = places.first() {
            let loops = node.members().iter().map(|member| writer.loop_row(member));
            for row in writer.node_row(node, &path, first).into_iter().chain(loops) {
                rows.push(UncountedRow { row: Row { depth, ..row }, counter: None });
                depth += 1;
            }
        }
        if matches!(node.kind, Kind::Leaf) {
            for places in places.chunk_by(|a, b| a.statement == b.statement) {
                rows.push(writer.statement_row(places, depth)?);
            }
        }
        depths.push(depth);
    }
    Ok(if detail.isl { rows } else { with_runs(rows) })
}

/// Puts each long run of statements outside all loops under a row of its own, so that it does not push the loops out of view.
fn with_runs(rows: Vec<UncountedRow>) -> Vec<UncountedRow> {
    let is_loose = |it: &UncountedRow| it.row.depth == 0 && matches!(it.row.look, Look::Statement { .. });
    let mut grouped = Vec::new();
    for (is_loose, run) in &rows.into_iter().chunk_by(is_loose) {
        let mut run = run.collect_vec();
        if is_loose && run.len() >= SHORTEST_RUN {
            let (first, last) = (run[0].row.name.clone(), &run[run.len() - 1].row.name);
            let (name, text) = run_label(&first, last, run.len());
            grouped
                .push(UncountedRow { row: Row::new(Look::Sequence, name, text, Target::Run { first }), counter: None });
            run.iter_mut().for_each(|it| it.row.depth = 1);
        }
        grouped.extend(run);
    }
    grouped
}

struct Writer<'a> {
    detail: Detail,
    scop: &'a Scop,
    schedule: &'a FlatSchedule,
    among: &'a Set,
    series: Series,
    ranges: Ranges<'a>,
}

impl<'a> Writer<'a> {
    fn shown_places(&self, path: &[usize]) -> impl Iterator<Item = &'a Place> + use<'a> {
        let bookkeeping = self.detail.bookkeeping;
        self.schedule.under(path).iter().filter(move |place| bookkeeping || !place.is_bookkeeping)
    }

    fn is_shown(&self, statement: &str) -> bool {
        self.detail.bookkeeping || self.scop.statement(statement).is_none_or(|statement| !statement.is_bookkeeping())
    }

    fn loop_row(&self, member: &Member) -> Row {
        let text = if self.detail.isl {
            let shown = member.values.iter().filter(|(statement, _)| self.is_shown(statement));
            let pieces = shown.flat_map(|(_, function)| function.piece_texts()).join("; ");
            format!("{{ {pieces} }}{}", if member.coincident { ", coincident" } else { "" })
        } else {
            let range = explain::loops::range(&member.name, &self.ranges.of_loop(member.id));
            match member.form {
                Form::Plain => range,
                Form::Unrolled => format!("{range} (unrolled)").trim_start().to_owned(),
                Form::Vector => format!("{range} (in vectors)").trim_start().to_owned(),
            }
        };
        let target = Target::from(&self.schedule.loops[&member.id]);
        Row::new(Look::Loop(member.id), member.name.clone(), text, target)
    }

    /// Returns the row of the node itself, if it has one. `place` is any place below it.
    fn node_row(&self, node: &Tree, path: &[usize], place: &Place) -> Option<Row> {
        let shown_sets = |sets: &UnionSet| {
            UnionSet::from_iter(sets.parts().iter().filter(|set| self.is_shown(set.space().name())).cloned())
                .to_string()
        };
        let condition = |set: &Set| {
            let loops = place.loops.iter().map(|id| Name::from(self.schedule.loops[id].name.as_str()));
            let names = Vec::from_iter(loops.chain(set.dim_names()).take(set.dims()));
            if self.detail.isl { set.to_string() } else { set.condition(&names, Style::Math) }
        };
        let branches =
            (0..node.children.len()).filter(|&child| self.shown_places(&[path, &[child]].concat()).next().is_some());
        let (look, plain_name, text) = match &node.kind {
            Kind::Context(set) => (Look::Context, (!set.plain_is_universe()).then_some("assume"), condition(set)),
            Kind::Guard(set) => (Look::Guard, Some("if"), condition(set)),
            Kind::Mark(name) => (Look::Mark, Some("mark"), name.clone()),
            Kind::Extension(added) => (Look::Extension, Some("add"), added.to_string()),
            Kind::Expansion { expansion, .. } => (Look::Expansion, Some("expand"), expansion.to_string()),
            Kind::Set => (Look::Set, (branches.count() > 1).then_some("in any order"), String::new()),
            _ if !self.detail.isl => return None,
            Kind::Domain(domain) => (Look::Domain, None, shown_sets(domain)),
            Kind::Filter(filter) => (Look::Filter, None, shown_sets(filter)),
            Kind::Band(band) => (Look::Band, None, if band.permutable { "permutable" } else { "" }.to_owned()),
            Kind::Sequence => (Look::Sequence, None, String::new()),
            Kind::Leaf => (Look::Leaf, None, String::new()),
        };
        let name = if self.detail.isl { node.kind.name() } else { plain_name? };
        Some(Row::new(look, name.to_owned(), text, Target::Node { path: path.to_vec(), member: None }))
    }

    /// Returns the row for the places that one statement has in one leaf.
    fn statement_row(&self, places: &[&Place], depth: usize) -> Result<UncountedRow> {
        let (place, statement) = (places[0], &self.scop.statements[places[0].statement]);
        // If the statement also runs at another leaf, this row stands only for the instances at this one.
        let is_elsewhere = |other: &Place| other.statement == place.statement && other.leaf != place.leaf;
        let target = match !place.is_whole && self.schedule.places.iter().any(is_elsewhere) {
            true => Target::Node { path: place.leaf.clone(), member: None },
            false => Target::Statement { name: statement.name.clone() },
        };
        let text = match statement.body {
            Some(_) => statement.text(),
            None => format!("({})", statement.iterators().join(", ")),
        };
        let look = Look::Statement { id: place.statement, series: self.series[place.statement] };
        let mut row = Row { depth, ..Row::new(look, statement.name.clone(), text, target) };
        if !self.detail.isl && places.len() == 1 {
            row.condition = self.ranges.guard(place).as_ref().map(explain::loops::guard).unwrap_or_default();
        }
        let instances =
            places[1..].iter().try_fold(place.instances.clone(), |union, place| union.union(&place.instances))?;
        Ok(UncountedRow {
            row,
            counter: Some(InstanceCounter::new(instances, statement.may_run.is_some(), self.among)),
        })
    }
}

//! The schedule tree as an outline.

use std::rc::Rc;

use presburger::{Bindings, Count, Name, PwQPolynomial, Set, Style, UnionSet};
use serde::{Deserialize, Serialize};

use super::figure::{Look, Outline, Row};
use crate::analysis::schedule::headers::Headers;
use crate::analysis::schedule::tree_of;
use crate::analysis::schedule::verdicts::Verdicts;
use crate::budget;
use crate::document::Document;
use crate::explain::words::with_commas;
use crate::scene::target::Target;
use crate::scop::{FlatSchedule, Kind, Member, Place, Scop, Tree};
use crate::session::{Depends, Lane, Query, Result, Session};
use crate::views::series::all_series;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ScheduleSettings {
    /// Every node in isl's words, as opposed to the loops that they stand for.
    pub isl: bool,
    pub folded: Vec<Target>,
}

/// Enough for a formula of any usual domain; the others are counted anew at each value.
const STEPS_FOR_A_FORMULA: u64 = 20_000;

/// A row, with the instances that it is to count.
type Uncounted = (Row, Option<Instances>);

struct Instances {
    set: Set,
    formula: Option<PwQPolynomial>,
    may_run: bool,
}

impl Instances {
    fn new(places: &[&Place], may_run: bool) -> presburger::Result<Instances> {
        let set =
            places[1..].iter().try_fold(places[0].instances.clone(), |union, place| union.union(&place.instances))?;
        Ok(Instances { formula: budget::attempt(STEPS_FOR_A_FORMULA, || set.parametric_count()), set, may_run })
    }

    /// `36×`; `≤ 36×` where data decide.
    fn count(&self, values: &Bindings) -> String {
        let by_formula = self.formula.as_ref().and_then(|formula| formula.evaluate(values).ok());
        match by_formula.map_or_else(|| self.set.bind(values)?.count(), Ok) {
            Ok(Count::Infinite) if self.may_run => "may run".to_owned(),
            Ok(Count::Infinite) => "∞×".to_owned(),
            Ok(count) => format!("{}{}×", if self.may_run { "≤ " } else { "" }, with_commas(&count.to_string())),
            Err(_) => "?×".to_owned(),
        }
    }
}

/// Asks for the outline without its badges, which are [`Verdicts`].
#[derive(Clone, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct OutlineQuery {
    isl: bool,
    bookkeeping: bool,
}

impl OutlineQuery {
    pub fn of(document: &Document) -> OutlineQuery {
        OutlineQuery { isl: document.view.schedule.isl, bookkeeping: document.view.bookkeeping }
    }

    fn rows(&self, session: &mut Session) -> Result<Rc<Vec<Uncounted>>> {
        session.memo_by(Depends::Schedule, self, |session| {
            let (scop, order) = (session.scheduled()?, session.order()?);
            budget::within(budget::PICTURE, || {
                let headers = Headers::new(&scop, &order);
                let writer = Writer { query: self, scop: &scop, order: &order, series: all_series(&scop), headers };
                Ok(writer.rows(tree_of(&scop)?))
            })
        })
    }
}

impl Query for OutlineQuery {
    type Answer = Outline;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &mut Session) -> Result<Outline> {
        let (scop, values) = (session.scheduled()?, session.parameters()?);
        let counted = |(row, instances): &Uncounted| Row {
            count: instances.as_ref().map_or(String::new(), |it| it.count(&values)),
            ..row.clone()
        };
        let rows = self.rows(session)?;
        let rows = budget::within(budget::PICTURE, || rows.iter().map(counted).collect());
        Ok(Outline { rows, bookkeeping: scop.statements.iter().filter(|it| it.is_bookkeeping()).count() })
    }
}

/// The outline as the document shows it, with badges where the input allows verdicts.
pub(crate) fn figure(session: &mut Session, document: &Document) -> Result<Outline> {
    let mut outline = OutlineQuery::of(document).answer(session)?;
    outline.add_badges(&Verdicts.answer(session).unwrap_or_default());
    outline.fold(&document.view.schedule.folded);
    Ok(outline)
}

struct Writer<'a> {
    query: &'a OutlineQuery,
    scop: &'a Scop,
    order: &'a FlatSchedule,
    series: Vec<u16>,
    headers: Headers<'a>,
}

impl Writer<'_> {
    fn rows(&self, tree: &Tree) -> Vec<Uncounted> {
        let mut rows = Vec::new();
        // For each level of the tree, the depth of the rows at that level.
        let mut depths = vec![0];
        for (path, node) in tree.preorder() {
            depths.truncate(path.len() + 1);
            let mut depth = depths[path.len()];
            let places = Vec::from_iter(self.shown(&path));
            if let Some(first) = places.first() {
                let mut add = |(look, label, text), member| {
                    rows.push((row(depth, look, label, text, Target::Node { path: path.clone(), member }), None));
                    depth += 1;
                };
                if let Some(words) = self.words(node, &path, first) {
                    add(words, None);
                }
                for (position, member) in node.members().iter().enumerate() {
                    add(
                        (Look::Loop, format!("for {}", member.name), self.range(member, &path, position)),
                        Some(position),
                    );
                }
            }
            if matches!(node.kind, Kind::Leaf) {
                rows.extend(places.chunk_by(|a, b| a.statement == b.statement).map(|own| self.statement(own, depth)));
            }
            depths.push(depth);
        }
        rows
    }

    fn shown<'a>(&'a self, path: &[usize]) -> impl Iterator<Item = &'a Place> + use<'a> {
        let bookkeeping = self.query.bookkeeping;
        self.order.under(path).iter().filter(move |place| bookkeeping || !place.is_bookkeeping)
    }

    fn is_shown(&self, name: &str) -> bool {
        self.query.bookkeeping || self.scop.statement(name).is_none_or(|statement| !statement.is_bookkeeping())
    }

    fn range(&self, member: &Member, path: &[usize], position: usize) -> String {
        if !self.query.isl {
            return self.order.find_loop(path, position).map_or(String::new(), |id| self.headers.of_loop(id));
        }
        let shown = member.values.iter().filter(|(name, _)| self.is_shown(name));
        let cases = Vec::from_iter(shown.flat_map(|(_, function)| function.piece_texts())).join("; ");
        format!("{{ {cases} }}{}", if member.coincident { ", coincident" } else { "" })
    }

    /// The node's own row, if it has one. `place` is any below it.
    fn words(&self, node: &Tree, path: &[usize], place: &Place) -> Option<(Look, String, String)> {
        let sets = |all: &UnionSet| {
            UnionSet::from_iter(all.parts().iter().filter(|part| self.is_shown(part.space().name())).cloned())
                .to_string()
        };
        let condition = |set: &Set| {
            let loops = place.loops.iter().map(|&id| Name::from(self.order.loops[&id].name.as_str()));
            let names = Vec::from_iter(loops.chain(set.dim_names()).take(set.dims()));
            if self.query.isl { set.to_string() } else { set.condition(&names, Style::Math) }
        };
        let branches =
            (0..node.children.len()).filter(|&child| self.shown(&[path, &[child]].concat()).next().is_some());
        let (look, plain, text) = match &node.kind {
            Kind::Context(set) => (Look::Context, (!set.plain_is_universe()).then_some("assume"), condition(set)),
            Kind::Guard(set) => (Look::Guard, Some("if"), condition(set)),
            Kind::Mark(name) => (Look::Mark, Some("mark"), name.clone()),
            Kind::Extension(added) => (Look::Extension, Some("add"), added.to_string()),
            Kind::Expansion { expansion, .. } => (Look::Expansion, Some("expand"), expansion.to_string()),
            Kind::Set => (Look::Set, (branches.count() > 1).then_some("in any order"), String::new()),
            _ if !self.query.isl => return None,
            Kind::Domain(domain) => (Look::Domain, None, sets(domain)),
            Kind::Filter(filter) => (Look::Filter, None, sets(filter)),
            Kind::Band(band) => (Look::Band, None, if band.permutable { "permutable" } else { "" }.to_owned()),
            Kind::Sequence => (Look::Sequence, None, String::new()),
            Kind::Leaf => (Look::Leaf, None, String::new()),
        };
        Some((look, if self.query.isl { node.kind.name() } else { plain? }.to_owned(), text))
    }

    /// The row for the places that one statement has in one leaf.
    fn statement(&self, places: &[&Place], depth: usize) -> Uncounted {
        let (place, statement) = (places[0], &self.scop.statements[places[0].statement]);
        let is_elsewhere = |other: &Place| other.statement == place.statement && other.leaf != place.leaf;
        let target = match !place.is_whole && self.order.places.iter().any(is_elsewhere) {
            true => Target::Node { path: place.leaf.clone(), member: None },
            false => Target::Statement { name: statement.name.clone() },
        };
        let text = match statement.body {
            Some(_) => statement.text(),
            None => format!("({})", statement.iterators().join(", ")),
        };
        let mut row =
            row(depth, Look::Statement(self.series[place.statement.index()]), statement.name.clone(), text, target);
        if !self.query.isl && places.len() == 1 {
            row.condition = self.headers.of_statement(place);
        }
        (row, Instances::new(places, statement.may_run.is_some()).inspect_err(budget::debug_assert_no_mismatch).ok())
    }
}

fn row(depth: usize, look: Look, label: String, text: String, target: Target) -> Row {
    Row { depth, look, label, text, condition: String::new(), count: String::new(), badges: Vec::new(), target }
}

//! Projects relations between instances onto arrows between marks, and decides how many can be read.

use std::rc::Rc;

use presburger::{Aff, Constraint, Set, Space};
use rustc_hash::FxHashSet;

use super::links::Link;
use super::plan::Plan;
use crate::explain::words::{distinct, listed, number};
use crate::session::{Result, Session};
use crate::views::domain::figure::{Arrow, Arrows, End};
use crate::views::domain::settings::{ArrowSettings, Framing};

const MOST_READABLE: usize = 900;
const MOST_ON_REQUEST: usize = 60_000;
/// More plots than this are too small for arrows.
const MOST_PLOTS: usize = 6;
/// The length of all arrows together may be this many steps of the lattice for each point that they touch.
const INK_PER_POINT: f64 = 4.6;
const MOST_AT_ONE_MARK: usize = 400;

/// The pairs of a link that lead from one layer to another, as the points of the first followed by the second's.
struct Joined<'a> {
    plan: &'a Plan,
    link: &'a Link,
    layers: [usize; 2],
    pairs: Set,
}

impl<'a> Joined<'a> {
    /// For each pair of layers that shows the link's ends. `part` gives the points of a layer to keep at end 0 or 1.
    fn all(
        plan: &'a Plan,
        link: &'a Link,
        part: &dyn Fn(usize, usize) -> presburger::Result<Set>,
    ) -> presburger::Result<Vec<Joined<'a>>> {
        let mut joined = Vec::new();
        for (from, source) in plan.layers_of(link.source) {
            for (to, sink) in plan.layers_of(link.sink).filter(|&(to, _)| plan.are_alike(from, to)) {
                let (sources, sinks) = (part(from, 0)?, part(to, 1)?);
                if sources.is_empty() || sinks.is_empty() {
                    continue;
                }
                let (offset, tuple) = (sources.dims(), Space::anonymous(sources.dims() + sinks.dims()));
                let positions: Vec<usize> =
                    (0..source.subject.depth).chain(offset..offset + sink.subject.depth).collect();
                let pairs =
                    link.pairs.embed(tuple.clone(), &positions).intersect(&sources.embed_at(tuple.clone(), 0))?;
                joined.push(Joined {
                    plan,
                    link,
                    layers: [from, to],
                    pairs: pairs.intersect(&sinks.embed_at(tuple, offset))?,
                });
            }
        }
        Ok(joined)
    }

    /// The dimensions of the pairs that lie along the axes, for each end.
    fn dims(&self) -> [Vec<usize>; 2] {
        let [source, sink] = self.layers.map(|layer| &self.plan.members[layer]);
        [source.axis_dims(), sink.axis_dims().into_iter().map(|dim| dim + source.shown.dims()).collect()]
    }

    /// Takes out the pairs that lie behind one mark, and tells whether there were any.
    fn drop_hidden(&mut self) -> presburger::Result<bool> {
        let member = &self.plan.members[self.layers[0]];
        if self.layers[0] != self.layers[1] || member.hidden().is_empty() {
            return Ok(false);
        }
        let [from, to] = self.dims().map(|dims| dims.into_iter().map(Aff::dim).collect::<Vec<_>>());
        let same: Vec<Constraint> = from.iter().zip(&to).map(|(from, to)| Constraint::equal(from, to)).collect();
        let any = !self.pairs.constrain(&same)?.is_empty();
        if any {
            self.pairs = self
                .pairs
                .constrain_any(&[Constraint::lex_less(&from, &to), Constraint::lex_less(&to, &from)].concat())?;
        }
        Ok(any)
    }

    fn arrows(&self, limit: usize) -> presburger::Result<Vec<Arrow>> {
        let dims = self.dims();
        let end = |layer: usize, values: &[i64]| End { layer, at: self.plan.members[layer].spot(values) };
        let arrow = |point: &Vec<i64>| {
            let (from, to) = point.split_at(dims[0].len());
            Arrow {
                from: end(self.layers[0], from),
                to: end(self.layers[1], to),
                kind: self.link.kind,
                may: self.link.may,
            }
        };
        Ok(self.pairs.project_onto(&dims.concat())?.points_i64(limit)?.iter().map(arrow).collect())
    }

    fn crosses_plots(&self) -> bool {
        self.plan.members[self.layers[0]].plot != self.plan.members[self.layers[1]].plot
    }
}

/// Adds arrows, each once, unless there are more than `most` already. Tells whether it did.
fn extend(arrows: &mut Vec<Arrow>, joined: &Joined, most: usize) -> presburger::Result<bool> {
    if arrows.len() > most {
        return Ok(false);
    }
    arrows.extend(joined.arrows(most + 1)?);
    arrows.sort();
    arrows.dedup_by_key(|arrow| (arrow.from, arrow.to, arrow.kind));
    Ok(true)
}

fn is_readable(plan: &Plan, arrows: &[Arrow]) -> bool {
    let length = |arrow: &Arrow| {
        let [source, sink] = [arrow.from, arrow.to].map(|end| &plan.members[end.layer]);
        let axes = plan.plots[sink.plot].axes.iter().enumerate();
        let steps = axes.map(|(k, axis)| match source.dims[k].and(sink.dims[k]) {
            Some(_) => arrow.from.at[k].abs_diff(arrow.to.at[k]) as f64 * (40.0 / axis.span()).min(1.0),
            None if source.dims[k] == sink.dims[k] => 0.0,
            None => arrow.from.at[k].max(arrow.to.at[k]).abs_diff(axis.first).min(40) as f64 + 2.0,
        });
        steps.fold(0.3, f64::max)
    };
    let point =
        |end: End| (plan.members[end.layer].plot, plan.members[end.layer].dims.map(|dim| dim.is_some()), end.at);
    let points: FxHashSet<_> = arrows.iter().flat_map(|arrow| [point(arrow.from), point(arrow.to)]).collect();
    // Arrows in depth cross more of their neighbours.
    let allowed = if plan.plots.iter().any(|plot| plot.axes.len() == 3) { 0.65 * INK_PER_POINT } else { INK_PER_POINT };
    arrows.len() <= few(plan) || arrows.iter().map(length).sum::<f64>() <= allowed * points.len() as f64
}

/// As many arrows the plots have room for, if they are short.
fn room(plan: &Plan) -> usize {
    let plots = plan.plots.len().max(1);
    few(plan).max(if plots <= MOST_PLOTS { MOST_READABLE / plots } else { 0 })
}

/// As many arrows are always drawn, however long they are. Those of a bare map are all that it has to show.
fn few(plan: &Plan) -> usize {
    if plan.choices.has_schedule { 12 } else { 150 }
}

fn may_lie_behind(plan: &Plan, link: &Link) -> bool {
    link.source == link.sink && plan.layers_of(link.source).any(|(_, member)| !member.hidden().is_empty())
}

fn overview(plan: &Plan, links: &[Link], all: bool) -> presburger::Result<Arrows> {
    let (mut within, mut across, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
    let most = if all { MOST_ON_REQUEST } else { room(plan) };
    // The kinds of the arrows beyond the limits, and whether they only may exist. The legend still explains them.
    let mut unlisted = Vec::new();
    for link in links {
        if within.len() > most && unlisted.contains(&(link.kind, link.may)) && !may_lie_behind(plan, link) {
            continue;
        }
        for mut joined in Joined::all(plan, link, &|layer, _| plan.clipped(layer, &plan.members[layer].shown))? {
            if joined.drop_hidden()? {
                hidden.extend(plan.members[joined.layers[0]].hidden());
            }
            let (list, most) =
                if joined.crosses_plots() && !all { (&mut across, few(plan)) } else { (&mut within, most) };
            if !joined.pairs.is_empty() && !extend(list, &joined, most)? {
                unlisted.push((link.kind, link.may));
            }
        }
    }
    let sorts = distinct(within.iter().chain(&across).map(|arrow| (arrow.kind, arrow.may)).chain(unlisted));
    let mut arrows = Arrows { kinds: distinct(sorts.iter().map(|&(kind, _)| kind)), ..Arrows::default() };
    arrows.kinds.sort();
    if sorts.iter().any(|&(_, may)| may) {
        arrows.notes.push("Thin arrows may exist, depending on data.".to_owned());
    }
    if within.len() > most || !(all || is_readable(plan, &within)) {
        let count = if all { format!("Over {}", number(most as f64)) } else { "Too many".to_owned() };
        arrows.notes.push(format!("{count} arrows to draw: hover an instance for its own."));
    } else if across.len() > few(plan) {
        arrows.notes.push("Hover an instance for arrows between plots.".to_owned());
        arrows.drawn = within;
    } else {
        arrows.drawn = [within, across].concat();
    }
    if !hidden.is_empty() {
        arrows.notes.push(format!("Arrows along {} lie behind the marks.", listed(&distinct(hidden))));
    }
    Ok(arrows)
}

/// The arrows that start or end at some points, which are given for each layer.
pub(super) fn around(plan: &Plan, links: &[Link], points: &[(usize, Set)]) -> presburger::Result<Vec<Arrow>> {
    let mut arrows = Vec::new();
    for (focus, points) in points {
        let statement = plan.members[*focus].subject.statement;
        for (link, side) in links
            .iter()
            .flat_map(|link| [(link, 0), (link, 1)])
            .filter(|&(link, side)| [link.source, link.sink][side] == statement)
        {
            let part = |layer: usize, end: usize| match (end == side, layer == *focus) {
                (true, true) => Ok(points.clone()),
                (true, false) => Ok(Set::empty(points.space().clone())),
                (false, _) => plan.clipped(layer, &plan.members[layer].shown),
            };
            for joined in Joined::all(plan, link, &part)? {
                arrows.extend(joined.arrows(MOST_AT_ONE_MARK)?);
            }
        }
    }
    arrows.sort();
    arrows.dedup_by_key(|arrow| (arrow.from, arrow.to, arrow.kind));
    Ok(arrows)
}

/// The arrows that do not depend on the selection.
pub(super) fn arrow_overview(session: &Session, framing: &Framing, settings: &ArrowSettings) -> Result<Rc<Arrows>> {
    session.cached(crate::budget::PROOF, (framing.clone(), settings.clone()), |session, (framing, settings)| {
        let (plan, links) = (super::plan::plan(session, framing)?, super::links::links(session, settings)?);
        Ok(overview(&plan, &links, settings.all)?)
    })
}

//! The relations that arrows stand for: a program's dependences, or a bare map.

use std::rc::Rc;

use presburger::{Map, Set, Space, UnionSet};
use serde::{Deserialize, Serialize};

use crate::analysis::dependences::dependences;
use crate::analysis::dependences::legality;
use crate::analysis::dependences::source_dependences;
use crate::analysis::parameters::parameter_values;
use crate::analysis::program::reading;
use crate::analysis::schedule::flat_schedule;
use crate::analysis::schedule::is_transformed;
use crate::read::Notation;
use crate::scop::deps::{Dependence, DependenceKind, Dependences};
use crate::scop::{Array, StmtId};
use crate::session::{Lane, Query, Result, Session};
use crate::views::domain::figure::ArrowKind;
use crate::views::domain::settings::ArrowSettings;
use crate::views::series::all_series;

#[derive(Clone)]
pub(super) struct Link {
    pub kind: ArrowKind,
    /// Positions in the scop's statements.
    pub source: usize,
    pub sink: usize,
    /// The source's iterators followed by the sink's.
    pub pairs: Set,
    pub may: bool,
}

/// One line of the list of dependences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub kind: ArrowKind,
    pub array: String,
    /// Each with its series.
    pub source: (String, u16),
    pub sink: (String, u16),
    pub distance: String,
    /// `<`, `=` and the like, for each loop.
    pub direction: String,
    pub may: bool,
}

impl Listed {
    /// What [`ArrowSettings::matching`] is looked for in.
    pub fn line(&self) -> String {
        format!("{} {} {} -> {} {}", self.kind.name(), self.array, self.source.0, self.sink.0, self.distance)
    }
}

/// The dependences of the given kinds between the user's own statements.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListDependences {
    pub kinds: Vec<ArrowKind>,
}

impl Query for ListDependences {
    type Answer = Vec<Listed>;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Vec<Listed>> {
        let mut lines: Vec<Listed> = listed(session, &self.kinds)?.iter().flatten().cloned().collect();
        lines.sort_by_cached_key(|listed| (listed.kind, listed.source.1, listed.sink.1, listed.line(), listed.may));
        lines.dedup_by_key(|listed| listed.line());
        Ok(lines)
    }
}

fn arrow_kind(kind: DependenceKind) -> ArrowKind {
    match kind {
        DependenceKind::Flow => ArrowKind::Flow,
        DependenceKind::Raw => ArrowKind::Raw,
        DependenceKind::War => ArrowKind::War,
        DependenceKind::Waw => ArrowKind::Waw,
    }
}

fn of_kinds<'a>(all: &'a Dependences, kinds: &[ArrowKind]) -> Result<Vec<&'a Dependence>> {
    let flow = if kinds.contains(&ArrowKind::Flow) { all.flow()? } else { &[] };
    let wanted = |dependence: &&Dependence| {
        kinds.contains(&arrow_kind(dependence.kind)) && all.is_between_computations(dependence)
    };
    Ok(flow.iter().chain(all.memory()).filter(wanted).collect())
}

/// The statements of a bare map are its spaces, in the order in which they first appear.
fn map_links(maps: &[Map]) -> Vec<Link> {
    let spaces: UnionSet =
        maps.iter().flat_map(|map| [map.input(), map.output()]).map(|tuple| Set::empty(tuple.clone())).collect();
    let position = |tuple: &Space| spaces.parts().iter().position(|space| space.space() == tuple);
    let link = |map: &Map| {
        let (source, sink) = (position(map.input())?, position(map.output())?);
        Some(Link { kind: ArrowKind::Map, source, sink, pairs: map.wrap().clone(), may: false })
    };
    maps.iter().filter_map(link).collect()
}

/// The dependences to draw, and whether the schedule breaks some. A program that is reordered illegally has other
/// dependences than the one that the user wrote; it is the user's that should be seen pointing backwards.
fn drawn_dependences(session: &Session) -> Result<(Rc<Dependences>, bool)> {
    let is_broken = is_transformed(session) && !legality(session)?.is_legal();
    Ok((if is_broken { source_dependences(session)? } else { dependences(session)? }, is_broken))
}

/// A line for each of [`of_kinds`]; `None` for one that no allowed parameter values bring about.
fn listed(session: &Session, kinds: &[ArrowKind]) -> Result<Rc<Vec<Option<Listed>>>> {
    session.cached(crate::budget::PROOF, kinds.to_vec(), |session, kinds| {
        let (all, is_broken) = drawn_dependences(session)?;
        let order = flat_schedule(session)?;
        let series = all_series(&all.scop);
        let end = |statement: StmtId| (all.scop.statements[statement].name.clone(), series[statement.index()]);
        let line = |dependence: &Dependence| {
            if !all.occurs(&dependence.pairs)? {
                return Ok(None);
            }
            let distance = if is_broken { all.distance_under(&order, dependence)? } else { all.distance(dependence)? };
            Ok(Some(Listed {
                kind: arrow_kind(dependence.kind),
                array: all.scop.arrays[dependence.array].display_name(),
                source: end(dependence.source),
                sink: end(dependence.sink),
                distance: distance.to_string(),
                direction: format!("({})", distance.directions().join(", ")),
                may: dependence.may,
            }))
        };
        of_kinds(&all, kinds)?.into_iter().map(line).collect()
    })
}

/// The relations that `settings` let through, at the parameter values in use.
pub(super) fn links(session: &Session, settings: &ArrowSettings) -> Result<Rc<Vec<Link>>> {
    session.cached(crate::budget::PROOF, settings.clone(), |session, settings| {
        let mut links = match &reading(session).notation {
            _ if settings.kinds.is_empty() => Vec::new(),
            Some(Notation::Map(map)) => map_links(map.parts()),
            _ => dependence_links(session, settings)?,
        };
        let parameters = parameter_values(session)?;
        for link in &mut links {
            link.pairs = link.pairs.bind(&parameters)?;
        }
        links.retain(|link| !link.pairs.is_empty());
        Ok(links)
    })
}

fn dependence_links(session: &Session, settings: &ArrowSettings) -> Result<Vec<Link>> {
    let (all, _) = drawn_dependences(session)?;
    let mut chosen = of_kinds(&all, &settings.kinds)?;
    if let Some(text) = &settings.matching {
        let lines = listed(session, &settings.kinds)?;
        let matches = |listed: &Option<Listed>| listed.as_ref().is_some_and(|listed| listed.line().contains(text));
        if lines.iter().any(matches) {
            chosen = chosen
                .into_iter()
                .zip(lines.iter())
                .filter(|(_, listed)| matches(listed))
                .map(|(kept, _)| kept)
                .collect();
        }
    }
    let is_named = |array: &Array| Some(array.display_name()) == settings.array;
    if all.scop.arrays.iter().any(is_named) {
        chosen.retain(|dependence| is_named(&all.scop.arrays[dependence.array]));
    }
    let link = |dependence: &Dependence| Link {
        kind: arrow_kind(dependence.kind),
        source: dependence.source.index(),
        sink: dependence.sink.index(),
        pairs: dependence.pairs.wrap().clone(),
        may: dependence.may,
    };
    Ok(chosen.into_iter().map(link).collect())
}

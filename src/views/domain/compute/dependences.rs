//! The list of dependences, and the filters by which it narrows the arrows down.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::relations::{MeasuredDependence, Relation, at_values_in_use, measured_dependences, relations};
use crate::analysis::schedule::scheduled_scop;
use crate::budget::PROOF;
use crate::explain::domain::dependence_line;
use crate::scene::target::AccessName;
use crate::scop::deps::{DependenceKind, Distance};
use crate::scop::{ArrayId, Scop, StmtId};
use crate::session::{Lane, Query, Result, Session};
use crate::views::domain::settings::ArrowSettings;
use crate::views::series::{Series, all_series};

/// Asks for the dependences of the given kinds between the user's own statements.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListDependences {
    pub kinds: Vec<DependenceKind>,
}

/// One line of the list. It has names instead of ids, because the page does not have the scop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListedDependence {
    pub kind: DependenceKind,
    pub array: String,
    pub source: ListedStatement,
    pub sink: ListedStatement,
    pub distance: Distance,
    pub may: bool,
    pub accesses: [AccessName; 2],
    /// The two accesses as the source has them.
    pub references: [String; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListedStatement {
    pub name: String,
    pub series: u16,
}

impl ListedDependence {
    fn new(
        scop: &Scop,
        series: &Series,
        MeasuredDependence { vector, accesses, references, .. }: &MeasuredDependence,
    ) -> ListedDependence {
        let statement = |id: StmtId| ListedStatement { name: scop.statements[id].name.clone(), series: series[id] };
        ListedDependence {
            kind: vector.kind,
            array: scop.arrays[vector.array].display_name(),
            source: statement(vector.source),
            sink: statement(vector.sink),
            distance: vector.distance.clone(),
            may: vector.may,
            accesses: accesses.clone(),
            references: references.clone(),
        }
    }

    /// Returns the text in which the user's filter, [`ArrowSettings::matching`], is looked for.
    pub fn line(&self) -> String {
        dependence_line(self.kind, &self.array, &self.source.name, &self.sink.name, &self.distance)
    }
}

impl Query for ListDependences {
    type Answer = Vec<ListedDependence>;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Vec<ListedDependence>> {
        let (measured, scop) = (measured_dependences(session, &self.kinds)?, scheduled_scop(session)?);
        let series = all_series(&scop);
        let mut list = Vec::from_iter(measured.iter().map(|measured| ListedDependence::new(&scop, &series, measured)));
        // Several dependences may give the same row. A certain dependence sorts before a possible one, and so is kept.
        list.sort_by_cached_key(|listed| {
            (
                listed.kind,
                listed.source.series,
                listed.sink.series,
                listed.line(),
                listed.references.clone(),
                listed.may,
            )
        });
        list.dedup_by_key(|listed| (listed.line(), listed.references.clone()));
        Ok(list)
    }
}

/// Returns the settings with the anti and output dependences in the place of flow, if the user has left the kinds to the
/// view and only those exist.
pub(super) fn without_flow(session: &Session, settings: &ArrowSettings) -> Result<Option<ArrowSettings>> {
    let other = ArrowSettings { kinds: vec![DependenceKind::War, DependenceKind::Waw], ..settings.clone() };
    let applies = !settings.chosen
        && settings.kinds == [DependenceKind::Flow]
        && settings.matching.is_none()
        && session.is_fitted()
        && relations(session, &settings.kinds)?.is_empty()
        && !relations(session, &other.kinds)?.is_empty();
    Ok(applies.then_some(other))
}

/// Returns the relations that `settings` let through, at the parameter values in use.
pub(super) fn filtered_relations(session: &Session, settings: &ArrowSettings) -> Result<Rc<Vec<Relation>>> {
    session.cached(PROOF, settings.clone(), |session, settings| {
        let (mut chosen, scop) = (relations(session, &settings.kinds)?.to_vec(), scheduled_scop(session)?);
        if chosen.iter().all(|relation| relation.array.is_none()) {
            // The filters apply only to dependences, and there are none.
            return Ok(chosen);
        }
        if let Some(text) = &settings.matching {
            let (measured, series) = (measured_dependences(session, &settings.kinds)?, all_series(&scop));
            let matches = |measured| ListedDependence::new(&scop, &series, measured).line().contains(text);
            let matching = Vec::from_iter(measured.iter().filter(|measured| matches(measured)));
            if !matching.is_empty() {
                chosen = at_values_in_use(session, matching.iter().map(|measured| &measured.relation))?;
            }
        }
        let is_named = |array: ArrayId| Some(scop.arrays[array].display_name()) == settings.array;
        if scop.arrays.indices().any(is_named) {
            chosen.retain(|relation| relation.array.is_some_and(is_named));
        }
        Ok(chosen)
    })
}

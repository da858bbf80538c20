//! What the frame of the page shows around the panels: diagnostics, the views that exist, and the parameters.

use serde::{Deserialize, Serialize};

use crate::analysis::parameters::Parameter;
use crate::document::ViewName;
use crate::explain::words::counted;
use crate::read::Format;
use crate::scop::{AccessKnowledge, Scop};
use crate::session::{Depends, Lane, Query, Result, Session};
use crate::source::Diagnostic;

/// What the reader has to say about the text. It always has an answer.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub format: Format,
    pub diagnostics: Vec<Diagnostic>,
    pub regions: Vec<String>,
}

impl Query for Check {
    type Answer = Checked;
    const LANE: Lane = Lane::Picture;
    const DEPENDS: Depends = Depends::Parameters;

    fn answer(&self, session: &mut Session) -> Result<Checked> {
        const MOST_DIAGNOSTICS: usize = 100;
        let reading = session.reading();
        let mut diagnostics = session.diagnostics();
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        diagnostics.truncate(MOST_DIAGNOSTICS);
        let regions = reading.scops.iter().map(|scop| scop.name.clone()).collect();
        Ok(Checked { format: reading.format, diagnostics, regions })
    }
}

/// What there is to see in the chosen region. It has no answer while the text is broken.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survey;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub views: Vec<ViewName>,
    /// `2 statements`, or `4 procedures`.
    pub summary: String,
    pub parameters: Vec<String>,
}

impl Query for Survey {
    type Answer = Contents;
    const LANE: Lane = Lane::Picture;
    const DEPENDS: Depends = Depends::Schedule;

    fn answer(&self, session: &mut Session) -> Result<Contents> {
        let reading = session.sound_reading()?;
        if reading.scops.is_empty() && !reading.procedures.is_empty() {
            let summary = counted(reading.procedures.len(), "procedure");
            return Ok(Contents { views: vec![ViewName::Cfg], summary, parameters: Vec::new() });
        }
        let scop = session.scop()?;
        let has_order = reading.notation.is_none() && (scop.schedule.is_some() || !session.input().schedule.is_empty());
        let shown = scop.statements.iter().filter(|statement| !statement.is_bookkeeping()).count();
        let hidden = scop.statements.len() - shown;
        Ok(Contents {
            views: views_of(&scop, has_order, !reading.procedures.is_empty()),
            summary: match hidden {
                0 => counted(shown, "statement"),
                _ => format!("{}, and {hidden} for bookkeeping", counted(shown, "statement")),
            },
            parameters: scop.parameters.clone(),
        })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sliders;

impl Query for Sliders {
    type Answer = Vec<Parameter>;
    const LANE: Lane = Lane::Picture;
    const DEPENDS: Depends = Depends::Parameters;

    fn answer(&self, session: &mut Session) -> Result<Vec<Parameter>> {
        Ok(session.parameter_ranges()?.to_vec())
    }
}

fn views_of(scop: &Scop, has_order: bool, has_graph: bool) -> Vec<ViewName> {
    let has_order = has_order && !scop.statements.is_empty();
    let has_memory = scop.statements.iter().any(|statement| !statement.accesses.is_empty());
    let exists = |view: &ViewName| match view {
        ViewName::Source => false,
        ViewName::Domain => true,
        ViewName::Schedule | ViewName::Code => has_order,
        ViewName::Cfg => has_order || has_graph,
        ViewName::Memory => has_memory,
        ViewName::Cache => has_order && has_memory && scop.accesses == AccessKnowledge::Complete,
    };
    ViewName::ALL.into_iter().filter(exists).collect()
}

//! What the frame of the page shows around the panels: diagnostics, the views that exist, and the parameters.

use serde::{Deserialize, Serialize};

use super::diagnostics::diagnostics;
use crate::analysis::parameters::{Parameter, sliders};
use crate::analysis::program::{first_scop, reading, sound_reading};
use crate::explain::words::counted;
use crate::read::Format;
use crate::scop::{AccessKnowledge, Scop};
use crate::session::{Lane, Query, Result, Session};
use crate::source::Diagnostic;
use crate::views::ViewName;

/// Asks what the reader has to say about the text. It always has an answer.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub format: Format,
    /// The name of the format or the language.
    pub title: String,
    /// The most severe first.
    pub diagnostics: Vec<Diagnostic>,
    pub regions: Vec<String>,
}

impl Query for Check {
    type Answer = Checked;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Checked> {
        const MOST_DIAGNOSTICS: usize = 100;
        let (reading, mut diagnostics) = (reading(session), diagnostics(session));
        diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        diagnostics.truncate(MOST_DIAGNOSTICS);
        let regions = reading.scops.iter().map(|scop| scop.name.clone()).collect();
        Ok(Checked { format: reading.format, title: reading.title(), diagnostics, regions })
    }
}

/// Asks what there is to see in the chosen region. It has no answer while the text is broken.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Survey;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Contents {
    pub views: Vec<ViewName>,
    pub size: Size,
    pub has_parameters: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum Size {
    Graphs { procedures: usize },
    Program { computations: usize, bookkeeping: usize },
}

impl Size {
    /// Returns `2 statements` or `4 procedures`.
    pub fn in_words(&self) -> String {
        match *self {
            Size::Graphs { procedures } => counted(procedures, "procedure"),
            Size::Program { computations, bookkeeping: 0 } => counted(computations, "statement"),
            Size::Program { computations, bookkeeping } => {
                format!("{}, and {bookkeeping} for bookkeeping", counted(computations, "statement"))
            }
        }
    }
}

impl Query for Survey {
    type Answer = Contents;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Contents> {
        let reading = sound_reading(session)?;
        if reading.scops.is_empty() && !reading.procedures.is_empty() {
            let size = Size::Graphs { procedures: reading.procedures.len() };
            return Ok(Contents { views: vec![ViewName::Cfg], size, has_parameters: false });
        }
        let scop = first_scop(session)?;
        let has_schedule =
            reading.notation.is_none() && (scop.schedule.is_some() || session.pasted_schedule().is_some());
        let bookkeeping = scop.statements.iter().filter(|statement| statement.is_bookkeeping()).count();
        Ok(Contents {
            views: views_of(&scop, has_schedule, !reading.procedures.is_empty()),
            size: Size::Program { computations: scop.statements.len() - bookkeeping, bookkeeping },
            has_parameters: !scop.parameters.is_empty(),
        })
    }
}

fn views_of(scop: &Scop, has_schedule: bool, has_graph: bool) -> Vec<ViewName> {
    let has_order = has_schedule && !scop.statements.is_empty();
    let has_memory = scop.statements.iter().any(|statement| !statement.accesses.is_empty());
    let exists = |view: &ViewName| match view {
        ViewName::Source => false,
        ViewName::Domain => true,
        ViewName::Schedule | ViewName::Code => has_order,
        ViewName::Cfg => has_order || has_graph,
        ViewName::Memory => has_memory,
        ViewName::Cache => has_order && has_memory && scop.accesses == AccessKnowledge::Complete,
    };
    ViewName::ALL.iter().copied().filter(exists).collect()
}

/// Asks for each parameter's value and the ends of its slider.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sliders;

impl Query for Sliders {
    type Answer = Vec<Parameter>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<Parameter>> {
        sliders(session)
    }
}

//! What the frame of the page shows around the panels: diagnostics, the views that exist, and the parameters.

use serde::{Deserialize, Serialize};

use super::diagnostics::diagnostics;
use crate::analysis::parameters::{Parameter, sliders};
use crate::analysis::procedures::list_procedures;
use crate::analysis::program::{first_scop, reading, sound_reading};
use crate::analysis::relations::size_changes_dependences;
use crate::analysis::scaling::large_constants;
use crate::explain::words::counted;
use crate::read::Format;
use crate::scop::{AccessKnowledge, Scop};
use crate::session::{Lane, Query, Result, Session};
use crate::source::{Diagnostic, Severity, Span};
use crate::views::ViewName;

/// Asks what the reader has to say about the text. It always has an answer.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Check;

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub format: Format,
    /// The name of the format or the language.
    pub title: String,
    /// The errors first, and otherwise in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    pub regions: Vec<String>,
    /// Where each region stands, in a text that a person wrote.
    pub region_spans: Vec<Span>,
}

impl Query for Check {
    type Answer = Checked;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Checked> {
        const MOST_DIAGNOSTICS: usize = 100;
        let (reading, mut diagnostics) = (reading(session), diagnostics(session));
        diagnostics.sort_by_key(|diagnostic| (diagnostic.severity != Severity::Error, diagnostic.span.start));
        diagnostics.truncate(MOST_DIAGNOSTICS);
        let regions = reading.scops.iter().map(|scop| scop.name.clone()).collect();
        let region_spans =
            reading.scops.iter().filter(|_| reading.format.is_handwritten()).map(|scop| scop.span).collect();
        Ok(Checked { format: reading.format, title: reading.title(), diagnostics, regions, region_spans })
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
    /// The view that shows this input best.
    pub stage: ViewName,
    pub room: Room,
}

/// How much room the text and the outline need, in lines.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Room {
    /// It is `None` for a text that a tool wrote, which nobody reads whole.
    pub source: Option<usize>,
    pub outline: usize,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) enum Size {
    Graphs { procedures: usize, dumps: usize },
    Program { computations: usize, bookkeeping: usize },
}

impl Size {
    /// Returns `2 statements` or `4 procedures`.
    pub fn in_words(&self) -> String {
        match *self {
            Size::Graphs { procedures, dumps: 0 } => counted(procedures, "procedure"),
            Size::Graphs { procedures, dumps } => format!("{} in {dumps} dumps", counted(procedures, "procedure")),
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
        /// With more statements than this, a picture of one nest shows too little of the program.
        const MANY_STATEMENTS: usize = 12;
        /// About this many letters fit a line of the source panel.
        const LETTERS: usize = 48;
        let reading = sound_reading(session)?;
        let lines = || session.text().lines().take(100).map(|line| 1 + line.chars().count() / LETTERS).sum();
        let room = |outline| Room { source: reading.format.is_handwritten().then(lines), outline };
        if reading.scops.is_empty() && !reading.procedures.is_empty() {
            let dumps = reading.timelines.iter().map(|it| it.dumps.len()).filter(|&count| count > 1).sum();
            let size = Size::Graphs { procedures: list_procedures(session)?.len(), dumps };
            return Ok(Contents {
                views: vec![ViewName::Cfg],
                size,
                has_parameters: false,
                stage: ViewName::Cfg,
                room: room(0),
            });
        }
        let scop = first_scop(session)?;
        let has_schedule =
            reading.notation.is_none() && (scop.schedule.is_some() || session.pasted_schedule().is_some());
        let bookkeeping = scop.statements.iter().filter(|statement| statement.is_bookkeeping()).count();
        let (views, computations) =
            (views_of(&scop, has_schedule, !reading.procedures.is_empty()), scop.statements.len() - bookkeeping);
        let opens_on_graph =
            computations > MANY_STATEMENTS && session.is_fitted() && views.contains(&ViewName::Dependences);
        Ok(Contents {
            views,
            size: Size::Program { computations, bookkeeping },
            has_parameters: !scop.parameters.is_empty() || large_constants(session).is_ok_and(|all| !all.is_empty()),
            stage: if opens_on_graph { ViewName::Dependences } else { ViewName::Domain },
            room: room(2 * computations + scop.depth() + 3),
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
        ViewName::Cache | ViewName::Dependences => {
            has_order && has_memory && scop.accesses == AccessKnowledge::Complete
        }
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

/// Asks whether the pictures, with their large constants scaled down, show other dependences than the program has.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SizeChangesDependences;

impl Query for SizeChangesDependences {
    type Answer = bool;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<bool> {
        size_changes_dependences(session)
    }
}

//! The control-flow graphs of a document, and their pictures.

mod facts;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::text::demangled;
use super::figure::{CfgFigure, CfgPicture, CfgSettings, Marks, TooTangled};
use crate::cfg::{Cfg, CfgAnalysis};
use crate::document::Document;
use crate::explain::words::counted;
use crate::read::Reading;
use crate::session::{Depends, Failure, Lane, Query, Result, Session};

pub(crate) use facts::{BlockFacts, Facts, Find, Mention, Outline, OutlineKind, OutlineRow};

/// A graph from the text, or that of the generated loops.
#[derive(Clone)]
pub(crate) enum Procedure {
    Read(Rc<Reading>, usize),
    Generated(Rc<Cfg>),
}

impl std::ops::Deref for Procedure {
    type Target = Cfg;

    fn deref(&self) -> &Cfg {
        match self {
            Procedure::Read(reading, index) => &reading.procedures[*index],
            Procedure::Generated(cfg) => cfg,
        }
    }
}

impl Session {
    pub fn procedures(&mut self) -> Result<Vec<Procedure>> {
        let reading = self.sound_reading()?;
        let mut all =
            Vec::from_iter((0..reading.procedures.len()).map(|index| Procedure::Read(reading.clone(), index)));
        if !reading.scops.is_empty() && (all.is_empty() || self.is_transformed()) {
            match self.generated_cfg() {
                Ok(cfg) => all.insert(0, Procedure::Generated(cfg)),
                Err(failure) if all.is_empty() || matches!(failure, Failure::Located(..)) => return Err(failure),
                Err(_) => {}
            }
        }
        Ok(all)
    }

    /// The procedure of that name. Without one: the generated loops, the home of the chosen scop, or the first.
    pub fn procedure(&mut self, name: Option<&str>) -> Result<Option<Procedure>> {
        let procedures = self.procedures()?;
        let generated = procedures.iter().position(|procedure| !is_from_text(procedure));
        let chosen = name.and_then(|name| find(&procedures, name)).or(generated);
        let chosen = chosen.or_else(|| self.home_of_scop(&procedures));
        Ok(procedures.into_iter().nth(chosen.unwrap_or(0)))
    }

    fn home_of_scop(&mut self, procedures: &[Procedure]) -> Option<usize> {
        let reading = self.reading();
        let scop = reading.scops.get(self.input().region)?.span;
        let holds_scop = |procedure: &Procedure| {
            let mut spans = procedure.blocks.iter().filter_map(|block| block.span);
            is_from_text(procedure) && spans.any(|span| span.start < scop.end && scop.start < span.end)
        };
        procedures.iter().position(holds_scop)
    }

    /// Refuses a name that no procedure has. The page instead falls back, since the text may have been edited.
    pub fn check_procedure(&mut self, name: &str) -> Result<()> {
        const MOST_LISTED: usize = 12;
        let procedures = self.procedures()?;
        if find(&procedures, name).is_some() {
            return Ok(());
        }
        let mut names: Vec<_> = procedures.iter().take(MOST_LISTED).map(|procedure| procedure.name.as_str()).collect();
        names.extend((procedures.len() > MOST_LISTED).then_some("…"));
        let known = if names.is_empty() { "none".to_string() } else { names.join(", ") };
        Err(Failure::refused(format!("there is no procedure `{name}`; the input has {known}")))
    }

    fn procedure_titles(&mut self) -> Result<Rc<Vec<(String, String)>>> {
        self.memo(Depends::Schedule, |session| {
            let procedures = session.procedures()?;
            let titled = |procedure: &Procedure| {
                let mut title = demangled(&procedure.name, true).into_owned();
                if procedures.len() > 1 && is_from_text(procedure) && !procedure.is_foreign {
                    match CfgAnalysis::new(procedure).count_loops(crate::cfg::LoopKind::Natural) {
                        0 => {}
                        loops => title += &format!(" · {}", counted(loops, "loop")),
                    }
                }
                (procedure.name.clone(), title)
            };
            Ok(procedures.iter().map(titled).collect())
        })
    }

    pub fn analysis(&mut self, procedure: &Procedure) -> Result<Rc<CfgAnalysis>> {
        self.memo_by(Depends::Schedule, &(&procedure.name, is_from_text(procedure)), |_| {
            Ok(CfgAnalysis::new(procedure))
        })
    }

    pub fn cfg_figure(&mut self, procedure: &Procedure, settings: &CfgSettings) -> Result<CfgFigure> {
        CfgFigure::new(procedure, &*self.analysis(procedure)?, settings).map_err(|TooTangled| {
            Failure::refused(format!("{} has too many edges through too many nested loops to be drawn", procedure.name))
        })
    }
}

/// Takes the name as written, demangled, or demangled without its parameters.
fn find(procedures: &[Procedure], name: &str) -> Option<usize> {
    let is_demangled =
        |procedure: &Procedure| [true, false].iter().any(|&long| demangled(&procedure.name, long) == name);
    procedures.iter().position(|procedure| procedure.name == name).or_else(|| procedures.iter().position(is_demangled))
}

/// One procedure, laid out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ControlFlow {
    pub procedure: Option<String>,
    pub settings: CfgSettings,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Drawing {
    /// Each procedure's name, and its name for people. Among several, that also tells how many loops it has.
    pub procedures: Vec<(String, String)>,
    pub figure: Rc<CfgFigure>,
}

impl ControlFlow {
    pub fn of(document: &Document) -> ControlFlow {
        ControlFlow { procedure: document.view.procedure.clone(), settings: document.view.cfg.clone() }
    }
}

impl Query for ControlFlow {
    type Answer = Drawing;
    const LANE: Lane = Lane::Picture;
    const DEPENDS: Depends = Depends::Schedule;

    fn answer(&self, session: &mut Session) -> Result<Drawing> {
        let Some(procedure) = session.procedure(self.procedure.as_deref())? else {
            return Ok(Drawing { procedures: Vec::new(), figure: Rc::default() });
        };
        let procedures = session.procedures()?;
        let mut figure = session.cfg_figure(&procedure, &self.settings)?;
        // Each scop numbers its statements from the start, so those of another function are other statements.
        let home = session.home_of_scop(&procedures).map(|home| &procedures[home].name);
        if is_from_text(&procedure) && home != Some(&procedure.name) {
            figure.forget_statements();
        }
        Ok(Drawing { procedures: session.procedure_titles()?.to_vec(), figure: Rc::new(figure) })
    }
}

fn is_from_text(procedure: &Procedure) -> bool {
    matches!(procedure, Procedure::Read(..))
}

/// The picture that the page shows for a document.
pub(crate) fn picture(session: &mut Session, document: &Document) -> Result<CfgPicture> {
    if let Some(name) = &document.view.procedure {
        session.check_procedure(name)?;
    }
    let figure = ControlFlow::of(document).answer(session)?.figure;
    let facts = BlockFacts::of(&figure, document).map(|question| question.answer(session)).transpose()?;
    Ok(CfgPicture::new(figure, facts.map_or_else(Marks::default, |facts| facts.marks())))
}

//! The control-flow graphs of a document, and their pictures.

mod facts;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::text::demangled;
use super::figure::{CfgFigure, CfgPicture, CfgSettings, Marks, TooTangled};
use crate::analysis::code::generated_cfg;
use crate::analysis::program::reading;
use crate::analysis::program::sound_reading;
use crate::analysis::schedule::is_transformed;
use crate::cfg::{Cfg, CfgAnalysis};
use crate::explain::words::counted;
use crate::read::Reading;
use crate::session::{Lane, Query, Refusal, Result, Session};
use crate::views::Focus;

pub(crate) use facts::{BlockFacts, Facts, Find, Mention, Outline, OutlineKind, OutlineRow};

/// A graph from the text, or that of the generated loops.
#[derive(Clone)]
pub(crate) enum Procedure {
    Read(Rc<Reading>, usize),
    Generated(Rc<Cfg>),
}

/// Graphs are compared by address, which is enough for a key of the cache.
impl PartialEq for Procedure {
    fn eq(&self, other: &Procedure) -> bool {
        std::ptr::eq::<Cfg>(&**self, &**other)
    }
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

pub(crate) fn procedures(session: &Session) -> Result<Vec<Procedure>> {
    let reading = sound_reading(session)?;
    let mut all = Vec::from_iter((0..reading.procedures.len()).map(|index| Procedure::Read(reading.clone(), index)));
    if !reading.scops.is_empty() && (all.is_empty() || is_transformed(session)) {
        match generated_cfg(session) {
            Ok(cfg) => all.insert(0, Procedure::Generated(cfg)),
            Err(failure) if all.is_empty() || failure.origin().is_some() => return Err(failure),
            Err(_) => {}
        }
    }
    Ok(all)
}

/// The procedure of that name. Without one: the generated loops, the home of the chosen scop, or the first.
pub(crate) fn procedure(session: &Session, name: Option<&str>) -> Result<Option<Procedure>> {
    let procedures = self::procedures(session)?;
    let generated = procedures.iter().position(|procedure| !is_from_text(procedure));
    let chosen = name.and_then(|name| find(&procedures, name)).or(generated);
    let chosen = chosen.or_else(|| home_of_scop(session, &procedures));
    Ok(procedures.into_iter().nth(chosen.unwrap_or(0)))
}

fn home_of_scop(session: &Session, procedures: &[Procedure]) -> Option<usize> {
    let reading = reading(session);
    let scop = reading.scops.get(session.region())?.span;
    let holds_scop = |procedure: &Procedure| {
        let mut spans = procedure.blocks.iter().filter_map(|block| block.span);
        is_from_text(procedure) && spans.any(|span| span.start < scop.end && scop.start < span.end)
    };
    procedures.iter().position(holds_scop)
}

/// Refuses a name that no procedure has. The page instead falls back, since the text may have been edited.
pub(crate) fn check_procedure(session: &Session, name: &str) -> Result<()> {
    let procedures = self::procedures(session)?;
    if find(&procedures, name).is_some() {
        return Ok(());
    }
    let procedures = procedures.iter().map(|procedure| procedure.name.clone()).collect();
    Err(Refusal::NoSuchProcedure { name: name.to_owned(), procedures }.into())
}

fn procedure_titles(session: &Session) -> Result<Rc<Vec<(String, String)>>> {
    session.cached(crate::budget::UNLIMITED, (), |session, ()| {
        let procedures = self::procedures(session)?;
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

pub(crate) fn analysis(session: &Session, procedure: &Procedure) -> Result<Rc<CfgAnalysis>> {
    session.cached(crate::budget::UNLIMITED, procedure.clone(), |_, procedure| Ok(CfgAnalysis::new(procedure)))
}

pub(crate) fn cfg_figure(session: &Session, procedure: &Procedure, settings: &CfgSettings) -> Result<CfgFigure> {
    CfgFigure::new(procedure, &*self::analysis(session, procedure)?, settings)
        .map_err(|TooTangled| Refusal::TooTangled(procedure.name.clone()).into())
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

impl Query for ControlFlow {
    type Answer = Drawing;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Drawing> {
        let Some(procedure) = self::procedure(session, self.procedure.as_deref())? else {
            return Ok(Drawing { procedures: Vec::new(), figure: Rc::default() });
        };
        let procedures = self::procedures(session)?;
        let mut figure = cfg_figure(session, &procedure, &self.settings)?;
        // Each scop numbers its statements from the start, so those of another function are other statements.
        let home = home_of_scop(session, &procedures).map(|home| &procedures[home].name);
        if is_from_text(&procedure) && home != Some(&procedure.name) {
            figure.forget_statements();
        }
        Ok(Drawing { procedures: procedure_titles(session)?.to_vec(), figure: Rc::new(figure) })
    }
}

fn is_from_text(procedure: &Procedure) -> bool {
    matches!(procedure, Procedure::Read(..))
}

/// The picture that the page shows for a document.
pub(crate) fn picture(
    session: &Session,
    procedure: Option<&str>,
    settings: &CfgSettings,
    focus: &Focus,
) -> Result<CfgPicture> {
    if let Some(name) = procedure {
        check_procedure(session, name)?;
    }
    let figure =
        ControlFlow { procedure: procedure.map(String::from), settings: settings.clone() }.answer(session)?.figure;
    let facts =
        BlockFacts::of(&figure, focus.selection.as_ref()).map(|question| question.answer(session)).transpose()?;
    Ok(CfgPicture::new(figure, facts.map_or_else(Marks::default, |facts| facts.marks())))
}

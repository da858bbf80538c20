//! The data flow and the SSA form of a procedure.

use std::rc::Rc;

use index_vec::IndexVec;

use super::procedures::{Procedure, analyse};
use crate::budget;
use crate::cfg::BlockId;
use crate::cfg::code::Code;
use crate::cfg::dataflow::{self, FlowAnalysis, Solution};
use crate::cfg::ssa::{PhiPlacement, place_phis};
use crate::read::{self, NoCode};
use crate::session::{Refusal, Result, Session};
use crate::source::LineIndex;

/// A step of the solver handles one member of one set, which takes a few nanoseconds and may keep four bytes.
pub(crate) const STEPS: u64 = 100_000_000;

pub(crate) fn code(session: &Session, procedure: &Procedure) -> Result<Rc<Code>> {
    let code = session.cached(budget::UNLIMITED, procedure.clone(), |_, cfg| {
        read::code(cfg).map_err(|cause| {
            let procedure = cfg.name.clone();
            match cause {
                NoCode::UnknownLanguage => Refusal::UnknownInstructions { procedure },
                NoCode::NoDeclarations => Refusal::NoDeclarations { procedure },
                NoCode::NotUnderstood(site) => {
                    let block = &cfg.blocks[site.block];
                    Refusal::UnknownInstruction { block: block.title().into(), line: block.lines[site.line].clone() }
                }
            }
            .into()
        })
    })?;
    Ok(Rc::clone(&*code))
}

pub(crate) fn solution(session: &Session, procedure: &Procedure, analysis: FlowAnalysis) -> Result<Rc<Solution>> {
    session.cached(STEPS, (procedure.clone(), analysis), |session, (cfg, analysis)| {
        Ok(dataflow::solve(cfg, &*analyse(session, cfg)?, &*code(session, cfg)?, *analysis)?)
    })
}

pub(crate) fn phi_placements(session: &Session, procedure: &Procedure) -> Result<Rc<Vec<PhiPlacement>>> {
    session.cached(STEPS, procedure.clone(), |session, cfg| {
        Ok(place_phis(cfg, &*analyse(session, cfg)?, &*code(session, cfg)?)?)
    })
}

/// The line and the column in the text of each line of each block. The lines of a DOT label have none.
pub(crate) type LinePositions = IndexVec<BlockId, Vec<(usize, usize)>>;

pub(crate) fn line_positions(lines: &LineIndex, procedure: &Procedure) -> LinePositions {
    procedure
        .blocks
        .iter()
        .map(|block| block.line_spans.iter().map(|span| lines.line_and_column(*span)).collect())
        .collect()
}

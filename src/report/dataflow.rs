//! The JSON of the commands `dataflow`, `ssa` and `passes`. `docs/data-flow.md` and `docs/passes.md` describe each key.

use serde::Serialize;

use crate::analysis::dataflow::{code, line_positions, phi_placements, solution};
use crate::analysis::passes::{Version, versions};
use crate::analysis::procedures::{Procedure, analyse, is_called};
use crate::analysis::program::sound_reading;
use crate::cfg::dataflow::FlowAnalysis;
use crate::cfg::ssa::{SsaForm, rename};
use crate::explain::dataflow::{FactNames, phi_lines, renamed_lines};
use crate::session::{Result, Session};
use crate::source::LineIndex;

#[derive(Serialize)]
pub(crate) struct Report<T> {
    pub procedures: Vec<T>,
}

#[derive(Serialize)]
pub(crate) struct Nodes<T> {
    pub name: String,
    pub nodes: Vec<T>,
}

#[derive(Serialize)]
pub(crate) struct SetsReport {
    id: String,
    r#in: Vec<String>,
    out: Vec<String>,
    r#gen: Vec<String>,
    kill: Vec<String>,
}

/// Returns the text's own procedures, since generated loops have no instructions. If there are only those, they get the refusal.
pub(crate) fn analysed_procedures(session: &Session, version: &Version) -> Result<Vec<Procedure>> {
    let mut procedures = versions(session, version)?;
    if procedures.len() > 1 {
        procedures.retain(|procedure| !procedure.is_generated());
    }
    Ok(procedures)
}

pub(crate) fn dataflow(
    session: &Session,
    version: &Version,
    analysis: FlowAnalysis,
) -> Result<Report<Nodes<SetsReport>>> {
    let lines = LineIndex::new(session.text());
    let report = |cfg: &Procedure| {
        let solution = solution(session, cfg, analysis)?;
        let names = FactNames::new(cfg, &*code(session, cfg)?, &solution, &line_positions(&lines, cfg), false);
        let nodes = cfg.blocks.iter_enumerated().map(|(id, block)| {
            let [[r#in, out], [r#gen, kill]] = [solution.sets(id), solution.effects[id].clone()]
                .map(|sets| sets.map(|set| names.of(&set).map(|it| it.1.into()).collect()));
            SetsReport { id: block.id.clone(), r#in, out, r#gen, kill }
        });
        Ok(Nodes { name: cfg.name.clone(), nodes: nodes.collect() })
    };
    Ok(Report { procedures: analysed_procedures(session, version)?.iter().map(report).collect::<Result<_>>()? })
}

#[derive(Serialize)]
pub(crate) struct SsaReport {
    id: String,
    #[serde(skip)]
    pub title: String,
    phis: Vec<String>,
    /// The renamed block, which starts with its φ-functions.
    pub lines: Vec<String>,
}

pub(crate) fn ssa(session: &Session, version: &Version, form: SsaForm) -> Result<Report<Nodes<SsaReport>>> {
    let report = |cfg: &Procedure| {
        let (code, placements) = (code(session, cfg)?, phi_placements(session, cfg)?);
        let phis = placements.iter().filter(|phi| phi.is_in(form)).map(|phi| (phi.block, phi.variable));
        let renamed = rename(cfg, &*analyse(session, cfg)?, &code, phis);
        let nodes = cfg.blocks.iter().zip(&renamed).zip(&code.blocks).map(|((block, renamed), own)| SsaReport {
            id: block.id.clone(),
            title: block.title().into(),
            phis: renamed.phis.iter().map(|phi| code.name(phi.variable).into()).collect(),
            lines: [phi_lines(cfg, &code, renamed), renamed_lines(&block.lines, &own.spelt_out, &code, renamed)]
                .concat(),
        });
        Ok(Nodes { name: cfg.name.clone(), nodes: nodes.collect() })
    };
    Ok(Report { procedures: analysed_procedures(session, version)?.iter().map(report).collect::<Result<_>>()? })
}

#[derive(Serialize)]
pub(crate) struct TimelineReport {
    pub name: String,
    pub passes: Vec<PassReport>,
}

#[derive(Serialize)]
pub(crate) struct PassReport {
    pub name: String,
    pub changed: bool,
}

/// A text without dumps has its procedures listed with no passes.
pub(crate) fn passes(session: &Session, name: Option<&str>) -> Result<Report<TimelineReport>> {
    let reading = sound_reading(session)?;
    let chosen =
        reading.timelines.iter().filter(|it| name.is_none_or(|name| it.name == name || is_called(&it.name, name)));
    let mut procedures =
        Vec::from_iter(chosen.map(|timeline| {
            TimelineReport {
                name: timeline.name.clone(),
                passes: timeline
                    .dumps
                    .iter()
                    .map(|dump| PassReport { name: dump.pass.clone(), changed: dump.is_changed })
                    .collect(),
            }
        }));
    if procedures.is_empty() {
        let all = versions(session, &Version { procedure: name.map(String::from), pass: None })?;
        procedures.extend(all.iter().map(|cfg| TimelineReport { name: cfg.name.clone(), passes: Vec::new() }));
    }
    Ok(Report { procedures })
}

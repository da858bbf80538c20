//! Makes the figure that the settings ask for.

use std::rc::Rc;

use itertools::Itertools;

use super::figure::CfgFigure;
use super::figure::sheet::Sheet;
use super::lenses::sets::NamedSolution;
use super::lenses::{changes, sets, ssa, trees};
use super::settings::{CfgSettings, Lens};
use super::timeline::history;
use crate::analysis::dataflow::{code, phi_placements};
use crate::analysis::passes::{DumpId, drawn_version, dump_of, dumped_procedure};
use crate::analysis::procedures::{Procedure, analyse};
use crate::analysis::program::sound_reading;
use crate::budget;
use crate::cfg::BlockId;
use crate::cfg::comparison::Comparison;
use crate::cfg::text::demangled;
use crate::explain;
use crate::layout::TooTangled;
use crate::session::{Refusal, Result, Session};

pub(crate) fn lay_out(session: &Session, procedure: &Procedure, settings: &CfgSettings) -> Result<CfgFigure> {
    // The other views of a scop leave only a narrow panel for its graph.
    let is_narrow = settings.is_narrow
        || settings.lens == Lens::Graph && procedure.blocks.iter().any(|it| !it.statements.is_empty());
    let settings =
        &CfgSettings { is_narrow, merge_chains: settings.merge_chains && !settings.lens.is_tree(), ..settings.clone() };
    let analysis = analyse(session, procedure)?;
    let mut sheet = Sheet::new(procedure, &analysis, settings);
    match settings.lens {
        Lens::Graph => write_changes(session, procedure, &mut sheet, settings)?,
        Lens::Ssa => {
            ssa::write(&mut sheet, &*code(session, procedure)?, &phi_placements(session, procedure)?, settings)
        }
        lens => match lens.analysis() {
            Some(analysis) => {
                sets::write(&mut sheet, &NamedSolution::new(session, procedure, analysis)?, analysis, settings)
            }
            None => trees::tree(&mut sheet, &picture_order(session, procedure)?, lens == Lens::PostDominators),
        },
    }
    CfgFigure::new(sheet, settings).map_err(|TooTangled| Refusal::TooTangled(procedure.name.clone()).into())
}

/// Compares the procedure with the graph that the user has chosen, or else with its previous dump.
fn write_changes(session: &Session, procedure: &Procedure, sheet: &mut Sheet, settings: &CfgSettings) -> Result<()> {
    let reading = sound_reading(session)?;
    let name = |cfg: &Procedure| match dump_of(&reading, cfg)
        .filter(|id| reading.timelines[id.timeline].dumps.len() > 1)
    {
        Some(id) => format!("{} after {}", demangled(&cfg.name), reading.timelines[id.timeline].dumps[id.pass].pass),
        None => demangled(&cfg.name).into_owned(),
    };
    let mut compare_with = |old: &Procedure| {
        let comparison = Comparison::new(old, procedure);
        changes::write(sheet, old, &comparison, settings);
        explain::passes::tally(&comparison.tally)
    };
    if let Some(against) = &settings.against {
        let old = drawn_version(session, against)?;
        sheet.caption.changes = Some(format!("Compared with {}. {}", name(&old), compare_with(&old)));
    } else if let Some(id) =
        settings.pass.filter(|_| !settings.hides_changes).and_then(|_| dump_of(&reading, procedure))
    {
        let dump = &reading.timelines[id.timeline].dumps[id.pass];
        let tally = compare_with(&dumped_procedure(session, DumpId { pass: id.pass.saturating_sub(1), ..id })?);
        sheet.caption.title = format!("After {}, the control flow", dump.pass);
        sheet.caption.changes = Some(match id.pass {
            0 => "This is the first dump.".into(),
            _ if !dump.is_changed => "This pass has changed nothing.".into(),
            _ => tally,
        });
        let history = history(session, id.timeline, settings)?;
        // The blocks of a dump that has changed nothing may stand in another order.
        let places = history.places.iter().find(|(pass, _)| *pass == id.pass);
        for (block, place) in sheet.blocks.iter_mut().zip(places.iter().flat_map(|it| &it.1)) {
            (block.least_size, block.is_mirrored) = (place.size, place.is_mirrored);
        }
    }
    Ok(())
}

/// Returns all blocks as the graph shows them: from top to bottom, and then from left to right.
pub(crate) fn picture_order(session: &Session, procedure: &Procedure) -> Result<Rc<Vec<BlockId>>> {
    session.cached(budget::UNLIMITED, procedure.clone(), |session, procedure| {
        let figure = lay_out(session, procedure, &CfgSettings::default()).ok();
        let place = |block: &BlockId| figure.as_ref().map(|figure| figure.nodes[figure.blocks[*block].node].area);
        Ok(procedure
            .blocks
            .indices()
            .sorted_by_key(|block| place(block).map(|area| (area.y as i32, area.x as i32)))
            .collect())
    })
}

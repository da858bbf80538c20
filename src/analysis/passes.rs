//! A procedure as it was after one of a compiler's passes.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::procedures::{Procedure, is_called, named_or_all_procedures, named_procedure, shown_procedure};
use super::program::sound_reading;
use crate::budget;
use crate::cfg::Cfg;
use crate::read::{self, Reading};
use crate::session::{Failure, Origin, Refusal, Result, Session};

/// Names one graph of the input. Links store it.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Version {
    /// With a pass, this is the name of a timeline. `None` leaves the choice to [`shown_procedure`].
    pub procedure: Option<String>,
    pub pass: Option<usize>,
}

/// A position among [`Reading::timelines`], and one among that timeline's dumps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DumpId {
    pub timeline: usize,
    pub pass: usize,
}

fn timeline_named(reading: &Reading, name: &str) -> Option<usize> {
    let position = |is_it: &dyn Fn(&str) -> bool| reading.timelines.iter().position(|timeline| is_it(&timeline.name));
    position(&|own| own == name).or_else(|| position(&|own| is_called(own, name)))
}

/// Returns the dump that a graph of the text was read from.
pub(crate) fn dump_of(reading: &Reading, cfg: &Cfg) -> Option<DumpId> {
    let span = cfg.first_span()?;
    reading.timelines.iter().enumerate().find_map(|(timeline, own)| {
        Some(DumpId { timeline, pass: own.dumps.iter().position(|dump| dump.holds(span))? })
    })
}

pub(crate) fn dumped_procedure(session: &Session, id: DumpId) -> Result<Procedure> {
    let cfg = session.cached(budget::UNLIMITED, id, |session, &id| read_dump(&*sound_reading(session)?, id))?;
    Ok(Procedure::Dumped(cfg))
}

/// Unlike [`dumped_procedure`], this keeps nothing in the cache.
pub(crate) fn read_dump(reading: &Reading, DumpId { timeline, pass }: DumpId) -> Result<Cfg> {
    let timeline = &reading.timelines[timeline];
    read::dumped_graph(&timeline.dumps[pass], &timeline.name).map_err(|error| Failure::Syntax(Origin::Text, error))
}

/// Returns the graph to show. An edit may have removed the procedure or the pass, and then the nearest is shown.
pub(crate) fn shown_version(session: &Session, version: &Version) -> Result<Option<Procedure>> {
    let (reading, name) = (sound_reading(session)?, version.procedure.as_deref());
    let timeline =
        name.map_or(Some(0), |name| timeline_named(&reading, name)).filter(|_| !reading.timelines.is_empty());
    match timeline.zip(version.pass) {
        Some((timeline, pass)) => {
            let pass = pass.min(reading.timelines[timeline].dumps.len() - 1);
            dumped_procedure(session, DumpId { timeline, pass }).map(Some)
        }
        None => shown_procedure(session, name),
    }
}

/// Returns the graph that [`shown_version`] does, and refuses if there is none.
pub(crate) fn drawn_version(session: &Session, version: &Version) -> Result<Procedure> {
    shown_version(session, version)?.ok_or(Refusal::NoBlocks.into())
}

/// Returns the procedure of this name, or all if there is no name. With a pass, those with too few are left out. It refuses
/// if that leaves none.
pub(crate) fn versions(session: &Session, Version { procedure, pass }: &Version) -> Result<Vec<Procedure>> {
    let Some(pass) = *pass else { return named_or_all_procedures(session, procedure.as_deref()) };
    let reading = sound_reading(session)?;
    let chosen = match procedure {
        Some(name) => timeline_named(&reading, name)
            .map_or_else(|| named_procedure(session, name).map(|_| 0..0), |it| Ok(it..it + 1))?,
        None => 0..reading.timelines.len(),
    };
    let length = |timeline: &usize| reading.timelines[*timeline].dumps.len();
    let passes = chosen.clone().map(|timeline| length(&timeline)).max().unwrap_or(0);
    if pass >= passes {
        return Err(Refusal::NoSuchPass { pass, passes }.into());
    }
    let read = |timeline| Ok(Procedure::Dumped(Rc::new(read_dump(&reading, DumpId { timeline, pass })?)));
    chosen.filter(|timeline| pass < length(timeline)).map(read).collect()
}

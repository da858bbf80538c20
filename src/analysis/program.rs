//! The text as it was read, and the chosen region of it.

use std::rc::Rc;

use index_vec::IndexVec;

use crate::budget::UNLIMITED;
use crate::read::{self, Reading};
use crate::scop::{ArrayId, Scop, StmtId};
use crate::session::{Failure, Origin, Refusal, Result, Session};
use crate::source::Severity;

/// Returns what came of reading the text, errors included.
pub(crate) fn reading(session: &Session) -> Rc<Reading> {
    // The readers set their own limits, so that running out is reported at a place in the text.
    session.cached(UNLIMITED, (), |session, ()| Ok(read::read(session.text()))).unwrap_or_default()
}

/// Returns the reading, or fails with its first error.
pub(crate) fn sound_reading(session: &Session) -> Result<Rc<Reading>> {
    let reading = reading(session);
    match reading.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(error) => Err(Failure::Syntax(Origin::Text, error.clone())),
        None => Ok(reading),
    }
}

/// Returns the chosen region, with the schedule that the text gives it.
pub(crate) fn source_scop(session: &Session) -> Result<Rc<Scop>> {
    session.cached(0, (), |session, ()| {
        let (reading, region) = (sound_reading(session)?, session.region());
        match (reading.scops.get(region), reading.scops.len()) {
            (Some(scop), _) => Ok(scop.clone()),
            (None, 0) => Err(Refusal::NoProgram.into()),
            (None, regions) => Err(Refusal::NoSuchRegion { region, regions }.into()),
        }
    })
}

/// Tells for each statement whether pictures show it. Bookkeeping statements are shown only on request.
pub(crate) fn shown_statements(scop: &Scop, bookkeeping: bool) -> IndexVec<StmtId, bool> {
    scop.statements.iter().map(|statement| bookkeeping || !statement.is_bookkeeping()).collect()
}

/// Returns the names of the arrays as a programmer writes them.
pub(crate) fn array_names(scop: &Scop, arrays: &[ArrayId]) -> Vec<String> {
    arrays.iter().map(|&array| scop.arrays[array].display_name()).collect()
}

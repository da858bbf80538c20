//! The text as it was read, and the chosen region of it.

use std::rc::Rc;

use index_vec::IndexVec;

use crate::budget::UNLIMITED;
use crate::read::{self, Format, Reading};
use crate::scop::extract::{Reach, Request};
use crate::scop::{ArrayId, Scop, StmtId};
use crate::session::{Failure, Origin, Refusal, Result, Session};
use crate::source::{Diagnostic, Severity, Span};

/// Returns what came of reading the text, errors included.
pub(crate) fn reading(session: &Session) -> Rc<Reading> {
    let full = reading_with(session, Reach::Specialised);
    if !session.has_basic_regions() || full.format != Format::C {
        return full;
    }
    let basic = reading_with(session, Reach::Basic);
    let span = |reading: &Reading| reading.scops.get(session.region()).map(|scop| scop.span);
    if span(&basic).is_none() || span(&basic) == span(&full) { full } else { basic }
}

fn reading_with(session: &Session, reach: Reach) -> Rc<Reading> {
    // The readers set their own limits, so that running out is reported at a place in the text.
    let reading = session.cached(UNLIMITED, reach, |session, &reach| {
        let mut reading =
            read::read_with(session.text(), session.language(), Request { reach, ..Request::PROVISIONAL });
        let message = "this document was saved when fewer kinds of loop were read; edit the text to have them all read";
        reading.diagnostics.extend((reach == Reach::Basic).then(|| Diagnostic::note(Span::default(), message)));
        Ok(reading)
    });
    reading.unwrap_or_default()
}

/// Returns the reading, or fails with its first error.
pub(crate) fn sound_reading(session: &Session) -> Result<Rc<Reading>> {
    let reading = reading(session);
    match reading.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
        Some(error) => Err(Failure::Syntax(Origin::Text, error.clone())),
        None => Ok(reading),
    }
}

/// Returns the chosen region as the reader modelled it, without knowing the values of the parameters.
pub(crate) fn first_scop(session: &Session) -> Result<Rc<Scop>> {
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

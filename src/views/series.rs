//! Gives each statement a series, which is the number that picks its colour and its marker in every view.

use crate::scop::Scop;

/// Returns the series of each statement. The user's own statements are numbered before the bookkeeping ones, so that
/// they get the most distinct colours, and keep them whether or not bookkeeping is shown.
pub(crate) fn all_series(scop: &Scop) -> Vec<u16> {
    let computations = scop.statements.iter().filter(|statement| !statement.is_bookkeeping()).count();
    let mut next = [0, computations];
    let series = scop.statements.iter().map(|statement| {
        let counter = &mut next[usize::from(statement.is_bookkeeping())];
        *counter += 1;
        (*counter - 1) as u16
    });
    series.collect()
}

pub(crate) fn series_of(scop: &Scop, name: &str) -> u16 {
    scop.statements.iter().position(|statement| statement.name == name).map_or(0, |index| all_series(scop)[index])
}

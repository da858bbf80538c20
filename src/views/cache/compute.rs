//! The chart of cache misses before and after the steps.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::{CacheFigure, Misses};
use crate::analysis::cache::{CacheSettings, MissComparison, at_cache_size, compare_misses};
use crate::analysis::model::source_scop;
use crate::analysis::runs::sequential_run;
use crate::analysis::scaling::at_picture_size;
use crate::explain;
use crate::session::{Lane, Query, Result, Session};

/// A longer simulation would keep the proofs waiting, so it starts only when the user asks for it.
const MOST_STEPS_UNASKED: u64 = 5_000_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CacheMisses {
    pub settings: CacheSettings,
    /// The length of a long run that the user has agreed to wait for.
    pub agreed_steps: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Simulated {
    Chart(Rc<CacheFigure>),
    /// The run has this many steps, and has not been simulated.
    Long(u64),
}

impl Query for CacheMisses {
    type Answer = Simulated;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Simulated> {
        Ok(match at_picture_size(session, |session| sequential_run(session, false))?.len() {
            steps if steps > MOST_STEPS_UNASKED.max(self.agreed_steps) => Simulated::Long(steps),
            _ => Simulated::Chart(Rc::new(figure(session, self.settings)?)),
        })
    }
}

pub(crate) fn figure(session: &Session, settings: CacheSettings) -> Result<CacheFigure> {
    at_cache_size(session, settings, |session, moved| chart(session, settings, moved))
}

fn chart(session: &Session, settings: CacheSettings, moved: &[(String, i64)]) -> Result<CacheFigure> {
    let (scop, MissComparison { before, after, model }) = (source_scop(session)?, compare_misses(session, settings)?);
    let arrays = before.iter_enumerated().filter(|(_, tally)| tally.accesses > 0).map(|(array, tally)| Misses {
        name: scop.arrays[array].display_name(),
        accesses: tally.accesses,
        before: tally.misses,
        after: after.as_ref().map(|after| after[array].misses),
    });
    let notes = explain::memory::larger_size(moved) + &explain::memory::cache_model(&model);
    Ok(CacheFigure { arrays: arrays.collect(), notes })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    #[test]
    fn with_the_default_cache_tiling_cuts_the_misses_of_matrix_multiplication() {
        for size in [None, Some(8), Some(12), Some(16), Some(20)] {
            let mut document = Document::new(include_str!("../../../www/examples/matrix-multiplication.c"));
            document.parameters.extend(size.map(|size| ("N".into(), size)));
            document.steps = "tile i 4 j 4 k 4".into();
            let chart = figure(&Session::new(&document), CacheSettings::default()).unwrap();
            let sum = |part: fn(&Misses) -> u64| chart.arrays.iter().map(part).sum::<u64>();
            let (before, after) = (sum(|array| array.before), sum(|array| array.after.unwrap()));
            assert!(4 * after <= 3 * before, "N = {size:?}: {before} misses became {after}");
        }
    }

    #[test]
    fn arrays_of_a_few_lines_are_simulated_larger_until_a_slider_moves() {
        let text =
            "for (i = 0; i < l; i++) for (k = 0; k < m; k++) for (j = 0; j < n; j++) C[i][j] += A[i][k] * B[k][j];";
        let mut document = Document { steps: "tile i 4 k 4 j 4".into(), ..Document::new(text) };
        let chart = figure(&Session::new(&document), CacheSettings::default()).unwrap();
        assert!(chart.notes.contains("l = 16"), "{:?}", chart.notes);
        assert!(chart.arrays.iter().any(|array| 3 * array.after.unwrap() < array.before));
        document.parameters.insert("l".into(), 5);
        assert!(!figure(&Session::new(&document), CacheSettings::default()).unwrap().notes.contains("16"));
    }
}

//! The cache misses of one array, and how they are put into words.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::explain::words::number;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Misses {
    pub name: String,
    pub accesses: u64,
    /// The misses under the source's own schedule.
    pub before: u64,
    /// The misses under the transformed or pasted schedule, if there is one.
    pub after: Option<u64>,
}

impl Misses {
    /// Describes the change from `before` to `after`, such as `−52%`. Rounding never hides a change, and never claims
    /// that all misses are gone.
    pub(super) fn change(&self) -> Option<String> {
        let (before, after) = (self.before, self.after?);
        let percent = (200 * after.abs_diff(before) + before) / (2 * before).max(1);
        Some(match (after.cmp(&before), percent) {
            (Ordering::Equal, _) => "same".to_owned(),
            (order, 0) => format!("under 1% {}", if order.is_lt() { "fewer" } else { "more" }),
            (order, percent) if order.is_lt() => format!("−{}%", percent.min(99)),
            (_, percent) => format!("+{percent}%"),
        })
    }

    pub(super) fn in_words(&self) -> String {
        let (before, accesses) = (number(self.before as f64), number(self.accesses as f64));
        match self.after.zip(self.change()) {
            Some((after, change)) => {
                format!("{before} → {} misses ({change}) in {accesses} accesses", number(after as f64))
            }
            None => format!("{before} misses in {accesses} accesses"),
        }
    }

    /// Adds up the counts of several arrays under a new name.
    pub(super) fn total(name: String, arrays: &[Misses]) -> Misses {
        let sum = |part: fn(&Misses) -> u64| arrays.iter().map(part).sum();
        let after = arrays.iter().map(|array| array.after).sum();
        Misses { name, accesses: sum(|array| array.accesses), before: sum(|array| array.before), after }
    }

    /// Returns the larger of the two counts of misses.
    pub(super) fn most(&self) -> u64 {
        self.before.max(self.after.unwrap_or(0))
    }
}

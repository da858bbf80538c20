//! What a verdict takes for granted, in words.

use itertools::Itertools;

use super::badge::{Badge, Tone};
use super::words::listed_in_full;
use crate::analysis::assumptions::Assumptions;

/// A longer proviso would crowd the row, and stands only in the reason.
const LONGEST_PROVISO: usize = 24;

/// Adds the assumptions to a verdict: the values for which it holds to its text, and all of them to its reason.
pub(super) fn qualified(mut badge: Badge, assumptions: &Assumptions) -> Badge {
    let Assumptions { proviso, condition, apart, rows_apart, pure } = assumptions;
    if let Some(proviso) = proviso {
        let is_short = proviso.chars().count() <= LONGEST_PROVISO;
        badge.text += &if is_short { format!(" if {proviso}") } else { " for some values".into() };
        badge.tone = if badge.tone == Tone::Good { Tone::Caution } else { badge.tone };
    }
    badge.reason.extend(condition.iter().map(|condition| format!(" This holds if {condition}.")));
    let touch = if pure.len() == 1 { "touches nothing but its" } else { "touch nothing but their" };
    let clauses = [
        (apart, format!("{} do not overlap", listed_in_full(apart))),
        (rows_apart, format!("the rows of {} do not overlap", listed_in_full(rows_apart))),
        (pure, format!("{} {touch} arguments", listed_in_full(pure))),
    ];
    let clauses =
        clauses.into_iter().filter(|(names, _)| !names.is_empty()).map(|(_, clause)| clause).join(", and that ");
    badge.reason.extend((!clauses.is_empty()).then(|| format!(" It is assumed that {clauses}.")));
    badge
}

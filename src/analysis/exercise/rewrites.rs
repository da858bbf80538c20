//! Whether a program that was rewritten by hand computes the same, and does what was asked.

use super::goals;
use super::outcome::{Mistake, Outcome, Unreadable};
use super::task::Aim;
use crate::analysis::cache::CacheSettings;
use crate::analysis::equivalence::{self, Values, compare};
use crate::analysis::program::first_scop;
use crate::session::{Failure, Origin, Result, Session};

const LEAST_SHOWN: i64 = 5;

/// Compares a text with the program as written or, given a `script`, as that transforms it.
fn compared(session: &Session, rewrite: &str, script: &str) -> Result<Outcome> {
    first_scop(session)?;
    if session.text().split_whitespace().eq(rewrite.split_whitespace()) {
        return Ok(Outcome::Unreadable(Unreadable::Unchanged));
    }
    // The sliders' values are left out, because a comparison keeps to the values that it is given.
    let outcome = compared_at(session, Values::new(), rewrite, script)?;
    // Most mistakes show at the smallest size, whose picture is a single dot. A larger example teaches more.
    let Outcome::Wrong(mistake) = &outcome else { return Ok(outcome) };
    let Some(values) = mistake.values().filter(|values| values.values().any(|&value| value < LEAST_SHOWN)) else {
        return Ok(outcome);
    };
    let larger = compared_at(session, values.keys().cloned().zip(LEAST_SHOWN..).collect(), rewrite, script);
    Ok(larger.ok().filter(|larger| matches!(larger, Outcome::Wrong(_))).unwrap_or(outcome))
}

fn compared_at(session: &Session, values: Values, rewrite: &str, script: &str) -> Result<Outcome> {
    session.with_parameters(values, |session| {
        session.with_program(session.text().clone(), script, |original| {
            original.with_program(rewrite.into(), "", |other| {
                if let Err(Failure::Syntax(Origin::Text, error)) = first_scop(other) {
                    return Ok(Outcome::Unreadable(Unreadable::Program(error)));
                }
                let mut comparison = compare(original, other)?;
                Ok(match (&comparison.outcome, comparison.other_order.take()) {
                    (equivalence::Outcome::Different(_) | equivalence::Outcome::Unknown { .. }, _) => {
                        Mistake::Different(comparison).into()
                    }
                    (_, Some(order)) if !script.is_empty() => Mistake::OtherOrder(order).into(),
                    _ => Outcome::Equivalent(Box::new(comparison)),
                })
            })
        })
    })
}

pub(crate) fn check_rewrite(session: &Session, rewrite: &str) -> Result<Outcome> {
    compared(session, rewrite, "")
}

pub(super) fn mark(session: &Session, aim: &Aim, rewrite: &str, cache: CacheSettings) -> Result<Outcome> {
    let outcome = compared(session, rewrite, if let Aim::Steps(script) = aim { script } else { "" })?;
    let (Outcome::Equivalent(_), &Aim::Goal(goal)) = (&outcome, aim) else { return Ok(outcome) };
    Ok(match session.with_program(rewrite.into(), "", |other| goals::mark(other, goal, cache))? {
        Outcome::Right => outcome,
        missed => missed,
    })
}

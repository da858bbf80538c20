//! The verdict on a schedule in words.

use super::assumptions::qualified;
use super::badge::{Badge, Tone};
use super::pairs::need;
use super::words::listed_in_full;
use crate::analysis::legality::{LegalityVerdict, PrivateVariable, Violation};
use crate::session::Failure;

/// Returns the verdict in a word or three, for the margin of the script.
pub(crate) fn headline(verdict: &LegalityVerdict) -> &'static str {
    match verdict {
        LegalityVerdict::Legal { .. } | LegalityVerdict::Provided { .. } => "legal",
        LegalityVerdict::Illegal(violation) if violation.pair.may => "may be illegal",
        LegalityVerdict::Illegal(_) => "illegal",
        LegalityVerdict::Unknown(_) => "unknown",
    }
}

pub(crate) fn badge(verdict: &LegalityVerdict) -> Badge {
    let (tone, reason) = match verdict {
        LegalityVerdict::Legal { has_parameters, assumptions } => {
            let always =
                if *has_parameters && assumptions.condition.is_none() { ", for all parameter values" } else { "" };
            let reason = format!("Every dependence is kept in order{always}.");
            return qualified(Badge { text: headline(verdict).to_owned(), tone: Tone::Good, reason }, assumptions);
        }
        LegalityVerdict::Provided { private, reassociated, assumptions } => {
            return qualified(provided(private, reassociated), assumptions);
        }
        LegalityVerdict::Illegal(violation) => (Tone::Bad, counterexample(violation)),
        LegalityVerdict::Unknown(Failure::Unknown) => {
            (Tone::Plain, "No proof and no counterexample was found within the work budget.".to_owned())
        }
        LegalityVerdict::Unknown(failure) => (Tone::Plain, format!("The schedule cannot be checked, as {failure}.")),
    };
    Badge { text: headline(verdict).to_owned(), tone, reason }
}

fn provided(private: &[PrivateVariable], reassociated: &[String]) -> Badge {
    let names = listed_in_full(reassociated);
    let rounding = format!("The terms of {names} change places, as `reassociate` allows, so rounding may differ.");
    let Badge { text, tone, reason } = needs_private(private);
    match (private, reassociated) {
        (_, []) => Badge { text, tone, reason },
        ([], _) => Badge { text: "legal, up to rounding".into(), tone, reason: rounding },
        _ => Badge { text: format!("{text}, up to rounding"), tone, reason: format!("{reason} {rounding}") },
    }
}

fn needs_private(variables: &[PrivateVariable]) -> Badge {
    let names = listed_in_full(&Vec::from_iter(variables.iter().map(|variable| &variable.name)));
    let changed = Vec::from_iter(variables.iter().filter(|each| each.loses_last_value).map(|each| &each.name));
    let mut reason = format!("Only the reuse of {names} stands in the way, which copies avoid.");
    if !changed.is_empty() {
        reason += &format!(" What is left in {} after the loops may change.", listed_in_full(&changed));
    }
    let article = if variables.len() == 1 { "a " } else { "" };
    Badge { text: format!("legal, with {article}private {names}"), tone: Tone::Caution, reason }
}

fn counterexample(Violation { pair, is_tie, only_reorders_reductions }: &Violation) -> String {
    let when = if *is_tie { "at the same time" } else { "first" };
    let remark = match only_reorders_reductions {
        true => " Only the terms of a reduction change places, which the step `reassociate` allows.",
        false => "",
    };
    format!("{}; but now {} runs {when}.{remark}", need(pair), pair.sink)
}

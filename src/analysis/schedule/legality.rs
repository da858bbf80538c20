//! Whether the schedule is legal, in words and as JSON.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::analysis::Proof;
use super::{array_names, tree_of};
use crate::explain::words::listed_in_full;
use crate::scop::deps::{Instance, Pair};
use crate::scop::steps::{self, Legality};
use crate::session::{Failure, Lane, Query, Result, Session};
use crate::views::schedule::figure::{Badge, Tone};

/// Asks for the verdict after each step.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepVerdicts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Judged {
    /// The line of each step, from 1, with the verdict on the schedule after it.
    pub steps: Vec<(usize, Badge)>,
    pub verdict: Badge,
}

impl Query for StepVerdicts {
    type Answer = Judged;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &mut Session) -> Result<Judged> {
        session.scheduled()?;
        let mut steps = Vec::new();
        for (line, proof) in session.legality_by_step()?.iter() {
            steps.push((*line, session.badge_of(proof)));
        }
        let verdict = steps.last().map_or_else(|| session.legality_badge(), |(_, badge)| badge.clone());
        Ok(Judged { steps, verdict })
    }
}

impl Session {
    /// The verdict for people, "unknown" included.
    pub fn legality_badge(&mut self) -> Badge {
        let proof = self.legality();
        self.badge_of(&proof)
    }

    fn badge_of(&mut self, proof: &Proof) -> Badge {
        let told = proof.clone().and_then(|legality| {
            let violation = if legality.is_legal() { None } else { self.violation_of(&legality)? };
            Ok(badge(&legality, violation.as_ref()))
        });
        told.unwrap_or_else(|failure| {
            let reason = match failure {
                Failure::Unknown => "No proof and no counterexample was found within the work budget.".to_owned(),
                failure => format!("The schedule cannot be checked, as {failure}."),
            };
            Badge { text: "unknown".into(), tone: Tone::Plain, reason }
        })
    }

    /// The verdict, and the smallest pair out of order when every variable is one cell of memory.
    pub fn judged(&mut self) -> Result<(Badge, Option<Pair>)> {
        let legality = self.legality()?;
        let violation = self.violation_of(&legality)?;
        Ok((badge(&legality, violation.as_ref()), violation.map(|(pair, _)| pair)))
    }

    /// The answer of `check`.
    pub fn legality_json(&mut self) -> Result<Value> {
        let ((badge, violation), legality) = (self.judged()?, self.legality()?);
        Ok(json!({
            "legal": legality.is_strictly_legal(),
            "violation": violation.as_ref().map(pair_json),
            "private": private(&legality, false),
            "verdict": badge.text,
            "reason": badge.reason,
        }))
    }

    /// The answer of `transform`. Where the input does not say what it reads and writes, `legal` is null.
    pub fn transform_json(&mut self) -> Result<Value> {
        let schedule = tree_of(&*self.scheduled()?)?.to_string();
        let mut answer = match self.source_dependences() {
            Err(Failure::Refused(_)) => {
                let Badge { text, reason, .. } = self.legality_badge();
                json!({ "legal": null, "violation": null, "private": [], "verdict": text, "reason": reason })
            }
            _ => self.legality_json()?,
        };
        answer["schedule"] = schedule.into();
        answer["steps"] = steps::parse(&self.input().steps).0.iter().map(|(step, _)| step.to_string()).collect();
        Ok(answer)
    }
}

/// `violation` is the smallest pair out of order, and whether its ends tie.
fn badge(legality: &Legality, violation: Option<&(Pair, bool)>) -> Badge {
    let (private, changed) = (private(legality, false), private(legality, true));
    let (text, tone, reason) = match violation {
        Some((pair, is_tie)) if !legality.is_legal() => {
            let when = if *is_tie { "at the same time" } else { "first" };
            let text = if pair.may { "may be illegal" } else { "illegal" };
            let mut reason = format!("{}; but now {} runs {when}.", crate::explain::pairs::need(pair), pair.sink);
            if !is_tie && legality.only_reorders_reductions() {
                reason += " Only the terms of a reduction change places.";
            }
            (text.to_owned(), Tone::Bad, reason)
        }
        _ if private.is_empty() => {
            let always = if legality.scop().parameters.is_empty() { "" } else { ", for all parameter values" };
            ("legal".to_owned(), Tone::Good, format!("Every dependence is kept in order{always}."))
        }
        _ => {
            let mut reason =
                format!("Only the reuse of {} stands in the way, which copies avoid.", listed_in_full(&private));
            if !changed.is_empty() {
                reason += &format!(" What is left in {} after the loops may change.", listed_in_full(&changed));
            }
            let article = if private.len() == 1 { "a " } else { "" };
            (format!("legal, with {article}private {}", listed_in_full(&private)), Tone::Caution, reason)
        }
    };
    Badge { text, tone, reason }
}

/// The names of the variables that have to be private, or of only those whose last value that changes.
fn private(legality: &Legality, only_changed: bool) -> Vec<String> {
    let arrays = legality.private().filter(|(_, changes)| *changes || !only_changed).map(|(array, _)| array);
    array_names(legality.scop(), &Vec::from_iter(arrays))
}

pub(crate) fn pair_json(pair: &Pair) -> Value {
    let instance = |Instance { statement, point }: &Instance| {
        let mut entries = vec![Value::from(statement.as_str())];
        entries.extend(point.iter().copied().map(Value::from));
        entries
    };
    let mut parameters = json!({});
    pair.parameters.iter().for_each(|(name, value)| parameters[name] = Value::from(*value));
    json!({
        "kind": pair.kind,
        "source": instance(&pair.source),
        "sink": instance(&pair.sink),
        "parameters": parameters,
        "element": pair.element,
        "may": pair.may,
    })
}

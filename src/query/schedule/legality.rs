//! Whether the schedule is legal, in words and as JSON.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{array_names, tree_of};
use crate::figure::outline::{Badge, Tone};
use crate::figure::words::listed_in_full;
use crate::poly::budget;
use crate::query::{Failure, Input, Lane, Query, Result, Session};
use crate::scop::deps::{Instance, Pair};
use crate::scop::steps;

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
        let input = session.input().clone();
        let mut steps = Vec::new();
        for (_, span) in steps::parse(&input.steps).0 {
            session.set_input(Input { steps: input.steps[..span.end].to_owned(), ..input.clone() });
            steps.push((span.line_and_column(&input.steps).0, session.legality_badge()));
        }
        session.set_input(input);
        Ok(Judged { steps, verdict: session.legality_badge() })
    }
}

impl Session {
    /// The verdict for people, "unknown" included.
    pub fn legality_badge(&mut self) -> Badge {
        self.judged().map(|(badge, _)| badge).unwrap_or_else(|failure| {
            let reason = match failure {
                Failure::Unknown => "No proof and no counterexample was found within the work budget.".to_owned(),
                failure => format!("The schedule cannot be checked, as {failure}."),
            };
            Badge { text: "unknown".into(), tone: Tone::Plain, reason }
        })
    }

    /// The verdict, and the smallest pair out of order when every variable is one cell of memory.
    pub fn judged(&mut self) -> Result<(Badge, Option<Pair>)> {
        let (scop, legality, in_use) = (self.scop()?, self.legality()?, self.parameters()?);
        let violation = budget::within(budget::PROOF, || legality.violation(&in_use))?;
        let (private, changed) = (self.private(false)?, self.private(true)?);
        let (text, tone, reason) = match &violation {
            Some((pair, is_tie)) if !legality.is_legal() => {
                let when = if *is_tie { "at the same time" } else { "first" };
                let text = if pair.may { "may be illegal" } else { "illegal" };
                let mut reason = format!("{}; but now {} runs {when}.", pair.need(), pair.sink);
                if !is_tie && legality.only_reorders_reductions() {
                    reason += " Only the terms of a reduction change places.";
                }
                (text.to_owned(), Tone::Bad, reason)
            }
            _ if private.is_empty() => {
                let always = if scop.parameters.is_empty() { "" } else { ", for all parameter values" };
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
        Ok((Badge { text, tone, reason }, violation.map(|(pair, _)| pair)))
    }

    /// The names of the variables that have to be private, or of only those whose last value that changes.
    fn private(&mut self, only_changed: bool) -> Result<Vec<String>> {
        let legality = self.legality()?;
        let arrays = legality.private().filter(|(_, changes)| *changes || !only_changed).map(|(array, _)| array);
        Ok(array_names(&*self.scop()?, &Vec::from_iter(arrays)))
    }

    /// The answer of `check`.
    pub fn legality_json(&mut self) -> Result<Value> {
        let (badge, violation) = self.judged()?;
        Ok(json!({
            "legal": self.legality()?.is_strictly_legal(),
            "violation": violation.as_ref().map(pair_json),
            "private": self.private(false)?,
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

pub(super) fn pair_json(pair: &Pair) -> Value {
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

//! `loopscope compare`

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::input::Source;
use super::output::{Error, print};
use crate::analysis::equivalence::{Outcome, compare};
use crate::analysis::program::first_scop;
use crate::explain::equivalence::{element, sentences};
use crate::session::{Failure, Origin};
use crate::source::Diagnostic;

#[derive(Args)]
pub(super) struct Compare {
    #[command(flatten)]
    source: Source,

    /// The rewritten program
    other: PathBuf,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|original, _| {
            first_scop(original)?;
            // Each file reports the faults that lie in it, so one in the original has to be carried out of the other's turn.
            let mut fault_of_original = None;
            self.source.for_file(&self.other).with(|other, _| {
                let comparison = compare(original, other)?;
                let (lines, tried) = (sentences(&comparison), &comparison.tried);
                let difference = match &comparison.outcome {
                    Outcome::Unknown { statement, is_other } => {
                        let fault = Failure::Syntax(Origin::Text, Diagnostic::error(*statement, lines.concat()));
                        fault_of_original = (!is_other).then(|| fault.clone());
                        return if *is_other { Err(fault.into()) } else { Ok(()) };
                    }
                    Outcome::Different(difference) => Some(json!({"element": element(&difference.element), "parameters": tried.last()})),
                    Outcome::Same | Outcome::Reassociated => None,
                };
                let is_reassociated = matches!(comparison.outcome, Outcome::Reassociated);
                let answer = json!({"same": difference.is_none(), "reassociated": is_reassociated, "tried": tried, "difference": difference});
                print(|out| Ok(writeln!(out, "{}", if self.json { answer.to_string() } else { lines.join("\n") })?))
            })?;
            fault_of_original.map_or(Ok(()), |fault| Err(fault.into()))
        })
    }
}

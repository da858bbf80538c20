//! `loopscope check`

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::analysis::legality::{LegalityVerdict, legality_verdict};
use crate::{explain, report};

#[derive(Args)]
pub(super) struct Check {
    #[command(flatten)]
    source: Source,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Result<(), Error> {
        if self.source.schedule.is_none() && self.source.script.is_none() {
            return Err(Error::Usage("say what to check, with --schedule or --script".into()));
        }
        self.source.with(|session, _| {
            if self.json {
                return print_json(&report::legality::check(session)?);
            }
            let verdict = match legality_verdict(session) {
                LegalityVerdict::Unknown(failure) => return Err(failure.into()),
                verdict => explain::legality::badge(&verdict),
            };
            print(|out| Ok(writeln!(out, "{}: {}", verdict.text, verdict.reason)?))
        })
    }
}

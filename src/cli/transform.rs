//! `loopscope transform`

use clap::{Args, ValueEnum};

use super::input::Source;
use super::output::{Error, print, print_json, tell};
use crate::analysis::legality::StepVerdict;
use crate::analysis::suggestions::suggest;
use crate::scene::Figure;
use crate::scop::steps::{self, Goal};
use crate::session::Query;
use crate::views::schedule;
use crate::views::schedule::queries::CheckScript;
use crate::{explain, report};

#[derive(Args)]
pub(super) struct Transform {
    #[command(flatten)]
    source: Source,

    /// Search for steps that reach this goal, and add them to the script
    #[arg(long, value_name = "GOAL")]
    suggest: Option<Aim>,

    /// Search only in the nest that starts at this loop
    #[arg(long, value_name = "LOOP", requires = "suggest")]
    nest: Option<String>,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Aim {
    Tileable,
    Parallel,
}

impl Transform {
    pub fn run(self) -> Result<(), Error> {
        if self.source.schedule.is_none() && self.source.script.is_none() && self.suggest.is_none() {
            return Err(Error::Usage("say what to do, with --script, --schedule or --suggest".into()));
        }
        self.source.with(|session, mut document| {
            if let Some(aim) = self.suggest {
                let goal = if matches!(aim, Aim::Tileable) { Goal::Tileable } else { Goal::Parallel };
                let nest = self.nest.as_deref().map(str::parse::<steps::LoopName>).transpose();
                let suggestion = suggest(session, nest.map_err(|error| Error::Message(error.message))?.as_ref(), goal)?;
                tell(&explain::moves::suggestion(&suggestion));
                document.steps = steps::extended(&document.steps, &suggestion.steps());
            }
            let session = &session.about(&document);
            let report = report::legality::transform(session)?;
            if self.json {
                return print_json(&report);
            }
            let verdicts = CheckScript.answer(session)?;
            let outline = schedule::compute::figure(session, &document.view.schedule, &document.focus())?;
            print(|out| {
                for StepVerdict { line, verdict } in &verdicts.steps {
                    let step = document.steps.lines().nth(line - 1).and_then(|line| line.split('#').next());
                    writeln!(
                        out,
                        "{:28} # {}",
                        step.unwrap_or_default().trim(),
                        explain::legality::badge(verdict).text
                    )?;
                }
                let (gap, badge) =
                    (if verdicts.steps.is_empty() { "" } else { "\n" }, explain::legality::badge(&verdicts.verdict));
                Ok(writeln!(out, "{gap}{}\n\n{}: {}", outline.description(), badge.text, badge.reason)?)
            })
        })
    }
}

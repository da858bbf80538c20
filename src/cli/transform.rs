//! `loopscope transform`

use clap::{Args, ValueEnum};

use super::input::Source;
use super::output::{Error, print, print_json, tell};
use crate::analysis::schedule::legality::StepVerdicts;
use crate::analysis::schedule::moves::{Suggest, extended};
use crate::scene::Figure;
use crate::scop::steps::Goal;
use crate::session::{Input, Query};
use crate::views::schedule::outline;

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
                let suggestion = Suggest { nest: self.nest.clone(), goal }.answer(session)?;
                tell(&suggestion.message);
                document.steps = extended(&document.steps, &suggestion.steps);
                session.set_input(Input::of(&document));
            }
            let answer = session.transform_json()?;
            if self.json {
                return print_json(&answer);
            }
            let (judged, outline) = (StepVerdicts.answer(session)?, outline::figure(session, &document)?);
            print(|out| {
                for (line, verdict) in &judged.steps {
                    let step = document.steps.lines().nth(line - 1).and_then(|line| line.split('#').next());
                    writeln!(out, "{:28} # {}", step.unwrap_or_default().trim(), verdict.text)?;
                }
                let gap = if judged.steps.is_empty() { "" } else { "\n" };
                Ok(writeln!(
                    out,
                    "{gap}{}\n\n{}: {}",
                    outline.description(),
                    judged.verdict.text,
                    judged.verdict.reason
                )?)
            })
        })
    }
}

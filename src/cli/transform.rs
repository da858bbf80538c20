//! `loopscope transform`

use clap::{Args, ValueEnum};
use itertools::Itertools;

use super::input::Source;
use super::output::{Error, print, print_json, tell};
use crate::analysis::legality::StepVerdict;
use crate::analysis::optimiser::optimised_further;
use crate::analysis::suggestions::suggest;
use crate::explain::optimiser::{Explanation, Table};
use crate::scene::Figure;
use crate::scop::scheduler::{Fusion, Strategy};
use crate::scop::steps::{self, Goal, Step};
use crate::session::{Query, Session};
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

    /// With `--suggest optimise`: which statements share loops [default: smart]
    #[arg(long, value_name = "HOW", requires = "suggest")]
    fusion: Option<Fusing>,

    /// With `--suggest optimise`: give stencils diamond tiles
    #[arg(long, requires = "suggest")]
    diamonds: bool,

    /// With `--suggest optimise`: print the reasons for the steps
    #[arg(long, requires = "suggest", conflicts_with = "json")]
    explain: bool,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Aim {
    Tileable,
    Parallel,
    #[value(alias = "optimize")]
    Optimise,
}

#[derive(Clone, Copy, ValueEnum)]
enum Fusing {
    /// Those that share a loop in the source or walk through the same array, if that costs neither tiling nor parallelism
    Smart,
    /// All that can
    Max,
    None,
}

impl Transform {
    pub fn run(self) -> Result<(), Error> {
        if self.source.schedule.is_none() && self.source.script.is_none() && self.suggest.is_none() {
            return Err(Error::Usage("say what to do, with --script, --schedule or --suggest".into()));
        }
        let optimises = matches!(self.suggest, Some(Aim::Optimise));
        if optimises && self.nest.is_some() {
            return Err(Error::Usage("`optimise` works on the whole region, so it takes no --nest".into()));
        } else if !optimises && (self.fusion.is_some() || self.diamonds || self.explain) {
            return Err(Error::Usage("--fusion, --diamonds and --explain go with `--suggest optimise`".into()));
        }
        self.source.with(|session, mut document| {
            if optimises {
                document.steps = steps::extended(&document.steps, &self.optimise(session)?);
            } else if let Some(aim) = self.suggest {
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
                for StepVerdict { span, verdict, .. } in &verdicts.steps {
                    let step = &document.steps[span.start..span.end];
                    let (earlier, last) = step.split_at(step.rfind('\n').map_or(0, |end| end + 1));
                    writeln!(out, "{earlier}{last:28} # {}", explain::legality::badge(verdict).text)?;
                }
                let (gap, badge) =
                    (if verdicts.steps.is_empty() { "" } else { "\n" }, explain::legality::badge(&verdicts.verdict));
                Ok(writeln!(out, "{gap}{}\n\n{}: {}", outline.description(), badge.text, badge.reason)?)
            })
        })
    }

    fn optimise(&self, session: &Session) -> Result<Vec<Step>, Error> {
        let fusion = match self.fusion {
            None | Some(Fusing::Smart) => Fusion::Smart,
            Some(Fusing::Max) => Fusion::Max,
            Some(Fusing::None) => Fusion::None,
        };
        let optimised = optimised_further(session, Strategy { fusion, diamonds: self.diamonds })?;
        tell(&explain::optimiser::summary(&optimised));
        for reason in optimised.reasons.iter().filter(|_| self.explain) {
            let Explanation { title, sentences, tables } = explain::optimiser::explanation(reason);
            let lines = sentences.into_iter().chain(tables.iter().flat_map(aligned));
            let text = lines.map(|line| format!("  {line}").trim_end().to_owned()).join("\n");
            print(|out| Ok(writeln!(out, "{title}\n{text}\n")?))?;
        }
        Ok(optimised.steps.clone())
    }
}

/// Returns the lines of a table, after an empty one.
fn aligned(Table { head, rows }: &Table) -> Vec<String> {
    let all = || std::iter::once(head).chain(rows);
    let width = |column: usize| all().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line =
        |row: &Vec<String>| row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column))).join("  ");
    std::iter::once(String::new()).chain(all().map(line)).collect()
}

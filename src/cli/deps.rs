//! `loopscope deps`

use std::io::Write;

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::analysis::schedule::verdicts::Verdicts;
use crate::document::Document;
use crate::report::dependences::Summary;
use crate::session::{Query, Session};
use crate::views::schedule::outline;

#[derive(Args)]
pub(super) struct Deps {
    #[command(flatten)]
    source: Source,

    /// Print one JSON value
    #[arg(long)]
    json: bool,

    /// Add the distances, the live-in reads and the live-out writes to the JSON
    #[arg(long)]
    full: bool,
}

impl Deps {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, document| match self.json {
            true => print_json(&session.dependences_json(self.full)?),
            false => print(|out| report(out, session, &document)),
        })
    }
}

fn report(out: &mut dyn Write, session: &mut Session, document: &Document) -> Result<(), Error> {
    let (verdicts, summaries, live) = (Verdicts.answer(session)?, session.summaries()?, session.live()?);
    for row in outline::figure(session, document)?.rows {
        let indent = "  ".repeat(row.depth);
        writeln!(out, "{indent}{}", row.line())?;
        for verdict in verdicts.iter().filter(|verdict| verdict.target == row.target) {
            for badge in [&verdict.badge].into_iter().chain(&verdict.tiling) {
                writeln!(out, "{indent}  # {}", badge.reason)?;
            }
        }
    }
    writeln!(out, "\n{}", if summaries.is_empty() { "no dependences" } else { "dependences:" })?;
    for Summary { kind, source, sink, array, distance, direction, may } in summaries {
        let vectors =
            if distance == "()" { String::new() } else { format!(", distance {distance}, direction {direction}") };
        writeln!(
            out,
            "  {:4}  {source} -> {sink} on {array}{vectors}{}",
            kind.name(),
            if may { " (may)" } else { "" }
        )?;
    }
    Ok(writeln!(out, "\nlive-in:  {}\nlive-out: {}", live[0], live[1])?)
}

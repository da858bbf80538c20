//! `loopscope deps`

use std::io::Write;

use clap::Args;
use presburger::Difference;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::analysis::dependences::live_accesses;
use crate::analysis::parallelism::loop_verdicts;
use crate::document::Document;
use crate::explain;
use crate::report::dependences::{VectorReport, brief, full, vectors};
use crate::session::Session;
use crate::views::schedule;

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
        self.source.with(|session, document| {
            if !self.json {
                return print(|out| write_report(out, session, &document));
            }
            let report = if self.full { full(session)? } else { brief(session)? };
            print_json(&report)?;
            Ok(report.check_whole()?)
        })
    }
}

fn write_report(out: &mut dyn Write, session: &Session, document: &Document) -> Result<(), Error> {
    let (verdicts, vectors) = (loop_verdicts(session)?, vectors(session)?);
    for row in schedule::compute::finished_outline(session, &document.view.schedule, &document.focus())?.rows {
        let indent = "  ".repeat(row.depth);
        writeln!(out, "{indent}{}", row.line())?;
        for badge in row.verdict(&verdicts).into_iter().flat_map(explain::loops::all_badges) {
            writeln!(out, "{indent}  # {}", badge.reason)?;
        }
    }
    writeln!(out, "\n{}", if vectors.is_empty() { "no dependences" } else { "dependences:" })?;
    for VectorReport { kind, source, sink, array, distance, direction, may, has_common_loop } in vectors {
        write!(out, "  {:4}  {source} -> {sink} on {array}", kind.name())?;
        if has_common_loop {
            write!(out, ", distance {distance}, direction {direction}")?;
        }
        writeln!(out, "{}", if may { " (may)" } else { "" })?;
    }
    // This fails if the flow is unknown, and what has been printed holds without it.
    let live = live_accesses(session)?;
    Ok(writeln!(
        out,
        "\nlive-in:  {}\nlive-out: {}",
        Difference::union_text(&live.live_in),
        Difference::union_text(&live.live_out)
    )?)
}

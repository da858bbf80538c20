//! `loopscope count`: instances and elements as formulas.

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::report::counts::count_report;

#[derive(Args)]
pub(super) struct Count {
    #[command(flatten)]
    source: Source,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Count {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let report = count_report(session)?;
            if self.json {
                return print_json(&report);
            }
            print(|out| {
                for (heading, counts) in [("instances", &report.statements), ("elements touched", &report.arrays)] {
                    let counts = Vec::from_iter(counts.iter().filter(|count| !count.is_bookkeeping));
                    let Some(width) = counts.iter().map(|count| count.name.chars().count()).max() else { continue };
                    writeln!(out, "{heading}")?;
                    counts.iter().try_for_each(|count| writeln!(out, "  {:width$}  {}", count.name, count.text))?;
                }
                Ok(report.work.iter().try_for_each(|work| writeln!(out, "work {work}"))?)
            })
        })
    }
}

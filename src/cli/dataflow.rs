//! `loopscope dataflow`: the sets that hold before and after each block.

use std::io::Write;

use clap::Args;

use super::graph_flags::{VersionFlags, one_of};
use super::input::Source;
use super::output::{Error, print, print_json};
use crate::cfg::dataflow::FlowAnalysis;
use crate::report::dataflow::{analysed_procedures, dataflow};
use crate::views::cfg::table::{SetTable, TableFigure};

#[derive(Args)]
pub(super) struct Dataflow {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    version: VersionFlags,

    #[arg(long, value_parser = one_of::<FlowAnalysis>(), default_value = "live")]
    analysis: FlowAnalysis,

    /// Print the sets as they are after so many rounds of the solver
    #[arg(long, value_name = "K", conflicts_with = "json")]
    round: Option<usize>,

    /// Print the sets as JSON
    #[arg(long)]
    json: bool,
}

impl Dataflow {
    pub fn run(self) -> Result<(), Error> {
        let question =
            SetTable { version: self.version.version(), analysis: self.analysis, round: self.round, near: None };
        self.source.with(|session, _| {
            if self.json {
                return print_json(&dataflow(session, &question.version, self.analysis)?);
            }
            print(|out| {
                for (position, procedure) in analysed_procedures(session, &question.version)?.iter().enumerate() {
                    let table = TableFigure::new(question.of(session, procedure, [usize::MAX; 2])?);
                    writeln!(out, "{}{}", if position > 0 { "\n" } else { "" }, table.title)?;
                    write_cells(out, &table)?;
                }
                Ok(())
            })
        })
    }
}

fn write_cells(out: &mut dyn Write, table: &TableFigure) -> std::io::Result<()> {
    for row in &table.cells {
        for line in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
            let cells = row
                .iter()
                .zip(&table.widths)
                .map(|(cell, &width)| format!("  {:width$}", cell.get(line).map_or("", |it| &it.text)));
            writeln!(out, "{}", String::from_iter(cells).trim_end())?;
        }
    }
    Ok(())
}

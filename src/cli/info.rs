//! `loopscope info`: what was read.

use std::io::{self, Write};

use clap::Args;
use presburger::Int;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::report::info::{StatementSummary, Summary, info};

#[derive(Args)]
pub(super) struct Info {
    #[command(flatten)]
    source: Source,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let summary = info(session)?;
            if self.json { print_json(&summary) } else { print(|out| Ok(write_summary(out, &summary)?)) }
        })
    }
}

fn write_summary(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let mut row =
        |label: &str, value: String| if value.is_empty() { Ok(()) } else { writeln!(out, "{label:<12}{value}") };
    row("format", summary.title.clone())?;
    if summary.regions.len() > 1 {
        let regions =
            summary.regions.iter().enumerate().map(|(number, name)| format!("{number} {name}").trim_end().to_owned());
        row("regions", regions.collect::<Vec<_>>().join(", "))?;
    }
    row("procedures", summary.procedures.join(", "))?;
    row(
        "parameters",
        summary.parameters.iter().map(|(name, value)| format!("{name} = {}", value)).collect::<Vec<_>>().join(", "),
    )?;
    row("notation", summary.notation.clone().unwrap_or_default())?;
    summary.statements.iter().try_for_each(|statement| write_statement(out, statement))?;
    summary.schedule.iter().try_for_each(|schedule| writeln!(out, "\nschedule    {schedule}"))
}

fn write_statement(out: &mut dyn Write, statement: &StatementSummary) -> io::Result<()> {
    let head = format!(
        "{}({})  {}",
        statement.name,
        statement.iterators.join(", "),
        statement.text.as_deref().unwrap_or_default()
    );
    writeln!(out, "\n{}{}", head.trim_end(), if statement.bookkeeping { "  (bookkeeping)" } else { "" })?;
    let count = statement.instances.as_ref().map_or("infinitely many".into(), Int::to_string);
    writeln!(out, "  instances {count}{}", if statement.conditional { " may run" } else { "" })?;
    writeln!(out, "  domain    {}", statement.domain)?;
    let accesses = [
        ("reads", Some(&statement.reads)),
        ("writes", Some(&statement.writes)),
        ("touches", statement.touches.as_ref()),
    ];
    for (label, relation) in accesses {
        if let Some(relation) = relation.filter(|relation| !relation.0.is_empty()) {
            writeln!(out, "  {label:<10}{}", relation.0)?;
        }
    }
    Ok(())
}

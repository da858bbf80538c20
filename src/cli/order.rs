//! `loopscope order`

use clap::Args;

use super::input::Source;
use super::output::{Error, print};
use crate::figure::words;
use crate::poly::budget;
use crate::query::Failure;

#[derive(Args)]
pub(super) struct Order {
    #[command(flatten)]
    source: Source,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Order {
    /// Writes each instance as it comes, so that memory stays flat and `| head` ends a long run.
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let (scop, run) = (session.scheduled()?, session.run(true)?);
            let mut instances = budget::within(budget::PROOF, || run.instances()).map_err(Failure::from)?;
            let names = Vec::from_iter(scop.statements.iter().map(|statement| scop.written_name(&statement.name)));
            let quoted = Vec::from_iter(names.iter().map(|name| serde_json::json!(name).to_string()));
            print(|out| {
                let (opening, closing) = if self.json { ("{\"instances\":[", "]}\n") } else { ("", "") };
                let mut separator = "";
                write!(out, "{opening}")?;
                while let Some((statement, point)) =
                    budget::within(budget::PROOF, || instances.next_instance()).map_err(Failure::from)?
                {
                    if self.json {
                        write!(out, "{}[{}", std::mem::replace(&mut separator, ","), quoted[statement])?;
                        point.iter().try_for_each(|value| write!(out, ",{value}"))?;
                        write!(out, "]")?;
                    } else {
                        writeln!(out, "{}", words::instance(names[statement], point))?;
                    }
                }
                Ok(write!(out, "{closing}")?)
            })
        })
    }
}

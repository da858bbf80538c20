//! `loopscope order`

use clap::Args;

use super::input::Source;
use super::output::{Error, print};
use crate::report::order::instance_list;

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
            let instances = instance_list(session)?;
            print(|out| {
                if !self.json {
                    return Ok(instances.write_lines(out)?);
                }
                instances.write_json(out)?;
                Ok(writeln!(out)?)
            })
        })
    }
}

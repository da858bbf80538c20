//! `loopscope loops`

use clap::Args;

use super::input::Source;
use super::output::{Error, print};
use crate::analysis::code::generated_calls;
use crate::views::code::compute::listing;

#[derive(Args)]
pub(super) struct Loops {
    #[command(flatten)]
    source: Source,

    /// Write each statement, bookkeeping included, as a call: `S(i, j);`
    #[arg(long)]
    calls: bool,
}

impl Loops {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let listing = if self.calls { generated_calls(session)? } else { listing(session)? };
            print(|out| Ok(write!(out, "{listing}")?))
        })
    }
}

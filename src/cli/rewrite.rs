//! `loopscope rewrite`

use std::path::PathBuf;

use clap::Args;

use super::input::Source;
use super::output::{Error, save};
use crate::views::code::compute::rewritten_file;

#[derive(Args)]
pub(super) struct Rewrite {
    #[command(flatten)]
    source: Source,

    /// Write the file here, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Rewrite {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| save(self.output.as_deref(), rewritten_file(session)?.as_bytes()))
    }
}

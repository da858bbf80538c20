//! `loopscope rewrite`

use std::path::PathBuf;

use clap::Args;

use super::input::Source;
use super::output::{Error, save, tell};
use crate::analysis::optimiser::optimised_further;
use crate::explain;
use crate::scop::scheduler::Strategy;
use crate::scop::steps;
use crate::views::code::compute::rewritten_file;

#[derive(Args)]
pub(super) struct Rewrite {
    #[command(flatten)]
    source: Source,

    /// Add the steps of a fast schedule, as `transform --suggest optimise` finds them
    #[arg(long, alias = "optimize")]
    optimise: bool,

    /// Write the file here, and not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

impl Rewrite {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, mut document| {
            if !self.optimise {
                return save(self.output.as_deref(), rewritten_file(session)?.as_bytes());
            }
            let optimised = optimised_further(session, Strategy::default())?;
            tell(&explain::optimiser::summary(&optimised));
            document.steps = steps::extended(&document.steps, &optimised.steps);
            save(self.output.as_deref(), rewritten_file(&session.about(&document))?.as_bytes())
        })
    }
}

//! `loopscope ssa`: each procedure in static single assignment form.

use clap::Args;

use super::graph_flags::{VersionFlags, one_of};
use super::input::Source;
use super::output::{Error, print, print_json};
use crate::cfg::ssa::SsaForm;
use crate::cfg::text::demangled_signature;
use crate::report::dataflow::ssa;

#[derive(Args)]
pub(super) struct Ssa {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    version: VersionFlags,

    /// The pruned form has only the φ-functions whose variable is live
    #[arg(long, value_parser = one_of::<SsaForm>(), default_value = "pruned")]
    form: SsaForm,

    /// Print each block's φ-functions and renamed lines as JSON
    #[arg(long)]
    json: bool,
}

impl Ssa {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let report = ssa(session, &self.version.version(), self.form)?;
            if self.json {
                return print_json(&report);
            }
            print(|out| {
                for procedure in &report.procedures {
                    writeln!(out, "{}:", demangled_signature(&procedure.name))?;
                    for block in &procedure.nodes {
                        writeln!(out, "  {}:", block.title)?;
                        block.lines.iter().try_for_each(|line| writeln!(out, "    {line}"))?;
                    }
                }
                Ok(())
            })
        })
    }
}

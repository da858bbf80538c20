//! `loopscope passes`: the passes in a compiler's log, and what each has changed.

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::analysis::program::sound_reading;
use crate::cfg::text::demangled_signature;
use crate::explain::passes::brief_tally;
use crate::explain::words::counted;
use crate::report::dataflow::passes;
use crate::session::Query;
use crate::views::cfg::timeline::PassEffects;

#[derive(Args)]
pub(super) struct Passes {
    #[command(flatten)]
    source: Source,

    /// Only the procedure of this name
    #[arg(long, value_name = "NAME")]
    procedure: Option<String>,

    /// Print all passes, also those that change nothing
    #[arg(long)]
    json: bool,
}

impl Passes {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let report = passes(session, self.procedure.as_deref())?;
            if self.json {
                return print_json(&report);
            }
            print(|out| {
                for procedure in &report.procedures {
                    writeln!(
                        out,
                        "{}: {}",
                        demangled_signature(&procedure.name),
                        counted(procedure.passes.len(), "dump")
                    )?;
                    let timeline = sound_reading(session)?.timelines.iter().position(|it| it.name == procedure.name);
                    let effects = timeline
                        .map(|timeline| PassEffects { timeline }.answer(session))
                        .transpose()?
                        .unwrap_or_default();
                    for (position, pass) in procedure.passes.iter().enumerate().filter(|(_, pass)| pass.changed) {
                        let effect = effects.iter().find(|effect| effect.pass == position);
                        let words = effect
                            .map_or(String::new(), |effect| format!(": {}", brief_tally(&effect.tally, effect.loops)));
                        writeln!(out, "{position:5} {}{words}", pass.name)?;
                    }
                }
                Ok(())
            })
        })
    }
}

//! `loopscope cfg`: control-flow graphs with their loops, dominators and layout.

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::analysis::procedures::{analyse, named_or_all_procedures};
use crate::cfg::text::demangled_signature;
use crate::cfg::{OutlineKind, outline};
use crate::explain::cfg::{block_note, summary};
use crate::report::cfg::cfg_report;

/// Loops that lie deeper than this are not indented further, so that the output stays linear in the size of the graph.
const DEEPEST_INDENT: usize = 40;

#[derive(Args)]
pub(super) struct Cfg {
    #[command(flatten)]
    source: Source,

    /// Only the procedure of this name
    #[arg(long, value_name = "NAME")]
    procedure: Option<String>,

    /// Print every block and edge, with dominators and coordinates
    #[arg(long)]
    json: bool,
}

impl Cfg {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            if self.json {
                return print_json(&cfg_report(session, self.procedure.as_deref())?);
            }
            print(|out| {
                for procedure in named_or_all_procedures(session, self.procedure.as_deref())? {
                    let analysis = analyse(session, &procedure)?;
                    writeln!(
                        out,
                        "{}: {}",
                        demangled_signature(&procedure.name),
                        summary(&analysis.summary(&procedure))
                    )?;
                    for row in outline(&procedure, &analysis, OutlineKind::Loops) {
                        let indent = "  ".repeat(row.depth.min(DEEPEST_INDENT) + 1);
                        writeln!(
                            out,
                            "{indent}loop at {}: {}",
                            row.entry.title,
                            block_note(&row.entry).unwrap_or_default()
                        )?;
                    }
                }
                Ok(())
            })
        })
    }
}

//! `loopscope cfg`: control-flow graphs with their loops, dominators and layout.

use clap::Args;

use super::graph_flags::VersionFlags;
use super::input::Source;
use super::output::{Error, print, print_json};
use crate::analysis::passes::versions;
use crate::analysis::procedures::analyse;
use crate::cfg::text::demangled_signature;
use crate::cfg::{OutlineKind, outline};
use crate::explain::cfg::{block_note, exits, summary};
use crate::report::cfg::cfg_report;
use crate::views::cfg::drawing::picture_order;

/// Loops that lie deeper than this are not indented further, so that the output stays linear in the size of the graph.
const DEEPEST_INDENT: usize = 40;

#[derive(Args)]
pub(super) struct Cfg {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    version: VersionFlags,

    /// Print every block and edge, with dominators and coordinates
    #[arg(long)]
    json: bool,
}

impl Cfg {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            if self.json {
                return print_json(&cfg_report(session, &self.version.version())?);
            }
            print(|out| {
                for procedure in versions(session, &self.version.version())? {
                    let analysis = analyse(session, &procedure)?;
                    writeln!(
                        out,
                        "{}: {}",
                        demangled_signature(&procedure.name),
                        summary(&analysis.summary(&procedure))
                    )?;
                    for row in outline(&procedure, &analysis, OutlineKind::Loops, &picture_order(session, &procedure)?)
                    {
                        let indent = "  ".repeat(row.depth.min(DEEPEST_INDENT) + 1);
                        writeln!(
                            out,
                            "{indent}loop at {}: {}; {}",
                            row.entry.title,
                            block_note(&row.entry).unwrap_or_default(),
                            exits(&row)
                        )?;
                    }
                }
                Ok(())
            })
        })
    }
}

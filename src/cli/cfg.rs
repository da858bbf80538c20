//! `loopscope cfg`: control-flow graphs with their loops, dominators and layout.

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::session::Query;
use crate::views::cfg::compute::{Outline, OutlineKind};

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
                return print_json(&session.cfg_report(self.procedure.as_deref())?);
            }
            print(|out| {
                for procedure in session.chosen_procedures(self.procedure.as_deref())? {
                    writeln!(out, "{}", session.cfg_summary(&procedure)?)?;
                    for row in
                        (Outline { procedure: procedure.name.clone(), kind: OutlineKind::Loops }).answer(session)?
                    {
                        let indent = "  ".repeat(row.depth.min(DEEPEST_INDENT) + 1);
                        writeln!(out, "{indent}loop at {}: {}", row.mention.title, row.mention.remark)?;
                    }
                }
                Ok(())
            })
        })
    }
}

const DEEPEST_INDENT: usize = 40;

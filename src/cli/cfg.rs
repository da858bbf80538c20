//! `loopscope cfg`: control-flow graphs with their loops, dominators and layout.

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::report::cfg::{cfg_report, cfg_summary, chosen_procedures};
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
                return print_json(&cfg_report(session, self.procedure.as_deref())?);
            }
            print(|out| {
                for procedure in chosen_procedures(session, self.procedure.as_deref())? {
                    writeln!(out, "{}", cfg_summary(session, &procedure)?)?;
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

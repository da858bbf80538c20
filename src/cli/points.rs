//! `loopscope points`

use clap::Args;

use super::input::Source;
use super::output::{Error, print, print_json};
use crate::report::points::projection;

#[derive(Args)]
pub(super) struct Points {
    #[command(flatten)]
    source: Source,

    /// The statement to project, where there are several
    #[arg(long, value_name = "S")]
    statement: Option<String>,

    /// One to three iterators, by name or by position from 0 [default: the first two]
    #[arg(long, value_name = "X,Y", value_delimiter = ',')]
    axes: Vec<String>,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Points {
    pub fn run(self) -> Result<(), Error> {
        if self.axes.len() > 3 {
            return Err(Error::Usage("--axes takes one to three axes".into()));
        }
        self.source.with(|session, _| {
            let projection = projection(session, self.statement.as_deref(), &self.axes)?;
            if self.json {
                return print_json(&projection);
            }
            print(|out| {
                writeln!(out, "{}", [&projection.axes[..], &["instances".into()]].concat().join("\t"))?;
                for point in &projection.points {
                    let columns = point.iter().map(|value| value.as_ref().map_or("∞".into(), ToString::to_string));
                    writeln!(out, "{}", Vec::from_iter(columns).join("\t"))?;
                }
                Ok(())
            })
        })
    }
}

//! `loopscope bundle`: the page and a document in one HTML file.

use std::path::PathBuf;

use clap::Args;

use super::input::Source;
use super::output::{self, Error};
use super::view_flags::ViewFlags;
use crate::analysis::parameters::parameter_values;
use crate::analysis::program::sound_reading;
use crate::export::figures::fitted_unless_framed;
use crate::export::standalone;
use crate::views::ViewName;

#[derive(Args)]
pub(super) struct Bundle {
    #[command(flatten)]
    source: Source,

    /// The file to write; by default standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// The built loopscope.js, or its folder; by default the one beside this program
    #[arg(long, value_name = "PATH")]
    app: Option<PathBuf>,

    #[command(flatten)]
    settings: ViewFlags,
}

impl Bundle {
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, mut document| {
            self.settings.apply(&mut document);
            if !sound_reading(session)?.scops.is_empty() {
                parameter_values(session)?;
            }
            let document = fitted_unless_framed(&document, ViewName::Domain);
            let page =
                standalone::page(&self.script()?, &document).map_err(|error| Error::Message(error.to_string()))?;
            output::save(self.output.as_deref(), page.as_bytes())
        })
    }

    fn script(&self) -> Result<String, Error> {
        const NAME: &str = "loopscope.js";
        let path = match &self.app {
            Some(folder) if folder.is_dir() => folder.join(NAME),
            Some(file) => file.clone(),
            None => std::env::current_exe()?.with_file_name(NAME),
        };
        let missing = |error| {
            Error::Message(format!(
                "cannot read {}: {error}\n`bundle` needs the page's script. Build it with `./dev build`, then pass \
                 `--app dist/{NAME}` or copy it beside this program.",
                path.display()
            ))
        };
        std::fs::read_to_string(&path).map_err(missing)
    }
}

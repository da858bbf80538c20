//! The flags that all commands share, and the document that they stand for.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::output::{Error, tell};
use crate::analysis::program::reading;
use crate::document::Document;
use crate::explain;
use crate::read::{self, Format};
use crate::session::{Origin, Session};
use crate::source::{Diagnostic, LineIndex};
use crate::views::source::diagnostics::diagnostics;

#[derive(Args)]
pub(super) struct Source {
    /// The program or graph, in any format, or `-` for standard input
    file: PathBuf,

    /// Read the file in this format, whatever it looks like
    #[arg(long, value_name = "NAME", value_parser = language)]
    language: Option<Format>,

    /// Set a parameter; those left out get small values
    #[arg(short, long = "parameter", value_name = "NAME=VALUE", value_parser = assignment)]
    parameters: Vec<(String, i64)>,

    /// Which scop of the file, counting from 0
    #[arg(long, value_name = "K", default_value_t = 0)]
    region: usize,

    /// A file with an isl schedule tree or union map that replaces the program's own schedule
    #[arg(long, value_name = "NEW")]
    pub schedule: Option<PathBuf>,

    /// A file with transformation steps, one a line; or the steps themselves, separated by `;`
    #[arg(long, value_name = "STEPS")]
    pub script: Option<String>,

    /// Work this many times as long as usual before answering "unknown"
    #[arg(long, value_name = "FACTOR", value_parser = clap::value_parser!(u32).range(1..))]
    patience: Option<u32>,
}

impl Source {
    /// Reads the files and runs `command` on them. Diagnostics go to standard error with file, line and column.
    pub fn with(&self, command: impl FnOnce(&Session, Document) -> Result<(), Error>) -> Result<(), Error> {
        let document = self.document()?;
        // The process ends after the command, which is quicker than freeing the results one by one.
        let session = std::mem::ManuallyDrop::new(Session::new(&document));
        super::progress::show_progress(&session);
        let diagnostics = session.patiently(|| diagnostics(&session));
        self.tell(&document, Origin::Text, &diagnostics);
        if let Some(scop) = reading(&session).scops.get(self.region)
            && let Some((name, _)) = self.parameters.iter().find(|(name, _)| !scop.parameters.contains(name))
        {
            tell(&format!("warning: the program has no parameter {name}"));
        }
        match session.patiently(|| command(&session, document.clone())) {
            Err(Error::Failed(failure)) if let Some((origin, diagnostic)) = explain::failure::located(&failure) => {
                if origin != Origin::Text || !diagnostics.contains(&diagnostic) {
                    self.tell(&document, origin, &[diagnostic]);
                }
                Err(Error::Reported)
            }
            outcome => outcome,
        }
    }

    /// Returns the source for the same region of another file, as it is written.
    pub fn for_file(&self, file: &Path) -> Source {
        Source { file: file.into(), parameters: Vec::new(), schedule: None, script: None, ..*self }
    }

    fn document(&self) -> Result<Document, Error> {
        let mut document = Document::new(&read_text(&self.file)?);
        document.language = self.language;
        document.view.patience = self.patience;
        document.parameters = self.parameters.iter().cloned().collect();
        (document.view.region, document.view.as_written) = (self.region, true);
        if let Some(path) = &self.schedule {
            document.schedule = read_text(path)?;
            if document.schedule.trim().is_empty() {
                return Err(Error::Message(format!("{} holds no schedule", path.display())));
            }
        }
        document.steps = match &self.script {
            Some(steps) if is_inline(steps) => steps.replace(';', "\n"),
            Some(path) => read_text(Path::new(path))?,
            None => String::new(),
        };
        Ok(document)
    }

    fn tell(&self, document: &Document, origin: Origin, diagnostics: &[Diagnostic]) {
        let path = match origin {
            Origin::Text => Some(self.file.as_path()),
            Origin::Schedule => self.schedule.as_deref(),
            Origin::Rewrite => None,
            Origin::Steps => self.script.as_deref().filter(|steps| !is_inline(steps)).map(Path::new),
        };
        let name = match path {
            Some(path) if path.as_os_str() == "-" => "<stdin>".into(),
            Some(path) => path.to_string_lossy(),
            None => "<script>".into(),
        };
        let lines = LineIndex::new(document.text_of(origin));
        for Diagnostic { severity, message, span } in diagnostics {
            let (line, column) = lines.line_and_column(*span);
            tell(&format!("{name}:{line}:{column}: {}: {message}", severity.as_str()));
        }
    }
}

/// Tells steps from the name of a file that holds them. Every step but one has a space in it.
fn is_inline(script: &str) -> bool {
    (script.is_empty() || script.contains(char::is_whitespace) || crate::scop::steps::reassociates(script))
        && !Path::new(script).exists()
}

fn language(name: &str) -> Result<Format, String> {
    let known = name.parse().ok().filter(|format| *format != Format::Unknown);
    known.ok_or_else(|| format!("the languages are {}", Format::choices().map(<&str>::from).join(", ")))
}

pub(super) fn assignment(setting: &str) -> Result<(String, i64), String> {
    let (name, value) = setting.split_once('=').ok_or("write it as NAME=VALUE, such as N=8")?;
    let value = value.trim().parse().map_err(|_| format!("`{value}` is not a 64-bit integer"))?;
    Ok((name.trim().to_owned(), value))
}

fn read_text(path: &Path) -> Result<String, Error> {
    // This limit only stops an endless stream. It is above the reader's own, which gives the better message.
    const MOST_BYTES: u64 = 64 << 20;
    let mut bytes = Vec::new();
    let read = if path.as_os_str() == "-" {
        std::io::stdin().take(MOST_BYTES).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
    };
    read.map_err(|error| Error::Message(format!("cannot read {}: {error}", path.display())))?;
    Ok(read::decode(&bytes))
}

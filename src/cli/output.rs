//! Answers on standard output, errors on standard error, and exit codes.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;

use crate::report::order::Interruption;
use crate::session::Failure;

pub(super) enum Error {
    /// The input is refused, or has no exact answer. [`super::input::Source::with`] adds file, line and column.
    Failed(Failure),
    /// Something other than the input is at fault, such as a file that cannot be read.
    Message(String),
    /// The flags make no sense.
    Usage(String),
    /// As `Failed`, but the message has already been printed.
    Reported,
    Output(io::Error),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error::Failed(failure)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Output(error)
    }
}

impl From<Interruption> for Error {
    fn from(interruption: Interruption) -> Error {
        match interruption {
            Interruption::Failed(failure) => Error::Failed(failure),
            Interruption::Output(error) => Error::Output(error),
        }
    }
}

impl Error {
    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            // The reader, such as `head`, has closed the pipe because it has all that it wants.
            Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Error::Reported => return ExitCode::FAILURE,
            Error::Output(error) => (error.to_string(), 1),
            Error::Failed(failure) => (failure.to_string(), 1),
            Error::Message(message) => (message, 1),
            Error::Usage(message) => (message, 2),
        };
        tell(&format!("error: {message}"));
        ExitCode::from(code)
    }
}

/// Writes a line to standard error. If that is closed, the line is dropped, as there is nowhere else to report it.
pub(super) fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Runs `write` on buffered standard output. Unlike `println!`, this does not panic when the pipe closes.
pub(super) fn print(write: impl FnOnce(&mut dyn Write) -> Result<(), Error>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

pub(super) fn print_json(value: &impl Serialize) -> Result<(), Error> {
    print(|out| {
        serde_json::to_writer(&mut *out, value).map_err(io::Error::from)?;
        Ok(writeln!(out)?)
    })
}

/// Writes `content` to the file, or to standard output if there is none or it is `-`.
pub(super) fn save(path: Option<&Path>, content: &[u8]) -> Result<(), Error> {
    match path.filter(|path| path.as_os_str() != "-") {
        Some(path) => std::fs::write(path, content)
            .map_err(|error| Error::Message(format!("cannot write {}: {error}", path.display()))),
        None => print(|out| Ok(out.write_all(content)?)),
    }
}

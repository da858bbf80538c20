//! The result of reading a text.

use std::ops::Range;
use std::rc::Rc;

use presburger::{UnionMap, UnionSet};

use super::format::Format;
use super::passes::{Dump, Timeline};
use crate::cfg::Cfg;
use crate::ir::Program;
use crate::scop::Scop;
use crate::scop::extract::Site;
use crate::scop::frame::Directive;
use crate::source::{Diagnostic, Parsed, Severity, Span};

/// The isl set or map that a text consists of.
#[derive(Clone, Debug)]
pub(crate) enum Notation {
    Set(UnionSet),
    Map(UnionMap),
}

/// Everything that was read from one text.
///
/// The reader of a format fills it with spans into the tidied text, which `read` then maps back to the user's text.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub format: Format,
    /// One scop for each region. A bare set or map also gets one, with a statement for each space of the set, or of the
    /// map's domain and range.
    pub scops: Vec<Scop>,
    pub procedures: Vec<Cfg>,
    /// The readers list the dumps that they find, and these are then sorted into the timelines.
    pub(super) dumps: Vec<Dump>,
    pub timelines: Vec<Timeline>,
    pub notation: Option<Notation>,
    pub diagnostics: Vec<Diagnostic>,
    pub directives: Vec<Directive>,
    /// For each scop, where it lies in a program in the loop IR. Other scops have `None`, or no entry at all.
    pub sources: Vec<Option<SourceRegion>>,
    pub is_cpp: bool,
    /// The number of files, if the text is a list of several.
    pub files: Option<usize>,
}

/// A program in the loop IR. Its spans refer to the tidied text.
#[derive(Debug)]
pub(crate) struct Source {
    pub(super) program: Program,
    pub format: Format,
    pub is_cpp: bool,
    /// The text with its comments blanked, for the languages whose messages quote that.
    pub(super) code: Option<String>,
}

/// What is needed to make another model of a region.
#[derive(Clone, Debug)]
pub(crate) struct SourceRegion {
    pub source: Rc<Source>,
    pub(super) site: Site,
    /// The parts of the text that were read as the program: its headers, then its own file. None means all the text.
    pub files: Vec<Range<usize>>,
}

impl Reading {
    pub fn refused(format: Format, error: Diagnostic) -> Reading {
        Reading { format, diagnostics: vec![error], ..Reading::default() }
    }

    /// A function that cannot be read costs only itself, and has a warning. If none is left, that is the error.
    pub(super) fn needing_a_procedure(self, otherwise: &str) -> Parsed<Reading> {
        match self.diagnostics.first() {
            _ if !self.procedures.is_empty() => Ok(self),
            Some(fault) => Err(Diagnostic { severity: Severity::Error, ..fault.clone() }),
            None => Err(Diagnostic::error(Span::default(), otherwise)),
        }
    }

    /// Returns the name of the format or language as it is shown to the user.
    pub fn title(&self) -> String {
        match self.files {
            Some(files @ 2..) => format!("{files} files"),
            _ if self.is_cpp => "C++".into(),
            _ => self.format.title().into(),
        }
    }

    pub fn source_of(&self, region: usize) -> Option<&SourceRegion> {
        self.sources.get(region)?.as_ref()
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}

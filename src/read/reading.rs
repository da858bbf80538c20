//! What came of reading a text.

use serde::{Deserialize, Serialize};

use crate::cfg::Cfg;
use crate::poly::{UnionMap, UnionSet};
use crate::scop::Scop;
use crate::source::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// The text is empty or looks like none of the others.
    #[default]
    Unknown,
    C,
    Pet,
    IslTree,
    IslSet,
    IslMap,
    Jscop,
    Openscop,
    Dot,
}

/// A bare set or map.
#[derive(Clone, Debug)]
pub(crate) enum Notation {
    Set(UnionSet),
    Map(UnionMap),
}

/// Each format's reader gets tidied text and gives spans into that.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub format: Format,
    /// A bare set or map has one too: its statements are the set's spaces, or those that the map leads from and to.
    pub scops: Vec<Scop>,
    pub procedures: Vec<Cfg>,
    pub notation: Option<Notation>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Reading {
    pub fn refused(format: Format, error: Diagnostic) -> Reading {
        Reading { format, diagnostics: vec![error], ..Reading::default() }
    }

    #[cfg(test)]
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == crate::source::Severity::Error)
    }
}

impl Format {
    /// The name that people know it by.
    pub fn title(self) -> &'static str {
        match self {
            Format::Unknown => "unknown format",
            Format::C => "C",
            Format::Pet => "pet scop",
            Format::IslTree => "isl schedule tree",
            Format::IslSet => "isl set",
            Format::IslMap => "isl map",
            Format::Jscop => "Polly JSCoP",
            Format::Openscop => "OpenScop",
            Format::Dot => "DOT graph",
        }
    }
}

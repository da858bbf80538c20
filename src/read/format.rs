//! The formats that can be read.

use serde::{Deserialize, Serialize};

/// The JSON, `--language` and stored documents spell these in lower case, with hyphens.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Format {
    /// The text is empty or is in none of the supported formats.
    #[default]
    Unknown,
    #[strum(to_string = "c", serialize = "c++", serialize = "cpp")]
    C,
    #[strum(to_string = "python", serialize = "py")]
    Python,
    Fortran,
    Mlir,
    #[serde(rename = "tac")]
    #[strum(to_string = "tac", serialize = "three-address")]
    ThreeAddress,
    #[strum(to_string = "llvm", serialize = "llvm-ir")]
    Llvm,
    Gimple,
    Bril,
    Dot,
    Pet,
    Openscop,
    Jscop,
    Polly,
    Iscc,
    IslTree,
    #[strum(to_string = "isl-set", serialize = "isl")]
    IslSet,
    IslMap,
}

impl Format {
    /// Yields the formats that a user can choose instead of the detected one. Sets and maps have one reader.
    pub fn choices() -> impl Iterator<Item = Format> {
        <Format as strum::VariantArray>::VARIANTS
            .iter()
            .copied()
            .filter(|it| !matches!(it, Format::Unknown | Format::IslMap))
    }

    /// Tells whether people write this format, as opposed to tools.
    pub fn is_handwritten(self) -> bool {
        use Format::*;
        matches!(self, C | Python | Fortran | Mlir | ThreeAddress | Bril | Iscc | IslSet | IslMap | IslTree)
    }

    /// Whether its reader lowers it with what `lowering` has. Its lines may look like titles, and its columns matter.
    pub(super) fn is_lowered(self) -> bool {
        matches!(self, Format::Python | Format::Fortran | Format::Mlir)
    }

    /// Whether the format's reader passes over the lines around its text by itself.
    pub(super) fn is_printout(self) -> bool {
        use Format::*;
        matches!(self, ThreeAddress | Llvm | Gimple | Bril | Polly | Iscc)
    }

    /// Returns the name of the format as it is shown to the user.
    pub fn title(self) -> &'static str {
        match self {
            Format::Unknown => "unknown format",
            Format::C => "C",
            Format::Python => "Python",
            Format::Fortran => "Fortran",
            Format::Mlir => "MLIR",
            Format::ThreeAddress => "three-address code",
            Format::Llvm => "LLVM IR",
            Format::Gimple => "GIMPLE",
            Format::Bril => "Bril",
            Format::Dot => "DOT graph",
            Format::Pet => "pet scop",
            Format::Openscop => "OpenScop",
            Format::Jscop => "Polly JSCoP",
            Format::Polly => "Polly printout",
            Format::Iscc => "iscc script",
            Format::IslTree => "isl schedule tree",
            Format::IslSet => "isl set",
            Format::IslMap => "isl map",
        }
    }
}

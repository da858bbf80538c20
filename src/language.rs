//! The languages in which loops are shown and generated.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

/// An input that is in none of these, such as a scop or MLIR, is shown as C.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Language {
    #[default]
    C,
    Python,
    Fortran,
}

/// How one program writes things.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Notation {
    pub language: Language,
    /// The Python arrays that are written as `A[i][j]`. Lists of lists allow no other form.
    pub nested_lists: Rc<[String]>,
    /// Whether Fortran keeps to the columns of a punched card.
    pub is_fixed_form: bool,
}

impl Notation {
    /// Writes `name` with subscripts, if there are any.
    pub fn element(&self, name: &str, subscripts: &[String]) -> String {
        // A scop's name for `self.A` is `self_A`.
        let is_nested = || self.nested_lists.iter().any(|list| list == name || list.replace('.', "_") == name);
        match self.language {
            _ if subscripts.is_empty() => name.to_owned(),
            Language::Fortran => format!("{name}({})", subscripts.join(", ")),
            Language::Python if !is_nested() => format!("{name}[{}]", subscripts.join(", ")),
            Language::C | Language::Python => format!("{name}[{}]", subscripts.join("][")),
        }
    }
}

impl Language {
    /// Returns what stands between a structure and one of its members.
    pub fn member_sign(self) -> &'static str {
        if self == Language::Fortran { "%" } else { "." }
    }

    /// Returns the value that a flag has when it is set, or when it is not.
    pub fn truth(self, holds: bool) -> &'static str {
        let values = match self {
            Language::C => ["0", "1"],
            Language::Python => ["False", "True"],
            Language::Fortran => [".false.", ".true."],
        };
        values[usize::from(holds)]
    }
}

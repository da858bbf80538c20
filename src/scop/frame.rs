//! How a region sits in the text of its program. The polyhedral model leaves this out, but code that is to take the
//! region's place needs it: the types of counters, the declarations that later code uses, and the values that it expects.

use std::collections::BTreeMap;

use presburger::{Aff, Atom, Name, Set};

use super::{Body, StmtId};
use crate::language::Notation;
use crate::source::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    /// The outermost statements of the region.
    pub parts: Vec<Part>,
    /// The declarations within those that are not carried out where they stand, such as those of static variables.
    pub hoisted: Vec<Hoisted>,
    /// The declarations of the region's own arrays and structs, by name, for those whose extents do not give one.
    pub locals: BTreeMap<String, String>,
    /// Signed C expressions for the parameters that are not signed variables, such as `(long)v.size()`.
    pub spellings: BTreeMap<Name, String>,
    /// Whether loops must count in `long`.
    pub is_wide: bool,
    /// What the context asks of the parameters beyond what their types ensure.
    pub condition: Set,
    /// The statements that give counters and pointers the values that the source leaves in them.
    pub final_values: Vec<FinalValue>,
    /// Whether some counter's value is needed after the region and has no formula. A model that is made for generating
    /// code stores such a counter as it runs.
    pub lacks_final_values: bool,
    /// Whether the region stands outside any function, so that nothing is known of what follows the text.
    pub is_fragment: bool,
    /// Why no code can take the region's place, if that is so.
    pub obstacle: Option<Diagnostic>,
    pub notation: Notation,
    /// The tests, besides `condition`, that the model takes to hold.
    pub assumed: Vec<String>,
    /// The counters that are declared outside the region.
    pub counters: Vec<String>,
    /// The variables that no new loop may be named after, although the region does not use them.
    pub other_names: Vec<String>,
    /// The function that makes a Python loop parallel, if the program has one.
    pub parallel_range: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// Its place in the text, without any labels.
    pub span: Span,
    /// The first statement of the scop that does not come from an earlier part.
    pub first: StmtId,
    pub declaration: Option<KeptDeclaration>,
}

/// A declaration that code after the region may depend on, and that therefore stays as it is written.
#[derive(Clone, Debug)]
pub(crate) struct KeptDeclaration {
    /// The names in the scop of what it declares.
    pub variables: Vec<String>,
    /// The statements of the scop that it carries out.
    pub statements: Vec<StmtId>,
    /// Whether it would mean the same before the region's first loop.
    pub is_movable: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Hoisted {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct FinalValue {
    pub body: Body,
    /// Whether the text shows that the value is used. Otherwise it is only that another file might use it.
    pub is_used: bool,
}

impl Frame {
    /// Returns `aff` with each parameter renamed to its C expression, which is good only for printing.
    pub fn spelled(&self, aff: &Aff) -> Aff {
        aff.substitute(&|atom| match atom {
            Atom::Param(name) => self.spellings.get(name).map(|text| Aff::param(text.as_str())),
            _ => None,
        })
    }

    pub fn kept_declarations(&self) -> impl Iterator<Item = &KeptDeclaration> {
        self.parts.iter().flat_map(|part| &part.declaration)
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let parts = self.parts.iter_mut().map(|part| &mut part.span);
        let hoisted = self.hoisted.iter_mut().map(|hoisted| &mut hoisted.span);
        parts.chain(hoisted).chain(self.obstacle.iter_mut().map(|obstacle| &mut obstacle.span))
    }
}

/// A line that the preprocessor acts on.
#[derive(Clone, Debug)]
pub(crate) struct Directive {
    pub span: Span,
    pub kind: DirectiveKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DirectiveKind {
    /// A pragma about the loop that follows it, such as `#pragma omp parallel for`.
    LoopPragma,
    /// The directive that ends such a pragma in Fortran.
    LoopEnd,
    /// Another OpenMP or OpenACC pragma, which may change what the statements under it compute.
    ThreadPragma,
    /// `#if` and its relatives, with how each changes the depth of their nesting.
    Conditional(i8),
    Other,
}

//! How names and types are spelled in generated code.

use presburger::{Aff, Atom, Name, Style};

use crate::language::Language;
use crate::scop::frame::Frame;
use crate::scop::{Body, Node, NodeId};

/// The functions that bounds may call, each with its definition as a macro of `a` and `b`.
pub(super) const HELPERS: [(&str, &str); 3] = [
    ("min", "((a) < (b) ? (a) : (b))"),
    ("max", "((a) > (b) ? (a) : (b))"),
    ("floord", "((a) / (b) - ((a) % (b) < 0))"),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Dialect<'a> {
    pub frame: Option<&'a Frame>,
    /// Whether the code is to stand in the program's own text. There, `min` may mean something else or nothing.
    pub is_in_place: bool,
}

impl Dialect<'_> {
    pub fn language(&self) -> Language {
        self.frame.map_or(Language::C, |frame| frame.notation.language)
    }

    /// Returns a body without nodes, which prints in the program's language.
    pub fn new_body(&self) -> Body {
        let mut body = Body::default();
        body.notation = self.frame.map(|frame| frame.notation.clone()).unwrap_or_default();
        body
    }

    /// Writes the expression that `push` adds to a body.
    pub fn translated(&self, names: &[Name], push: impl FnOnce(&mut Body) -> NodeId) -> String {
        let mut body = self.new_body();
        push(&mut body);
        self.finished(&body).to_expression(&Vec::from_iter(names.iter().map(|name| name.to_string())))
    }

    pub fn helper(&self, name: &str) -> String {
        if self.is_in_place && self.language() == Language::C { format!("loop_{name}") } else { name.into() }
    }

    pub fn is_wide(&self) -> bool {
        self.frame.is_some_and(|frame| frame.is_wide)
    }

    pub fn spelled(&self, aff: &Aff) -> Aff {
        self.frame.map_or_else(|| aff.clone(), |frame| frame.spelled(aff))
    }

    /// Renames the calls of `floord` in the text of an affine expression or constraint.
    pub fn with_helpers(&self, text: String) -> String {
        text.replace("floord(", &format!("{}(", self.helper("floord")))
    }

    pub fn text(&self, aff: &Aff, names: &[Name]) -> String {
        match self.language() {
            Language::C => self.with_helpers(self.spelled(aff).text(names, Style::C)),
            _ => self.translated(names, |body| body.push_affine(aff)),
        }
    }

    /// Gives a statement's body the types of the source, for when its iterators have these `values`.
    pub fn typed(&self, body: &Body, values: &[Aff]) -> Body {
        let has_type = |node: &Node, name: &str| match node {
            _ if self.language() != Language::C => true,
            Node::Iterator(dim) if self.is_wide() => {
                name == "long" && values[*dim].any_atom(&mut |atom| matches!(atom, Atom::Dim(_)))
            }
            _ => !self.is_wide() && name == "int",
        };
        body.as_written(&has_type, self.is_in_place || self.language() != Language::C)
    }

    /// Spells the parameters of a body, and the calls of `floord` that its formulas have brought in.
    pub fn finished(&self, body: &Body) -> Body {
        body.respelled(&|node| match node {
            Node::Parameter(name) => self.frame?.spellings.get(name.as_str()).map(|it| self.with_helpers(it.clone())),
            Node::Call(name, _) if name == "floord" => Some(self.helper(name)),
            _ => None,
        })
    }
}

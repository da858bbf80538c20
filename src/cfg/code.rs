//! What the lines of a graph do to its variables, in a form that belongs to no language.
//!
//! A block is a list of operations, each of which reads some variables and then assigns at most one. The C line
//! `a = b = c + 1;` is two operations: the first reads `c` and assigns `b`, and the second assigns `a`. A store through
//! a pointer is an operation that only reads.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::ids::BlockId;
use crate::operator::Binary;

index_vec::define_index_type! {
    /// A variable of one [`Code`].
    pub(crate) struct VariableId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VariableKind {
    Ordinary,
    /// A compiler's name for one result, such as `%5` or `n$0`. It is assigned in one place only.
    Temporary,
    /// The contents of one of LLVM's `alloca`s. The temporary of the same name is its address.
    Slot,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable {
    pub name: String,
    pub kind: VariableKind,
}

/// One occurrence of a variable in a block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mention {
    pub variable: VariableId,
    pub line: usize,
    /// Where the name stands in the line, unless a macro hides it.
    pub bytes: Option<Range<usize>>,
}

/// A range of integers that values are stored in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Width {
    pub bits: u32,
    pub is_signed: bool,
}

impl Width {
    pub fn wrapped(self, value: i128) -> i128 {
        let spare = 128 - self.bits.clamp(1, 127);
        if self.is_signed { value << spare >> spare } else { ((value << spare) as u128 >> spare) as i128 }
    }
}

/// One step of a computation in postfix order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Term {
    Constant(i128),
    Variable(VariableId),
    Apply(Binary),
    /// Reduces the value modulo the size of the range.
    Wrap(Width),
    /// Makes the value unknown if it lies outside the range.
    Check(Width),
    Unknown,
}

/// Returns the integer that `terms` compute, if it follows from the variables that `known` has values for.
pub(crate) fn evaluate(terms: &[Term], known: impl Fn(VariableId) -> Option<i128>) -> Option<i128> {
    let mut stack = Vec::new();
    for &term in terms {
        let value = match term {
            Term::Constant(value) => value,
            Term::Variable(variable) => known(variable)?,
            Term::Apply(operator) => {
                let right = stack.pop()?;
                operator.apply(stack.pop()?, right)?
            }
            Term::Wrap(width) => width.wrapped(stack.pop()?),
            Term::Check(width) => stack.pop().filter(|&value| width.wrapped(value) == value)?,
            Term::Unknown => return None,
        };
        stack.push(value);
    }
    stack.pop()
}

/// A part of an expression as it is spelt, such as the `a` or the ` + ` of `a + b`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Text(String),
    Variable(VariableId),
}

impl From<&str> for Piece {
    fn from(text: &str) -> Piece {
        Piece::Text(text.into())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Operation {
    pub uses: Vec<Mention>,
    pub target: Option<Mention>,
    /// The assignment may not happen, so an earlier value may survive it.
    pub is_conditional: bool,
    /// How the assigned value is computed. It is empty if that is not known.
    pub value: Vec<Term>,
    /// The expressions without side effects that are computed on the way.
    pub expressions: Vec<Vec<Piece>>,
}

/// A φ-function that the input itself has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phi {
    pub target: Mention,
    pub operands: Vec<PhiOperand>,
}

/// What a φ-function reads at the end of one predecessor.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PhiOperand {
    pub from: BlockId,
    pub variable: Option<Mention>,
    pub value: Term,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BlockCode {
    pub phis: Vec<Phi>,
    pub operations: Vec<Operation>,
    /// Lines that read and assign through one name, spelt with two: `i = i + 1` for `i++`. The mentions of such a line
    /// point into this spelling.
    pub spelt_out: Vec<(usize, String)>,
    /// Names that a line shows although an earlier block has read them, as `x = c ? a : b` shows `a`.
    pub echoes: Vec<Mention>,
}

impl BlockCode {
    pub fn targets(&self) -> impl Iterator<Item = &Mention> {
        self.phis.iter().map(|phi| &phi.target).chain(self.operations.iter().flat_map(|operation| &operation.target))
    }

    /// Yields what the φ-functions read when control comes `from` a block.
    pub fn phi_operands(&self, from: BlockId) -> impl Iterator<Item = (&Phi, &PhiOperand)> {
        self.phis.iter().filter_map(move |phi| Some((phi, phi.operands.iter().find(|operand| operand.from == from)?)))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Code {
    variables: IndexSet<Variable, FxBuildHasher>,
    pub blocks: IndexVec<BlockId, BlockCode>,
    /// The variables whose values are written `true` and `false`.
    pub booleans: Vec<VariableId>,
}

impl Code {
    pub fn new(blocks: usize) -> Code {
        Code { blocks: index_vec![BlockCode::default(); blocks], ..Code::default() }
    }

    /// Returns the variable of this name and kind, which is added if it is new.
    pub fn intern(&mut self, name: &str, kind: VariableKind) -> VariableId {
        self.variables.insert_full(Variable { name: name.into(), kind }).0.into()
    }

    /// Returns a mention of the name that stands at `bytes` of a line whose text is `text`.
    pub fn mention(&mut self, (line, text): (usize, &str), bytes: Range<usize>, kind: VariableKind) -> Mention {
        Mention { variable: self.intern(&text[bytes.clone()], kind), line, bytes: Some(bytes) }
    }

    pub fn variables(&self) -> impl DoubleEndedIterator<Item = VariableId> + ExactSizeIterator + Clone + use<> {
        (0..self.variables.len()).map(VariableId::new)
    }

    pub fn name(&self, variable: VariableId) -> &str {
        &self.variables[variable.index()].name
    }

    /// Returns the name as the lines spell it, without the `(2)` that tells it from another of the same spelling.
    pub fn written_name(&self, variable: VariableId) -> &str {
        let name = self.name(variable);
        name.rsplit_once(" (").filter(|_| name.ends_with(')')).map_or(name, |(written, _)| written)
    }

    pub fn kind(&self, variable: VariableId) -> VariableKind {
        self.variables[variable.index()].kind
    }

    /// Whether the code has variables other than temporaries, which code in SSA form has not.
    pub fn has_mutable_variables(&self) -> bool {
        self.variables.iter().any(|variable| variable.kind != VariableKind::Temporary)
    }

    pub fn spelling(&self, expression: &[Piece]) -> String {
        let text = |piece| -> &str {
            match piece {
                &Piece::Variable(variable) => self.name(variable),
                Piece::Text(text) => text,
            }
        };
        expression.iter().map(text).collect()
    }
}

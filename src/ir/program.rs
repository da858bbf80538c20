//! A whole text: its variables, records and functions.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::routine::Routine;
use super::tree::{Base, Expr, IntegerType, Layer, Stmt, Type, VarId};
use crate::language::Notation;
use crate::source::Span;

#[derive(Debug)]
pub(crate) struct Program {
    pub variables: IndexVec<VarId, Variable>,
    pub records: FxHashMap<String, Record>,
    pub functions: Vec<Function>,
    /// Everything outside functions: the declarations of a file, or bare statements.
    pub outside: Vec<Stmt>,
    pub notation: Notation,
    /// Tests that the front end has taken to hold at these places. Code that replaces such a place has to make them.
    pub assumed: Vec<(Span, String)>,
    /// The parts of the text in which no threads may be started.
    pub without_threads: Vec<Span>,
    /// The name of Numba's parallel `range`, if the program uses it.
    pub parallel_range: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Variable {
    pub name: String,
    /// `None` if the text does not declare the variable.
    pub of_type: Option<Type>,
    /// The types of the other functions of this name. A call may be to any of them.
    pub overloads: Vec<Type>,
    pub storage: Storage,
    pub routine: Routine,
    /// Whether its subscripts are written as a call, as in `a(i, j)`.
    pub is_matrix: bool,
    /// For what may be a pointer, a variable that can hold its distance from the start of an array.
    pub offset: Option<VarId>,
    /// The first value of each subscript, where that is not 0. An entry is `None` if the value is unknown.
    pub lower_bounds: Vec<Option<Expr>>,
    /// The declaration, or else the first use.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// The variable outlasts any call: a global, a static local, or a member that a method uses.
    Static,
    /// Like `Static`, but each thread has its own.
    ThreadLocal,
    Argument,
    Local,
    /// The variable is the [`Variable::offset`] of another, and is not in the text.
    Offset,
}

#[derive(Debug, Default)]
pub(crate) struct Record {
    pub fields: Vec<Field>,
    pub is_union: bool,
    /// Whether operators on a whole record, or copying it, may run code of the program's own.
    pub has_operators: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub of_type: Type,
    /// Fields with the same number here share storage, as adjacent bit-fields and those of an anonymous union do.
    pub cell: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// The name to show, such as `Image::blur`.
    pub name: String,
    pub variable: VarId,
    pub parameters: Vec<VarId>,
    pub body: Vec<Stmt>,
    /// The labels that a computed `goto` may jump to.
    pub addressed_labels: Vec<String>,
}

impl Program {
    /// The pseudo-variable that records whether the current function has returned.
    pub const RETURNED: VarId = VarId::from_raw_unchecked(0);

    pub fn new() -> Program {
        let variables = IndexVec::from_vec(vec![Variable::undeclared("returned", Span::default())]);
        let (records, functions, outside, notation, assumed, without_threads, parallel_range) = Default::default();
        Program { variables, records, functions, outside, notation, assumed, without_threads, parallel_range }
    }

    /// Gives a [`Variable::offset`] to each pointer, and to each variable without a type.
    pub fn add_offsets(&mut self) {
        for id in self.variables.indices() {
            let Variable { name, of_type, storage, span, .. } = &self.variables[id];
            let is_pointer = of_type.as_ref().is_none_or(|of| match of.layers.first() {
                Some(Layer::Pointer) => !of.is_reference,
                layer => matches!(layer, Some(Layer::Array(_))) && *storage == Storage::Argument,
            });
            if is_pointer {
                let of_type = Some(Type::of_integer(IntegerType::LONG));
                let offset = Variable::undeclared(&format!("{name}_offset"), *span);
                self.variables[id].offset =
                    Some(self.variables.push(Variable { of_type, storage: Storage::Offset, ..offset }));
            }
        }
    }

    /// Returns what a call of `callee` does.
    pub fn routine(&self, callee: &Expr) -> Routine {
        callee.variable().map_or(Routine::Unknown, |function| self.variables[function].routine)
    }

    pub fn type_of(&self, variable: VarId) -> Option<&Type> {
        self.variables[variable].of_type.as_ref()
    }

    /// Returns the definition of the record that is the base of `of_type`.
    pub fn record(&self, of_type: &Type) -> Option<&Record> {
        match &of_type.base {
            Base::Record(tag) => self.records.get(tag),
            _ => None,
        }
    }

    pub fn field(&self, of_type: &Type, name: &str) -> Option<&Field> {
        self.record(of_type)?.fields.iter().find(|field| field.name == name)
    }

    /// Returns the declared type of a variable or of a member within it. `path` starts with an empty name for the
    /// variable itself.
    pub fn type_at(&self, variable: VarId, path: &[&str]) -> Option<&Type> {
        path[1..].iter().try_fold(self.type_of(variable)?, |outer, name| Some(&self.field(outer, name)?.of_type))
    }

    /// Yields the statements outside functions and then those of each function, with all that are nested in them.
    pub fn statements(&self) -> impl Iterator<Item = &Stmt> {
        let bodies = self.functions.iter().flat_map(|function| &function.body);
        self.outside.iter().chain(bodies).flat_map(Stmt::descendants)
    }

    /// Returns whether statements stand outside any function, as they do in a handout.
    pub fn has_bare_statements(&self) -> bool {
        !self.outside.iter().all(Stmt::is_declaration)
    }
}

impl Variable {
    /// Creates a variable that the text uses without declaring it. Another file would, so it is a global.
    pub fn undeclared(name: &str, span: Span) -> Variable {
        let (of_type, overloads, routine, is_matrix, offset, lower_bounds) = Default::default();
        Variable {
            name: name.into(),
            of_type,
            overloads,
            storage: Storage::Static,
            routine,
            is_matrix,
            offset,
            lower_bounds,
            span,
        }
    }

    pub fn is_static(&self) -> bool {
        matches!(self.storage, Storage::Static | Storage::ThreadLocal)
    }

    pub fn is_declared_function(&self) -> bool {
        self.of_type.as_ref().is_some_and(|of| of.parameters().is_some())
    }

    /// Yields the type of the parameter at `position` in each of the function's declarations that has one.
    pub fn parameter_types(&self, position: usize) -> impl Iterator<Item = &Type> {
        self.of_type.iter().chain(&self.overloads).filter_map(move |of| of.parameters()?.get(position))
    }
}

//! Parses names, resolves them to variables, and declares variables.

use super::parser::Parser;
use super::symbols::{Binding, Name};
use crate::ir::{Base, Layer, Routine, Storage, Type, VarId, Variable};
use crate::read::c::library;
use crate::source::{Parsed, Span};

impl Parser<'_> {
    /// Parses a name with its qualifiers and template arguments.
    pub(super) fn qualified_name(&mut self) -> Parsed<Name> {
        let (name, end) = self.name_at(self.at).ok_or_else(|| self.expected("a name"))?;
        self.at = end;
        Ok(name)
    }

    /// Returns the variable that a name without a declaration stands for.
    pub(super) fn undeclared(&mut self, name: &str, span: Span) -> VarId {
        if let Some(variable) = self.symbols.linked.get(name) {
            return *variable;
        }
        let of_type = (self.is_cpp && library::is_stream(name)).then(|| Type { base: Base::Object, ..Type::default() });
        let variable = Variable { of_type, routine: self.library.routine(name), ..Variable::undeclared(name, span) };
        let variable = self.program.variables.push(variable);
        self.symbols.linked.insert(name.into(), variable);
        variable
    }

    /// Declares a variable that is distinct from all others.
    pub(super) fn declare(&mut self, name: &str, of_type: Type, storage: Storage, span: Span) -> VarId {
        let variable = Variable { of_type: Some(of_type), storage, ..Variable::undeclared(name, span) };
        let variable = self.program.variables.push(variable);
        self.symbols.scopes.declare(name, Binding::Variable(variable));
        variable
    }

    /// Declares a global or a function, which may have been declared or used before. `key` is the same for all of its
    /// declarations.
    pub(super) fn declare_linked(&mut self, key: &str, name: &Name, of_type: Type, span: Span) -> VarId {
        let id = match self.symbols.get(name) {
            Some(Binding::Variable(member)) if name.owner.is_some() => *member,
            _ => self.undeclared(key, span),
        };
        let variable = &mut self.program.variables[id];
        if of_type.parameters().is_none() {
            variable.routine = Routine::Unknown;
        }
        // `extern int a[];` says less than the definition does.
        let is_sized = |of: &Type| !matches!(of.layers.first(), Some(Layer::Array(None)));
        if variable.of_type.is_none() || is_sized(&of_type) {
            let earlier = variable.of_type.replace(of_type);
            variable.overloads.extend(earlier.filter(|of| self.is_cpp && of.parameters().is_some()));
            (variable.name, variable.span) = (name.last.clone(), span);
        }
        if name.owner.is_none() {
            self.symbols.scopes.declare(&name.last, Binding::Variable(id));
        }
        id
    }

    /// Parses something in a scope of its own, in which variables have this `storage` unless they say otherwise.
    pub(super) fn scoped<T>(&mut self, storage: Storage, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (mark, outer) = (self.symbols.scopes.enter(), std::mem::replace(&mut self.storage, storage));
        let result = inside(self);
        self.symbols.scopes.leave(mark);
        self.storage = outer;
        result
    }

    /// Parses the inside of a namespace or a class, and keeps what it declares as its members.
    pub(super) fn within_owner(&mut self, owner: &str, inside: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.scoped(Storage::Static, |parser| {
            let mark = parser.symbols.scopes.enter();
            parser.symbols.import(owner);
            parser.symbols.owners.push(owner.into());
            let result = inside(parser);
            parser.symbols.owners.pop();
            let members = parser.symbols.scopes.leave(mark);
            parser.symbols.members.insert(owner.into(), members);
            result
        })
    }
}

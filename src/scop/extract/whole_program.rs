//! What is known about a program's variables and functions before any one region is looked at.

use index_vec::{IndexVec, index_vec};

use super::aliases::Aliases;
use super::calls::Calls;
use crate::ir::{Builtin, Expr, Program, Routine, Type, VarId};

pub(super) struct WholeProgram<'a> {
    pub program: &'a Program,
    pub aliases: Aliases<'a>,
    pub calls: Calls<'a>,
    /// For each variable, the expressions that modify the variable itself, as opposed to its elements or what it points to.
    pub changes: IndexVec<VarId, Vec<&'a Expr>>,
    pub initial_values: IndexVec<VarId, Option<&'a Expr>>,
}

impl<'a> WholeProgram<'a> {
    pub fn new(program: &'a Program) -> WholeProgram<'a> {
        let count = program.variables.len();
        let (mut changes, mut initial_values) = (index_vec![Vec::new(); count], index_vec![None; count]);
        for statement in program.statements() {
            for declaration in statement.declarations_with_counters().iter().filter(|each| each.value.is_some()) {
                initial_values[declaration.variable] = declaration.value.as_ref();
            }
            for expr in statement.expressions().into_iter().flat_map(Expr::descendants) {
                expr.changed_operand()
                    .and_then(Expr::variable)
                    .into_iter()
                    .for_each(|variable: VarId| changes[variable].push(expr));
            }
        }
        let aliases = Aliases::new(program);
        WholeProgram { program, calls: Calls::new(program, &aliases), aliases, changes, initial_values }
    }

    pub fn name(&self, variable: VarId) -> &'a str {
        &self.program.variables[variable].name
    }

    pub fn type_of(&self, variable: VarId) -> Option<&'a Type> {
        self.program.type_of(variable)
    }

    /// Returns whether the variable itself can be reached through a pointer or a reference.
    pub fn is_shared(&self, variable: VarId) -> bool {
        let of_type = self.type_of(variable);
        of_type.is_some_and(|of| of.is_reference)
            || self.changes[variable].iter().any(|change| change.addressed_operand().is_some())
            || self.aliases.is_addressed(variable) && !self.may_be_pointer(variable)
    }

    /// Returns whether a variable is declared as a pointer or an array, or has no declaration and is used as one.
    pub fn may_be_pointer(&self, variable: VarId) -> bool {
        self.type_of(variable).map_or(self.aliases.is_subscripted(variable), |of| !of.layers.is_empty())
    }

    pub fn builtin(&self, callee: &Expr) -> Option<Builtin> {
        match self.program.routine(callee) {
            Routine::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    pub fn may_write_through(&self, callee: &Expr, position: usize) -> bool {
        self.calls.may_write_through(callee, position, &self.aliases)
    }

    /// Returns whether a function is like Python's `len`: it has no side effects, and its type promises to change nothing.
    pub fn only_measures(&self, callee: &Expr) -> bool {
        matches!(self.program.routine(callee), Routine::Math(_)) && !self.may_write_through(callee, 0)
    }

    /// Returns the static variables that a call may write.
    pub fn written_by_call(&self, callee: &Expr, arguments: &[Expr]) -> impl Iterator<Item = VarId> + use<> {
        self.calls
            .effects(callee, arguments)
            .statics
            .into_iter()
            .filter_map(|(variable, is_written)| is_written.then_some(variable))
    }
}

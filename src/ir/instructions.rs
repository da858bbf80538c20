//! Works out which variables a line of a control-flow graph defines and uses.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::program::Program;
use super::routine::Routine;
use super::tree::{Declaration, Expr, ExprKind, VarId};
use crate::cfg::Instruction;

/// The code of one line.
#[derive(Default)]
pub(super) struct Line<'a> {
    pub expressions: Vec<&'a Expr>,
    pub declarations: &'a [Declaration],
    /// The subexpressions that earlier lines have evaluated.
    pub evaluated: Vec<&'a Expr>,
}

/// Gives the variables of one function names that tell them apart.
pub(super) struct Variables<'a> {
    pub program: &'a Program,
    /// The variables that data-flow analysis is about.
    tracked: FxHashSet<VarId>,
    /// The variables of each name, in the order of their first mention.
    by_name: IndexMap<&'a str, IndexSet<VarId>>,
}

impl<'a> Variables<'a> {
    pub fn new(program: &'a Program, tracked: FxHashSet<VarId>) -> Variables<'a> {
        Variables { program, tracked, by_name: IndexMap::new() }
    }

    pub fn is_tracked(&self, variable: VarId) -> bool {
        self.tracked.contains(&variable)
    }

    /// Returns the variable's own name, or `x (2)` for the second that is called `x`.
    pub fn name(&mut self, variable: VarId) -> String {
        let name = self.program.variables[variable].name.as_str();
        match self.by_name.entry(name).or_default().insert_full(variable).0 {
            0 => name.into(),
            earlier => format!("{name} ({})", earlier + 1),
        }
    }

    /// An assignment that may not happen, or that changes only an element, uses its variable.
    pub fn instruction(&mut self, code: &Line) -> Instruction {
        let (mut defines, mut uses) = (IndexSet::new(), IndexSet::new());
        let certain = Vec::from_iter(code.expressions.iter().flat_map(|expr| expr.certain_descendants()));
        let mut pending = Vec::from_iter(code.expressions.iter().copied().rev());
        while let Some(expr) = pending.pop() {
            if code.evaluated.iter().any(|done| std::ptr::eq(*done, expr)) {
                continue;
            }
            let assigned = expr.assigned_operand().and_then(Expr::variable);
            defines.extend(assigned);
            let is_overwritten = matches!(expr.kind, ExprKind::Assign(None, ..))
                && assigned.is_some()
                && certain.iter().any(|sure| std::ptr::eq(*sure, expr));
            let is_called = matches!(&expr.kind, ExprKind::Call(callee, _) if callee.variable().is_some_and(|it| self.program.type_of(it).is_none()));
            pending.extend(expr.kind.operands().into_iter().skip(usize::from(is_overwritten || is_called)).rev());
            let is_data = |variable: &VarId| {
                let known = &self.program.variables[*variable];
                !known.is_declared_function() && known.routine == Routine::Unknown
            };
            uses.extend(expr.variable().filter(is_data));
        }
        let initialised = code.declarations.iter().filter(|each| each.value.is_some() && !each.is_static);
        defines.extend(initialised.map(|each| each.variable));
        let uses = uses.into_iter().map(|variable| self.name(variable)).collect();
        Instruction { uses, defines: defines.into_iter().map(|variable| self.name(variable)).collect() }
    }
}

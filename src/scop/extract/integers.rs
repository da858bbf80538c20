//! Finds the integers that steer a region: those in its bounds, subscripts and conditions.
//!
//! A name whose type comes from a header is taken for an integer if a subscript or a loop's bound uses it. A condition is
//! weaker evidence. One comparison does no harm, because an integer can make it come out either way. But no integer
//! satisfies `keep > 0 && keep < 1`, so a name that only conditions use, and that is bounded twice, counts as data.

use indexmap::{IndexMap, IndexSet};

use super::lvalue::{Lvalue, MemberPath, lvalues_in};
use super::shapes::Shapes;
use super::whole_program::WholeProgram;
use crate::ir::{Binary, Expr, ExprKind, Math, Routine, Stmt, StmtKind, Storage, Unary, VarId};
use crate::language::Language;

#[derive(Default)]
pub(super) struct Integers<'a> {
    /// The integer variables that occur in bounds, subscripts and conditions, and those that their values are computed
    /// from. Only these are tracked symbolically.
    pub control_variables: IndexSet<VarId>,
    /// The members that occur in bounds and subscripts.
    members: IndexSet<MemberPath<'a>>,
    /// The names of unknown type that a condition compares with `<` or the like, which shows them to be numbers.
    compared: IndexSet<MemberPath<'a>>,
    /// The names of unknown type that conditions use in such a way that it matters whether they are integers.
    doubtful: IndexSet<MemberPath<'a>>,
}

impl<'a> Integers<'a> {
    pub fn of(
        statements: &[&'a Stmt],
        expressions: &[&'a Expr],
        counters: &IndexSet<VarId>,
        shapes: &Shapes<'a>,
        whole: &WholeProgram<'a>,
    ) -> Integers<'a> {
        let (mut bounds, mut subscripts, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        let mut values: IndexMap<VarId, Vec<&Expr>> = IndexMap::new();
        for statement in statements {
            for declaration in statement.declarations_with_counters() {
                values.entry(declaration.variable).or_default().extend(&declaration.value);
            }
            match &statement.kind {
                StmtKind::If { arms, .. } => conditions.extend(arms.iter().flat_map(|arm| tests(&arm.0.item))),
                StmtKind::Loop(inner) => {
                    bounds.extend(inner.condition.iter().flat_map(|condition| tests(&condition.item)))
                }
                _ => {}
            }
        }
        for expr in expressions {
            match &expr.kind {
                ExprKind::Index(_, subscript) => subscripts.push(&**subscript),
                ExprKind::Conditional(parts) => conditions.extend(tests(&parts[0])),
                ExprKind::Assign(_, target, value) if let Some(variable) = target.variable() => {
                    values.entry(variable).or_default().push(value);
                }
                _ => {}
            }
        }
        let mut integers = Integers::default();
        bounds.iter().chain(&subscripts).for_each(|expr| integers.add_members(expr));
        let is_integer = |expr: &&&Expr| is_free_of_data(expr, shapes, whole);
        let sure = bounds.iter().filter(is_integer).chain(&subscripts).flat_map(|expr| expr.variables());
        let offsets = values.keys().copied().filter(|it| whole.program.variables[*it].storage == Storage::Offset);
        integers.add_variables(
            counters.iter().copied().chain(sure).chain(offsets).collect(),
            &mut values,
            shapes,
            whole,
        );
        integers.find_doubtful(&conditions, whole);
        let tested = conditions.iter().filter(is_integer).flat_map(|expr| expr.variables());
        integers.add_variables(tested.collect(), &mut values, shapes, whole);
        integers
    }

    fn add_members(&mut self, expr: &'a Expr) {
        let members =
            lvalues_in(expr).into_iter().filter(|lvalue| lvalue.levels.len() > 1 && lvalue.last_subscripts() == 0);
        self.members.extend(members.map(|member| member.place()));
    }

    /// Makes control variables of those in `worklist`, and of those that their `values` are computed from.
    fn add_variables(
        &mut self,
        mut worklist: Vec<VarId>,
        values: &mut IndexMap<VarId, Vec<&'a Expr>>,
        shapes: &Shapes,
        whole: &WholeProgram,
    ) {
        while let Some(variable) = worklist.pop() {
            let is_doubtful = self.doubtful.contains(&(variable, vec![""]));
            if shapes.may_be_integer(variable) && !is_doubtful && self.control_variables.insert(variable) {
                for value in values.swap_remove(&variable).unwrap_or_default() {
                    self.add_members(value);
                    worklist.extend(value.variables().filter(|_| is_free_of_data(value, shapes, whole)));
                }
            }
        }
    }

    fn find_doubtful(&mut self, conditions: &[&'a Expr], whole: &WholeProgram<'a>) {
        for condition in conditions.iter().filter(|condition| Lvalue::of(condition).is_none()) {
            let is_equality = matches!(&condition.kind, ExprKind::Chain(_, rest) if matches!(rest[0].0, Binary::Equal | Binary::NotEqual));
            for operand in condition.kind.operands() {
                for lvalue in lvalues_in(operand) {
                    let is_unknown = whole.type_of(lvalue.variable).is_some()
                        && whole.aliases.type_of(&lvalue).is_none_or(|of| of.is_unknown());
                    let is_plain = matches!(&condition.kind, ExprKind::Chain(_, rest) if rest[0].0.is_test())
                        && Lvalue::of(operand).is_some();
                    // Only C has a cast with which generated code can make such a test of any number.
                    let is_harmless = whole.program.notation.language == Language::C
                        && is_plain
                        && (is_equality || self.compared.insert(lvalue.place()));
                    if is_unknown && !self.is_integer(&lvalue) && !is_harmless {
                        self.doubtful.insert(lvalue.place());
                    }
                }
            }
        }
    }

    /// Returns whether the region uses this variable or member as an integer.
    fn is_integer(&self, lvalue: &Lvalue) -> bool {
        let members: &IndexSet<MemberPath> = &self.members;
        lvalue.last_subscripts() == 0
            && (members.contains(&lvalue.place()) || self.control_variables.contains(&lvalue.variable))
    }

    pub fn is_number(&self, lvalue: &Lvalue) -> bool {
        let compared: &IndexSet<MemberPath> = &self.compared;
        self.is_integer(lvalue) || compared.contains(&lvalue.place())
    }

    pub fn is_in_doubt(&self, place: &MemberPath) -> bool {
        let doubtful: &IndexSet<MemberPath> = &self.doubtful;
        doubtful.contains(place)
    }
}

/// Splits a condition at `!`, `&&` and `||`.
fn tests(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Unary(Unary::Not, operand) => tests(operand),
        ExprKind::Chain(_, rest) if matches!(rest[0].0, Binary::And | Binary::Or) => {
            condition.kind.operands().into_iter().flat_map(tests).collect()
        }
        _ => vec![condition],
    }
}

/// Returns whether `expr` consists only of integer constants, integer scalars, lengths and calls of built-in functions.
pub(super) fn is_free_of_data(expr: &Expr, shapes: &Shapes, whole: &WholeProgram) -> bool {
    let are_free = |operands: Vec<&Expr>| operands.into_iter().all(|operand| is_free_of_data(operand, shapes, whole));
    match &expr.kind {
        ExprKind::Literal(_) | ExprKind::Opaque(_) => false,
        ExprKind::Length(..) => true,
        ExprKind::Call(callee, arguments) => {
            matches!(whole.program.routine(callee), Routine::Builtin(_) | Routine::Math(Math::Abs))
                && are_free(arguments.iter().collect())
        }
        ExprKind::Variable(variable) => shapes.may_be_integer(*variable),
        other => are_free(other.operands()),
    }
}

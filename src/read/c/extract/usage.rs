//! Classifies the variables of a region by how it uses them, before any set is built.
//!
//! Pasted code often has no declarations, so usage is all there is to go by. In `for (i = 0; i < n; i++) A[i] = x;`,
//! `i` is a counter because a loop steps it, `n` is a parameter because it occurs in a bound and is never written, `A`
//! is an array with one dimension, and `x` is a scalar that holds data.

use indexmap::{IndexMap, IndexSet};

use super::names::{Names, Var};
use crate::read::c::constant;
use crate::read::c::syntax::{Base, Expr, ExprKind, Loop, Scalar, Simple, Stmt, StmtKind};

/// A variable followed by subscripts and members. `p->x` is `p[0].x`.
pub(super) struct Lvalue<'a> {
    pub variable: Var,
    /// The name and the subscripts of each level: first the variable, with an empty name, and then each member. A
    /// subscript of `None` is the implicit 0 of `*p` or `p->x`.
    pub levels: Vec<(&'a str, Vec<Option<&'a Expr>>)>,
}

impl<'a> Lvalue<'a> {
    pub fn whole(variable: Var) -> Lvalue<'a> {
        Lvalue { variable, levels: vec![("", Vec::new())] }
    }

    pub fn of(expr: &'a Expr, names: &Names) -> Option<Lvalue<'a>> {
        let (inner, subscript, member) = match &expr.kind {
            ExprKind::Index(of, subscript) => (of, Some(Some(&**subscript)), None),
            ExprKind::Prefix("*", of) => (of, Some(None), None),
            ExprKind::Member { of, name, arrow } => (of, arrow.then_some(None), Some(name.as_str())),
            _ => return names.variable(expr).map(Lvalue::whole),
        };
        let mut reference = Lvalue::of(inner, names)?;
        reference.levels.last_mut()?.1.extend(subscript);
        reference.levels.extend(member.map(|name| (name, Vec::new())));
        Some(reference)
    }

    pub fn path(&self) -> Vec<&'a str> {
        self.levels.iter().map(|level| level.0).collect()
    }
}

/// An expression that adds to a variable or subtracts from it, such as `i++`, `i -= 2` or `i = i + s`.
pub(super) struct Increment<'a> {
    pub variable: Var,
    /// The amount, or `None` for the 1 of `++` and `--`.
    pub amount: Option<&'a Expr>,
    pub subtracts: bool,
}

impl<'a> Increment<'a> {
    pub fn of(expr: &'a Expr, names: &Names) -> Option<Increment<'a>> {
        let variable = names.variable(expr.changed_operand()?)?;
        let is_itself = |operand| names.variable(operand) == Some(variable);
        let (operator, amount) = match &expr.kind {
            ExprKind::Prefix(operator, _) | ExprKind::Postfix(operator, _) => (&operator[..1], None),
            ExprKind::Assign("", _, value) => match &value.kind {
                ExprKind::Chain(first, rest) => match rest.as_slice() {
                    [(operator, second)] if is_itself(first) => (*operator, Some(second)),
                    [("+", second)] if is_itself(second) => ("+", Some(&**first)),
                    _ => return None,
                },
                _ => return None,
            },
            ExprKind::Assign(operator, _, value) => (*operator, Some(&**value)),
            _ => return None,
        };
        matches!(operator, "+" | "-").then_some(Increment { variable, amount, subtracts: operator == "-" })
    }
}

/// Returns the expressions that step a loop, and the other statements of its body. If the loop has no step clause, the
/// steps are the increments at the end of its body whose variables the condition tests.
pub(super) fn steps_and_body<'a>(inner: &'a Loop, names: &Names) -> (Vec<&'a Expr>, Vec<&'a Stmt>) {
    let mut body =
        if matches!(inner.body.kind, StmtKind::Block(_)) { inner.body.children() } else { vec![&inner.body] };
    let mut steps = inner.step.as_ref().map_or(Vec::new(), |step| step.item.split(","));
    if let (None, Some(condition)) = (&inner.step, &inner.condition) {
        let is_tested = |variable| names.within(&condition.item).any(|tested| tested == variable);
        while let Some(StmtKind::Simple(simple)) = body.last().map(|last| &last.kind)
            && let Simple::Expression(expr) = &simple.item
            && Increment::of(expr, names).is_some_and(|step| is_tested(step.variable))
        {
            steps.insert(0, expr);
            body.pop();
        }
    }
    (steps, body)
}

/// What is known about all the variables that share one name, which decides whether one of them must be renamed.
#[derive(Default)]
pub(super) struct NameUsage {
    /// Whether one of them is declared outside the region.
    pub has_outer_variable: bool,
    /// Whether one of them is not a loop counter.
    pub has_non_counter: bool,
}

/// A variable and the names of the levels of an [`Lvalue`] that starts from it. `p[i].x` has the names `["", "x"]`.
pub(super) type MemberPath<'a> = (Var, Vec<&'a str>);

/// How the region accesses one variable or member.
#[derive(Default)]
pub(super) struct AccessShape<'a> {
    /// The largest number of subscripts that it is used with.
    pub rank: usize,
    /// The members of it that are used, in alphabetical order.
    pub members: Vec<&'a str>,
    /// Whether it is assigned to or passed to a function.
    is_changed: bool,
}

#[derive(Default)]
pub(super) struct Usage<'a> {
    pub mentioned: IndexSet<Var>,
    /// The names of all variables that the region mentions or declares.
    pub by_name: IndexMap<&'a str, NameUsage>,
    pub written: IndexSet<Var>,
    pub declared: IndexSet<Var>,
    /// The integer variables that some loop increments.
    pub counters: IndexSet<Var>,
    /// The integer variables that occur in bounds, subscripts and conditions, and those that their values are computed
    /// from. Only these are tracked symbolically.
    pub control_variables: IndexSet<Var>,
    /// The variables that are declared outside all loops with a constant value and never changed, as in `int n = 10;`.
    /// They become parameters with that value as their default.
    pub preset_parameters: IndexSet<Var>,
    /// The shape of each variable, and of each member on the path to something that is used.
    shapes: IndexMap<MemberPath<'a>, AccessShape<'a>>,
}

impl<'a> Usage<'a> {
    pub fn of(region: &[&'a Stmt], names: &Names<'a>) -> Usage<'a> {
        let mut usage = Usage::default();
        let statements: Vec<&Stmt> = region.iter().flat_map(|statement| statement.descendants()).collect();
        let expressions: Vec<&Expr> = region.iter().flat_map(|statement| statement.all_expressions()).collect();
        expressions.iter().for_each(|expr| usage.note_shape(expr, names));
        for statement in &statements {
            usage
                .declared
                .extend(statement.declarators_with_counters().iter().map(|declarator| names.declared(declarator)));
            let StmtKind::Loop(inner) = &statement.kind else { continue };
            for expr in steps_and_body(inner, names).0 {
                if let Some(step) = Increment::of(expr, names).filter(|step| usage.may_be_integer(step.variable, names))
                {
                    usage.counters.insert(step.variable);
                }
            }
        }
        usage.written = usage.written_by(region, names).into_iter().collect();
        usage.find_control_variables(&statements, &expressions, names);
        for declarator in region.iter().flat_map(|statement| statement.declarators()) {
            let variable = names.declared(declarator);
            let is_constant = declarator.value.as_ref().and_then(|value| constant::integer(value, &|_| None)).is_some();
            let is_integer = matches!(declarator.of_type.scalar(), Some(Scalar::Integer(_)));
            if is_constant && is_integer && names.variables[variable].changes.is_empty() {
                usage.preset_parameters.insert(variable);
                usage.written.swap_remove(&variable);
            }
            if !usage.written.contains(&variable) {
                usage.declared.swap_remove(&variable);
            }
        }
        for variable in usage.mentioned.iter().chain(usage.declared.iter()) {
            let name_usage = usage.by_name.entry(names.variables[*variable].name).or_default();
            name_usage.has_outer_variable |= !usage.declared.contains(variable);
            name_usage.has_non_counter |= !usage.counters.contains(variable);
        }
        usage
    }

    fn note_shape(&mut self, expr: &'a Expr, names: &Names) {
        if let Some(target) = expr.changed_operand() {
            self.note_change(Lvalue::of(target, names));
        }
        if let ExprKind::Call(callee, arguments) = &expr.kind {
            for argument in arguments.iter().filter(|_| names.builtin(callee).is_none()) {
                self.note_change(Lvalue::of(argument, names));
            }
            names.written_by_call(callee).for_each(|variable| self.note_change(Some(Lvalue::whole(variable))));
        }
        let Some(reference) = Lvalue::of(expr, names) else { return };
        self.mentioned.insert(reference.variable);
        let path = reference.path();
        for (level, (_, subscripts)) in reference.levels.iter().enumerate() {
            let shape = self.shapes.entry((reference.variable, path[..=level].to_vec())).or_default();
            shape.rank = subscripts.len().max(shape.rank);
            if let Some(member) = path.get(level + 1)
                && let Err(position) = shape.members.binary_search(member)
            {
                shape.members.insert(position, member);
            }
        }
    }

    fn note_change(&mut self, changed: Option<Lvalue<'a>>) {
        if let Some(changed) = changed {
            self.shapes.entry((changed.variable, changed.path())).or_default().is_changed = true;
        }
    }

    pub fn shape(&self, variable: Var, path: &[&'a str]) -> &AccessShape<'a> {
        const UNUSED: &AccessShape = &AccessShape { rank: 0, members: Vec::new(), is_changed: false };
        self.shapes.get(&(variable, path.to_vec())).unwrap_or(UNUSED)
    }

    pub fn may_change(&self, variable: Var, path: &[&str]) -> bool {
        self.declared.contains(&variable) || (1..=path.len()).any(|end| self.shape(variable, &path[..end]).is_changed)
    }

    /// Returns whether the variable is neither an array, a pointer nor a struct.
    pub fn is_scalar(&self, variable: Var, names: &Names) -> bool {
        let (of_type, shape) = (names.variables[variable].of_type(), self.shape(variable, &[""]));
        of_type.is_none_or(|of| of.layers.is_empty() && !matches!(of.base, Base::Record(_)))
            && shape.rank == 0
            && shape.members.is_empty()
    }

    pub fn may_be_integer(&self, variable: Var, names: &Names) -> bool {
        let of_type = names.variables[variable].of_type();
        self.is_scalar(variable, names) && of_type.is_none_or(|of| !matches!(of.base, Base::Real { .. }))
    }

    /// Returns whether the variable is an integer that the region neither declares nor writes. One of unknown type
    /// counts as an integer if it is a control variable.
    pub fn is_parameter(&self, variable: Var, names: &Names) -> bool {
        let of_type = names.variables[variable].of_type();
        let is_integer = of_type.is_some_and(|of| of.scalar().is_some()) || self.control_variables.contains(&variable);
        is_integer
            && self.may_be_integer(variable, names)
            && !self.written.contains(&variable)
            && !self.declared.contains(&variable)
    }

    /// Returns the variables that `statements` may modify in whole or in part, sorted and without duplicates.
    pub fn written_by(&self, statements: &[&Stmt], names: &Names) -> Vec<Var> {
        let mut written = Vec::new();
        for outer in statements {
            for statement in outer.descendants() {
                let initialised =
                    statement.declarators_with_counters().iter().filter(|declarator| declarator.value.is_some());
                written.extend(initialised.map(|declarator| names.declared(declarator)));
                statement.expressions().into_iter().for_each(|expr| written.extend(self.written_in(expr, names)));
            }
        }
        written.sort();
        written.dedup();
        written
    }

    pub fn written_in(&self, expr: &Expr, names: &Names) -> Vec<Var> {
        let mut written = Vec::new();
        for inner in expr.descendants() {
            written.extend(inner.changed_operand().and_then(|target| names.variable(target.root())));
            let ExprKind::Call(callee, arguments) = &inner.kind else { continue };
            written.extend(names.written_by_call(callee));
            for argument in arguments {
                let passed = Lvalue::of(argument, names).filter(|passed| self.lacks_subscripts(passed, names));
                written.extend(passed.map(|passed| passed.variable));
            }
        }
        written
    }

    /// Returns whether `reference` may denote a row or a pointer, through which a function could write. The types of
    /// members are not looked up, so the answer for them is always `true`.
    fn lacks_subscripts(&self, reference: &Lvalue, names: &Names) -> bool {
        let declared = names.variables[reference.variable].of_type().map_or(0, |of| of.layers.len());
        let seen = self.shape(reference.variable, &[""]).rank;
        reference.levels.len() > 1 || reference.levels[0].1.len() < declared.max(seen)
    }

    fn find_control_variables(&mut self, statements: &[&Stmt], expressions: &[&Expr], names: &Names) {
        let mut pending: Vec<&Expr> = Vec::new();
        let mut values: IndexMap<Var, Vec<&Expr>> = IndexMap::new();
        for statement in statements {
            for declarator in statement.declarators_with_counters() {
                values.entry(names.declared(declarator)).or_default().extend(&declarator.value);
            }
            match &statement.kind {
                StmtKind::If { arms, .. } => arms.iter().for_each(|arm| self.tests(&arm.0.item, names, &mut pending)),
                StmtKind::Loop(inner) => {
                    inner.condition.iter().for_each(|condition| self.tests(&condition.item, names, &mut pending));
                }
                _ => {}
            }
        }
        for expr in expressions {
            match &expr.kind {
                ExprKind::Index(_, subscript) => pending.push(subscript),
                ExprKind::Conditional(parts) => self.tests(&parts[0], names, &mut pending),
                ExprKind::Assign(_, target, value) if let Some(variable) = names.variable(target) => {
                    values.entry(variable).or_default().push(value);
                }
                _ => {}
            }
        }
        let mut worklist: Vec<Var> = self.counters.iter().copied().collect();
        pending.into_iter().for_each(|expr| worklist.extend(names.within(expr)));
        while let Some(variable) = worklist.pop() {
            if self.may_be_integer(variable, names) && self.control_variables.insert(variable) {
                for value in values.swap_remove(&variable).unwrap_or_default() {
                    if self.is_free_of_data(value, names) {
                        worklist.extend(names.within(value));
                    }
                }
            }
        }
    }

    /// Collects the parts of a condition, split at `!`, `&&` and `||`, that do not depend on data.
    fn tests<'e>(&self, condition: &'e Expr, names: &Names, comparisons: &mut Vec<&'e Expr>) {
        match &condition.kind {
            ExprKind::Prefix("!", operand) => self.tests(operand, names, comparisons),
            ExprKind::Chain(_, rest) if matches!(rest[0].0, "&&" | "||") => {
                condition.kind.operands().into_iter().for_each(|operand| self.tests(operand, names, comparisons));
            }
            _ if self.is_free_of_data(condition, names) => comparisons.push(condition),
            _ => {}
        }
    }

    /// Returns whether `expr` consists only of integer constants, integer scalars and calls of built-in functions.
    pub fn is_free_of_data(&self, expr: &Expr, names: &Names) -> bool {
        expr.descendants().all(|inner| match &inner.kind {
            ExprKind::Literal(_) => false,
            ExprKind::Call(callee, _) => names.builtin(callee).is_some() || callee.name() == Some("abs"),
            ExprKind::Name(name) if constant::Builtin::named(name).is_some() => true,
            _ => names.variable(inner).is_none_or(|variable| self.may_be_integer(variable, names)),
        })
    }
}

//! What a region does with each variable, found before any set is built.

use indexmap::{IndexMap, IndexSet};

use super::names::{Names, Var};
use crate::read::c::constant;
use crate::read::c::syntax::{Base, Expr, ExprKind, Loop, Scalar, Simple, Stmt, StmtKind};

/// A variable followed by subscripts and members. `p->x` is `p[0].x`.
pub(super) struct Reference<'a> {
    pub variable: Var,
    /// The variable, with an empty name, then each member. A missing subscript is the 0 of `*p`.
    pub levels: Vec<(&'a str, Vec<Option<&'a Expr>>)>,
}

impl<'a> Reference<'a> {
    pub fn whole(variable: Var) -> Reference<'a> {
        Reference { variable, levels: vec![("", Vec::new())] }
    }

    pub fn of(expr: &'a Expr, names: &Names) -> Option<Reference<'a>> {
        let (inner, subscript, member) = match &expr.kind {
            ExprKind::Index(of, subscript) => (of, Some(Some(&**subscript)), None),
            ExprKind::Prefix("*", of) => (of, Some(None), None),
            ExprKind::Member { of, name, arrow } => (of, arrow.then_some(None), Some(name.as_str())),
            _ => return names.variable(expr).map(Reference::whole),
        };
        let mut reference = Reference::of(inner, names)?;
        reference.levels.last_mut()?.1.extend(subscript);
        reference.levels.extend(member.map(|name| (name, Vec::new())));
        Some(reference)
    }

    pub fn path(&self) -> Vec<&'a str> {
        self.levels.iter().map(|level| level.0).collect()
    }
}

/// A statement such as `i++`, `i -= 2` or `i = i + s`.
pub(super) struct Step<'a> {
    pub variable: Var,
    /// `None` is 1.
    pub amount: Option<&'a Expr>,
    pub subtracts: bool,
}

impl<'a> Step<'a> {
    pub fn of(expr: &'a Expr, names: &Names) -> Option<Step<'a>> {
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
        matches!(operator, "+" | "-").then_some(Step { variable, amount, subtracts: operator == "-" })
    }
}

/// A loop's steps and the rest of its body. The steps of a `while` loop are those that its body ends with.
pub(super) fn steps_and_body<'a>(inner: &'a Loop, names: &Names) -> (Vec<&'a Expr>, Vec<&'a Stmt>) {
    let mut body =
        if matches!(inner.body.kind, StmtKind::Block(_)) { inner.body.children() } else { vec![&inner.body] };
    let mut steps = inner.step.as_ref().map_or(Vec::new(), |step| step.item.split(","));
    if let (None, Some(condition)) = (&inner.step, &inner.condition) {
        let is_tested = |variable| names.within(&condition.item).any(|tested| tested == variable);
        while let Some(StmtKind::Simple(simple)) = body.last().map(|last| &last.kind)
            && let Simple::Expression(expr) = &simple.item
            && Step::of(expr, names).is_some_and(|step| is_tested(step.variable))
        {
            steps.insert(0, expr);
            body.pop();
        }
    }
    (steps, body)
}

/// What holds of some variable of one name.
#[derive(Default)]
pub(super) struct Namesakes {
    pub one_is_from_outside: bool,
    pub one_is_no_counter: bool,
}

/// A variable, and the names of the levels of a [`Reference`] to it.
pub(super) type Path<'a> = (Var, Vec<&'a str>);

#[derive(Default)]
pub(super) struct Shape<'a> {
    /// The most subscripts that it is given.
    pub rank: usize,
    /// In alphabetical order.
    pub members: Vec<&'a str>,
    /// It is assigned to or handed to a function.
    is_changed: bool,
}

#[derive(Default)]
pub(super) struct Survey<'a> {
    pub mentioned: IndexSet<Var>,
    /// The names of all that is mentioned or declared.
    pub by_name: IndexMap<&'a str, Namesakes>,
    pub written: IndexSet<Var>,
    pub declared: IndexSet<Var>,
    /// What the loops step.
    pub counters: IndexSet<Var>,
    /// What bounds, subscripts and conditions are made of.
    pub controls: IndexSet<Var>,
    /// Declared outside all loops with a constant value and never changed: parameters, with that value suggested.
    pub presets: IndexSet<Var>,
    /// How each variable is used, and each member on the way to what is used.
    shapes: IndexMap<Path<'a>, Shape<'a>>,
}

impl<'a> Survey<'a> {
    pub fn of(region: &[&'a Stmt], names: &Names<'a>) -> Survey<'a> {
        let mut survey = Survey::default();
        let (mut statements, mut expressions) = (Vec::new(), Vec::new());
        for statement in region {
            statements.extend(statement.descendants());
            expressions.extend(statement.all_expressions());
        }
        expressions.iter().for_each(|expr| survey.note_shape(expr, names));
        for statement in &statements {
            survey.declared.extend(statement.declarators_with_counters().iter().map(|one| names.declared(one)));
            let StmtKind::Loop(inner) = &statement.kind else { continue };
            for expr in steps_and_body(inner, names).0 {
                if let Some(step) = Step::of(expr, names).filter(|step| survey.may_be_integer(step.variable, names)) {
                    survey.counters.insert(step.variable);
                }
            }
        }
        survey.written = survey.written_by(region, names).into_iter().collect();
        survey.find_controls(&statements, &expressions, names);
        for declarator in region.iter().flat_map(|statement| statement.declarators()) {
            let variable = names.declared(declarator);
            let is_constant = declarator.value.as_ref().and_then(|value| constant::integer(value, &|_| None)).is_some();
            let is_integer = matches!(declarator.of_type.scalar(), Some(Scalar::Integer(_)));
            if is_constant && is_integer && names.variables[variable].changes.is_empty() {
                survey.presets.insert(variable);
                survey.written.swap_remove(&variable);
            }
            if !survey.written.contains(&variable) {
                survey.declared.swap_remove(&variable);
            }
        }
        for variable in survey.mentioned.iter().chain(survey.declared.iter()) {
            let namesakes = survey.by_name.entry(names.variables[*variable].name).or_default();
            namesakes.one_is_from_outside |= !survey.declared.contains(variable);
            namesakes.one_is_no_counter |= !survey.counters.contains(variable);
        }
        survey
    }

    fn note_shape(&mut self, expr: &'a Expr, names: &Names) {
        if let Some(target) = expr.changed_operand() {
            self.note_change(Reference::of(target, names));
        }
        if let ExprKind::Call(callee, arguments) = &expr.kind {
            for argument in arguments.iter().filter(|_| names.builtin(callee).is_none()) {
                self.note_change(Reference::of(argument, names));
            }
            names.written_by_call(callee).for_each(|variable| self.note_change(Some(Reference::whole(variable))));
        }
        let Some(reference) = Reference::of(expr, names) else { return };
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

    fn note_change(&mut self, changed: Option<Reference<'a>>) {
        if let Some(changed) = changed {
            self.shapes.entry((changed.variable, changed.path())).or_default().is_changed = true;
        }
    }

    pub fn shape(&self, variable: Var, path: &[&'a str]) -> &Shape<'a> {
        const UNUSED: &Shape = &Shape { rank: 0, members: Vec::new(), is_changed: false };
        self.shapes.get(&(variable, path.to_vec())).unwrap_or(UNUSED)
    }

    pub fn may_change(&self, variable: Var, path: &[&str]) -> bool {
        self.declared.contains(&variable) || (1..=path.len()).any(|end| self.shape(variable, &path[..end]).is_changed)
    }

    /// Neither an array, a pointer nor a struct.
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

    /// A name of unknown type counts as an integer where it is used as one.
    pub fn is_parameter(&self, variable: Var, names: &Names) -> bool {
        let of_type = names.variables[variable].of_type();
        let is_integer = of_type.is_some_and(|of| of.scalar().is_some()) || self.controls.contains(&variable);
        is_integer
            && self.may_be_integer(variable, names)
            && !self.written.contains(&variable)
            && !self.declared.contains(&variable)
    }

    /// The variables of which `statements` may change any part, in order and each once.
    pub fn written_by(&self, statements: &[&Stmt], names: &Names) -> Vec<Var> {
        let mut written = Vec::new();
        for outer in statements {
            for statement in outer.descendants() {
                let initialised = statement.declarators_with_counters().iter().filter(|one| one.value.is_some());
                written.extend(initialised.map(|one| names.declared(one)));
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
                let passed = Reference::of(argument, names).filter(|passed| self.lacks_subscripts(passed, names));
                written.extend(passed.map(|passed| passed.variable));
            }
        }
        written
    }

    /// Errs towards `true` for members, whose types are not looked up.
    fn lacks_subscripts(&self, reference: &Reference, names: &Names) -> bool {
        let declared = names.variables[reference.variable].of_type().map_or(0, |of| of.layers.len());
        let seen = self.shape(reference.variable, &[""]).rank;
        reference.levels.len() > 1 || reference.levels[0].1.len() < declared.max(seen)
    }

    fn find_controls(&mut self, statements: &[&Stmt], expressions: &[&Expr], names: &Names) {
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
        let mut found: Vec<Var> = self.counters.iter().copied().collect();
        pending.into_iter().for_each(|expr| found.extend(names.within(expr)));
        while let Some(variable) = found.pop() {
            if self.may_be_integer(variable, names) && self.controls.insert(variable) {
                for value in values.swap_remove(&variable).unwrap_or_default() {
                    if self.is_free_of_data(value, names) {
                        found.extend(names.within(value));
                    }
                }
            }
        }
    }

    /// The comparisons within a condition that look at no data.
    fn tests<'e>(&self, condition: &'e Expr, names: &Names, found: &mut Vec<&'e Expr>) {
        match &condition.kind {
            ExprKind::Prefix("!", operand) => self.tests(operand, names, found),
            ExprKind::Chain(_, rest) if matches!(rest[0].0, "&&" | "||") => {
                condition.kind.operands().into_iter().for_each(|operand| self.tests(operand, names, found));
            }
            _ if self.is_free_of_data(condition, names) => found.push(condition),
            _ => {}
        }
    }

    pub fn is_free_of_data(&self, expr: &Expr, names: &Names) -> bool {
        expr.descendants().all(|inner| match &inner.kind {
            ExprKind::Literal(_) => false,
            ExprKind::Call(callee, _) => names.builtin(callee).is_some() || callee.name() == Some("abs"),
            ExprKind::Name(name) if constant::Builtin::named(name).is_some() => true,
            _ => names.variable(inner).is_none_or(|variable| self.may_be_integer(variable, names)),
        })
    }
}

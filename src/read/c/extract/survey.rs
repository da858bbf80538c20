//! What a region does with each variable, found before any set is built.

use std::collections::{BTreeMap, HashMap, HashSet};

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

#[derive(Default)]
pub(super) struct Survey<'a> {
    pub mentioned: HashSet<Var>,
    /// The names of all that is mentioned or declared.
    pub by_name: HashMap<&'a str, Namesakes>,
    pub written: HashSet<Var>,
    pub declared: HashSet<Var>,
    /// What the loops step.
    pub counters: HashSet<Var>,
    /// What bounds, subscripts and conditions are made of.
    pub controls: HashSet<Var>,
    /// Declared outside all loops with a constant value and never changed: parameters, with that value suggested.
    pub presets: HashSet<Var>,
    /// By variable and path of members, the most subscripts that it is given.
    pub ranks: HashMap<Var, BTreeMap<Vec<&'a str>, usize>>,
    /// The variables and members that are assigned to or handed to a function.
    changed: HashSet<(Var, Vec<&'a str>)>,
}

impl<'a> Survey<'a> {
    pub fn of(region: &[&'a Stmt], names: &Names<'a>) -> Survey<'a> {
        let mut survey = Survey::default();
        let statements: Vec<&Stmt> = region.iter().flat_map(|statement| statement.descendants()).collect();
        let expressions: Vec<&Expr> = region.iter().flat_map(|statement| statement.all_expressions()).collect();
        expressions.iter().for_each(|expr| survey.note_shape(expr, names));
        for statement in &statements {
            survey.declared.extend(statement.declarators().iter().map(|declarator| names.declared(declarator)));
            if let StmtKind::Loop(inner) = &statement.kind {
                let started = inner.start.iter().flat_map(|start| start.item.declarators());
                survey.declared.extend(started.map(|declarator| names.declared(declarator)));
                let steps = steps_and_body(inner, names).0.into_iter().filter_map(|expr| Step::of(expr, names));
                let counters =
                    steps.map(|step| step.variable).filter(|variable| survey.may_be_integer(*variable, names));
                survey.counters.extend(counters.collect::<Vec<_>>());
            }
        }
        survey.written = survey.written_by(region, names);
        survey.find_controls(&statements, &expressions, names);
        for declarator in region.iter().flat_map(|statement| statement.declarators()) {
            let variable = names.declared(declarator);
            let is_constant = declarator.value.as_ref().and_then(|value| constant::integer(value, &|_| None)).is_some();
            let is_integer = matches!(declarator.of_type.scalar(), Some(Scalar::Integer(_)));
            if is_constant && is_integer && names.variables[variable].changes.is_empty() {
                survey.presets.insert(variable);
                survey.written.remove(&variable);
            }
            if !survey.written.contains(&variable) {
                survey.declared.remove(&variable);
            }
        }
        for variable in survey.mentioned.union(&survey.declared) {
            let namesakes = survey.by_name.entry(names.variables[*variable].name).or_default();
            namesakes.one_is_from_outside |= !survey.declared.contains(variable);
            namesakes.one_is_no_counter |= !survey.counters.contains(variable);
        }
        survey
    }

    fn note_shape(&mut self, expr: &'a Expr, names: &Names) {
        let mut changed = Vec::from_iter(expr.changed_operand().and_then(|target| Reference::of(target, names)));
        if let ExprKind::Call(callee, arguments) = &expr.kind {
            let passed = arguments.iter().filter_map(|argument| Reference::of(argument, names));
            changed.extend(passed.filter(|_| names.builtin(callee).is_none()));
            changed
                .extend(names.side_effects(callee).filter(|effect| effect.1).map(|effect| Reference::whole(effect.0)));
        }
        self.changed.extend(changed.iter().map(|reference| (reference.variable, reference.path())));
        let Some(reference) = Reference::of(expr, names) else { return };
        self.mentioned.insert(reference.variable);
        let ranks = self.ranks.entry(reference.variable).or_default();
        let path = reference.path();
        for (level, (_, subscripts)) in reference.levels.iter().enumerate() {
            let rank = ranks.entry(path[..=level].to_vec()).or_default();
            *rank = subscripts.len().max(*rank);
        }
    }

    pub fn may_change(&self, variable: Var, path: &[&str]) -> bool {
        self.declared.contains(&variable)
            || (1..=path.len()).any(|length| self.changed.contains(&(variable, path[..length].to_vec())))
    }

    /// Neither an array, a pointer nor a struct.
    pub fn is_scalar(&self, variable: Var, names: &Names) -> bool {
        let is_plain = |ranks: &BTreeMap<_, usize>| ranks.len() == 1 && ranks.values().all(|rank| *rank == 0);
        let of_type = names.variables[variable].of_type();
        of_type.is_none_or(|of| of.layers.is_empty() && !matches!(of.base, Base::Record(_)))
            && self.ranks.get(&variable).is_none_or(is_plain)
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

    /// The variables of which `statements` may change any part.
    pub fn written_by(&self, statements: &[&Stmt], names: &Names) -> HashSet<Var> {
        let mut written = HashSet::new();
        for statement in statements.iter().flat_map(|statement| statement.descendants()) {
            let start = match &statement.kind {
                StmtKind::Loop(inner) => inner.start.as_ref().map_or(&[][..], |start| start.item.declarators()),
                _ => statement.declarators(),
            };
            written.extend(start.iter().filter(|one| one.value.is_some()).map(|one| names.declared(one)));
            written.extend(statement.expressions().into_iter().flat_map(|expr| self.written_in(expr, names)));
        }
        written
    }

    pub fn written_in(&self, expr: &Expr, names: &Names) -> Vec<Var> {
        let mut written = Vec::new();
        for inner in expr.descendants() {
            written.extend(inner.changed_operand().and_then(|target| names.variable(target.root())));
            if let ExprKind::Call(callee, arguments) = &inner.kind {
                written.extend(names.side_effects(callee).filter(|effect| effect.1).map(|effect| effect.0));
                let passed = arguments.iter().filter_map(|argument| Reference::of(argument, names));
                written.extend(passed.filter(|passed| self.lacks_subscripts(passed, names)).map(|one| one.variable));
            }
        }
        written
    }

    /// Errs towards `true` for members, whose types are not looked up.
    fn lacks_subscripts(&self, reference: &Reference, names: &Names) -> bool {
        let declared = names.variables[reference.variable].of_type().map_or(0, |of| of.layers.len());
        let seen = self.ranks.get(&reference.variable).and_then(|ranks| ranks.get(&vec![""]));
        reference.levels.len() > 1 || reference.levels[0].1.len() < declared.max(seen.copied().unwrap_or(0))
    }

    fn find_controls(&mut self, statements: &[&Stmt], expressions: &[&Expr], names: &Names) {
        let mut pending: Vec<&Expr> = Vec::new();
        let mut values: HashMap<Var, Vec<&Expr>> = HashMap::new();
        let mut declarators = Vec::new();
        for statement in statements {
            declarators.extend(statement.declarators());
            match &statement.kind {
                StmtKind::If { arms, .. } => arms.iter().for_each(|arm| self.tests(&arm.0.item, names, &mut pending)),
                StmtKind::Loop(inner) => {
                    declarators.extend(inner.start.iter().flat_map(|start| start.item.declarators()));
                    inner.condition.iter().for_each(|condition| self.tests(&condition.item, names, &mut pending));
                }
                _ => {}
            }
        }
        declarators.iter().for_each(|one| values.entry(names.declared(one)).or_default().extend(&one.value));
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
        found.extend(pending.into_iter().flat_map(|expr| names.within(expr)));
        while let Some(variable) = found.pop() {
            if self.may_be_integer(variable, names) && self.controls.insert(variable) {
                let sources =
                    values.get(&variable).into_iter().flatten().filter(|value| self.is_free_of_data(value, names));
                found.extend(sources.flat_map(|value| names.within(value)));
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

//! Classifies the variables of a region by how it uses them, before any set is built.
//!
//! Pasted code often has no declarations, so usage is all there is to go by. In `for (i = 0; i < n; i++) A[i] = x;`,
//! `i` is a counter because a loop steps it, `n` is a parameter because it occurs in a bound and is never written, `A`
//! is an array with one dimension, and `x` is a scalar that holds data.

use indexmap::{IndexMap, IndexSet};

use super::aliases::overlap;
use super::increments::{Increment, steps_and_body, tested_and_stepped};
use super::integers::Integers;
use super::lvalue::{Lvalue, MemberPath, lvalues_in};
use super::shapes::Shapes;
use super::whole_program::WholeProgram;
use crate::ir::{Expr, ExprKind, Routine, Stmt, StmtKind, Storage, VarId, constant};

/// What is known about all the variables that share one name, which decides whether one of them must be renamed.
#[derive(Default)]
pub(super) struct NameUsage {
    /// Whether one of them is declared outside the region.
    pub has_outer_variable: bool,
    /// Whether one of them is not a loop counter.
    pub has_non_counter: bool,
}

pub(super) struct Usage<'a> {
    whole: &'a WholeProgram<'a>,
    pub shapes: Shapes<'a>,
    pub integers: Integers<'a>,
    /// The names of all variables that the region mentions or declares.
    pub by_name: IndexMap<&'a str, NameUsage>,
    pub written: IndexSet<VarId>,
    pub declared: IndexSet<VarId>,
    /// The integer variables that some loop increments.
    pub counters: IndexSet<VarId>,
    /// The variables that are declared outside all loops with a constant value and never changed, as in `int n = 10;`.
    /// They become parameters with that value as their default.
    pub preset_parameters: IndexSet<VarId>,
    /// For each name that may share memory with others of the region, those others.
    pub aliases: IndexMap<MemberPath<'a>, Vec<MemberPath<'a>>>,
    /// For each variable, the scalars that a write to it or through it may change.
    aliased_scalars: IndexMap<VarId, IndexSet<VarId>>,
    /// The variables in which a vector may get another length.
    pub resized: IndexSet<VarId>,
}

impl<'a> Usage<'a> {
    /// With `is_basic`, only a step at the end of an iteration makes a counter.
    pub fn of(region: &[&'a Stmt], whole: &'a WholeProgram<'a>, is_basic: bool) -> Usage<'a> {
        let statements: Vec<&Stmt> = region.iter().flat_map(|statement| statement.descendants()).collect();
        let expressions: Vec<&Expr> = region.iter().flat_map(|statement| statement.all_expressions()).collect();
        let shapes = Shapes::of(&expressions, whole);
        let counters = statements.iter().flat_map(|statement| match &statement.kind {
            StmtKind::Loop(inner) => {
                let steps = steps_and_body(inner).0.into_iter().filter_map(Increment::of).map(|step| step.variable);
                steps.chain(if is_basic { Vec::new() } else { tested_and_stepped(inner) }).collect()
            }
            _ => Vec::new(),
        });
        let counters = counters.filter(|&variable| shapes.may_be_integer(variable)).collect();
        let integers = Integers::of(&statements, &expressions, &counters, &shapes, whole);
        let declarations = statements.iter().flat_map(|statement| statement.declarations_with_counters());
        let declared = declarations.map(|declaration| declaration.variable).collect();
        let (by_name, written, preset_parameters, aliases, aliased_scalars, resized) = Default::default();
        let mut usage = Usage {
            whole,
            shapes,
            integers,
            by_name,
            written,
            declared,
            counters,
            preset_parameters,
            aliases,
            aliased_scalars,
            resized,
        };
        expressions.iter().for_each(|expr| usage.note_indirect_changes(expr));
        usage.find_aliases();
        usage.written = usage.written_by(region).into_iter().collect();
        usage.find_presets(region);
        for variable in usage.shapes.mentioned.iter().chain(usage.declared.iter()) {
            let name_usage = usage.by_name.entry(whole.name(*variable)).or_default();
            name_usage.has_outer_variable |= !usage.declared.contains(variable);
            name_usage.has_non_counter |= !usage.counters.contains(variable);
        }
        usage
    }

    /// Records the changes that can be told only once the shapes of all variables are known.
    fn note_indirect_changes(&mut self, expr: &'a Expr) {
        let mut changed = Vec::from_iter(expr.changed_operand().and_then(Lvalue::of));
        if let ExprKind::Call(callee, arguments) = &expr.kind {
            self.resized.extend(self.whole.written_by_call(callee, arguments));
            for (position, argument) in arguments.iter().enumerate() {
                changed.extend(Lvalue::of(argument).filter(|_| self.whole.may_write_through(callee, position)));
                self.handle(callee, position, argument).iter().for_each(|handle| self.shapes.note_passing(handle));
            }
        }
        let is_container = |lvalue: &&Lvalue<'a>| lvalue.last_subscripts() == 0 || self.shapes.lacks_subscripts(lvalue);
        let containers = Vec::from_iter(changed.iter().filter(is_container).map(|lvalue| lvalue.variable));
        self.resized.extend(containers);
    }

    fn find_aliases(&mut self) {
        // No pointer leads to a number that is held by value and whose address is never taken.
        let is_reachable = |place: &&MemberPath<'a>| {
            let levels = Vec::from_iter(place.1.iter().map(|name| (*name, Vec::new())));
            (1..=place.1.len()).any(|end| self.shapes.rank(place.0, &place.1[..end]) > 0)
                || self.whole.aliases.is_addressed(place.0)
                || self.whole.aliases.may_hold_pointer(&Lvalue { variable: place.0, levels })
        };
        let origins = Vec::from_iter(
            self.shapes.innermost().filter(is_reachable).map(|place| self.whole.aliases.origins(place.clone())),
        );
        for (position, derived) in origins.iter().enumerate().filter(|(_, origins)| origins.len() > 1) {
            let is_new_pair = |(at, other): &(usize, &IndexSet<_>)| *at > position || other.len() == 1;
            for (_, other) in
                origins.iter().enumerate().filter(is_new_pair).filter(|(_, other)| overlap(derived, other))
            {
                for (this, that) in [(&derived[0], &other[0]), (&other[0], &derived[0])] {
                    self.aliases.entry(this.clone()).or_default().push(that.clone());
                    self.aliased_scalars
                        .entry(this.0)
                        .or_default()
                        .extend(self.shapes.is_scalar(that.0).then_some(that.0));
                }
            }
        }
    }

    fn find_presets(&mut self, region: &[&'a Stmt]) {
        for declaration in region.iter().flat_map(|statement| statement.declarations()) {
            let variable = declaration.variable;
            let value = declaration.value.as_ref().and_then(|value| constant::integer(value, self.whole.program));
            let is_integer = self.whole.type_of(variable).is_some_and(|of| of.integer().is_some());
            let is_changed = !self.whole.changes[variable].is_empty() || self.aliased_scalars.contains_key(&variable);
            let is_offset = self.whole.program.variables[variable].storage == Storage::Offset;
            if value.is_some() && is_integer && !is_changed && !is_offset {
                self.preset_parameters.insert(variable);
                self.written.swap_remove(&variable);
            }
            if !self.written.contains(&variable) {
                self.declared.swap_remove(&variable);
            }
        }
    }

    /// Returns whether the region may change a variable or member, under its own name or another.
    pub fn may_change(&self, place: &MemberPath) -> bool {
        let aliases: &IndexMap<MemberPath, Vec<MemberPath>> = &self.aliases;
        let mut names = aliases.get(place).into_iter().flatten().chain([place]);
        self.declared.contains(&place.0) || names.any(|name| self.shapes.is_changed(name))
    }

    /// Returns whether the region leaves a member alone that it uses as a number, although it passes it to functions.
    pub fn only_passes(&self, place: &MemberPath) -> bool {
        let aliases: &IndexMap<MemberPath, Vec<MemberPath>> = &self.aliases;
        !self.declared.contains(&place.0) && !aliases.contains_key(place) && self.shapes.is_fixed_number(place)
    }

    /// Returns whether the variable is an integer that the region neither declares nor writes. One of unknown type
    /// counts as an integer if it is a control variable.
    pub fn is_parameter(&self, variable: VarId) -> bool {
        let is_number = self.whole.type_of(variable).is_some_and(|of| of.scalar().is_some());
        (is_number || self.integers.control_variables.contains(&variable))
            && self.shapes.may_be_integer(variable)
            && !self.written.contains(&variable)
            && !self.declared.contains(&variable)
    }

    /// Returns the variables that `statements` may modify in whole or in part, sorted and without duplicates.
    pub fn written_by(&self, statements: &[&Stmt]) -> Vec<VarId> {
        let mut written = Vec::new();
        for statement in statements.iter().flat_map(|outer| outer.descendants()) {
            let initialised = statement.declarations_with_counters().iter().filter(|each| each.value.is_some());
            written.extend(initialised.map(|declaration| declaration.variable));
            statement.expressions().into_iter().for_each(|expr| written.extend(self.written_in(expr)));
        }
        written.sort();
        written.dedup();
        written
    }

    pub fn written_in(&self, expr: &Expr) -> Vec<VarId> {
        let mut written = Vec::new();
        for inner in expr.descendants() {
            written.extend(inner.changed_operand().and_then(|target| target.root().variable()));
            let ExprKind::Call(callee, arguments) = &inner.kind else { continue };
            written.extend(self.whole.written_by_call(callee, arguments));
            for argument in arguments.iter().filter(|_| !self.whole.only_measures(callee)) {
                // The types of members are not looked up here, so any member may be a pointer.
                let passed = Lvalue::of(argument)
                    .filter(|passed| passed.levels.len() > 1 || self.shapes.lacks_subscripts(passed));
                let passed = passed.filter(|_| !self.whole.calls.is_function(argument));
                written.extend(passed.map(|passed| passed.variable));
            }
        }
        let aliased = written.iter().filter_map(|variable| self.aliased_scalars.get(variable)).flatten();
        [Vec::from_iter(aliased.copied()), written].concat()
    }

    /// Returns whether `statements`, which write the variables `written`, may change what `expr` reads.
    pub fn is_changed_by(&self, expr: &Expr, statements: &[&Stmt], written: &[VarId]) -> bool {
        expr.variables().any(|variable| written.contains(&variable))
            || self.is_changed_indirectly(expr, statements, written)
    }

    /// Returns whether `expr` reads memory that `statements` may write under another name, or through a [`Usage::handle`].
    pub fn is_changed_indirectly(&self, expr: &Expr, statements: &[&Stmt], written: &[VarId]) -> bool {
        let mut indirect = lvalues_in(expr);
        let aliases: &IndexMap<MemberPath, Vec<MemberPath>> = &self.aliases;
        if indirect
            .iter()
            .filter_map(|lvalue| aliases.get(&lvalue.place()))
            .flatten()
            .any(|other| written.contains(&other.0))
        {
            return true;
        }
        indirect.retain(|lvalue| lvalue.levels.iter().any(|level| !level.1.is_empty()));
        let passes_it = |inner: &Expr| {
            let ExprKind::Call(callee, arguments) = &inner.kind else { return false };
            let mut handles =
                arguments.iter().enumerate().filter_map(|(position, argument)| self.handle(callee, position, argument));
            handles.any(|handle| indirect.iter().any(|lvalue| lvalue.variable == handle.variable))
        };
        !indirect.is_empty() && statements.iter().flat_map(|statement| statement.all_expressions()).any(passes_it)
    }

    /// Returns whether only the doubt about a type keeps `condition` from being exact.
    pub fn is_doubtful(&self, condition: &Expr) -> bool {
        let lvalues = lvalues_in(condition);
        let is_fixed = |lvalue: &Lvalue| lvalue.subscripts().next().is_none() && !self.may_change(&lvalue.place());
        !condition.descendants().any(|inner| matches!(inner.kind, ExprKind::Literal(_) | ExprKind::Call(..)))
            && lvalues.iter().all(|lvalue| is_fixed(lvalue) || self.counters.contains(&lvalue.variable))
            && lvalues.iter().any(|lvalue| self.integers.is_in_doubt(&lvalue.place()))
    }

    /// Returns what an argument stands for, if it looks like a value and yet the function may write through it. It is then
    /// a struct with a pointer in it, or has a type that could be one.
    pub fn handle<'e>(&self, callee: &Expr, position: usize, argument: &'e Expr) -> Option<Lvalue<'e>> {
        let (whole, passed) = (self.whole, Lvalue::leading(argument)?);
        let may_write = match whole.program.routine(callee) {
            Routine::Defined => whole.calls.is_seen_to_write(callee, position),
            Routine::Unknown => whole.may_write_through(callee, position),
            _ => false,
        };
        if !may_write || whole.calls.is_function(argument) || self.integers.is_number(&passed) {
            return None;
        }
        let may_point = match whole.aliases.type_of(&passed) {
            Some(of) => of.is_unknown() || whole.aliases.has_pointer_field(&of),
            None => whole.type_of(passed.variable).is_some() || whole.calls.takes_pointer(callee, position),
        };
        may_point.then_some(passed)
    }
}

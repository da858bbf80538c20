//! Summarises what each function may read and write besides its own variables (mod/ref analysis).
//!
//! Effects are propagated from callees to callers until nothing changes. If `f` calls `g` and `g` increments the global
//! `count`, then a call of `f` reads and writes `count` too. A function that is passed on counts as called, and a call
//! through a pointer may reach any function that is ever passed on or stored.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::Aliases;
use super::lvalue::{Lvalue, MemberPath, lvalues_in};
use crate::ir::{Expr, ExprKind, Function, Layer, Program, Routine, Stmt, Type, VarId};

#[derive(Clone, Default)]
pub(super) struct Summary {
    /// The static variables that a call accesses, each with whether the access is a write.
    pub statics: BTreeSet<(VarId, bool)>,
    /// The functions without a definition that it reaches.
    pub unknown: BTreeSet<VarId>,
}

impl Summary {
    /// Adds the effects of `other`, and returns whether any was new.
    fn include(&mut self, other: &Summary) -> bool {
        let before = self.statics.len() + self.unknown.len();
        self.statics.extend(&other.statics);
        self.unknown.extend(&other.unknown);
        self.statics.len() + self.unknown.len() > before
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Callee {
    Function(VarId),
    ThroughPointer,
}

pub(super) struct Calls<'a> {
    program: &'a Program,
    /// The variables that are functions, whether they are declared as such or only called.
    functions: FxHashSet<VarId>,
    summaries: IndexMap<Callee, Summary>,
    /// The variables through which some function may write.
    written_through: FxHashSet<VarId>,
    /// The parameters of the functions of each name that the text defines.
    parameters: FxHashMap<VarId, Vec<&'a [VarId]>>,
}

impl<'a> Calls<'a> {
    pub fn new(program: &'a Program, aliases: &Aliases<'a>) -> Calls<'a> {
        let expressions = Vec::from_iter(program.statements().flat_map(Stmt::expressions).flat_map(Expr::descendants));
        let callees = Vec::from_iter(expressions.iter().filter_map(|expr| callee_of(expr)));
        let called = FxHashSet::from_iter(callees.iter().filter_map(|callee| callee.variable()));
        let functions = program.variables.iter_enumerated().filter(|(id, variable)| {
            let is_library = matches!(variable.routine, Routine::Stateful { .. });
            variable.is_declared_function() || variable.of_type.is_none() && (called.contains(id) || is_library)
        });
        let (summaries, written_through, parameters) = Default::default();
        let mut calls =
            Calls { program, functions: functions.map(|(id, _)| id).collect(), summaries, written_through, parameters };

        let mut callers: IndexMap<Callee, Vec<Callee>> = IndexMap::new();
        let callees = FxHashSet::from_iter(callees.into_iter().map(std::ptr::from_ref));
        for value in expressions.iter().filter(|expr| !callees.contains(&std::ptr::from_ref(**expr))) {
            calls
                .function(value)
                .into_iter()
                .for_each(|function| callers.entry(function).or_default().push(Callee::ThroughPointer));
        }
        calls.summarise_library();
        // An undeclared name that nothing changes is a header's constant, and no access at all.
        let changed =
            FxHashSet::from_iter(expressions.iter().filter_map(|expr| expr.changed_operand()?.root().variable()));
        let is_memory = |variable| {
            program.type_of(variable).is_some() || changed.contains(&variable) || aliases.is_subscripted(variable)
        };
        for function in &program.functions {
            let caller = Callee::Function(function.variable);
            for expr in function.body.iter().flat_map(Stmt::all_expressions) {
                let through_pointer = callee_of(expr).map(|callee| calls.callee(callee));
                for callee in calls.function(expr).into_iter().chain(through_pointer) {
                    callers.entry(callee).or_default().push(caller);
                }
            }
            let mut direct = calls.direct_effects(function, aliases);
            direct.statics.retain(|&(variable, is_written)| is_written || is_memory(variable));
            calls.summaries.entry(caller).or_default().include(&direct);
        }
        calls.propagate(&callers);
        calls
    }

    fn summarise_library(&mut self) {
        for &function in &self.functions {
            let summary = self.summaries.entry(Callee::Function(function)).or_default();
            match self.program.variables[function].routine {
                Routine::Stateful { state, .. } => drop(summary.statics.insert((state, true))),
                Routine::Unknown => drop(summary.unknown.insert(function)),
                _ => {}
            }
        }
    }

    fn direct_effects(&mut self, function: &'a Function, aliases: &Aliases<'a>) -> Summary {
        let (mut read, mut written) = (FxHashSet::default(), FxHashSet::<MemberPath>::default());
        for whole in function.body.iter().flat_map(Stmt::descendants).flat_map(Stmt::expressions) {
            read.extend(lvalues_in(whole).iter().map(Lvalue::place));
        }
        // Assigning to a variable itself changes nothing that it points to.
        let mut assigned = Vec::new();
        for expr in function.body.iter().flat_map(Stmt::all_expressions) {
            let is_plain = |variable: &VarId| self.program.type_of(*variable).is_none_or(|of| !of.is_reference);
            match expr.assigned_operand().and_then(Expr::variable).filter(is_plain) {
                Some(variable) => assigned.push(variable),
                None => written.extend(expr.changed_operand().into_iter().flat_map(|target| aliases.places_of(target))),
            }
            let ExprKind::Call(callee, arguments) = &expr.kind else { continue };
            for (position, argument) in
                arguments.iter().enumerate().filter(|(position, _)| self.is_writable(callee, *position, aliases))
            {
                let is_pointer = self.takes_pointer(callee, position);
                written.extend(if is_pointer {
                    aliases.targets_of(argument)
                } else {
                    aliases.sure_targets_of(argument)
                });
            }
        }
        let variables = |places: FxHashSet<MemberPath<'a>>| {
            FxHashSet::from_iter(
                places.into_iter().flat_map(|place| aliases.origins_below(place)).map(|origin| origin.0),
            )
        };
        let (read, written) = (variables(read), variables(written));
        self.written_through.extend(&written);
        self.parameters.entry(function.variable).or_default().push(&function.parameters);
        let accesses = read.into_iter().map(|variable| (variable, false));
        let accesses = accesses.chain(written.into_iter().chain(assigned).map(|variable| (variable, true)));
        let is_static =
            |variable: VarId| self.program.variables[variable].is_static() && !self.functions.contains(&variable);
        Summary { statics: accesses.filter(|access| is_static(access.0)).collect(), ..Summary::default() }
    }

    fn propagate(&mut self, callers: &IndexMap<Callee, Vec<Callee>>) {
        let mut changed = Vec::from_iter(self.summaries.keys().copied());
        while let Some(callee) = changed.pop() {
            let effects = self.summaries.entry(callee).or_default().clone();
            for caller in callers.get(&callee).into_iter().flatten() {
                if self.summaries.entry(*caller).or_default().include(&effects) {
                    changed.push(*caller);
                }
            }
        }
    }

    /// Returns the function that `expr` names, if it names one.
    fn function(&self, expr: &Expr) -> Option<Callee> {
        expr.variable().filter(|variable| self.functions.contains(variable)).map(Callee::Function)
    }

    pub fn is_function(&self, expr: &Expr) -> bool {
        self.function(expr).is_some()
    }

    fn callee(&self, callee: &Expr) -> Callee {
        self.function(callee).unwrap_or(Callee::ThroughPointer)
    }

    /// Returns the effects of one call, besides those on its arguments.
    pub fn effects(&self, callee: &Expr, arguments: &[Expr]) -> Summary {
        let passed =
            arguments.iter().filter_map(|argument| self.function(argument.addressed_operand().unwrap_or(argument)));
        let mut effects = Summary::default();
        for summary in passed.chain([self.callee(callee)]).filter_map(|callee| self.summaries.get(&callee)) {
            effects.include(summary);
        }
        effects.unknown.extend(callee.variable().filter(|_| !self.is_function(callee)));
        effects
    }

    fn parameter_types(&self, callee: &Expr, position: usize) -> Vec<&'a Type> {
        Vec::from_iter(
            callee
                .variable()
                .into_iter()
                .flat_map(|function| self.program.variables[function].parameter_types(position)),
        )
    }

    pub fn takes_pointer(&self, callee: &Expr, position: usize) -> bool {
        self.parameter_types(callee, position).iter().any(|of| !of.layers.is_empty())
    }

    /// Returns whether the declaration of a function allows it to write through the argument at `position`. `const`
    /// protects only the elements that the argument points to, and not what they point to in turn.
    fn is_writable(&self, callee: &Expr, position: usize, aliases: &Aliases) -> bool {
        let is_protected = |of: &&Type| {
            let has_inner_pointer = of.layers.iter().skip(1).any(|layer| matches!(layer, Layer::Pointer));
            of.scalar().is_some() && !of.is_reference
                || of.constant && !has_inner_pointer && !aliases.has_pointer_field(of)
        };
        let types = self.parameter_types(callee, position);
        let only_reads = matches!(self.program.routine(callee), Routine::Stateful { writes_arguments: false, .. });
        !only_reads && (types.is_empty() || !types.iter().all(is_protected))
    }

    /// Returns whether a function may write through the pointer that it is passed at `position`.
    pub fn may_write_through(&self, callee: &Expr, position: usize, aliases: &Aliases) -> bool {
        let is_known = |function: VarId| {
            let has_parameter =
                self.parameters.get(&function).is_some_and(|all| all.iter().all(|it| position < it.len()));
            has_parameter && self.program.variables[function].overloads.is_empty()
        };
        self.is_seen_to_write(callee, position)
            || !callee.variable().is_some_and(is_known) && self.is_writable(callee, position, aliases)
    }

    pub fn is_seen_to_write(&self, callee: &Expr, position: usize) -> bool {
        let definitions = callee.variable().and_then(|function| self.parameters.get(&function));
        definitions.into_iter().flatten().filter_map(|it| it.get(position)).any(|it| self.written_through.contains(it))
    }
}

fn callee_of(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Call(callee, _) => Some(callee),
        _ => None,
    }
}

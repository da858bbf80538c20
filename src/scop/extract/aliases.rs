//! Finds the names that the text itself makes refer to the same memory.
//!
//! This is an inclusion-based pointer analysis after Andersen (1994), which ignores the order of statements. Every copy
//! of a pointer is recorded, and the *origins* of a name are all that it is copied from, directly or not. After
//! `p = A + 1; q = p; r = s->rows;`, the origins of `q` are `q`, `p` and `A`, and those of `r` are `r` and `s->rows`. Two
//! names may alias if they have an origin in common, so `q` and `A` may, while `q` and `r` do not.
//!
//! Pointers that come from outside, such as two parameters, are taken to be apart.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lvalue::{Lvalue, MemberPath};
use crate::ir::{Base, Binary, Expr, ExprKind, Function, Jump, Layer, Program, Stmt, Type, Unary, VarId};
use crate::source::Span;

/// `p = p->next` has ever longer origins. They are cut at this many names, and then stand for all that lies below.
const LONGEST_PATH: usize = 4;
/// A name with more origins than this gets only whole variables as further ones.
const MOST_ORIGINS: usize = 200;

/// An assignment whose value may be or hold a pointer.
#[derive(PartialEq, Eq, Hash)]
struct PointerCopy<'a> {
    /// The target within its variable, and the number of subscripts after its last name.
    path: Vec<&'a str>,
    subscripts: usize,
    /// Whether it binds a reference, so that the target itself is the source.
    is_binding: bool,
    source: MemberPath<'a>,
}

/// How sure it is that an expression is an address.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// It is where a pointer is expected, so a name of unknown type counts.
    Pointer,
    /// It may as well be an offset or a size, so only what is known to be a pointer counts.
    Other,
}

pub(super) struct Aliases<'a> {
    program: &'a Program,
    /// The most subscripts that each name has anywhere in the text.
    ranks: FxHashMap<MemberPath<'a>, usize>,
    /// The names that are followed by a member somewhere.
    with_members: FxHashSet<MemberPath<'a>>,
    /// The variables that are references, or of which the address of some part is taken.
    addressed: FxHashSet<VarId>,
    /// The copies into each variable, with the place of the first of each.
    copies: FxHashMap<VarId, IndexMap<PointerCopy<'a>, Span>>,
    /// For each function, the globals that its result may point into.
    returned: FxHashMap<VarId, IndexSet<MemberPath<'a>>>,
    /// The functions whose result cannot point into an argument.
    allocators: FxHashSet<VarId>,
}

impl<'a> Aliases<'a> {
    pub fn new(program: &'a Program) -> Aliases<'a> {
        let (ranks, with_members, addressed, copies, returned, allocators) = Default::default();
        let mut aliases = Aliases { program, ranks, with_members, addressed, copies, returned, allocators };
        let expressions = program.statements().flat_map(Stmt::expressions).flat_map(Expr::descendants);
        for expr in expressions {
            // `*p++` shows `p` to be a pointer, although it is no lvalue that starts from `p`.
            if let ExprKind::Unary(Unary::Dereference, of) = &expr.kind
                && let Some(pointer) = Lvalue::leading(of.assigned_operand().unwrap_or(of))
            {
                let rank = aliases.ranks.entry(pointer.place()).or_default();
                *rank = (pointer.last_subscripts() + 1).max(*rank);
            }
            let Some(lvalue) = Lvalue::of(expr) else { continue };
            let rank = aliases.ranks.entry(lvalue.place()).or_default();
            *rank = lvalue.last_subscripts().max(*rank);
            aliases.with_members.insert((lvalue.variable, lvalue.path()[..lvalue.levels.len() - 1].to_vec()));
        }
        // The first round learns what functions return, for the calls that stand before their definitions.
        for _ in 0..2 {
            aliases.copies.clear();
            aliases.record_copies(&program.outside);
            for function in &program.functions {
                aliases.record_copies(&function.body);
                aliases.record_results(function);
            }
        }
        aliases
    }

    fn record_copies(&mut self, body: &'a [Stmt]) {
        for statement in body.iter().flat_map(Stmt::descendants) {
            for declaration in statement.declarations_with_counters() {
                let is_binding = self.program.type_of(declaration.variable).is_some_and(|of| of.is_reference);
                let target = Lvalue::whole(declaration.variable);
                declaration.value.iter().for_each(|value| self.record_copy(&target, value, is_binding));
            }
            for expr in statement.expressions().into_iter().flat_map(Expr::descendants) {
                self.addressed.extend(expr.addressed_operand().and_then(|operand| operand.root().variable()));
                if let ExprKind::Assign(None, target, value) = &expr.kind
                    && let Some(target) = Lvalue::of(target)
                {
                    self.record_copy(&target, value, false);
                }
            }
        }
    }

    fn record_copy(&mut self, target: &Lvalue<'a>, value: &'a Expr, is_binding: bool) {
        if !is_binding && !self.may_hold_pointer(target) {
            return;
        }
        for source in if is_binding { self.places_of(value) } else { self.targets_of(value) } {
            self.addressed.extend([target.variable, source.0].into_iter().filter(|_| is_binding));
            let copy = PointerCopy { path: target.path(), subscripts: target.last_subscripts(), is_binding, source };
            self.copies.entry(target.variable).or_default().entry(copy).or_insert(value.span);
        }
    }

    fn record_results(&mut self, function: &'a Function) {
        let results =
            function.body.iter().flat_map(Stmt::descendants).filter_map(|statement| match statement.jump()? {
                Jump::Return(value) => value.as_ref(),
                _ => None,
            });
        let result_type = self.program.type_of(function.variable).and_then(|of| of.subscripted(1));
        let is_reference = self.program.type_of(function.variable).is_some_and(|of| of.is_reference);
        let sources =
            results.flat_map(|value| if is_reference { self.places_of(value) } else { self.targets_of(value) });
        let sources = sources.filter(|_| is_reference || result_type.as_ref().is_none_or(|of| of.scalar().is_none()));
        let origins = IndexSet::<_>::from_iter(sources.flat_map(|source| self.origins_below(source)));
        if origins.iter().all(|origin| !function.parameters.contains(&origin.0))
            && self.program.variables[function.variable].overloads.is_empty()
        {
            self.allocators.insert(function.variable);
        }
        let globals = origins.into_iter().filter(|origin| self.program.variables[origin.0].is_static());
        self.returned.entry(function.variable).or_default().extend(globals);
    }

    /// Returns the names in which the lvalue `expr` may lie.
    pub fn places_of(&self, expr: &'a Expr) -> Vec<MemberPath<'a>> {
        Lvalue::of(expr).map_or_else(|| self.targets_of(expr.root()), |lvalue| vec![lvalue.place()])
    }

    /// Returns the names into which the value of `expr` may point.
    pub fn targets_of(&self, expr: &'a Expr) -> Vec<MemberPath<'a>> {
        self.targets(expr, Position::Pointer)
    }

    /// Does the same as [`Aliases::targets_of`] for an expression that may well be a number.
    pub fn sure_targets_of(&self, expr: &'a Expr) -> Vec<MemberPath<'a>> {
        self.targets(expr, Position::Other)
    }

    fn targets(&self, expr: &'a Expr, position: Position) -> Vec<MemberPath<'a>> {
        let among = |operands: Vec<&'a Expr>, position| {
            Vec::from_iter(operands.into_iter().flat_map(|each| self.targets(each, position)))
        };
        if let Some(lvalue) = Lvalue::of(expr) {
            let counts = self.may_hold_pointer(&lvalue)
                || self.is_array(&lvalue)
                || position == Position::Pointer && self.type_of(&lvalue).is_none_or(|of| of.is_unknown());
            return Vec::from_iter(counts.then(|| lvalue.place()));
        }
        match &expr.kind {
            _ if let Some(operand) = expr.addressed_operand() => {
                let is_number = operand.variable().is_some() && self.sure_targets_of(operand).is_empty();
                if is_number && position == Position::Other { Vec::new() } else { self.places_of(operand) }
            }
            ExprKind::Chain(_, rest) if rest[0].0.is_test() => Vec::new(),
            ExprKind::Chain(first, rest) if matches!(rest[0].0, Binary::Add | Binary::Subtract) => {
                [self.targets(first, position), among(rest.iter().map(|link| &link.1).collect(), Position::Other)]
                    .concat()
            }
            ExprKind::Conditional(parts) => among(vec![&parts[1], &parts[2]], position),
            ExprKind::Call(callee, arguments) => {
                let returned = callee.variable().and_then(|function| self.returned.get(&function));
                let is_allocator = callee.variable().is_some_and(|function| self.allocators.contains(&function));
                let passed = among(arguments.iter().filter(|_| !is_allocator).collect(), Position::Other);
                returned.into_iter().flatten().cloned().chain(passed).collect()
            }
            ExprKind::Length(..) => Vec::new(),
            ExprKind::Chain(..) | ExprKind::Opaque(_) => among(expr.kind.operands(), Position::Other),
            ExprKind::Index(of, _) => self.targets(of, position),
            _ => among(expr.kind.operands(), position),
        }
    }

    /// Returns the declared type of an lvalue.
    pub fn type_of(&self, lvalue: &Lvalue) -> Option<Type> {
        self.program.type_at(lvalue.variable, &lvalue.path())?.subscripted(lvalue.last_subscripts())
    }

    fn is_array(&self, lvalue: &Lvalue) -> bool {
        self.type_of(lvalue).is_some_and(|of| !of.layers.is_empty() && of.parameters().is_none())
    }

    pub fn is_addressed(&self, variable: VarId) -> bool {
        self.addressed.contains(&variable)
    }

    pub fn is_subscripted(&self, variable: VarId) -> bool {
        self.ranks.get(&(variable, vec![""])).is_some_and(|rank| *rank > 0)
    }

    /// Returns whether the text anywhere applies a further subscript to what `lvalue` names.
    pub fn is_followed(&self, lvalue: &Lvalue) -> bool {
        let ranks: &FxHashMap<MemberPath, usize> = &self.ranks;
        ranks.get(&lvalue.place()).is_some_and(|rank| *rank > lvalue.last_subscripts())
    }

    /// Returns whether a pointer is followed after the first `subscripts` of a name. If its type is not known, any further
    /// subscript in the text counts.
    fn is_pointer(&self, variable: VarId, path: &[&'a str], subscripts: usize) -> bool {
        let layers = self.program.type_at(variable, path).map_or(&[][..], |of| &of.layers);
        layers.iter().skip(subscripts).any(|layer| matches!(layer, Layer::Pointer))
            || self.ranks.get(&(variable, path.to_vec())).is_some_and(|rank| *rank > subscripts.max(layers.len()))
    }

    /// Returns whether an lvalue is a pointer, or a struct that may have one in it.
    pub fn may_hold_pointer(&self, lvalue: &Lvalue<'a>) -> bool {
        self.is_pointer(lvalue.variable, &lvalue.path(), lvalue.last_subscripts())
            || match self.program.type_at(lvalue.variable, &lvalue.path()) {
                Some(of) if self.program.record(of).is_some() => self.has_pointer_field(of),
                Some(of) if matches!(of.base, Base::Integer(_) | Base::Real { .. }) => false,
                _ => self.with_members.contains(&lvalue.place()),
            }
    }

    /// Returns whether the base of a type is a struct with a pointer in it, at any depth.
    pub fn has_pointer_field(&self, of_type: &Type) -> bool {
        let (mut pending, mut seen) = (vec![of_type], FxHashSet::default());
        while let Some(outer) = pending.pop() {
            let fields = self.program.record(outer).filter(|record| seen.insert(std::ptr::from_ref(*record)));
            for field in fields.into_iter().flat_map(|record| &record.fields) {
                if field.of_type.is_reference
                    || field.of_type.layers.iter().any(|layer| matches!(layer, Layer::Pointer))
                {
                    return true;
                }
                pending.push(&field.of_type);
            }
        }
        false
    }

    /// Returns the origins of the memory that an access to `place` reaches. The first is `place` itself.
    pub fn origins(&self, place: MemberPath<'a>) -> IndexSet<MemberPath<'a>> {
        // A copy of a struct shares only what lies behind its pointers.
        self.closure(place, |(variable, path), copy| {
            let level = copy.path.len() - 1;
            let is_pointer =
                |at: usize| self.is_pointer(*variable, &path[..=at], if at == level { copy.subscripts } else { 0 });
            path.starts_with(&copy.path) && (copy.is_binding || (level..path.len()).any(is_pointer))
        })
    }

    /// Returns the origins of all that can be reached from `place`.
    pub fn origins_below(&self, place: MemberPath<'a>) -> IndexSet<MemberPath<'a>> {
        self.closure(place, |(_, path), copy| path.starts_with(&copy.path) || copy.path.starts_with(path))
    }

    fn closure(
        &self,
        place: MemberPath<'a>,
        applies: impl Fn(&MemberPath<'a>, &PointerCopy) -> bool,
    ) -> IndexSet<MemberPath<'a>> {
        let (mut origins, mut next) = (IndexSet::from([place]), 0);
        while let Some(place) = origins.get_index(next).cloned() {
            for copy in
                self.copies.get(&place.0).into_iter().flat_map(IndexMap::keys).filter(|copy| applies(&place, copy))
            {
                let below = place.1.iter().skip(copy.path.len());
                let longest = if origins.len() < MOST_ORIGINS { LONGEST_PATH } else { 1 };
                origins.insert((copy.source.0, copy.source.1.iter().chain(below).take(longest).copied().collect()));
            }
            next += 1;
        }
        origins
    }

    /// Returns where a pointer is first copied into `variable`.
    pub fn first_copy(&self, variable: VarId) -> Option<Span> {
        self.copies.get(&variable)?.values().next().copied()
    }
}

/// Returns whether two sets of origins have memory in common.
pub(super) fn overlap(first: &IndexSet<MemberPath>, second: &IndexSet<MemberPath>) -> bool {
    first.iter().any(|a| second.iter().any(|b| a.0 == b.0 && (a.1.starts_with(&b.1) || b.1.starts_with(&a.1))))
}

//! Rewrites the statements of a region into forms that the extractor can model: pointers become offsets into arrays, a
//! `switch` becomes `if` statements, and `do … while (0)` a block.
//!
//! A pointer is bound from an assignment up to the end of its block, or up to the next assignment there that starts
//! afresh. Its base must name the same memory throughout, and nothing may read the pointer afterwards. A pointer that
//! the region only advances, as `*out++ = x` does, is its own base. The outermost block is an exception to the last rule,
//! since generated code can end by giving the pointer its value.

use std::cell::OnceCell;

use super::increments::Increment;
use super::liveness::{Surroundings, overwrites};
use super::lvalue::Lvalue;
use super::pointers::{Binding, Bindings, Pointer};
use super::switches;
use super::usage::Usage;
use super::whole_program::WholeProgram;
use crate::ir::{
    Binary, Declaration, Expr, ExprKind, Jump, Layer, Loop, LoopKind, Quoted, Simple, Stmt, StmtKind, Storage, Type,
    Unary, VarId, constant,
};
use crate::source::{Diagnostic, Span};

pub(super) struct Normalised {
    /// One for each statement of the region.
    pub statements: Vec<Stmt>,
    /// The pointers that the region moves and that are live after it.
    pub moved: Vec<MovedPointer>,
    pub notes: Vec<Diagnostic>,
}

impl Normalised {
    pub const NOTHING: Normalised = Normalised { statements: Vec::new(), moved: Vec::new(), notes: Vec::new() };
}

pub(super) struct MovedPointer {
    pub pointer: VarId,
    pub base: Expr,
    pub offset: Option<VarId>,
}

struct Normaliser<'a> {
    whole: &'a WholeProgram<'a>,
    body: &'a [Stmt],
    region: &'a [&'a Stmt],
    usage: OnceCell<Usage<'a>>,
    result: Normalised,
}

/// The statements in which a variable that is assigned now would be bound.
#[derive(Clone, Copy)]
struct Scope<'s, 'a> {
    /// From the one with the assignment to the end of the block.
    statements: &'s [&'a Stmt],
    is_outermost: bool,
}

/// Returns `None` if the region has nothing to rewrite. `body` is that of its function.
pub(super) fn normalised<'a>(
    whole: &'a WholeProgram<'a>,
    body: &'a [Stmt],
    region: &'a [&'a Stmt],
) -> Option<Normalised> {
    let is_candidate = |statement: &Stmt| {
        let may_bind = |variable: VarId| {
            whole.program.variables[variable].offset.is_some() && whole.may_be_pointer(variable)
                || whole.type_of(variable).is_some_and(|of| of.is_reference)
        };
        let computes_pointer = |expr: &Expr| match &expr.kind {
            ExprKind::Index(of, _) | ExprKind::Unary(Unary::Dereference, of) => !of.is_lvalue(),
            ExprKind::Call(_, arguments) => arguments.iter().any(|it| {
                !it.is_lvalue() && Lvalue::leading(it).is_some_and(|first| whole.aliases.is_followed(&first))
            }),
            _ => expr.assigned_operand().and_then(Expr::variable).is_some_and(may_bind),
        };
        matches!(&statement.kind, StmtKind::Switch(..))
            || matches!(&statement.kind, StmtKind::Loop(inner) if inner.kind == LoopKind::Do)
            || statement.declarations_with_counters().iter().any(|declaration| may_bind(declaration.variable))
            || statement.expressions().into_iter().flat_map(Expr::descendants).any(computes_pointer)
    };
    region.iter().flat_map(|statement| statement.descendants()).find(|statement| is_candidate(statement))?;
    let mut normaliser = Normaliser { whole, body, region, usage: OnceCell::new(), result: Normalised::NOTHING };
    let statements = normaliser.sequence(region, Bindings::new(whole), true);
    Some(Normalised { statements, ..normaliser.result })
}

impl<'a> Normaliser<'a> {
    fn usage(&self) -> &Usage<'a> {
        self.usage.get_or_init(|| Usage::of(self.region, self.whole, false))
    }

    fn sequence(&mut self, statements: &[&'a Stmt], mut bindings: Bindings<'a>, is_outermost: bool) -> Vec<Stmt> {
        let mut rewritten = Vec::new();
        for (position, statement) in statements.iter().enumerate() {
            let scope = Scope { statements: &statements[position..], is_outermost };
            let mut parts = if is_outermost { self.bind_advancing(scope, &mut bindings) } else { Vec::new() };
            let kind = match &statement.kind {
                StmtKind::Simple(simple) => self.simple(simple, scope, &mut bindings),
                _ => self.compound(statement, &bindings),
            };
            let labelled = Stmt { labels: statement.labels.clone(), kind, span: statement.span };
            rewritten.push(match parts.is_empty() {
                true => labelled,
                false => {
                    parts.push(labelled);
                    Stmt::new(StmtKind::Block(parts), statement.span)
                }
            });
        }
        rewritten
    }

    fn nested(&mut self, statement: &'a Stmt, bindings: &Bindings<'a>) -> Stmt {
        self.sequence(&[statement], bindings.clone(), false).remove(0)
    }

    fn compound(&mut self, statement: &'a Stmt, bindings: &Bindings<'a>) -> StmtKind {
        let test = |test: &Quoted<Expr>| test.with(bindings.rewritten(&test.item));
        match &statement.kind {
            StmtKind::Block(_) | StmtKind::Region(_) => {
                StmtKind::Block(self.sequence(&statement.children(), bindings.clone(), false))
            }
            StmtKind::If { arms, otherwise } => StmtKind::If {
                arms: arms.iter().map(|(condition, then)| (test(condition), self.nested(then, bindings))).collect(),
                otherwise: otherwise.as_ref().map(|otherwise| self.nested(otherwise, bindings).into()),
            },
            StmtKind::Loop(inner) => self.loop_statement(statement, inner, bindings.clone()),
            StmtKind::Switch(value, body) => {
                let cases = if matches!(body.kind, StmtKind::Block(_)) { body.children() } else { vec![&**body] };
                let cases = Vec::from_iter(cases.into_iter().map(|case| self.nested(case, bindings)));
                let written = self.usage().written_by(&[body]);
                let is_fixed = !self.usage().is_changed_by(&value.item, &[body], &written);
                switches::as_choices(&test(value), &cases, is_fixed).unwrap_or_else(|| statement.kind.clone())
            }
            StmtKind::Jump(jump) if let Jump::Return(Some(value)) = &jump.item => {
                StmtKind::Jump(jump.with(Jump::Return(Some(bindings.rewritten(value)))))
            }
            other => other.clone(),
        }
    }

    fn loop_statement(&mut self, whole: &'a Stmt, inner: &'a Loop, mut bindings: Bindings<'a>) -> StmtKind {
        let never_repeats = |test: &Quoted<Expr>| constant::integer(&test.item, self.whole.program) == Some(0);
        if inner.kind == LoopKind::Do
            && inner.condition.as_ref().is_some_and(never_repeats)
            && inner.body.escaping_jumps().is_empty()
        {
            return StmtKind::Block(vec![self.nested(&inner.body, &bindings)]);
        }
        let scope = Scope { statements: &[whole], is_outermost: false };
        let mut before = match inner.start.as_ref().map(|start| self.simple(start, scope, &mut bindings)) {
            Some(StmtKind::Block(parts)) => parts,
            start => Vec::from_iter(start.map(|kind| Stmt::new(kind, inner.header))),
        };
        let start =
            before.pop().and_then(|last| if let StmtKind::Simple(start) = last.kind { Some(start) } else { None });
        let rewritten = StmtKind::Loop(Box::new(Loop {
            start,
            condition: inner.condition.as_ref().map(|test| test.with(bindings.rewritten(&test.item))),
            step: inner.step.as_ref().map(|step| step.with(bindings.rewritten_effects(&step.item))),
            body: self.nested(&inner.body, &bindings),
            ..*inner
        }));
        if before.is_empty() {
            return rewritten;
        }
        before.push(Stmt::new(rewritten, whole.span));
        StmtKind::Block(before)
    }

    /// Rewrites a declaration or an expression, and binds the pointers and the references that it sets.
    fn simple(&mut self, simple: &'a Quoted<Simple>, scope: Scope<'_, 'a>, bindings: &mut Bindings<'a>) -> StmtKind {
        let Simple::Expression(whole) = &simple.item else {
            let declarations = simple.item.declarations().iter().filter_map(|declaration| {
                let value = declaration.value.as_ref().filter(|_| !declaration.is_static);
                let bound =
                    value.and_then(|value| self.bind(declaration.variable, value, declaration.span, scope, bindings));
                let value = || declaration.value.as_ref().map(|value| bindings.rewritten(value));
                bound.unwrap_or_else(|| Some(Declaration { value: value(), ..*declaration }))
            });
            return StmtKind::Simple(simple.with(Simple::Declaration(declarations.collect())));
        };
        let mut parts = Vec::new();
        for part in whole.split(Binary::Comma) {
            let bound = match &part.kind {
                ExprKind::Assign(None, target, value) if let Some(variable) = target.variable() => {
                    let is_fresh = overwrites(part, variable);
                    is_fresh.then(|| self.bind(variable, value, part.span, scope, bindings)).flatten()
                }
                _ => None,
            };
            let item = match bound {
                Some(offset) => Simple::Declaration(Vec::from_iter(offset)),
                None => Simple::Expression(bindings.rewritten_effects(part)),
            };
            let span = if std::ptr::eq(part, whole) { simple.span } else { part.span };
            parts.push(Stmt::new(StmtKind::Simple(Quoted::made_up(item, span)), span));
        }
        if parts.len() == 1 { parts.remove(0).kind } else { StmtKind::Block(parts) }
    }

    /// Binds a variable that gets `value`, if it can be. Returns the declaration of its offset, if it needs one.
    fn bind(
        &mut self,
        variable: VarId,
        value: &Expr,
        span: Span,
        scope: Scope<'_, 'a>,
        bindings: &mut Bindings<'a>,
    ) -> Option<Option<Declaration>> {
        if self.whole.type_of(variable).is_some_and(|of| of.is_reference) {
            let named = Some(bindings.rewritten(value)).filter(|_| !scope.is_outermost)?;
            let is_alias = self.is_fixed(&named, scope.statements, bindings) && self.has_type_of(variable, &named, 0);
            return is_alias.then(|| bindings.bound.insert(variable, Binding::Reference(named))).map(|_| None);
        }
        let offset = self.offset_for(variable)?;
        let Pointer { base, offset: start } = bindings.pointer(value)?;
        let next = scope.statements.iter().skip(1).position(|later| self.starts_afresh(variable, later));
        let within = &scope.statements[..next.map_or(scope.statements.len(), |next| next + 1)];
        let changes = self.changes(variable, within).filter(|change| change.span != span).count();
        let is_declared = within[0].declarations_with_counters().iter().any(|each| each.variable == variable);
        let is_live = Surroundings::new(self.whole, self.body, scope.statements).needs(variable);
        // Where nothing else names the array, a pointer that stays put serves as well as its name.
        let mentions = self.region.iter().flat_map(|statement| statement.all_expressions());
        let mut others =
            mentions.filter(|expr| expr.is_same_as(&base) && !(span.start..span.end).contains(&expr.span.start));
        if scope.is_outermost && changes == 0 && (!is_declared || others.next().is_none())
            || is_live && (!scope.is_outermost || Lvalue::of(&base)?.subscripts().next().is_some())
            || !self.is_fixed(&base, scope.statements, bindings)
            || !self.has_type_of(variable, &base, 1)
            || self.is_first_row(&base)
        {
            return None;
        }
        let offset = Some(offset).filter(|_| changes > 0 || start.is_some());
        if is_live && next.is_none() && (changes > 0 || !is_declared) {
            self.result.moved.push(MovedPointer { pointer: variable, base: base.clone(), offset });
        }
        let (name, array) = (self.whole.name(variable), self.whole.name(base.root().variable()?));
        self.result
            .notes
            .push(Diagnostic::note(span, format!("accesses through `{name}` are read as accesses to `{array}`")));
        bindings.bound.insert(variable, Binding::Pointer { base, offset });
        Some(offset.map(|offset| offset_declaration(offset, start, span)))
    }

    /// Binds each pointer that the first statement uses, and that the region from there on only advances, to itself.
    /// Returns the declarations of their offsets.
    fn bind_advancing(&mut self, scope: Scope<'_, 'a>, bindings: &mut Bindings<'a>) -> Vec<Stmt> {
        let (mut declarations, first) = (Vec::new(), scope.statements[0]);
        for pointer in first.all_expressions().filter_map(Expr::variable) {
            let Some(offset) = self.offset_for(pointer).filter(|_| !bindings.bound.contains_key(&pointer)) else {
                continue;
            };
            let changes = Vec::from_iter(self.changes(pointer, scope.statements));
            let mut declared = first.descendants().flat_map(Stmt::declarations_with_counters);
            if changes.is_empty()
                || changes.iter().any(|change| Increment::of(change).is_none())
                || declared.any(|declaration| declaration.variable == pointer)
            {
                continue;
            }
            let span = changes[0].span;
            let base = Expr::new(ExprKind::Variable(pointer), span);
            if Surroundings::new(self.whole, self.body, self.region).needs(pointer) {
                self.result.moved.push(MovedPointer { pointer, base: base.clone(), offset: Some(offset) });
            }
            let name = self.whole.name(pointer);
            let message = format!("`{name}` moves, so its elements are counted from where it points at first");
            self.result.notes.push(Diagnostic::note(span, message));
            bindings.bound.insert(pointer, Binding::Pointer { base, offset: Some(offset) });
            let declaration = Simple::Declaration(vec![offset_declaration(offset, None, span)]);
            declarations.push(Stmt::new(StmtKind::Simple(Quoted::made_up(declaration, span)), span));
        }
        declarations
    }

    /// Returns the variable that can take the place of a pointer which nothing reaches behind the region's back.
    fn offset_for(&self, variable: VarId) -> Option<VarId> {
        let known = &self.whole.program.variables[variable];
        let offset = known.offset.filter(|_| self.whole.may_be_pointer(variable) && !self.whole.is_shared(variable))?;
        let uses_it = |expr: &Expr| match &expr.kind {
            ExprKind::Call(callee, arguments) => {
                self.whole.calls.effects(callee, arguments).statics.iter().any(|access| access.0 == variable)
            }
            _ => false,
        };
        let mut expressions = self.region.iter().flat_map(|statement| statement.all_expressions());
        (!known.is_static() || !expressions.any(uses_it)).then_some(offset)
    }

    /// Returns whether the first thing that a statement does with a variable is to overwrite it.
    fn starts_afresh(&self, variable: VarId, statement: &Stmt) -> bool {
        let expressions = match &statement.kind {
            StmtKind::Simple(simple) => simple.item.expressions(),
            _ => Vec::new(),
        };
        let mut parts = expressions.into_iter().flat_map(|expr| expr.split(Binary::Comma));
        parts.find(|part| part.mentions(variable)).is_some_and(|first| overwrites(first, variable))
    }

    fn changes<'s>(&self, variable: VarId, statements: &'s [&'a Stmt]) -> impl Iterator<Item = &'a Expr> + 's {
        let expressions = statements.iter().flat_map(|statement| statement.all_expressions());
        expressions.filter(move |expr| expr.changed_operand().and_then(Expr::variable) == Some(variable))
    }

    /// Returns whether `place` names the same memory throughout the statements.
    fn is_fixed(&self, place: &Expr, statements: &[&'a Stmt], bindings: &Bindings) -> bool {
        let (Some(lvalue), usage) = (Lvalue::of(place), self.usage()) else { return false };
        let (root, written) = (lvalue.variable, usage.written_by(statements));
        let varies = |subscript: &Expr| {
            let is_volatile = |expr: &Expr| {
                let is_offset = |variable: VarId| self.whole.program.variables[variable].storage == Storage::Offset;
                expr.changed_operand().is_some()
                    || matches!(expr.kind, ExprKind::Call(..) | ExprKind::Opaque(_))
                    || expr.variable().is_some_and(is_offset)
            };
            subscript.descendants().any(is_volatile) || usage.is_changed_by(subscript, statements, &written)
        };
        // A call that is given something around the place may make it lead elsewhere.
        let redirects = |expr: &Expr| match &expr.kind {
            ExprKind::Call(callee, arguments) if place.variable().is_none() => {
                let passed = arguments.iter().filter_map(|it| Lvalue::leading(it.addressed_operand().unwrap_or(it)));
                let is_around = |outer: &Lvalue| outer.variable == root && lvalue.lies_within(outer);
                passed.into_iter().any(|outer| is_around(&outer))
                    || self.whole.written_by_call(callee, arguments).any(|it| it == root)
            }
            ExprKind::Assign(_, target, _) if place.variable().is_none() => {
                Lvalue::of(target).is_some_and(|outer| outer.variable == root && lvalue.lies_within(&outer))
            }
            _ => false,
        };
        let is_array = self.whole.program.variables[root].offset.is_some() && self.whole.may_be_pointer(root);
        (bindings.bound.contains_key(&root) || !is_array || self.changes(root, statements).next().is_none())
            && !lvalue.subscripts().any(varies)
            && !statements.iter().flat_map(|statement| statement.all_expressions()).any(redirects)
    }

    /// Returns whether a variable and an expression have one type after `subscripts` subscripts, as far as is known.
    fn has_type_of(&self, variable: VarId, expr: &Expr, subscripts: usize) -> bool {
        let program = self.whole.program;
        let element = |of: Option<Type>| of?.subscripted(subscripts).filter(|of| of.spelling != "auto");
        let (Some(a), Some(b)) = (element(program.type_of(variable).cloned()), element(program.value_type(expr)))
        else {
            return true;
        };
        let is_same_record = program.record(&a).zip(program.record(&b)).is_some_and(|(a, b)| std::ptr::eq(a, b));
        (a.layers.len(), a.element_size(), a.integer()) == (b.layers.len(), b.element_size(), b.integer())
            && (a.element_size().is_some() || a.spelling == b.spelling || is_same_record)
    }

    /// Returns whether `base` is a fixed row of a true array. A pointer to that is often used to run through all rows.
    fn is_first_row(&self, base: &Expr) -> bool {
        let is_array =
            self.whole.program.value_type(base).is_none_or(|of| matches!(of.layers[..], [Layer::Array(_), ..]));
        matches!(&base.kind, ExprKind::Index(_, row) if is_array && row.variables().next().is_none())
    }
}

fn offset_declaration(variable: VarId, value: Option<Expr>, span: Span) -> Declaration {
    Declaration { variable, value: Some(value.unwrap_or_else(|| Expr::number(0, span))), is_static: false, span }
}

//! Sequences, conditions and jumps.

use super::effects::Effects;
use super::names::RETURNED;
use super::{Attempt, Extractor, Fault};
use crate::poly::Set;
use crate::read::c::syntax::{Expr, Jump, Label, Quoted, Stmt, StmtKind};
use crate::scop::{Direction, Node, NodeId, Unary};
use crate::source::Span;

/// A run-time condition that each statement under it repeats.
#[derive(Clone, Copy)]
pub(super) struct Guard<'a> {
    pub test: Test<'a>,
    pub is_negated: bool,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) enum Test<'a> {
    /// Nothing under it changes its value.
    Condition(&'a Expr),
    /// A variable made to hold the outcome, by its position among the arrays.
    Flag(usize),
}

impl<'a> Extractor<'a> {
    pub(super) fn statement(&mut self, statement: &'a Stmt) -> Attempt<()> {
        crate::poly::budget::spend(100)?;
        let label = statement.labels.iter().rfind(|label| matches!(label.item, Label::Name));
        self.label = label.map(|label| label.text.as_str());
        match &statement.kind {
            StmtKind::Empty => Ok(()),
            StmtKind::Simple(simple) => self.simple(simple),
            StmtKind::Block(all) | StmtKind::Region(all) => all.iter().try_for_each(|inner| self.statement(inner)),
            StmtKind::If { arms, otherwise } => self.choice(statement, arms, otherwise.as_deref()),
            StmtKind::Loop(inner) => self.repetition(statement, inner),
            StmtKind::Switch(value, _) => Err(unmodelled_switch(value)),
            StmtKind::Jump(jump) => self.jump(jump),
        }
    }

    /// A loop's body. In it, `if (c) continue;` reads as `if (!c)` around the rest.
    pub(super) fn iteration(&mut self, body: &[&'a Stmt]) -> Attempt<()> {
        let outer_guards = self.guards.len();
        for (position, statement) in body.iter().enumerate() {
            match skipping_condition(statement) {
                Some(condition) => {
                    let (_, rest, guard) = self.condition(condition, &body[position + 1..], true)?;
                    self.domain = rest;
                    self.guards.extend(guard.map(|guard| Guard { is_negated: true, ..guard }));
                }
                None => self.statement(statement)?,
            }
        }
        self.guards.truncate(outer_guards);
        Ok(())
    }

    fn choice(
        &mut self,
        whole: &'a Stmt,
        arms: &'a [(Quoted<Expr>, Stmt)],
        otherwise: Option<&'a Stmt>,
    ) -> Attempt<()> {
        let (mut after, outer_guards) = (self.domain.clone(), self.guards.len());
        let branches = whole.children();
        let has_side_effect = arms.iter().any(|arm| !self.survey.written_in(&arm.0.item, self.names).is_empty());
        for (position, (condition, then)) in arms.iter().enumerate() {
            let has_alternative = position + 1 < branches.len();
            let steered = if has_side_effect { std::slice::from_ref(&whole) } else { &branches[position..] };
            let (holds, fails, guard) = self.condition(condition, steered, has_alternative)?;
            self.guards.extend(guard);
            after = self.branch(then, holds, after)?;
            if let Some(last) = self.guards.last_mut().filter(|_| guard.is_some()) {
                last.is_negated = true;
            }
            self.domain = fails;
        }
        if let Some(otherwise) = otherwise {
            after = self.branch(otherwise, self.domain.clone(), after)?;
        }
        self.guards.truncate(outer_guards);
        self.domain = after;
        Ok(())
    }

    /// Runs `statement` on `domain`, and takes what jumps out of it away from `after`.
    fn branch(&mut self, statement: &'a Stmt, domain: Set, after: Set) -> Attempt<Set> {
        self.domain = domain.clone();
        self.statement(statement)?;
        self.forget(self.survey.written_by(&[statement], self.names));
        let has_jump = statement.descendants().any(|inner| matches!(inner.kind, StmtKind::Jump(_)));
        Ok(if has_jump { after.subtract(&domain.subtract(&self.domain)?)?.simplify()? } else { after })
    }

    /// Where the condition may hold, where it may fail, and the guard for `steered` if data decide.
    fn condition(
        &mut self,
        condition: &'a Quoted<Expr>,
        steered: &[&Stmt],
        is_reused: bool,
    ) -> Attempt<(Set, Set, Option<Guard<'a>>)> {
        let (expr, span, domain) = (&condition.item, condition.span, self.domain.clone());
        let changed = self.survey.written_in(expr, self.names);
        self.forget(changed.clone());
        let truth = self.truth(expr, &domain)?;
        self.settle_hazards(&domain)?;
        let (holds, fails) = (truth.perhaps.simplify()?, domain.subtract(&truth.surely)?.simplify()?);
        let Some(why) = truth.inexact else { return Ok((holds, fails, None)) };
        self.note_inexact(why, "the statements under it are marked “may run”");
        let is_used_once = !is_reused && is_single_step(steered[0]);
        let test = if changed.is_empty() && (is_used_once || self.is_steady(expr, steered)) {
            Test::Condition(expr)
        } else {
            Test::Flag(self.declare_flag("test", span, Some(expr))?)
        };
        Ok((holds, fails, Some(Guard { test, is_negated: false, span })))
    }

    /// Whether `statements` leave the value of `expr` alone.
    pub(super) fn is_steady(&self, expr: &Expr, statements: &[&Stmt]) -> bool {
        let written = self.survey.written_by(statements, self.names);
        !self.has_unknown_call(expr)
            && !self.names.within(expr).any(|variable| written.binary_search(&variable).is_ok())
    }

    fn jump(&mut self, jump: &'a Quoted<Jump>) -> Attempt<()> {
        let (innermost, is_break) = match (&jump.item, self.loops.len().checked_sub(1)) {
            (Jump::Goto(_), _) => return Err(unmodelled_goto(jump.span)),
            (Jump::Return(_), _) => return self.leave_function(jump),
            (_, None) => return Err(Fault::refused(jump.span, format!("`{}` leaves the region", jump.text))),
            (kind, Some(innermost)) => (innermost, matches!(kind, Jump::Break)),
        };
        let open = &mut self.loops[innermost];
        let flag = if is_break { open.running } else { open.proceeding };
        match (flag, self.guards[open.outer_guards..].last()) {
            (Some(flag), _) => return self.set_flag(flag, jump.span, None),
            (None, Some(guard)) if is_break || !guard.is_flag(open.running) => {
                let lesson = if is_break { &mut self.lessons.stopped } else { &mut self.lessons.skipping };
                self.has_learned |= lesson.insert(open.id, guard.span).is_none();
            }
            _ if is_break => open.broken = open.broken.union(&self.domain),
            _ => {}
        }
        self.domain = Set::empty(self.domain.tuple().clone());
        Ok(())
    }

    /// A `return` writes a variable that all statements that it may prevent read, which keeps them in order.
    fn leave_function(&mut self, jump: &'a Quoted<Jump>) -> Attempt<()> {
        self.returns.get_or_insert(jump.span);
        self.emit(jump.span, &|extractor, effects| {
            extractor.touch_whole(effects, RETURNED, Direction::Write, jump.span)?;
            extractor.jump_node(effects, &jump.item)
        })
    }

    /// The conditions under which the current statement runs, outermost first.
    pub(super) fn guard_nodes(&mut self, effects: &mut Effects) -> Attempt<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for guard in self.guards.clone() {
            let test = match guard.test {
                Test::Condition(expr) => self.read(effects, expr)?,
                Test::Flag(flag) => self.touch_flag(effects, flag, Direction::Read, guard.span),
            };
            nodes.push(if guard.is_negated { effects.body.push(Node::Unary(Unary::Not, test)) } else { test });
            effects.is_certain = false;
        }
        if let Some(span) = self.returns {
            self.touch_whole(effects, RETURNED, Direction::Read, span)?;
            effects.is_certain = false;
        }
        Ok(nodes)
    }
}

impl Guard<'_> {
    fn is_flag(&self, flag: Option<usize>) -> bool {
        matches!(self.test, Test::Flag(own) if Some(own) == flag)
    }
}

/// The statement itself, without any braces around it.
fn unbraced(statement: &Stmt) -> &Stmt {
    match &statement.kind {
        StmtKind::Block(all) if all.len() == 1 => unbraced(&all[0]),
        _ => statement,
    }
}

/// Whether it becomes one statement, which looks at its guards before it changes anything.
fn is_single_step(statement: &Stmt) -> bool {
    match &unbraced(statement).kind {
        StmtKind::Simple(simple) => matches!(simple.item.expressions()[..], [only] if only.split(",").len() == 1),
        StmtKind::Jump(_) => true,
        _ => false,
    }
}

fn skipping_condition(statement: &Stmt) -> Option<&Quoted<Expr>> {
    let StmtKind::If { arms, otherwise: None } = &statement.kind else { return None };
    let [(condition, then)] = arms.as_slice() else { return None };
    matches!(unbraced(then).kind, StmtKind::Jump(Quoted { item: Jump::Continue, .. })).then_some(condition)
}

pub(super) fn unmodelled_goto(span: Span) -> Box<Fault> {
    Fault::refused(span, "`goto` cannot be modelled as loops")
}

pub(super) fn unmodelled_switch(value: &Quoted<Expr>) -> Box<Fault> {
    Fault::refused(value.span, "`switch` cannot be modelled (`if` and `else` can)")
}

//! Extracts sequences, `if` statements and jumps.
//!
//! An exact condition splits the current domain between the two branches, and a jump removes its iterations from the
//! domain of what follows. After `if (i == j) continue;` the domain has the constraint `i != j`.
//!
//! A condition on data leaves the domain as it is and becomes a [`Guard`]. If the guarded statements may change the
//! condition's value, it is first stored in a flag: `if (x > 0) { x = 0; y = 1; }` becomes
//! `test = x > 0; if (test) x = 0; if (test) y = 1;`.

use presburger::Set;

use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::state::{Guard, GuardTest};
use crate::ir::{Binary, Expr, Jump, Label, Program, Quoted, Stmt, StmtKind, Unary};
use crate::scop::{Direction, Node, NodeId};
use crate::source::Span;

impl<'a> Extractor<'a> {
    pub(super) fn statement(&mut self, statement: &'a Stmt) -> Attempt<()> {
        crate::budget::spend(100)?;
        let label = statement.labels.iter().rfind(|label| matches!(label.item, Label::Name));
        self.label = label.map(|label| label.text.as_str());
        match &statement.kind {
            StmtKind::Empty => Ok(()),
            StmtKind::Simple(simple) => self.simple(simple),
            StmtKind::Block(statements) | StmtKind::Region(statements) => {
                statements.iter().try_for_each(|inner| self.statement(inner))
            }
            StmtKind::If { arms, otherwise } => self.if_statement(statement, arms, otherwise.as_deref()),
            StmtKind::Loop(inner) => self.loop_statement(statement, inner),
            StmtKind::Switch(value, _) => Err(unmodelled_switch(value)),
            StmtKind::Jump(jump) => self.jump(jump),
        }
    }

    /// Extracts the body of a loop. `if (c) continue;` is treated as `if (!c)` around the rest of the body, which needs
    /// no flag.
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

    fn if_statement(
        &mut self,
        whole: &'a Stmt,
        arms: &'a [(Quoted<Expr>, Stmt)],
        otherwise: Option<&'a Stmt>,
    ) -> Attempt<()> {
        let (mut after, outer_guards) = (self.domain.clone(), self.guards.len());
        let branches = whole.children();
        let has_side_effect = arms.iter().any(|arm| !self.usage.written_in(&arm.0.item).is_empty());
        let (before, mut assigned) = (self.assigned.clone(), Vec::new());
        for (position, (condition, then)) in arms.iter().enumerate() {
            let has_alternative = position + 1 < branches.len();
            let guarded = if has_side_effect { std::slice::from_ref(&whole) } else { &branches[position..] };
            let (holds, fails, guard) = self.condition(condition, guarded, has_alternative)?;
            self.guards.extend(guard);
            after = self.branch(then, holds, after)?;
            assigned.push(std::mem::replace(&mut self.assigned, before.clone()));
            if let Some(last) = self.guards.last_mut().filter(|_| guard.is_some()) {
                last.is_negated = true;
            }
            self.domain = fails;
        }
        if let Some(otherwise) = otherwise {
            after = self.branch(otherwise, self.domain.clone(), after)?;
        }
        assigned.iter().for_each(|branch| self.assigned.meet(branch));
        self.guards.truncate(outer_guards);
        self.domain = after;
        Ok(())
    }

    /// Extracts one branch of an `if` on `domain`. Returns `after`, the iterations that reach the end of the `if`,
    /// without those that jump out of this branch.
    fn branch(&mut self, statement: &'a Stmt, domain: Set, after: Set) -> Attempt<Set> {
        self.domain = domain.clone();
        self.statement(statement)?;
        self.forget(self.usage.written_by(&[statement]));
        let has_jump = statement.descendants().any(|inner| matches!(inner.kind, StmtKind::Jump(_)));
        Ok(if has_jump { after.subtract(&domain.subtract(&self.domain)?)?.coalesce()? } else { after })
    }

    /// Evaluates a condition. Returns the iterations in which it may hold, those in which it may fail, and a guard for
    /// the statements `guarded` if it depends on data. `is_reused` says that another branch needs the outcome too.
    /// Otherwise nothing runs where it fails, and all iterations stand in for those.
    fn condition(
        &mut self,
        condition: &'a Quoted<Expr>,
        guarded: &[&Stmt],
        is_reused: bool,
    ) -> Attempt<(Set, Set, Option<Guard<'a>>)> {
        let (expr, span, domain) = (&condition.item, condition.span, self.domain.clone());
        let changed = self.usage.written_in(expr);
        self.forget(changed.clone());
        let truth = self.truth(expr, &domain)?;
        self.rule_out_overflow(&domain)?;
        let holds = truth.may_hold.coalesce()?;
        let fails = if is_reused { domain.subtract(&truth.must_hold)?.coalesce()? } else { domain };
        let Some(why) = truth.inexact else { return Ok((holds, fails, None)) };
        self.note_inexact(why, "the statements under it are marked “may run”");
        self.facts.doubtful_conditions.extend(self.usage.is_doubtful(expr).then_some(span));
        let is_used_once = !is_reused && is_single_step(guarded[0]);
        let test = if changed.is_empty() && (is_used_once || self.is_invariant(expr, span, guarded)) {
            GuardTest::Condition(expr)
        } else {
            GuardTest::Flag(self.declare_flag("test", span, span, Some(expr))?)
        };
        Ok((holds, fails, Some(Guard { test, is_negated: false, span })))
    }

    /// Returns whether `expr`, which is the condition at `span` or a part of it, has the same value before and after
    /// `statements` run.
    pub(super) fn is_invariant(&mut self, expr: &Expr, span: Span, statements: &[&Stmt]) -> bool {
        let written = self.usage.written_by(statements);
        if self.has_unknown_call(expr) || expr.variables().any(|variable| written.binary_search(&variable).is_ok()) {
            return false;
        }
        let is_in_doubt = self.usage.is_changed_indirectly(expr, statements, &written);
        self.facts.doubtful_conditions.extend(is_in_doubt.then_some(span));
        !is_in_doubt
    }

    fn jump(&mut self, jump: &'a Quoted<Jump>) -> Attempt<()> {
        let (innermost, is_break) = match (&jump.item, self.loops.len().checked_sub(1)) {
            (Jump::Goto(_) | Jump::ComputedGoto(_), _) => return Err(unmodelled_goto(jump.span)),
            (Jump::Return(_), _) => return self.leave_function(jump),
            (_, None) => return Err(Fault::refused(jump.span, format!("`{}` leaves the region", jump.text))),
            (kind, Some(innermost)) => (innermost, matches!(kind, Jump::Break)),
        };
        let open = &mut self.loops[innermost];
        let flag = if is_break { open.running } else { open.proceeding };
        match (flag, self.guards[open.outer_guards..].last()) {
            (Some(flag), _) => return self.set_flag(flag, jump.span, None),
            (None, Some(guard)) if is_break || !guard.is_flag(open.running) => {
                let loops = if is_break {
                    &mut self.facts.data_dependent_breaks
                } else {
                    &mut self.facts.data_dependent_continues
                };
                self.has_new_facts |= loops.insert(open.id, guard.span).is_none();
            }
            _ if is_break => open.breaking = open.breaking.union(&self.domain)?,
            _ => {}
        }
        self.domain = Set::empty(self.domain.space().clone());
        Ok(())
    }

    /// Models a `return` as a write to the variable `returned`. Every statement that the `return` could prevent reads
    /// that variable, so dependences keep them in order.
    fn leave_function(&mut self, jump: &'a Quoted<Jump>) -> Attempt<()> {
        self.returns.get_or_insert(jump.span);
        self.emit(jump.span, |extractor, effects| {
            extractor.touch_whole(effects, Program::RETURNED, Direction::Write, jump.span)?;
            extractor.jump_node(effects, &jump.item)
        })
    }

    /// Adds the tests of the enclosing guards to the current statement, and returns their nodes, outermost first.
    pub(super) fn guard_nodes(&mut self, effects: &mut Effects) -> Attempt<Vec<NodeId>> {
        let mut nodes = Vec::new();
        for guard in self.guards.clone() {
            let test = match guard.test {
                GuardTest::Condition(expr) => self.read(effects, expr)?,
                GuardTest::Flag(flag) => self.touch_flag(effects, flag, Direction::Read, guard.span),
            };
            nodes.push(if guard.is_negated { effects.body.push(Node::Unary(Unary::Not, test)) } else { test });
            effects.is_certain = false;
        }
        if let Some(span) = self.returns {
            self.touch_whole(effects, Program::RETURNED, Direction::Read, span)?;
            effects.is_certain = false;
        }
        Ok(nodes)
    }
}

/// Returns the statement inside any braces that hold only it.
fn unbraced(statement: &Stmt) -> &Stmt {
    match &statement.kind {
        StmtKind::Block(statements) if statements.len() == 1 => unbraced(&statements[0]),
        _ => statement,
    }
}

/// Returns whether this becomes a single scop statement. Such a statement tests its guards before it changes anything,
/// so it needs no flag.
fn is_single_step(statement: &Stmt) -> bool {
    match &unbraced(statement).kind {
        StmtKind::Simple(simple) => {
            matches!(simple.item.expressions()[..], [only] if only.split(Binary::Comma).len() == 1)
        }
        StmtKind::Jump(_) => true,
        _ => false,
    }
}

/// Returns `c` if the statement is `if (c) continue;`.
fn skipping_condition(statement: &Stmt) -> Option<&Quoted<Expr>> {
    let StmtKind::If { arms, otherwise: None } = &statement.kind else { return None };
    let [(condition, then)] = arms.as_slice() else { return None };
    matches!(unbraced(then).kind, StmtKind::Jump(Quoted { item: Jump::Continue, .. })).then_some(condition)
}

pub(super) fn unmodelled_goto(span: Span) -> Fault {
    Fault::refused(span, "`goto` cannot be modelled as loops")
}

pub(super) fn unmodelled_switch(value: &Quoted<Expr>) -> Fault {
    Fault::refused(value.span, "this `switch` cannot be read as `if` and `else`")
}

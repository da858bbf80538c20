//! Builds the control-flow graph of a function, with its basic blocks in source order.
//!
//! `break`, `continue`, `return` and `goto` park their edges in lists of their own until their targets are reached.

use rustc_hash::FxHashMap;

use super::constant;
use super::program::Program;
use super::routine::Routine;
use super::tree::{Expr, ExprKind, Jump, Label, Loop, LoopKind, Quoted, Simple, Stmt, StmtKind};
use crate::cfg::{BlockId, Builder, Cfg, EdgeKind, PendingEdges};
use crate::source::{Diagnostic, Parsed, Span};

/// The code of one graph, and what is needed to draw it.
#[derive(Clone, Copy)]
pub(crate) struct Procedure<'a> {
    pub program: &'a Program,
    pub name: &'a str,
    pub body: &'a [Stmt],
    /// The labels that a computed `goto` may jump to.
    pub addressed_labels: &'a [String],
    /// Gives the names of the scop statements that start within a span of the source.
    pub statements_at: &'a dyn Fn(Span) -> Vec<String>,
}

struct Walk<'a> {
    procedure: Procedure<'a>,
    most_blocks: usize,
    builder: Builder,
    breaks: Vec<PendingEdges>,
    continues: Vec<PendingEdges>,
    /// The block of each enclosing `switch`, and whether its `default` has been seen.
    switches: Vec<(BlockId, bool)>,
    returns: PendingEdges,
    labels: FxHashMap<&'a str, BlockId>,
    gotos: Vec<(&'a str, Span, PendingEdges)>,
}

/// Fails at a jump that has no target, and if the graph outgrows `most_blocks`.
pub(crate) fn build(procedure: Procedure, most_blocks: usize) -> Parsed<Cfg> {
    let (breaks, continues, switches, returns, labels, gotos) = Default::default();
    let builder = Builder::new(procedure.name);
    let mut walk = Walk { procedure, most_blocks, builder, breaks, continues, switches, returns, labels, gotos };
    walk.builder.end_block();
    for statement in procedure.body {
        walk.statement(statement)?;
        if walk.builder.cfg.blocks.len() > most_blocks {
            return Err(Diagnostic::error(statement.span, format!("this function has more than {most_blocks} blocks")));
        }
    }
    walk.finish()
}

impl<'a> Walk<'a> {
    fn finish(mut self) -> Parsed<Cfg> {
        self.builder.join(self.returns);
        if self.builder.is_reachable() {
            self.builder.start_block("exit");
        }
        for (label, span, exits) in self.gotos {
            let missing = || Diagnostic::error(span, format!("there is no label `{label}` in this function"));
            self.builder.connect(exits, *self.labels.get(label).ok_or_else(missing)?);
        }
        self.builder.cfg.edges.sort_by_key(|edge| (edge.from, edge.kind == EdgeKind::False));
        Ok(self.builder.cfg)
    }

    fn line(&mut self, text: String, span: Span) -> BlockId {
        let id = self.builder.line(text, (self.procedure.statements_at)(span));
        let block = &mut self.builder.cfg.blocks[id];
        block.span = Some(block.span.map_or(span, |earlier| earlier.to(span)));
        id
    }

    /// Adds a condition and continues on its true edge. Returns its false edge.
    fn branch(&mut self, text: String, span: Span) -> PendingEdges {
        let block = self.line(text, span);
        self.builder.branch(block)
    }

    fn statement(&mut self, statement: &'a Stmt) -> Parsed<()> {
        statement.labels.iter().try_for_each(|label| self.label(label))?;
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Simple(simple) => self.simple(simple),
            StmtKind::Block(statements) | StmtKind::Region(statements) => {
                statements.iter().try_for_each(|inner| self.statement(inner))?
            }
            StmtKind::If { arms, otherwise } => self.if_statement(arms, otherwise.as_deref())?,
            StmtKind::Loop(inner) => self.loop_statement(inner)?,
            StmtKind::Switch(value, body) => self.switch(value, body)?,
            StmtKind::Jump(jump) => self.jump(jump)?,
        }
        Ok(())
    }

    fn label(&mut self, label: &'a Quoted<Label>) -> Parsed<()> {
        if let Label::Name = label.item {
            let block = self.builder.start_block(&format!("{}:", label.text));
            self.builder.cfg.blocks[block].span = Some(label.span);
            return match self.labels.insert(&label.text, block) {
                Some(_) => Err(Diagnostic::error(label.span, format!("the label `{}` is used twice", label.text))),
                None => Ok(()),
            };
        }
        let outside = || Diagnostic::error(label.span, "this case stands in no `switch`");
        let (switch, has_default) = self.switches.last_mut().ok_or_else(outside)?;
        *has_default |= matches!(label.item, Label::Default);
        self.builder.join(vec![(*switch, EdgeKind::Case(label.text.clone()))]);
        Ok(())
    }

    fn simple(&mut self, simple: &Quoted<Simple>) {
        if simple.text.is_empty() || simple.item.expressions().is_empty() {
            return;
        }
        self.line(simple.text.clone(), simple.span);
        if let Simple::Expression(Expr { kind: ExprKind::Call(callee, _), .. }) = &simple.item
            && self.procedure.program.routine(callee) == Routine::NeverReturns
        {
            self.returns.append(&mut self.builder.leave());
        }
    }

    fn if_statement(&mut self, arms: &'a [(Quoted<Expr>, Stmt)], otherwise: Option<&'a Stmt>) -> Parsed<()> {
        let mut done = PendingEdges::new();
        for (condition, then) in arms {
            let fails = self.branch(format!("if ({})", condition.text), condition.span);
            self.statement(then)?;
            done.extend(self.builder.leave());
            self.builder.join(fails);
        }
        otherwise.map_or(Ok(()), |otherwise| self.statement(otherwise))?;
        self.builder.join(done);
        Ok(())
    }

    fn loop_statement(&mut self, inner: &'a Loop) -> Parsed<()> {
        inner.start.iter().for_each(|start| self.simple(start));
        let program = self.procedure.program;
        let value = inner.condition.as_ref().map_or(Some(1), |condition| constant::integer(&condition.item, program));
        let test = inner.condition.as_ref().filter(|_| value.is_none_or(|value| value == 0));
        let tests_last = inner.kind == LoopKind::Do;
        let runs_once = tests_last && value == Some(0);
        let head = (!runs_once).then(|| self.builder.start_block(""));
        let fails = test.filter(|_| !tests_last).map(|test| self.branch(test.text.clone(), test.span));
        self.breaks.push(fails.unwrap_or_default());
        self.continues.push(PendingEdges::new());
        self.statement(&inner.body)?;
        let (continues, mut done) = (self.continues.pop().unwrap_or_default(), self.breaks.pop().unwrap_or_default());
        self.builder.join(continues);
        if let Some(step) = inner.step.as_ref().filter(|step| !step.text.is_empty()) {
            self.line(step.text.clone(), step.span);
        }
        if let Some(head) = head {
            done.extend(
                test.filter(|_| tests_last).into_iter().flat_map(|test| self.branch(test.text.clone(), test.span)),
            );
            let again = self.builder.leave();
            self.builder.connect(again, head);
        }
        self.builder.join(done);
        Ok(())
    }

    fn switch(&mut self, value: &Quoted<Expr>, body: &'a Stmt) -> Parsed<()> {
        let block = self.line(format!("switch ({})", value.text), value.span);
        self.builder.leave();
        self.switches.push((block, false));
        self.breaks.push(PendingEdges::new());
        self.statement(body)?;
        let mut done = self.breaks.pop().unwrap_or_default();
        if let Some((_, false)) = self.switches.pop() {
            done.push((block, EdgeKind::Case("default".into())));
        }
        self.builder.join(done);
        Ok(())
    }

    fn jump(&mut self, jump: &'a Quoted<Jump>) -> Parsed<()> {
        let block = self.line(jump.text.clone(), jump.span);
        let exits = self.builder.leave();
        let stray = |message| Diagnostic::error(jump.span, message);
        match &jump.item {
            Jump::Break => {
                self.breaks.last_mut().ok_or_else(|| stray("this `break` stands in no loop or `switch`"))?.extend(exits)
            }
            Jump::Continue => {
                self.continues.last_mut().ok_or_else(|| stray("this `continue` stands in no loop"))?.extend(exits)
            }
            Jump::Return(_) => self.returns.extend(exits),
            Jump::Goto(label) => self.gotos.push((label, jump.span, exits)),
            Jump::ComputedGoto(_) => {
                // Each such jump has an edge to every label, so their number can grow quadratically.
                if self.gotos.len() > 4 * self.most_blocks {
                    return Err(stray("this function has too many edges"));
                }
                for label in self.procedure.addressed_labels {
                    self.gotos.push((label, jump.span, vec![(block, EdgeKind::Case(label.clone()))]));
                }
            }
        }
        Ok(())
    }
}

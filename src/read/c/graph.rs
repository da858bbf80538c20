//! Builds the control-flow graph of a C function, with its basic blocks in source order.
//!
//! The builder walks the statements once and backpatches: an edge whose target does not exist yet is kept as pending
//! until that block is started. In `if (c) a(); b();` the false edge of `c` and the edge out of `a()` are both pending
//! when `b()` is reached, so `b()` starts a new block that receives both. `break`, `continue`, `return` and `goto` park
//! their edges in lists of their own.

use rustc_hash::FxHashMap;

use super::constant;
use super::syntax::{Expr, ExprKind, Jump, Label, Loop, NEVER_RETURN, Quoted, Simple, Stmt, StmtKind};
use crate::cfg::{BlockId, Cfg, EdgeKind};
use crate::read::limits::MAX_BLOCKS;
use crate::source::{Diagnostic, Parsed, Span};

/// Gives the names of the scop statements that start within a span of the source.
pub(super) type StatementsAt<'a> = &'a dyn Fn(Span) -> Vec<String>;

/// Edges whose target is not known yet, each as its source block and its kind.
type PendingEdges = Vec<(BlockId, EdgeKind)>;

struct Builder<'a> {
    cfg: Cfg,
    statements_at: StatementsAt<'a>,
    /// The edges that lead to the next statement. There are none if it is unreachable.
    arriving: PendingEdges,
    /// The block to which the next line can be appended, or `None` if that line must start a new block.
    open: Option<BlockId>,
    breaks: Vec<PendingEdges>,
    continues: Vec<PendingEdges>,
    /// The block of each enclosing `switch`, and whether its `default` has been seen.
    switches: Vec<(BlockId, bool)>,
    returns: PendingEdges,
    labels: FxHashMap<&'a str, BlockId>,
    gotos: Vec<(&'a str, Span, PendingEdges)>,
}

pub(super) fn build<'a>(name: &str, body: &'a [Stmt], statements_at: StatementsAt<'a>) -> Parsed<Cfg> {
    let mut cfg = Cfg::new(name);
    let arriving = vec![(cfg.add_block("entry"), EdgeKind::Plain)];
    let (breaks, continues, switches, returns, labels, gotos) = Default::default();
    let mut builder =
        Builder { cfg, statements_at, arriving, open: None, breaks, continues, switches, returns, labels, gotos };
    for statement in body {
        builder.statement(statement)?;
        if builder.cfg.blocks.len() > MAX_BLOCKS {
            return Err(Diagnostic::error(statement.span, format!("this function has more than {MAX_BLOCKS} blocks")));
        }
    }
    builder.finish()
}

impl<'a> Builder<'a> {
    fn finish(mut self) -> Parsed<Cfg> {
        self.arriving.append(&mut self.returns);
        if !self.arriving.is_empty() {
            self.start_block("exit");
        }
        for (label, span, exits) in std::mem::take(&mut self.gotos) {
            let missing = || Diagnostic::error(span, format!("there is no label `{label}` in this function"));
            self.connect(exits, *self.labels.get(label).ok_or_else(missing)?);
        }
        self.cfg.edges.sort_by_key(|edge| (edge.from, edge.kind == EdgeKind::False));
        Ok(self.cfg)
    }

    fn connect(&mut self, exits: PendingEdges, to: BlockId) {
        exits.into_iter().for_each(|(from, kind)| self.cfg.add_edge(from, to, kind));
    }

    fn start_block(&mut self, name: &str) -> BlockId {
        let block = self.cfg.add_block(name);
        let arriving = std::mem::replace(&mut self.arriving, vec![(block, EdgeKind::Plain)]);
        self.connect(arriving, block);
        self.open = Some(block);
        block
    }

    /// Ends the current block and returns the edges that leave it, for the caller to connect.
    fn leave(&mut self) -> PendingEdges {
        self.open = None;
        std::mem::take(&mut self.arriving)
    }

    /// Adds edges that lead to the next statement, which must then start a new block.
    fn join(&mut self, mut exits: PendingEdges) {
        if !exits.is_empty() {
            self.open = None;
            self.arriving.append(&mut exits);
        }
    }

    fn line(&mut self, text: String, span: Span) -> BlockId {
        let index = self.open.unwrap_or_else(|| self.start_block(""));
        let block = &mut self.cfg.blocks[index];
        block.lines.push(text);
        block.span = Some(block.span.map_or(span, |earlier| earlier.to(span)));
        block.statements.extend((self.statements_at)(span).into_iter().map(|name| (block.lines.len() - 1, name)));
        index
    }

    /// Adds a condition and continues on its true edge. Returns its false edge.
    fn branch(&mut self, text: String, span: Span) -> PendingEdges {
        let block = self.line(text, span);
        self.open = None;
        self.arriving = vec![(block, EdgeKind::True)];
        vec![(block, EdgeKind::False)]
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
            let block = self.start_block(&format!("{}:", label.text));
            self.cfg.blocks[block].span = Some(label.span);
            return match self.labels.insert(&label.text, block) {
                Some(_) => Err(Diagnostic::error(label.span, format!("the label `{}` is used twice", label.text))),
                None => Ok(()),
            };
        }
        let outside = || Diagnostic::error(label.span, "this case stands in no `switch`");
        let (switch, has_default) = self.switches.last_mut().ok_or_else(outside)?;
        *has_default |= matches!(label.item, Label::Default);
        let edge = (*switch, EdgeKind::Case(label.text.clone()));
        self.join(vec![edge]);
        Ok(())
    }

    fn simple(&mut self, simple: &Quoted<Simple>) {
        if simple.item.expressions().is_empty() {
            return;
        }
        self.line(simple.text.clone(), simple.span);
        if let Simple::Expression(Expr { kind: ExprKind::Call(callee, _), .. }) = &simple.item
            && callee.name().is_some_and(|name| NEVER_RETURN.contains(&name))
        {
            let exits = self.leave();
            self.returns.extend(exits);
        }
    }

    fn if_statement(&mut self, arms: &'a [(Quoted<Expr>, Stmt)], otherwise: Option<&'a Stmt>) -> Parsed<()> {
        let mut done = PendingEdges::new();
        for (condition, then) in arms {
            let fails = self.branch(format!("if ({})", condition.text), condition.span);
            self.statement(then)?;
            done.extend(self.leave());
            self.join(fails);
        }
        otherwise.map_or(Ok(()), |otherwise| self.statement(otherwise))?;
        self.join(done);
        Ok(())
    }

    fn loop_statement(&mut self, inner: &'a Loop) -> Parsed<()> {
        if let Some(start) = inner.start.as_ref().filter(|start| !start.item.expressions().is_empty()) {
            self.line(start.text.clone(), start.span);
        }
        let value = inner.condition.as_ref().map_or(Some(1), |condition| constant::integer(&condition.item, &|_| None));
        let test = inner.condition.as_ref().filter(|_| value.is_none_or(|value| value == 0));
        let (tests_last, runs_once) = (inner.keyword == "do", inner.keyword == "do" && value == Some(0));
        let head = (!runs_once).then(|| self.start_block(""));
        let fails = test.filter(|_| !tests_last).map(|test| self.branch(test.text.clone(), test.span));
        self.breaks.push(fails.unwrap_or_default());
        self.continues.push(PendingEdges::new());
        self.statement(&inner.body)?;
        let (continues, mut done) = (self.continues.pop().unwrap_or_default(), self.breaks.pop().unwrap_or_default());
        self.join(continues);
        if let Some(step) = &inner.step {
            self.line(step.text.clone(), step.span);
        }
        if let Some(head) = head {
            done.extend(
                test.filter(|_| tests_last).into_iter().flat_map(|test| self.branch(test.text.clone(), test.span)),
            );
            let again = self.leave();
            self.connect(again, head);
        }
        self.join(done);
        Ok(())
    }

    fn switch(&mut self, value: &Quoted<Expr>, body: &'a Stmt) -> Parsed<()> {
        let block = self.line(format!("switch ({})", value.text), value.span);
        self.leave();
        self.switches.push((block, false));
        self.breaks.push(PendingEdges::new());
        self.statement(body)?;
        let mut done = self.breaks.pop().unwrap_or_default();
        if let Some((_, false)) = self.switches.pop() {
            done.push((block, EdgeKind::Case("default".into())));
        }
        self.join(done);
        Ok(())
    }

    fn jump(&mut self, jump: &'a Quoted<Jump>) -> Parsed<()> {
        self.line(jump.text.clone(), jump.span);
        let exits = self.leave();
        let stray = |message| Diagnostic::error(jump.span, message);
        let waiting = match &jump.item {
            Jump::Break => self.breaks.last_mut().ok_or_else(|| stray("this `break` stands in no loop or `switch`"))?,
            Jump::Continue => self.continues.last_mut().ok_or_else(|| stray("this `continue` stands in no loop"))?,
            Jump::Return(_) => &mut self.returns,
            Jump::Goto(label) => {
                self.gotos.push((label, jump.span, exits));
                return Ok(());
            }
        };
        waiting.extend(exits);
        Ok(())
    }
}

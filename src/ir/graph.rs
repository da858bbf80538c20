//! Builds the control-flow graph of a function, with its basic blocks in source order.
//!
//! `break`, `continue`, `return` and `goto` park their edges in lists of their own until their targets are reached.
//!
//! `&&`, `||` and `?:` are branches too. In a condition each operand gets a block whose edges lead straight to the
//! outcome. In a value the operands come first, and then the line that uses the result: `x = c ? a : b;` has the lines
//! `c`, `a`, `b` and itself. An operator that comes from a macro has no text to show, and stays within its line.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::constant;
use super::instructions::{Line, Variables};
use super::operations;
use super::program::Program;
use super::routine::Routine;
use super::tree::{Expr, ExprKind, Jump, Label, Loop, LoopKind, Quoted, Simple, Stmt, StmtKind};
use crate::cfg::code::Code;
use crate::cfg::{BlockId, Builder, Cfg, EdgeKind, InstructionSet, PendingEdges};
use crate::language::Language;
use crate::operator::{Binary, Unary};
use crate::source::{Diagnostic, Parsed, Span};

/// The code of one graph, and what is needed to draw it.
#[derive(Clone, Copy)]
pub(crate) struct Procedure<'a> {
    pub program: &'a Program,
    pub name: &'a str,
    /// Where the name is declared.
    pub name_span: Option<Span>,
    pub body: &'a [Stmt],
    /// The labels that a computed `goto` may jump to.
    pub addressed_labels: &'a [String],
    /// Gives the code at a span, on one line.
    pub text_at: &'a dyn Fn(Span) -> String,
    /// Gives the names of the scop statements that start within a span of the source.
    pub statements_at: &'a dyn Fn(Span) -> Vec<String>,
}

struct Walk<'a> {
    procedure: Procedure<'a>,
    most_blocks: usize,
    builder: Builder,
    variables: Variables<'a>,
    code: Code,
    breaks: Vec<PendingEdges>,
    continues: Vec<PendingEdges>,
    /// The block of each enclosing `switch`, and whether its `default` has been seen.
    switches: Vec<(BlockId, bool)>,
    returns: PendingEdges,
    labels: FxHashMap<&'a str, BlockId>,
    gotos: Vec<(&'a str, Span, PendingEdges)>,
    /// The keywords that belong to the block of the next line.
    keywords: Vec<Span>,
}

/// Fails at a jump that has no target, and if the graph outgrows `most_blocks`.
pub(crate) fn build(procedure: Procedure, most_blocks: usize) -> Parsed<Cfg> {
    let (breaks, continues, switches, returns, labels, gotos, keywords) = Default::default();
    let builder = Builder::new(procedure.name);
    let variables = Variables::new(procedure.program, operations::tracked_variables(procedure.program, procedure.body));
    let mut walk = Walk {
        procedure,
        most_blocks,
        builder,
        variables,
        code: Code::default(),
        breaks,
        continues,
        switches,
        returns,
        labels,
        gotos,
        keywords,
    };
    walk.builder.cfg.blocks[BlockId::new(0)].keywords.extend(procedure.name_span);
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
        self.code.blocks.resize(self.builder.cfg.blocks.len(), Default::default());
        Ok(Cfg { instruction_set: InstructionSet::Parsed(Rc::new(self.code)), ..self.builder.cfg })
    }

    /// Adds a line, after the branches within its code. It holds the scop's statements that start in `span` if `is_whole`.
    fn line(&mut self, text: String, span: Span, mut code: Line<'a>, is_whole: bool) -> BlockId {
        let is_static = code.declarations.iter().any(|declaration| declaration.is_static);
        for expr in code.expressions.clone().into_iter().filter(|_| !is_static) {
            self.branches_within(expr, &mut code.evaluated);
        }
        let id = self.builder.line(text, if is_whole { (self.procedure.statements_at)(span) } else { Vec::new() });
        let block = &mut self.builder.cfg.blocks[id];
        block.span = Some(block.span.map_or(span, |earlier| earlier.to(span)));
        block.keywords.append(&mut self.keywords);
        block.line_spans.push(span);
        block.instructions.push(self.variables.instruction(&code));
        let position = block.lines.len() - 1;
        operations::add_line(&mut self.code, &mut self.variables, &code, (id, position), &block.lines[position]);
        id
    }

    /// Takes the text between two parts of a statement for a keyword. The parts that a macro expands to have none.
    fn keyword(&mut self, start: usize, end: usize) {
        self.keywords.extend((start < end).then(|| Span::new(start, end)));
    }

    fn quoted_line<T>(&mut self, quoted: &Quoted<T>, text: String, expressions: Vec<&'a Expr>) -> BlockId {
        self.line(text, quoted.span, Line { expressions, ..Line::default() }, true)
    }

    /// Returns the text of an operand, without the parentheses around it.
    fn operand_text(&self, operand: &Expr) -> String {
        let text = (self.procedure.text_at)(operand.span);
        let is_enclosed = operand.kind.operands().last().is_some_and(|last| last.span.end < operand.span.end)
            && matches!(operand.kind, ExprKind::Chain(..) | ExprKind::Assign(..) | ExprKind::Conditional(_));
        let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|_| is_enclosed);
        inner.map_or(text.clone(), |inner| inner.trim().into())
    }

    /// Adds the blocks that evaluate the conditional parts of a value, and lists those parts in `evaluated`.
    fn branches_within(&mut self, expr: &'a Expr, evaluated: &mut Vec<&'a Expr>) {
        let operands = expr.kind.operands();
        let mut done = match (&expr.kind, operands.split_last()) {
            (ExprKind::Conditional(parts), _) if is_written_out(expr) => {
                let fails = self.condition(&parts[0], &|text| text, false);
                self.operand(&parts[1]);
                let done = self.builder.leave();
                self.builder.join(fails);
                self.operand(&parts[2]);
                done
            }
            (_, Some((last, earlier))) if let Some(operator) = logical_operator(expr) => {
                let decided = self.short_circuit(operator, earlier, &|text| text, false);
                self.operand(last);
                decided
            }
            (ExprKind::Conditional(_) | ExprKind::Opaque(_), _) => return,
            (ExprKind::Chain(_, rest), _) if rest[0].0.is_logical() => return,
            _ => return operands.into_iter().for_each(|operand| self.branches_within(operand, evaluated)),
        };
        done.append(&mut self.builder.leave());
        self.builder.join(done);
        self.builder.start_subdivision();
        evaluated.push(expr);
    }

    fn operand(&mut self, operand: &'a Expr) {
        self.builder.start_subdivision();
        self.line(
            self.operand_text(operand),
            operand.span,
            Line { expressions: vec![operand], ..Line::default() },
            false,
        );
    }

    /// Adds the test of a statement and continues on its true edges. Returns its false edges. `shown` makes a line of the
    /// text of the test, or of one of its operands.
    fn test(&mut self, test: &'a Quoted<Expr>, shown: &dyn Fn(String) -> String) -> PendingEdges {
        if is_divided(&test.item) {
            return self.condition(&test.item, shown, true);
        }
        let block = self.quoted_line(test, shown(test.text.clone()), vec![&test.item]);
        self.builder.branch(block)
    }

    /// Does the same as [`Walk::test`] for any expression.
    fn condition(&mut self, expr: &'a Expr, shown: &dyn Fn(String) -> String, is_whole: bool) -> PendingEdges {
        let operands = expr.kind.operands();
        match (logical_operator(expr), operands.split_last()) {
            (Some(operator), Some((last, earlier))) => {
                let mut decided = self.short_circuit(operator, earlier, shown, is_whole);
                self.builder.start_subdivision();
                let fails = self.condition(last, shown, is_whole);
                if operator == Binary::Or {
                    self.builder.join(std::mem::take(&mut decided));
                }
                [decided, fails].concat()
            }
            (None, Some((negated, _))) if is_divided(expr) => {
                let holds = self.condition(negated, shown, is_whole);
                let fails = self.builder.leave();
                self.builder.join(holds);
                fails
            }
            _ => {
                let code = Line { expressions: vec![expr], ..Line::default() };
                let block = self.line(shown(self.operand_text(expr)), expr.span, code, is_whole);
                self.builder.branch(block)
            }
        }
    }

    /// Tests the leading operands of `&&` or `||`, and continues where they leave the outcome open. Returns the edges on
    /// which they decide it.
    fn short_circuit(
        &mut self,
        operator: Binary,
        operands: &[&'a Expr],
        shown: &dyn Fn(String) -> String,
        is_whole: bool,
    ) -> PendingEdges {
        let mut decided = PendingEdges::new();
        for (position, operand) in operands.iter().enumerate() {
            if position > 0 {
                self.builder.start_subdivision();
            }
            let mut fails = self.condition(operand, shown, is_whole);
            if operator == Binary::Or {
                let holds = self.builder.leave();
                self.builder.join(std::mem::replace(&mut fails, holds));
            }
            decided.append(&mut fails);
        }
        decided
    }

    fn statement(&mut self, statement: &'a Stmt) -> Parsed<()> {
        // The span of a `case` is only its value, so the word is taken from the start of the statement.
        if let Some((first, last)) = statement.labels.first().zip(statement.labels.last()) {
            self.keyword(statement.span.start.min(first.span.start), last.span.end);
        }
        statement.labels.iter().try_for_each(|label| self.label(label))?;
        let start = statement.labels.last().map_or(statement.span.start, |label| label.span.end);
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Simple(simple) => self.simple(simple),
            StmtKind::Block(statements) | StmtKind::Region(statements) => {
                statements.iter().try_for_each(|inner| self.statement(inner))?
            }
            StmtKind::If { arms, otherwise } => self.if_statement(start, arms, otherwise.as_deref())?,
            StmtKind::Loop(inner) => self.loop_statement(start, inner)?,
            StmtKind::Switch(value, body) => {
                self.keyword(start, value.span.start);
                self.switch(value, body)?
            }
            StmtKind::Jump(jump) => self.jump(jump)?,
        }
        Ok(())
    }

    fn label(&mut self, label: &'a Quoted<Label>) -> Parsed<()> {
        if let Label::Name = label.item {
            let block = self.builder.start_block(&format!("{}:", label.text));
            self.builder.cfg.blocks[block].span = Some(label.span);
            self.builder.cfg.blocks[block].keywords.append(&mut self.keywords);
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

    fn simple(&mut self, simple: &'a Quoted<Simple>) {
        // Only in C can a declaration without a value be left unsaid. Python's names a view.
        let is_idle = simple.item.expressions().is_empty() && self.procedure.program.notation.language == Language::C;
        if simple.text.is_empty() || is_idle {
            return;
        }
        let code = Line {
            expressions: simple.item.expressions(),
            declarations: simple.item.declarations(),
            evaluated: Vec::new(),
        };
        self.line(simple.text.clone(), simple.span, code, true);
        if let Simple::Expression(Expr { kind: ExprKind::Call(callee, _), .. }) = &simple.item
            && self.procedure.program.routine(callee) == Routine::NeverReturns
        {
            self.returns.append(&mut self.builder.leave());
        }
    }

    fn if_statement(
        &mut self,
        mut start: usize,
        arms: &'a [(Quoted<Expr>, Stmt)],
        otherwise: Option<&'a Stmt>,
    ) -> Parsed<()> {
        let mut done = PendingEdges::new();
        for (condition, then) in arms {
            self.keyword(start, condition.span.start);
            start = then.span.end;
            let fails = self.test(condition, &|text| format!("if ({text})"));
            self.statement(then)?;
            done.extend(self.builder.leave());
            self.builder.join(fails);
        }
        if let Some(otherwise) = otherwise {
            self.keyword(start, otherwise.span.start);
            self.statement(otherwise)?;
        }
        self.builder.join(done);
        Ok(())
    }

    fn loop_statement(&mut self, start: usize, inner: &'a Loop) -> Parsed<()> {
        inner.start.iter().for_each(|start| self.simple(start));
        let program = self.procedure.program;
        let value = inner.condition.as_ref().map_or(Some(1), |condition| constant::integer(&condition.item, program));
        let test = inner.condition.as_ref().filter(|_| value.is_none_or(|value| value == 0));
        let tests_last = inner.kind == LoopKind::Do;
        let runs_once = tests_last && value == Some(0);
        let head = (!runs_once).then(|| self.builder.start_block(""));
        let parts =
            inner.start.iter().map(|it| it.span).chain(inner.condition.iter().chain(&inner.step).map(|it| it.span));
        self.keyword(start, parts.map(|part| part.start).fold(inner.body.span.start, usize::min));
        let fails = test.filter(|_| !tests_last).map(|test| self.test(test, &|text| text));
        self.breaks.push(fails.unwrap_or_default());
        self.continues.push(PendingEdges::new());
        self.statement(&inner.body)?;
        let (continues, mut done) = (self.continues.pop().unwrap_or_default(), self.breaks.pop().unwrap_or_default());
        self.builder.join(continues);
        if let Some(step) = inner.step.as_ref().filter(|step| !step.text.is_empty()) {
            self.quoted_line(step, step.text.clone(), vec![&step.item]);
        }
        if let Some(head) = head {
            test.iter().filter(|_| tests_last).for_each(|test| self.keyword(inner.body.span.end, test.span.start));
            done.extend(test.filter(|_| tests_last).into_iter().flat_map(|test| self.test(test, &|text| text)));
            let again = self.builder.leave();
            self.builder.connect(again, head);
        }
        self.builder.join(done);
        Ok(())
    }

    fn switch(&mut self, value: &'a Quoted<Expr>, body: &'a Stmt) -> Parsed<()> {
        let block = self.quoted_line(value, format!("switch ({})", value.text), vec![&value.item]);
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
        let block = self.quoted_line(jump, jump.text.clone(), Vec::from_iter(jump.item.value()));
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

/// Returns whether each operand has a place of its own in the text, which those from a macro's body have not.
fn is_written_out(expr: &Expr) -> bool {
    expr.kind.operands().windows(2).all(|pair| pair[0].span.end < pair[1].span.start)
}

/// Returns the `&&` or `||` of an expression whose operands get blocks of their own.
fn logical_operator(expr: &Expr) -> Option<Binary> {
    match &expr.kind {
        ExprKind::Chain(_, rest) if rest[0].0.is_logical() && is_written_out(expr) => Some(rest[0].0),
        _ => None,
    }
}

/// Returns whether a condition is such an expression, or the negation of one.
fn is_divided(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Unary(Unary::Not, operand) => is_divided(operand),
        _ => logical_operator(condition).is_some(),
    }
}

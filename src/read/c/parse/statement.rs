//! Parses statements.

use super::parser::Parser;
use super::types;
use crate::read::c::lex::TokenKind;
use crate::read::c::syntax::{Expr, Jump, Label, Loop, Quoted, Simple, SourceLoopId, Stmt, StmtKind};
use crate::scop::Precedence;
use crate::source::{Diagnostic, Parsed};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Stmt>> {
        let (opened, outer) = (self.open("{")?, self.scopes.enter());
        let mut statements = Vec::new();
        while !self.peek().is("}") && self.peek().kind != TokenKind::End {
            statements.push(self.statement()?);
        }
        self.close("}", opened)?;
        self.scopes.leave(outer);
        Ok(statements)
    }

    pub(super) fn statement(&mut self) -> Parsed<Stmt> {
        let start = self.at;
        self.descend()?;
        let labels = self.labels()?;
        let kind = match &*self.peek().text {
            "{" => self.block().map(StmtKind::Block),
            "if" => self.conditional_statement(),
            "for" | "while" => self.loop_statement(),
            "do" => self.do_loop(),
            "switch" => self.switch(),
            "#pragma scop" => self.region(),
            "}" if !labels.is_empty() => Ok(StmtKind::Empty),
            _ => self.plain_statement(),
        }?;
        self.depth -= 1;
        Ok(Stmt { labels, kind, span: self.span_from(start) })
    }

    fn labels(&mut self) -> Parsed<Vec<Quoted<Label>>> {
        let mut labels = Vec::new();
        loop {
            let start = self.at;
            labels.push(if self.eat("case") {
                self.binary(Precedence::Conditional)?;
                if self.eat("...") {
                    self.binary(Precedence::Conditional)?;
                }
                self.quote(start + 1, Label::Case)
            } else if self.eat("default") {
                self.quote(start, Label::Default)
            } else if self.ahead(1).is(":") && types::is_identifier(self.peek()) {
                Quoted { item: Label::Name, span: self.peek().span, text: self.advance() }
            } else {
                return Ok(labels);
            });
            self.expect(":")?;
        }
    }

    /// Parses a statement that ends in `;`: an empty statement, a jump, a declaration or an expression.
    fn plain_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.at;
        let stray = |message| Err(Diagnostic::error(self.peek().span, message));
        match &*self.peek().text {
            "}" if ["}", ";"].contains(&&*self.previous().text) => return stray("this `}` has no `{`"),
            "else" => return stray("this `else` has no `if`"),
            "#pragma endscop" => return stray("this `#pragma endscop` has no `#pragma scop` in the same block"),
            "" | "}" | ")" | "]" => return Err(self.expected_here("a statement")),
            _ => {}
        }
        if self.eat(";") {
            Ok(StmtKind::Empty)
        } else if let Some(jump) = self.jump()? {
            self.expect(";")?;
            Ok(StmtKind::Jump(self.quote(start, jump)))
        } else {
            let simple = self.simple()?;
            self.expect(";")?;
            Ok(StmtKind::Simple(self.quote(start, simple)))
        }
    }

    fn jump(&mut self) -> Parsed<Option<Jump>> {
        Ok(Some(match self.eat_any(&["break", "continue", "goto", "return"]) {
            None => return Ok(None),
            Some("break") => Jump::Break,
            Some("continue") => Jump::Continue,
            Some("goto") => Jump::Goto(self.name()?),
            Some(_) => Jump::Return(if self.peek().is(";") { None } else { Some(self.expression()?) }),
        }))
    }

    fn simple(&mut self) -> Parsed<Simple> {
        if self.starts_declaration() {
            self.declaration().map(Simple::Declaration)
        } else {
            self.expression().map(Simple::Expression)
        }
    }

    fn quoted_expression(&mut self) -> Parsed<Quoted<Expr>> {
        let start = self.at;
        let expression = self.expression()?;
        Ok(self.quote(start, expression))
    }

    fn bracketed_expression(&mut self) -> Parsed<Quoted<Expr>> {
        let opened = self.open("(")?;
        let expression = self.quoted_expression()?;
        self.close(")", opened)?;
        Ok(expression)
    }

    fn conditional_statement(&mut self) -> Parsed<StmtKind> {
        let mut arms = Vec::new();
        while self.eat("if") {
            arms.push((self.bracketed_expression()?, self.statement()?));
            if !self.eat("else") {
                return Ok(StmtKind::If { arms, otherwise: None });
            }
        }
        Ok(StmtKind::If { arms, otherwise: Some(self.statement()?.into()) })
    }

    fn loop_statement(&mut self) -> Parsed<StmtKind> {
        let outer = self.scopes.enter();
        let mut head = self.loop_head()?;
        head.body = self.statement()?;
        self.scopes.leave(outer);
        Ok(StmtKind::Loop(head))
    }

    /// Parses the header of a `for` or `while` loop, and returns the loop with an empty body.
    fn loop_head(&mut self) -> Parsed<Box<Loop>> {
        let first = self.at;
        let (mut start, mut condition, mut step) = (None, None, None);
        let keyword = if self.advance() == "for" { "for" } else { "while" };
        if keyword == "while" {
            condition = Some(self.bracketed_expression()?);
        } else {
            let opened = self.open("(")?;
            if !self.peek().is(";") {
                let simple = self.simple()?;
                start = Some(self.quote(opened + 1, simple));
            }
            self.expect(";")?;
            if !self.peek().is(";") {
                condition = Some(self.quoted_expression()?);
            }
            self.expect(";")?;
            if !self.peek().is(")") {
                step = Some(self.quoted_expression()?);
            }
            self.close(")", opened)?;
        }
        let header = self.span_from(first);
        let body = Stmt { labels: Vec::new(), kind: StmtKind::Empty, span: header };
        Ok(Box::new(Loop { id: SourceLoopId(first), keyword, header, start, condition, step, body }))
    }

    fn do_loop(&mut self) -> Parsed<StmtKind> {
        let (id, header) = (SourceLoopId(self.at), self.peek().span);
        self.at += 1;
        let body = self.statement()?;
        self.expect("while")?;
        let condition = Some(self.bracketed_expression()?);
        self.expect(";")?;
        Ok(StmtKind::Loop(Box::new(Loop { id, keyword: "do", header, start: None, condition, step: None, body })))
    }

    fn switch(&mut self) -> Parsed<StmtKind> {
        self.at += 1;
        Ok(StmtKind::Switch(self.bracketed_expression()?, self.statement()?.into()))
    }

    fn region(&mut self) -> Parsed<StmtKind> {
        let pragma = self.peek().span;
        self.at += 1;
        let mut statements = Vec::new();
        while !self.eat("#pragma endscop") {
            if self.peek().is("}") || matches!(self.peek().kind, TokenKind::End | TokenKind::ScopStart) {
                return Err(Diagnostic::error(
                    pragma,
                    "this `#pragma scop` lacks a `#pragma endscop` in the same block",
                ));
            }
            statements.push(self.statement()?);
        }
        Ok(StmtKind::Region(statements))
    }
}

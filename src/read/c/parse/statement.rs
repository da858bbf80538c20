//! Parses statements other than loops.

use super::parser::Parser;
use super::words;
use crate::ir::{Expr, Jump, Label, Precedence, Quoted, Simple, Stmt, StmtKind, Storage};
use crate::read::c::lex::TokenKind;
use crate::source::{Diagnostic, Parsed};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Stmt>> {
        let opened = self.open("{")?;
        let statements = self.scoped(Storage::Local, |parser| {
            let mut statements = Vec::new();
            while parser.is_inside_braces() {
                statements.push(parser.statement_or_opaque()?);
            }
            Ok(statements)
        })?;
        self.close("}", opened)?;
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
            "try" if self.is_cpp => self.try_block(),
            "#pragma scop" => self.region(),
            "}" if !labels.is_empty() => Ok(StmtKind::Empty),
            _ if self.starts_loop_macro() => self.loop_macro(),
            _ => self.plain_statement(),
        }?;
        self.depth -= 1;
        Ok(Stmt { labels, kind, span: self.span_from(start) })
    }

    /// Parses the body of a loop or a branch.
    pub(super) fn substatement(&mut self) -> Parsed<Stmt> {
        self.scoped(Storage::Local, Parser::statement_or_opaque)
    }

    pub(super) fn labels(&mut self) -> Parsed<Vec<Quoted<Label>>> {
        let mut labels = Vec::new();
        loop {
            let start = self.at;
            labels.push(if self.eat("case") {
                let value = self.binary(Precedence::Conditional)?;
                let last = self.eat("...").then(|| self.binary(Precedence::Conditional)).transpose()?;
                self.quote(start + 1, Label::Case(last.is_none().then_some(value)))
            } else if self.eat("default") {
                self.quote(start, Label::Default)
            } else if self.ahead(1).is(":") && words::is_identifier(self.peek()) {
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
        if self.eat(";") || self.scope_directive()? {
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
        if self.is_cpp && self.peek().is("throw") {
            return Ok(Some(Jump::Return(Some(self.expression()?))));
        }
        Ok(Some(match self.eat_any(&["break", "continue", "goto", "return"]) {
            None => return Ok(None),
            Some("break") => Jump::Break,
            Some("continue") => Jump::Continue,
            Some("goto") if self.eat("*") => Jump::ComputedGoto(self.expression()?),
            Some("goto") => Jump::Goto(self.name()?),
            Some(_) if self.peek().is(";") => Jump::Return(None),
            Some(_) => Jump::Return(Some(if self.peek().is("{") { self.initialiser()? } else { self.expression()? })),
        }))
    }

    pub(super) fn simple(&mut self) -> Parsed<Simple> {
        if words::is_asm(self.peek()) && !self.ahead(1).is("=") {
            let open = (self.at + 1..self.at + 4).find(|&at| self.token(at).is("("));
            let end =
                open.and_then(|open| self.after_brackets(open)).ok_or_else(|| self.expected("assembly in brackets"))?;
            self.at += 1;
            Ok(Simple::Expression(self.opaque_until(end)))
        } else if self.starts_declaration() {
            self.declaration().map(Simple::Declaration)
        } else {
            self.expression().map(Simple::Expression)
        }
    }

    pub(super) fn quoted_expression(&mut self) -> Parsed<Quoted<Expr>> {
        let start = self.at;
        let expression = self.expression()?;
        Ok(self.quote(start, expression))
    }

    /// Parses the parentheses after `if`, `while` or `switch`.
    pub(super) fn condition(&mut self) -> Parsed<Quoted<Expr>> {
        let parsed = self.header_or_end(|parser| {
            let opened = parser.open("(")?;
            let expression = parser.quoted_expression()?;
            parser.close(")", opened).map(|()| expression)
        })?;
        Ok(parsed.unwrap_or_else(|close| self.opaque_header(close)))
    }

    /// Takes the parentheses that come next, up to the one at `close`, for a condition whose meaning is not known.
    pub(super) fn opaque_header(&mut self, close: usize) -> Quoted<Expr> {
        self.at += 1;
        let (start, opaque) = (self.at, self.opaque_until(close));
        let quoted = self.quote(start, opaque);
        self.at += 1;
        quoted
    }

    fn conditional_statement(&mut self) -> Parsed<StmtKind> {
        let mut arms = Vec::new();
        while self.eat("if") {
            self.eat("constexpr");
            arms.push((self.condition()?, self.substatement()?));
            if !self.eat("else") {
                return Ok(StmtKind::If { arms, otherwise: None });
            }
        }
        Ok(StmtKind::If { arms, otherwise: Some(self.substatement()?.into()) })
    }

    fn switch(&mut self) -> Parsed<StmtKind> {
        self.at += 1;
        Ok(StmtKind::Switch(self.condition()?, self.substatement()?.into()))
    }

    /// Parses `try` and its handlers. Each handler becomes a branch after the block, on a condition that is not known.
    fn try_block(&mut self) -> Parsed<StmtKind> {
        self.at += 1;
        let (body, first, mut arms) = (self.substatement()?, self.at, Vec::new());
        while self.peek().is("catch") && self.ahead(1).is("(") {
            let (start, end) = (self.at, self.after_brackets(self.at + 1).ok_or_else(|| self.expected("`)`"))?);
            let caught = self.opaque_until(end);
            arms.push((self.quote(start, caught), self.substatement()?));
        }
        if arms.is_empty() {
            return Err(self.expected("`catch`"));
        }
        Ok(StmtKind::Block(vec![body, Stmt::new(StmtKind::If { arms, otherwise: None }, self.span_from(first))]))
    }

    /// Parses a marked region. The user has asked for exactly this code, so a fault in it is an error.
    fn region(&mut self) -> Parsed<StmtKind> {
        let recovers = std::mem::replace(&mut self.recovers, false);
        let statements = self.marked_statements();
        self.recovers = recovers;
        statements.map(StmtKind::Region)
    }

    fn marked_statements(&mut self) -> Parsed<Vec<Stmt>> {
        let pragma = self.peek().span;
        self.at += 1;
        let mut statements = Vec::new();
        while !self.eat("#pragma endscop") {
            if !self.is_inside_braces() || self.peek().kind == TokenKind::ScopStart {
                return Err(Diagnostic::error(
                    pragma,
                    "this `#pragma scop` lacks a `#pragma endscop` in the same block",
                ));
            }
            statements.push(self.statement()?);
        }
        Ok(statements)
    }
}

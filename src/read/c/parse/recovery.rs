//! Limits the cost of code that cannot be parsed to its own condition, statement or declaration.
//!
//! The parser goes back to where the construct began, and finds its end by counting brackets. In `{ a = $b; c = 1; }` the
//! first statement ends at the first `;`. It becomes an opaque expression that may change `a` and `b`, so a loop around it
//! gets no verdict, while the function keeps its graph and its other loops.

use super::parser::Parser;
use super::symbols::{Binding, Name};
use super::words;
use crate::ir::{Expr, ExprKind, Layer, Simple, Stmt, StmtKind, Type, Unary};
use crate::read::c::lex::TokenKind;
use crate::source::{Diagnostic, Parsed};

impl Parser<'_> {
    /// Runs `parse`. If that fails, puts the parser back where it was.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let before = (self.at, self.depth, self.brackets);
        parse(self).inspect_err(|_| (self.at, self.depth, self.brackets) = before)
    }

    fn report(&mut self, fault: Diagnostic, consequence: &str) {
        self.diagnostics.push(Diagnostic::warning(fault.span, format!("{}; {consequence}", fault.message)));
        self.first_fault.get_or_insert(fault);
    }

    /// Returns the position after the statement or declaration that starts here. Returns `None` if its brackets do not
    /// match, or if it holds a scop's pragma, since the user has then asked for this very code.
    fn end_of_construct(&self) -> Option<usize> {
        let mut at = self.at;
        let end = loop {
            let token = self.token(at);
            match token.nesting() {
                _ if token.kind == TokenKind::End => return None,
                -1 if token.is("}") && at > self.at => break at,
                -1 => return None,
                1 => at = self.after_brackets(at)?,
                _ => at += 1,
            }
            let next = self.token(at);
            let goes_on = next.is("else") || next.is("catch") || self.peek().is("do") && next.is("while");
            if !goes_on && (token.is(";") || token.is("{") && !matches!(&*next.text, ";" | "," | "(" | ".")) {
                break at;
            }
        };
        let is_marked = self.tokens[self.at..end].iter().any(|token| token.kind == TokenKind::ScopStart);
        (!is_marked).then_some(end)
    }

    pub(super) fn statement_or_opaque(&mut self) -> Parsed<Stmt> {
        let fault = match self.attempt(Parser::statement) {
            Err(fault) if self.recovers => fault,
            outcome => return outcome,
        };
        let (start, labels) = (self.at, self.attempt(Parser::labels).unwrap_or_default());
        let (first, Some(end)) = (self.at, self.end_of_construct()) else { return Err(fault) };
        self.report(fault, "this statement is not understood");
        let opaque = Simple::Expression(self.opaque_until(end));
        Ok(Stmt { labels, kind: StmtKind::Simple(self.quote(first, opaque)), span: self.span_from(start) })
    }

    /// Runs `parse` on the parentheses that come next. If that fails and the parser may go on, returns the position of the
    /// closing one instead.
    pub(super) fn header_or_end<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Result<T, usize>> {
        let fault = match self.attempt(parse) {
            Err(fault) if self.recovers && self.peek().is("(") => fault,
            outcome => return outcome.map(Ok),
        };
        let Some(end) = self.after_brackets(self.at).filter(|end| self.token(end - 1).is(")") && *end > self.at + 2)
        else {
            return Err(fault);
        };
        self.report(fault, "this condition is not understood");
        Ok(Err(end - 1))
    }

    /// Runs `parse` on a member of a class. If that fails, skips the member and returns `false`.
    pub(super) fn member_or_skip(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<bool> {
        let Err(fault) = self.attempt(parse) else { return Ok(true) };
        let Some(end) = self.end_of_construct().filter(|_| self.is_cpp) else { return Err(fault) };
        self.report(fault, "this member is skipped");
        self.at = end;
        Ok(false)
    }

    pub(super) fn top_level_or_skip(&mut self) -> Parsed<()> {
        let Err(fault) = self.attempt(Parser::top_level) else { return Ok(()) };
        let start = self.at;
        let is_statement = words::starts_statement(self.peek()) || self.peek().is("{");
        // A header's macro may stand for whole declarations, and then needs no `;`.
        let macro_end = if self.ahead(1).is("(") { self.after_brackets(start + 1) } else { Some(start + 1) };
        let macro_end = macro_end.filter(|&end| words::looks_like_macro(self.peek()) && self.token(end).starts_line);
        let Some(end) = macro_end.or_else(|| self.end_of_construct()).filter(|_| !is_statement) else {
            return Err(fault);
        };
        self.skipped_outside.get_or_insert(fault.clone());
        let body = (start..end).find(|&at| self.token(at).is("{"));
        let open = (start + 1..end).find(|&at| self.token(at).is("(") && self.after_brackets(at) == body);
        match open.zip(body) {
            Some((open, body)) if open < body && fault.span.start < self.token(body).span.start => {
                self.report(fault, "the head of this function is not understood");
                let (name, span) = (Name::plain(&self.token(open - 1).text), self.token(open - 1).span);
                let of_type = Type { layers: vec![Layer::Function([].into())], ..Type::default() };
                let variable = self.declare_linked(&name.last, &name, of_type, span);
                self.at = body;
                self.function_body(variable, name.last, Vec::new())?;
            }
            _ => self.report(fault, "this declaration is skipped"),
        }
        self.at = end;
        Ok(())
    }

    /// Takes the tokens up to `end` for an expression that may change every variable that they name.
    pub(super) fn opaque_until(&mut self, end: usize) -> Expr {
        let (start, mut operands) = (self.at, Vec::new());
        while self.at < end {
            let is_member = self.at > start && matches!(&*self.previous().text, "." | "->");
            let span = self.peek().span;
            let Some((name, after)) = self.name_at(self.at).filter(|_| !is_member) else {
                self.at += 1;
                continue;
            };
            self.at = after;
            let named = match self.symbols.get(&name) {
                Some(Binding::Type(_) | Binding::Enumerator(_)) => continue,
                _ => self.named_value(&name, span),
            };
            operands.push(Expr::new(ExprKind::Unary(Unary::AddressOf, named.into()), span));
        }
        self.at = end;
        Expr::new(ExprKind::Opaque(operands), self.span_from(start))
    }
}

//! Parses expressions by precedence climbing.
//!
//! `binary(floor)` parses an operand and then takes every operator that binds more tightly than `floor`, parsing each
//! right operand with that operator's precedence as the new floor. In `a + b * c - d`, the call for the right operand
//! of `+` takes `b * c` and stops at `-`. Operators of equal precedence are gathered into one chain, here `a`,
//! `+ (b * c)`, `- d`.

use super::lookahead::Typeness;
use super::parser::Parser;
use super::words;
use crate::ir::{Binary, Expr, ExprKind, Precedence, Unary};
use crate::source::{Diagnostic, Parsed};

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

const PREFIXES: [Unary; 7] = [
    Unary::PreIncrement,
    Unary::PreDecrement,
    Unary::Negate,
    Unary::Not,
    Unary::Complement,
    Unary::Dereference,
    Unary::AddressOf,
];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let first = self.assignment()?;
        let mut rest = Vec::new();
        while self.eat(",") {
            rest.push((Binary::Comma, self.assignment()?));
        }
        if rest.is_empty() { Ok(first) } else { self.node(ExprKind::Chain(first.into(), rest), self.previous().span) }
    }

    pub(super) fn assignment(&mut self) -> Parsed<Expr> {
        let left = self.binary(Precedence::Conditional)?;
        if self.eat("?") { self.conditional(left) } else { self.assigned(left) }
    }

    fn conditional(&mut self, condition: Expr) -> Parsed<Expr> {
        let mark = self.previous().span;
        self.descend()?;
        let then = self.expression()?;
        self.expect(":")?;
        let otherwise = self.assignment()?;
        self.depth -= 1;
        self.node(ExprKind::Conditional([condition, then, otherwise].into()), mark)
    }

    fn assigned(&mut self, target: Expr) -> Parsed<Expr> {
        let Some(symbol) = self.eat_any(&ASSIGNMENTS) else { return Ok(target) };
        let mark = self.previous().span;
        self.descend()?;
        let value = if self.is_cpp { self.initialiser()? } else { self.assignment()? };
        self.depth -= 1;
        let operator = Binary::from_symbol(&symbol[..symbol.len() - 1]);
        self.node(ExprKind::Assign(operator, assignable(target)?, value.into()), mark)
    }

    /// Parses an expression whose binary operators all bind more tightly than `floor`.
    pub(super) fn binary(&mut self, floor: Precedence) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some(level) = self.operator().map(Binary::precedence).filter(|level| *level > floor) {
            let mark = self.peek().span;
            let mut rest = Vec::new();
            self.descend()?;
            while let Some(operator) = self.operator().filter(|operator| operator.precedence() == level) {
                self.at += 1;
                rest.push((operator, self.binary(level)?));
            }
            self.depth -= 1;
            left = self.node(ExprKind::Chain(left.into(), rest), mark)?;
        }
        Ok(left)
    }

    fn operator(&self) -> Option<Binary> {
        match &*self.peek().text {
            "and" => Some(Binary::And),
            "or" => Some(Binary::Or),
            symbol => Binary::from_symbol(symbol),
        }
    }

    pub(super) fn unary(&mut self) -> Parsed<Expr> {
        self.descend()?;
        let expr = if let Some(operator) = PREFIXES.into_iter().find(|operator| self.peek().is(operator.symbol())) {
            self.prefixed(operator)
        } else if self.peek().is("not") && (self.is_cpp || words::is_identifier(self.ahead(1))) {
            self.prefixed(Unary::Not)
        } else if self.eat("+") {
            let mark = self.previous().span;
            self.unary().map(|operand| Expr { span: mark.to(operand.span), ..operand })
        } else if let Some(typeness) = self.cast_typeness() {
            self.cast(typeness)
        } else {
            self.primary().and_then(|primary| self.suffixes(primary))
        };
        self.depth -= 1;
        expr
    }

    fn prefixed(&mut self, operator: Unary) -> Parsed<Expr> {
        let start = self.at;
        self.at += 1;
        let operand = self.unary()?;
        let operand = if operator.step().is_some() { assignable(operand)? } else { operand.into() };
        self.node(ExprKind::Unary(operator, operand), self.span_from(start))
    }

    fn cast(&mut self, typeness: Typeness) -> Parsed<Expr> {
        let opened = self.open("(")?;
        let to = self.type_name()?;
        self.close(")", opened)?;
        if typeness == Typeness::Possible && self.peek().is("(") {
            let message = format!("`{}` is taken for a type, and not for a function in parentheses", to.spelling);
            self.diagnostics.push(Diagnostic::note(self.span_from(opened), message));
        }
        if self.peek().is("{") {
            let items = self.initialiser()?;
            let literal = self.node(ExprKind::Cast(to, items.into()), self.span_from(opened))?;
            return self.suffixes(literal);
        }
        let operand = self.unary()?;
        self.node(ExprKind::Cast(to, operand.into()), self.span_from(opened))
    }

    pub(super) fn initialiser(&mut self) -> Parsed<Expr> {
        if !self.peek().is("{") {
            return self.assignment();
        }
        let opened = self.open("{")?;
        let mut items = Vec::new();
        while !self.peek().is("}") {
            items.push((self.designator()?, self.initialiser()?));
            if !self.eat(",") {
                break;
            }
        }
        self.close("}", opened)?;
        self.node(ExprKind::List(items), self.span_from(opened))
    }

    /// Parses the `.last =` or `[3] =` in front of an item, if there is one.
    fn designator(&mut self) -> Parsed<String> {
        let start = self.at;
        while self.peek().is(".") || self.peek().is("[") {
            if self.eat(".") { self.name().map(drop) } else { self.skip_brackets() }?;
        }
        let designator = self.spell(start, self.at);
        Ok(if self.at > start && self.eat("=") { designator + " = " } else { designator })
    }

    fn suffixes(&mut self, mut expr: Expr) -> Parsed<Expr> {
        loop {
            expr = match &*self.peek().text {
                "[" => self.subscripted(expr)?,
                "(" => self.call(expr)?,
                "." | "->" => self.member_access(expr)?,
                "++" | "--" => {
                    let operator = if self.advance() == "++" { Unary::PostIncrement } else { Unary::PostDecrement };
                    self.node(ExprKind::Unary(operator, assignable(expr)?), self.previous().span)?
                }
                _ => return Ok(expr),
            };
        }
    }

    fn subscripted(&mut self, mut array: Expr) -> Parsed<Expr> {
        let opened = self.open("[")?;
        // Handouts write `a[i, j]` for two subscripts. In a function the comma is C's operator.
        let mut subscript = if self.function.is_some() { self.expression()? } else { self.assignment()? };
        while self.eat(",") {
            array = self.node(ExprKind::Index(array.into(), subscript.into()), self.previous().span)?;
            subscript = self.assignment()?;
        }
        self.close("]", opened)?;
        self.node(ExprKind::Index(array.into(), subscript.into()), self.previous().span)
    }
}

fn assignable(target: Expr) -> Parsed<Box<Expr>> {
    match target.kind {
        _ if target.is_lvalue() => Ok(target.into()),
        // What looks like a call may be an unexpanded macro that stands for an element, or may return a reference.
        ExprKind::Call(..) | ExprKind::Opaque(_) => Ok(target.into()),
        _ => Err(Diagnostic::error(target.span, "only a variable or an element can be assigned to")),
    }
}

//! Parses expressions by precedence climbing.
//!
//! `binary(floor)` parses an operand and then takes every operator that binds more tightly than `floor`, parsing each
//! right operand with that operator's precedence as the new floor. In `a + b * c - d`, the call for the right operand
//! of `+` takes `b * c` and stops at `-`. Operators of equal precedence are gathered into one chain, here `a`,
//! `+ (b * c)`, `- d`.

use super::parser::{Binding, MAX_TREE_DEPTH, Parser, too_deep};
use super::types;
use crate::read::c::lex::TokenKind;
use crate::read::c::syntax::{Expr, ExprKind, Type};
use crate::scop::{Binary, Precedence};
use crate::source::{Diagnostic, Parsed, Span};

const ASSIGNMENTS: [&str; 11] = ["=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "^=", "|="];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        let first = self.assignment()?;
        let mut rest = Vec::new();
        while self.eat(",") {
            rest.push((",", self.assignment()?));
        }
        if rest.is_empty() { Ok(first) } else { node(ExprKind::Chain(first.into(), rest), self.previous().span) }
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
        node(ExprKind::Conditional([condition, then, otherwise].into()), mark)
    }

    fn assigned(&mut self, target: Expr) -> Parsed<Expr> {
        let Some(operator) = self.eat_any(&ASSIGNMENTS) else { return Ok(target) };
        let mark = self.previous().span;
        self.descend()?;
        let value = self.assignment()?;
        self.depth -= 1;
        node(ExprKind::Assign(&operator[..operator.len() - 1], assignable(target)?, value.into()), mark)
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
                rest.push((operator.symbol(), self.binary(level)?));
            }
            self.depth -= 1;
            left = node(ExprKind::Chain(left.into(), rest), mark)?;
        }
        Ok(left)
    }

    fn operator(&self) -> Option<Binary> {
        Binary::from_symbol(&self.peek().text)
    }

    pub(super) fn unary(&mut self) -> Parsed<Expr> {
        self.descend()?;
        let expr = if ["++", "--", "-", "+", "!", "~", "*", "&", "sizeof"].contains(&&*self.peek().text) {
            self.prefixed()
        } else if self.starts_cast() {
            self.cast()
        } else {
            let primary = self.primary()?;
            self.suffixes(primary)
        };
        self.depth -= 1;
        expr
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.eat_any(&["++", "--", "-", "+", "!", "~", "*", "&"]) {
            Some(operator @ ("++" | "--")) => ExprKind::Prefix(operator, assignable(self.unary()?)?),
            Some(operator) => ExprKind::Prefix(operator, self.unary()?.into()),
            None => self.size_of()?,
        };
        node(kind, self.span_from(start))
    }

    /// Returns whether a cast comes next. An undeclared name in parentheses is taken for a type in `(T *)`, and in
    /// `(T)` if an operand follows.
    fn starts_cast(&self) -> bool {
        let (inside, after) = (self.ahead(1), self.ahead(3));
        let stars = (2..).take_while(|distance| self.ahead(*distance).is("*")).count();
        let starts_operand = matches!(after.kind, TokenKind::Number | TokenKind::Character)
            || !after.starts_line && (types::is_identifier(after) || after.is("(") || after.is("sizeof"));
        let looks_like_type = self.ahead(2 + stars).is(")") && (stars > 0 || starts_operand);
        self.peek().is("(") && (self.is_type_word(inside) || types::is_identifier(inside) && looks_like_type)
    }

    pub(super) fn bracketed_type(&mut self) -> Parsed<Type> {
        let opened = self.open("(")?;
        let specifiers = self.specifiers()?;
        let named = self.declarator(&specifiers)?.of_type;
        self.close(")", opened)?;
        Ok(named)
    }

    fn cast(&mut self) -> Parsed<Expr> {
        let opened = self.at;
        let to = self.bracketed_type()?;
        let operand = if self.peek().is("{") { self.initialiser()? } else { self.unary()? };
        node(ExprKind::Cast(to, operand.into()), self.span_from(opened))
    }

    pub(super) fn initialiser(&mut self) -> Parsed<Expr> {
        if !self.peek().is("{") {
            return self.assignment();
        }
        let opened = self.open("{")?;
        let mut items = Vec::new();
        while !self.peek().is("}") {
            if self.peek().is(".") || self.peek().is("[") {
                while self.peek().kind != TokenKind::End && self.advance() != "=" {}
            }
            items.push(self.initialiser()?);
            if !self.eat(",") {
                break;
            }
        }
        self.close("}", opened)?;
        node(ExprKind::List(items), self.span_from(opened))
    }

    fn suffixes(&mut self, mut expr: Expr) -> Parsed<Expr> {
        loop {
            let kind = if self.peek().is("[") {
                let opened = self.open("[")?;
                let subscript = self.expression()?;
                self.close("]", opened)?;
                ExprKind::Index(expr.into(), subscript.into())
            } else if self.peek().is("(") {
                ExprKind::Call(expr.into(), self.arguments()?)
            } else if let Some(operator) = self.eat_any(&[".", "->"]) {
                ExprKind::Member { of: expr.into(), name: self.name()?, arrow: operator == "->" }
            } else if let Some(operator) = self.eat_any(&["++", "--"]) {
                ExprKind::Postfix(operator, assignable(expr)?)
            } else {
                return Ok(expr);
            };
            expr = node(kind, self.previous().span)?;
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let opened = self.open("(")?;
        let mut arguments = Vec::new();
        while !self.peek().is(")") && (arguments.is_empty() || self.eat(",")) {
            // An unexpanded macro from a header, such as `va_arg`, may take a type as an argument.
            if self.is_type_word(self.peek()) {
                let start = self.at;
                let specifiers = self.specifiers()?;
                let name = self.declarator(&specifiers)?.of_type.name();
                arguments.push(node(ExprKind::Literal(name), self.span_from(start))?);
            } else {
                arguments.push(self.assignment()?);
            }
        }
        self.close(")", opened)?;
        Ok(arguments)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        if !self.peek().is("(") {
            return self.atom();
        }
        let opened = self.open("(")?;
        let inner = self.expression()?;
        self.close(")", opened)?;
        // Parentheses from a macro's body have the span of the macro's whole use. The inner span is more precise then.
        let are_written = self.tokens[opened].span != self.previous().span;
        Ok(Expr { span: if are_written { self.span_from(opened) } else { inner.span }, ..inner })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let kind = match self.peek().kind {
            TokenKind::Number => number(self.advance(), self.tokens[start].span)?,
            TokenKind::Character => character(self.advance()),
            TokenKind::Text => {
                let mut text = self.advance();
                while self.peek().kind == TokenKind::Text
                    || self.peek().text.starts_with("PRI")
                    || self.is_inside_text()
                {
                    text = text + " " + &self.advance();
                }
                ExprKind::Literal(text)
            }
            _ if self.is_inside_text() => ExprKind::Literal(self.advance() + " " + &self.advance()),
            _ if types::is_identifier(self.peek()) => {
                let name = self.advance();
                let constant = match self.scopes.get(&name) {
                    Some(Binding::Enumerator(value)) => Some(*value),
                    _ => ["false", "true"].iter().position(|word| *word == name).map(|value| value as i128),
                };
                match constant {
                    Some(value) => ExprKind::Integer { value, unsigned: false, spelling: name },
                    None => ExprKind::Name(name),
                }
            }
            _ => return Err(self.expected("a value")),
        };
        node(kind, self.span_from(start))
    }

    /// Returns whether a name directly precedes a string. It is then a prefix such as `L`, or a header's macro that
    /// expands to a part of the string.
    fn is_inside_text(&self) -> bool {
        types::is_identifier(self.peek()) && self.ahead(1).kind == TokenKind::Text
    }
}

/// Builds an expression whose span covers its operands and `mark`, the span of its other tokens. Fails if the tree gets
/// too deep.
fn node(kind: ExprKind, mark: Span) -> Parsed<Expr> {
    let operands = kind.operands();
    let span = operands.iter().fold(mark, |span, operand| span.to(operand.span));
    let height = 1 + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
    if height > MAX_TREE_DEPTH { Err(too_deep(mark)) } else { Ok(Expr { kind, span, height }) }
}

fn assignable(target: Expr) -> Parsed<Box<Expr>> {
    match target.kind {
        ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Prefix("*", _) => {
            Ok(target.into())
        }
        // What looks like a call may be an unexpanded macro that stands for an element.
        ExprKind::Call(..) => Ok(target.into()),
        _ => Err(Diagnostic::error(target.span, "only a variable or an element can be assigned to")),
    }
}

/// Converts a character constant. Only a single ASCII character becomes an integer, because the value of any other is
/// implementation-defined.
fn character(spelling: String) -> ExprKind {
    const ESCAPES: [(u8, u8); 7] = [(b'a', 7), (b'b', 8), (b't', 9), (b'n', 10), (b'v', 11), (b'f', 12), (b'r', 13)];
    let code = |skipped: usize, radix| u8::from_str_radix(&spelling[skipped..spelling.len() - 1], radix).ok();
    let value = match spelling.as_bytes() {
        [b'\'', plain, b'\''] | [b'\'', b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?'), b'\''] => Some(*plain),
        [b'\'', b'\\', b'x', first, .., b'\''] if first.is_ascii_hexdigit() => code(3, 16),
        [b'\'', b'\\', b'0'..=b'7', rest @ .., b'\''] if rest.len() <= 2 => code(2, 8),
        [b'\'', b'\\', letter, b'\''] => ESCAPES.iter().find(|(escape, _)| escape == letter).map(|&(_, value)| value),
        _ => None,
    };
    match value.filter(u8::is_ascii) {
        Some(value) => ExprKind::Integer { value: value.into(), unsigned: false, spelling },
        None => ExprKind::Literal(spelling),
    }
}

fn number(spelling: String, span: Span) -> Parsed<ExprKind> {
    let lower = spelling.to_ascii_lowercase();
    let digits = lower.trim_end_matches(['u', 'l']);
    let (radix, digits) = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(digits), _) => (16, digits),
        (_, Some(digits)) => (2, digits),
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    if let Ok(value) = u64::from_str_radix(digits, radix) {
        return Ok(ExprKind::Integer { value: value.into(), unsigned: lower.contains('u'), spelling });
    }
    let is_decimal_real = lower.contains(['.', 'e']) && lower.trim_end_matches(['f', 'l']).parse::<f64>().is_ok();
    if is_decimal_real || radix == 16 && lower.contains('p') {
        return Ok(ExprKind::Literal(spelling));
    }
    let fault = match digits.find(|c: char| !c.is_digit(radix)) {
        None if !digits.is_empty() => "is too large for any integer type",
        _ if radix == 10 && digits.ends_with(char::is_alphabetic) => "is no number; a product needs its `*`",
        _ => "is no number",
    };
    Err(Diagnostic::error(span, format!("`{spelling}` {fault}")))
}

//! Parses the operands that expressions are made of.

use super::lookahead::Typeness;
use super::parser::Parser;
use super::symbols::{Binding, Name};
use super::{literal, words};
use crate::ir::{Expr, ExprKind, IntegerType, Type};
use crate::read::c::lex::TokenKind;
use crate::source::{Parsed, Span};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let is_before = |text| self.ahead(1).is(text);
        let kind = match (self.peek().kind, &*self.peek().text) {
            (TokenKind::Number, _) => literal::number(self.advance(), self.least_bits, self.tokens[start].span)?,
            (TokenKind::Character, _) => literal::character(self.advance()),
            _ if self.peek().kind == TokenKind::Text || self.is_inside_text() => self.text(),
            (_, "(") if is_before("{") => return self.opaque_brackets(),
            (_, "(") => return self.parenthesised(),
            (_, "sizeof") => self.size_of()?,
            (_, "_Alignof" | "alignof" | "__alignof__" | "offsetof") if is_before("(") => {
                self.at += 1;
                self.skip_brackets()?;
                ExprKind::Literal(self.spell(start, self.at))
            }
            (_, "_Generic") if is_before("(") => {
                self.at += 1;
                return self.opaque_brackets();
            }
            (_, "&&") if self.function.is_some() && words::is_identifier(self.ahead(1)) => self.label_address(),
            (_, "[") if self.function.is_some() || self.is_cpp => return self.lambda(),
            (_, "this") if self.is_cpp => return self.this(),
            (_, "new" | "delete" | "throw") if self.is_cpp => self.object_operation()?,
            (_, "static_cast" | "const_cast" | "reinterpret_cast" | "dynamic_cast") if self.is_cpp => {
                self.named_cast()?
            }
            _ if self.starts_conversion() => self.conversion()?,
            _ if self.name_at(start).is_some() => {
                let name = self.qualified_name()?;
                return Ok(self.named_value(&name, self.span_from(start)));
            }
            _ => return Err(self.expected("a value")),
        };
        self.node(kind, self.span_from(start))
    }

    pub(super) fn named_value(&mut self, name: &Name, span: Span) -> Expr {
        let constant = |value| ExprKind::Integer { value, of_type: IntegerType::INT, spelling: name.qualified.clone() };
        let kind = match (self.symbols.get(name), name.qualified.as_str()) {
            (Some(Binding::Enumerator(value)), _) => constant(*value),
            (Some(Binding::Element(element)), _) => return Expr { span, ..element.clone() },
            (_, "false") => constant(0),
            (_, "true") => constant(1),
            (Some(Binding::Variable(variable)), _) => ExprKind::Variable(*variable),
            (None, "nullptr") => ExprKind::Literal(name.qualified.clone()),
            _ => ExprKind::Variable(self.undeclared(&name.qualified, span)),
        };
        Expr::new(kind, span)
    }

    fn parenthesised(&mut self) -> Parsed<Expr> {
        let opened = self.open("(")?;
        let inner = self.expression()?;
        self.close(")", opened)?;
        // Parentheses from a macro's body have the span of the macro's whole use. The inner span is more precise then.
        let are_written = self.tokens[opened].span != self.previous().span;
        Ok(Expr { span: if are_written { self.span_from(opened) } else { inner.span }, ..inner })
    }

    /// Parses strings that stand side by side.
    fn text(&mut self) -> ExprKind {
        let mut text = self.advance();
        while self.peek().kind == TokenKind::Text || self.peek().text.starts_with("PRI") || self.is_inside_text() {
            text = text + " " + &self.advance();
        }
        ExprKind::Literal(text)
    }

    /// Returns whether a name directly precedes a string. It is then a header's macro that expands to a part of the string.
    fn is_inside_text(&self) -> bool {
        let is_keyword = self.is_cpp && self.peek().is("throw");
        words::is_identifier(self.peek()) && self.ahead(1).kind == TokenKind::Text && !is_keyword
    }

    fn opaque_brackets(&mut self) -> Parsed<Expr> {
        let start = self.at;
        self.skip_brackets()?;
        let end = std::mem::replace(&mut self.at, start);
        Ok(self.opaque_until(end))
    }

    fn label_address(&mut self) -> ExprKind {
        self.at += 1;
        let label = self.advance();
        if let Some(function) = self.function.as_mut().filter(|open| !open.addressed_labels.contains(&label)) {
            function.addressed_labels.push(label.clone());
        }
        ExprKind::Literal(format!("&&{label}"))
    }

    fn lambda(&mut self) -> Parsed<Expr> {
        let mut at = self.at;
        while !matches!(&*self.token(at).text, "{" | ";" | ")" | "") {
            at = if self.token(at).nesting() > 0 {
                self.after_brackets(at).unwrap_or(self.tokens.len())
            } else {
                at + 1
            };
        }
        let end = self.after_brackets(at).filter(|_| self.token(at).is("{")).ok_or_else(|| self.expected("a value"))?;
        self.is_cpp = true;
        Ok(self.opaque_until(end))
    }

    /// Parses `new`, `delete` or `throw` with its operands.
    fn object_operation(&mut self) -> Parsed<ExprKind> {
        let mut operands = Vec::new();
        if self.advance() != "new" {
            self.at += if self.peek().is("[") { 2 } else { 0 };
            operands.extend((!self.peek().is(";")).then(|| self.unary()).transpose()?);
            return Ok(ExprKind::Opaque(operands));
        }
        if self.peek().is("(") {
            operands.append(&mut self.arguments()?);
        }
        self.converted_type()?;
        loop {
            match &*self.peek().text {
                "*" if self.ahead(1).is("[") || self.ahead(1).is("*") => self.at += 1,
                "[" => {
                    let opened = self.open("[")?;
                    operands.push(self.expression()?);
                    self.close("]", opened)?;
                }
                "(" => operands.append(&mut self.arguments()?),
                "{" => operands.push(self.initialiser()?),
                _ => return Ok(ExprKind::Opaque(operands)),
            }
        }
    }

    fn named_cast(&mut self) -> Parsed<ExprKind> {
        self.at += 1;
        let end = self.after_angles(self.at).filter(|_| self.peek().is("<")).ok_or_else(|| self.expected("`<`"))?;
        self.at += 1;
        let to = if self.token(end - 1).is(">>") { self.converted_type()? } else { self.type_name()? };
        self.at = end;
        Ok(ExprKind::Cast(to, self.parenthesised()?.into()))
    }

    /// Returns whether a type is applied like a function, as in `double(k)` or `Point{1, 2}`.
    fn starts_conversion(&self) -> bool {
        let Some((typeness, end)) = self.type_at(self.at) else { return false };
        let is_before = |text| self.token(end).is(text);
        typeness == Typeness::Certain && is_before("(") || self.is_cpp && is_before("{")
    }

    fn converted_type(&mut self) -> Parsed<Type> {
        if self.name_at(self.at).is_some() { self.named_type() } else { Ok(self.specifiers()?.of_type) }
    }

    fn conversion(&mut self) -> Parsed<ExprKind> {
        let (to, span) = (self.converted_type()?, self.previous().span);
        let mut arguments = match self.peek().is("{") {
            true => match self.initialiser()?.kind {
                ExprKind::List(items) => items.into_iter().map(|item| item.1).collect(),
                _ => Vec::new(),
            },
            false => self.arguments()?,
        };
        let is_number = to.scalar().is_some() || to.is_unknown();
        Ok(match arguments.len() {
            0 if is_number => ExprKind::Cast(to, Expr::number(0, span).into()),
            1 if is_number => ExprKind::Cast(to, arguments.remove(0).into()),
            _ => ExprKind::Opaque(arguments),
        })
    }
}

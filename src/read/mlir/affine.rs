//! Applies affine maps and integer sets to their operands.

use super::regions::Lowerer;
use super::syntax::{GRAMMAR, is_value};
use super::types::integer;
use crate::ir::{Binary, Builtin, Expr};
use crate::read::limits::MAX_NESTING;
use crate::read::lowering::linear::{literal, sum};
use crate::read::lowering::{Cursor, Head, Term};
use crate::source::{Diagnostic, Parsed, Span};

/// Each `mod` repeats its operands, so a short text can stand for a huge formula.
const LARGEST_EXPRESSION: usize = 3000;

impl Lowerer<'_> {
    /// Reads a map or a set with its operands, or a plain number or value. Returns its results or its constraints.
    pub fn applied(&mut self, cursor: &mut Cursor) -> Parsed<Vec<Expr>> {
        let first = cursor.rest.first().ok_or_else(|| cursor.expected("an affine map"))?;
        let alias;
        let mut definition = if first.text.starts_with('#') {
            cursor.take();
            alias = self
                .aliases
                .get(&first.text)
                .cloned()
                .ok_or_else(|| Diagnostic::error(first.span, format!("`{}` is not defined", first.text)))?;
            Some(Cursor::new(&alias, first.span, &GRAMMAR))
        } else if first.text.starts_with("affine_") {
            None
        } else {
            let bound = cursor.above(7)?;
            return Ok(vec![self.affine(&bound, &[], bound.span)?]);
        };
        let (names, results) = match &mut definition {
            Some(definition) => map(definition)?,
            None => map(cursor)?,
        };
        let mut operands = Vec::new();
        for bracket in ["(", "["] {
            if cursor.at(bracket) {
                operands.extend(cursor.group()?.iter().filter(|token| is_value(token)));
            }
        }
        let span = first.span.to(cursor.last);
        if operands.len() != names.len() {
            return Err(Diagnostic::error(
                span,
                format!("this takes {} operands, not {}", names.len(), operands.len()),
            ));
        }
        let bindings =
            Vec::from_iter(names.into_iter().zip(operands).map(|(name, operand)| (name, self.operand(operand))));
        results.iter().map(|result| self.affine(result, &bindings, span)).collect()
    }

    /// Lowers an affine expression so that it stands at `span`, which a map that is defined elsewhere does not.
    pub fn affine(&mut self, term: &Term, bindings: &[(String, Expr)], span: Span) -> Parsed<Expr> {
        let not_affine = || Diagnostic::error(term.span, "expected an affine expression");
        match (term.head, &term.parts[..]) {
            (Head::Number, _) => Ok(integer(term.text.parse::<i64>().map_err(|_| not_affine())?, span)),
            (Head::Name, _) if term.text.starts_with('%') => Ok(self.named(&term.text, term.span)),
            (Head::Name, _) => {
                Ok(bindings.iter().find(|(name, _)| *name == term.text).ok_or_else(not_affine)?.1.clone())
            }
            (Head::Call, [symbol, operand]) if symbol.text == "symbol" => self.affine(operand, bindings, span),
            (Head::Prefix, [operand]) => Ok(sum(&[(-1, &self.affine(operand, bindings, span)?)], 0)),
            (Head::Infix, [a, b]) => {
                let (a, b) = (self.affine(a, bindings, span)?, self.affine(b, bindings, span)?);
                let factor = |it: &Expr| literal(it).filter(|factor| factor.abs() < 1 << 32);
                let value = match term.text.as_str() {
                    "+" | "-" => sum(&[(1, &a), (if term.text == "+" { 1 } else { -1 }, &b)], 0),
                    "*" if let Some(factor) = factor(&b) => sum(&[(factor, &a)], 0),
                    "floordiv" => {
                        self.builder.builtin(Builtin::FloorDivide, vec![a, b], span).ok_or_else(not_affine)?
                    }
                    "ceildiv" => self.builder.builtin(Builtin::CeilDivide, vec![a, b], span).ok_or_else(not_affine)?,
                    // C's `%` is negative where MLIR's `mod` is not.
                    "mod" => {
                        let quotient = self
                            .builder
                            .builtin(Builtin::FloorDivide, vec![a.clone(), b.clone()], span)
                            .ok_or_else(not_affine)?;
                        Expr::binary(a, Binary::Subtract, Expr::binary(b, Binary::Multiply, quotient))
                    }
                    sign => Expr::binary(a, Binary::from_symbol(sign).ok_or_else(not_affine)?, b),
                };
                if value.descendants().nth(LARGEST_EXPRESSION).is_none() && value.height < MAX_NESTING {
                    Ok(value)
                } else {
                    Err(Diagnostic::error(term.span, "this affine expression is too large"))
                }
            }
            _ => Err(not_affine()),
        }
    }
}

/// Parses `affine_map<(d0)[s0] -> (…)>` or `affine_set<(d0)[s0] : (…)>` into the names of its operands and its results.
fn map(cursor: &mut Cursor) -> Parsed<(Vec<String>, Vec<Term>)> {
    cursor.name()?;
    cursor.expect("<")?;
    let mut names = Vec::new();
    while cursor.at("(") || cursor.at("[") {
        names.extend(Term::other(cursor.group()?, &GRAMMAR).parts.into_iter().map(|name| name.text));
    }
    if !cursor.eat(":") {
        cursor.expect("->")?;
    }
    let results = cursor.bracketed()?.0;
    cursor.expect(">")?;
    Ok((names, results))
}

//! A recursive-descent parser for C.
//!
//! People paste loops without their function or their headers. So the parser accepts statements outside functions, and
//! guesses from the context which undeclared names are types.

mod declaration;
mod expression;
mod parser;
mod size;
mod statement;
mod types;

use self::parser::Parser;
use super::lex::{Token, TokenKind};
use super::syntax::{Expr, Unit};
use crate::source::{Diagnostic, Parsed};

/// Parses a translation unit. If the text has a `#pragma scop`, a function without one that cannot be parsed is
/// skipped, and a warning for it is returned. Any other syntax error fails the parse.
pub(super) fn unit<'a>(source: &'a str, tokens: Vec<Token<'a>>) -> Parsed<(Unit, Vec<Diagnostic>)> {
    let is_marked = tokens.iter().any(|token| token.kind == TokenKind::ScopStart);
    let mut parser = Parser::new(source, tokens);
    let mut warnings = Vec::new();
    while parser.peek().kind != TokenKind::End {
        let (start, mark) = (parser.at, parser.scopes.enter());
        if let Err(error) = parser.top_level() {
            let Some(end) = is_marked.then(|| parser.end_of_unmarked_function(start)).flatten() else {
                return Err(error);
            };
            (parser.at, parser.depth, parser.brackets) = (end, 0, 0);
            parser.scopes.leave(mark);
            warnings.push(Diagnostic::warning(error.span, format!("{}; this function is skipped", error.message)));
        }
    }
    Ok((parser.unit, warnings))
}

/// Parses tokens that form exactly one expression, such as the condition of an `#if`.
pub(super) fn expression(tokens: Vec<Token>) -> Parsed<Expr> {
    let mut parser = Parser::new("", tokens);
    let expression = parser.expression()?;
    if parser.peek().kind == TokenKind::End { Ok(expression) } else { Err(parser.expected("an operator")) }
}

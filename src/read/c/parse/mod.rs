//! A recursive-descent parser that translates C and C++ into the loop IR in one pass.
//!
//! The grammar depends on what names mean: `a * b` declares a pointer if `a` is a type. So names are resolved as they are
//! met. People paste code without its headers, so the parser guesses from the context which undeclared names are types,
//! and it accepts statements outside functions. What it cannot parse inside a function, `recovery` makes opaque.

mod calls;
mod declaration;
mod declarator;
mod dialect;
mod expression;
mod file;
mod literal;
mod lookahead;
mod loops;
mod matrices;
mod names;
mod parser;
mod primary;
mod records;
mod recovery;
mod specifiers;
mod statement;
mod symbols;
mod typing;
mod words;

use self::parser::Parser;
use super::lex::{Token, TokenKind};
use crate::ir::{Program, constant};
use crate::source::{Diagnostic, Parsed};

/// A translation unit, that is, the whole text.
pub(super) struct Unit {
    pub program: Program,
    pub is_cpp: bool,
    /// The parser's guesses, and a warning for each fault that it recovered from.
    pub diagnostics: Vec<Diagnostic>,
    /// The first of those faults, as an error.
    pub first_fault: Option<Diagnostic>,
}

pub(super) fn unit<'a>(source: &'a str, tokens: Vec<Token<'a>>) -> Parsed<Unit> {
    let tokens = dialect::without_attributes(tokens);
    let is_cpp = dialect::is_cpp(&tokens);
    let mut parser = Parser { is_cpp, ..Parser::new(source, tokens) };
    parser.file()?;
    Ok(Unit {
        program: parser.program,
        is_cpp: parser.is_cpp,
        diagnostics: parser.diagnostics,
        first_fault: parser.first_fault,
    })
}

/// Evaluates tokens as the preprocessor does the condition of an `#if`: every name is 0, and every integer has 64 bits.
pub(super) fn directive_value(tokens: Vec<Token>) -> Option<i128> {
    evaluate(Parser { least_bits: 64, ..Parser::new("", tokens) }, Some(0))
}

/// Evaluates tokens that form one constant expression.
pub(super) fn constant_value(tokens: Vec<Token>) -> Option<i128> {
    evaluate(Parser::new("", tokens), None)
}

fn evaluate(mut parser: Parser, value_of_names: Option<i128>) -> Option<i128> {
    let expression = parser.expression().ok().filter(|_| parser.peek().kind == TokenKind::End)?;
    constant::integer_with(&expression, &parser.program, &|_| value_of_names)
}

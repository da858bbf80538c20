//! The parser's state: its position in the tokens, and the names that are in scope.

use super::error::{ParseError, Span};
use super::formula::{FIRST_QUANTIFIED, Formula};
use super::tokens::{Kind, Token, tokens};
use super::{MAX_NESTING, Parsed};
use crate::{Aff, Error, Int, Name, Set, Space};

const MAX_DIGITS: usize = 2_000;

pub(super) struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    depth: usize,
    pub parameters: Vec<Name>,
    /// The conditions that the list of parameters puts on them, as in `[n = 1:8]`.
    pub assumed: Formula,
    /// The names of the current piece's dimensions so far. A dimension without a name has an empty one.
    pub dims: Vec<&'a str>,
    pub quantified: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parsed<Parser<'a>> {
        let (parameters, dims, quantified) = (Vec::new(), Vec::new(), Vec::new());
        let assumed = Formula::always();
        Ok(Parser { text, tokens: tokens(text)?, position: 0, depth: 0, parameters, assumed, dims, quantified })
    }

    pub fn ahead(&self, distance: usize) -> Kind {
        self.tokens.get(self.position + distance).map_or(Kind::End, |token| token.kind)
    }

    pub fn peek(&self) -> Kind {
        self.ahead(0)
    }

    /// Returns the span of the next token.
    pub fn span(&self) -> Span {
        self.tokens[self.position].span
    }

    /// Returns the span from `start` to the last token that was taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position.saturating_sub(1)].span)
    }

    /// Returns the text of the next token.
    pub fn word(&self) -> &'a str {
        &self.text[self.span().start..self.span().end]
    }

    pub fn advance(&mut self) -> &'a str {
        let word = self.word();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        word
    }

    pub fn take(&mut self, kind: Kind) -> bool {
        let is_next = self.peek() == kind;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn at_sign(&self, sign: u8) -> bool {
        self.peek() == Kind::Sign(sign)
    }

    pub fn take_sign(&mut self, sign: u8) -> bool {
        self.take(Kind::Sign(sign))
    }

    pub fn expect(&mut self, sign: u8) -> Parsed<()> {
        if self.take_sign(sign) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(sign)))) }
    }

    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::at(self.span(), message)
    }

    pub fn expected(&self, what: &str) -> ParseError {
        match self.peek() {
            Kind::End => self.error(format!("the text ends where {what} should follow")),
            _ => self.error(format!("expected {what}, found `{}`", self.word())),
        }
    }

    /// Turns the failure of an operation on sets into a message at the last token that was taken.
    pub fn afford<T>(&self, result: crate::Result<T>) -> Parsed<T> {
        result.map_err(|error| self.failure(error))
    }

    fn failure(&self, error: Error) -> ParseError {
        let span = self.tokens[self.position.saturating_sub(1)].span;
        match error {
            Error::Budget => ParseError::at(span, "this has too many cases to be worked out within the work limit"),
            other => ParseError::at(span, other.to_string()),
        }
    }

    /// Calls `read` one level of brackets deeper. The depth is limited, so that no text can overflow the stack.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend()?;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn descend(&mut self) -> Parsed<()> {
        if self.depth >= MAX_NESTING {
            return Err(self.error(format!("brackets are nested more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        Ok(())
    }

    /// Reads a literal, which may have an exponent, as in `2^70`.
    pub fn number(&mut self) -> Parsed<Int> {
        if self.peek() != Kind::Number {
            return Err(self.expected("a number"));
        }
        let start = self.span();
        let digits = self.advance();
        let mut exponent = 1;
        if self.take_sign(b'^') {
            if self.peek() != Kind::Number {
                return Err(self.expected("a number as the exponent"));
            }
            exponent = self.advance().parse().unwrap_or(u32::MAX);
        }
        let fits = digits.len().saturating_mul(exponent.max(1) as usize) <= MAX_DIGITS;
        let base: Option<Int> = fits.then(|| digits.parse().ok()).flatten();
        let base = base.ok_or_else(|| ParseError::at(self.since(start), "this number is too large"))?;
        Ok(if exponent == 1 { base } else { base.pow(exponent) })
    }

    pub fn lookup(&self, name: &str) -> Option<Aff> {
        let find = |names: &[&str]| names.iter().position(|known| *known == name);
        let dim = find(&self.dims).or_else(|| find(&self.quantified).map(|level| FIRST_QUANTIFIED + level));
        dim.map(Aff::dim).or_else(|| self.parameters.iter().find(|known| &***known == name).cloned().map(Aff::param))
    }

    /// Returns the points of `space` that satisfy `formula`.
    pub fn points(&self, space: Space, formula: &Formula) -> Parsed<Set> {
        let universe = Set::universe(space).with_parameters(&self.parameters);
        self.afford(formula.select(&universe, universe.dims() - self.quantified.len()))
    }
}

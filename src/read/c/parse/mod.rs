//! A recursive-descent parser. It takes statements outside functions and guesses which undeclared names are types,
//! because people paste loops without their headers.

mod declaration;
mod expression;
mod size;
mod statement;
mod types;

use super::lex::{self, Kind, Token};
use super::scopes::Scopes;
use super::syntax::{Expr, Quoted, Type, Unit};
use super::{Outcome, error};
use crate::read::limits::MAX_NESTING;
use crate::source::{Diagnostic, Span};

/// Each bracket takes up to three levels: `(a + -(`.
const DEEPEST_TREE: usize = 3 * MAX_NESTING + 20;

/// Types, constants and variables hide each other.
enum Meaning {
    Variable(Type),
    Typedef(Type),
    Enumerator(i128),
}

struct Parser<'a> {
    source: &'a str,
    /// Ends in a token of the kind `End`.
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
    brackets: usize,
    scopes: Scopes<Meaning>,
    unit: Unit,
}

/// The file, and a warning for each function that was skipped. Only where pragmas mark what matters is a function
/// without them allowed to be unreadable.
pub(super) fn unit<'a>(source: &'a str, tokens: Vec<Token<'a>>) -> Outcome<(Unit, Vec<Diagnostic>)> {
    let is_marked = tokens.iter().any(|token| token.kind == Kind::ScopStart);
    let mut parser = Parser::new(source, tokens);
    let mut warnings = Vec::new();
    while parser.peek().kind != Kind::End {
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

pub(super) fn expression(tokens: Vec<Token>) -> Outcome<Expr> {
    let mut parser = Parser::new("", tokens);
    let expression = parser.expression()?;
    if parser.peek().kind == Kind::End { Ok(expression) } else { Err(parser.expected("an operator")) }
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, mut tokens: Vec<Token<'a>>) -> Parser<'a> {
        let last = tokens.last().map(|last| last.span).unwrap_or_default();
        tokens.push(Token { starts_line: true, ..Token::new(Kind::End, "", last) });

        Parser { source, tokens, at: 0, depth: 0, brackets: 0, scopes: Scopes::default(), unit: Unit::default() }
    }

    fn end_of_unmarked_function(&self, start: usize) -> Option<usize> {
        let is_loop = ["for", "while", "do", "if", "switch", "{"].contains(&&*self.tokens[start].text);
        let mut braces = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            braces += i32::from(token.is("{")) - i32::from(token.is("}"));
            if is_loop || matches!(token.kind, Kind::ScopStart | Kind::ScopEnd) || braces == 0 && token.is(";") {
                return None;
            } else if braces == 0 && token.is("}") {
                return Some(at + 1);
            }
        }
        None
    }

    fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> &Token<'a> {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> &Token<'a> {
        &self.tokens[self.at.saturating_sub(1)]
    }

    fn advance(&mut self) -> String {
        let text = self.peek().text.to_string();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.at += usize::from(found);
        found
    }

    /// Takes the next token if it is one of `choices`.
    fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Outcome<String> {
        if types::is_free_name(self.peek()) { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// What is missing at the end of a line is reported there, where the user is typing.
    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (found, previous) = (self.peek(), self.previous());
        let message = match (found.kind, found.text.chars().next()) {
            (Kind::Invalid, Some('"' | '\'')) => "this quotation mark is never closed".into(),
            (Kind::Invalid, _) if found.text.starts_with("/*") => "this comment lacks its `*/`".into(),
            (Kind::Invalid, _) => format!("`{}` has no meaning in C", found.text),
            _ if found.kind == Kind::End || found.starts_line && self.at > 0 && what != "a statement" => {
                return error(previous.span, format!("expected {what} after `{}`", short(previous)));
            }
            _ => format!("expected {what}, found `{}`", short(found)),
        };
        error(found.span, message)
    }

    /// From the token at `start` to the last one taken.
    fn span_from(&self, start: usize) -> Span {
        self.tokens[start].span.to(self.previous().span)
    }

    fn descend(&mut self) -> Outcome<()> {
        self.depth += 1;
        if self.depth > DEEPEST_TREE { Err(too_deep(self.peek().span)) } else { Ok(()) }
    }

    fn open(&mut self, bracket: &str) -> Outcome<usize> {
        self.expect(bracket)?;
        self.brackets += 1;
        if self.brackets > MAX_NESTING { Err(too_deep(self.previous().span)) } else { Ok(self.at - 1) }
    }

    fn close(&mut self, bracket: &str, opened: usize) -> Outcome<()> {
        if self.peek().kind == Kind::End {
            let open = &self.tokens[opened];
            return Err(error(open.span, format!("this `{}` lacks its `{bracket}`", open.text)));
        }
        self.brackets -= 1;
        self.expect(bracket)
    }

    /// Passes over a bracket and all within it.
    fn skip_brackets(&mut self) -> Outcome<()> {
        let opened = self.open("(")?;
        let mut inner = 0;
        while self.peek().kind != Kind::End && (inner > 0 || !self.peek().is(")")) {
            inner += i32::from(self.peek().is("(")) - i32::from(self.peek().is(")"));
            self.at += 1;
        }
        self.close(")", opened)
    }

    /// Adds the text from the token at `start`: the user's own, unless a macro reaches beyond the item.
    fn quote<T>(&self, start: usize, item: T) -> Quoted<T> {
        let tokens = &self.tokens[start..self.at];
        let span = tokens.iter().fold(self.tokens[start].span, |span, token| span.to(token.span));
        let neighbours = [start.checked_sub(1).map(|before| &self.tokens[before]), Some(self.peek())];
        let overlaps =
            |other: &&Token| other.kind != Kind::End && other.span.start < span.end && span.start < other.span.end;
        let text = match self.source.get(span.start..span.end) {
            Some(own) if !neighbours.iter().flatten().any(overlaps) && !own.contains('#') => {
                lex::spell(lex::tokens(own))
            }
            _ => lex::spell(tokens.iter().cloned()),
        };
        Quoted { item, text, span }
    }
}

fn short(token: &Token) -> String {
    token.text.chars().take(40).collect()
}

fn too_deep(span: Span) -> Box<Diagnostic> {
    error(span, format!("the code nests more than {MAX_NESTING} deep"))
}

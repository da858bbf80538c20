//! The parser's state, and its operations on the token stream. The grammar is in the neighbouring files.

use super::types;
use crate::read::c::lex::{self, Token, TokenKind};
use crate::read::c::scopes::Scopes;
use crate::read::c::syntax::{Quoted, Type, Unit};
use crate::read::limits::MAX_NESTING;
use crate::source::{Diagnostic, Parsed, Span};

/// The limit on the depth of recursion and of the syntax tree. One pair of brackets can add three levels, as in
/// `(a + -(`.
pub(super) const MAX_TREE_DEPTH: usize = 3 * MAX_NESTING + 20;

/// What an identifier is declared as. Variables, typedefs and enumerators share one namespace in C, so each can hide
/// the others.
pub(super) enum Binding {
    Variable(Type),
    Typedef(Type),
    Enumerator(i128),
}

pub(super) struct Parser<'a> {
    source: &'a str,
    /// The tokens, of which the last is always of the kind `End`.
    pub tokens: Vec<Token<'a>>,
    /// The index of the next token.
    pub at: usize,
    pub depth: usize,
    pub brackets: usize,
    pub scopes: Scopes<Binding>,
    pub unit: Unit,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, mut tokens: Vec<Token<'a>>) -> Parser<'a> {
        let last = tokens.last().map(|last| last.span).unwrap_or_default();
        tokens.push(Token { starts_line: true, ..Token::new(TokenKind::End, "", last) });

        Parser { source, tokens, at: 0, depth: 0, brackets: 0, scopes: Scopes::default(), unit: Unit::default() }
    }

    /// Returns the index of the token after the function that starts at `start`. Returns `None` if that is no function
    /// or holds a scop pragma, and so must not be skipped.
    pub fn end_of_unmarked_function(&self, start: usize) -> Option<usize> {
        let is_loop = ["for", "while", "do", "if", "switch", "{"].contains(&&*self.tokens[start].text);
        let mut braces = 0;
        for (at, token) in self.tokens.iter().enumerate().skip(start) {
            braces += i32::from(token.is("{")) - i32::from(token.is("}"));
            if is_loop
                || matches!(token.kind, TokenKind::ScopStart | TokenKind::ScopEnd)
                || braces == 0 && token.is(";")
            {
                return None;
            } else if braces == 0 && token.is("}") {
                return Some(at + 1);
            }
        }
        None
    }

    pub fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> &Token<'a> {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn previous(&self) -> &Token<'a> {
        &self.tokens[self.at.saturating_sub(1)]
    }

    pub fn advance(&mut self) -> String {
        let text = self.peek().text.to_string();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().is(text);
        self.at += usize::from(is_next);
        is_next
    }

    /// Takes the next token if it is one of `choices`.
    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Parsed<String> {
        if types::is_identifier(self.peek()) { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// Returns the error for a missing `what`. If the next token is on a later line, the error points at the end of
    /// the unfinished line, which is where the user is typing.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let next = self.peek();
        let is_on_later_line = next.starts_line && self.at > 0 && next.kind != TokenKind::Invalid;
        if is_on_later_line { self.expected_after_previous(what) } else { self.expected_here(what) }
    }

    /// Returns the error for a missing `what` at the next token, or after the last token if the text ends here.
    pub fn expected_here(&self, what: &str) -> Diagnostic {
        let next = self.peek();
        let message = match (next.kind, next.text.chars().next()) {
            (TokenKind::Invalid, Some('"' | '\'')) => "this quotation mark is never closed".into(),
            (TokenKind::Invalid, _) if next.text.starts_with("/*") => "this comment lacks its `*/`".into(),
            (TokenKind::Invalid, _) => format!("`{}` has no meaning in C", next.text),
            (TokenKind::End, _) => return self.expected_after_previous(what),
            _ => format!("expected {what}, found `{}`", short(next)),
        };
        Diagnostic::error(next.span, message)
    }

    fn expected_after_previous(&self, what: &str) -> Diagnostic {
        Diagnostic::error(self.previous().span, format!("expected {what} after `{}`", short(self.previous())))
    }

    /// Returns the span from the token at `start` to the last token that was consumed.
    pub fn span_from(&self, start: usize) -> Span {
        self.tokens[start].span.to(self.previous().span)
    }

    /// Counts one more level of recursion, and fails past the limit. The caller decrements `depth` when it is done.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_TREE_DEPTH { Err(too_deep(self.peek().span)) } else { Ok(()) }
    }

    pub fn open(&mut self, bracket: &str) -> Parsed<usize> {
        self.expect(bracket)?;
        self.brackets += 1;
        if self.brackets > MAX_NESTING { Err(too_deep(self.previous().span)) } else { Ok(self.at - 1) }
    }

    pub fn close(&mut self, bracket: &str, opened: usize) -> Parsed<()> {
        if self.peek().kind == TokenKind::End {
            let open = &self.tokens[opened];
            return Err(Diagnostic::error(open.span, format!("this `{}` lacks its `{bracket}`", open.text)));
        }
        self.brackets -= 1;
        self.expect(bracket)
    }

    /// Skips a pair of parentheses with everything inside it.
    pub fn skip_brackets(&mut self) -> Parsed<()> {
        let opened = self.open("(")?;
        let mut inner = 0;
        while self.peek().kind != TokenKind::End && (inner > 0 || !self.peek().is(")")) {
            inner += i32::from(self.peek().is("(")) - i32::from(self.peek().is(")"));
            self.at += 1;
        }
        self.close(")", opened)
    }

    /// Pairs `item` with the text of the tokens from `start` up to here. That is the text as the user wrote it, unless
    /// it holds a directive or a macro that expands to more than this item; then it is the preprocessed text.
    pub fn quote<T>(&self, start: usize, item: T) -> Quoted<T> {
        let tokens = &self.tokens[start..self.at];
        let span = tokens.iter().fold(self.tokens[start].span, |span, token| span.to(token.span));
        let neighbours = [start.checked_sub(1).map(|before| &self.tokens[before]), Some(self.peek())];
        let overlaps =
            |other: &&Token| other.kind != TokenKind::End && other.span.start < span.end && span.start < other.span.end;
        let text = match self.source.get(span.start..span.end) {
            Some(written) if !neighbours.iter().flatten().any(overlaps) && !written.contains('#') => {
                lex::spell(lex::tokens(written))
            }
            _ => lex::spell(tokens.iter().cloned()),
        };
        Quoted { item, text, span }
    }
}

fn short(token: &Token) -> String {
    token.text.chars().take(40).collect()
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("the code nests more than {MAX_NESTING} deep"))
}

//! Splits DOT into tokens. A token is only a slice of the text; its value is decoded when it is needed.

use std::borrow::Cow;

use crate::source::{Diagnostic, Parsed, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// A name or a number without quotes.
    Word,
    /// A single quoted string whose value is exactly the text between its quotes.
    Quoted,
    /// A string that needs decoding, because it is joined from several by `+`, or holds an escaped quote or a line
    /// break.
    Escaped,
    Html,
    /// `->` or `--`.
    EdgeOperator,
    Punctuation(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub raw: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.raw.len())
    }

    pub fn is_id(self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Quoted | TokenKind::Escaped | TokenKind::Html)
    }

    pub fn is_keyword(self, keyword: &str) -> bool {
        self.kind == TokenKind::Word && self.raw.eq_ignore_ascii_case(keyword)
    }

    /// Returns the text without its quotes or outer angle brackets. Only `\"` and line continuations are resolved here;
    /// the other escapes have a meaning only in labels.
    pub fn value(self) -> Cow<'a, str> {
        match self.kind {
            TokenKind::Quoted | TokenKind::Html => Cow::Borrowed(&self.raw[1..self.raw.len() - 1]),
            TokenKind::Escaped => Cow::Owned(unquote(self.raw)),
            _ => Cow::Borrowed(self.raw),
        }
    }
}

fn unquote(raw: &str) -> String {
    let mut value = String::with_capacity(raw.len());
    let mut lexer = Lexer::new(raw);
    while let Some((end, _)) = lexer.closing_quote() {
        let mut rest = &raw[lexer.at + 1..end];
        while let Some((before, after)) = rest.split_once('\\') {
            value.push_str(before);
            let (kept, skipped) = match after.as_bytes() {
                [b'"', ..] => ("\"", 1),
                [b'\\', ..] => ("\\\\", 1),
                [b'\n', ..] => ("", 1),
                [b'\r', b'\n', ..] => ("", 2),
                _ => ("\\", 0),
            };
            value.push_str(kept);
            rest = &after[skipped..];
        }
        value.push_str(rest);
        lexer.at = end + 1;
        if !lexer.step_to_joined_string() {
            break;
        }
    }
    value
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, at: 0 }
    }

    /// Returns the byte at offset `at`, or 0 past the end of the text.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    pub fn next(&mut self) -> Parsed<Token<'a>> {
        let first = self.peek();
        let start = self.at;
        let unclosed = |message: &str| Diagnostic::error(Span::new(start, start + 1), message);
        let kind = match (first, self.byte(start + 1)) {
            _ if start == self.text.len() => TokenKind::End,
            (b'"', _) => self.strings().ok_or_else(|| unclosed("this string has no closing quote"))?,
            (b'<', _) => self.strings().ok_or_else(|| unclosed("this HTML label has no closing `>`"))?,
            (b'/', b'*') => return Err(unclosed("this comment has no closing `*/`")),
            (b'-', b'>' | b'-') => self.take(2, TokenKind::EdgeOperator),
            (b'-', b'0'..=b'9' | b'.') => self.word(),
            _ if is_in_word(first) => self.word(),
            _ => self.take(1, TokenKind::Punctuation(first)),
        };
        Ok(Token { kind, raw: &self.text[start..self.at], start })
    }

    fn take(&mut self, bytes: usize, kind: TokenKind) -> TokenKind {
        self.at += bytes;
        kind
    }

    fn word(&mut self) -> TokenKind {
        let mut end = self.at + 1;
        while is_in_word(self.byte(end)) {
            end += 1;
        }
        self.at = end;
        TokenKind::Word
    }

    /// Skips white space and comments, and returns the first byte of the next token.
    pub fn peek(&mut self) -> u8 {
        loop {
            let at = self.at;
            self.at += match self.byte(at) {
                b' ' | b'\t' | b'\n' | b'\r' | b'\x0c' => 1,
                byte @ (b'#' | b'/') => match self.comment_length() {
                    Some(length) => length,
                    None => return byte,
                },
                byte => return byte,
            };
        }
    }

    fn comment_length(&self) -> Option<usize> {
        let rest = &self.text[self.at..];
        match rest.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            _ => Some(rest.strip_prefix("/*")?.find("*/")? + 4),
        }
    }

    /// Returns the offset of the quote or the `>` that closes the string starting here, and the kind of that string.
    fn closing_quote(&self) -> Option<(usize, TokenKind)> {
        let bytes = self.text.as_bytes();
        if self.byte(self.at) == b'<' {
            let mut depth = 0;
            let length = bytes[self.at..].iter().position(|&byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth == 0
            })?;
            return Some((self.at + length, TokenKind::Html));
        }
        let (mut at, mut kind) = (self.at + 1, TokenKind::Quoted);
        while at < bytes.len() {
            match bytes[at] {
                b'"' => return Some((at, kind)),
                b'\n' => kind = TokenKind::Escaped,
                b'\\' => {
                    at += 1;
                    if matches!(self.byte(at), b'"' | b'\n') {
                        kind = TokenKind::Escaped;
                    }
                }
                _ => {}
            }
            at += 1;
        }
        None
    }

    fn strings(&mut self) -> Option<TokenKind> {
        let (end, mut kind) = self.closing_quote()?;
        self.at = end + 1;
        while self.step_to_joined_string() {
            (self.at, kind) = (self.closing_quote()?.0 + 1, TokenKind::Escaped);
        }
        Some(kind)
    }

    /// Moves past a `+`, if a string follows it.
    fn step_to_joined_string(&mut self) -> bool {
        let mut ahead = self.clone();
        if ahead.peek() != b'+' {
            return false;
        }
        ahead.at += 1;
        let is_joined = matches!(ahead.peek(), b'"' | b'<');
        if is_joined {
            self.at = ahead.at;
        }
        is_joined
    }
}

/// Returns whether a byte can be part of an unquoted name. Unlike Graphviz, this accepts dots, so that `if.then` and
/// `bb.1` are single names.
fn is_in_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | 0x80..)
}

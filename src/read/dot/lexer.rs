//! DOT's tokens. A token is only a place in the text; its value is decoded when it is needed.

use std::borrow::Cow;

use crate::source::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name or a number without quotes.
    Word,
    /// One quoted string, or several joined by `+`.
    Quoted,
    Html,
    /// `->` or `--`.
    Link,
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub raw: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.raw.len())
    }

    pub fn is_id(self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted | Kind::Html)
    }

    pub fn is_keyword(self, keyword: &str) -> bool {
        self.kind == Kind::Word && self.raw.eq_ignore_ascii_case(keyword)
    }

    /// Without quotes or outer angle brackets. Escapes other than `\"` and a continued line are left to labels.
    pub fn value(self) -> Cow<'a, str> {
        match self.kind {
            Kind::Quoted | Kind::Html => {
                let inner = &self.raw[1..self.raw.len() - 1];
                let is_plain = self.kind == Kind::Html || !(inner.contains('"') || inner.contains('\n'));
                if is_plain { Cow::Borrowed(inner) } else { Cow::Owned(unquote(self.raw)) }
            }
            _ => Cow::Borrowed(self.raw),
        }
    }
}

fn unquote(raw: &str) -> String {
    let mut value = String::with_capacity(raw.len());
    let mut lexer = Lexer::new(raw);
    while let Some(end) = lexer.closing_quote() {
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

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    pub fn next(&mut self) -> Result<Token<'a>, Diagnostic> {
        self.skip_blanks();
        let start = self.at;
        let error = |message: &str| Diagnostic::error(Span::new(start, start + 1), message);
        let kind = match self.rest() {
            [] => Kind::End,
            [b'"', ..] => self.strings().ok_or_else(|| error("this string has no closing quote"))?,
            [b'<', ..] => self.html().ok_or_else(|| error("this HTML label has no closing `>`"))?,
            [b'/', b'*', ..] => return Err(error("this comment has no closing `*/`")),
            [b'-', b'>' | b'-', ..] => self.take(2, Kind::Link),
            [b'-', b'0'..=b'9' | b'.', ..] => self.word(),
            [byte, ..] if is_in_word(*byte) => self.word(),
            [byte, ..] => self.take(1, Kind::Mark(*byte)),
        };
        Ok(Token { kind, raw: &self.text[start..self.at], start })
    }

    fn take(&mut self, bytes: usize, kind: Kind) -> Kind {
        self.at += bytes;
        kind
    }

    fn word(&mut self) -> Kind {
        self.take(1 + self.rest()[1..].iter().take_while(|&&byte| is_in_word(byte)).count(), Kind::Word)
    }

    fn skip_blanks(&mut self) {
        loop {
            let distance_to = |end: &str| self.text[self.at..].find(end);
            self.at += match self.rest() {
                [byte, ..] if byte.is_ascii_whitespace() => 1,
                [0xEF, 0xBB, 0xBF, ..] => '\u{feff}'.len_utf8(),
                [0xC2, 0xA0, ..] => '\u{a0}'.len_utf8(),
                [b'#', ..] | [b'/', b'/', ..] => distance_to("\n").unwrap_or(self.rest().len()),
                [b'/', b'*', ..] => match self.text[self.at + 2..].find("*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                _ => return,
            };
        }
    }

    /// The end of the string whose opening quote is next.
    fn closing_quote(&self) -> Option<usize> {
        let mut at = self.at;
        loop {
            at += 1 + self.text[at + 1..].find('"')?;
            let backslashes = self.text.as_bytes()[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
            if backslashes % 2 == 0 {
                return Some(at);
            }
        }
    }

    fn strings(&mut self) -> Option<Kind> {
        loop {
            self.at = self.closing_quote()? + 1;
            if !self.step_to_joined_string() {
                return Some(Kind::Quoted);
            }
        }
    }

    /// Moves past a `+`, if a string follows it.
    fn step_to_joined_string(&mut self) -> bool {
        let mut ahead = self.clone();
        ahead.skip_blanks();
        if ahead.rest().first() != Some(&b'+') {
            return false;
        }
        ahead.at += 1;
        ahead.skip_blanks();
        let is_joined = ahead.rest().first() == Some(&b'"');
        if is_joined {
            self.at = ahead.at;
        }
        is_joined
    }

    fn html(&mut self) -> Option<Kind> {
        let mut depth = 0;
        let last = self.rest().iter().position(|&byte| {
            depth += i32::from(byte == b'<') - i32::from(byte == b'>');
            depth == 0
        })?;
        Some(self.take(last + 1, Kind::Html))
    }
}

/// Unlike Graphviz, this keeps `if.then` and `bb.1` whole.
fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.') || !byte.is_ascii()
}

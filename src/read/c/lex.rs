//! C's tokens.

use std::borrow::Cow;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    Character,
    Text,
    Punctuation,
    /// A stray character or an unclosed quote or comment. It is an error only if it reaches the parser.
    Invalid,
    ScopStart,
    ScopEnd,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    /// For a token from a macro's body, the place where the macro is used.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name met inside its own expansion, which is never expanded again.
    pub frozen: bool,
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: impl Into<Cow<'a, str>>, span: Span) -> Token<'a> {
        Token { kind, text: text.into(), span, starts_line: false, follows_space: false, frozen: false }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }
}

/// Longest first, so that the first match is the right one.
const LONG_PUNCTUATION: [&str; 23] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=",
    "%=", "&=", "^=", "|=", "##",
];

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (gap, has_newline) = blank(&text[at..]);
        let (starts_line, start) = (at == 0 || has_newline, at + gap);
        let (kind, length) = first_token(&text[start..])?;
        at = start + length;
        Some(Token { starts_line, follows_space: gap > 0, ..Token::new(kind, &text[start..at], Span::new(start, at)) })
    })
}

/// The tokens on one line, with single spaces where the user had any.
pub(super) fn spell<'a>(tokens: impl Iterator<Item = Token<'a>>) -> String {
    let mut line = String::new();
    for token in tokens {
        if token.follows_space && !line.is_empty() {
            line.push(' ');
        }
        line += &token.text;
    }
    line
}

/// The length of the white space and comments that `text` starts with, and whether a line ends in them.
fn blank(text: &str) -> (usize, bool) {
    let (mut rest, mut has_newline) = (text, false);
    while let Some(first) = rest.chars().next() {
        let length = if first.is_whitespace() {
            has_newline |= first == '\n';
            first.len_utf8()
        } else if let Some(length) = splice(rest) {
            length
        } else if rest.starts_with("//") {
            let continues = |end: usize| rest[..end].trim_end_matches([' ', '\t', '\r']).ends_with('\\');
            rest.match_indices('\n').map(|(end, _)| end).find(|&end| !continues(end)).unwrap_or(rest.len())
        } else if let Some(end) = rest.strip_prefix("/*").and_then(|inside| inside.find("*/")) {
            end + 4
        } else {
            break;
        };
        rest = &rest[length..];
    }
    (text.len() - rest.len(), has_newline)
}

/// The length of a backslash that joins two lines.
fn splice(text: &str) -> Option<usize> {
    let after = text.strip_prefix('\\')?.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(text.len() - after.len())
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    Some(match first {
        '0'..='9' => (Kind::Number, number(text)),
        '.' if text[1..].starts_with(|c: char| c.is_ascii_digit()) => (Kind::Number, number(text)),
        '"' => quoted(text, Kind::Text),
        '\'' => quoted(text, Kind::Character),
        '/' if text.starts_with("/*") => (Kind::Invalid, text.len()),
        _ if is_letter(first) => (Kind::Name, text.find(|c| !is_letter(c)).unwrap_or(text.len())),
        '(' | ')' | '[' | ']' | '{' | '}' | ';' | ',' | '?' | ':' | '~' => (Kind::Punctuation, 1),
        _ if "+-*/%<>=!&|^.#".contains(first) => {
            (Kind::Punctuation, LONG_PUNCTUATION.iter().find(|long| text.starts_with(**long)).map_or(1, |p| p.len()))
        }
        _ => (Kind::Invalid, first.len_utf8()),
    })
}

fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let belongs = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
}

fn quoted(text: &str, kind: Kind) -> (Kind, usize) {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\r' => {}
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'\n' => return (Kind::Invalid, at),
            _ if byte == text.as_bytes()[0] => return (kind, at + 1),
            _ => {}
        }
    }
    (Kind::Invalid, text.len())
}

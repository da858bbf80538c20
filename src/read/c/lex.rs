//! Splits C into preprocessing tokens.

use std::borrow::Cow;

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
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
    pub kind: TokenKind,
    pub text: Cow<'a, str>,
    /// The position in the source. For a token from a macro's body, it is the place where the macro is used.
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// Whether this is a macro's name that was met inside its own expansion. C never expands such a token, even later
    /// ("painted blue").
    pub never_expands: bool,
}

impl<'a> Token<'a> {
    pub fn new(kind: TokenKind, text: impl Into<Cow<'a, str>>, span: Span) -> Token<'a> {
        Token { kind, text: text.into(), span, starts_line: false, follows_space: false, never_expands: false }
    }

    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// Returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> i32 {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The operators of several characters, longest first so that the first match is the longest one.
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

/// Writes the tokens on one line, with a single space wherever the source had white space or a comment.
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

/// Returns the length of the white space and comments that `text` starts with, and whether they hold a line break that
/// is outside a comment.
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

/// If `text` starts with a backslash that joins two lines, returns its length including the line break.
fn splice(text: &str) -> Option<usize> {
    let after = text.strip_prefix('\\')?.trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
    Some(text.len() - after.len())
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    Some(match first {
        '0'..='9' => (TokenKind::Number, number(text)),
        '.' if text[1..].starts_with(|c: char| c.is_ascii_digit()) => (TokenKind::Number, number(text)),
        '"' => quoted(text, TokenKind::Text),
        '\'' => quoted(text, TokenKind::Character),
        '/' if text.starts_with("/*") => (TokenKind::Invalid, text.len()),
        _ if is_letter(first) => {
            let length = text.find(|c| !is_letter(c)).unwrap_or(text.len());
            prefixed(&text[..length], &text[length..])
                .map_or((TokenKind::Name, length), |(kind, rest)| (kind, length + rest))
        }
        ':' if text.starts_with("::") => (TokenKind::Punctuation, 2),
        '(' | ')' | '[' | ']' | '{' | '}' | ';' | ',' | '?' | ':' | '~' => (TokenKind::Punctuation, 1),
        _ if "+-*/%<>=!&|^.#".contains(first) => (
            TokenKind::Punctuation,
            LONG_PUNCTUATION.iter().find(|long| text.starts_with(**long)).map_or(1, |p| p.len()),
        ),
        _ => (TokenKind::Invalid, first.len_utf8()),
    })
}

fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let belongs = |at: usize| match bytes[at] {
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_alphanumeric),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    (1..bytes.len()).find(|&at| !belongs(at)).unwrap_or(bytes.len())
}

/// Returns the string or the character that `text` starts with, if `prefix` belongs to it, as in `L'x'` or `R"(a\b)"`.
fn prefixed(prefix: &str, text: &str) -> Option<(TokenKind, usize)> {
    match (prefix, text.chars().next()?) {
        ("L" | "u" | "U" | "u8", '"') => Some(quoted(text, TokenKind::Text)),
        ("L" | "u" | "U" | "u8", '\'') => Some(quoted(text, TokenKind::Character)),
        ("R" | "LR" | "uR" | "UR" | "u8R", '"') => {
            let (delimiter, _) = text[1..text.floor_char_boundary(18)].split_once('(')?;
            let end = format!("){delimiter}\"");
            Some(text.find(&end).map_or((TokenKind::Invalid, text.len()), |at| (TokenKind::Text, at + end.len())))
        }
        _ => None,
    }
}

fn quoted(text: &str, kind: TokenKind) -> (TokenKind, usize) {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\r' => {}
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'\n' => return (TokenKind::Invalid, at),
            _ if byte == text.as_bytes()[0] => return (kind, at + 1),
            _ => {}
        }
    }
    (TokenKind::Invalid, text.len())
}

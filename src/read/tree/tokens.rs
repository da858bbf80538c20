//! Splits into tokens the subset of YAML in which isl writes schedule trees.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Sign(u8),
    /// A bare word or number, or the contents of a string in double quotes.
    Text,
    /// A string whose closing quote is missing.
    Unclosed,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    pub column: usize,
}

/// Returns the tokens of `text`. The last one is always of the kind `End`.
pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut start, mut line_start) = (0, 0);
    while let Some(&byte) = text.as_bytes().get(start) {
        let rest = &text[start..];
        let mut push = |kind, from, to| {
            tokens.push(Token { kind, span: Span::new(start + from, start + to), column: start - line_start })
        };
        start += match byte {
            b'\n' => {
                line_start = start + 1;
                1
            }
            b' ' | b'\t' => 1,
            b'#' => rest.find('\n').unwrap_or(rest.len()),
            b'-' if rest.starts_with("---") => 3,
            b'{' | b'}' | b'[' | b']' | b',' | b':' | b'-' => {
                push(TokenKind::Sign(byte), 0, 1);
                1
            }
            b'"' => {
                let end = rest[1..].find('"').map(|length| length + 1);
                push(if end.is_some() { TokenKind::Text } else { TokenKind::Unclosed }, 1, end.unwrap_or(rest.len()));
                end.map_or(rest.len(), |end| end + 1)
            }
            _ => {
                let length = rest.find([' ', '\t', '\n', '{', '}', '[', ']', ',', ':', '"']).unwrap_or(rest.len());
                push(TokenKind::Text, 0, length);
                length
            }
        };
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: TokenKind::End, span: Span::new(end, end), column: 0 });
    tokens
}

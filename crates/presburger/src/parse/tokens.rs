//! Splitting isl notation into tokens.

use super::Parsed;
use super::error::{ParseError, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Name,
    Number,
    /// Punctuation that is one character, or stands for one.
    Sign(u8),
    Compare(Comparison),
    /// A lexicographic comparison of lists, such as `<<`.
    CompareLists(Comparison),
    Arrow,
    FloorDivide,
    And,
    Or,
    Not,
    Implies,
    Exists,
    Truth(bool),
    Min,
    Max,
    Floor,
    Ceil,
    Floord,
    Ceild,
    Rational,
    NotANumber,
    Infinity,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Span,
}

const KEYWORDS: [(&str, Kind); 18] = [
    ("and", Kind::And),
    ("or", Kind::Or),
    ("not", Kind::Not),
    ("implies", Kind::Implies),
    ("exists", Kind::Exists),
    ("true", Kind::Truth(true)),
    ("false", Kind::Truth(false)),
    ("min", Kind::Min),
    ("max", Kind::Max),
    ("floor", Kind::Floor),
    ("ceil", Kind::Ceil),
    ("floord", Kind::Floord),
    ("ceild", Kind::Ceild),
    ("mod", Kind::Sign(b'%')),
    ("rat", Kind::Rational),
    ("nan", Kind::NotANumber),
    ("infty", Kind::Infinity),
    ("infinity", Kind::Infinity),
];

/// Returns the tokens of `text`. The last one is always `End`.
pub(super) fn tokens(text: &str) -> Parsed<Vec<Token>> {
    let mut tokens = Vec::with_capacity(text.len() / 2 + 1);
    let mut start = 0;
    while start < text.len() {
        let Some((length, kind)) = first_token(&text.as_bytes()[start..]) else {
            let character = text[start..].chars().next().unwrap_or_default();
            let span = Span::new(start, start + character.len_utf8());
            return Err(ParseError::at(span, format!("`{character}` has no meaning in isl notation")));
        };
        tokens.extend(kind.map(|kind| Token { kind, span: Span::new(start, start + length) }));
        start += length;
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token { kind: Kind::End, span: Span::new(end, end) });
    Ok(tokens)
}

/// Returns the length of the token at the start of `rest`, and its kind unless it is white space or a comment.
fn first_token(rest: &[u8]) -> Option<(usize, Option<Kind>)> {
    use Comparison::*;
    let run = |from: usize, test: fn(&u8) -> bool| from + rest[from..].iter().take_while(|byte| test(byte)).count();
    let (length, kind) = match rest {
        [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'\\', b'\n', ..] => return Some((1, None)),
        [b'#', ..] => return Some((run(0, |&byte| byte != b'\n'), None)),
        [b'0'..=b'9', ..] => (run(0, u8::is_ascii_digit), Kind::Number),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(run(0, |&byte| byte.is_ascii_alphanumeric() || byte == b'_'), |&byte| byte == b'\'');
            (length, keyword(&rest[..length]).unwrap_or(Kind::Name))
        }
        [b'<', b'<', b'=', ..] => (3, Kind::CompareLists(AtMost)),
        [b'>', b'>', b'=', ..] => (3, Kind::CompareLists(AtLeast)),
        [b'<', b'<', ..] => (2, Kind::CompareLists(Less)),
        [b'>', b'>', ..] => (2, Kind::CompareLists(Greater)),
        [b'<', b'=', ..] => (2, Kind::Compare(AtMost)),
        [b'>', b'=', ..] => (2, Kind::Compare(AtLeast)),
        [b'!', b'=', ..] => (2, Kind::Compare(Unequal)),
        [b'<', ..] => (1, Kind::Compare(Less)),
        [b'>', ..] => (1, Kind::Compare(Greater)),
        [b'=', ..] => (1, Kind::Compare(Equal)),
        [b'-', b'>', ..] => (2, Kind::Arrow),
        [b'/', b'/', ..] => (2, Kind::FloorDivide),
        [b'&', b'&', ..] | [b'/', b'\\', ..] => (2, Kind::And),
        [b'|', b'|', ..] | [b'\\', b'/', ..] => (2, Kind::Or),
        [b'&', ..] => (1, Kind::And),
        [b'|', ..] => (1, Kind::Or),
        [b'!', ..] => (1, Kind::Not),
        [sign, ..] if b"()[]{},;:?+-*/%^".contains(sign) => (1, Kind::Sign(*sign)),
        _ => return None,
    };
    Some((length, Some(kind)))
}

fn keyword(word: &[u8]) -> Option<Kind> {
    KEYWORDS.iter().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(word)).map(|(_, kind)| *kind)
}

pub(crate) fn is_keyword(word: &str) -> bool {
    keyword(word.as_bytes()).is_some()
}

/// Returns the name nearest to `word` that isl notation allows. Other characters become `_`, and a keyword or a word
/// that starts with a digit gets a `_` in front.
pub fn as_name(word: &str) -> String {
    let name: String = word.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if first_token(name.as_bytes()) == Some((name.len(), Some(Kind::Name))) { name } else { format!("_{name}") }
}

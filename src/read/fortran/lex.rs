//! Divides joined Fortran into statements of tokens, in lower case.

use crate::read::lowering::{Cursor, Grammar, Kind, Token, number_length};
use crate::read::rewritten::lines_with_offsets;
use crate::source::Span;

pub(super) struct Line {
    pub label: Option<Token>,
    /// The name of the construct that it begins, or of the statement.
    pub name: Option<Token>,
    pub tokens: Vec<Token>,
    pub span: Span,
}

const SIGNS: [&str; 8] = ["**", "//", "==", "/=", "<=", ">=", "=>", "::"];
/// The keywords that may be written without a space, and where the space belongs.
const JOINED: [&str; 9] = ["end", "else", "go", "select", "double", "block", "do", "error", "in"];
const SECOND_WORDS: &str = "do if subroutine function program module select type interface where forall block associate to case \
    precision complex data while stop out enum";

pub(super) const GRAMMAR: Grammar = Grammar {
    infix: |sign| {
        let level = match sign {
            ".eqv." | ".neqv." => 2,
            ".or." => 4,
            ".and." => 6,
            "<" | "<=" | ">" | ">=" | "==" | "/=" => 10,
            "//" => 12,
            "+" | "-" => 14,
            "*" | "/" => 16,
            "**" => return Some((18, 17)),
            _ => return None,
        };
        Some((level, level))
    },
    prefix: |sign| match sign {
        ".not." => Some(8),
        "-" | "+" => Some(14),
        _ => None,
    },
    member: "%",
    reserved: &[],
    is_chained: |_| false,
};

impl Line {
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens, self.span, &GRAMMAR)
    }

    /// Returns the word at a position, unless the statement is an assignment. Fortran reserves no word.
    pub fn word(&self, position: usize) -> &str {
        self.tokens.get(position).filter(|_| !is_assignment(&self.tokens)).map_or("", |token| &token.text)
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.label.as_ref().is_some_and(|own| own.text == label)
    }
}

pub(super) fn is_assignment(tokens: &[Token]) -> bool {
    let mut is_name_due = true;
    for (_, token) in Token::outermost(tokens) {
        match token.kind {
            Kind::Name if is_name_due => is_name_due = false,
            Kind::Sign if !is_name_due && (token.is(")") || token.is("%")) => is_name_due = token.is("%"),
            _ => return !is_name_due && (token.is("=") || token.is("=>")),
        }
    }
    false
}

/// Returns the length of the operator or truth value in points that `text` starts with, such as `.and.`.
fn dotted(text: &str) -> Option<usize> {
    let letters = text.strip_prefix('.')?.find(|it: char| !it.is_ascii_alphabetic()).filter(|letters| *letters > 0)?;
    text[letters + 1..].starts_with('.').then_some(letters + 2)
}

fn token(rest: &str, at: usize) -> Token {
    let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_' && it != '$').unwrap_or(rest.len());
    let (kind, length) = if let Some(quote) = rest.chars().next().filter(|it| "'\"".contains(*it)) {
        let mut end = 0;
        while rest[end..].starts_with(quote) {
            end = rest[end + 1..].find(quote).map_or(rest.len(), |inside| end + inside + 2);
        }
        (Kind::Text, end)
    } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) {
        (Kind::Number, number_length(rest, |rest| dotted(rest).is_some()))
    } else if word > 0 {
        (Kind::Name, word)
    } else {
        (
            Kind::Sign,
            dotted(rest)
                .or(SIGNS.iter().any(|sign| rest.starts_with(sign)).then_some(2))
                .unwrap_or(rest.ceil_char_boundary(1)),
        )
    };
    let text = if matches!(kind, Kind::Text | Kind::Number) {
        rest[..length].to_owned()
    } else {
        rest[..length].to_lowercase()
    };
    let modern = [(".lt.", "<"), (".le.", "<="), (".gt.", ">"), (".ge.", ">="), (".eq.", "=="), (".ne.", "/=")];
    let kind = if text == ".true." || text == ".false." { Kind::Text } else { kind };
    Token {
        kind,
        text: modern.iter().find(|(old, _)| *old == text).map_or(text, |(_, new)| (*new).into()),
        span: Span::new(at, at + length),
    }
}

/// Splits the first token where the spaces that fixed form does not need would be.
fn separate(tokens: &mut Vec<Token>, is_fixed_form: bool) {
    let Some(first) = tokens
        .first()
        .filter(|it| it.kind == Kind::Name && it.text.is_ascii() && it.text.len() == it.span.end - it.span.start)
    else {
        return;
    };
    let is_loop = is_fixed_form
        && first.text.starts_with("do")
        && is_assignment(tokens)
        && Token::outermost(tokens).any(|(_, it)| it.is(","));
    let is_pair = |word: &&str| {
        first.text.strip_prefix(*word).is_some_and(|rest| SECOND_WORDS.split_whitespace().any(|it| it == rest))
    };
    let cuts = match JOINED.into_iter().find(is_pair) {
        _ if is_loop => vec![2, 2 + first.text[2..].bytes().take_while(u8::is_ascii_digit).count()],
        _ if is_assignment(tokens) => return,
        Some(word) => vec![word.len()],
        None if first.text.strip_prefix("goto").is_some_and(|label| label.parse::<u32>().is_ok()) => vec![2, 4],
        None => return,
    };
    let ends = Vec::from_iter([0].into_iter().chain(cuts).chain([first.text.len()]));
    let parts =
        ends.windows(2).filter(|it| it[0] < it[1]).map(|it| token(&first.text[it[0]..it[1]], first.span.start + it[0]));
    let parts = Vec::from_iter(parts);
    tokens.splice(..1, parts);
}

pub(super) fn lines(code: &str, is_fixed_form: bool) -> Vec<Line> {
    let mut lines = Vec::new();
    for (offset, line) in lines_with_offsets(code) {
        let (mut tokens, mut rest) = (Vec::new(), line.trim());
        while !rest.is_empty() {
            let next = token(rest, offset + line.trim_end().len() - rest.len());
            rest = rest[next.span.end - next.span.start..].trim_start();
            tokens.push(next);
        }
        for mut tokens in tokens.split(|token| token.is(";")).map(<[Token]>::to_vec).filter(|tokens| !tokens.is_empty())
        {
            let label = (tokens[0].kind == Kind::Number && tokens.len() > 1).then(|| tokens.remove(0));
            let label = label.map(|label| Token { text: label.text.trim_start_matches('0').into(), ..label });
            let span = Token::span_of(&tokens);
            // A textbook writes `S1` in front of a statement, with or without a colon.
            let is_numbered = tokens[0].text.strip_prefix('s').is_some_and(|number| number.parse::<u32>().is_ok());
            let length = if tokens.len() > 2 && tokens[1].is(":") {
                2
            } else {
                usize::from(is_numbered && tokens.get(1).is_some_and(|it| it.kind == Kind::Name))
            };
            let name = tokens.drain(..length).next();
            separate(&mut tokens, is_fixed_form);
            lines.push(Line { label, name, tokens, span });
        }
    }
    lines
}

//! Divides Python into logical lines of tokens.

use crate::read::lowering::{Kind, Token, number_length};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) struct Line {
    pub indentation: usize,
    pub tokens: Vec<Token>,
}

const SIGNS: &str = "**= //= >>= <<= ... ** // >> << <= >= == != += -= *= /= %= &= |= ^= @= -> :=";

/// Returns the lines, and the text with its comments blanked.
pub(super) fn lines(text: &str) -> Parsed<(Vec<Line>, String)> {
    let (mut lines, mut code) = (Vec::<Line>::new(), String::with_capacity(text.len()));
    let (mut open, mut starts_line) = (Vec::<(Span, char)>::new(), true);
    while let Some(letter) = text[code.len()..].chars().next() {
        let (at, rest) = (code.len(), &text[code.len()..]);
        // The prompts of an interactive session, and the commands of a notebook, are no code.
        let is_at_margin = text[..at].ends_with('\n') || at == 0;
        let is_prompt = is_at_margin && (rest.starts_with(">>> ") || rest.starts_with("... "));
        if letter == '#'
            || is_at_margin && starts_line && matches!(letter, '%' | '!')
            || is_prompt
            || rest.starts_with("\\\n")
        {
            let length = if is_prompt {
                4
            } else if letter == '\\' {
                2
            } else {
                rest.find('\n').unwrap_or(rest.len())
            };
            code.extend(std::iter::repeat_n(' ', length));
            continue;
        } else if letter.is_whitespace() {
            starts_line |= letter == '\n' && open.is_empty();
            code.push(letter);
            continue;
        }
        let (kind, length) = token(rest, at)?;
        let token = Token { kind, text: rest[..length].into(), span: Span::new(at, at + length) };
        if std::mem::take(&mut starts_line) {
            let margin = text[..at].rsplit('\n').next().unwrap_or_default();
            let margin = margin.strip_prefix(">>> ").or(margin.strip_prefix("... ")).unwrap_or(margin);
            let indentation =
                margin.chars().fold(0, |column, it| if it == '\t' { column / 8 * 8 + 8 } else { column + 1 });
            lines.push(Line { indentation, tokens: Vec::new() });
        }
        match token.nesting() {
            1 => open.push((token.span, letter)),
            -1 if open.pop().is_none() => {
                return Err(Diagnostic::error(token.span, format!("this `{letter}` closes nothing")));
            }
            _ => {}
        }
        code += &token.text;
        if let Some(line) = lines.last_mut() {
            match line.tokens.last_mut() {
                Some(last) if last.is("not") && token.is("in") || last.is("is") && token.is("not") => {
                    (last.text, last.span) = (format!("{} {}", last.text, token.text), last.span.to(token.span));
                }
                _ => line.tokens.push(token),
            }
        }
    }
    match open.first() {
        Some((span, bracket)) => Err(Diagnostic::error(*span, format!("this `{bracket}` is not closed"))),
        None => Ok((lines, code)),
    }
}

fn token(rest: &str, at: usize) -> Parsed<(Kind, usize)> {
    let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
    let is_prefix = word <= 2 && rest[..word].chars().all(|it| "rRbBfFuUtT".contains(it));
    if is_prefix && rest[word..].starts_with(['"', '\'']) {
        let single = &rest[word..=word];
        let quote = if rest[word..].starts_with(&single.repeat(3)) { &rest[word..word + 3] } else { single };
        let mut letters = rest.char_indices().skip(word + quote.len());
        while let Some((position, letter)) = letters.next() {
            match letter {
                '\\' => drop(letters.next()),
                '\n' if quote.len() == 1 => break,
                _ if rest[position..].starts_with(quote) => return Ok((Kind::Text, position + quote.len())),
                _ => {}
            }
        }
        return Err(Diagnostic::error(Span::new(at, at + word + 1), "this string is not closed"));
    }
    Ok(if rest.strip_prefix('.').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit()) {
        (Kind::Number, number_length(rest, |_| false))
    } else if word > 0 {
        (Kind::Name, word)
    } else {
        (Kind::Sign, SIGNS.split(' ').find(|sign| rest.starts_with(sign)).map_or(rest.ceil_char_boundary(1), str::len))
    })
}

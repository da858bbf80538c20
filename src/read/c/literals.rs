//! Finds the numbers that set sizes in C: those in subscripts, loop headers and conditions, and those that define the names
//! which are used there. A number that is data, as in `A[i] = 100`, is none of them.

use rustc_hash::FxHashMap;

use super::lex::{Token, TokenKind, tokens};
use crate::read::sizes::{Purpose, SizeLiteral};
use crate::scop::Scop;

pub(crate) fn size_literals(text: &str, scop: &Scop, bounds: &[i64]) -> Vec<SizeLiteral> {
    let tokens = Vec::from_iter(tokens(text).take_while(|token| token.kind != TokenKind::End));
    let (mut literals, mut uses) = (Vec::new(), FxHashMap::<&str, Purpose>::default());
    for (token, purpose) in tokens.iter().zip(purposes(&tokens)).filter_map(|(token, it)| Some((token, it?))) {
        let is_in_region = scop.span.start <= token.span.start && token.span.end <= scop.span.end;
        if let Some(value) = value_of(token) {
            // The loops of a called function lie outside the region.
            let is_used = is_in_region || purpose == Purpose::Bound && bounds.iter().any(|it| it.abs_diff(value) <= 1);
            literals.push(SizeLiteral { span: token.span, value, name: None, purpose: is_used.then_some(purpose) });
        } else if is_in_region && token.kind == TokenKind::Name {
            note_use(&mut uses, &token.text, purpose);
        }
    }
    let is_variable = |name: &str| {
        scop.parameters.iter().any(|it| it == name)
            || scop.statements.iter().any(|statement| statement.domain.dim_names().iter().any(|it| **it == *name))
    };
    let definitions = Vec::from_iter(definitions(&tokens).filter(|(name, _)| !is_variable(name)));
    // A definition mostly uses earlier ones, so one pass from the end passes each purpose on.
    for (name, body) in definitions.iter().rev() {
        let Some(&purpose) = uses.get(name) else { continue };
        let words = Vec::from_iter(body.iter().filter(|token| token.nesting() == 0));
        if let [only] = words[..]
            && let Some(value) = value_of(only)
        {
            literals.retain(|literal| literal.span != only.span);
            literals.push(SizeLiteral { span: only.span, value, name: Some(name.to_string()), purpose: Some(purpose) });
        }
        words.iter().for_each(|word| note_use(&mut uses, &word.text, purpose));
    }
    literals.sort_by_key(|literal| literal.span.start);
    literals
}

fn note_use<'a>(uses: &mut FxHashMap<&'a str, Purpose>, name: &'a str, purpose: Purpose) {
    uses.entry(name).and_modify(|known| *known = purpose.max(*known)).or_insert(purpose);
}

fn value_of(token: &Token) -> Option<i64> {
    let is_decimal = token.kind == TokenKind::Number && !token.text.starts_with('0');
    token.text.trim_end_matches(['u', 'U', 'l', 'L']).parse().ok().filter(|_| is_decimal)
}

/// Returns for each token the purpose that a number would have in its place.
fn purposes(tokens: &[Token]) -> Vec<Option<Purpose>> {
    // A comparison with an array element is about data.
    let has_subscript = |start: usize| {
        let mut depth = 0;
        let mut inside = tokens[start..].iter().take(200).take_while(|token| {
            depth += token.nesting();
            depth > 0
        });
        inside.any(|token| token.is("["))
    };
    let mut around: Vec<Option<Purpose>> = Vec::new();
    let purpose = |(position, token): (usize, &Token)| {
        let before = position.checked_sub(1).map_or("", |before| &tokens[before].text);
        let outer = around.last().copied().flatten();
        match (&*token.text, before) {
            ("[", _) => around.push(Some(Purpose::Offset)),
            ("(", "for" | "while") => around.push(Some(Purpose::Bound)),
            ("(", "if") => around.push((!has_subscript(position)).then_some(Purpose::Offset)),
            ("(", _) => around.push(outer),
            (")" | "]", _) => drop(around.pop()),
            _ => {}
        }
        let counts_down = || tokens[position..].iter().take(8).any(|token| token.is(">") || token.is(">="));
        match (outer, before) {
            (Some(Purpose::Bound), "+=" | "-=") => Some(Purpose::Step),
            (Some(Purpose::Bound), "=") if !counts_down() => Some(Purpose::Offset),
            (Some(Purpose::Bound), "+" | "-") if value_of(token).is_some() => Some(Purpose::Offset),
            _ => outer,
        }
    };
    tokens.iter().enumerate().map(purpose).collect()
}

/// Returns the name and the body of each `#define N …` and each `N = …;`.
fn definitions<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = (&'a str, &'a [Token<'a>])> {
    (0..tokens.len()).filter_map(|position| match &tokens[position..] {
        [hash, define, name, rest @ ..] if hash.is("#") && define.is("define") => {
            Some((&*name.text, &rest[..rest.iter().position(|token| token.starts_line).unwrap_or(rest.len())]))
        }
        [name, equals, rest @ ..] if name.kind == TokenKind::Name && equals.is("=") => Some((
            &*name.text,
            &rest[..rest.iter().take(20).position(|token| [";", ",", "}"].contains(&&*token.text))?],
        )),
        _ => None,
    })
}

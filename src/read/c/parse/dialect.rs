//! Looks over the tokens before they are parsed, to match brackets, to drop attributes and to tell C++ from C.

use crate::read::c::lex::{Token, TokenKind};

/// Words that take a list in parentheses and change nothing that matters here.
const ATTRIBUTES: [&str; 6] = ["__attribute__", "__attribute", "__declspec", "_Alignas", "alignas", "_Pragma"];

/// Returns for each token that opens a bracket the index after the one that closes it, if the two are of one kind.
pub(super) fn bracket_ends(tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut ends, mut open) = (vec![None; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let opening = match &*token.text {
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => {
                open.extend((token.nesting() > 0).then_some(at));
                continue;
            }
        };
        if let Some(start) = open.pop().filter(|&start| tokens[start].is(opening)) {
            ends[start] = Some(at + 1);
        }
    }
    ends
}

/// Removes attributes, which may stand almost anywhere. One that says `noreturn` leaves that keyword in its place.
pub(super) fn without_attributes(tokens: Vec<Token>) -> Vec<Token> {
    let (mut kept, mut at) = (Vec::with_capacity(tokens.len()), 0);
    let ends = bracket_ends(&tokens);
    while let Some(token) = tokens.get(at) {
        let is_before = |text| tokens.get(at + 1).is_some_and(|next| next.is(text));
        let end = match &*token.text {
            "[" if is_before("[") => ends[at],
            "__extension__" => Some(at + 1),
            word if ATTRIBUTES.contains(&word) && is_before("(") => ends[at + 1],
            _ => {
                kept.push(token.clone());
                at += 1;
                continue;
            }
        };
        // The parser reports a bracket that is never closed.
        let Some(end) = end else { return [&kept, &tokens[at..]].concat() };
        if tokens[at..end].iter().any(|word| word.is("noreturn") || word.is("__noreturn__")) {
            kept.push(Token::new(TokenKind::Name, "_Noreturn", token.span));
        }
        at = end;
    }
    kept
}

/// Returns whether the tokens hold something that only C++ has. Its keywords alone say nothing, since they are ordinary
/// names in C.
pub(super) fn is_cpp(tokens: &[Token]) -> bool {
    tokens.windows(3).any(|window| {
        let is_before_name = window[1].kind == TokenKind::Name;
        match (&*window[0].text, &*window[1].text, &*window[2].text) {
            ("::", ..) => is_before_name,
            ("template" | "static_cast" | "reinterpret_cast" | "const_cast" | "dynamic_cast", "<", _) => true,
            ("<", "int" | "long" | "float" | "double" | "char" | "bool", ">" | ",") => true,
            ("vector", "<", _) => window[2].kind == TokenKind::Name,
            ("using", "namespace", _) | ("using", _, "=") | ("namespace", "{", _) | ("try", "{", _) => true,
            ("namespace" | "class", _, "{" | ":" | "final") => is_before_name,
            ("{" | ";", "public" | "private" | "protected", ":") => true,
            ("extern", "\"C\"", _) | ("cout" | "cerr", "<<", _) | ("cin", ">>", _) => true,
            (before, "operator", "(" | "+" | "-" | "*" | "/" | "+=" | "==" | "<" | "<<") => {
                window[0].kind == TokenKind::Name && before != "return"
            }
            ("=", "new", _) => window[2].kind == TokenKind::Name,
            _ => false,
        }
    })
}

//! The keywords and standard names that make up types. Sizes are those of 64-bit Linux and macOS.

use crate::read::c::lex::{Token, TokenKind};
use crate::read::c::syntax::{Base, IntegerType};

const STATEMENT_WORDS: [&str; 13] =
    ["for", "while", "do", "if", "else", "switch", "case", "default", "break", "continue", "return", "goto", "sizeof"];

const BASIC_WORDS: [&str; 12] =
    ["void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool", "bool", "_Complex"];

const QUALIFIERS: [&str; 20] = [
    "const",
    "volatile",
    "restrict",
    "__restrict",
    "__restrict__",
    "static",
    "extern",
    "register",
    "auto",
    "inline",
    "__inline",
    "__inline__",
    "typedef",
    "_Noreturn",
    "_Thread_local",
    "constexpr",
    "__extension__",
    "__attribute__",
    "_Alignas",
    "__declspec",
];

pub(super) fn is_basic(token: &Token) -> bool {
    BASIC_WORDS.contains(&&*token.text)
}

pub(super) fn is_qualifier(token: &Token) -> bool {
    QUALIFIERS.contains(&&*token.text)
}

pub(super) fn is_tag(token: &Token) -> bool {
    ["struct", "union", "enum"].contains(&&*token.text)
}

/// Returns whether the token is a name and not a keyword.
pub(super) fn is_identifier(token: &Token) -> bool {
    let is_keyword =
        || STATEMENT_WORDS.contains(&&*token.text) || is_basic(token) || is_qualifier(token) || is_tag(token);
    token.kind == TokenKind::Name && !is_keyword()
}

/// Returns the type that keywords such as `unsigned long` name together.
pub(super) fn basic(words: &[String]) -> Base {
    let has = |word: &str| words.iter().any(|other| other == word);
    let sizes = [("_Bool", 1), ("bool", 1), ("char", 8), ("short", 16), ("long", 64)];
    let bits = sizes.iter().find(|(word, _)| has(word)).map_or(32, |(_, bits)| *bits);
    if has("void") {
        Base::Unknown
    } else if has("float") || has("double") {
        let bytes = if has("float") { 4 } else { u64::from(bits) / 4 };
        Base::Real { bytes: if has("_Complex") { 2 * bytes } else { bytes } }
    } else {
        Base::Integer(IntegerType { bits, unsigned: has("unsigned") || bits == 1 })
    }
}

/// Returns the type if `name` is an integer type of the standard headers, such as `size_t` or `uint8_t`.
pub(super) fn standard(name: &str) -> Option<Base> {
    let (bits, unsigned) = match name {
        "size_t" | "uintptr_t" | "uintmax_t" => (64, true),
        "ssize_t" | "ptrdiff_t" | "intptr_t" | "intmax_t" => (64, false),
        "uint" => (32, true),
        _ => {
            let width = name.strip_prefix('u').unwrap_or(name).strip_prefix("int")?.strip_suffix("_t")?;
            let bits = width.trim_start_matches("_fast").trim_start_matches("_least").parse().ok()?;
            ([8, 16, 32, 64].contains(&bits).then_some(bits)?, name.starts_with('u'))
        }
    };
    Some(Base::Integer(IntegerType { bits, unsigned }))
}

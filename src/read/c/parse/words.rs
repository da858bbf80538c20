//! The keywords.

use crate::ir::{Base, IntegerType};
use crate::read::c::lex::{Token, TokenKind};

pub(super) fn starts_statement(token: &Token) -> bool {
    matches!(
        &*token.text,
        "for"
            | "while"
            | "do"
            | "if"
            | "else"
            | "switch"
            | "case"
            | "default"
            | "break"
            | "continue"
            | "return"
            | "goto"
    )
}

pub(super) fn is_basic(token: &Token) -> bool {
    matches!(
        &*token.text,
        "void"
            | "char"
            | "short"
            | "int"
            | "long"
            | "float"
            | "double"
            | "signed"
            | "unsigned"
            | "bool"
            | "_Bool"
            | "_Complex"
            | "__int128"
            | "__signed__"
    )
}

pub(super) fn is_qualifier(token: &Token) -> bool {
    matches!(
        &*token.text,
        "const"
            | "volatile"
            | "restrict"
            | "static"
            | "extern"
            | "register"
            | "auto"
            | "inline"
            | "typedef"
            | "constexpr"
            | "thread_local"
            | "_Thread_local"
            | "_Noreturn"
            | "_Atomic"
            | "__thread"
            | "__const"
            | "__volatile__"
            | "__restrict"
            | "__restrict__"
            | "__inline"
            | "__inline__"
            | "__auto_type"
    )
}

/// Returns whether the token is a qualifier in C++, where C has an ordinary name.
pub(super) fn is_cpp_qualifier(token: &Token) -> bool {
    matches!(&*token.text, "virtual" | "explicit" | "friend" | "mutable" | "typename" | "consteval" | "constinit")
}

pub(super) fn is_tag(token: &Token) -> bool {
    matches!(&*token.text, "struct" | "union" | "enum")
}

pub(super) fn is_typeof(token: &Token) -> bool {
    matches!(&*token.text, "typeof" | "__typeof__" | "__typeof" | "typeof_unqual" | "decltype")
}

pub(super) fn is_asm(token: &Token) -> bool {
    matches!(&*token.text, "asm" | "__asm" | "__asm__")
}

pub(super) fn is_assertion(token: &Token) -> bool {
    matches!(&*token.text, "_Static_assert" | "static_assert")
}

/// Returns whether the token is a name and not a keyword.
pub(super) fn is_identifier(token: &Token) -> bool {
    let is_keyword = || starts_statement(token) || is_basic(token) || is_qualifier(token) || is_tag(token);
    token.kind == TokenKind::Name && !token.is("sizeof") && !is_keyword()
}

/// Returns whether the token is spelled as macros usually are.
pub(super) fn looks_like_macro(token: &Token) -> bool {
    let is_loud = token.text.len() > 2 && !token.text.contains(char::is_lowercase);
    is_identifier(token) && (is_loud || token.text.starts_with("__"))
}

/// Returns the type that keywords such as `unsigned long` name together, with the sizes of 64-bit Linux.
pub(super) fn basic(words: &[String]) -> Base {
    let has = |word: &str| words.iter().any(|other| other == word);
    let sizes = [("_Bool", 1), ("bool", 1), ("char", 8), ("short", 16), ("long", 64)];
    let bits = sizes.iter().find(|(word, _)| has(word)).map_or(32, |(_, bits)| *bits);
    if has("void") || has("__int128") {
        Base::Unknown
    } else if has("float") || has("double") {
        let bytes = if has("float") { 4 } else { u64::from(bits) / 4 };
        Base::Real { bytes: if has("_Complex") { 2 * bytes } else { bytes } }
    } else {
        Base::Integer(IntegerType { bits, unsigned: has("unsigned") || bits == 1 })
    }
}

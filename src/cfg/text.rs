//! The text of blocks: its words, its mangled symbols, and searching it.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use cpp_demangle::DemangleOptions;
use serde::{Deserialize, Serialize};

use super::graph::Block;

/// Returns the byte range of each name or number, such as `%i.0`, `n$3` or `_12`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_word = |character: char| character.is_alphanumeric() || "_.$%@".contains(character);
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = end + text[end..].find(is_in_word)?;
        end = start + text[start..].find(|character| !is_in_word(character)).unwrap_or(text.len() - start);
        Some(start..start + text[start..end].trim_end_matches('.').len())
    });
    runs.filter(|word| text[word.clone()].contains(char::is_alphanumeric))
}

/// Returns where a `part` that was cut from `text` stands in it.
pub(crate) fn place_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Splits a line before what a compiler has added at its end: Infer's ` [line 3, column 5]`, LLVM's `, !dbg !7` or GCC's
/// ` [89.00%]`. Any other line gets an empty second part.
pub(crate) fn split_off_remark(line: &str) -> (&str, &str) {
    const LONGEST_POSITION: usize = 48;
    let closed = line.strip_suffix(']').unwrap_or_default();
    let position = closed.rfind(" [line ").filter(|start| line.len() - start <= LONGEST_POSITION);
    let probability = closed.rfind("; [").filter(|_| closed.ends_with('%') || closed.ends_with("INV")).map(|at| at + 1);
    let is_attachment = |at: &usize| line[at + 3..].starts_with(char::is_lowercase) && line[at + 3..].contains(" !");
    let metadata = line.match_indices(", !").map(|(at, _)| at).find(is_attachment);
    line.split_at(position.or(probability).or(metadata).unwrap_or(line.len()))
}

/// Returns `text` if it has at most `limit` characters, and otherwise its first `limit - 1` and a `…`.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit - 1).chain(['…']).collect()
}

const LONGEST_NAME: usize = 24;
const LONGEST_TITLE: usize = 38;

/// Returns the name of a block that has no heading, which the picture writes above it. A node of DOT that shows its own id
/// needs none.
pub(crate) fn added_name(block: &Block) -> Option<String> {
    (block.name.is_empty() && block.lines.first() != Some(&block.id)).then(|| short_name(block))
}

/// Returns the name by which sets, sentences and trees refer to a block: its heading, or else its id.
pub(crate) fn short_name(block: &Block) -> String {
    shortened(&demangled(block.title()), LONGEST_NAME)
}

/// Returns the title by which lists and tooltips refer to a block: its heading, or else its id and its first line.
pub(crate) fn short_title(block: &Block) -> String {
    let with_first_line =
        added_name(block).zip(block.lines.first()).map(|(name, line)| format!("{name} {}", line.trim()));
    shortened(&demangled(with_first_line.as_deref().unwrap_or(block.title())), LONGEST_TITLE)
}

/// What to look for in the blocks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Needle {
    /// Matches anywhere, in upper or lower case.
    Text(String),
    /// Matches a whole word, with or without LLVM's sigil. So `%for.cond` is a use of `for.cond`, but `%5` is not the
    /// number 5.
    Name(String),
}

impl Needle {
    /// Returns the byte range of each match.
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        match self {
            Needle::Text(needle) => {
                let (text, needle) = (text.to_ascii_lowercase(), needle.to_ascii_lowercase());
                text.match_indices(needle.as_str()).map(|(start, _)| start..start + needle.len()).collect()
            }
            Needle::Name(name) => words(text)
                .filter(|word| without_sigil(unversioned(&text[word.clone()])) == without_sigil(name))
                .collect(),
        }
    }

    /// Whether the block's whole text has a match, either as it was written or with its symbols demangled.
    pub fn occurs_in(&self, block: &Block) -> bool {
        let text = block.text();
        !self.find_in(&text).is_empty() || !self.find_in(&demangled(&text)).is_empty()
    }
}

/// The digits with which SSA form numbers the versions of a variable.
pub(crate) const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// Returns a name without its version.
pub(crate) fn unversioned(name: &str) -> &str {
    name.trim_end_matches(SUBSCRIPTS)
}

fn without_sigil(name: &str) -> &str {
    name.strip_prefix(['%', '@']).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(name)
}

/// Returns `text` with its C++ and Rust symbols spelt out. Parameter types are left out, since a call is followed by
/// its arguments anyway.
pub(crate) fn demangled(text: &str) -> Cow<'_, str> {
    demangle_symbols(text, &DemangleOptions::new().no_return_type().no_params())
}

/// Works like [`demangled`], but keeps the parameter types, which tell overloaded procedures apart.
pub(crate) fn demangled_signature(text: &str) -> Cow<'_, str> {
    demangle_symbols(text, &DemangleOptions::new().no_return_type())
}

fn demangle_symbols<'a>(text: &'a str, options: &DemangleOptions) -> Cow<'a, str> {
    if !text.contains("_Z") && !text.contains("_R") {
        return Cow::Borrowed(text);
    }
    let (mut result, mut copied) = (String::new(), 0);
    for word in words(text) {
        let symbol = text[word.clone()].trim_start_matches(['@', '%']);
        if let Some(name) = demangle(symbol, options) {
            result.push_str(&text[copied..word.end - symbol.len()]);
            result.push_str(&name);
            copied = word.end;
        }
    }
    Cow::Owned(result + &text[copied..])
}

fn demangle(symbol: &str, options: &DemangleOptions) -> Option<String> {
    if !["_Z", "__Z", "_R"].iter().any(|prefix| symbol.starts_with(prefix)) {
        return None;
    }
    let mut name = BoundedString(String::new());
    // Rust is tried first. Its older symbols are valid C++ symbols too, but end in a hash that only its own demangler
    // drops.
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        write!(name, "{rust:#}").ok()?;
    } else {
        cpp_demangle::Symbol::new(symbol.as_bytes()).ok()?.structured_demangle(&mut name, options).ok()?;
    }
    Some(name.0)
}

/// A string that refuses to grow past a limit. Symbols may refer back to their own parts, so a short symbol can stand
/// for an exponentially long name.
struct BoundedString(String);

impl Write for BoundedString {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST_SYMBOL: usize = 4000;
        self.0.push_str(text);
        if self.0.len() <= LONGEST_SYMBOL { Ok(()) } else { Err(fmt::Error) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_demangled_in_place() {
        for (text, expected) in [
            ("call @_ZN5shape4areaEi(i32 1)", "call @shape::area(i32 1)"),
            ("_ZN4demo4walk17h0123456789abcdefE", "demo::walk"),
            ("_RNvC4demo4walk", "demo::walk"),
            ("MAX_Z _Zebra _Result", "MAX_Z _Zebra _Result"),
        ] {
            assert_eq!(demangled(text), expected);
        }
        assert_eq!(demangled_signature("_ZN5shape4areaEi"), "shape::area(int)");
    }

    #[test]
    fn a_name_matches_whole_words_only() {
        let count = |name: &str| Needle::Name(name.into()).find_in("next: %5 = add %next, %next.1, 5").len();
        assert_eq!((count("%next"), count("%5"), count("ad")), (2, 1, 0));
        assert_eq!(Needle::Text("AD".into()).find_in("é add bad"), [3..5, 8..10]);
    }
}

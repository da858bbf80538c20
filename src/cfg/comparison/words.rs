//! The words of a line that count in a comparison.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

/// Yields the names, numbers, strings and signs of a line. It leaves out what compilers print beside the code: comments,
/// profile counts and probabilities, source positions, and LLVM's metadata and attribute groups, which are renumbered at will.
pub(crate) fn significant_words(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_start();
    let is_remark = line.starts_with("//") || line.starts_with("COUNT:");
    let mut rest = if is_remark { "" } else { line };
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let (length, counts) = next_word(rest)?;
            let word;
            (word, rest) = rest.split_at(length);
            if counts {
                return Some(word);
            }
        }
    })
}

/// Returns the length of the first word, and whether it counts.
fn next_word(text: &str) -> Option<(usize, bool)> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte) || !byte.is_ascii();
    let name_end = |start: usize| start + text.as_bytes()[start..].iter().take_while(|byte| is_in_name(byte)).count();
    let string_end = |start: usize| text[start..].find('"').map_or(text.len(), |length| start + length + 1);
    Some(match text.as_bytes() {
        [] => return None,
        [b',', b' ', b'!', b'a'..=b'z' | b'A'..=b'C', ..] => (text.len(), false),
        [b'!' | b'#', b'0'..=b'9', ..]
            if text[name_end(1)..].chars().next().is_none_or(|next| ",) ".contains(next)) =>
        {
            (name_end(1), false)
        }
        [b'[', ..] if let Some(length) = annotation_length(text) => (length, false),
        [b'"', ..] => (string_end(1), true),
        [b'%' | b'@', b'"', ..] => (string_end(2), true),
        [b'%' | b'@', ..] => (name_end(1), true),
        [b'<', b'b', b'b', b' ', ..] => (name_end(4), true),
        [first, ..] if is_in_name(first) => (name_end(0), true),
        _ => (1, true),
    })
}

/// Measures GCC's `[INV]`, `[89.00%]` or `[f.c:3:5]` at the start of a text.
pub(crate) fn annotation_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 300;
    let text = text.strip_prefix('[')?;
    let (inside, _) = text[..text.floor_char_boundary(LONGEST)].split_once(']')?;
    let position = inside.split(" discrim").next().unwrap_or(inside);
    let is_number = |part: &str| part.trim().parse::<u32>().is_ok();
    let is_position = position.rsplitn(3, ':').take(2).filter(|part| is_number(part)).count() == 2;
    let is_probability = inside.strip_suffix('%').is_some_and(|number| number.parse::<f32>().is_ok());
    (inside == "INV" || is_probability || is_position).then_some(inside.len() + 2)
}

/// Whether a pass may rename the word without changing anything: one of LLVM's `%names`, or GCC's `x_12`, `_3` or `<bb 4`.
pub(super) fn is_local_name(word: &str) -> bool {
    let stem = word.trim_end_matches(|character: char| character.is_ascii_digit());
    word.starts_with('%') && word.len() > 1 || stem.len() < word.len() && (stem.ends_with('_') || stem == "<bb ")
}

pub(super) fn hash<'a>(words: impl Iterator<Item = &'a str>) -> u64 {
    let mut hasher = FxHasher::default();
    words.for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

/// Returns a number for what a line does, whatever its local names are.
pub(super) fn shape(line: &str) -> u64 {
    hash(significant_words(line).map(|word| if is_local_name(word) { "" } else { word }))
}

/// Returns the name that a line such as `%x = …` or `# x_3 = PHI …` defines.
pub(super) fn defined_name(line: &str) -> Option<&str> {
    let mut words = significant_words(line).skip_while(|word| *word == "#");
    words.next().filter(|_| words.next() == Some("="))
}

/// Whether a name is only a number with a prefix, such as `%7`, `bb 3` or `B2`. Compilers renumber these.
pub(super) fn is_numbered(name: &str) -> bool {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    stem.len() < name.len() && ["", "%", "_", "B", "bb", "bb ", "<bb "].contains(&stem)
}

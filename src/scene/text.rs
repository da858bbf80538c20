//! Measuring, shortening and wrapping text.
//!
//! All text in pictures is monospace, so its width follows from the number of characters. No font has to be loaded to
//! lay out a picture, and the worker, the page and the command line all get the same layout.

use serde::Serialize;

/// Which point of a line of text is put at the text's position: its left end, its middle or its right end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

/// Returns the width of `text` in pixels at the font size `size`.
pub(crate) fn text_width(text: &str, size: f32) -> f32 {
    const ADVANCE_PER_EM: f32 = 0.602;
    text.chars().count() as f32 * size * ADVANCE_PER_EM
}

/// Returns `text` if it fits in `width` pixels, and otherwise as much of it as fits, ending in `…`.
pub(crate) fn ellipsis(text: &str, size: f32, width: f32) -> String {
    // The small addition keeps a rounding error from cutting a text that fits exactly.
    let room = (width / text_width(" ", size) + 0.01) as usize;
    if text.chars().count() <= room {
        return text.to_owned();
    }
    text.chars().take(room.saturating_sub(1)).chain(['…']).collect()
}

/// Breaks `text` at spaces into lines no wider than `width`. A word that is too long for a line is shortened.
pub(crate) fn wrap(text: &str, size: f32, width: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if text_width(line, size) + text_width(word, size) + text_width(" ", size) <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(ellipsis(word, size, width)),
        }
    }
    lines
}

/// Does the same for a statement, and keeps each subscript on one line if it fits there.
pub(crate) fn wrap_code(code: &str, size: f32, width: f32) -> Vec<String> {
    let mut depth = 0;
    let glued = String::from_iter(code.chars().map(|letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        if letter == ' ' && depth > 0 { '\u{a0}' } else { letter }
    }));
    let fits = glued.split(' ').all(|word| text_width(word, size) <= width);
    wrap(if fits { &glued } else { code }, size, width).iter().map(|line| line.replace('\u{a0}', " ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_only_when_it_is_too_wide() {
        let five_letters = text_width("abcde", 12.0);
        assert_eq!(ellipsis("αβγδε", 12.0, five_letters), "αβγδε");
        assert_eq!(ellipsis("αβγδεζ", 12.0, five_letters), "αβγδ…");
    }

    #[test]
    fn code_does_not_break_inside_a_subscript() {
        assert_eq!(wrap_code("x = A[i - 1];", 10.0, text_width("1234567890", 10.0)), ["x =", "A[i - 1];"]);
    }

    #[test]
    fn lines_break_at_spaces_and_a_long_word_is_cut() {
        let lines = wrap("for i in a_very_long_range do", 10.0, text_width("123456", 10.0));
        assert_eq!(lines, ["for i", "in", "a_ver…", "do"]);
    }
}

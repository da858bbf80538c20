//! Restores the plain characters that editors, slides and web pages replace with typographic ones.

use crate::read::Format;
use crate::read::rewritten::Rewritten;

/// Replaces each character for which `change` returns a replacement. `change` is called in order, with the character
/// and the text after it. Returns `None` if nothing was replaced.
fn replace(text: &str, mut change: impl FnMut(char, &str) -> Option<&'static str>) -> Option<Rewritten> {
    let mut result = Rewritten::default();
    let mut kept = 0;
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        if let Some(replacement) = change(character, &text[end..]) {
            result.keep(text, kept..start);
            result.replace(start..end, replacement);
            kept = end;
        }
    }
    (kept > 0).then(|| {
        result.keep(text, kept..text.len());
        result
    })
}

/// Drops the colour codes of a terminal, such as `ESC [ 1;31 m`.
pub(super) fn without_colours(text: &str) -> Option<Rewritten> {
    if !text.contains('\x1b') {
        return None;
    }
    let mut in_code = false;
    replace(text, |character, rest| {
        let is_dropped = in_code || (character == '\x1b' && rest.starts_with('['));
        in_code = is_dropped && matches!(character, '\x1b' | '[' | ';' | '0'..='9');
        is_dropped.then_some("")
    })
}

/// Turns every line break into `\n` and every non-ASCII space into a plain one, and drops invisible characters.
///
/// Slides and word processors break lines with U+0085, U+2028 and U+2029, but a compiler does not end a comment or a
/// directive there. After a `//` or `#` they therefore become spaces, unless the text has no ordinary line breaks.
pub(super) fn plain_spaces(text: &str) -> Option<Rewritten> {
    if text.is_ascii() && !text.contains('\r') {
        return None;
    }
    let has_ordinary_breaks = text.trim().contains(['\n', '\r']);
    let mut in_line_comment = false;
    replace(text, |character, rest| {
        match character {
            '\n' | '\r' => in_line_comment = false,
            '#' => in_line_comment = true,
            '/' if rest.starts_with('/') => in_line_comment = true,
            _ => {}
        }
        match character {
            '\r' if rest.starts_with('\n') => Some(""),
            '\u{85}' | '\u{2028}' | '\u{2029}' if in_line_comment && has_ordinary_breaks => Some(" "),
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some("\n"),
            '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{AD}' => Some(""),
            _ => (!character.is_ascii() && character.is_whitespace()).then_some(" "),
        }
    })
}

fn plain_symbol(character: char, format: Format) -> Option<&'static str> {
    Some(match character {
        '“' | '”' | '„' | '″' => "\"",
        '‘' | '’' | '′' => "'",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
        '≠' if format == Format::Fortran => "/=",
        '≠' => "!=",
        '−' | '–' | '‐' | '‑' => "-",
        '—' if matches!(format, Format::C | Format::Dot) => "--",
        '→' | '↦' | '⟶' => "->",
        '×' | '·' | '⋅' | '∗' => "*",
        '∧' => "&&",
        '∨' => "||",
        '¬' => "!",
        '∃' => " exists ",
        '⌊' => " floor(",
        '⌈' => " ceil(",
        '⌋' | '⌉' => ")",
        _ => return None,
    })
}

/// Spells typographic quotes and mathematical signs in ASCII, except in the strings of C and the labels of DOT.
pub(super) fn plain_symbols(text: &str, format: Format) -> Option<Rewritten> {
    if text.is_ascii() {
        return None;
    }
    if !matches!(format, Format::C | Format::Dot) {
        return replace(text, |character, _| plain_symbol(character, format));
    }
    let mut state = LexicalState::Code;
    replace(text, |character, rest| {
        let before = state;
        state = before.after(character, rest, format);
        (before == LexicalState::Code || state == LexicalState::Code).then(|| plain_symbol(character, format)).flatten()
    })
}

/// The kind of token that a character of C or DOT is part of.
#[derive(Clone, Copy, PartialEq)]
enum LexicalState {
    Code,
    /// Inside a string. `curly_depth` is 0 if a straight quote opened it, and otherwise counts the curly quotes that
    /// are open.
    Quoted {
        curly_depth: usize,
        escaped: bool,
    },
    Character {
        escaped: bool,
    },
    Html {
        depth: usize,
    },
    LineComment,
    BlockComment,
}

impl LexicalState {
    fn after(self, character: char, rest: &str, format: Format) -> LexicalState {
        use LexicalState::*;
        match (self, character) {
            (Code, '"') => Quoted { curly_depth: 0, escaped: false },
            (Code, '“' | '”' | '„') => Quoted { curly_depth: 1, escaped: false },
            (Code, '\'') if format == Format::C => Character { escaped: false },
            (Code, '<') if format == Format::Dot => Html { depth: 1 },
            (Code, '/') if rest.starts_with('/') => LineComment,
            (Code, '/') if rest.starts_with('*') => BlockComment,
            (Quoted { curly_depth, escaped: true }, _) => Quoted { curly_depth, escaped: false },
            (Quoted { curly_depth, .. }, '\\') => Quoted { curly_depth, escaped: true },
            (Quoted { .. }, '"') | (Quoted { curly_depth: 1, .. }, '”') => Code,
            (Quoted { curly_depth: depth @ 1.., .. }, '“') => Quoted { curly_depth: depth + 1, escaped: false },
            (Quoted { curly_depth: depth @ 2.., .. }, '”') => Quoted { curly_depth: depth - 1, escaped: false },
            (Quoted { .. }, '\n') if format == Format::C => Code,
            (Character { escaped: false }, '\'' | '\n') => Code,
            (Character { escaped }, _) => Character { escaped: !escaped && character == '\\' },
            (Html { depth: 1 }, '>') => Code,
            (Html { depth }, '>') => Html { depth: depth - 1 },
            (Html { depth }, '<') => Html { depth: depth + 1 },
            (LineComment, '\n') => Code,
            (BlockComment, '*') if rest.starts_with('/') => Code,
            _ => self,
        }
    }
}

//! Characters that editors, slides and web pages put in place of plain ones.

use crate::read::Format;
use crate::read::rewritten::Rewritten;

/// `text` with the characters for which `change` gives a replacement replaced. It also sees what follows each.
fn replace(text: &str, change: &mut dyn FnMut(char, &str) -> Option<&'static str>) -> Option<Rewritten> {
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
    replace(text, &mut |character, rest| {
        let is_dropped = in_code || (character == '\x1b' && rest.starts_with('['));
        in_code = is_dropped && matches!(character, '\x1b' | '[' | ';' | '0'..='9');
        is_dropped.then_some("")
    })
}

/// Makes every line break `\n` and every odd space a plain one, and drops what cannot be seen.
pub(super) fn plain_spaces(text: &str) -> Option<Rewritten> {
    if text.is_ascii() && !text.contains('\r') {
        return None;
    }
    replace(text, &mut |character, rest| match character {
        '\r' if rest.starts_with('\n') => Some(""),
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some("\n"),
        '\u{FEFF}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{AD}' => Some(""),
        _ => (!character.is_ascii() && character.is_whitespace()).then_some(" "),
    })
}

fn plain_symbol(character: char, format: Format) -> Option<&'static str> {
    Some(match character {
        '“' | '”' | '„' | '″' => "\"",
        '‘' | '’' | '′' => "'",
        '≤' | '⩽' | '≦' => "<=",
        '≥' | '⩾' | '≧' => ">=",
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
        return replace(text, &mut |character, _| plain_symbol(character, format));
    }
    let mut place = Place::Code;
    replace(text, &mut |character, rest| {
        let before = place;
        place = before.after(character, rest, format);
        (before == Place::Code || place == Place::Code).then(|| plain_symbol(character, format)).flatten()
    })
}

/// Where a character of C or DOT stands.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Code,
    /// Between curly quotes that stand for straight ones, the depth counts curly quotes nested within.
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

impl Place {
    fn after(self, character: char, rest: &str, format: Format) -> Place {
        use Place::*;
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

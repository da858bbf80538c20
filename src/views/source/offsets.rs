//! Converts between Rust's offsets, which count UTF-8 bytes, and the editor's, which count UTF-16 code units.

/// An offset inside a character, or beyond the text, is rounded down.
pub(crate) fn utf16_offset(text: &str, byte: usize) -> usize {
    let before = &text[..text.floor_char_boundary(byte)];
    if before.is_ascii() { before.len() } else { before.encode_utf16().count() }
}

/// An offset inside a character, or beyond the text, is rounded down.
pub(crate) fn byte_offset(text: &str, utf16: usize) -> usize {
    let mut units = 0;
    let containing = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > utf16
    });
    containing.map_or(text.len(), |(byte, _)| byte)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_convert_both_ways_across_wide_characters() {
        let text = "a≤𝑖b";
        for (byte, utf16) in [(0, 0), (1, 1), (4, 2), (8, 4), (9, 5)] {
            assert_eq!((utf16_offset(text, byte), byte_offset(text, utf16)), (utf16, byte));
        }
        assert_eq!((utf16_offset(text, 6), byte_offset(text, 3)), (2, 4));
        assert_eq!((utf16_offset(text, 99), byte_offset(text, 99)), (5, 9));
    }
}

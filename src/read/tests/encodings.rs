use encoding_rs::WINDOWS_1252;

use crate::read::decode;

/// Short texts are the hard case for guessing an encoding. All of these can be written in Windows-1252.
const WESTERN_TEXTS: [&str; 10] = [
    "for (i = 0; i < 9; i++) // was… B[i] = 1;\n  A[i] = 0;\n",
    "for (i = 9; i > 0; i—) A[i] = 0;\n",
    "{ [i] : 0 <= 2×i <= 9 }",
    "A[n – 1] = ‘a’;",
    "for\u{A0}(i = 0; i < größe; i++)\n\u{A0}\u{A0}A[i] = 0;",
    "digraph { a [label=“début”]; a -> b }",
    "domain: “{ S[i] : 0 <= i < 9 }”",
    "// naïve\nA[0] = 0;",
    "// 5 µs\nA[0] = 0;",
    "// Müller’s café, £5 or €6\nA[0] = 0;",
];

#[test]
fn unicode_encodings_give_the_same_text() {
    for text in WESTERN_TEXTS.into_iter().chain(["", "A[0] = 0;", "{ [i] : 0 ≤ i ≤ 3 }", "// 行列 𝑖\nA[0] = 0;"])
    {
        let marked = format!("\u{FEFF}{text}");
        assert_eq!(decode(text.as_bytes()), text);
        assert_eq!(decode(marked.as_bytes()), text);
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(decode(&marked.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()), text);
        }
    }
}

#[test]
fn windows_1252_gives_the_same_text() {
    for text in WESTERN_TEXTS {
        assert_eq!(decode(&WINDOWS_1252.encode(text).0), text);
    }
}

#[test]
fn colour_codes_are_not_taken_for_a_japanese_encoding() {
    let text = "\x1b[1mA[0] = 0;\x1b(B\x1b[m";
    assert_eq!(decode(text.as_bytes()), text);
}

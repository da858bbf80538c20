//! Turns the bytes of a file into text. The command line and the page both open files through this one function.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// `chardetng` takes its prior from a top-level domain, and this one favours Windows-1252. A program has too few
/// letters beyond ASCII to go by alone: without the hint, the bytes of `2×i` are taken for Big5.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// Decodes `bytes` in the encoding that their byte-order mark names, or else in the one that `chardetng` guesses.
/// The mark is dropped, and malformed bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _encoding, _had_errors) = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    text.into_owned()
}

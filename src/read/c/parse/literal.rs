//! Converts numbers and characters.

use crate::ir::{ExprKind, IntegerType};
use crate::source::{Diagnostic, Parsed, Span};

/// Converts a character constant. Only a single ASCII character becomes an integer, because the value of any other is
/// implementation-defined.
pub(super) fn character(spelling: String) -> ExprKind {
    const ESCAPES: [(u8, u8); 7] = [(b'a', 7), (b'b', 8), (b't', 9), (b'n', 10), (b'v', 11), (b'f', 12), (b'r', 13)];
    let code = |skipped: usize, radix| u8::from_str_radix(&spelling[skipped..spelling.len() - 1], radix).ok();
    let value = match spelling.as_bytes() {
        [b'\'', plain, b'\''] | [b'\'', b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?'), b'\''] => Some(*plain),
        [b'\'', b'\\', b'x', first, .., b'\''] if first.is_ascii_hexdigit() => code(3, 16),
        [b'\'', b'\\', b'0'..=b'7', rest @ .., b'\''] if rest.len() <= 2 => code(2, 8),
        [b'\'', b'\\', letter, b'\''] => ESCAPES.iter().find(|(escape, _)| escape == letter).map(|&(_, value)| value),
        _ => None,
    };
    match value.filter(u8::is_ascii) {
        Some(value) => ExprKind::Integer { value: value.into(), of_type: IntegerType::INT, spelling },
        None => ExprKind::Literal(spelling),
    }
}

/// Converts a number. An integer gets the first type that holds it, of at least `least_bits`.
pub(super) fn number(spelling: String, least_bits: u32, span: Span) -> Parsed<ExprKind> {
    let lower = spelling.to_ascii_lowercase().replace('\'', "");
    let digits = lower.trim_end_matches(['u', 'l', 'z']);
    let (radix, digits) = match (digits.strip_prefix("0x"), digits.strip_prefix("0b")) {
        (Some(digits), _) => (16, digits),
        (_, Some(digits)) => (2, digits),
        _ => (if digits.starts_with('0') { 8 } else { 10 }, digits),
    };
    if let Ok(value) = u64::from_str_radix(digits, radix) {
        let (value, is_unsigned) = (i128::from(value), lower.contains('u'));
        let least_bits = if lower.contains(['l', 'z']) { 64 } else { least_bits };
        let types = [32, 64].into_iter().flat_map(|bits| [false, true].map(|unsigned| IntegerType { bits, unsigned }));
        // Only a decimal number needs the suffix to be unsigned.
        let mut allowed =
            types.filter(|of| of.bits >= least_bits && (of.unsigned == is_unsigned || of.unsigned && radix != 10));
        let of_type = allowed.find(|of| of.holds(value)).unwrap_or(IntegerType::SIZE);
        return Ok(ExprKind::Integer { value, of_type, spelling });
    }
    let is_decimal_real = lower.contains(['.', 'e']) && lower.trim_end_matches(['f', 'l']).parse::<f64>().is_ok();
    if is_decimal_real || radix == 16 && lower.contains('p') {
        return Ok(ExprKind::Literal(spelling));
    }
    let fault = match digits.find(|c: char| !c.is_digit(radix)) {
        None if !digits.is_empty() => "is too large for any integer type",
        _ if radix == 10 && digits.ends_with(char::is_alphabetic) => "is no number; a product needs its `*`",
        _ => "is no number",
    };
    Err(Diagnostic::error(span, format!("`{spelling}` {fault}")))
}

//! `Serialize` and `Deserialize` for [`Int`], behind the feature `serde`.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Int, ParseError};

/// A human-readable format such as JSON gets a number if a reader that uses floats holds it exactly, and a string of
/// digits otherwise. A binary format always gets the string, because it may not record which of the two was written.
impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_i64() {
            Some(value) if serializer.is_human_readable() && value.unsigned_abs() < 1 << f64::MANTISSA_DIGITS => {
                serializer.serialize_i64(value)
            }
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Int, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(IntVisitor)
        } else {
            deserializer.deserialize_str(IntVisitor)
        }
    }
}

struct IntVisitor;

impl de::Visitor<'_> for IntVisitor {
    type Value = Int;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an integer")
    }

    fn visit_i64<E>(self, value: i64) -> Result<Int, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Int, E> {
        Ok(value.into())
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<Int, E> {
        digits.parse().map_err(|error: ParseError| E::custom(error.message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples() -> Vec<Int> {
        let power = |exponent| Int::from(2).pow(exponent);
        vec![Int::ZERO, Int::from(-7), power(53) - 1, power(53), -power(70)]
    }

    #[test]
    fn json_has_numbers_where_a_float_is_exact() {
        let json = serde_json::to_string(&samples()).unwrap();
        assert_eq!(json, r#"[0,-7,9007199254740991,"9007199254740992","-1180591620717411303424"]"#);
        assert_eq!(serde_json::from_str::<Vec<Int>>(&json).unwrap(), samples());
    }

    #[test]
    fn a_format_that_does_not_describe_itself_round_trips() {
        let bytes = postcard::to_allocvec(&samples()).unwrap();
        assert_eq!(postcard::from_bytes::<Vec<Int>>(&bytes).unwrap(), samples());
    }
}

//! Reading isl notation.
//!
//! [`Set`](crate::Set), [`Map`](crate::Map), their unions and the function types implement
//! [`FromStr`](std::str::FromStr), so `text.parse()` is all that most callers need. The functions here also tell where
//! in the text each part stands.
//!
//! | notation | meaning |
//! | --- | --- |
//! | `{ S[i, j] : 0 <= j <= i < 10 }` | a set in the space `S[i, j]` |
//! | `[n] -> { [i] : 0 <= i < n }` | a set with the parameter `n` |
//! | `[n] -> { : n > 0 }` | a set of parameter values |
//! | `{ S[i] -> A[2i + 1] }` | a map; an entry of a tuple may be an expression |
//! | `{ S[i] : i < 0; T[0:9] }` | a union of pieces; `0:9` is a range with both ends |
//! | `{ [A[i] -> B[j]] }` | a set of pairs |
//! | `and`, `or`, `not`, `implies`, `exists a : …` | formulas |
//! | `<`, `<=`, `=`, `!=`, `>=`, `>`, and `<<`, `<<=`, `>>`, `>>=` | comparisons, and lexicographic ones of lists |
//! | `floor(i/2)`, `ceil(i/2)`, `i mod 2`, `min(i, j)`, `max(i, j)`, `i > 0 ? i : 0`, `2^70` | expressions |
//!
//! Reading works the set out, so it runs [within](crate::budget::within) a budget of its own, which grows with the
//! length of the text. A text that needs more is refused with a [`ParseError`].

mod entry;
mod error;
mod expression;
mod formula;
mod functions;
mod limits;
mod objects;
mod parser;
#[cfg(test)]
mod tests;
mod tokens;
mod tuples;
mod value;

pub use entry::{read_multi_union_pw_aff, read_object, read_sets};
use error::Parsed;
pub use error::{Located, ParseError};
pub use limits::{MAX_DIMENSIONS, MAX_NESTING};
pub use objects::Object;
pub use tokens::as_name;
pub(crate) use tokens::is_keyword;

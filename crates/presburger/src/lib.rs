//! Exact sets of integer points and relations between them, with symbolic parameters.
//!
//! ```
//! use presburger::Set;
//!
//! let evens: Set = "[n] -> { [i] : 0 <= i < n and i mod 2 = 0 }".parse()?;
//! let small: Set = "{ [i] : i < 10 }".parse()?;
//! let large_evens = evens.subtract(&small)?;
//! assert_eq!(large_evens.params()?.coalesce()?.to_string(), "[n] -> { : n >= 11 }");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Terms
//!
//! The names are those of [isl](https://libisl.sourceforge.io/), and so is the notation, which [`parse`] describes.
//!
//! | term | meaning |
//! | --- | --- |
//! | dimension | One coordinate of a point: `i` and `j` in `S[i, j]`. Dimensions are identified by position. |
//! | [`Space`] | The name and the shape that all points of a set share: `S[i, j]`. |
//! | parameter | An integer that is fixed but unknown: `n` in `[n] -> { … }`. Parameters are identified by name. |
//! | [`Aff`] | A quasi-affine expression: a sum of multiples of dimensions, parameters and floors of such sums. |
//! | basic set | The points that satisfy one conjunction of [`Constraint`]s. |
//! | local variable | A variable of a basic set that stands for a floor, such as `floor(i/2)` in `i mod 2 = 0`. |
//! | [`Set`] | A finite union of basic sets in one space. |
//! | [`Map`] | A relation: a set of pairs of points, from an input space to an output space. |
//! | [`UnionSet`], [`UnionMap`] | Sets, or maps, in several spaces. |
//! | [`Difference`] | A set or map with exceptions that are not yet subtracted. |
//! | [`PwAff`], [`PwMultiAff`] | A function whose value is one `Aff`, or several, on each of some disjoint sets. |
//! | [`PwQPolynomial`] | A function that is piecewise a polynomial in floors, as the size of a set is. |
//!
//! # What holds of every operation
//!
//! - A set with parameters is a family of sets, and an operation works on all of its members at once. The result has
//!   the parameters of all operands. [`Set::bind`] picks one member.
//! - Operands must lie in the same space, or the result is [`Error::SpaceMismatch`]. A space without a name differs
//!   from every named one. [`Set::with_space`] and [`Set::embed`] move a set to another space.
//! - The answer is exact, unless the operation says that it approximates. Where there is none, [`Error`] says why.
//! - No basic set of a set is empty, so [`Set::is_empty`] is free. None has a quantifier: projection turns what it
//!   cannot eliminate into local variables, so complementing, printing and counting need no further preparation.
//! - Work is unlimited unless the caller sets a [`budget`].
//! - Values are immutable, cheap to clone, `Send` and `Sync`.
//! - Only a mistake in the calling code panics: naming a dimension that does not exist, or an impossible divisor.

#![forbid(unsafe_code)]
#![warn(missing_docs, missing_debug_implementations)]

mod aff;
pub mod budget;
mod compiled;
mod count;
mod difference;
mod error;
mod farkas;
mod function;
mod int;
#[cfg(feature = "serde")]
mod int_serde;
mod map;
mod name;
mod optimum;
pub mod parse;
mod print;
mod program;
mod project;
mod scan;
mod set;
mod simplify;
mod solve;
mod solver;
mod space;
#[cfg(test)]
mod tests;
mod union;

pub use aff::{Aff, Atom, Bindings, Constraint};
pub use compiled::{CompiledAff, CompiledConjunction};
pub use count::{Axis, Count, PwQPolynomial, QPolynomial};
pub use difference::Difference;
pub use error::{Error, Result};
pub use farkas::Generator;
pub use function::{MultiPwAff, Piece, PwAff, PwMultiAff};
pub use int::Int;
pub use map::Map;
pub use name::Name;
pub use optimum::{Optimum, Point};
pub use parse::ParseError;
pub use print::Style;
pub use program::IntegerProgram;
pub use scan::{Ranking, Scan, Segment};
pub use set::Set;
pub use space::Space;
pub use union::{Part, Union, UnionMap, UnionSet};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

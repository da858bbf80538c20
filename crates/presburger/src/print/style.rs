//! The notations in which expressions and constraints can be written.

/// A notation for expressions and constraints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// What isl reads: `2i + floor(j/4) <= N and j mod 2 = 0`.
    Isl,
    /// For display, with mathematical signs: `2i + floor(j/4) ≤ N`.
    Math,
    /// C, given a macro `floord` that rounds a quotient down: `2 * i + floord(j, 4) <= N && j == 0`.
    C,
}

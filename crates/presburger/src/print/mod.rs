//! Sets and maps as text, the way a person would write them: `[N] -> { S[i, j] : 0 <= j <= i < N }`.

mod condition;
mod expression;
mod objects;
mod style;

pub use style::Style;

//! The schedule tree as an outline, with the verdicts on its loops and the steps that transform it.

pub(crate) mod compute;
pub(crate) mod figure;
pub(crate) mod folding;
pub(crate) mod optimiser;
pub(crate) mod plane;
pub(crate) mod queries;
mod rows;
pub(crate) mod settings;
#[cfg(test)]
mod tests;
pub(crate) mod totals;

//! The domain view, which draws each instance of a statement as a mark at the values of its iterators.
//!
//! The workers answer the queries in `compute` with the plain values of `data`. `assemble` joins their answers into one
//! `figure`, for the page and for export alike. `choices`, `list` and `motion` hold the logic of the page's controls.

pub(crate) mod assemble;
pub(crate) mod choices;
pub(crate) mod compute;
pub(crate) mod data;
pub(crate) mod figure;
pub(crate) mod filters;
pub(crate) mod list;
pub(crate) mod motion;
pub(crate) mod settings;
#[cfg(test)]
mod tests;

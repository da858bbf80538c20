//! The cache view's picture: a bar chart of the misses of each array, before and after the steps.

mod bars;
mod misses;
mod sheet;
#[cfg(test)]
mod tests;

pub(crate) use misses::Misses;
pub(crate) use sheet::CacheFigure;

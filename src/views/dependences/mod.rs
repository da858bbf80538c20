//! The statement dependence graph: statements inside their loops, with an edge wherever an instance of one must run before
//! an instance of another.

pub(crate) mod compute;
mod figure;
pub(crate) mod graph;
mod layout;
pub(crate) mod queries;
pub(crate) mod settings;
#[cfg(test)]
mod tests;

mod errors;
mod functions;
mod operations;
mod parameters;
mod pieces;
mod programs;
mod relations;
pub(crate) mod support;
mod wide;

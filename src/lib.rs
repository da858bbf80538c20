//! loopscope shows how loops run. A module imports only from those declared above it;
//! `docs/architecture.md` is the map.

mod source;

mod poly;

mod flow;

mod scop;

mod read;

mod figure;

mod draw;

mod query;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;

#[cfg(target_arch = "wasm32")]
pub mod web;

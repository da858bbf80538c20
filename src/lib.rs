//! loopscope shows how loops run. A module imports only from those declared above it;
//! `docs/architecture.md` is the map.

// Much that the page needs is of no use to the command line, so dead code is judged in the page's build, and in `cli`.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]

mod budget;
mod names;
mod source;

mod cfg;

mod scop;

mod read;

mod scene;

mod layout;

mod session;

mod analysis;

mod explain;

mod views;

mod document;

mod export;
mod report;

mod registry;

#[cfg(not(target_arch = "wasm32"))]
#[warn(dead_code, unused_imports)]
pub mod cli;

#[cfg(target_arch = "wasm32")]
pub mod web;

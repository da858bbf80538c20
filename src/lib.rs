//! loopscope shows how loops run. A module imports only from those declared above it, and `docs/architecture.md` is
//! the map.
//!
//! The command line and the page each use only a part of this library. A module that has code for just one of them
//! allows unused code in the other's build, and is checked for it in its own.

mod budget;
mod names;
mod operator;
mod source;

mod cfg;

mod ir;

mod scop;

mod read;

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod scene;

mod language;
mod layout;

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod session;

mod analysis;

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
mod explain;

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod views;

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod document;

mod export;
#[cfg_attr(target_arch = "wasm32", allow(dead_code))]
mod report;

#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]
mod registry;

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;

#[cfg(target_arch = "wasm32")]
pub mod web;

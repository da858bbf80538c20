//! The cost model of the optimiser: which loop runs innermost, which loops are unrolled into it, and how large tiles are.
//!
//! It knows a program only by how its accesses move with each loop ([`strides`]), and by which loops carry dependences.
//! From these, [`cycles`] estimates the time of an innermost loop, [`arrangement`] finds the cheapest legal order, and
//! [`tiles`] estimates the traffic between memory and a cache of a stated size. The figures serve to compare variants of
//! one nest, and are no prediction of seconds.

mod arrangement;
mod cycles;
mod strides;
mod tiles;

pub(super) use arrangement::{Arrangement, Arranger, Chain};
pub(crate) use strides::Stride;
pub(super) use strides::{Accesses, Walk};
pub(crate) use tiles::CACHE_BYTES;
pub(super) use tiles::{Ordered, Tiling, tiling};

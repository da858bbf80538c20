//! The misses of a simulated cache.

pub(crate) mod compute;
pub(crate) mod figure;

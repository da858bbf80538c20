//! The public JSON.

pub(crate) mod cfg;
pub(crate) mod dependences;
pub(crate) mod info;
pub(crate) mod order;
pub(crate) mod points;

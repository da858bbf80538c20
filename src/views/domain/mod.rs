//! The iteration domain.

pub(crate) mod compute;
pub(crate) mod figure;
pub(crate) mod settings;

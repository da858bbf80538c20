//! The bar that plays, steps and scrubs through the run. The other views show where it stands.

pub(crate) mod compute;
pub(crate) mod player;
pub(crate) mod settings;

//! The loops that run the schedule in effect.

pub(crate) mod compute;
pub(crate) mod figure;
pub(crate) mod markup;

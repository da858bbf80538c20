//! The cache.

mod failure;
mod memo;
mod query;
mod store;

pub(crate) use failure::{Failure, Origin, Result};
pub(crate) use query::{Lane, Query};
pub(crate) use store::{Depends, Input, Session};

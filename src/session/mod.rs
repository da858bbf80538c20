//! Answers questions about one input, and remembers the results for as long as they hold.
//!
//! A [`Session`] knows nothing of any particular question. The layers below it are ordinary functions that take a
//! session, read the input through it, and wrap their work in [`Session::cached`].

mod cache;
mod failure;
mod input;
mod query;
mod request;
mod state;

pub(crate) use failure::{Failure, Origin, Refusal, Result};
pub(crate) use input::{Input, Model, Reads, StandIn};
pub(crate) use query::{Lane, Query, Reply};
pub(crate) use request::{QueryState, RequestId, Status};
pub(crate) use state::Session;

//! A document in, figures and facts out, cached by what they depend on.

pub(crate) mod animation;
pub(crate) mod cache;
pub(crate) mod cfg;
mod diagnostics;
mod document;
pub(crate) mod domain;
pub(crate) mod export;
mod failure;
pub(crate) mod figures;
pub(crate) mod history;
pub(crate) mod info;
pub(crate) mod linking;
pub(crate) mod loops;
mod memo;
pub(crate) mod memory;
pub(crate) mod options;
pub(crate) mod order;
pub(crate) mod overview;
pub(crate) mod parameters;
pub(crate) mod playback;
pub(crate) mod points;
mod program;
pub(crate) mod registry;
pub(crate) mod schedule;
mod session;
pub(crate) mod standalone;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use document::{Document, ViewName};
pub(crate) use failure::{Failure, Origin, Result};
pub(crate) use session::{Depends, Input, Session};

/// Which worker answers a query in the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    /// Reading, projecting and laying out: quick, and never kept waiting by a proof.
    Picture,
    /// Whatever may take long. This worker is ended to cancel.
    Proof,
}

/// A question about a session's [`Input`]. The view settings and the selection that it needs are its own fields.
///
/// Questions and answers travel between threads as postcard bytes, which do not describe themselves: their types
/// cannot use serde's `flatten`, `tag`, `untagged` or `skip_serializing_if`, nor hold a `serde_json::Value`.
pub(crate) trait Query: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;

    const LANE: Lane;

    /// The page asks again when the query or this part of the input changes.
    const DEPENDS: Depends = Depends::Everything;

    fn answer(&self, session: &mut Session) -> Result<Self::Answer>;
}

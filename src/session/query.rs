//! A question that the page asks a worker.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Depends, Result, Session};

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

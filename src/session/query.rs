//! A question that the page asks a worker, and the worker's reply.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::failure::{Failure, Result};
use super::input::Reads;
use super::state::Session;

/// Which of the page's two workers answers a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    /// Reading, projecting and laying out. These are quick, and never wait for a proof.
    Picture,
    /// Whatever may take long, such as dependences. The page cancels such work by ending the worker.
    Proof,
}

/// A question about a session's input. Its fields are the view settings and the selection that the answer depends on.
///
/// Questions and answers travel between threads as postcard bytes, which do not describe themselves. So their types
/// cannot use serde's `flatten`, `tag`, `untagged` or `skip_serializing_if`, or hold a `serde_json::Value`.
pub(crate) trait Query: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    type Answer: Serialize + DeserializeOwned + 'static;

    const LANE: Lane;

    fn answer(&self, session: &Session) -> Result<Self::Answer>;

    /// Returns the answer together with the fields of the input that it depends on.
    fn reply(&self, session: &Session) -> Reply<Self::Answer> {
        let (outcome, reads) = session.recording(|| session.patiently(|| self.answer(session)));
        Reply { reads, outcome }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reply<A> {
    /// The outcome holds for every input that agrees in these fields with the one that was asked about.
    pub reads: Reads,
    pub outcome: Result<A>,
}

impl<A> Reply<A> {
    /// Stands in for a reply that did not arrive. Any change of the input is then worth another try.
    pub fn lost(failure: Failure) -> Reply<A> {
        Reply { reads: Reads::all(), outcome: Err(failure) }
    }
}

//! The questions behind "Why". `analysis` answers them.

use serde::{Deserialize, Serialize};

use crate::analysis::questions::{Inquiry, ListedAccess, accesses, inquiry};
use crate::scene::target::AccessName;
use crate::session::{Lane, Query, Result, Session};

/// Asks for the accesses to choose from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Accesses;

impl Query for Accesses {
    type Answer = Vec<ListedAccess>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<ListedAccess>> {
        accesses(session)
    }
}

/// Asks whether two accesses depend on each other, and why.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Why(pub [AccessName; 2]);

impl Query for Why {
    type Answer = Inquiry;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Inquiry> {
        inquiry(session, &self.0)
    }
}

/// Returns the pair to ask about first: a write and another access of its array, a read if possible.
pub(crate) fn first_question(accesses: &[ListedAccess]) -> Option<[AccessName; 2]> {
    let pairs =
        accesses.iter().filter(|it| it.writes).flat_map(|write| accesses.iter().map(move |other| (write, other)));
    let rank = |(write, other): &(&ListedAccess, &ListedAccess)| {
        (write.array != other.array, other.writes, write.text == other.text)
    };
    let pair = pairs.take(100_000).min_by_key(rank).or(accesses.first().zip(accesses.last()))?;
    Some([pair.0.name.clone(), pair.1.name.clone()])
}

//! The identities of statements, arrays, places, references and loops. Each has a type of its own, so that the compiler
//! rejects one where another is meant.

use index_vec::define_index_type;
use serde::{Deserialize, Serialize};

define_index_type! {
    /// A statement: its position in `Scop::statements`.
    pub(crate) struct StmtId = u32;
}

define_index_type! {
    /// An array or a scalar: its position in `Scop::arrays`.
    pub(crate) struct ArrayId = u32;
}

define_index_type! {
    /// A place in a schedule at which a statement runs: its position in `FlatSchedule::places`.
    pub(crate) struct PlaceId = u32;
}

define_index_type! {
    /// An array reference, numbered within one dependence analysis.
    pub(crate) struct RefId = u32;
}

/// The identity of a loop. It is unique within a schedule tree, and a loop keeps it when transformation steps move,
/// skew, shift or reverse the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LoopId {
    /// The number, in preorder, of the loop in the tree as it was read that this loop is or was made from.
    pub source: u32,
    /// Zero for that loop itself. The loops that steps make from it, such as its tile loop, count up from one.
    pub derived: u32,
}

//! The identities of statements, arrays, places, references and loops. Each has a type of its own, so that the compiler
//! rejects one where another is meant.

use index_vec::define_index_type;
use serde::{Deserialize, Serialize};

define_index_type! {
    /// Identifies a statement by its position in `Scop::statements`.
    pub(crate) struct StmtId = u32;
}

define_index_type! {
    /// Identifies an array or a scalar by its position in `Scop::arrays`.
    pub(crate) struct ArrayId = u32;
}

define_index_type! {
    /// Identifies a place at which a statement runs by its position in `FlatSchedule::places`.
    pub(crate) struct PlaceId = u32;
}

define_index_type! {
    /// Identifies an array reference. The numbers are valid only within one dependence analysis.
    pub(crate) struct RefId = u32;
}

/// The identity of a loop. It is unique within a schedule tree, and a loop keeps it when transformation steps move,
/// skew, shift or reverse the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct LoopId {
    /// The loop of the input that this loop is, or was made from. The input's loops are numbered in preorder.
    pub source: u32,
    /// This is zero for the input's loop itself. The loops that steps make from it, such as its tile loop, count up
    /// from one.
    pub derived: u32,
}

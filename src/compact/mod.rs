//! Collections and a sort that are compiled once. The standard ones are compiled anew for each type that they hold, some
//! 3 kB of the download each time.

mod hashed;
mod sort;
mod sorted;

pub(crate) use hashed::{CompactMap, CompactSet, Multiplicative};
pub(crate) use sort::CompactSort;
pub(crate) use sorted::SortedMap;

//! Schedule trees, as in Verdoolaege, Guelton, Grosser and Cohen, "Schedule Trees" (IMPACT 2014).

mod from_times;
mod loop_ids;
mod node;
mod print;
mod times;

pub(crate) use loop_ids::LoopIds;
pub(crate) use node::{Band, Form, Kind, Member, Tree};
#[cfg(test)]
pub(super) use times::padded;

//! The things that can be shown of a procedure. Each turns it into a sheet, and all sheets are laid out and painted alike.

pub(super) mod changes;
pub(crate) mod sets;
pub(super) mod ssa;
pub(super) mod trees;

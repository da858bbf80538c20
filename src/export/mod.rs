//! Views and documents as files.

pub(crate) mod animation;
pub(crate) mod figures;
pub(crate) mod file;
pub(crate) mod standalone;

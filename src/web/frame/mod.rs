//! All that surrounds the pictures: the header, the parameters and the panels' places.

mod export;
mod header;
mod layout;
mod parameters;
mod root;
mod share;

pub(crate) use root::{Root, RootProps};

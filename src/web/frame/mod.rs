//! All that surrounds the pictures: the header, the parameters and the panels' places.

mod export;
mod header;
mod layout;
mod notices;
mod parameters;
mod recent;
mod root;
mod share;

pub(crate) use root::{Root, RootProps};

//! All that surrounds the pictures: the header, the parameters and the panels' places.

mod exercise;
mod export;
mod header;
mod help;
mod layout;
mod notices;
mod parameters;
mod recent;
mod root;
mod setting;
mod share;

pub(crate) use root::{Root, RootProps};

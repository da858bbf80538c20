//! The panel of the domain view.

mod controls;
mod dependences;
mod dragging;
mod glide;
mod panel;
mod plot;

pub(crate) use panel::DomainPanel;

//! The control-flow panel: the picture, a card about the selected block, and outlines on request.

mod attention;
mod buttons;
mod card;
mod gallery;
mod outline;
mod panel;
mod toolbar;

pub(crate) use panel::CfgPanel;

//! The control-flow panel: the picture, with cards, lists and bars that appear as they are asked for.

mod attention;
mod buttons;
mod card;
mod gallery;
mod outline;
mod panel;
mod passes;
mod rounds;
mod table;
mod toolbar;
mod variable;

pub(crate) use panel::CfgPanel;

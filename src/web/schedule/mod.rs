//! The schedule panel: the outline, the verdict on the selected loop, and the steps.

mod badges;
mod matrices;
mod menu;
mod panel;
mod row;
mod script;
mod tree;

pub(crate) use panel::SchedulePanel;

//! The schedule panel: the outline, the verdict on the selected loop, and the steps.

mod dragging;
mod job;
mod matrices;
mod menu;
mod optimise;
mod panel;
mod reasoning;
mod row;
mod script;
mod tree;

pub(crate) use panel::SchedulePanel;

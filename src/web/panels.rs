//! Each view's panel.

use yew::prelude::*;

use super::source::SourcePanel;
use crate::views::ViewName;

pub(crate) fn title(view: ViewName) -> &'static str {
    match view {
        ViewName::Source => "Source",
        ViewName::Domain => "Iteration domain",
        ViewName::Dependences => "Dependence graph",
        ViewName::Schedule => "Schedule",
        ViewName::Cfg => "Control flow",
        ViewName::Memory => "Memory",
        ViewName::Code => "Code",
        ViewName::Cache => "Cache",
    }
}

/// One panel at a time has the playback bar, and `plays` says whether it is this one.
pub(crate) fn body(view: ViewName, plays: bool) -> Html {
    match view {
        ViewName::Source => html! { <SourcePanel /> },
        ViewName::Domain => html! { <super::domain::DomainPanel {plays} /> },
        ViewName::Dependences => html! { <super::dependences::DependencePanel /> },
        ViewName::Schedule => html! { <super::schedule::SchedulePanel /> },
        ViewName::Cfg => html! { <super::cfg::CfgPanel /> },
        ViewName::Memory => html! { <><super::memory::MemoryPanel />if plays { <super::playback::PlaybackBar /> }</> },
        ViewName::Code => html! { <super::code::CodePanel /> },
        ViewName::Cache => html! { <super::cache::CachePanel /> },
    }
}

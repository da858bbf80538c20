//! Each view's panel.

use yew::prelude::*;

use super::source::SourcePanel;
use crate::views::ViewName;

pub(crate) fn title(view: ViewName) -> &'static str {
    match view {
        ViewName::Source => "Source",
        ViewName::Domain => "Iteration domain",
        ViewName::Schedule => "Schedule",
        ViewName::Cfg => "Control flow",
        ViewName::Memory => "Memory",
        ViewName::Code => "Code",
        ViewName::Cache => "Cache",
    }
}

pub(crate) fn body(view: ViewName) -> Html {
    match view {
        ViewName::Source => html! { <SourcePanel /> },
        ViewName::Domain => html! { <super::domain::DomainPanel /> },
        ViewName::Schedule => html! { <super::schedule::SchedulePanel /> },
        ViewName::Cfg => html! { <super::cfg::CfgPanel /> },
        ViewName::Memory => html! { <super::memory::MemoryPanel /> },
        ViewName::Code => html! { <super::code::CodePanel /> },
        ViewName::Cache => html! { <super::cache::CachePanel /> },
    }
}

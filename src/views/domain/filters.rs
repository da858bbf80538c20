//! The choices that hide a part of the picture. The page shows each as a chip that undoes it.

use super::choices::{Choices, SelectedNode};
use super::settings::{ArrowSettings, DomainSettings};
use crate::analysis::domain_notes::Slice;
use crate::scene::target::Target;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filter {
    Node(SelectedNode),
    Slice(Slice),
    Array(String),
    Dependence(String),
    NoArrows,
}

pub(crate) fn filters(settings: &DomainSettings, choices: &Choices) -> Vec<Filter> {
    let ArrowSettings { kinds, array, matching, .. } = &settings.arrows;
    (choices.only_below.clone().map(Filter::Node).into_iter())
        .chain(choices.slices.iter().cloned().map(Filter::Slice))
        .chain(array.clone().map(Filter::Array))
        .chain(matching.clone().map(Filter::Dependence))
        .chain(kinds.is_empty().then_some(Filter::NoArrows))
        .collect()
}

impl Filter {
    pub fn label(&self) -> String {
        match self {
            Filter::Node(SelectedNode { first_loop: Some(name) }) => format!("Only loop {name}"),
            Filter::Node(_) => "Only the selected branch".into(),
            Filter::Slice(Slice { dimension, value }) => format!("Only {dimension} = {value}"),
            Filter::Array(name) => format!("Only arrows on {name}"),
            Filter::Dependence(line) => format!("Only {}", line.replace("->", "→")),
            Filter::NoArrows => "No arrows".into(),
        }
    }

    pub fn clear(&self, choices: &Choices, settings: &mut DomainSettings, selection: &mut Option<Target>) {
        match self {
            Filter::Node(_) => *selection = None,
            Filter::Slice(slice) => choices.set_slice(settings, &slice.dimension, None),
            Filter::Array(_) => settings.arrows.array = None,
            Filter::Dependence(_) => settings.arrows.matching = None,
            Filter::NoArrows => settings.arrows.kinds = ArrowSettings::default().kinds,
        }
    }
}

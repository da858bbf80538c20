//! The choices that hide a part of the picture. The page shows each as a chip that undoes it.

use itertools::Itertools;

use super::choices::{Choices, SelectedNode};
use super::settings::{ArrowSettings, DomainSettings};
use crate::analysis::domain_notes::Slice;
use crate::scene::target::Target;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Filter {
    Node(SelectedNode),
    Slices(Vec<Slice>),
    Array(String),
    Dependence(String),
    NoArrows,
}

pub(crate) fn filters(settings: &DomainSettings, choices: &Choices) -> Vec<Filter> {
    let ArrowSettings { kinds, array, matching, .. } = &settings.arrows;
    let slices_in_a_chip = if choices.has_many_slices() { choices.slices.len() } else { 1 };
    (choices.only_below.clone().map(Filter::Node).into_iter())
        .chain(choices.slices.chunks(slices_in_a_chip).map(|slices| Filter::Slices(slices.to_vec())))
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
            Filter::Slices(slices) => {
                format!(
                    "Only {}",
                    slices.iter().map(|Slice { dimension, value }| format!("{dimension} = {value}")).join(", ")
                )
            }
            Filter::Array(name) => format!("Only arrows on {name}"),
            Filter::Dependence(line) => format!("Only {}", line.replace("->", "→")),
            Filter::NoArrows => "No arrows".into(),
        }
    }

    pub fn clear(&self, choices: &Choices, settings: &mut DomainSettings, selection: &mut Option<Target>) {
        match self {
            Filter::Node(_) => *selection = None,
            Filter::Slices(slices) => {
                slices.iter().for_each(|slice| choices.set_slice(settings, &slice.dimension, None))
            }
            Filter::Array(_) => settings.arrows.array = None,
            Filter::Dependence(_) => settings.arrows.matching = None,
            Filter::NoArrows => settings.arrows.kinds = ArrowSettings::default().kinds,
        }
    }
}

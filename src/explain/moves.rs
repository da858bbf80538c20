//! The entries of a loop's menu, and the outcome of a search for steps, in words.

use itertools::Itertools;

use super::words::listed_in_full;
use crate::analysis::suggestions::{NestSuggestion, Suggestion};
use crate::scop::steps::{Goal, LoopName, Step};

/// Returns the label of `step` in the menu of the loop `subject`.
pub(crate) fn label(step: &Step, subject: &LoopName) -> String {
    match step {
        Step::Interchange(outer, inner) => {
            format!("Interchange with {}", if outer == subject { &inner.name } else { &outer.name })
        }
        Step::Reverse(_) => "Reverse".to_owned(),
        Step::Skew(_, by, _) => format!("Skew by {}", by.name),
        Step::Shift(moved, by) => format!("Shift {} by {by}", moved.statement.as_ref().unwrap_or(&moved.name)),
        Step::Tile(loops, _) => {
            format!("Tile {}", listed_in_full(&Vec::from_iter(loops.iter().map(|(tiled, _)| &tiled.name))))
        }
        Step::Fuse(..) => "Fuse with the next loop".to_owned(),
        Step::Distribute(..) => "Distribute".to_owned(),
        Step::Unroll(..) => "Unroll".to_owned(),
        Step::Jam(..) => "Unroll and jam".to_owned(),
        Step::Vectorise(_) => "Vectorise".to_owned(),
        Step::Matrix(_) | Step::Schedule(_) | Step::Reorder(_) | Step::Split(..) | Step::Reassociate => {
            step.to_string()
        }
    }
}

/// Says for each nest what the suggested steps achieve, or that none were found.
pub(crate) fn suggestion(Suggestion { goal, nests }: &Suggestion) -> String {
    let quality = match goal {
        Goal::Tileable => "tileable",
        Goal::Parallel => "parallel",
    };
    let sentence = |NestSuggestion { steps, loops, is_legal }: &NestSuggestion| {
        let names = loops.iter().map(|names| listed_in_full(names)).join("; ");
        match (&steps[..], &loops[..]) {
            _ if !is_legal => "The schedule is illegal, and no steps were found that mend it.".to_owned(),
            ([], []) => format!("No steps were found that make loops of this nest {quality}."),
            (_, []) => format!("Legal again, but no steps were found that make loops of this nest {quality}."),
            ([], _) => format!("Already {quality}: {names}. No steps were found that do better."),
            _ => format!("Now {quality}: {names}."),
        }
    };
    if nests.is_empty() { "There is no loop.".to_owned() } else { nests.iter().map(sentence).join(" ") }
}

//! Runs the search for steps on one nest, or on each nest in turn.

use serde::{Deserialize, Serialize};

use super::dependences::source_dependences;
use super::schedule::editor;
use crate::budget::{self, SEARCH};
use crate::scop::steps::{self, Editor, Goal, LoopName, Step};
use crate::session::{Result, Session};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Suggestion {
    pub goal: Goal,
    /// One for each nest that was searched, in the order in which their steps apply.
    pub nests: Vec<NestSuggestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NestSuggestion {
    /// Empty if nothing better than the nest as it stands was found.
    pub steps: Vec<Step>,
    /// The names of the runs of loops that meet the goal after the steps. Empty if none does.
    pub loops: Vec<Vec<String>>,
    /// Whether the nest's schedule is legal after the steps.
    pub is_legal: bool,
}

impl Suggestion {
    pub fn steps(&self) -> Vec<Step> {
        self.nests.iter().flat_map(|nest| nest.steps.iter().cloned()).collect()
    }
}

/// Searches the nest whose outermost loop is `nest`, or else every outermost loop's.
pub(crate) fn suggest(session: &Session, nest: Option<&LoopName>, goal: Goal) -> Result<Suggestion> {
    let (source, start) = (source_dependences(session)?, editor(session)?);
    let (mut editor, original) = (Editor::clone(&start), &start.order);
    let outermost = match nest {
        Some(name) => vec![steps::resolve(&start.scop, original, name)?],
        None => original.loops.values().filter(|each| each.depth == 0).map(|each| each.id).collect(),
    };
    budget::within(SEARCH, || {
        let mut nests = Vec::new();
        for id in outermost.into_iter().filter(|&id| original.inside(id).next().is_some()) {
            let outcome = steps::suggest(&source, editor.clone(), id, goal)?;
            outcome.steps.iter().try_for_each(|step| editor.apply(step))?;
            nests.push(NestSuggestion { steps: outcome.steps, loops: outcome.loops, is_legal: outcome.is_legal });
        }
        Ok(Suggestion { goal, nests })
    })
}

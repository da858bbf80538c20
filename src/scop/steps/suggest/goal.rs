//! Runs the search for one goal and describes its result.

use serde::{Deserialize, Serialize};

use super::search::Search;
use crate::scop::LoopId;
use crate::scop::deps::Dependences;
use crate::scop::steps::plan::{LoopPosition, Plan, Result};
use crate::scop::steps::{Editor, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Goal {
    Tileable,
    Parallel,
}

/// The result of a search.
pub(crate) struct Outcome {
    /// The steps to append. There are none if the nest is already as good as any that was found.
    pub steps: Vec<Step>,
    /// The names of the loops that can then be tiled together, or that are then parallel. It is empty if the goal was
    /// not reached.
    pub loops: Vec<Vec<String>>,
    /// Whether the schedule is legal after the steps.
    pub is_legal: bool,
}

/// Searches for steps on the nest that starts at the loop `id` of the editor's schedule. `source` holds the dependences
/// of the original program.
pub(crate) fn suggest(source: &Dependences, editor: Editor, id: LoopId, goal: Goal) -> Result<Outcome> {
    let search = Search::new(source, &editor.order, id)?;
    let nest = LoopPosition { statement: search.statements[0], depth: search.depth };
    let start = Plan::new(editor);
    let best = match goal {
        Goal::Tileable => search.make_tileable(start, nest)?,
        Goal::Parallel => search.expose_parallelism(start, nest)?,
    };
    let reached = match goal {
        Goal::Tileable => search.bands(&best)?,
        Goal::Parallel => search.parallel_loops(&best)?,
    };
    let names = |ids: &Vec<LoopId>| Vec::from_iter(ids.iter().map(|&id| best.schedule().loops[&id].name.clone()));
    let mut loops = Vec::from_iter(reached.iter().flatten().filter(|ids| !ids.is_empty()).map(names));
    loops.dedup();
    Ok(Outcome { is_legal: reached.is_some(), loops, steps: best.steps })
}

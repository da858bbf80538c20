//! The exercise that a document sets, and what the page holds back until it is answered.

use serde::{Deserialize, Serialize};

use crate::analysis::domain_notes::PairRole;
use crate::analysis::exercise::{Goal, Task};
use crate::cfg::{BlockId, EdgeId};
use crate::scene::target::Target;
use crate::scop::deps::Pair;
use crate::views::ViewName;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Exercise {
    /// It is kept as text, so that one which does not parse can be reported.
    pub task: String,
    /// The lecturer's own words, which follow the question.
    pub question: String,
    /// The prediction that the student has typed.
    pub answer: String,
    /// The student has answered rightly, or has given up.
    pub is_revealed: bool,
    pub has_given_up: bool,
}

/// The counterexample to a wrong answer, as a picture shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Evidence {
    Pair(PairRole, Box<Pair>),
    /// The dependences show that one which was claimed is not among them.
    Arrows,
    /// An instance, an element or a loop is selected.
    Selection(Target),
    Misses,
    Path {
        edges: Vec<EdgeId>,
        marked: Vec<BlockId>,
    },
}

impl Exercise {
    pub fn task(&self) -> Option<Task> {
        Task::parse(&self.task)
    }

    /// Returns the views that a figure shows once the answer is known, unless its host names others.
    pub fn usual_views(&self) -> &'static [ViewName] {
        use ViewName::{Cache, Cfg, Code, Domain, Schedule, Source};
        match self.task() {
            Some(task) if task.is_about_graph() => &[Cfg],
            Some(Task::Reach(Goal::Misses(_))) => &[Cache, Source, Schedule],
            Some(Task::Rewrite(_)) if self.has_given_up => &[Domain, Source, Schedule, Code],
            Some(Task::Rewrite(_)) => &[Domain, Source],
            _ => &[Domain, Source, Schedule],
        }
    }

    /// Returns the views that do not give the answer away. The one for the counterexample comes first.
    pub fn harmless_views(&self, evidence: Option<&Evidence>, has_erred: bool) -> &'static [ViewName] {
        use ViewName::{Cache, Cfg, Domain, Schedule, Source};
        match self.task() {
            None => &[Source],
            Some(task) if task.is_about_graph() => &[Cfg],
            // The marks could simply be counted.
            Some(Task::Instances(_)) if !has_erred => &[Source],
            Some(Task::Instances(_) | Task::Rewrite(_)) => &[Domain, Source],
            Some(_) if evidence == Some(&Evidence::Misses) => &[Cache, Source, Schedule],
            Some(_) => &[Domain, Source, Schedule],
        }
    }
}

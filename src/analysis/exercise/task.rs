//! The tasks, and how they are written. Links and pages store that text, so it must keep its meaning.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scop::deps::{DependenceKind, Parallelism};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Task {
    /// The answer is the script.
    Reach(Goal),
    /// It names a loop as a script does.
    Verdict(String),
    Distances(DependenceKind),
    /// The statement need not be named if there is only one.
    Instances(Option<String>),
    Dominators(String),
    Live {
        block: String,
        is_at_end: bool,
    },
    /// The answer is a program that computes the same.
    Rewrite(Aim),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Goal {
    ParallelOuter,
    ParallelInner,
    Tileable,
    /// There must be fewer misses than this.
    Misses(u64),
}

/// What a rewritten program has to achieve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    Any,
    Goal(Goal),
    /// It must write the elements in the order that this script gives.
    Steps(String),
}

/// The answers to [`Task::Verdict`].
pub(crate) const VERDICTS: [(Parallelism, &str); 4] = [
    (Parallelism::Parallel, "parallel"),
    (Parallelism::Private, "private"),
    (Parallelism::Reduction, "reduction"),
    (Parallelism::Sequential, "sequential"),
];

const KINDS: [(DependenceKind, &str); 4] = [
    (DependenceKind::Flow, "flow"),
    (DependenceKind::Raw, "true"),
    (DependenceKind::War, "anti"),
    (DependenceKind::Waw, "output"),
];

fn first_word(text: &str) -> (&str, &str) {
    text.trim().split_once(char::is_whitespace).map_or((text.trim(), ""), |(word, rest)| (word, rest.trim()))
}

impl Goal {
    fn parse(text: &str) -> Option<Goal> {
        Some(match first_word(text) {
            ("parallel-outer", "") => Goal::ParallelOuter,
            ("parallel-inner", "") => Goal::ParallelInner,
            ("tileable", "") => Goal::Tileable,
            ("misses", bound) => Goal::Misses(bound.parse().ok()?),
            _ => return None,
        })
    }
}

impl Task {
    pub fn parse(text: &str) -> Option<Task> {
        Some(match first_word(text) {
            ("distances", "") => Task::Distances(DependenceKind::Flow),
            ("distances", word) => Task::Distances(KINDS.iter().find(|(_, name)| *name == word)?.0),
            ("instances", name) => Task::Instances((!name.is_empty()).then(|| name.into())),
            ("rewrite", "") => Task::Rewrite(Aim::Any),
            ("rewrite", aim) => Task::Rewrite(Goal::parse(aim).map_or_else(|| Aim::Steps(aim.into()), Aim::Goal)),
            (_, "") | ("misses", _) => Task::Reach(Goal::parse(text)?),
            ("verdict", name) => Task::Verdict(name.into()),
            ("dominators", block) => Task::Dominators(block.into()),
            (word @ ("live-in" | "live-out"), block) => {
                Task::Live { block: block.into(), is_at_end: word == "live-out" }
            }
            _ => return None,
        })
    }

    pub fn is_about_graph(&self) -> bool {
        matches!(self, Task::Dominators(_) | Task::Live { .. })
    }

    /// Tells whether the answer depends on the sliders, which then belong to the question.
    pub fn depends_on_size(&self) -> bool {
        matches!(self, Task::Instances(_) | Task::Reach(Goal::Misses(_)) | Task::Rewrite(Aim::Goal(Goal::Misses(_))))
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Goal::ParallelOuter => out.write_str("parallel-outer"),
            Goal::ParallelInner => out.write_str("parallel-inner"),
            Goal::Tileable => out.write_str("tileable"),
            Goal::Misses(bound) => write!(out, "misses {bound}"),
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Task::Reach(goal) => goal.fmt(out),
            Task::Verdict(name) => write!(out, "verdict {name}"),
            Task::Distances(kind) => {
                write!(out, "distances {}", KINDS.iter().find(|(it, _)| it == kind).map_or("", |(_, name)| name))
            }
            Task::Instances(None) => out.write_str("instances"),
            Task::Instances(Some(name)) => write!(out, "instances {name}"),
            Task::Dominators(block) => write!(out, "dominators {block}"),
            Task::Live { block, is_at_end } => write!(out, "live-{} {block}", if *is_at_end { "out" } else { "in" }),
            Task::Rewrite(Aim::Any) => out.write_str("rewrite"),
            Task::Rewrite(Aim::Goal(goal)) => write!(out, "rewrite {goal}"),
            Task::Rewrite(Aim::Steps(steps)) => write!(out, "rewrite {steps}"),
        }
    }
}

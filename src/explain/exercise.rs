//! The questions of exercises, and what is said of an answer.

use itertools::Itertools;

use super::memory::bytes;
use super::pairs::need;
use super::questions::book_word;
use super::words::{listed, listed_in_full, number};
use super::{equivalence, legality, loops};
use crate::analysis::equivalence::OtherOrder;
use crate::analysis::exercise::{Aim, Goal, Mistake, Outcome, Path, Subject, Task, Unreadable};
use crate::analysis::legality::LegalityVerdict;
use crate::scop::deps::{Pair, Parallelism};

pub(crate) const TASKS: &str = "parallel-outer, parallel-inner, tileable, misses 500, verdict j, distances, instances S, \
    dominators B3, live-in B3, live-out B3 or rewrite";

fn at(values: &[(String, i64)]) -> String {
    let each = values.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
    if each.is_empty() { each } else { format!(" at {each}") }
}

fn goal(goal: Goal, subject: &Subject) -> String {
    match goal {
        Goal::ParallelOuter => "the outermost loop is parallel".into(),
        Goal::ParallelInner => "the innermost loop is parallel".into(),
        Goal::Tileable => "the whole nest is tileable".into(),
        Goal::Misses(bound) => {
            let cache = subject.cache.as_ref().map_or(String::new(), |model| {
                let (lines, line) = (model.geometry.lines, model.geometry.line_bytes);
                format!(", in a cache of {lines} lines of {}", bytes(line.into()))
            });
            format!("there are fewer than {} misses{}{cache}", number(bound as f64), at(&subject.values))
        }
    }
}

pub(crate) fn question(task: &Task, subject: &Subject) -> String {
    let name = &subject.name;
    match task {
        Task::Reach(wanted) => format!("Find legal steps after which {}.", goal(*wanted, subject)),
        Task::Verdict(address) => format!("What is the verdict on loop {address}?"),
        Task::Distances(kind) => {
            format!("What are the distance vectors of the {} dependences that the loops carry?", book_word(*kind))
        }
        Task::Instances(_) => format!("How many instances does {name} have{}?", at(&subject.values)),
        Task::Dominators(_) => format!("Which blocks dominate {name}?"),
        Task::Live { is_at_end, .. } => {
            format!("Which variables are live at the {} of {name}?", if *is_at_end { "end" } else { "start" })
        }
        Task::Rewrite(Aim::Any) => "Rewrite the program, so that it still computes the same.".into(),
        Task::Rewrite(Aim::Goal(wanted)) => format!("Rewrite the program by hand, so that {}.", goal(*wanted, subject)),
        Task::Rewrite(Aim::Steps(script)) => format!("Rewrite the program by hand, as “{script}” would transform it."),
    }
}

/// Returns an answer of the right form, unless the form is plain from the question.
pub(crate) fn form(task: &Task) -> &'static str {
    match task {
        Task::Distances(_) => "(2, -3) (0, +), or none",
        Task::Instances(_) => "a number",
        Task::Dominators(_) => "names of blocks",
        Task::Live { .. } => "names, or none",
        _ => "",
    }
}

pub(crate) fn verdict_choice(verdict: Parallelism) -> &'static str {
    match verdict {
        Parallelism::Parallel => "parallel",
        Parallelism::Private => "parallel with private variables",
        Parallelism::Reduction => "reduction",
        Parallelism::Sequential => "sequential",
        Parallelism::Unknown => "unknown",
    }
}

pub(crate) fn solution(task: &Task, solution: Option<&str>) -> String {
    match (solution, task) {
        (Some(solution), _) => format!("The answer is {solution}."),
        (None, Task::Rewrite(_)) => "Transform the loops in the schedule, and the Code view writes them out.".into(),
        (None, _) => {
            "The verdicts and the arrows are back. Optimise, and the suggestions in a loop's ⋯ menu, find steps.".into()
        }
    }
}

/// `answer` is the text in which an error in a rewritten program lies.
pub(crate) fn feedback(outcome: &Outcome, answer: &str) -> String {
    match outcome {
        Outcome::Right => String::new(),
        Outcome::Equivalent(comparison) => equivalence::sentences(comparison).join(" "),
        Outcome::Wrong(wrong) => mistake(wrong, answer),
        Outcome::Unreadable(Unreadable::NoVerdict) => "Choose one of the verdicts.".into(),
        Outcome::Unreadable(Unreadable::NoNumber) => "Give a whole number.".into(),
        Outcome::Unreadable(Unreadable::NoVector(text)) => {
            let start = if text.is_empty() { String::new() } else { format!("“{text}” is not a vector. ") };
            format!(
                "{start}Write vectors such as (2, -3), with +, -, 0+, 0- or * for a distance that varies, or write none."
            )
        }
        Outcome::Unreadable(Unreadable::NoBlock { name, blocks }) => {
            format!("There is no block {name}. The blocks are {}.", listed(blocks))
        }
        Outcome::Unreadable(Unreadable::NoVariable { name, variables }) => {
            format!(
                "{name} is not among the variables that count here, which are {}.",
                listed_in_full(&variables[..variables.len().min(20)])
            )
        }
        Outcome::Unreadable(Unreadable::Program(error)) => {
            let (line, column) = error.span.line_and_column(answer);
            format!("Line {line}, column {column}: {}", error.message)
        }
        Outcome::Unreadable(Unreadable::Unchanged) => "This is still a copy of the original.".into(),
    }
}

fn way(path: &Path) -> String {
    path.blocks.iter().map(|(_, name)| name).join(" → ")
}

fn for_example(pair: &Option<Pair>) -> String {
    pair.as_ref().map_or(String::new(), |pair| format!(": {}", need(pair)))
}

fn mistake(mistake: &Mistake, answer: &str) -> String {
    match mistake {
        Mistake::Illegal(verdict @ LegalityVerdict::Illegal(_)) => {
            let verb = if legality::headline(verdict) == "illegal" { "are" } else { "may be" };
            format!("The steps {verb} illegal: {}", legality::badge(verdict).reason)
        }
        Mistake::Illegal(verdict) => format!("{} Here the result must stay the same.", legality::badge(verdict).reason),
        Mistake::Parallelism { verdict, pair } => match verdict.parallelism {
            Parallelism::Parallel => format!("Look for an arrow that loop {} carries: there is none.", verdict.name),
            Parallelism::Sequential | Parallelism::Unknown => {
                format!("Loop {} carries a dependence that nothing removes{}.", verdict.name, for_example(pair))
            }
            Parallelism::Private => format!(
                "Loop {} carries a dependence{}. But each iteration writes {} before it reads it.",
                verdict.name,
                for_example(pair),
                listed(&verdict.private)
            ),
            Parallelism::Reduction => format!(
                "Loop {} carries a dependence{}. The iterations only accumulate there.",
                verdict.name,
                for_example(pair)
            ),
        },
        Mistake::NotTileable { verdict, .. } => loops::tiling(verdict).map(|badge| badge.reason).unwrap_or_default(),
        Mistake::TooManyMisses { misses, worst_array, its_misses } => {
            format!(
                "There are {} misses, of which {worst_array} has {}.",
                number(*misses as f64),
                number(*its_misses as f64)
            )
        }
        Mistake::MissingDistance(pair) => format!("No vector of yours is that of this pair: {}.", need(pair)),
        Mistake::ExtraDistance { distance, pair: Some(Pair { source, sink, .. }) } => {
            format!(
                "{source} and {sink} lie {distance} apart, but have no such dependence, and nor does any other pair."
            )
        }
        Mistake::ExtraDistance { distance, pair: None } => format!(
            "No instance runs {distance} after another. A vector has an entry for each loop around both ends, and the first that is not 0 is positive."
        ),
        Mistake::VagueDistance { distance, pair } => {
            format!("{distance} allows more distances than there are. Measure this pair{}.", for_example(pair))
        }
        Mistake::TooFewInstances { claimed, beyond } => {
            format!("There are more: after {} instances, {beyond} has yet to run.", number(*claimed as f64))
        }
        Mistake::TooManyInstances { claimed, last: Some(last) } => {
            format!("There are fewer than {}: the domain ends with {last}.", number(*claimed as f64))
        }
        Mistake::TooManyInstances { .. } => "The statement never runs.".into(),
        Mistake::NoDominator { claimed, path } => {
            format!("The path {} gets there without passing {claimed}.", way(path))
        }
        Mistake::MissingDominator { dominator: (_, name), path } => {
            format!("The path {} passes {name}, and no path gets around that.", way(path))
        }
        Mistake::MissingVariable { name, path } => {
            format!("{name} is missing: along {} it is read before it is assigned.", way(path))
        }
        Mistake::DeadVariable { name, path, is_assigned } => {
            let end = if *is_assigned { "it is assigned first" } else { "it is not read" };
            format!("No path reads the present value of {name}. Along {}, for example, {end}.", way(path))
        }
        Mistake::Different(comparison) => equivalence::in_full(comparison, answer),
        Mistake::OtherOrder(OtherOrder { values, position, elements }) => {
            let [wanted, written] =
                elements.each_ref().map(|it| it.as_ref().map_or("nothing".into(), equivalence::element));
            let values = at(&Vec::from_iter(values.clone()));
            format!(
                "The results agree, but not the order. Write number {}{values} should go to {wanted}, and goes to {written}.",
                position + 1
            )
        }
    }
}

//! The answer to whether one access depends on another, and the books' words for dependences.

use super::pairs::need;
use crate::analysis::questions::{ListedAccess, Outcome, Solution};
use crate::scop::deps::{DependenceKind, Distance};

/// A flow dependence is a true one whose value is not overwritten on the way.
pub(crate) fn book_word(kind: DependenceKind) -> &'static str {
    match kind {
        DependenceKind::Flow => "flow",
        DependenceKind::Raw => "true",
        DependenceKind::War => "anti",
        DependenceKind::Waw => "output",
    }
}

pub(crate) fn level(distance: &Distance) -> String {
    distance.level().map_or("loop-independent".into(), |level| format!("level {level}"))
}

pub(crate) fn access(access: &ListedAccess) -> String {
    format!("{} {} {}", access.name.statement, if access.writes { "writes" } else { "reads" }, access.text)
}

/// Returns a heading in a few words, and sentences that give the solutions or the reason that there is none.
pub(crate) fn outcome(outcome: &Outcome) -> (&'static str, Vec<String>) {
    let reason = match outcome {
        Outcome::Solutions(all) => {
            let is_certain = all.iter().any(|solution| !solution.pair.may);
            return (if is_certain { "dependent" } else { "may depend" }, all.iter().map(solution).collect());
        }
        Outcome::DifferentArrays => "They name different variables, which are taken not to overlap.".into(),
        Outcome::OnlyReads => "Both only read, so their order does not matter.".into(),
        Outcome::Constants { equation } => format!("The subscripts always differ: {equation} is false (the ZIV test)."),
        Outcome::Gcd { equation, divisor, constant } => format!(
            "The GCD test: in {equation} the coefficients have the common divisor {divisor}, which does not divide the \
             constant {constant}. So there is no integer solution."
        ),
        Outcome::Range { equation, least, greatest } => {
            let range = match (least, greatest) {
                (Some(least), Some(greatest)) => format!("lies between {least} and {greatest}"),
                (Some(least), None) => format!("is at least {least}"),
                (None, greatest) => format!("is at most {}", greatest.clone().unwrap_or_default()),
            };
            format!(
                "The bounds test (Banerjee's): within the loops, the left side of {equation} minus the right side {range}, so it is never 0."
            )
        }
        Outcome::Coupled => "Each equation can be solved alone, but no integers solve all of them at once.".into(),
        Outcome::Bounds => "The equations have integer solutions, but none within the bounds.".into(),
        Outcome::SameInstance => {
            "They meet only within one instance of the statement, and no loop carries that.".into()
        }
        Outcome::Excused => "No solution makes two instances share memory: each has its own copy or its own elements, \
            or a pragma promises that they are independent."
            .into(),
    };
    ("independent", vec![reason])
}

fn solution(Solution { pair, distance, values }: &Solution) -> String {
    let start = if values.is_empty() { String::new() } else { format!("{values} is a solution: ") };
    let vector =
        if distance.is_empty() { String::new() } else { format!(", distance {distance}, {}", level(distance)) };
    let article = if pair.kind == DependenceKind::Raw { "a" } else { "an" };
    format!("{start}{}. That is {article} {} dependence{vector}.", need(pair), book_word(pair.kind))
}

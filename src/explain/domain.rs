//! The words in and around a picture of the iteration domain.

use itertools::Itertools;

use super::words::{instance, instances, listed, number};
use super::{failure, pairs};
use crate::analysis::domain_notes::{Caption, LoopExpression, Note, Overlay, PairRole};
use crate::analysis::relations::RelationKind;
use crate::scop::deps::{DependenceKind, Distance, Pair};
use crate::session::{Failure, Refusal, StandIn};

/// Returns a note as a sentence. The notes that stand in place of a picture are phrases instead.
pub(crate) fn note(note: &Note) -> String {
    match note {
        Note::NoStatements => "no statements".into(),
        Note::OnlyBookkeeping => "no statements but pet's bookkeeping, which is hidden".into(),
        Note::NoInstances { values } if values.is_empty() => "no instances".into(),
        Note::NoInstances { values } => {
            format!("no instances at {}", values.iter().map(|(name, value)| format!("{name} = {value}")).join(", "))
        }
        Note::EmptyStatements(names) => format!("No instances of {}.", listed(names)),
        Note::TooManyStatements { shown } => {
            format!("Only the first {shown} statements; select a part of the schedule for others.")
        }
        Note::Scaled(stand_ins) => {
            let each = |StandIn { name, written, value }: &StandIn| match *name == written.to_string() {
                true => format!("{value} in place of {name}"),
                false => format!("{name} = {value} in place of {written}"),
            };
            format!(
                "Drawn with {}; the schedule has the verdicts and counts of the program as written.",
                listed(&stand_ins.iter().map(each).collect_vec())
            )
        }
        Note::SmallTiles(tilings) => super::optimiser::small_tiles(tilings),
        Note::OneNestOf(count) => format!("One of {count} nests."),
        Note::SolidTiles => "Tiles hide the points behind them.".into(),
        Note::NoFlow => "No value flows, so the anti and output dependences are drawn.".into(),
        Note::Sliced(slices) => {
            let slices = slices.iter().map(|slice| format!("{} = {}", slice.dimension, slice.value)).join(", ");
            format!("Only the slice {slices}.")
        }
        Note::LoopMeaning { name, expressions } => {
            format!("Loop {name} runs over {}.", listed(&expressions.iter().map(loop_expression).collect_vec()))
        }
        Note::Unbounded(axes) => format!("Clipped: the domain is unbounded along {}.", listed(axes)),
        Note::TooFar(axis) => format!("Clipped: {axis} goes beyond 61 bits."),
        Note::Binned(sizes) => {
            let size = |bins: &Vec<i64>| bins.iter().map(|&bin| number(bin as f64)).join(" × ");
            format!("Binned: a cell covers {} values.", listed(&sizes.iter().map(size).collect_vec()))
        }
        Note::BesideTheBox(names) => format!("Beside the box, for lack of an axis: {}.", statements(names)),
        Note::Bounds { statements: names, constraints } => format!("{}: {constraints}.", statements(names)),
        &Note::Projected { ref statements, least, most, ref along } => {
            let count =
                if least == most { instances(most) } else { format!("{} to {}", number(least), instances(most)) };
            format!("Each mark{} stands for {count}{}.", of_statements(statements.as_deref()), along_dimensions(along))
        }
        Note::IntricateOutlines(names) => {
            let names = names.iter().map(|name| if name.is_empty() { "the set" } else { name }).collect_vec();
            format!("The outline of {} is too intricate to draw.", listed(&names))
        }
        Note::IntricateTiles => "The tiles are too intricate to draw.".into(),
        Note::TooManyTiles => "Tiles are not drawn at this size.".into(),
        Note::HiddenTiles(loops) => format!("The tiles of {} lie behind one another.", listed(loops)),
        Note::TimeInPhases(phases) => format!("Time is cut into {phases} phases."),
        Note::ColourOfFirstInstance => "A mark has the colour of its first instance.".into(),
        Note::MayArrows => "Thin arrows may exist, depending on data.".into(),
        Note::UnreadableArrows => "Arrows are drawn only into typical points: hover any other for its own.".into(),
        Note::TooManyArrows { limit } => {
            format!(
                "Over {} arrows, so only typical ones are drawn: hover an instance for its own.",
                number(*limit as f64)
            )
        }
        Note::ArrowsBetweenPlotsHidden => "Hover an instance for arrows between plots.".into(),
        Note::HiddenArrows(dimensions) => format!("Arrows along {} lie behind the marks.", listed(dimensions)),
        Note::Failed(overlay, failure) => failed(*overlay, failure),
    }
}

fn loop_expression(LoopExpression { statement, expression }: &LoopExpression) -> String {
    match statement {
        Some(statement) => format!("{expression} for {statement}"),
        None => expression.clone(),
    }
}

fn failed(overlay: Overlay, failure: &Failure) -> String {
    let missing = match overlay {
        Overlay::Playback => "playback",
        Overlay::ColoursByTime => "colours by time",
        Overlay::Selection => "marks for the selection",
        Overlay::Arrows => "arrows",
    };
    match failure {
        // The sentence for these refusals already says what is missing.
        Failure::Refused(Refusal::AccessesPartial | Refusal::AccessesAbsent) if overlay == Overlay::Arrows => {
            failure::sentence(failure)
        }
        Failure::Refused(Refusal::NoSuchArray(_)) => format!("No {missing}: there is no such array."),
        Failure::Unknown => format!("No {missing}: the work budget ran out."),
        _ => format!("No {missing}: {}.", failure.to_string().trim_end_matches('.')),
    }
}

/// Returns what to call a statement. The one of a bare set such as `{ [i] : 0 <= i < 4 }` has no name.
pub(crate) fn statement(name: &str) -> &str {
    if name.is_empty() { "set" } else { name }
}

fn statements(names: &[String]) -> String {
    listed(&names.iter().map(|name| statement(name)).collect_vec())
}

fn of_statements(names: Option<&[String]>) -> String {
    names.map(|names| format!(" of {}", statements(names))).unwrap_or_default()
}

fn along_dimensions(names: &[String]) -> String {
    if names.is_empty() { String::new() } else { format!(", along {}", listed(names)) }
}

/// What a shade of the count scale applies to.
pub(crate) enum Counted {
    Mark,
    Bin,
}

/// Returns the label at the strong end of the count scale, such as "12 instances of S at a mark, along k". `statements`
/// and `along` are as in [`Note::Projected`].
pub(crate) fn count_scale(most: f64, statements: Option<&[String]>, counted: Counted, along: &[String]) -> String {
    let unit = match counted {
        Counted::Mark => "at a mark",
        Counted::Bin => "in a cell",
    };
    format!("{} instances{} {unit}{}", number(most), of_statements(statements), along_dimensions(along))
}

pub(crate) fn caption(caption: Caption) -> &'static str {
    match caption {
        Caption::OriginalIterators => "original iterators",
        Caption::NewLoops => "new loops",
        Caption::ScheduleLoops => "loops of the schedule",
    }
}

pub(crate) fn arrow_meaning(kind: RelationKind) -> &'static str {
    match kind {
        RelationKind::Dependence(DependenceKind::Flow) => "flow of a value",
        RelationKind::Dependence(DependenceKind::Raw) => "read after write",
        RelationKind::Dependence(DependenceKind::War) => "write after read",
        RelationKind::Dependence(DependenceKind::Waw) => "write after write",
        RelationKind::Map => "maps to",
    }
}

/// The size of one half of a dependence cone.
#[derive(Clone, Copy)]
pub(crate) enum ConeSize {
    Exactly(usize),
    AtLeast(usize),
}

/// Describes the half of a cone that lies before the selected instance. `kinds` are those of the picture's arrows.
pub(crate) fn needs(size: ConeSize, kinds: &[RelationKind]) -> String {
    cone_half(if kinds.contains(&RelationKind::Map) { "reached from" } else { "needs" }, size)
}

/// Describes the half of a cone that lies after the selected instance.
pub(crate) fn needed_by(size: ConeSize, kinds: &[RelationKind]) -> String {
    cone_half(if kinds.contains(&RelationKind::Map) { "leads to" } else { "needed by" }, size)
}

fn cone_half(verb: &str, size: ConeSize) -> String {
    match size {
        ConeSize::Exactly(count) => format!("{verb} {}", number(count as f64)),
        ConeSize::AtLeast(count) => format!("{verb} {} or more (only these are marked)", number(count as f64)),
    }
}

/// Says why a pair is singled out, and admits it if the picture has no arrow for it.
pub(crate) fn example_pair(role: PairRole, pair: &Pair, arrows_drawn: usize) -> String {
    let start = match role {
        PairRole::Violated => "Out of order",
        PairRole::Asked => "A solution",
        PairRole::Carried => "The loop carries this",
        PairRole::Counterexample => "A counterexample",
        PairRole::Unrelated => "No such dependence",
    };
    let end = if arrows_drawn == 0 { " That pair is not in this picture." } else { "" };
    let what =
        if role == PairRole::Unrelated { format!("{} and {}", pair.source, pair.sink) } else { pairs::need(pair) };
    format!("{start}: {what}.{end}")
}

/// Names the first of the `count` instances at a mark.
pub(crate) fn first_instance(statement: &str, point: &[i64], count: f64) -> String {
    format!("{}{}", if count > 1.0 { "a click selects " } else { "" }, instance(statement, point))
}

/// Says when an instance runs. `index` counts from 0.
pub(crate) fn step(index: u64, steps: u64) -> String {
    format!("tick {} of {}", number(index as f64 + 1.0), number(steps as f64))
}

/// Returns a dependence as one line, such as `flow A S0 -> S1 (1, 0)`. Links and the flag `--dependence` hold parts of
/// such lines, so their form must not change.
pub(crate) fn dependence_line(
    kind: DependenceKind,
    array: &str,
    source: &str,
    sink: &str,
    distance: &Distance,
) -> String {
    format!("{} {array} {source} -> {sink} {distance}", kind.name())
}

pub(crate) fn direction_vector(distance: &Distance) -> String {
    format!("({})", distance.directions().join(", "))
}

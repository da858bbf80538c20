//! Accesses to memory, and the simulated cache, in words.

use itertools::Itertools;

use super::words::{instances, listed, number};
use crate::analysis::cache::CacheModel;
use crate::analysis::memory::{ElementUse, Elements, Footprint};
use crate::scop::cache::{Geometry, Simulation};
use crate::scop::{Direction, Scop};

/// Returns `writes s; reads A[1], A[2]`.
pub(crate) fn footprints(footprints: &[(&Footprint, Vec<Elements>)]) -> String {
    let clause = |(footprint, arrays): &(&Footprint, Vec<Elements>)| {
        let verb = match (footprint.direction, footprint.is_certain) {
            (Direction::Read, true) => "reads",
            (Direction::Read, false) => "may read",
            (Direction::Write, true) => "writes",
            (Direction::Write, false) => "may write",
            (Direction::Unknown | Direction::Kill, true) => "touches",
            (Direction::Unknown | Direction::Kill, false) => "may touch",
        };
        format!("{verb} {}", arrays.iter().map(elements).join(", "))
    };
    if footprints.is_empty() { "no accesses".to_owned() } else { footprints.iter().map(clause).join("; ") }
}

fn elements(elements: &Elements) -> String {
    match elements {
        Elements::Named(names) => names.join(", "),
        Elements::Counted { array, count } => format!("{} elements of {array}", number(*count)),
        Elements::Any { array } => format!("any element of {array}"),
    }
}

/// Returns `A[1][2] is read by 8 instances and written by 1 instance`.
pub(crate) fn element_use(
    ElementUse { element, readers, writers, is_certain, has_unknown_direction }: &ElementUse,
) -> String {
    let uses = [(if *has_unknown_direction { "touched" } else { "read" }, *readers), ("written", *writers)];
    let uses = uses.into_iter().filter(|(_, count)| *count > 0.0);
    match Vec::from_iter(uses.map(|(verb, count)| format!("{verb} by {}", instances(count)))) {
        uses if uses.is_empty() => format!("{element} is never accessed"),
        uses => format!("{element} {} {}", if *is_certain { "is" } else { "may be" }, listed(&uses)),
    }
}

/// Returns `A[1] miss, A[2] hit` for the latest step of a simulation.
pub(crate) fn hits_and_misses(scop: &Scop, simulation: &Simulation) -> String {
    let outcomes = simulation.latest.iter().map(|outcome| {
        let element = scop.arrays[outcome.array].element(&outcome.index);
        format!("{element} {}", if outcome.is_hit { "hit" } else { "miss" })
    });
    outcomes.format(", ").to_string()
}

/// Returns `512 B` or `32 KiB` for a power of two.
pub(crate) fn bytes(bytes: u64) -> String {
    let unit = (bytes.trailing_zeros() / 10).min(2);
    format!("{} {}", bytes >> (10 * unit), ["B", "KiB", "MiB"][unit as usize])
}

pub(crate) fn cache_model(CacheModel { geometry, left_out, has_conditional_statements }: &CacheModel) -> String {
    let Geometry { line_bytes, lines, ways } = *geometry;
    let associativity = match ways {
        _ if ways == lines => "fully associative".to_owned(),
        1 => "direct-mapped".to_owned(),
        _ => format!("{ways}-way"),
    };
    let (capacity, line) = (bytes(u64::from(lines) * u64::from(line_bytes)), bytes(line_bytes.into()));
    let mut text = format!("LRU cache of {capacity}, lines of {line}, {associativity}.");
    if !left_out.is_empty() {
        text += &format!(" Left out: accesses to {} without one known element.", listed(left_out));
    }
    if *has_conditional_statements {
        text += " Statements that only may run are counted as running.";
    }
    text
}

/// Says which sliders the simulation has moved, if any. A further sentence can follow at once.
pub(crate) fn larger_size(moved: &[(String, i64)]) -> String {
    let values = Vec::from_iter(moved.iter().map(|(name, value)| format!("{name} = {value}")));
    let reason = "the sliders' arrays fill too few lines. Move a slider to use theirs";
    if moved.is_empty() {
        String::new()
    } else {
        format!("Simulated at {}, since {reason}. ", super::words::listed(&values))
    }
}

//! Estimates the processor cycles that one iteration of an innermost loop takes.
//!
//! An access that stays in place is free, since it lives in a register. One with stride 1 is cheap, and one that jumps
//! between rows is dear. A loop that carries no dependence and has no such jump runs in vectors, which divides its cost. A
//! loop that does carry one takes at least as long as each iteration has to wait for the one before.
//!
//! Unroll-and-jam (Callahan, Carr and Kennedy, 1990) puts copies of the body for several iterations of an outer loop
//! side by side. They share the accesses that do not move with that loop, and they wait at the same time.

use super::strides::{LINE_BYTES, Stride, Track, Walk};

const LANES: f64 = 4.0;
const LOAD: f64 = 0.5;
const STORE: f64 = 1.0;
/// An access to another cache line than the last time.
const NEW_LINE: f64 = 3.0;
const GATHER: f64 = 6.0;
/// A body with more moving accesses than this has to fetch some of their addresses from the stack.
const ADDRESS_REGISTERS: usize = 10;
/// One step of a chain of floating-point operations.
const LATENCY: f64 = 4.0;

/// A loop that is unrolled and jammed, with its factor.
pub(crate) type Jam = (usize, i64);

pub(super) struct Estimate {
    pub cycles: f64,
    pub is_vector: bool,
}

/// `walks` are the statements in the body of the loop `inner`.
pub(super) fn estimate(walks: &[&Walk], inner: usize, jams: &[Jam], carries: bool) -> Estimate {
    let tracks = || walks.iter().flat_map(|walk| &walk.tracks);
    // A compiler cannot keep a sum in a register if the loop reads other elements of the same array.
    let is_in_register = |track: &Track| {
        let may_overlap = |other: &Track| other.reference.array == track.reference.array && !other.stays_in(inner);
        track.stays_in(inner) && !(track.reference.is_written && tracks().any(may_overlap))
    };
    let mut moving: Vec<(&Track, bool)> = Vec::new();
    for track in tracks().filter(|track| !is_in_register(track)) {
        match moving.iter_mut().find(|(known, _)| known.is_same_as(track)) {
            Some((_, is_written)) => *is_written |= track.reference.is_written,
            None => moving.push((track, track.reference.is_written)),
        }
    }
    // Compilers pack sums that lie side by side into one vector, and then gather its operands from their rows.
    let is_packed = |level: usize| {
        let is_adjacent = |track: &Track| matches!(track.stride(level), Stride::Elements(step) if step != 0.0);
        tracks().any(|track| track.reference.is_written && is_in_register(track) && is_adjacent(track))
    };
    // They also gather in a loop that jumps between rows, unless it is a sum, although that is slower than no vectors.
    let is_sum = carries && tracks().any(|track| track.reference.is_written && track.stays_in(inner));
    let is_gathered = |track: &Track| {
        let mut across =
            jams.iter().map(|jam| jam.0).filter(|&level| is_packed(level)).chain((!is_sum).then_some(inner));
        across.any(|level| track.stride(level) == Stride::Rows)
    };
    let is_unit = |track: &Track| matches!(track.stride(inner), Stride::Elements(step) if step.abs() == 1.0);
    let is_vector = !carries && moving.iter().all(|(track, _)| is_unit(track));
    let copies = |is_counted: &dyn Fn(usize) -> bool| {
        jams.iter().filter(|(level, _)| is_counted(*level)).map(|&(_, factor)| factor as f64).product::<f64>()
    };
    let access = |&(track, is_written): &(&Track, bool)| {
        let share_of_a_line = |level| match track.stride(level) {
            Stride::Elements(step) => (step.abs() * track.reference.element_bytes / LINE_BYTES).min(1.0),
            Stride::Rows | Stride::Unknown => 1.0,
        };
        let on_one_line = copies(&|level| !track.stays_in(level) && share_of_a_line(level) < 0.5);
        let lines = if is_unit(track) { 0.0 } else { NEW_LINE * share_of_a_line(inner) / on_one_line };
        let load = if is_gathered(track) { GATHER } else { LOAD };
        // Copies share a load only if no store between them may change its element.
        let may_change = |other: &Track| {
            other.reference.is_written && other.reference.array == track.reference.array && !other.is_same_as(track)
        };
        let is_shared = !tracks().any(may_change);
        (load + lines + if is_written { STORE } else { 0.0 }) / copies(&|level| is_shared && track.stays_in(level))
    };
    let arithmetic: f64 = walks.iter().map(|walk| (walk.tracks.len() as f64 / 4.0).max(0.75)).sum();
    let crowding = 1.0 + 0.02 * moving.len().saturating_sub(ADDRESS_REGISTERS) as f64;
    let busy = crowding * (arithmetic + moving.iter().map(access).sum::<f64>()) / if is_vector { LANES } else { 1.0 };
    let wait = |walk: &&Walk| {
        // A sum waits for one addition. Any other recurrence may pass through all of the statement's operations.
        let written = || walk.tracks.iter().filter(|track| track.reference.is_written);
        let chain = if written().all(|track| track.stays_in(inner)) { 1.0 } else { walk.tracks.len() as f64 / 2.0 };
        LATENCY * chain.max(1.0) / copies(&|level| written().all(|track| !track.stays_in(level)))
    };
    let waiting = if carries { walks.iter().map(wait).fold(0.0, f64::max) } else { 0.0 };
    // Waiting and working overlap, but never fully.
    Estimate { cycles: busy.max(waiting) + 0.25 * busy.min(waiting), is_vector }
}

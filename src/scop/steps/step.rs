//! The steps, and how they are written.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::source::Span;

/// Tiles of this size are easy to see at the sliders' first values.
pub(crate) const DRAWN_TILE: i64 = 4;

/// A loop as a script names it: `j`, or `S_1.j` for the loop `j` around the statement `S_1`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct LoopName {
    pub statement: Option<String>,
    pub name: String,
    pub span: Span,
}

/// A statement's name or an expression. What it means depends on the program.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Operand {
    pub text: String,
    pub span: Span,
}

/// One transformation of the loops.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Step {
    /// Swaps two loops of a perfect nest.
    Interchange(LoopName, LoopName),
    /// Runs a loop backwards.
    Reverse(LoopName),
    /// Adds a multiple of the second loop's iteration to that of the first loop.
    Skew(LoopName, LoopName, i64),
    /// Delays the named statement by some iterations. If no statement is named, it delays all those in the loop.
    Shift(LoopName, i64),
    /// Tiles adjacent loops of a perfect nest. Small pictures use the last number as the size, if there is one.
    Tile(Vec<(LoopName, i64)>, Option<i64>),
    /// Merges two neighbouring loops.
    Fuse(LoopName, LoopName),
    /// Starts a new loop at each part of a loop's body, or only at those that hold the named statements.
    Distribute(LoopName, Vec<Operand>),
    /// Makes each loop of a perfect nest run over its row of the matrix, times the old loops.
    Matrix(Vec<(LoopName, Vec<i64>)>),
    /// Replaces the whole schedule by a time vector for each statement.
    Schedule(Vec<(Operand, Vec<Operand>)>),
    /// Puts the parts of one body that hold these statements into this order.
    Reorder(Vec<Operand>),
    /// Ends a loop before this iteration, and runs the rest in a second loop.
    Split(LoopName, Operand),
    /// Runs this many iterations in each pass through a loop.
    Unroll(LoopName, i64),
    /// Unrolls a loop, and fuses the copies of the loops inside it.
    Jam(LoopName, i64),
    /// Runs the iterations of an innermost loop in vectors.
    Vectorise(LoopName),
    /// Allows the terms of reductions to change places.
    Reassociate,
}

impl From<String> for Operand {
    fn from(text: String) -> Operand {
        Operand { text, span: Span::default() }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl fmt::Display for LoopName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.statement {
            Some(statement) => write!(out, "{statement}.{}", self.name),
            None => out.write_str(&self.name),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Step::Interchange(a, b) => write!(out, "interchange {a} {b}"),
            Step::Reverse(a) => write!(out, "reverse {a}"),
            Step::Skew(a, b, 1) => write!(out, "skew {a} {b}"),
            Step::Skew(a, b, factor) => write!(out, "skew {a} {b} {factor}"),
            Step::Shift(a, by) => write!(out, "shift {a} {by}"),
            Step::Tile(loops, drawn) => {
                write!(out, "tile {}", loops.iter().map(|(a, size)| format!("{a} {size}")).join(" "))?;
                drawn.iter().try_for_each(|size| write!(out, " (drawn {size})"))
            }
            Step::Fuse(a, b) => write!(out, "fuse {a} {b}"),
            Step::Distribute(a, starts) if starts.is_empty() => write!(out, "distribute {a}"),
            Step::Distribute(a, starts) => write!(out, "distribute {a} at {}", starts.iter().join(" ")),
            Step::Matrix(rows) => {
                let entries = rows.iter().map(|(_, row)| format!("[{}]", row.iter().join(" "))).join(" ");
                write!(out, "matrix {} {entries}", rows.iter().map(|(a, _)| a).join(" "))
            }
            Step::Schedule(times) => {
                let mut lines = times.iter().map(|(name, time)| format!("{name} ({})", time.iter().join(", ")));
                write!(out, "schedule {}", lines.join(",\n         "))
            }
            Step::Reorder(statements) => write!(out, "reorder {}", statements.iter().join(" ")),
            Step::Split(a, at) => write!(out, "split {a} {at}"),
            Step::Unroll(a, factor) => write!(out, "unroll {a} {factor}"),
            Step::Jam(a, factor) => write!(out, "jam {a} {factor}"),
            Step::Vectorise(a) => write!(out, "vectorise {a}"),
            Step::Reassociate => out.write_str("reassociate"),
        }
    }
}

//! The size of a set, which may be infinite.

use std::fmt;
use std::ops::AddAssign;

use crate::Int;

/// The number of points of a set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Count {
    /// There are exactly this many.
    Finite(Int),
    /// There are infinitely many.
    Infinite,
}

impl Count {
    /// The count of an empty set.
    pub const ZERO: Count = Count::Finite(Int::ZERO);

    /// Tells whether there are no points.
    pub fn is_zero(&self) -> bool {
        *self == Count::ZERO
    }

    /// Returns the number, unless it is infinite.
    pub fn finite(self) -> Option<Int> {
        match self {
            Count::Finite(count) => Some(count),
            Count::Infinite => None,
        }
    }

    /// Returns the nearest float, which may be infinity.
    pub fn to_f64(&self) -> f64 {
        match self {
            Count::Finite(count) => count.to_f64(),
            Count::Infinite => f64::INFINITY,
        }
    }

    /// Zero times infinity is zero here, because the product of an empty set with any other is empty.
    pub(super) fn multiply(&mut self, other: &Count) {
        match (&mut *self, other) {
            (Count::Finite(count), Count::Finite(other)) => *count *= other,
            (count, _) => *count = if count.is_zero() || other.is_zero() { Count::ZERO } else { Count::Infinite },
        }
    }
}

impl AddAssign<&Count> for Count {
    fn add_assign(&mut self, other: &Count) {
        match (&mut *self, other) {
            (Count::Finite(count), Count::Finite(other)) => *count += other,
            _ => *self = Count::Infinite,
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Count::Finite(count) => count.fmt(out),
            Count::Infinite => out.write_str("∞"),
        }
    }
}

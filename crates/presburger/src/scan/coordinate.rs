//! The two kinds of number with which a loop nest can run.

use std::ops::{Neg, Sub};

use crate::{Int, Result};

/// The arithmetic of a cursor. `i64` is several times faster than `Int` but does not check for overflow, so it is used
/// only for a nest of which `Nest::fits_machine_words` holds.
pub(super) trait Coordinate: Clone + Ord + From<i64> + Neg<Output = Self> + Sub<Output = Self> {
    fn from_int(value: &Int) -> Result<Self>;
    /// Adds `a * b`.
    fn add_product(&mut self, a: &Self, b: &Self);
    /// Divides by a positive number, rounding down.
    fn floor_div(self, divisor: &Self) -> Self;
}

impl Coordinate for i64 {
    fn from_int(value: &Int) -> Result<i64> {
        value.try_to_i64()
    }

    #[inline]
    fn add_product(&mut self, a: &i64, b: &i64) {
        *self += a * b;
    }

    #[inline]
    fn floor_div(self, divisor: &i64) -> i64 {
        // Nearly all divisors are 1, and a division is slow.
        if *divisor > 1 { self.div_euclid(*divisor) } else { self }
    }
}

impl Coordinate for Int {
    fn from_int(value: &Int) -> Result<Int> {
        Ok(value.clone())
    }

    fn add_product(&mut self, a: &Int, b: &Int) {
        Int::add_product(self, a, b);
    }

    fn floor_div(self, divisor: &Int) -> Int {
        Int::floor_div(&self, divisor)
    }
}

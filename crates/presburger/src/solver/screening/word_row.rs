//! A constraint in machine words, with the signs of its coefficients in bit masks.

/// A row whose coefficients lie in the buffer from `start` on. Bit `k` of each mask describes the coefficient of
/// variable `k`.
#[derive(Clone, Copy)]
pub(super) struct WordRow {
    pub start: usize,
    pub constant: i64,
    pub positive: u64,
    pub negative: u64,
    /// The coefficients other than 0, 1 and -1.
    pub non_unit: u64,
}

impl WordRow {
    #[inline]
    pub fn involved(&self) -> u64 {
        self.positive | self.negative
    }
}

/// An iterator over the positions of the set bits, lowest first.
pub(super) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let bit = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(bit)
    }
}

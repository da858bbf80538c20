//! Simulates a whole innermost loop at a time, and skips the work whose outcome is known.
//!
//! An LRU cache is in the same state after a sequence of lines as after that sequence twice, since only the last use of each
//! line counts. So from the second time on, every repetition has the same misses, and only two need be simulated. That
//! serves twice:
//!
//! - `A[i] = B[i]` touches the same two lines for as many iterations as a line has elements.
//! - A loop down column `j` of an array touches the same lines as the one down column `j + 1`, unless a line ends there.

use super::lru::Lru;

/// An access whose address changes by the same number of bytes in each iteration.
#[derive(Clone, Copy)]
pub(super) struct Stream {
    pub address: i64,
    pub stride: i64,
}

pub(super) struct Sweeper {
    pub cache: Lru,
    line_bits: u32,
    /// The last loop that was simulated, unless something else has been touched since.
    previous: Vec<Stream>,
    length: u64,
    /// Whether that loop was itself a repetition.
    is_steady: bool,
    /// The misses of each of its streams.
    misses: Vec<u64>,
    moving: Vec<Stream>,
}

impl Sweeper {
    pub fn new(cache: Lru, line_bytes: u32) -> Sweeper {
        let (previous, misses, moving) = Default::default();
        Sweeper { cache, line_bits: line_bytes.trailing_zeros(), previous, length: 0, is_steady: false, misses, moving }
    }

    /// Makes one access, and returns whether it hits.
    pub fn touch(&mut self, address: i64) -> bool {
        self.length = 0;
        self.cache.touch(address as u64 >> self.line_bits)
    }

    /// Runs `length` iterations that each make the accesses in turn, and returns the misses of each stream.
    pub fn sweep(&mut self, streams: &[Stream], length: u64) -> &[u64] {
        let is_in_same_lines = |(new, old): (&Stream, &Stream)| {
            let keeps_offset = new.stride.trailing_zeros() >= self.line_bits;
            new.stride == old.stride
                && (new.address ^ old.address) >> if keeps_offset { self.line_bits } else { 0 } == 0
        };
        let repeats = (length, streams.len()) == (self.length, self.previous.len())
            && streams.iter().zip(&self.previous).all(is_in_same_lines);
        if !(repeats && self.is_steady) {
            streams.clone_into(&mut self.previous);
            (self.length, self.is_steady) = (length, repeats);
            self.simulate();
        }
        &self.misses
    }

    fn simulate(&mut self) {
        self.moving.clone_from(&self.previous);
        self.misses.clear();
        self.misses.resize(self.moving.len(), 0);
        let line_bytes = 1 << self.line_bits;
        if self.moving.iter().any(|stream| stream.stride.unsigned_abs() > line_bytes / 3) {
            return (0..self.length).for_each(|_| self.iterate(1));
        }
        let mut left = self.length;
        while left > 0 {
            let within_line = |&Stream { address, stride }: &Stream| {
                let room = (if stride > 0 { !address } else { address }) as u64 & (line_bytes - 1);
                room.checked_div(stride.unsigned_abs()).map_or(left, |further| further + 1)
            };
            let alike = self.moving.iter().map(within_line).fold(left, u64::min);
            self.iterate(1);
            if alike > 1 {
                self.iterate(alike - 1);
            }
            left -= alike;
        }
    }

    /// Simulates one iteration, and lets it stand for `count`.
    #[inline]
    fn iterate(&mut self, count: u64) {
        for (stream, misses) in self.moving.iter_mut().zip(&mut self.misses) {
            *misses += if self.cache.touch(stream.address as u64 >> self.line_bits) { 0 } else { count };
            stream.address = stream.address.wrapping_add(stream.stride.wrapping_mul(count as i64));
        }
    }
}

//! The size and shape of the simulated cache.

/// The line size, number of lines and associativity of a cache. All three are powers of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    pub line_bytes: u32,
    pub lines: u32,
    pub ways: u32,
}

/// What the user asks for, in bytes and ways; `None` for a size that suits the program, and for full associativity.
pub(crate) type Wishes = [Option<u32>; 3];

impl Geometry {
    /// Returns the cache that is closest to the request. A real cache would hold the whole of a program that is small
    /// enough to draw, and would show nothing. So the default shrinks with the program: a line holds four elements, and
    /// the capacity is at most the size of the largest array.
    pub(super) fn fitting([line, capacity, ways]: Wishes, element_bytes: u64, largest_bytes: u64) -> Geometry {
        const REAL_LINE: u64 = 64;
        const REAL_CAPACITY: u64 = 32 << 10;
        const MOST_LINES: u64 = 1 << 20;
        let power_of_two = |value: u64| 1u64 << value.max(1).ilog2();
        let usual_line = if largest_bytes >= REAL_CAPACITY { REAL_LINE } else { (4 * element_bytes).min(REAL_LINE) };
        let line = power_of_two(line.map_or(usual_line, u64::from));
        let capacity = capacity.map_or(largest_bytes.min(REAL_CAPACITY).max(4 * line), u64::from);
        let lines = power_of_two(capacity / line).min(MOST_LINES);
        let ways = power_of_two(ways.map_or(lines, u64::from)).min(lines);
        Geometry { line_bytes: line as u32, lines: lines as u32, ways: ways as u32 }
    }
}

//! The range of values that one dimension of a set takes.

use presburger::{Aff, Constraint, Int, Result, Set};

/// Coordinates are cut off here, so that their sums and differences fit an `i64`.
const FURTHEST: i64 = 1 << 61;

#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// The least and the greatest value. At an end without a bound, it is some value that does occur.
    pub ends: [i64; 2],
    /// Whether each end lacks a bound.
    pub open: [bool; 2],
    /// The values reach beyond [`FURTHEST`].
    pub is_cut: bool,
}

impl Extent {
    /// Measures dimension `dim` of a set that is not empty.
    pub fn of(set: &Set, dim: usize) -> Result<Extent> {
        let bounds = |set: &Set| -> Result<_> {
            Ok([set.minimum(&Aff::dim(dim))?.finite(), set.maximum(&Aff::dim(dim))?.finite()])
        };
        let overall = bounds(set)?;
        let open = overall.each_ref().map(Option::is_none);
        let mut values: Vec<Int> = overall.into_iter().flatten().collect();
        if open != [false; 2] {
            // Some of every basic set should be in the picture, even of one that starts far out.
            for part in set.basic_sets() {
                values.extend(part.sample()?.map(|point| point.coordinates[dim].clone()));
                values.extend(bounds(&part)?.into_iter().flatten());
            }
        }
        let narrow = |value: &Int| value.to_i64().unwrap_or(value.sign() * FURTHEST).clamp(-FURTHEST, FURTHEST);
        let ends = [values.iter().min(), values.iter().max()].map(|end| end.map_or(0, narrow));
        Ok(Extent { ends, open, is_cut: ends.iter().any(|end| end.abs() == FURTHEST) })
    }

    pub fn union(self, other: Extent) -> Extent {
        Extent {
            ends: [self.ends[0].min(other.ends[0]), self.ends[1].max(other.ends[1])],
            open: [self.open[0] || other.open[0], self.open[1] || other.open[1]],
            is_cut: self.is_cut || other.is_cut,
        }
    }

    pub fn span(self) -> i64 {
        self.ends[1] - self.ends[0]
    }

    /// Tells whether some values lie outside [`Extent::shown`].
    pub fn is_clipped(self) -> bool {
        self.is_cut || self.open != [false; 2]
    }

    /// Returns the first and the last value to show. An open end is extended far enough for a pattern to be seen.
    pub fn shown(self) -> [i64; 2] {
        let extra = (self.span() / 4).max(if self.open == [true; 2] { 5 } else { (9 - self.span()).max(3) });
        [self.ends[0] - extra * i64::from(self.open[0]), self.ends[1] + extra * i64::from(self.open[1])]
    }
}

/// Returns the constraints `first ≤ dim ≤ last`.
pub(super) fn between(dim: usize, [first, last]: [i64; 2]) -> [Constraint; 2] {
    [
        Constraint::at_most(&Aff::constant(first), &Aff::dim(dim)),
        Constraint::at_most(&Aff::dim(dim), &Aff::constant(last)),
    ]
}

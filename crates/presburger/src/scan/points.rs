//! Listing the points of a set, by merging the loop nests of its disjoint polyhedra.

use std::fmt;

use super::coordinate::Coordinate;
use super::cursor::{Cursor, Nest};
use crate::solver::lattice::Compressed;
use crate::{Int, Result, Set};

impl Set {
    /// Returns an iterator over the points in lexicographic order. It needs no memory for the points that are still
    /// to come, and it steps over strides rather than testing every value.
    ///
    /// ```
    /// # use presburger::Set;
    /// let set: Set = "{ [i] : 0 < i <= 2^71 and i mod 2^70 = 0 }".parse()?;
    /// let mut listed = Vec::new();
    /// for point in set.scan()? {
    ///     listed.push(point?[0].to_string());
    /// }
    /// assert_eq!(listed, ["1180591620717411303424", "2361183241434822606848"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Unbounded`](crate::Error::Unbounded) if the set is infinite, and
    /// [`Error::MissingParameter`](crate::Error::MissingParameter) if a constraint involves a parameter.
    pub fn scan(&self) -> Result<Scan> {
        Scan::new(&self.compressed()?)
    }

    /// Returns the first `limit` points of [`Set::scan`], or all if there are fewer.
    pub fn points(&self, limit: usize) -> Result<Vec<Vec<Int>>> {
        self.scan()?.take(limit).collect()
    }

    /// Like [`Set::points`], but fails with [`Error::Overflow`](crate::Error::Overflow) if a coordinate of one of
    /// those points does not fit an `i64`.
    pub fn points_i64(&self, limit: usize) -> Result<Vec<Vec<i64>>> {
        let (mut scan, mut points) = (self.scan()?, Vec::new());
        while points.len() < limit
            && let Some(point) = scan.next_i64()?
        {
            points.push(point.to_vec());
        }
        Ok(points)
    }

    pub(super) fn compressed(&self) -> Result<Vec<Compressed>> {
        let compress = |polyhedron| Compressed::new(polyhedron, self.dims()).transpose();
        self.polyhedra()?.into_iter().filter_map(compress).collect()
    }
}

/// An iterator over the points of a set in lexicographic order, made by [`Set::scan`].
///
/// Iterations of its loops that yield no point draw on the [`budget`](crate::budget), as does arithmetic beyond 64
/// bits. If the budget runs out, the error is the last item.
pub struct Scan {
    arithmetic: Arithmetic,
    /// The first point and the step of the segment that `next_segment` lends out.
    segment: [Vec<i64>; 2],
}

/// The points `first + k * step` for `0 <= k < length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Segment<'a> {
    /// The least of the points.
    pub first: &'a [i64],
    /// The difference between one point and the next.
    pub step: &'a [i64],
    /// The number of points, which is at least 1.
    pub length: u64,
}

enum Arithmetic {
    Machine(Merge<i64>),
    Exact {
        merge: Merge<Int>,
        /// The point that `next_i64` lends out.
        narrowed: Vec<i64>,
    },
}

impl Scan {
    pub(super) fn new<'a>(parts: impl IntoIterator<Item = &'a Compressed>) -> Result<Scan> {
        let nests: Vec<Nest> =
            parts.into_iter().filter_map(|part| Nest::new(part).transpose()).collect::<Result<_>>()?;
        let arithmetic = match nests.iter().all(Nest::fits_machine_words) {
            true => Arithmetic::Machine(Merge::new(&nests)?),
            false => Arithmetic::Exact { merge: Merge::new(&nests)?, narrowed: Vec::new() },
        };
        Ok(Scan { arithmetic, segment: Default::default() })
    }

    /// Returns the next point like [`Iterator::next`], but as machine integers and without allocating.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`](crate::Error::Overflow) if a coordinate of this point does not fit an `i64`. The next call
    /// goes on to the point after it.
    pub fn next_i64(&mut self) -> Result<Option<&[i64]>> {
        self.arithmetic.next_i64()
    }

    /// Returns the next points, at most `most` but at least one, as far as one innermost loop makes them. This costs the
    /// same however many they are. It fails where [`Scan::next_i64`] does.
    ///
    /// ```
    /// # use presburger::{Segment, Set};
    /// let set: Set = "{ [i, j] : 0 <= i < 2 and 0 <= j < 100 and j mod 2 = i }".parse()?;
    /// let mut scan = set.scan()?;
    /// assert_eq!(scan.next_segment(80)?, Some(Segment { first: &[0, 0], step: &[0, 2], length: 50 }));
    /// assert_eq!(scan.next_i64()?, Some(&[1, 1][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn next_segment(&mut self, most: u64) -> Result<Option<Segment<'_>>> {
        let [first, step] = &mut self.segment;
        let Some(point) = self.arithmetic.next_i64()? else { return Ok(None) };
        point.clone_into(first);
        step.clear();
        step.resize(first.len(), 0);
        let further = match &mut self.arithmetic {
            Arithmetic::Machine(Merge { cursors, .. }) => cursors.split_last_mut().map_or(0, |(least, others)| {
                least.skip(most.saturating_sub(1), others.last().map(Cursor::point), step)
            }),
            Arithmetic::Exact { .. } => 0,
        };
        Ok(Some(Segment { first, step, length: further + 1 }))
    }
}

impl Arithmetic {
    fn next_i64(&mut self) -> Result<Option<&[i64]>> {
        match self {
            Arithmetic::Machine(merge) => merge.next_point(),
            Arithmetic::Exact { merge, narrowed } => {
                let Some(point) = merge.next_point()? else { return Ok(None) };
                narrowed.clear();
                for coordinate in point {
                    narrowed.push(coordinate.try_to_i64()?);
                }
                Ok(Some(narrowed))
            }
        }
    }
}

impl Iterator for Scan {
    type Item = Result<Vec<Int>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(match &mut self.arithmetic {
            Arithmetic::Machine(merge) => {
                merge.next_point().transpose()?.map(|point| point.iter().copied().map(Int::from).collect())
            }
            Arithmetic::Exact { merge, .. } => merge.next_point().transpose()?.map(<[Int]>::to_vec),
        })
    }
}

impl fmt::Debug for Scan {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Scan").finish_non_exhaustive()
    }
}

/// Merges the points of several nests into one sorted sequence.
struct Merge<N> {
    /// Each stands on a point. They are sorted by that point, with the least one last.
    cursors: Vec<Cursor<N>>,
    /// Whether the least cursor's point has been handed out already.
    is_started: bool,
}

impl<N: Coordinate> Merge<N> {
    fn new(nests: &[Nest]) -> Result<Merge<N>> {
        let mut merge = Merge { cursors: Vec::new(), is_started: false };
        for nest in nests {
            if let Some(cursor) = Cursor::first(nest)? {
                merge.cursors.push(cursor);
                merge.restore_order();
            }
        }
        Ok(merge)
    }

    fn next_point(&mut self) -> Result<Option<&[N]>> {
        if std::mem::replace(&mut self.is_started, true)
            && let Some(least) = self.cursors.last_mut()
        {
            match least.advance() {
                Ok(true) => self.restore_order(),
                Ok(false) => drop(self.cursors.pop()),
                Err(error) => {
                    // The cursor was stopped between two points, and cannot go on from there.
                    self.cursors.clear();
                    return Err(error);
                }
            }
        }
        Ok(self.cursors.last().map(Cursor::point))
    }

    /// Moves the last cursor to its place in the order, which is usually where it is.
    fn restore_order(&mut self) {
        let mut place = self.cursors.len() - 1;
        while place > 0 && self.cursors[place - 1].point() < self.cursors[place].point() {
            self.cursors.swap(place - 1, place);
            place -= 1;
        }
    }
}

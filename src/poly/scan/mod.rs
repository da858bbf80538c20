//! The points of a bounded set without parameters, in lexicographic order: one after the other, or by their number.

mod cursor;
mod ranking;
#[cfg(test)]
mod tests;

pub(crate) use ranking::Ranking;

use super::lattice::Compressed;
use super::{Result, Set};
use cursor::Cursor;

impl Set {
    /// A set that is unbounded, or whose coordinates do not fit 64 bits, is beyond any budget.
    pub fn scan(&self) -> Result<Scan> {
        Scan::new(&self.compressed()?)
    }

    /// The first `limit` points.
    pub fn points(&self, limit: usize) -> Result<Vec<Vec<i64>>> {
        let (mut scan, mut points) = (self.scan()?, Vec::new());
        while points.len() < limit
            && let Some(point) = scan.next_point()?
        {
            points.push(point.to_vec());
        }
        Ok(points)
    }

    fn compressed(&self) -> Result<Vec<Compressed>> {
        let compress = |polyhedron| Compressed::new(polyhedron, self.dims()).transpose();
        self.bound_polyhedra()?.into_iter().filter_map(compress).collect()
    }
}

/// Merges the points of disjoint polyhedra. Only iterations that yield no point draw on the budget.
pub(crate) struct Scan {
    /// Each stands on a point, the least one last.
    cursors: Vec<Cursor>,
    is_started: bool,
}

impl Scan {
    fn new(parts: &[Compressed]) -> Result<Scan> {
        let mut scan = Scan { cursors: Vec::new(), is_started: false };
        for part in parts {
            if let Some(cursor) = Cursor::first(part)? {
                scan.cursors.push(cursor);
                scan.restore_order();
            }
        }
        Ok(scan)
    }

    pub fn next_point(&mut self) -> Result<Option<&[i64]>> {
        if std::mem::replace(&mut self.is_started, true)
            && let Some(least) = self.cursors.last_mut()
        {
            if least.advance()? {
                self.restore_order();
            } else {
                self.cursors.pop();
            }
        }
        Ok(self.cursors.last().map(Cursor::point))
    }

    /// Moves the last cursor to its place, which is usually where it is.
    fn restore_order(&mut self) {
        let mut place = self.cursors.len() - 1;
        while place > 0 && self.cursors[place - 1].point() < self.cursors[place].point() {
            self.cursors.swap(place - 1, place);
            place -= 1;
        }
    }
}

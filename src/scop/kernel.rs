//! The directions along which some linear functions stay constant.
//!
//! The kernel of no function is the whole space. Each function that is independent of the earlier ones takes one vector
//! from the basis, and corrects the others by it. After `i + j`, the basis `(1, 0)`, `(0, 1)` has become `(-1, 1)`.

use num_integer::Integer;

/// A basis of integer vectors.
#[derive(Clone, Debug)]
pub(super) struct Kernel(pub Vec<Vec<i64>>);

impl Kernel {
    pub fn of<'a>(dims: usize, rows: impl IntoIterator<Item = &'a [i64]>) -> Kernel {
        let mut kernel = Kernel((0..dims).map(|one| (0..dims).map(|dim| i64::from(dim == one)).collect()).collect());
        rows.into_iter().for_each(|row| _ = kernel.restrict(row));
        kernel
    }

    /// Keeps the directions along which `row` is constant too. Returns whether it was independent of the earlier rows.
    pub fn restrict(&mut self, row: &[i64]) -> bool {
        let Some(position) = self.0.iter().position(|vector| dot(row, vector) != 0) else { return false };
        let pivot = self.0.remove(position);
        let slope = dot(row, &pivot);
        for vector in &mut self.0 {
            let excess = dot(row, vector) * slope.signum();
            vector.iter_mut().zip(&pivot).for_each(|(entry, along)| *entry = *entry * slope.abs() - along * excess);
            let common = vector.iter().fold(0, |common, entry| entry.gcd(&common));
            vector.iter_mut().for_each(|entry| *entry /= common);
        }
        true
    }
}

pub(super) fn dot(first: &[i64], second: &[i64]) -> i64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

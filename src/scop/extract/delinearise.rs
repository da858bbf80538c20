//! Recovers the dimensions of an array that is indexed with one flat subscript, after Grosser et al., "Optimistic
//! Delinearization of Parametrically Sized Arrays" (ICS 2015).
//!
//! `A[i * n + j]` is not affine. But if `0 <= j < n` in every access to `A`, then two accesses touch the same element
//! exactly when they agree in both `i` and `j`, so the array can be read as `A[i][j]`.
//!
//! The sizes are guessed from the factors that the subscripts contain, innermost dimension first. A guess divides each
//! subscript into a quotient and a remainder, and stands only if the bounds of the loops prove that every remainder lies
//! between 0 and the size. The quotients are then split in turn, until they are affine.
//!
//! With `0 <= j < n`, the subscript `i * n + n - 1 - j` has the quotient `i + 1` and the remainder `-1 - j`. Borrowing one
//! row gives `A[i][n - 1 - j]`, which is in range. For `i * n + j - 1` no borrowing helps, since the remainder is -1 at
//! `j = 0` and in range elsewhere. That array stays flat, and its accesses may touch any element.

use presburger::{Aff, Constraint, Result, Set};

use super::polynomial::Polynomial;

/// The numbers of rows that a remainder may borrow or give back.
const CARRIES: [i64; 5] = [0, 1, -1, 2, -2];
const MOST_INNER_DIMENSIONS: usize = 6;

/// The subscript of one access, and the instances that evaluate it.
#[derive(Clone)]
pub(super) struct FlatSubscript {
    pub value: Polynomial,
    pub instances: Set,
}

/// How to read a flat subscript as several.
#[derive(Clone)]
pub(super) struct Shape {
    /// The flat subscript of the element whose indices are all 0.
    pub origin: Polynomial,
    /// The sizes of all dimensions but the outermost, from the inside out.
    pub sizes: Vec<Aff>,
}

impl Shape {
    /// Returns a shape that makes all `subscripts` affine, if there is one whose sizes are among `factors`.
    pub fn find(subscripts: &[FlatSubscript], factors: &[Aff]) -> Result<Option<Shape>> {
        let values = subscripts.iter().map(|subscript| subscript.value.clone());
        let common = values.reduce(|a, b| a.common_offset(&b)).map(|offset| offset.common_offset(&offset));
        for origin in [Polynomial::default()].into_iter().chain(common) {
            let shifted = Vec::from_iter(subscripts.iter().map(|subscript| subscript.counted_from(&origin)));
            if let Some(sizes) = find_sizes(&shifted, factors, MOST_INNER_DIMENSIONS)? {
                return Ok(Some(Shape { origin, sizes }));
            }
        }
        Ok(None)
    }

    /// Returns the indices that a subscript stands for, outermost first.
    pub fn indices(&self, subscript: &FlatSubscript) -> Result<Option<Vec<Aff>>> {
        let (mut rest, mut indices) = (subscript.counted_from(&self.origin), Vec::new());
        for size in &self.sizes {
            let Some((quotient, remainder)) = rest.divided(size)? else { return Ok(None) };
            indices.push(remainder);
            rest = quotient;
        }
        Ok(rest.value.as_aff().map(|outermost| [outermost].into_iter().chain(indices.into_iter().rev()).collect()))
    }
}

fn find_sizes(subscripts: &[FlatSubscript], factors: &[Aff], most: usize) -> Result<Option<Vec<Aff>>> {
    if subscripts.iter().all(|subscript| subscript.value.as_aff().is_some()) {
        return Ok(Some(Vec::new()));
    }
    for size in factors.iter().filter(|_| most > 0) {
        let quotients = subscripts.iter().map(|subscript| Ok(subscript.divided(size)?.map(|(quotient, _)| quotient)));
        if let Some(quotients) = quotients.collect::<Result<Option<Vec<_>>>>()?
            && quotients.iter().any(|quotient| quotient.value != Polynomial::default())
            && let Some(outer) = find_sizes(&quotients, factors, most - 1)?
        {
            return Ok(Some([vec![size.clone()], outer].concat()));
        }
    }
    Ok(None)
}

impl FlatSubscript {
    fn counted_from(&self, origin: &Polynomial) -> FlatSubscript {
        FlatSubscript { value: self.value.clone() - origin.clone(), instances: self.instances.clone() }
    }

    /// Returns the quotient and the remainder, if one affine remainder lies in `0..size` for all instances.
    fn divided(&self, size: &Aff) -> Result<Option<(FlatSubscript, Aff)>> {
        let Some(quotient) = self.value.quotient(size) else { return Ok(None) };
        let remainder = quotient.times(&size.into()).and_then(|multiple| (self.value.clone() - multiple).as_aff());
        let Some(remainder) = remainder else { return Ok(None) };
        for carry in CARRIES {
            let remainder = &remainder + size * carry;
            let in_range = [Constraint::non_negative(remainder.clone()), Constraint::less(&remainder, size)];
            if self.instances.is_subset(&self.instances.constrain(&in_range)?)? {
                let value = quotient - Polynomial::from(&Aff::constant(carry));
                return Ok(Some((FlatSubscript { value, instances: self.instances.clone() }, remainder)));
            }
        }
        Ok(None)
    }
}

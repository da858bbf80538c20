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
//! `j = 0` and in range elsewhere. That array stays flat.
//!
//! If no split can be proven, one may still hold under a condition on the parameters. `A[i * lda + j]` with `0 <= j < n` is
//! `A[i][j]` if `n <= lda`. A condition that only small values meet is no promise that a caller would make, and is rejected.

use presburger::{Aff, Constraint, Result, Set, Space};

use super::polynomial::Polynomial;
use super::value::used_parameters;

/// The numbers of rows that a remainder may borrow or give back.
const CARRIES: [i64; 5] = [0, 1, -1, 2, -2];
const MOST_INNER_DIMENSIONS: usize = 6;
/// A condition must be able to hold with all its parameters at least this large.
const LARGE: i64 = 16;

/// The subscript of one access, and the instances that evaluate it.
#[derive(Clone)]
pub(super) struct FlatSubscript {
    pub value: Polynomial,
    pub instances: Set,
}

/// The size of a dimension.
#[derive(Clone)]
pub(super) struct Size {
    pub value: Aff,
    /// The value with its derived parameters multiplied out, as they are in subscripts.
    pub expanded: Polynomial,
}

/// How to read a flat subscript as several.
#[derive(Clone)]
pub(super) struct Shape {
    /// The flat subscript of the element whose indices are all 0.
    pub origin: Polynomial,
    /// The sizes of all dimensions but the outermost, from the inside out.
    pub sizes: Vec<Size>,
    /// The parameter values for which the reading is right.
    pub condition: Set,
}

/// Decides whether a condition on the parameters may be assumed.
pub(super) type Acceptance<'a> = &'a dyn Fn(&Set) -> Result<bool>;

impl Shape {
    /// Returns a shape that makes all `subscripts` affine, if there is one whose sizes are among `factors`. One without a
    /// condition is preferred.
    pub fn find(subscripts: &[FlatSubscript], factors: &[Size], accepts: Option<Acceptance>) -> Result<Option<Shape>> {
        let values = subscripts.iter().map(|subscript| subscript.value.clone());
        let common = values.reduce(|a, b| a.common_offset(&b)).map(|offset| offset.common_offset(&offset));
        let origins = Vec::from_iter([Polynomial::default()].into_iter().chain(common));
        for accepts in [None].into_iter().chain(accepts.map(Some)) {
            for origin in origins.iter().cloned() {
                let shifted = Vec::from_iter(subscripts.iter().map(|subscript| subscript.counted_from(&origin)));
                let start = Shape { origin, sizes: Vec::new(), condition: Set::universe(Space::params()) };
                if let Some(shape) = start.completed(&shifted, factors, accepts)? {
                    return Ok(Some(shape));
                }
            }
        }
        Ok(None)
    }

    /// Adds outer dimensions until the `subscripts`, which are the quotients by the sizes so far, are affine.
    fn completed(
        self,
        subscripts: &[FlatSubscript],
        factors: &[Size],
        accepts: Option<Acceptance>,
    ) -> Result<Option<Shape>> {
        if subscripts.iter().all(|subscript| subscript.value.as_aff().is_some()) {
            return Ok(Some(self));
        }
        'sizes: for size in factors.iter().filter(|_| self.sizes.len() < MOST_INNER_DIMENSIONS) {
            let (mut shape, mut quotients) = (self.clone(), Vec::new());
            for subscript in subscripts {
                let mut divided = subscript.divided(size, &shape.condition)?;
                if let (None, Some(accepts)) = (&divided, accepts)
                    && let Some(needed) = subscript.condition_for(size)?
                {
                    shape.condition = shape.condition.intersect(&needed)?;
                    if is_plausible(&shape.condition)? && accepts(&shape.condition)? {
                        divided = subscript.divided(size, &shape.condition)?;
                    }
                }
                let Some((quotient, _)) = divided else { continue 'sizes };
                quotients.push(quotient);
            }
            shape.sizes.push(size.clone());
            if quotients.iter().any(|quotient| quotient.value != Polynomial::default())
                && let Some(shape) = shape.completed(&quotients, factors, accepts)?
            {
                return Ok(Some(shape));
            }
        }
        Ok(None)
    }

    /// Returns the indices that a subscript stands for, outermost first.
    pub fn indices(&self, subscript: &FlatSubscript) -> Result<Option<Vec<Aff>>> {
        let (mut rest, mut indices) = (subscript.counted_from(&self.origin), Vec::new());
        for size in &self.sizes {
            let Some((quotient, remainder)) = rest.divided(size, &self.condition)? else { return Ok(None) };
            indices.push(remainder);
            rest = quotient;
        }
        Ok(rest.value.as_aff().map(|outermost| [outermost].into_iter().chain(indices.into_iter().rev()).collect()))
    }
}

fn is_plausible(condition: &Set) -> Result<bool> {
    let large = used_parameters(condition).into_iter().map(|name| Constraint::non_negative(Aff::param(name) - LARGE));
    Ok(condition.basic_set_count() == 1 && !condition.constrain(&Vec::from_iter(large))?.is_empty())
}

impl FlatSubscript {
    fn counted_from(&self, origin: &Polynomial) -> FlatSubscript {
        FlatSubscript { value: self.value.clone() - origin.clone(), instances: self.instances.clone() }
    }

    fn quotient_and_remainder(&self, size: &Size) -> Option<(Polynomial, Aff)> {
        let quotient = self.value.quotient(&size.expanded)?;
        let remainder = (self.value.clone() - quotient.times(&size.expanded)?).as_aff()?;
        Some((quotient, remainder))
    }

    /// Returns the instances for which `remainder` does not lie in `0..size`.
    fn out_of_range(&self, remainder: &Aff, size: &Size) -> Result<Set> {
        let zero = Aff::constant(0);
        self.instances.constrain_any(&[
            vec![Constraint::less(remainder, &zero)],
            vec![Constraint::at_most(&size.value, remainder)],
        ])
    }

    /// Returns the quotient and the remainder, if one affine remainder lies in `0..size` for all instances under the
    /// condition.
    fn divided(&self, size: &Size, condition: &Set) -> Result<Option<(FlatSubscript, Aff)>> {
        let Some((quotient, remainder)) = self.quotient_and_remainder(size) else { return Ok(None) };
        for carry in CARRIES {
            let remainder = &remainder + &size.value * carry;
            if self.out_of_range(&remainder, size)?.intersect_params(condition)?.is_empty() {
                let value = quotient - Polynomial::from(&Aff::constant(carry));
                return Ok(Some((FlatSubscript { value, instances: self.instances.clone() }, remainder)));
            }
        }
        Ok(None)
    }

    /// Returns the condition on the parameters under which the remainder lies in `0..size`, given that some instance runs.
    fn condition_for(&self, size: &Size) -> Result<Option<Set>> {
        let Some((_, remainder)) = self.quotient_and_remainder(size) else { return Ok(None) };
        let running = self.instances.params()?.coalesce()?;
        let safe = running.subtract(&self.out_of_range(&remainder, size)?.params()?)?.coalesce()?;
        Ok(Some(safe.gist(&running)?))
    }
}

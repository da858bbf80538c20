//! Differences that are not worked out.
//!
//! Taking `k` sets out of a basic set can leave `2^k` pieces, as `not (a < x < b) and not (c < y < d) and …` does when it is
//! multiplied out. Kept as that formula, the difference stays small, and it still answers two questions quickly. One
//! piece, which shows that it is not empty, is found by a depth-first search. And once the parameters have values, most
//! of the conditions are plainly true or false.

use crate::{Bindings, Part, Result, Set, solver};

/// The points of a set or map that lie in none of its *exceptions*.
///
/// ```
/// use presburger::{Difference, Set};
///
/// let mut rest = Difference::from("[n] -> { [i] : 0 <= i <= 9 }".parse::<Set>()?);
/// rest.remove(&"[n] -> { [n] }".parse()?)?;
/// assert_eq!(Difference::union_text(&[rest.clone()]), "[n] -> { [i] : 0 <= i <= 9 and not (i = n) }");
/// assert_eq!(rest.bind(&[("n".into(), 0.into())].into())?.to_string(), "{ [i] : 1 <= i <= 9 }");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Difference<T> {
    bound: T,
    exceptions: Vec<Set>,
}

impl<T: Part> From<T> for Difference<T> {
    fn from(bound: T) -> Self {
        Difference { bound, exceptions: Vec::new() }
    }
}

impl<T: Part> Difference<T> {
    /// Returns the superset from which the exceptions are taken.
    pub fn bound(&self) -> &T {
        &self.bound
    }

    /// Returns the sets that are taken out. Those of a map hold pairs.
    pub fn exceptions(&self) -> &[Set] {
        &self.exceptions
    }

    /// Returns the same exceptions to another `bound`, whose first dimensions are those of this one.
    ///
    /// # Panics
    ///
    /// If there are exceptions, and `bound` has fewer dimensions.
    pub fn with_bound<U: Part>(&self, bound: U) -> Difference<U> {
        let space = bound.as_set().space();
        Difference { exceptions: self.exceptions.iter().map(|it| it.embed_at(space.clone(), 0)).collect(), bound }
    }

    /// Returns `bound` without the points of `exceptions`.
    ///
    /// # Panics
    ///
    /// If an exception lies in another space.
    pub fn new(bound: T, exceptions: Vec<Set>) -> Self {
        assert!(exceptions.iter().all(|it| it.space() == bound.as_set().space()), "an exception lies in another space");
        Difference { bound, exceptions }
    }

    /// Takes `points` out. That is done at once if it adds no pieces, and otherwise they become an exception.
    pub fn remove(&mut self, points: &Set) -> Result<()> {
        let rest = self.bound.as_set().subtract(points)?;
        if rest.basic_set_count() <= self.bound.as_set().basic_set_count() {
            self.bound = self.bound.with_points(rest);
        } else {
            self.exceptions.push(points.clone());
        }
        Ok(())
    }

    /// Returns the same points, with a coalesced bound and without the constraints of exceptions that it implies.
    pub fn simplified(&self) -> Result<Self> {
        let bound = self.bound.as_set().coalesce()?;
        let mut exceptions = Vec::new();
        for exception in &self.exceptions {
            exceptions.extend(Some(exception.gist(&bound)?).filter(|it| !it.is_empty()));
        }
        Ok(Difference { bound: self.bound.with_points(bound), exceptions })
    }

    /// Works the difference out, which may take exponential time.
    pub fn expand(&self) -> Result<T> {
        self.bind(&Bindings::new())
    }

    /// Works the difference out for some values of parameters.
    pub fn bind(&self, values: &Bindings) -> Result<T> {
        let mut rest = self.bound.as_set().bind(values)?;
        for exception in &self.exceptions {
            if rest.is_empty() {
                break;
            }
            rest = rest.subtract(&exception.bind(values)?)?;
        }
        Ok(self.bound.with_points(rest))
    }

    /// Returns some of the points, which are none only if the difference is empty. Without exceptions they are all.
    pub fn any_part(&self) -> Result<T> {
        let Some((first, others)) = self.exceptions.split_first() else { return Ok(self.bound.clone()) };
        let removed = first.union_with_all(&Vec::from_iter(others));
        let part = self
            .bound
            .as_set()
            .combine(&removed, |left, right| Ok(Vec::from_iter(solver::first_outside(left, right)?)))?;
        Ok(self.bound.with_points(part))
    }
}

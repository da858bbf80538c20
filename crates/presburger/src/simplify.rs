//! Other descriptions of a set: shorter, disjoint, or simpler at the price of more points.

use crate::{Result, Set, solver};

impl Set {
    /// Returns the same set as a union of basic sets that do not overlap.
    pub fn make_disjoint(&self) -> Result<Set> {
        Ok(self.with_basic_sets(solver::disjoint(&self.basic_sets)?))
    }

    /// Returns the same set with a shorter description. Redundant constraints are dropped, implicit equalities are made
    /// explicit, and two basic sets are merged where their own constraints can describe their union.
    ///
    /// ```
    /// # use presburger::Set;
    /// let set: Set = "{ [i] : 0 <= i <= 4 or 5 <= i <= 9 }".parse()?;
    /// assert_eq!(set.coalesce()?.to_string(), "{ [i] : 0 <= i <= 9 }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn coalesce(&self) -> Result<Set> {
        Ok(self.with_basic_sets(solver::coalesce(&self.basic_sets)?))
    }

    /// Drops the constraints that `context` implies. The result `g` is a simpler set with
    /// `g ∩ context = self ∩ context`.
    ///
    /// ```
    /// # use presburger::Set;
    /// let set: Set = "{ [i] : 0 <= i <= 4 }".parse()?;
    /// assert_eq!(set.gist(&"{ [i] : i >= 2 }".parse()?)?.to_string(), "{ [i] : i <= 4 }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gist(&self, context: &Set) -> Result<Set> {
        self.combine(context, solver::gist)
    }

    /// Like [`Set::gist`], for a `context` without dimensions that constrains only the parameters.
    pub fn gist_params(&self, context: &Set) -> Result<Set> {
        self.gist(&self.universe_within(context)?)
    }

    /// Returns one basic set that contains this set, made of those constraints of its basic sets that hold for all of
    /// it. This over-approximates, and may be larger than the convex hull.
    pub fn simple_hull(&self) -> Result<Set> {
        Ok(self.with_basic_sets(Vec::from_iter(solver::simple_hull(&self.basic_sets)?)))
    }

    /// Returns a superset in which dimension `dim` stands inside no floor, so that its strides are filled in. For
    /// example, `{ [i] : 0 <= i <= 8 and i mod 4 = 0 }` becomes `{ [i] : 0 <= i <= 8 }`.
    ///
    /// # Panics
    ///
    /// If the set has no such dimension.
    pub fn remove_locals_involving(&self, dim: usize) -> Result<Set> {
        self.assert_distinct_dims(&[dim]);
        let basic_sets = self
            .basic_sets
            .iter()
            .map(|basic_set| solver::remove_locals_involving(basic_set, self.parameters().len() + dim));
        Ok(self.with_basic_sets(basic_sets.collect::<Result<_>>()?))
    }
}

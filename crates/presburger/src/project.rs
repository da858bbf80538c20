//! Projecting a set onto some of its dimensions. `solver::projection` explains the method.

use std::ops::Range;

use crate::error::check_length;
use crate::{Result, Set, Space, solver};

impl Set {
    /// Returns `{ [x[kept[0]], x[kept[1]], …] : x in self }`, in a space without a name. The projection is exact: it
    /// has a point only where the set has an integer point above it.
    ///
    /// ```
    /// # use presburger::Set;
    /// let line: Set = "{ [i, j] : i = 3j + 1 and j >= 0 }".parse()?;
    /// assert!(line.project_onto(&[0])?.is_equal(&"{ [i] : i >= 1 and i mod 3 = 1 }".parse()?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If a dimension is out of range or repeated.
    pub fn project_onto(&self, kept: &[usize]) -> Result<Set> {
        let names = self.space().dim_names();
        self.project_to(Space::new("", kept.iter().map(|&dim| names[dim].clone())), kept)
    }

    /// Like [`Set::project_onto`], keeping the dimensions outside `dims`.
    pub fn project_out(&self, dims: Range<usize>) -> Result<Set> {
        self.project_onto(&Vec::from_iter((0..dims.start).chain(dims.end..self.dims())))
    }

    /// Like [`Set::project_onto`], with the result in `space`, which must have one dimension for each that is kept.
    pub fn project_to(&self, space: Space, kept: &[usize]) -> Result<Set> {
        check_length(&space, kept.len())?;
        self.assert_distinct_dims(kept);
        let first = self.parameters().len();
        let kept: Vec<usize> = (0..first).chain(kept.iter().map(|dim| first + dim)).collect();
        let mut basic_sets = Vec::new();
        for basic_set in self.basic_sets.iter() {
            solver::project(basic_set, &kept)?.into_iter().for_each(|shadow| shadow.add_to(&mut basic_sets));
        }
        Ok(self.with_space_and_basic_sets(space, basic_sets))
    }

    /// Returns the parameter values for which the set has a point, as a set in [`Space::params`].
    pub fn params(&self) -> Result<Set> {
        self.project_to(Space::params(), &[])
    }
}

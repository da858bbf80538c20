//! Chooses the parameter values of a first picture.
//!
//! The usual small values are too small for some programs. With `n = 8`, `A[i] = A[i - 8]` has no dependence, and a loop in
//! steps of 8 has one iteration. So the values grow until an offset fits twice and each loop has a few iterations.

use presburger::{Bindings, Int, Name, Result};

use super::Scop;

const LEAST_ITERATIONS: f64 = 3.0;
/// What is added to the parameters, in the order in which it is tried.
const GROWTHS: [i64; 7] = [0, 2, 4, 6, 8, 12, 16];

impl Scop {
    /// Returns the length up to which a loop of this program can be drawn point by point.
    pub fn drawable_length(&self) -> i64 {
        [40, 40, 20, 10][self.depth().min(3)]
    }

    /// Returns a preferred value for each parameter. The source's own values are passed over if they are too large to draw.
    pub fn fitted_preferences(&self) -> Result<Vec<(Name, Int)>> {
        let (usual, room) = (self.preferred_values(self.drawable_length() as u64), 2 * self.longest_offset());
        let grown = |growth: i64| {
            let is_stated =
                |name: &Name, value: &Int| self.suggested.iter().any(|it| *it.0 == **name && Int::from(it.1) == *value);
            let grow = |(name, value): &(Name, Int)| {
                (name.clone(), if is_stated(name, value) { value.clone() } else { value + growth + room })
            };
            Vec::from_iter(usual.iter().map(grow))
        };
        let first = self.iterations(grown(0))?;
        if first.iter().all(|&count| count >= LEAST_ITERATIONS) {
            return Ok(grown(0));
        }
        // A loop that stays short at any size, such as one over two colours, is no reason to grow.
        let most = self.iterations(grown(GROWTHS[GROWTHS.len() - 1]))?;
        for growth in GROWTHS {
            if self
                .iterations(grown(growth))?
                .iter()
                .zip(&most)
                .all(|(count, most)| *count >= most.min(LEAST_ITERATIONS))
            {
                return Ok(grown(growth));
            }
        }
        Ok(grown(0))
    }

    /// Returns the largest constant in a subscript that is worth making room for. Deep nests have no room to spare.
    fn longest_offset(&self) -> i64 {
        let own = self.statements.iter().filter(|statement| !statement.is_bookkeeping() && self.depth() < 3);
        let relations = own.flat_map(|statement| &statement.accesses).flat_map(|access| access.may.parts());
        let equalities =
            relations.flat_map(|relation| relation.wrap().disjuncts()).flatten().filter(|it| it.is_equality);
        let offsets =
            equalities.filter(|it| it.aff.terms().len() > 1).filter_map(|it| it.aff.constant_term().abs().to_i64());
        offsets.filter(|offset| (4..=16).contains(offset)).max().unwrap_or(0)
    }

    /// Returns how many values each iterator of the first of the deepest statements takes.
    fn iterations(&self, preferred: Vec<(Name, Int)>) -> Result<Vec<f64>> {
        let Some(deepest) = self.shown_domains().min_by_key(|domain| std::cmp::Reverse(domain.dims())) else {
            return Ok(Vec::new());
        };
        let points = deepest.bind(&self.values_near(preferred, &Bindings::new())?)?;
        (0..points.dims()).map(|dim| Ok(points.project_onto(&[dim])?.count()?.to_f64())).collect()
    }
}

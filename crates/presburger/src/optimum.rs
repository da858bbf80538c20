//! Least and greatest: of an expression over a set, and lexicographically for all parameter values.

use crate::function::add_piece;
use crate::solver;
use crate::{Aff, Bindings, Constraint, Int, Map, Piece, PwMultiAff, Result, Set, Space};

/// A point of a set, with parameter values for which the set contains it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    /// A value for each of the set's parameters.
    pub parameters: Bindings,
    /// A value for each of the set's dimensions.
    pub coordinates: Vec<Int>,
}

/// The outcome of minimising or maximising an expression over a set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Optimum {
    /// The best value, which some point attains.
    Finite(Int),
    /// For every value there is a point with a better one.
    Unbounded,
    /// The set has no point.
    Empty,
}

impl Optimum {
    /// Returns the best value, if there is one.
    pub fn finite(self) -> Option<Int> {
        match self {
            Optimum::Finite(value) => Some(value),
            Optimum::Unbounded | Optimum::Empty => None,
        }
    }
}

impl Set {
    /// Returns the least value of `aff` over all points and all parameter values.
    ///
    /// ```
    /// # use presburger::{Aff, Optimum, Set};
    /// let set: Set = "{ [i, j] : 2i + 2j >= 3 and i >= 0 and j >= 0 }".parse()?;
    /// let sum = Aff::dim(0) + Aff::dim(1);
    /// assert_eq!(set.minimum(&sum)?, Optimum::Finite(2.into()));
    /// assert_eq!(set.maximum(&sum)?, Optimum::Unbounded);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If `aff` names a dimension that the set lacks.
    pub fn minimum(&self, aff: &Aff) -> Result<Optimum> {
        let set = self.with_parameters(&aff.parameters());
        let mut least: Option<Int> = None;
        for basic_set in set.basic_sets.iter() {
            let mut basic_set = basic_set.clone();
            let objective = basic_set.row_of(aff, set.parameters());
            let Some(value) = basic_set.lifted().minimum(&objective)? else { return Ok(Optimum::Unbounded) };
            least = least.into_iter().chain([value]).min();
        }
        Ok(least.map_or(Optimum::Empty, Optimum::Finite))
    }

    /// Returns the greatest value of `aff`, as [`Set::minimum`] returns the least.
    pub fn maximum(&self, aff: &Aff) -> Result<Optimum> {
        Ok(match self.minimum(&-aff)? {
            Optimum::Finite(value) => Optimum::Finite(-value),
            other => other,
        })
    }

    /// Returns the value of `aff` if it is the same at all points and for all parameter values.
    pub fn fixed_value(&self, aff: &Aff) -> Result<Option<Int>> {
        let least = self.minimum(aff)?;
        Ok(if least == self.maximum(aff)? { least.finite() } else { None })
    }

    /// Tells whether the set has finitely many points for each value of the parameters.
    pub fn is_bounded(&self) -> Result<bool> {
        for basic_set in self.basic_sets.iter() {
            if !basic_set.lifted().is_bounded_given(self.parameters().len())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns a small point, or `None` if the set is empty. Each parameter, and then each dimension, is as near to
    /// zero as the ones before it allow, and positive if there is a choice.
    pub fn sample(&self) -> Result<Option<Point>> {
        let first = self.parameters().len();
        let mut samples = Vec::new();
        for basic_set in self.basic_sets.iter() {
            samples.push(basic_set.lifted().small_point(first + self.dims())?);
        }
        let size = |values: &Vec<Int>| Vec::from_iter(values.iter().map(|value| (value.abs(), value.is_negative())));
        Ok(samples.into_iter().min_by_key(size).map(|mut values| {
            let coordinates = values.split_off(first);
            Point { parameters: self.parameters().iter().cloned().zip(values).collect(), coordinates }
        }))
    }

    /// Keeps only the lexicographically least point for each value of the parameters. The result is empty for the
    /// values at which there is no least point.
    pub fn lexmin(&self) -> Result<Set> {
        Ok(self.as_outputs().lexmin()?.wrap().with_space(self.space().clone()))
    }

    /// Keeps only the lexicographically greatest point, as [`Set::lexmin`] keeps the least.
    pub fn lexmax(&self) -> Result<Set> {
        Ok(self.as_outputs().lexmax()?.wrap().with_space(self.space().clone()))
    }

    fn as_outputs(&self) -> Map {
        Map::new(Space::params(), self.space().clone(), self)
    }
}

impl Map {
    /// Keeps only the lexicographically least output of each input: returns
    /// `{ x -> y in self : no x -> z in self has z before y }`. An input without a least output is left out.
    pub fn lexmin(&self) -> Result<Map> {
        Ok(self.lexmin_pw_multi_aff()?.to_map()?.with_parameters(self.parameters()))
    }

    /// Keeps only the lexicographically greatest output of each input, as [`Map::lexmin`] keeps the least.
    pub fn lexmax(&self) -> Result<Map> {
        Ok(self.lexmax_pw_multi_aff()?.to_map()?.with_parameters(self.parameters()))
    }

    /// Returns [`Map::lexmin`] as an explicit function of the inputs and the parameters.
    ///
    /// ```
    /// # use presburger::{Aff, Map};
    /// let tiles: Map = "{ [i] -> [t] : 4t > i - 4 }".parse()?;
    /// let first_tile = tiles.lexmin_pw_multi_aff()?;
    /// assert_eq!(first_tile.evaluate(&[11.into()], &Default::default())?, Some(vec![2.into()]));
    /// assert!(first_tile.to_map()?.is_equal(&"{ [i] -> [floor(i/4)] }".parse()?)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lexmin_pw_multi_aff(&self) -> Result<PwMultiAff> {
        self.lexicographic_optimum(1)
    }

    /// Returns [`Map::lexmax`] as an explicit function of the inputs and the parameters.
    pub fn lexmax_pw_multi_aff(&self) -> Result<PwMultiAff> {
        self.lexicographic_optimum(-1)
    }

    /// Returns the outputs that are least once they are multiplied by `sign`. Each basic set is solved by itself, and
    /// the solutions are then compared where their domains overlap.
    fn lexicographic_optimum(&self, sign: i64) -> Result<PwMultiAff> {
        let nowhere = Set::empty(self.input().clone()).with_parameters(self.parameters());
        let mut unbounded = nowhere.clone();
        let mut optima = Vec::new();
        for basic_set in self.wrap().basic_sets.iter() {
            let mut candidates = Vec::new();
            for solution in solver::lexmin(basic_set, self.output().dims(), sign, self.parameters())? {
                let domain = nowhere.with_basic_sets(vec![solution.domain]);
                match solution.values {
                    Some(value) => candidates.push(Piece { domain, value }),
                    None => unbounded = unbounded.union(&domain)?,
                }
            }
            optima.push(candidates);
        }
        let mut optimum = PwMultiAff::empty(self.input().clone(), self.output().clone());
        for Piece { domain, value } in least_of_all(optima)? {
            optimum.add_piece(domain.subtract(&unbounded)?, value.iter().map(|value| value * sign).collect())?;
        }
        Ok(optimum)
    }
}

/// A partial function. Pieces overlap only if they have the same value.
type Pieces = Vec<Piece<Vec<Aff>>>;

/// Returns the pointwise lexicographic minimum. Halving compares whole unions, whose pieces are quickly told apart.
fn least_of_all(mut functions: Vec<Pieces>) -> Result<Pieces> {
    if functions.len() < 2 {
        return Ok(functions.pop().unwrap_or_default());
    }
    let later = functions.split_off(functions.len() / 2);
    least_of_both(least_of_all(functions)?, least_of_all(later)?)
}

fn least_of_both(mut old: Pieces, mut new: Pieces) -> Result<Pieces> {
    for challenger in &mut new {
        for holder in old.iter_mut().filter(|holder| holder.value != challenger.value) {
            let contested = challenger.domain.intersect(&holder.domain)?;
            if !contested.is_empty() {
                let won = contested.constrain_any(&Constraint::lex_less(&challenger.value, &holder.value))?;
                holder.domain = holder.domain.subtract(&won)?;
                challenger.domain = challenger.domain.subtract(&holder.domain)?;
            }
        }
    }
    let mut least = Vec::new();
    old.into_iter().chain(new).for_each(|Piece { domain, value }| add_piece(&mut least, domain, value));
    // Floors cut a domain into cases, most of which belong together again once they have the same value.
    let is_cut_up =
        |set: &Set| (4..64).contains(&set.basic_set_count()) && set.basic_sets.iter().any(|it| it.has_locals());
    for piece in least.iter_mut().filter(|piece| is_cut_up(&piece.domain)) {
        piece.domain = piece.domain.coalesce()?;
    }
    Ok(least)
}

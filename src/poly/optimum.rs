//! Least and greatest: of an expression over a set, and lexicographically for all parameter values.

use super::solver;
use super::{Aff, Bindings, Constraint, Int, Map, Result, Set};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub parameters: Bindings,
    pub coordinates: Vec<Int>,
}

impl Set {
    /// The least value of `aff` over all points and all parameter values; `None` if the set is empty or there is no least.
    pub fn minimum(&self, aff: &Aff) -> Result<Option<Int>> {
        let set = self.with_parameters(&aff.parameters());
        let mut least: Option<Int> = None;
        for piece in set.pieces.iter() {
            let mut piece = piece.clone();
            let row = piece.row_of(aff, set.parameters());
            let Some(value) = piece.lifted().minimum(&row)? else { return Ok(None) };
            least = least.into_iter().chain([value]).min();
        }
        Ok(least)
    }

    pub fn maximum(&self, aff: &Aff) -> Result<Option<Int>> {
        Ok(self.minimum(&-aff)?.map(|value| -value))
    }

    /// Has the set finitely many points, whatever the values of the parameters?
    pub fn is_bounded(&self) -> Result<bool> {
        for piece in self.pieces.iter() {
            if !piece.lifted().is_bounded_given(self.parameters().len())? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A small point: each parameter, then each dimension, as near to zero as those before it allow.
    pub fn sample(&self) -> Result<Option<Point>> {
        let first = self.parameters().len();
        let mut samples = Vec::new();
        for piece in self.pieces.iter() {
            samples.push(piece.lifted().small_point(first + self.dims())?);
        }
        let size = |values: &Vec<Int>| Vec::from_iter(values.iter().map(|value| (value.abs(), value.is_negative())));
        Ok(samples.into_iter().min_by_key(size).map(|mut values| {
            let coordinates = values.split_off(first);
            Point { parameters: self.parameters().iter().cloned().zip(values).collect(), coordinates }
        }))
    }
}

impl Map {
    /// `least_outputs` as a map.
    #[cfg(test)]
    pub fn lexmin(&self) -> Result<Map> {
        self.graph(self.least_outputs()?)
    }

    #[cfg(test)]
    pub fn lexmax(&self) -> Result<Map> {
        self.graph(self.greatest_outputs()?)
    }

    /// The lexicographic minimum in closed form: disjoint sets of inputs, each with the outputs as expressions of the
    /// inputs. An input whose outputs have no least one is left out. For a single-valued map this solves its constraints.
    pub fn least_outputs(&self) -> Result<Vec<(Set, Vec<Aff>)>> {
        self.extreme_outputs(1)
    }

    pub fn greatest_outputs(&self) -> Result<Vec<(Set, Vec<Aff>)>> {
        self.extreme_outputs(-1)
    }

    /// The outputs that are least once multiplied by `sign`.
    fn extreme_outputs(&self, sign: i64) -> Result<Vec<(Set, Vec<Aff>)>> {
        let parameters = self.wrap().parameters();
        let nowhere = Set::empty(self.input().clone()).with_parameters(parameters);
        let mut unbounded = nowhere.clone();
        let mut best = Vec::new();
        for piece in self.wrap().pieces.iter() {
            let mut found = Vec::new();
            for solution in solver::lexmin(piece, self.output().dims(), sign, parameters)? {
                let domain = nowhere.with_pieces(vec![solution.domain]);
                match solution.values {
                    Some(values) => found.push((domain, values)),
                    None => unbounded = unbounded.union(&domain),
                }
            }
            best = least_of_both(best, found)?;
        }
        let mut cases: Vec<(Set, Vec<Aff>)> = Vec::new();
        for (domain, values) in best {
            let (domain, values) = (domain.subtract(&unbounded)?, values.iter().map(|value| value * sign).collect());
            match cases.iter_mut().find(|case| case.1 == values) {
                _ if domain.is_empty() => {}
                Some(case) => case.0 = case.0.union(&domain),
                None => cases.push((domain, values)),
            }
        }
        Ok(cases)
    }

    #[cfg(test)]
    fn graph(&self, cases: Vec<(Set, Vec<Aff>)>) -> Result<Map> {
        let none = Map::empty(self.input().clone(), self.output().clone()).with_parameters(self.wrap().parameters());
        cases.iter().try_fold(none, |all, (domain, values)| {
            Ok(all.union(&Map::from_affs(domain, self.output().clone(), values)?))
        })
    }
}

/// The pointwise lexicographic minimum of two partial functions, each given as disjoint cases.
fn least_of_both(mut old: Vec<(Set, Vec<Aff>)>, mut new: Vec<(Set, Vec<Aff>)>) -> Result<Vec<(Set, Vec<Aff>)>> {
    for (new_domain, new_values) in &mut new {
        for (old_domain, old_values) in &mut old {
            let contested = new_domain.intersect(old_domain)?;
            if !contested.is_empty() {
                let won = contested.constrain_any(&Constraint::lex_less(new_values, old_values))?;
                *old_domain = old_domain.subtract(&won)?;
                *new_domain = new_domain.subtract(old_domain)?;
            }
        }
    }
    old.append(&mut new);
    old.retain(|(domain, _)| !domain.is_empty());
    Ok(old)
}

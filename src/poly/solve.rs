//! Values that constraints determine.

use super::{Aff, Atom, Constraint, Int, Map, Result, Set};

/// Disjoint conditions on the inputs, each with the outputs as expressions of the inputs.
type Cases = Vec<(Set, Vec<Aff>)>;

impl Set {
    /// The value of `aff`, if it has just one.
    pub fn fixed_value(&self, aff: &Aff) -> Result<Option<Int>> {
        let least = self.minimum(aff)?;
        Ok(if least == self.maximum(aff)? { least } else { None })
    }
}

impl Map {
    /// Cases that agree with the map on `domain` and do not repeat its constraints.
    /// `None` if a point of `domain` has several outputs.
    pub fn solved_on(&self, domain: &Set) -> Result<Option<Cases>> {
        let cases = match self.plain_cases()?.map_or_else(|| self.rounded_case(), |cases| Ok(Some(cases)))? {
            Some(cases) => cases,
            // The domain's bounds would only split the answer into more cases.
            None if self.is_single_valued()? => self.least_outputs()?,
            None => match self.intersect_domain(domain)? {
                inside if inside.is_single_valued()? => inside.least_outputs()?,
                _ => return Ok(None),
            },
        };
        let mut seen = Set::empty(self.input().clone());
        let mut relaxed = Vec::new();
        for (condition, values) in cases {
            if condition.is_plain_universe() {
                return Ok(Some(vec![(condition, values)]));
            }
            if !condition.intersect(domain)?.is_empty() {
                let condition = condition.simplify()?.gist(domain)?.subtract(&seen)?;
                seen = seen.union(&condition);
                relaxed.push((condition, values));
            }
        }
        Ok(Some(relaxed))
    }

    /// The cases, if the pieces have disjoint domains and each gives every output by an equality.
    fn plain_cases(&self) -> Result<Option<Cases>> {
        let inputs = self.input().dims();
        let mut cases = Cases::new();
        for mut constraints in self.wrap().pieces() {
            let mut values = self.input_affs();
            for dim in inputs..self.wrap().dims() {
                let mut definitions = constraints.iter().enumerate();
                let Some((position, value)) = definitions.find_map(|(k, c)| Some((k, defined_value(c, dim)?))) else {
                    return Ok(None);
                };
                constraints.remove(position);
                values.push(value.map_dims(|earlier| values[earlier].clone()));
            }
            let rest =
                constraints.iter().map(|constraint| constraint.map(|aff| aff.map_dims(|dim| values[dim].clone())));
            let condition = Set::from_constraints(self.input().clone(), &rest.collect::<Vec<_>>())?;
            for (other, _) in &cases {
                if !other.intersect(&condition)?.is_empty() {
                    return Ok(None);
                }
            }
            cases.push((condition, values.split_off(inputs)));
        }
        Ok(Some(cases))
    }

    /// The one case of a map whose outputs are their upper bounds rounded down, which is how tiles are written:
    /// `o mod 64 = 0 and o <= i < o + 64`. The general method would split this by remainders.
    fn rounded_case(&self) -> Result<Option<Cases>> {
        let [constraints] = &self.wrap().pieces()[..] else { return Ok(None) };
        let inputs = self.input().dims();
        let mut values = Vec::from_iter((0..self.wrap().dims()).map(Aff::dim));
        let mut unsolved = Vec::from_iter(inputs..values.len());
        'solving: while !unsolved.is_empty() {
            for (position, &dim) in unsolved.iter().enumerate() {
                for guess in rounded_bounds(constraints, &values, dim, inputs) {
                    let differs =
                        [1, -1].map(|sign| vec![Constraint::non_negative((Aff::dim(dim) - &guess) * sign - 1)]);
                    if self.wrap().constrain_any(&differs)?.is_empty() {
                        values[dim] = guess;
                        unsolved.remove(position);
                        continue 'solving;
                    }
                }
            }
            return Ok(None);
        }
        Ok(Some(vec![(self.wrap().preimage(self.input().clone(), &values)?, values.split_off(inputs))]))
    }
}

/// The upper bounds of `dim` in terms of the inputs, each rounded down to a multiple of each divisor around.
fn rounded_bounds(constraints: &[Constraint], values: &[Aff], dim: usize, inputs: usize) -> Vec<Aff> {
    let mut strides = vec![Int::ONE];
    for (atom, _) in constraints.iter().flat_map(|constraint| constraint.aff.terms()) {
        strides.extend(if let Atom::Floor(_, divisor) = atom { Some(divisor.clone()) } else { None });
    }
    strides.sort();
    strides.dedup();
    let mut bounds = Vec::new();
    for (stride, constraint) in strides.iter().flat_map(|stride| constraints.iter().map(move |it| (stride, it))) {
        let aff =
            constraint.aff.map_dims(|other| if other == dim { Aff::dim(dim) * stride } else { values[other].clone() });
        let coefficient = aff.coefficient(&Atom::Dim(dim));
        let rest = (&aff - Aff::dim(dim) * &coefficient) * -coefficient.sign();
        let is_bound = coefficient.is_negative() || (constraint.is_equality && coefficient.is_positive());
        if is_bound && !rest.any_atom(&mut |atom| matches!(atom, Atom::Dim(other) if *other >= inputs)) {
            bounds.push(rest.floor_div(&coefficient.abs()) * stride);
        }
    }
    bounds
}

/// The value of `dim` in terms of earlier dimensions, if the constraint gives one.
pub(super) fn defined_value(constraint: &Constraint, dim: usize) -> Option<Aff> {
    let coefficient = constraint.aff.coefficient(&Atom::Dim(dim));
    let value =
        (constraint.is_equality && coefficient.is_unit()).then(|| Aff::dim(dim) - &constraint.aff * &coefficient)?;
    (!value.any_atom(&mut |atom| matches!(atom, Atom::Dim(other) if *other >= dim))).then_some(value)
}

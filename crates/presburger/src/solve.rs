//! Turning a single-valued map into an explicit function.
//!
//! The lexicographic minimum of a single-valued map is the map itself, so the parametric solver can always do this. But
//! it tends to split the domain. Two cheaper methods come first, which keep the expressions as they were written.

use crate::error::check_space;
use crate::{Aff, Atom, Constraint, Int, Map, Piece, PwMultiAff, Result, Set};

/// Disjoint sets of inputs, each with the outputs as expressions of the inputs.
type Pieces = Vec<Piece<Vec<Aff>>>;

impl Map {
    /// Returns the map as an explicit function, or `None` if some input has several outputs.
    ///
    /// ```
    /// # use presburger::Map;
    /// let tile_start: Map = "{ [i] -> [t] : t mod 32 = 0 and t <= i < t + 32 }".parse()?;
    /// let function = tile_start.as_pw_multi_aff()?.unwrap();
    /// assert_eq!(function.to_string(), "{ [i] -> [(32*floor(i/32))] }");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn as_pw_multi_aff(&self) -> Result<Option<PwMultiAff>> {
        self.as_pw_multi_aff_on(&Set::universe(self.input().clone()))
    }

    /// Returns a function that agrees with the map on `domain`, and whose pieces do not repeat the constraints of
    /// `domain`. Returns `None` if a point of `domain` has several outputs.
    pub fn as_pw_multi_aff_on(&self, domain: &Set) -> Result<Option<PwMultiAff>> {
        check_space(self.input(), domain.space())?;
        let pieces =
            match self.solve_equalities()?.map_or_else(|| self.solve_by_rounding(), |pieces| Ok(Some(pieces)))? {
                Some(pieces) => pieces,
                // The domain is left out if possible, because its bounds would only split the answer into more pieces.
                None if self.is_single_valued()? => self.lexmin_pw_multi_aff()?.into_pieces(),
                None => match self.intersect_domain(domain)? {
                    inside if inside.is_single_valued()? => inside.lexmin_pw_multi_aff()?.into_pieces(),
                    _ => return Ok(None),
                },
            };
        let mut covered = Set::empty(self.input().clone());
        let mut relaxed = Vec::new();
        for piece in pieces {
            if piece.domain.plain_is_universe() {
                relaxed = vec![piece];
                break;
            }
            if !piece.domain.is_disjoint(domain)? {
                let condition = piece.domain.coalesce()?.gist(domain)?.subtract(&covered)?;
                covered = covered.union(&condition)?;
                relaxed.push(Piece { domain: condition, value: piece.value });
            }
        }
        Ok(Some(PwMultiAff::from_pieces(self.input(), self.output(), relaxed)))
    }

    /// Solves a map whose basic sets have disjoint domains and give every output by an equality. Returns `None` for any
    /// other map.
    fn solve_equalities(&self) -> Result<Option<Pieces>> {
        let inputs = self.input().dims();
        let mut pieces = Pieces::new();
        for mut constraints in self.wrap().disjuncts() {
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
            for earlier in &pieces {
                if !earlier.domain.is_disjoint(&condition)? {
                    return Ok(None);
                }
            }
            pieces.push(Piece { domain: condition, value: values.split_off(inputs) });
        }
        Ok(Some(pieces))
    }

    /// Solves a basic map in which each output is one of its upper bounds, rounded down to a multiple. That is how
    /// tiles are written: `o mod 64 = 0 and o <= i < o + 64`. It guesses such a value for an output and then proves
    /// that no pair has another. Returns `None` if no guess holds.
    fn solve_by_rounding(&self) -> Result<Option<Pieces>> {
        let [constraints] = &self.wrap().disjuncts()[..] else { return Ok(None) };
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
        let domain = self.wrap().preimage(self.input().clone(), &values)?;
        Ok(Some(vec![Piece { domain, value: values.split_off(inputs) }]))
    }
}

/// Returns the guesses for output `dim`: each of its upper bounds in terms of the inputs, rounded down to a multiple of
/// each divisor that occurs in the constraints. `values` has the outputs that are solved so far.
fn rounded_bounds(constraints: &[Constraint], values: &[Aff], dim: usize, inputs: usize) -> Vec<Aff> {
    let mut strides = vec![Int::ONE];
    for (atom, _) in constraints.iter().flat_map(|constraint| constraint.aff.terms()) {
        strides.extend(if let Atom::Floor(_, divisor) = atom { Some(divisor.clone()) } else { None });
    }
    strides.sort();
    strides.dedup();
    let mut bounds = Vec::new();
    for (stride, constraint) in strides.iter().flat_map(|stride| constraints.iter().map(move |bound| (stride, bound))) {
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

/// Returns the value of `dim` in terms of earlier dimensions, if the constraint is an equality that gives one.
pub(crate) fn defined_value(constraint: &Constraint, dim: usize) -> Option<Aff> {
    let coefficient = constraint.aff.coefficient(&Atom::Dim(dim));
    let value =
        (constraint.is_equality && coefficient.is_unit()).then(|| Aff::dim(dim) - &constraint.aff * &coefficient)?;
    (!value.any_atom(&mut |atom| matches!(atom, Atom::Dim(other) if *other >= dim))).then_some(value)
}

//! Detects the stride of a loop.
//!
//! An equality with a floor states a congruence: `i - 4 floor(i/4) = 3` says that `i` is 3 modulo 4, so a loop over `i`
//! can step by 4 from a suitable start. If the loop serves several basic sets, its stride is the greatest common
//! divisor of their strides and of the differences between their offsets. For `i mod 6 = 1` or `i mod 6 = 4`, that
//! gives the stride 3 with the offset 1.

use presburger::{Aff, Atom, Constraint, Int, Result, Set};

/// The values `offset + k * stride` for all integers `k`. A stride of zero stands for the offset alone.
pub(super) struct Lattice {
    pub stride: Int,
    /// An expression of the outer loops and the parameters.
    pub offset: Aff,
}

impl Lattice {
    fn all_integers() -> Lattice {
        Lattice { stride: Int::ONE, offset: Aff::default() }
    }

    /// Returns a lattice with a positive stride that contains every value of the last dimension of `projection`.
    pub fn containing(projection: &Set) -> Result<Lattice> {
        let lattice = Lattice::from_constraints(projection);
        let is_congruence = |constraint: &Constraint| constraint.is_equality && constraint.aff.has_floor();
        if lattice.stride.is_one() && projection.disjuncts().iter().flatten().any(is_congruence) {
            return Lattice::from_samples(projection);
        }
        Ok(lattice)
    }

    /// Combines the strongest congruence of each basic set.
    fn from_constraints(projection: &Set) -> Lattice {
        let dim = projection.dims() - 1;
        let strongest = |conjunction: &Vec<Constraint>| {
            let lattices = conjunction.iter().filter_map(|constraint| Lattice::from_equality(constraint, dim));
            let strongest = lattices.max_by_key(|lattice| (lattice.stride.is_zero(), lattice.stride.clone()));
            strongest.unwrap_or_else(Lattice::all_integers)
        };
        let mut lattices = Vec::from_iter(projection.disjuncts().iter().map(strongest));
        lattices.sort_by_key(|lattice| lattice.stride.is_zero());
        let Some(Lattice { offset, .. }) = lattices.first() else { return Lattice::all_integers() };
        let stride = lattices.iter().fold(Int::ZERO, |common, lattice| {
            let gap = &lattice.offset - offset;
            let common = common.gcd(&lattice.stride).gcd(gap.constant_term());
            gap.terms().iter().fold(common, |common, (_, factor)| common.gcd(factor))
        });
        let stride = stride.max(Int::ONE);
        let terms = offset.terms().iter().map(|(atom, factor)| (atom.clone(), nearest_to_zero(factor, &stride)));
        let offset = Aff::from_terms(terms, offset.constant_term().modulo(&stride));
        Lattice { stride, offset }
    }

    /// Finds a lattice with a constant offset from the points themselves, because a stride can follow from several
    /// congruences without showing in any one. It starts from one point, and refines the stride for as long as some
    /// point lies off the lattice.
    fn from_samples(projection: &Set) -> Result<Lattice> {
        let dim = projection.dims() - 1;
        let value_in =
            |points: &Set| -> Result<_> { Ok(points.sample()?.map(|mut point| point.coordinates.remove(dim))) };
        let offset = value_in(projection)?.unwrap_or_default();
        let distance = Aff::dim(dim) - Aff::constant(&offset);
        let mut stride = Int::ZERO;
        while !stride.is_one() {
            let gap = if stride.is_zero() { distance.clone() } else { distance.modulo(&stride) };
            let is_nonzero = [&gap - 1, -&gap - 1].map(|side| vec![Constraint::non_negative(side)]);
            let Some(value) = value_in(&projection.constrain_any(&is_nonzero)?)? else { break };
            stride = stride.gcd(&(value - &offset));
        }
        let stride = stride.max(Int::ONE);
        Ok(Lattice { offset: Aff::constant(offset.modulo(&stride)), stride })
    }

    /// Returns the lattice to which an equality confines the dimension `dim`, or `None` for any other constraint.
    fn from_equality(constraint: &Constraint, dim: usize) -> Option<Lattice> {
        let coefficient = constraint.aff.coefficient(&Atom::Dim(dim));
        if !constraint.is_equality || coefficient.is_zero() {
            return None;
        }
        // The floors that involve `dim` vanish modulo the gcd of their factors, which leaves a linear congruence
        // `coefficient * dim = rest` to solve.
        let (inner, outer): (Vec<_>, Vec<_>) =
            constraint.aff.terms().iter().cloned().partition(|(atom, _)| Aff::from(atom.clone()).involves_dim(dim));
        let floors = inner.iter().filter(|(atom, _)| matches!(atom, Atom::Floor(..)));
        let modulus = floors.fold(Int::ZERO, |common, (_, factor)| common.gcd(factor));
        let common = coefficient.gcd(&modulus);
        let rest = (-Aff::from_terms(outer, constraint.aff.constant_term().clone())).floor_div(&common);
        let stride = modulus.trunc_div(&common);
        let offset = rest * &modular_inverse(coefficient.trunc_div(&common), stride.clone());
        Some(Lattice { stride, offset })
    }

    /// Returns the first value on the lattice that is at least `lower`. It is simplified on the assumption that
    /// `context` holds.
    pub fn first_from(&self, lower: &Aff, context: &Set) -> Result<Aff> {
        let Lattice { stride, offset } = self;
        let gap = (offset - lower).modulo(stride);
        Ok(match context.fixed_value(&gap)? {
            Some(gap) => lower + Aff::constant(gap),
            None => offset + (lower - offset).ceil_div(stride) * stride,
        })
    }
}

/// Returns the number of least magnitude that is congruent to `value`.
fn nearest_to_zero(value: &Int, modulus: &Int) -> Int {
    let remainder = value.modulo(modulus);
    if &remainder * 2 > *modulus { remainder - modulus } else { remainder }
}

/// Returns the inverse of `value` modulo `modulus`, by the extended Euclidean algorithm. The two must be coprime.
fn modular_inverse(value: Int, modulus: Int) -> Int {
    // Each remainder is congruent to its factor times `value`.
    let (mut remainder, mut next_remainder) = (value, modulus);
    let (mut factor, mut next_factor) = (Int::ONE, Int::ZERO);
    while !next_remainder.is_zero() {
        let quotient = remainder.floor_div(&next_remainder);
        (next_remainder, remainder) = (&remainder - &quotient * &next_remainder, next_remainder);
        (next_factor, factor) = (&factor - &quotient * &next_factor, next_factor);
    }
    factor * remainder.sign()
}

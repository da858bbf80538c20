//! The values that one loop must run through, read off the shadow of its instances.

use presburger::{Aff, Atom, Constraint, Int, Result, Set};

use super::nest::Bound;

/// More alternatives than this are not remembered as known, which at worst leaves a needless guard.
const MOST_KNOWN_PIECES: usize = 8;

/// From `lower` to `upper` in steps of `stride`. It may hold more values than the shadow.
pub(super) struct Range {
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
    pub stride: Int,
    /// What holds inside the loop.
    pub known: Set,
}

/// The range of the last dimension of `shadow`, given that `context` holds of the others.
pub(super) fn range(shadow: &Set, context: &Set) -> Result<Range> {
    let dim = context.dims();
    let mut known = context.embed_at(shadow.space().clone(), 0);
    let outline = shadow.remove_locals_involving(dim)?;
    let hull = outline.intersect(&known)?.coalesce()?.simple_hull()?;
    let mut ends = [None, None];
    for (end, side) in ends.iter_mut().zip([1, -1]) {
        *end = match bound(&hull, side) {
            Some(common) => Some(common),
            None => loosest_only(bound(&outline.coalesce()?, side), side, context)?,
        };
        if let Some(Bound(alternatives)) =
            end.as_ref().filter(|end| end.0.len() * known.basic_set_count() <= MOST_KNOWN_PIECES || end.0.len() == 1)
        {
            let within = |value: &Aff| Constraint::non_negative((Aff::dim(dim) - value) * side);
            known = known.constrain_any(&Vec::from_iter(
                alternatives.iter().map(|values| values.iter().map(within).collect()),
            ))?;
        }
    }
    let [mut lower, upper] = ends;
    let (stride, offset) = match lattice(shadow) {
        (stride, _)
            if stride.is_one()
                && shadow.disjuncts().iter().flatten().any(|it| it.is_equality && it.aff.has_floor()) =>
        {
            constant_lattice(shadow)?
        }
        found => found,
    };
    if !stride.is_one() {
        known = known.constrain(&[Constraint::zero((Aff::dim(dim) - &offset).modulo(&stride))])?;
        for value in lower.iter_mut().flat_map(|bound| bound.0.iter_mut().flatten()) {
            *value = first_on_lattice(value, &stride, &offset, context)?;
        }
    }
    Ok(Range { lower, upper, stride, known })
}

/// The lower (`side` 1) or upper (-1) bound of the last dimension, with one alternative for each piece.
pub(super) fn bound(outline: &Set, side: i64) -> Option<Bound> {
    let variable = Atom::Dim(outline.dims() - 1);
    let value = |constraint: &Constraint| {
        let coefficient = constraint.aff.coefficient(&variable);
        let rest = (&constraint.aff - Aff::from(variable.clone()) * &coefficient) * -coefficient.sign();
        let applies = coefficient.sign() == side || (constraint.is_equality && !coefficient.is_zero());
        let divisor = coefficient.abs();
        applies.then(|| quotient(&if side > 0 { rest + Aff::constant(&divisor - 1) } else { rest }, &divisor))
    };
    let mut alternatives: Vec<Vec<Aff>> = Vec::new();
    for piece in outline.disjuncts() {
        let mut values = Vec::from_iter(piece.iter().filter_map(value));
        values.sort();
        values.dedup();
        if !alternatives.contains(&values) {
            alternatives.push(values);
        }
    }
    (!alternatives.is_empty() && alternatives.iter().all(|values| !values.is_empty())).then_some(Bound(alternatives))
}

/// `floor(dividend / divisor)` with the terms that divide evenly outside the floor.
fn quotient(dividend: &Aff, divisor: &Int) -> Aff {
    let even = dividend.terms().iter().filter(|(_, factor)| factor.is_multiple_of(divisor));
    let even = Aff::from_terms(even.cloned(), Int::ZERO);
    even.floor_div(divisor) + (dividend - even).floor_div(divisor)
}

/// Drops the alternatives that another one always reaches beyond.
fn loosest_only(bound: Option<Bound>, side: i64, context: &Set) -> Result<Option<Bound>> {
    let Some(Bound(mut alternatives)) = bound else { return Ok(None) };
    let covers = |loose: &[Aff], tight: &[Aff]| {
        for value in loose {
            let beyond_all =
                Vec::from_iter(tight.iter().map(|other| Constraint::non_negative((value - other) * side - 1)));
            if !context.constrain(&beyond_all)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    };
    for position in (0..alternatives.len()).rev() {
        let candidate = alternatives.remove(position);
        let mut is_covered = false;
        for other in &alternatives {
            is_covered = is_covered || covers(other, &candidate)?;
        }
        if !is_covered {
            alternatives.insert(position, candidate);
        }
    }
    Ok(Some(Bound(alternatives)))
}

/// A stride and an offset such that the last dimension is always the offset plus a multiple of the stride.
fn lattice(shadow: &Set) -> (Int, Aff) {
    let dim = shadow.dims() - 1;
    let strongest = |piece: &Vec<Constraint>| {
        let congruences = piece.iter().filter_map(|constraint| congruence(constraint, dim));
        congruences.max_by_key(|(stride, _)| (stride.is_zero(), stride.clone())).unwrap_or((Int::ONE, Aff::default()))
    };
    let mut lattices = Vec::from_iter(shadow.disjuncts().iter().map(strongest));
    lattices.sort_by_key(|(stride, _)| stride.is_zero());
    let Some((_, offset)) = lattices.first() else { return (Int::ONE, Aff::default()) };
    let stride = lattices.iter().fold(Int::ZERO, |common, (stride, other)| {
        let gap = other - offset;
        gap.terms().iter().fold(common.gcd(stride).gcd(gap.constant_term()), |common, (_, factor)| common.gcd(factor))
    });
    let stride = stride.max(Int::ONE);
    let terms = offset.terms().iter().map(|(atom, factor)| (atom.clone(), nearest_to_zero(factor, &stride)));
    let offset = Aff::from_terms(terms, offset.constant_term().modulo(&stride));
    (stride, offset)
}

/// As `lattice`, for a constant offset, but from the points themselves: several congruences may hide it.
fn constant_lattice(shadow: &Set) -> Result<(Int, Aff)> {
    let dim = shadow.dims() - 1;
    let value_in = |points: &Set| Ok(points.sample()?.map(|mut point| point.coordinates.remove(dim)));
    let offset = value_in(shadow)?.unwrap_or_default();
    let distance = Aff::dim(dim) - Aff::constant(&offset);
    let mut stride = Int::ZERO;
    while !stride.is_one() {
        let gap = if stride.is_zero() { distance.clone() } else { distance.modulo(&stride) };
        let astray = shadow.constrain_any(&[&gap - 1, -&gap - 1].map(|side| vec![Constraint::non_negative(side)]))?;
        let Some(value) = value_in(&astray)? else { break };
        stride = stride.gcd(&(value - &offset));
    }
    let stride = stride.max(Int::ONE);
    Ok((stride.clone(), Aff::constant(offset.modulo(&stride))))
}

fn nearest_to_zero(value: &Int, modulus: &Int) -> Int {
    let remainder = value.modulo(modulus);
    if &remainder * 2 > *modulus { remainder - modulus } else { remainder }
}

/// What an equality says about `dim` modulo something. A stride of zero means that it fixes the value.
fn congruence(constraint: &Constraint, dim: usize) -> Option<(Int, Aff)> {
    let coefficient = constraint.aff.coefficient(&Atom::Dim(dim));
    if !constraint.is_equality || coefficient.is_zero() {
        return None;
    }
    let (inner, outer): (Vec<_>, Vec<_>) =
        constraint.aff.terms().iter().cloned().partition(|(atom, _)| Aff::from(atom.clone()).involves_dim(dim));
    let floors = inner.iter().filter(|(atom, _)| matches!(atom, Atom::Floor(..)));
    let modulus = floors.fold(Int::ZERO, |common, (_, factor)| common.gcd(factor));
    let common = coefficient.gcd(&modulus);
    let rest = (-Aff::from_terms(outer, constraint.aff.constant_term().clone())).floor_div(&common);
    let stride = modulus.trunc_div(&common);
    let offset = rest * &inverse(coefficient.trunc_div(&common), stride.clone());
    Some((stride, offset))
}

/// The inverse of `value` modulo `modulus`, to which it is coprime, by Euclid's extended algorithm.
fn inverse(value: Int, modulus: Int) -> Int {
    let (mut current, mut next) = ((value, Int::ONE), (modulus, Int::ZERO));
    while !next.0.is_zero() {
        let quotient = current.0.floor_div(&next.0);
        let after = (&current.0 - &quotient * &next.0, &current.1 - &quotient * &next.1);
        current = std::mem::replace(&mut next, after);
    }
    current.1 * current.0.sign()
}

/// The first value from `lower` on that is `offset` plus a multiple of `stride`.
fn first_on_lattice(lower: &Aff, stride: &Int, offset: &Aff, context: &Set) -> Result<Aff> {
    let gap = (offset - lower).modulo(stride);
    Ok(match context.fixed_value(&gap)? {
        Some(gap) => lower + Aff::constant(gap),
        None => offset + (lower - offset).ceil_div(stride) * stride,
    })
}

//! The range that a loop runs through.

use presburger::{Aff, Constraint, Int, Result, Set, Space};

use super::bound::{Bound, Side};
use super::stride::Lattice;
use crate::budget;

/// A bound with several alternatives is not recorded as known if that would take more basic sets than this. At worst
/// this leaves a needless guard in the loop's body.
const MOST_KNOWN_BASIC_SETS: usize = 8;

/// The values from `lower` to `upper` inclusive, in steps of `stride`.
pub(crate) struct CoveringRange {
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
    pub stride: Int,
    /// What is known to hold inside the loop, of its own variable and of those around it.
    pub known: Set,
}

impl CoveringRange {
    /// Returns a first value and a number of steps from it that cover the range, if that number can be a constant.
    pub fn fixed_length(&self) -> Option<(Aff, i64)> {
        let ([starts], [ends]) = (&self.lower.as_ref()?.alternatives[..], &self.upper.as_ref()?.alternatives[..])
        else {
            return None;
        };
        let length = |start: &Aff, end: &Aff| ((end - start).as_constant()?.floor_div(&self.stride) + 1).to_i64();
        let all = starts
            .iter()
            .flat_map(|start| ends.iter().filter_map(move |end| Some((start.clone(), length(start, end)?))));
        all.min_by_key(|(_, length)| *length)
    }
}

/// Returns a range that a C loop can run through and that contains the last dimension of `projection`, given that
/// `context` holds of the other dimensions. The range may contain further values, which guards must then exclude.
pub(crate) fn covering_range(projection: &Set, context: &Set) -> Result<CoveringRange> {
    let dim = context.dims();
    let mut known = context.embed_at(projection.space().clone(), 0);
    let relaxed = projection.remove_locals_involving(dim)?;
    let hull = relaxed.intersect(&known)?.coalesce()?.simple_hull()?;
    let mut bound_on = |side: Side| -> Result<Option<Bound>> {
        // A bound that all basic sets share is the simplest. Failing that, each basic set contributes its own.
        let bound = match Bound::of(&hull, side) {
            Some(common) => common,
            None => match Bound::of(&relaxed.coalesce()?, side) {
                Some(bound) => bound.without_redundant_alternatives(side, context)?,
                None => return Ok(None),
            },
        };
        let count = bound.alternatives.len();
        if count == 1 || count * known.basic_set_count() <= MOST_KNOWN_BASIC_SETS {
            let within = |value: &Aff| Constraint::non_negative((Aff::dim(dim) - value) * side.sign());
            let cases = bound.alternatives.iter().map(|values| values.iter().map(within).collect());
            known = known.constrain_any(&Vec::from_iter(cases))?;
        }
        Ok(Some(bound))
    };
    let (mut lower, upper) = (bound_on(Side::Lower)?, bound_on(Side::Upper)?);
    let lattice = Lattice::containing(projection)?;
    if !lattice.stride.is_one() {
        known = known.constrain(&[Constraint::zero((Aff::dim(dim) - &lattice.offset).modulo(&lattice.stride))])?;
        for value in lower.iter_mut().flat_map(|bound| bound.alternatives.iter_mut().flatten()) {
            *value = lattice.first_from(value, context)?;
        }
    }
    Ok(CoveringRange { lower, upper, stride: lattice.stride, known })
}

/// Returns the constraints on the last dimension of a projection in `space`, which is given as its basic sets.
///
/// This is the range as it is stated to a reader. Unlike a [`covering_range`], it keeps gaps and alternatives.
pub(crate) fn stated_range(space: Space, mut basic_sets: Vec<Set>) -> Result<Set> {
    const STEPS_FOR_JOINING: u64 = 30_000;
    let range = range_by_pieces(&space, &mut basic_sets)?;
    if range.basic_set_count() < 2 {
        return Ok(range);
    }
    // Pieces such as `j < i`, `j = i` and `i < j < n` join only while they still have the bounds of the outer loops.
    let whole = basic_sets.iter().try_fold(Set::empty(space.clone()), |union, set| union.union(set))?;
    let joined = budget::attempt(STEPS_FOR_JOINING, || range_by_pieces(&space, &mut whole.coalesce()?.basic_sets()));
    Ok(joined.filter(|joined| joined.basic_set_count() < range.basic_set_count()).unwrap_or(range))
}

fn range_by_pieces(space: &Space, basic_sets: &mut [Set]) -> Result<Set> {
    let dim = space.dims() - 1;
    // Basic sets with equalities come last, because the others mostly contain them.
    basic_sets.sort_by_cached_key(|set| set.disjuncts().concat().iter().filter(|each| each.is_equality).count());
    let mut range = Set::empty(space.clone());
    for set in basic_sets {
        if !set.is_subset(&range)? {
            let outer = set.project_out(dim..dim + 1)?.embed_at(space.clone(), 0);
            let mut bounds = set.gist(&outer)?.disjuncts().concat();
            bounds.retain(|constraint| constraint.aff.involves_dim(dim));
            range = range.union(&Set::from_constraints(space.clone(), &bounds)?)?;
        }
    }
    range.coalesce()
}

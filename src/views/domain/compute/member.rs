//! A subject at the parameter values in use, sliced and put on a plot's axes.

use std::rc::Rc;

use presburger::{Aff, Bindings, Constraint, Int, Result, Set};

use super::subject::Subject;
use crate::views::domain::figure::Spot;

/// Coordinates are cut off here, so that their sums and differences fit a word.
const FURTHEST: i64 = 1 << 61;

/// The values that a dimension takes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// Where there is no bound, a value that does occur.
    pub ends: [i64; 2],
    pub open: [bool; 2],
    /// It reaches beyond [`FURTHEST`].
    pub cut: bool,
}

#[derive(Clone)]
pub(super) struct Member {
    pub subject: Rc<Subject>,
    /// The subject's points that lie in the slices.
    pub shown: Set,
    /// By the subject's dimensions, before slicing; in `sliced`, after it.
    pub extents: Vec<Extent>,
    pub sliced: Vec<Extent>,
    /// The dimensions of `shown` that are held at a value.
    pub slices: Vec<(usize, i64)>,
    /// The dimension of `shown` along each axis.
    pub dims: [Option<usize>; 3],
    pub plot: usize,
}

impl Extent {
    pub fn union(self, other: Extent) -> Extent {
        Extent {
            ends: [self.ends[0].min(other.ends[0]), self.ends[1].max(other.ends[1])],
            open: [self.open[0] || other.open[0], self.open[1] || other.open[1]],
            cut: self.cut || other.cut,
        }
    }

    /// The values to show: enough beyond the known ones for the pattern of an unbounded set to be seen.
    pub fn window(self) -> [i64; 2] {
        let span = self.ends[1] - self.ends[0];
        let extra = (span / 4).max(if self.open == [true; 2] { 5 } else { (9 - span).max(3) });
        [self.ends[0] - extra * i64::from(self.open[0]), self.ends[1] + extra * i64::from(self.open[1])]
    }
}

/// The extent of each of `dims` in a set that is not empty.
fn extents(set: &Set, subject: &Subject) -> Result<Vec<Extent>> {
    let mut found = Vec::new();
    for dimension in &subject.dimensions {
        let aff = Aff::dim(dimension.dim);
        let bounds = [set.minimum(&aff)?.finite(), set.maximum(&aff)?.finite()];
        let open = [bounds[0].is_none(), bounds[1].is_none()];
        let mut known: Vec<Int> = bounds.into_iter().flatten().collect();
        if open != [false; 2] {
            // Each piece should show, also one that starts far out.
            for piece in set.basic_sets() {
                known.extend(piece.sample()?.map(|point| point.coordinates[dimension.dim].clone()));
                known.extend([piece.minimum(&aff)?.finite(), piece.maximum(&aff)?.finite()].into_iter().flatten());
            }
        }
        let narrow = |value: Option<&Int>| {
            value.map_or(0, |value| value.to_i64().unwrap_or(value.sign() * FURTHEST).clamp(-FURTHEST, FURTHEST))
        };
        let ends = [narrow(known.iter().min()), narrow(known.iter().max())];
        found.push(Extent { ends, open, cut: ends.iter().any(|end| end.abs() == FURTHEST) });
    }
    Ok(found)
}

/// `first ≤ dim ≤ last`
pub(super) fn between(dim: usize, [first, last]: [i64; 2]) -> [Constraint; 2] {
    [
        Constraint::at_most(&Aff::constant(first), &Aff::dim(dim)),
        Constraint::at_most(&Aff::dim(dim), &Aff::constant(last)),
    ]
}

impl Member {
    /// `None` if the statement has no instances at these values.
    pub fn new(subject: &Rc<Subject>, values: &Bindings) -> Result<Option<Member>> {
        let shown = subject.points.bind(values)?;
        if shown.is_empty() {
            return Ok(None);
        }
        let extents = extents(&shown, subject)?;
        let sliced = extents.clone();
        Ok(Some(Member {
            subject: subject.clone(),
            shown,
            extents,
            sliced,
            slices: Vec::new(),
            dims: [None; 3],
            plot: 0,
        }))
    }

    pub fn slice(&mut self, slices: &[(String, i64)]) -> Result<()> {
        self.slices = slices.iter().filter_map(|(name, value)| Some((self.subject.find(name)?.dim, *value))).collect();
        for &(dim, value) in &self.slices {
            self.shown = self.shown.fix(dim, &value.into())?;
        }
        if !self.slices.is_empty() && !self.shown.is_empty() {
            self.sliced = extents(&self.shown, &self.subject)?;
        }
        Ok(())
    }

    /// The extent along an axis within the slices, if it has that axis.
    pub fn extent_along(&self, axis: usize) -> Option<Extent> {
        self.position_of(self.dims[axis]?).map(|position| self.sliced[position])
    }

    pub fn position_of(&self, dim: usize) -> Option<usize> {
        self.subject.dimensions.iter().position(|dimension| dimension.dim == dim)
    }

    /// The dimensions along the axes that it has, x first.
    pub fn axis_dims(&self) -> Vec<usize> {
        self.dims.iter().flatten().copied().collect()
    }

    /// The names of the dimensions that are projected away.
    pub fn hidden(&self) -> Vec<String> {
        let is_seen = |dim: usize| self.dims.contains(&Some(dim)) || self.slices.iter().any(|slice| slice.0 == dim);
        let hidden = self.subject.dimensions.iter().filter(|dimension| !is_seen(dimension.dim) && !dimension.is_tile);
        hidden.map(|dimension| dimension.name.clone()).collect()
    }

    /// The spot with the given values of [`Member::axis_dims`].
    pub fn spot(&self, values: &[i64]) -> Spot {
        let mut values = values.iter();
        self.dims.map(|dim| dim.and_then(|_| values.next().copied()).unwrap_or(0))
    }

    /// The shown points that belong to some of the statement's instances.
    pub fn among(&self, instances: &Set) -> Result<Set> {
        self.shown.intersect(&instances.embed_at(self.shown.space().clone(), 0))
    }

    /// Where an instance is drawn, if it is shown.
    pub fn locate(&self, instance: &[i64], parameters: &Bindings) -> Option<Spot> {
        if instance.len() != self.subject.depth {
            return None;
        }
        let mut point: Vec<Int> = instance.iter().map(|&value| value.into()).collect();
        if self.shown.dims() > point.len() {
            let cases = &self.subject.cases;
            let applies = |domain: &Set| cases.len() == 1 || domain.contains(&point, parameters) == Ok(true);
            let values = &cases.iter().find(|case| applies(&case.domain))?.value;
            let added: Option<Vec<Int>> = values.iter().map(|value| value.evaluate(&point, parameters)).collect();
            point.extend(added?);
        }
        let values: Option<Vec<i64>> = self.dims.iter().flatten().map(|&dim| point[dim].to_i64()).collect();
        (self.shown.contains(&point, parameters) == Ok(true)).then_some(self.spot(&values?))
    }
}

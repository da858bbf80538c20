//! What the colour and the opacity of marks show.

use crate::views::domain::data::{Domain, Layer, States};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shading {
    /// All marks of a statement stand for the same number of instances, so all are opaque.
    Even,
    /// The more instances a mark stands for, the more opaque it is. `least` and `most` are the range of the finite
    /// counts, and `endless` says that some count is infinite.
    Count { least: f64, most: f64, endless: bool },
    /// The colour shows when a mark's first instance runs.
    Time,
}

const FAINTEST: f32 = 0.3;
/// The number of steps of opacity. There are few, so that neighbouring cells of a dense picture often look the same and
/// can be merged.
const LEVELS: f32 = 15.0;

/// Tells whether a layer is shaded by count. One with a single instance at every mark is not, because it would look
/// faded.
pub(super) fn is_shaded(layer: &Layer) -> bool {
    layer.counts.most > 1.0
}

pub(super) fn shaded(domain: &Domain) -> impl Iterator<Item = &Layer> {
    domain.layers.iter().filter(|layer| is_shaded(layer))
}

impl Shading {
    pub fn of(domain: &Domain, states: &States) -> Shading {
        if !states.times.is_empty() {
            return Shading::Time;
        }
        if domain.layers.iter().all(|layer| layer.counts.least >= layer.counts.most) {
            return Shading::Even;
        }
        let counts = || shaded(domain).flat_map(|layer| &layer.cells).map(|cell| cell.count);
        let finite = counts().filter(|count| count.is_finite());
        let (least, most) =
            finite.fold((f64::INFINITY, 1.0_f64), |(low, high), count| (low.min(count), high.max(count)));
        Shading::Count { least, most, endless: counts().any(f64::is_infinite) }
    }

    pub fn opacity(self, count: f64) -> f32 {
        let Shading::Count { least, most, endless } = self else { return 1.0 };
        let share = if count.is_infinite() {
            1.0
        } else {
            (count - least) / (most - least).max(1.0) * if endless { 0.6 } else { 1.0 }
        };
        Shading::strength(share as f32)
    }

    /// Returns the opacity for a position from 0 to 1 on the scale of counts.
    pub fn strength(share: f32) -> f32 {
        FAINTEST + (1.0 - FAINTEST) * (share * LEVELS).round() / LEVELS
    }
}

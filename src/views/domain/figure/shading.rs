//! What the colour and the strength of a mark say.

use super::data::{Domain, Layer, States};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shading {
    /// Within each statement, every mark stands for the same number of instances.
    Even,
    /// The more instances lie behind a mark, the stronger it is.
    Count {
        least: f64,
        most: f64,
        endless: bool,
    },
    Time,
}

const FAINTEST: f32 = 0.3;
/// Few enough that neighbouring cells of a dense picture merge.
const LEVELS: f32 = 15.0;

/// A statement that has one instance at every mark stays off the scale, so that it does not look faded.
pub(super) fn is_shaded(layer: &Layer) -> bool {
    layer.count_range.1 > 1.0
}

pub(super) fn shaded(domain: &Domain) -> impl Iterator<Item = &Layer> {
    domain.layers.iter().filter(|layer| is_shaded(layer))
}

impl Shading {
    pub fn of(domain: &Domain, states: &States) -> Shading {
        if !states.times.is_empty() {
            return Shading::Time;
        }
        let mut ranges = domain.layers.iter().map(|layer| layer.count_range);
        if ranges.all(|(least, most)| least >= most) {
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

    /// The opacity at a place from 0 to 1 on the scale of counts.
    pub fn strength(share: f32) -> f32 {
        FAINTEST + (1.0 - FAINTEST) * (share * LEVELS).round() / LEVELS
    }
}

//! Chooses the axes, and decides which statements share a plot.
//!
//! Statements are matched by the names of their dimensions. In a matrix product, `Z(i, j)` and `S(i, j, k)` share `i`
//! and `j`, so these become the axes, `k` is projected away, and both statements are overlaid in one plot.

use std::cmp::Reverse;

use itertools::Itertools;

use super::planned_layer::{MeasuredDimension, PlannedLayer};
use crate::views::domain::settings::Arrangement;

/// The statements of one plot, and the names of its axes.
pub(super) struct Group {
    pub axes: Vec<String>,
    pub layers: Vec<PlannedLayer>,
}

/// The convention that decides which axis the first dimension gets.
#[derive(Clone, Copy)]
pub(super) enum Orientation {
    /// A program's outer loop runs upwards and its inner one across, like the rows and columns of an array.
    Program,
    /// A bare set's first dimension runs across, as x does in geometry.
    Geometry,
}

/// Arranges the statements for one kind of coordinates.
pub(super) struct Arranger<'a> {
    pub layers: &'a [PlannedLayer],
    pub orientation: Orientation,
}

impl Arranger<'_> {
    /// Returns the names of the axes. Each of `asked` is a name or a position. One that does not exist, or that repeats
    /// another, is replaced by the best dimension that is left and not sliced. If none are asked for, two are chosen.
    pub fn axes(&self, asked: &[String], is_sliced: &dyn Fn(&str) -> bool) -> Vec<String> {
        let Some(deepest) = self.layers.iter().min_by_key(|layer| Reverse(layer.dimensions.len())) else {
            return Vec::new();
        };
        let resolve = |name: &String| {
            let by_name = self.layers.iter().find_map(|layer| layer.find(name));
            let dimension = by_name.or_else(|| deepest.dimensions.get(name.parse::<usize>().ok()?))?;
            Some(dimension.name.clone())
        };
        let mut axes: Vec<Option<String>> =
            if asked.is_empty() { vec![None; 2] } else { asked.iter().take(3).map(resolve).collect() };
        for k in 1..axes.len() {
            if axes[..k].contains(&axes[k]) {
                axes[k] = None;
            }
        }
        self.fill(axes, deepest, is_sliced)
    }

    /// Gives the empty axes the best of the layer's other dimensions, and drops those that stay empty. A dimension is
    /// better the more statements have it, and tile loops come last.
    fn fill(
        &self,
        mut axes: Vec<Option<String>>,
        layer: &PlannedLayer,
        is_sliced: &dyn Fn(&str) -> bool,
    ) -> Vec<String> {
        let is_spare = |name: &String| !is_sliced(name) && !axes.iter().flatten().contains(name);
        let sharers = |name: &str| self.layers.iter().filter(|other| other.find(name).is_some()).count();
        let mut outermost_first = (layer.dimensions.iter().enumerate())
            .filter(|(_, dimension)| is_spare(&dimension.name))
            .sorted_by_key(|(_, dimension)| (dimension.is_tile, Reverse(sharers(&dimension.name))))
            .take(axes.iter().filter(|axis| axis.is_none()).count())
            .sorted_by_key(|&(depth, _)| depth);
        let order = match self.orientation {
            Orientation::Program => [1, 0, 2],
            Orientation::Geometry => [0, 1, 2],
        };
        for k in order {
            if let Some(axis @ None) = axes.get_mut(k) {
                *axis = outermost_first.next().map(|(_, dimension)| dimension.name.clone());
            }
        }
        axes.into_iter().flatten().collect()
    }

    /// Returns the axes for a statement in a plot by itself: those of `axes` that it has, and others for the rest.
    fn axes_alone(&self, layer: &PlannedLayer, axes: &[String]) -> Vec<String> {
        let shared = axes.iter().map(|name| layer.find(name).map(|_| name.clone())).collect();
        self.fill(shared, layer, &|name| layer.find(name).is_some_and(|dimension| dimension.held_at.is_some()))
    }

    /// Overlays the statements, unless one would lose an axis that it could have, or they would hide one another.
    pub fn best_arrangement(&self, axes: &[String]) -> Arrangement {
        /// Along a longer axis, the points lie too close together for two marks to fit around each.
        const CROWDED_SPAN: i64 = 40;
        let has_every_axis =
            |layer: &&PlannedLayer| axes.len() > 1 && axes.iter().all(|name| layer.find(name).is_some());
        let sharing = self.layers.iter().filter(has_every_axis).collect_vec();
        let is_long =
            |dimension: &MeasuredDimension| axes.contains(&dimension.name) && dimension.sliced.span() > CROWDED_SPAN;
        let is_crowded =
            sharing.len() > 4 || sharing.iter().filter(|layer| layer.dimensions.iter().any(is_long)).count() > 1;
        // Each of the other statements needs a row or a column of its own.
        let has_too_many_lanes = self.layers.len() - sharing.len() > if axes.len() > 1 { 7 } else { 16 };
        let loses_axis = |layer: &PlannedLayer| self.axes_alone(layer, axes).iter().any(|name| !axes.contains(name));
        let apart = is_crowded || has_too_many_lanes || self.layers.iter().any(loses_axis);
        if apart && self.layers.len() > 1 { Arrangement::SideBySide } else { Arrangement::Overlaid }
    }

    /// Deals the statements out to plots.
    ///
    /// Side by side, each statement with two or three axes normally gets a plot of its own. But if the plots would
    /// become too many to read, a few statements with equal axes and extents share one. Statements with fewer axes
    /// always share plots, where each has its own row.
    pub fn groups(&self, axes: &[String], arrangement: Arrangement) -> Vec<Group> {
        if arrangement == Arrangement::Overlaid {
            return vec![Group { axes: axes.to_vec(), layers: self.layers.to_vec() }];
        }
        let placed = self.layers.iter().map(|layer| (layer, self.axes_alone(layer, axes))).collect_vec();
        let (planes, rows): (Vec<_>, Vec<_>) = placed.iter().map(|(_, axes)| axes).partition(|axes| axes.len() > 1);
        let are_too_many = planes.len() + rows.into_iter().unique().count() > 9;
        let ends = |layer: &PlannedLayer| layer.dimensions.iter().map(|dimension| dimension.sliced.ends).collect_vec();
        let mut groups: Vec<Group> = Vec::new();
        for (layer, axes) in placed {
            let usual_capacity = match axes.len() {
                0 => 16,
                1 => 5,
                _ if are_too_many => 4,
                _ => 1,
            };
            let capacity = usual_capacity * (1 + self.layers.len() / 64);
            let has_room = |group: &&mut Group| {
                group.axes == axes
                    && group.layers.len() < capacity
                    && (axes.len() < 2 || ends(&group.layers[0]) == ends(layer))
            };
            match groups.iter_mut().rev().find(has_room) {
                Some(group) => group.layers.push(layer.clone()),
                None => groups.push(Group { axes, layers: vec![layer.clone()] }),
            }
        }
        groups
    }
}

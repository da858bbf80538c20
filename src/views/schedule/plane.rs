//! A small figure of one hyperplane: a corner of the domain, the lines on which the hyperplane is constant, and the cone of
//! the dependences. The hyperplane is valid because the whole cone lies on one side of such a line.

use std::f64::consts::{PI, TAU};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::scop::steps::optimise::Plane;

/// A position in iterations from the lower left point.
pub(crate) type Point = [f64; 2];

/// The lines reach this far beyond the points.
const MARGIN: f64 = 0.4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlaneFigure {
    /// The iterator that runs across, and the one that runs upwards if there are two.
    pub axes: (String, Option<String>),
    /// The upper right corner.
    pub size: Point,
    pub points: Vec<Point>,
    pub levels: Vec<[Point; 2]>,
    /// The instance from which the dependences are drawn.
    pub apex: Point,
    /// The tip of each arrow, and whether it stays on its line.
    pub arrows: Vec<(Point, bool)>,
    /// The outline of the cone. It is empty if the arrows point every way, as a shadow of deeper ones may.
    pub cone: Vec<Point>,
}

impl PlaneFigure {
    pub fn new(plane: &Plane, [across, upwards]: [String; 2], points: &[[i64; 2]]) -> Option<PlaneFigure> {
        let has_two = plane.dims[0] != plane.dims[1];
        let flat = |[x, y]: [i64; 2]| [x as f64, if has_two { y as f64 } else { 0.0 }];
        let range = |axis: usize| points.iter().map(|point| point[axis]).minmax().into_option();
        let ((left, right), (bottom, top)) = (range(0)?, range(1)?);
        let (size, normal) = (flat([right - left, top - bottom]), flat(plane.normal));
        let points = points.iter().map(|[x, y]| flat([x - left, y - bottom])).collect_vec();
        let off_centre = |[x, y]: &Point| (x - size[0] / 2.0).hypot(y - size[1] / 2.0);
        let apex = *points.iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)))?;
        let values = points.iter().map(|[x, y]| (normal[0] * x + normal[1] * y) as i64).sorted().dedup();
        let levels = values.filter_map(|value| level(normal, value as f64, size)).collect();
        let reach = (size[0].max(size[1]) / 2.0).max(1.0);
        // Only the direction of a ray counts, and a distance that does not fit is cut short.
        let distances = plane.distances.iter().map(|&([x, y], sign)| {
            let y = if has_two { y } else { 0.0 };
            let scale = (reach / x.abs().max(y.abs())).min(1.0);
            ([x * scale, y * scale], sign == 0)
        });
        let distances = distances.collect_vec();
        let from_apex = |[x, y]: Point| [apex[0] + x, apex[1] + y];
        let angles = distances.iter().map(|([x, y], _)| y.atan2(*x)).collect_vec();
        Some(PlaneFigure {
            axes: (across, has_two.then_some(upwards)),
            arrows: distances.into_iter().map(|(distance, stays)| (from_apex(distance), stays)).collect(),
            cone: if has_two { sector(angles, reach).into_iter().map(from_apex).collect() } else { Vec::new() },
            size,
            points,
            levels,
            apex,
        })
    }
}

/// Returns the part of the line `normal · point = value` that lies in the figure.
fn level(normal: Point, value: f64, size: Point) -> Option<[Point; 2]> {
    let crossings = [0, 1].into_iter().filter(|axis| normal[1 - axis] != 0.0).flat_map(|axis| {
        [-MARGIN, size[axis] + MARGIN].map(|side| {
            let other = (value - normal[axis] * side) / normal[1 - axis];
            if axis == 0 { [side, other] } else { [other, side] }
        })
    });
    let inside = crossings
        .filter(|point| (0..2).all(|axis| (point[axis] - size[axis] / 2.0).abs() <= size[axis] / 2.0 + MARGIN + 1e-9));
    inside.minmax_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1]))).into_option().map(Into::into)
}

/// Returns the outline of the narrowest sector that holds all the `angles`, if it is at most half a turn.
fn sector(mut angles: Vec<f64>, radius: f64) -> Vec<Point> {
    const ARC_STEPS: u8 = 12;
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    let widest_gap = angles.into_iter().tuple_windows().max_by(|(a, b), (c, d)| (b - a).total_cmp(&(d - c)));
    let Some((end, start)) = widest_gap.filter(|(end, start)| start - end >= PI - 1e-9) else { return Vec::new() };
    let arc = (0..=ARC_STEPS).map(|step| start + (end + TAU - start) * f64::from(step) / f64::from(ARC_STEPS));
    std::iter::once([0.0; 2]).chain(arc.map(|angle| [radius * angle.cos(), radius * angle.sin()])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_lies_on_a_line_and_the_cone_on_one_side() {
        let distances = vec![([-1.0, 1.0], 0), ([0.0, 1.0], 1), ([1.0, 1.0], 1)];
        let plane = Plane { statement: "S".into(), dims: [1, 0], normal: [1, 1], distances };
        let points = (1..6).cartesian_product(0..4).map(Into::into).collect_vec();
        let figure = PlaneFigure::new(&plane, ["i".into(), "t".into()], &points).unwrap();
        let value = |[x, y]: &Point| ((x + y) * 1e6).round() / 1e6;
        assert_eq!(
            figure.levels.iter().map(|ends| ends.each_ref().map(value)).collect_vec(),
            (0..8).map(|it| [f64::from(it); 2]).collect_vec()
        );
        assert!(figure.cone.len() > 3 && figure.cone.iter().all(|point| value(point) >= value(&figure.apex)));
    }
}

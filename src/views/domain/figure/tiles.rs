//! Draws the tiles: as rounded patches in a flat plot, and as solids in 3-D. They are grey, since colours tell statements
//! apart.

use std::f32::consts::TAU;

use itertools::Itertools;

use super::polytope::{cross, dot};
use super::subplot::{Projection, Subplot};
use crate::scene::geometry::{clip_polygon, convex_hull, moved};
use crate::scene::{Area, Pixel, Role, Scene, Shape, Stroke};
use crate::views::domain::data::{Mark, Offset, Spot, Tile};

pub(super) fn margin(subplot: &Subplot) -> f32 {
    (0.3 * subplot.least_pitch()).clamp(subplot.reach().min(0.45 * subplot.least_pitch()), subplot.reach() + 9.0)
}

pub(super) fn draw(subplot: &Subplot, scene: &mut Scene) {
    let is_full = |along: &[bool; 3]| along[..subplot.plot.axes.len()].iter().all(|&along| along);
    let Some((layer, _)) = subplot.indexed_layers().find(|(_, layer)| is_full(&layer.along)) else { return };
    let (projection, area) = (subplot.projection_of(layer), subplot.area_of(layer));
    if subplot.is_3d() {
        return draw_solids(subplot, &projection, area, scene);
    }
    for tile in &subplot.plot.tiles {
        let hull = convex_hull(tile.spots.iter().map(|spot| projection.pixel(offset(subplot, spot))).collect());
        let around = |corner: Pixel| {
            (0..12_u8).map(move |step| moved(corner, (f32::from(step) * TAU / 12.0).sin_cos(), margin(subplot)))
        };
        let points = clip_polygon(convex_hull(hull.into_iter().flat_map(around).collect()), &area);
        patch(points, if tile.odd { 0.09 } else { 0.27 }, scene);
    }
}

fn offset(subplot: &Subplot, spot: &Spot) -> Offset {
    std::array::from_fn(|k| subplot.plot.axes.get(k).map_or(0.0, |axis| axis.offset(spot[k])))
}

fn patch(mut points: Vec<Pixel>, opacity: f32, scene: &mut Scene) {
    let Some(&first) = points.first() else { return };
    scene.shapes.push(Shape::Polygon { points: points.clone(), fill: Role::Tile.faded(opacity) });
    points.push(first);
    scene.line(points, Stroke::solid(Role::Tile.faded(0.85), 1.0));
}

/// Returns the direction, along the axes, in which the viewer looks. It is the one that moves no pixel.
fn line_of_sight(Projection { basis, depth, .. }: &Projection) -> Offset {
    let sight = cross(basis.map(|step| step.0), basis.map(|step| step.1));
    sight.map(|part| part * dot(sight, *depth).signum())
}

/// Paints the faces that look at the viewer, from the farthest tile to the nearest.
fn draw_solids(subplot: &Subplot, projection: &Projection, area: Area, scene: &mut Scene) {
    let depth = |tile: &Tile| {
        let ends = tile.spots.iter().map(|spot| dot(offset(subplot, spot), projection.depth)).minmax().into_option();
        ends.map_or(0.0, |(near, far)| near + far)
    };
    let sight = line_of_sight(projection);
    for tile in subplot.plot.tiles.iter().sorted_by(|a, b| depth(b).total_cmp(&depth(a))) {
        let origin = offset(subplot, &tile.spots[0]);
        for face in tile.faces.iter().filter(|face| dot(face.normal, sight) < 0.0) {
            let corners = face.corners.iter().map(|corner| projection.pixel([0, 1, 2].map(|k| origin[k] + corner[k])));
            let points = clip_polygon(convex_hull(corners.collect()), &area);
            scene.shapes.push(Shape::Polygon { points: points.clone(), fill: Role::Background.into() });
            // Tops are lightest and sides darkest, as under a light from above.
            let shade = dot(face.normal.map(|part| part * part), [0.26, 0.0, 0.12]) / dot(face.normal, face.normal);
            patch(points, shade as f32 + if tile.odd { 0.06 } else { 0.24 }, scene);
        }
    }
}

/// Tells whether a mark lies inside solid tiles, as it does if it has a neighbour towards the viewer along every axis.
pub(super) fn is_buried(subplot: &Subplot, Mark { layer, at }: Mark) -> bool {
    if !subplot.plot.has_solids() || subplot.layer(layer).along != [true; 3] {
        return false;
    }
    let sight = line_of_sight(&subplot.projection);
    (0..3).all(|k| {
        let mut next = at;
        next[k] -= sight[k].signum() as i64 * subplot.plot.axes[k].stride;
        subplot.layer(layer).cell_index(next).is_some()
    })
}

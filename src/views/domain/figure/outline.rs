//! Draws the outline of each statement's domain, and labels its edges with their constraints.

use itertools::Itertools;

use super::placement::LABELLED_WIDTH;
use super::subplot::Subplot;
use super::tiles;
use crate::scene::geometry::{between, clip_polygon, clip_segment, convex_hull, distance, heading, moved, sides_of};
use crate::scene::{Anchor, Area, Hotspot, Pixel, Role, Scene, Shape, Stroke, text_width};
use crate::views::domain::data::{Edge, Layer, LayerId, Region};

/// Tells whether the statements that share points also have the same outline. If so, it is drawn through the lattice
/// points. Otherwise each outline is shifted along with its statement's marks.
fn has_common_outline(subplot: &Subplot) -> bool {
    let mut nudged = subplot.layers.iter().filter(|layer| layer.slot.is_some());
    nudged.next().is_none_or(|first| nudged.all(|other| other.regions == first.regions))
}

pub(super) fn ends(subplot: &Subplot, layer: LayerId, edge: &Edge) -> (Pixel, Pixel) {
    let projection = subplot.projection_of(layer);
    let nudge = if has_common_outline(subplot) { (0.0, 0.0) } else { subplot.nudge(subplot.layer(layer)) };
    (moved(projection.pixel(edge.from), nudge, 1.0), moved(projection.pixel(edge.to), nudge, 1.0))
}

pub(super) fn silhouette(subplot: &Subplot, layer: LayerId, region: &Region) -> Vec<Pixel> {
    convex_hull(region.iter().flat_map(|edge| <[Pixel; 2]>::from(ends(subplot, layer, edge))).collect())
}

/// Returns the outward unit normal, on the screen, of an edge in a flat plot.
fn outward(subplot: &Subplot, edge: &Edge) -> Pixel {
    let basis = subplot.projection.basis;
    let part = |normal: f64, scale: f64| if normal == 0.0 { 0.0 } else { normal / scale };
    let (x, y) = (part(edge.outward[0], basis[0].0), part(edge.outward[1], basis[1].1));
    let length = (x * x + y * y).sqrt();
    ((x / length) as f32, (y / length) as f32)
}

/// Returns the regions to draw, each with its layer's index, its layer and its colour. A region that several statements
/// have in common is listed once, in a neutral colour.
fn regions<'a>(subplot: &'a Subplot) -> Vec<(LayerId, &'a Layer, &'a Region, Role)> {
    let is_common = has_common_outline(subplot);
    let mut distinct: Vec<(LayerId, &Layer, &Region, Role)> = Vec::new();
    for (index, layer) in subplot.indexed_layers() {
        for region in &layer.regions {
            let same = |other: &Layer| {
                subplot.plot.shares_points(layer) && other.along == layer.along && other.may_run == layer.may_run
            };
            match distinct.iter_mut().find(|(_, other, earlier, _)| is_common && same(other) && *earlier == region) {
                Some((.., role)) => *role = Role::Outline,
                None => distinct.push((index, layer, region, Role::Series(layer.series))),
            }
        }
    }
    distinct
}

pub(super) fn draw(subplot: &Subplot, scene: &mut Scene) {
    let tiled = !subplot.plot.tiles.is_empty();
    tiles::draw(subplot, scene);
    if subplot.plot.has_solids() {
        return;
    }
    let mut filled: Vec<Vec<Pixel>> = Vec::new();
    for (index, layer, region, role) in regions(subplot) {
        let area = subplot.area_of(index);
        let points = clip_polygon(silhouette(subplot, index, region), &area);
        // Tints on top of one another would mix to grey, so only the first of overlapping regions gets one.
        if points.len() > 2 && !tiled && !subplot.is_dense() && !filled.iter().any(|other| overlap(other, &points)) {
            filled.push(points.clone());
            let fill = Role::Series(layer.series).faded(if subplot.is_3d() { 0.04 } else { 0.08 });
            scene.shapes.push(Shape::Polygon { points, fill });
        }
        let stroke = Stroke { paint: role.faded(if tiled { 0.3 } else { 0.5 }), width: 1.25, dashed: layer.may_run };
        let segments: Vec<(Pixel, Pixel)> = match layer.along.iter().filter(|&&along| along).count() {
            1 => sides_of(&silhouette(subplot, index, region)).take(1).collect(),
            _ => region
                .iter()
                .filter(|edge| !edge.open && !edge.label.is_empty())
                .map(|edge| ends(subplot, index, edge))
                .collect(),
        };
        for (from, to) in segments.into_iter().filter_map(|(from, to)| clip_segment(from, to, &area)) {
            scene.line(vec![from, to], stroke);
        }
        for edge in region.iter().filter(|edge| edge.open) {
            draw_opening(subplot, index, edge, role, scene);
        }
    }
}

/// Tells whether two convex polygons share more than a sliver. They do not if some side of one has the other beyond it.
fn overlap(first: &[Pixel], second: &[Pixel]) -> bool {
    sides_of(first).chain(sides_of(second)).filter(|(from, to)| from != to).all(|(from, to)| {
        let (x, y) = heading(from, to);
        let [a, b] = [first, second].map(|corners| corners.iter().map(|it| it.0 * y - it.1 * x).minmax().into_option());
        a.zip(b).is_some_and(|(a, b)| a.1.min(b.1) - a.0.max(b.0) > 2.0)
    })
}

/// Shows that the domain goes on beyond an edge: with fading dots in a flat plot, and a dashed line in 3-D.
fn draw_opening(subplot: &Subplot, layer: LayerId, edge: &Edge, role: Role, scene: &mut Scene) {
    let Some((from, to)) =
        clip_segment(ends(subplot, layer, edge).0, ends(subplot, layer, edge).1, &subplot.area_of(layer))
    else {
        return;
    };
    if subplot.is_3d() {
        return scene.line(vec![from, to], Stroke::dashed(role.faded(0.35), 1.0));
    }
    let count = (distance(from, to) / subplot.least_pitch().max(28.0)).round().max(1.0);
    for position in 0..=count as usize {
        for dot in 0..3_u8 {
            let start = between(from, to, position as f32 / count);
            let centre = moved(start, outward(subplot, edge), subplot.reach() + 6.0 + 5.5 * f32::from(dot));
            let paint = role.faded(0.9 - 0.25 * f32::from(dot));
            scene.shapes.push(Shape::Marker { centre, radius: 1.4, series: 0, paint, filled: true });
        }
    }
}

/// What a label must keep clear of.
struct Obstacles {
    labels: Vec<Area>,
    regions: Vec<Vec<Pixel>>,
    /// The centres of the marks, or `None` if they are too close together for a label to fit between them.
    marks: Option<Vec<Pixel>>,
    reach: f32,
}

impl Obstacles {
    fn of(subplot: &Subplot) -> Obstacles {
        let flat = || subplot.indexed_layers().filter(|(_, layer)| layer.along[0] && layer.along[1]);
        let regions = flat()
            .flat_map(|(index, layer)| layer.regions.iter().map(move |region| silhouette(subplot, index, region)));
        let marks = flat().flat_map(|(index, layer)| layer.cells.iter().map(move |cell| subplot.mark(index, cell.at)));
        let marks = (subplot.least_pitch() > 22.0 && !subplot.is_dense())
            .then(|| marks.filter(|&mark| subplot.inner.contains(mark)).collect());
        let reach = match subplot.plot.tiles.is_empty() {
            true if has_common_outline(subplot) => subplot.reach(),
            true => subplot.radius,
            false => tiles::margin(subplot),
        };
        Obstacles { labels: Vec::new(), regions: regions.collect(), marks, reach }
    }

    fn is_outside_regions(&self, area: &Area) -> bool {
        self.regions.iter().all(|region| clip_polygon(region.clone(), &area.grown(self.reach)).is_empty())
    }

    fn is_between_marks(&self, area: &Area, radius: f32) -> bool {
        self.marks.as_ref().is_some_and(|marks| !marks.iter().any(|&mark| area.grown(radius + 1.0).contains(mark)))
    }
}

/// Writes each edge's constraint beside it, and returns the constraints for which there was no room.
pub(super) fn label(subplot: &Subplot, scene: &mut Scene) -> Vec<String> {
    if subplot.is_3d() {
        return Vec::new();
    }
    let (mut obstacles, mut unplaced) = (Obstacles::of(subplot), Vec::new());
    let mut seen: Vec<&str> = Vec::new();
    for (index, layer) in subplot.indexed_layers() {
        let in_row = subplot.plot.axes.len() == 1;
        if !in_row && !subplot.plot.shares_points(layer) {
            continue;
        }
        for edge in layer.regions.iter().flatten().filter(|edge| !edge.label.is_empty()) {
            let (from, to) = ends(subplot, index, edge);
            let Some(visible) =
                clip_segment(from, to, &subplot.area_of(index)).filter(|_| !seen.contains(&edge.label.as_str()))
            else {
                continue;
            };
            seen.push(&edge.label);
            let place = if in_row {
                above_end(subplot, index, edge, &obstacles)
            } else {
                beside_edge(subplot, edge, visible, &obstacles)
            };
            match place.filter(|_| subplot.cell.width >= LABELLED_WIDTH) {
                Some(area) => {
                    let fill = Some(Role::Background.faded(0.85));
                    scene.shapes.push(Shape::Box { area, corner_radius: 3.0, fill, stroke: None });
                    scene.text(
                        area.centre(),
                        &edge.label,
                        subplot.label_font,
                        Anchor::Middle,
                        label_role(subplot, layer, edge),
                    );
                    obstacles.labels.push(area);
                }
                None => unplaced.push(edge.label.clone()),
            }
            let tooltip = format!("{}: {}", super::prose::name(layer), edge.label);
            scene.hotspots.push(Hotspot {
                area: Area::around(between(visible.0, visible.1, 0.5), 24.0, 24.0),
                target: None,
                tooltip,
            });
        }
    }
    unplaced
}

/// Returns the colour of an edge's label. It is the statement's colour if the plot has several statements and the
/// constraint bounds only this one.
fn label_role(subplot: &Subplot, layer: &Layer, edge: &Edge) -> Role {
    let bounded = |layer: &&Layer| layer.regions.iter().flatten().any(|other| other.label == edge.label);
    let peers = || subplot.layers.iter().filter(|other| subplot.plot.shares_points(other));
    if peers().count() > 1 && peers().filter(bounded).count() == 1 { Role::Series(layer.series) } else { Role::Text }
}

fn label_size(subplot: &Subplot, edge: &Edge) -> Pixel {
    (text_width(&edge.label, subplot.label_font) + 4.0, subplot.label_font + 3.0)
}

fn fits(area: &Area, within: &Area, obstacles: &Obstacles) -> bool {
    let inside = within.contains((area.x, area.y)) && within.contains((area.right(), area.bottom()));
    inside && !obstacles.labels.iter().any(|label| label.grown(2.0).overlaps(area))
}

/// Finds a place for the label of an interval's end in a plot with one axis. It is centred above the end or, if another
/// end is near, shifted away from that.
fn above_end(subplot: &Subplot, layer: LayerId, edge: &Edge, obstacles: &Obstacles) -> Option<Area> {
    let ((width, height), end) = (label_size(subplot, edge), ends(subplot, layer, edge).0);
    let others = subplot
        .layer(layer)
        .regions
        .iter()
        .flatten()
        .filter(|other| other.label != edge.label && !other.label.is_empty());
    let nearest =
        others.map(|other| ends(subplot, layer, other).0.0 - end.0).min_by(|a, b| a.abs().total_cmp(&b.abs()));
    let lean = match nearest.filter(|gap| gap.abs() < 1.3 * width) {
        Some(0.0) => edge.outward[0] as f32,
        Some(gap) => -gap.signum(),
        None => 0.0,
    };
    let within = Area { x: subplot.inner.x, width: subplot.cell.right() - subplot.inner.x, ..subplot.cell };
    let x =
        (end.0 + lean * (width / 2.0 + 3.0)).max(within.x + width / 2.0 + 0.5).min(within.right() - width / 2.0 - 0.5);
    let area = Area::around((x, end.1 - subplot.radius - 13.0), width, height);
    (subplot.lanes.size.1 >= 36.0 && fits(&area, &within, obstacles)).then_some(area)
}

/// Finds a place for an edge's label, as near to the edge's middle as possible. A place outside all regions is
/// preferred to one between the marks.
fn beside_edge(subplot: &Subplot, edge: &Edge, (from, to): (Pixel, Pixel), obstacles: &Obstacles) -> Option<Area> {
    let ((width, height), outward) = (label_size(subplot, edge), outward(subplot, edge));
    let within = Area { width: subplot.cell.right() - subplot.inner.x - 2.0, ..subplot.inner };
    let depth = (outward.0.abs() * width + outward.1.abs() * height) / 2.0;
    let along = heading(from, to);
    let candidates = |gaps: Vec<f32>| {
        let steps = (0..40_u8).map(|step| f32::from(step.div_ceil(2)) * if step % 2 == 0 { 1.0 } else { -1.0 });
        let starts = steps.map(move |step| moved(between(from, to, 0.5), along, step * distance(from, to) / 44.0));
        let areas = starts.flat_map(move |start| {
            gaps.clone().into_iter().map(move |gap| Area::around(moved(start, outward, gap), width, height))
        });
        areas.filter(|area| fits(area, &within, obstacles))
    };
    let clear = depth + (obstacles.reach + 3.5) * (outward.0.abs() + outward.1.abs());
    let outside = candidates(vec![clear]).find(|area| obstacles.is_outside_regions(area));
    let inside = || candidates(vec![depth + 2.0, 0.0]).find(|area| obstacles.is_between_marks(area, subplot.radius));
    outside.or_else(inside)
}

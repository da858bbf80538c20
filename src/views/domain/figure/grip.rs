//! Turns a drag in a flat plot into steps, as Clint does (Zinenko, Huot and Bastoul, VL/HCC 2014).
//!
//! Moving a statement's domain two columns to the right is `shift S.j 2`. Pushing its top edge to the right, while its
//! middle stays, is `skew j i`. A grip keeps the scale from the start of the drag, since the picture is fitted anew as
//! the steps change it.

use super::layout::Layout;
use super::model::DomainFigure;
use super::outline::{ends, silhouette};
use super::pick;
use super::subplot::Subplot;
use crate::scene::geometry::{distance, heading, moved, sides_of};
use crate::scene::target::Target;
use crate::scene::{Camera, Direction, Frame, Pixel};
use crate::scop::steps::{LoopName, Step};
use crate::views::domain::data::{Handle, Layer, LayerId};

/// An edge is gripped from this many pixels away.
const REACH: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Grip {
    statement: String,
    handles: [Option<Handle>; 2],
    /// For each axis, the pixels of a drag along it that add 1 to the shift or to the factor of the skew.
    units: [f32; 2],
    pub is_edge: bool,
}

impl Grip {
    fn new(layer: &Layer, units: [f32; 2], is_edge: bool) -> Grip {
        Grip { statement: layer.name.clone(), handles: layer.handles.clone(), units, is_edge }
    }

    /// Returns the steps for a drag `by` so many pixels from its start.
    pub fn steps(&self, by: Pixel) -> Vec<Step> {
        let amount = |axis: usize| ([by.0, by.1][axis] / self.units[axis]).round().clamp(-1000.0, 1000.0) as i64;
        let step = |axis: usize| {
            let Handle { address, can_skew } = self.handles[axis].clone().filter(|_| amount(axis) != 0)?;
            if !self.is_edge {
                return Some(Step::Shift(
                    LoopName { statement: Some(self.statement.clone()), ..address },
                    amount(axis),
                ));
            }
            let other = self.handles[1 - axis].clone()?;
            (can_skew && axis == usize::from(by.1.abs() > by.0.abs()))
                .then(|| Step::Skew(address, other.address, amount(axis)))
        };
        (0..2).filter_map(step).collect()
    }
}

fn distance_to_segment(at: Pixel, (from, to): (Pixel, Pixel)) -> f32 {
    let along = heading(from, to);
    let advance = (at.0 - from.0) * along.0 + (at.1 - from.1) * along.1;
    distance(at, moved(from, along, advance.clamp(0.0, distance(from, to))))
}

fn encloses(corners: &[Pixel], at: Pixel) -> bool {
    let side = |(from, to): (Pixel, Pixel)| (to.0 - from.0) * (at.1 - from.1) - (to.1 - from.1) * (at.0 - from.0);
    corners.len() > 2 && (sides_of(corners).all(|it| side(it) >= 0.0) || sides_of(corners).all(|it| side(it) <= 0.0))
}

/// Returns the pixels by which one iteration along each axis moves a point.
fn pitch(subplot: &Subplot) -> [f32; 2] {
    [subplot.projection.basis[0].0 as f32, subplot.projection.basis[1].1 as f32]
}

fn edge_grip(subplot: &Subplot, id: LayerId, at: Pixel) -> Option<Grip> {
    let layer = subplot.layer(id);
    layer.handles.iter().flatten().find(|handle| handle.can_skew)?;
    let sides = Vec::from_iter(layer.regions.iter().flatten().map(|edge| ends(subplot, id, edge)));
    sides.iter().find(|&&side| side.0 != side.1 && distance_to_segment(at, side) <= REACH)?;
    let pitch = pitch(subplot);
    // The lever is half the domain's extent along the other axis, and its sign tells on which side the hand is.
    let lever = |axis: usize| {
        let values =
            sides.iter().flat_map(|(from, to)| [from, to]).map(|corner| [corner.0, corner.1][axis] / pitch[axis]);
        let (least, most) = values.fold((f32::MAX, f32::MIN), |(least, most), it| (least.min(it), most.max(it)));
        ((most - least) / 2.0).max(1.0).copysign([at.0, at.1][axis] / pitch[axis] - (least + most) / 2.0)
    };
    Some(Grip::new(layer, [pitch[0] * lever(1), pitch[1] * lever(0)], true))
}

impl DomainFigure {
    /// Returns what a drag from `at` would take hold of. A picture that is zoomed in has to be panned, so there only
    /// the edges and the marks can be gripped.
    pub fn grip(&self, frame: &Frame, at: Pixel) -> Option<Grip> {
        let layout = Layout::new(self, frame);
        let subplot = layout.subplots.iter().find(|it| !it.is_3d() && it.is_visible() && it.cell.contains(at))?;
        let is_hit =
            |mark: &_| layout.locate(*mark).is_some_and(|(centre, radius)| distance(centre, at) <= radius + 2.0);
        let marked = pick::nearest(&layout, at).filter(|_| !subplot.is_dense()).filter(is_hit).map(|mark| mark.layer);
        let edge = || subplot.plot.layer_ids().find_map(|id| edge_grip(subplot, id, at));
        let enclosing = || {
            let holds =
                |&id: &LayerId| subplot.layer(id).regions.iter().any(|it| encloses(&silhouette(subplot, id, it), at));
            let nearest = pick::nearest(&layout, at).map(|mark| mark.layer);
            nearest
                .into_iter()
                .chain(subplot.plot.layer_ids())
                .find(holds)
                .filter(|_| frame.camera == Camera::default())
        };
        let body = |id: LayerId| {
            let layer = subplot.layer(id);
            layer.handles.iter().any(Option::is_some).then(|| Grip::new(layer, pitch(subplot), false))
        };
        // Marks lie on the edges too. They tell statements apart, so they come first only where there are several.
        let first = marked.filter(|_| subplot.layers.len() > 1).and_then(body);
        first.or_else(edge).or_else(|| marked.or_else(enclosing).and_then(body))
    }

    /// Returns the step that a key makes: a shift of the selected statement, or else of the first, or a skew.
    pub fn nudged(&self, selected: Option<&Target>, direction: Direction, is_skew: bool) -> Vec<Step> {
        let mut movable = self.domain.layers.iter().filter(|layer| layer.handles.iter().any(Option::is_some));
        let layer = movable.find(|layer| match selected {
            Some(Target::Statement { name } | Target::Instance { statement: name, .. }) => layer.name == *name,
            _ => true,
        });
        layer.map_or(Vec::new(), |layer| Grip::new(layer, [1.0, -1.0], is_skew).steps(direction.step()))
    }
}

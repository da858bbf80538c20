//! A finished picture: a list of shapes to paint, and a list of areas that react to the pointer.

use serde::Serialize;

use super::area::{Area, Pixel};
use super::camera::Camera;
use super::frame::Frame;
use super::shape::Shape;
use super::style::{Paint, Role, Stroke};
use super::target::Target;
use super::text::Anchor;

/// An area of the picture that shows a tooltip when it is hovered and, if it has a target, can be selected.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Hotspot {
    pub area: Area,
    pub target: Option<Target>,
    pub tooltip: String,
}

/// A picture at one size and zoom. Later shapes and hotspots lie on top of earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Scene {
    pub width: f32,
    pub height: f32,
    pub shapes: Vec<Shape>,
    pub hotspots: Vec<Hotspot>,
    /// The number of shapes at the end that are controls, such as a minimap, and so do not belong in a file.
    pub controls: usize,
}

impl Scene {
    /// Returns an empty scene of the frame's size.
    pub fn new(frame: &Frame) -> Scene {
        Scene { width: frame.width, height: frame.height, ..Scene::default() }
    }

    pub fn without_controls(mut self) -> Scene {
        self.shapes.truncate(self.shapes.len() - std::mem::take(&mut self.controls));
        self
    }

    pub fn area(&self) -> Area {
        Area::new(0.0, 0.0, self.width, self.height)
    }

    pub fn line(&mut self, points: Vec<Pixel>, stroke: Stroke) {
        self.shapes.push(Shape::Line { points, stroke });
    }

    pub fn rect(&mut self, area: Area, fill: Paint) {
        self.shapes.push(Shape::Box { area, corner_radius: 0.0, fill: Some(fill), stroke: None });
    }

    pub fn text(&mut self, at: Pixel, text: impl Into<String>, size: f32, anchor: Anchor, role: Role) {
        self.shapes.push(Shape::Text { at, text: text.into(), size, anchor, paint: role.into(), bold: false });
    }

    pub fn bold_text(&mut self, at: Pixel, text: impl Into<String>, size: f32, anchor: Anchor, role: Role) {
        self.shapes.push(Shape::Text { at, text: text.into(), size, anchor, paint: role.into(), bold: true });
    }

    /// Moves and scales all that has been drawn so far, text and line widths included.
    pub fn transform(&mut self, camera: Camera) {
        let (zoom, move_all) =
            (camera.zoom, |points: &mut [Pixel]| points.iter_mut().for_each(|it| *it = camera.shown(*it)));
        for shape in &mut self.shapes {
            match shape {
                Shape::Line { points, stroke } => {
                    move_all(points);
                    stroke.width *= zoom;
                }
                Shape::Arrow { points, stroke, head } => {
                    move_all(points);
                    (stroke.width, *head) = (stroke.width * zoom, *head * zoom);
                }
                Shape::Polygon { points, .. } => move_all(points),
                Shape::Box { area, corner_radius, stroke, .. } => {
                    (*area, *corner_radius) = (camera.shown_area(*area), *corner_radius * zoom);
                    stroke.iter_mut().for_each(|stroke| stroke.width *= zoom);
                }
                Shape::Marker { centre: at, radius: size, .. } | Shape::Text { at, size, .. } => {
                    (*at, *size) = (camera.shown(*at), *size * zoom);
                }
            }
        }
        self.hotspots.iter_mut().for_each(|hotspot| hotspot.area = camera.shown_area(hotspot.area));
    }

    /// Returns the topmost hotspot at a pixel.
    pub fn hit(&self, at: Pixel) -> Option<&Hotspot> {
        self.hotspots.iter().rev().find(|hotspot| hotspot.area.contains(at))
    }
}

//! The shapes of the graph. Only what is in view is made, and in only as much detail as the zoom can show.

use rustc_hash::FxHashSet;

use super::camera::{LEAST_TEXT_ZOOM, Lens};
use super::picture::Relation;
use super::strands::{CORNER_RADIUS, rounded};
use super::text::{PADDING, ROW_HEIGHT, Row, SIZE, Tone};
use super::{CfgPicture, Node, Reachability, Region, Route, Style};
use crate::cfg::EdgeKind;
use crate::layout::{LABEL_SIZE, LOOP_CAPTION};
use crate::scene::{Anchor, Area, Paint, Pixel, Role, Scene, Shape, Stroke, ellipsis, text_width};

/// The tint and the sign of a block that dominates the selected one, and of one that it dominates.
pub(super) const DOMINATOR: (Paint, &str) = (Paint { role: Role::Selection, opacity: 0.16 }, "▲");
pub(super) const DOMINATED: (Paint, &str) = (Paint { role: Role::TrueEdge, opacity: 0.16 }, "▼");
/// Below this zoom there are no arrowheads, dashes, curves or borders.
const LEAST_OUTLINE_ZOOM: f32 = 0.15;
const LEAST_LEGIBLE_SIZE: f32 = 6.5;
const ARROWHEAD: f32 = 7.0;

pub(super) fn ink(style: Style, zoom: f32) -> Stroke {
    let paint = match style {
        Style::Plain | Style::Exception => Role::MutedText.into(),
        Style::True => Role::TrueEdge.into(),
        Style::False => Role::FalseEdge.into(),
        Style::Back => Role::BackEdge.into(),
        Style::Dead => Role::Outline.faded(0.6),
    };
    let width = if style == Style::Back { 2.0 } else { 1.3 };
    Stroke {
        paint,
        width: width * zoom.clamp(0.6, 2.0),
        dashed: style == Style::Exception && zoom >= LEAST_OUTLINE_ZOOM,
    }
}

impl Region {
    /// The part that folds the loop when it is clicked.
    pub(super) fn caption(&self) -> Area {
        Area::new(self.area.x, self.area.y, LOOP_CAPTION.0 as f32 - 6.0, LOOP_CAPTION.1 as f32)
    }
}

impl Node {
    /// The middle of the left end of a row of text. A short heading by itself is centred.
    pub(super) fn row_start(&self, row: usize) -> Pixel {
        let indent = match &self.rows[..] {
            [only] => (self.area.width - text_width(&only.text, SIZE)) / 2.0,
            _ => PADDING.0,
        };
        (self.area.x + indent, self.area.y + PADDING.1 + (row as f32 + 0.5) * ROW_HEIGHT)
    }

    pub(super) fn area_of(&self, row: usize, bytes: std::ops::Range<usize>) -> Area {
        let ((x, y), text) = (self.row_start(row), &self.rows[row].text);
        let x = x + text_width(&text[..bytes.start], SIZE);
        Area::new(x, y - ROW_HEIGHT / 2.0, text_width(&text[bytes], SIZE), ROW_HEIGHT)
    }
}

pub(super) struct Painter<'a> {
    pub picture: &'a CfgPicture,
    pub scene: &'a mut Scene,
    pub lens: Lens,
    /// The part of the layout that is in view.
    pub window: Area,
}

impl Painter<'_> {
    fn is_sketch(&self) -> bool {
        self.lens.zoom < LEAST_OUTLINE_ZOOM
    }

    fn shows_text(&self) -> bool {
        self.lens.zoom >= LEAST_TEXT_ZOOM
    }

    /// Cut to just beyond the window, since a dashed or a huge outline costs by its length.
    fn frame(&mut self, area: Area, radius: f32, fill: Option<Paint>, stroke: Option<Stroke>) {
        let (area, limit) = (self.lens.area(area), self.scene.area().grown(100.0));
        let (x, y) = (area.x.max(limit.x), area.y.max(limit.y));
        let area = Area::new(x, y, area.right().min(limit.right()) - x, area.bottom().min(limit.bottom()) - y);
        let corner_radius = if self.shows_text() { radius * self.lens.zoom } else { 0.0 };
        self.scene.shapes.push(Shape::Box { area, corner_radius, fill, stroke });
    }

    fn write(&mut self, at: Pixel, text: &str, size: f32, role: Role, bold: bool) {
        let unindented = text.trim_start();
        if !unindented.is_empty() {
            let at = self.lens.pixel((at.0 + text_width(&text[..text.len() - unindented.len()], size), at.1));
            let (text, size) = (unindented.to_string(), size * self.lens.zoom);
            self.scene.shapes.push(Shape::Text { at, text, size, anchor: Anchor::Start, paint: role.into(), bold });
        }
    }

    pub fn regions(&mut self) {
        for region in &self.picture.figure.regions {
            if !region.area.overlaps(&self.window) || region.area.height * self.lens.zoom < 3.0 {
                continue;
            }
            let (role, caption) =
                if region.is_irreducible { (Role::Warning, "▾ irreducible") } else { (Role::LoopRegion, "▾ loop") };
            let stroke = Stroke { paint: role.faded(0.35), width: 1.0, dashed: region.is_irreducible };
            self.frame(region.area, 8.0, Some(role.faded(0.06)), Some(stroke).filter(|_| !self.is_sketch()));
            if self.shows_text() {
                self.write((region.area.x + 6.0, region.caption().centre().1), caption, 10.0, role, false);
            }
        }
    }

    pub fn edges(&mut self) {
        let figure = &*self.picture.figure;
        let least_extent = if self.is_sketch() { 3.0 / self.lens.zoom } else { 0.0 };
        let mut sketched = FxHashSet::default();
        let window = self.window;
        for strand in figure.strands.iter().filter(|strand| strand.bounds.overlaps(&window)) {
            let is_too_small = strand.bounds.width.max(strand.bounds.height) < least_extent;
            if !is_too_small && (!self.is_sketch() || sketched.insert(self.cells(strand.bounds, 3.0))) {
                self.line(&strand.points, ink(strand.style, self.lens.zoom), strand.has_head);
            }
        }
        if self.shows_text() {
            figure.routes.iter().for_each(|route| self.letter(route));
            for (text, at) in &figure.labels {
                if Area::new(at.0, at.1, text_width(text, LABEL_SIZE), 0.0).overlaps(&self.window) {
                    self.write(*at, text, LABEL_SIZE, Role::Text, false);
                }
            }
        }
    }

    /// Where an area lies on a grid over the screen. Of the things that lie alike, a sketch shows one.
    fn cells(&self, area: Area, side: f32) -> [i32; 4] {
        let area = self.lens.area(area);
        [area.x, area.y, area.right(), area.bottom()].map(|at| (at / side) as i32)
    }

    /// Marks true and false at the port, so that colour is not the only sign.
    fn letter(&mut self, route: &Route) {
        let (letter, shift, role) = match route.kind {
            _ if route.is_labelled || !self.window.contains(route.points[0]) => return,
            EdgeKind::True => ("T", -10.0, Role::TrueEdge),
            EdgeKind::False => ("F", 4.0, Role::FalseEdge),
            _ => return,
        };
        self.write((route.points[0].0 + shift, route.points[0].1 + 8.0), letter, 10.0, role, true);
    }

    fn line(&mut self, points: &[Pixel], stroke: Stroke, has_head: bool) {
        let mut points: Vec<_> = points.iter().map(|&point| self.lens.pixel(point)).collect();
        if self.lens.zoom >= 2.0 * LEAST_OUTLINE_ZOOM {
            points = rounded(&points, CORNER_RADIUS * self.lens.zoom);
        }
        self.scene.shapes.push(match has_head && !self.is_sketch() {
            true => Shape::Arrow { points, stroke, head: ARROWHEAD * self.lens.zoom.max(0.55) },
            false => Shape::Line { points, stroke },
        });
    }

    /// Draws a whole edge over the others, in its own colour unless a role is given.
    pub fn emphasise(&mut self, route: &Route, role: Option<Role>) {
        let plain = ink(route.style, self.lens.zoom);
        let stroke = Stroke { paint: role.map_or(plain.paint, Paint::from), width: plain.width + 1.5, ..plain };
        self.line(&route.points, stroke, true);
    }

    pub fn nodes(&mut self) {
        let mut sketched = FxHashSet::default();
        for (index, node) in self.picture.figure.nodes.iter().enumerate() {
            if !node.area.overlaps(&self.window) {
                continue;
            }
            if !self.is_sketch() {
                self.node(index, node);
            } else if sketched.insert((self.cells(node.area, 1.5), self.picture.is_found[index])) {
                self.sketch(index, node);
            }
        }
    }

    fn look(&self, index: usize) -> Option<(Paint, &'static str)> {
        self.picture.relations[index]
            .map(|relation| if relation == Relation::Dominator { DOMINATOR } else { DOMINATED })
    }

    fn sketch(&mut self, index: usize, node: &Node) {
        let role = if self.picture.is_found[index] { Role::Warning } else { Role::Outline };
        let role = self.look(index).filter(|_| role != Role::Warning).map_or(role, |(tint, _)| tint.role);
        let area = self.lens.area(node.area);
        let opacity = if node.reachability == Reachability::Normal { 0.7 } else { 0.35 };
        self.scene.rect(Area::around(area.centre(), area.width.max(1.5), area.height.max(1.0)), role.faded(opacity));
    }

    fn node(&mut self, index: usize, node: &Node) {
        let is_dimmed = node.reachability != Reachability::Normal;
        let border = match (self.picture.is_found[index], node.is_folded) {
            (true, _) => Stroke::solid(Role::Warning, 2.0),
            (_, true) => Stroke::solid(Role::LoopRegion, 2.0),
            _ => Stroke { paint: Role::Outline.into(), width: 1.0, dashed: is_dimmed && self.shows_text() },
        };
        let face = if is_dimmed { Role::Background } else { Role::Surface };
        self.frame(node.area, 4.0, Some(face.into()), Some(border));
        if let Some((tint, sign)) = self.look(index) {
            self.frame(node.area, 4.0, Some(tint), None);
            if self.shows_text() {
                self.write((node.area.x + 1.0, node.area.y - 6.0), sign, 10.0, tint.role, false);
            }
        }
        let role = if is_dimmed { Role::MutedText } else { Role::Text };
        if !self.shows_text() {
            return self.name(node, role);
        }
        for (number, row) in node.rows.iter().enumerate() {
            if (self.window.y..self.window.bottom()).contains(&node.row_start(number).1) {
                self.row(node, number, row, role);
            }
        }
    }

    fn name(&mut self, node: &Node, role: Role) {
        let area = self.lens.area(node.area);
        let fitting = (area.width - 4.0) / text_width(&node.title, 1.0);
        let size = fitting.clamp(9.0, SIZE).min(area.height - 1.0);
        if size >= LEAST_LEGIBLE_SIZE && area.width >= text_width("abcd", size) {
            self.scene.text(area.centre(), ellipsis(&node.title, size, area.width - 4.0), size, Anchor::Middle, role);
        }
    }

    fn row(&mut self, node: &Node, number: usize, row: &Row, role: Role) {
        for found in self.picture.marks.needle.iter().flat_map(|needle| needle.find_in(&row.text)) {
            self.frame(node.area_of(number, found), 2.0, Some(Role::Warning.faded(0.3)), None);
        }
        let ((x, y), (code, remark)) = (node.row_start(number), row.text.split_at(row.remark));
        self.write((x, y), code, SIZE, role, row.tone == Tone::Heading);
        self.write((x + text_width(code, SIZE), y), remark, SIZE, Role::Outline, false);
    }

    pub fn ring(&mut self, node: &Node, width: f32) {
        if node.area.overlaps(&self.window) {
            let area = node.area.grown(width / 2.0 / self.lens.zoom);
            self.frame(area, 5.0, None, Some(Stroke::solid(Role::Selection, width)));
        }
    }
}

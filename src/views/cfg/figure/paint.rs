//! Makes the shapes of the graph.
//!
//! The number of shapes depends on the size of the frame, and not on that of the graph. Whatever is out of view is
//! skipped, and zooming out drops detail. In a sketch, of all nodes or lines that fall on the same few pixels, only the
//! first is painted.

use index_vec::IndexSlice;
use rustc_hash::FxHashSet;

use super::highlights::NodeHighlight;
use super::model::{CfgFigure, CfgNode, LABEL_FONT_SIZE, RoutedEdge, SMALL_FONT_SIZE};
use super::polylines::rounded;
use super::rows::{FONT_SIZE, ROW_HEIGHT, Tone};
use super::sheet::Mark;
use super::style::{CORNER_RADIUS, EdgeStyle, LEAST_CURVE_ZOOM, LEAST_DETAIL_ZOOM, LEAST_TEXT_ZOOM, SLIDE_ZOOM};
use super::transform::{layout_camera, visible_area};
use crate::cfg::text::Needle;
use crate::cfg::{EdgeKind, Reachability};
use crate::layout::NodeId;
use crate::scene::geometry::overlap;
use crate::scene::{Anchor, Area, Camera, Frame, Paint, Pixel, Role, Scene, Shape, Stroke, ellipsis, text_width};

const LEAST_LEGIBLE_FONT_SIZE: f32 = 6.5;
const ARROWHEAD_LENGTH: f32 = 7.0;

#[derive(Clone, Copy)]
struct Font {
    size: f32,
    role: Role,
    bold: bool,
}

impl Font {
    fn regular(size: f32, role: Role) -> Font {
        Font { size, role, bold: false }
    }
}

/// Adds shapes to a scene. Its methods take the layout's coordinates.
pub(super) struct GraphPainter<'a> {
    figure: &'a CfgFigure,
    scene: &'a mut Scene,
    camera: Camera,
    /// The part of the layout that is in view, with a margin for what sticks out of a node or a line.
    visible: Area,
}

impl<'a> GraphPainter<'a> {
    pub fn new(figure: &'a CfgFigure, frame: &Frame, scene: &'a mut Scene) -> GraphPainter<'a> {
        let (camera, visible) = (layout_camera(figure, frame.camera), visible_area(figure, frame).grown(20.0));
        GraphPainter { figure, scene, camera, visible }
    }

    pub fn loops(&mut self) {
        for region in &self.figure.loops {
            if !region.area.overlaps(&self.visible) || region.area.height * self.camera.zoom < 3.0 {
                continue;
            }
            let (role, caption) =
                if region.is_irreducible { (Role::Warning, "▾ irreducible") } else { (Role::LoopRegion, "▾ loop") };
            let stroke = Stroke { paint: role.faded(0.35), width: 1.0, dashed: region.is_irreducible };
            self.rectangle(region.area, 8.0, Some(role.faded(0.06)), Some(stroke).filter(|_| !self.is_sketch()));
            if self.shows_text() {
                let at = (region.area.x + 6.0, region.caption().centre().1);
                self.text(at, caption, Font::regular(SMALL_FONT_SIZE, role));
            }
        }
    }

    pub fn edges(&mut self) {
        const SKETCH_CELL: f32 = 3.0;
        let (figure, visible, zoom) = (self.figure, self.visible, self.camera.zoom);
        let mut painted_cells = FxHashSet::default();
        for line in figure.polylines.iter().filter(|line| line.bounds.overlaps(&visible)) {
            if self.is_sketch() {
                let is_too_small = line.bounds.width.max(line.bounds.height) < SKETCH_CELL / zoom;
                if is_too_small || !painted_cells.insert(self.grid_cells(line.bounds, SKETCH_CELL)) {
                    continue;
                }
            }
            let (points, stroke) = (self.screen_line(&line.points), line.style.stroke(zoom));
            if line.has_arrowhead { self.arrow(points, stroke) } else { self.scene.line(points, stroke) }
        }
        for [from, to] in figure.removed_returns.iter().map(|ends| ends.map(|node| figure.nodes[node].area)) {
            self.curve(
                (from.x, from.bottom() - 8.0),
                (to.x, to.y + 8.0),
                from.x.min(to.x) - 36.0,
                EdgeStyle::Removed.stroke(zoom),
            );
        }
        if self.shows_text() {
            figure.edges.iter().for_each(|edge| self.port_letter(edge));
            for label in &figure.labels {
                let width = text_width(&label.text, LABEL_FONT_SIZE);
                if Area::new(label.at.0, label.at.1, width, 0.0).overlaps(&visible) {
                    self.text(label.at, &label.text, Font::regular(LABEL_FONT_SIZE, Role::Text));
                }
            }
        }
    }

    /// Writes T or F where the edge of a branch starts, so that colour is not the only way to tell them apart.
    fn port_letter(&mut self, edge: &RoutedEdge) {
        let (letter, offset, role) = match edge.kind {
            _ if edge.is_labelled || !self.visible.contains(edge.start()) => return,
            EdgeKind::True => ("T", -10.0, Role::TrueEdge),
            EdgeKind::False => ("F", 4.0, Role::FalseEdge),
            _ => return,
        };
        let (x, y) = edge.start();
        self.text((x + offset, y + 8.0), letter, Font { size: SMALL_FONT_SIZE, role, bold: true });
    }

    /// Paints a whole edge thickly over the others. It keeps its own colour unless a role is given.
    pub fn thick_edge(&mut self, edge: &RoutedEdge, role: Option<Role>) {
        let usual = edge.style.stroke(self.camera.zoom);
        let stroke = Stroke { paint: role.map_or(usual.paint, Paint::from), width: usual.width + 1.5, ..usual };
        self.arrow(self.screen_line(&edge.points), stroke);
    }

    pub fn nodes(&mut self, highlights: &IndexSlice<NodeId, [NodeHighlight]>, needle: Option<&Needle>) {
        const SKETCH_CELL: f32 = 1.5;
        let mut painted_cells = FxHashSet::default();
        for (node, &highlight) in self.figure.nodes.iter().zip(highlights) {
            if !node.area.overlaps(&self.visible) {
                continue;
            }
            if !self.is_sketch() {
                self.node(node, highlight, needle);
            } else if painted_cells.insert((
                self.grid_cells(node.area, SKETCH_CELL),
                highlight.is_match,
                node.mark.is_some(),
            )) {
                self.sketched_node(node, highlight);
            }
        }
    }

    fn sketched_node(&mut self, node: &CfgNode, highlight: NodeHighlight) {
        let role = match highlight.dominance {
            _ if highlight.is_match => Role::Warning,
            Some(dominance) => dominance.tint().role,
            None => node.mark.map_or(Role::Outline, Mark::role),
        };
        let area = self.camera.shown_area(node.area);
        let opacity = if node.reachability == Reachability::Normal { 0.7 } else { 0.35 };
        self.scene.rect(Area::around(area.centre(), area.width.max(1.5), area.height.max(1.0)), role.faded(opacity));
    }

    fn node(&mut self, node: &CfgNode, highlight: NodeHighlight, needle: Option<&Needle>) {
        let is_dimmed = node.reachability != Reachability::Normal;
        let border = if highlight.is_match {
            Stroke::solid(Role::Warning, 2.0)
        } else if let Some(mark) = node.mark {
            mark.border()
        } else if node.is_folded_loop {
            Stroke::solid(Role::LoopRegion, 2.0)
        } else {
            Stroke { paint: Role::Outline.into(), width: 1.0, dashed: is_dimmed && self.shows_text() }
        };
        let (fill, text_role) =
            if is_dimmed { (Role::Background, Role::MutedText) } else { (Role::Surface, Role::Text) };
        self.rectangle(node.area, 4.0, Some(fill.into()), Some(border));
        if let Some(dominance) = highlight.dominance {
            self.rectangle(node.area, 4.0, Some(dominance.tint()), None);
        }
        if highlight.is_in_frontier {
            self.rectangle(node.area.grown(2.0), 5.0, None, Some(Mark::Frontier.border()));
        }
        if self.shows_text() {
            // Above the left half of a header stands the caption of its loop.
            let tag_x = if node.is_header { node.area.centre().0 + 6.0 } else { node.area.x };
            self.text(
                (tag_x, node.area.y - 6.0),
                &node.tag,
                Font { bold: true, ..Font::regular(SMALL_FONT_SIZE, Role::MutedText) },
            );
            let marks = node.mark.into_iter().chain(highlight.is_in_frontier.then_some(Mark::Frontier));
            let signs = highlight
                .dominance
                .map(|it| (it.sign(), it.tint().role))
                .into_iter()
                .chain(marks.map(|it| (it.sign(), it.role())));
            for (position, (sign, role)) in signs.enumerate() {
                let x = node.area.right() - 9.0 * (position + 1) as f32;
                self.text((x, node.area.y - 7.0), sign, Font { size: SMALL_FONT_SIZE, role, bold: true });
            }
        }
        if self.shows_text() { self.rows(node, text_role, needle) } else { self.title(node, text_role) }
    }

    /// Writes only a node's title, at a size that does not shrink with the zoom. A tiny node gets no title.
    fn title(&mut self, node: &CfgNode, role: Role) {
        let area = self.camera.shown_area(node.area);
        let room = area.width - 4.0;
        let size = (room / text_width(&node.title, 1.0)).clamp(9.0, FONT_SIZE).min(area.height - 1.0);
        if size >= LEAST_LEGIBLE_FONT_SIZE && area.width >= text_width("abcd", size) {
            self.scene.text(area.centre(), ellipsis(&node.title, size, room), size, Anchor::Middle, role);
        }
    }

    fn rows(&mut self, node: &CfgNode, role: Role, needle: Option<&Needle>) {
        for (position, row) in node.rows.iter().enumerate() {
            let (x, y) = node.row_start(position);
            if !(self.visible.y..self.visible.bottom()).contains(&y) {
                continue;
            }
            let (own_role, behind) = row.tone.colours();
            if let Some(behind) = behind {
                self.fill(
                    Area::new(node.area.x + 1.0, y - ROW_HEIGHT / 2.0, node.area.width - 2.0, ROW_HEIGHT),
                    behind,
                );
            }
            for bytes in needle.iter().flat_map(|needle| needle.find_in(&row.text)).chain(row.news.iter().cloned()) {
                self.rectangle(node.text_area(position, bytes), 2.0, Some(Role::Warning.faded(0.3)), None);
            }
            self.text(
                (x, y),
                row.code(),
                Font { size: FONT_SIZE, role: own_role.unwrap_or(role), bold: row.tone == Tone::Heading },
            );
            self.text(
                (x + text_width(row.code(), FONT_SIZE), y),
                row.remark(),
                Font::regular(FONT_SIZE, Role::Outline),
            );
        }
    }

    pub fn fill(&mut self, area: Area, paint: Paint) {
        if area.overlaps(&self.visible) {
            self.rectangle(area, 0.0, Some(paint), None);
        }
    }

    /// Paints an arrow that leaves and arrives sideways, and swings out towards the x of `bulge`.
    pub fn curve(&mut self, from: Pixel, to: Pixel, bulge: f32, stroke: Stroke) {
        const SEGMENTS: u8 = 20;
        let point = |step: u8| {
            let (t, s) = (f32::from(step) / f32::from(SEGMENTS), f32::from(SEGMENTS - step) / f32::from(SEGMENTS));
            let bezier = |a: f32, b: f32, c: f32, d: f32| s.powi(3) * a + 3.0 * s * t * (s * b + t * c) + t.powi(3) * d;
            self.camera.shown((bezier(from.0, bulge, bulge, to.0), bezier(from.1, from.1, to.1, to.1)))
        };
        if Area::enclosing(&[from, to, (bulge, to.1)]).overlaps(&self.visible) {
            self.arrow((0..=SEGMENTS).map(point).collect(), stroke);
        }
    }

    /// Outlines a selected or hovered node, with a line whose width does not change with the zoom.
    pub fn ring(&mut self, node: NodeId, width: f32) {
        let area = self.figure.nodes[node].area;
        if area.overlaps(&self.visible) {
            let area = area.grown(width / 2.0 / self.camera.zoom);
            self.rectangle(area, 5.0, None, Some(Stroke::solid(Role::Selection, width)));
        }
    }

    fn is_sketch(&self) -> bool {
        self.camera.zoom < LEAST_DETAIL_ZOOM
    }

    fn shows_text(&self) -> bool {
        self.camera.zoom >= LEAST_TEXT_ZOOM
    }

    /// Returns the cells in which the four sides of an area lie, on a grid over the screen.
    fn grid_cells(&self, area: Area, cell_side: f32) -> [i32; 4] {
        let area = self.camera.shown_area(area);
        [area.x, area.y, area.right(), area.bottom()].map(|at| (at / cell_side) as i32)
    }

    /// The rectangle is clipped a little outside the frame, because the time to paint an outline grows with its length.
    fn rectangle(&mut self, area: Area, radius: f32, fill: Option<Paint>, stroke: Option<Stroke>) {
        let area = overlap(&self.camera.shown_area(area), &self.scene.area().grown(100.0));
        let corner_radius = if self.shows_text() { radius * self.camera.zoom } else { 0.0 };
        self.scene.shapes.push(Shape::Box { area, corner_radius, fill, stroke });
    }

    /// SVG drops leading spaces, so indentation is turned into an offset.
    fn text(&mut self, (x, y): Pixel, text: &str, Font { size, role, bold }: Font) {
        let unindented = text.trim_start();
        if !unindented.is_empty() {
            let at = self.camera.shown((x + text_width(&text[..text.len() - unindented.len()], size), y));
            let (text, size) = (unindented.to_owned(), size * self.camera.zoom);
            let size = if self.camera.zoom >= SLIDE_ZOOM { size.max(SMALL_FONT_SIZE) } else { size };
            self.scene.shapes.push(Shape::Text { at, text, size, anchor: Anchor::Start, paint: role.into(), bold });
        }
    }

    /// Returns a line's points on the screen, with its corners rounded if they are large enough to see.
    fn screen_line(&self, points: &[Pixel]) -> Vec<Pixel> {
        let points: Vec<_> = points.iter().map(|&point| self.camera.shown(point)).collect();
        let zoom = self.camera.zoom;
        if zoom >= LEAST_CURVE_ZOOM { rounded(&points, CORNER_RADIUS * zoom) } else { points }
    }

    /// Unlike the other methods, this one takes points on the screen.
    fn arrow(&mut self, points: Vec<Pixel>, stroke: Stroke) {
        let head = ARROWHEAD_LENGTH * self.camera.zoom.max(0.55);
        if self.is_sketch() {
            self.scene.line(points, stroke)
        } else {
            self.scene.shapes.push(Shape::Arrow { points, stroke, head })
        }
    }
}

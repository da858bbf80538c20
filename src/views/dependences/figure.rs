//! Draws the dependence graph, with its key below it.

use itertools::Itertools;

use super::graph::{Edge, Graph, Label, Node};
use super::layout::{FONT, HEADING, LABEL_FONT, LINE, Layout, MARGIN, MARKER, Route};
use crate::scene::geometry::{between, distance, heading, moved};
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Camera, Direction, Figure, Frame, Hotspot, Pixel, Role, Scene, Shape, Stroke};
use crate::scene::{text_width, wrap};
use crate::scop::deps::DependenceKind;
use crate::views::series::dependence_role;

/// The graph is drawn at the first of these scales at which it fits. At the last, its labels are still 10 pixels high.
const SCALES: [f32; 5] = [1.4, 1.25, 1.1, 1.0, 0.92];
const NATURAL_WIDTH: f32 = 860.0;

/// The graph in a frame, before the user zooms.
struct Placed {
    layout: Layout,
    home: Camera,
    key: Vec<String>,
    /// The height above the key.
    room: f32,
}

impl Graph {
    fn key(&self, is_cut: bool) -> String {
        let is_independent = |label: &Label| label.level.is_none() && label.text.ends_with('∞');
        let sentences = [
            (self.edges.is_empty(), "There are no dependences to show."),
            (self.nodes.iter().any(|node| node.cycle.is_some()), "Shaded statements lie on a cycle of these edges."),
            (self.edges.iter().flat_map(|edge| &edge.labels).any(is_independent), "Level ∞ is loop-independent."),
            (is_cut, "Drag for the rest."),
        ];
        let sentences = sentences.into_iter().filter(|(applies, _)| *applies).map(|(_, sentence)| sentence);
        self.notes.iter().map(String::as_str).chain(sentences).join(" ")
    }

    fn placed(&self, frame: &Frame) -> Placed {
        let at = |scale: f32, is_cut: bool| {
            let (layout, key) = (
                Layout::new(self, frame.width / scale),
                wrap(&self.key(is_cut), LABEL_FONT, frame.width - 2.0 * MARGIN),
            );
            let home = Camera { zoom: scale, pan: (((frame.width - scale * layout.size.0) / 2.0).max(0.0), 0.0) };
            Placed { layout, home, room: frame.height - LINE * key.len() as f32 - 10.0, key }
        };
        // The graph is not enlarged at the price of its statements' text.
        let fits = |Placed { layout, home, room, .. }: &Placed| {
            let keeps_text = home.zoom <= 1.0 || layout.nodes.iter().all(|(_, lines)| lines.len() == 1);
            keeps_text && home.zoom * layout.size.0 <= frame.width + 1.0 && home.zoom * layout.size.1 <= room + 1.0
        };
        SCALES.into_iter().map(|scale| at(scale, false)).find(fits).unwrap_or_else(|| at(SCALES[4], true))
    }

    /// Returns the positions of the nodes that a selection in any view stands for.
    fn nodes_of(&self, target: &Target) -> Vec<usize> {
        let named = |name: &String| self.nodes.iter().position(|node| node.statements.contains(name));
        match target {
            Target::Statement { name } | Target::Instance { statement: name, .. } | Target::Run { first: name } => {
                named(name).into_iter().collect()
            }
            Target::Accesses(names) => names.iter().rev().filter_map(|it| named(&it.statement)).collect(),
            _ => self.loops.iter().filter(|it| it.target == *target).flat_map(|it| it.nodes.clone()).collect(),
        }
    }

    /// A loop stands for the dependences that it carries.
    fn concerns(&self, target: &Target, nodes: &[usize], edge: &Edge, label: &Label) -> bool {
        match target {
            Target::Accesses(names) => label.accesses.iter().any(|[a, b]| [[a, b], [b, a]].contains(&names.each_ref())),
            Target::Node { .. } => {
                let level = self.loops.iter().find(|it| it.target == *target).map(|it| it.depth + 1);
                label.level == level && nodes.contains(&edge.source) && nodes.contains(&edge.sink)
            }
            _ => nodes.contains(&edge.source) || nodes.contains(&edge.sink),
        }
    }

    fn paint(&self, layout: &Layout, frame: &Frame, scene: &mut Scene) {
        let selected = frame.selected.as_ref().map(|target| self.nodes_of(target)).unwrap_or_default();
        for (each, &area) in self.loops.iter().zip(&layout.loops) {
            let is_selected = frame.selected.as_ref() == Some(&each.target);
            let stroke = if is_selected {
                Stroke::solid(Role::Selection, 2.0)
            } else {
                Stroke::solid(Role::Outline.faded(0.6), 1.0)
            };
            scene.shapes.push(Shape::Box {
                area,
                corner_radius: 7.0,
                fill: Some(Role::Outline.faded(0.05)),
                stroke: Some(stroke),
            });
            let (y, name, level) =
                (area.y + HEADING / 2.0 + 1.0, format!("for {}", each.name), format!("level {}", each.depth + 1));
            scene.bold_text((area.x + 8.0, y), &name, FONT, Anchor::Start, Role::Text);
            scene.text(
                (area.x + 18.0 + text_width(&name, FONT), y),
                &level,
                LABEL_FONT,
                Anchor::Start,
                Role::MutedText,
            );
            let (area, target) = (Area { height: HEADING, ..area }, Some(each.target.clone()));
            scene.hotspots.push(Hotspot { area, target, tooltip: format!("Loop {}, at {level}", each.name) });
        }
        let is_numbered = self.nodes.iter().any(|node| node.cycle > Some(0));
        for (position, (node, (area, lines))) in self.nodes.iter().zip(&layout.nodes).enumerate() {
            let is_selected = selected.contains(&position) && !matches!(frame.selected, Some(Target::Node { .. }));
            paint_node(node, *area, lines, is_selected, scene);
            let cycle = node
                .cycle
                .map(|cycle| self.nodes.iter().filter(|it| it.cycle == Some(cycle)).map(|it| &it.name).join(", "));
            let cycle =
                cycle.map(|members| format!("\non a cycle{}: {members}", if is_numbered { " of its own" } else { "" }));
            let tooltip = format!("{}  {}{}", node.name, node.text, cycle.unwrap_or_default());
            scene.hotspots.push(Hotspot { area: *area, target: Some(node.target()), tooltip });
        }
        let pointed = [&frame.hovered, &frame.selected]
            .into_iter()
            .flatten()
            .map(|it| (it, self.nodes_of(it)))
            .find(|it| !it.1.is_empty());
        let is_lit =
            |edge, label| pointed.as_ref().is_none_or(|(target, nodes)| self.concerns(target, nodes, edge, label));
        let edges = self
            .edges
            .iter()
            .zip(&layout.edges)
            .map(|(edge, route)| (edge, route, edge.labels.iter().map(|it| is_lit(edge, it)).collect_vec()));
        for (edge, route, lit) in edges.sorted_by_key(|(.., lit)| lit.contains(&true)) {
            paint_edge(edge, route, &lit, scene);
        }
    }
}

fn paint_node(node: &Node, area: Area, lines: &[String], is_selected: bool, scene: &mut Scene) {
    let stroke = if is_selected { Stroke::solid(Role::Selection, 2.0) } else { Stroke::solid(Role::Outline, 1.0) };
    scene.shapes.push(Shape::Box {
        area,
        corner_radius: 5.0,
        fill: Some(Role::Background.into()),
        stroke: Some(stroke),
    });
    // Neighbouring cycles take turns in two tints.
    let shade =
        node.cycle.map(|cycle| if cycle % 2 == 0 { Role::Warning.faded(0.15) } else { Role::LoopRegion.faded(0.13) });
    scene.shapes.extend(shade.map(|fill| Shape::Box { area, corner_radius: 5.0, fill: Some(fill), stroke: None }));
    let (left, y) = (area.x + MARKER, area.centre().1 - LINE * (lines.len().max(1) - 1) as f32 / 2.0);
    if let Some(series) = node.series {
        let paint = Role::Series(series).into();
        scene.shapes.push(Shape::Marker { centre: (area.x + 11.0, y), radius: 4.5, series, paint, filled: true });
    }
    scene.bold_text((left, y), &node.name, FONT, Anchor::Start, Role::Text);
    for (row, line) in lines.iter().enumerate() {
        scene.text(
            (left + text_width(&node.name, FONT) + 9.0, y + LINE * row as f32),
            line,
            FONT,
            Anchor::Start,
            Role::Text,
        );
    }
}

/// As in the books, an anti-dependence has a bar across it, and an output dependence a ring.
fn paint_edge(edge: &Edge, Route { corners, labels }: &Route, lit: &[bool], scene: &mut Scene) {
    let role = dependence_role(edge.kind);
    let stroke = Stroke::solid(
        role.faded(match lit.contains(&true) {
            true if role == Role::Text => 0.6,
            true => 0.9,
            false => 0.15,
        }),
        1.2,
    );
    let radius = (distance(corners[1], corners[2]) / 2.0).min(9.0);
    let bend = |before: Pixel, corner: Pixel, after: Pixel| {
        let [start, end] = [before, after].map(|other| moved(corner, heading(corner, other), radius));
        (0..=5_u8)
            .map(|step| f32::from(step) / 5.0)
            .map(move |t| between(between(start, corner, t), between(corner, end, t), t))
    };
    let bends = bend(corners[0], corners[1], corners[2]).chain(bend(corners[1], corners[2], corners[3]));
    let points = [corners[0]].into_iter().chain(bends).chain([corners[3]]).collect();
    scene.shapes.push(Shape::Arrow { points, stroke, head: 7.0 });
    let (x, y) = (labels[0].0.right() - 6.0, corners[2].1);
    match edge.kind {
        DependenceKind::War => scene.line(vec![(x, y - 4.0), (x, y + 4.0)], stroke),
        DependenceKind::Waw => {
            let (area, fill) = (Area::around((x, y), 6.0, 6.0), Some(Role::Background.into()));
            scene.shapes.push(Shape::Box { area, corner_radius: 3.0, fill, stroke: Some(stroke) });
        }
        DependenceKind::Flow | DependenceKind::Raw => {}
    }
    for ((label, (area, lines)), &is_lit) in edge.labels.iter().zip(labels).zip(lit) {
        let paint = Role::Text.faded(if is_lit { 1.0 } else { 0.3 });
        scene.shapes.extend(lines.iter().enumerate().map(|(row, line)| Shape::Text {
            at: (area.x, area.y + LINE * (row as f32 + 0.5)),
            text: line.replace('\u{a0}', " "),
            size: LABEL_FONT,
            anchor: Anchor::Start,
            paint,
            bold: false,
        }));
        let target = Some(Target::Accesses(label.accesses[0].clone()));
        scene.hotspots.push(Hotspot { area: *area, target, tooltip: label.tooltip.clone() });
    }
}

impl Figure for Graph {
    fn natural_size(&self) -> (f32, f32) {
        let width = Layout::new(self, NATURAL_WIDTH).size.0.max(320.0).ceil();
        let key = wrap(&self.key(false), LABEL_FONT, width - 2.0 * MARGIN);
        (width, (Layout::new(self, width).size.1 + LINE * key.len() as f32 + 10.0).ceil())
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let (Placed { layout, home, key, room }, mut scene) = (self.placed(frame), Scene::new(frame));
        self.paint(&layout, frame, &mut scene);
        scene.transform(home);
        scene.transform(frame.camera);
        let is_unmoved = frame.camera == Camera::default();
        let top = if is_unmoved { room.min(home.zoom * layout.size.1) } else { room };
        let strip = Area::new(0.0, top, frame.width, frame.height - top);
        scene.rect(strip, Role::Background.into());
        scene.hotspots.push(Hotspot { area: strip, target: None, tooltip: String::new() });
        for (row, line) in key.into_iter().enumerate() {
            scene.text(
                (MARGIN, top + 4.0 + LINE * (row as f32 + 0.5)),
                line,
                LABEL_FONT,
                Anchor::Start,
                Role::MutedText,
            );
        }
        scene
    }

    fn description(&self) -> String {
        let name = |node: usize| &self.nodes[node].name;
        let edge = |edge: &Edge| {
            format!(
                "{} to {}: {}.",
                name(edge.source),
                name(edge.sink),
                edge.labels.iter().map(|it| &it.text).join("; ")
            )
        };
        let cycles = self.nodes.iter().filter_map(|node| Some((node.cycle?, &node.name))).into_group_map();
        let cycles = cycles.into_iter().sorted().map(|(_, names)| format!("A cycle: {}.", names.iter().join(", ")));
        let sentences = self.edges.iter().take(200).map(edge).chain(cycles).chain([self.key(false)]);
        format!("Dependence graph. {}", sentences.format(" ")).replace('\u{a0}', " ")
    }

    fn walk(&self, frame: &Frame, direction: Direction) -> Option<Target> {
        let current = frame.selected.as_ref().and_then(|target| self.nodes_of(target).first().copied());
        let next = match direction {
            Direction::Down => current.map_or(0, |current| current + 1),
            Direction::Up => current?.checked_sub(1)?,
            Direction::Left | Direction::Right => return None,
        };
        self.nodes.get(next).map(Node::target)
    }

    fn reveal(&self, frame: &Frame, target: &Target) -> Option<Camera> {
        let Placed { layout, home, room, .. } = self.placed(frame);
        let area = frame.camera.shown_area(home.shown_area(layout.nodes[*self.nodes_of(target).first()?].0));
        let across = if area.right() < 0.0 || area.x > frame.width { MARGIN - area.x } else { 0.0 };
        let down = if area.y < 0.0 || area.bottom() > room { room / 2.0 - area.centre().1 } else { 0.0 };
        ((across, down) != (0.0, 0.0)).then(|| frame.camera.panned((across, down)))
    }

    fn fit(&self, frame: &Frame) -> Camera {
        let Placed { layout, home, room, .. } = self.placed(frame);
        let zoom = ((room + 1.0) / layout.size.1).min((frame.width + 1.0) / layout.size.0) / home.zoom;
        let centre = if home.pan.0 > 0.0 { frame.width / 2.0 } else { 0.0 };
        if zoom < 1.0 { Camera::default().zoomed(zoom.max(0.01), (centre, 0.0)) } else { Camera::default() }
    }

    fn zoom_range(&self, frame: &Frame) -> (f32, f32) {
        (self.fit(frame).zoom, 4.0)
    }
}

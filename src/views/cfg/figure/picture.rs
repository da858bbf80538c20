//! A figure together with its highlights, as the canvas and the exporters see it.

use std::rc::Rc;

use index_vec::IndexVec;

use super::camera::{self, COMFORTABLE_ZOOM, MARGIN};
use super::highlights::{Highlights, NodeHighlight};
use super::hit::{self, Click};
use super::legend::Legend;
use super::minimap::Minimap;
use super::model::{CfgFigure, RoutedEdge};
use super::paint::GraphPainter;
use super::rows::FONT_SIZE;
use super::style::LEAST_TEXT_ZOOM;
use super::transform::{layout_camera, visible_area};
use super::{chains, description, navigation};
use crate::layout::NodeId;
use crate::scene::geometry::distance;
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Camera, Direction, Figure, Frame, Hotspot, Pixel, Role, Scene};

/// Thick edges are painted in full, with the trunks that they share. More than this many would be slow and unreadable.
const MOST_THICK_EDGES: usize = 100;
/// A selected statement can lie in many nodes. Only the first few of them get thick edges.
const MOST_NODES_WITH_THICK_EDGES: usize = 4;

pub(crate) struct CfgPicture {
    pub(super) figure: Rc<CfgFigure>,
    highlights: Highlights,
    node_highlights: IndexVec<NodeId, NodeHighlight>,
    legend: Legend,
}

impl CfgPicture {
    pub fn new(figure: Rc<CfgFigure>, mut highlights: Highlights) -> CfgPicture {
        highlights.controlling_edges.sort();
        CfgPicture {
            legend: Legend::new(&figure, &highlights),
            node_highlights: highlights.by_node(&figure),
            figure,
            highlights,
        }
    }

    /// An exported picture has no bar above it, so it carries its own caption.
    pub fn captioned(mut self) -> CfgPicture {
        self.legend.caption = description::caption(&self.figure);
        self
    }

    /// Whether a click on a variable shows its life. In the plain graph of a scop, it selects a statement instead.
    pub fn follows_variables(&self) -> bool {
        !self.figure.is_forest
            && (self.figure.caption.rounds.is_some() || self.figure.nodes.iter().all(|node| node.statements.is_empty()))
    }

    /// Returns what a click at a pixel asks for, or `None` if there is nothing there.
    pub fn click(&self, frame: &Frame, at: Pixel) -> Option<Click> {
        hit::click(&self.figure, frame, at)
    }

    /// Thickens the edges of the selected nodes, their control dependences, and an edge that is selected or hovered.
    fn paint_thick_edges(&self, painter: &mut GraphPainter, frame: &Frame, selected: &[NodeId]) {
        let edges = &self.figure.edges;
        let selected = &selected[..selected.len().min(MOST_NODES_WITH_THICK_EDGES)];
        let incident = edges.iter().filter(|edge| selected.contains(&edge.from) || selected.contains(&edge.to));
        if incident.clone().count() <= MOST_THICK_EDGES {
            incident.for_each(|edge| painter.thick_edge(edge, None));
        }
        let is_control_dependence =
            |edge: &&RoutedEdge| self.highlights.controlling_edges.binary_search(&edge.id).is_ok();
        for edge in edges.iter().filter(is_control_dependence).take(MOST_THICK_EDGES) {
            painter.thick_edge(edge, Some(Role::Selection));
        }
        for edge in edges.iter().filter(|edge| self.highlights.path.contains(&edge.id)).take(MOST_THICK_EDGES) {
            painter.thick_edge(edge, Some(Role::Selection));
        }
        for target in [&frame.selected, &frame.hovered] {
            if let Some(Target::Edge { procedure, index }) = target
                && *procedure == self.figure.procedure
                && let Some(edge) = edges.iter().find(|edge| edge.id.index() == *index)
            {
                painter.thick_edge(edge, Some(Role::Selection));
            }
        }
    }
}

impl Figure for CfgPicture {
    fn natural_size(&self) -> (f32, f32) {
        let beside = MARGIN
            + if self.highlights.life.is_some() || !self.figure.removed_returns.is_empty() {
                chains::REACH
            } else {
                0.0
            };
        let width = (self.figure.width + 2.0 * beside).max(if self.legend.caption.is_empty() { 240.0 } else { 420.0 });
        (width, self.figure.height.max(20.0) + 2.0 * MARGIN + self.legend.height(width))
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let (figure, mut scene) = (&*self.figure, Scene::new(frame));
        if figure.nodes.is_empty() {
            scene.text(scene.area().centre(), "no blocks", FONT_SIZE, Anchor::Middle, Role::MutedText);
            return scene;
        }
        let selected = figure.nodes_of(frame.selected.as_ref());
        let mut painter = GraphPainter::new(figure, frame, &mut scene);
        painter.loops();
        painter.edges();
        match &self.highlights.life {
            Some((range, _)) => {
                let live = figure.edges.iter().filter(|edge| range.edges.binary_search(&edge.id).is_ok());
                live.take(MOST_THICK_EDGES).for_each(|edge| painter.thick_edge(edge, Some(chains::LIVE)));
            }
            None => self.paint_thick_edges(&mut painter, frame, &selected),
        }
        painter.nodes(&self.node_highlights, self.highlights.needle.as_ref());
        if let Some((range, all)) = &self.highlights.life {
            chains::paint_range(&mut painter, figure, range);
            chains::paint_chains(&mut painter, figure, all, figure.selected_block(frame.selected.as_ref()));
        }
        figure.nodes_of(frame.hovered.as_ref()).into_iter().for_each(|node| painter.ring(node, 1.0));
        selected.iter().for_each(|&node| painter.ring(node, 2.5));

        // The pointer needs no hotspots, since `hit` searches the figure. This one lets a screen reader name the
        // selection.
        if let Some(node) = selected.first().map(|&node| &figure.nodes[node]) {
            let area = layout_camera(figure, frame.camera).shown_area(node.area);
            scene.hotspots.push(Hotspot {
                area,
                target: frame.selected.clone(),
                tooltip: description::node_tooltip(node),
            });
        }
        let minimap = Minimap::of(figure, frame);
        self.legend.paint(&mut scene, minimap.as_ref().map_or(frame.width, |minimap| minimap.outline().x));
        if let Some(minimap) = minimap {
            let matches: Vec<_> = figure.nodes.indices().filter(|&node| self.node_highlights[node].is_match).collect();
            let content = scene.shapes.len();
            minimap.paint(&mut scene, &matches, &selected);
            scene.controls = scene.shapes.len() - content;
        }
        scene
    }

    fn description(&self) -> String {
        description::text_alternative(&self.figure)
    }

    fn hit(&self, frame: &Frame, _scene: &Scene, at: Pixel) -> Option<Hotspot> {
        hit::hotspot(&self.figure, frame, at)
    }

    fn walk(&self, frame: &Frame, direction: Direction) -> Option<Target> {
        let figure = &*self.figure;
        let next = match figure.nodes_of(frame.selected.as_ref()).first() {
            Some(&node) => navigation::step(figure, node, direction)?,
            None if figure.nodes.is_empty() => return None,
            None => figure.entry,
        };
        Some(figure.node_target(next, None))
    }

    fn reveal(&self, frame: &Frame, target: &Target) -> Option<Camera> {
        let node = *self.figure.nodes_of(Some(target)).first()?;
        camera::reveal(&self.figure, frame, self.figure.nodes[node].area)
    }

    fn locate(&self, frame: &Frame, target: &Target) -> Option<Area> {
        let node = *self.figure.nodes_of(Some(target)).first()?;
        Some(layout_camera(&self.figure, frame.camera).shown_area(self.figure.nodes[node].area))
    }

    fn landmark(&self, frame: &Frame) -> Option<Target> {
        let (figure, visible) = (&*self.figure, visible_area(&self.figure, frame));
        let is_visible = |node: &NodeId| figure.nodes[*node].area.overlaps(&visible);
        let nearness =
            |node: &NodeId| (!is_visible(node), distance(figure.nodes[*node].area.centre(), visible.centre()) as u32);
        let selected = figure.nodes_of(frame.selected.as_ref()).into_iter().find(is_visible);
        figure.block_target(figure.nodes[selected.or_else(|| figure.nodes.indices().min_by_key(nearness))?].first_block)
    }

    fn readable_zoom(&self, frame: &Frame) -> Option<f32> {
        (frame.camera.zoom < LEAST_TEXT_ZOOM).then_some(COMFORTABLE_ZOOM)
    }

    /// The graph keeps its size in any frame, so only the middle moves.
    fn resized(&self, frame: &Frame, size: Pixel) -> Camera {
        frame.camera.panned(((size.0 - frame.width) / 2.0, (size.1 - frame.height) / 2.0))
    }

    fn press(&self, frame: &Frame, at: Pixel) -> Option<Camera> {
        Minimap::of(&self.figure, frame)?.press(at)
    }

    /// The room for the legend is measured without a selection, so that selecting a block does not move the graph.
    fn home(&self, frame: &Frame) -> Camera {
        camera::home(&self.figure, frame, Legend::new(&self.figure, &Highlights::default()).height(frame.width))
    }

    fn fit(&self, frame: &Frame) -> Camera {
        camera::fit(&self.figure, frame, self.legend.height(frame.width))
    }

    fn zoom_range(&self, frame: &Frame) -> (f32, f32) {
        (self.fit(frame).zoom.min(0.25), 3.0)
    }
}

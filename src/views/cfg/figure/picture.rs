//! A laid-out graph with what the user has asked about it, and how it answers to pointer and keys.

use std::rc::Rc;

use super::camera::{LEAST_TEXT_ZOOM, MARGIN};
use super::legend::Legend;
use super::minimap::Minimap;
use super::paint::Painter;
use super::text::{self, Needle};
use super::{CfgFigure, Reachability, Route, Style};
use crate::cfg::{BlockId, EdgeId};
use crate::scene::geometry::{clip_segment, distance};
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Camera, Direction, Figure, Frame, Hotspot, Pixel, Role, Scene};

/// How near to an edge the pointer must be.
const REACH: f32 = 5.0;
const MOST_EMPHASISED: usize = 100;

/// Blocks and edges to bring out, by their positions in the whole graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    /// These three are about the selected block.
    pub dominators: Vec<BlockId>,
    pub dominated: Vec<BlockId>,
    pub deciding_edges: Vec<EdgeId>,
    pub needle: Option<Needle>,
    pub found: Vec<BlockId>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Dominator,
    Dominated,
}

/// What a click asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Click {
    /// With the name under the pointer, if there is one.
    Select(Target, Option<String>),
    /// Fold or unfold the loop whose header has this id.
    Fold(String),
}

pub(crate) struct CfgPicture {
    pub(super) figure: Rc<CfgFigure>,
    pub(super) marks: Marks,
    /// The marks again, for each node.
    pub(super) relations: Vec<Option<Relation>>,
    pub(super) is_found: Vec<bool>,
    legend: Legend,
}

enum Part<'a> {
    Node(usize),
    Caption { header: usize },
    Edge { route: &'a Route, far_end: usize },
}

impl CfgFigure {
    /// The blocks that a selection stands for: itself, or those that hold its statement.
    pub fn blocks_of(&self, target: &Target) -> Vec<BlockId> {
        match target {
            Target::Block { procedure, id } if *procedure == self.procedure => {
                self.blocks.position(|(block, _)| block == id).into_iter().collect()
            }
            Target::Statement { name } | Target::Instance { statement: name, .. } => self
                .nodes
                .iter()
                .filter(|node| node.statements.iter().any(|held| held.1 == *name))
                .map(|node| node.block)
                .collect(),
            _ => Vec::new(),
        }
    }

    fn nodes_of(&self, target: Option<&Target>) -> Vec<usize> {
        target.iter().flat_map(|target| self.blocks_of(target)).map(|block| self.blocks[block].1).collect()
    }

    pub fn block_target(&self, block: BlockId) -> Option<Target> {
        Some(Target::Block { procedure: self.procedure.clone(), id: self.blocks.get(block)?.0.clone() })
    }

    /// A node that is the only home of a statement stands for that statement, so that all views light up.
    fn target(&self, index: usize, row: Option<usize>) -> Target {
        let node = &self.nodes[index];
        let in_row = node.statements.iter().find(|held| row.is_none() || held.0 == row).map(|held| &held.1);
        let is_only_home = |name: &&String| {
            self.nodes.iter().filter(|node| node.statements.iter().any(|held| held.1 == **name)).count() == 1
        };
        match in_row.filter(is_only_home).filter(|_| !node.is_folded) {
            Some(name) => Target::Statement { name: name.clone() },
            None => Target::Block { procedure: self.procedure.clone(), id: self.blocks[node.block].0.clone() },
        }
    }

    /// From left to right.
    fn leaving(&self, node: usize) -> Vec<&Route> {
        let mut routes: Vec<_> = self.routes.iter().filter(|route| route.from == node).collect();
        routes.sort_by_key(|route| route.points[0].0 as i32);
        routes
    }

    /// Of some nodes, the one that is nearest to lying straight above or below `node`.
    fn nearest(&self, node: usize, others: impl Iterator<Item = (usize, Style)>) -> Option<usize> {
        let here = self.nodes[node].area.centre();
        let cost = |&(other, style): &(usize, Style)| {
            let there = self.nodes[other].area.centre();
            (style >= Style::Back, (3.0 * (there.0 - here.0).abs() + (there.1 - here.1).abs()) as i64)
        };
        others.filter(|&(other, _)| other != node).min_by_key(cost).map(|(other, _)| other)
    }

    /// Down and up follow an edge. Left and right go to where a neighbouring edge of the same branch leads.
    fn step(&self, node: usize, direction: Direction) -> Option<usize> {
        let entering = || self.routes.iter().filter(move |route| route.to == node);
        let sibling = |route: &Route| {
            let mut targets: Vec<_> = self.leaving(route.from).iter().map(|route| route.to).collect();
            if direction == Direction::Left {
                targets.reverse();
            }
            targets.get(targets.iter().rposition(|&to| to == node)? + 1).copied()
        };
        match direction {
            Direction::Down => self.nearest(node, self.leaving(node).iter().map(|route| (route.to, route.style))),
            Direction::Up => self.nearest(node, entering().map(|route| (route.from, route.style))),
            Direction::Left | Direction::Right => entering().take(MOST_EMPHASISED).find_map(sibling),
        }
    }

    fn hotspot(&self, index: usize, row: Option<usize>, area: Area) -> Hotspot {
        let node = &self.nodes[index];
        let remark = match node.reachability {
            _ if node.is_folded => ": a folded loop; click to unfold",
            Reachability::Normal => "",
            Reachability::ExceptionOnly => ": runs only after an exception",
            Reachability::Unreachable => ": never runs",
        };
        Hotspot { area, target: Some(self.target(index, row)), tooltip: format!("{}{remark}", node.title) }
    }
}

impl CfgPicture {
    /// Marks that are about another graph, as they are for a moment after an edit, do no harm.
    pub fn new(figure: Rc<CfgFigure>, mut marks: Marks) -> CfgPicture {
        let nodes = |blocks: &[BlockId]| -> Vec<usize> {
            blocks.iter().filter_map(|&block| Some(figure.blocks.get(block)?.1)).collect()
        };
        let (mut relations, mut is_found) = (vec![None; figure.nodes.len()], vec![false; figure.nodes.len()]);
        nodes(&marks.dominated).into_iter().for_each(|node| relations[node] = Some(Relation::Dominated));
        nodes(&marks.dominators).into_iter().for_each(|node| relations[node] = Some(Relation::Dominator));
        nodes(&marks.found).into_iter().for_each(|node| is_found[node] = true);
        marks.deciding_edges.sort();
        CfgPicture { legend: Legend::new(&figure, &marks), figure, marks, relations, is_found }
    }

    fn part_at(&self, frame: &Frame, at: Pixel) -> Option<Part<'_>> {
        let figure = &*self.figure;
        if Minimap::of(figure, frame).is_some_and(|minimap| minimap.outline().contains(at)) {
            return None;
        }
        let (point, zoom) = (figure.lens(frame.camera).point_under(at), frame.camera.zoom);
        if let Some(node) = figure.nodes.iter().position(|node| node.area.grown(1.0 / zoom).contains(point)) {
            return Some(Part::Node(node));
        }
        let caption = figure.regions.iter().find(|region| region.caption().contains(point));
        if let Some(region) = caption.filter(|_| zoom >= LEAST_TEXT_ZOOM) {
            return Some(Part::Caption { header: region.header });
        }
        let near = Area::around(point, 0.0, 0.0).grown(REACH / zoom);
        let passes = |points: &[Pixel]| points.windows(2).any(|pair| clip_segment(pair[0], pair[1], &near).is_some());
        let strand =
            figure.strands.iter().rev().find(|strand| strand.bounds.overlaps(&near) && passes(&strand.points))?;
        let route = &figure.routes[strand.route];
        let is_near_start = distance(point, route.points[0]) <= distance(point, route.points[route.points.len() - 1]);
        Some(Part::Edge { route, far_end: if is_near_start { route.to } else { route.from } })
    }

    /// The row of a node under a pixel, and the name there.
    fn text_at(&self, frame: &Frame, index: usize, at: Pixel) -> (Option<usize>, Option<String>) {
        let (node, point) = (&self.figure.nodes[index], self.figure.lens(frame.camera).point_under(at));
        let row = (0..node.rows.len()).find(|&row| (node.row_start(row).1 - point.1).abs() <= text::ROW_HEIGHT / 2.0);
        let Some(row) = row.filter(|_| frame.camera.zoom >= LEAST_TEXT_ZOOM) else { return (None, None) };
        let code = &node.rows[row].text[..node.rows[row].remark];
        let word = text::words(code).find(|word| node.area_of(row, word.clone()).contains(point));
        let name = word.map(|word| &code[word]).filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
        (Some(row), name.map(str::to_string))
    }

    pub fn click(&self, frame: &Frame, at: Pixel) -> Option<Click> {
        let figure = &*self.figure;
        let fold = |node: usize| Click::Fold(figure.blocks[figure.nodes[node].block].0.clone());
        Some(match self.part_at(frame, at)? {
            Part::Node(node) if figure.nodes[node].is_folded => fold(node),
            Part::Caption { header } => fold(header),
            Part::Edge { far_end, .. } => Click::Select(figure.target(far_end, None), None),
            Part::Node(node) => {
                let (row, name) = self.text_at(frame, node, at);
                Click::Select(figure.target(node, row), name)
            }
        })
    }

    fn emphasise_edges(&self, painter: &mut Painter, frame: &Frame, selected: &[usize]) {
        let routes = || self.figure.routes.iter();
        let touching = routes().filter(|route| selected.iter().take(4).any(|&at| at == route.from || at == route.to));
        if touching.clone().count() <= MOST_EMPHASISED {
            touching.for_each(|route| painter.emphasise(route, None));
        }
        let deciding = routes().filter(|route| self.marks.deciding_edges.binary_search(&route.edge).is_ok());
        deciding.take(MOST_EMPHASISED).for_each(|route| painter.emphasise(route, Some(Role::Selection)));
        for target in [&frame.selected, &frame.hovered] {
            if let Some(Target::Edge { procedure, index }) = target
                && let Some(route) = routes().find(|route| route.edge == *index && *procedure == self.figure.procedure)
            {
                painter.emphasise(route, Some(Role::Selection));
            }
        }
    }
}

impl Figure for CfgPicture {
    fn natural_size(&self) -> (f32, f32) {
        let width = (self.figure.size.0 + 2.0 * MARGIN).max(240.0);
        (width, self.figure.size.1.max(20.0) + 2.0 * MARGIN + self.legend.height(width))
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let (figure, mut scene) = (&*self.figure, Scene::new(frame));
        if figure.nodes.is_empty() {
            scene.text(scene.area().centre(), "no blocks", text::SIZE, Anchor::Middle, Role::MutedText);
            return scene;
        }
        let (lens, selected) = (figure.lens(frame.camera), figure.nodes_of(frame.selected.as_ref()));
        let mut painter = Painter { picture: self, scene: &mut scene, lens, window: lens.window(frame).grown(20.0) };
        painter.regions();
        painter.edges();
        self.emphasise_edges(&mut painter, frame, &selected);
        painter.nodes();
        for (nodes, width) in [(&figure.nodes_of(frame.hovered.as_ref()), 1.0), (&selected, 2.5)] {
            nodes.iter().for_each(|&node| painter.ring(&figure.nodes[node], width));
        }
        // The pointer is served by `hit`. A hotspot lets a screen reader name the selection.
        let spot = |&node: &usize| figure.hotspot(node, None, lens.area(figure.nodes[node].area));
        scene
            .hotspots
            .extend(selected.first().map(spot).map(|spot| Hotspot { target: frame.selected.clone(), ..spot }));
        let minimap = Minimap::of(figure, frame);
        self.legend.paint(&mut scene, minimap.as_ref().map_or(frame.width, |minimap| minimap.outline().x));
        if let Some(minimap) = minimap {
            let found: Vec<_> = (0..self.is_found.len()).filter(|&node| self.is_found[node]).collect();
            minimap.paint(&mut scene, &found, &selected);
        }
        scene
    }

    fn description(&self) -> String {
        const MOST_TOLD: usize = 40;
        let figure = &*self.figure;
        let mut words = format!("Control flow of {}: {}.", text::demangled(&figure.procedure, true), figure.summary);
        for route in figure.routes.iter().take(MOST_TOLD) {
            words += &format!(" {}.", self.tell(route, "to"));
        }
        if figure.routes.len() > MOST_TOLD {
            words += " More edges follow; select a block to hear of its own.";
        }
        words
    }

    fn hit(&self, frame: &Frame, _scene: &Scene, at: Pixel) -> Option<Hotspot> {
        let (figure, area) = (&*self.figure, Area::around(at, 0.0, 0.0));
        Some(match self.part_at(frame, at)? {
            Part::Node(node) => {
                let row = self.text_at(frame, node, at).0;
                let mut hotspot = figure.hotspot(node, row, area);
                // Where the text can be read, its title alone would only cover it.
                if frame.camera.zoom >= LEAST_TEXT_ZOOM && hotspot.tooltip == figure.nodes[node].title {
                    hotspot.tooltip.clear();
                }
                hotspot
            }
            Part::Caption { header } => {
                Hotspot { tooltip: "Fold this loop".into(), ..figure.hotspot(header, None, area) }
            }
            Part::Edge { route, far_end } => Hotspot {
                area,
                target: Some(Target::Edge { procedure: figure.procedure.clone(), index: route.edge.index() }),
                tooltip: format!("{}\nClick to go to {}", self.tell(route, "→"), figure.nodes[far_end].title),
            },
        })
    }

    fn walk(&self, frame: &Frame, direction: Direction) -> Option<Target> {
        let figure = &*self.figure;
        let next = match figure.nodes_of(frame.selected.as_ref()).first() {
            Some(&node) => figure.step(node, direction)?,
            None => Some(figure.entry).filter(|_| !figure.nodes.is_empty())?,
        };
        Some(figure.target(next, None))
    }

    fn reveal(&self, frame: &Frame, target: &Target) -> Option<Camera> {
        self.figure.showing(frame, self.figure.nodes[*self.figure.nodes_of(Some(target)).first()?].area)
    }

    fn press(&self, frame: &Frame, at: Pixel) -> Option<Camera> {
        Minimap::of(&self.figure, frame)?.press(at)
    }

    /// Leaves the same room for the legend whatever is selected, so that selecting moves nothing.
    fn home(&self, frame: &Frame) -> Camera {
        self.figure.opening(frame, Legend::new(&self.figure, &Marks::default()).height(frame.width))
    }

    fn fit(&self, frame: &Frame) -> Camera {
        self.figure.fitted(frame, self.legend.height(frame.width))
    }

    fn zoom_range(&self, frame: &Frame) -> (f32, f32) {
        (self.fit(frame).zoom.min(0.25), 3.0)
    }
}

impl CfgPicture {
    fn tell(&self, route: &Route, arrow: &str) -> String {
        let back = if route.style == Style::Back { "back edge" } else { "" };
        let kinds: Vec<_> = [route.kind.word(), back].into_iter().filter(|word| !word.is_empty()).collect();
        let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
        format!("{} {arrow} {}{kinds}", self.figure.nodes[route.from].title, self.figure.nodes[route.to].title)
    }
}

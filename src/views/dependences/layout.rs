//! Places the graph so that no label can touch another, however many edges there are.
//!
//! The statements stand in one column, in the order of the program. Each edge enters its sink on a row of its own, with its
//! labels above it, and a node is as high as these rows need. Edges run up and down in lanes on the right, the short ones
//! innermost.
//!
//! ```text
//! ┌ for i ──────────┐
//! │ S0  A[i] = B[i] │◀─ true B (1) level 1 ───╮
//! │                 │───────────────────────╮ │
//! │ S1  B[i+1] = …  │◀─ true A (0) level ∞ ─╯ │
//! │                 │─────────────────────────╯
//! ```

use itertools::Itertools;

use super::graph::{Edge, Graph};
use crate::scene::{Area, Pixel, text_width, wrap, wrap_code};

pub(super) const FONT: f32 = 12.0;
pub(super) const LABEL_FONT: f32 = 11.0;
pub(super) const LINE: f32 = 14.0;
pub(super) const MARGIN: f32 = 12.0;
/// The height of a loop's heading.
pub(super) const HEADING: f32 = 18.0;
/// The room for a node's marker, left of its name.
pub(super) const MARKER: f32 = 22.0;
const INDENT: f32 = 9.0;
/// The room between a loop's frame and what it holds, on the right and below.
const INSET: f32 = 4.0;
const LANE: f32 = 9.0;
/// Beyond this many lanes, the edges of one kind that leave one node share theirs.
const MOST_LANES: usize = 10;

pub(super) struct Layout {
    pub size: Pixel,
    /// Each node's box, and the lines of its text.
    pub nodes: Vec<(Area, Vec<String>)>,
    pub loops: Vec<Area>,
    pub edges: Vec<Route>,
}

#[derive(Clone, Default)]
pub(super) struct Route {
    /// From the source to the lane, along it, and to the sink.
    pub corners: [Pixel; 4],
    /// Each label's area, and its lines.
    pub labels: Vec<(Area, Vec<String>)>,
}

/// Gives each edge a lane. Edges with the same `bundle` get the same one.
fn lanes<K: Ord>(edges: &[Edge], bundle: impl Fn(usize) -> K) -> Vec<usize> {
    // An edge leaves at the bottom of its source, and enters above that of its sink.
    let ends = |&edge: &usize| [2 * edges[edge].source + 1, 2 * edges[edge].sink];
    let by_bundle = (0..edges.len()).sorted_by_key(|&edge| bundle(edge)).collect_vec();
    let spans = by_bundle
        .chunk_by(|&a, &b| bundle(a) == bundle(b))
        .filter_map(|members| members.iter().flat_map(ends).minmax().into_option().map(|span| (span, members)));
    let (mut taken, mut lanes) = (Vec::<Vec<(usize, usize)>>::new(), vec![0; edges.len()]);
    // Of two edges to one node, the one that enters nearer to its source takes the inner lane, so that they do not cross.
    let nearness = |edge: usize| if edges[edge].source < edges[edge].sink { edge as isize } else { -(edge as isize) };
    for ((top, bottom), members) in spans.sorted_by_key(|((top, bottom), members)| (bottom - top, nearness(members[0])))
    {
        let free = taken.iter().position(|spans| spans.iter().all(|&(from, to)| to < top || bottom < from));
        let lane = free.unwrap_or(taken.len());
        taken.resize(taken.len().max(lane + 1), Vec::new());
        taken[lane].push((top, bottom));
        members.iter().for_each(|&edge| lanes[edge] = lane);
    }
    lanes
}

impl Layout {
    /// The text is wrapped to fit `width` where it can be, so the result may be wider.
    pub fn new(graph: &Graph, width: f32) -> Layout {
        let mut lanes = self::lanes(&graph.edges, |edge| edge);
        let is_bundled = lanes.iter().any(|&lane| lane >= MOST_LANES);
        if is_bundled {
            lanes = self::lanes(&graph.edges, |edge| (graph.edges[edge].source, graph.edges[edge].kind));
        }
        // A shared lane is hard to follow, so the label then names the source.
        let label_text = |edge: &Edge, text: &String| match is_bundled {
            true => format!("{}: {text}", graph.nodes[edge.source].name),
            false => text.clone(),
        };
        let widest = |widths: &mut dyn Iterator<Item = f32>| widths.fold(0.0, f32::max).ceil();
        let labels = graph.edges.iter().flat_map(|edge| edge.labels.iter().map(move |it| label_text(edge, &it.text)));
        let wanted_labels = widest(&mut labels.map(|text| text_width(&text, LABEL_FONT) + 1.0));
        let name_width =
            widest(&mut graph.nodes.iter().filter(|it| it.series.is_some()).map(|it| text_width(&it.name, FONT)));
        let wanted_text = widest(&mut graph.nodes.iter().map(|node| text_width(&node.text, FONT) + 1.0)).min(420.0);
        let depth = graph.nodes.iter().map(|node| node.depth).max().unwrap_or(0) as f32;
        let lane_width = lanes.iter().max().map_or(0.0, |last| 16.0 + LANE * *last as f32);
        let around_text = MARKER + name_width + 16.0 + depth * (INDENT + INSET);
        let room = width - 2.0 * MARGIN - lane_width - around_text - 10.0;
        let label_width = wanted_labels.min((room - wanted_text).max(0.45 * room).max(170.0));
        // In a narrow frame, nodes have only their names.
        let text_room = Some((room - label_width).min(wanted_text)).filter(|room| *room >= wanted_text.min(120.0));
        let headings =
            graph.loops.iter().map(|it| text_width(&it.name, FONT) + 100.0 + it.depth as f32 * (INDENT + INSET));
        let runs = graph.nodes.iter().map(|it| MARKER + text_width(&it.name, FONT) + 8.0);
        let right = MARGIN + (around_text + text_room.unwrap_or(0.0)).max(widest(&mut headings.chain(runs)));
        let column = |depth: usize, y: f32| {
            let left = MARGIN + depth as f32 * INDENT;
            Area::new(left, y, right - left - depth as f32 * INSET, 0.0)
        };

        let mut layout = Layout {
            size: (0.0, 0.0),
            nodes: Vec::new(),
            loops: Vec::new(),
            edges: vec![Route::default(); graph.edges.len()],
        };
        let (mut y, mut exits) = (MARGIN, Vec::new());
        let mut entering = graph.edges.iter().zip(&mut layout.edges).peekable();
        for (position, node) in graph.nodes.iter().enumerate() {
            for frame in graph.loops.iter().filter(|frame| *frame.nodes.start() == position) {
                layout.loops.push(column(frame.depth, y));
                y += HEADING;
            }
            let (mut area, mut row) = (column(node.depth, y), y - 3.0);
            for (edge, route) in entering.peeking_take_while(|(edge, _)| edge.sink == position) {
                for label in &edge.labels {
                    let lines = wrap(&label_text(edge, &label.text), LABEL_FONT, label_width);
                    let height = LINE * lines.len() as f32;
                    route.labels.push((Area::new(right + 10.0, row, label_width, height), lines));
                    row += height;
                }
                route.corners[3] = (area.right() + 1.0, row + 1.0);
                row += 3.0;
            }
            let name_room = (text_width(&node.name, FONT) - name_width).max(0.0);
            let lines = (text_room.map(|room| room - name_room).filter(|room| *room >= 100.0 || name_room == 0.0))
                .map(|room| wrap_code(&node.text, FONT, room))
                .unwrap_or_default();
            let leaves = graph.edges.iter().any(|edge| edge.source == position);
            area.height = (row - y + if leaves { 10.0 } else { 3.0 }).max(LINE * lines.len().max(1) as f32 + 9.0);
            exits.push((area.right(), area.bottom() - 5.0));
            layout.nodes.push((area, lines));
            y = area.bottom();
            for (frame, area) in
                graph.loops.iter().zip(&mut layout.loops).rev().filter(|(it, _)| *it.nodes.end() == position)
            {
                y += if frame.depth + 1 == node.depth { INSET + 1.0 } else { INSET };
                area.height = y - area.y;
            }
            y += 6.0;
        }
        let first_lane = right + 10.0 + label_width + 8.0;
        for ((edge, route), lane) in graph.edges.iter().zip(&mut layout.edges).zip(lanes) {
            let (x, from, to) = (first_lane + LANE * lane as f32, exits[edge.source], route.corners[3]);
            route.corners = [from, (x, from.1), (x, to.1), to];
        }
        let edges_width = if graph.edges.is_empty() { 0.0 } else { 10.0 + label_width + lane_width };
        Layout { size: (right + edges_width + MARGIN, y + 4.0), ..layout }
    }
}

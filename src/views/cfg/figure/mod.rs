//! A control-flow graph, laid out; and the picture of it that a user pans, zooms and points at.

mod camera;
mod grouping;
mod legend;
mod minimap;
mod paint;
mod picture;
mod strands;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use serde::{Deserialize, Serialize};

use crate::cfg::{BlockId, Cfg, CfgAnalysis, EdgeId, EdgeKind, LoopKind};
use crate::explain::words::counted;
use crate::layout;
use crate::scene::{Area, Pixel};
use grouping::{Group, Grouping};
use strands::Strand;

pub(crate) use crate::cfg::Reachability;
pub(crate) use crate::layout::TooTangled;
pub(crate) use picture::{CfgPicture, Click, Marks};

/// What to leave out of the picture.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CfgSettings {
    /// The ids of the headers of the loops that are drawn as one node.
    pub folded: Vec<String>,
    pub merge_chains: bool,
    /// Drops Infer's `[line 3, column 5]`, which is otherwise dimmed.
    pub hide_positions: bool,
}

/// A block, a chain of blocks or a folded loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub area: Area,
    /// Its first block.
    block: BlockId,
    title: String,
    rows: Vec<text::Row>,
    reachability: Reachability,
    is_folded: bool,
    /// Each with its row, where the node shows one block in full.
    statements: Vec<(Option<usize>, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Style {
    Plain,
    True,
    False,
    Back,
    Exception,
    /// Leaves a block that never runs.
    Dead,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    pub points: Vec<Pixel>,
    /// The edge's position in the whole graph.
    edge: EdgeId,
    from: usize,
    to: usize,
    kind: EdgeKind,
    style: Style,
    is_labelled: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Region {
    area: Area,
    header: usize,
    is_irreducible: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CfgFigure {
    pub procedure: String,
    pub summary: String,
    /// Each block's id, and the node that shows it.
    pub blocks: index_vec::IndexVec<BlockId, (String, usize)>,
    pub nodes: Vec<Node>,
    pub routes: Vec<Route>,
    entry: usize,
    size: (f32, f32),
    strands: Vec<Strand>,
    regions: Vec<Region>,
    labels: Vec<(String, Pixel)>,
    /// The graph in a few rectangles, for the minimap.
    overview: Vec<Area>,
}

impl CfgFigure {
    pub fn new(cfg: &Cfg, analysis: &CfgAnalysis, settings: &CfgSettings) -> Result<CfgFigure, TooTangled> {
        let folded: Vec<_> =
            analysis.loops.headers().filter(|&at| settings.folded.contains(&cfg.blocks[at].id)).collect();
        let grouping = Grouping::new(cfg, analysis, &folded, settings.merge_chains);
        let mut nodes: Vec<_> = grouping.groups.iter().map(|group| node(cfg, analysis, group, settings)).collect();
        let entry = grouping.group_of[cfg.entry];
        let (numbers, edges): (Vec<_>, Vec<_>) = grouping.edges.into_iter().unzip();
        let layout =
            layout::lay_out(&nodes.iter().map(|node| to_place(node, analysis)).collect::<Vec<_>>(), &edges, entry)?;
        nodes.iter_mut().zip(&layout.nodes).for_each(|(node, &area)| node.area = area);

        let route = |(index, points): (usize, Vec<Pixel>)| {
            let (edge, is_labelled) = (&edges[index], layout.is_labelled[index]);
            let goes_up = points[points.len() - 1].1 < points[0].1;
            let style = style(&edge.kind, goes_up, nodes[edge.from].reachability);
            Route {
                points,
                edge: numbers[index],
                from: edge.from,
                to: edge.to,
                kind: edge.kind.clone(),
                style,
                is_labelled,
            }
        };
        let routes: Vec<_> = layout.routes.into_iter().enumerate().map(route).collect();
        let region = |&(header, area): &(usize, Area)| Region {
            area,
            header,
            is_irreducible: analysis.loop_kind(nodes[header].block) == LoopKind::Irreducible,
        };
        Ok(CfgFigure {
            procedure: cfg.name.clone(),
            summary: summary(cfg, analysis),
            blocks: cfg.blocks.iter().map(|block| block.id.clone()).zip(grouping.group_of).collect(),
            entry,
            size: layout.size,
            strands: strands::of(&routes),
            regions: layout.loops.iter().map(region).collect(),
            labels: layout.labels,
            overview: minimap::overview(&layout.nodes, layout.size),
            nodes,
            routes,
        })
    }

    /// Stays the same through edits of one graph, and differs for another.
    pub fn identity(&self) -> String {
        format!("{} {}", self.procedure, self.blocks.first().map_or("", |(id, _)| id))
    }

    /// Unlinks the blocks from the scop's statements.
    pub fn forget_statements(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.statements.clear());
    }
}

fn node(cfg: &Cfg, analysis: &CfgAnalysis, group: &Group, settings: &CfgSettings) -> Node {
    let block = group.blocks[0];
    let reachability = if cfg.is_foreign { Reachability::Normal } else { analysis.reachability(block) };
    let rows = text::rows(cfg, group, reachability, settings.hide_positions);
    let (width, height) = text::size(&rows);
    let headings = usize::from(!cfg.blocks[block].name.is_empty());
    let is_in_full = group.blocks.len() == 1 && rows.len() >= headings + cfg.blocks[block].lines.len();
    let statements = group.blocks.iter().flat_map(|&block| &cfg.blocks[block].statements);
    Node {
        area: Area::new(0.0, 0.0, width, height),
        block,
        title: text::title(&cfg.blocks[block]),
        rows,
        reachability,
        is_folded: group.is_folded_loop,
        statements: statements.map(|(line, name)| (is_in_full.then_some(headings + line), name.clone())).collect(),
    }
}

fn to_place(node: &Node, analysis: &CfgAnalysis) -> layout::Node {
    let reachability = analysis.reachability(node.block);
    layout::Node { width: node.area.width as i32, height: node.area.height as i32, reachability }
}

fn style(kind: &EdgeKind, goes_up: bool, source: Reachability) -> Style {
    match kind {
        _ if source == Reachability::Unreachable => Style::Dead,
        _ if goes_up => Style::Back,
        EdgeKind::True => Style::True,
        EdgeKind::False => Style::False,
        EdgeKind::Exception => Style::Exception,
        EdgeKind::Plain | EdgeKind::Case(_) => Style::Plain,
    }
}

/// The graph in one line, such as `7 blocks, 8 edges, 1 loop, cyclomatic complexity 3`.
pub(crate) fn summary(cfg: &Cfg, analysis: &CfgAnalysis) -> String {
    let mut parts = vec![counted(cfg.blocks.len(), "block"), counted(cfg.edges.len(), "edge")];
    if cfg.is_foreign {
        return parts.join(", ") + ", not a control-flow graph";
    }
    let (loops, irreducible) = (analysis.count_loops(LoopKind::Natural), analysis.count_loops(LoopKind::Irreducible));
    let dead = cfg.blocks.indices().filter(|&block| !analysis.is_reachable(block)).count();
    let counts = [(loops, "loop"), (irreducible, "irreducible region"), (dead, "unreachable block")];
    parts.extend(counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)));
    format!("{}, cyclomatic complexity {}", parts.join(", "), analysis.cyclomatic_complexity())
}

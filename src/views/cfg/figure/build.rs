//! Makes the figure of a graph. This is where the meaning of blocks and edges is turned into hints for the layout.

use index_vec::IndexVec;

use super::grouping::{Group, GroupEdge, Grouping};
use super::model::{
    CfgFigure, CfgNode, EdgeLabel, FoldedLoop, LABEL_FONT_SIZE, LoopRegion, RoutedEdge, ShownBlock, ShownStatement,
};
use super::style::EdgeStyle;
use super::{minimap, polylines, rows};
use crate::cfg::text::short_title;
use crate::cfg::{Cfg, CfgAnalysis, EdgeKind, LoopKind, Reachability};
use crate::explain;
use crate::layout::{
    self, LabelPlace, LayoutEdge, LayoutGraph, LayoutNode, LoopArea, NodeId, Prominence, Route, RouteId, Side,
    TooTangled,
};
use crate::scene::{Area, ellipsis, text_width};
use crate::views::cfg::settings::CfgSettings;

const WIDEST_LABEL: f32 = 200.0;

impl CfgFigure {
    pub fn new(cfg: &Cfg, analysis: &CfgAnalysis, settings: &CfgSettings) -> Result<CfgFigure, TooTangled> {
        // The other views of a scop leave only a narrow panel for its graph.
        let is_narrow = settings.is_narrow || cfg.blocks.iter().any(|block| !block.statements.is_empty());
        let settings = &CfgSettings { is_narrow, ..settings.clone() };
        let grouping = Grouping::new(cfg, analysis, settings);
        let mut nodes: IndexVec<NodeId, _> =
            grouping.groups.iter().map(|group| unplaced_node(cfg, analysis, group, settings)).collect();
        let graph = LayoutGraph {
            nodes: nodes.iter().map(|node| layout_node(node, analysis)).collect(),
            edges: grouping.edges.iter().map(layout_edge).collect(),
            entry: grouping.group_of[cfg.entry],
        };
        let label = |edges: &[RouteId]| {
            let kinds: Vec<_> = edges.iter().map(|&edge| &grouping.edges[edge].kind).collect();
            ellipsis(&explain::cfg::edge_label(&kinds), LABEL_FONT_SIZE, WIDEST_LABEL)
        };
        let label_width = |edges: &[RouteId]| {
            let text = label(edges);
            (!text.is_empty()).then(|| text_width(&text, LABEL_FONT_SIZE).ceil() as i32)
        };
        let layout = layout::lay_out(&graph, label_width)?;

        for (node, &area) in nodes.iter_mut().zip(&layout.nodes) {
            node.area = area;
        }
        let routes = grouping.edges.iter().zip(layout.routes);
        let edges = routes.map(|(edge, route)| routed_edge(edge, route, nodes[edge.from].reachability)).collect();
        let region = |&LoopArea { header, area }| {
            let kind = analysis.loops.headed_by(nodes[header].first_block).map(|id| analysis.loop_kind(id));
            LoopRegion { area, header, is_irreducible: kind == Some(LoopKind::Irreducible) }
        };
        let blocks = cfg.blocks.iter().zip(&grouping.group_of);
        let fold = |id| {
            let header = &cfg.blocks[analysis.loops.header(id)].id;
            let blocks = settings.folded.contains(header).then(|| analysis.loops.blocks(id).to_vec())?;
            Some(FoldedLoop { header: header.clone(), blocks })
        };
        Ok(CfgFigure {
            folds: analysis.loops.ids().filter_map(fold).collect(),
            has_merged_chains: settings.merge_chains,
            is_narrow,
            procedure: cfg.name.clone(),
            summary: Some(analysis.summary(cfg)),
            blocks: blocks.map(|(block, &node)| ShownBlock { id: block.id.clone(), node }).collect(),
            entry: graph.entry,
            width: layout.width,
            height: layout.height,
            polylines: polylines::without_overlaps(&edges),
            loops: layout.loops.iter().map(region).collect(),
            labels: layout
                .labels
                .iter()
                .map(|LabelPlace { edges, at }| EdgeLabel { text: label(edges), at: *at })
                .collect(),
            overview: minimap::overview(&layout.nodes.raw, layout.width, layout.height),
            nodes,
            edges,
        })
    }
}

/// Returns the node for a group of blocks. It has its final size, but still lies at the origin.
fn unplaced_node(cfg: &Cfg, analysis: &CfgAnalysis, group: &Group, settings: &CfgSettings) -> CfgNode {
    let first_block = group.blocks[0];
    let block = &cfg.blocks[first_block];
    let reachability = analysis.shown_reachability(cfg, first_block);
    let rows = rows::of_group(cfg, group, reachability, settings);
    let statements = (group.blocks.iter()).flat_map(|&block| &cfg.blocks[block].statements).map(|(line, name)| {
        ShownStatement { name: name.clone(), line: (group.blocks.len() == 1 && !group.is_folded_loop).then_some(*line) }
    });
    CfgNode {
        area: Area::new(0.0, 0.0, rows::node_width(&rows), rows::node_height(&rows)),
        first_block,
        title: short_title(block),
        rows,
        reachability,
        is_folded_loop: group.is_folded_loop,
        statements: statements.collect(),
    }
}

fn layout_node(node: &CfgNode, analysis: &CfgAnalysis) -> LayoutNode {
    // The layout needs the true reachability even in a graph whose nodes are never shown as unreachable.
    let prominence = match analysis.reachability(node.first_block) {
        Reachability::Normal => Prominence::Main,
        Reachability::ExceptionOnly => Prominence::Aside,
        Reachability::Unreachable => Prominence::Detached,
    };
    LayoutNode { width: node.area.width as i32, height: node.area.height as i32, prominence }
}

fn layout_edge(edge: &GroupEdge) -> LayoutEdge {
    let side = match &edge.kind {
        EdgeKind::True => Side::Left,
        kind if kind.is_default_case() => Side::RightOfMiddle,
        EdgeKind::Plain | EdgeKind::Case(_) => Side::Middle,
        EdgeKind::False => Side::Right,
        EdgeKind::Exception => Side::Aside,
    };
    LayoutEdge { from: edge.from, to: edge.to, side, needs_label: matches!(edge.kind, EdgeKind::Case(_)) }
}

fn routed_edge(edge: &GroupEdge, Route { points, is_labelled }: Route, source: Reachability) -> RoutedEdge {
    let goes_up = points[points.len() - 1].1 < points[0].1;
    let style = match edge.kind {
        _ if source == Reachability::Unreachable => EdgeStyle::Unreachable,
        _ if goes_up => EdgeStyle::Back,
        EdgeKind::True => EdgeStyle::True,
        EdgeKind::False => EdgeStyle::False,
        EdgeKind::Exception => EdgeStyle::Exception,
        EdgeKind::Plain | EdgeKind::Case(_) => EdgeStyle::Plain,
    };
    RoutedEdge { points, id: edge.id, from: edge.from, to: edge.to, kind: edge.kind.clone(), style, is_labelled }
}

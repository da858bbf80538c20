//! Makes the figure of a sheet. This is where the meaning of blocks and edges is turned into hints for the layout.

use index_vec::IndexVec;

use super::grouping::{Group, GroupEdge, Grouping};
use super::model::{
    CfgFigure, CfgNode, EdgeLabel, FoldedLoop, LABEL_FONT_SIZE, LoopRegion, RoutedEdge, SMALL_FONT_SIZE, ShownBlock,
    ShownStatement,
};
use super::rows::{TextRow, Tone};
use super::sheet::{Mark, Sheet};
use super::style::EdgeStyle;
use super::{minimap, polylines, rows};
use crate::cfg::text::{added_name, short_title};
use crate::cfg::{BlockId, Cfg, CfgAnalysis, EdgeKind, LoopKind, Reachability};
use crate::explain;
use crate::layout::{
    self, LabelPlace, LayoutEdge, LayoutGraph, LayoutNode, LoopArea, NodeId, Prominence, Route, RouteId, Side,
    TooTangled,
};
use crate::scene::{Area, ellipsis, text_width};
use crate::views::cfg::settings::CfgSettings;

const WIDEST_LABEL: f32 = 200.0;
/// The room that a name above a node leaves for the arrowhead in the middle.
const BESIDE_ARROW: f32 = 7.0;

impl CfgFigure {
    pub fn new(sheet: Sheet, settings: &CfgSettings) -> Result<CfgFigure, TooTangled> {
        let own_analysis = sheet.drawn.as_ref().map(CfgAnalysis::new);
        let (cfg, analysis) = sheet.drawn.as_ref().zip(own_analysis.as_ref()).unwrap_or((sheet.cfg, sheet.analysis));
        let grouping = Grouping::new(cfg, analysis, settings);
        let mut nodes: IndexVec<NodeId, _> =
            grouping.groups.iter().map(|group| unplaced_node(&sheet, cfg, group)).collect();
        let graph = LayoutGraph {
            nodes: nodes.iter().map(|node| layout_node(node, analysis)).collect(),
            edges: grouping.edges.iter().map(|edge| layout_edge(&sheet, cfg, edge)).collect(),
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
        let layout =
            if sheet.is_forest { layout::lay_out_forest(&graph) } else { layout::lay_out(&graph, label_width)? };

        for (node, &area) in nodes.iter_mut().zip(&layout.nodes) {
            node.area = area;
        }
        let routes = grouping.edges.iter().zip(layout.routes);
        let edges =
            routes.map(|(edge, route)| routed_edge(&sheet, edge, route, nodes[edge.from].reachability)).collect();
        let region = |&LoopArea { header, area }| {
            let first = Some(nodes[header].first_block).filter(|&block| block < sheet.cfg.blocks.len())?;
            let kind = sheet.analysis.loop_kind(sheet.analysis.loops.headed_by(first)?);
            Some(LoopRegion { area, header, is_irreducible: kind == LoopKind::Irreducible })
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
            is_narrow: settings.is_narrow,
            is_forest: sheet.is_forest,
            procedure: sheet.cfg.name.clone(),
            pass: settings.pass,
            summary: Some(sheet.analysis.summary(sheet.cfg)),
            blocks: blocks.map(|(block, &node)| ShownBlock { id: block.id.clone(), node }).collect(),
            entry: graph.entry,
            width: layout.width,
            height: layout.height,
            polylines: polylines::without_overlaps(&edges),
            loops: layout.loops.iter().filter_map(region).collect(),
            labels: layout
                .labels
                .iter()
                .map(|LabelPlace { edges, at }| EdgeLabel { text: label(edges), at: *at })
                .collect(),
            overview: minimap::overview(&layout.nodes.raw, layout.width, layout.height),
            removed_returns: sheet
                .removed_returns
                .iter()
                .map(|&(from, to)| [from, to].map(|it| grouping.group_of[it]))
                .collect(),
            nodes,
            edges,
            caption: sheet.caption,
        })
    }
}

/// Returns the node for a group of blocks. It has its final size, but still lies at the origin.
fn unplaced_node(sheet: &Sheet, cfg: &Cfg, group: &Group) -> CfgNode {
    let first_block = group.blocks[0];
    let is_own = first_block < sheet.cfg.blocks.len();
    let reachability =
        if is_own { sheet.analysis.shown_reachability(sheet.cfg, first_block) } else { Reachability::Normal };
    let rows_of = |&block: &BlockId| {
        let name = added_name(&cfg.blocks[block])
            .filter(|_| block != first_block)
            .map(|name| TextRow::new(name, Tone::Heading));
        name.into_iter().chain(sheet.blocks[block].rows.iter().cloned()).map(move |row| row.in_block(block))
    };
    let mut rows = if group.is_folded_loop {
        rows::of_folded_loop(cfg, group)
    } else {
        group.blocks.iter().flat_map(rows_of).collect()
    };
    if reachability == Reachability::Unreachable {
        rows.push(TextRow::only_remark("(unreachable)".into()));
    }
    let is_single = group.blocks.len() == 1 && !group.is_folded_loop;
    let statements = (group.blocks.iter()).flat_map(|&block| &cfg.blocks[block].statements);
    let statements =
        statements.map(|(line, name)| ShownStatement { name: name.clone(), line: is_single.then_some(*line) });
    let tag =
        added_name(&cfg.blocks[first_block]).filter(|_| !group.is_folded_loop && !sheet.is_forest).unwrap_or_default();
    let (size, least) =
        (rows::node_size(&rows), if is_single { sheet.blocks[first_block].least_size } else { (0.0, 0.0) });
    let width = size.0.max(least.0).max(2.0 * (text_width(&tag, SMALL_FONT_SIZE) + BESIDE_ARROW).ceil());
    let mut marks = group.blocks.iter().filter_map(|&block| sheet.blocks[block].mark);
    CfgNode {
        area: Area::new(0.0, 0.0, width, size.1.max(least.1)),
        first_block,
        title: short_title(&cfg.blocks[first_block]),
        tag,
        is_header: is_own && !sheet.is_forest && sheet.analysis.loops.is_header(first_block),
        rows,
        mark: marks
            .next()
            .map(|mark| if is_single || matches!(mark, Mark::Current | Mark::Frontier) { mark } else { Mark::Changed }),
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

fn layout_edge(sheet: &Sheet, cfg: &Cfg, edge: &GroupEdge) -> LayoutEdge {
    let is_mirrored = sheet.blocks[cfg.edges[edge.id].from].is_mirrored;
    let side = match &edge.kind {
        EdgeKind::True | EdgeKind::False if is_mirrored == (edge.kind == EdgeKind::True) => Side::Right,
        EdgeKind::True | EdgeKind::False => Side::Left,
        kind if kind.is_default_case() => Side::RightOfMiddle,
        EdgeKind::Plain | EdgeKind::Case(_) => Side::Middle,
        EdgeKind::Exception => Side::Aside,
    };
    LayoutEdge { from: edge.from, to: edge.to, side, needs_label: matches!(edge.kind, EdgeKind::Case(_)) }
}

fn routed_edge(
    sheet: &Sheet,
    edge: &GroupEdge,
    Route { points, is_labelled }: Route,
    source: Reachability,
) -> RoutedEdge {
    let (goes_up, own) = (points[points.len() - 1].1 < points[0].1, sheet.edge_marks[edge.id]);
    let style = match edge.kind {
        _ if own == Some(Mark::Removed) => EdgeStyle::Removed,
        _ if own == Some(Mark::Added) => EdgeStyle::Added,
        _ if source == Reachability::Unreachable => EdgeStyle::Unreachable,
        _ if goes_up => EdgeStyle::Back,
        EdgeKind::True => EdgeStyle::True,
        EdgeKind::False => EdgeStyle::False,
        EdgeKind::Exception => EdgeStyle::Exception,
        EdgeKind::Plain | EdgeKind::Case(_) => EdgeStyle::Plain,
    };
    // The edges of a tree are none of the procedure's, and must not be taken for them.
    let id = edge.id + if sheet.is_forest { sheet.cfg.edges.len() } else { 0 };
    RoutedEdge { points, id, from: edge.from, to: edge.to, kind: edge.kind.clone(), style, is_labelled }
}

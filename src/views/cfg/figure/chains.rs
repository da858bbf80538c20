//! Paints the life of one variable over the graph: a bar beside the lines at which it is live, and a curve from each of its
//! assignments to each use that it reaches.

use super::model::CfgFigure;
use super::paint::GraphPainter;
use super::rows::{ROW_HEIGHT, TextRow};
use crate::cfg::BlockId;
use crate::cfg::dataflow::{Chain, LiveRange, Site};
use crate::scene::{Area, Pixel, Role, Stroke};

pub(super) const LIVE: Role = Role::Series(4);
pub(super) const CHAIN: Role = Role::Series(3);
/// How far the curves reach to the right of the nodes, at most.
pub(super) const REACH: f32 = 70.0;
/// With more curves than this, only those of the selected block are drawn.
pub(crate) const MOST_CURVES: usize = 40;

pub(super) fn paint_range(painter: &mut GraphPainter, figure: &CfgFigure, range: &LiveRange) {
    for (block, points) in &range.blocks {
        let Some(node) = figure.blocks.get(*block).map(|block| &figure.nodes[block.node]) else { continue };
        let mut bar =
            |top: f32, bottom: f32| painter.fill(Area::new(node.area.x + 1.0, top, 4.0, bottom - top), LIVE.into());
        let rows = node.rows.iter().enumerate().filter(|(_, row)| row.block == *block && !node.is_folded_loop);
        let Some((first, last)) = rows.clone().next().zip(rows.clone().next_back()).map(|(a, b)| (a.0, b.0)) else {
            bar(node.area.y, node.area.bottom());
            continue;
        };
        // The value changes in the middle of a line, between its reads and its assignment.
        let mut top = if first == 0 { node.area.y } else { node.row_start(first).1 - ROW_HEIGHT / 2.0 };
        let bottom =
            if last + 1 == node.rows.len() { node.area.bottom() } else { node.row_start(last).1 + ROW_HEIGHT / 2.0 };
        let ends = rows.filter_map(|(position, row)| Some((node.row_start(position).1, row.line?)));
        let mut previous = None;
        for (y, line) in ends.chain([(bottom, points.len() - 1)]) {
            let point = line + usize::from(previous.replace(line) == Some(line) && y < bottom);
            if points.get(point) == Some(&true) {
                bar(top, y);
            }
            top = y;
        }
    }
}

/// Returns the right end of the row that shows a line, or of the nearest row above it if the line is cut out.
fn anchor(figure: &CfgFigure, site: Site) -> Option<Pixel> {
    let node = &figure.nodes[figure.blocks.get(site.block)?.node];
    let is_before = |row: &TextRow| row.block == site.block && row.line.is_some_and(|line| line <= site.line);
    let row = node.rows.iter().rposition(is_before).unwrap_or(0);
    Some((
        node.area.right(),
        node.row_start(row + usize::from(node.rows.get(row)?.line.is_some_and(|it| it < site.line))).1,
    ))
}

pub(super) fn paint_chains(
    painter: &mut GraphPainter,
    figure: &CfgFigure,
    chains: &[Chain],
    selected: Option<BlockId>,
) {
    let links = chains.iter().flat_map(|chain| chain.uses.iter().filter_map(|&used| Some((chain.definition?, used))));
    let is_few = links.clone().nth(MOST_CURVES).is_none();
    let shown =
        links.filter(|(from, to)| is_few || selected.is_some_and(|block| [from.block, to.block].contains(&block)));
    for (from, to) in shown.take(MOST_CURVES).filter_map(|(from, to)| anchor(figure, from).zip(anchor(figure, to))) {
        // A line that reads its own last value, as `i = i + 1` in a loop does, gets a small ring.
        let spread = if from == to { 4.0 } else { 0.0 };
        let (from, to) = ((from.0, from.1 + spread), (to.0, to.1 - spread));
        let bulge = from.0.max(to.0) + (18.0 + (from.1 - to.1).abs() / 5.0).min(REACH);
        painter.curve(from, to, bulge, Stroke::solid(CHAIN, 1.6));
    }
}

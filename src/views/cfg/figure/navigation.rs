//! Moving the selection with the arrow keys.

use itertools::Itertools;

use super::model::{CfgFigure, RoutedEdge};
use crate::layout::NodeId;
use crate::scene::Direction;

/// Each branch that is searched for a sibling costs a pass over all edges, so only this many are tried.
const MOST_BRANCHES_SEARCHED: usize = 100;
/// How much more a sideways distance counts than a vertical one, in choosing which edge to follow.
const SIDEWAYS_WEIGHT: f32 = 3.0;

/// Returns the node that an arrow key leads to. Down and up follow an edge forwards and backwards. Left and right go
/// to a sibling, which is the target of a neighbouring edge of the branch above.
pub(super) fn step(figure: &CfgFigure, node: NodeId, direction: Direction) -> Option<NodeId> {
    let entering = figure.edges.iter().filter(|edge| edge.to == node);
    let sibling = |edge: &RoutedEdge| {
        let mut targets: Vec<_> = leaving(figure, edge.from).map(|edge| edge.to).collect();
        if direction == Direction::Left {
            targets.reverse();
        }
        targets.get(targets.iter().rposition(|&target| target == node)? + 1).copied()
    };
    match direction {
        Direction::Down => most_direct(figure, node, leaving(figure, node)),
        Direction::Up => most_direct(figure, node, entering),
        Direction::Left | Direction::Right => entering.take(MOST_BRANCHES_SEARCHED).find_map(sibling),
    }
}

/// Returns the edges that leave a node, from left to right.
fn leaving(figure: &CfgFigure, node: NodeId) -> impl Iterator<Item = &RoutedEdge> {
    figure.edges.iter().filter(|edge| edge.from == node).sorted_by_key(|edge| edge.start().0 as i32)
}

/// Chooses among edges at `node`, and returns the other end. Forward edges are preferred, and among them the one whose
/// other end is nearest to lying straight above or below.
fn most_direct<'a>(figure: &CfgFigure, node: NodeId, edges: impl Iterator<Item = &'a RoutedEdge>) -> Option<NodeId> {
    let other_end = |edge: &RoutedEdge| if edge.from == node { edge.to } else { edge.from };
    let here = figure.nodes[node].area.centre();
    let cost = |edge: &&RoutedEdge| {
        let there = figure.nodes[other_end(edge)].area.centre();
        (!edge.style.is_forward(), (SIDEWAYS_WEIGHT * (there.0 - here.0).abs() + (there.1 - here.1).abs()) as i64)
    };
    edges.filter(|edge| edge.from != edge.to).min_by_key(cost).map(other_end)
}

//! Lays out a forest from the top down, with each parent centred above its children.
//!
//! The method is that of Reingold and Tilford, "Tidier drawings of trees" (1981). A subtree is known by its *contour*, which
//! is how far it reaches to the left and to the right on each level. Siblings are pushed together until their contours touch,
//! so a shallow subtree can stand above the wide foot of its neighbour:
//!
//! ```text
//!       a          c has no levels below its own, so only b keeps it away,
//!     ┌─┴─┐        and not f.
//!     b   c
//!   ┌─┼───┐
//!   d e   f
//! ```

use index_vec::{IndexVec, index_vec};

use super::graph::{Layout, LayoutGraph, NodeId, Route};
use super::spacing::{ABOVE_NODE, BELOW_NODE, NODE_MARGIN};
use crate::cfg::Adjacency;
use crate::scene::Area;

/// The left and the right end of each level, from the deepest up. `shift` is to be added to all of them, so that moving a
/// subtree takes no time.
#[derive(Default)]
struct Contour {
    levels: Vec<(i32, i32)>,
    shift: i32,
}

impl Contour {
    fn top_down(&self) -> impl Iterator<Item = (i32, i32)> {
        self.levels.iter().rev().map(|(left, right)| (left + self.shift, right + self.shift))
    }

    /// Puts `next` as close to the right of this contour as it can be, and returns how far it has moved it.
    fn append(&mut self, mut next: Contour) -> i32 {
        let distance =
            self.top_down().zip(next.top_down()).map(|(a, b)| a.1 - b.0 + 2 * NODE_MARGIN).max().unwrap_or(0);
        next.shift += distance;
        let shared = Vec::from_iter(self.top_down().zip(next.top_down()).map(|(a, b)| (a.0, b.1)));
        if next.levels.len() > self.levels.len() {
            *self = next;
        }
        for (level, (left, right)) in self.levels.iter_mut().rev().zip(shared) {
            *level = (left - self.shift, right - self.shift);
        }
        distance
    }
}

/// Each edge leads from a parent to a child, and children stand in the order of their edges.
pub(crate) fn lay_out_forest(graph: &LayoutGraph) -> Layout {
    let count = graph.nodes.len();
    let children = Adjacency::new(count, graph.edges.iter().map(|edge| (edge.from, edge.to)));
    let (top_down, parents) = (children.topological_order(), children.reversed());
    let others = graph.nodes.indices().filter(|&node| parents.of(node).is_empty() && node != graph.entry);
    let roots = Vec::from_iter(std::iter::once(graph.entry).chain(others));
    let mut contours: IndexVec<NodeId, Contour> = graph.nodes.iter().map(|_| Contour::default()).collect();
    // At first the x of each node's middle is measured from its parent's.
    let mut xs: IndexVec<NodeId, i32> = index_vec![0; count];
    let mut side_by_side = |siblings: &[NodeId], contours: &mut IndexVec<NodeId, Contour>| {
        let mut all = Contour::default();
        siblings.iter().for_each(|&node| xs[node] = all.append(std::mem::take(&mut contours[node])));
        let middle = siblings.last().map_or(0, |&last| xs[last] / 2);
        siblings.iter().for_each(|&node| xs[node] -= middle);
        Contour { shift: all.shift - middle, ..all }
    };
    for &node in top_down.iter().rev() {
        let (mut contour, half) = (side_by_side(children.of(node), &mut contours), graph.nodes[node].width / 2);
        contour.levels.push((-half - contour.shift, half - contour.shift));
        contours[node] = contour;
    }
    let (left, right) =
        side_by_side(&roots, &mut contours).top_down().fold((0, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)));

    let (mut depths, mut heights): (IndexVec<NodeId, usize>, Vec<i32>) = (index_vec![0; count], Vec::new());
    for &node in &top_down {
        (xs[node], depths[node]) =
            parents.of(node).first().map_or((xs[node] - left, 0), |&it| (xs[node] + xs[it], depths[it] + 1));
        heights.resize(heights.len().max(depths[node] + 1), 0);
        heights[depths[node]] = heights[depths[node]].max(graph.nodes[node].height);
    }
    let tops = Vec::from_iter(
        heights.iter().scan(0, |y, height| Some(std::mem::replace(y, *y + height + BELOW_NODE + ABOVE_NODE))),
    );
    let area = |id: NodeId| {
        let node = graph.nodes[id];
        Area::new((xs[id] - node.width / 2) as f32, tops[depths[id]] as f32, node.width as f32, node.height as f32)
    };
    let nodes: IndexVec<NodeId, Area> = graph.nodes.indices().map(area).collect();
    let routes = graph.edges.iter().map(|edge| {
        let (start, end) = ((xs[edge.from] as f32, nodes[edge.from].bottom()), (xs[edge.to] as f32, nodes[edge.to].y));
        let track = end.1 - ABOVE_NODE as f32;
        let points =
            if start.0 == end.0 { vec![start, end] } else { vec![start, (start.0, track), (end.0, track), end] };
        Route { points, is_labelled: false }
    });
    let height = nodes.iter().map(Area::bottom).fold(0.0, f32::max);
    Layout {
        routes: routes.collect(),
        nodes,
        loops: Vec::new(),
        labels: Vec::new(),
        width: (right - left) as f32,
        height,
    }
}

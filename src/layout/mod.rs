//! Places the nodes of a directed graph and routes its edges, so that a control-flow graph reads like its program.
//!
//! The layout knows nothing of code. It is given boxes, edges and a few hints ([`LayoutGraph`]), and returns
//! coordinates ([`Layout`]). It follows Sugiyama's layered method, with each loop as a *cluster*: the loop is laid out
//! by itself, and is then a single box in the cluster around it. The root cluster is the whole graph. So every cluster
//! is acyclic, every loop is a rectangle, and whatever follows a loop lies below it.
//!
//! ```text
//!   graph          loop's cluster     root cluster
//!   a → b          ┌→ b                    a
//!   b → c          │  ├───┐                ↓
//!   c → b          │  ↓   │             [ b, c ]
//!   b → d          └─ c   │                ↓
//!                         to d             d
//! ```
//!
//! [`cluster_tree`] finds the clusters. From the inside out, each then goes through these passes:
//!
//! 1. Cycle removal. [`build`] lists the cluster's items and the links between them, and [`fan`] adds edge labels.
//! 2. Layer assignment. [`rank`] puts each item in a layer, and picks the link that goes straight on from it.
//! 3. Ordering. [`sweep`] orders items and wires from left to right, and bundles wires to the same node into a trunk.
//! 4. Horizontal coordinates. [`x_coordinates`] gives each column its x.
//! 5. Vertical coordinates. [`y_coordinates`] gives each item and each horizontal track its y.
//! 6. [`placed`] keeps the result, and measures the box that the cluster around this one sees.
//!
//! Finally [`route`] puts the clusters together and joins the pieces of each edge into an orthogonal route.
//!
//! Arms leave a node in the order of the program, unless [`untangle`] finds that another order has fewer crossings. So a small
//! edit of the graph makes only a small change to the picture. A long edge is one wire rather than a dummy node in
//! each layer (as in Eiglsperger, Siebenhaller and Kaufmann, "An efficient implementation of Sugiyama's algorithm",
//! 2005), so the running time is about linear.

mod build;
mod cluster;
mod cluster_tree;
mod fan;
mod graph;
mod placed;
mod rank;
mod route;
mod spacing;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod untangle;
mod x_coordinates;
mod y_coordinates;

pub(crate) use graph::{
    LabelPlace, Layout, LayoutEdge, LayoutGraph, LayoutNode, LoopArea, NodeId, Prominence, Route, RouteId, Side,
    TooTangled,
};
pub(crate) use spacing::{LOOP_CAPTION_HEIGHT, LOOP_CAPTION_WIDTH};
pub(crate) use tree::lay_out_forest;

use build::ArmOrders;
use cluster_tree::ClusterTree;
use placed::{PlacedCluster, PlacedClusters};

/// Lays out a graph that has at least one node.
///
/// Parallel edges share one label. `label_width` is asked for the width of the label of each such group, and returns
/// `None` if there is nothing to write.
pub(crate) fn lay_out(
    graph: &LayoutGraph,
    label_width: impl Fn(&[RouteId]) -> Option<i32>,
) -> Result<Layout, TooTangled> {
    let tree = ClusterTree::new(graph)?;
    let in_program_order = place(&tree, &ArmOrders::default(), &label_width);
    let is_tangled = in_program_order.values().any(|cluster| cluster.crossings > 0);
    let orders = is_tangled.then(|| untangle::arm_orders(&tree)).filter(|orders| !orders.is_empty());
    route::assemble(&tree, &orders.map_or(in_program_order, |orders| place(&tree, &orders, &label_width)))
}

fn place(tree: &ClusterTree, orders: &ArmOrders, label_width: &impl Fn(&[RouteId]) -> Option<i32>) -> PlacedClusters {
    let mut clusters = PlacedClusters::default();
    for cluster_id in tree.inside_out() {
        let mut cluster = build::cluster(tree, cluster_id, &|inner| &clusters[&inner].outline, orders, label_width);
        let ranks = rank::assign(&mut cluster);
        let arrangement = sweep::arrange(&cluster, &ranks);
        let xs = x_coordinates::place(&arrangement);
        let ys = y_coordinates::place(&cluster, &arrangement, &xs);
        clusters.insert(cluster_id, PlacedCluster::new(cluster, &arrangement, &xs, &ys));
    }
    clusters
}

//! Puts the finished clusters together into one picture.
//!
//! Clusters are positioned from the outside in: a loop's origin is wherever its box stands in the cluster around it.
//! Each edge is then followed from its source to its target, collecting corners. A `break` out of two loops, for
//! example, takes a link to an exit of the inner loop, a link from the inner loop's box to an exit of the outer loop,
//! and a link from the outer loop's box to its target. Wherever a link joins a trunk, the edge goes on along the trunk.

use index_vec::index_vec;
use rustc_hash::FxHashMap;

use super::cluster::{BorderCrossing, Extent, ItemKind, LinkId, Terminal};
use super::cluster_tree::{ClusterId, ClusterTree};
use super::graph::{LabelPlace, Layout, LoopArea, NodeId, Route, TooTangled};
use super::placed::{Offset, PlacedCluster, PlacedClusters};
use super::spacing::{BACK_EDGE_DROP, LABEL_HEIGHT, LABEL_INDENT};
use crate::scene::{Area, Pixel};

/// Every edge lists all corners of the trunks that it shares, so their total can be quadratic in the graph.
const MOST_CORNERS: usize = 8_000_000;

pub(super) fn assemble(tree: &ClusterTree, clusters: &PlacedClusters) -> Result<Layout, TooTangled> {
    let root = clusters[&ClusterId::Root].outline.extent;
    let mut assembly = Assembly {
        clusters,
        tree,
        origins: FxHashMap::from_iter([(ClusterId::Root, Offset { x: root.left, y: 0 })]),
        layout: Layout {
            nodes: index_vec![Area::new(0.0, 0.0, 0.0, 0.0); tree.graph.nodes.len()],
            routes: index_vec![Route::default(); tree.graph.edges.len()],
            loops: Vec::new(),
            labels: Vec::new(),
            width: (root.left + root.right) as f32,
            height: root.height as f32,
        },
    };
    let outside_in = || std::iter::once(ClusterId::Root).chain(tree.loops.ids().map(ClusterId::Loop));
    for cluster_id in outside_in() {
        assembly.place_items(cluster_id);
    }
    let mut corners = 0;
    for cluster_id in outside_in() {
        for &(edge, last_link) in &clusters[&cluster_id].cluster.last_links {
            let route = assembly.route(cluster_id, last_link, tree.graph.edges[edge].to);
            corners += route.points.len();
            if corners > MOST_CORNERS {
                return Err(TooTangled);
            }
            assembly.layout.routes[edge] = route;
        }
    }
    Ok(assembly.layout)
}

struct Assembly<'a> {
    clusters: &'a PlacedClusters,
    tree: &'a ClusterTree<'a>,
    /// Where the origin of each cluster lies in the picture.
    origins: FxHashMap<ClusterId, Offset>,
    layout: Layout,
}

impl<'a> Assembly<'a> {
    fn positioned(&self, cluster_id: ClusterId) -> PositionedCluster<'a> {
        PositionedCluster { placed: &self.clusters[&cluster_id], origin: self.origins[&cluster_id] }
    }

    fn place_items(&mut self, cluster_id: ClusterId) {
        let PositionedCluster { placed, origin } = self.positioned(cluster_id);
        for (item, top) in placed.cluster.items.iter().zip(&placed.items) {
            let (x, y, Extent { left, right, height }) = (origin.x + top.x, origin.y + top.y, item.extent);
            let area = Area::new((x - left) as f32, y as f32, (left + right) as f32, height as f32);
            match item.kind {
                ItemKind::Node(node) => self.layout.nodes[node] = area,
                ItemKind::Loop(id) => {
                    self.origins.insert(ClusterId::Loop(id), Offset { x, y });
                    self.layout.loops.push(LoopArea { header: self.tree.loops.header(id), area });
                }
                ItemKind::Label(ref edges) if height > 0 => {
                    let at = ((x + LABEL_INDENT) as f32, (y + LABEL_HEIGHT / 2) as f32);
                    self.layout.labels.push(LabelPlace { edges: edges.clone(), at });
                }
                ItemKind::Label(_) | ItemKind::SideEntry(_) | ItemKind::Fork => {}
            }
        }
    }

    /// Follows an edge to the node `target`, given the cluster in which it starts and its last link there.
    fn route(&self, cluster_id: ClusterId, mut link: LinkId, target: NodeId) -> Route {
        let mut current = self.positioned(cluster_id);
        // An arm of a fan takes several links in its first cluster: through any forks, to its label, and on from there.
        let links = &current.placed.cluster.links;
        let mut first_links: Vec<_> = std::iter::successors(Some(link), |&link| links[link].previous).collect();
        first_links.reverse();
        let mut points = vec![current.pixel(current.placed.legs[first_links[0]].start)];
        for &link in &first_links {
            current.follow(link, &mut points);
        }
        let area = self.layout.nodes[target];
        loop {
            let cluster = &current.placed.cluster;
            let (loop_id, next_cluster) = match cluster.terminals[cluster.links[link].terminal] {
                Terminal::Repeat => break turn(&mut points, (area.x, area.y + BACK_EDGE_DROP as f32)),
                Terminal::Exit(_) => {
                    let id = cluster.loop_id.expect("only a loop has exits");
                    (id, ClusterId::from(self.tree.loops.parent(id)))
                }
                Terminal::Item { item, .. } => match cluster.items[item].kind {
                    ItemKind::Loop(id) if self.tree.loops.header(id) != target => (id, ClusterId::Loop(id)),
                    _ => break descend(&mut points, area.y),
                },
            };
            current = self.positioned(next_cluster);
            link = current.placed.cluster.onward_links[&BorderCrossing { loop_id, target }];
            current.follow(link, &mut points);
        }
        Route { points, is_labelled: first_links.len() > 1 }
    }
}

struct PositionedCluster<'a> {
    placed: &'a PlacedCluster,
    origin: Offset,
}

impl PositionedCluster<'_> {
    fn pixel(&self, offset: Offset) -> Pixel {
        ((self.origin.x + offset.x) as f32, (self.origin.y + offset.y) as f32)
    }

    /// Adds the corners of a link, and those of each trunk from the track on which it is joined downwards.
    fn follow(&self, link: LinkId, points: &mut Vec<Pixel>) {
        let (mut leg, mut joined_on) = (&self.placed.legs[link], None);
        loop {
            for ahead in leg.bends.iter().filter(|bend| Some(bend.track) > joined_on) {
                turn(points, self.pixel(ahead.to));
            }
            let Some(merge) = &leg.merge else { return };
            (leg, joined_on) = (&self.placed.legs[merge.trunk], Some(merge.track));
        }
    }
}

/// Goes vertically from the last point to the height `y`.
fn descend(points: &mut Vec<Pixel>, y: f32) {
    points.push((points[points.len() - 1].0, y));
}

/// Goes vertically and then horizontally from the last point to `to`.
fn turn(points: &mut Vec<Pixel>, to: Pixel) {
    descend(points, to.1);
    points.push(to);
}

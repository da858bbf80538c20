//! The strongly connected components of a dependence graph, in an order in which they can run.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::FxHashMap;

/// Returns the components of the graph on `nodes`, so that no edge leads to an earlier one. Where the edges leave a
/// choice, the order of `nodes` decides. Edges to other nodes do not count.
pub(super) fn components_in_order<T: Copy + Eq + std::hash::Hash>(
    nodes: &[T],
    edges: impl IntoIterator<Item = (T, T)>,
) -> Vec<Vec<T>> {
    let positions = FxHashMap::from_iter(nodes.iter().copied().zip(0_usize..));
    let edges = edges.into_iter().filter_map(|(from, to)| Some((*positions.get(&from)?, *positions.get(&to)?)));
    let graph = DiGraphMap::<usize, ()>::from_edges(edges.chain((0..nodes.len()).map(|node| (node, node))));
    let mut components = kosaraju_scc(&graph);
    components.iter_mut().for_each(|component| component.sort());
    components.sort();
    let mut component_of = vec![0; nodes.len()];
    for (number, component) in components.iter().enumerate() {
        component.iter().for_each(|&node| component_of[node] = number);
    }
    let mut waits_for = vec![0_usize; components.len()];
    for (_, to, ()) in graph.all_edges().filter(|&(from, to, ())| component_of[from] != component_of[to]) {
        waits_for[component_of[to]] += 1;
    }
    let mut ready = BTreeSet::from_iter((0..components.len()).filter(|&number| waits_for[number] == 0));
    let mut ordered = Vec::new();
    while let Some(number) = ready.pop_first() {
        let successors = components[number].iter().flat_map(|&node| graph.neighbors(node));
        for next in successors.map(|node| component_of[node]).filter(|&next| next != number) {
            waits_for[next] -= 1;
            ready.extend((waits_for[next] == 0).then_some(next));
        }
        ordered.push(components[number].iter().map(|&node| nodes[node]).collect());
    }
    ordered
}

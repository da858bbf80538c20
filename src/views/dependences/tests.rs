use itertools::Itertools;

use super::compute::StatementGraph;
use super::graph::Graph;
use super::layout::Layout;
use super::settings::{GraphSettings, Level};
use crate::document::Document;
use crate::scop::deps::DependenceKind;
use crate::session::{Query, Session};

const NEST: &str = "a = 1; b = a; c = b; d = c;
    for (i = 1; i < n; i++) {
      S: X[i] = Y[i - 1][0] + d;
      for (j = 1; j < n; j++) { T: Y[i][j - 1] = X[i]; U: Z[i][j] = Z[i][j - 2] + Z[i + 1][j]; }
    }";

fn graph(settings: GraphSettings) -> Graph {
    StatementGraph(settings).answer(&Session::new(&Document::new(NEST))).unwrap()
}

fn lines(graph: &Graph) -> Vec<String> {
    let labels = graph.edges.iter().flat_map(|edge| edge.labels.iter().map(move |label| (edge, label)));
    let line = |(edge, label): (&super::graph::Edge, &super::graph::Label)| {
        format!(
            "{} {} {}",
            graph.nodes[edge.source].name,
            graph.nodes[edge.sink].name,
            label.text.replace('\u{a0}', " ")
        )
    };
    labels.map(line).collect()
}

#[test]
fn edges_have_their_kind_array_vector_and_level() {
    let graph = graph(GraphSettings::default());
    let expected = [
        "S_0 to S_3 S true d",
        "T S true Y (1) level 1",
        "S T true X (0) level ∞",
        "U U true Z (0,2) level 2",
        "U U anti Z (1,0) level 1",
    ];
    assert_eq!(lines(&graph), expected);
    assert_eq!(graph.nodes.iter().map(|node| node.cycle).collect_vec(), [None, Some(0), Some(0), Some(1)]);
    assert_eq!(graph.loops.iter().map(|it| (&*it.name, it.nodes.clone())).collect_vec(), [("i", 1..=3), ("j", 2..=3)]);
}

#[test]
fn filters_remove_edges_and_with_them_cycles() {
    let inner = graph(GraphSettings { level: Level::From(2), kinds: None });
    assert_eq!(inner.nodes.iter().map(|node| node.cycle).collect_vec(), [None, None, None, Some(0)]);
    let anti = graph(GraphSettings { level: Level::Only(1), kinds: Some(vec![DependenceKind::War]) });
    assert_eq!(lines(&anti), ["U U anti Z (1,0) level 1"]);
}

#[test]
fn no_label_or_node_overlaps_another_at_any_width() {
    let graph = graph(GraphSettings::default());
    for width in [200.0, 380.0, 600.0, 1200.0] {
        let layout = Layout::new(&graph, width);
        let areas =
            layout.edges.iter().flat_map(|route| &route.labels).chain(&layout.nodes).map(|(area, _)| area.grown(-0.1));
        assert!(areas.collect_vec().iter().array_combinations().all(|[a, b]| !a.overlaps(b)), "{width}");
        assert!(width < 380.0 || layout.size.0 <= width, "{width}");
    }
}

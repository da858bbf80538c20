//! The picture in words: its text alternative for screen readers, and its tooltips.

use itertools::Itertools;

use super::model::{CfgFigure, CfgNode, RoutedEdge};
use super::style::EdgeStyle;
use crate::cfg::Reachability;
use crate::cfg::text::demangled_signature;
use crate::explain::cfg::{edge_word, summary};
use crate::layout::NodeId;

const MOST_EDGES_DESCRIBED: usize = 40;

pub(super) const FOLD_TOOLTIP: &str = "Fold this loop";

pub(super) fn text_alternative(figure: &CfgFigure) -> String {
    let summary = figure.summary.as_ref().map(summary).unwrap_or_default();
    let mut text = format!("Control flow of {}: {summary}.", demangled_signature(&figure.procedure));
    for edge in figure.edges.iter().take(MOST_EDGES_DESCRIBED) {
        text += &format!(" {}.", describe_edge(figure, edge, "to"));
    }
    if figure.edges.len() > MOST_EDGES_DESCRIBED {
        text += " More edges follow; select a block to hear of its own.";
    }
    text
}

/// Returns what a node's tooltip says beyond its title, if anything.
pub(super) fn node_remark(node: &CfgNode) -> Option<&'static str> {
    match node.reachability {
        _ if node.is_folded_loop => Some("a folded loop; click to unfold"),
        Reachability::Normal => None,
        Reachability::ExceptionOnly => Some("runs only after an exception"),
        Reachability::Unreachable => Some("never runs"),
    }
}

pub(super) fn node_tooltip(node: &CfgNode) -> String {
    std::iter::once(node.title.as_str()).chain(node_remark(node)).join(": ")
}

pub(super) fn edge_tooltip(figure: &CfgFigure, edge: &RoutedEdge, far_end: NodeId) -> String {
    format!("{}\nClick to go to {}", describe_edge(figure, edge, "→"), figure.nodes[far_end].title)
}

/// Returns a phrase such as `body to head (true, back edge)`, with `arrow` between the two titles.
fn describe_edge(figure: &CfgFigure, edge: &RoutedEdge, arrow: &str) -> String {
    let ends = format!("{} {arrow} {}", figure.nodes[edge.from].title, figure.nodes[edge.to].title);
    let back = (edge.style == EdgeStyle::Back).then_some("back edge");
    let remarks = edge_word(&edge.kind).into_iter().chain(back).join(", ");
    if remarks.is_empty() { ends } else { format!("{ends} ({remarks})") }
}

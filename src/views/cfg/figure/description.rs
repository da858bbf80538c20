//! The picture in words: its text alternative for screen readers, and its tooltips.

use itertools::Itertools;

use super::model::{CfgFigure, CfgNode, RoutedEdge};
use super::rows::Tone;
use super::sheet::Mark;
use super::style::EdgeStyle;
use crate::cfg::Reachability;
use crate::cfg::text::{demangled_signature, shortened};
use crate::explain::captions;
use crate::explain::cfg::{edge_word, summary};
use crate::layout::NodeId;
use crate::views::cfg::settings::Lens;

const MOST_EDGES_DESCRIBED: usize = 40;

pub(super) const FOLD_TOOLTIP: &str = "Fold this loop";

pub(super) fn text_alternative(figure: &CfgFigure) -> String {
    let summary = figure.summary.as_ref().map(summary).unwrap_or_default();
    let mut text = format!("{} of {}: {summary}.", figure.caption.title, demangled_signature(&figure.procedure));
    text.extend(figure.caption.words().map(|words| format!(" {words}")));
    for node in figure.nodes.iter().take(MOST_EDGES_DESCRIBED) {
        let mut news = node
            .rows
            .iter()
            .filter(|row| !matches!(row.tone, Tone::Code | Tone::Heading | Tone::Effect))
            .map(|row| row.code().trim());
        let news = news.join("; ");
        text.extend((!news.is_empty()).then(|| format!(" {}: {news}.", node.title)));
    }
    for edge in figure.edges.iter().take(MOST_EDGES_DESCRIBED) {
        text += &format!(" {}.", describe_edge(figure, edge, "to"));
    }
    if figure.edges.len() > MOST_EDGES_DESCRIBED {
        text += " More edges follow; select a block to hear of its own.";
    }
    text
}

/// Returns the words below an exported picture. A plain graph needs none.
pub(super) fn caption(CfgFigure { caption, procedure, .. }: &CfgFigure) -> String {
    caption
        .words()
        .map_or(String::new(), |words| format!("{} of {}. {words}", caption.title, demangled_signature(procedure)))
}

/// Returns what a node's tooltip says beyond its title, if anything.
pub(super) fn node_remark(node: &CfgNode) -> Option<&'static str> {
    match node.reachability {
        _ if node.is_folded_loop => Some("a folded loop; click to unfold"),
        Reachability::Normal => node.mark.filter(|mark| matches!(mark, Mark::Added | Mark::Removed)).map(Mark::meaning),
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
    let back = match edge.style {
        EdgeStyle::Back => Some("back edge"),
        EdgeStyle::Added => Some("added"),
        EdgeStyle::Removed => Some("removed"),
        _ => None,
    };
    let remarks = edge_word(&edge.kind).into_iter().chain(back).join(", ");
    if remarks.is_empty() { ends } else { format!("{ends} ({remarks})") }
}

impl CfgFigure {
    /// Returns the sentence below the picture.
    pub fn explanation(&self, lens: Lens) -> String {
        let name = shortened(&demangled_signature(&self.procedure), 40);
        let name = if name.is_empty() || name == "program" { "the program" } else { &name };
        match lens {
            _ if let Some(analysis) = lens.analysis() => captions::data_flow(name, analysis),
            Lens::Dominators | Lens::PostDominators => captions::dominator_tree(name, lens == Lens::PostDominators),
            Lens::Ssa => captions::ssa(name),
            _ if self.summary.is_some_and(|summary| summary.flow.is_none()) => captions::foreign_graph(name),
            _ => captions::graph(name),
        }
    }
}

//! The key along the bottom of the picture. It lists only the lines and tints that the picture uses.

use super::chains;
use super::highlights::Highlights;
use super::model::CfgFigure;
use super::sheet::Mark;
use super::style::{Dominance, EdgeStyle};
use crate::cfg::Reachability;
use crate::scene::{Anchor, Area, Paint, Role, Scene, Shape, Stroke, text_width, wrap};

const FONT_SIZE: f32 = 11.0;
const ROW_HEIGHT: f32 = 18.0;
const SAMPLE_WIDTH: f32 = 16.0;
/// The room between a sample and its text, and below the last row.
const GAP: f32 = 5.0;
const BETWEEN_ENTRIES: f32 = 12.0;
/// A frame narrower than this has room for the entries about the graph or for those about the selection, but not both.
const NARROW_FRAME: f32 = 480.0;

#[derive(Clone, Copy)]
enum Sample {
    Line(Stroke),
    TintedNode(Paint),
    DimmedNode,
    Marked(Mark),
}

struct LegendEntry {
    sample: Sample,
    text: String,
}

pub(super) struct Legend {
    about_graph: Vec<LegendEntry>,
    about_selection: Vec<LegendEntry>,
    /// The text below the entries.
    pub caption: String,
}

impl Legend {
    pub fn new(figure: &CfgFigure, highlights: &Highlights) -> Legend {
        let entry_if = |is_used: bool, sample, text: &str| is_used.then(|| LegendEntry { sample, text: text.into() });
        let marked = |mark: Mark, is_used| {
            entry_if(is_used, Sample::Marked(mark), &format!("{} {}", mark.sign(), mark.meaning()))
        };
        let in_nodes = |mark: Mark| marked(mark, figure.nodes.iter().any(|node| node.mark == Some(mark)));
        let line = |style: EdgeStyle, text| {
            entry_if(figure.edges.iter().any(|edge| edge.style == style), Sample::Line(style.stroke(1.0)), text)
        };
        let has_handlers = figure.nodes.iter().any(|node| node.reachability == Reachability::ExceptionOnly);
        let about_graph = [
            line(EdgeStyle::True, "T true"),
            line(EdgeStyle::False, "F false"),
            line(EdgeStyle::Back, "back"),
            line(EdgeStyle::Exception, "exception"),
            entry_if(has_handlers, Sample::DimmedNode, "only after an exception"),
            line(EdgeStyle::Added, "added edge"),
            entry_if(!figure.removed_returns.is_empty(), Sample::Line(EdgeStyle::Removed.stroke(1.0)), "removed edge")
                .or(line(EdgeStyle::Removed, "removed edge")),
        ];
        let tinted = |dominance: Dominance| Sample::TintedNode(dominance.tint());
        let thick_line = Sample::Line(Stroke::solid(Role::Selection, 3.0));
        let about_selection = [
            entry_if(!highlights.dominators.is_empty(), tinted(Dominance::Dominator), "▲ dominates it"),
            entry_if(!highlights.dominated.is_empty(), tinted(Dominance::Dominated), "▼ it dominates"),
            entry_if(!highlights.controlling_edges.is_empty() && !figure.is_forest, thick_line, "it depends on"),
            entry_if(!highlights.path.is_empty(), Sample::Line(Stroke::solid(Role::Selection, 3.0)), "counterexample"),
            marked(Mark::Frontier, !highlights.frontier.is_empty()),
            entry_if(highlights.life.is_some(), Sample::Line(Stroke::solid(chains::LIVE, 4.0)), "live"),
            entry_if(highlights.life.is_some(), Sample::Line(Stroke::solid(chains::CHAIN, 1.6)), "assignment to use"),
        ];
        Legend {
            about_graph: about_graph
                .into_iter()
                .chain([Mark::Added, Mark::Removed, Mark::Changed, Mark::Current, Mark::Frontier].map(in_nodes))
                .flatten()
                .collect(),
            caption: String::new(),
            about_selection: about_selection.into_iter().flatten().collect(),
        }
    }

    /// Wraps the entries into rows, and returns each with its area, measured from the legend's top left corner.
    fn placed_entries(&self, width: f32) -> impl Iterator<Item = (&LegendEntry, Area)> {
        let is_crowded = width < NARROW_FRAME && !self.about_selection.is_empty();
        let about_graph = if is_crowded { &[] } else { &self.about_graph[..] };
        let (mut x, mut y) = (BETWEEN_ENTRIES, 0.0);
        about_graph.iter().chain(&self.about_selection).map(move |entry| {
            let length = SAMPLE_WIDTH + GAP + text_width(&entry.text, FONT_SIZE);
            if x > BETWEEN_ENTRIES && x + length > width {
                (x, y) = (BETWEEN_ENTRIES, y + ROW_HEIGHT);
            }
            x += length + BETWEEN_ENTRIES;
            (entry, Area::new(x - length - BETWEEN_ENTRIES, y, length, ROW_HEIGHT))
        })
    }

    fn caption_lines(&self, width: f32) -> Vec<String> {
        if self.caption.is_empty() { Vec::new() } else { wrap(&self.caption, FONT_SIZE, width - 2.0 * BETWEEN_ENTRIES) }
    }

    pub fn height(&self, width: f32) -> f32 {
        let entries = self.placed_entries(width).last().map_or(0.0, |(_, area)| area.bottom() + GAP);
        entries + self.caption_lines(width).len() as f32 * ROW_HEIGHT
    }

    pub fn paint(&self, scene: &mut Scene, width: f32) {
        let top = scene.height - self.height(width);
        for (position, line) in self.caption_lines(width).into_iter().rev().enumerate() {
            let y = scene.height - GAP - (position as f32 + 0.5) * ROW_HEIGHT;
            scene.text((BETWEEN_ENTRIES, y), line, FONT_SIZE, Anchor::Start, Role::Text);
        }
        for (entry, place) in self.placed_entries(width) {
            let (x, y) = (place.x, top + place.centre().1);
            // The graph may run under the legend, so each entry gets a background.
            let behind =
                Area::new(x - BETWEEN_ENTRIES / 2.0, top + place.y, place.width + BETWEEN_ENTRIES, place.height);
            scene.rect(behind, Role::Background.into());
            let area = Area::new(x, y - 5.0, SAMPLE_WIDTH, 10.0);
            let node = |fill, stroke| Shape::Box { area, corner_radius: 2.0, fill, stroke: Some(stroke) };
            match entry.sample {
                Sample::Line(stroke) => scene.line(vec![(x, y), (x + SAMPLE_WIDTH, y)], stroke),
                Sample::TintedNode(tint) => scene.shapes.push(node(Some(tint), Stroke::solid(Role::Outline, 1.0))),
                Sample::Marked(mark) => scene.shapes.push(node(None, mark.border())),
                Sample::DimmedNode => scene.shapes.push(node(None, Stroke::dashed(Role::Outline, 1.0))),
            }
            scene.text((x + SAMPLE_WIDTH + GAP, y), &entry.text, FONT_SIZE, Anchor::Start, Role::MutedText);
        }
    }
}

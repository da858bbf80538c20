//! A control-flow graph that has been laid out. This is what the worker sends to the page.
//!
//! All coordinates are those of the layout: pixels at a zoom of 1, from the top left corner of the graph.

use std::ops::Range;

use index_vec::IndexVec;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rows::{FONT_SIZE, PADDING_X, PADDING_Y, ROW_HEIGHT, TextRow};
use super::sheet::{Caption, Mark};
use super::style::EdgeStyle;
use crate::analysis::passes::Version;
use crate::cfg::{BlockId, CfgSummary, EdgeId, EdgeKind, Reachability};
use crate::layout::{LOOP_CAPTION_HEIGHT, LOOP_CAPTION_WIDTH, NodeId, RouteId};
use crate::scene::target::Target;
use crate::scene::{Area, Pixel, text_width};

pub(super) const LABEL_FONT_SIZE: f32 = 11.0;
/// The font size of captions, signs, the names above nodes and the letters at ports.
pub(super) const SMALL_FONT_SIZE: f32 = 10.0;

/// The default figure is empty. It is shown for an input that has no procedure.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CfgFigure {
    pub procedure: String,
    pub pass: Option<usize>,
    pub caption: Caption,
    pub is_forest: bool,
    /// Only the empty figure has no summary.
    pub summary: Option<CfgSummary>,
    /// The procedure's blocks, and then those that only the picture has, such as removed ones.
    pub blocks: IndexVec<BlockId, ShownBlock>,
    pub nodes: IndexVec<NodeId, CfgNode>,
    /// The edges between nodes. Those within a merged chain or a folded loop are left out.
    pub edges: IndexVec<RouteId, RoutedEdge>,
    /// The loops that are folded, including those that lie within another folded one.
    pub folds: Vec<FoldedLoop>,
    pub has_merged_chains: bool,
    /// Its text is wrapped for a narrow panel.
    pub(super) is_narrow: bool,
    pub(super) entry: NodeId,
    pub(super) width: f32,
    pub(super) height: f32,
    /// The lines that draw the edges, in the order in which to paint them.
    pub(super) polylines: Vec<Polyline>,
    pub(super) loops: Vec<LoopRegion>,
    pub(super) removed_returns: Vec<[NodeId; 2]>,
    pub(super) labels: Vec<EdgeLabel>,
    /// A few rectangles that cover all nodes, for the minimap.
    pub(super) overview: Vec<Area>,
}

impl CfgFigure {
    /// Returns a key that stays the same while one graph is edited, and changes when another graph is shown. The page
    /// resets the camera when it changes.
    pub fn identity(&self) -> String {
        // A pass may rename or replace any block.
        let first = self.blocks.first().filter(|_| self.pass.is_none()).map_or("", |block| &block.id);
        format!("{} {first}{}", self.procedure, if self.is_forest { self.caption.title.as_str() } else { "" })
    }

    /// Returns the name under which the worker finds the graph that this figure shows.
    pub fn version(&self) -> Version {
        Version { procedure: Some(self.procedure.clone()), pass: self.pass }
    }

    pub fn has_marks(&self) -> bool {
        self.nodes.iter().any(|node| node.mark.is_some())
    }

    /// Whether a block of the figure is one of the procedure's.
    pub fn is_real(&self, block: BlockId) -> bool {
        self.summary.is_some_and(|summary| block < summary.blocks)
    }

    /// Returns the header of the loop that is folded in only one of the two figures, if there is exactly one such loop.
    pub fn toggled_fold(&self, other: &CfgFigure) -> Option<Target> {
        let headers = self.folds.iter().chain(&other.folds).map(|fold| &fold.header).counts();
        let (id, _) = headers.into_iter().filter(|(_, count)| *count == 1).exactly_one().ok()?;
        Some(Target::Block { procedure: self.procedure.clone(), id: id.clone() })
    }

    /// Stops the nodes from standing for statements, so that selecting one lights up nothing in the other views.
    pub fn forget_statements(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.statements.clear());
    }

    /// Returns the id, as links store it, of a node's first block.
    pub(super) fn block_id(&self, node: NodeId) -> String {
        self.blocks[self.nodes[node].first_block].id.clone()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FoldedLoop {
    /// The id of its header.
    pub header: String,
    pub blocks: Vec<BlockId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShownBlock {
    /// The id by which links refer to the block.
    pub id: String,
    pub node: NodeId,
}

/// A box in the picture. It shows one block, a chain of blocks or a folded loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CfgNode {
    pub area: Area,
    pub(super) first_block: BlockId,
    pub(super) title: String,
    /// The name that is written above a node without a heading.
    pub(super) tag: String,
    pub(super) is_header: bool,
    pub(super) rows: Vec<TextRow>,
    pub(super) mark: Option<Mark>,
    pub(super) reachability: Reachability,
    pub(super) is_folded_loop: bool,
    pub(super) statements: Vec<ShownStatement>,
}

impl CfgNode {
    /// Returns the middle of the left end of a row of text. A node's only row is centred.
    pub(super) fn row_start(&self, row: usize) -> Pixel {
        let indent = match &self.rows[..] {
            [only] if self.mark.is_none() && !only.text.starts_with(' ') => {
                (self.area.width - text_width(&only.text, FONT_SIZE)) / 2.0
            }
            _ => PADDING_X,
        };
        (self.area.x + indent, self.area.y + PADDING_Y + (row as f32 + 0.5) * ROW_HEIGHT)
    }

    /// Returns the area that a range of bytes of one row takes up.
    pub(super) fn text_area(&self, row: usize, bytes: Range<usize>) -> Area {
        let ((x, y), text) = (self.row_start(row), &self.rows[row].text);
        let x = x + text_width(&text[..bytes.start], FONT_SIZE);
        Area::new(x, y - ROW_HEIGHT / 2.0, text_width(&text[bytes], FONT_SIZE), ROW_HEIGHT)
    }

    pub(super) fn has_statement(&self, name: &str) -> bool {
        self.statements.iter().any(|statement| statement.name == name)
    }
}

/// A statement of the scop that lies in a node.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ShownStatement {
    pub name: String,
    /// The line of the block that has the statement. It is known only if the node shows a single block.
    pub line: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RoutedEdge {
    /// The corners of the edge, from its source to its target.
    pub points: Vec<Pixel>,
    pub(super) id: EdgeId,
    pub(super) from: NodeId,
    pub(super) to: NodeId,
    pub(super) kind: EdgeKind,
    pub(super) style: EdgeStyle,
    /// Whether the edge shares its port with others and passes a label, as the cases of a switch do.
    pub(super) is_labelled: bool,
}

impl RoutedEdge {
    pub(super) fn start(&self) -> Pixel {
        self.points[0]
    }

    pub(super) fn end(&self) -> Pixel {
        self.points[self.points.len() - 1]
    }
}

/// A part of an edge that is painted as one line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Polyline {
    pub edge: RouteId,
    pub style: EdgeStyle,
    pub points: Vec<Pixel>,
    pub bounds: Area,
    pub has_arrowhead: bool,
}

/// The shaded rectangle behind the nodes of a loop.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LoopRegion {
    pub area: Area,
    pub header: NodeId,
    pub is_irreducible: bool,
}

impl LoopRegion {
    /// Returns the corner that folds the loop when it is clicked. It stops short of the edge that enters the loop.
    pub fn caption(&self) -> Area {
        Area::new(self.area.x, self.area.y, LOOP_CAPTION_WIDTH as f32 - 6.0, LOOP_CAPTION_HEIGHT as f32)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct EdgeLabel {
    pub text: String,
    /// The middle of the label's left side.
    pub at: Pixel,
}

//! What is to be drawn of a procedure, before it is laid out. Each lens makes one.

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};

use super::rows::{self, TextRow};
use crate::cfg::{BlockId, Cfg, CfgAnalysis, EdgeId};
use crate::views::cfg::settings::CfgSettings;

/// Why a block or an edge stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mark {
    Added,
    Removed,
    Changed,
    /// The present step of an algorithm is about this block.
    Current,
    /// The block is in the dominance frontier of the current one.
    Frontier,
}

pub(crate) struct Sheet<'a> {
    pub cfg: &'a Cfg,
    pub analysis: &'a CfgAnalysis,
    /// The graph to lay out, if it is not the procedure's own. It starts with the procedure's blocks, and with its edges
    /// unless it is a forest.
    pub drawn: Option<Cfg>,
    pub is_forest: bool,
    pub blocks: IndexVec<BlockId, SheetBlock>,
    pub edge_marks: IndexVec<EdgeId, Option<Mark>>,
    /// The removed edges that lead upwards. They are drawn as curves over the layout, in which they would close cycles.
    pub removed_returns: Vec<(BlockId, BlockId)>,
    pub caption: Caption,
}

#[derive(Clone, Default)]
pub(crate) struct SheetBlock {
    pub rows: Vec<TextRow>,
    pub mark: Option<Mark>,
    /// The room to keep for what the block holds at other steps, so that nothing moves between them.
    pub least_size: (f32, f32),
    /// The true edge leaves on the right, where it left before a pass inverted the condition.
    pub is_mirrored: bool,
}

/// The words that go with a figure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Caption {
    pub title: String,
    pub sentence: String,
    /// How the graph differs from the one that it is compared with.
    pub changes: Option<String>,
    /// The number of rounds or steps that there are to go through.
    pub rounds: Option<usize>,
}

impl Caption {
    pub fn words(&self) -> Option<&str> {
        Some(self.changes.as_deref().unwrap_or(&self.sentence)).filter(|words| !words.is_empty())
    }
}

impl<'a> Sheet<'a> {
    /// Returns the graph as it is.
    pub fn new(cfg: &'a Cfg, analysis: &'a CfgAnalysis, settings: &CfgSettings) -> Sheet<'a> {
        let block = |block| SheetBlock {
            rows: rows::of_block(block, rows::lines_of(block), settings),
            ..SheetBlock::default()
        };
        Sheet {
            cfg,
            analysis,
            drawn: None,
            is_forest: false,
            blocks: cfg.blocks.iter().map(block).collect(),
            edge_marks: index_vec![None; cfg.edges.len()],
            removed_returns: Vec::new(),
            caption: Caption { title: settings.lens.title().into(), ..Caption::default() },
        }
    }
}

//! The graph itself: blocks of text, and the edges between them.

use index_vec::IndexVec;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::adjacency::Adjacency;
use crate::source::Span;

index_vec::define_index_type! {
    /// A position in [`Cfg::blocks`]. Editing the text may change it, so links store [`Block::id`] instead.
    pub(crate) struct BlockId = u32;
    DEFAULT = BlockId::new(0);
    DISPLAY_FORMAT = "{}";
}

index_vec::define_index_type! {
    /// A position in [`Cfg::edges`].
    pub(crate) struct EdgeId = u32;
}

/// A basic block: lines of code that run from the first to the last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    /// The name by which links and JSON refer to the block, such as its node's name in DOT. It is unique in its graph.
    pub id: String,
    /// The heading above the lines, which may be empty.
    pub name: String,
    pub lines: Vec<String>,
    /// Where the block stands in the input. Generated blocks have no such place.
    pub span: Option<Span>,
    /// Where the words stand that lead to the block but are none of its lines, such as `else` or a label.
    pub keywords: Vec<Span>,
    /// The scop statements in the block, each as the position of its line in `lines` and its name.
    pub statements: Vec<(usize, String)>,
    /// One for each line, or none if the input does not say what its lines do.
    pub instructions: Vec<Instruction>,
}

/// What one line does to variables. It reads before it assigns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Instruction {
    pub span: Span,
    pub defines: Vec<String>,
    pub uses: Vec<String>,
}

impl Block {
    /// Returns the heading, if there is one, and all lines.
    pub fn text(&self) -> String {
        Some(&self.name).filter(|name| !name.is_empty()).into_iter().chain(&self.lines).join("\n")
    }

    /// Returns the places in the input that make up the block. They need not be adjacent: the step of a `for` stands
    /// above the body, but runs in its last block.
    pub fn places(&self) -> impl Iterator<Item = Span> {
        let whole = self.span.filter(|_| self.instructions.is_empty());
        self.keywords.iter().copied().chain(self.instructions.iter().map(|it| it.span)).chain(whole)
    }

    /// Returns the heading without a label's colon, or the id if there is no heading.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { self.name.strip_suffix(':').unwrap_or(&self.name) }
    }
}

/// Why control takes an edge. Being a back edge is not a kind, since the analysis works that out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum EdgeKind {
    #[default]
    Plain,
    True,
    False,
    /// A switch's value, `default`, or a condition in the author's words.
    Case(String),
    Exception,
}

impl EdgeKind {
    /// Whether this is the case that a switch takes when no other matches. MIR's keyword for it is `otherwise`.
    pub fn is_default_case(&self) -> bool {
        matches!(self, EdgeKind::Case(value) if value.contains("default") || value == "otherwise")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub kind: EdgeKind,
}

/// The control-flow graph of one procedure. It has at least one block by the time it is analysed or drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cfg {
    pub name: String,
    /// The name of its file, if the text holds several.
    pub file: Option<String>,
    pub entry: BlockId,
    pub blocks: IndexVec<BlockId, Block>,
    pub edges: IndexVec<EdgeId, Edge>,
    /// Set if the input is a graph of something other than control flow, such as a call graph. It is still drawn, but
    /// none of its blocks is called unreachable.
    pub is_foreign: bool,
}

impl Cfg {
    /// Makes an empty graph, whose entry will be the first block added.
    pub fn new(name: impl Into<String>) -> Cfg {
        Cfg { name: name.into(), ..Cfg::default() }
    }

    /// Adds a block without lines, whose [`Block::id`] is `B` followed by its position.
    pub fn add_block(&mut self, name: impl Into<String>) -> BlockId {
        let id = format!("B{}", self.blocks.next_idx());
        self.blocks.push(Block { id, name: name.into(), ..Block::default() })
    }

    pub fn add_edge(&mut self, from: BlockId, to: BlockId, kind: EdgeKind) {
        self.edges.push(Edge { from, to, kind });
    }

    pub fn successors(&self) -> Adjacency<BlockId> {
        Adjacency::new(self.blocks.len(), self.edges.iter().map(|edge| (edge.from, edge.to)))
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.blocks.iter_mut().flat_map(|block| {
            let lines = block.instructions.iter_mut().map(|it| &mut it.span);
            block.span.iter_mut().chain(&mut block.keywords).chain(lines)
        })
    }
}

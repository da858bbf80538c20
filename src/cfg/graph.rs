//! The graph itself: blocks of text, and the edges between them.

use serde::{Deserialize, Serialize};

use crate::source::Span;

/// A position in [`Cfg::blocks`].
pub(crate) type BlockIndex = usize;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    /// Unique within its graph. Links store it.
    pub id: String,
    /// The heading. May be empty.
    pub name: String,
    pub lines: Vec<String>,
    pub span: Option<Span>,
    /// The scop statements that the block holds: the position of the line, and the name.
    pub statements: Vec<(usize, String)>,
}

impl Block {
    /// The heading and all lines.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.lines.iter().fold(self.name.len(), |sum, line| sum + line.len() + 1));
        text.push_str(&self.name);
        for (position, line) in self.lines.iter().enumerate() {
            if position > 0 || !self.name.is_empty() {
                text.push('\n');
            }
            text.push_str(line);
        }
        text
    }

    /// What to call the block in a list or a sentence.
    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id } else { self.name.strip_suffix(':').unwrap_or(&self.name) }
    }
}

/// Why control takes an edge. Whether it is a back edge is worked out, not given.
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
    /// The kind in a word; empty for a plain edge.
    pub fn word(&self) -> &str {
        match self {
            EdgeKind::Plain => "",
            EdgeKind::True => "true",
            EdgeKind::False => "false",
            EdgeKind::Case(value) => value,
            EdgeKind::Exception => "exception",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Edge {
    pub from: BlockIndex,
    pub to: BlockIndex,
    pub kind: EdgeKind,
}

/// One procedure. It has at least one block by the time it is analysed or drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cfg {
    pub name: String,
    pub entry: BlockIndex,
    pub blocks: Vec<Block>,
    pub edges: Vec<Edge>,
    /// Set for a graph of something else, such as calls, where "unreachable" would mean nothing.
    pub is_foreign: bool,
}

impl Cfg {
    /// An empty graph, whose entry will be the first block added.
    pub fn new(name: impl Into<String>) -> Cfg {
        Cfg { name: name.into(), ..Cfg::default() }
    }

    /// Adds a block without lines, whose id is `B` and its position.
    pub fn add_block(&mut self, name: impl Into<String>) -> BlockIndex {
        let index = self.blocks.len();
        self.blocks.push(Block { id: format!("B{index}"), name: name.into(), ..Block::default() });
        index
    }

    pub fn add_edge(&mut self, from: BlockIndex, to: BlockIndex, kind: EdgeKind) {
        self.edges.push(Edge { from, to, kind });
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.blocks.iter_mut().filter_map(|block| block.span.as_mut())
    }
}

//! The graph itself: blocks of text, and the edges between them.

use std::rc::Rc;

use index_vec::IndexVec;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::adjacency::Adjacency;
use super::code::Code;
use super::ids::{BlockId, EdgeId};
use crate::source::Span;

/// A basic block: lines of code that run from the first to the last.
#[derive(Clone, Debug, Default, PartialEq)]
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
    /// Where each line stands in the input. The lines of a DOT label have no places of their own.
    pub line_spans: Vec<Span>,
    /// In a program of the loop IR, one for each line.
    pub instructions: Vec<Instruction>,
}

/// The names that one line defines and uses, arrays and globals included.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Instruction {
    pub defines: Vec<String>,
    pub uses: Vec<String>,
}

impl Block {
    /// Appends a line that stands at `span` in the input.
    pub fn push_line(&mut self, text: String, span: Span) {
        self.span = Some(self.span.map_or(span, |earlier| earlier.to(span)));
        self.line_spans.push(span);
        self.lines.push(text);
    }

    /// Returns the heading, if there is one, and all lines.
    pub fn text(&self) -> String {
        Some(&self.name).filter(|name| !name.is_empty()).into_iter().chain(&self.lines).join("\n")
    }

    /// Returns the places in the input that make up the block. They need not be adjacent: the step of a `for` stands
    /// above the body, but runs in its last block.
    pub fn places(&self) -> impl Iterator<Item = Span> {
        let whole = self.span.filter(|_| self.line_spans.is_empty());
        self.keywords.iter().chain(&self.line_spans).copied().chain(whole)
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edge {
    pub from: BlockId,
    pub to: BlockId,
    pub kind: EdgeKind,
}

/// The language of a graph's lines. Few graphs are asked about their data flow, so the lines are parsed only then.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum InstructionSet {
    #[default]
    Unknown,
    /// Whatever a person has written into the nodes of a DOT graph.
    Handwritten,
    ThreeAddress,
    Bril,
    Llvm,
    Gimple,
    Infer,
    /// The lines come from a program in the loop IR, and have been parsed already.
    Parsed(Rc<Code>),
}

/// The control-flow graph of one procedure. It has at least one block by the time it is analysed or drawn.
#[derive(Clone, Debug, Default, PartialEq)]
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
    pub instruction_set: InstructionSet,
    /// The parameters and locals that the text declares outside the blocks, if it shows that part.
    pub declared: Option<Vec<String>>,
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
        let blocks = self.blocks.iter_mut();
        blocks.flat_map(|block| block.span.iter_mut().chain(&mut block.keywords).chain(&mut block.line_spans))
    }

    /// Returns where the first block stands that has a place in the input.
    pub fn first_span(&self) -> Option<Span> {
        self.blocks.iter().find_map(|block| block.span)
    }
}

//! The interface that each DOT dialect implements, and the unfinished procedure that it works on.

use crate::cfg::{Block, BlockId, Cfg, EdgeKind, InstructionSet};
use crate::read::dot::label;
use crate::read::dot::syntax::{Edge, Graph, Key, Node};

/// The conventions by which one tool writes control-flow graphs.
pub(super) trait Dialect {
    /// Returns the part of a node id that all nodes of one procedure share, or `None` if this tool would not write such
    /// an id.
    fn procedure_key<'a>(&self, id: &'a str) -> Option<&'a str>;

    /// Sets the procedure's name and entry, and its blocks' headings.
    fn describe(&self, draft: &mut Draft);

    /// Returns the kind of each of `exits`, which are the edges that leave the block `from`.
    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind>;

    fn instruction_set(&self, _draft: &Draft) -> InstructionSet {
        InstructionSet::Unknown
    }

    /// Returns whether `&amp;` in a quoted label stands for `&`, as it does for Graphviz. Compilers do not escape `&`.
    fn writes_entities(&self) -> bool {
        false
    }

    /// Returns whether a record field with this port labels an outgoing edge, and so is not part of the block's text.
    fn names_an_edge(&self, _port: &str) -> bool {
        false
    }
}

/// A procedure under construction. Its blocks start out with their whole labels as lines, and its edges are kept in
/// `exits` until their kinds are known.
pub(super) struct Draft<'a> {
    pub cfg: Cfg,
    pub graph: &'a Graph<'a>,
    pub nodes: Vec<&'a Node<'a>>,
    /// For each block, the port and the text of each record field that has a port.
    pub ports: Vec<Vec<(String, String)>>,
    pub exits: Vec<DraftEdge<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct DraftEdge<'a> {
    pub from: BlockId,
    pub to: BlockId,
    pub edge: &'a Edge<'a>,
}

impl Draft<'_> {
    /// Returns the first line of the label of the procedure's cluster, or of the graph if there is no cluster.
    pub fn caption(&self) -> Option<String> {
        let attributes = self.nodes[0]
            .subgraph
            .map_or(&self.graph.attributes, |subgraph| &self.graph.subgraphs[subgraph].attributes);
        label::lines(attributes, Key::Label).into_iter().next()
    }

    pub fn enter_at(&mut self, is_entry: impl Fn(&Block) -> bool) {
        self.cfg.entry = self.cfg.blocks.position(is_entry).unwrap_or_default();
    }

    /// Returns the text of the record field from which the edge leaves, such as LLVM's `T` or `F`.
    pub fn port_text(&self, exit: &DraftEdge) -> Option<&str> {
        /// A record with more ports than this is a table of data, and searching it for each edge would be slow.
        const MAX_PORTS: usize = 256;
        let port = exit.edge.attributes.token(Key::TailPort)?.value();
        let port = port.split(':').next()?;
        self.ports[exit.from.index()].iter().take(MAX_PORTS).find(|field| field.0 == port).map(|field| field.1.trim())
    }
}

/// Makes the block's first line its heading.
pub(super) fn head_with_first_line(block: &mut Block) {
    if !block.lines.is_empty() {
        block.name = block.lines.remove(0);
        unindent(&mut block.name);
    }
}

pub(super) fn unindent(line: &mut String) {
    let indent = line.len() - line.trim_start().len();
    if indent > 0 {
        line.drain(..indent);
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// If only one edge of a two-way branch is marked true or false, marks the other as the opposite.
pub(super) fn complete_branch(kinds: &mut [EdgeKind]) {
    match kinds {
        [EdgeKind::True, other @ EdgeKind::Plain] | [other @ EdgeKind::Plain, EdgeKind::True] => {
            *other = EdgeKind::False
        }
        [EdgeKind::False, other @ EdgeKind::Plain] | [other @ EdgeKind::Plain, EdgeKind::False] => {
            *other = EdgeKind::True
        }
        _ => {}
    }
}

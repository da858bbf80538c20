//! Builds a control-flow graph from code that is visited once, from top to bottom.
//!
//! The method is backpatching: an edge whose target does not exist yet is kept as pending until that block is started.
//! In `if (c) a(); b();` the false edge of `c` and the edge out of `a()` are both pending when `b()` is reached, so `b()`
//! starts a new block that receives both.

use super::graph::{Cfg, EdgeKind};
use super::ids::BlockId;

/// Edges whose target is not known yet, each as its source block and its kind.
pub(crate) type PendingEdges = Vec<(BlockId, EdgeKind)>;

pub(crate) struct Builder {
    pub cfg: Cfg,
    /// The edges that lead to the next line. There are none if it is unreachable.
    arriving: PendingEdges,
    /// The block to which the next line can be appended, or `None` if that line must start a new block.
    open: Option<BlockId>,
    /// The number of the last block that is no subdivision, and how many subdivisions have followed it.
    last_id: Option<(usize, usize)>,
}

impl Builder {
    /// Starts a graph in its entry block.
    pub fn new(name: &str) -> Builder {
        let mut builder = Builder { cfg: Cfg::new(name), arriving: Vec::new(), open: None, last_id: None };
        builder.start_block("entry");
        builder
    }

    pub fn is_reachable(&self) -> bool {
        !self.arriving.is_empty()
    }

    pub fn connect(&mut self, exits: PendingEdges, to: BlockId) {
        exits.into_iter().for_each(|(from, kind)| self.cfg.add_edge(from, to, kind));
    }

    pub fn start_block(&mut self, name: &str) -> BlockId {
        self.start(name, (self.last_id.map_or(0, |last| last.0 + 1), 0))
    }

    /// Starts a block that exists only because an expression has branches. Links store the ids of blocks, so it is called
    /// `B4.1`, `B4.2` and so on, and leaves the numbers of the others as they are.
    pub fn start_subdivision(&mut self) -> BlockId {
        self.start("", self.last_id.map_or((0, 0), |(number, parts)| (number, parts + 1)))
    }

    fn start(&mut self, name: &str, (number, part): (usize, usize)) -> BlockId {
        let block = self.cfg.add_block(name);
        self.cfg.blocks[block].id = if part == 0 { format!("B{number}") } else { format!("B{number}.{part}") };
        self.last_id = Some((number, part));
        let arriving = std::mem::replace(&mut self.arriving, vec![(block, EdgeKind::Plain)]);
        self.connect(arriving, block);
        self.open = Some(block);
        block
    }

    /// Makes the next line start a new block.
    pub fn end_block(&mut self) {
        self.open = None;
    }

    /// Ends the current block and returns the edges that leave it, for the caller to connect.
    pub fn leave(&mut self) -> PendingEdges {
        self.end_block();
        std::mem::take(&mut self.arriving)
    }

    /// Adds edges that lead to the next line, which must then start a new block.
    pub fn join(&mut self, mut exits: PendingEdges) {
        if !exits.is_empty() {
            self.end_block();
            self.arriving.append(&mut exits);
        }
    }

    /// Adds a line that holds these statements of a scop, and returns its block.
    pub fn line(&mut self, text: String, statements: impl IntoIterator<Item = String>) -> BlockId {
        let id = self.open.unwrap_or_else(|| self.start_block(""));
        let block = &mut self.cfg.blocks[id];
        block.statements.extend(statements.into_iter().map(|name| (block.lines.len(), name)));
        block.lines.push(text);
        id
    }

    /// Takes the last line of `block` for a condition, and continues on its true edge. Returns its false edge.
    pub fn branch(&mut self, block: BlockId) -> PendingEdges {
        (self.open, self.arriving) = (None, vec![(block, EdgeKind::True)]);
        vec![(block, EdgeKind::False)]
    }
}

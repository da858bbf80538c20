//! Builds the control-flow graph of generated code.

use super::syntax::Syntax;
use crate::cfg::{BlockId, Cfg, EdgeKind};
use crate::scop::Scop;

/// Returns the graph of `program` as a procedure called `name`.
pub(super) fn draw(scop: &Scop, name: &str, program: &[Syntax]) -> Cfg {
    let mut chart = Chart { scop, cfg: Cfg::new(name), pending_edges: Vec::new(), open: None };
    chart.open = Some(chart.begin("entry"));
    chart.block(program);
    chart.begin("exit");
    chart.cfg
}

struct Chart<'a> {
    scop: &'a Scop,
    cfg: Cfg,
    /// The source and kind of each edge that will lead to the next block.
    pending_edges: Vec<(BlockId, EdgeKind)>,
    /// The block that the next line can still be added to.
    open: Option<BlockId>,
}

impl Chart<'_> {
    fn block(&mut self, block: &[Syntax]) {
        for syntax in block {
            match syntax {
                Syntax::Line { text, statement, .. } => {
                    let block = self.line(text);
                    let span =
                        statement.as_ref().and_then(|name| self.scop.statement(name)).map(|statement| statement.span);
                    let block = &mut self.cfg.blocks[block];
                    block.statements.extend(statement.clone().map(|name| (block.lines.len() - 1, name)));
                    block.span = block.span.or(span);
                }
                Syntax::For { start, test, step, body, .. } => {
                    self.line(start);
                    self.open = None;
                    let header = self.line(if test.is_empty() { "for (;;)" } else { test });
                    self.leave(header, if test.is_empty() { EdgeKind::Plain } else { EdgeKind::True });
                    self.block(body);
                    let latch = self.line(step);
                    self.cfg.add_edge(latch, header, EdgeKind::Plain);
                    self.leave(header, EdgeKind::False);
                    self.pending_edges.retain(|_| !test.is_empty());
                }
                Syntax::If { test, then, otherwise } => {
                    let branch = self.line(&format!("if ({test})"));
                    self.leave(branch, EdgeKind::True);
                    self.block(then);
                    let mut ends = std::mem::take(&mut self.pending_edges);
                    self.leave(branch, EdgeKind::False);
                    self.block(otherwise);
                    ends.append(&mut self.pending_edges);
                    (self.pending_edges, self.open) = (ends, None);
                }
            }
        }
    }

    /// Starts a new block, and leads the pending edges to it.
    fn begin(&mut self, name: &str) -> BlockId {
        let block = self.cfg.add_block(name);
        for (from, kind) in std::mem::replace(&mut self.pending_edges, vec![(block, EdgeKind::Plain)]) {
            self.cfg.add_edge(from, block, kind);
        }
        block
    }

    /// Adds a line to the open block, or to a new one, and returns that block.
    fn line(&mut self, text: &str) -> BlockId {
        let block = self.open.unwrap_or_else(|| self.begin(""));
        self.cfg.blocks[block].lines.push(text.to_owned());
        self.open = Some(block);
        block
    }

    /// Makes the next block a successor of `block`, along an edge of this kind.
    fn leave(&mut self, block: BlockId, kind: EdgeKind) {
        (self.pending_edges, self.open) = (vec![(block, kind)], None);
    }
}

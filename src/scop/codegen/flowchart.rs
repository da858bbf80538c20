//! The control-flow graph of generated code.

use super::spelling::Syntax;
use crate::cfg::{BlockId, Cfg, EdgeKind};
use crate::scop::Scop;

pub(super) fn draw(scop: &Scop, program: &[Syntax]) -> Cfg {
    let mut chart = Chart { scop, cfg: Cfg::new("generated loops"), loose_ends: Vec::new(), open: None };
    chart.open = Some(chart.begin("entry"));
    chart.block(program);
    chart.begin("exit");
    chart.cfg
}

struct Chart<'a> {
    scop: &'a Scop,
    cfg: Cfg,
    /// The edges that lead to whatever comes next.
    loose_ends: Vec<(BlockId, EdgeKind)>,
    /// The block that the next line can still join.
    open: Option<BlockId>,
}

impl Chart<'_> {
    fn block(&mut self, block: &[Syntax]) {
        for syntax in block {
            match syntax {
                Syntax::Line { text, statement, .. } => {
                    let block = self.line(text);
                    let span = statement.as_ref().and_then(|name| self.scop.statement(name)).map(|found| found.span);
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
                    self.loose_ends.retain(|_| !test.is_empty());
                }
                Syntax::If { test, then, otherwise } => {
                    let branch = self.line(&format!("if ({test})"));
                    self.leave(branch, EdgeKind::True);
                    self.block(then);
                    let mut ends = std::mem::take(&mut self.loose_ends);
                    self.leave(branch, EdgeKind::False);
                    self.block(otherwise);
                    ends.append(&mut self.loose_ends);
                    (self.loose_ends, self.open) = (ends, None);
                }
            }
        }
    }

    fn begin(&mut self, name: &str) -> BlockId {
        let block = self.cfg.add_block(name);
        for (from, kind) in std::mem::replace(&mut self.loose_ends, vec![(block, EdgeKind::Plain)]) {
            self.cfg.add_edge(from, block, kind);
        }
        block
    }

    fn line(&mut self, text: &str) -> BlockId {
        let block = self.open.unwrap_or_else(|| self.begin(""));
        self.cfg.blocks[block].lines.push(text.to_owned());
        self.open = Some(block);
        block
    }

    /// Goes on from `block`, along an edge of this kind.
    fn leave(&mut self, block: BlockId, kind: EdgeKind) {
        (self.loose_ends, self.open) = (vec![(block, kind)], None);
    }
}

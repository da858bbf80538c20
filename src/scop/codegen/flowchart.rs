//! Builds the control-flow graph of generated code.

use super::syntax::Syntax;
use crate::cfg::{Builder, Cfg};
use crate::scop::Scop;

/// Returns the graph of `program` as a procedure called `name`.
pub(super) fn draw(scop: &Scop, name: &str, program: &[Syntax]) -> Cfg {
    let mut builder = Builder::new(name);
    add(&mut builder, scop, program);
    builder.start_block("exit");
    builder.cfg
}

fn add(builder: &mut Builder, scop: &Scop, code: &[Syntax]) {
    for syntax in code {
        match syntax {
            Syntax::Line { text, statement, .. } => {
                let block = builder.line(text.clone(), statement.clone());
                let span = statement.as_ref().and_then(|name| scop.statement(name)).map(|statement| statement.span);
                let block = &mut builder.cfg.blocks[block];
                block.span = block.span.or(span);
            }
            Syntax::For { start, test, step, body, .. } => {
                builder.line(start.clone(), None);
                builder.end_block();
                let header = builder.line(if test.is_empty() { "for (;;)".into() } else { test.clone() }, None);
                let done = if test.is_empty() { Vec::new() } else { builder.branch(header) };
                builder.end_block();
                add(builder, scop, body);
                builder.line(step.clone(), None);
                let again = builder.leave();
                builder.connect(again, header);
                builder.join(done);
            }
            Syntax::Block(inner) => add(builder, scop, inner),
            Syntax::If { test, then, otherwise } => {
                let condition = builder.line(format!("if ({test})"), None);
                let fails = builder.branch(condition);
                add(builder, scop, then);
                let mut ends = builder.leave();
                builder.join(fails);
                add(builder, scop, otherwise);
                ends.append(&mut builder.leave());
                builder.join(ends);
            }
        }
    }
}

//! Builds the control-flow graph of generated code.

use super::syntax::Syntax;
use crate::cfg::{Builder, Cfg};
use crate::scop::Scop;

/// In a compact graph, a longer statement loses its right side. The outline has all of it.
const LONGEST_LINE: usize = 28;

/// Returns the graph of `program` as a procedure called `name`.
pub(super) fn draw(scop: &Scop, name: &str, program: &[Syntax], is_compact: bool) -> Cfg {
    let mut builder = Builder::new(name);
    add(&mut builder, scop, program, is_compact);
    builder.start_block("exit");
    builder.cfg
}

fn add(builder: &mut Builder, scop: &Scop, code: &[Syntax], is_compact: bool) {
    for syntax in code {
        match syntax {
            Syntax::Line { text, statement, .. } => {
                let block =
                    builder.line(if is_compact { abridged(text) } else { text.replace('\n', " ") }, statement.clone());
                let span = statement.as_ref().and_then(|name| scop.statement(name)).map(|statement| statement.span);
                let block = &mut builder.cfg.blocks[block];
                block.span = block.span.or(span);
            }
            Syntax::Declaration(_) => {}
            Syntax::For { counted, start, test, step, body, .. } if is_compact && !test.is_empty() => {
                builder.end_block();
                let header = builder.line(counted.clone().unwrap_or_else(|| abridged_header(start, test, step)), None);
                let done = builder.branch(header);
                add(builder, scop, body, is_compact);
                let again = builder.leave();
                builder.connect(again, header);
                builder.join(done);
            }
            Syntax::For { start, test, step, body, .. } => {
                builder.line(start.clone(), None);
                builder.end_block();
                let header = builder.line(if test.is_empty() { "for (;;)".into() } else { test.clone() }, None);
                let done = if test.is_empty() { Vec::new() } else { builder.branch(header) };
                builder.end_block();
                add(builder, scop, body, is_compact);
                builder.line(step.clone(), None);
                let again = builder.leave();
                builder.connect(again, header);
                builder.join(done);
            }
            Syntax::Block(inner) => add(builder, scop, inner, is_compact),
            Syntax::If { test, then, otherwise } => {
                let condition = builder.line(format!("if ({test})"), None);
                let fails = builder.branch(condition);
                add(builder, scop, then, is_compact);
                let mut ends = builder.leave();
                builder.join(fails);
                add(builder, scop, otherwise, is_compact);
                ends.append(&mut builder.leave());
                builder.join(ends);
            }
        }
    }
}

fn abridged(line: &str) -> String {
    match line.split_once("= ").filter(|_| line.len() > LONGEST_LINE && !line.starts_with("if")) {
        Some((target, _)) => format!("{}= …{}", target.replace('\n', " "), if line.ends_with(';') { ";" } else { "" }),
        None => line.replace('\n', " "),
    }
}

/// Returns `for (i = 0; i < n; i++)`, without the counter's type.
fn abridged_header(start: &str, test: &str, step: &str) -> String {
    let (declared, value) = start.split_once(" = ").unwrap_or((start, ""));
    let counter = declared.rsplit(' ').next().unwrap_or(declared);
    format!("for ({counter} = {}; {test}; {})", value.trim_end_matches(';'), step.trim_end_matches(';'))
}

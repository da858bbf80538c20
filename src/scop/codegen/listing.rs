//! Generated code as indented lines. Each line records its statement or loop, so that a click on it can select that.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::syntax::Syntax;
use crate::scop::LoopId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    /// The level of indentation.
    pub depth: usize,
    pub text: String,
    /// The statement that the line runs.
    pub statement: Option<String>,
    /// The loop that the line opens.
    pub opens: Option<LoopId>,
}

impl Listing {
    pub(super) fn new(block: &[Syntax]) -> Listing {
        let mut listing = Listing::default();
        listing.block(block, 0);
        listing
    }

    fn block(&mut self, block: &[Syntax], depth: usize) {
        let line = |text: String| Line { depth, text, ..Line::default() };
        for syntax in block {
            match syntax {
                Syntax::Line { text, statement, .. } => {
                    let lines = text.split('\n').map(|text| Line { statement: statement.clone(), ..line(text.into()) });
                    self.lines.extend(lines)
                }
                Syntax::Block(inner) => {
                    self.lines.push(line("{".into()));
                    self.block(inner, depth + 1);
                    self.lines.push(line("}".into()));
                }
                Syntax::For { id, pragma, start, test, step, body } => {
                    self.lines.extend(pragma.clone().map(line));
                    self.lines.push(Line { opens: *id, ..line(format!("for ({start}; {test}; {step})")) });
                    self.body(body, depth, needs_braces(body));
                }
                Syntax::If { test, then, otherwise } => {
                    self.lines.push(line(format!("if ({test})")));
                    // The braces also keep the `else` from belonging to an inner `if`.
                    self.body(then, depth, needs_braces(then) || !otherwise.is_empty());
                    if let Some(closing) = self.lines.last_mut().filter(|_| !otherwise.is_empty()) {
                        closing.text += " else";
                        self.body(otherwise, depth, true);
                    }
                }
            }
        }
    }

    /// Adds the body of the loop or condition on the last line.
    fn body(&mut self, body: &[Syntax], depth: usize, has_braces: bool) {
        if let Some(header) = self.lines.last_mut().filter(|_| has_braces) {
            header.text += " {";
        }
        self.block(body, depth + 1);
        self.lines.extend(has_braces.then(|| Line { depth, text: "}".into(), ..Line::default() }));
    }
}

fn needs_braces(body: &[Syntax]) -> bool {
    match body {
        [Syntax::For { pragma, .. }] => pragma.is_some(),
        [Syntax::If { otherwise, .. }] => !otherwise.is_empty(),
        [Syntax::Line { is_one_statement, .. }] => !is_one_statement,
        _ => true,
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(formatter, "{}{}", "  ".repeat(line.depth), line.text))
    }
}

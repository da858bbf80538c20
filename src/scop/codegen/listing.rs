//! Generated code as indented lines. Each line records its statement or loop, so that a click on it can select that.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::syntax::Syntax;
use crate::language::Language;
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
    pub(super) fn new(block: &[Syntax], language: Language) -> Listing {
        let mut listing = Listing::default();
        match language {
            Language::C => listing.block(block, 0),
            Language::Python => listing.python(block, 0),
            Language::Fortran => listing.fortran(block, 0),
        }
        listing
    }

    fn add(&mut self, depth: usize, text: &str, statement: &Option<String>, opens: Option<LoopId>) {
        let lines = text.split('\n').filter(|_| !text.is_empty());
        self.lines.extend(lines.map(|text| Line { depth, text: text.into(), statement: statement.clone(), opens }));
    }

    /// Python is indented by two levels at a time.
    fn python(&mut self, block: &[Syntax], depth: usize) {
        let start = self.lines.len();
        for syntax in block {
            match syntax {
                Syntax::Line { text, statement, .. } => self.add(depth, text, statement, None),
                Syntax::Declaration(text) => self.add(depth, text, &None, None),
                Syntax::Block(inner) => self.python(inner, depth),
                Syntax::For { id, counted, start, test, step, body, .. } => {
                    self.add(depth, if counted.is_none() { start } else { "" }, &None, None);
                    self.add(depth, counted.as_ref().unwrap_or(&format!("while {test}:")), &None, *id);
                    self.python(body, depth + 2);
                    self.add(depth + 2, if counted.is_none() { step } else { "" }, &None, None);
                }
                Syntax::If { test, then, otherwise } => {
                    self.add(depth, &format!("if {test}:"), &None, None);
                    self.python(then, depth + 2);
                    if !otherwise.is_empty() {
                        self.add(depth, "else:", &None, None);
                        self.python(otherwise, depth + 2);
                    }
                }
            }
        }
        self.add(depth, if depth > 0 && self.lines.len() == start { "pass" } else { "" }, &None, None);
    }

    /// Declarations can only open a `block` construct.
    fn fortran(&mut self, block: &[Syntax], outer: usize) {
        let mut declarations =
            block.iter().filter_map(|it| if let Syntax::Declaration(text) = it { Some(text) } else { None });
        let declarations = declarations.join("\n");
        let depth = outer + usize::from(!declarations.is_empty());
        self.add(outer, if depth > outer { "block" } else { "" }, &None, None);
        self.add(depth, &declarations, &None, None);
        for syntax in block {
            match syntax {
                Syntax::Line { text, statement, .. } => self.add(depth, text, statement, None),
                Syntax::Declaration(_) => {}
                Syntax::Block(inner) => self.fortran(inner, depth),
                Syntax::For { id, pragma, counted, start, test, step, body, .. } => {
                    self.add(
                        depth,
                        if counted.is_none() { start } else { pragma.as_deref().unwrap_or_default() },
                        &None,
                        None,
                    );
                    self.add(depth, counted.as_ref().unwrap_or(&format!("do while ({test})")), &None, *id);
                    self.fortran(body, depth + 1);
                    self.add(depth + 1, if counted.is_none() { step } else { "" }, &None, None);
                    self.add(depth, "end do", &None, None);
                }
                Syntax::If { test, then, otherwise } => {
                    self.add(depth, &format!("if ({test}) then"), &None, None);
                    self.fortran(then, depth + 1);
                    self.add(depth, if otherwise.is_empty() { "" } else { "else" }, &None, None);
                    self.fortran(otherwise, depth + 1);
                    self.add(depth, "end if", &None, None);
                }
            }
        }
        self.add(outer, if depth > outer { "end block" } else { "" }, &None, None);
    }

    fn block(&mut self, block: &[Syntax], depth: usize) {
        let line = |text: String| Line { depth, text, ..Line::default() };
        for syntax in block {
            match syntax {
                Syntax::Line { text, statement, .. } => self.add(depth, text, statement, None),
                Syntax::Declaration(text) => self.add(depth, text, &None, None),
                Syntax::Block(inner) => {
                    self.lines.push(line("{".into()));
                    self.block(inner, depth + 1);
                    self.lines.push(line("}".into()));
                }
                Syntax::For { id, pragma, start, test, step, body, .. } => {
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

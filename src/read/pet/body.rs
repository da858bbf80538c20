//! Converts pet's trees and expressions into a statement's [`Body`], and collects the accesses in them.
//!
//! A sum of many terms is a very deep tree, so the walk keeps an explicit stack instead of recursing.

use super::access::{AccessContext, AccessRecord};
use super::salvage::{FRAGMENTS, MISSING};
use crate::ir::{Binary, Unary};
use crate::read::records::{Record, RecordId};
use crate::scop::{Access, Body, Node, NodeId};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) struct Builder<'a> {
    pub records: &'a [Record],
    pub context: AccessContext<'a>,
    pub body: Body,
    pub accesses: Vec<Access>,
    /// The span of the first record that lacks one of its parts, if any does.
    pub incomplete: Option<Span>,
}

/// Returns the keys that hold the parts of a record of this type. The flag is true if each key holds exactly one part,
/// and false if there is one key that holds a list.
fn part_keys(kind: &str) -> (&'static [&'static str], bool) {
    match kind {
        "expression" | "return" => (&["expr"], true),
        "block" => (&["children"], false),
        "declaration" => (&["variable"], true),
        "declaration-init" => (&["initialization", "variable"], true),
        "if" => (&["condition", "then"], true),
        "if-else" => (&["condition", "then", "else"], true),
        "for" => (&["initialization", "variable", "condition", "increment", "body"], true),
        "while" => (&["condition", "body"], true),
        "infinite-loop" => (&["body"], true),
        _ => (&["arguments"], false),
    }
}

/// Returns `Some(None)` for a plain `=`, `Some(Some(operator))` for a compound assignment such as `+=`, and `None` for
/// anything else.
fn assignment(record: &Record) -> Option<Option<Binary>> {
    match record.text("operation")?.strip_suffix('=')? {
        "" => Some(None),
        "=" | "!" | "<" | ">" => None,
        symbol => Binary::from_symbol(symbol).map(Some),
    }
}

impl Builder<'_> {
    /// Returns the parts of a record in the order of evaluation, with `None` for each one that is missing.
    fn parts(&self, record: &Record) -> Vec<Option<RecordId>> {
        let (keys, are_single) = part_keys(record.text("type").unwrap_or_default());
        let mut parts: Vec<_> = match are_single {
            true => keys.iter().map(|key| record.records(key).first().copied()).collect(),
            false => record.records(keys[0]).iter().copied().map(Some).collect(),
        };
        if assignment(record).is_some() {
            parts.resize(2, None);
            parts.reverse();
        }
        parts
    }

    /// Adds the tree at `root` to the body in post-order, and returns its node.
    pub fn push_tree(&mut self, root: RecordId) -> Parsed<NodeId> {
        let records = self.records;
        let mut open = vec![(&records[root], self.parts(&records[root]), Vec::new())];
        while let Some((record, parts, done)) = open.last_mut() {
            match parts.get(done.len()) {
                Some(&Some(part)) => open.push((&records[part], self.parts(&records[part]), Vec::new())),
                Some(None) => done.push(self.missing(record)),
                None => {
                    let node = self.push_record(record, done)?;
                    open.pop();
                    match open.last_mut() {
                        Some((_, _, done)) => done.push(node),
                        None => return Ok(node),
                    }
                }
            }
        }
        Ok(self.body.root())
    }

    fn missing(&mut self, record: &Record) -> NodeId {
        self.incomplete.get_or_insert(record.span);
        self.literal(MISSING)
    }

    fn literal(&mut self, text: &str) -> NodeId {
        self.body.push(Node::Literal(text.into()))
    }

    fn push_record(&mut self, record: &Record, parts: &[NodeId]) -> Parsed<NodeId> {
        let text = |key| record.text(key).unwrap_or(MISSING).to_owned();
        let node = match (record.text("type").unwrap_or_default(), parts) {
            ("access", _) => return self.push_access(record, parts),
            ("expression", &[expression]) => return Ok(expression),
            ("op" | "unary" | "binary" | "ternary", _) => self.operation(record, parts),
            ("int" | "double", _) => Node::Literal(record.text("string").map_or_else(|| text("value"), shortest)),
            ("call", _) => Node::Call(text("name"), parts.to_vec()),
            ("cast", &[operand]) => Node::Cast(text("type_name"), operand),
            ("return", &[value]) => Node::Jump("return", Some(value)),
            ("break", _) => Node::Jump("break", None),
            ("continue", _) => Node::Jump("continue", None),
            ("block", _) => Node::Block(parts.to_vec()),
            ("declaration", &[variable]) => {
                Node::Declaration { type_name: self.type_of(variable), variable, value: None }
            }
            ("declaration-init", &[value, variable]) => {
                Node::Declaration { type_name: self.type_of(variable), variable, value: Some(value) }
            }
            ("if" | "if-else", &[condition, then, ..]) => {
                Node::If { condition, then, otherwise: parts.get(2).copied() }
            }
            ("while", &[condition, body]) => Node::While { condition, body },
            ("infinite-loop", &[body]) => Node::While { condition: self.literal("1"), body },
            ("for", &[value, target, condition, step, body]) => {
                let start = match record.flag("declared") {
                    true => Node::Declaration { type_name: self.type_of(target), variable: target, value: Some(value) },
                    false => Node::Assign { operator: None, target, value },
                };
                let step = self.body.push(Node::Assign { operator: Some(Binary::Add), target, value: step });
                Node::For { start: self.body.push(start), condition, step, body }
            }
            (FRAGMENTS, _) => self.fragments(parts),
            ("" | "cast", _) => return Ok(self.missing(record)),
            (kind, _) => {
                let span = record.field("type").map_or(record.span, |field| field.span);
                return Err(Diagnostic::error(span, format!("pet has no tree or expression of the type `{kind}`")));
            }
        };
        Ok(self.body.push(node))
    }

    fn push_access(&mut self, record: &Record, arguments: &[NodeId]) -> Parsed<NodeId> {
        let reference = AccessRecord::read(record, self.context.domain)?;
        let node = reference.push(&mut self.body, arguments, self.context.domain)?;
        if record.located("index").or(record.located("relation")).is_none() {
            self.incomplete.get_or_insert(record.span);
        }
        self.accesses.extend(reference.accesses(&mut self.context, Some(node))?);
        Ok(node)
    }

    fn operation(&mut self, record: &Record, operands: &[NodeId]) -> Node {
        let symbol = record.text("operation").unwrap_or_default();
        let unary = match symbol {
            "-" => Some(Unary::Negate),
            "!" => Some(Unary::Not),
            "~" => Some(Unary::Complement),
            "&" => Some(Unary::AddressOf),
            "++" => Some(Unary::PostIncrement),
            "--" => Some(Unary::PostDecrement),
            _ => None,
        };
        match (assignment(record), unary, Binary::from_symbol(symbol), operands) {
            (Some(operator), _, _, &[value, target]) => Node::Assign { operator, target, value },
            (_, Some(operator), _, &[operand]) => Node::Unary(operator, operand),
            (_, _, Some(operator), &[left, right]) => Node::Binary(operator, left, right),
            (_, _, Some(operator), &[left]) => Node::Binary(operator, left, self.missing(record)),
            (.., &[condition, then, otherwise]) if matches!(symbol, "?:" | "") => {
                Node::Conditional { condition, then, otherwise }
            }
            (.., &[_]) if matches!(symbol, "kill" | "assume") => Node::Call(symbol.into(), operands.to_vec()),
            _ => {
                self.incomplete.get_or_insert(record.span);
                Node::Call(MISSING.into(), operands.to_vec())
            }
        }
    }

    /// Builds the text `… A[i] … B[i] …` for a statement of which only the accesses are known.
    fn fragments(&mut self, references: &[NodeId]) -> Node {
        if self.context.is_kill {
            return Node::Call("kill".into(), references.to_vec());
        }
        let mut fragments = Vec::new();
        for &reference in references {
            let space = if fragments.is_empty() { "" } else { " " };
            fragments.extend([self.literal(&format!("{space}{MISSING} ")), reference]);
        }
        fragments.push(self.literal(&format!("{}{MISSING}", if references.is_empty() { "" } else { " " })));
        Node::Text(fragments)
    }

    fn type_of(&self, variable: NodeId) -> String {
        let Node::Variable(name) = &self.body[variable] else { return String::new() };
        let array_table = &self.context.array_table;
        array_table.named(name).first().map_or(String::new(), |&array| array_table.arrays[array].element_type.clone())
    }
}

/// Shortens a floating-point literal without changing its value. clang prints a number that comes from a macro with 17
/// digits, so `0.2` arrives as `0.20000000000000001`.
fn shortest(spelling: &str) -> String {
    const DIGITS_OF_A_DOUBLE: usize = 17;
    match spelling.parse::<f64>() {
        Ok(value) if value.is_finite() && spelling.contains('.') && spelling.len() > DIGITS_OF_A_DOUBLE => {
            format!("{value:?}")
        }
        _ => spelling.to_owned(),
    }
}

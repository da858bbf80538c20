//! Parses one line of three-address code: its labels, and its instructions.

use super::expression::Parser;
use crate::cfg::EdgeKind;
use crate::cfg::code::{Operation, Term};
use crate::read::listing::{Exits, Label};
use crate::source::{Parsed, Span};

const ASSIGNMENTS: [&str; 4] = [":=", "<-", "←", "="];

pub(super) struct Line<'a> {
    pub labels: Vec<Label<'a>>,
    pub instructions: Vec<Instruction<'a>>,
    /// The line has a form that only three-address code has.
    pub is_unlike_c: bool,
}

pub(super) struct Instruction<'a> {
    pub span: Span,
    pub operation: Operation,
    pub exits: Option<Exits<'a>>,
    pub has_semicolon: bool,
}

/// In a graph, whose edges say where control goes, a condition needs no jump.
pub(super) fn parse_line<'a>(mut parser: Parser<'a, '_>, is_in_graph: bool) -> Parsed<Line<'a>> {
    let labels = Vec::from_iter(std::iter::from_fn(|| label(&mut parser)));
    let mut instructions = Vec::new();
    while !parser.rest().is_empty() {
        let start = parser.at;
        let exits = instruction(&mut parser, is_in_graph)?;
        let (span, has_semicolon) = (parser.span_from(start), parser.accept(";"));
        if !has_semicolon && !parser.rest().is_empty() {
            return Err(parser.expected("the end of the instruction"));
        }
        let mut operation = std::mem::take(&mut parser.operation);
        if operation.target.is_none() {
            operation = Operation { uses: operation.uses, expressions: operation.expressions, ..Operation::default() };
        }
        instructions.push(Instruction { span, operation, exits, has_semicolon });
    }
    Ok(Line { labels, instructions, is_unlike_c: parser.is_unlike_c })
}

/// Takes `L:`, `(3)`, `3)`, `3:`, `3.` or the `3` of a listing, if one is next.
fn label<'a>(parser: &mut Parser<'a, '_>) -> Option<Label<'a>> {
    let start = parser.at;
    let is_bracketed = parser.accept("(");
    let name = parser.take_word("a label").map_or("", |(word, _)| word);
    let is_number = name.parse::<u64>().is_ok();
    let is_label = match is_bracketed {
        true => is_number && parser.accept(")"),
        false if !name.is_empty() && !parser.rest().starts_with(":=") && parser.accept(":") => true,
        false => {
            is_number && (parser.accept_any(&[")", ".", "|"]) || !parser.word().is_empty() || parser.rest().is_empty())
        }
    };
    if !is_label {
        parser.at = start;
    }
    is_label.then(|| Label { name, span: parser.span_from(start) })
}

fn target<'a>(parser: &mut Parser<'a, '_>) -> Parsed<Label<'a>> {
    let (start, is_bracketed) = (parser.at, parser.accept("("));
    let name = parser.take_word("a label")?.0;
    if is_bracketed {
        parser.expect(")")?;
    }
    let label = Label { name, span: parser.span_from(start) };
    parser.is_unlike_c |= label.is_number();
    Ok(label)
}

fn instruction<'a>(parser: &mut Parser<'a, '_>, is_in_graph: bool) -> Parsed<Option<Exits<'a>>> {
    let (start, word) = (parser.at, parser.word().to_ascii_lowercase());
    if parser.accept("goto") {
        return Ok(Some(vec![(Some(target(parser)?), EdgeKind::Plain)]));
    } else if parser.accept_any(&["if", "ifTrue", "ifnz"]) || is_in_graph && parser.accept("while") {
        return branch(parser, [EdgeKind::True, EdgeKind::False], is_in_graph).map(Some);
    } else if parser.accept_any(&["ifFalse", "if_false", "ifz"]) {
        parser.is_unlike_c = true;
        return branch(parser, [EdgeKind::False, EdgeKind::True], is_in_graph).map(Some);
    } else if parser.accept("return") {
        if !parser.rest().is_empty() && !parser.rest().starts_with(';') {
            parser.expression()?;
        }
        return Ok(Some(Vec::new()));
    } else if ["param", "print", "write", "read", "input"].contains(&word.as_str()) && parser.is_operand_after(&word) {
        parser.accept(&word);
        parser.is_unlike_c |= word == "param";
        parser.expression()?;
        if let ("read" | "input", [Term::Variable(_)]) = (word.as_str(), &parser.operation.value[..]) {
            parser.operation = Operation { target: parser.operation.uses.pop(), ..Operation::default() };
        }
        parser.operation.expressions.clear();
        return Ok(None);
    } else if assignment(parser)? {
        return Ok(None);
    }
    parser.at = start;
    if parser.accept_any(&["halt", "nop", "skip"]) && parser.rest().trim_start_matches(';').is_empty() {
        return Ok((word == "halt").then(Vec::new));
    }
    // What is left is a store, a call or a bare condition.
    parser.at = start;
    parser.expression()?;
    let is_memory = parser.operation.value.last() == Some(&Term::Unknown);
    let is_test = matches!(parser.operation.value.last(), Some(Term::Apply(operator)) if operator.is_test());
    parser.operation.expressions.clear();
    if is_memory && assignment_sign(parser) {
        parser.expression()?;
    } else if is_in_graph && (parser.accept("?") || is_test) {
    } else if !is_memory {
        return Err(parser.expected("`=`"));
    }
    Ok(None)
}

fn assignment_sign(parser: &mut Parser) -> bool {
    let sign = ASSIGNMENTS.into_iter().find(|sign| !parser.rest().starts_with("==") && parser.accept(sign));
    parser.is_unlike_c |= sign.is_some_and(|sign| sign != "=");
    sign.is_some()
}

/// Parses `x = …`, `x += …` or `x++`. Returns `false` if none of them is next.
fn assignment(parser: &mut Parser) -> Parsed<bool> {
    let Ok((name, bytes)) = parser.take_word("a variable") else { return Ok(false) };
    if name.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(false);
    }
    if assignment_sign(parser) {
        parser.expression()?;
    } else {
        let Some((sign, operator)) = parser.operator().filter(|(_, operator)| !operator.is_test()) else {
            return Ok(false);
        };
        let is_step = ["+", "-"].contains(&sign) && parser.accept(&sign.repeat(2));
        if !is_step && !parser.accept(&format!("{sign}=")) {
            return Ok(false);
        }
        let read = parser.mention(bytes.clone());
        parser.operation.value.push(Term::Variable(read.variable));
        parser.operation.uses.push(read);
        if is_step {
            parser.operation.value.push(Term::Constant(1))
        } else {
            _ = parser.expression()?
        }
        parser.operation.value.push(Term::Apply(operator));
    }
    parser.operation.target = Some(parser.mention(bytes));
    Ok(true)
}

/// `kinds` are those of the jump and of the other edge.
fn branch<'a>(parser: &mut Parser<'a, '_>, [taken, other]: [EdgeKind; 2], is_in_graph: bool) -> Parsed<Exits<'a>> {
    let is_bracketed = parser.rest().starts_with('(');
    parser.is_in_condition = true;
    parser.expression()?;
    parser.is_in_condition = false;
    parser.operation.expressions.clear();
    parser.accept_any(&["then", "?", ":"]);
    if is_in_graph && parser.word().is_empty() {
        return Ok(Vec::new());
    }
    parser.expect("goto")?;
    parser.is_unlike_c |= !is_bracketed;
    let mut exits = vec![(Some(target(parser)?), taken), (None, other)];
    if parser.accept("else") {
        parser.accept("goto");
        exits[1].0 = Some(target(parser)?);
    }
    exits.sort_by_key(|exit| exit.1 == EdgeKind::False);
    Ok(exits)
}

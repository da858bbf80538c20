//! Recognises statements that fold a value into an element, so that their instances may run in any order.

use crate::scop::body::{Binary, Body, Node, NodeId, Unary};
use crate::scop::{Direction, Statement};

/// The operator, as OpenMP spells it, with which the statement's one write accumulates: `s += e`, `s = s * e`,
/// `s = max(s, e)` or `s++`. Whether `e` reads `s` is for the dependences to say.
pub(super) fn operator(statement: &Statement) -> Option<&'static str> {
    let body = statement.body.as_ref()?;
    if statement.accesses.iter().filter(|access| access.direction == Direction::Write).count() != 1 {
        return None;
    }
    let iterators = statement.iterators();
    match &body[body.root()] {
        Node::Assign { operator: Some(operator), .. } => family(*operator),
        Node::Unary(Unary::PreIncrement | Unary::PostIncrement | Unary::PreDecrement | Unary::PostDecrement, _) => {
            Some("+")
        }
        Node::Assign { operator: None, target, value } => {
            let target = body.expression_to_c(*target, &iterators);
            folded_into(body, *value, &|operand| body.expression_to_c(operand, &iterators) == target)
        }
        Node::Text(_) => in_text(&statement.text()),
        _ => None,
    }
}

fn family(operator: Binary) -> Option<&'static str> {
    match operator {
        Binary::Add | Binary::Subtract => Some("+"),
        Binary::Multiply | Binary::BitAnd | Binary::BitOr | Binary::BitXor => Some(operator.symbol()),
        _ => None,
    }
}

/// The node's operator, and those of its operands that can change places with the others.
fn commuting(node: &Node) -> Option<(&'static str, Vec<NodeId>)> {
    match node {
        Node::Binary(Binary::Subtract, left, _) => Some(("+", vec![*left])),
        Node::Binary(operator, left, right) => Some((family(*operator)?, vec![*left, *right])),
        Node::Call(name, arguments) => match name.as_str() {
            "min" | "MIN" | "fmin" | "fminf" => Some(("min", arguments.clone())),
            "max" | "MAX" | "fmax" | "fmaxf" => Some(("max", arguments.clone())),
            _ => None,
        },
        _ => None,
    }
}

fn folded_into(body: &Body, value: NodeId, is_target: &dyn Fn(NodeId) -> bool) -> Option<&'static str> {
    let (operator, mut operands) = commuting(&body[value])?;
    while let Some(operand) = operands.pop() {
        match commuting(&body[operand]) {
            Some((inner, more)) if inner == operator => operands.extend(more),
            _ if is_target(operand) => return Some(operator),
            _ => {}
        }
    }
    None
}

/// For a body that is only text: a compound assignment, or a sum that starts with the target.
fn in_text(text: &str) -> Option<&'static str> {
    let text = text.replace(char::is_whitespace, "");
    let (target, value) = text.split_once('=')?;
    let mentions = |target: &str| value.matches(target).count();
    match (target.strip_suffix(['+', '-']), target.strip_suffix('*')) {
        (Some(target), _) => (mentions(target) == 0).then_some("+"),
        (_, Some(target)) => (mentions(target) == 0).then_some("*"),
        _ => {
            let rest = value.strip_prefix(target).filter(|_| mentions(target) == 1)?;
            (rest.starts_with(['+', '-']) && !rest.contains(['?', '<', '>', '&', '|', '^', '=', ','])).then_some("+")
        }
    }
}

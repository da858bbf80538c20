//! Recognises statements that fold a value into an element, so that their instances may run in any order.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::scop::body::{Binary, Body, Node, NodeId, Unary};
use crate::scop::{Direction, Statement};

/// An associative and commutative operator with which a reduction accumulates. Subtraction counts as `Add`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ReductionOperator {
    Add,
    Multiply,
    BitAnd,
    BitOr,
    BitXor,
    Min,
    Max,
}

/// Writes the operator as OpenMP's `reduction` clause spells it.
impl fmt::Display for ReductionOperator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            ReductionOperator::Add => "+",
            ReductionOperator::Multiply => "*",
            ReductionOperator::BitAnd => "&",
            ReductionOperator::BitOr => "|",
            ReductionOperator::BitXor => "^",
            ReductionOperator::Min => "min",
            ReductionOperator::Max => "max",
        })
    }
}

/// The operator with which the statement's one write accumulates: `s += e`, `s = s * e`,
/// `s = max(s, e)` or `s++`. Whether `e` reads `s` is for the dependences to say.
pub(super) fn operator(statement: &Statement) -> Option<ReductionOperator> {
    let body = statement.body.as_ref()?;
    if statement.accesses.iter().filter(|access| access.direction == Direction::Write).count() != 1 {
        return None;
    }
    let iterators = statement.iterators();
    match &body[body.root()] {
        Node::Assign { operator: Some(operator), .. } => family(*operator),
        Node::Unary(Unary::PreIncrement | Unary::PostIncrement | Unary::PreDecrement | Unary::PostDecrement, _) => {
            Some(ReductionOperator::Add)
        }
        Node::Assign { operator: None, target, value } => {
            let target = body.expression_to_c(*target, &iterators);
            folded_into(body, *value, &|operand| body.expression_to_c(operand, &iterators) == target)
        }
        Node::Text(_) => in_text(&statement.text()),
        _ => None,
    }
}

fn family(operator: Binary) -> Option<ReductionOperator> {
    match operator {
        Binary::Add | Binary::Subtract => Some(ReductionOperator::Add),
        Binary::Multiply => Some(ReductionOperator::Multiply),
        Binary::BitAnd => Some(ReductionOperator::BitAnd),
        Binary::BitOr => Some(ReductionOperator::BitOr),
        Binary::BitXor => Some(ReductionOperator::BitXor),

        _ => None,
    }
}

/// The node's operator, and those of its operands that can change places with the others.
fn commuting(node: &Node) -> Option<(ReductionOperator, Vec<NodeId>)> {
    match node {
        Node::Binary(Binary::Subtract, left, _) => Some((ReductionOperator::Add, vec![*left])),
        Node::Binary(operator, left, right) => Some((family(*operator)?, vec![*left, *right])),
        Node::Call(name, arguments) => match name.as_str() {
            "min" | "MIN" | "fmin" | "fminf" => Some((ReductionOperator::Min, arguments.clone())),
            "max" | "MAX" | "fmax" | "fmaxf" => Some((ReductionOperator::Max, arguments.clone())),
            _ => None,
        },
        _ => None,
    }
}

fn folded_into(body: &Body, value: NodeId, is_target: &dyn Fn(NodeId) -> bool) -> Option<ReductionOperator> {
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
fn in_text(text: &str) -> Option<ReductionOperator> {
    let text = text.replace(char::is_whitespace, "");
    let (target, value) = text.split_once('=')?;
    let mentions = |target: &str| value.matches(target).count();
    match (target.strip_suffix(['+', '-']), target.strip_suffix('*')) {
        (Some(target), _) => (mentions(target) == 0).then_some(ReductionOperator::Add),
        (_, Some(target)) => (mentions(target) == 0).then_some(ReductionOperator::Multiply),
        _ => {
            let rest = value.strip_prefix(target).filter(|_| mentions(target) == 1)?;
            (rest.starts_with(['+', '-']) && !rest.contains(['?', '<', '>', '&', '|', '^', '=', ',']))
                .then_some(ReductionOperator::Add)
        }
    }
}

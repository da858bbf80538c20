//! Recognises reductions, which are statements that accumulate into an element with an associative and commutative
//! operator. Their instances may run in any order, apart from rounding.
//!
//! For `s = a + (s - b)`, the syntax tree of the right-hand side is searched through all additions and through the left
//! operands of subtractions. The search finds an operand that has the same tree as the target `s`, so the statement is
//! a sum. In `s = a - s` it finds none.

use serde::{Deserialize, Serialize};
use strum::Display;

use crate::ir::Binary;
use crate::scop::body::{Body, Node, NodeId};
use crate::scop::{Direction, Statement};

/// An associative and commutative operator with which a reduction accumulates. Subtraction counts as `Add`. The
/// operator is displayed as OpenMP's `reduction` clause spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display)]
pub(crate) enum ReductionOperator {
    #[strum(serialize = "+")]
    Add,
    #[strum(serialize = "*")]
    Multiply,
    #[strum(serialize = "&")]
    BitAnd,
    #[strum(serialize = "|")]
    BitOr,
    #[strum(serialize = "^")]
    BitXor,
    #[strum(serialize = "min")]
    Min,
    #[strum(serialize = "max")]
    Max,
}

/// How a statement accumulates into the one element that it writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reduction {
    pub operator: ReductionOperator,
    /// How often this form of statement reads that element. Any further read makes it no reduction.
    pub reads: usize,
}

/// Recognises a statement such as `s += e`, `s = s * e`, `s = max(s, e)` or `s++`, which may stand under a condition. The
/// caller must still check, from the dependences, that neither `e` nor the condition reads `s`.
pub(super) fn of(statement: &Statement) -> Option<Reduction> {
    let body = statement.body.as_ref().filter(|_| !statement.truncates)?;
    if statement.accesses.iter().filter(|access| access.direction == Direction::Write).count() != 1 {
        return None;
    }
    let (guard, update) = match &body[body.root()] {
        Node::If { condition, then, otherwise: None } => (Some(*condition), &body[*then]),
        unguarded => (None, unguarded),
    };
    let operator = match *update {
        Node::Assign { operator: Some(operator), .. } => reduction_operator(operator),
        Node::Unary(operator, _) => operator.step().map(|_| ReductionOperator::Add),
        Node::Assign { operator: None, target, value }
            if let Node::Conditional { condition, then, otherwise } = body[value] =>
        {
            let is_target = |node| body.is_same_expression(node, target);
            let operator =
                extremum(body, condition, then, otherwise).filter(|_| is_target(then) || is_target(otherwise))?;
            return Some(Reduction { operator, reads: 2 });
        }
        Node::Assign { operator: None, target, value } => {
            let last_test =
                guard.map(|guard| if let Node::Binary(Binary::And, _, last) = body[guard] { last } else { guard });
            accumulating_operator(body, target, value).or_else(|| extremum(body, last_test?, value, target))
        }
        Node::Text(_) if guard.is_none() => in_unparsed_text(&statement.text()),
        _ => None,
    };
    Some(Reduction { operator: operator?, reads: 1 })
}

/// Returns `Min` or `Max` if `test ? then : otherwise` picks the lesser or the greater of its two alternatives.
fn extremum(body: &Body, test: NodeId, then: NodeId, otherwise: NodeId) -> Option<ReductionOperator> {
    let (lesser, greater) = match body[test] {
        Node::Binary(Binary::Less | Binary::LessOrEqual, left, right) => (left, right),
        Node::Binary(Binary::Greater | Binary::GreaterOrEqual, left, right) => (right, left),
        _ => return None,
    };
    let are = |a, b| body.is_same_expression(then, a) && body.is_same_expression(otherwise, b);
    are(lesser, greater).then_some(ReductionOperator::Min).or(are(greater, lesser).then_some(ReductionOperator::Max))
}

fn reduction_operator(operator: Binary) -> Option<ReductionOperator> {
    match operator {
        Binary::Add | Binary::Subtract => Some(ReductionOperator::Add),
        Binary::Multiply => Some(ReductionOperator::Multiply),
        Binary::BitAnd => Some(ReductionOperator::BitAnd),
        Binary::BitOr => Some(ReductionOperator::BitOr),
        Binary::BitXor => Some(ReductionOperator::BitXor),
        _ => None,
    }
}

/// An application of a reduction operator.
struct Operation {
    operator: ReductionOperator,
    /// The operands that could be the accumulator. The right operand of a subtraction cannot.
    operands: Vec<NodeId>,
}

impl Operation {
    fn of(node: &Node) -> Option<Operation> {
        let (operator, operands) = match node {
            Node::Binary(Binary::Subtract, left, _) => (ReductionOperator::Add, vec![*left]),
            Node::Binary(operator, left, right) => (reduction_operator(*operator)?, vec![*left, *right]),
            Node::Call(name, arguments) => match name.trim_start_matches("std::") {
                "min" | "MIN" | "fmin" | "fminf" => (ReductionOperator::Min, arguments.clone()),
                "max" | "MAX" | "fmax" | "fmaxf" => (ReductionOperator::Max, arguments.clone()),
                _ => return None,
            },
            _ => return None,
        };
        Some(Operation { operator, operands })
    }
}

/// Returns the outermost operator of `value` if `target` is an operand that is reached through that operator alone.
fn accumulating_operator(body: &Body, target: NodeId, value: NodeId) -> Option<ReductionOperator> {
    let Operation { operator, mut operands } = Operation::of(&body[value])?;
    while let Some(operand) = operands.pop() {
        match Operation::of(&body[operand]) {
            Some(inner) if inner.operator == operator => operands.extend(inner.operands),
            _ if body.is_same_expression(operand, target) => return Some(operator),
            _ => {}
        }
    }
    None
}

/// Recognises a reduction in a body that has no syntax tree, because the input gives it only as text. Only the safest
/// forms count: a compound assignment, or a sum that starts with the target, in which the target's text occurs nowhere
/// else.
fn in_unparsed_text(text: &str) -> Option<ReductionOperator> {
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

#[cfg(test)]
mod tests {
    use super::ReductionOperator::{Add, Max, Multiply};
    use super::*;

    #[test]
    fn the_target_must_be_an_operand_of_one_commutative_operator() {
        for (statement, expected) in [
            ("s[i] += a[j];", Some(Add)),
            ("s[i] = a[j] + (s[i] - b[j]);", Some(Add)),
            ("s[i + 1] = a[j] * (s[i + 1]);", Some(Multiply)),
            ("s[i] = fmax(a[j], s[i]);", Some(Max)),
            ("s[i] = a[j] - s[i];", None),
            ("s[i] = a[j] + 2 * s[i];", None),
            ("s[i] = s[j] + a[j];", None),
            ("s[i] /= a[j];", None),
        ] {
            let text = format!("for (i = 0; i < n; i++) for (j = 0; j < n; j++) S: {statement}");
            let scop = crate::read::read(&text).scops.remove(0);
            assert_eq!(of(scop.statement("S").unwrap()).map(|found| found.operator), expected, "{statement}");
        }
    }
}

//! Finds out whether a program's own `min`, `max`, `floord` or `ceild` computes what its name says. Only then may a loop
//! bound that calls it be taken for exact.

use crate::ir::constant::{self, Lookup};
use crate::ir::{Builtin, Function, Jump, Program, Stmt, StmtKind};

/// A body that is too complex to evaluate counts as computing something else.
pub(super) fn computes(function: &Function, builtin: Builtin, program: &Program) -> bool {
    let [first, second] = function.parameters[..] else { return false };
    builtin.is_computed_by(|a, b| {
        let argument = |variable| [(first, a), (second, b)].iter().find(|pair| pair.0 == variable).map(|pair| pair.1);
        returned_value(&Vec::from_iter(&function.body), program, &argument)?
    })
}

/// Interprets a body that consists of `if` and `return` statements. Returns `Some(Some(value))` if it returns,
/// `Some(None)` if it reaches its end, and `None` if it cannot be interpreted.
fn returned_value(body: &[&Stmt], program: &Program, argument: Lookup) -> Option<Option<i128>> {
    for statement in body {
        let taken = match &statement.kind {
            _ if let Some(Jump::Return(Some(value))) = statement.jump() => {
                return constant::integer_with(value, program, argument).map(Some);
            }
            StmtKind::If { arms, otherwise } if arms.len() == 1 => {
                match constant::integer_with(&arms[0].0.item, program, argument)? {
                    0 => otherwise.as_deref().into_iter().collect(),
                    _ => vec![&arms[0].1],
                }
            }
            StmtKind::Block(_) => statement.children(),
            _ => return None,
        };
        if let Some(value) = returned_value(&taken, program, argument)? {
            return Some(Some(value));
        }
    }
    Some(None)
}

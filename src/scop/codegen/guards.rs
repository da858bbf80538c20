//! The guards in generated code: what has to be tested before a statement, and how neighbours share their tests.
//!
//! A statement's guard is the *gist* of its instances given what the enclosing loops ensure. For `0 <= i < n and m > 3`
//! inside a loop over `0 <= i < n`, only `m > 3` is left. That does not involve `i`, so it is hoisted out of the loop
//! if all of the loop's body has it.

use presburger::{Constraint, Result, Set};

use super::ast::{Code, Condition};

/// Code that runs only if all its conditions hold.
pub(super) struct Guarded {
    pub conditions: Vec<Condition>,
    pub code: Code,
}

/// Returns what must be tested to stay within `instances` where `context` holds, or `None` if no instance runs there. A
/// constraint that all disjuncts share becomes a condition of its own, so that it can be hoisted separately.
pub(super) fn conditions(instances: &Set, context: &Set) -> Result<Option<Vec<Condition>>> {
    let mut disjuncts = instances.coalesce()?.gist(context)?.disjuncts();
    let Some(first) = disjuncts.first() else { return Ok(None) };
    let mut common: Vec<Constraint> =
        first.iter().filter(|test| disjuncts.iter().all(|disjunct| disjunct.contains(test))).cloned().collect();
    common.sort_by_key(|test| test.aff.terms().last().map(|(atom, factor)| (atom.clone(), factor.is_negative())));
    disjuncts.iter_mut().for_each(|disjunct| disjunct.retain(|test| !common.contains(test)));
    let alternatives = disjuncts.iter().all(|disjunct| !disjunct.is_empty()).then_some(disjuncts);
    Ok(Some(common.into_iter().map(|test| vec![vec![test]]).chain(alternatives).collect()))
}

/// Removes and returns the conditions that all of a loop's `body` has and that do not involve its variable `dim`.
pub(super) fn hoist(body: &mut [Guarded], dim: usize) -> Vec<Condition> {
    let mut outer = shared(body);
    outer.retain(|condition| condition.iter().flatten().all(|test| !test.aff.involves_dim(dim)));
    strip(body, &outer);
    outer
}

/// Turns the conditions into `if` statements, one for each run of neighbours that share some. An `if` whose condition
/// is the exact opposite of the one before it becomes an `else`.
pub(super) fn branch(mut block: Vec<Guarded>, context: &Set) -> Result<Vec<Code>> {
    let mut result = Vec::new();
    while !block.is_empty() {
        let length = (1..=block.len()).take_while(|&length| !shared(&block[..length]).is_empty()).count();
        if length == 0 {
            result.push(block.remove(0).code);
            continue;
        }
        let mut run: Vec<Guarded> = block.drain(..length).collect();
        let conditions = shared(&run);
        strip(&mut run, &conditions);
        let passing = restricted(context, &conditions)?;
        let then = branch(run, &passing)?;
        match result.last_mut() {
            Some(Code::If { conditions: before, otherwise, .. })
                if otherwise.is_empty() && context.subtract(&restricted(context, before)?)?.is_equal(&passing)? =>
            {
                *otherwise = then
            }
            _ => result.push(Code::If { conditions, then, otherwise: Vec::new() }),
        }
    }
    Ok(result)
}

/// Returns the part of `context` in which all the conditions hold.
pub(super) fn restricted(context: &Set, conditions: &[Condition]) -> Result<Set> {
    conditions.iter().try_fold(context.clone(), |set, condition| set.constrain_any(condition))
}

/// Returns the conditions that everything in `block` has.
fn shared(block: &[Guarded]) -> Vec<Condition> {
    let candidates = block.iter().take(1).flat_map(|first| &first.conditions);
    candidates.filter(|condition| block.iter().all(|other| other.conditions.contains(condition))).cloned().collect()
}

fn strip(block: &mut [Guarded], conditions: &[Condition]) {
    block.iter_mut().for_each(|guarded| guarded.conditions.retain(|condition| !conditions.contains(condition)));
}

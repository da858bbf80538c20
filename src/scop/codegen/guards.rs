//! The conditions around generated code: what a statement needs tested, and how neighbours share their tests.

use presburger::{Constraint, Result, Set};

use super::nest::{Code, Condition};

/// Code that runs only if all its conditions hold.
pub(super) struct Guarded {
    pub conditions: Vec<Condition>,
    pub code: Code,
}

/// What must be tested to stay within `instances` where `context` holds; `None` if the two never meet.
pub(super) fn conditions(instances: &Set, context: &Set) -> Result<Option<Vec<Condition>>> {
    let mut pieces = instances.coalesce()?.gist(context)?.disjuncts();
    let Some(first) = pieces.first() else { return Ok(None) };
    let mut common: Vec<Constraint> =
        first.iter().filter(|test| pieces.iter().all(|piece| piece.contains(test))).cloned().collect();
    common.sort_by_key(|test| test.aff.terms().last().map(|(atom, factor)| (atom.clone(), factor.is_negative())));
    pieces.iter_mut().for_each(|piece| piece.retain(|test| !common.contains(test)));
    let alternatives = pieces.iter().all(|piece| !piece.is_empty()).then_some(pieces);
    Ok(Some(common.into_iter().map(|test| vec![vec![test]]).chain(alternatives).collect()))
}

/// Takes from the body of a loop the conditions that all of it has and that do not depend on its variable `dim`.
pub(super) fn hoist(body: &mut [Guarded], dim: usize) -> Vec<Condition> {
    let mut outer = shared(body);
    outer.retain(|condition| condition.iter().flatten().all(|test| !test.aff.involves_dim(dim)));
    strip(body, &outer);
    outer
}

/// Turns the conditions into `if` statements, one for each run of neighbours that share some.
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

pub(super) fn restricted(context: &Set, conditions: &[Condition]) -> Result<Set> {
    conditions.iter().try_fold(context.clone(), |set, condition| set.constrain_any(condition))
}

fn shared(block: &[Guarded]) -> Vec<Condition> {
    let candidates = block.iter().take(1).flat_map(|first| &first.conditions);
    candidates.filter(|condition| block.iter().all(|other| other.conditions.contains(condition))).cloned().collect()
}

fn strip(block: &mut [Guarded], conditions: &[Condition]) {
    block.iter_mut().for_each(|guarded| guarded.conditions.retain(|condition| !conditions.contains(condition)));
}

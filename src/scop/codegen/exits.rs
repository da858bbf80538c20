//! Finds the test that ends a generated loop which has no bound, because only data end the loop that it comes from.
//!
//! Each statement in such a loop tests a condition that stays false once it has failed, such as `j < len[i]`. The loop can
//! end when that has failed for the earliest instance of every statement that is still to come. If `j` is tiled by 4, the
//! earliest `j` in a tile is `4 * j_tile`, so the loop over the tiles tests `4 * j_tile < len[i]`.

use presburger::{Aff, Atom};

use super::ast::{Code, ForHeader};
use crate::scop::{NodeId, Scop, Statement};

/// A condition in a statement's body, and the values of the statement's iterators at which to test it.
pub(super) struct ExitTest<'a> {
    pub statement: &'a Statement,
    pub node: NodeId,
    pub values: Vec<Aff>,
}

/// Returns the tests of which one must hold for the loop at `depth` to go on. There are none if its statements have no such
/// conditions. Returns `None` if they have, but the schedule leaves no place to test them, as when the loop has been
/// moved outside of `i`.
pub(super) fn exit_tests<'a>(
    scop: &'a Scop,
    header: &ForHeader,
    body: &[Code],
    depth: usize,
) -> Option<Vec<ExitTest<'a>>> {
    let mut runs = Vec::new();
    collect_runs(body, &mut vec![header], &mut runs);
    let runs = runs.into_iter().filter_map(|(name, values, loops)| Some((scop.statement(name)?, values, loops)));
    let runs = Vec::from_iter(runs);
    let varies = |value: &Aff| value.any_atom(&mut |atom| matches!(atom, Atom::Dim(dim) if *dim >= depth));
    if runs.iter().all(|(statement, values, _)| statement.loop_tests.iter().all(|test| !varies(&values[test.dim]))) {
        return Some(Vec::new());
    }
    let test = |(statement, values, loops): (&'a Statement, &[Aff], Vec<&ForHeader>)| {
        let first = values.iter().position(varies)?;
        let test = statement.loop_tests.iter().find(|test| test.dim == first)?;
        let mut values = values.to_vec();
        values[first] = earliest(&values[first], test.direction, &loops, depth)?;
        Some(ExitTest { statement, node: test.node, values })
    };
    runs.into_iter().map(test).collect()
}

/// Returns the first value that an iterator has in one iteration of the outermost of `loops`, which is at `depth`. Returns
/// `None` unless each of these loops moves it in its `direction` or not at all, and the outermost does move it.
fn earliest(iterator: &Aff, direction: i64, loops: &[&ForHeader], depth: usize) -> Option<Aff> {
    let mut value = iterator.clone();
    for (position, header) in loops.iter().enumerate().rev() {
        let dim = Atom::Dim(depth + position);
        let moves = value.coefficient(&dim).sign() * header.step.sign() * direction;
        if value.has_floor() || moves < 0 || moves == 0 && position == 0 {
            return None;
        } else if moves > 0 && position > 0 {
            let [starts] = &header.start.alternatives[..] else { return None };
            let start = starts.iter().find(|start| (depth..depth + position).any(|outer| start.involves_dim(outer)));
            let start = start.or(starts.first())?;
            value = value.substitute(&|atom| (*atom == dim).then(|| start.clone()));
        }
    }
    Some(value)
}

type Run<'c> = (&'c str, &'c [Aff], Vec<&'c ForHeader>);

fn collect_runs<'c>(block: &'c [Code], loops: &mut Vec<&'c ForHeader>, runs: &mut Vec<Run<'c>>) {
    for code in block {
        match code {
            Code::For(header, body) => {
                loops.push(header);
                collect_runs(body, loops, runs);
                loops.pop();
            }
            Code::If { then, otherwise, .. } => [then, otherwise].iter().for_each(|it| collect_runs(it, loops, runs)),
            Code::Run(space, values) => runs.push((space.name(), values, loops.clone())),
        }
    }
}

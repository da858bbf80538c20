use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use fastrand::Rng;
use presburger::Aff;

use super::{Editor, Step, StepError, address};
use crate::scop::{FlatSchedule, LoopId, StmtId};

const PROGRAMS: [&str; 3] = [
    "for (i = 0; i < n; i++) for (j = 0; j < n; j++) for (k = 0; k < n; k++) { A[i][j][k] = 0; B[i][j][k] = 1; }",
    "for (i = 0; i < n; i++) { s[i] = 0; for (j = 0; j < n; j++) s[i] += A[i][j]; for (j = 0; j < n; j++) B[i][j] = 1; }
     for (i = 0; i < n; i++) for (j = 0; j <= i; j++) C[i][j] = s[i];",
    // The declaration brings kills, which steps have to set aside.
    "for (i = 0; i < n; i++) { double t; for (j = 0; j < n; j++) { t = A[i][j]; B[i][j] = t; } }
     for (k = 0; k < n; k++) C[k] = 0;",
];

/// What each loop does: for each computation inside it, the iteration in which an instance runs.
type Iterations = BTreeMap<LoopId, BTreeMap<StmtId, Aff>>;

fn iterations(schedule: &FlatSchedule) -> Iterations {
    let mut iterations = Iterations::new();
    for place in schedule.places.iter().filter(|place| !place.is_bookkeeping) {
        for (id, value) in place.loops.iter().zip(&place.values) {
            iterations.entry(*id).or_default().insert(place.statement, value.clone());
        }
    }
    iterations
}

/// Predicts from the definition of each step what every loop id stands for afterwards, and compares that with the
/// editor. Loops that a step creates must get ids that were never used before.
#[test]
fn a_loop_keeps_its_id_through_random_steps() {
    let mut applied = [0; 7];
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let scop = Rc::new(crate::read::read(PROGRAMS[seed as usize % PROGRAMS.len()]).scops.remove(0));
        let mut editor = Editor::new(scop.clone(), scop.schedule.as_ref().unwrap()).unwrap();
        let mut used_ids = BTreeSet::from_iter(editor.order.loops.keys().copied());
        for _ in 0..20 {
            let before = iterations(&editor.order);
            let [first, second] = [(); 2].map(|()| *rng.choice(before.keys()).unwrap());
            let [a, b] = [first, second].map(|id| address(&scop, &editor.order, id));
            let kind = rng.usize(..applied.len());
            let step = match kind {
                0 => Step::Interchange(a, b),
                1 => Step::Reverse(a),
                2 => Step::Skew(a, b, 2),
                3 => Step::Shift(a, 3),
                4 => Step::Tile(vec![(a, 4)], None),
                5 => Step::Fuse(a, b),
                _ => Step::Distribute(a, Vec::new()),
            };
            let mut next = editor.clone();
            match next.apply(&step) {
                Ok(()) => editor = next,
                Err(StepError::Rejected(_)) => continue,
                Err(error) => panic!("seed {seed}, {step}: {error:?}"),
            }
            applied[kind] += 1;

            let case = format!("seed {seed}, {step}");
            let after = iterations(&editor.order);
            let created = Vec::from_iter(after.keys().copied().filter(|id| !before.contains_key(id)));
            assert!(created.iter().all(|id| id.source == first.source && !used_ids.contains(id)), "{case}");
            let changed = |change: &dyn Fn(StmtId, &Aff) -> Aff| {
                before[&first].iter().map(|(&statement, value)| (statement, change(statement, value))).collect()
            };
            let mut expected = before.clone();
            match &step {
                Step::Interchange(..) => {}
                Step::Reverse(_) => _ = expected.insert(first, changed(&|_, value| -value)),
                Step::Skew(..) => {
                    expected.insert(first, changed(&|statement, value| value + &before[&second][&statement] * 2));
                }
                Step::Shift(name, _) => {
                    let moves =
                        |id: StmtId| name.statement.as_ref().is_none_or(|name| *name == scop.statements[id].name);
                    expected.insert(first, changed(&|statement, value| value + if moves(statement) { 3 } else { 0 }));
                }
                Step::Tile(..) => _ = expected.insert(created[0], changed(&|_, value| value.floor_div(&4.into()))),
                Step::Fuse(..) => {
                    let absorbed = expected.remove(&second).unwrap();
                    expected.get_mut(&first).unwrap().extend(absorbed);
                }
                Step::Distribute(..) => {
                    assert!(!created.is_empty(), "{case}");
                    for id in &created {
                        assert!(editor.order.position(first) < editor.order.position(*id), "{case}");
                        let old = expected.get_mut(&first).unwrap();
                        let moved = after[id].keys().map(|statement| old.remove_entry(statement).unwrap()).collect();
                        expected.insert(*id, moved);
                    }
                }
                _ => unreachable!(),
            }
            assert_eq!(after, expected, "{case}");

            let whole = editor.schedule();
            let ids = Vec::from_iter(whole.preorder().flat_map(|(_, node)| node.members()).map(|member| member.id));
            assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len(), "{case}: two loops share an id");
            used_ids.extend(ids);
        }
    }
    assert!(applied.iter().all(|&count| count >= 10), "each kind of step must be exercised: {applied:?}");
}

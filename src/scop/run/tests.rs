use index_vec::{IndexSlice, index_vec};
use presburger::{Bindings, Set};

use super::*;
use crate::budget;
use crate::scop::{Scop, StmtId};

type Instance = (StmtId, Vec<i64>);

fn scop(text: &str) -> Scop {
    crate::read::read(text).scops.remove(0)
}

fn with_n(n: i64) -> Bindings {
    Bindings::from([("N".into(), n.into())])
}

fn listed(sets: &IndexSlice<StmtId, [Set]>) -> Vec<Instance> {
    let points = |(statement, set): (StmtId, &Set)| {
        set.points_i64(usize::MAX).unwrap().into_iter().map(move |point| (statement, point))
    };
    sets.iter_enumerated().flat_map(points).collect()
}

fn sorted(instances: &[Instance]) -> Vec<Instance> {
    let mut instances = instances.to_vec();
    instances.sort();
    instances
}

const SKEWED_TILES: &str = r#"
domain: "[N] -> { S[i, j] : 0 <= j <= i < N and (i + j) mod 3 > 0; T[i] : 0 <= i < N }"
child:
  schedule: "[N] -> [{ S[i, j] -> [floor(i/4)]; T[i] -> [floor(i/2)] }, { S[i, j] -> [-floor((i + j)/3)]; T[i] -> [-1] }]"
"#;

#[test]
fn steps_follow_the_times_and_then_the_statements_and_iterators() {
    let scop = scop(SKEWED_TILES);
    let position = |name| scop.statement_id(name).unwrap();
    let mut timed = Vec::new();
    for i in 0..9 {
        timed.extend(
            (0..=i).filter(|j| (i + j) % 3 > 0).map(|j| ([i / 4, -((i + j) / 3)], (position("S"), vec![i, j]))),
        );
        timed.push(([i / 2, -1], (position("T"), vec![i])));
    }
    timed.sort();
    let expected = Vec::from_iter(timed.into_iter().map(|(_, instance)| instance));
    let run = Timetable::new(&scop).unwrap().run(&with_n(9), &index_vec![true; 2]).unwrap().unwrap();
    assert_eq!(run.len(), expected.len() as u64);
    let mut instances = run.instances().unwrap();
    for (step, (statement, point)) in expected.iter().enumerate() {
        assert_eq!(instances.next_instance().unwrap(), Some((*statement, &point[..])));
        assert_eq!(run.rank(*statement, point).unwrap(), Some(step as u64));
        let moment = run.moment(step as u64).unwrap();
        assert_eq!(listed(&moment.current), expected[step..=step]);
        assert_eq!(listed(&moment.done), sorted(&expected[..step]));
    }
    assert_eq!(instances.next_instance().unwrap(), None);
    assert_eq!(listed(&run.moment(run.len()).unwrap().done), sorted(&expected));
    assert_eq!(run.rank(position("S"), &[3, 0]).unwrap(), None);
}

#[test]
fn a_step_deep_in_a_tiled_run_is_found_without_listing() {
    let scop = scop(
        r#"
domain: "[N] -> { S[i, j, k] : 0 <= i, j, k < N }"
child:
  schedule: "[{ S[i, j, k] -> [floor(i/10)] }, { S[i, j, k] -> [floor(j/10)] }, { S[i, j, k] -> [floor(k/10)] }]"
"#,
    );
    let run = Timetable::new(&scop).unwrap().run(&with_n(1000), &index_vec![true]).unwrap().unwrap();
    assert_eq!(run.len(), 1_000_000_000);
    // The first six digits of the step count the tiles, two for each loop, and the last three count within the tile.
    let step = 987_654_321;
    budget::within(100_000, || {
        assert_eq!(listed(&run.moment(step).unwrap().current), [(StmtId::new(0), vec![983, 762, 541])]);
        assert_eq!(run.rank(StmtId::new(0), &[983, 762, 541]).unwrap(), Some(step));
    });
}

#[test]
fn a_parallel_loop_runs_its_iterations_in_lock_step() {
    let scop = scop("for (i = 0; i < N; i++) { s[i] = 0; for (j = 0; j < i; j++) s[i] += A[i][j]; }");
    let tree = scop.schedule.as_ref().unwrap();
    let outer = tree.preorder().find_map(|(_, node)| node.members().first()).unwrap().id;
    let run =
        Timetable::new(&scop).unwrap().parallel_run(&with_n(3), &index_vec![true; 2], tree, &[outer]).unwrap().unwrap();
    let fronts = Vec::from_iter((0..run.len()).map(|step| listed(&run.moment(step).unwrap().current)));
    let starts = vec![(StmtId::new(0), vec![0]), (StmtId::new(0), vec![1]), (StmtId::new(0), vec![2])];
    assert_eq!(
        fronts,
        [starts, vec![(StmtId::new(1), vec![1, 0]), (StmtId::new(1), vec![2, 0])], vec![(StmtId::new(1), vec![2, 1])]]
    );
}

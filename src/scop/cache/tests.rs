use std::rc::Rc;

use index_vec::index_vec;
use presburger::Bindings;

use super::geometry::Wishes;
use super::*;
use crate::scop::memory::references;
use crate::scop::run::Timetable;

/// Returns the name, accesses and misses of each simulated array, and the names of the arrays that were left out.
fn simulate(text: &str, n: i64, wishes: Wishes) -> (Vec<(String, u64, u64)>, Vec<String>) {
    let (scop, values) = (crate::read::read(text).scops.remove(0), Bindings::from([("N".into(), n.into())]));
    let shown = index_vec![true; scop.statements.len()];
    let addresses = Addresses::new(&scop, &values, &references(&scop, &values, &shown).unwrap(), wishes).unwrap();
    let left_out = addresses.left_out.iter().map(|&array| scop.arrays[array].display_name()).collect();
    let run = Timetable::new(&scop).unwrap().run(&values, &shown).unwrap().unwrap();
    let mut simulation = Simulation::new(Rc::new(addresses), &run).unwrap();
    simulation.run_until(u64::MAX, &|_| {}).unwrap();
    let tallies = scop.arrays.iter().zip(simulation.tallies).filter(|(_, tally)| tally.accesses > 0);
    (tallies.map(|(array, tally)| (array.display_name(), tally.accesses, tally.misses)).collect(), left_out)
}

#[test]
fn the_misses_are_those_of_a_naive_model_of_the_program() {
    let text = "void f(int N, float B[2 * N], double A[N][N]) {
      for (int i = 0; i < N; i++) for (int j = i; j >= 0; j--) A[j][i] = B[i + j / 3] * A[i][j]; }";
    let n = 11;
    for (line, capacity, ways) in [(16, 128, 1), (32, 256, 2), (32, 512, 16), (64, 512, 4)] {
        let mut sets: Vec<Vec<i64>> = vec![Vec::new(); (capacity / line / ways) as usize];
        let mut expected = [("B".to_owned(), 0, 0), ("A".to_owned(), 0, 0)];
        let start_of_a = (4 * 2 * n + line - 1) / line * line;
        for (i, j) in (0..n).flat_map(|i| (0..=i).rev().map(move |j| (i, j))) {
            let element = |row, column| (1, start_of_a + 8 * (row * n + column));
            for (array, address) in [(0, 4 * (i + j / 3)), element(i, j), element(j, i)] {
                let set = &mut sets[(address / line % (capacity / line / ways)) as usize];
                expected[array].1 += 1;
                expected[array].2 += u64::from(!set.contains(&(address / line)));
                set.retain(|&other| other != address / line);
                set.insert(0, address / line);
                set.truncate(ways as usize);
            }
        }
        assert_eq!(simulate(text, n, [line, capacity, ways].map(|value| Some(value as u32))).0, expected);
    }
}

#[test]
fn the_members_of_a_struct_share_its_line() {
    let (tallies, _) = simulate("for (i = 0; i < N; i++) p[i].y = p[i].x;", 8, [Some(32), None, None]);
    assert!(tallies.contains(&("p.x".into(), 8, 4)) && tallies.contains(&("p.y".into(), 8, 0)), "{tallies:?}");
}

#[test]
fn scalars_and_subscripts_from_data_are_not_simulated() {
    let simulated = simulate("for (i = 0; i < N; i++) s += H[B[i]];", 8, [None; 3]);
    assert_eq!(simulated, (vec![("B".into(), 8, 2)], vec!["H".into()]));
}

#[test]
fn whole_loops_have_the_misses_of_one_instance_after_another() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let mut pick = || rng.choice(["i", "j", "k", "k", "N - 1 - k", "0", "k / 2", "2 * j"]).unwrap();
        let mut element = |array: &str| format!("{array}[{}][{}]", pick(), pick());
        let (first, second) = (format!("{} += {} * {};", element("C"), element("A"), element("B")), element("A"));
        let after =
            rng.choice([String::new(), String::new(), format!("for (k = i; k < N; k++) {second} = 0;")]).unwrap();
        let text =
            format!("for (i = 0; i < 3; i++) for (j = 0; j < N; j++) {{ for (k = 0; k < N; k++) {first} {after} }}");
        let (scop, values) = (
            crate::read::read(&text).scops.remove(0),
            Bindings::from([("N".into(), rng.choice([16, 19]).unwrap().into())]),
        );
        let (shown, wishes) =
            (index_vec![true; scop.statements.len()], [5..8, 7..12, 0..5].map(|it| Some(1 << rng.u32(it))));
        let addresses =
            Rc::new(Addresses::new(&scop, &values, &references(&scop, &values, &shown).unwrap(), wishes).unwrap());
        let run = Timetable::new(&scop).unwrap().run(&values, &shown).unwrap().unwrap();
        let [mut whole, mut single] = [(); 2].map(|()| Simulation::new(addresses.clone(), &run).unwrap());
        for end in [rng.u64(1..run.len()), run.len()] {
            whole.run_until(end, &|_| {}).unwrap();
            (1..=end).for_each(|step| single.run_until(step, &|_| {}).unwrap());
            assert_eq!((&whole.tallies, &whole.latest), (&single.tallies, &single.latest), "{text} with {wishes:?}");
        }
    }
}

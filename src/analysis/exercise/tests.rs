use fastrand::Rng;
use itertools::Itertools;

use super::{Mistake, Outcome, Task, mark, solution, subject, suitable_tasks};
use crate::analysis::passes::{Version, drawn_version};
use crate::analysis::tests::programs::Program;
use crate::analysis::tests::session;
use crate::cfg::text::short_name;
use crate::explain;
use crate::session::Session;

const SWEEP: &str = "for (int i = 1; i < N; i++) for (int j = 1; j < N; j++) S: A[i][j] = A[i-1][j] + A[i][j-1];";
const GRAPH: &str = "B1: x = a + b\nif x > 0 goto B4\nB2: y = a * 2\nif y > b goto B5\nB3: x = y - 1\nB4: z = x + a\ngoto B6\nB5: z = y\nB6: return z\n";

fn outcome(session: &Session, task: &str, answer: &str) -> Outcome {
    mark(session, &Task::parse(task).unwrap(), &Version::default(), Default::default(), answer).unwrap()
}

/// Each case is the steps, the task, the answer, and how the mark starts.
fn check(text: &str, cases: &[(&str, &str, &str, &str)]) {
    for (steps, task, answer, expected) in cases {
        let outcome = outcome(&session(text, steps), task, answer);
        let grade = match outcome {
            Outcome::Right | Outcome::Equivalent(_) => "right",
            Outcome::Wrong(_) => "wrong",
            Outcome::Unreadable(_) => "unread",
        };
        let said = format!("{grade}: {}", explain::exercise::feedback(&outcome, answer));
        assert!(said.starts_with(expected), "{task} with {steps}{answer} gives {said}");
    }
}

#[test]
fn a_goal_needs_legal_steps_and_a_loop_that_really_repeats() {
    check(
        SWEEP,
        &[
            (
                "",
                "parallel-inner",
                "",
                "wrong: Loop j carries a dependence that nothing removes: S(1, 1) writes A[1][1], which S(1, 2)",
            ),
            ("skew j i; interchange i j", "parallel-inner", "", "right"),
            ("skew j i; interchange i j", "parallel-outer", "", "wrong: Loop j carries"),
            ("tile j 1", "parallel-inner", "", "wrong: Loop j_tile carries"),
            ("reverse j", "tileable", "", "wrong: The steps are illegal"),
            ("skew j i -1", "tileable", "", "wrong: Loops i and j cannot be tiled"),
            ("", "misses 2", "", "wrong: There are"),
            ("", "misses 100000", "", "right"),
        ],
    );
    check(
        "for (int i = 1; i < 9; i++) A[i] = A[i-1];",
        &[("tile i 100", "parallel-outer", "", "wrong: Loop i carries")],
    );
    check(
        "for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) s += A[j][i];",
        &[("reassociate; interchange i j", "tileable", "", "wrong")],
    );
}

#[test]
fn vectors_must_cover_all_pairs_and_be_exact() {
    check(
        SWEEP,
        &[
            ("", "distances", "(0,1), (1, 0)", "right"),
            ("", "distances", "[1 0]; [=, 1]", "right"),
            (
                "",
                "distances",
                "(1, 0)",
                "wrong: No vector of yours is that of this pair: S(1, 1) writes A[1][1], which S(1, 2)",
            ),
            ("", "distances", "(1, 0) (0, 1) (1, −1)", "wrong: S(1, 2) and S(2, 1) lie (1, -1) apart"),
            ("", "distances", "(-1, 0) (0, -1)", "wrong: No instance runs (-1, 0) after another"),
            ("", "distances", "(*, *)", "wrong: (*, *) allows more"),
            ("", "distances", "(1, x)", "unread: “1, x” is not a vector"),
            ("", "distances anti", "none", "right"),
            ("", "distances anti", "", "unread"),
            ("skew j i", "distances", "(1,1) (0,1)", "right"),
        ],
    );
    let cases =
        [("", "distances", "(1) (2)", "right"), ("", "distances", "+", "right"), ("", "distances", "1", "wrong")];
    check("for (int i = 2; i < N; i++) A[i] = A[i-1] + A[i-2];", &cases);
}

#[test]
fn a_wrong_verdict_or_count_gets_its_example() {
    check(
        "for (int i = 0; i < 3; i++) for (int j = 0; j <= i; j++) S: y[i] += x[j];",
        &[
            ("", "verdict i", "Parallel", "right"),
            ("", "verdict i", "sequential", "wrong: Look for an arrow"),
            ("", "verdict S.j", "parallel", "wrong: Loop j carries a dependence: S(1, 0)"),
            ("", "verdict j", "", "unread"),
            ("", "instances", "6", "right"),
            ("", "instances S", "3", "wrong: There are more: after 3 instances, S(2, 0) has yet to run."),
            ("", "instances", "9", "wrong: There are fewer than 9: the domain ends with S(2, 2)."),
        ],
    );
}

#[test]
fn a_wrong_claim_about_a_graph_gets_a_path() {
    check(
        GRAPH,
        &[
            ("", "dominators B3", "b2 B1", "right"),
            ("", "dominators B3", "{B1, B2, B3}", "right"),
            ("", "dominators B4", "B1, B3", "wrong: The path B1 → B4 gets there without passing B3."),
            ("", "dominators B3", "B1", "wrong: The path B1 → B2 → B3 passes B2"),
            ("", "dominators B3", "B9", "unread: There is no block B9"),
            ("", "live-in B2", "a b", "right"),
            (
                "",
                "live-in B2",
                "a, b, x",
                "wrong: No path reads the present value of x. Along B2 → B3, for example, it is assigned first.",
            ),
            ("", "live-out B2", "y", "wrong: a is missing: along B2 → B3 → B4 it is read"),
            ("", "live-out B6", "none", "right"),
        ],
    );
}

#[test]
fn a_rewrite_must_compute_the_same_and_do_what_was_asked() {
    let plain = "for (int i = 0; i < N; i++) for (int j = 1; j < N; j++) A[j][i] = A[j-1][i];";
    let swapped = "for (int j = 1; j < N; j++) for (int i = 0; i < N; i++) A[j][i] = A[j-1][i];";
    check(
        plain,
        &[
            ("", "rewrite", plain, "unread: This is still a copy"),
            ("", "rewrite", "for (", "unread: Line 1"),
            ("", "rewrite", swapped, "right: The same at these sizes: N = 1, 2, 3"),
            ("", "rewrite", &swapped.replace("i < N", "i < N - 1"), "wrong: Different: A[1][4] at N = 5."),
            ("", "rewrite parallel-inner", swapped, "right"),
            ("", "rewrite parallel-outer", swapped, "wrong: Loop j carries"),
            ("", "rewrite interchange i j", swapped, "right"),
            ("", "rewrite tile j 32", swapped, "wrong: The results agree, but not the order. Write number 2 at N = 5"),
        ],
    );
}

#[test]
fn the_tasks_on_offer_are_those_that_the_steps_solve() {
    let tasks = suitable_tasks(&session(SWEEP, "skew j i; interchange i j"), &Version::default(), Default::default());
    let texts = tasks.iter().map(ToString::to_string).collect_vec();
    assert_eq!(texts[0], "parallel-inner");
    assert!(
        texts.contains(&"rewrite skew j i; interchange i j".into()) && !texts.contains(&"tileable".into()),
        "{texts:?}"
    );
    assert_eq!(texts.iter().map(|text| Task::parse(text).unwrap()).collect_vec(), tasks);
}

#[test]
fn every_solution_is_marked_right_and_every_path_is_one_of_the_graph() {
    let (version, mut marked) = (Version::default(), 0);
    for seed in 0..25 {
        let session = session(&Program::random(&mut Rng::with_seed(seed)).text(), "");
        for task in suitable_tasks(&session, &version, Default::default()) {
            subject(&session, &task, &version, Default::default()).unwrap();
            let Some(answer) = solution(&session, &task, &version).unwrap() else { continue };
            assert!(
                matches!(outcome(&session, &task.to_string(), &answer), Outcome::Right),
                "seed {seed}: {task} is {answer}"
            );
            marked += 1;
            let Task::Dominators(block) = &task else { continue };
            let cfg = drawn_version(&session, &version).unwrap();
            for other in cfg.blocks.iter().map(short_name).filter(|name| !answer.split(", ").contains(&name.as_str())) {
                let Outcome::Wrong(mistake) = outcome(&session, &task.to_string(), &format!("{answer}, {other}"))
                else {
                    panic!()
                };
                let Mistake::NoDominator { path, .. } = *mistake else { panic!("seed {seed}: {task}") };
                assert!(path.blocks[0].0 == cfg.entry && path.blocks.last().unwrap().1 == *block);
                assert!(path.blocks.iter().all(|(_, name)| *name != other));
                assert!(path.edges.iter().zip(&path.blocks).all(|(&edge, (from, _))| cfg.edges[edge].from == *from));
            }
        }
    }
    assert!(marked > 200, "{marked}");
}

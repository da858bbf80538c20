//! `points`, `order`, and the pictures of a run.

use serde_json::json;

use crate::{answer, json, run};

const TRIANGLE: &str = "for (i = 0; i < N; i++) { for (j = i; j >= 0; j--) S: A[i] += B[j]; T: C[i] = A[i]; }";

#[test]
fn points_counts_the_instances_behind_each_point() {
    let points = json(&["points", "-", "--statement", "S", "--axes", "j", "-p", "N=3"], TRIANGLE);
    assert_eq!(points["points"], json!([[0, 3], [1, 2], [2, 1]]));
    let endless = json(&["points", "-", "--axes", "0"], "{ [i, j] : 0 <= i < 2 and j >= 0 }");
    assert_eq!(endless["points"], json!([[0, null], [1, null]]));
}

#[test]
fn points_says_what_it_cannot_project() {
    let cases: [(&[&str], i32, &str); 5] = [
        (&[], 1, "S and T"),
        (&["--statement", "S", "--axes", "k"], 1, "(i, j)"),
        (&["--statement", "S", "--axes", "i,0"], 1, "twice"),
        (&["--statement", "S", "-p", "N=1000000"], 1, "500,000,500,000 points"),
        (&["--axes", "0,1,2,3"], 2, "one to three"),
    ];
    for (flags, code, message) in cases {
        let outcome = run(&[&["points", "-"], flags].concat(), TRIANGLE);
        assert!(outcome.code == code && outcome.stderr.contains(message), "{flags:?}: {}", outcome.stderr);
    }
}

#[test]
fn order_lists_the_instances_as_they_run() {
    let order = json(&["order", "-", "-p", "N=2"], TRIANGLE);
    assert_eq!(order["instances"], json!([["S", 0, 0], ["T", 0], ["S", 1, 1], ["S", 1, 0], ["T", 1]]));
    let reversed = answer(&["order", "-", "-p", "N=2", "--script", "reverse i"], TRIANGLE);
    assert_eq!(reversed, "S(1, 1)\nS(1, 0)\nT(1)\nS(0, 0)\nT(0)\n");
}

#[test]
fn order_writes_coordinates_beyond_machine_integers_in_full() {
    let order = answer(&["order", "-", "--json"], "{ S[i] : 2^70 <= i <= 2^70 + 1; T[-1] }");
    assert_eq!(order, "{\"instances\":[[\"S\",1180591620717411303424],[\"S\",1180591620717411303425],[\"T\",-1]]}\n");
}

#[test]
fn an_endless_run_is_refused() {
    let outcome = run(&["order", "-"], "{ [i] : i >= 0 }");
    assert!(outcome.code == 1 && outcome.stderr.contains("infinitely many"), "{}", outcome.stderr);
}

#[test]
fn draw_shows_memory_at_a_step_and_animates_the_run() {
    let memory = answer(&["draw", "-", "--view", "memory", "--step", "4", "-p", "N=2"], TRIANGLE);
    assert!(memory.contains("S(1, 0): writes A[1]; reads B[0], A[1]"), "{memory}");
    let animation = answer(&["draw", "-", "--format", "animated-svg", "-p", "N=2"], TRIANGLE);
    assert!(animation.contains("<animate ") && animation.contains("tick 5 of 5: T(1)"), "{animation}");
}

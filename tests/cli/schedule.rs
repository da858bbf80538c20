//! `deps`, `check`, `transform` and the schedule's picture.

use serde_json::json;

use super::{answer, file, json, run};

const SWEEP: &str = "for (i = 1; i < N; i++) for (j = 1; j < N; j++) S: A[i][j] = A[i-1][j] + A[i][j-1];";
const TREE: &str = r#"{ domain: "{ S[i] : 0 <= i < 4 }", child: { schedule: "[{ S[i] -> [(i)] }]" } }"#;

#[test]
fn deps_gives_relations_verdicts_and_distances() {
    let deps = json(&["deps", "-", "--full"], SWEEP);
    assert_eq!((&deps["parallel"], &deps["waw"]), (&json!([[false], [false]]), &json!("{ }")));
    assert_eq!(deps["loops"][0]["pair"]["sink"], json!(["S", 2, 1]));
    assert_eq!(deps["loops"][0]["tileable"], json!([["i", "j"]]));
    assert_eq!(deps["dependences"][1]["distance"], "(1, 0)");
    let wavefront = json(&["deps", "-", "--script", "skew j i; interchange i j"], SWEEP);
    assert_eq!(wavefront["parallel"], json!([[false], [true]]));
    assert!(answer(&["deps", "-"], SWEEP).contains("flow  S -> S on A, distance (0, 1), direction (=, <)"));
}

#[test]
fn check_answers_illegal_with_a_pair_and_success() {
    let reversed = file("reversed.isl", "{ S[i, j] -> [i, -j] }");
    let checked = json(&["check", "-", "-p", "N=4", "--schedule", &reversed], SWEEP);
    let expected = json!({
        "kind": "raw", "source": ["S", 1, 1], "sink": ["S", 1, 2], "parameters": { "N": 4 },
        "element": "A[1][1]", "may": false,
    });
    assert_eq!((&checked["legal"], &checked["violation"]), (&json!(false), &expected));
    assert_eq!(run(&["check", "-"], SWEEP).code, 2);
}

#[test]
fn a_transformed_schedule_can_be_pasted_back() {
    let transformed = json(&["transform", "-", "--suggest", "parallel"], SWEEP);
    assert_eq!(transformed["steps"], json!(["skew j i", "interchange i j"]));
    let schedule = file("wavefront.yaml", transformed["schedule"].as_str().unwrap());
    assert_eq!(json(&["check", "-", "--schedule", &schedule], SWEEP)["legal"], true);
    assert_eq!(json(&["deps", "-", "--schedule", &schedule], SWEEP)["parallel"], json!([[false], [true]]));
}

#[test]
fn a_faulty_step_is_refused_with_its_place() {
    let outcome = run(&["transform", "-", "--script", &file("faulty.steps", "reverse i\ntile k 4\n")], SWEEP);
    assert_eq!(outcome.code, 1);
    assert!(outcome.stderr.contains("faulty.steps:2:6: error: there is no loop `k`"), "{}", outcome.stderr);
}

#[test]
fn a_bare_tree_is_transformed_and_drawn_but_not_judged() {
    assert!(json(&["transform", "-", "--script", "reverse i"], TREE)["legal"].is_null());
    assert_eq!(run(&["deps", "-"], TREE).code, 1);
    let picture = answer(&["draw", "-", "--view", "schedule"], TREE);
    assert!(picture.contains("for i") && picture.contains("4×"), "{picture}");
}

//! `count`, and the pictures that `draw` chooses.

use super::{answer, json, run};

const TRIANGLE: &str = "for (i = 0; i < n; i++) for (j = 0; j <= i; j++) S: y[i] += L[i][j];";

#[test]
fn counts_are_formulas_for_people_and_for_isl() {
    let text = answer(&["count", "-"], TRIANGLE);
    assert!(text.contains("S  n(n + 1)/2") && text.contains("y  n\n") && text.ends_with("work ≈ n²/2\n"), "{text}");
    let count = json(&["count", "-"], TRIANGLE)["statements"][0]["count"].clone();
    assert_eq!(count, "[n] -> { 1/2 * n^2 + 1/2 * n : n >= 1 }");
    assert!(json(&["count", "-"], "{ S[i] : i >= 0 }")["statements"][0]["count"].is_null());
}

#[test]
fn a_large_bound_is_drawn_small_unless_a_flag_refers_to_the_program_as_written() {
    let text = "for (i = 1; i <= 500; i++) S: A[i] = A[i - 1];";
    let is_scaled = |flags: &[&str]| answer(&[&["draw", "-"], flags].concat(), text).contains("in place of 500");
    assert_eq!([&[][..], &["--as-written"], &["--instance", "S(400)"]].map(is_scaled), [true, false, false]);
    assert_eq!(json(&["count", "-"], text)["statements"][0]["count"], "{ 500 }");
}

#[test]
fn the_dependence_graph_is_drawn_with_its_filters() {
    let draw = |flags: &[&str]| answer(&[&["draw", "-", "--view", "dependences"], flags].concat(), TRIANGLE);
    assert!(draw(&[]).contains("output y (0,+) level 2"));
    assert!(!draw(&["--arrows", "raw"]).contains("output") && !draw(&["--level", "1"]).contains("true y"));
    assert_eq!(run(&["draw", "-", "--level", "0"], TRIANGLE).code, 2);
}

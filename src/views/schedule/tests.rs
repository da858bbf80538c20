//! The rows of the outline.

use super::figure::Outline;
use super::folding::{Fold, visible_rows};
use crate::analysis::model::source_scop;
use crate::analysis::schedule::{flat_schedule, instances_under};
use crate::analysis::tests::{SCALED_PRODUCT, WITH_COUNTERS, document, session};
use crate::document::Document;
use crate::scene::Figure;
use crate::scene::target::Target;
use crate::session::Session;

const EVERY_KIND: &str = r#"{ domain: "{ G[i] : 0 <= i < 4 }", child: { context: "{ [] }", child: {
    schedule: "[{ G[i] -> [(i)] }]", permutable: 1, child: { mark: "kernel", child: { guard: "{ [i] : i > 0 }", child: {
    extension: "{ [i] -> E[i] }", child: { sequence: [ { filter: "{ E[i] }" }, { filter: "{ G[i] }", child: {
    contraction: "{ S[i] -> G[i]; T[i] -> G[i] }", expansion: "{ G[i] -> S[i]; G[i] -> T[i] }", child: {
    set: [ { filter: "{ S[i] }" }, { filter: "{ T[i] }" } ] } } } ] } } } } } } }"#;

fn outline(document: &Document) -> Outline {
    super::compute::figure(&Session::new(document), &document.view.schedule, &document.focus()).unwrap()
}

fn lines(document: &Document) -> Vec<String> {
    outline(document).description().lines().map(str::to_owned).collect()
}

#[test]
fn it_reads_like_the_loops() {
    let text = "for (int i = N - 1; i >= 0; i--) for (int j = 0; j <= i; j++) {
        S: A[i][j] = 0; if (i == j) T: d[i] = 1; }";
    let mut document = document(text, "");
    document.parameters.insert("N".into(), 100);
    let expected = [
        "for i  0 ≤ i < N, downwards  [tileable]  [parallel]",
        "  for j  0 ≤ j ≤ i  [parallel]",
        "    S  A[i][j] = 0;  N(N + 1)/2  5,050×",
        "    T  d[i] = 1;  if j = i  N  100×",
        "work: ≈ N²/2",
        "elements of A: N(N + 1)/2",
        "elements of d: N",
    ];
    assert_eq!(lines(&document), expected);
    document.steps = "reverse i\nskew j i 2\nshift T.j 1".into();
    assert_eq!(lines(&document)[1], "  for j  over 2i + j (S), 2i + j + 1 (T)  [parallel]");
}

#[test]
fn branches_that_fill_a_loop_leave_its_range_whole() {
    let text = "for (int r = 0; r < n; r++) for (int c = 0; c < n; c++)
        if (c > r) U[r][c] = 1; else if (c < r) L[r][c] = 2; else D[r] = 3;";
    assert_eq!(lines(&document(text, ""))[1], "  for c  0 ≤ c < n  [parallel]");
}

#[test]
fn bookkeeping_is_hidden_until_asked_for_and_rows_fold() {
    let mut document = document(WITH_COUNTERS, "");
    assert_eq!(outline(&document).rows.len(), 3);
    document.view.bookkeeping = true;
    assert_eq!(outline(&document).rows.len(), 6);
    document.view.schedule.folded = vec![Target::Node { path: vec![0, 0, 0], member: Some(0) }];
    assert_eq!(outline(&document).rows.len(), 2);
}

#[test]
fn every_kind_of_node_has_its_own_look() {
    let mut document = document(EVERY_KIND, "");
    let labels = |document: &Document| Vec::from_iter(outline(document).rows.into_iter().map(|row| row.label()));
    assert_eq!(labels(&document), ["for c0", "mark", "if", "add", "E", "expand", "in any order", "S", "T"]);
    document.view.schedule.isl = true;
    let rows = outline(&document).rows;
    let icons = std::collections::BTreeSet::from_iter(rows.iter().map(|row| row.look.strokes()));
    assert_eq!(icons.len(), 13, "eleven kinds of node, a loop and a statement");
}

#[test]
fn a_node_stands_for_the_instances_that_reach_it() {
    let session = session(SCALED_PRODUCT, "");
    let (scop, order) = (source_scop(&session).unwrap(), flat_schedule(&session).unwrap());
    let inner = order.loops.values().find(|found| found.name == "k").unwrap();
    let under = instances_under(&session, &inner.path).unwrap();
    assert!(under[0].is_empty() && under[1].is_equal(&scop.statements[1].domain).unwrap());
}

#[test]
fn a_visible_row_knows_its_parent_and_whether_it_is_open() {
    let rows = outline(&document(SCALED_PRODUCT, "")).rows;
    let visible = visible_rows(&rows, &[rows[1].target.clone()]);
    let summary = Vec::from_iter(visible.iter().map(|each| (each.row.name.as_str(), each.fold, each.parent)));
    let (open, closed, leaf) = (Fold::Open, Fold::Closed, Fold::Leaf);
    let expected =
        [("i", open, None), ("j", closed, Some(0)), ("k", open, Some(0)), ("j", open, Some(2)), ("T", leaf, Some(3))];
    assert_eq!(summary, expected);
}

#[test]
fn conditions_of_tiny_sizes_appear_only_at_those_sizes() {
    let mut document = document("for (i = 0; i < N; i++) { S: A[i] = 0; if (N > 2) T: B[i] = 1; }", "");
    assert_eq!(lines(&document)[2], "  T  B[i] = 1;  N  8×");
    document.parameters.insert("N".into(), 2);
    assert_eq!(lines(&document)[2], "  T  B[i] = 1;  if N ≥ 3  0×");
}

#[test]
fn a_run_of_statements_outside_loops_is_one_row_until_it_is_opened() {
    let mut document = document("a = 1; b = 2; c = 3; d = 4; for (i = 0; i < N; i++) A[i] = 0;", "");
    assert_eq!(lines(&document)[0], "S_0 to S_3  4 statements outside loops");
    document.view.schedule.folded = vec![outline(&document).rows[0].target.clone()];
    assert_eq!(outline(&document).rows.len(), 7);
}

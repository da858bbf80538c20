//! Verdicts, legality and suggestions on well-known loops.

use itertools::Itertools;

use super::{GAUSS_SEIDEL, SCALED_PRODUCT, document, legality_badge, session};
use crate::analysis::dependences::{legality, required_storage};
use crate::analysis::legality::violation;
use crate::analysis::parallelism::{loop_verdicts, verdicts};
use crate::analysis::suggestions::suggest;
use crate::explain;
use crate::report::dependences::vectors;
use crate::scop::deps::DependenceKind;
use crate::scop::steps::Goal;
use crate::session::{Refusal, Session};

const ROWS: &str = "for (int k = 0; k < N; k++) for (int i = k + 1; i < N; i++) {
    double f = A[i][k] / A[k][k];
    for (int j = k; j < N; j++) A[i][j] -= f * A[k][j];
}";
const JACOBI_1D: &str = "for (int t = 0; t < T; t++) {
    for (int i = 1; i < N; i++) S: B[i] = A[i - 1] + A[i] + A[i + 1];
    for (int i = 1; i < N; i++) U: A[i] = B[i - 1] + B[i] + B[i + 1];
}";
const JACOBI_2D: &str = "for (int t = 0; t < T; t++) {
    for (int i = 1; i < N; i++) for (int j = 1; j < N; j++) S: B[i][j] = A[i-1][j] + A[i+1][j] + A[i][j-1] + A[i][j+1];
    for (int i = 1; i < N; i++) for (int j = 1; j < N; j++) U: A[i][j] = B[i-1][j] + B[i+1][j] + B[i][j-1] + B[i][j+1];
}";
const SEIDEL_2D: &str = "for (int t = 0; t < T; t++) for (int i = 1; i < N; i++) for (int j = 1; j < N; j++)
    A[i][j] = A[i-1][j-1] + A[i-1][j+1] + A[i][j-1] + A[i][j+1] + A[i+1][j-1] + A[i+1][j+1];";

fn badges(text: &str, steps: &str) -> Vec<String> {
    loop_verdicts(&session(text, steps))
        .unwrap()
        .iter()
        .map(|verdict| explain::loops::parallelism(verdict).text)
        .collect()
}

fn flow_distances(text: &str) -> Vec<String> {
    let lines = vectors(&session(text, "")).unwrap().into_iter();
    lines.filter(|line| line.kind == DependenceKind::Flow).map(|line| line.distance).collect()
}

#[test]
fn each_single_loop_gets_its_verdict() {
    for (body, expected) in [
        ("B[i] = A[i];", "parallel"),
        ("A[2 * i] = A[2 * i + 1];", "parallel"),
        ("A[i] = A[i + N];", "parallel"),
        ("A[i] = A[i + 1];", "sequential"),
        ("{ int t = A[i]; B[i] = t; }", "parallel"),
        ("{ t = A[i]; B[i] = t; }", "parallel once t is private"),
        ("{ B[i] = t; t = A[i]; }", "sequential"),
        ("{ if (i > 0) t = A[i]; B[i] = t; }", "sequential"),
        ("{ if (A[i] > 0) t = A[i]; B[i] = t; }", "may be sequential"),
        ("s = A[i];", "sequential"),
        ("s += A[i];", "reduction on s"),
        ("s = A[i] + s - B[i];", "reduction on s"),
        ("s = max(s, A[i]);", "reduction on s"),
        ("s = A[i] - s;", "sequential"),
        ("s = 2 * s + A[i];", "sequential"),
        ("s += s * A[i];", "sequential"),
        ("{ s += A[i]; B[i] = s; }", "sequential"),
        ("{ s += A[i]; s *= B[i]; }", "sequential"),
        ("H[K[i]]++;", "reduction on H"),
        ("H[K[i]] = H[L[i]] + 1;", "may be sequential"),
        ("p[i].x = p[i + 1].y;", "parallel"),
        ("p[i].x = p[i + 1].x;", "sequential"),
    ] {
        assert_eq!(badges(&format!("for (int i = 0; i < N; i++) {body}"), ""), [expected], "{body}");
    }
}

#[test]
fn a_sequential_loop_names_its_dependence_and_a_pair() {
    assert_eq!(flow_distances(GAUSS_SEIDEL), ["(0, 1)", "(1, 0)"]);
    let verdicts = loop_verdicts(&session(GAUSS_SEIDEL, "")).unwrap();
    assert_eq!(
        explain::loops::parallelism(&verdicts[0]).reason,
        "Loop i carries a flow dependence on A, at distance (1, 0): S(1, 1) writes A[1][1], which S(2, 1) then reads."
    );
    assert_eq!(verdicts[0].tiling.as_ref().unwrap().bands, [["i", "j"]]);
    assert_eq!(badges(GAUSS_SEIDEL, "skew j i; interchange i j"), ["sequential", "parallel"]);
}

#[test]
fn a_write_that_may_not_happen_hides_no_earlier_one() {
    let text = "for (int i = 0; i < N; i++) { S: x = 1; if (c[i]) T: x = 2; U: y[i] = x; }";
    let flows = vectors(&session(text, "")).unwrap().into_iter().filter(|line| line.kind == DependenceKind::Flow);
    let into_last = flows.filter(|line| line.sink == "U").map(|line| (line.source, line.may));
    assert_eq!(Vec::from_iter(into_last), [("S".into(), false), ("T".into(), true)]);
}

#[test]
fn an_illegal_step_is_shown_by_its_smallest_pair() {
    let verdict = legality_badge(&session(GAUSS_SEIDEL, "reverse j"));
    assert_eq!(verdict.text, "illegal");
    assert_eq!(verdict.reason, "S(1, 1) writes A[1][1], which S(1, 2) then reads; but now S(1, 2) runs first.");
}

#[test]
fn legality_holds_for_all_parameter_values() {
    let mut document = document("for (int i = 0; i < N; i++) S: A[i + 20] = A[i];", "reverse i");
    document.parameters.insert("N".into(), 5);
    let pair = violation(&Session::new(&document)).unwrap().unwrap();
    assert_eq!((pair.at_values_in_use, pair.parameters), (false, vec![("N".into(), 21)]));
}

#[test]
fn a_temporary_is_no_counterexample_and_is_expanded_only_if_need_be() {
    for (steps, copies) in [("reverse i", 0), ("distribute i", 1)] {
        let session = session(ROWS, steps);
        assert_eq!(legality_badge(&session).text, "legal, with a private f");
        assert!(!legality(&session).unwrap().is_strictly_legal());
        assert_eq!((violation(&session).unwrap(), required_storage(&session).unwrap().0.len()), (None, copies));
    }
    assert_eq!(violation(&session(ROWS, "reverse k")).unwrap().unwrap().element.chars().next(), Some('A'));
    assert_eq!(legality_badge(&session("for (int i = 0; i < N; i++) s = A[i];", "reverse i")).text, "illegal");
}

#[test]
fn a_declared_variable_is_local_only_to_the_loops_around_its_declaration() {
    let verdicts = verdicts(&session(ROWS, "")).unwrap();
    assert_eq!(Vec::from_iter(verdicts.values().map(|verdict| verdict.local.len())), [1, 1, 0]);
}

#[test]
fn the_searches_succeed_on_stencils_and_products() {
    for (text, goal, steps, message) in [
        (JACOBI_1D, Goal::Tileable, "shift U.i 1;fuse S.i U.i;skew i t 2", "Now tileable: t and i."),
        (JACOBI_1D, Goal::Parallel, "", "Already parallel: i. No steps were found that do better."),
        (
            JACOBI_2D,
            Goal::Tileable,
            "shift U.i 1;shift U.j 1;fuse S.i U.i;fuse S.j U.j;skew i t 2;skew j t 2",
            "Now tileable: t, i and j.",
        ),
        (SEIDEL_2D, Goal::Tileable, "skew i t;skew j t;skew j i", "Now tileable: t, i and j."),
        (SEIDEL_2D, Goal::Parallel, "skew i t;skew j t 2;skew j i 2;interchange t j", "Now parallel: i and t."),
        (SCALED_PRODUCT, Goal::Tileable, "distribute i", "Now tileable: i and j; i, k and j."),
        (SCALED_PRODUCT, Goal::Parallel, "interchange k T.j", "Now parallel: i and j."),
        (GAUSS_SEIDEL, Goal::Parallel, "skew j i;interchange i j", "Now parallel: i."),
        (
            "for (int i = 1; i < N; i++) A[i] = A[i - 1];",
            Goal::Parallel,
            "",
            "No steps were found that make loops of this nest parallel.",
        ),
    ] {
        let suggestion = suggest(&session(text, ""), None, goal).unwrap();
        assert_eq!(
            (&*suggestion.steps().iter().join(";"), &*explain::moves::suggestion(&suggestion)),
            (steps, message)
        );
    }
}

#[test]
fn tiles_get_a_wavefront_of_their_own() {
    let suggestion = suggest(&session(GAUSS_SEIDEL, "tile i 4 j 4"), None, Goal::Parallel);
    assert_eq!(suggestion.unwrap().steps().iter().join(";"), "skew j_tile i_tile;interchange i_tile j_tile");
}

#[test]
fn a_promise_of_independence_removes_dependences() {
    let plain = super::WITH_COUNTERS.replace("A[(i), (j)]", "A[(0), (j)]");
    let promised = format!("{plain}independences:\n- filter: '{{ S[i, j] -> S[k, l] : k > i }}'\n  local: '{{ }}'\n");
    assert_eq!(badges(&plain, ""), ["sequential", "parallel"]);
    assert_eq!(badges(&promised, ""), ["parallel", "parallel"]);
    assert_eq!(legality_badge(&session(&promised, "reverse i")).text, "legal");
}

#[test]
fn an_excerpt_has_no_dependences() {
    let excerpt = super::WITH_COUNTERS.replace("        write: 1\n", "").replace("        read: 0\n", "");
    let failure = loop_verdicts(&session(&excerpt, "")).unwrap_err();
    assert_eq!(failure, Refusal::AccessesPartial.into());
}

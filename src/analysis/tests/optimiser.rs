//! What the optimiser and the steps that it relies on do to well-known nests.

use itertools::Itertools;

use super::document;
use crate::analysis::legality::legality_verdict;
use crate::analysis::optimiser::optimised;
use crate::analysis::scaling::at_picture_size;
use crate::analysis::schedule::{flat_schedule, scheduled_scop};
use crate::analysis::suggestions::suggest;
use crate::explain;
use crate::scop::scheduler::{Fusion, Strategy};
use crate::scop::steps::{self, Goal};
use crate::session::Session;

const PRODUCT: &str =
    "for (i = 0; i < n; i++) for (j = 0; j < n; j++) for (k = 0; k < n; k++) S: C[i][j] += A[i][k] * B[k][j];";
const JACOBI: &str = "for (t = 0; t < m; t++) {
    for (i = 1; i < n; i++) S: B[i] = A[i - 1] + A[i + 1];
    for (i = 1; i < n; i++) T: A[i] = B[i - 1] + B[i + 1]; }";
const TWO_SWEEPS: &str = "for (i = 0; i < n; i++) S: A[i] = 0; for (i = 0; i < n; i++) T: B[i] = 1;";

fn session(text: &str, steps: &str) -> Session {
    Session::new(&document(text, steps))
}

fn script(text: &str, strategy: Strategy) -> String {
    optimised(&session(text, ""), strategy).unwrap().steps.iter().join("; ").split_whitespace().join(" ")
}

/// Each statement with its loops and what they run over.
fn loops(session: &Session) -> String {
    let (scop, order) = (scheduled_scop(session).unwrap(), flat_schedule(session).unwrap());
    let places = order.places.iter().filter(|place| !place.is_bookkeeping).map(|place| {
        let statement = &scop.statements[place.statement];
        let values = place.values.iter().map(|it| it.text(&statement.domain.dim_names(), presburger::Style::Isl));
        let mut loops = place.loops.iter().zip(values).map(|(id, value)| format!("{}={value}", order.loops[id].name));
        format!("{}: {}", statement.name, loops.join(", "))
    });
    places.collect_vec().join("; ")
}

#[test]
fn a_product_is_tiled_with_stride_one_innermost() {
    let steps = script(PRODUCT, Strategy::default());
    assert!(
        steps.starts_with("tile i") && steps.ends_with("interchange j k; jam i 4; jam k 4; vectorise j"),
        "{steps}"
    );
}

#[test]
fn nests_that_read_each_element_once_are_not_tiled() {
    let product = "for (i = 0; i < n; i++) for (j = 0; j < n; j++) y[i] += A[i][j] * x[j];";
    let paths = "for (k = 0; k < n; k++) for (i = 0; i < n; i++) for (j = 0; j < n; j++) P[i][j] = min(P[i][j], P[i][k] + P[k][j]);";
    for text in [product, paths] {
        assert!(!script(text, Strategy::default()).contains("tile"), "{text}");
    }
    let transpose = "for (i = 0; i < n; i++) for (j = 0; j < n; j++) B[j][i] = A[i][j];";
    assert!(script(transpose, Strategy::default()).contains("tile"));
}

#[test]
fn a_stencil_gets_skewed_tiles_in_wavefronts_or_diamonds() {
    let skewed = script(JACOBI, Strategy::default());
    assert!(
        skewed.starts_with("schedule S (t, 2t + i, 0), T (t, 2t + i + 1, 1); tile")
            && skewed.contains("skew t_tile i_tile"),
        "{skewed}"
    );
    let diamonds = script(JACOBI, Strategy { diamonds: true, ..Strategy::default() });
    assert!(diamonds.starts_with("schedule S (2t - i, 2t + i, 0), T (2t - i + 1, 2t + i + 1, 1); tile"), "{diamonds}");
}

#[test]
fn fusion_is_a_choice() {
    let with = |fusion| loops(&session(TWO_SWEEPS, &script(TWO_SWEEPS, Strategy { fusion, diamonds: false })));
    let count = |fusion| {
        flat_schedule(&session(TWO_SWEEPS, &script(TWO_SWEEPS, Strategy { fusion, diamonds: false })))
            .unwrap()
            .loops
            .len()
    };
    assert_eq!(with(Fusion::Max), "S: i=i; T: i=i");
    assert!(count(Fusion::Max) < count(Fusion::Smart));
}

#[test]
fn a_temporary_does_not_keep_a_sum_from_being_interchanged() {
    let text = "void f(int n, double A[n][n], double *y) {
        for (int i = 0; i < n; i++) { double s = 0; for (int j = 0; j < n; j++) T: s += A[j][i]; y[i] = s; } }";
    let optimised = session(text, &script(text, Strategy::default()));
    assert!(loops(&optimised).contains("j_block=floor(j/8), i=i, j=j"), "{}", loops(&optimised));
    assert_eq!(explain::legality::badge(&legality_verdict(&optimised)).text, "legal, with a private s");
}

#[test]
fn steps_do_what_they_say() {
    let body = "for (i = 0; i < n; i++) for (j = n; j > 0; j--) { S: A[i][j] = 0; T: B[i][j] = 0; U: C[i][j] = 0; }";
    for (text, steps, expected) in [
        (PRODUCT, "matrix i k [[1, 1], [1, -1]]", "S: i=i + k, j=j, k=i - k"),
        (PRODUCT, "jam i 2", "S: i_block=floor(i/2), j=j, k=k, i=i"),
        (PRODUCT, "unroll j 2", "S: i=i, j_block=floor(j/2), j=j, k=k"),
        (PRODUCT, "split j i + 1; reverse k2", "S: i=i, j=j, k=k; S: i=i, j2=j, k2=-k"),
        (PRODUCT, "schedule S (floor(k/4), 2i + j, # a comment\n i, k)", "S: k_tile=floor(k/4), j=2i + j, i=i, k=k"),
        (JACOBI, "schedule T (t, 0, n - i),\n  S (t, 1, i)", "T: t=t, i=n - i; S: t=t, i=i"),
        (body, "reorder U S; distribute j at S; reverse T.j", "U: i=i, j=j; T: i=i, j=j; S: i=i, j=-j"),
    ] {
        assert_eq!(loops(&session(text, steps)), expected, "{steps}");
        let printed = steps::parse(steps).0.iter().map(|(step, _)| step).join("\n");
        assert_eq!(loops(&session(text, &printed)), expected, "{printed}");
    }
    let downwards = flat_schedule(&session(body, "split j 3")).unwrap();
    let first = downwards.places.iter().find(|place| !place.is_bookkeeping).unwrap();
    assert!(first.instances.is_equal(&"[n] -> { S[i, j] : 0 <= i < n and 3 < j <= n }".parse().unwrap()).unwrap());
}

#[test]
fn a_step_that_does_not_fit_says_why() {
    for (steps, expected) in [
        ("matrix t S.i [1 0] [0 1]", "the nest is not perfect"),
        ("matrix t [0]", "singular"),
        ("matrix t [1 0]", "1 by 1"),
        ("schedule S (t, i)", "leaves out T"),
        ("schedule S (t, j), T (t)", "`j` is not known here; the names are t, i, m, n"),
        ("schedule S (t * i), T (t)", "`t * i` is not an affine expression"),
        ("schedule S (t), S (t)", "has a time already"),
        ("schedule S t, i", "is written like"),
        ("split t i", "`i` is not known here"),
        ("reorder S S", "one part of the body"),
        ("vectorise t", "not an innermost loop"),
        ("jam t 1", "from 2 to 64"),
    ] {
        let message = scheduled_scop(&session(JACOBI, steps)).unwrap_err().to_string();
        assert!(message.contains(expected), "{steps}: {message}");
    }
}

#[test]
fn vectors_are_legal_where_they_keep_the_order() {
    let verdict = |body: &str, steps: &str| {
        explain::legality::badge(&legality_verdict(&session(&format!("for (i = 1; i < n; i++) {{ {body} }}"), steps)))
            .text
    };
    assert_eq!(verdict("A[i] = A[i + 1]; B[i] = A[i - 1];", "vectorise i"), "legal");
    assert_eq!(verdict("A[i] = A[i - 1];", "vectorise i"), "illegal");
    assert_eq!(verdict("s += A[i];", "reverse i"), "illegal");
    assert_eq!(verdict("s += A[i];", "reassociate; reverse i"), "legal, up to rounding");
    assert_eq!(verdict("s += A[i]; B[i] = s;", "reassociate; reverse i"), "illegal");
    assert_eq!(steps::with_reassociation(&steps::with_reassociation("reverse i", true), false), "reverse i");
}

#[test]
fn distribution_is_suggested_in_the_order_of_the_dependences() {
    let text = "for (i = 1; i < n; i++) { S: C[i] = D[i - 1]; T: D[i] = E[i]; }";
    assert_eq!(
        suggest(&session(text, ""), None, Goal::Parallel).unwrap().steps().iter().join("; "),
        "reorder T S; distribute i"
    );
}

#[test]
fn only_small_pictures_draw_small_tiles() {
    let drawn = |size: i64| {
        let mut document = document(PRODUCT, "tile i 64 (drawn 4)");
        document.parameters.insert("n".into(), size);
        let session = Session::new(&document);
        assert!(loops(&session).contains("i/64"));
        at_picture_size(&session, loops)
    };
    assert!(drawn(8).contains("i/4") && drawn(500).contains("i/64"));
}

//! What each step does to the order, and what it says when it does not apply.

use std::rc::Rc;

use presburger::Aff;

use super::{GAUSS_SEIDEL, SCALED_PRODUCT, WITH_COUNTERS, document, legality_badge, session};
use crate::analysis::dependences::legality;
use crate::analysis::legality::{legality_verdict, step_verdicts};
use crate::analysis::schedule::{editor, flat_schedule, scheduled_scop};
use crate::document::Document;
use crate::explain;
use crate::session::{Origin, Session};

const SQUARE: &str = "for (int i = 0; i < 2; i++) for (int j = 0; j < 3; j++) S: A[i][j] = 0;";
const TWO_LOOPS: &str = "for (int i = 0; i < 2; i++) S: A[i] = 0; for (int j = 0; j < 3; j++) T: B[j] = 0;";
const TWO_CHILDREN: &str = "for (int i = 0; i < 2; i++) { S: A[i] = 0; T: B[i] = 0; }";

/// The instances in order, as `S01`.
fn trace(session: &Session) -> String {
    let mut timed = Vec::new();
    for times in scheduled_scop(session).unwrap().times().unwrap() {
        for mut point in times.wrap().points_i64(usize::MAX).unwrap() {
            let time = point.split_off(times.input().dims());
            timed.push((time, point.iter().fold(times.input().name().to_owned(), |name, at| format!("{name}{at}"))));
        }
    }
    timed.sort();
    Vec::from_iter(timed.into_iter().map(|(_, name)| name)).join(" ")
}

#[test]
fn each_step_gives_its_order() {
    for (text, steps, expected) in [
        (SQUARE, "# nothing", "S00 S01 S02 S10 S11 S12"),
        (SQUARE, "interchange i j", "S00 S10 S01 S11 S02 S12"),
        (SQUARE, "interchange j i; reverse j", "S02 S12 S01 S11 S00 S10"),
        (SQUARE, "skew j i 2; interchange i j", "S00 S01 S02 S10 S11 S12"),
        (SQUARE, "skew j i -1; interchange i j", "S10 S00 S11 S01 S12 S02"),
        (SQUARE, "skew i j", "S00 S10 S01 S11 S02 S12"),
        (SQUARE, "tile i 2 j 2", "S00 S01 S10 S11 S02 S12"),
        (SQUARE, "tile j 2 i 2; reverse j_tile", "S02 S12 S00 S01 S10 S11"),
        (SQUARE, "tile i 2 j 2; tile j_tile 1 i 1; reverse i_tile2", "S10 S11 S00 S01 S12 S02"),
        (TWO_LOOPS, "fuse i j", "S0 T0 S1 T1 T2"),
        (TWO_LOOPS, "fuse j i; reverse j", "T2 S1 T1 S0 T0"),
        (TWO_LOOPS, "fuse i j; shift S.i 1", "T0 S0 T1 S1 T2"),
        (TWO_CHILDREN, "distribute i; reverse T.i", "S0 S1 T1 T0"),
        (TWO_CHILDREN, "distribute i; fuse S.i T.i", "S0 T0 S1 T1"),
        (WITH_COUNTERS, "interchange i j", "S00 S10 S01 S11 Start0 Next00 Next01 Start1 Next10 Next11 Dead"),
    ] {
        assert_eq!(trace(&session(text, steps)), expected, "{steps}");
    }
}

#[test]
fn a_step_that_does_not_apply_says_where_and_why() {
    for (text, steps, place, message) in [
        (SQUARE, "reverse i;  swap i j", (2, 3), "`swap` is not a step"),
        (SQUARE, "tile i", (1, 1), "`tile` is written like `tile i 4 j 8`"),
        (SQUARE, "tile i 0", (1, 8), "at least 1"),
        (SQUARE, "skew j i 1.5", (1, 10), "expected a whole number"),
        (SQUARE, "shift i 99999999999999999999", (1, 9), "lies between"),
        (SQUARE, "reverse 4", (1, 9), "expected a loop"),
        (SQUARE, "reverse k", (1, 9), "there is no loop `k`; the loops are i, j"),
        (SQUARE, "reverse R.i", (1, 9), "`R` is not a statement"),
        (SQUARE, "interchange i i", (1, 1), "the same loop"),
        (SQUARE, "tile i 2 i 2", (1, 1), "the same loop"),
        (SQUARE, "distribute i", (1, 1), "only one child"),
        (SQUARE, "fuse i j", (1, 1), "do not lie directly in the same loop"),
        (SQUARE, "tile j 2; tile i 2 j 2", (2, 2), "not adjacent"),
        (TWO_LOOPS, "skew i j", (1, 1), "neither of `i` and `j` lies inside the other"),
        (&TWO_LOOPS.replace("0; for (int j", "0; x = 1; for (int j"), "fuse i j", (1, 1), "runs between them"),
        (SCALED_PRODUCT, "interchange k j", (1, 15), "2 loops are called `j`; say which: S.j, T.j"),
        (SCALED_PRODUCT, "interchange i k", (1, 1), "`S` lies in `i` but not in `k`"),
        (WITH_COUNTERS, "reverse Next.j", (1, 9), "only bookkeeping"),
    ] {
        let document = document(text, steps);
        let failure = scheduled_scop(&Session::new(&document)).expect_err(steps);
        let Some((Origin::Steps, fault)) = explain::failure::located(&failure) else { panic!("{steps}") };
        assert!(fault.message.contains(message), "{steps}: {}", fault.message);
        assert_eq!(fault.span.line_and_column(&document.steps), place, "{steps}");
    }
}

#[test]
fn a_pasted_schedule_may_leave_out_the_bookkeeping_and_take_steps() {
    let schedule = "{ S[i, j] -> [j, i] }".to_owned();
    let session = Session::new(&Document { schedule, ..document(WITH_COUNTERS, "reverse i") });
    assert_eq!(trace(&session), "S10 S00 S11 S01 Start0 Next00 Next01 Start1 Next10 Next11 Dead");
    assert_eq!(legality_badge(&session).text, "legal");
}

#[test]
fn tiles_that_are_given_by_inequalities_become_one_expression_each() {
    let schedule = "{ S[i, j] -> [a, b, i, j] : a mod 64 = 0 and a <= i < a + 64 and 4b <= j < 4b + 4 }".to_owned();
    let order = flat_schedule(&Session::new(&Document { schedule, ..document(GAUSS_SEIDEL, "") })).unwrap();
    let [place] = &order.places.raw[..] else { panic!("{} places", order.places.len()) };
    assert_eq!(place.values[..2], [Aff::dim(0).floor_div(&64.into()) * 64, Aff::dim(1).floor_div(&4.into())]);
}

#[test]
fn dependent_instances_may_not_share_a_time() {
    let schedule = "{ S[i, j] -> [i] }".to_owned();
    let session = Session::new(&Document { schedule, ..document(super::GAUSS_SEIDEL, "") });
    assert!(legality_badge(&session).reason.ends_with("S(1, 2) runs at the same time."));
}

#[test]
fn each_step_has_the_verdict_of_the_script_up_to_it() {
    let script = ["reverse j", "reverse j", "skew j i", "interchange i j", "reverse j"];
    let steps = step_verdicts(&session(GAUSS_SEIDEL, &script.join(";;"))).unwrap();
    let headlines = Vec::from_iter(steps.iter().map(|step| (step.line, explain::legality::headline(&step.verdict))));
    assert_eq!(headlines, [(1, "illegal"), (3, "legal"), (5, "legal"), (7, "legal"), (9, "illegal")]);
    for (last, step) in steps.iter().enumerate() {
        assert_eq!(step.verdict, legality_verdict(&session(GAUSS_SEIDEL, &script[..=last].join(";"))));
    }
}

#[test]
fn a_new_parameter_value_applies_and_proves_no_step_again() {
    let mut document = document(GAUSS_SEIDEL, "skew j i;skew j i;skew j i;interchange i j;tile j 4 i 4");
    let before = Session::new(&document);
    document.parameters.insert("N".into(), 9);
    let after = before.about(&document);
    assert!(Rc::ptr_eq(&editor(&before).unwrap(), &editor(&after).unwrap()));
    assert!(Rc::ptr_eq(&legality(&before).unwrap(), &legality(&after).unwrap()));
    assert!(!after.recording(|| step_verdicts(&after)).1.contains(crate::session::Reads::PARAMETERS));
}

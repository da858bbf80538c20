//! The vector length of a loop, against running it in vectors.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::session;
use crate::analysis::parallelism::loop_verdicts;

fn limit(text: &str) -> Option<i64> {
    loop_verdicts(&session(text, "")).unwrap().pop().unwrap().vector.unwrap().limit.map(|limit| limit.length)
}

#[test]
fn the_books_examples_get_their_lengths() {
    for (header, body, expected) in [
        ("i++", "A[i] = A[i - 8];", Some(8)),
        ("i += 2", "A[i] = A[i - 8];", Some(4)),
        ("i++", "A[i] = A[i + 1];", None),
        ("i++", "A[i] = B[i]; C[i] = A[i - 1];", None),
        ("i++", "C[i] = A[i - 1]; A[i] = B[i];", Some(1)),
        ("i++", "A[i] = A[idx[i]];", Some(1)),
        ("i++", "if (A[i] < 0) break; B[i] = 0;", Some(1)),
        ("i++", "t = B[i]; A[i] = A[i - 4] + t;", Some(4)),
    ] {
        assert_eq!(limit(&format!("for (i = 8; i < n; {header}) {{ {body} }}")), expected, "{header}, {body}");
    }
}

/// Each statement is a target and an operand, each an array with an offset. Returns for every read the write that it sees.
fn run(body: &[[(char, i64); 2]], iterations: &[i64], length: usize) -> impl PartialEq + use<> {
    let (mut memory, mut seen) = (BTreeMap::new(), BTreeMap::new());
    for (group, (statement, [target, operand])) in iterations.chunks(length).cartesian_product(body.iter().enumerate())
    {
        seen.extend(group.iter().map(|i| ((statement, *i), memory.get(&(operand.0, i + operand.1)).copied())));
        memory.extend(group.iter().map(|i| ((target.0, i + target.1), (statement, *i))));
    }
    (memory, seen)
}

#[test]
fn vectors_up_to_the_length_change_nothing() {
    let (mut rng, mut limited) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..60 {
        let (count, step) = (rng.usize(1..4), rng.usize(1..3));
        let body = (0..count).map(|_| [(); 2].map(|()| (rng.char('A'..='B'), rng.i64(0..9)))).collect_vec();
        let statements = body.iter().map(|[(a, x), (b, y)]| format!("{a}[i + {x}] = {b}[i + {y}];")).join(" ");
        let (text, iterations) =
            (format!("for (i = 0; i < n; i += {step}) {{ {statements} }}"), (0..40).step_by(step).collect_vec());
        let longest = limit(&text).unwrap_or(20) as usize;
        assert!((2..=longest).all(|length| run(&body, &iterations, length) == run(&body, &iterations, 1)), "{text}");
        limited += usize::from(run(&body, &iterations, longest + 1) != run(&body, &iterations, 1));
    }
    assert!(limited > 15, "the limit is seldom tight: {limited}");
}

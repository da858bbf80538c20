use fastrand::Rng;

use super::{answer, file, json, run};

fn compared(name: &str, original: &str, other: &str) -> String {
    answer(&["compare", "-", &file(name, other)], original)
}

#[test]
fn a_mistake_at_the_edge_of_a_tile_is_found_and_explained() {
    let tiled = |last| format!("for (t = 0; t < n; t += 12) for (i = t; i {last} t + 12 && i < n; i++) a[i] *= b[i];");
    let original = "for (i = 0; i < n; i++) a[i] *= b[i];";
    assert!(compared("right.c", original, &tiled("<")).ends_with("7, 13, 29.\nThis is no proof for all sizes.\n"));
    let verdict = compared("wrong.c", original, &tiled("<="));
    assert!(
        verdict.starts_with("Different: a[12] at n = 13.\nIn the original it is computed from a[12], and"),
        "{verdict}"
    );
}

#[test]
fn another_order_of_a_sum_is_named_and_a_temporary_is_not() {
    let original = "for (i = 0; i < n; i++) s[0] += a[i] * 2;";
    assert!(
        compared("down.c", original, "for (i = n - 1; i >= 0; i--) s[0] += a[i] * 2;")
            .starts_with("The same but for the order")
    );
    assert!(
        compared("temporary.py", original, "for i in range(n):\n t = 2 * a[i]\n s[0] = t + s[0]")
            .starts_with("The same at")
    );
}

#[test]
fn conditions_on_data_are_compared_and_subscripts_on_data_are_refused() {
    let clip = |range: &str, sign: &str| format!("for ({range}) if (a[i] {sign} 0) b[i] = a[i];");
    let (up, down) = ("i = 0; i < n; i++", "i = n - 1; i >= 0; i--");
    assert!(compared("same.c", &clip(up, ">"), &clip(down, ">")).starts_with("The same at"));
    assert!(compared("sign.c", &clip(up, ">"), &clip(up, "<")).starts_with("Different: b[0]"));
    let outcome = run(&["compare", "-", &file("plain.c", &clip(up, ">"))], "for (i = 0; i < n; i++) b[a[i]] = 0;");
    assert!(outcome.code == 1 && outcome.stderr.contains("<stdin>:1:25: error: data decide"), "{}", outcome.stderr);
}

/// Without temporaries or sums, a step keeps every result exactly if it is legal.
#[test]
fn a_rewrite_is_the_same_exactly_if_its_step_is_legal() {
    let mut legal = 0;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (down, across) = (rng.i32(-1..2), rng.i32(-1..2));
        let original =
            format!("for (i = 1; i < n; i++) for (j = 1; j < n; j++) a[i][j] = a[i][j] / a[i + {down}][j + {across}];");
        let script = ["interchange i j", "reverse j", "tile i 2 j 2"][rng.usize(..3)];
        let is_legal = json(&["transform", "-", "--script", script], &original)["legal"].clone();
        let rewritten = file("stepped.c", &answer(&["loops", "-", "--script", script], &original));
        assert_eq!(json(&["compare", "-", &rewritten], &original)["same"], is_legal, "{original} {script}");
        legal += usize::from(is_legal == true);
    }
    assert!((2..11).contains(&legal), "{legal} of the steps are legal");
}

use crate::read::tests::{assert_touches, order, refusal, scop, warns};
use crate::read::{Format, read};
use crate::scop::Direction::{Read, Write};

#[test]
fn division_rounds_down_and_a_negative_constant_counts_from_the_end() {
    let scop = scop("n = len(a)\nfor i in range(-3, 0):\n    b[i // 2 + 2, i % 2] = a[-1]");
    assert_touches(&scop.statements[0], Write, "{ S_0[-3] -> b[0, 1]; S_0[-2] -> b[1, 0]; S_0[-1] -> b[1, 1] }");
    assert_touches(&scop.statements[0], Read, "[n] -> { S_0[i] -> a[n - 1] : n > 0 and -3 <= i < 0 }");
}

#[test]
fn a_slice_needs_a_temporary_only_if_it_reads_what_it_writes_elsewhere() {
    for (text, statements) in [
        ("a[1:n] = a[1:n] + b[:n - 1]", 1),
        ("a[1:n] = a[:n - 1]", 2),
        ("a[2 - 1:1 - 2] = 0", 1),
        ("a[k, :n] = a[k - 1, 1:n + 1]", 1),
        ("a[k + 1:n, k] /= a[k, k]", 1),
        ("a[k:n, k] /= a[k, k]", 2),
    ] {
        let found = scop(text).statements.iter().filter(|it| !it.is_bookkeeping()).count();
        assert_eq!(found, statements, "{text}");
    }
}

#[test]
fn a_name_for_a_slice_is_a_view() {
    let scop = scop("def f(a):\n    tail = a[2:]\n    for i in range(3):\n        tail[i] = 0");
    assert_touches(&scop.statements[0], Write, "{ S_0[i] -> a[i + 2] : 0 <= i < 3 }");
}

#[test]
fn ranges_run_in_their_own_order() {
    assert_eq!(order(&scop("for i in reversed(range(1, n, 3)): a[i] = 0"), 9), "S_0(7) S_0(4) S_0(1)");
    assert_eq!(order(&scop(">>> for i in range(n, 0, -4):\n...     a[i] = 0"), 9), "S_0(9) S_0(5) S_0(1)");
}

#[test]
fn what_cannot_be_modelled_costs_only_its_own_loop() {
    for statement in ["out.append(i)", "rows[i][0] = 1", "n -= 1", "a[i] = [j for j in a]", "a[i] = = 1"] {
        let text =
            format!("rows = [[0] * n] * n\nfor i in range(n):\n    {statement}\nfor j in range(n):\n    b[j] = 0\n");
        let reading = read(&text);
        assert!(warns(&reading, "left out") && !reading.has_errors(), "{text}");
        assert_eq!(
            (reading.scops.len(), reading.scops[0].span.start),
            (1, text.find("for j in range").unwrap()),
            "{text}"
        );
    }
}

#[test]
fn a_fault_is_named_where_it_is() {
    for (text, message, place) in [
        ("for i in range(n):\n    a[i] = (1 +\n", "this `(` is not closed", "("),
        ("for i in range(n):\n    a[i] = 1\n      b[i] = 2", "the indentation of this line matches no block", "b"),
        ("for i in range(n)\n    a[i] = 1", "expected `:` at the end of this `for`", ")"),
        ("for i in range(n):\n    a[i] = 2 * / 3", "expected a value, found `/`", "/"),
    ] {
        assert_eq!(refusal(text), (message.into(), place));
    }
}

#[test]
fn c_with_a_line_like_python_stays_c() {
    assert_eq!(read("/* def f(x):\n for i in range(n): */\nfor (i = 0; i < n; i++) a[i] = 0;").format, Format::C);
}

use crate::read::read;
use crate::read::tests::{assert_touches, order, refusal, scop, warns};
use crate::scop::Direction::{Read, Write};

#[test]
fn both_forms_give_one_model() {
    let card = format!(
        "{:72}SEQ00010\nC     A COMMENT\n{:72}SEQ00020\n     1   A(I-1)\n",
        "      DO10I=2,N", "   10 A(I) = 2 *"
    );
    for text in
        ["do I = 2, N\n  A(I) = 2 * & ! twice\n  & a(i - 1)\nenddo", "DO I = 2, N; A(I) = 2 * A(I - 1); END DO", &card]
    {
        assert_touches(&scop(text).statements[0], Read, "[N] -> { S_0[i] -> A[i - 1] : 2 <= i <= N }");
    }
}

#[test]
fn loops_may_share_their_last_statement() {
    assert_eq!(
        order(&scop("      DO 10 J = 1, 2\n      DO 10 I = N, 1, -2\n   10 A(I, J) = 0"), 3),
        "S_0(1,3) S_0(1,1) S_0(2,3) S_0(2,1)"
    );
}

#[test]
fn a_section_takes_its_ends_from_the_declaration() {
    let scop = scop("subroutine f(a, b, n)\nreal a(-n:n, 2), b(0:*)\na(:, 2) = b(0:4 * n:2)\nend");
    assert_touches(&scop.statements[0], Write, "[n] -> { S_0[e] -> a[e, 2] : -n <= e <= n }");
    assert_touches(&scop.statements[0], Read, "[n] -> { S_0[e] -> b[2e + 2n] : -n <= e <= n }");
    assert!(scop.arrays.iter().any(|array| array.name == "a" && array.is_column_major));
}

#[test]
fn what_cannot_be_modelled_costs_only_its_own_loop() {
    for statement in ["read *, a(i)", "p(i) = a(i)", "c(i) = a(i)", "n = n - 1", "a(i) = * 2"] {
        let declarations = "subroutine f(a, n)\nreal a(n), c(9), d(9)\nreal, pointer :: p(:)\nequivalence (c, d)";
        let text = format!("{declarations}\ndo i = 1, n\n{statement}\nend do\ndo j = 1, n\na(j) = 0\nend do\nend");
        let reading = read(&text);
        assert!(warns(&reading, "left out") && !reading.has_errors(), "{text}");
        assert_eq!((reading.scops.len(), reading.scops[0].span.start), (1, text.find("do j").unwrap()), "{text}");
    }
}

#[test]
fn a_fault_is_named_where_it_is() {
    for (text, message, place) in [
        ("do i = 1, n\n a(i) = 0\n", "this `do` has no `end do`", "do i = 1, n"),
        ("do 7 i = 1, n\n a(i) = 0\n", "no statement of this loop has the label 7", "do 7 i = 1, n"),
        ("do i = 1, n\n a(i) = 2 * / 3\nend do", "expected a value, found `/`", "/"),
        ("do i = 1, n\n goto 5\nend do", "no statement has the label 5", "goto 5"),
    ] {
        assert_eq!(refusal(text), (message.into(), place));
    }
}

#[test]
fn a_textbook_names_its_statements() {
    assert_eq!(order(&scop("DO I = 1, 2\nS1  A(I) = B(I)\nS2: B(I) = S1\nENDDO"), 0), "S1(1) S2(1) S1(2) S2(2)");
}

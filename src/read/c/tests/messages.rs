//! Tests of the wording and the position of diagnostics about C that is broken or cannot be modelled.

use super::{read, scop};
use crate::source::Severity;

#[track_caller]
fn assert_says(text: &str, severity: Severity, place: &str, words: &str) {
    let diagnostics = read(text).diagnostics;
    let matching = diagnostics.iter().find(|remark| remark.severity == severity && remark.message.contains(words));
    let matching =
        matching.unwrap_or_else(|| panic!("{}\nlacks “{words}” in {diagnostics:?}", &text[..text.len().min(200)]));
    assert!(place.is_empty() || &text[matching.span.start..matching.span.end] == place, "{text}\ngave {matching:?}");
}

#[test]
fn half_typed_text_is_an_error_at_the_gap() {
    let cases = [
        ("for (i = 0; i < n; i++) {\n  A[i] = 0\n}", "0", "expected `;` after `0`"),
        ("for (i = 0; i < n; i++) {\n  A[i] = 0;", "{", "lacks its `}`"),
        ("for (i = 0; i < ; i++) A[i] = 0;", ";", "expected a value, found `;`"),
        ("for (i = 0; i < n; i++)", ")", "expected a statement after `)`"),
        ("for (i = 0, i < n, i++) A[i] = 0;", ")", "expected `;`"),
        ("A[2i] = 0;", "2i", "a product needs its `*`"),
        ("A[i] + 1 = 0;", "A[i] + 1", "can be assigned to"),
        ("x = 1; /* so", "/* so", "lacks its `*/`"),
        ("x = @;", "@", "no meaning"),
        ("x = 1; }", "}", "has no `{`"),
        ("#pragma scop\nx = 1;", "#pragma scop", "lacks a `#pragma endscop`"),
        ("#ifdef X\nx = 1;", "#ifdef X", "lacks its `#endif`"),
        ("#define F(a,b) a\nx = F(1);", "F(1)", "takes 2 arguments, not 1"),
        ("goto end;", "goto end;", "no label `end`"),
        ("x = 1; break;", "break;", "in no loop"),
    ];
    for (text, place, words) in cases {
        assert_says(text, Severity::Error, place, words);
    }
}

#[test]
fn what_cannot_be_modelled_is_named_in_place() {
    let cases = [
        ("for (i=0;i<n;i++) if (A[i]) goto out; out: ;", "goto out;", "`goto`"),
        ("for (i=0;i<n;i++) *(char *)A = 0;", "*(char *)A", "pointer arithmetic"),
        ("for (i=0;i<n;i++) { p[0] = 0; p = next(p); }", "p", "pointer arithmetic"),
        ("for (i=0;i<n;i++) { double *row = i ? A : B; row[0] = 0; }", "*row = i ? A : B", "sets a pointer"),
        ("for (i=0;i<n;i++) { A[i] = 0; i += B[i]; }", "i += B[i]", "also changed inside its loop"),
        (r"for (i='\xff';i<n;i++) A[i] = 0;", r"i='\xff'", "first value"),
        ("for (i='ab';i<n;i++) A[i] = 0;", "i='ab'", "first value"),
        ("for (i=1;i<n;i*=2) A[i] = 0;", "i*=2", "no step by a constant"),
        ("for (i=0;i<n;i+=K[0]) A[i] = 0;", "i+=K[0]", "no step by a constant"),
        ("for (double x=0;x<1;x+=1) s += x;", "x+=1", "no step by a constant"),
        ("for (i=0;i<n--;i++) A[i] = 0;", "i<n--", "side effect"),
        ("for (unsigned i=9;i>=0;i--) A[i] = 0;", "i--", "wraps around"),
        ("for (unsigned char i=0;i<256;i++) A[i] = 0;", "i++", "wraps around"),
        ("for (unsigned i=0;i<9;i++) if (i-1<4) A[i] = 0;", "i-1<4", "wraps around"),
        ("for (i=0;i<n;i--) A[i] = 0;", "for (i=0;i<n;i--)", "never ends"),
        ("for (i=0;i!=n;i++) A[i] = 0;", "for (i=0;i!=n;i++)", "never ends unless n >= 0"),
        ("for (i=0;i<9;i++) if (0<i<5) A[i] = 0;", "0<i<5", "compares from the left"),
        ("for (i=0;i<n;i++) switch (i) { case 0: if (x) break; x = 1; }", "i", "`switch`"),
        ("union u { int a; float b; } v; for (i=0;i<n;i++) v.a = 0;", "v.a", "union"),
        ("for (i=0;i<n;i++) if (A[i]) break; x = i;", "i", "leaves in `i`"),
        ("for (i=0;i<n;i++) A[i] = 0; i += A[0];", "i", "leaves in `i`"),
    ];
    for (text, place, words) in cases {
        assert_says(text, Severity::Warning, place, words);
        assert!(!read(text).procedures.is_empty(), "{text} lost its graph");
    }
}

#[test]
fn what_is_over_approximated_is_named_in_place() {
    assert_says("for (i=0;i<n;i++) A[i*i] = 0;", Severity::Note, "i*i", "multiplies two variables");
    assert_says("for (i=0;i<n;i++) A[i%m] = 0;", Severity::Note, "i%m", "for the values in use of `m`");
    assert_says("for (i=0;i<n*m;i++) A[i] = 0;", Severity::Note, "n*m", "is the parameter `m_n`");
    assert_says("for (i=0;i<n;i++) A[B[i]+1] = 0;", Severity::Note, "B[i]", "depends on data");
    let aliased = "double A[9], *p = A + 1; puts(s); for (i=0;i<8;i++) p[i] = A[i];";
    assert_says(aliased, Severity::Note, "A + 1", "may point into `A`");
    let indirect = "int g(void) { return h(); } void f(int *A) { for (int i=0;i<9;i++) A[i] = g(); }";
    assert_says(indirect, Severity::Note, "g", "`h`, which `g` may call, is taken to touch nothing");
    assert_says("void f(index n) { for (i=0;i<n;i++) A[i] = 0; }", Severity::Note, "n", "taken for an integer");
    assert_says("for (i=0;i<n;i++) A[i] = (g)(i);", Severity::Note, "(g)", "taken for a type");
    assert_says("for (i=0;i<n;i++) A[i] = f(i);", Severity::Note, "f", "nothing but its arguments");
}

#[test]
fn macros_cannot_blow_up() {
    let doubling: String = (0..40).map(|k| format!("#define M{} M{k} M{k}\n", k + 1)).collect();
    assert_says(&format!("{doubling}M40"), Severity::Error, "M40", "more than a million");
    let nested = format!("#define D(x) x x\n{}1{}", "D(".repeat(60), ")".repeat(60));
    assert_says(&nested, Severity::Error, "", "more than a million");
    let pasted = format!("#define P(x) x##x\n#define Q(x) P(x)\n{}a{}", "Q(".repeat(60), ")".repeat(60));
    assert_says(&pasted, Severity::Error, "", "more than a million");
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond() {
    // A test's thread has a quarter of the main thread's stack, which is too little for unoptimised frames.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check_nesting).unwrap().join().unwrap();
}

fn check_nesting() {
    let nest = |open: &str, close: &str, depth| format!("{}i{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [("(", ")"), ("(1+-", ")"), ("B[", "]"), ("f(", ")")] {
        scop(&format!("for (i=0;i<n;i++) A[{}] = 0;", nest(open, close, 190)));
    }
    scop(&format!("for (i=0;i<n;i++) {} x = 0; {}", "if (i) {".repeat(190), "}".repeat(190)));
    for (open, close) in [("(", ")"), ("-~", ""), ("x=", ""), ("i?0:", ""), ("", "[0]"), ("if (x) ", ""), ("{", ";}")] {
        assert_says(&format!("{};", nest(open, close, 5000)), Severity::Error, "", "200 deep");
    }
}

#[test]
fn no_way_of_ending_the_program_is_taken_for_a_plain_call() {
    for name in ["exit", "abort", "_Exit", "quick_exit", "longjmp"] {
        let text = format!("for (i=0;i<9;i++) {{ if (A[i]) {name}(1); B[i]=0; }}");
        assert_says(&text, Severity::Warning, name, "cannot be modelled");
    }
}

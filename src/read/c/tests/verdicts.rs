//! Tests that ordinary constructs get a true verdict, and above all no false "parallel".

use crate::analysis::code::generated_program;
use crate::analysis::parallelism::verdicts;
use crate::document::Document;
use crate::scop::deps::Parallelism::{self, Parallel, Private, Reduction, Sequential};
use crate::session::Session;

/// Returns the verdict on the first loop, or `None` if no loop is modelled.
fn verdict(text: &str) -> Option<Parallelism> {
    let session = Session::new(&Document::new(text));
    assert!(!super::read(text).procedures.is_empty(), "{text}\n{:?}", super::read(text).diagnostics);
    verdicts(&session).ok()?.values().next().map(|verdict| verdict.parallelism())
}

/// Checks the loop `for (int i = 1; i < n; i++) body` in a function with these `parameters`, after a `prelude`.
#[track_caller]
fn assert_verdicts(expected: Option<Parallelism>, cases: &[(&str, &str, &str)]) {
    for (prelude, parameters, body) in cases {
        let text = format!("{prelude}\nvoid kernel(int n, {parameters}) {{ for (int i = 1; i < n; i++) {body} }}");
        assert_eq!(verdict(&text), expected, "{text}");
    }
}

#[test]
fn what_a_callee_reaches_counts_however_it_gets_there() {
    assert_verdicts(
        Some(Sequential),
        &[
            ("int next(void) { return serial++; }", "int *A", "A[i] = next();"),
            ("int log_[2]; void put(int x) { int *p = &log_[1]; *p++ = x; }", "int *A", "put(A[i]);"),
            ("int g; int *at(void) { return &g; } void put(int x) { *at() = x; }", "int *A", "put(A[i]);"),
            ("int g; int get(void) { extern int g; return g; }", "int *A", "{ A[i] = get(); g = i; }"),
            ("int g; int add(int x) { return g += x; }", "int *A", "A[i] = (add)(i);"),
            ("int g; void a(int x) { g = x; } void each(void (*f)(int), int x) { f(x); }", "int *A", "each(a, A[i]);"),
            ("int g; void a(int x) { g = x; } void (*hook)(int) = a;", "int *A", "hook(A[i]);"),
            ("int pop(const int **top);", "const int **top, int *A", "A[i] = pop(top);"),
            ("struct v { int *d; }; void push(struct v s, int x);", "struct v s", "push(s, i);"),
            ("void put(handle h, int x) { h->last = x; }", "handle h", "put(h, i);"),
            ("", "generator g, int *A", "A[i] = draw(g);"),
            ("", "layer l", "scale(l.output + i);"),
            ("int t; int get(void) { return t; }", "int *A", "{ t = A[i]; A[i] = get(); }"),
            ("void bump(int &x) { x++; }", "int *A", "bump(A[0]);"),
            ("using namespace std;", "int *A", "swap(A[i - 1], A[i]);"),
        ],
    );
    assert_verdicts(
        Some(Parallel),
        &[
            ("int twice(int x) { return SCALE * x; }", "int *A", "A[i] = twice(A[i]);"),
            ("int sum(const int *row);", "int *A, int *B", "A[i] = sum(B);"),
            ("real half(real x) { return x / 2; }", "real *A, real k", "A[i] = half(k);"),
            ("int twice(const int &x) { return 2 * x; }", "int *A, int *B", "A[i] = twice(B[0]);"),
            ("int g; int get(void) { int g = 0; return g++; }", "int *A", "A[i] = get() + g;"),
        ],
    );
}

#[test]
fn names_that_the_text_makes_overlap_are_not_taken_apart() {
    for (setup, body, expected) in [
        ("win = buf + 3;", "win[i] = buf[i];", Sequential),
        ("int *p = A + 1, *q = p;", "q[i] = A[i];", Sequential),
        ("int *p = A + 1, *q = A + 2;", "q[i] = p[i];", Sequential),
        ("int x = 0, *p = &x;", "{ A[i] = x; *p = A[i] + 1; }", Sequential),
        ("s->rows = A;", "s->rows[i] = A[i - 1];", Sequential),
        ("const int &first = A[1];", "A[i] -= first;", Sequential),
        ("int *p = row_of(A, 2);", "p[i] = A[i];", Sequential),
        ("int *p = s->x + s->n, *q = s->y + s->n;", "q[i] = p[i - 1];", Parallel),
        ("int *p = A + 1;", "B[i] = p[i] + A[i];", Parallel),
        ("int *p = malloc(n), *q = malloc(n);", "q[i] = p[i - 1];", Parallel),
    ] {
        let text = format!("void f(int n, int *A, state *s) {{ {setup} for (int i = 1; i < n; i++) {body} }}");
        assert_eq!(verdict(&text), Some(expected), "{text}");
    }
}

#[test]
fn fields_that_share_storage_conflict() {
    let (union, bits) = ("struct s { union { int a, b; }; int c; };", "struct s { int a : 1, b : 1; int c; };");
    assert_verdicts(
        Some(Sequential),
        &[(union, "struct s *A", "A[i].a = A[i - 1].b;"), (bits, "struct s *A", "{ A[i].a = 1; A[i - 1].b = 1; }")],
    );
    assert_verdicts(
        Some(Parallel),
        &[(union, "struct s *A", "A[i].a = A[i - 1].c;"), (bits, "struct s *A", "A[i].a = A[i].b;")],
    );
}

#[test]
fn a_type_from_a_header_may_be_real() {
    assert_verdicts(
        Some(Sequential),
        &[
            ("", "real k, real *A", "if (k > 0 && k < 1) A[i] = A[i - 1];"),
            ("", "config *c, real *A", "if (c->rate > 0) if (c->rate < 1) A[i] = A[i - 1];"),
            ("", "real k, real *A", "if (2 * k == 1) A[i] = A[i - 1];"),
        ],
    );
    assert_verdicts(Some(Parallel), &[("", "int k, real *A", "if (k > 0 && k < 1) A[i] = A[i - 1];")]);
}

#[test]
fn a_loop_that_runs_the_code_of_an_object_gets_no_verdict() {
    assert_verdicts(
        None,
        &[
            ("", "std::vector<int> &v", "v.push_back(i);"),
            ("", "std::map<int, int> &m", "m[i] = 0;"),
            ("", "std::vector<bool> &v", "v[i] = true;"),
            ("", "int *A", "std::cout << A[i];"),
            ("", "Log &log, int *A", "log << A[i];"),
            ("", "Random &next, int *A", "A[i] = next();"),
            ("struct Ring { int &operator[](int k); };", "Ring &r", "r[i] = 0;"),
            ("", "int *A", "{ A[i] = 0; asm volatile(\"\" ::: \"memory\"); }"),
            ("", "int *A", "A[i] = ({ int t = A[i - 1]; t; });"),
        ],
    );
}

#[test]
fn reductions_are_told_from_what_only_looks_like_one() {
    let parameters = "double *x, double s, int k";
    let cases = |bodies: &[&'static str]| Vec::from_iter(bodies.iter().map(|body| ("", parameters, *body)));
    assert_verdicts(
        Some(Reduction),
        &cases(&[
            "if (x[i] > 0) s += x[i];",
            "if (x[i] > 0) k++;",
            "if (x[i] > s) s = x[i];",
            "if (x[i] > 0) if (s > x[i]) s = x[i];",
            "s = s < x[i] ? x[i] : s;",
            "s = std::min(x[i], s);",
            "k += x[i] > 0.5;",
            "k += (int)x[i];",
        ]),
    );
    assert_verdicts(
        Some(Sequential),
        &cases(&[
            "if (s < 9) s += x[i];",
            "if (x[i] > s) s = x[i] + 1;",
            "if (s < 9) if (x[i] > s) s = x[i];",
            "s = s < x[i] ? x[i - 1] : s;",
            "if (x[i] > s) { s = x[i]; k = i; }",
            "{ if (x[i] > s) s = x[i]; if (x[i - 1] < s) s = x[i - 1]; }",
            "k += x[i];",
            "k = k * 0.5;",
        ]),
    );
}

#[test]
fn a_thread_local_variable_keeps_its_loop_on_one_thread() {
    for (storage, has_pragma) in [("static", true), ("_Thread_local", false), ("static __thread", false)] {
        let text = format!(
            "{storage} double k; void f(double *A) {{ double t; for (int i = 0; i < 9; i++) {{ t = k; A[i] = t; }} }}"
        );
        assert_eq!(verdict(&text), Some(Private));
        let code = generated_program(&Session::new(&Document::new(&text))).unwrap().to_string();
        assert_eq!(code.contains("#pragma omp"), has_pragma, "{code}");
    }
}

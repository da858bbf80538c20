//! Tests of the ways in which real code counts and addresses: pointers, second counters, other loops than `for`, and
//! products of variables.

use crate::analysis::legality::legality_verdict;
use crate::analysis::memory::accesses;
use crate::analysis::parallelism::loop_verdicts;
use crate::analysis::program::reading;
use crate::analysis::schedule::scheduled_scop;
use crate::document::Document;
use crate::explain;
use crate::scop::Direction;
use crate::session::Session;

fn at(text: &str, values: &[(&str, i64)], steps: &str) -> Session {
    let parameters = values.iter().map(|(name, value)| (name.to_string(), *value)).collect();
    Session::new(&Document { parameters, steps: steps.into(), ..Document::new(text) })
}

/// Lists the elements of arrays that the program writes at these values, for each statement in the order of its iterators.
fn writes(text: &str, values: &[(&str, i64)]) -> String {
    let session = at(text, values, "");
    let (scop, mut elements) = (scheduled_scop(&session).unwrap(), Vec::new());
    for access in accesses(&session, false).unwrap().iter().filter(|it| it.direction == Direction::Write) {
        let dims = access.pairs.input().dims();
        assert!(access.is_certain, "{text}");
        let points = access.pairs.wrap().points_i64(99).unwrap().into_iter().filter(|point| point.len() > dims);
        elements.extend(points.map(|point| scop.arrays[access.array].element(&point[dims..])));
    }
    elements.join(" ")
}

fn badges(text: &str, values: &[(&str, i64)]) -> Vec<String> {
    loop_verdicts(&at(text, values, "")).unwrap().iter().map(|it| explain::loops::parallelism(it).text).collect()
}

#[test]
fn pointers_and_counters_reach_the_elements_that_they_do_in_c() {
    let cases = [
        ("for (i=0;i<n;i++) *p++ = 0;", "p[0] p[1] p[2]"),
        ("for (i=0;i<n;i++) { p += 2; p[-1] = 0; }", "p[1] p[3] p[5]"),
        ("for (double *p = A + n; p > A; ) *--p = 0;", "A[0] A[1] A[2]"),
        ("double *end = A + n; for (p = A; p != end; p++) *p = 0;", "A[0] A[1] A[2]"),
        ("for (i=0;i<2;i++) { double *row = A[i + 1]; row[n] = 0; }", "A[1][3] A[2][3]"),
        ("for (i=0;i<2;i++) { p = &A[i * n]; for (j=1;j<n;j++) *(p + j) = 0; }", "A[0][1] A[0][2] A[1][1] A[1][2]"),
        ("for (int i=0;i<2;i++) { double &x = A[i][n]; x = 0; }", "A[0][3] A[1][3]"),
        ("k = 0; for (i=0;i<2;i++) for (j=1;j<n;j++) A[k++] = 0;", "A[0][0] A[0][1] A[1][0] A[1][1]"),
        ("k = 5; for (i=0;i<n;i++) { k -= 2; A[k] = 0; } A[k] = 1;", "A[3] A[1] A[-1] A[-1]"),
        ("i = 0; while (i < n) A[i++] = 0;", "A[0] A[1] A[2]"),
        ("i = n; while (i--) A[i] = 0;", "A[0] A[1] A[2]"),
        ("i = 7; do A[i] = 0; while (++i < n);", "A[7]"),
        ("i = 0; do { A[i] = 0; i += 2; } while (i < n);", "A[0] A[2]"),
        ("for (; i < n; i++) A[i] = 0;", "A[0] A[1] A[2]"),
        (
            "for (i=0;i<n;i++) switch (i) { case 0: A[i] = 0; case 1: B[i] = 0; break; default: C[i] = 0; }",
            "A[0] B[0] B[1] C[2]",
        ),
        ("for (i=0;i<n;i++) do { A[i] = 0; } while (0);", "A[0] A[1] A[2]"),
        ("void f(Matrix<int> &a, int n) { for (int i = 1; i < n; i++) a(i, n) = 0; }", "a[1][3] a[2][3]"),
    ];
    for (text, expected) in cases {
        assert_eq!(writes(text, &[("n", 3)]), expected, "{text}");
    }
}

#[test]
fn products_and_strides_are_exact_at_the_values_in_use() {
    for (n, s) in itertools::iproduct!([0, 1, 5], [1, 2, 3]) {
        let listed = |indices: Vec<i64>| Vec::from_iter(indices.iter().map(|index| format!("A[{index}]"))).join(" ");
        let cases = [
            ("for (i=0;i<n*s;i++) A[i] = 0;", Vec::from_iter(0..n * s)),
            ("for (i=0;i<=(n-3)/s;i++) A[i] = 0;", Vec::from_iter(0..=(n - 3) / s)),
            ("for (i=0;i<n;i+=s) A[i] = 0;", Vec::from_iter((0..n).step_by(s as usize))),
            ("for (i=0;i<n;i++) A[i%s + i/s] = 0;", Vec::from_iter((0..n).map(|i| i % s + i / s))),
            ("for (i=n*s;i<n*s+2;i++) A[i] = 0;", vec![n * s, n * s + 1]),
        ];
        for (text, expected) in cases {
            assert_eq!(writes(text, &[("n", n), ("s", s)]), listed(expected), "{text} at {n}, {s}");
        }
    }
}

#[test]
fn a_verdict_names_the_values_for_which_it_holds() {
    let rows = "for (i=0;i<m;i++) for (j=0;j<n;j++) A[i*ld+j] = i;";
    assert_eq!(badges(rows, &[]), ["parallel if n ≤ ld"; 2]);
    assert_eq!(badges(rows, &[("n", 4), ("ld", 3)]), ["sequential", "parallel if ld = 3"]);
    assert_eq!(badges("for (i=0;i<w*h;i++) A[i] = B[i%w];", &[]), ["parallel"]);
    assert_eq!(badges("for (i=0;i<n;i+=s) A[i] = A[i+1];", &[("s", 2)]), ["parallel if s = 2"]);
    assert_eq!(badges("for (i=0;i<n;i+=s) A[i] = A[i+1];", &[("s", 1)]), ["sequential"]);
    assert_eq!(badges("int a = 2, d = 2*a - 4; for (i=0;i<n;i++) A[i] = A[i+d];", &[]), ["parallel if a = 2"]);
    let legality = |text| explain::legality::badge(&legality_verdict(&at(text, &[], "reverse i"))).text;
    assert_eq!(legality(rows), "legal if n ≤ ld");
    assert_eq!(legality("for (i=0;i<n;i++) A[i] = B[i%w];"), "legal");
}

#[test]
fn a_counterexample_has_values_that_agree_with_their_products() {
    let example = |text, w| loop_verdicts(&at(text, &[("w", w), ("h", 1)], "")).unwrap().remove(0).carried.unwrap();
    let pair = example("for (i=0;i<w*h;i++) A[i] = A[i+3];", 2).example.unwrap();
    let value = |name| pair.parameters.iter().find(|it| it.0 == name).unwrap().1;
    assert!(!pair.may && value("h_w") == value("w") * value("h") && value("h_w") > 3, "{pair:?}");
    // No square is 2, which the model cannot know.
    assert!(example("for (i=0;i<w+h;i++) if (w*w == 2) A[0] = i;", 2).may);
}

#[test]
fn what_a_verdict_assumes_stands_beside_it() {
    let reason = |text| explain::loops::parallelism(&loop_verdicts(&at(text, &[], "")).unwrap()[0]).reason;
    let assumed = reason("void f(int *A, int **B) { for (int i=0;i<9;i++) B[i][0] = g(A[i]); }");
    let expected = "that A and B do not overlap, and that the rows of B do not overlap, and that g touches nothing but";
    assert!(assumed.contains(expected), "{assumed}");
    assert!(!reason("int A[9], B[9]; void f(void) { for (int i=0;i<9;i++) A[i] = B[i]; }").contains("assumed"));
}

#[test]
fn a_temporary_under_a_condition_is_private_only_if_it_is_set_before_each_use() {
    for (body, expected) in [
        ("if (A[i]) { t = A[i]; B[i] = t; }", "parallel once t is private"),
        ("{ if (A[i]) t = 1; else if (B[i]) t = 2; else t = 3; B[i] = t; }", "parallel once t is private"),
        ("{ t = n - i; B[i] = A[t]; }", "parallel once t is private"),
        ("{ if (A[i]) t = 1; B[i] = t; }", "may be sequential"),
        ("{ if (A[i]) t = 1; else if (B[i]) t = 2; B[i] = t; }", "may be sequential"),
        ("if (A[i]) { for (int j = 0; j < i; j++) t = 1; B[i] = t; }", "may be sequential"),
    ] {
        let text = format!("void f(int n, int *A, int *B) {{ int t; for (int i = 0; i < n; i++) {body} }}");
        assert_eq!(badges(&text, &[])[0], expected, "{text}");
    }
}

#[test]
fn a_pointer_that_may_lead_elsewhere_is_not_taken_for_an_offset() {
    for body in [
        "for (i=0;i<n;i++) { p = A[k]; k++; p[0] = 0; }",
        "for (i=0;i<n;i++) { p[0] = 0; p = A + i; }",
        "for (i=0;i<n;i++) { p = A + i; if (x[i]) p = B; p[0] = 0; }",
        "for (i=0;i<n;i++) { p = s->rows + i; grow(s); p[0] = 0; }",
        "for (i=0;i<n;i++) { p = A[i]; p[0] = 0; } use(p);",
        "int M[4][4]; for (i=0;i<n;i++) { p = &M[0][0]; p[i] = 0; }",
        "for (i=0;i<n;i++) { char *c = (char *)B; c[i] = 0; }",
    ] {
        let text = format!("void f(int n, int **A, int *B, int k, grid *s) {{ int i, *p; {body} }}");
        assert!(super::read(&text).scops.is_empty(), "{text}");
    }
}

#[test]
fn only_a_class_that_indexes_a_field_is_a_matrix() {
    let verdicts = |element: &str| {
        let class = format!(
            "class M {{ int n, *d; public: int size() {{ return n; }} int &operator()(int i, int j) {{ return {element}; }} }};"
        );
        let text = format!("{class} void f(M &a) {{ for (int i = 0; i < a.size(); i++) a(i, 1) = a(i, 2); }}");
        loop_verdicts(&at(&text, &[], "")).map_or(0, |verdicts| verdicts.len())
    };
    assert_eq!(
        ["d[i * n + j]", "d[i + n * j]", "d[i + j]", "d[j]", "d[i * (i + 1) / 2 + j]"].map(verdicts),
        [1, 1, 0, 0, 0]
    );
}

#[test]
fn statements_keep_their_names_when_more_loops_can_be_read() {
    let text = "void f(int n, int *A) {
        for (int i = 0; i < n; i++) { int *row = A + i * n; row[0] = 1; for (int j = 0; j < n; j++) row[j] += 2; }
        puts(s);
        for (int i = 0; i < n; i++) { A[i] = 3; for (int j = 0; j < n; j += n) A[j] = 4; A[i] = 5; }
    }";
    let scops = super::read(text).scops;
    let names = Vec::from_iter(scops.iter().flat_map(|scop| &scop.statements).map(|it| it.name.as_str()));
    assert_eq!(names, ["S_0", "S_1", "S_2", "S_3", "S_4"]);
    let handout = super::scop("A(0);\nfor (i = 1; i < n; i++) B(i);\nC(n);");
    assert_eq!(Vec::from_iter(handout.statements.iter().map(|it| it.name.as_str())), ["S_1", "S_0", "S_2"]);
}

#[test]
fn a_document_of_version_1_opens_on_the_region_that_it_was_saved_with() {
    let text = "for (p = A; p < A + n; p++) *p = 0;\nputs(s);\nfor (i = 0; i < n; i++) B[i] = 0;";
    let stored = serde_json::json!({ "version": 1, "text": text, "steps": "reverse i" }).to_string();
    let mut document = Document::from_json(&Document::from_json(&stored).unwrap().to_json()).unwrap();
    assert_eq!(super::texts(&scheduled_scop(&Session::new(&document)).unwrap()), ["B[i] = 0;"]);
    document.set_text(format!("{text}\n").into());
    assert_eq!(reading(&Session::new(&document)).scops.len(), 2);
}

#[test]
fn a_member_that_cannot_be_parsed_costs_only_itself() {
    let reading =
        super::read("class C { public: int a $ b; void f() { for (int i = 0; i < 9; i++) x[i] = 0; } int x[9]; };");
    assert_eq!((reading.scops.len(), reading.title()), (1, "C++".into()));
    assert!(reading.diagnostics.iter().any(|it| it.message.ends_with("this member is skipped")));
}

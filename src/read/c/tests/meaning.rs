//! Tests of the domains, accesses and schedules that are extracted from C.

use super::{assert_domain, assert_touches, read, scop, texts, values};
use crate::scop::Direction::{Read, Write};

#[test]
fn loops_give_their_exact_domains() {
    let cases = [
        ("for (i=3;i<12;i+=4) A[i]=0;", "{ [i] : i = 3 or i = 7 or i = 11 }"),
        ("for (i=n;i>=0;i=i-3) A[i]=0;", "[n] -> { [i] : 0 <= i <= n and (n - i) mod 3 = 0 }"),
        ("for (i=0;i<min(n,4);i++) A[i]=0;", "[n] -> { [i] : 0 <= i < n and i < 4 }"),
        ("for (i=ceild(n,4);i<=floord(m,3);i++) A[i]=0;", "[n, m] -> { [i] : n <= 4i and 3i <= m }"),
        ("for (i=0;i<(n>m?n:m);i++) A[i]=0;", "[n, m] -> { [i] : i >= 0 and (i < n or i < m) }"),
        ("for (i=-5;i<=5;i++) if (i/2==0) A[i]=0;", "{ [i] : -1 <= i <= 1 }"),
        ("for (i=-5;i<=5;i++) if (i%3==-1) A[i]=0;", "{ [i] : i = -4 or i = -1 }"),
        ("for (i=-5;i<=5;i++) if ((i&1)&&i>>1==-1) A[i]=0;", "{ [-1] }"),
        ("for (i=0;i<9;i++) if (!(i<2||i>6)&&i!=4) A[i]=0;", "{ [i] : 2 <= i < 4 or 4 < i <= 6 }"),
        ("for (i=0;i<9&&i!=4;i++) A[i]=0;", "{ [i] : 0 <= i < 4 }"),
        ("for (i=5;i>3&&i<5;i--) A[i]=0;", "{ [i] : false }"),
        ("for (i=0;i<n;i++) { if (i==3) continue; A[i]=0; }", "[n] -> { [i] : 0 <= i < n and i != 3 }"),
        ("for (i=0;;i++) { A[i]=0; if (i>=n) break; }", "[n] -> { [i] : 0 <= i <= n or i = 0 }"),
        ("i=0; while (i<n) { A[i]=0; i+=2; }", "[n] -> { [i] : 0 <= i < n and i mod 2 = 0 }"),
        ("for (i=0,j=n;i<j;i++,j--) A[i]=A[j];", "[n] -> { [i] : 0 <= 2i < n }"),
        ("for (i=0;i<n;i+=4) A[i]=0; for (;i<9;i++) B[i]=0;", "[n] -> { [i] : i < 9 and i >= 0 and i >= 4*ceil(n/4) }"),
        ("for (i=0;i<4;i++) { int k=2*i; for (j=0;j<k;j++) A[j]=0; }", "{ [i, j] : i < 4 and 0 <= j < 2i }"),
        ("for (size_t i=n;i>0;i--) A[i-1]=0;", "[n] -> { [i] : 0 < i <= n }"),
        ("for (c='a';c<='z';c++) A[c-'a']=0;", "{ [97:122] }"),
        (r"for (c='\0';c<'\n';c++) A[c]=0;", "{ [0:9] }"),
        (r"for (c='\'';c<='\\';c++) A[c]=0;", "{ [39:92] }"),
        (r"for (c='\101';c<='\x7f';c++) A[c]=0;", "{ [65:127] }"),
        ("enum { K = 2, L }; for (i=010;i<0x4*L;i++) A[i]=0;", "{ [i] : 8 <= i < 12 }"),
        ("enum { N = 4 }; void f(int N) { for (i=0;i<N;i++) A[i]=0; }", "[N] -> { [i] : 0 <= i < N }"),
        ("void f() { enum { N = 4 }; } void g() { for (i=0;i<N;i++) A[i]=0; }", "[N] -> { [i] : 0 <= i < N }"),
        ("enum { N = 4 }; struct s { int N; }; for (i=0;i<N;i++) A[i]=0;", "{ [0:3] }"),
        ("typedef int n; void f(int n) { for (i=0;i<(n)-1;i++) A[i]=0; }", "[n] -> { [i] : 0 <= i < n - 1 }"),
        ("const int B = 4; for (i=0;i<n;i+=B) A[i]=0;", "[n] -> { [i] : 0 <= i < n and i mod 4 = 0 }"),
        ("short a[] = {1, 2, 3}; for (i=0;i<sizeof a/sizeof(a[0]);i++) a[i]=0;", "{ [0:2] }"),
        ("int a[9]; void f(int a[9]) { for (i=0;i<sizeof(a)/sizeof(int);i++) a[i]=0; }", "{ [0:1] }"),
        ("for (i=0;i<m->rows;i++) m->data[i]=0;", "[m_rows] -> { [i] : 0 <= i < m_rows }"),
        ("for (i=0;i<sizeof(int_fast16_t)+sizeof(int_least16_t);i++) A[i]=0;", "{ [0:9] }"),
        ("void f(unsigned n) { for (long i=-2;i<n;i++) A[i]=0; }", "[n] -> { [i] : -2 <= i < n }"),
        ("for (i=0;i<1'0;i++) A[i]=0;", "{ [0:9] }"),
        ("for (i=0;i<9&&i<m->rows;i++) m->rows--;", "{ [0:8] }"),
    ];
    for (text, domain) in cases {
        assert_domain(text, domain);
    }
}

#[test]
fn macros_are_expanded() {
    let cases = [
        ("#define N 4\n#define TWICE(x) (2*(x))\nfor (i=0;i<TWICE(TWICE(N-1));i++) A[i]=0;", "{ [i] : 0 <= i < 12 }"),
        ("#define N 2+1\nfor (i=0;i<N*2;i++) A[i]=0;", "{ [i] : 0 <= i < 4 }"),
        ("#define n n\n#define FOR(v,e) \\\n for (v=0;v<e;v++)\nFOR(i,n) A[i]=0;", "[n] -> { [i] : 0 <= i < n }"),
        ("#define J(a,b) a##b\nfor (i=0;i<J(1,2);i++) A[i]=0;", "{ [i] : 0 <= i < 12 }"),
        (
            "#if defined(X) || 1>2\n#define N 1\n#elif !X\n#define N 2\n#else\nit's\n#endif\nfor (i=0;i<N;i++) A[i]=0;",
            "{ [i] : 0 <= i < 2 }",
        ),
        (
            "#define floord(n,d) floor(((double)(n))/((double)(d)))\nfor (i=floord(n,2);i<0;i++) A[i]=0;",
            "[n] -> { [i] : n <= 2i + 1 and i < 0 }",
        ),
        (
            "#define MAX(a,b) ((a)>(b)?(a):(b))\n#ifndef MAX\n#define MAX(a,b) 1\n#endif\nfor (i=0;i<MAX(3,4);i++) A[i]=0;",
            "{ [0:3] }",
        ),
        ("#define B\n#ifdef A\n#elifndef B\n#elifdef B\n#define N 3\n#endif\nfor (i=0;i<N;i++) A[i]=0;", "{ [0:2] }"),
        ("#if -1 > 0u && 0u - 1 > 0xffffffff\n#define N 3\n#endif\nfor (i=0;i<N;i++) A[i]=0;", "{ [0:2] }"),
        ("#if !__has_include(<omp.h>)\n#define N 3\n#endif\nfor (i=0;i<N;i++) A[i]=0;", "{ [0:2] }"),
        // These have the names of built-in functions but compute something else.
        ("#define floord(n,d) ((n)/(d))\nfor (i=floord(-3,2);i<0;i++) A[i]=0;", "{ [-1] }"),
        ("#define min(a,b) a<b?a:b\nfor (i=0;i<(2*min(3,4));i++) A[i]=0;", "{ [i] : 0 <= i < 4 }"),
    ];
    for (text, domain) in cases {
        assert_domain(text, domain);
    }
}

#[test]
fn a_call_of_max_reads_each_operand_once() {
    for prelude in ["", "#define max(a,b) ((a)>(b)?(a):(b))\n"] {
        let scop = scop(&format!("{prelude}for (i=0;i<min(n,4);i++) A[i]=max(A[i],B[i]);"));
        let directions: Vec<_> = scop.statements[0].accesses.iter().map(|access| access.direction).collect();
        assert_eq!(directions, [Read, Read, Write]);
        assert_eq!(scop.statements[0].domain.basic_set_count(), 1);
    }
}

#[test]
fn accesses_follow_the_operands_that_are_evaluated() {
    let cases = [
        ("for (i=0;i<3;i++) B[i] = i>0 ? A[i-1] : x;", Read, "{ S_0[i] -> A[i - 1] : 0 < i < 3; S_0[0] -> x[] }"),
        ("for (i=0;i<3;i++) b = i==0 || A[i];", Read, "{ S_0[i] -> A[i] : 0 < i < 3 }"),
        (
            "for (i=0;i<3;i++) a = B[i] = C[i]++;",
            Write,
            "{ S_0[i] -> a[] : 0<=i<3; S_0[i] -> B[i] : 0<=i<3; S_0[i] -> C[i] : 0<=i<3 }",
        ),
        ("for (i=0;i<3;i++) p[i].x[1] = 0;", Write, "{ S_0[i] -> p_x[p[i] -> x[1]] : 0 <= i < 3 }"),
        ("for (i=0;i<3;i++) p->x[i] = 0;", Write, "{ S_0[i] -> p_x[p[0] -> x[i]] : 0 <= i < 3 }"),
        (
            "struct t { int a, b[2]; } p[3], q; for (i=0;i<1;i++) p[i] = q;",
            Write,
            "{ S_0[0] -> p_a[p[0] -> a[]]; S_0[0] -> p_b[p[0] -> b[0:1]] }",
        ),
        ("int A[3][2]; for (i=0;i<3;i++) clear(A[i]);", Write, "{ S_0[i] -> A[i, 0:1] : 0 <= i < 3 }"),
        ("int A[3][2]; int sum(const int *r); for (i=0;i<3;i++) sum(A[i]);", Write, "{ }"),
        ("int H[4]; for (i=0;i<2;i++) H[K[i]]++;", Write, "{ S_0[0:1] -> H[0:3] }"),
        ("int g; void f(void) { g++; } void h(void) { f(); } for (i=0;i<2;i++) h();", Write, "{ S_0[0:1] -> g[] }"),
        ("for (i=0;i<2;i++) printf(\"%d\", A[i]);", Write, "{ S_0[0:1] -> output[] }"),
        ("int w = 5; for (i=0;i<2;i++) A[i*w]=0;", Write, "{ S_0[i] -> A[5i] : 0 <= i < 2 }"),
        ("for (i=0;i<3;i++) A[i]=0; A[i]=1;", Write, "{ S_0[i] -> A[i] : 0 <= i < 3; S_1[] -> A[3] }"),
    ];
    for (text, direction, expected) in cases {
        assert_touches(text, direction, expected);
    }
}

#[test]
fn a_condition_on_data_is_marked_where_it_stands() {
    let text = "for (i=0;i<n;i++) if (A[i]>0) s=i;";
    let statement = &scop(text).statements[0];
    let span = statement.may_run.expect("may run");
    assert_eq!(&text[span.start..span.end], "A[i]>0");
    assert_eq!(statement.text(), "if (A[i] > 0) s = i;");
    assert!(statement.accesses.iter().all(|access| access.must.is_empty()));
}

#[test]
fn control_that_depends_on_data_keeps_its_meaning_in_the_statements() {
    let cases: [(&str, &[&str]); 7] = [
        ("for (i=0;i<n;i++) if (A[i]) B[i]=1; else B[i]=2;", &["if (A[i]) B[i] = 1;", "if (!A[i]) B[i] = 2;"]),
        (
            "for (i=0;i<n;i++) if (A[i]>m) { m=A[i]; k=i; }",
            &["int test = A[i] > m;", "if (test) m = A[i];", "if (test) k = i;"],
        ),
        ("for (i=0;i<n;i++) if (c++) B[i]=1;", &["int test = c++ != 0;", "if (test) B[i] = 1;"]),
        ("for (i=0;i<n;i++) { if (A[i]) continue; B[i]=1; }", &["if (!A[i]) B[i] = 1;"]),
        (
            "for (i=0;i<n;i++) { if (A[i]) break; B[i]=1; }",
            &["int running = 1;", "if (running && A[i]) running = 0;", "if (running) B[i] = 1;"],
        ),
        ("for (i=0;i<n;i++) for (j=0;j<L[i];j++) s++;", &["if (j < L[i]) s++;"]),
        (
            "for (i=0;i<n;i++) for (j=R[i];j<R[i+1];j++) y[i]+=v[j];",
            &["for (int j = R[i]; j < R[i + 1]; j++) y[i] += v[j];"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(texts(&scop(text)), expected, "{text}");
    }
}

#[test]
fn a_counter_that_is_read_after_data_ended_its_loop_stays_in_memory() {
    let scop = scop("for (i=1;i<n;i++) { j=i-1; while (j>=0 && A[j]>k) { A[j+1]=A[j]; j--; } A[j+1]=k; }");
    let expected = ["j = i - 1;", "while (j >= 0 && A[j] > k) { A[j + 1] = A[j]; j--; }", "A[j + 1] = k;"];
    assert_eq!(texts(&scop), expected);
    assert!(scop.statements[2].accesses.last().unwrap().data_dependent);
}

#[test]
fn variables_of_one_name_are_kept_apart() {
    let scop = scop("for (i=0;i<n;i++) { { int t=A[i]; B[i]=t; } C[i]=t; for (int i=0;i<2;i++) D[i]=0; }");
    assert_eq!(texts(&scop), ["int t_2 = A[i];", "B[i] = t_2;", "C[i] = t;", "D[i_2] = 0;"]);
    assert_eq!(scop.array("t_2").unwrap().declared_depth, Some(1));
    assert_eq!(scop.array("t").unwrap().declared_depth, None);
    assert_domain(
        "for (int n=0;n<2;n++) for (j=0;j<n;j++) A[j]=0; for (j=0;j<n;j++) A[j]=0;",
        "[n] -> { [j] : 0 <= j < n }",
    );
}

#[test]
fn parameters_are_the_integers_that_are_never_written() {
    let scop =
        scop("void f(int k, double a) { int n = 12; for (int i=0;i<n;i++) if (A[i]>eps && i!=p) A[i+o]=a*k*b; }");
    assert_eq!(scop.parameters, ["n", "p", "k", "o"]);
    assert_eq!(scop.suggested, [("n".into(), 12)]);
}

#[test]
fn labels_name_statements_and_spans_point_into_the_text() {
    let text = "#define AT(i) A[i]\nfor (i = 0; i < n; i++) /* c */ copy: B[i] = AT(i + 1);";
    let scop = scop(text);
    let at = |span: crate::source::Span| &text[span.start..span.end];
    let statement = &scop.statements[0];
    assert_eq!((statement.name.as_str(), at(statement.span)), ("copy", "B[i] = AT(i + 1);"));
    assert_eq!(Vec::from_iter(statement.accesses.iter().map(|access| at(access.span))), ["AT(i + 1)", "B[i]"]);
    assert_eq!(at(scop.schedule.unwrap().children[0].members()[0].span.unwrap()), "for (i = 0; i < n; i++)");
}

#[test]
fn regions_are_found_with_and_without_pragmas() {
    let names =
        |text: &str| Vec::from_iter(read(text).scops.into_iter().map(|scop| (scop.name, scop.statements.len())));
    let program = "#include <stdio.h>\nint main(void) {\n  int n, i; double *A;\n  scanf(\"%d\", &n);\n  A = malloc(n * sizeof(double));
  double s = 0;\n  for (i = 0; i < n; i++) s += A[i];\n  puts(\"\");\n  while (s > 1)\n    for (i = 0; i < n; i++) s /= A[i];\n  return 0;\n}";
    assert_eq!(names(program), [("main, line 6".into(), 2), ("main, line 10".into(), 1)]);
    let marked = "void f() { for (;;) { x = ; } }\nvoid g(DATA_TYPE ARRAY(A, N, n)) {\nfor (i=0;i<2;i++) A[i]=0;\n#pragma scop\nx = (DATA_TYPE) n;\n#pragma endscop\n}";
    assert_eq!(names(marked), [("g".into(), 1)]);
    let torn = format!("for (;;) *p++ = 0;\n{}\nfor (;;) *p++ = 0;\nx = 0;", "for (i=0;i<2;i++) A[i]=0;".repeat(9));
    assert_eq!(names(&torn), [(String::new(), 9)]);
    assert_eq!(names("#pragma scop\n#pragma endscop"), [(String::new(), 0)]);
}

#[test]
fn unsigned_arithmetic_narrows_the_context() {
    let scop = scop("void f(size_t n) { for (size_t i = 0; i < n - 1; i++) A[i] = 0; }");
    assert!(scop.context.is_equal(&"[n] -> { : n >= 1 }".parse().unwrap()).unwrap(), "{}", scop.context);
}

#[test]
fn accesses_outside_an_array_name_an_instance() {
    let warnings =
        |text: &str, n| {
            let warnings = scop(text).overrun_examples(&values(&[("n", n), ("m", 2)])).unwrap();
            Vec::from_iter(warnings.into_iter().map(|one| {
                format!("{}: {}", &text[one.span.start..one.span.end], crate::explain::bounds::overrun(&one))
            }))
        };
    let shifted = "void f(int n, int A[n]) { for (int i=0;i<n;i++) A[i-1]+=A[i]; }";
    assert_eq!(
        warnings(shifted, 4),
        ["A[i-1]: `A[-1]` is outside `A`, whose size is 4: S_0 touches it at i = 0, n = 4"]
    );
    let fixed = "int A[5]; for (i=0;i<n;i++) A[i]=0;";
    assert_eq!((warnings(fixed, 5).len(), warnings(fixed, 6).len()), (0, 1));
    assert_eq!(warnings("int A[n]; for (i=0;i<n;i++) A[2*i]=0;", 1).len(), 1);
    assert_eq!(warnings("int A[n]; for (i=0;i<n;i++) A[i] = i>0 && A[i-1] ? A[B[i]] : A[n-1-i];", 4), [""; 0]);
    assert_eq!(warnings("for (i=0;i<n;i++) A[i-1]=0;", 4), [""; 0]);
    let sized = |index| format!("int n = 50; int A[n]; for (i=0;i<n;i++) A[i]=A[{index}];");
    assert_eq!([49, 50].map(|index| warnings(&sized(index), 4).len()), [0, 1]);
}

#[test]
fn a_long_sum_is_ordinary() {
    let terms: Vec<String> = (0..500).map(|k| format!("A[i+{k}]")).collect();
    let scop = scop(&format!("for (i=0;i<n;i++) s = {};", terms.join(" + ")));
    assert_eq!(scop.statements[0].accesses.len(), 501);
}

#[test]
fn handouts_may_use_commas_in_subscripts_and_need_no_loop() {
    assert_touches("for (i=0;i<2;i++) a[i, 3] = 0;", Write, "{ S_0[i] -> a[i, 3] : 0 <= i < 2 }");
    assert!(scop("void f() { for (i=0;i<2;i++) a[i, 3] = 0; }").statements[0].accesses[0].data_dependent);
    assert_eq!(texts(&scop("x = y + 1; y = 2 * x;")), ["x = y + 1;", "y = 2 * x;"]);
}

#[test]
fn designators_stay_in_the_text_of_a_statement() {
    let scop = scop("struct p { int a, b; }; for (i=0;i<n;i++) { struct p v = {.b = i}; A[i] = v.b; }");
    assert_eq!(texts(&scop)[0], "struct p v = {.b = i};");
}

#[test]
fn defining_the_type_of_a_header_renames_no_statement() {
    let function = "void f(T k) { for (i=0;i<n;i++) { if (k > 0 && k < 9) break; A[i] = 0; } }";
    for text in [function.to_owned(), format!("typedef int T; {function}")] {
        assert_eq!(scop(&text).statements.last().unwrap().name, "S_0");
    }
}

#[test]
fn a_condition_is_stored_first_if_its_statements_may_change_it_through_a_pointer() {
    let scop = scop("int *p = n ? A : C; for (i=0;i<n;i++) if (A[i]) { p[i] = 0; B[i] = 1; }");
    assert_eq!(texts(&scop), ["int test = A[i] != 0;", "if (test) p[i] = 0;", "if (test) B[i] = 1;"]);
    assert_eq!(scop.statements[1].name, "S_0");
}

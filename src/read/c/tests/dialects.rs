//! Tests of C++, of the extensions of C, and of what a construct costs that cannot be parsed.

use super::{assert_domain, assert_touches, read, scop, texts};
use crate::scop::Direction::{Read, Write};
use crate::source::Severity;

const LOOP: &str = "for (int i = 0; i < n; i++) A[i] = 0;";

fn procedures(text: &str) -> Vec<String> {
    read(text).procedures.into_iter().map(|cfg| cfg.name).collect()
}

#[test]
fn a_loop_is_read_whatever_stands_around_it() {
    for frame in [
        "f(A, n) double *A; int n; { @ }",
        "static node *\nf(node *A,\n  int n)\n{ @ }",
        "API real f(real *RESTRICT A, int n) { @ }",
        "__attribute__((hot)) void f(int n, int *A __attribute__((unused))) { _Pragma(\"omp simd\") @ }",
        "_Static_assert(1, \"a\"); void f(int n) { __typeof__(n) *A = g(); _Static_assert(2, \"b\"); @ }",
        "void (*f(int n, int *A))(int) { @ }",
        "int class, new, this; void f(int n, int *A, int operator) { new = class + this + operator; g(); @ }",
        "extern \"C\" { [[nodiscard]] int f(int n, int *A) noexcept { @ } }",
        "namespace a::b { namespace { auto f(int n, int *A) -> void { @ } } }",
        "template <typename T, int n = 4> void f(std::array<T, 9> &A) { @ }",
        "struct B { int n; }; class D final : public B { public: D() : A{0} {} ~D(); void f() const { @ } int *A; };",
        "class M { int n; std::vector<std::vector<int>> rows; void f(int *A); }; void M::f(int *A) { @ }",
        "struct M { template <class T> void operator()(T *A, int n) { @ } };",
        "void f(int n) { auto *A = new double[n]; std::string s = R\"(a\"b)\"; @ }",
        "void f(int n, int *A) { try { @ } catch (const std::exception &e) { throw; } }",
        "enum class E : int { n }; using Row = std::vector<int>; void f(Row &A, int n = g(1, 2)) { @ }",
    ] {
        let text = frame.replace('@', LOOP);
        assert_domain(&text, "[n] -> { [i] : 0 <= i < n }");
        assert_eq!(read(&text).diagnostics.iter().find(|each| each.severity != Severity::Note), None, "{text}");
    }
}

#[test]
fn names_are_looked_up_in_their_namespaces_and_classes() {
    let sizes = "namespace a { enum { N = 2 }; } namespace b { enum { N = 3 }; }";
    assert_domain(&format!("{sizes} void f() {{ for (int i = a::N; i <= b::N; i++) A[i] = 0; }}"), "{ [2:3] }");
    assert_domain(
        &format!("{sizes} using namespace b; void f() {{ for (int i = 0; i < N; i++) A[i] = 0; }}"),
        "{ [0:2] }",
    );
    let method = "struct S { void f(int n) { for (int i = this->n; i < n; i++) v[i] = 0; } int n, *v; };";
    assert_eq!(scop(method).parameters.len(), 2);
    assert_eq!(procedures(method), ["S::f"]);
}

#[test]
fn vectors_are_arrays_whose_lengths_are_parameters() {
    let function = |body| format!("void f(std::vector<int> &v, std::vector<std::vector<int>> &t) {{ {body} }}");
    assert_domain(
        &function("for (auto i = 1; i < std::min<int>(v.size(), 4); ++i) v.at(i) = int(i);"),
        "[v_size] -> { [i] : 0 < i < v_size and i < 4 }",
    );
    assert_domain(
        &function("for (size_t j = 0; j < t[0].size(); j++) v[j] = 0;"),
        "[t_0_size] -> { [j] : 0 <= j < t_0_size }",
    );
    assert_touches(&function("for (auto &x : v) x = 0;"), Write, "[v_size] -> { S_0[i] -> v[i] : 0 <= i < v_size }");
    assert_eq!(texts(&scop(&function("for (auto x : v) { x++; }"))), ["int x = v[x_index];", "x++;"]);
    assert_touches("void f(int (&a)[3]) { for (const int &x : a) s = x; }", Read, "{ S_0[i] -> a[i] : 0 <= i < 3 }");
    assert!(read(&function("for (size_t i = 0; i < v.size(); i++) grow(v);")).scops.is_empty());
}

#[test]
fn a_fault_costs_only_its_own_statement_or_declaration() {
    for (broken, consequence) in [
        ("void g(int x) { x = $ + 1; }", "this statement is not understood"),
        ("void g(int x) { if (x $ 1) x++; else x--; }", "this condition is not understood"),
        ("void g(int x) { for (x = 0, x < 9) x++; }", "this condition is not understood"),
        ("void g(int $x) { return; }", "the head of this function is not understood"),
        ("int a = $; void g(void) {}", "this declaration is skipped"),
        ("EXPORT_ALL(a, b)\nvoid g(void) {}", "this declaration is skipped"),
    ] {
        let text = format!("{broken}\nvoid f(int n, int *A) {{ {LOOP} }}");
        let reading = read(&text);
        assert_eq!((procedures(&text), reading.scops.len()), (vec!["g".into(), "f".into()], 1), "{text}");
        assert!(
            reading.diagnostics.iter().any(|each| each.message.ends_with(consequence)),
            "{text}\n{:?}",
            reading.diagnostics
        );
    }
    let reading = read(&format!("void f(int n, int *A) {{ for (int t = 0; t < n; t++) {{ x = $; {LOOP} }} }}"));
    assert_eq!(reading.scops[0].statements[0].iterators(), ["i"]);
}

#[test]
fn a_fault_is_an_error_if_nothing_is_left_or_the_code_is_marked() {
    for text in [
        "void f(int n, int *A) { for (int i = 0; i < n; i++) A[i] = ; }".to_owned(),
        format!("void g() {{}} void f(int n, int *A) {{\n#pragma scop\n{LOOP} {{ x = ; }}\n#pragma endscop\n}}"),
        format!("void g() {{}} {LOOP} x = ; {LOOP}"),
    ] {
        assert_eq!(read(&text).diagnostics[0].severity, Severity::Error, "{text}");
    }
}

#[test]
fn unusual_control_flow_has_its_edges() {
    let targets = |text: &str, line: &str| {
        let cfg = read(text).procedures.remove(0);
        let from = cfg.blocks.position(|block| block.text().contains(line)).unwrap();
        Vec::from_iter(
            cfg.edges.iter().filter(|edge| edge.from == from).map(|edge| cfg.blocks[edge.to].text().replace('\n', " ")),
        )
    };
    let computed = "void f(int k) { void *t[] = {&&a, &&b}; goto *t[k]; a: x(); b: y(); c: z(); }";
    assert_eq!(targets(computed, "goto"), ["a: x();", "b: y();"]);
    assert_eq!(targets("_Noreturn void die(void); void f() { if (a) die(); x(); }", "die"), ["exit"]);
    assert_eq!(targets("void f() { each_node(p, all) { if (p) break; x(); } }", "x()"), ["each_node(p, all)"]);
    assert_eq!(targets("void f(std::set<int> s) { for (int v : s) x(); }", "x()"), ["int v : s"]);
}

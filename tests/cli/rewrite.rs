//! `loopscope rewrite`: the file compiles as it is, and computes what the original does.

use std::process::Command;

use fastrand::Rng;

use super::loops::random_step;
use super::nests::{self, SIGNATURE, SIZES};
use super::{answer, file, run};

/// Compiles and runs a program, with threads, and returns what it prints.
fn output_of(name: &str, program: &str) -> String {
    let source = file(name, program);
    let (binary, compiler) = (format!("{source}.out"), if name.ends_with(".cpp") { "c++" } else { "cc" });
    let flags = ["-w", "-fopenmp", &source, "-o", &binary];
    let built = Command::new(compiler).args(flags).output().unwrap();
    assert!(built.status.success(), "{source}\n{}", String::from_utf8_lossy(&built.stderr));
    let threads = [("OMP_NUM_THREADS", "3"), ("OMP_WAIT_POLICY", "passive")];
    let done = Command::new(&binary).envs(threads).output().unwrap();
    assert!(done.status.success(), "{source} ends with {}", done.status);
    String::from_utf8(done.stdout).unwrap()
}

/// Rewrites a program, checks that it prints what it did, and returns the new text.
#[track_caller]
fn rewritten_alike(name: &str, script: &str, program: &str) -> String {
    let rewritten = answer(&["rewrite", "-", "--script", script], program);
    assert_ne!(rewritten, program);
    assert_eq!(output_of(&format!("new-{name}"), &rewritten), output_of(name, program), "{rewritten}");
    rewritten
}

#[test]
fn optimise_finds_the_steps_and_keeps_the_result() {
    let program = r#"#include <stdio.h>
int A[600][600];
void sweep(void) {
  for (int column = 0; column < 600; column++)
    for (int row = 1; row < 600; row++) A[row][column] = A[row - 1][column] + row % 7 + column;
}
int main(void) { sweep(); printf("%d\n", A[599][599]); }"#;
    let rewritten = answer(&["rewrite", "-", "--optimise"], program);
    assert!(rewritten.find("for (int row") < rewritten.find("for (int column"), "{rewritten}");
    assert_eq!(output_of("new-sweep.c", &rewritten), output_of("sweep.c", program));
}

#[test]
fn what_later_code_reads_keeps_its_value() {
    let program = r#"#include <stdio.h>
int A[9][9], B[9], last;
void f(int n) {
  int i = -1, j = -1, sum = 0;
  for (i = 0; i < n; i++)
    for (j = 0; j < i; j++) { last = i * 10 + j; A[i][j] = last; }
  const int scale = A[2][1];
  int unused[2];
  for (int k = 0; k < n; k++) B[k] = scale;
  printf("%d %d %d %d %d\n", i, j, last, scale, sum + B[0] + (int)sizeof unused);
}
int main(void) { f(0); f(1); f(5); }
"#;
    rewritten_alike("live.c", "reverse j; reverse i", program);
    rewritten_alike("live-expanded.c", "distribute j", program);
}

#[test]
fn a_search_leaves_its_counter_where_it_stopped() {
    let program = r#"#include <stdio.h>
int find(int n, const int *a, int x) {
  int i;
  for (i = 0; i < n; i++)
    if (a[i] == x) break;
  return i;
}
int main(void) { int a[] = {4, 5, 6, 7, 8}; for (int x = 3; x < 10; x++) printf("%d ", find(5, a, x)); }
"#;
    rewritten_alike("search.c", "tile i 2", program);
}

#[test]
fn names_types_and_pragmas_of_the_file_are_respected() {
    let program = "#include <cstdio>\r\n#include <vector>\r\nnamespace grid { int side = 5; }\r\nenum class Mode { a = 3 };\r\n\
        int weight(Mode mode) { return (int)mode; }\r\nint min = 2;\r\nint main() {\r\n  std::vector<long> v(25);\r\n  if (min)\r\n\
        #pragma omp parallel for\r\n    for (std::size_t y = 0; y < v.size() / 5; y++) for (int x = 0; x < grid::side; x++)\r\n      \
        v[5 * y + x] += (y - 1) / 9 % 7 + min * weight(Mode::a);\r\n  else return 1;\r\n  for (long e : v) std::printf(\"%ld \", e);\r\n}\r\n";
    let rewritten = rewritten_alike("names.cpp", "tile y 2 x 2", program);
    assert_eq!(rewritten.matches('\n').count(), rewritten.matches("\r\n").count());
}

#[test]
fn a_condition_of_the_model_is_tested() {
    let program = r#"#include <stdio.h>
void f(int n, int ld, long *A) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < n; j++) { static const int w[2] = {2, 3}; A[i * ld + j] = A[i * ld + j] * w[1] + i + j; }
}
int main(void) { long A[20] = {0}; f(4, 5, A); f(4, 2, A); for (int k = 0; k < 20; k++) printf("%ld ", A[k]); }
"#;
    assert!(rewritten_alike("condition.c", "interchange i j", program).contains("if (n <= ld) {"));
}

#[test]
fn an_illegal_schedule_says_so_on_top() {
    let arguments = |command| [command, "-", "--script", "reverse i"];
    let source = "for (i = 1; i < n; i++) A[i] = A[i - 1];\n";
    for command in ["loops", "rewrite"] {
        assert!(answer(&arguments(command), source).starts_with("/* This schedule is illegal"), "{command}");
        assert!(!answer(&arguments(command), &source.replace("- 1]", "]")).contains("/*"), "{command}");
    }
}

#[test]
fn what_cannot_be_rewritten_is_refused_with_its_place() {
    for (script, source, message) in [
        ("", "{ S[i] : 0 <= i < 3 }", "only C, C++, Python and Fortran"),
        (
            "",
            "#pragma omp for\nfor (i = 0; i < n; i++) A[i] = 0;",
            "1:1: error: the file cannot be rewritten: new loops",
        ),
        (
            "",
            "#define CLEAR for (i = 0; i < n; i++) A[i] = 0; puts(s)\nCLEAR;",
            "2:1: error: the file cannot be rewritten",
        ),
        ("interchange i j", "for (i = 0; i < n; i++) for (j = 0; j < L[i]; j++) A[i][j] = 0;", "only data end loop j"),
    ] {
        let outcome = run(&["rewrite", "-", "--script", script], source);
        assert!(outcome.code == 1 && outcome.stderr.contains(message), "{source}\n{}", outcome.stderr);
    }
}

/// A program that runs each version of `kernel` on the same data, and names those that differ from the first.
fn comparison(versions: &[String]) -> String {
    let mut c = String::from("#include <stdio.h>\ntypedef unsigned long word;\nvoid barrier(void) {}\n");
    for (number, version) in versions.iter().enumerate() {
        c += &version.replace(PRELUDE, "").replace("kernel(", &format!("kernel{number}("));
    }
    let kernels = String::from_iter((0..versions.len()).map(|number| format!("kernel{number}, ")));
    let sizes = format!("{SIZES:?}").replace('[', "{").replace(']', "}");
    c + &format!(
        "word (*kernels[]){SIGNATURE} = {{{kernels}}};\nlong sizes[][6] = {sizes};\nword memory[3][9999];\nint len[999];
word result(int kernel, long *z) {{
  word h = 1, *all = memory[0];
  for (int k = 0; k < 999; k++) len[k] = k * 7 % 5;
  for (int k = 0; k < 3 * 9999; k++) all[k] = (h = h * 6364136223846793005 + 1442695040888963407) >> 40;
  h = kernels[kernel](z[0], z[1], z[2], z[3], z[4], z[5], memory[0] + 99, memory[1] + 99, memory[2] + 99, len);
  for (int k = 0; k < 3 * 9999; k++) h = (h ^ all[k] ^ h >> 29) * 1099511628211;
  return h;
}}
int main(void) {{
  for (int z = 0; z < {}; z++) {{
    word expected = result(0, sizes[z]);
    for (int k = 1; k < {}; k++) if (result(k, sizes[z]) != expected) printf(\"kernel%d differs at sizes %d\\n\", k, z);
  }}
}}\n",
        SIZES.len(),
        versions.len()
    )
}

const PRELUDE: &str = "typedef unsigned long word;\nvoid barrier(void) {}\n";

/// Returns the function of a seed, and then its rewritings under those random steps that are called legal.
fn versions(seed: u64) -> Vec<String> {
    let (source, mut rng) = (format!("{PRELUDE}{}", nests::function(seed)), Rng::with_seed(seed));
    let names = ["n", "m", "ld", "s", "un", "sn"].into_iter().zip(SIZES[0]);
    let values = Vec::from_iter(names.map(|(name, value)| format!("-p{name}={value}")));
    let ask = |command: &[&str], script: &str| {
        let values = values.iter().map(String::as_str);
        let outcome =
            run(&Vec::from_iter(command.iter().copied().chain(["-", "--script", script]).chain(values)), &source);
        assert!(outcome.code <= 1 && !outcome.stderr.contains("panicked"), "seed {seed}, {script}: {}", outcome.stderr);
        (outcome.code == 0).then_some(outcome.stdout)
    };
    let parsed = |text: String| serde_json::from_str::<serde_json::Value>(&text).unwrap();
    let mut statements =
        ask(&["info", "--json"], "").map_or(Vec::new(), |it| parsed(it)["statements"].as_array().unwrap().clone());
    statements.retain(|statement| !statement["iterators"].as_array().unwrap().is_empty());
    let (mut versions, mut script) = (vec![source.clone()], String::new());
    versions.extend(ask(&["rewrite"], ""));
    for _ in (0..5).filter(|_| !statements.is_empty()) {
        let longer = format!("{script}{}; ", random_step(&mut rng, &statements));
        let verdict = ask(&["transform", "--json"], &longer).map(parsed);
        if verdict.is_some_and(|verdict| verdict["verdict"].as_str().unwrap().starts_with("legal")) {
            let rewritten = ask(&["rewrite"], &longer).filter(|text| !text.contains("illegal"));
            versions.extend(rewritten.map(|text| format!("/* {longer} */\n{text}")));
            script = longer;
        }
    }
    versions
}

/// `NEST_SEEDS=100..900` runs other seeds.
#[test]
fn random_nests_compute_the_same_after_legal_steps() {
    let seeds = std::env::var("NEST_SEEDS").unwrap_or("0..12".into());
    let [first, end] = [0, 1].map(|part| seeds.split("..").nth(part).unwrap().parse::<u64>().unwrap());
    let (mut rewritten, mut faults) = (0, String::new());
    for seed in first..end {
        let versions = versions(seed);
        rewritten += versions.len() as u64 - 1;
        let differences = output_of(&format!("nest-{seed}.c"), &comparison(&versions));
        faults.extend(differences.lines().next().map(|line| format!("nest-{seed}.c: {line}\n")));
    }
    assert_eq!(faults, "", "in {}", env!("CARGO_TARGET_TMPDIR"));
    assert!(rewritten >= 2 * (end - first), "only {rewritten} rewritings");
}

//! `loopscope loops`: how the code reads, and that it computes what its source does.

use std::process::Command;

use fastrand::Rng;

use super::{answer, file, run};

const ELIMINATION: &str = "for (int k = 0; k < N - 1; k++)
  for (int i = k + 1; i < N; i++) {
    double f = A[i][k] / A[k][k];
    for (int j = k; j < N; j++)
      A[i][j] -= f * A[k][j];
    x[i] -= f * x[k];
  }
";

#[test]
fn an_untransformed_nest_is_its_source_with_a_pragma() {
    let code = answer(&["loops", "-"], ELIMINATION);
    let lines = Vec::from_iter(code.lines().filter(|line| !line.starts_with('}')));
    assert_eq!(lines[1], "  #pragma omp parallel for");
    assert_eq!([&[lines[0].trim_end_matches(" {")], &lines[2..]].concat(), Vec::from_iter(ELIMINATION.lines()));
}

#[test]
fn a_temporary_is_kept_private_or_expanded() {
    let shared = "for (i = 0; i < N; i++) { t = A[i]; B[i] = t * t; }";
    assert!(answer(&["loops", "-", "--script", "reverse i"], shared).contains("private(conditional: t)"));
    let split =
        answer(&["loops", "-", "--script", "distribute i"], "for (i = 0; i < N; i++) { int t = A[i]; B[i] = t; }");
    assert!(
        split.starts_with("int *t_copy = ")
            && split.ends_with("free(t_copy);\n")
            && split.contains("B[i] = t_copy[i];"),
        "{split}"
    );
}

#[test]
fn a_loop_that_only_data_end_tests_them() {
    let code = answer(&["loops", "-"], "for (i = 0; i < N; i++) for (j = 0; j < L[i]; j++) s++;");
    assert!(code.contains("for (int j = 0; j < L[i]; j++)\n    s++;"), "{code}");
}

/// Nests with temporaries, conditions on data and backward loops, which the examples lack.
const AWKWARD: [&str; 7] = [
    "for (int i = 0; i < N; i++) for (int j = 0; j < N; j++) { s = A[i][j];
       for (int k = 0; k < min(i, j); k++) s -= A[i][k] * A[k][j]; A[i][j] = s / 3; }",
    "for (int i = N; i > 0; i--) { s = 0; for (int j = M; j >= 0; j--) { B[j][i] = A[j][i] + s; s = B[j][i] / 2; } }",
    "for (int i = 1; i < N; i++) { x[i] = y[i - 1]; y[i] = A[i][i]; for (int j = 1; j < M; j++) B[i][j] = B[i - 1][j + 1] + x[i]; }",
    ELIMINATION,
    "for (int i = 0; i < N; i++) { s = 0; for (int j = 0; j < M; j++) s += A[i][j]; x[i] = s; }",
    "for (int i = 1; i < N; i++) for (int j = M; j > 0; j -= 2) { double t = A[i][j]; A[i][j] = B[j][i]; B[j][i] = t; }",
    "for (int i = 0; i < N; i++) for (int j = 0; j <= i; j++) if (A[i][j] > 1.5) { A[i][j] = 1; B[i][j] += x[j]; }",
];

/// The loops of each C example that has a scop.
fn examples() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/examples")).unwrap();
    let mut paths =
        Vec::from_iter(folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "c"));
    paths.sort();
    let texts = paths.iter().map(|path| std::fs::read_to_string(path).unwrap());
    let loops = |text: String| if text.starts_with("void") { text[text.find('{').unwrap()..].to_owned() } else { text };
    texts.filter(|text| !text.contains("while")).map(loops).collect()
}

pub fn random_step(rng: &mut Rng, statements: &[serde_json::Value]) -> String {
    let [first, second] = [(); 2].map(|()| rng.choice(statements).unwrap());
    let name =
        |statement: &serde_json::Value, iterator: &str| format!("{}.{iterator}", statement["name"].as_str().unwrap());
    let iterators = Vec::from_iter(first["iterators"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    let position = rng.usize(..iterators.len());
    let (outer, inner) = (name(first, iterators[position.saturating_sub(1)]), name(first, iterators[position]));
    match rng.u8(..15) {
        8 => format!("matrix {outer} {inner} {}", rng.choice(["[1 0] [1 1]", "[1 1] [1 -1]", "[2 1] [0 3]"]).unwrap()),
        9 => format!("reorder {} {}", second["name"].as_str().unwrap(), first["name"].as_str().unwrap()),
        10 => format!("split {inner} {}", rng.choice(["3", "2 + 2", iterators[0]]).unwrap()),
        11 => format!("unroll {inner} {}", rng.u8(2..5)),
        12 => format!("jam {outer} {}", rng.u8(2..5)),
        13 | 14 => format!("vectorise {}", name(first, iterators[iterators.len() - 1])),
        0 => format!("interchange {outer} {inner}"),
        1 => format!("reverse {inner}"),
        2 => format!("skew {inner} {outer} {}", rng.choice([-1, 1, 2]).unwrap()),
        3 => format!("shift {inner} {}", rng.choice([-1, 1, 2]).unwrap()),
        4 => format!("tile {outer} {} {inner} {}", rng.u8(2..5), rng.u8(2..4)),
        5 => format!("tile {inner} 3"),
        6 => format!("fuse {inner} {}", name(second, iterators[position])),
        _ => format!("distribute {inner}"),
    }
}

/// A C program that runs each version on the same data and names those whose arrays differ from the first's.
fn comparison(source: &str, info: &serde_json::Value, versions: &[String]) -> String {
    let mut ranks = std::collections::BTreeMap::new();
    let words = source
        .match_indices(|c: char| !c.is_alphanumeric() && c != '_')
        .scan(0, |start, (end, gap)| Some((&source[std::mem::replace(start, end + gap.len())..end], &source[end..])));
    for (word, rest) in words.filter(|(word, rest)| !word.is_empty() && rest.starts_with('[')) {
        let reference = rest.split_inclusive(']').take_while(|part| part.starts_with('['));
        ranks.insert(word, reference.count());
    }
    let mut c = String::from(
        "#include <stdio.h>\n#include <string.h>\n#define min(a, b) ((a) < (b) ? (a) : (b))\n\
         #define max(a, b) ((a) > (b) ? (a) : (b))\n#define floord(a, b) ((a) / (b) - ((a) % (b) < 0))\n\
         static double s; static int i, j, k, t;\nstatic struct {\n",
    );
    c.extend(ranks.iter().map(|(name, rank)| format!("double {name}{};\n", "[40]".repeat(*rank))));
    c += "} memory, expected;\n";
    c.extend(ranks.keys().map(|name| format!("#define {name} memory.{name}\n")));
    let parameters = info["parameters"].as_object().unwrap().keys();
    c.extend(parameters.zip([9, 7, 5, 6]).map(|(name, value)| format!("static int {name} = {value};\n")));
    c += "static void fill(void) { for (size_t at = 0; at < sizeof memory / 8; at++) ((double *)&memory)[at] = 1 + at * 37 % 101 / 101.0; }\n";
    c += &format!("int main(void) {{\nfill(); {{\n{source}\n}} expected = memory;\n");
    for (number, version) in versions.iter().enumerate() {
        c +=
            &format!("fill(); {{\n{version}}} if (memcmp(&memory, &expected, sizeof memory)) printf(\"{number} \");\n");
    }
    c + "}\n"
}

fn optimised(source: &str, options: &[&str]) -> String {
    let answer = super::json(&[&["transform", "-", "--suggest", "optimise"], options].concat(), source);
    assert!(answer["verdict"].as_str().unwrap().starts_with("legal"), "{source}\n{answer}");
    Vec::from_iter(answer["steps"].as_array().unwrap().iter().map(|step| step.as_str().unwrap())).join(" ; ") + " ; "
}

#[test]
fn legal_steps_leave_the_arrays_as_they_were() {
    let (mut rng, mut legal_count, mut caught_count) = (Rng::with_seed(6), 0, 0);
    for source in examples().iter().map(String::as_str).chain(AWKWARD) {
        let info = super::json(&["info", "-"], source);
        let statements = info["statements"].as_array().unwrap().iter();
        let statements = Vec::from_iter(statements.filter(|it| !it["iterators"][0].is_null()).cloned());
        let mut trials = vec![(String::new(), true)];
        for _ in 0..36 {
            let legal =
                Vec::from_iter(trials.iter().filter(|(script, is_legal)| *is_legal && script.matches(';').count() < 3));
            let script = format!("{}{}; ", rng.choice(legal).unwrap().0, random_step(&mut rng, &statements));
            let outcome = run(&["transform", "-", "--json", "--script", &script], source);
            if outcome.code == 0 {
                trials.push((
                    script,
                    serde_json::from_str::<serde_json::Value>(&outcome.stdout).unwrap()["legal"] == true,
                ));
            }
        }
        for options in [&[][..], &["--fusion", "max"], &["--fusion", "none", "--diamonds"]] {
            let script = optimised(source, options);
            // Tiles of their real size would hold the whole of these small arrays.
            let small =
                script.split(' ').map(|word| if word.parse().is_ok_and(|size: u32| size > 8) { "3" } else { word });
            trials.extend([(Vec::from_iter(small).join(" "), true), (script, true)]);
        }
        let versions =
            Vec::from_iter(trials.iter().map(|(script, _)| answer(&["loops", "-", "--script", script], source)));
        let program = file("steps.c", &comparison(source, &info, &versions));
        // Threads put the pragmas to the test. Apple's compiler has no OpenMP.
        let flags = if cfg!(target_os = "linux") { "-fopenmp" } else { "-O0" };
        let built = Command::new("cc").args(["-w", flags, &program, "-o", &format!("{program}.out")]).output().unwrap();
        assert!(built.status.success(), "{source}\n{}", String::from_utf8_lossy(&built.stderr));
        let mut threads = Command::new(format!("{program}.out"));
        let ran = threads.env("OMP_NUM_THREADS", "3").env("OMP_WAIT_POLICY", "passive").output().unwrap();
        assert!(ran.status.success(), "{source}");
        for number in String::from_utf8(ran.stdout).unwrap().split_whitespace().map(|it| it.parse::<usize>().unwrap()) {
            assert!(
                !trials[number].1,
                "`{}` is legal, yet\n{}differs from\n{source}",
                trials[number].0, versions[number]
            );
            caught_count += 1;
        }
        legal_count += trials.iter().filter(|(_, is_legal)| *is_legal).count();
    }
    assert!(
        legal_count > 60 && caught_count > 5,
        "{legal_count} legal schedules, {caught_count} that change the arrays"
    );
}

#[test]
fn threads_do_not_share_a_copy_of_an_expanded_scalar() {
    let source = "for (i = 1; i < n; i++) {
        s = 0;
        for (j = 0; j < n; j++) { s = A[i - 1][j]; A[i][j] = s; }
        Last: y[i] = s;
    }";
    let code = answer(&["loops", "-", "--script", "distribute Last.i"], source);
    assert!(code.contains("s_copy") && !code.contains("private"), "{code}");
}

fn flat(code: String) -> String {
    Vec::from_iter(code.split_whitespace()).join(" ")
}

#[test]
fn innermost_loops_of_transformed_code_have_no_guards() {
    let sweeps = "for (i = 0; i < n; i++) S: A[i] = 0; for (i = 0; i < n; i++) T: B[i] = A[i];";
    let fused = flat(answer(&["loops", "-", "--script", "shift T.i 1; fuse S.i T.i"], sweeps));
    assert!(fused.contains("for (int i = 1; i < n; i++) { A[i] = 0; B[i - 1] = A[i - 1]; }"), "{fused}");
    let unrolled = flat(answer(&["loops", "-", "--script", "unroll i 2"], "for (i = 0; i < n; i++) s += A[i];"));
    assert!(unrolled.contains("{ s += A[2 * i_block]; s += A[2 * i_block + 1]; }"), "{unrolled}");
    let tiled = flat(answer(&["loops", "-", "--script", "tile i 8; vectorise i"], "for (i = 0; i < n; i++) A[i] = 0;"));
    assert!(tiled.contains("#pragma omp simd for (int i = 8 * i_tile; i <= 8 * i_tile + 7; i++)"), "{tiled}");
}

#[test]
fn reductions_get_clauses_only_if_the_script_allows_it() {
    let code = |script: &str, source: &str| answer(&["loops", "-", "--script", script], source);
    let sum = "for (i = 0; i < n; i++) s += A[i];";
    assert!(code("vectorise i", sum).starts_with("/* This schedule is illegal"));
    assert!(code("reassociate; vectorise i", sum).starts_with("#pragma omp parallel for simd reduction(+: s)"));
    let product = "for (i = 0; i < n; i++) for (j = 0; j < n; j++) y[i] += A[i][j] * x[j];";
    assert!(code("reassociate; vectorise j", product).contains("#pragma omp simd reduction(+: y[i:1])"));
    // The clause would hide the other elements of `x` from the loop.
    assert!(
        !code("reassociate", "for (i = 0; i < n; i++) for (j = 0; j < i; j++) x[i] -= A[i][j] * x[j];").contains("omp")
    );
}

#[test]
fn an_array_is_private_only_if_it_is_no_pointer() {
    let nest = "for (int i = 0; i < n; i++) { for (int j = 0; j < 4; j++) t[j] = A[i][j]; B[i] = t[0] * t[3]; }";
    let local = answer(&["loops", "-"], &format!("void f(int n, double A[n][4], double *B) {{ double t[4]; {nest} }}"));
    assert!(local.contains("#pragma omp parallel for firstprivate(t) lastprivate(t)"), "{local}");
    let passed =
        answer(&["loops", "-"], &format!("void f(int n, double A[n][4], double *B, double t[4]) {{ {nest} }}"));
    assert!(!passed.contains("private"), "{passed}");
}

//! Python and Fortran against C, and rewritten programs against what the originals print.

use std::process::Command;

use fastrand::Rng;
use presburger::UnionMap;

use super::{answer, file, json};

const COUNTERS: [&str; 3] = ["i", "j", "k"];

/// One text in C, Python and Fortran.
type Versions = [String; 3];

/// Returns an affine expression of the counters of the first `depth` loops. It is never negative, which Python would read otherwise.
fn affine(rng: &mut Rng, depth: usize) -> Versions {
    let terms = COUNTERS[..depth].iter().filter_map(|counter| match rng.u8(..4) {
        0 => None,
        1 => Some(format!("2 * {counter}")),
        _ => Some(counter.to_string()),
    });
    let sum = Vec::from_iter(terms).into_iter().chain([rng.u8(..3).to_string()]).collect::<Vec<_>>().join(" + ");
    match rng.u8(..16) {
        0 => [format!("({sum}) / 2"), format!("({sum}) // 2"), format!("({sum}) / 2")],
        1 => [format!("({sum}) % 3"), format!("({sum}) % 3"), format!("mod({sum}, 3)")],
        _ => [sum.clone(), sum.clone(), sum],
    }
}

fn element(rng: &mut Rng, depth: usize) -> Versions {
    let (first, second) = (affine(rng, depth), affine(rng, depth));
    match rng.bool() {
        true => [format!("a[{}]", first[0]), format!("a[{}]", first[1]), format!("a({})", first[2])],
        false => [
            format!("b[{}][{}]", first[0], second[0]),
            format!("b[{}, {}]", first[1], second[1]),
            format!("b({}, {})", first[2], second[2]),
        ],
    }
}

fn statement(rng: &mut Rng, depth: usize, indentation: usize) -> Versions {
    let margin = " ".repeat(indentation);
    let body = |rng: &mut Rng, depth: usize| {
        let parts = Vec::from_iter((0..rng.u8(1..3)).map(|_| statement(rng, depth, indentation + 1)));
        [0, 1, 2].map(|language| String::from_iter(parts.iter().map(|part| part[language].as_str())))
    };
    match if depth == 0 { 0 } else { rng.u8(..6) } {
        0..=2 if depth < 2 || depth == 2 && rng.bool() => {
            let (at, step) = (COUNTERS[depth], [1, 1, 1, 2, 3][rng.usize(..5)]);
            let first = if depth > 0 && rng.bool() { COUNTERS[depth - 1].to_owned() } else { rng.u8(..2).to_string() };
            let headers = match rng.u8(..3) {
                0 => [
                    format!("{at} = n; {at} >= {first}; {at} -= {step}"),
                    format!("n, {first} - 1, -{step}"),
                    format!("n, {first}, -{step}"),
                ],
                _ => [
                    format!("{at} = {first}; {at} < n; {at} += {step}"),
                    format!("{first}, n, {step}"),
                    format!("{first}, n - 1, {step}"),
                ],
            };
            let [c, python, fortran] = body(rng, depth + 1);
            [
                format!("for (int {}) {{\n{c}}}\n", headers[0]),
                format!("{margin}for {at} in range({}):\n{python}", headers[1]),
                format!("do {at} = {}\n{fortran}end do\n", headers[2]),
            ]
        }
        3 if indentation < 4 => {
            let (side, [c, python, fortran]) = (affine(rng, depth), body(rng, depth));
            [
                format!("if ({} < n) {{\n{c}}}\n", side[0]),
                format!("{margin}if {} < n:\n{python}", side[1]),
                format!("if ({} .lt. n) then\n{fortran}end if\n", side[2]),
            ]
        }
        _ => {
            let (target, value) = (element(rng, depth), element(rng, depth));
            [0, 1, 2]
                .map(|at| format!("{margin}{} = {} + 1{}\n", target[at], value[at], if at == 0 { ";" } else { "" }))
        }
    }
}

#[test]
fn a_nest_has_the_same_dependences_in_each_language() {
    let mut with_dependences = 0;
    for seed in 0..25 {
        let versions = statement(&mut Rng::with_seed(seed), 0, 0);
        let [c, python, fortran] = versions.each_ref().map(|text| json(&["deps", "-", "-p", "n=5"], text));
        for (other, text) in [(python, &versions[1]), (fortran, &versions[2])] {
            for kind in ["raw", "war", "waw"] {
                let [expected, found] = [&c, &other].map(|it| it[kind].as_str().unwrap().parse::<UnionMap>().unwrap());
                assert!(expected.is_equal(&found).unwrap(), "{kind} of\n{text}\nis {found}, not {expected}");
            }
            let verdicts = |answer: &serde_json::Value| {
                Vec::from_iter(answer["loops"].as_array().unwrap().iter().map(|it| it["verdict"].clone()))
            };
            assert_eq!(verdicts(&other), verdicts(&c), "{text}");
        }
        with_dependences += usize::from(c["raw"].as_str().unwrap().matches("->").count() > 1);
    }
    assert!(with_dependences > 10, "only {with_dependences} nests test anything");
}

fn is_available(program: &str, arguments: &[&str]) -> bool {
    let works = Command::new(program).args(arguments).output().is_ok_and(|output| output.status.success());
    assert!(works || std::env::var_os("CI").is_none(), "`{program} {arguments:?}` fails");
    works
}

fn printed(command: &mut Command, text: &str) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}\n{text}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Checks that each body, in the program that `around` makes of it, prints the same once it is rewritten with its script.
fn assert_same_output(cases: &[(&str, &str)], around: impl Fn(&str) -> String, run: impl Fn(&str) -> String) {
    for (body, script) in cases {
        let original = around(body);
        let rewritten = answer(&["rewrite", "-", "--script", script], &original);
        assert_ne!(rewritten, original);
        assert_eq!(run(&rewritten), run(&original), "{rewritten}");
    }
}

#[test]
fn rewritten_python_prints_the_same() {
    let cases = [
        ("for i in range(n):\n    a[i] = b[i] * 2\nreturn i", "reverse i"),
        ("i = -5\nfor i in range(n - 9):\n    a[i] = 0\nreturn i", "reverse i"),
        ("for i in range(n):\n    if a[i] > 3:\n        break\n    b[i] = a[i]\nreturn i", ""),
        ("i = 0\nwhile i < n:\n    a[i] = b[i] + 1\n    i += 3\nreturn i", "reverse i"),
        ("for i in range(1, n):\n    row = A[i]\n    for j in range(n):\n        row[j] += B[i, j]", "interchange i j"),
        ("for x, y in zip(a, reversed(b)):\n    A[0, 0] = 2 * A[0, 0] + x * y", ""),
        ("for i in reversed(range(1, n, 3)):\n    a[i] = a[i - 1] + -i % 3 - (-i) // 2", "reverse i"),
        ("for i in range(n):\n    a[i] = (b[i] - A[i, :i] @ a[:i]) * 2", ""),
        (
            "for k in range(n - 1):\n    A[k + 1:, k] *= A[k, k]\n    A[k + 1:, k + 1:] -= np.outer(A[k + 1:, k], A[k, k + 1:])",
            "",
        ),
        ("for i in range(n):\n    t = A[i, :] * 2\n    B[i, 1:] = t[1:] - t[:-1]", "reverse i"),
        ("t = None\nfor i in range(n):\n    t = a.copy()\n    a[1:] = t[:-1] + 1", ""),
        ("a[:] = a[::-1]\nA[:, :] = A.T + a[:, None] * b[:]\nb[:] = A.sum(axis=0)", ""),
        ("for i in range(0, n, 3):\n    a[i:i + 3] = i", "reverse i"),
        ("x, y = 0, 1\nfor _ in range(n):\n    x, y = y, x + y\nreturn x", ""),
        ("for i in range(n):\n    t = -a[i] ** 2\n    b[i] = t if 2 <= i < n - 1 else 1 / 4\nreturn t", "distribute i"),
    ];
    let around = |body: &str| {
        format!(
            "import numpy as np\ndef f(a, b, A, B, n):\n    {}\na = np.arange(8.0) * 7 % 11 - 3\nb = np.copy(a % 5)\n\
             A = np.arange(64.0).reshape(8, 8) % 5\nB = np.copy(A % 3)\nprint(f(a, b, A, B, 8), a, b, A, B)\n",
            body.replace('\n', "\n    ")
        )
    };
    if is_available("python3", &["-c", "import numpy"]) {
        assert_same_output(&cases, around, |text| printed(Command::new("python3").args(["-c", text]), text));
    }
}

#[test]
fn rewritten_fortran_prints_the_same() {
    let cases = [
        ("do i = 1, n\na(i) = b(i) * 2\nend do\nk = i", "reverse i"),
        ("do concurrent (i = 1:n, j = 1:n, i /= j)\nu(i, j) = v(j, i) + i\nend do", "interchange i j"),
        ("forall (i = 1:n, j = 1:n, i > j)\nu(i, j) = u(j, i)\nv(i, j) = u(i, j) * 2\nend forall", ""),
        ("forall (i = 2:n) a(i) = a(i - 1) + 1\nwhere (a > 0) a = a(n:1:-1)", ""),
        ("do j = 1, n\na(j) = sum(u(:, j)) + dot_product(u(j, :), b) + maxval(abs(v(:, j)))\nend do", "reverse j"),
        ("u = matmul(u, transpose(v))", ""),
        ("do i = 1, n\nif (a(i) > 3) exit\nb(i) = -a(i)**2\nend do\nk = i", ""),
        (
            "do i = 1, n\nselect case (i)\ncase (1, 5:)\na(i) = 0\ncase default\na(i) = 2\nend select\nend do",
            "reverse i",
        ),
        ("do i = -n / 3, n / 3\na(i + 4) = b(modulo(i, 4) + 1) + mod(i, 2) + i / 2\nend do", "reverse i"),
        ("do j = 1, n\ndo i = j, n, 2\nt = v(i, j)\nu(i, j) = t * t\nend do\nend do", "tile j 3 i 2"),
        ("do 10 i = 1, n\nif (a(i) < 0) goto 10\nb(i) = a(i)\nprint *, i, a(i)\n10 continue", ""),
        ("!$omp parallel do\ndo i = 1, n\nb(i) = a(i)\na(i) = 1\nend do\n!$omp end parallel do", "distribute i"),
    ];
    let around = |body: &str| {
        format!(
            "subroutine f(a, b, u, v, n, k)\nimplicit none\ninteger :: n, i, j, k\nreal :: a(n), b(n), u(n, n), v(n, n), t\n{body}\nend\n\
             real :: a(8) = [(mod(7 * i, 11) - 3, i = 1, 8)], b(8) = 2, u(64) = [(mod(i, 5), i = 1, 64)], v(64) = [(mod(i, 3), i = 1, 64)]\n\
             k = 0\ncall f(a, b, u, v, 8, k)\nprint *, a, b, u, v, k\nend\n"
        )
    };
    let run = |text: &str| {
        let (source, program) = (file("sweep.f90", text), file("sweep", ""));
        printed(Command::new("gfortran").args(["-fopenmp", "-fcheck=bounds", &source, "-o", &program]), text);
        printed(&mut Command::new(program), text)
    };
    if is_available("gfortran", &["--version"]) {
        assert_same_output(&cases, around, run);
    }
}

fn verdicts(text: &str) -> String {
    let loops = json(&["deps", "-"], text)["loops"].as_array().unwrap().clone();
    Vec::from_iter(loops.iter().map(|it| it["verdict"].as_str().unwrap())).join(" ")
}

#[test]
fn what_may_share_memory_is_never_parallel() {
    let memrefs = "func.func @f(%a: memref<9xf32>, %x: f32) {\n";
    for text in [
        "def f(a, n):\n t = a[1:]\n for i in range(n):\n  t[i] = a[i]",
        "def f(a, n):\n t = a\n for i in range(n):\n  t[i + 1] = a[i]",
        "def f(a, b, n):\n t = a if n else b\n for i in range(n):\n  t[i + 1] = a[i]",
        "for i in range(n):\n a[i] = a[i - n] + 1",
        "def g(i):\n log.append(i)\nfor i in range(n):\n a[i] = g(i)",
        "def g(a, i):\n a[i + 1] = a[i]\ndef f(a, n):\n for i in range(n):\n  g(a, i)",
        "def g(a):\n a *= 2\ndef f(a, b, n):\n for i in range(n):\n  g(a)\n  b[i] = a[i]",
        "def h(a):\n a[0] += 1\ndef g(a):\n h(a)\ndef f(a, n):\n for i in range(n):\n  g(a)",
        "def g(row):\n row[0] += 1\ndef f(a, n):\n for i in range(n):\n  g(a[i // 2])",
        "def f(grid, n):\n for i in range(n):\n  update(grid, i)",
        "do i = 1, n\n call update(a(1, i))\nend do",
        "subroutine f(a, n)\nreal a(n, n)\ndo i = 1, n\n a(1, i) = g(a(1, i))\nend do\nend",
        "subroutine f(a)\nreal a(9)\ndo i = 1, 9\n a(i) = g(t)\nend do\nend\nfunction g(x)\nx = x + 1\ng = x\nend",
        &format!("{memrefs}affine.for %i = 0 to 9 {{\n \"my.log\"(%i) : (index) -> ()\n}}\nreturn\n}}"),
        &format!(
            "{memrefs}%v = memref.subview %a[1] [8] [1] : memref<9xf32> to memref<8xf32, strided<[1], offset: 1>>\n\
             affine.for %i = 0 to 8 {{\n%0 = affine.load %a[%i] : memref<9xf32>\naffine.store %0, %v[%i] : memref<8xf32>\n}}\nreturn\n}}"
        ),
    ] {
        assert_eq!(verdicts(text), "sequential", "{text}");
    }
}

#[test]
fn a_function_that_changes_nothing_leaves_its_loop_parallel() {
    assert_eq!(verdicts("def g(x):\n return x * x\nfor i in range(n):\n a[i] = g(a[i])"), "parallel");
    assert_eq!(
        verdicts(
            "subroutine f(a)\nreal a(9)\ndo i = 1, 9\n a(i) = g(a(i), t)\nend do\nend\nfunction g(x, y)\ng = x * y\nend"
        ),
        "parallel"
    );
}

#[test]
fn rows_of_any_length_can_be_walked_in_parallel() {
    assert_eq!(verdicts("for i in range(len(a)):\n for j in range(len(a[i])):\n  a[i][j] *= 2"), "parallel sequential");
}

#[test]
fn a_fortran_function_returns_without_naming_its_result() {
    let text = "function f(a, n)\nreal a(n)\nf = 0\ndo i = 1, n\nf = f + a(i)\nif (f > 9) return\nend do\nend";
    let code = answer(&["loops", "-"], text);
    assert!(code.contains("return\n") && !code.contains("return f"), "{code}");
}

#[test]
fn mlir_is_shown_as_c_and_says_so() {
    let text = include_str!("../../www/examples/blur.mlir");
    let code = answer(&["loops", "-"], text);
    assert!(code.contains("MLIR") && code.contains("sum = sum + signal[i + k];"), "{code}");
    assert_eq!((verdicts(text).as_str(), super::run(&["rewrite", "-"], text).code), ("parallel reduction", 1));
}

#[test]
fn the_good_loop_order_of_fortran_is_the_bad_one_of_c() {
    let picture = |text: &str| {
        let options = ["--view", "cache", "-p", "n=32", "--cache-capacity", "512", "--script", "interchange i j"];
        answer(&[&["draw", "-"], &options[..]].concat(), text)
    };
    // A line holds four elements, and the cache half of the lines that a walk across them touches.
    let c = "double a[n][n];\nfor (i = 0; i < n; i++) for (j = 0; j < n; j++) a[i][j] = 0;";
    assert!(picture(c).contains("256 → 1,024 misses"));
    assert!(
        picture("real(8) a(n, n)\ndo i = 1, n\ndo j = 1, n\na(i, j) = 0\nend do\nend do")
            .contains("1,024 → 256 misses")
    );
}

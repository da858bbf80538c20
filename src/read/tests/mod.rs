//! Tests of what all readers share. Those of one format lie beside its reader.

mod compiler_text;
mod encodings;
mod flat_formats;
mod limits;
mod mutation;
mod pasted;

use presburger::{Bindings, Int, UnionMap};

use super::{Format, Reading, read};
use crate::scop::{Direction, Scop, Statement};
use crate::source::Severity;

pub(super) const PET: &str = include_str!("../samples/row-sums.scop");
pub(super) const OLD_PET: &str = include_str!("../samples/old-pet.scop");
pub(super) const JSCOP: &str = include_str!("../samples/strips.jscop");
pub(super) const OPENSCOP: &str = include_str!("../samples/evens.openscop");
pub(super) const TREE: &str = include_str!("../samples/all-kinds.st");
pub(super) const SET: &str = include_str!("../samples/staircase.isl");
const LLVM: &str = include_str!("../samples/pick.ll");
const GIMPLE: &str = include_str!("../samples/count.gimple");
const POLLY: &str = include_str!("../samples/shift.polly");
const ISCC: &str = include_str!("../samples/backwards.iscc");

pub(super) const SAMPLES: [(Format, &str); 21] = [
    (Format::Pet, PET),
    (Format::Pet, OLD_PET),
    (Format::Jscop, JSCOP),
    (Format::Openscop, OPENSCOP),
    (Format::IslTree, TREE),
    (Format::IslSet, SET),
    (Format::IslMap, include_str!("../samples/arrows.isl")),
    (Format::C, include_str!("../samples/blur.c")),
    (Format::Python, include_str!("../samples/mixed.py")),
    (Format::Python, include_str!("../../../www/examples/smoothing.py")),
    (Format::Fortran, include_str!("../samples/mixed.f90")),
    (Format::Fortran, include_str!("../../../www/examples/substitution.f")),
    (Format::Mlir, include_str!("../samples/mixed.mlir")),
    (Format::Dot, include_str!("../samples/branch.dot")),
    (Format::Llvm, LLVM),
    (Format::Llvm, include_str!("../../../www/examples/passes.log")),
    (Format::Gimple, GIMPLE),
    (Format::ThreeAddress, include_str!("../../../www/examples/gcd.tac")),
    (Format::Bril, include_str!("../samples/halve.bril")),
    (Format::Polly, POLLY),
    (Format::Iscc, ISCC),
];

#[track_caller]
pub(super) fn scop(text: &str) -> Scop {
    let mut reading = read(text);
    assert!(!reading.has_errors(), "{:?}", reading.diagnostics);
    reading.scops.remove(0)
}

/// Returns the message of the first error, and the text that it points at.
#[track_caller]
pub(super) fn refusal(text: &str) -> (String, &str) {
    let error = read(text).diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    let error = error.expect("the text is refused");
    (error.message, &text[error.span.start..error.span.end])
}

pub(super) fn warns(reading: &Reading, words: &str) -> bool {
    reading.diagnostics.iter().any(|remark| remark.severity == Severity::Warning && remark.message.contains(words))
}

#[track_caller]
pub(super) fn assert_touches(statement: &Statement, direction: Direction, expected: &str) {
    let touched: UnionMap = statement.touched(direction).cloned().collect();
    assert!(touched.is_equal(&expected.parse().unwrap()).unwrap(), "{touched}");
}

/// Lists the instances in execution order, such as `S(0) T()`, with every parameter set to `size`.
pub(super) fn order(scop: &Scop, size: i64) -> String {
    let values: Bindings = scop.parameters.iter().map(|name| (name.as_str().into(), Int::from(size))).collect();
    let mut timed = Vec::new();
    for (statement, times) in scop.statements.iter().zip(scop.times().unwrap()) {
        for mut point in times.bind(&values).unwrap().wrap().points_i64(1000).unwrap() {
            let time = point.split_off(statement.domain.dims());
            let point: Vec<String> = point.iter().map(i64::to_string).collect();
            timed.push((time, format!("{}({})", statement.name, point.join(","))));
        }
    }
    timed.sort();
    timed.into_iter().map(|(_, instance)| instance).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_format_is_told_from_the_content() {
    let snippets = [
        (Format::C, "{ A[i] = 0; }"),
        (Format::C, "start: for (int i = 0; i < 3; i++) graph[i] = 0;"),
        (Format::C, "/* digraph { a } */\nint x;"),
        (Format::C, "x = a < b ?\n  end : 0;"),
        (Format::C, "// Clan makes <OpenScop> of this.\nx = 1;"),
        (Format::Dot, "digraph { a [label=\"\n<OpenScop>\"] }"),
        (Format::IslSet, "{ A[1]; A[2] }"),
        (Format::IslSet, "# a comment\n{ }"),
        (Format::IslTree, "{ \"domain\": \"{ S[] }\" }"),
        (Format::Dot, "/* made by a tool */ strict DiGraph { a -> b }"),
        (Format::Dot, "warning: unused variable (x);\ndigraph { a -> b }"),
        (Format::Unknown, "some words"),
    ];
    for (format, text) in SAMPLES.into_iter().chain(snippets) {
        assert_eq!(read(text).format, format, "{text}");
    }
}

#[test]
fn statements_of_one_name_are_told_apart() {
    let scop = scop("{ S[1]; S[1, 2] }");
    let names: Vec<_> = scop.statements.iter().map(|s| (s.name.as_str(), scop.written_name(&s.name))).collect();
    assert_eq!(names, [("S", "S"), ("S_2d", "S")]);
}

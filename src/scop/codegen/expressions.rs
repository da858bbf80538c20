//! Writes affine bounds and conditions as expressions.

use presburger::{Aff, Atom, Constraint, Int, Name, Set, Style};

use super::ast::{Condition, ForHeader};
use super::dialect::Dialect;
use crate::language::Language;
use crate::scop::Scop;
use crate::scop::loop_bounds::{Bound, Side};

/// Returns whether `value` contains a number so large that a loop with this bound could overflow an `int`.
pub(super) fn needs_long(value: &Aff) -> bool {
    let is_large = |number: &Int| number.abs() >= Int::from(1 << 30);
    is_large(value.constant_term())
        || value.terms().iter().any(|(atom, factor)| {
            is_large(factor) || matches!(atom, Atom::Floor(inner, divisor) if is_large(divisor) || needs_long(inner))
        })
}

/// Writes the test that keeps `variable` within its inclusive bound `end`. The comparison is made strict where that
/// gives smaller constants, as `i < n` does for `i <= n - 1`.
pub(super) fn loop_test(variable: &str, end: &Bound, side: Side, names: &[Name], dialect: Dialect) -> String {
    let exclusive = end.map(&|value| value - side.sign());
    let constants = |bound: &Bound| -> Int {
        bound.values().filter(|value| value.as_constant().is_none()).map(|value| value.constant_term().abs()).sum()
    };
    let (comparison, end) = match side {
        Side::Upper if constants(&exclusive) <= constants(end) => ("<", &exclusive),
        Side::Upper => ("<=", end),
        Side::Lower if constants(&exclusive) < constants(end) => (">", &exclusive),
        Side::Lower => (">=", end),
    };
    format!("{variable} {comparison} {}", bound_text(end, side, names, dialect))
}

/// Writes the first line of a Python or Fortran loop. `range` is the Python function that gives its values.
pub(super) fn counted_header(
    variable: &str,
    header: &ForHeader,
    range: &str,
    names: &[Name],
    dialect: Dialect,
) -> Option<String> {
    let side = if header.step.is_positive() { Side::Lower } else { Side::Upper };
    let beyond = if dialect.language() == Language::Python { side.sign() } else { 0 };
    let (start, end) =
        (bound_text(&header.start, side, names, dialect), header.end.as_ref()?.map(&|value| value + beyond));
    let end = bound_text(&end, side.opposite(), names, dialect);
    let step = if header.step.is_one() { String::new() } else { format!(", {}", header.step) };
    match dialect.language() {
        Language::C => None,
        Language::Python if start == "0" && step.is_empty() => Some(format!("for {variable} in {range}({end}):")),
        Language::Python => Some(format!("for {variable} in {range}({start}, {end}{step}):")),
        Language::Fortran => Some(format!("do {variable} = {start}, {end}{step}")),
    }
}

/// Writes a bound with nested calls of `min` and `max`.
pub(super) fn bound_text(bound: &Bound, side: Side, names: &[Name], dialect: Dialect) -> String {
    let (tightest, loosest) = if side == Side::Lower { ("max", "min") } else { ("min", "max") };
    let nested = |function: &str, texts: Vec<String>| {
        let function = dialect.helper(function);
        texts.into_iter().reduce(|left, right| format!("{function}({left}, {right})")).unwrap_or_default()
    };
    let alternative =
        |values: &Vec<Aff>| nested(tightest, values.iter().map(|value| dialect.text(value, names)).collect());
    nested(loosest, bound.alternatives.iter().map(alternative).collect())
}

pub(super) fn call_text(statement: &str, values: &[Aff], names: &[Name]) -> String {
    let arguments = Vec::from_iter(values.iter().map(|value| value.text(names, Style::C)));
    format!("{}({});", if statement.is_empty() { "S" } else { statement }, arguments.join(", "))
}

/// Writes the conjunction of `conditions`.
pub(super) fn test_text(conditions: &[Condition], names: &[Name], dialect: Dialect) -> String {
    if dialect.language() != Language::C {
        return dialect.translated(names, |body| body.push_tests(conditions));
    }
    let joined = |parts: Vec<String>, operator: &str, is_operand: bool| {
        if parts.len() > 1 && is_operand { format!("({})", parts.join(operator)) } else { parts.join(operator) }
    };
    let condition = |alternatives: &Condition| {
        let conjunction = |tests: &Vec<Constraint>| {
            let texts = tests.iter().map(|test| constraint_text(&test.map(|aff| dialect.spelled(aff)), names));
            joined(texts.map(|text| dialect.with_helpers(text)).collect(), " && ", alternatives.len() > 1)
        };
        joined(alternatives.iter().map(conjunction).collect(), " || ", conditions.len() > 1)
    };
    joined(conditions.iter().map(condition).collect(), " && ", false)
}

/// Writes a condition on the parameters. A quotient is computed only after the test of its divisor.
pub(super) fn condition_text(condition: &Set, scop: &Scop, dialect: Dialect) -> String {
    let mut disjuncts = condition.disjuncts();
    let latest_derived =
        |test: &Constraint| scop.derived.iter().rposition(|it| test.aff.parameters().contains(&it.name));
    disjuncts.iter_mut().for_each(|tests| tests.sort_by_key(latest_derived));
    test_text(&[disjuncts], &[], dialect)
}

/// Writes one constraint. A congruence becomes a test for a remainder of zero, because C's `%` disagrees with the
/// mathematical `mod` on every other remainder of a negative number.
fn constraint_text(constraint: &Constraint, names: &[Name]) -> String {
    match constraint.as_congruence() {
        Some((value, divisor, remainder)) => {
            let multiple = value + Aff::constant((-remainder).modulo(&divisor));
            let text = multiple.text(names, Style::C);
            if multiple.as_atom().is_some() {
                format!("{text} % {divisor} == 0")
            } else {
                format!("({text}) % {divisor} == 0")
            }
        }
        None => constraint.text(names, Style::C),
    }
}

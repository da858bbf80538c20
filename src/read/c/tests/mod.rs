mod control_flow;
mod meaning;
mod messages;
mod running;

use crate::poly::{Bindings, Int, parse};
use crate::read::Reading;
use crate::scop::{Direction, Scop};

fn read(text: &str) -> Reading {
    let steps = crate::read::limits::steps_for(text);
    let reading = crate::poly::budget::within(steps, || super::read(text));
    reading.unwrap_or_else(|error| Reading::refused(crate::read::Format::C, error))
}

/// Reads `text` and returns its only scop.
fn scop(text: &str) -> Scop {
    let mut reading = read(text);
    assert_eq!(reading.scops.len(), 1, "{text}\n{:?}", reading.diagnostics);
    reading.scops.remove(0)
}

fn texts(scop: &Scop) -> Vec<String> {
    scop.statements.iter().map(|statement| statement.text()).collect()
}

fn values(pairs: &[(&str, i64)]) -> Bindings {
    pairs.iter().map(|(name, value)| ((*name).into(), Int::from(*value))).collect()
}

/// Checks the domain of the last statement.
#[track_caller]
fn assert_domain(text: &str, expected: &str) {
    let scop = scop(text);
    let domain = &scop.statements.last().expect("a statement").domain;
    let expected = parse::set(expected).with_tuple(domain.tuple().clone());
    let in_context = |set: &crate::poly::Set| set.intersect_params(&scop.context).unwrap();
    assert!(in_context(domain).is_equal(&in_context(&expected)).unwrap(), "{text}\ngave {domain}");
}

/// Checks the union of the elements that all statements read, or that they write.
#[track_caller]
fn assert_touches(text: &str, direction: Direction, expected: &str) {
    let scop = scop(text);
    let touched: crate::poly::UnionMap =
        scop.statements.iter().flat_map(|one| one.touched(direction)).cloned().collect();
    assert!(touched.is_equal(&parse::union_map(expected)).unwrap(), "{text}\ngave {touched}");
}

mod control_flow;
mod dialects;
mod flat;
mod idioms;
mod meaning;
mod messages;
mod running;
mod verdicts;

use presburger::{Bindings, Int};

use crate::read::Reading;
use crate::scop::{Direction, Scop};

fn read(text: &str) -> Reading {
    let steps = crate::read::limits::steps_for(text);
    let reading = crate::budget::within(steps, || super::read(text, crate::scop::extract::Request::PROVISIONAL));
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
    let expected = expected.parse::<presburger::Set>().unwrap().with_space(domain.space().clone());
    let in_context = |set: &presburger::Set| set.intersect_params(&scop.context).unwrap();
    assert!(in_context(domain).is_equal(&in_context(&expected)).unwrap(), "{text}\ngave {domain}");
}

/// Checks the union of the elements that all statements read, or that they write.
#[track_caller]
fn assert_touches(text: &str, direction: Direction, expected: &str) {
    let scop = scop(text);
    let touched: presburger::UnionMap =
        scop.statements.iter().flat_map(|one| one.touched(direction)).cloned().collect();
    assert!(touched.is_equal(&expected.parse().unwrap()).unwrap(), "{text}\ngave {touched}");
}

//! How many instances there are of a statement, and which ones a step of playback runs.

use index_vec::IndexSlice;
use presburger::{Bindings, Count, Int, PwQPolynomial, Set};
use serde::{Deserialize, Serialize};

use super::formulas::{Case, Formula};
use crate::budget::{self, PICTURE};
use crate::scop::{Scop, StmtId};
use crate::session::Result;

/// This is enough for the formula of any usual domain. Other domains are counted anew for each parameter value.
const STEPS_FOR_A_FORMULA: u64 = 20_000;

/// How often a statement runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum InstanceCount {
    Exactly(Int),
    /// Run-time data decide which of this many instances run.
    AtMost(Int),
    Infinite,
    /// Run-time data decide, and nothing bounds the number.
    DataDependent,
    /// The count was not found within the budget.
    Unknown,
}

/// Counts the instances of a statement at any parameter values, by a formula where one is found quickly.
pub(crate) struct InstanceCounter {
    instances: Set,
    formula: Option<PwQPolynomial>,
    /// The cases of the formula as text, unless they are plain numbers.
    cases: Vec<(Set, Case)>,
    is_conditional: bool,
}

impl InstanceCounter {
    /// The formula is stated for the parameter values `among`.
    pub fn new(instances: Set, is_conditional: bool, among: &Set) -> InstanceCounter {
        let formula = budget::attempt(STEPS_FOR_A_FORMULA, || instances.parametric_count());
        let cases = formula.as_ref().and_then(|formula| {
            budget::attempt(10 * STEPS_FOR_A_FORMULA, || {
                Formula::Cases(formula.cases(among)?.unwrap_or_default()).cases(among)
            })
        });
        let varying = cases.into_iter().flatten().filter(|(piece, _)| !piece.value.is_constant());
        let cases = varying.map(|(piece, case)| (piece.domain, case)).collect();
        InstanceCounter { instances, formula, cases, is_conditional }
    }

    /// Returns the case of the formula that holds at these values.
    pub fn case_at(&self, values: &Bindings) -> Option<&Case> {
        self.cases.iter().find(|(domain, _)| domain.contains(&[], values) == Ok(true)).map(|(_, case)| case)
    }

    pub fn at(&self, values: &Bindings) -> InstanceCount {
        let by_formula = self.formula.as_ref().and_then(|formula| formula.evaluate(values).ok());
        match (by_formula.map_or_else(|| self.instances.bind(values)?.count(), Ok), self.is_conditional) {
            (Ok(Count::Finite(count)), false) => InstanceCount::Exactly(count),
            (Ok(Count::Finite(count)), true) => InstanceCount::AtMost(count),
            (Ok(Count::Infinite), false) => InstanceCount::Infinite,
            (Ok(Count::Infinite), true) => InstanceCount::DataDependent,
            (Err(_), _) => InstanceCount::Unknown,
        }
    }
}

/// A set of instances, in as much detail as a caption has room for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum InstanceGroup {
    None,
    One {
        statement: String,
        point: Vec<Int>,
    },
    /// The count may be infinite.
    Several {
        count: f64,
        statements: Vec<String>,
    },
}

/// Sums up `instances`, which has a set for each statement.
pub(crate) fn instance_group(scop: &Scop, instances: &IndexSlice<StmtId, [Set]>) -> Result<InstanceGroup> {
    let present = Vec::from_iter(scop.statements.iter().zip(instances).filter(|(_, set)| !set.is_empty()));
    let mut count = 0.0;
    for (_, set) in &present {
        count += budget::within(PICTURE, || set.count())?.to_f64();
    }
    Ok(match (&present[..], count) {
        ([], _) => InstanceGroup::None,
        ([(statement, set)], 1.0) => InstanceGroup::One {
            statement: scop.written_name(&statement.name).to_owned(),
            point: budget::within(PICTURE, || set.points(1))?.concat(),
        },
        _ => InstanceGroup::Several { count, statements: present.iter().map(|(each, _)| each.name.clone()).collect() },
    })
}

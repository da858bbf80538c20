//! The lines below the outline: the work of the whole program, and the elements that it touches of each array.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::analysis::formulas::{counts, work};
use crate::analysis::model::source_scop;
use crate::analysis::parameters::{are_values_usual, parameter_values, values_in_question};
use crate::budget::{self, PROOF};
use crate::explain;
use crate::session::{Lane, Query, Result, Session};

/// Verdicts and arrows wait behind this query, so it gives up early.
const STEPS: u64 = PROOF / 3;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Total {
    pub label: String,
    pub formula: String,
}

impl Total {
    pub fn line(&self) -> String {
        format!("{}: {}", self.label, self.formula)
    }
}

impl Query for Totals {
    type Answer = Vec<Total>;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Vec<Total>> {
        let (scop, counts, values) = (source_scop(session)?, counts(session, STEPS)?, parameter_values(session)?);
        let among = values_in_question(session, are_values_usual(session)?)?;
        let work = work(session, &counts)?.filter(|_| !scop.parameters.is_empty());
        let work = work.map(|work| Total { label: "work".into(), formula: explain::instances::work(&work) });
        let is_array = |name: &str| scop.array(name).is_some_and(|array| array.extent.dims() > 0);
        let arrays = counts.arrays.iter().filter(|count| is_array(&count.name)).filter_map(|count| {
            let case = budget::attempt(PROOF / 15, || count.formula.case_at(&among, &values))??;
            Some((explain::instances::brief(&case, count.is_at_most), &count.label))
        });
        // Arrays of one size share a line.
        let mut sizes: indexmap::IndexMap<String, Vec<&String>> = indexmap::IndexMap::new();
        arrays.for_each(|(formula, name)| sizes.entry(formula).or_default().push(name));
        let touched = sizes.into_iter().map(|(formula, names)| Total {
            label: format!("elements of {}{}", names.iter().join(", "), if names.len() > 1 { " each" } else { "" }),
            formula,
        });
        Ok(work.into_iter().chain(touched).collect())
    }
}

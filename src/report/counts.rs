//! The report of `count`.

use itertools::Itertools;
use presburger::{Piece, QPolynomial, Set, Style};
use serde::Serialize;

use crate::analysis::formulas::{Formula, NamedCount, counts, work};
use crate::analysis::model::source_scop;
use crate::analysis::parameters::usual_values;
use crate::budget::PROOF;
use crate::explain;
use crate::scop::Scop;
use crate::session::{Result, Session};

#[derive(Serialize)]
pub(crate) struct CountReport {
    pub statements: Vec<Counted>,
    pub arrays: Vec<Counted>,
    /// The leading terms of the number of all instances.
    pub work: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Counted {
    pub name: String,
    /// A piecewise quasi-polynomial in isl's notation, or `None` if the count is infinite or unknown.
    count: Option<String>,
    /// The count was not found within the budget.
    unknown: bool,
    at_most: bool,
    /// The formula for people, without the cases that only tiny parameter values have.
    pub text: String,
    #[serde(skip)]
    pub is_bookkeeping: bool,
}

pub(crate) fn count_report(session: &Session) -> Result<CountReport> {
    let (scop, counts, usual) = (source_scop(session)?, counts(session, PROOF)?, usual_values(session)?);
    let counted = |NamedCount { name, formula, is_at_most, is_bookkeeping, .. }: &NamedCount| {
        let (count, text) = match formula {
            Formula::Cases(pieces) => {
                let cases = formula.cases(&usual)?.into_iter().map(|(_, case)| case).collect_vec();
                (Some(in_isl_notation(&scop, pieces)?), explain::instances::cases(&cases, *is_at_most))
            }
            Formula::Infinite if *is_at_most => (None, "no bound, since data decide".to_owned()),
            Formula::Infinite => (None, "infinitely many".to_owned()),
            Formula::Unknown => (None, "unknown".to_owned()),
        };
        let unknown = matches!(formula, Formula::Unknown);
        Ok(Counted { name: name.clone(), count, unknown, at_most: *is_at_most, text, is_bookkeeping: *is_bookkeeping })
    };
    Ok(CountReport {
        statements: counts.statements.iter().map(counted).collect::<Result<_>>()?,
        arrays: counts.arrays.iter().map(counted).collect::<Result<_>>()?,
        work: work(session, &counts)?.as_ref().map(explain::instances::work),
    })
}

/// Leaves out what the context says, such as the range of `int`, but not the proviso of the model.
fn in_isl_notation(scop: &Scop, pieces: &[Piece<QPolynomial>]) -> presburger::Result<String> {
    let given: &Set = scop.proviso.as_ref().map_or(&scop.context, |proviso| &proviso.allowed);
    let mut texts = Vec::new();
    for Piece { domain, value } in pieces {
        let domain = if given.is_empty() { domain.clone() } else { domain.gist(given)?.coalesce()? };
        texts.push(match domain.plain_is_universe() {
            true => value.to_string(),
            false => format!("{value} : {}", domain.condition(&[], Style::Isl)),
        });
    }
    let names = scop.parameters.iter().map(String::as_str).chain(scop.derived.iter().map(|derived| &*derived.name));
    let head =
        Some(names.format(", ").to_string()).filter(|names| !names.is_empty()).map(|names| format!("[{names}] -> "));
    Ok(format!("{}{{ {} }}", head.unwrap_or_default(), if texts.is_empty() { "0".into() } else { texts.join("; ") }))
}

//! A statement's instances, projected onto a few of its iterators.

use itertools::Itertools;
use presburger::Int;
use serde::Serialize;

use crate::analysis::model::source_scop;
use crate::analysis::parameters::parameter_values;
use crate::budget;
use crate::scop::{Scop, Statement};
use crate::session::{Failure, Refusal, Result, Session};

const MOST_POINTS: u64 = 5_000_000;

#[derive(Serialize)]
pub(crate) struct Projection {
    pub axes: Vec<String>,
    /// The coordinates, then the number of instances behind them or `None` for infinitely many.
    pub points: Vec<Vec<Option<Int>>>,
}

/// Each of `axes` is a position or the name of an iterator; without any, they are the first two.
pub(crate) fn projection(session: &Session, statement: Option<&str>, axes: &[String]) -> Result<Projection> {
    let scop = source_scop(session)?;
    let statement = chosen_statement(&scop, statement)?;
    let iterators = statement.iterators();
    let mut dims = axes.iter().map(|axis| dim_of(axis, &iterators)).collect::<Result<Vec<usize>>>()?;
    if dims.is_empty() {
        dims.extend(0..iterators.len().min(2));
    }
    if !dims.iter().all_unique() {
        return Err(Refusal::RepeatedAxis.into());
    }
    let domain = statement.domain.bind(&*parameter_values(session)?)?;
    let counts = budget::within(budget::PROOF, || {
        let size = domain.project_onto(&dims)?.count()?.to_f64();
        if size > MOST_POINTS as f64 {
            return Err(Failure::from(Refusal::TooManyPoints { points: size, limit: MOST_POINTS }));
        }
        Ok(domain.project_counts(&dims)?)
    })?;
    let points = counts.into_iter().map(|(point, count)| point.into_iter().map(Some).chain([count.finite()]).collect());
    Ok(Projection { axes: dims.iter().map(|&dim| iterators[dim].clone()).collect(), points: points.collect() })
}

fn chosen_statement<'a>(scop: &'a Scop, name: Option<&str>) -> Result<&'a Statement> {
    let mut candidates = Vec::from_iter(scop.statements.iter().filter(|statement| !statement.is_bookkeeping()));
    if candidates.is_empty() {
        candidates.extend(&scop.statements);
    }
    let names = || candidates.iter().map(|statement| statement.name.clone()).collect();
    let chosen = match (name, &candidates[..]) {
        (_, []) => Err(Refusal::NoStatements),
        (None, [only]) => Ok(*only),
        (None, _) => Err(Refusal::StatementNeeded { candidates: names() }),
        (Some(name), _) => {
            scop.statement(name).ok_or_else(|| Refusal::NoSuchStatement { name: name.to_owned(), candidates: names() })
        }
    };
    Ok(chosen?)
}

fn dim_of(axis: &str, iterators: &[String]) -> Result<usize> {
    let position = axis.trim().parse().ok().filter(|&position| position < iterators.len());
    let dim = position.or_else(|| iterators.iter().position(|name| name == axis.trim()));
    dim.ok_or_else(|| Refusal::NoSuchAxis { name: axis.to_owned(), iterators: iterators.to_vec() }.into())
}

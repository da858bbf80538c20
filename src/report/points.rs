//! A statement's instances, projected onto a few of its iterators.

use presburger::Int;
use serde::Serialize;

use crate::budget;
use crate::explain::words;
use crate::scop::{Scop, Statement};
use crate::session::{Failure, Result, Session};

const MOST_POINTS: u64 = 5_000_000;

#[derive(Serialize)]
pub(crate) struct Projection {
    pub axes: Vec<String>,
    /// The coordinates, then the number of instances behind them or `None` for infinitely many.
    pub points: Vec<Vec<Option<Int>>>,
}

impl Session {
    /// Each of `axes` is a position or the name of an iterator; without any, they are the first two.
    pub fn projection(&mut self, statement: Option<&str>, axes: &[String]) -> Result<Projection> {
        let scop = self.scop()?;
        let statement = chosen_statement(&scop, statement)?;
        let iterators = statement.iterators();
        let mut dims = axes.iter().map(|axis| dim_of(axis, &iterators)).collect::<Result<Vec<usize>>>()?;
        if dims.is_empty() {
            dims.extend(0..iterators.len().min(2));
        }
        if words::distinct(&dims).len() < dims.len() {
            return Err(Failure::refused("an axis is named twice"));
        }
        let domain = statement.domain.bind(&*self.parameters()?)?;
        let counts = budget::within(budget::PROOF, || {
            let size = domain.project_onto(&dims)?.count()?.to_f64();
            if size > MOST_POINTS as f64 {
                let (size, most) = (words::number(size), words::number(MOST_POINTS as f64));
                return Err(Failure::refused(format!("the projection has {size} points; at most {most} are listed")));
            }
            Ok(domain.project_counts(&dims)?)
        })?;
        let points =
            counts.into_iter().map(|(point, count)| point.into_iter().map(Some).chain([count.finite()]).collect());
        Ok(Projection { axes: dims.iter().map(|&dim| iterators[dim].clone()).collect(), points: points.collect() })
    }
}

fn chosen_statement<'a>(scop: &'a Scop, name: Option<&str>) -> Result<&'a Statement> {
    let mut candidates = Vec::from_iter(scop.statements.iter().filter(|statement| !statement.is_bookkeeping()));
    if candidates.is_empty() {
        candidates.extend(&scop.statements);
    }
    let names = words::listed(&Vec::from_iter(candidates.iter().map(|statement| &statement.name)));
    match (name, &candidates[..]) {
        (_, []) => Err(Failure::refused("the input has no statements")),
        (None, [only]) => Ok(only),
        (None, _) => Err(Failure::refused(format!("name one of the statements: {names}"))),
        (Some(name), _) => {
            scop.statement(name).ok_or_else(|| Failure::refused(format!("no statement is called {name}; try {names}")))
        }
    }
}

fn dim_of(axis: &str, iterators: &[String]) -> Result<usize> {
    let position = axis.trim().parse().ok().filter(|&position| position < iterators.len());
    position.or_else(|| iterators.iter().position(|name| name == axis.trim())).ok_or_else(|| {
        Failure::refused(format!("`{axis}` is no axis: the statement's iterators are ({})", iterators.join(", ")))
    })
}

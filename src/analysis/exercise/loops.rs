//! Predictions about loops: a verdict, the distance vectors, and the number of instances.

use itertools::Itertools;
use presburger::{Int, Set};

use super::outcome::{Mistake, Outcome, Unreadable};
use super::task::VERDICTS;
use crate::analysis::dependences::{dependences, of_kinds};
use crate::analysis::parallelism::{LoopVerdict, decided_verdicts};
use crate::analysis::parameters::parameter_values;
use crate::analysis::schedule::{flat_schedule, scheduled_scop};
use crate::budget::{self, PROOF};
use crate::scop::LoopId;
use crate::scop::deps::{Dependence, DependenceKind, Distance, Factored, Instance, Pair};
use crate::scop::steps::{self, LoopName};
use crate::session::{Failure, Refusal, Result, Session};
use crate::source::Span;

pub(super) fn named_loop(session: &Session, address: &str) -> Result<LoopId> {
    let (statement, name) = address.rsplit_once('.').map_or((None, address), |(of, name)| (Some(of.into()), name));
    let address = LoopName { statement, name: name.into(), span: Span::default() };
    Ok(steps::resolve(&*scheduled_scop(session)?, &*flat_schedule(session)?, &address)?)
}

pub(super) fn verdict_on(session: &Session, address: &str) -> Result<LoopVerdict> {
    let id = named_loop(session, address)?;
    decided_verdicts(session)?.into_iter().find(|verdict| verdict.id == id).ok_or(Refusal::BookkeepingLoop.into())
}

pub(super) fn mark_verdict(session: &Session, address: &str, answer: &str) -> Result<Outcome> {
    let verdict = verdict_on(session, address)?;
    Ok(match VERDICTS.iter().find(|(_, word)| word.eq_ignore_ascii_case(answer.trim())) {
        None => Outcome::Unreadable(Unreadable::NoVerdict),
        Some((claimed, _)) if *claimed == verdict.parallelism => Outcome::Right,
        Some(_) => Mistake::Parallelism { pair: carried_example(session, &verdict)?, verdict: verdict.into() }.into(),
    })
}

/// Returns a pair that the loop carries, even if a reduction or a private variable explains it.
pub(super) fn carried_example(session: &Session, verdict: &LoopVerdict) -> Result<Option<Pair>> {
    if let Some(carried) = &verdict.carried {
        return Ok(carried.example.clone());
    }
    let (all, values) = (dependences(session)?, parameter_values(session)?);
    let carried = all.carried_by(verdict.id).filter(|it| all.is_between_computations(it));
    let carried = carried.map(|it| all.smallest_pair(it, &it.pairs, &values));
    let pairs: Vec<Option<Pair>> = budget::within(PROOF, || carried.try_collect())?;
    Ok(pairs.into_iter().flatten().min_by_key(Pair::rank))
}

pub(super) fn distances(session: &Session, kind: DependenceKind) -> Result<Vec<Distance>> {
    let (all, mut distances) = (dependences(session)?, Vec::new());
    budget::within(PROOF, || {
        for dependence in of_kinds(&all, &[kind])?.iter().filter(|it| it.carrier.is_some()) {
            distances.extend(all.factored_distance(dependence)?);
        }
        Ok(distances.into_iter().unique_by(ToString::to_string).collect())
    })
}

/// Reads `(1, -1) (0, +)`. A single vector needs no brackets.
fn vectors(answer: &str) -> std::result::Result<Vec<Distance>, Unreadable> {
    let parts = answer.split(['(', ')', '[', ']', ';']).map(|part| part.trim_matches([' ', ',', '{', '}']));
    let vectors = parts.filter(|part| !["", "and", "none"].contains(&part.to_lowercase().as_str()));
    let vectors: Vec<_> = vectors.map(|it| Distance::parse(it).ok_or(Unreadable::NoVector(it.into()))).try_collect()?;
    if answer.trim().is_empty() { Err(Unreadable::NoVector(String::new())) } else { Ok(vectors) }
}

/// The vectors are right if together they cover every carried pair, and each is the exact summary of the pairs that it
/// covers. So `(1) (2)` and `(+)` are both right for distances of 1 and 2. Vectors of zeros may be left out.
pub(super) fn mark_distances(session: &Session, kind: DependenceKind, answer: &str) -> Result<Outcome> {
    let claimed = match vectors(answer) {
        Ok(claimed) => claimed,
        Err(unreadable) => return Ok(Outcome::Unreadable(unreadable)),
    };
    let (all, values) = (dependences(session)?, parameter_values(session)?);
    budget::within(PROOF, || {
        let actual: Vec<Dependence> = of_kinds(&all, &[kind])?.iter().map(Factored::expand).try_collect()?;
        for distance in claimed.iter().cloned() {
            let mut covered = Vec::new();
            for dependence in &actual {
                let pairs = all.order.at_distance(&dependence.pairs, dependence.ends(), &distance)?;
                covered.extend(all.occurs(&pairs)?.then(|| Dependence { pairs, ..dependence.clone() }));
            }
            let Some(first) = covered.first() else {
                return Ok(
                    Mistake::ExtraDistance { pair: all.unrelated_pair(kind, &distance, &values)?, distance }.into()
                );
            };
            // Another vector's pairs may lie within this one too, so each dependence may also be summed up alone.
            let alone: Vec<_> = covered.iter().map(|it| all.distance(it)).try_collect()?;
            if !alone.contains(&distance) && all.joint_distance(&covered)? != distance {
                return Ok(
                    Mistake::VagueDistance { pair: all.smallest_pair(first, &first.pairs, &values)?, distance }.into()
                );
            }
        }
        for dependence in actual.into_iter().filter(|it| it.carrier.is_some()) {
            let mut left = dependence.pairs.clone();
            for distance in &claimed {
                left = left.subtract(&all.order.at_distance(&dependence.pairs, dependence.ends(), distance)?)?;
            }
            if all.occurs(&left)? {
                return Ok(Mistake::MissingDistance(
                    all.smallest_pair(&dependence, &left, &values)?.ok_or(Failure::Unknown)?,
                )
                .into());
            }
        }
        Ok(Outcome::Right)
    })
}

/// Returns the name of the statement in question, and its instances at the values in use.
pub(super) fn instances(session: &Session, name: Option<&str>) -> Result<(String, Set)> {
    let scop = scheduled_scop(session)?;
    let computations = scop.statements.iter().filter(|statement| !statement.is_bookkeeping());
    let candidates = computations.clone().map(|statement| statement.name.clone()).collect();
    match (computations.filter(|it| name.is_none_or(|name| it.name == name)).exactly_one(), name) {
        (Ok(only), _) if only.may_run.is_some() => Err(Refusal::CountDependsOnData(only.name.clone()).into()),
        (Ok(only), _) => Ok((only.name.clone(), only.domain.bind(&*parameter_values(session)?)?)),
        (Err(_), Some(name)) => Err(Refusal::NoSuchStatement { name: name.into(), candidates }.into()),
        (Err(_), None) => Err(Refusal::StatementNeeded { candidates }.into()),
    }
}

pub(super) fn count(instances: &Set) -> Result<u64> {
    match budget::within(PROOF, || instances.count())? {
        presburger::Count::Finite(count) => Ok(count.try_to_i64()?.unsigned_abs()),
        presburger::Count::Infinite => Err(Refusal::InfiniteSet.into()),
    }
}

pub(super) fn mark_instances(session: &Session, name: Option<&str>, answer: &str) -> Result<Outcome> {
    /// To name the instance after so many takes a list of them all. Beyond this the last one serves instead.
    const MOST_LISTED: u64 = 100_000;
    let (statement, instances) = instances(session, name)?;
    let Ok(claimed) = answer.replace([',', ' ', '_'], "").parse::<u64>() else {
        return Ok(Outcome::Unreadable(Unreadable::NoNumber));
    };
    let count = count(&instances)?;
    if claimed == count {
        return Ok(Outcome::Right);
    }
    let point = budget::within(PROOF, || match claimed < count.min(MOST_LISTED) {
        true => Ok(instances.points(claimed as usize + 1)?.pop()),
        false => instances.lexmax()?.points(1).map(|mut last| last.pop()),
    })?;
    let point = point.map(|point| point.iter().map(Int::try_to_i64).try_collect()).transpose()?;
    Ok(Outcome::from(match point.map(|point| Instance { statement, point }) {
        Some(beyond) if claimed < count => Mistake::TooFewInstances { claimed, beyond },
        last => Mistake::TooManyInstances { claimed, last },
    }))
}

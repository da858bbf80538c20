//! Whether one access depends on another, and why.

use itertools::Itertools;
use presburger::{Int, Name, Style};
use serde::{Deserialize, Serialize};

use super::parameters::{parameter_values, usual_values};
use super::relations::dependences_to_show;
use super::schedule::scheduled_scop;
use crate::budget::{self, PROOF};
use crate::scene::target::AccessName;
use crate::scop::deps::{Dependence, DependenceKind, Dependences, Distance, Pair, Refutation, Shown, System};
use crate::scop::{Access, Direction, Scop, Statement};
use crate::session::{Refusal, Result, Session};

/// An access as one of a list to choose from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListedAccess {
    pub name: AccessName,
    pub text: String,
    pub writes: bool,
    pub array: String,
}

/// Returns the reads and writes of the user's own statements.
pub(crate) fn accesses(session: &Session) -> Result<Vec<ListedAccess>> {
    let scop = scheduled_scop(session)?;
    let own = scop.statements.iter().filter(|statement| !statement.is_bookkeeping());
    let all = own.flat_map(|statement| statement.accesses.iter().enumerate().map(move |it| (statement, it)));
    Ok(Vec::from_iter(all.filter_map(|(statement, (position, access))| {
        Some(ListedAccess {
            array: access
                .may
                .parts()
                .first()
                .filter(|_| access.direction != Direction::Kill)?
                .output()
                .name()
                .to_owned(),
            name: AccessName { statement: statement.name.clone(), position },
            text: statement.access_text(&scop, access),
            writes: access.direction == Direction::Write,
        })
    })))
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inquiry {
    /// The iterators of the second access have primes.
    pub equations: Vec<String>,
    pub bounds: Vec<String>,
    /// Some subscript has no equation, since it is no affine function.
    pub is_incomplete: bool,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Outcome {
    /// There is one for each order of the two accesses and each carrying loop.
    Solutions(Vec<Solution>),
    DifferentArrays,
    OnlyReads,
    Constants {
        equation: String,
    },
    Gcd {
        equation: String,
        divisor: Int,
        constant: Int,
    },
    Range {
        equation: String,
        least: Option<Int>,
        greatest: Option<Int>,
    },
    Coupled,
    Bounds,
    /// The accesses meet only within one instance.
    SameInstance,
    /// The system has solutions, but they are no dependences: the variable is private, the programmer has promised so, or
    /// the elements lie outside the array or in different parts of it.
    Excused,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solution {
    pub pair: Pair,
    pub distance: Distance,
    /// The values of the system's variables, such as `i = 1, i′ = 3`.
    pub values: String,
}

fn find<'a>(scop: &'a Scop, name: &AccessName) -> Result<(&'a Statement, &'a Access)> {
    let found = scop.statement(&name.statement).and_then(|it| Some((it, it.accesses.get(name.position)?)));
    found.ok_or(Refusal::AccessGone.into())
}

fn kind(source: &Access, sink: &Access) -> Option<DependenceKind> {
    match (source.direction, sink.direction) {
        (Direction::Write, Direction::Read) => Some(DependenceKind::Raw),
        (Direction::Read, Direction::Write) => Some(DependenceKind::War),
        (Direction::Write, Direction::Write) => Some(DependenceKind::Waw),
        _ => None,
    }
}

/// Returns the dependences between two accesses, each with the position of its source among the two.
fn between<'a>(all: &'a Dependences, names: &[AccessName; 2], accesses: [&Access; 2]) -> Vec<(usize, &'a Dependence)> {
    let joins = |&(source, dependence): &(usize, &Dependence)| {
        Some(dependence.kind) == kind(accesses[source], accesses[1 - source])
            && all.joins(dependence, [source, 1 - source].map(|end| (&*names[end].statement, names[end].position)))
    };
    (0..if names[0] == names[1] { 1 } else { 2 }).cartesian_product(all.memory()).filter(joins).collect()
}

/// Returns two dependent instances of the accesses that are both among the `shown` ones.
pub(crate) fn solution_among(session: &Session, names: &[AccessName; 2], shown: Shown) -> Result<Option<Pair>> {
    let (all, values) = (dependences_to_show(session)?, parameter_values(session)?);
    let accesses = [find(&all.scop, &names[0])?.1, find(&all.scop, &names[1])?.1];
    let pairs = between(&all, names, accesses).into_iter().map(|(_, it)| all.shown_pair(it, &it.pairs, &values, shown));
    Ok(budget::within(PROOF, || pairs.flatten_ok().next().transpose())?)
}

pub(crate) fn inquiry(session: &Session, names: &[AccessName; 2]) -> Result<Inquiry> {
    let (dependences, values, usual) =
        (dependences_to_show(session)?, parameter_values(session)?, usual_values(session)?);
    let scop = &*dependences.scop;
    let ((first, from), (second, to)) = (find(scop, &names[0])?, find(scop, &names[1])?);
    let without_system = |outcome| Inquiry { equations: Vec::new(), bounds: Vec::new(), is_incomplete: false, outcome };
    let Some((left, right)) =
        from.may.parts().iter().cartesian_product(to.may.parts()).find(|(a, b)| a.output() == b.output())
    else {
        return Ok(without_system(Outcome::DifferentArrays));
    };
    if kind(from, to).is_none() {
        return Ok(without_system(Outcome::OnlyReads));
    }
    let (plain, primed) =
        (first.domain.dim_names(), second.iterators().iter().map(|it| Name::from(&*format!("{it}′"))).collect_vec());
    let variables = [&plain[..], &primed].concat();
    budget::within(PROOF, || {
        let system = System::new(scop, (first, left), (second, right))?;
        let equations =
            system.equations.iter().map(|sides| sides.iter().map(|it| it.text(&variables, Style::Math)).join(" = "));
        let (equations, mut bounds, mut solutions) = (equations.collect_vec(), Vec::new(), Vec::new());
        for (statement, names) in [(first, &plain), (second, &primed)] {
            let domain = statement.domain.gist_params(&usual)?.coalesce()?;
            bounds.extend((!domain.plain_is_universe()).then(|| domain.condition(names, Style::Math)));
        }
        for (source, dependence) in between(&dependences, names, [from, to]) {
            if let Some(pair) = dependences.smallest_pair(dependence, &dependence.pairs, &values)? {
                let points = if source == 0 { [&pair.source, &pair.sink] } else { [&pair.sink, &pair.source] };
                let values = variables.iter().zip(points.iter().flat_map(|instance| &instance.point));
                let values = values.map(|(name, value)| format!("{name} = {value}")).join(", ");
                solutions.push(Solution { distance: dependences.distance(dependence)?, values, pair });
            }
        }
        let is_incomplete = !system.is_complete;
        if !solutions.is_empty() {
            return Ok(Inquiry { equations, bounds, is_incomplete, outcome: Outcome::Solutions(solutions) });
        }
        let text = |equation: usize| equations[equation].clone();
        let outcome = match system.refutation()? {
            Some(Refutation::Constants { equation }) => Outcome::Constants { equation: text(equation) },
            Some(Refutation::Gcd { equation, divisor, constant }) => {
                Outcome::Gcd { equation: text(equation), divisor, constant }
            }
            Some(Refutation::Range { equation, least, greatest }) => {
                Outcome::Range { equation: text(equation), least, greatest }
            }
            Some(Refutation::Coupled) => Outcome::Coupled,
            Some(Refutation::Bounds) => Outcome::Bounds,
            None => {
                let meetings = left.apply_range(&right.reverse())?.intersect_params(&scop.context)?;
                let is_own =
                    first.name == second.name && meetings.is_subset(&presburger::Map::identity(&first.domain)?)?;
                if is_own && !meetings.is_empty() { Outcome::SameInstance } else { Outcome::Excused }
            }
        };
        Ok(Inquiry { equations, bounds, is_incomplete, outcome })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    /// Asks about the write and the first read of a one-statement program.
    fn ask(text: &str) -> Inquiry {
        let session = Session::new(&Document::new(text));
        let all = accesses(&session).unwrap();
        inquiry(&session, &[true, false].map(|writes| all.iter().find(|it| it.writes == writes).unwrap().name.clone()))
            .unwrap()
    }

    #[test]
    fn the_reason_is_the_first_classic_test_that_applies() {
        let outcome = |body: &str| ask(&format!("for (i = 0; i < 10; i++) {body};")).outcome;
        assert_eq!(outcome("A[i] = B[i]"), Outcome::DifferentArrays);
        assert_eq!(outcome("A[0][i] = A[1][i]"), Outcome::Constants { equation: "0 = 1".into() });
        assert_eq!(
            outcome("A[2*i] = A[4*i + 1]"),
            Outcome::Gcd { equation: "2i = 4i′ + 1".into(), divisor: 2.into(), constant: 1.into() }
        );
        let (least, greatest) = (Some((-19).into()), Some((-1).into()));
        assert_eq!(outcome("A[i] = A[i + 10]"), Outcome::Range { equation: "i = i′ + 10".into(), least, greatest });
        assert_eq!(outcome("A[i][i] = A[i][i + 1]"), Outcome::Coupled);
        assert_eq!(outcome("A[i] = A[i] + 1"), Outcome::SameInstance);
    }

    #[test]
    fn a_solution_is_given_in_the_variables_of_the_system_for_each_order() {
        let Inquiry { equations, bounds, outcome, .. } = ask("for (i = 0; i < 10; i++) A[i] = A[9 - i];");
        assert_eq!((equations, bounds), (vec!["i = 9 − i′".into()], vec!["0 ≤ i ≤ 9".into(), "0 ≤ i′ ≤ 9".into()]));
        let Outcome::Solutions(solutions) = outcome else { panic!("{outcome:?}") };
        let found = solutions.iter().map(|it| (it.pair.kind, &*it.values)).collect_vec();
        assert_eq!(found, [(DependenceKind::Raw, "i = 0, i′ = 9"), (DependenceKind::War, "i = 9, i′ = 0")]);
    }
}

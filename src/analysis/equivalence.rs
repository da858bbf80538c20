//! Compares a program with a rewritten version of it, by running both on symbols at several sizes.
//!
//! Mistakes hide at the edges of tiles and of unrolled bodies. So besides the smallest sizes, it tries two past each constant
//! of either program: the next number, and a prime beyond twice the constant.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::parameters::parameter_values;
use super::program::{first_scop, reading};
use super::runs::sequential_run;
use super::schedule::scheduled_scop;
use crate::budget::{self, PROOF};
use crate::scop::symbolic::{Element, Machine, Obstacle, Term, TermId, Terms};
use crate::session::{Failure, Refusal, Result, Session};
use crate::source::Span;

/// A size at which a program has more instances is not tried.
const MOST_INSTANCES: u64 = 1_000_000;
const SMALL_SIZES: [i64; 6] = [1, 2, 3, 4, 5, 7];

pub(crate) type Values = BTreeMap<String, i64>;

pub(crate) struct Comparison {
    pub tried: Vec<Values>,
    /// The first values at which a program is too large to run. No larger ones are tried.
    pub skipped: Option<Values>,
    pub outcome: Outcome,
    pub other_order: Option<OtherOrder>,
}

/// The first write at which the programs go to different array elements. That alone does not make them different.
pub(crate) struct OtherOrder {
    pub values: Values,
    pub position: usize,
    /// The original's element and the other's. One of the programs may have ended.
    pub elements: [Option<Element>; 2],
}

pub(crate) enum Outcome {
    Same,
    /// The programs add the same terms in another order.
    Reassociated,
    /// They differ at the last of the values that were tried.
    Different(Difference),
    /// This statement, of the other program or else of the original, cannot be run on symbols.
    Unknown {
        statement: Span,
        is_other: bool,
    },
}

pub(crate) struct Difference {
    pub element: Element,
    pub terms: Terms,
    /// The smallest parts in which its two final values differ: the original's, and the other's.
    pub parts: [TermId; 2],
    /// Whether those parts are the whole values.
    pub is_whole: bool,
}

fn sizes(programs: [&Session; 2]) -> BTreeSet<i64> {
    let mut sizes = BTreeSet::from(SMALL_SIZES);
    let is_prime = |number: &i64| (2..*number).all(|divisor| number % divisor != 0);
    for program in programs {
        // A tile size may be a macro, or a variable that is set outside the region.
        let numbers = [&**program.text(), program.script()]
            .into_iter()
            .flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '.'))
            .filter_map(|word| word.parse::<i64>().ok());
        for constant in numbers.filter(|number| (2..=1024).contains(number)).unique() {
            sizes.extend([constant + 1].into_iter().chain((2 * constant + 1..).find(is_prime)));
        }
    }
    sizes
}

/// Returns the values to try. Parameters get different ones, in both orders, so that mixing two up shows.
fn candidates(programs: [&Session; 2]) -> Result<Vec<Values>> {
    let (scop, fixed) = (first_scop(programs[0])?, programs[0].chosen_parameters());
    let free = Vec::from_iter(scop.parameters.iter().filter(|name| !fixed.contains_key(*name)));
    let values = |size: i64, names: Vec<&&String>| {
        Values::from_iter(names.into_iter().map(|it| (*it).clone()).zip(size..).chain(fixed.clone()))
    };
    let both = |size| [values(size, free.iter().collect()), values(size, free.iter().rev().collect())];
    Ok(sizes(programs).into_iter().flat_map(both).unique().collect())
}

enum Run {
    Done { memory: FxHashMap<Element, TermId>, writes: Vec<Element> },
    Stopped(Obstacle),
    TooLong,
}

fn run(session: &Session, terms: &mut Terms) -> Result<Run> {
    let (scop, values, run) = (scheduled_scop(session)?, parameter_values(session)?, sequential_run(session, false)?);
    if run.len() > MOST_INSTANCES {
        return Ok(Run::TooLong);
    }
    let mut machine = match Machine::new(&scop, &values, terms) {
        Ok(machine) => machine,
        Err(obstacle) => return Ok(Run::Stopped(obstacle)),
    };
    let mut instances = budget::within(PROOF, || run.instances())?;
    while let Some((statement, point)) = budget::within(PROOF, || instances.next_instance())? {
        if let Err(obstacle) = machine.execute(&scop.statements[statement], point) {
            return Ok(Run::Stopped(obstacle));
        }
    }
    Ok(Run::Done { memory: machine.memory, writes: machine.writes })
}

/// Goes down both terms as long as they apply one operator to operands of which just one differs.
fn innermost_difference(terms: &Terms, mut pair: [TermId; 2]) -> [TermId; 2] {
    while let (Term::Apply(first, a), Term::Apply(second, b)) = (&terms[pair[0]], &terms[pair[1]])
        && first == second
        && let Ok(only_a) = a.iter().filter(|it| !b.contains(it)).exactly_one()
        && let Ok(only_b) = b.iter().filter(|it| !a.contains(it)).exactly_one()
    {
        pair = [*only_a, *only_b];
    }
    pair
}

pub(crate) fn compare(original: &Session, other: &Session) -> Result<Comparison> {
    let (scops, mut comparison) = (
        [first_scop(original)?, first_scop(other)?],
        Comparison { tried: Vec::new(), skipped: None, outcome: Outcome::Same, other_order: None },
    );
    if reading(original).scops.len() != reading(other).scops.len() {
        return Err(Refusal::UnpairedRegions.into());
    }
    // The rewrite may have variables of its own, such as a copy of an array.
    let is_result =
        |element: &Element| scops[0].array(&element.array.replace('.', "_")).is_some_and(|array| array.live_out);
    let mut refusal = None;
    'sizes: for values in candidates([original, other])? {
        let (mut terms, mut memories, mut orders) = (Terms::default(), Vec::new(), Vec::new());
        for (program, scop) in [original, other].into_iter().zip(&scops) {
            let own = values
                .iter()
                .filter(|(name, _)| scop.parameters.contains(name))
                .map(|(name, value)| (name.clone(), *value));
            match program.with_parameters(own.collect(), |sized| run(sized, &mut terms)) {
                Ok(Run::Done { memory, writes }) => {
                    memories.push(memory);
                    orders.push(writes.into_iter().filter(is_result).collect_vec());
                }
                Ok(Run::Stopped(Obstacle(statement))) => {
                    return Ok(Comparison {
                        outcome: Outcome::Unknown { statement, is_other: !memories.is_empty() },
                        ..comparison
                    });
                }
                Ok(Run::TooLong) => {
                    comparison.skipped = Some(values);
                    refusal = Some(Refusal::RunTooLong.into());
                    break 'sizes;
                }
                Err(failure @ Failure::Refused(Refusal::OutsideContext { .. })) => {
                    refusal = Some(failure);
                    continue 'sizes;
                }
                Err(failure) => return Err(failure),
            }
        }
        if comparison.other_order.is_none() && orders[0] != orders[1] {
            let position = orders[0].iter().zip(&orders[1]).take_while(|(a, b)| a == b).count();
            let elements = [0, 1].map(|side| orders[side].get(position).cloned());
            comparison.other_order = Some(OtherOrder { values: values.clone(), position, elements });
        }
        comparison.tried.push(values);
        for element in memories.iter().flat_map(FxHashMap::keys).filter(|it| is_result(it)).sorted().dedup() {
            let whole = [0, 1].map(|side| {
                memories[side].get(element).copied().unwrap_or_else(|| terms.add(Term::Initial(element.clone())))
            });
            if !terms.are_reordered(whole[0], whole[1]) {
                let (element, parts) = (element.clone(), innermost_difference(&terms, whole));
                return Ok(Comparison {
                    outcome: Outcome::Different(Difference { element, terms, parts, is_whole: parts == whole }),
                    ..comparison
                });
            } else if whole[0] != whole[1] {
                comparison.outcome = Outcome::Reassociated;
            }
        }
    }
    refusal.filter(|_| comparison.tried.is_empty()).map_or(Ok(comparison), Err)
}

//! A tree for a schedule that is given as one time vector for each instance.

use std::collections::BTreeMap;

use super::times::padded;
use super::{Kind, Member, Tree};
use crate::poly::{Aff, Int, Map, PwAff, Result, Set, UnionSet};

/// Some instances of a statement, whose time is one list of expressions.
struct Case {
    /// Its constraints leave out what the statement's domain says.
    condition: Set,
    time: Vec<Aff>,
}

impl Tree {
    /// Each statement comes with its domain and its times, perhaps of several lengths; short ones end in zeros.
    /// An entry that is constant becomes a sequence, any other a loop. `None` if an instance has several times.
    pub fn from_times(statements: &[(Set, Vec<Map>)]) -> Result<Option<Tree>> {
        let length = statements.iter().flat_map(|(_, maps)| maps).map(|map| map.output().dims()).max().unwrap_or(0);
        let mut cases = Vec::new();
        for (domain, maps) in statements.iter().filter(|(domain, _)| !domain.is_empty()) {
            let own_length = maps.iter().map(|map| map.output().dims()).max().unwrap_or(0);
            let padded: Vec<Map> = maps.iter().map(|map| padded(map, own_length)).collect::<Result<_>>()?;
            let Some(times) = padded.into_iter().reduce(|all, map| all.union(&map)) else { continue };
            let Some(solved) = times.solved_on(domain)? else { return Ok(None) };
            cases.extend(solved.into_iter().map(|(condition, mut time)| {
                time.resize(length, Aff::default());
                Case { condition: condition.with_tuple(domain.tuple().clone()), time }
            }));
        }
        let domain = UnionSet::from_distinct(statements.iter().map(|(domain, _)| domain.clone()).collect());
        Ok(Some(Tree::above(Kind::Domain(domain), subtree(&Vec::from_iter(&cases), 0))))
    }
}

fn subtree(cases: &[&Case], first_entry: usize) -> Tree {
    for entry in first_entry..cases.first().map_or(0, |case| case.time.len()) {
        let Some(branches) = by_constant(cases, entry) else {
            let mut member = Member::default();
            for own in by_statement(cases) {
                member.values.insert(own[0].condition.tuple().name().to_owned(), function(&own, entry));
            }
            return Tree::single_loop(member, subtree(cases, entry + 1));
        };
        if branches.len() > 1 {
            return Tree::sequence(branches.values().map(|own| (filter(own), subtree(own, entry + 1))).collect());
        }
    }
    Tree::leaf()
}

/// The cases by their value of `entry`, if that is a constant in each.
fn by_constant<'a>(cases: &[&'a Case], entry: usize) -> Option<BTreeMap<&'a Int, Vec<&'a Case>>> {
    let mut groups: BTreeMap<&Int, Vec<&Case>> = BTreeMap::new();
    for &case in cases {
        groups.entry(case.time[entry].as_constant()?).or_default().push(case);
    }
    Some(groups)
}

fn by_statement<'a>(cases: &[&'a Case]) -> Vec<Vec<&'a Case>> {
    cases.chunk_by(|a, b| a.condition.tuple() == b.condition.tuple()).map(<[_]>::to_vec).collect()
}

fn function(cases: &[&Case], entry: usize) -> PwAff {
    let mut function = PwAff { tuple: cases[0].condition.tuple().clone(), cases: Vec::new() };
    cases.iter().for_each(|case| function.add_case(case.condition.clone(), case.time[entry].clone()));
    function
}

fn filter(cases: &[&Case]) -> UnionSet {
    let instances =
        |own: Vec<&Case>| own[1..].iter().fold(own[0].condition.clone(), |all, case| all.union(&case.condition));
    UnionSet::from_distinct(by_statement(cases).into_iter().map(instances).collect())
}

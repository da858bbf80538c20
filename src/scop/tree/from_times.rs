//! Builds a schedule tree from a schedule that gives each instance a time vector.
//!
//! The entries of the vectors are taken from left to right. An entry that is a constant for every statement becomes a
//! sequence, and any other entry becomes a loop. So `S[i] -> [i, 0]; T[i, j] -> [i, 1, j]` becomes a loop over `i`
//! around a sequence of `S` and of a loop over `j` around `T`.

use std::collections::BTreeMap;

use presburger::{Aff, Int, Map, Piece, PwAff, Result, Set, Space, UnionSet};

use super::times::padded;
use super::{Kind, Member, Tree};

/// Some instances of a statement whose time vector is one list of affine expressions.
struct Case {
    /// Selects the instances. It leaves out the constraints that the statement's domain implies.
    condition: Set,
    time: Vec<Aff>,
}

impl Tree {
    /// Builds the tree for statements that each come with their domain and their time maps. Shorter time vectors are
    /// padded with zeros. Returns `None` if some instance has several times.
    pub fn from_times(statements: &[(Set, Vec<Map>)]) -> Result<Option<Tree>> {
        let length = statements.iter().flat_map(|(_, maps)| maps).map(|map| map.output().dims()).max().unwrap_or(0);
        let mut cases = Vec::new();
        for (domain, maps) in statements.iter().filter(|(domain, _)| !domain.is_empty()) {
            let longest = maps.iter().map(|map| map.output().dims()).max().unwrap_or(0);
            let padded: Vec<Map> = maps.iter().map(|map| padded(map, longest)).collect::<Result<_>>()?;
            let Some((first, rest)) = padded.split_first() else { continue };
            let times = rest.iter().try_fold(first.clone(), |union, map| union.union(map))?;
            let Some(solved) = times.as_pw_multi_aff_on(domain)? else { return Ok(None) };
            cases.extend(solved.into_pieces().into_iter().map(|Piece { domain: condition, value: mut time }| {
                time.resize(length, Aff::default());
                Case { condition: condition.with_space(domain.space().clone()), time }
            }));
        }
        let domain = UnionSet::from_parts(statements.iter().map(|(domain, _)| domain.clone()).collect());
        Ok(Some(Tree::above(Kind::Domain(domain), subtree(&Vec::from_iter(&cases), 0)?)))
    }

    /// Builds the part of a tree below its domain, for statements that each have one time vector.
    pub fn from_vectors(statements: Vec<(Space, Vec<Aff>)>) -> Result<Tree> {
        let length = statements.iter().map(|(_, time)| time.len()).max().unwrap_or(0);
        let cases = Vec::from_iter(statements.into_iter().map(|(space, mut time)| {
            time.resize(length, Aff::default());
            Case { condition: Set::universe(space), time }
        }));
        subtree(&Vec::from_iter(&cases), 0)
    }
}

/// Builds the tree that orders `cases` by the entries of their time from `first_entry` on.
fn subtree(cases: &[&Case], first_entry: usize) -> Result<Tree> {
    for entry in first_entry..cases.first().map_or(0, |case| case.time.len()) {
        let Some(branches) = by_constant(cases, entry) else {
            let mut member = Member::default();
            for group in by_statement(cases) {
                member.values.insert(group[0].condition.space().name().to_owned(), function(&group, entry)?);
            }
            return Ok(Tree::single_loop(member, subtree(cases, entry + 1)?));
        };
        if branches.len() > 1 {
            let children = branches.values().map(|branch| Ok((filter(branch), subtree(branch, entry + 1)?)));
            return Ok(Tree::sequence(children.collect::<Result<_>>()?));
        }
    }
    Ok(Tree::leaf())
}

/// Groups the cases by their value of `entry`, or returns `None` if that is not a constant in every case.
fn by_constant<'a>(cases: &[&'a Case], entry: usize) -> Option<BTreeMap<&'a Int, Vec<&'a Case>>> {
    let mut groups: BTreeMap<&Int, Vec<&Case>> = BTreeMap::new();
    for &case in cases {
        groups.entry(case.time[entry].as_constant()?).or_default().push(case);
    }
    Some(groups)
}

fn by_statement<'a>(cases: &[&'a Case]) -> Vec<Vec<&'a Case>> {
    cases.chunk_by(|a, b| a.condition.space() == b.condition.space()).map(<[_]>::to_vec).collect()
}

/// Returns one `entry` of the time of one statement, as a piecewise function of its `cases`.
fn function(cases: &[&Case], entry: usize) -> Result<PwAff> {
    let mut function = PwAff::empty(cases[0].condition.space().clone());
    for case in cases {
        function.add_piece(case.condition.clone(), case.time[entry].clone())?;
    }
    Ok(function)
}

/// Returns the filter that keeps the instances of `cases`.
fn filter(cases: &[&Case]) -> UnionSet {
    cases.iter().map(|case| case.condition.clone()).collect()
}

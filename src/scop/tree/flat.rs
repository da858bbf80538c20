//! A tree for a schedule that is given as one time vector for each instance.

use std::collections::BTreeMap;

use presburger::{Aff, Int, Map, Piece, PwAff, Result, Set, UnionSet};

use super::times::padded;
use super::{Kind, Member, Tree};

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
}

fn subtree(cases: &[&Case], first_entry: usize) -> Result<Tree> {
    for entry in first_entry..cases.first().map_or(0, |case| case.time.len()) {
        let Some(branches) = by_constant(cases, entry) else {
            let mut member = Member::default();
            for own in by_statement(cases) {
                member.values.insert(own[0].condition.space().name().to_owned(), function(&own, entry)?);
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

/// The cases by their value of `entry`, if that is a constant in each.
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

fn function(cases: &[&Case], entry: usize) -> Result<PwAff> {
    let mut function = PwAff::empty(cases[0].condition.space().clone());
    for case in cases {
        function.add_piece(case.condition.clone(), case.time[entry].clone())?;
    }
    Ok(function)
}

fn filter(cases: &[&Case]) -> UnionSet {
    cases.iter().map(|case| case.condition.clone()).collect()
}

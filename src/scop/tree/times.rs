//! Works out at which leaf of a schedule tree each instance runs, and at what time.
//!
//! The instances are passed down from the root. On the way each one collects a time vector: a band member appends its
//! iteration, and a sequence or set appends the position of the child taken. In `for (i …) { S(i); T(i); }`, `S[i]`
//! reaches the first leaf with the time `(i, 0)`, and `T[i]` reaches the second with `(i, 1)`. The part of the vector
//! that has been collected above a node is called its *prefix schedule*.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use presburger::{Aff, Constraint, Map, Piece, PwAff, Result, Set, Space, UnionMap, UnionSet};

use super::{Kind, Member, Tree};

/// The instances of one statement that reach one leaf.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub leaf: Vec<usize>,
    /// Maps the instances to their time vectors.
    pub times: Map,
}

/// Some instances of one statement that reach one leaf, and for which the iteration of each enclosing loop is a single
/// affine expression.
pub(crate) struct AffinePlacement {
    pub leaf: Vec<usize>,
    pub instances: Set,
    pub loops: Vec<Aff>,
}

/// The kind of node that one entry of a time vector comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TimeEntry {
    /// The entry is the iteration of a band member.
    Loop,
    /// The entry is this position of a child within a sequence or set.
    Child(usize),
}

/// Receives the instances that reach a leaf, the leaf's path, and the kinds of the entries of their time.
type LeafVisitor<'a> = dyn FnMut(&[PrefixSchedule], &[usize], &[TimeEntry]) -> Result<()> + 'a;

/// Some instances of one statement on their way down the tree, with the time that they have collected so far.
#[derive(Clone)]
struct PrefixSchedule {
    /// The first dimensions are the statement's iterators. Below an extension or expansion node the time need not be a
    /// function of these alone, so further dimensions follow.
    points: Set,
    statement: Space,
    /// The entries of the time, as expressions of the dimensions of `points`.
    time: Vec<Aff>,
}

impl Tree {
    /// Returns the placements of all statements, in the order of the leaves.
    pub fn placements(&self) -> Result<Vec<Placement>> {
        let mut placements = Vec::new();
        self.visit_leaves(&mut |prefixes, leaf, _| {
            placements_at(prefixes, leaf).map(|group| placements.extend(group))
        })?;
        Ok(placements)
    }

    /// Returns sets of instances that reach a leaf. Two of them overlap only if an instance reaches several leaves.
    pub fn instances_by_leaf(&self) -> Result<Vec<Set>> {
        let mut sets = Vec::new();
        self.visit_leaves(&mut |prefixes, _, _| {
            prefixes.iter().try_for_each(|prefix| prefix.instances().map(|set| sets.push(set)))
        })?;
        Ok(sets)
    }

    /// Returns the placements with each loop's iteration as an affine expression. An instance that reaches one leaf at
    /// several times is given the earliest.
    pub fn affine_placements(&self) -> Result<Vec<AffinePlacement>> {
        let mut placements = Vec::new();
        self.visit_leaves(&mut |prefixes, leaf, entries| {
            for prefix in prefixes {
                let cases = match prefix.points.dims() == prefix.statement.dims() {
                    true => vec![Piece { domain: prefix.instances()?, value: prefix.time.clone() }],
                    false => prefix.times()?.lexmin_pw_multi_aff()?.into_pieces(),
                };
                placements.extend(cases.into_iter().map(|Piece { domain: instances, value: time }| {
                    let loops = time.into_iter().zip(entries).filter(|(_, entry)| **entry == TimeEntry::Loop);
                    AffinePlacement { leaf: leaf.to_vec(), instances, loops: loops.map(|(value, _)| value).collect() }
                }));
            }
            Ok(())
        })?;
        Ok(placements)
    }

    fn visit_leaves(&self, visit: &mut LeafVisitor) -> Result<()> {
        let mut pending = vec![(self, Vec::new(), Vec::<PrefixSchedule>::new(), Vec::<TimeEntry>::new())];
        while let Some((node, path, prefixes, mut entries)) = pending.pop() {
            let prefixes = node.pass_down(prefixes, &entries)?;
            entries.extend(node.members().iter().map(|_| TimeEntry::Loop));
            let step = |position: usize| [&path[..], &[position]].concat();
            match node.kind {
                Kind::Leaf => visit(&prefixes, &path, &entries)?,
                Kind::Sequence | Kind::Set => {
                    let by_name = prefixes.iter().into_group_map_by(|prefix| prefix.statement.name());
                    for (position, child) in node.children.iter().enumerate().rev() {
                        let group = child
                            .prefixes_for_child(&prefixes, &by_name)
                            .into_iter()
                            .map(|prefix| prefix.appended(Aff::constant(position)));
                        pending.push((
                            child,
                            step(position),
                            group.collect(),
                            [&entries[..], &[TimeEntry::Child(position)]].concat(),
                        ));
                    }
                }
                _ => pending.extend(node.children.first().map(|child| (child, step(0), prefixes, entries))),
            }
        }
        Ok(())
    }

    /// Returns those `prefixes` that this child of a sequence may keep. Looking them up by statement name keeps a long
    /// sequence from taking quadratic time.
    fn prefixes_for_child<'a>(
        &self,
        prefixes: &'a [PrefixSchedule],
        by_name: &HashMap<&str, Vec<&'a PrefixSchedule>>,
    ) -> Vec<&'a PrefixSchedule> {
        let Kind::Filter(filter) = &self.kind else { return Vec::from_iter(prefixes) };
        let mut named = Vec::new();
        for part in filter.parts() {
            named.extend_from_slice(by_name.get(part.space().name()).map_or(&[], Vec::as_slice));
        }
        named
    }

    /// Returns what this node passes to its children when it receives `prefixes`, whose time has these `entries`.
    fn pass_down(&self, mut prefixes: Vec<PrefixSchedule>, entries: &[TimeEntry]) -> Result<Vec<PrefixSchedule>> {
        match &self.kind {
            Kind::Domain(domain) => prefixes.extend(domain.parts().iter().map(PrefixSchedule::start)),
            Kind::Filter(filter) => prefixes = filtered(prefixes, filter)?,
            Kind::Band(band) => {
                for member in &band.members {
                    prefixes = through_loop(prefixes, member)?;
                }
            }
            Kind::Guard(guard) => {
                for prefix in &mut prefixes {
                    let loops = prefix.loops(entries);
                    if guard.dims() <= loops.len() {
                        prefix.points = prefix
                            .points
                            .intersect(&guard.preimage(prefix.points.space().clone(), &loops[..guard.dims()])?)?;
                    }
                }
            }
            Kind::Extension(extension) => {
                let iterations = iterations(&prefixes, entries)?;
                for part in extension.parts().iter().filter(|part| part.input().dims() == iterations.dims()) {
                    let added = part.intersect_domain(&iterations.with_space(part.input().clone()))?;
                    prefixes.push(PrefixSchedule::from_extension(&added, entries));
                }
            }
            Kind::Expansion { expansion, .. } => prefixes = expanded(&prefixes, expansion)?,
            _ => {}
        }
        prefixes.retain(|prefix| !prefix.points.is_empty());
        Ok(prefixes)
    }
}

impl PrefixSchedule {
    fn start(domain: &Set) -> PrefixSchedule {
        PrefixSchedule { points: domain.clone(), statement: domain.space().clone(), time: Vec::new() }
    }

    /// Creates the instances that an extension node adds. `extension` maps iterations of the outer loops to them.
    fn from_extension(extension: &Map, entries: &[TimeEntry]) -> PrefixSchedule {
        let mut loops = (extension.output().dims()..).map(Aff::dim);
        let value = |entry: &TimeEntry| match entry {
            TimeEntry::Child(position) => Some(Aff::constant(*position)),
            TimeEntry::Loop => loops.next(),
        };
        let time = entries.iter().filter_map(value).collect();
        PrefixSchedule { points: extension.reverse().wrap().clone(), statement: extension.output().clone(), time }
    }

    fn appended(&self, entry: Aff) -> PrefixSchedule {
        let mut later = self.clone();
        later.time.push(entry);
        later
    }

    fn restricted_to(mut self, instances: &Set) -> Result<PrefixSchedule> {
        if !instances.plain_is_universe() {
            self.points = self.points.intersect(&instances.embed_at(self.points.space().clone(), 0))?;
        }
        Ok(self)
    }

    fn instances(&self) -> Result<Set> {
        match self.points.dims() == self.statement.dims() {
            true => Ok(self.points.with_space(self.statement.clone())),
            false => self.points.project_to(self.statement.clone(), &Vec::from_iter(0..self.statement.dims())),
        }
    }

    /// Returns the entries of the time that are iterations of loops.
    fn loops(&self, entries: &[TimeEntry]) -> Vec<Aff> {
        self.time
            .iter()
            .zip(entries)
            .filter(|(_, entry)| **entry == TimeEntry::Loop)
            .map(|(value, _)| value.clone())
            .collect()
    }

    fn times(&self) -> Result<Map> {
        let output = Space::anonymous(self.time.len());
        let timed = Map::from_affs(&self.points, output.clone(), &self.time)?;
        if self.points.dims() == self.statement.dims() {
            return Ok(Map::new(self.statement.clone(), output, timed.wrap()));
        }
        Ok(Map::new(
            self.statement.clone(),
            output,
            &timed.wrap().project_out(self.statement.dims()..self.points.dims())?,
        ))
    }
}

/// Returns the iterations of the enclosing loops in which any of the `prefixes` has an instance.
fn iterations(prefixes: &[PrefixSchedule], entries: &[TimeEntry]) -> Result<Set> {
    let space = Space::anonymous(entries.iter().filter(|entry| **entry == TimeEntry::Loop).count());
    let none = if space.dims() == 0 { Set::universe(space.clone()) } else { Set::empty(space.clone()) };
    prefixes.iter().try_fold(none, |union, prefix| {
        union.union(&Map::from_affs(&prefix.points, space.clone(), &prefix.loops(entries))?.range()?)
    })
}

fn filtered(prefixes: Vec<PrefixSchedule>, filter: &UnionSet) -> Result<Vec<PrefixSchedule>> {
    let parts = BTreeMap::from_iter(filter.parts().iter().map(|part| (part.space().name(), part)));
    let mut kept = Vec::new();
    for prefix in prefixes {
        if let Some(part) = parts.get(prefix.statement.name()).filter(|part| *part.space() == prefix.statement) {
            kept.push(prefix.restricted_to(part)?);
        }
    }
    Ok(kept)
}

/// Appends the loop's iteration to each time. Instances for which the loop defines no iteration are dropped.
fn through_loop(prefixes: Vec<PrefixSchedule>, member: &Member) -> Result<Vec<PrefixSchedule>> {
    let mut later = Vec::new();
    for prefix in prefixes {
        let function =
            member.values.get(prefix.statement.name()).filter(|function| *function.space() == prefix.statement);
        for Piece { domain: condition, value } in function.into_iter().flat_map(PwAff::pieces) {
            let part = prefix.appended(value.clone()).restricted_to(condition)?;
            later.extend((!part.points.is_empty()).then_some(part));
        }
    }
    Ok(later)
}

/// Replaces each instance by those that `expansion` maps it to, which inherit its time.
fn expanded(prefixes: &[PrefixSchedule], expansion: &UnionMap) -> Result<Vec<PrefixSchedule>> {
    let mut members = Vec::new();
    for prefix in prefixes {
        for part in expansion.parts().iter().filter(|part| *part.input() == prefix.statement) {
            let offset = part.output().dims();
            let joint = Space::anonymous(offset + prefix.points.dims());
            let points =
                part.reverse().wrap().embed_at(joint.clone(), 0).intersect(&prefix.points.embed_at(joint, offset))?;
            let time = prefix.time.iter().map(|entry| entry.shift_dims(offset)).collect();
            members.push(PrefixSchedule { points, statement: part.output().clone(), time });
        }
    }
    Ok(members)
}

/// Joins the `prefixes` that reach a leaf into one placement for each statement.
fn placements_at(prefixes: &[PrefixSchedule], leaf: &[usize]) -> Result<Vec<Placement>> {
    let times: UnionMap = prefixes.iter().map(PrefixSchedule::times).collect::<Result<_>>()?;
    Ok(times.parts().iter().map(|times| Placement { leaf: leaf.to_vec(), times: times.clone() }).collect())
}

/// Returns `times` with its time vectors padded with zeros to `length` entries.
pub(in crate::scop) fn padded(times: &Map, length: usize) -> Result<Map> {
    let output = Space::anonymous(length);
    let longer = times.wrap().embed_at(Space::pair(times.input().clone(), output.clone()), 0);
    let zeros: Vec<Constraint> =
        (times.wrap().dims()..longer.dims()).map(|dim| Constraint::zero(Aff::dim(dim))).collect();
    Ok(Map::new(times.input().clone(), output, &if zeros.is_empty() { longer } else { longer.constrain(&zeros)? }))
}

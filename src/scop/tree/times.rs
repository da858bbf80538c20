//! Where in a tree each instance runs, and when.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use presburger::{Aff, Constraint, Map, Piece, PwAff, Result, Set, Space, UnionMap, UnionSet};

use super::{Kind, Member, Tree};

/// The instances of one statement that reach one leaf.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub leaf: Vec<usize>,
    /// From the instances to their time: from the root down, one entry for each member of a band
    /// and one, the child's position, for each sequence or set.
    pub times: Map,
}

/// Instances of one statement that reach one leaf, and on which each loop around it is one expression.
pub(crate) struct Course {
    pub leaf: Vec<usize>,
    pub instances: Set,
    pub loops: Vec<Aff>,
}

/// Takes the strands that reach a leaf, its path, and the entries of their time as `pass_down` describes them.
type LeafVisitor<'a> = dyn FnMut(&[Strand], &[usize], &[Option<usize>]) -> Result<()> + 'a;

/// Instances on their way down the tree, with the time that they have so far.
#[derive(Clone)]
struct Strand {
    /// Instances, followed by those earlier entries of their time that are no function of them.
    points: Set,
    statement: Space,
    time: Vec<Aff>,
}

impl Tree {
    /// In the order of the leaves.
    pub fn placements(&self) -> Result<Vec<Placement>> {
        let mut placements = Vec::new();
        self.visit_leaves(&mut |strands, leaf, _| placed(strands, leaf).map(|own| placements.extend(own)))?;
        Ok(placements)
    }

    /// Sets of instances that reach a leaf. They overlap only if an instance reaches several.
    pub fn instances_by_leaf(&self) -> Result<Vec<Set>> {
        let mut sets = Vec::new();
        self.visit_leaves(&mut |strands, _, _| {
            strands.iter().try_for_each(|strand| strand.instances().map(|set| sets.push(set)))
        })?;
        Ok(sets)
    }

    /// The placements in closed form. An instance that reaches a leaf several times counts with the first.
    pub fn courses(&self) -> Result<Vec<Course>> {
        let mut courses = Vec::new();
        self.visit_leaves(&mut |strands, leaf, entries| {
            for strand in strands {
                let cases = match strand.points.dims() == strand.statement.dims() {
                    true => vec![Piece { domain: strand.instances()?, value: strand.time.clone() }],
                    false => strand.times()?.lexmin_pw_multi_aff()?.into_pieces(),
                };
                courses.extend(cases.into_iter().map(|Piece { domain: instances, value: time }| {
                    let loops = time.into_iter().zip(entries).filter(|(_, entry)| entry.is_none());
                    Course { leaf: leaf.to_vec(), instances, loops: loops.map(|(value, _)| value).collect() }
                }));
            }
            Ok(())
        })?;
        Ok(courses)
    }

    fn visit_leaves(&self, visit: &mut LeafVisitor) -> Result<()> {
        let mut pending = vec![(self, Vec::new(), Vec::<Strand>::new(), Vec::<Option<usize>>::new())];
        while let Some((node, path, strands, mut entries)) = pending.pop() {
            let strands = node.pass_down(strands, &entries)?;
            entries.extend(node.members().iter().map(|_| None));
            let step = |position: usize| [&path[..], &[position]].concat();
            match node.kind {
                Kind::Leaf => visit(&strands, &path, &entries)?,
                Kind::Sequence | Kind::Set => {
                    let by_name = strands.iter().into_group_map_by(|strand| strand.statement.name());
                    for (position, child) in node.children.iter().enumerate().rev() {
                        let own = child
                            .candidates(&strands, &by_name)
                            .into_iter()
                            .map(|strand| strand.then(Aff::constant(position)));
                        pending.push((
                            child,
                            step(position),
                            own.collect(),
                            [&entries[..], &[Some(position)]].concat(),
                        ));
                    }
                }
                _ => pending.extend(node.children.first().map(|child| (child, step(0), strands, entries))),
            }
        }
        Ok(())
    }

    /// The strands that this child of a sequence may keep, found without trying them all.
    fn candidates<'a>(&self, all: &'a [Strand], by_name: &HashMap<&str, Vec<&'a Strand>>) -> Vec<&'a Strand> {
        let Kind::Filter(filter) = &self.kind else { return Vec::from_iter(all) };
        let mut named = Vec::new();
        for part in filter.parts() {
            named.extend_from_slice(by_name.get(part.space().name()).map_or(&[], Vec::as_slice));
        }
        named
    }

    /// `entries` tells for each entry of the time so far the child that was taken, or `None` for a band member.
    fn pass_down(&self, mut strands: Vec<Strand>, entries: &[Option<usize>]) -> Result<Vec<Strand>> {
        match &self.kind {
            Kind::Domain(domain) => strands.extend(domain.parts().iter().map(Strand::start)),
            Kind::Filter(filter) => strands = filtered(strands, filter)?,
            Kind::Band(band) => {
                for member in &band.members {
                    strands = through_loop(strands, member)?;
                }
            }
            Kind::Guard(guard) => {
                for strand in &mut strands {
                    let loops = strand.loops(entries);
                    if guard.dims() <= loops.len() {
                        strand.points = strand
                            .points
                            .intersect(&guard.preimage(strand.points.space().clone(), &loops[..guard.dims()])?)?;
                    }
                }
            }
            Kind::Extension(extension) => {
                let iterations = iterations(&strands, entries)?;
                for part in extension.parts().iter().filter(|part| part.input().dims() == iterations.dims()) {
                    let added = part.intersect_domain(&iterations.with_space(part.input().clone()))?;
                    strands.push(Strand::added(&added, entries));
                }
            }
            Kind::Expansion { expansion, .. } => strands = expanded(&strands, expansion)?,
            _ => {}
        }
        strands.retain(|strand| !strand.points.is_empty());
        Ok(strands)
    }
}

impl Strand {
    fn start(domain: &Set) -> Strand {
        Strand { points: domain.clone(), statement: domain.space().clone(), time: Vec::new() }
    }

    fn added(extension: &Map, entries: &[Option<usize>]) -> Strand {
        let mut loops = (extension.output().dims()..).map(Aff::dim);
        let time = entries.iter().filter_map(|entry| entry.map(Aff::constant).or_else(|| loops.next())).collect();
        Strand { points: extension.reverse().wrap().clone(), statement: extension.output().clone(), time }
    }

    fn then(&self, entry: Aff) -> Strand {
        let mut later = self.clone();
        later.time.push(entry);
        later
    }

    fn within(mut self, instances: &Set) -> Result<Strand> {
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

    /// The entries of its time that are band members.
    fn loops(&self, entries: &[Option<usize>]) -> Vec<Aff> {
        self.time.iter().zip(entries).filter(|(_, entry)| entry.is_none()).map(|(value, _)| value.clone()).collect()
    }

    fn times(&self) -> Result<Map> {
        let output = Space::anonymous(self.time.len());
        let all = Map::from_affs(&self.points, output.clone(), &self.time)?;
        if self.points.dims() == self.statement.dims() {
            return Ok(Map::new(self.statement.clone(), output, all.wrap()));
        }
        Ok(Map::new(
            self.statement.clone(),
            output,
            &all.wrap().project_out(self.statement.dims()..self.points.dims())?,
        ))
    }
}

/// The values that the loops so far take.
fn iterations(strands: &[Strand], entries: &[Option<usize>]) -> Result<Set> {
    let tuple = Space::anonymous(entries.iter().filter(|entry| entry.is_none()).count());
    let none = if tuple.dims() == 0 { Set::universe(tuple.clone()) } else { Set::empty(tuple.clone()) };
    strands.iter().try_fold(none, |all, strand| {
        all.union(&Map::from_affs(&strand.points, tuple.clone(), &strand.loops(entries))?.range()?)
    })
}

fn filtered(strands: Vec<Strand>, filter: &UnionSet) -> Result<Vec<Strand>> {
    let parts = BTreeMap::from_iter(filter.parts().iter().map(|part| (part.space().name(), part)));
    let mut kept = Vec::new();
    for strand in strands {
        if let Some(part) = parts.get(strand.statement.name()).filter(|part| *part.space() == strand.statement) {
            kept.push(strand.within(part)?);
        }
    }
    Ok(kept)
}

/// Instances to which the loop gives no value go no further.
fn through_loop(strands: Vec<Strand>, member: &Member) -> Result<Vec<Strand>> {
    let mut later = Vec::new();
    for strand in strands {
        let function =
            member.values.get(strand.statement.name()).filter(|function| *function.space() == strand.statement);
        for Piece { domain: condition, value } in function.into_iter().flat_map(PwAff::pieces) {
            let part = strand.then(value.clone()).within(condition)?;
            later.extend((!part.points.is_empty()).then_some(part));
        }
    }
    Ok(later)
}

fn expanded(strands: &[Strand], expansion: &UnionMap) -> Result<Vec<Strand>> {
    let mut members = Vec::new();
    for strand in strands {
        for part in expansion.parts().iter().filter(|part| *part.input() == strand.statement) {
            let offset = part.output().dims();
            let all = Space::anonymous(offset + strand.points.dims());
            let points =
                part.reverse().wrap().embed_at(all.clone(), 0).intersect(&strand.points.embed_at(all, offset))?;
            let time = strand.time.iter().map(|entry| entry.shift_dims(offset)).collect();
            members.push(Strand { points, statement: part.output().clone(), time });
        }
    }
    Ok(members)
}

fn placed(strands: &[Strand], leaf: &[usize]) -> Result<Vec<Placement>> {
    let times: UnionMap = strands.iter().map(Strand::times).collect::<Result<_>>()?;
    Ok(times.parts().iter().map(|times| Placement { leaf: leaf.to_vec(), times: times.clone() }).collect())
}

/// `times` with zeros added to its time vectors, up to `length` entries.
pub(super) fn padded(times: &Map, length: usize) -> Result<Map> {
    let output = Space::anonymous(length);
    let longer = times.wrap().embed_at(Space::pair(times.input().clone(), output.clone()), 0);
    let zeros: Vec<Constraint> =
        (times.wrap().dims()..longer.dims()).map(|dim| Constraint::zero(Aff::dim(dim))).collect();
    Ok(Map::new(times.input().clone(), output, &if zeros.is_empty() { longer } else { longer.constrain(&zeros)? }))
}

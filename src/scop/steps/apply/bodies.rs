//! The steps that change what the bodies of loops hold.
//!
//! Distribution turns a band above a sequence into a sequence of bands, and fusion does the reverse. Fusion keeps the id of
//! the loop that is named first, and distribution and splitting leave the id with the first of the new loops.

use itertools::Itertools;
use presburger::{Aff, Constraint, Set, UnionSet};

use super::editor::{Editor, Result, reserve_name};
use crate::scop::steps::Rejection;
use crate::scop::steps::expression::affine;
use crate::scop::steps::naming::statement_named;
use crate::scop::steps::restructure::Branch;
use crate::scop::steps::step::{LoopName, Operand};
use crate::scop::{Kind, LoopId, Member, Place, Tree};

impl Editor {
    pub(super) fn distribute(&mut self, name: &LoopName, starts: &[Operand]) -> Result<()> {
        let id = self.find(name)?;
        starts.iter().try_for_each(|start| statement_named(&self.scop, start).map(drop))?;
        self.set_aside_bookkeeping(&|place| place.loops.contains(&id))?;
        let mut loop_ids = self.loop_ids.clone();
        let node = self.node_of(id)?;
        let Some((member, body)) = node.clone().into_loop() else { return Ok(()) };
        let branches = filtered(body.branches()?);
        if branches.len() < 2 {
            return Err(Rejection::NothingToDistribute { operand: name.clone() }.into());
        }
        let branches = if starts.is_empty() { branches } else { grouped(branches, starts)? };
        let ids = std::iter::once(id).chain(std::iter::repeat_with(|| loop_ids.derive(id)));
        let loop_around = |((filter, tree), id): ((UnionSet, Tree), LoopId)| {
            let mut member = Member { id, ..member.clone() };
            member.keep_statements(&|name| filter.parts().iter().any(|part| part.space().name() == name));
            (filter, Tree::single_loop(member, tree))
        };
        *node = Tree::sequence(branches.into_iter().zip(ids).map(loop_around).collect());
        self.loop_ids = loop_ids;
        Ok(())
    }

    pub(super) fn fuse(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        let ids = [self.find(first)?, self.find(second)?];
        let around = |id: LoopId| self.order.inside(id).next().map(|place| &place.loops[..self.order.loops[&id].depth]);
        if ids[0] == ids[1] {
            return Err(Rejection::FuseSameLoop { first: first.clone(), second: second.clone() }.into());
        } else if around(ids[0]) != around(ids[1]) {
            return Err(Rejection::FuseDifferentParents { first: first.clone(), second: second.clone() }.into());
        }
        let paths = ids.map(|id| self.order.loops[&id].path.clone());
        let (from, to) = (paths.iter().min(), paths.iter().max());
        let is_between = |place: &Place| from < Some(&place.leaf) && Some(&place.leaf) < to;
        self.set_aside_bookkeeping(&|place| is_between(place) && !ids.iter().any(|id| place.loops.contains(id)))?;

        let name = self.member(ids[0])?.name.clone();
        let mut taken = self.names_in_nest(ids[0]);
        taken.append(&mut self.names_in_nest(ids[1]));
        // The two loops must be consecutive branches of the node at which their paths fork.
        let paths = ids.map(|id| self.order.loops[&id].path.clone());
        let fork = paths[0].iter().zip(&paths[1]).take_while(|(a, b)| a == b).count();
        let node = self.node_at(&paths[0][..fork])?;
        let branches = node.branches()?;
        let positions = paths.map(|path| branches.iter().position(|branch| branch.path == path[fork..]));
        let position = match positions {
            [Some(a), Some(b)] if a.abs_diff(b) == 1 => a.min(b),
            _ => return Err(Rejection::FuseNotNeighbours { first: first.clone(), second: second.clone() }.into()),
        };
        let mut branches = filtered(branches);
        let FusedLoop { filter, mut member, mut body } = fused(branches.drain(position..position + 2).collect())?;
        // The fused loop takes the name of the first, so an inner loop of that name needs a new one.
        body.for_each_band(&mut |band| {
            let clashing = band.members.iter_mut().filter(|inner| inner.name == name);
            clashing.for_each(|inner| inner.name = reserve_name(&name, &mut taken));
        });
        (member.id, member.name) = (ids[0], name);
        branches.insert(position, (filter, Tree::single_loop(member, body)));
        *node = Tree::from_branches(branches);
        Ok(())
    }

    pub(super) fn reorder(&mut self, named: &[Operand]) -> Result<()> {
        let ids: Vec<_> = named.iter().map(|name| statement_named(&self.scop, name)).try_collect()?;
        let mut places = self.order.places.iter().filter(|place| ids.contains(&place.statement));
        let (Some(first), Some(last)) = (places.clone().next(), places.next_back()) else { return Ok(()) };
        let fork = first.leaf.iter().zip(&last.leaf).take_while(|(a, b)| a == b).count();
        let path = first.leaf[..fork].to_vec();
        let node = self.node_at(&path)?;
        let mut branches = filtered(node.branches()?);
        let positions = positions(&branches, named)?;
        let moved = positions.iter().map(|&position| branches[position].clone()).collect_vec();
        positions.into_iter().sorted().zip(moved).for_each(|(position, branch)| branches[position] = branch);
        *node = Tree::from_branches(branches);
        Ok(())
    }

    pub(super) fn split(&mut self, name: &LoopName, at: &Operand) -> Result<()> {
        let id = self.find(name)?;
        self.set_aside_bookkeeping(&|place| place.loops.contains(&id))?;
        let order = self.order.clone();
        let (depth, places) = (order.loops[&id].depth, order.inside(id).collect_vec());
        let around = places[0].loops[..=depth].iter().map(|id| &order.loops[id]).collect_vec();
        let bound = affine(at, &around[..depth].iter().map(|it| it.name.clone()).collect_vec(), &self.scop.parameters)?;
        // The name of a loop that counts down stands for the negative of its iteration.
        let mut signs = Vec::new();
        for each in &around {
            signs.push(if self.member(each.id)?.counts_down(places.iter().map(|it| it.instances.space())) {
                -1
            } else {
                1
            });
        }
        let mut filters = [UnionSet::default(), UnionSet::default()];
        for place in places {
            let beyond: Aff =
                &place.values[depth] - bound.map_dims(|outer| &place.values[outer] * signs[outer]) * signs[depth];
            let all =
                if place.is_whole { Set::universe(place.instances.space().clone()) } else { place.instances.clone() };
            for (filter, side) in filters.iter_mut().zip([-&beyond - 1, beyond]) {
                filter.add(all.constrain(&[Constraint::non_negative(side)])?);
            }
        }
        let (mut ids, mut taken) = (self.loop_ids.clone(), order.loops.values().map(|it| it.name.clone()).collect());
        let node = self.node_of(id)?;
        let mut rest = node.clone();
        // The statements now lie in both loops, so only new names can tell those apart.
        rest.for_each_band(&mut |band| {
            for member in &mut band.members {
                (member.id, member.name) = (ids.derive(member.id), reserve_name(&member.name, &mut taken));
            }
        });
        *node = Tree::sequence(filters.into_iter().zip([node.clone(), rest]).collect());
        self.loop_ids = ids;
        Ok(())
    }
}

/// Returns the position of the one branch that holds each statement. No two may have the same.
fn positions(branches: &[(UnionSet, Tree)], statements: &[Operand]) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for operand in statements {
        let holds = |(filter, _): &(UnionSet, Tree)| filter.parts().iter().any(|it| it.space().name() == operand.text);
        match branches.iter().positions(holds).exactly_one() {
            Ok(position) if !found.contains(&position) => found.push(position),
            _ => return Err(Rejection::NoPartOfItsOwn { operand: operand.clone() }.into()),
        }
    }
    Ok(found)
}

/// Joins the branches into groups, of which each but the first begins with one of `starts`.
fn grouped(mut branches: Vec<(UnionSet, Tree)>, starts: &[Operand]) -> Result<Vec<(UnionSet, Tree)>> {
    let firsts = positions(&branches, starts)?.into_iter().chain([0]).sorted().dedup().collect_vec();
    let mut groups = Vec::new();
    for first in firsts.into_iter().rev() {
        let group = branches.split_off(first);
        let filter = group.iter().fold(UnionSet::default(), |all, (filter, _)| all.union(filter));
        groups.insert(0, (filter, Tree::from_branches(group)));
    }
    Ok(groups)
}

/// Returns each branch with its filter. The branches must come from below a sequence or set, so that they have one.
fn filtered(branches: Vec<Branch>) -> Vec<(UnionSet, Tree)> {
    branches.into_iter().filter_map(|branch| Some((branch.filter?, branch.tree))).collect()
}

/// A loop that does the work of several.
struct FusedLoop {
    filter: UnionSet,
    member: Member,
    body: Tree,
}

/// Merges the outermost loops of some branches into one loop, which runs their bodies in turn.
fn fused(loops: Vec<(UnionSet, Tree)>) -> Result<FusedLoop> {
    let (mut instances, mut merged, mut bodies) = (UnionSet::default(), Member::default(), Vec::new());
    for (filter, tree) in loops {
        let Some((member, body)) = tree.into_loop() else { continue };
        for part in filter.parts() {
            let name = part.space().name();
            let Some(function) = member.values.get(name) else { continue };
            let function = function.intersect_domain(part)?;
            match merged.values.get_mut(name) {
                Some(known) => {
                    for piece in function.pieces() {
                        known.add_piece(piece.domain.clone(), piece.value.clone())?;
                    }
                }
                None => _ = merged.values.insert(name.to_owned(), function),
            }
        }
        merged.span = merged.span.or(member.span);
        instances = instances.union(&filter);
        bodies.extend(filtered(Tree::above(Kind::Filter(filter), body).branches()?));
    }
    Ok(FusedLoop { filter: instances, member: merged, body: Tree::from_branches(bodies) })
}

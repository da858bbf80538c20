//! Applies steps to a schedule tree.
//!
//! Reversal, skewing and shifting change the function of one band member: `skew j i` turns `S[i, j] -> [j]` into
//! `S[i, j] -> [i + j]`. Interchange swaps two members, and tiling adds members such as `S[i, j] -> [floor(i/4)]` above
//! the old ones. Distribution turns a band above a sequence into a sequence of bands, and fusion does the reverse. The
//! statements themselves never change, and legality is not checked here.
//!
//! A loop's id is stored in its band member and so follows it through all of this. Fusion keeps the id of the loop that
//! is named first, and distribution leaves the id with the first of the new loops.

use std::rc::Rc;

use itertools::Itertools;
use presburger::{Int, UnionSet};
use rustc_hash::FxHashSet;

use super::bookkeeping::{self, SetAside};
use super::restructure::Branch;
use super::script::{LoopName, Step};
use super::{Rejection, StepError, resolve};
use crate::scop::{Band, Direction, FlatSchedule, Kind, LoopId, LoopIds, Member, Place, Scop, Tree};

type Result<T> = std::result::Result<T, StepError>;

/// Tiling may not make a nest deeper than this, because the cost of every analysis grows quickly with the depth.
const DEEPEST_NEST: usize = 32;

/// A schedule to which steps can be applied one after another.
#[derive(Clone)]
pub(crate) struct Editor {
    pub scop: Rc<Scop>,
    /// The schedule before any step.
    start: Rc<Tree>,
    /// The current schedule, without the bookkeeping statements that were set aside.
    tree: Tree,
    set_aside: SetAside,
    loop_ids: LoopIds,
    /// The flattened form of `tree`.
    pub order: Rc<FlatSchedule>,
}

impl Editor {
    pub fn new(scop: Rc<Scop>, start: &Tree) -> Result<Editor> {
        let order = Rc::new(FlatSchedule::new(&scop, start)?);
        let mut editor = Editor {
            scop: scop.clone(),
            start: Rc::new(start.clone()),
            tree: start.clone(),
            set_aside: SetAside::default(),
            loop_ids: LoopIds::after(start),
            order,
        };
        // The updates of loop counters are all set aside at once, which keeps them in order among themselves. The kill
        // of a variable that is read matters to the dependences, so it stays until it is in the way of a step.
        let reads = scop.statements.iter().flat_map(|statement| statement.touched(Direction::Read));
        let read = FxHashSet::<&str>::from_iter(reads.map(|access| access.output().name()));
        editor.set_aside_bookkeeping(&|place| {
            !scop.statements[place.statement].touched(Direction::Kill).any(|kill| read.contains(kill.output().name()))
        })?;
        Ok(editor)
    }

    /// Returns the whole schedule after the steps so far, including the bookkeeping.
    pub fn schedule(&self) -> Tree {
        bookkeeping::append(&self.scop, self.tree.clone(), &self.set_aside)
    }

    /// Applies one step, whether or not the result is legal. After an error the editor may have set aside some
    /// bookkeeping, so a caller that wants to go on should apply the step to a clone.
    pub fn apply(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Interchange(first, second) => self.interchange(first, second),
            Step::Reverse(name) => self.reverse(name),
            Step::Skew(target, by, factor) => self.skew(target, by, *factor),
            Step::Shift(name, by) => self.shift(name, *by),
            Step::Tile(loops) => self.tile(loops),
            Step::Fuse(first, second) => self.fuse(first, second),
            Step::Distribute(name) => self.distribute(name),
        }?;
        self.order = Rc::new(FlatSchedule::new(&self.scop, &self.tree)?);
        Ok(())
    }

    fn interchange(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        self.require_perfect_nest(first, second)?;
        let (first, second) = (self.find(first)?, self.find(second)?);
        let outer = self.member(first)?.clone();
        *self.member(first)? = std::mem::replace(self.member(second)?, outer);
        Ok(())
    }

    fn reverse(&mut self, name: &LoopName) -> Result<()> {
        let member = self.member(self.find(name)?)?;
        member.values.values_mut().for_each(|function| *function = function.map(|value| -value));
        Ok(())
    }

    fn skew(&mut self, target: &LoopName, by: &LoopName, factor: i64) -> Result<()> {
        let (by_id, target_id) = (self.find(by)?, self.find(target)?);
        // Skewing by an inner loop is possible only if every statement of the target lies in that loop too.
        if !self.encloses(by_id, target_id) {
            self.require_perfect_nest(target, by)?;
        }
        let added = self.member(by_id)?.values.clone();
        for (statement, function) in self.member(target_id)?.values.iter_mut() {
            if let Some(added) = added.get(statement) {
                *function = function.zip(added, |value, added| value + added * factor)?;
            }
        }
        Ok(())
    }

    fn shift(&mut self, name: &LoopName, by: i64) -> Result<()> {
        let id = self.find(name)?;
        self.set_aside_bookkeeping(&|place| name.statement.is_some() && place.loops.contains(&id))?;
        let values = self.member(id)?.values.iter_mut();
        let moved = values.filter(|(statement, _)| name.statement.as_ref().is_none_or(|name| name == *statement));
        moved.for_each(|(_, function)| *function = function.map(|value| value + by));
        Ok(())
    }

    fn tile(&mut self, sized: &[(LoopName, i64)]) -> Result<()> {
        let mut loops =
            sized.iter().map(|(name, size)| Ok((self.find(name)?, name, *size))).collect::<Result<Vec<_>>>()?;
        loops.sort_by_key(|(id, ..)| self.order.position(*id));
        for (&(outer_id, outer, _), &(inner_id, inner, _)) in loops.iter().tuple_windows() {
            self.require_perfect_nest(outer, inner)?;
            if self.order.only_child(outer_id) != Some(inner_id) {
                return Err(Rejection::NotAdjacent { outer: outer.clone(), inner: inner.clone() }.into());
            }
        }
        let (outermost, ..) = loops[0];
        if self.order.inside(outermost).any(|place| place.loops.len() + loops.len() > DEEPEST_NEST) {
            return Err(Rejection::TooDeep { limit: DEEPEST_NEST }.into());
        }
        let mut taken = self.names_in_nest(outermost);
        let mut members = Vec::new();
        for (id, _, size) in loops {
            let mut member = self.member(id)?.clone();
            member.name = reserve_name(&format!("{}_tile", member.name), &mut taken);
            member.id = self.loop_ids.derive(member.id);
            member.tile = Some(size);
            let size = Int::from(size);
            member.values.values_mut().for_each(|function| *function = function.map(|value| value.floor_div(&size)));
            members.push(member);
        }
        let node = self.node_of(outermost)?;
        *node = Tree::above(Kind::Band(Band { members, ..Band::default() }), node.clone());
        Ok(())
    }

    fn distribute(&mut self, name: &LoopName) -> Result<()> {
        let id = self.find(name)?;
        self.set_aside_bookkeeping(&|place| place.loops.contains(&id))?;
        let mut loop_ids = self.loop_ids.clone();
        let node = self.node_of(id)?;
        let Some((member, body)) = node.clone().into_loop() else { return Ok(()) };
        let branches = filtered(body.branches()?);
        if branches.len() < 2 {
            return Err(Rejection::NothingToDistribute { operand: name.clone() }.into());
        }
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

    fn fuse(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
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

    fn find(&self, name: &LoopName) -> Result<LoopId> {
        resolve(&self.scop, &self.order, name)
    }

    fn encloses(&self, outer: LoopId, inner: LoopId) -> bool {
        self.order.position(outer) < self.order.position(inner)
            && self.order.inside(inner).all(|place| place.loops.contains(&outer))
    }

    /// Checks that two loops belong to one perfect nest, and sets aside the bookkeeping that lies between them.
    fn require_perfect_nest(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        let mut loops = [(self.find(first)?, first), (self.find(second)?, second)];
        loops.sort_by_key(|(id, _)| self.order.position(*id));
        let [(outer, outer_name), (inner, inner_name)] = loops;
        if outer == inner {
            return Err(Rejection::SameLoop { first: first.clone(), second: second.clone() }.into());
        } else if !self.encloses(outer, inner) {
            return Err(Rejection::NotNested { first: first.clone(), second: second.clone() }.into());
        } else if let Some(stray) = self.order.inside(outer).find(|place| !place.loops.contains(&inner)) {
            let statement = self.scop.statements[stray.statement].name.clone();
            return Err(
                Rejection::ImperfectNest { statement, outer: outer_name.clone(), inner: inner_name.clone() }.into()
            );
        }
        self.set_aside_bookkeeping(&|place| place.loops.contains(&outer) && !place.loops.contains(&inner))
    }

    /// Takes the bookkeeping statements that are in the way out of the tree. This can change the paths of the loops,
    /// but not their ids.
    fn set_aside_bookkeeping(&mut self, is_in_the_way: &dyn Fn(&Place) -> bool) -> Result<()> {
        let places = self.order.places.iter().filter(|place| place.is_bookkeeping && is_in_the_way(place));
        let names =
            FxHashSet::<String>::from_iter(places.map(|place| self.scop.statements[place.statement].name.clone()));
        if !names.is_empty() {
            self.tree.keep_statements(&|name| !names.contains(name));
            self.set_aside.add(names, &self.start, &mut self.loop_ids);
            self.order = Rc::new(FlatSchedule::new(&self.scop, &self.tree)?);
        }
        Ok(())
    }

    /// Returns the names of the loop and of all loops around it and inside it.
    fn names_in_nest(&self, id: LoopId) -> Vec<String> {
        let loops = self.order.inside(id).flat_map(|place| &place.loops);
        loops.map(|&other| self.order.loops[&other].name.clone()).collect()
    }

    /// Returns a subtree that is about to be changed. The input's claims that its bands are permutable or coincident
    /// are dropped, because they may no longer hold afterwards.
    fn node_at(&mut self, path: &[usize]) -> Result<&mut Tree> {
        let Some(node) = self.tree.at_mut(path) else { return Err(Rejection::LoopGone.into()) };
        let names_loops = |kind: &Kind| match kind {
            Kind::Context(set) | Kind::Guard(set) => set.dims() > 0,
            _ => matches!(kind, Kind::Extension(_) | Kind::Expansion { .. }),
        };
        if let Some((_, fixed)) = node.preorder().find(|(_, below)| names_loops(&below.kind)) {
            return Err(Rejection::NodeDependsOnLoops { kind: fixed.kind.name().to_owned() }.into());
        }
        node.for_each_band(&mut |band| {
            (band.permutable, band.options) = (false, None);
            band.members.iter_mut().for_each(|member| member.coincident = false);
        });
        Ok(node)
    }

    /// Returns the band that starts with this loop, after splitting off any outer members.
    fn node_of(&mut self, id: LoopId) -> Result<&mut Tree> {
        let target = self.order.loops[&id].clone();
        Ok(self.node_at(&target.path)?.band_from(target.member))
    }

    fn member(&mut self, id: LoopId) -> Result<&mut Member> {
        let target = self.order.loops[&id].clone();
        match &mut self.node_at(&target.path)?.kind {
            Kind::Band(band) => Ok(&mut band.members[target.member]),
            _ => Err(Rejection::LoopGone.into()),
        }
    }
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
        merged.tile = merged.tile.or(member.tile);
        instances = instances.union(&filter);
        bodies.extend(filtered(Tree::above(Kind::Filter(filter), body).branches()?));
    }
    Ok(FusedLoop { filter: instances, member: merged, body: Tree::from_branches(bodies) })
}

/// Returns `name`, numbered if it is `taken`, and adds the result to the names that are taken.
fn reserve_name(name: &str, taken: &mut Vec<String>) -> String {
    let free = crate::names::fresh(name, "", |candidate| taken.iter().any(|name| name == candidate));
    taken.push(free.clone());
    free
}

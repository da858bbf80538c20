//! What each step does to a schedule tree.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::script::{LoopName, Step};
use super::surgery::Branch;
use super::{Refusal, bookkeeping, resolve};
use crate::poly::{Int, UnionSet};
use crate::scop::deps::{Order, Place};
use crate::scop::{Band, Direction, Kind, Member, Scop, Tree};

type Result<T> = std::result::Result<T, Refusal>;

const DEEPEST_NEST: usize = 32;

/// A schedule on its way through a script.
#[derive(Clone)]
pub(crate) struct Editor<'a> {
    pub scop: &'a Scop,
    start: &'a Tree,
    /// Without the bookkeeping that was set aside.
    tree: Tree,
    set_aside: FxHashSet<String>,
    /// Of `tree`.
    pub order: Rc<Order>,
}

impl<'a> Editor<'a> {
    pub fn new(scop: &'a Scop, start: &'a Tree) -> Result<Editor<'a>> {
        let order = Rc::new(Order::new(scop, start)?);
        let mut editor = Editor { scop, start, tree: start.clone(), set_aside: FxHashSet::default(), order };
        // Counters go all together, which keeps their order. The kill of a temporary stays for as long as it can.
        let reads = scop.statements.iter().flat_map(|statement| statement.touched(Direction::Read));
        let read = FxHashSet::<&str>::from_iter(reads.map(|access| access.output().name()));
        editor.clear_away(&|place| {
            !scop.statements[place.statement].touched(Direction::Kill).any(|kill| read.contains(kill.output().name()))
        })?;
        Ok(editor)
    }

    /// The whole schedule after the steps so far.
    pub fn schedule(&self) -> Tree {
        bookkeeping::append(self.scop, self.tree.clone(), self.start, &self.set_aside)
    }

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
        self.order = Rc::new(Order::new(self.scop, &self.tree)?);
        Ok(())
    }

    fn interchange(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        self.make_perfect(first, second)?;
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
        if !self.encloses(self.find(by)?, self.find(target)?) {
            self.make_perfect(target, by)?;
        }
        let added = self.member(self.find(by)?)?.values.clone();
        for (statement, function) in self.member(self.find(target)?)?.values.iter_mut() {
            if let Some(added) = added.get(statement) {
                *function = function.zip(added, |value, added| value + added * factor)?;
            }
        }
        Ok(())
    }

    fn shift(&mut self, name: &LoopName, by: i64) -> Result<()> {
        let id = self.find(name)?;
        self.clear_away(&|place| name.statement.is_some() && place.loops.contains(&id))?;
        let values = self.member(self.find(name)?)?.values.iter_mut();
        let moved = values.filter(|(statement, _)| name.statement.as_ref().is_none_or(|name| name == *statement));
        moved.for_each(|(_, function)| *function = function.map(|value| value + by));
        Ok(())
    }

    fn tile(&mut self, sized: &[(LoopName, i64)]) -> Result<()> {
        let mut loops =
            sized.iter().map(|(name, size)| Ok((self.find(name)?, name, *size))).collect::<Result<Vec<_>>>()?;
        loops.sort_by_key(|(id, ..)| *id);
        for pair in loops.windows(2) {
            let (outer, inner) = (pair[0].1, pair[1].1);
            self.make_perfect(outer, inner)?;
            if self.order.only_child(self.find(outer)?) != Some(self.find(inner)?) {
                return Refusal::because(format!("`{outer}` and `{inner}` are not adjacent: a loop lies between them"));
            }
        }
        let outermost = self.find(loops[0].1)?;
        if self.order.inside(outermost).any(|place| place.loops.len() + loops.len() > DEEPEST_NEST) {
            return Refusal::because(format!("a nest can be at most {DEEPEST_NEST} loops deep"));
        }
        let mut taken = self.names_with(outermost);
        let mut members = Vec::new();
        for (_, name, size) in loops {
            let mut member = self.member(self.find(name)?)?.clone();
            member.name = fresh(&format!("{}_tile", member.name), &mut taken);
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
        self.clear_away(&|place| place.loops.contains(&id))?;
        let node = self.node_of(self.find(name)?)?;
        let Some((member, body)) = node.clone().into_loop() else { return Ok(()) };
        let branches = filtered(body.branches()?);
        if branches.len() < 2 {
            return Refusal::because(format!("`{name}` has only one child, so there is nothing to distribute"));
        }
        let own_loop = |(filter, tree): (UnionSet, Tree)| {
            let mut member = member.clone();
            member.keep_statements(&|name| filter.parts().iter().any(|part| part.tuple().name() == name));
            (filter, Tree::single_loop(member, tree))
        };
        *node = Tree::sequence(branches.into_iter().map(own_loop).collect());
        Ok(())
    }

    fn fuse(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        let ids = [self.find(first)?, self.find(second)?];
        let not_neighbours = |why| Refusal::because(format!("`{first}` and `{second}` cannot be fused: {why}"));
        let around = |id: usize| self.order.inside(id).next().map(|place| &place.loops[..self.order.loops[id].depth]);
        if ids[0] == ids[1] {
            return not_neighbours("they are the same loop");
        } else if around(ids[0]) != around(ids[1]) {
            return not_neighbours("they do not lie directly in the same loop");
        }
        let paths = ids.map(|id| self.order.loops[id].path.clone());
        let (from, to) = (paths.iter().min(), paths.iter().max());
        let is_between = |place: &Place| from < Some(&place.leaf) && Some(&place.leaf) < to;
        self.clear_away(&|place| is_between(place) && !ids.iter().any(|id| place.loops.contains(id)))?;

        let ids = [self.find(first)?, self.find(second)?];
        let name = self.member(ids[0])?.name.clone();
        let mut taken = self.names_with(ids[0]);
        taken.append(&mut self.names_with(ids[1]));
        let paths = ids.map(|id| self.order.loops[id].path.clone());
        let fork = paths[0].iter().zip(&paths[1]).take_while(|(a, b)| a == b).count();
        let node = self.node_at(&paths[0][..fork])?;
        let branches = node.branches()?;
        let positions = paths.map(|path| branches.iter().position(|branch| branch.path == path[fork..]));
        let position = match positions {
            [Some(a), Some(b)] if a.abs_diff(b) == 1 => a.min(b),
            _ => return not_neighbours("something else runs between them"),
        };
        let mut branches = filtered(branches);
        let (filter, mut member, mut body) = fused(branches.drain(position..position + 2).collect())?;
        body.for_each_band(&mut |band| {
            let clashing = band.members.iter_mut().filter(|inner| inner.name == name);
            clashing.for_each(|inner| inner.name = fresh(&name, &mut taken));
        });
        member.name = name;
        branches.insert(position, (filter, Tree::single_loop(member, body)));
        *node = Tree::from_branches(branches);
        Ok(())
    }

    fn find(&self, name: &LoopName) -> Result<usize> {
        resolve(self.scop, &self.order, name)
    }

    fn encloses(&self, outer: usize, inner: usize) -> bool {
        outer < inner && self.order.inside(inner).all(|place| place.loops.contains(&outer))
    }

    /// Checks that two loops belong to one perfect nest, and clears the bookkeeping from between them.
    fn make_perfect(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
        let mut loops = [(self.find(first)?, first), (self.find(second)?, second)];
        loops.sort_by_key(|(id, _)| *id);
        let [(outer, outer_name), (inner, inner_name)] = loops;
        if outer == inner {
            return Refusal::because(format!("`{first}` and `{second}` are the same loop"));
        } else if !self.encloses(outer, inner) {
            return Refusal::because(format!("neither of `{first}` and `{second}` lies inside the other"));
        } else if let Some(stray) = self.order.inside(outer).find(|place| !place.loops.contains(&inner)) {
            let stray = &self.scop.statements[stray.statement].name;
            return Refusal::because(format!(
                "the nest is not perfect: `{stray}` lies in `{outer_name}` but not in `{inner_name}`; \
                 distribute or fuse first"
            ));
        }
        self.clear_away(&|place| place.loops.contains(&outer) && !place.loops.contains(&inner))
    }

    /// Sets aside the bookkeeping statements in the way. Loops have to be found anew afterwards.
    fn clear_away(&mut self, is_in_the_way: &dyn Fn(&Place) -> bool) -> Result<()> {
        let places = self.order.places.iter().filter(|place| place.is_bookkeeping && is_in_the_way(place));
        let names =
            FxHashSet::<String>::from_iter(places.map(|place| self.scop.statements[place.statement].name.clone()));
        if !names.is_empty() {
            self.tree.keep_statements(&|name| !names.contains(name));
            self.set_aside.extend(names.iter().cloned());
            self.order = Rc::new(Order::new(self.scop, &self.tree)?);
        }
        Ok(())
    }

    /// The names of the loop, and of all loops around and inside it.
    fn names_with(&self, id: usize) -> Vec<String> {
        let loops = self.order.inside(id).flat_map(|place| &place.loops);
        loops.map(|&other| self.order.loops[other].name.clone()).collect()
    }

    /// A subtree that is about to change, without the claims about its bands that may then no longer hold.
    fn node_at(&mut self, path: &[usize]) -> Result<&mut Tree> {
        let Some(node) = self.tree.at_mut(path) else { return Refusal::because("the loop is gone".into()) };
        let names_loops = |kind: &Kind| match kind {
            Kind::Context(set) | Kind::Guard(set) => set.dims() > 0,
            _ => matches!(kind, Kind::Extension(_) | Kind::Expansion { .. }),
        };
        if let Some((_, fixed)) = node.preorder().find(|(_, below)| names_loops(&below.kind)) {
            return Refusal::because(format!("the {} node below depends on the loops as they are", fixed.kind.name()));
        }
        node.for_each_band(&mut |band| {
            (band.permutable, band.options) = (false, None);
            band.members.iter_mut().for_each(|member| member.coincident = false);
        });
        Ok(node)
    }

    /// The band that starts with this loop, split off if need be.
    fn node_of(&mut self, id: usize) -> Result<&mut Tree> {
        let found = self.order.loops[id].clone();
        Ok(self.node_at(&found.path)?.band_from(found.member))
    }

    fn member(&mut self, id: usize) -> Result<&mut Member> {
        let found = self.order.loops[id].clone();
        match &mut self.node_at(&found.path)?.kind {
            Kind::Band(band) => Ok(&mut band.members[found.member]),
            _ => Refusal::because("the loop is gone".into()),
        }
    }
}

/// Branches that lie under a sequence or set, and so have filters.
fn filtered(branches: Vec<Branch>) -> Vec<(UnionSet, Tree)> {
    branches.into_iter().filter_map(|branch| Some((branch.filter?, branch.tree))).collect()
}

/// The instances, the one loop and the body that do the work of several loops.
fn fused(loops: Vec<(UnionSet, Tree)>) -> Result<(UnionSet, Member, Tree)> {
    let (mut all, mut merged, mut bodies) = (UnionSet::default(), Member::default(), Vec::new());
    for (filter, tree) in loops {
        let Some((member, body)) = tree.into_loop() else { continue };
        for part in filter.parts() {
            let name = part.tuple().name();
            let Some(function) = member.values.get(name) else { continue };
            let function = function.intersect_domain(part)?;
            match merged.values.get_mut(name) {
                Some(known) => function.cases.into_iter().for_each(|(domain, value)| known.add_case(domain, value)),
                None => _ = merged.values.insert(name.to_owned(), function),
            }
        }
        merged.span = merged.span.or(member.span);
        merged.tile = merged.tile.or(member.tile);
        all = all.union(&filter);
        bodies.extend(filtered(Tree::above(Kind::Filter(filter), body).branches()?));
    }
    Ok((all, merged, Tree::from_branches(bodies)))
}

/// `name`, with a number after it if it is taken.
fn fresh(name: &str, taken: &mut Vec<String>) -> String {
    let (mut free, mut number) = (name.to_owned(), 1);
    while taken.contains(&free) {
        number += 1;
        free = format!("{name}{number}");
    }
    taken.push(free.clone());
    free
}

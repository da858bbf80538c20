//! The schedule that steps work on, and what all steps need of it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::scop::steps::bookkeeping::{self, SetAside};
use crate::scop::steps::step::LoopName;
use crate::scop::steps::{Rejection, StepError, resolve};
use crate::scop::{Direction, FlatSchedule, Kind, LoopId, LoopIds, Member, Place, Scop, Tree};

pub(super) type Result<T> = std::result::Result<T, StepError>;

/// A schedule to which steps can be applied one after another.
#[derive(Clone)]
pub(crate) struct Editor {
    pub scop: Rc<Scop>,
    /// The schedule before any step.
    start: Rc<Tree>,
    /// The current schedule, without the bookkeeping statements that were set aside.
    pub(super) tree: Tree,
    set_aside: SetAside,
    pub(super) loop_ids: LoopIds,
    /// The flattened form of `tree`.
    pub order: Rc<FlatSchedule>,
    /// Whether the terms of reductions may change places.
    pub reassociates: bool,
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
            reassociates: false,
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

    pub(super) fn find(&self, name: &LoopName) -> Result<LoopId> {
        resolve(&self.scop, &self.order, name)
    }

    pub(super) fn encloses(&self, outer: LoopId, inner: LoopId) -> bool {
        self.order.position(outer) < self.order.position(inner)
            && self.order.inside(inner).all(|place| place.loops.contains(&outer))
    }

    /// Checks that two loops belong to one perfect nest, and sets aside the bookkeeping that lies between them.
    pub(super) fn require_perfect_nest(&mut self, first: &LoopName, second: &LoopName) -> Result<()> {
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
    pub(super) fn set_aside_bookkeeping(&mut self, is_in_the_way: &dyn Fn(&Place) -> bool) -> Result<()> {
        let places = self.order.places.iter().filter(|place| place.is_bookkeeping && is_in_the_way(place));
        let names =
            FxHashSet::<String>::from_iter(places.map(|place| self.scop.statements[place.statement].name.clone()));
        if !names.is_empty() {
            self.tree.keep_statements(&|name| !names.contains(name));
            self.set_aside.add(names, &self.start, &mut self.loop_ids);
            self.flatten()?;
        }
        Ok(())
    }

    pub(super) fn flatten(&mut self) -> Result<()> {
        self.order = Rc::new(FlatSchedule::new(&self.scop, &self.tree)?);
        Ok(())
    }

    /// Returns the names of the loop and of all loops around it and inside it.
    pub(super) fn names_in_nest(&self, id: LoopId) -> Vec<String> {
        let loops = self.order.inside(id).flat_map(|place| &place.loops);
        loops.map(|&other| self.order.loops[&other].name.clone()).collect()
    }

    /// Returns a subtree that is about to be changed. The input's claims that its bands are permutable or coincident
    /// are dropped, because they may no longer hold afterwards.
    pub(super) fn node_at(&mut self, path: &[usize]) -> Result<&mut Tree> {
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
    pub(super) fn node_of(&mut self, id: LoopId) -> Result<&mut Tree> {
        let target = self.order.loops[&id].clone();
        Ok(self.node_at(&target.path)?.band_from(target.member))
    }

    pub(super) fn member(&mut self, id: LoopId) -> Result<&mut Member> {
        let target = self.order.loops[&id].clone();
        match &mut self.node_at(&target.path)?.kind {
            Kind::Band(band) => Ok(&mut band.members[target.member]),
            _ => Err(Rejection::LoopGone.into()),
        }
    }
}

/// Returns `name`, numbered if it is `taken`, and adds the result to the names that are taken.
pub(super) fn reserve_name(name: &str, taken: &mut Vec<String>) -> String {
    let free = crate::names::fresh(name, "", |candidate| taken.iter().any(|name| name == candidate));
    taken.push(free.clone());
    free
}

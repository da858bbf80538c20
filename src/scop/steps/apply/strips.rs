//! The steps that run iterations in groups.
//!
//! Tiling adds members such as `S[i, j] -> [floor(i/4)]` above the old ones. Unrolling does the same, and marks the old
//! member to be written as copies. Jamming also moves that member inside all other loops.

use itertools::Itertools;
use presburger::Int;

use super::editor::{Editor, Result, reserve_name};
use crate::scop::steps::Rejection;
use crate::scop::steps::step::LoopName;
use crate::scop::{Band, Form, Kind, LoopId, LoopIds, Member, Tree};

/// No step may make a nest deeper than this, because the cost of every analysis grows quickly with the depth.
const DEEPEST_NEST: usize = 32;

impl Editor {
    pub(super) fn tile(&mut self, sized: &[(LoopName, i64)]) -> Result<()> {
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
        self.require_room(outermost, loops.len())?;
        let mut taken = self.names_in_nest(outermost);
        let members = loops.into_iter().map(|(id, _, size)| self.strips(id, size, "tile", &mut taken)).try_collect()?;
        let node = self.node_of(outermost)?;
        *node = Tree::above(Kind::Band(Band { members, ..Band::default() }), node.clone());
        Ok(())
    }

    pub(super) fn unroll(&mut self, name: &LoopName, factor: i64, jams: bool) -> Result<()> {
        let id = self.find(name)?;
        self.require_room(id, 1)?;
        self.set_aside_bookkeeping(&|place| place.loops.contains(&id))?;
        let blocks = self.strips(id, factor, "block", &mut self.names_in_nest(id))?;
        let mut ids = self.loop_ids.clone();
        let node = self.node_of(id)?;
        let Some((member, mut body)) = node.clone().into_loop() else { return Ok(()) };
        let copies = Member { form: Form::Unrolled, ..member };
        match jams {
            true => jam(&mut body, &copies, &mut Some(id), &mut ids),
            false => body = Tree::single_loop(copies, body),
        }
        *node = Tree::single_loop(blocks, body);
        self.loop_ids = ids;
        Ok(())
    }

    pub(super) fn vectorise(&mut self, name: &LoopName) -> Result<()> {
        let id = self.find(name)?;
        let inner = self.order.inside(id).flat_map(|place| &place.loops[self.order.loops[&id].depth + 1..]);
        if let Some(inner) = inner.map(|inner| &self.order.loops[inner]).find(|inner| inner.form != Form::Unrolled) {
            return Err(Rejection::NotInnermost { operand: name.clone(), inner: inner.name.clone() }.into());
        }
        self.member(id)?.form = Form::Vector;
        Ok(())
    }

    fn require_room(&self, id: LoopId, added: usize) -> Result<()> {
        match self.order.inside(id).any(|place| place.loops.len() + added > DEEPEST_NEST) {
            true => Err(Rejection::TooDeep { limit: DEEPEST_NEST }.into()),
            false => Ok(()),
        }
    }

    /// Returns a new loop over groups of `size` iterations of the loop `id`.
    fn strips(&mut self, id: LoopId, size: i64, suffix: &str, taken: &mut Vec<String>) -> Result<Member> {
        let mut member = Member { form: Form::Plain, ..self.member(id)?.clone() };
        member.name = reserve_name(&format!("{}_{suffix}", member.name), taken);
        member.id = self.loop_ids.derive(id);
        member
            .values
            .values_mut()
            .for_each(|function| *function = function.map(|value| value.floor_div(&Int::from(size))));
        Ok(member)
    }
}

/// Puts the loop `copies` around each innermost body below `node`. The first of these takes the `unused` id.
fn jam(node: &mut Tree, copies: &Member, unused: &mut Option<LoopId>, ids: &mut LoopIds) {
    let is_real = |member: &Member| member.form != Form::Unrolled;
    if node.preorder().any(|(_, below)| below.members().iter().any(is_real)) {
        for child in &mut node.children {
            let mut own = copies.clone();
            // The children of a sequence have to stay filters.
            match (&node.kind, &child.kind) {
                (Kind::Sequence | Kind::Set, Kind::Filter(filter)) => {
                    own.keep_statements(&|name| filter.parts().iter().any(|part| part.space().name() == name));
                    jam(&mut child.children[0], &own, unused, ids)
                }
                _ => jam(child, &own, unused, ids),
            }
        }
    } else {
        let id = unused.take().unwrap_or_else(|| ids.derive(copies.id));
        *node = Tree::single_loop(Member { id, ..copies.clone() }, node.clone());
    }
}

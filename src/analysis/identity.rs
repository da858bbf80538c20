//! Finds a loop, a statement or a block again after the user has edited the text or the script.
//!
//! Steps keep a loop's [`LoopId`], so an edit of the script needs no work. An edit of the text can renumber the source's
//! loops, so they are matched by where their headers start. Two texts differ in one stretch, between their common
//! prefix and their common suffix. A header that starts before the stretch stays where it is, one that starts after it
//! moves by the change in length, and one that starts inside it is gone.
//!
//! For example, typing a new loop above `for (i…) for (j…)` turns the source loops 0 and 1 into 1 and 2.

use rustc_hash::FxHashMap;

use super::model::source_scop;
use super::schedule::{flat_schedule, scop_before_steps};
use crate::cfg::{Block, Cfg};
use crate::scop::{LoopId, Member, Scop, Tree};
use crate::session::{Result, Session};

/// Maps each loop of the schedule in effect in `before` to the same loop in `after`, if it still exists.
pub(crate) fn same_loops(before: &Session, after: &Session) -> Result<FxHashMap<LoopId, LoopId>> {
    let (old, new) = (flat_schedule(before)?, flat_schedule(after)?);
    if before.region() != after.region() || before.pasted_schedule() != after.pasted_schedule() {
        return Ok(FxHashMap::default());
    }
    // A pasted schedule brings its own loops, which the text does not number.
    let is_numbered_alike = after.pasted_schedule().is_some() || before.text() == after.text();
    let renumbered = if is_numbered_alike { None } else { Some(same_source_loops(before, after)?) };
    let pairs = old.loops.values().filter_map(|old_loop| {
        let source = renumbered.as_ref().map_or(Some(&old_loop.id.source), |numbers| numbers.get(&old_loop.id.source));
        let new_loop = new.loops.get(&LoopId { source: *source?, ..old_loop.id })?;
        // Derived loops are numbered in the order of the steps that make them, so another step may now make this number.
        (old_loop.id.derived == 0 || old_loop.name == new_loop.name).then_some((old_loop.id, new_loop.id))
    });
    Ok(pairs.collect())
}

/// Maps the numbers of the source loops in one text to their numbers in the other.
fn same_source_loops(before: &Session, after: &Session) -> Result<FxHashMap<u32, u32>> {
    let (old, new) = (scop_before_steps(before)?, scop_before_steps(after)?);
    let edit = TextEdit::between(before.text(), after.text());
    let by_start =
        FxHashMap::from_iter(members(&new).filter_map(|member| Some((member.span?.start, member.id.source))));
    let pairs =
        members(&old).filter_map(|member| Some((member.id.source, *by_start.get(&edit.moved(member.span?.start)?)?)));
    Ok(pairs.collect())
}

/// Returns the name that a statement has after the edit. Statements without a label are numbered in the order of the text.
pub(crate) fn same_statement(before: &Session, after: &Session, name: &str) -> Result<Option<String>> {
    let (old, new) = (source_scop(before)?, source_scop(after)?);
    let Some(statement) = old.statement(name).filter(|_| before.region() == after.region()) else { return Ok(None) };
    if old.statements.len() == new.statements.len() && new.statement(name).is_some() {
        return Ok(Some(name.into()));
    }
    let start = TextEdit::between(before.text(), after.text()).moved(statement.span.start);
    Ok(new.statements.iter().find(|each| Some(each.span.start) == start).map(|each| each.name.clone()))
}

/// Returns the id that a block of `old` has in `new`.
pub(crate) fn same_block(before: &Session, after: &Session, [old, new]: [&Cfg; 2], id: &str) -> Option<String> {
    let block = old.blocks.iter().find(|block| block.id == id)?;
    // The blocks of a DOT graph have names of their own. Those made from code are numbered in its order.
    let is_named = block.span.is_some() && block.line_spans.is_empty() && block.statements.is_empty();
    if is_named || old.edges == new.edges {
        return new.blocks.iter().any(|block| block.id == id).then(|| id.to_owned());
    }
    let edit = TextEdit::between(before.text(), after.text());
    // A keyword's span starts with the blank before it, so its end is the better mark.
    let marks = |block: &Block| Vec::from_iter(block.places().filter_map(|place| place.end.checked_sub(1)));
    let mut moved = marks(block).into_iter().filter_map(|mark| edit.moved(mark));
    moved.find_map(|mark| new.blocks.iter().find(|block| marks(block).contains(&mark))).map(|block| block.id.clone())
}

fn members(scop: &Scop) -> impl Iterator<Item = &Member> {
    scop.schedule.iter().flat_map(Tree::preorder).flat_map(|(_, node)| node.members())
}

/// The replacement of the bytes `start..old_end` by others that end at `new_end`.
struct TextEdit {
    start: usize,
    old_end: usize,
    new_end: usize,
}

impl TextEdit {
    /// The suffix is matched first. A loop that is pasted above another starts with the same `for (`, which a longest
    /// prefix would take for the start of the old loop.
    fn between(old: &str, new: &str) -> TextEdit {
        let suffix = old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
        let (old_end, new_end) = (old.len() - suffix, new.len() - suffix);
        let heads = old.as_bytes()[..old_end].iter().zip(&new.as_bytes()[..new_end]);
        TextEdit { start: heads.take_while(|(old, new)| old == new).count(), old_end, new_end }
    }

    /// Returns the new offset of a byte, unless the edit replaced it.
    fn moved(&self, offset: usize) -> Option<usize> {
        match offset.checked_sub(self.old_end) {
            Some(beyond) => Some(self.new_end + beyond),
            None => (offset < self.start).then_some(offset),
        }
    }
}

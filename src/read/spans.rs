//! Visits every span in a [`Reading`], so that all can be mapped from the tidied text back to the user's text. A span
//! that is added to a scop or a graph must be added here too.

use super::Reading;
use crate::scop::frame::Frame;
use crate::scop::{Kind, Member, Scop, Tree};
use crate::source::Span;

pub(super) fn move_spans(reading: &mut Reading, moved: impl Fn(Span) -> Span) {
    let mut change = |span: &mut Span| *span = moved(*span);
    reading.diagnostics.iter_mut().for_each(|diagnostic| change(&mut diagnostic.span));
    reading.directives.iter_mut().for_each(|directive| change(&mut directive.span));
    reading.dumps.iter_mut().for_each(|dump| change(&mut dump.span));
    reading.procedures.iter_mut().flat_map(|procedure| procedure.spans_mut()).for_each(change);
    reading.scops.iter_mut().for_each(|scop| visit_scop(scop, &mut change));
}

fn visit_scop(scop: &mut Scop, change: &mut impl FnMut(&mut Span)) {
    change(&mut scop.span);
    scop.frame.iter_mut().flat_map(Frame::spans_mut).for_each(&mut *change);
    scop.arrays.iter_mut().for_each(|array| change(&mut array.span));
    scop.overruns.iter_mut().for_each(|overrun| change(&mut overrun.span));
    for statement in &mut scop.statements {
        change(&mut statement.span);
        statement.may_run.iter_mut().for_each(&mut *change);
        statement.accesses.iter_mut().for_each(|access| change(&mut access.span));
    }
    if let Some(tree) = &mut scop.schedule {
        visit_members(tree, |member| member.span.iter_mut().for_each(&mut *change));
    }
}

pub(super) fn visit_members(tree: &mut Tree, mut change: impl FnMut(&mut Member)) {
    let mut pending = vec![tree];
    while let Some(node) = pending.pop() {
        if let Kind::Band(band) = &mut node.kind {
            band.members.iter_mut().for_each(&mut change);
        }
        pending.extend(&mut node.children);
    }
}

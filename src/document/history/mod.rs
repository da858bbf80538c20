//! A document with undo and redo.
//!
//! A *piece of work* is a program with all its edits. Within one, undo takes back only the texts, so that the user keeps
//! their place. Going back to an earlier piece of work brings back all of it, down to the sliders and the zoom.

use std::rc::Rc;

use super::follow::{Anchors, Follow};
use super::state::Document;
use crate::session::{Input, Origin, Reads};

/// The kind of a change, which decides how undo treats it. Undo passes over any change that leaves the texts as they are,
/// unless it is a replacement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    Edit,
    /// Undo takes back a run of these in one text at once. In the script, each step is a run of its own.
    Keystroke(Origin),
    /// Another piece of work starts.
    Replacement,
}

/// Tells the pieces of work of one history apart.
pub(crate) type WorkId = u32;

#[derive(Clone)]
struct Snapshot {
    document: Rc<Document>,
    work: WorkId,
    /// The input that the document's selection and folds point into, if that is not its own yet.
    anchor: Option<Input>,
}

pub(crate) struct History {
    present: Snapshot,
    past: Vec<Snapshot>,
    future: Vec<Snapshot>,
    /// The text in which a run of keystrokes is under way.
    typing: Option<Origin>,
    latest_work: WorkId,
}

fn has_same_texts(a: &Document, b: &Document) -> bool {
    (Rc::ptr_eq(&a.text, &b.text) || a.text == b.text)
        && a.schedule == b.schedule
        && a.steps == b.steps
        && a.rewrite == b.rewrite
}

impl History {
    const MOST_STEPS: usize = 500;
    /// Each step may hold a copy of the text, so a long text has fewer steps.
    const MOST_BYTES: usize = 200_000_000;

    pub fn new(document: Document) -> History {
        let present = Snapshot { document: Rc::new(document), work: 0, anchor: None };
        History { present, past: Vec::new(), future: Vec::new(), typing: None, latest_work: 0 }
    }

    pub fn document(&self) -> &Rc<Document> {
        &self.present.document
    }

    pub fn work(&self) -> WorkId {
        self.present.work
    }

    pub fn change(&mut self, kind: Change, document: Document) {
        let next = match kind {
            Change::Replacement => {
                self.latest_work += 1;
                Snapshot { document: Rc::new(document), work: self.latest_work, anchor: None }
            }
            _ if document == **self.document() => return,
            _ => self.present.followed_by(document),
        };
        let before = std::mem::replace(&mut self.present, next);
        if kind != Change::Replacement && has_same_texts(&before.document, self.document()) {
            return;
        }
        let typing = if let Change::Keystroke(origin) = kind { Some(origin) } else { None };
        let steps = |document: &Document| document.steps.matches(['\n', ';']).count();
        if typing.is_none() || typing != self.typing || steps(&before.document) < steps(self.document()) {
            let most = (History::MOST_BYTES / before.document.text.len().max(1)).clamp(2, History::MOST_STEPS);
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(most));
        }
        self.future.clear();
        self.typing = typing;
    }

    /// Makes the next keystroke a step of its own.
    pub fn end_typing(&mut self) {
        self.typing = None;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(snapshot) = self.past.pop() {
            let left = self.return_to(snapshot);
            self.future.push(left);
        }
    }

    pub fn redo(&mut self) {
        if let Some(snapshot) = self.future.pop() {
            let left = self.return_to(snapshot);
            self.past.push(left);
        }
    }

    fn return_to(&mut self, mut snapshot: Snapshot) -> Snapshot {
        if snapshot.work == self.work() {
            let Document { text, schedule, steps, rewrite, has_basic_regions, .. } =
                Document::clone(&snapshot.document);
            let document =
                Document { text, schedule, steps, rewrite, has_basic_regions, ..Document::clone(self.document()) };
            snapshot = self.present.followed_by(document);
        }
        self.end_typing();
        std::mem::replace(&mut self.present, snapshot)
    }

    /// Returns the question to ask if the selection or a fold still points into an earlier program.
    pub fn to_follow(&self) -> Option<Follow> {
        Some(Follow { before: self.present.anchor.clone()?, anchors: Anchors::of(self.document()) })
    }

    /// Takes the answer to [`History::to_follow`].
    pub fn follow(&mut self, anchors: Anchors) {
        let mut document = Document::clone(self.document());
        anchors.put_into(&mut document);
        self.present = Snapshot { document: Rc::new(document), work: self.work(), anchor: None };
    }
}

impl Snapshot {
    fn followed_by(&self, document: Document) -> Snapshot {
        let anchor = self.anchor.clone().unwrap_or_else(|| Input::from(&*self.document));
        let is_stale = !Anchors::of(&document).is_empty() && !anchor.agrees_with(&(&document).into(), Reads::PROGRAM);
        Snapshot { document: Rc::new(document), work: self.work, anchor: is_stale.then_some(anchor) }
    }
}

#[cfg(test)]
mod tests;

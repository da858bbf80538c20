//! A document with undo and redo.

use std::rc::Rc;

use itertools::Itertools;

use super::state::Document;
use crate::scene::target::Target;
use crate::session::{Input, Reads};
use crate::views::schedule::follow::{FollowLoops, Followed};

/// The kind of a change, which decides how undo treats it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    /// A change of the view, the selection or the parameters. Undo passes over it.
    Adjustment,
    /// Undo takes back a whole run of these at once.
    Keystroke,
    Edit,
    /// Another document takes the place of this one.
    Replacement,
}

#[derive(Clone)]
struct Snapshot {
    document: Rc<Document>,
    /// The input whose schedule tree the document's selection and folds point into, if that is not its own yet.
    anchor: Option<Input>,
}

pub(crate) struct History {
    present: Snapshot,
    past: Vec<Snapshot>,
    future: Vec<Snapshot>,
    is_typing: bool,
}

impl History {
    const MOST_STEPS: usize = 50;

    pub fn new(document: Document) -> History {
        let present = Snapshot { document: Rc::new(document), anchor: None };
        History { present, past: Vec::new(), future: Vec::new(), is_typing: false }
    }

    pub fn document(&self) -> &Rc<Document> {
        &self.present.document
    }

    pub fn change(&mut self, kind: Change, document: Document) {
        if document == **self.document() {
            return;
        }
        let next = match kind {
            Change::Replacement => Snapshot { document: Rc::new(document), anchor: None },
            _ => self.present.followed_by(document),
        };
        let before = std::mem::replace(&mut self.present, next);
        if kind == Change::Adjustment {
            return;
        }
        if kind != Change::Keystroke || !self.is_typing {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(History::MOST_STEPS));
        }
        self.future.clear();
        self.is_typing = kind == Change::Keystroke;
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

    /// If the text is the same, only the schedule and the script go back, so that the user keeps their place.
    fn return_to(&mut self, mut snapshot: Snapshot) -> Snapshot {
        if snapshot.document.text == self.document().text {
            let (schedule, steps) = (snapshot.document.schedule.clone(), snapshot.document.steps.clone());
            snapshot = self.present.followed_by(Document { schedule, steps, ..Document::clone(self.document()) });
        }
        self.is_typing = false;
        std::mem::replace(&mut self.present, snapshot)
    }

    /// Returns the question to ask if the selection or a fold still points into an earlier schedule tree.
    pub fn loops_to_follow(&self) -> Option<FollowLoops> {
        Some(FollowLoops { before: self.present.anchor.clone()?, targets: self.document().tree_targets() })
    }

    /// Takes the answer to [`History::loops_to_follow`].
    pub fn follow_loops(&mut self, followed: &[Followed]) {
        let follow = |target: Target| match followed.iter().find(|followed| followed.before == target) {
            Some(followed) => followed.now.clone(),
            None => Some(target),
        };
        let mut document = Document::clone(self.document());
        document.selection = document.selection.and_then(follow);
        document.view.schedule.folded = document.view.schedule.folded.into_iter().filter_map(follow).unique().collect();
        self.present = Snapshot { document: Rc::new(document), anchor: None };
    }
}

impl Snapshot {
    fn followed_by(&self, document: Document) -> Snapshot {
        let anchor = self.anchor.clone().unwrap_or_else(|| Input::from(&*self.document));
        let is_stale = !document.tree_targets().is_empty() && !anchor.agrees_with(&(&document).into(), Reads::PROGRAM);
        Snapshot { document: Rc::new(document), anchor: is_stale.then_some(anchor) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::schedule::flat_schedule;
    use crate::session::{Query, Session};

    #[test]
    fn a_run_of_keystrokes_is_one_step() {
        let mut history = History::new(Document::new("a"));
        history.change(Change::Keystroke, Document::new("ab"));
        history.change(Change::Keystroke, Document::new("abc"));
        history.undo();
        assert_eq!((&*history.document().text, history.can_undo()), ("a", false));
        history.redo();
        assert_eq!((&*history.document().text, history.can_redo()), ("abc", false));
    }

    #[test]
    fn undoing_a_step_keeps_the_parameters() {
        let mut history = History::new(Document::new("a"));
        let mut document = Document { steps: "reverse i".into(), ..Document::new("a") };
        history.change(Change::Edit, document.clone());
        document.parameters.insert("N".into(), 3);
        history.change(Change::Adjustment, document.clone());
        history.undo();
        assert_eq!(**history.document(), Document { steps: String::new(), ..document });
    }

    const NEST: &str = "for (i = 0; i < N; i++) for (j = 0; j < N; j++) A[i][j] = 0;";

    /// A history of [`NEST`] in which the loop `j` is selected and folded.
    fn with_j_chosen() -> History {
        let mut document = Document::new(NEST);
        document.selection = Some(Target::from(&flat_schedule(&Session::new(&document)).unwrap().loops[1]));
        document.view.schedule.folded.extend(document.selection.clone());
        History::new(document)
    }

    /// Does what the page does after a change, and returns the name of the loop that is then selected and folded.
    fn settle(history: &mut History) -> Option<String> {
        let session = Session::new(&**history.document());
        if let Some(question) = history.loops_to_follow() {
            history.follow_loops(&question.answer(&session).ok()?);
        }
        let document = history.document();
        assert_eq!(document.view.schedule.folded, Vec::from_iter(document.selection.clone()));
        let schedule = flat_schedule(&session).unwrap();
        schedule.loops.values().find(|&each| document.selection == Some(each.into())).map(|each| each.name.clone())
    }

    fn edit(history: &mut History, text: &str, steps: &str) -> Option<String> {
        let document = Document { text: text.into(), steps: steps.into(), ..Document::clone(history.document()) };
        history.change(Change::Edit, document);
        settle(history)
    }

    #[test]
    fn the_selection_and_the_folds_stay_on_their_loop_through_steps_and_undo() {
        let mut history = with_j_chosen();
        for steps in ["interchange i j", "interchange i j\ntile j 4 i 4", "tile i 4\nreverse j"] {
            assert_eq!(edit(&mut history, NEST, steps).as_deref(), Some("j"), "{steps}");
        }
        history.undo();
        assert_eq!(settle(&mut history).as_deref(), Some("j"));
    }

    #[test]
    fn they_stay_on_their_loop_through_edits_even_broken_ones() {
        let mut history = with_j_chosen();
        assert_eq!(edit(&mut history, &format!("for (k = 0; k {NEST}"), ""), None);
        let longer = format!("for (k = 0; k < N; k++) B[k] = 0;\n{NEST}");
        assert_eq!(edit(&mut history, &longer, "").as_deref(), Some("j"));
        assert_eq!(edit(&mut history, &longer.replace("j < N", "j <= i"), "").as_deref(), Some("j"));
    }

    #[test]
    fn they_go_when_their_loop_does() {
        let mut history = with_j_chosen();
        edit(&mut history, &NEST.replace("for (j = 0; j < N; j++) ", ""), "");
        assert_eq!((&history.document().selection, history.loops_to_follow()), (&None, None));
    }

    #[test]
    fn a_loaded_document_keeps_its_own_selection() {
        let mut history = with_j_chosen();
        history.change(
            Change::Replacement,
            Document { steps: "interchange i j".into(), ..Document::clone(history.document()) },
        );
        assert_eq!(settle(&mut history).as_deref(), Some("i"));
    }
}

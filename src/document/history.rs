//! A document with undo and redo.

use std::rc::Rc;

use super::Document;

/// How a change stands to undo.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Change {
    /// Looking around: no step of its own.
    Adjustment,
    /// A run of these is one step.
    Keystroke,
    Edit,
}

pub(crate) struct History {
    document: Rc<Document>,
    past: Vec<Rc<Document>>,
    future: Vec<Rc<Document>>,
    typing: bool,
}

impl History {
    const MOST_STEPS: usize = 50;

    pub fn new(document: Document) -> History {
        History { document: Rc::new(document), past: Vec::new(), future: Vec::new(), typing: false }
    }

    pub fn document(&self) -> &Rc<Document> {
        &self.document
    }

    pub fn change(&mut self, kind: Change, document: Document) {
        if document == *self.document {
            return;
        }
        let before = std::mem::replace(&mut self.document, Rc::new(document));
        if kind == Change::Adjustment {
            return;
        }
        if kind == Change::Edit || !self.typing {
            self.past.push(before);
            self.past.drain(..self.past.len().saturating_sub(History::MOST_STEPS));
        }
        self.future.clear();
        self.typing = kind == Change::Keystroke;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(document) = self.past.pop() {
            let left = self.return_to(document);
            self.future.push(left);
        }
    }

    pub fn redo(&mut self) {
        if let Some(document) = self.future.pop() {
            let left = self.return_to(document);
            self.past.push(left);
        }
    }

    /// Within one text the user keeps looking from where they are, so that only the undone step moves.
    fn return_to(&mut self, mut document: Rc<Document>) -> Rc<Document> {
        if document.text == self.document.text {
            let (schedule, steps) = (document.schedule.clone(), document.steps.clone());
            document = Rc::new(Document { schedule, steps, selection: None, ..Document::clone(&self.document) });
        }
        self.typing = false;
        std::mem::replace(&mut self.document, document)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}

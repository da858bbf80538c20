//! The state of one element, and how components read and change it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{JsString, Uint8Array};
use serde::Deserialize;
use yew::prelude::*;

use super::controls::Icon;
use super::host::Host;
use crate::analysis::exercise::Task;
use crate::document::Document;
use crate::document::exercise::Evidence;
use crate::document::follow::{Anchors, Follow};
use crate::document::history::{Change, History, WorkId};
use crate::document::marking::Marked;
use crate::registry;
use crate::scene::draw::Theme;
use crate::scene::target::Target;
use crate::scop::steps::{self, Step};
use crate::session::Input;
use crate::views::ViewName;

/// What the element's attributes and surroundings decide, as opposed to the document.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    pub theme: Theme,
    /// A figure in someone else's page, as opposed to the whole application.
    pub embedded: bool,
    /// Only one picture and its sliders are shown.
    pub is_figure: bool,
    pub editable: bool,
    /// The steps can be changed, but not the text.
    pub locks_text: bool,
    /// The address of the folder that has the course and the manual, if that is known.
    pub site: Option<String>,
    /// The views that may be shown; empty for all.
    pub views: Vec<ViewName>,
    /// Messages about attributes, or about a link or a file that could not be opened.
    pub notices: Vec<String>,
    /// Set while the document is someone else's, and not among the user's own.
    pub visiting: Option<Visit>,
    /// The element has so little height that controls are folded away.
    pub is_short: bool,
    /// The names of the attributes that set a part of the document.
    pub given: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Visit {
    Link,
    /// A page that has its document in it, such as a saved one.
    Page,
}

/// The steps that the drag under way would add, and the document with them. Views show it, but it is not stored.
type Draft = (Rc<[Step]>, Rc<Document>);

pub(crate) struct Store {
    pub host: Host,
    /// Whether the attributes have been compared with the program since they last changed.
    pub has_checked_attributes: Cell<bool>,
    history: RefCell<History>,
    settings: RefCell<Rc<Settings>>,
    /// The components that are rendered again when the state changes.
    listeners: RefCell<Vec<Weak<UseForceUpdateHandle>>>,
    /// The text as a Rust string and as a JavaScript string, so that it is converted only once for each change.
    shared_text: RefCell<(Rc<str>, JsString)>,
    /// The input that was last asked about, and its encoding.
    encoded_input: RefCell<Option<(Input, Uint8Array)>>,
    draft: RefCell<Option<Draft>>,
    /// The mark of the latest answer to the exercise, and the document that was marked.
    attempt: RefCell<Option<(Rc<Marked>, Rc<Document>)>>,
}

impl PartialEq for Store {
    fn eq(&self, other: &Store) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Store {
    pub fn new(host: Host, document: Document, settings: Settings) -> Store {
        Store {
            host,
            has_checked_attributes: Cell::new(false),
            history: RefCell::new(History::new(document)),
            settings: RefCell::new(Rc::new(settings)),
            listeners: RefCell::default(),
            shared_text: RefCell::new(("".into(), "".into())),
            encoded_input: RefCell::default(),
            draft: RefCell::default(),
            attempt: RefCell::default(),
        }
    }

    pub fn document(&self) -> Rc<Document> {
        self.history.borrow().document().clone()
    }

    pub fn work(&self) -> WorkId {
        self.history.borrow().work()
    }

    pub fn configure(&self, settings: Settings) {
        if settings != **self.settings.borrow() {
            self.settings.replace(Rc::new(settings));
            self.notify();
        }
    }

    pub fn change(&self, kind: Change, change: impl FnOnce(&mut Document)) {
        let mut document = Document::clone(&self.document());
        change(&mut document);
        self.update(|history| history.change(kind, document));
    }

    pub fn set_draft(&self, added: Vec<Step>) {
        if self.draft.borrow().as_ref().map_or(&[][..], |(steps, _)| steps) == added {
            return;
        }
        let mut document = Document::clone(&self.document());
        document.steps = steps::extended(&document.steps, &added);
        // A loop is selected by its place in the tree, which the steps may change.
        document.selection.take_if(|target| matches!(target, Target::Node { .. }));
        self.draft.replace((!added.is_empty()).then(|| (added.into(), Rc::new(document))));
        self.notify();
    }

    pub fn take_draft(&self) -> Vec<Step> {
        let steps = self.draft.borrow().as_ref().map_or(Vec::new(), |(steps, _)| steps.to_vec());
        self.set_draft(Vec::new());
        steps
    }

    pub fn record_attempt(&self, marked: Option<Rc<Marked>>) {
        self.attempt.replace(marked.map(|marked| (marked, self.document())));
        self.notify();
    }

    pub fn end_typing(&self) {
        self.history.borrow_mut().end_typing();
    }

    pub fn undo(&self) {
        self.update(History::undo);
    }

    pub fn redo(&self) {
        self.update(History::redo);
    }

    pub fn to_follow(&self) -> Option<Follow> {
        self.history.borrow().to_follow()
    }

    pub fn follow(&self, anchors: Anchors) {
        self.update(|history| history.follow(anchors));
    }

    fn update(&self, update: impl FnOnce(&mut History)) {
        let (before, work) = (self.document(), self.work());
        update(&mut self.history.borrow_mut());
        let (after, is_other_work) = (self.document(), self.work() != work);
        if Rc::ptr_eq(&before, &after) {
            return;
        }
        self.attempt.borrow_mut().take_if(|(_, marked)| is_other_work || !after.poses_the_same_as(marked));
        if is_other_work && !self.settings.borrow().embedded {
            self.host.leaving(work, &before.to_json());
        }
        self.notify();
        if after.selection != before.selection {
            self.host.selected();
        }
        let reselected =
            Document { selection: after.selection.clone(), cursor: after.cursor.clone(), ..Document::clone(&before) };
        if is_other_work || *after != reselected {
            self.host.changed();
        }
    }

    fn notify(&self) {
        // Rendering may add listeners, so the list is not borrowed meanwhile.
        let listeners = Vec::from_iter(self.listeners.borrow().iter().filter_map(Weak::upgrade));
        listeners.iter().for_each(|listener| listener.force_update());
    }

    fn listen(&self, listener: &Rc<UseForceUpdateHandle>) {
        let mut listeners = self.listeners.borrow_mut();
        listeners.retain(|known| known.strong_count() > 0);
        listeners.push(Rc::downgrade(listener));
    }

    /// Encodes the input for the workers. Questions about an unchanged input get the same array, which is how TypeScript
    /// knows that a worker already has it.
    pub fn encoded_input(&self, input: &Input) -> Uint8Array {
        let mut last = self.encoded_input.borrow_mut();
        last.take_if(|(last_input, _)| !last_input.is_same_as(input));
        let (_, bytes) = last.get_or_insert_with(|| {
            let bytes = registry::encode(input);
            (input.clone(), Uint8Array::from(bytes.as_slice()))
        });
        bytes.clone()
    }

    pub fn shared_text(&self, text: &Rc<str>) -> JsString {
        let mut shared = self.shared_text.borrow_mut();
        if !Rc::ptr_eq(&shared.0, text) {
            *shared = (text.clone(), JsString::from(&**text));
        }
        shared.1.clone()
    }
}

/// The state at one rendering. Its methods always change the latest state, so a callback may keep an old copy.
#[derive(Clone)]
pub(crate) struct App {
    pub document: Rc<Document>,
    pub settings: Rc<Settings>,
    pub work: WorkId,
    pub can_undo: bool,
    pub can_redo: bool,
    /// The last of the document's steps, which are only there while a drag lasts.
    pub draft: Option<Rc<[Step]>>,
    /// The mark of the latest answer to the exercise, while it still applies.
    pub attempt: Option<Rc<Marked>>,
    pub store: Rc<Store>,
}

impl App {
    pub fn of(store: &Rc<Store>) -> App {
        let history = store.history.borrow();
        let (draft, drafted) = store.draft.borrow().clone().unzip();
        App {
            attempt: store.attempt.borrow().as_ref().filter(|_| draft.is_none()).map(|(marked, _)| marked.clone()),
            draft,
            document: drafted.unwrap_or_else(|| history.document().clone()),
            settings: store.settings.borrow().clone(),
            work: history.work(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            store: store.clone(),
        }
    }

    /// Tells whether an exercise waits for its answer, so that nothing may give that away.
    pub fn conceals(&self) -> bool {
        self.document.open_exercise().is_some()
    }

    pub fn evidence(&self) -> Option<&Evidence> {
        self.attempt.as_ref()?.evidence.as_ref()
    }

    pub fn can_edit_text(&self) -> bool {
        self.settings.editable && !self.settings.locks_text && self.document.exercise.is_none()
    }

    /// Tells whether steps can be added. Those of an exercise are either its answer or a part of its question.
    pub fn can_transform(&self) -> bool {
        match self.document.open_exercise() {
            Some(exercise) => matches!(exercise.task(), Some(Task::Reach(_))),
            None => self.settings.editable,
        }
    }

    /// Changes the document. A change of the text, the schedule or the steps is one step of undo.
    pub fn adjust(&self, change: impl FnOnce(&mut Document)) {
        self.store.change(Change::Edit, change);
    }

    pub fn select(&self, target: Option<Target>) {
        self.adjust(|document| document.select(target));
    }

    /// Selects `target`, or nothing if the user has picked it already.
    pub fn toggle_selection(&self, target: &Target) {
        self.adjust(|document| {
            let is_picked = document.selection.as_ref() == Some(target) && document.cursor.is_none();
            document.select((!is_picked).then(|| target.clone()));
        });
    }

    pub fn add_steps(&self, steps: &[Step]) {
        if !steps.is_empty() {
            self.adjust(|document| {
                document.steps = steps::extended(&document.steps, steps);
                document.view.page.shows_script.take_if(|is_shown| !*is_shown);
            });
        }
    }

    /// Returns a callback that adjusts the document.
    pub fn on<T>(&self, change: impl Fn(&mut Document, T) + 'static) -> Callback<T> {
        let app = self.clone();
        Callback::from(move |value| app.adjust(|document| change(document, value)))
    }

    /// Returns a click handler that asks the host to carry out the command.
    pub fn command(&self, name: &'static str) -> Callback<MouseEvent> {
        let store = self.store.clone();
        Callback::from(move |_| store.host.command(name))
    }

    /// Returns the buttons for undo and redo.
    pub fn history_buttons(&self) -> Html {
        let button = |icon: Icon, name: &'static str, is_enabled: bool, act: fn(&Store)| {
            let store = self.store.clone();
            html! {
                <button class="icon" title={name} aria-label={name} disabled={!is_enabled} onclick={move |_| act(&store)}>
                    {icon.html()}
                </button>
            }
        };
        html! { <>{button(Icon::UNDO, "Undo", self.can_undo, Store::undo)}{button(Icon::REDO, "Redo", self.can_redo, Store::redo)}</> }
    }
}

/// Returns the state, and renders the component again whenever it changes.
#[hook]
pub(crate) fn use_app() -> App {
    let store = use_store();
    use_listener(&store);
    App::of(&store)
}

/// For a component that changes the state but is rendered from its properties alone.
#[hook]
pub(crate) fn use_store() -> Rc<Store> {
    use_context().expect("components live inside the frame")
}

#[hook]
pub(super) fn use_listener(store: &Store) {
    let redraw = use_force_update();
    use_memo((), |()| {
        let listener = Rc::new(redraw);
        store.listen(&listener);
        listener
    });
}

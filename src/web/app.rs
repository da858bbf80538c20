//! The state of one element, and how components read and change it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::{JsString, Uint8Array};
use serde::Deserialize;
use yew::prelude::*;

use super::host::Host;
use crate::document::Document;
use crate::document::history::{Change, History};
use crate::registry;
use crate::scene::draw::Theme;
use crate::scene::target::Target;
use crate::scop::steps::{self, Step};
use crate::session::Input;
use crate::views::ViewName;
use crate::views::schedule::follow::{FollowLoops, Followed};

/// What the element's attributes and surroundings decide, as opposed to the document.
#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    pub theme: Theme,
    /// A figure in someone else's page, as opposed to the whole application.
    pub embedded: bool,
    pub editable: bool,
    /// The views that may be shown; empty for all.
    pub views: Vec<ViewName>,
    /// A message about a link or a file that could not be opened.
    pub notice: Option<String>,
}

pub(crate) struct Store {
    pub host: Host,
    history: RefCell<History>,
    settings: RefCell<Rc<Settings>>,
    /// The components that are rendered again when the state changes.
    listeners: RefCell<Vec<Weak<UseForceUpdateHandle>>>,
    /// The text as a Rust string and as a JavaScript string, so that it is converted only once for each change.
    shared_text: RefCell<(Rc<str>, JsString)>,
    /// The input that was last asked about, and its encoding.
    encoded_input: RefCell<Option<(Input, Uint8Array)>>,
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
            history: RefCell::new(History::new(document)),
            settings: RefCell::new(Rc::new(settings)),
            listeners: RefCell::default(),
            shared_text: RefCell::new(("".into(), "".into())),
            encoded_input: RefCell::default(),
        }
    }

    pub fn document(&self) -> Rc<Document> {
        self.history.borrow().document().clone()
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

    pub fn loops_to_follow(&self) -> Option<FollowLoops> {
        self.history.borrow().loops_to_follow()
    }

    pub fn follow_loops(&self, followed: &[Followed]) {
        self.update(|history| history.follow_loops(followed));
    }

    fn update(&self, update: impl FnOnce(&mut History)) {
        let before = self.document();
        update(&mut self.history.borrow_mut());
        let after = self.document();
        if Rc::ptr_eq(&before, &after) {
            return;
        }
        self.notify();
        if after.selection != before.selection {
            self.host.selected();
        }
        if *after != (Document { selection: after.selection.clone(), ..Document::clone(&before) }) {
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
        last.take_if(|(last_input, _)| last_input != input);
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
    pub can_undo: bool,
    pub can_redo: bool,
    pub store: Rc<Store>,
}

impl App {
    pub fn of(store: &Rc<Store>) -> App {
        let history = store.history.borrow();
        App {
            document: history.document().clone(),
            settings: store.settings.borrow().clone(),
            can_undo: history.can_undo(),
            can_redo: history.can_redo(),
            store: store.clone(),
        }
    }

    /// Changes the view or the parameters, which undo passes over.
    pub fn adjust(&self, change: impl FnOnce(&mut Document)) {
        self.store.change(Change::Adjustment, change);
    }

    /// Changes the text, the schedule or the steps, as one step of undo.
    pub fn edit(&self, change: impl FnOnce(&mut Document)) {
        self.store.change(Change::Edit, change);
    }

    pub fn select(&self, target: Option<Target>) {
        self.adjust(|document| document.selection = target);
    }

    /// Selects `target`, or nothing if it is selected already.
    pub fn toggle_selection(&self, target: &Target) {
        self.adjust(|document| {
            document.selection = (document.selection.as_ref() != Some(target)).then(|| target.clone())
        });
    }

    pub fn add_steps(&self, steps: &[Step]) {
        if !steps.is_empty() {
            self.edit(|document| document.steps = steps::extended(&document.steps, steps));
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

    pub fn undo(&self) {
        self.store.update(History::undo);
    }

    pub fn redo(&self) {
        self.store.update(History::redo);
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

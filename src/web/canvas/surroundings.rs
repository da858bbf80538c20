//! What a canvas and the element around it share.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::Element;
use yew::{AttrValue, NodeRef};

use crate::scene::Scene;
use crate::scene::draw::Theme;
use crate::views::ViewName;

/// The context that each `<loop-scope>` gives to its canvases.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Surroundings {
    pub theme: Theme,
    /// The element is part of someone else's page. Readers must be able to scroll past it, so the plain wheel does not
    /// zoom.
    pub embedded: bool,
    /// The picture decides the element's height.
    pub is_figure: bool,
    pub scenes: Scenes,
}

/// What each canvas currently shows. The Export menu saves these, so that a file matches the screen.
#[derive(Clone, Default)]
pub(crate) struct Scenes(Rc<RefCell<Vec<(ViewName, Shown)>>>);

#[derive(Clone)]
pub(crate) struct Shown {
    pub scene: Rc<Scene>,
    pub procedure: Option<AttrValue>,
    pub(super) canvas: NodeRef,
}

impl Scenes {
    /// Returns nothing for a picture that is dimmed, since that is not the picture of the present document.
    pub fn get(&self, view: ViewName) -> Option<Shown> {
        let (_, shown) = self.0.borrow().iter().find(|(name, _)| *name == view)?.clone();
        let dimmed = shown.canvas.cast::<Element>()?.closest(".stale, .slow");
        (dimmed == Ok(None)).then_some(shown)
    }

    /// Removes a canvas's `old` scene, and registers its `new` one if it has one.
    pub(super) fn replace(&self, view: ViewName, old: &Rc<Scene>, new: Option<Shown>) {
        let mut scenes = self.0.borrow_mut();
        scenes.retain(|(_, shown)| !Rc::ptr_eq(&shown.scene, old));
        scenes.extend(new.map(|shown| (view, shown)));
    }
}

impl PartialEq for Scenes {
    fn eq(&self, other: &Scenes) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

//! What a canvas and the element around it share.

use std::cell::RefCell;
use std::rc::Rc;

use yew::AttrValue;

use crate::scene::Scene;
use crate::scene::draw::Theme;

/// The context that each `<loop-scope>` gives to its canvases.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Surroundings {
    pub theme: Theme,
    /// The element is part of someone else's page. Readers must be able to scroll past it, so the plain wheel does not
    /// zoom.
    pub embedded: bool,
    pub scenes: Scenes,
}

/// The scene that each canvas currently shows, by the name of its view. The Export menu saves these, so that a file
/// matches the screen.
#[derive(Clone, Default)]
pub(crate) struct Scenes(Rc<RefCell<Vec<Shown>>>);

type Shown = (AttrValue, Rc<Scene>);

impl Scenes {
    pub fn get(&self, view: &str) -> Option<Rc<Scene>> {
        self.0.borrow().iter().find(|(name, _)| name == view).map(|(_, scene)| scene.clone())
    }

    /// Removes a canvas's `old` scene, and registers its `new` one if it has one.
    pub(super) fn replace(&self, view: &AttrValue, old: &Rc<Scene>, new: Option<&Rc<Scene>>) {
        let mut scenes = self.0.borrow_mut();
        scenes.retain(|(_, scene)| !Rc::ptr_eq(scene, old));
        scenes.extend(new.map(|scene| (view.clone(), scene.clone())));
    }
}

impl PartialEq for Scenes {
    fn eq(&self, other: &Scenes) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

//! What a canvas holds between renderings, and how its camera follows its figure.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;
use yew::prelude::*;

use super::memory::CameraMemory;
use super::props::{Attention, Props};
use super::surroundings::{Shown, Surroundings};
use crate::scene::gesture::Gesture;
use crate::scene::viewport::Viewport;
use crate::scene::{Camera, Frame, Hotspot, Pixel, Scene};

pub(crate) struct Canvas {
    pub(super) canvas: NodeRef,
    pub(super) surroundings: Surroundings,
    pub(super) viewport: Viewport,
    pub(super) scene: Rc<Scene>,
    /// The frame that `scene` was made for, or `None` if the figure has changed since.
    pub(super) placed: Option<Frame>,
    /// The scene that is on the canvas, or `None` if the canvas's size or the theme has changed since it was painted.
    pub(super) painted: Option<Rc<Scene>>,
    /// The width, the height and the camera that were last passed to `on_frame`.
    pub(super) reported: Option<(f32, f32, Camera)>,
    pub(super) memory: CameraMemory,
    pub(super) gesture: Gesture,
    /// The pointer was pressed on a part of the figure that steers the camera, such as a minimap.
    pub(super) steering: bool,
    /// Where in the window the pointer took hold of a part of the figure.
    pub(super) grip: Option<(i32, i32)>,
    /// The cursor for that part, or for the one under the pointer.
    pub(super) cursor: Option<&'static str>,
    pub(super) pointer: Option<Pixel>,
    /// The hotspot under the pointer.
    pub(super) pointed: Option<Hotspot>,
    /// The figure's text alternative.
    pub(super) description: AttrValue,
    pub(super) observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    pub(super) scene_getter: Option<Closure<dyn Fn() -> JsValue>>,
    pub(super) _subscription: Option<ContextHandle<Surroundings>>,
}

impl Canvas {
    /// Moves the camera so that what has changed is in view.
    pub(super) fn follow(&mut self, old: &Props, props: &Props) {
        let (viewport, figure) = (&mut self.viewport, props.figure());
        if !viewport.has_size() {
            return;
        }
        if props.fit_key != old.fit_key {
            viewport.forget_moves();
        } else if let Some(attention) = props.attention.as_ref().filter(|_| props.attention != old.attention) {
            match &**attention {
                Attention::Edited => {}
                Attention::Regrouped(about) => {
                    let landmark = about.clone().or_else(|| old.figure().landmark(&viewport.frame));
                    landmark.iter().for_each(|landmark| viewport.hold(old.figure(), figure, landmark));
                    about.iter().for_each(|about| viewport.show(figure, about));
                }
                Attention::Visited(target) => viewport.show(figure, target),
            }
            viewport.avoid_blank(figure);
        }
        viewport.follow_home(figure);
        if props.figure != old.figure {
            viewport.follow_running(old.figure(), figure);
        }
        // What the user has just clicked must stay under the pointer.
        let is_new = props.selected != old.selected || props.fit_key != old.fit_key;
        if let Some(selected) = props.selected.as_ref().filter(|_| is_new)
            && !figure
                .locate(&viewport.frame, selected)
                .zip(self.pointer)
                .is_some_and(|(area, at)| area.grown(2.0).contains(at))
        {
            viewport.show(figure, selected);
        }
    }

    /// Builds a new scene if the figure or the frame has changed.
    pub(super) fn refresh(&mut self, props: &Props) {
        if !self.viewport.has_size() {
            return;
        }
        self.viewport.follow_home(props.figure());
        if self.placed.as_ref() == Some(&self.viewport.frame) {
            return;
        }
        let scene = Rc::new(props.figure().scene(&self.viewport.frame));
        let shown = Shown { scene: scene.clone(), canvas: self.canvas.clone(), procedure: props.procedure.clone() };
        self.surroundings.scenes.replace(props.view, &self.scene, Some(shown));
        (self.scene, self.placed) = (scene, Some(self.viewport.frame.clone()));
        let view = Some((self.viewport.frame.width, self.viewport.frame.height, self.viewport.frame.camera));
        if std::mem::replace(&mut self.reported, view) != view {
            props.on_frame.emit(self.viewport.frame.clone());
        }
    }

    pub(super) fn point_at(&mut self, props: &Props, at: Option<Pixel>) {
        self.pointer = at;
        self.pointed = at.and_then(|at| props.figure().hit(&self.viewport.frame, &self.scene, at));
        let target = self.pointed.as_ref().and_then(|hotspot| hotspot.target.clone());
        if target != self.viewport.frame.hovered {
            self.viewport.frame.hovered.clone_from(&target);
            props.on_hover.emit(target);
        }
    }
}

//! What the pointer, the wheel and the keys do on a canvas.

use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::props::{Hand, Props};
use super::state::Canvas;
use crate::scene::gesture::{Gesture, Motion, Release};
use crate::scene::{Direction, Pixel, wheel_zoom_factor};

/// The factor by which a zoom button or key zooms.
pub(super) const ZOOM_STEP: f32 = 1.5;
/// The pixels by which an arrow key pans.
const KEY_PAN: f32 = 40.0;

impl Canvas {
    /// Returns the position of an event in the scene's pixels, even if a slide deck has scaled the canvas.
    fn place(&self, event: &MouseEvent) -> Pixel {
        let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>() else { return (0.0, 0.0) };
        let shown = canvas.get_bounding_client_rect();
        let x = (f64::from(event.client_x()) - shown.left()) / shown.width();
        let y = (f64::from(event.client_y()) - shown.top()) / shown.height();
        (x as f32 * self.viewport.frame.width, y as f32 * self.viewport.frame.height)
    }

    pub(super) fn pointer_down(&mut self, props: &Props, event: &PointerEvent) {
        if event.button() != 0 {
            return;
        }
        let at = self.place(event);
        if let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>() {
            // This fails only if the pointer is already gone, and then there is nothing to capture.
            let _ = canvas.set_pointer_capture(event.pointer_id());
        }
        self.gesture.press(event.pointer_id(), at);
        self.steering = self.steer(props, at);
        self.let_go(props, Hand::Cancel);
        // A finger has no Shift key with which to pan a picture that is zoomed in.
        let pans = event.shift_key() || event.pointer_type() == "touch" && self.viewport.is_moved();
        if !pans && !self.gesture.is_moving() {
            self.cursor = props.tell(Hand::Press(self.viewport.frame.clone(), at));
            self.grip = self.cursor.map(|_| (event.client_x(), event.client_y()));
        }
    }

    fn let_go(&mut self, props: &Props, how: Hand) {
        if self.grip.take().is_some() {
            props.tell(how);
        }
    }

    /// Returns how far the pointer has come in the scene's pixels. The canvas itself may have moved meanwhile.
    fn travel(&self, from: (i32, i32), event: &MouseEvent) -> Pixel {
        let shown =
            self.canvas.cast::<HtmlCanvasElement>().map(|canvas| canvas.get_bounding_client_rect().width() as f32);
        let scale = shown.map_or(1.0, |width| self.viewport.frame.width / width);
        ((event.client_x() - from.0) as f32 * scale, (event.client_y() - from.1) as f32 * scale)
    }

    /// Lets the figure move the camera for a press at `at`, and tells whether it did.
    fn steer(&mut self, props: &Props, at: Pixel) -> bool {
        let Some(camera) = props.figure().press(&self.viewport.frame, at) else { return false };
        self.viewport.move_to(camera);
        true
    }

    pub(super) fn pointer_move(&mut self, props: &Props, event: &PointerEvent) {
        let at = self.place(event);
        if !self.gesture.is_active() {
            self.cursor = props.tell(Hand::Over(self.viewport.frame.clone(), at));
            return self.point_at(props, Some(at));
        }
        let Some(motion) = self.gesture.move_to(event.pointer_id(), at) else { return };
        self.point_at(props, None);
        match motion {
            Motion::Drag { .. } if self.steering => _ = self.steer(props, at),
            Motion::Drag { .. } if let Some(from) = self.grip => _ = props.tell(Hand::Move(self.travel(from, event))),
            Motion::Drag { by } => self.drag(props, by, event.shift_key()),
            Motion::Pinch { centre, by, factor } => {
                self.viewport.pan(by);
                self.viewport.zoom(props.figure(), factor, centre);
            }
        }
    }

    fn drag(&mut self, props: &Props, by: Pixel, always_pan: bool) {
        match &props.on_drag {
            Some(on_drag) if !always_pan => on_drag.emit(by),
            _ => self.viewport.pan(by),
        }
    }

    pub(super) fn pointer_up(&mut self, props: &Props, event: &PointerEvent) {
        let clicked = self.gesture.release(event.pointer_id()) == Release::Click && event.type_() == "pointerup";
        self.let_go(props, if event.type_() == "pointerup" { Hand::Release } else { Hand::Cancel });
        if !clicked {
            props.on_drag_end.emit(());
        } else if !self.steering {
            self.point_at(props, Some(self.place(event)));
            if let Some(on_click) = &props.on_click {
                return on_click.emit((self.viewport.frame.clone(), self.place(event)));
            }
            let target = self.pointed.as_ref().and_then(|hotspot| hotspot.target.clone());
            props.on_select.emit(target.filter(|target| Some(target) != props.selected.as_ref()));
        }
    }

    pub(super) fn wheel(&mut self, props: &Props, event: &WheelEvent) {
        // Browsers report a pinch on a trackpad as the wheel with Ctrl.
        let pinch = event.ctrl_key() || event.meta_key();
        if self.surroundings.embedded && !pinch {
            return;
        }
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        let turned = event.delta_y() as f32 * unit * if pinch { 4.0 } else { 1.0 };
        self.viewport.zoom(props.figure(), wheel_zoom_factor(turned), self.place(event));
    }

    pub(super) fn key(&mut self, props: &Props, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() && props.on_hand.is_none() {
            return;
        }
        match event.key().as_str() {
            "ArrowLeft" => self.arrow_key(props, Direction::Left, event),
            "ArrowRight" => self.arrow_key(props, Direction::Right, event),
            "ArrowUp" => self.arrow_key(props, Direction::Up, event),
            "ArrowDown" => self.arrow_key(props, Direction::Down, event),
            _ if event.alt_key() => return,
            "Escape" if self.grip.is_some() => {
                self.let_go(props, Hand::Cancel);
                self.gesture = Gesture::default();
            }
            "+" | "=" => self.zoom(props, ZOOM_STEP),
            "-" => self.zoom(props, 1.0 / ZOOM_STEP),
            "0" => self.viewport.fit(props.figure()),
            "Escape" if props.selected.is_some() => props.on_select.emit(None),
            _ => return,
        }
        // If the key went on to the host page, a slide deck would change slides.
        event.prevent_default();
        event.stop_propagation();
    }

    pub(super) fn zoom(&mut self, props: &Props, factor: f32) {
        let (figure, area) = (props.figure(), self.viewport.area());
        let fixed = figure.zoom_centre(&self.viewport.frame).filter(|&at| area.contains(at));
        self.viewport.zoom(figure, factor, fixed.unwrap_or(area.centre()));
    }

    fn arrow_key(&mut self, props: &Props, direction: Direction, event: &KeyboardEvent) {
        let shift = event.shift_key();
        if event.alt_key() {
            props.tell(Hand::Key { direction, with_shift: shift });
            return;
        }
        if let Some(next) = props.figure().walk(&self.viewport.frame, direction).filter(|_| !shift) {
            self.point_at(props, None);
            return props.on_select.emit(Some(next));
        }
        let (x, y) = direction.step();
        self.drag(props, (-x * KEY_PAN, -y * KEY_PAN), false);
        props.on_drag_end.emit(());
    }
}

//! The yew component that shows a figure. It fills its parent, turns DOM events into moves of the camera and into
//! selections, and repaints when the scene changes.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

use super::backend::paint_canvas;
use super::props::Props;
use super::surroundings::Surroundings;
use super::tooltip::Tooltip;
use crate::scene::gesture::{Gesture, Motion, Release};
use crate::scene::viewport::Viewport;
use crate::scene::{Camera, Direction, Frame, Hotspot, Pixel, Scene, wheel_zoom_factor};

/// The factor by which a zoom button or key zooms.
const ZOOM_STEP: f32 = 1.5;
/// The pixels by which an arrow key pans.
const KEY_PAN: f32 = 40.0;

pub(crate) enum Message {
    Resized,
    Surroundings(Surroundings),
    Down(PointerEvent),
    Move(PointerEvent),
    Up(PointerEvent),
    Leave(PointerEvent),
    Wheel(WheelEvent),
    Key(KeyboardEvent),
    Zoom(f32),
    Fit,
}

pub(crate) struct Canvas {
    canvas: NodeRef,
    surroundings: Surroundings,
    viewport: Viewport,
    scene: Rc<Scene>,
    /// The frame that `scene` was made for, or `None` if the figure has changed since.
    placed: Option<Frame>,
    /// The scene that is on the canvas, or `None` if the canvas's size or the theme has changed since it was painted.
    painted: Option<Rc<Scene>>,
    /// The width, the height and the camera that were last passed to `on_frame`.
    reported: Option<(f32, f32, Camera)>,
    gesture: Gesture,
    /// The pointer was pressed on a part of the figure that steers the camera, such as a minimap.
    steering: bool,
    pointer: Option<Pixel>,
    /// The hotspot under the pointer.
    pointed: Option<Hotspot>,
    /// The figure's text alternative.
    description: AttrValue,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    scene_getter: Option<Closure<dyn Fn() -> JsValue>>,
    _subscription: Option<ContextHandle<Surroundings>>,
}

impl Component for Canvas {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Canvas {
        let (surroundings, subscription) =
            context.link().context(context.link().callback(Message::Surroundings)).unzip();
        let mut viewport = Viewport::default();
        viewport.frame.selected.clone_from(&context.props().selected);
        Canvas {
            canvas: NodeRef::default(),
            surroundings: surroundings.unwrap_or_default(),
            viewport,
            scene: Rc::default(),
            placed: None,
            painted: None,
            reported: None,
            gesture: Gesture::default(),
            steering: false,
            pointer: None,
            pointed: None,
            description: context.props().figure.0.description().into(),
            observer: None,
            scene_getter: None,
            _subscription: subscription,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let props = context.props();
        match message {
            Message::Resized => self.measure(props),
            Message::Surroundings(surroundings) => (self.surroundings, self.painted) = (surroundings, None),
            Message::Down(event) => self.pointer_down(props, &event),
            Message::Move(event) => self.pointer_move(props, &event),
            Message::Up(event) => self.pointer_up(props, &event),
            // A finger leaves the canvas as soon as it lifts, but the tooltip of what it tapped should stay.
            Message::Leave(event) if event.pointer_type() == "touch" => {}
            Message::Leave(_) => self.point_at(props, None),
            Message::Wheel(event) => self.wheel(props, &event),
            Message::Key(event) => self.key(props, &event),
            Message::Zoom(factor) => self.viewport.zoom(props.figure(), factor, self.scene.area().centre()),
            Message::Fit => self.viewport.fit(props.figure()),
        }
        self.refresh(props);
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if props.fit_key != old.fit_key {
            self.viewport.forget_moves();
        }
        self.viewport.frame.selected.clone_from(&props.selected);
        if props.figure != old.figure {
            self.placed = None;
            self.description = props.figure().description().into();
        }
        if props.selected != old.selected {
            self.viewport.reveal_selection(props.figure());
        }
        self.refresh(props);
        if props.figure != old.figure && self.pointer.is_some() {
            self.point_at(props, self.pointer);
            self.refresh(props);
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, props) = (context.link(), context.props());
        let clickable = self.pointed.as_ref().is_some_and(|hotspot| hotspot.target.is_some());
        let class = classes!(
            "picture",
            self.surroundings.embedded.then_some("picture-embedded"),
            self.gesture.is_moving().then_some("picture-moving"),
            clickable.then_some("picture-clickable"),
            self.viewport.is_moved().then_some("picture-moved"),
        );
        let button = |label: &'static str, sign: &'static str, onclick: Callback<MouseEvent>| {
            html! { <button type="button" aria-label={label} title={label} {onclick}>{sign}</button> }
        };
        html! {
            <div {class}>
                <canvas ref={&self.canvas} data-view={&props.name} tabindex="0" role="application"
                    aria-roledescription="picture"
                    aria-label="Picture. Arrow keys move, plus and minus zoom, zero fits."
                    onpointerdown={link.callback(Message::Down)} onpointermove={link.callback(Message::Move)}
                    onpointerup={link.callback(Message::Up)} onpointercancel={link.callback(Message::Up)}
                    onpointerleave={link.callback(Message::Leave)} onwheel={link.callback(Message::Wheel)}
                    onkeydown={link.callback(Message::Key)} />
                <p class="picture-description">{&self.description}</p>
                <p class="picture-spoken" aria-live="polite">{self.selection_in_words()}</p>
                <div class="picture-zoom">
                    {button("Zoom in", "+", link.callback(|_| Message::Zoom(ZOOM_STEP)))}
                    {button("Zoom out", "−", link.callback(|_| Message::Zoom(1.0 / ZOOM_STEP)))}
                    {button("Fit", "Fit", link.callback(|_| Message::Fit))}
                </div>
                {self.tooltip()}
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>() else { return };
        if first_render {
            self.observe(context, &canvas);
        }
        if !self.painted.as_ref().is_some_and(|painted| Rc::ptr_eq(painted, &self.scene)) && self.scene.width > 0.0 {
            let ratio = web_sys::window().map_or(1.0, |window| window.device_pixel_ratio()) as f32;
            // A slide deck may magnify an embedded figure with a CSS transform, and then it needs more pixels to stay
            // sharp. Measuring that forces a layout of the whole page, so it is done only when embedded.
            let shown = self.surroundings.embedded.then(|| canvas.get_bounding_client_rect().width() as f32);
            let magnified = shown.map_or(1.0, |width| width / self.scene.width);
            let density = (ratio * magnified.max(1.0)).min(4.0);
            let drawn = paint_canvas(&canvas, &self.scene, self.painted.as_deref(), self.surroundings.theme, density);
            self.painted = drawn.map(|()| self.scene.clone());
        }
    }

    fn destroy(&mut self, context: &Context<Self>) {
        self.surroundings.scenes.replace(&context.props().name, &self.scene, None);
        if let Some((observer, _)) = &self.observer {
            observer.disconnect();
        }
    }
}

impl Canvas {
    /// Starts to watch the canvas's size, and gives the element a `scene()` method through which browser tests see what
    /// is drawn.
    fn observe(&mut self, context: &Context<Self>, canvas: &HtmlCanvasElement) {
        let link = context.link().clone();
        let resized = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resized));
        if let Ok(observer) = ResizeObserver::new(resized.as_ref().unchecked_ref()) {
            observer.observe(canvas);
            self.observer = Some((observer, resized));
        }
        let link = context.link().clone();
        let getter = Closure::<dyn Fn() -> JsValue>::new(move || {
            let json = link.get_component().and_then(|canvas| serde_json::to_string(&*canvas.scene).ok());
            json.and_then(|json| js_sys::JSON::parse(&json).ok()).unwrap_or_default()
        });
        let _ = js_sys::Reflect::set(canvas, &"scene".into(), getter.as_ref());
        self.scene_getter = Some(getter);
    }

    fn measure(&mut self, props: &Props) {
        let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>() else { return };
        self.viewport.resize(props.figure(), (canvas.client_width() as f32, canvas.client_height() as f32));
        self.painted = None;
    }

    /// Builds a new scene if the figure or the frame has changed.
    fn refresh(&mut self, props: &Props) {
        if !self.viewport.has_size() {
            return;
        }
        self.viewport.follow_home(props.figure());
        if self.placed.as_ref() == Some(&self.viewport.frame) {
            return;
        }
        let scene = Rc::new(props.figure().scene(&self.viewport.frame));
        self.surroundings.scenes.replace(&props.name, &self.scene, Some(&scene));
        (self.scene, self.placed) = (scene, Some(self.viewport.frame.clone()));
        let view = Some((self.viewport.frame.width, self.viewport.frame.height, self.viewport.frame.camera));
        if std::mem::replace(&mut self.reported, view) != view {
            props.on_frame.emit(self.viewport.frame.clone());
        }
    }

    fn point_at(&mut self, props: &Props, at: Option<Pixel>) {
        self.pointer = at;
        self.pointed = at.and_then(|at| props.figure().hit(&self.viewport.frame, &self.scene, at));
        let target = self.pointed.as_ref().and_then(|hotspot| hotspot.target.clone());
        if target != self.viewport.frame.hovered {
            self.viewport.frame.hovered.clone_from(&target);
            props.on_hover.emit(target);
        }
    }

    /// Returns the selected target's tooltip, which screen readers announce.
    fn selection_in_words(&self) -> String {
        let selected = |hotspot: &&Hotspot| hotspot.target.is_some() && hotspot.target == self.viewport.frame.selected;
        self.scene.hotspots.iter().find(selected).map(|hotspot| hotspot.tooltip.clone()).unwrap_or_default()
    }

    fn tooltip(&self) -> Html {
        let (Some((x, y)), Some(hotspot)) = (self.pointer, &self.pointed) else { return Html::default() };
        if hotspot.tooltip.is_empty() {
            return Html::default();
        }
        let room = (self.viewport.frame.width, self.viewport.frame.height);
        html! { <Tooltip text={hotspot.tooltip.clone()} at={(x, y)} {room} /> }
    }
}

/// What the pointer, the wheel and the keys do.
impl Canvas {
    /// Returns the position of an event in the scene's pixels, even if a slide deck has scaled the canvas.
    fn place(&self, event: &MouseEvent) -> Pixel {
        let Some(canvas) = self.canvas.cast::<HtmlCanvasElement>() else { return (0.0, 0.0) };
        let shown = canvas.get_bounding_client_rect();
        let x = (f64::from(event.client_x()) - shown.left()) / shown.width();
        let y = (f64::from(event.client_y()) - shown.top()) / shown.height();
        (x as f32 * self.viewport.frame.width, y as f32 * self.viewport.frame.height)
    }

    fn pointer_down(&mut self, props: &Props, event: &PointerEvent) {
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
    }

    /// Lets the figure move the camera for a press at `at`, and tells whether it did.
    fn steer(&mut self, props: &Props, at: Pixel) -> bool {
        let Some(camera) = props.figure().press(&self.viewport.frame, at) else { return false };
        self.viewport.move_to(camera);
        true
    }

    fn pointer_move(&mut self, props: &Props, event: &PointerEvent) {
        let at = self.place(event);
        if !self.gesture.is_active() {
            return self.point_at(props, Some(at));
        }
        let Some(motion) = self.gesture.move_to(event.pointer_id(), at) else { return };
        self.point_at(props, None);
        match motion {
            Motion::Drag { .. } if self.steering => _ = self.steer(props, at),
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

    fn pointer_up(&mut self, props: &Props, event: &PointerEvent) {
        let clicked = self.gesture.release(event.pointer_id()) == Release::Click && event.type_() == "pointerup";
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

    fn wheel(&mut self, props: &Props, event: &WheelEvent) {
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

    fn key(&mut self, props: &Props, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let centre = self.scene.area().centre();
        match event.key().as_str() {
            "ArrowLeft" => self.arrow_key(props, Direction::Left, event.shift_key()),
            "ArrowRight" => self.arrow_key(props, Direction::Right, event.shift_key()),
            "ArrowUp" => self.arrow_key(props, Direction::Up, event.shift_key()),
            "ArrowDown" => self.arrow_key(props, Direction::Down, event.shift_key()),
            "+" | "=" => self.viewport.zoom(props.figure(), ZOOM_STEP, centre),
            "-" => self.viewport.zoom(props.figure(), 1.0 / ZOOM_STEP, centre),
            "0" => self.viewport.fit(props.figure()),
            "Escape" if props.selected.is_some() => props.on_select.emit(None),
            _ => return,
        }
        // If the key went on to the host page, a slide deck would change slides.
        event.prevent_default();
        event.stop_propagation();
    }

    fn arrow_key(&mut self, props: &Props, direction: Direction, shift: bool) {
        if let Some(next) = props.figure().walk(&self.viewport.frame, direction).filter(|_| !shift) {
            self.point_at(props, None);
            return props.on_select.emit(Some(next));
        }
        let (x, y) = direction.step();
        self.drag(props, (-x * KEY_PAN, -y * KEY_PAN), false);
        props.on_drag_end.emit(());
    }
}

//! The yew component that shows a figure. It fills its parent, turns DOM events into moves of the camera and into
//! selections, and repaints when the scene changes.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

use super::backend::paint_canvas;
use super::input::ZOOM_STEP;
use super::memory::{CameraMemory, Placement};
use super::props::Props;
use super::state::Canvas;
use super::surroundings::Surroundings;
use super::tooltip::Tooltip;
use crate::scene::Hotspot;
use crate::scene::gesture::Gesture;
use crate::scene::viewport::Viewport;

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

impl Component for Canvas {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Canvas {
        let (surroundings, subscription) =
            context.link().context(context.link().callback(Message::Surroundings)).unzip();
        let (store, _) = context.link().context(Callback::noop()).expect("components live inside the frame");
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
            memory: CameraMemory::new(store, context.props().view),
            gesture: Gesture::default(),
            steering: false,
            grip: None,
            cursor: None,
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
        let (is_resize, is_wheel) = (matches!(message, Message::Resized), matches!(message, Message::Wheel(_)));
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
            Message::Zoom(factor) => self.zoom(props, factor),
            Message::Fit => self.viewport.fit(props.figure()),
        }
        self.refresh(props);
        if is_resize {
            self.memory.pass_over(&self.viewport);
        } else if !self.gesture.is_active() {
            self.memory.store(&self.viewport, &props.fit_key, is_wheel);
        }
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        self.viewport.frame.selected.clone_from(&props.selected);
        if props.figure != old.figure {
            self.placed = None;
            self.description = props.figure().description().into();
        }
        self.follow(old, props);
        self.refresh(props);
        if !self.gesture.is_active() {
            self.memory.store(&self.viewport, &props.fit_key, false);
        }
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
            <div {class} style={self.surroundings.is_figure.then(|| self.natural_height(props))}>
                <canvas ref={&self.canvas} data-view={<&str>::from(props.view)} tabindex="0" role="application"
                    style={self.cursor.map(|cursor| format!("cursor:{cursor}"))}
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
        self.surroundings.scenes.replace(context.props().view, &self.scene, None);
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
        let Some(placement) = Placement::of(&canvas) else { return };
        let Placement { size, room, corner } = placement;
        match self.memory.placement.replace(placement) {
            Some(old) if old.room == room => {
                self.viewport.make_room(props.figure(), size, (corner.0 - old.corner.0, corner.1 - old.corner.1));
            }
            Some(_) => self.viewport.resize(props.figure(), size),
            None => {
                self.viewport.resize(props.figure(), size);
                if let Some(shot) = self.memory.stored(&props.fit_key) {
                    self.viewport.restore(props.figure(), shot, room, corner);
                }
            }
        }
        self.painted = None;
    }

    /// Returns the selected target's tooltip, which screen readers announce.
    fn selection_in_words(&self) -> String {
        let selected = |hotspot: &&Hotspot| hotspot.target.is_some() && hotspot.target == self.viewport.frame.selected;
        self.scene.hotspots.iter().find(selected).map(|hotspot| hotspot.tooltip.clone()).unwrap_or_default()
    }

    /// Returns the style that makes a figure as high as its picture needs at the present width.
    fn natural_height(&self, props: &Props) -> String {
        let (width, height) = props.figure().natural_size();
        format!("--natural-height:{}px", (height * (self.viewport.frame.width / width).clamp(0.8, 1.0)).ceil())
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

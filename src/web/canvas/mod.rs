//! The component that every panel paints through. It fills its parent, and owns the camera and the pointer.

mod backend;
mod batch;
mod gesture;
mod input;
mod pen;
mod surroundings;
mod swatch;
mod tooltip;

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, ResizeObserver};
use yew::prelude::*;

use super::shared::Shared;
use crate::scene::target::Target;
use crate::scene::{Camera, Figure, Frame, Hotspot, Pixel, Scene};
use backend::paint_canvas;
use gesture::Gesture;
use input::ZOOM_STEP;
use tooltip::Tooltip;

pub(crate) use surroundings::{Scenes, Surroundings};
pub(crate) use swatch::Swatch;

/// A figure as a property. It is painted anew when it is another allocation.
pub(crate) type Picture = Shared<dyn Figure>;

impl Picture {
    pub fn new(figure: Rc<impl Figure + 'static>) -> Picture {
        Shared(figure)
    }
}

#[derive(Properties, PartialEq)]
pub(crate) struct Props {
    /// The view, as Export names it.
    pub name: AttrValue,
    pub figure: Picture,
    #[prop_or_default]
    pub selected: Option<Target>,
    #[prop_or_default]
    pub on_select: Callback<Option<Target>>,
    /// Takes over clicks, which otherwise select.
    #[prop_or_default]
    pub on_click: Option<Callback<(Frame, Pixel)>>,
    #[prop_or_default]
    pub on_hover: Callback<Option<Target>>,
    /// Hears of each new size and camera.
    #[prop_or_default]
    pub on_frame: Callback<Frame>,
    /// Takes over drags, which otherwise pan.
    #[prop_or_default]
    pub on_drag: Option<Callback<Pixel>>,
    #[prop_or_default]
    pub on_drag_end: Callback<()>,
    /// The camera goes home when this changes.
    #[prop_or_default]
    pub fit_key: AttrValue,
}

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
    frame: Frame,
    scene: Rc<Scene>,
    /// The frame that `scene` was made for, unless the figure has changed since.
    placed: Option<Frame>,
    /// What the canvas holds, unless its size or the theme has changed since.
    painted: Option<Rc<Scene>>,
    /// The size and the camera that `on_frame` last heard of.
    reported: Option<(f32, f32, Camera)>,
    at_home: bool,
    gesture: Gesture,
    /// The pointer went down on a part of the figure that steers the camera.
    steering: bool,
    pointer: Option<Pixel>,
    pointed: Option<Hotspot>,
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
        Canvas {
            canvas: NodeRef::default(),
            surroundings: surroundings.unwrap_or_default(),
            frame: Frame { selected: context.props().selected.clone(), ..Frame::default() },
            scene: Rc::default(),
            placed: None,
            painted: None,
            reported: None,
            at_home: true,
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
            // A finger leaves as it lifts, and should still see what it tapped.
            Message::Leave(event) if event.pointer_type() == "touch" => {}
            Message::Leave(_) => self.point_at(props, None),
            Message::Wheel(event) => self.wheel(props, &event),
            Message::Key(event) => self.key(props, &event),
            Message::Zoom(factor) => self.zoom(props, factor, self.scene.area().centre()),
            Message::Fit => self.fit(props),
        }
        self.refresh(props);
        true
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if props.fit_key != old.fit_key {
            self.at_home = true;
        }
        self.frame.selected.clone_from(&props.selected);
        if props.figure != old.figure {
            self.placed = None;
            self.description = props.figure.0.description().into();
        }
        if props.selected != old.selected {
            self.reveal_selection(props);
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
            (!self.at_home).then_some("picture-moved"),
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
                <p class="picture-twin">{&self.description}</p>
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
            // A slide deck may scale a figure. Asking costs a layout of the whole page, which the application spares.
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
    /// Follows the canvas's size, and gives it a `scene()` method by which tests see what is drawn.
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
        // A hidden tab has no size. Its last scene stays, for Export.
        if canvas.client_width() > 0 && canvas.client_height() > 0 {
            (self.frame.width, self.frame.height) = (canvas.client_width() as f32, canvas.client_height() as f32);
            self.painted = None;
            if self.at_home {
                self.frame.camera = props.figure.0.home(&self.frame);
            }
            self.reveal_selection(props);
        }
    }

    fn reveal_selection(&mut self, props: &Props) {
        let target = props.selected.as_ref().filter(|_| self.frame.width > 0.0);
        if let Some(camera) = target.and_then(|target| props.figure.0.reveal(&self.frame, target)) {
            self.move_to(camera);
        }
    }

    /// Makes the scene anew if the figure or the frame has changed.
    fn refresh(&mut self, props: &Props) {
        if self.frame.width == 0.0 {
            return;
        }
        if self.at_home {
            self.frame.camera = props.figure.0.home(&self.frame);
        }
        if self.placed.as_ref() == Some(&self.frame) {
            return;
        }
        let scene = Rc::new(props.figure.0.scene(&self.frame));
        self.surroundings.scenes.replace(&props.name, &self.scene, Some(&scene));
        (self.scene, self.placed) = (scene, Some(self.frame.clone()));
        let view = Some((self.frame.width, self.frame.height, self.frame.camera));
        if std::mem::replace(&mut self.reported, view) != view {
            props.on_frame.emit(self.frame.clone());
        }
    }

    fn move_to(&mut self, camera: Camera) {
        (self.frame.camera, self.at_home) = (camera, false);
    }

    fn fit(&mut self, props: &Props) {
        self.move_to(props.figure.0.fit(&self.frame));
        self.at_home = self.frame.camera == props.figure.0.home(&self.frame);
    }

    fn zoom(&mut self, props: &Props, factor: f32, fixed: Pixel) {
        let (least, greatest) = props.figure.0.zoom_range(&self.frame);
        let camera = self.frame.camera;
        self.move_to(camera.zoomed((camera.zoom * factor).min(greatest).max(least) / camera.zoom, fixed));
    }

    fn point_at(&mut self, props: &Props, at: Option<Pixel>) {
        self.pointer = at;
        self.pointed = at.and_then(|at| props.figure.0.hit(&self.frame, &self.scene, at));
        let target = self.pointed.as_ref().and_then(|hotspot| hotspot.target.clone());
        if target != self.frame.hovered {
            self.frame.hovered.clone_from(&target);
            props.on_hover.emit(target);
        }
    }

    fn selection_in_words(&self) -> String {
        let selected = |hotspot: &&Hotspot| hotspot.target.is_some() && hotspot.target == self.frame.selected;
        self.scene.hotspots.iter().find(selected).map(|hotspot| hotspot.tooltip.clone()).unwrap_or_default()
    }

    fn tooltip(&self) -> Html {
        let (Some((x, y)), Some(hotspot)) = (self.pointer, &self.pointed) else { return Html::default() };
        if hotspot.tooltip.is_empty() {
            return Html::default();
        }
        html! { <Tooltip text={hotspot.tooltip.clone()} at={(x, y)} room={(self.frame.width, self.frame.height)} /> }
    }
}

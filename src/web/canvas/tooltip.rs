//! A note beside the pointer, kept inside the canvas.

use yew::prelude::*;

use crate::scene::Pixel;
use crate::scene::geometry::tooltip_position;

#[derive(Properties, PartialEq)]
pub(super) struct TooltipProps {
    pub text: AttrValue,
    pub at: Pixel,
    /// The size of the canvas.
    pub room: Pixel,
}

/// The position is set through the DOM's style object, because a host's Content-Security-Policy may forbid `style`
/// attributes.
#[function_component]
pub(super) fn Tooltip(props: &TooltipProps) -> Html {
    let node = use_node_ref();
    let (element, pointer, room) = (node.clone(), props.at, props.room);
    use_effect(move || {
        if let Some(element) = element.cast::<web_sys::HtmlElement>() {
            let size = (element.offset_width() as f32, element.offset_height() as f32);
            let (left, top) = tooltip_position(pointer, size, room);
            let _ = element.style().set_property("translate", &format!("{left}px {top}px"));
        }
    });
    html! { <div ref={node} class="picture-tooltip" role="tooltip">{&props.text}</div> }
}

//! A note beside the pointer, kept inside the canvas.

use yew::prelude::*;

use crate::scene::Pixel;

#[derive(Properties, PartialEq)]
pub(super) struct TooltipProps {
    pub text: AttrValue,
    pub at: Pixel,
    pub room: Pixel,
}

/// Sets its place through the style object, since a Content-Security-Policy may forbid the attribute.
#[function_component]
pub(super) fn Tooltip(props: &TooltipProps) -> Html {
    let node = use_node_ref();
    let (element, (x, y), (width, height)) = (node.clone(), props.at, props.room);
    use_effect(move || {
        if let Some(element) = element.cast::<web_sys::HtmlElement>() {
            let left = (x + 14.0).min(width - element.offset_width() as f32 - 4.0).max(4.0);
            let own_height = element.offset_height() as f32;
            let top = if y + 18.0 + own_height < height { y + 18.0 } else { (y - 14.0 - own_height).max(0.0) };
            let _ = element.style().set_property("translate", &format!("{left}px {top}px"));
        }
    });
    html! { <div ref={node} class="picture-tooltip" role="tooltip">{&props.text}</div> }
}

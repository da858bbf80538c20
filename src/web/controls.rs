//! Small controls that all panels share.

use std::sync::atomic::{AtomicUsize, Ordering};

use wasm_bindgen::JsValue;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use crate::views::code::markup::unbreakable_words;

#[derive(PartialEq, Properties)]
pub(crate) struct SelectProps {
    pub label: AttrValue,
    /// Shows the label only to screen readers.
    #[prop_or_default]
    pub hide_label: bool,
    pub options: Vec<String>,
    pub selected: usize,
    pub on_change: Callback<usize>,
}

#[function_component]
pub(crate) fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // An option's `selected` attribute is only a default, which has no effect once the user has chosen. So the index is set.
    use_effect({
        let (node, selected) = (node.clone(), props.selected as i32);
        move || {
            let stale = node.cast::<HtmlSelectElement>().filter(|select| select.selected_index() != selected);
            stale.iter().for_each(|select| select.set_selected_index(selected));
        }
    });
    let onchange = props
        .on_change
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <label class="field">
            <span class={classes!(props.hide_label.then_some("sr-only"))}>{&props.label}</span>
            <select ref={node} aria-label={&props.label} {onchange}>
                {for props.options.iter().map(|option| html! { <option>{option}</option> })}
            </select>
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct SliderProps {
    pub label: AttrValue,
    pub value: i64,
    /// The ends of the slider. The number box beside it takes any integer.
    pub min: i64,
    pub max: i64,
    #[prop_or(1)]
    pub step: i64,
    pub on_change: Callback<i64>,
}

#[function_component]
pub(crate) fn Slider(props: &SliderProps) -> Html {
    let (range, number) = (use_node_ref(), use_node_ref());
    // The value is set here and not as an attribute. That way it is set after the bounds, which would clamp it, and
    // a half-typed number survives a rendering that has another cause.
    let value = props.value;
    let show = move |input: &NodeRef| {
        let stale = input.cast::<HtmlInputElement>().filter(|input| input.value().parse() != Ok(value));
        stale.iter().for_each(|input| input.set_value(&value.to_string()));
    };
    use_effect_with((props.value, props.min, props.max), {
        let (range, number) = (range.clone(), number.clone());
        move |&(_, min, max)| {
            show(&range);
            // On the way to 25 the box holds 2. If that is out of range the value may be clamped, but the digit must stay.
            let focused = number.cast::<HtmlInputElement>().filter(|number| number.matches(":focus") == Ok(true));
            if focused.is_none_or(|number| number.value().parse().is_ok_and(|typed| (min..=max).contains(&typed))) {
                show(&number);
            }
        }
    });
    let oninput = props
        .on_change
        .filter_reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value().parse().ok());
    let oninput = Callback::from(move |event| oninput.emit(event).unwrap_or_default());
    let (min, max, step) = (props.min.to_string(), props.max.to_string(), props.step.to_string());
    html! {
        <span class="field slider">
            <span aria-hidden="true">{&props.label}</span>
            <span class="track">
                <input class="island" type="range" ref={range} aria-label={&props.label} {min} {max} {step} oninput={&oninput} />
            </span>
            <span class="digits" style={format!("--digits:{}", props.value.to_string().len().max(2))}>
                <input class="island" type="number" ref={number.clone()} aria-label={&props.label} {oninput} onblur={move |_| show(&number)} />
            </span>
        </span>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ToggleProps {
    pub label: AttrValue,
    pub checked: bool,
    #[prop_or_default]
    pub disabled: bool,
    pub on_change: Callback<bool>,
}

#[function_component]
pub(crate) fn Toggle(props: &ToggleProps) -> Html {
    let onchange = props.on_change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="field toggle"><input type="checkbox" checked={props.checked} disabled={props.disabled} {onchange} />{&props.label}</label> }
}

/// Returns a chip that names something which is hidden, and brings it back on a click.
pub(crate) fn chip(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="chip" title="Show everything again" aria-label={format!("Clear: {label}")} {onclick}>
            <span>{label}</span>{Icon::CLOSE.html()}
        </button>
    }
}

/// Takes `item` out of `list` if it is there, and otherwise adds it.
pub(crate) fn toggle_membership<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    match list.iter().position(|other| other == item) {
        Some(position) => drop(list.remove(position)),
        None => list.push(item.clone()),
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct MenuProps {
    /// The text on the button; with an `icon`, its name for screen readers and its tooltip.
    pub label: AttrValue,
    #[prop_or_default]
    pub icon: Option<Icon>,
    /// If this is given, the button is a word of a sentence, and has this class.
    #[prop_or_default]
    pub term_class: Option<&'static str>,
    /// A click on a button that is a direct child closes the menu; other controls leave it open.
    pub children: Html,
}

/// A button that opens a popover. `www/src/menus.ts` places it and walks it with the arrow keys.
#[function_component]
pub(crate) fn Menu(props: &MenuProps) -> Html {
    static MENUS: AtomicUsize = AtomicUsize::new(0);
    let id = use_memo((), |()| AttrValue::from(format!("menu-{}", MENUS.fetch_add(1, Ordering::Relaxed))));
    let open = use_state_eq(|| false);
    let ontoggle = {
        let open = open.setter();
        move |event: Event| open.set(js_sys::Reflect::get(&event, &"newState".into()) == Ok(JsValue::from("open")))
    };
    let name = props.icon.map(|_| props.label.clone());
    html! {
        <span class={if props.term_class.is_some() { "menu term" } else { "menu" }}>
            <button class={props.term_class.unwrap_or(if props.icon.is_some() { "icon" } else { "opens" })} popovertarget={&*id} title={name.clone()} aria-label={name}>
                {props.icon.map_or_else(|| html! { {&props.label} }, Icon::html)}
            </button>
            <div id={&*id} popover="auto" role="group" aria-label={&props.label} {ontoggle}>
                if *open { {props.children.clone()} }
            </div>
        </span>
    }
}

/// C text that wraps between array references, and within one only if that is long.
pub(crate) fn expression(text: &str) -> Html {
    /// A longer reference would take lines of its own in a narrow panel, and leave the operators alone on theirs.
    const MOST_LETTERS: usize = 26;
    let (mut parts, mut plain) = (Vec::new(), String::new());
    for (position, word) in unbreakable_words(text).enumerate() {
        plain.extend((position > 0).then_some(' '));
        if word.contains('[') && word.len() <= MOST_LETTERS {
            parts.push(html! { <>{std::mem::take(&mut plain)}<span class="reference">{word}</span></> });
        } else {
            plain.push_str(word);
        }
    }
    html! { <>{for parts}{plain}</> }
}

/// A sentence in which what stands between backquotes is set as code.
pub(crate) fn with_code(text: &str) -> Html {
    // A message about a stray backquote has an odd number of them.
    if text.matches('`').count() % 2 == 1 {
        return text.into();
    }
    let part = |(position, part): (usize, &str)| {
        if position % 2 == 1 {
            html! { <code class="quoted">{part}</code> }
        } else {
            part.into()
        }
    };
    html! { <span>{for text.split('`').enumerate().map(part)}</span> }
}

/// An outline on a grid of 16 by 16, as an SVG path.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Icon(pub &'static str);

impl Icon {
    pub const CLOSE: Icon = Icon("m4 4 8 8M12 4l-8 8");
    pub const BACK: Icon = Icon("M10 3.5 5.5 8l4.5 4.5");
    pub const FORWARD: Icon = Icon("m6 3.5 4.5 4.5L6 12.5");
    pub const COMPARE: Icon = Icon("M3 5.5h10l-2.5-2.5M13 10.5H3L5.5 13");
    pub const MORE: Icon = Icon("M2.6 8h.8M7.6 8h.8M12.6 8h.8");
    pub const SETTINGS: Icon = Icon("M2 4.5h7m3 0h2M2 11.5h2m3 0h7M9 2.5v4M7 9.5v4");
    pub const UNDO: Icon = Icon("M5.5 3 2.5 6l3 3M3 6h7a3.5 3.5 0 0 1 0 7H7");
    pub const REDO: Icon = Icon("m10.5 3 3 3-3 3M13 6H6a3.5 3.5 0 0 0 0 7h3");

    pub fn html(self) -> Html {
        html! { <svg class="glyph" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }

    /// A button that steps. At the end of the way it is not disabled outright, which would take the focus from it.
    pub fn stepper(self, name: &'static str, is_possible: bool, onclick: Callback<MouseEvent>) -> Html {
        let is_disabled = (!is_possible).then_some("true");
        html! { <button class="icon" title={name} aria-label={name} aria-disabled={is_disabled} {onclick}>{self.html()}</button> }
    }

    /// A button that shows only this icon.
    pub fn button(self, name: &'static str, onclick: Callback<MouseEvent>) -> Html {
        html! { <button class="icon" title={name} aria-label={name} {onclick}>{self.html()}</button> }
    }
}

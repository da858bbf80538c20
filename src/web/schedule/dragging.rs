//! Lets the pointer and the keys move a row of the outline, which interchanges loops or reorders a body.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::analysis::drops::Part;
use crate::scop::steps::Step;
use crate::views::schedule::queries::Drops;
use crate::web::app::App;
use crate::web::asking::use_query_if;

/// A press becomes a drag after this many pixels.
const SLACK: i32 = 5;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Pressed { y: i32 },
    Moving,
    Dropped,
}

struct Drag {
    part: Part,
    phase: Phase,
    /// The lower edge of each row when the drag began. The rows change places under the pointer, but these stay.
    rows: Vec<(f64, Option<Part>)>,
    /// Where the part is to go. The first of these that allows it counts.
    targets: Vec<Part>,
    drops: Option<Rc<Vec<(Part, Step)>>>,
}

/// The handlers of the element that holds the rows.
pub(super) struct Handlers {
    pub pointer: Callback<PointerEvent>,
    pub key: Callback<KeyboardEvent>,
}

fn row(tree: &NodeRef, position: usize) -> Option<Element> {
    tree.cast::<Element>()?.query_selector(&format!(":scope > :nth-child({})", position + 1)).ok()?
}

/// Returns the position of the row that an event happened in, unless that was in its menu.
fn position_of(event: &Event) -> Option<usize> {
    let row =
        event.target_dyn_into::<Element>()?.closest(".row, .menu").ok()?.filter(|it| it.has_attribute("aria-level"))?;
    Some(std::iter::successors(row.previous_element_sibling(), Element::previous_element_sibling).count())
}

/// `parts` has an entry for each row in `tree`.
#[hook]
pub(super) fn use_dragging(app: &App, tree: &NodeRef, parts: Vec<Option<Part>>) -> Handlers {
    let (drag, moved, redraw) = (use_mut_ref(|| None::<Drag>), use_mut_ref(|| None::<Part>), use_force_update());
    // The drops are asked for only once, since the draft changes the schedule that they would be about.
    let waiting = drag
        .borrow()
        .as_ref()
        .filter(|it| it.drops.is_none() && !matches!(it.phase, Phase::Pressed { .. }))
        .map(|it| it.part);
    let asked = use_query_if(waiting.map(Drops));
    use_effect({
        let (app, drag, moved) = (app.clone(), drag.clone(), moved.clone());
        move || {
            let Some(mut current) = drag.take() else { return };
            current.drops = current.drops.or_else(|| asked.fresh().cloned());
            let onto =
                |target: &Part| current.drops.iter().flat_map(|drops| drops.iter()).find(|(part, _)| part == target);
            let steps = Vec::from_iter(current.targets.iter().find_map(onto).map(|(_, step)| step.clone()));
            if current.phase == Phase::Dropped && !asked.is_pending() {
                moved.replace((!steps.is_empty()).then_some(current.part));
                app.store.take_draft();
                return app.add_steps(&steps);
            }
            drag.replace(Some(current));
            app.store.set_draft(steps);
        }
    });
    // The focus follows the row that has moved, so that the same key moves it further.
    use_effect_with(parts.clone(), {
        let (tree, moved) = (tree.clone(), moved.clone());
        move |parts| {
            let is_focused = tree.cast::<Element>().is_some_and(|tree| tree.matches(":focus-within") == Ok(true));
            let position =
                moved.take().filter(|_| is_focused).and_then(|part| parts.iter().position(|it| *it == Some(part)));
            _ = position.and_then(|position| row(&tree, position)?.unchecked_ref::<HtmlElement>().focus().ok());
        }
    });
    let pointer = {
        let (app, tree, parts, drag, redraw) = (app.clone(), tree.clone(), parts.clone(), drag.clone(), redraw.clone());
        move |event: PointerEvent| {
            let next = match (event.type_().as_str(), drag.take()) {
                // A finger scrolls the list. It has the loops' menus.
                ("pointerdown", _) if app.can_transform() && event.button() == 0 && event.pointer_type() != "touch" => {
                    position_of(&event).and_then(|position| *parts.get(position)?).map(|part| {
                        let phase = Phase::Pressed { y: event.client_y() };
                        Drag { part, phase, rows: Vec::new(), targets: Vec::new(), drops: None }
                    })
                }
                (_, Some(dropped @ Drag { phase: Phase::Dropped, .. })) => Some(dropped),
                ("pointermove", Some(drag)) if event.buttons() != 0 => Some(followed(drag, &event, &tree, &parts)),
                ("pointerup", Some(drag @ Drag { phase: Phase::Moving, .. })) => {
                    Some(Drag { phase: Phase::Dropped, ..drag })
                }
                (_, abandoned) => return abandoned.iter().for_each(|_| _ = app.store.take_draft()),
            };
            drag.replace(next);
            redraw.force_update();
        }
    };
    let app = app.clone();
    let key = move |event: KeyboardEvent| {
        let (key, position) = (event.key(), position_of(&event));
        match (key.as_str(), position.and_then(|position| Some((position, (*parts.get(position)?)?)))) {
            ("Escape", _) if drag.take().is_some() => _ = app.store.take_draft(),
            ("ArrowUp" | "ArrowDown", Some((position, part))) if event.alt_key() && app.can_transform() => {
                let (above, below) = (parts[..position].iter().rev(), parts[position + 1..].iter());
                let targets = if key == "ArrowUp" {
                    above.flatten().copied().collect()
                } else {
                    below.flatten().copied().collect()
                };
                drag.replace(Some(Drag { part, phase: Phase::Dropped, rows: Vec::new(), targets, drops: None }));
                redraw.force_update();
            }
            _ => return,
        }
        event.prevent_default();
    };
    Handlers { pointer: pointer.into(), key: key.into() }
}

fn followed(mut drag: Drag, event: &PointerEvent, tree: &NodeRef, parts: &[Option<Part>]) -> Drag {
    if let Phase::Pressed { y } = drag.phase {
        if (event.client_y() - y).abs() <= SLACK {
            return drag;
        }
        let bottom = |position| row(tree, position).map_or(0.0, |row| row.get_bounding_client_rect().bottom());
        drag.rows = parts.iter().enumerate().map(|(position, &part)| (bottom(position), part)).collect();
        drag.phase = Phase::Moving;
        _ = tree.cast::<Element>().map(|tree| tree.set_pointer_capture(event.pointer_id()));
    }
    let over = drag.rows.iter().find(|(bottom, _)| f64::from(event.client_y()) < *bottom).or(drag.rows.last());
    drag.targets = over.and_then(|(_, part)| *part).into_iter().collect();
    drag
}

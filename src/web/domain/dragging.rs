//! Lets the pointer and the keys shift and skew a domain.

use std::rc::Rc;

use yew::prelude::*;

use crate::views::domain::figure::{DomainFigure, Grip};
use crate::web::app::App;
use crate::web::canvas::{Hand, OnHand};

fn cursor(grip: &Grip) -> &'static str {
    if grip.is_edge { "col-resize" } else { "move" }
}

#[hook]
pub(super) fn use_dragging(app: &App, figure: &Rc<DomainFigure>) -> Option<OnHand> {
    let held = use_mut_ref(|| None::<Grip>);
    let (is_allowed, app, figure) = (app.can_transform(), app.clone(), figure.clone());
    let follow = move |hand| {
        match hand {
            Hand::Over(frame, at) => return figure.grip(&frame, at).as_ref().map(cursor),
            Hand::Press(frame, at) => _ = held.replace(figure.grip(&frame, at)),
            Hand::Move(by) => app.store.set_draft(held.borrow().as_ref().map_or(Vec::new(), |grip| grip.steps(by))),
            Hand::Release => app.add_steps(&app.store.take_draft()),
            Hand::Cancel => _ = app.store.take_draft(),
            Hand::Key { direction, with_shift } => {
                app.add_steps(&figure.nudged(app.document.selection.as_ref(), direction, with_shift));
            }
        }
        held.borrow().as_ref().map(cursor)
    };
    is_allowed.then(|| follow.into())
}

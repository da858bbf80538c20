//! Lays the proof worker's arrows over the picture worker's marks, and answers the pointer.

use std::rc::Rc;

use yew::prelude::*;

use super::glide::use_glide;
use crate::document::Document;
use crate::scene::target::Target;
use crate::scene::{Frame, Pixel};
use crate::views::domain::compute::{ArrowsAt, Framing, Inspect, Pointed, PointsAnswer, Relations, Window};
use crate::views::domain::figure::{Arrows, Domain, DomainFigure, Turn};
use crate::web::app::use_app;
use crate::web::asking::use_query_if;
use crate::web::canvas::{Canvas, Picture};
use crate::web::shared::Shared;

const DEGREES_PER_PIXEL: f32 = 0.4;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub points: Shared<PointsAnswer>,
    /// Hears which part of each binned plot is in view.
    pub on_windows: Callback<Vec<Option<Window>>>,
}

#[function_component]
pub(super) fn Plot(props: &Props) -> Html {
    let (app, points) = (use_app(), &props.points.0);
    let document = &app.document;
    let hovered = use_state_eq(|| None::<Target>);
    // A mark that was clicked, until the worker has named its first instance.
    let clicked = use_state_eq(|| None::<Target>);
    // The angles during a drag; the document gets them when it ends.
    let turning = use_mut_ref(|| None::<Pixel>);
    let redraw = use_force_update();

    let relations =
        use_query_if(points.has_relations.then(|| Relations::new(&document.view.domain, &document.focus())))
            .answer
            .filter(|answer| answer.1 == points.key);
    let pointed = |target: &Option<Target>| pointed(document, &points.domain, target.as_ref()?);
    let inspection = use_query_if(pointed(&clicked).or_else(|| pointed(&hovered)).map(Inspect)).answer;
    let wants_arrows = relations.as_ref().is_some_and(|answer| !answer.0.kinds.is_empty());
    let arrows_at = use_query_if(
        pointed(&hovered).filter(|_| wants_arrows).map(|at| ArrowsAt(at, document.view.domain.arrows.clone())),
    );
    let arrows_at = arrows_at.answer.filter(|answer| answer.1 == points.key);

    let named = inspection.clone().filter(|inspection| Some(&inspection.target) == clicked.as_ref());
    use_effect({
        let (app, clicked) = (app.clone(), clicked.setter());
        move || {
            if let Some(named) = named {
                clicked.set(None);
                app.select(named.first.clone().filter(|first| Some(first) != app.document.selection.as_ref()));
            }
        }
    });

    let arrows = use_memo((relations.map(Shared), Shared(points.domain.clone())), |(relations, domain)| {
        relations.as_ref().map(|answer| between_marks(&answer.0.0, &domain.0)).unwrap_or_default()
    });
    let turn = turning.borrow().map_or(document.view.domain.turn, rounded);
    let still = use_memo(
        (Shared(points.clone()), Shared(arrows), arrows_at.map(Shared), inspection.map(Shared), turn),
        |(points, arrows, arrows_at, inspection, turn)| DomainFigure {
            domain: points.0.domain.clone(),
            states: points.0.states.clone(),
            arrows: arrows.0.clone(),
            hovered_arrows: Rc::new(arrows_at.as_ref().map(|answer| answer.0.0.clone()).unwrap_or_default()),
            inspected: inspection.as_ref().map(|found| (found.0.target.clone(), found.0.text.clone())),
            turn: *turn,
            glide: None,
        },
    );
    let figure = use_glide(&still, points.key, points.program);

    let on_select = {
        let (app, clicked) = (app.clone(), clicked.setter());
        move |target| match target {
            Some(Target::Mark { .. }) => clicked.set(target),
            _ => app.select(target),
        }
    };
    let on_hover = {
        let hovered = hovered.setter();
        move |target| hovered.set(target)
    };
    let on_frame = props.on_windows.reform(move |frame: Frame| still.windows(&frame));
    let is_solid = points.domain.plots.iter().any(|plot| plot.axes.len() == 3);
    let on_drag = is_solid.then(|| {
        let turning = turning.clone();
        Callback::from(move |(dx, dy): Pixel| {
            let (yaw, pitch) = turning.take().unwrap_or((turn.yaw.into(), turn.pitch.into()));
            turning.replace(Some((
                (yaw - dx * DEGREES_PER_PIXEL) % 360.0,
                (pitch + dy * DEGREES_PER_PIXEL).clamp(-90.0, 90.0),
            )));
            redraw.force_update();
        })
    });
    let on_drag_end = app
        .on(move |document, ()| document.view.domain.turn = turning.take().map_or(document.view.domain.turn, rounded));
    html! {
        <div class="fill">
            <Canvas name="domain" figure={Picture::new(figure)} selected={document.selection.clone()} fit_key={fit_key(&points.domain)}
                {on_select} {on_hover} {on_frame} {on_drag} {on_drag_end} />
        </div>
    }
}

fn rounded((yaw, pitch): Pixel) -> Turn {
    Turn { yaw: yaw.round() as i16, pitch: pitch.round() as i16 }
}

fn pointed(document: &Document, domain: &Domain, target: &Target) -> Option<Pointed> {
    let bins = match target {
        Target::Instance { .. } => [1; 3],
        Target::Mark { layer, .. } => {
            let axes = &domain.plots[domain.layers.get(*layer)?.plot].axes;
            std::array::from_fn(|k| axes.get(k).map_or(1, |axis| axis.bin))
        }
        _ => return None,
    };
    Some(Pointed { framing: Framing::new(&document.view.domain, &document.focus()), target: target.clone(), bins })
}

/// While a slider moves, the arrows lag behind the marks. None may point at a mark that is gone.
fn between_marks(arrows: &Arrows, domain: &Domain) -> Arrows {
    let mut arrows = arrows.clone();
    for list in [&mut arrows.drawn, &mut arrows.direct] {
        list.retain(|arrow| domain.cell_of(arrow.from).is_some() && domain.cell_of(arrow.to).is_some());
    }
    arrows
}

/// The camera goes home when the axes mean something else or have another length.
fn fit_key(domain: &Domain) -> String {
    let axes = domain.plots.iter().flat_map(|plot| &plot.axes);
    axes.map(|axis| format!("{} {} {};", axis.name, axis.first, axis.last)).collect()
}

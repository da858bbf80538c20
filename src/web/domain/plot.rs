//! The canvas of the domain view. It asks for arrows and tooltips, and reacts to the pointer.

use yew::prelude::*;

use super::dragging::use_dragging;
use super::glide::use_glide;
use crate::analysis::exercise::Task;
use crate::document::exercise::{Evidence, Exercise};
use crate::scene::target::Target;
use crate::scene::{Frame, Pixel};
use crate::scop::deps::Pair;
use crate::session::Status;
use crate::views::ViewName;
use crate::views::domain::assemble::{Answers, Outdated, assemble, without_counts};
use crate::views::domain::compute::{ArrowsAt, Inspect, Pointed, PointsAnswer, Relations};
use crate::views::domain::data::{FirstInstance, Window};
use crate::views::domain::motion::{Turning, fit_key};
use crate::views::domain::settings::Framing;
use crate::web::app::use_app;
use crate::web::asking::{use_query_even_in_exercise, use_query_if};
use crate::web::canvas::{Canvas, Picture};
use crate::web::draft::DraftStatus;
use crate::web::shared::Shared;
use crate::web::terms::caption;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    pub points: Shared<PointsAnswer>,
    /// Called with the part of each binned plot that is in view.
    pub on_windows: Callback<Vec<Option<Window>>>,
}

#[function_component]
pub(super) fn Plot(props: &Props) -> Html {
    let (app, points) = (use_app(), &props.points.0);
    let (settings, focus) = (&app.document.view.domain, app.document.focus());
    let hovered = use_state_eq(|| None::<Target>);
    // A click on a mark selects its first instance. The mark waits here until the worker has named that instance.
    let clicked = use_state_eq(|| None::<Target>);
    // The document gets the angles only when a drag ends, so that the rest of the page is not rendered at every move.
    let turning = use_mut_ref(|| None::<Turning>);
    let redraw = use_force_update();

    let pointed =
        |target: &Option<Target>| Pointed::new(Framing::new(settings, &focus), &points.domain, target.as_ref()?);
    let usual = points.has_relations.then(|| Relations::new(settings, &focus));
    let relations = use_query_even_in_exercise(usual.and_then(|usual| match app.evidence() {
        Some(Evidence::Pair(role, pair)) => Some(usual.only(*role, Pair::clone(pair))),
        Some(Evidence::Arrows) => Some(usual.of_all_kinds()),
        _ => (!app.conceals()).then_some(usual),
    }));
    let hides_counts = matches!(app.document.open_exercise().and_then(Exercise::task), Some(Task::Instances(_)));
    let inspection = use_query_if(pointed(&clicked).or_else(|| pointed(&hovered)).map(Inspect)).answer;
    let has_arrows = relations.answer.as_ref().is_some_and(|answer| !answer.arrows.kinds.is_empty());
    let arrows_at =
        pointed(&hovered).filter(|_| has_arrows).map(|pointed| ArrowsAt { pointed, settings: settings.arrows.clone() });
    let hovered_arrows = use_query_if(arrows_at).answer;

    let resolved_click = inspection.clone().filter(|inspection| Some(&inspection.target) == clicked.as_ref());
    use_effect({
        let (app, clicked) = (app.clone(), clicked.setter());
        move || {
            if let Some(inspection) = resolved_click {
                clicked.set(None);
                let first = inspection.first.as_ref().map(FirstInstance::target);
                app.select(first.filter(|first| Some(first) != app.document.selection.as_ref()));
            }
        }
    });

    // Arrows that are settled but do not fit are ahead of the marks, which will catch up in a moment.
    let outdated = match relations.status {
        Status::Settled | Status::Pending { is_slow: false, .. } => Outdated::StandIn,
        _ => Outdated::Drop,
    };
    let turn = turning.borrow().map_or(settings.turn, Turning::rounded);
    let figure = use_memo(
        (
            props.points.clone(),
            relations.answer.map(Shared),
            hovered_arrows.map(Shared),
            inspection.map(Shared),
            outdated,
            turn,
            hides_counts,
        ),
        |(points, relations, hovered_arrows, inspection, outdated, turn, hides_counts)| {
            let answers = Answers {
                points,
                relations: relations.as_deref(),
                hovered_arrows: hovered_arrows.as_deref(),
                inspection: inspection.as_deref(),
            };
            let figure = assemble(&answers, *outdated, *turn);
            if *hides_counts { without_counts(figure) } else { figure }
        },
    );
    let shown = use_glide(&figure, &points.identity, app.draft.is_none());
    let on_hand = use_dragging(&app, &figure);
    let sentence = figure.caption(points.choices.has_schedule);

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
    let on_frame = props.on_windows.reform(move |frame: Frame| figure.windows(&frame));
    let on_drag = points.domain.plots.iter().any(|plot| plot.is_3d()).then(|| {
        let turning = turning.clone();
        Callback::from(move |by: Pixel| {
            turning.replace_with(|turning| Some(turning.unwrap_or(Turning::starting_at(turn)).dragged(by)));
            redraw.force_update();
        })
    });
    let on_drag_end = app.on(move |document, ()| {
        if let Some(turning) = turning.take() {
            document.view.domain.turn = turning.rounded();
        }
    });
    html! {
        <><div class="fill">
            <Canvas view={ViewName::Domain} figure={Picture::new(shown)} selected={focus.selection} fit_key={fit_key(&points.domain)}
                {on_select} {on_hover} {on_frame} {on_drag} {on_drag_end} {on_hand} />
            <DraftStatus />
        </div>{sentence.map(caption)}</>
    }
}

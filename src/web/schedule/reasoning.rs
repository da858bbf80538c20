//! The optimiser's decisions, one at a time.

use itertools::Itertools;
use yew::prelude::*;

use crate::explain::optimiser::{Explanation, Table, explanation};
use crate::views::schedule::optimiser::Reasoning;
use crate::views::schedule::plane::{PlaneFigure, Point};
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::controls::Icon;
use crate::web::terms::why_no_verdict;

const BACK: Icon = Icon("M10 3 5 8l5 5");
const ON: Icon = Icon("M6 3l5 5-5 5");
const CLOSE: Icon = Icon("M4 4l8 8M12 4l-8 8");

#[derive(PartialEq, Properties)]
pub(super) struct ReasoningProps {
    pub page: usize,
}

#[function_component]
pub(super) fn ReasoningCard(props: &ReasoningProps) -> Html {
    let app = use_app();
    let asked = use_query(Reasoning { strategy: app.document.view.schedule.strategy, page: props.page });
    let answer = asked.answer.as_ref().filter(|_| asked.failure().is_none());
    let (page, pages) = answer.map_or((0, 0), |answer| (props.page.min(answer.pages.saturating_sub(1)), answer.pages));
    let turn_to = |page: Option<usize>| app.on(move |document, _| document.view.page.reasoning = page);
    let content = answer.map(|answer| match answer.reason.as_ref().map(explanation) {
        None => html! { <p>{"There is no loop to schedule."}</p> },
        Some(Explanation { title, sentences, tables }) => html! {
            <>
                {answer.figure.as_ref().map(figure)}
                <p><strong>{title}</strong></p>
                {for sentences.into_iter().map(|sentence| html! { <p>{sentence}</p> })}
                {for tables.iter().map(table)}
            </>
        },
    });
    html! {
        <section class={classes!("reasoning", asked.is_pending().then_some("waiting"))} aria-label="Reasoning">
            <div class="toolbar">
                {BACK.button("Previous decision", turn_to(Some(page.saturating_sub(1))))}
                {ON.button("Next decision", turn_to(Some((page + 1).min(pages.saturating_sub(1)))))}
                if pages > 0 { <span class="count">{format!("Decision {} of {pages}", page + 1)}</span> }
                <span class="gap" />
                {CLOSE.button("Close the reasoning", turn_to(None))}
            </div>
            <div class="scroll" role="status" tabindex="0">{content}{asked.failure().map(why_no_verdict)}</div>
        </section>
    }
}

fn table(Table { head, rows }: &Table) -> Html {
    html! {
        <table>
            <thead><tr>{for head.iter().map(|cell| html! { <th scope="col">{cell}</th> })}</tr></thead>
            <tbody>{for rows.iter().map(|row| html! { <tr>{for row.iter().map(|cell| html! { <td>{cell}</td> })}</tr> })}</tbody>
        </table>
    }
}

fn figure(PlaneFigure { axes, size, points, levels, apex, arrows, cone }: &PlaneFigure) -> Html {
    const SIDE: f64 = 200.0;
    const BORDER: f64 = 30.0;
    let unit = (SIDE - 2.0 * BORDER) / size[0].max(size[1]).max(4.0);
    let [width, height] = size.map(|length| length * unit + 2.0 * BORDER);
    let place = |[x, y]: &Point| [BORDER + x * unit, height - BORDER - y * unit];
    let through = |corners: &[[f64; 2]]| corners.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).join(" ");
    let placed = |corners: &[Point]| through(&corners.iter().map(place).collect_vec());
    let arrow = |(tip, stays): &(Point, bool)| {
        let (from, [x, y]) = (place(apex), place(tip));
        let angle = (y - from[1]).atan2(x - from[0]);
        let barb = |turn: f64| [x - 6.0 * (angle + turn).cos(), y - 6.0 * (angle + turn).sin()];
        html! {
            <>
                <polyline class={classes!("distance", stays.then_some("along"))} points={through(&[from, [x, y]])} />
                <polyline class="distance" points={through(&[barb(0.5), [x, y], barb(-0.5)])} />
            </>
        }
    };
    let meaning = "The instances on one line run in one iteration. The arrows span the dependences; a dotted one stays on its line.";
    html! {
        <svg class="plane" viewBox={format!("0 0 {width} {height}")} role="img" aria-label={meaning}>
            <title>{meaning}</title>
            <polygon class="cone" points={placed(cone)} />
            {for levels.iter().map(|ends| html! { <polyline class="level" points={placed(ends)} /> })}
            {for points.iter().map(place).map(|[x, y]| html! { <circle cx={x.to_string()} cy={y.to_string()} r="2.5" /> })}
            {for arrows.iter().map(arrow)}
            <text x={(width - BORDER).to_string()} y={(height - 3.0).to_string()} text-anchor="end">{format!("{} →", axes.0)}</text>
            if let Some(upwards) = &axes.1 { <text x="2" y="12">{format!("↑ {upwards}")}</text> }
        </svg>
    }
}

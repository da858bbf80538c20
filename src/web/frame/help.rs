//! The Help menu: the way to the course and the manual, the keys, the step syntax, and the terms.

use yew::prelude::*;

use crate::explain::glossary::TERMS;
use crate::web::app::use_app;
use crate::web::controls::Menu;
use crate::web::terms::definition;

const KEYS: &[(&str, &str)] = &[
    ("Esc", "clear the selection, or cancel a drag"),
    ("Ctrl+Z, Ctrl+Y", "undo, redo"),
    ("← ↑ → ↓", "move through a picture or the schedule; with Shift, pan"),
    ("+ − 0", "zoom in, zoom out, fit"),
    ("drag a domain, or Alt+arrow", "shift its statement"),
    ("drag its edge, or Alt+Shift+arrow", "skew"),
    ("drag a row of the schedule, or Alt+↑ ↓", "interchange or reorder"),
    ("Shift+drag", "pan"),
    ("Space, ← →", "on the playback slider: play, one tick"),
    (", .", "in a graph: the round before, the next"),
    ("[ ]", "in a graph: the pass before, the next"),
];

const STEPS: &[(&str, &str)] = &[
    ("interchange i j", "swap two loops"),
    ("reverse i", "run it backwards"),
    ("skew j i 2", "let j run over j + 2i"),
    ("shift S.i 1", "run S one iteration later; S.i is the loop i around S"),
    ("tile i 4 j 8", "cut into blocks"),
    ("fuse S.i T.i", "merge two loops"),
    ("distribute i", "give each part of the body a loop"),
    ("reorder T S", "change the order in a body"),
    ("split j i + 1", "end j there, and run the rest in a second loop"),
    ("unroll i 4", "four iterations at a time"),
    ("jam i 4", "unroll, and fuse the inner loops"),
    ("vectorise j", "run in vectors"),
    ("matrix i j [1 1] [1 -1]", "run over i + j and i − j"),
    ("schedule S (0, i), T (1, i)", "give each statement its time"),
    ("reassociate", "allow reductions to be reordered"),
];

#[function_component]
pub(super) fn HelpMenu() -> Html {
    html! { <span class="help-menu"><Menu label="Help"><Sheet /></Menu></span> }
}

fn table(rows: &[(&'static str, &'static str)]) -> Html {
    html! { <dl>{for rows.iter().map(|&(name, effect)| html! { <><dt>{name}</dt><dd>{effect}</dd></> })}</dl> }
}

#[function_component]
fn Sheet() -> Html {
    let (app, page) = (use_app(), use_state_eq(|| 0));
    let tab = |(position, label): (usize, &'static str)| {
        let (pressed, page) = ((*page == position).to_string(), page.setter());
        html! { <button aria-pressed={pressed} onclick={move |_| page.set(position)}>{label}</button> }
    };
    let link = |site: &str, folder: &str, title: &'static str, text: &'static str| {
        html! { <a href={format!("{site}{folder}/index.html")} target="_blank" rel="noopener">{title}<small>{text}</small></a> }
    };
    html! {
        <div class="help">
            if let Some(site) = &app.settings.site {
                <nav aria-label="Documents">
                    {link(site, "course", "Course", "Short lessons with exercises")}
                    {link(site, "manual", "Manual", "Every view and format")}
                </nav>
            } else {
                <p class="note">{"The course and the manual come with loopscope's static files, in course/ and manual/."}</p>
            }
            <div class="segmented">{for ["Keys", "Step syntax", "Terms"].into_iter().enumerate().map(tab)}</div>
            {match *page {
                0 => table(KEYS),
                1 => table(STEPS),
                _ => TERMS.iter().map(definition).collect(),
            }}
        </div>
    }
}

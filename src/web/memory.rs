//! The memory panel.

use yew::prelude::*;

use super::app::use_app;
use super::asking::use_query_if;
use super::canvas::{Canvas, Picture};
use super::terms::caption;
use crate::explain::captions;
use crate::session::Status;
use crate::views::ViewName;
use crate::views::memory::compute::{CachedMemory, Memory};
use crate::views::memory::figure::Shading;

const SHADINGS: [(Shading, &str); 3] =
    [(Shading::Plain, "Accesses"), (Shading::Heat, "Heat map"), (Shading::Cache, "Cached")];

#[function_component]
pub(crate) fn MemoryPanel() -> Html {
    let app = use_app();
    let (view, focus) = (&app.document.view, app.document.focus());
    let cached = use_query_if(CachedMemory::new(&view.memory, view.cache, &focus));
    let plain = use_query_if(cached.answer.is_none().then(|| Memory::new(&view.memory, &focus)));
    let is_simulating = cached.answer.is_some()
        || cached.failure().is_some()
        || matches!(cached.status, Status::Pending { progress: Some(_), .. } | Status::Cancelled);
    let choice = |(shading, name): (Shading, &str)| {
        let is_chosen = app.document.view.memory.shading == shading;
        let onclick = app.on(move |document, _| document.view.memory.shading = shading);
        html! { <button aria-pressed={is_chosen.to_string()} {onclick}>{name}</button> }
    };
    let (selected, on_select) = (app.document.selection.clone(), app.on(|document, target| document.select(target)));
    html! {
        <>
            <div class="toolbar">
                <span class="segmented" role="group" aria-label="What the cells show">{for SHADINGS.map(choice)}</span>
            </div>
            {if is_simulating { cached } else { plain }.show(|figure| html! {
                <><div class="fill">
                    <Canvas view={ViewName::Memory} fit_key={figure.fit_key()} figure={Picture::new(figure.clone())} {selected} {on_select} />
                    if figure.caption.is_empty() && figure.shading == Shading::Plain && !figure.grids.is_empty() {
                        <p class="note memory-hint">{"Play, or pick an instance or a cell, to see the accesses."}</p>
                    }
                </div>
                if !figure.grids.is_empty() { {caption(captions::memory(&Vec::from_iter(figure.grids.iter().map(|grid| grid.name.as_str()))))} }</>
            })}
        </>
    }
}

//! The timeline of a function: a bar that steps from pass to pass, and a list of the passes with a search.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::passes::Version;
use crate::document::Document;
use crate::explain::passes::brief_tally;
use crate::scene::target::Target;
use crate::views::cfg::compute::{CfgDrawing, ShownTimeline};
use crate::views::cfg::timeline::{Effect, followed};
use crate::web::app::{App, use_app};
use crate::web::controls::{Icon, Toggle};
use crate::web::scroll::scroll_to;
use crate::web::shared::Shared;

/// The passes of the drawn function, and once the worker has compared them, what each has done.
#[derive(Clone, PartialEq)]
pub(super) struct Passes {
    pub drawing: Shared<CfgDrawing>,
    pub effects: Option<Shared<Vec<Effect>>>,
}

impl Passes {
    fn timeline(&self) -> Option<&ShownTimeline> {
        self.drawing.timeline.as_ref()
    }

    /// The document is ahead of the drawing while a key repeats.
    fn current(&self, document: &Document) -> usize {
        let Some(timeline) = self.timeline() else { return 0 };
        document.view.cfg.pass.unwrap_or(timeline.current).min(timeline.passes.len() - 1)
    }

    /// Returns the nearest pass in one direction that has changed something.
    fn neighbour(&self, document: &Document, is_later: bool) -> Option<usize> {
        let (passes, current) = (&self.timeline()?.passes, self.current(document));
        let is_changed = |pass: &usize| passes[*pass].1;
        if is_later { (current + 1..passes.len()).find(is_changed) } else { (0..current).rfind(is_changed) }
    }

    pub fn step(&self, document: &mut Document, is_later: bool) {
        self.neighbour(document, is_later).into_iter().for_each(|pass| self.go_to(document, pass));
    }

    /// The selected block and the folded loops are followed through the passes in between.
    fn go_to(&self, document: &mut Document, pass: usize) {
        let Some(ShownTimeline { name, .. }) = self.timeline() else { return };
        let (effects, from) = (self.effects.as_ref().map_or(&[][..], |effects| effects), self.current(document));
        let follow = |id: String| followed(effects, id, from, pass);
        let selection = match document.selection.take() {
            Some(Target::Block { id, .. }) => Some(Target::Block { procedure: name.clone(), id: follow(id) }),
            _ => None,
        };
        document.select(selection);
        let cfg = &mut document.view.cfg;
        cfg.folded = std::mem::take(&mut cfg.folded).into_iter().map(follow).collect();
        (cfg.pass, cfg.round, document.view.procedure) = (Some(pass), None, Some(name.clone()));
    }
}

pub(super) fn pass_bar(app: &App, passes: &Passes, is_listed: bool) -> Html {
    let Some(timeline) = passes.timeline() else { return Html::default() };
    let current = passes.current(&app.document);
    let button = |icon: Icon, name: &'static str, is_later: bool| {
        let (is_possible, passes) = (passes.neighbour(&app.document, is_later).is_some(), passes.clone());
        icon.stepper(name, is_possible, app.on(move |document, _| passes.step(document, is_later)))
    };
    let changes = |passes: &[(String, bool)]| passes.iter().filter(|pass| pass.1).count();
    let toggle = app.on(move |document, _| document.view.page.lists_passes = Some(!is_listed));
    let figure = &passes.drawing.figure;
    html! {
        <div class="toolbar cfg-stepper" role="group" aria-label="Passes">
            <span class="cfg-buttons">
                {button(Icon::BACK, "Previous change ([)", false)}{button(Icon::FORWARD, "Next change (])", true)}
            </span>
            <button class="cfg-pass" title="List the passes" aria-expanded={is_listed.to_string()} onclick={toggle}>
                <b>{&timeline.passes[current].0}</b>
                <small>{format!("{} of {}", changes(&timeline.passes[..=current]), changes(&timeline.passes))}</small>
            </button>
            if let Some(changes) = &figure.caption.changes { <span class="cfg-sentence" role="status">{changes}</span> }
        </div>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct PassListProps {
    pub passes: Passes,
}

#[function_component]
pub(super) fn PassList(PassListProps { passes }: &PassListProps) -> Html {
    /// A longer list would be slow to render, and a search shortens it.
    const MOST_ROWS: usize = 400;
    let (app, list) = (use_app(), use_node_ref());
    let (needle, shows_all) = (use_state_eq(String::new), use_state_eq(|| false));
    let current = passes.current(&app.document);
    use_effect_with((current, *shows_all), {
        let list = list.clone();
        move |_| _ = scroll_to(&list, "[aria-current]")
    });
    let Some(timeline) = passes.timeline() else { return Html::default() };
    let effect = |pass: usize| {
        let effects = passes.effects.as_ref()?;
        let effect = &effects[effects.binary_search_by_key(&pass, |effect| effect.pass).ok()?];
        Some(brief_tally(&effect.tally, effect.loops))
    };
    let is_listed = |&pass: &usize| match &timeline.passes[pass] {
        (_, is_changed) if needle.is_empty() => *is_changed || *shows_all || pass == current,
        (name, _) => {
            format!("{name} {}", effect(pass).unwrap_or_default().replace('−', "-")).to_lowercase().contains(&*needle)
        }
    };
    let listed = Vec::from_iter((0..timeline.passes.len()).filter(is_listed));
    let first = listed
        .partition_point(|&pass| pass < current)
        .saturating_sub(MOST_ROWS / 2)
        .min(listed.len().saturating_sub(MOST_ROWS));
    let go_to = {
        let passes = Rc::new(passes.clone());
        app.on(move |document, pass| passes.go_to(document, pass))
    };
    let row = |&pass: &usize| {
        let ((name, is_changed), version) =
            (&timeline.passes[pass], Version { procedure: Some(timeline.name.clone()), pass: Some(pass) });
        let is_pinned = app.document.view.cfg.against.as_ref() == Some(&version);
        let pin = app.on(move |document, _| document.view.cfg.against = Some(version.clone()).filter(|_| !is_pinned));
        html! {
            <li key={pass} class={classes!((!is_changed).then_some("unchanged"))}>
                <button class="cfg-link cfg-mention" title={name.clone()} aria-current={(pass == current).then_some("true")}
                    onclick={go_to.reform(move |_| pass)}><span>{name}</span><small>{effect(pass)}</small></button>
                <button class="icon" title="Compare with this pass" aria-label={format!("Compare with {name}")}
                    aria-pressed={is_pinned.to_string()} onclick={pin}>{Icon::COMPARE.html()}</button>
            </li>
        }
    };
    let oninput = {
        let needle = needle.setter();
        move |event: InputEvent| {
            needle.set(event.target_unchecked_into::<HtmlInputElement>().value().trim().to_lowercase())
        }
    };
    let next = listed.iter().copied().find(|&pass| pass > current).or(listed.first().copied());
    let on_enter = go_to.filter_reform(move |event: KeyboardEvent| next.filter(|_| event.key() == "Enter"));
    let on_change = Callback::from({
        let shows_all = shows_all.setter();
        move |is_on| shows_all.set(is_on)
    });
    html! {
        <section class="cfg-outlines cfg-passes" aria-label="List of passes">
            <div class="cfg-card-title">
                <input type="search" placeholder="Find a pass" aria-label="Find a pass" {oninput} onkeydown={move |event| _ = on_enter.emit(event)} />
                <Toggle label={format!("All {}", timeline.passes.len())} checked={*shows_all} {on_change} />
            </div>
            <ul ref={list}>{for listed.iter().skip(first).take(MOST_ROWS).map(row)}</ul>
            if listed.is_empty() { <p>{"No such pass"}</p> }
            if listed.len() > MOST_ROWS { <p>{format!("These are the {MOST_ROWS} nearest of {}.", listed.len())}</p> }
        </section>
    }
}

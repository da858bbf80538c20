//! The second editor, whose text is compared with the program.

use yew::prelude::*;

use super::editor::{report, use_editor};
use crate::document::marking::CheckRewrite;
use crate::explain;
use crate::read::Format;
use crate::session::Origin;
use crate::web::app::use_app;
use crate::web::asking::use_query_if;
use crate::web::controls::Icon;
use crate::web::terms::badge_with_reason;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    /// The format of the original, by which this text is highlighted too.
    pub format: Format,
}

#[function_component]
pub(super) fn RewritePane(&Props { format }: &Props) -> Html {
    let (app, parent) = (use_app(), use_node_ref());
    let editor = use_editor(&app, &parent, Origin::Rewrite, Callback::noop());
    let text = app.document.text_of(Origin::Rewrite);
    // An exercise's bar has already said what there is to say of the answer.
    let asked = use_query_if(app.attempt.is_none().then(|| CheckRewrite(text.into())));
    let error = asked.fresh().and_then(|checked| checked.error.clone());
    use_effect_with((format, error), {
        let text = text.to_owned();
        move |(format, error)| {
            editor.borrow().iter().for_each(|editor| editor.set_report(report(*format, error.as_slice(), &text)))
        }
    });
    let show_element = asked.fresh().and_then(|checked| checked.element.clone()).map(|element| {
        let values = asked.fresh().map(|checked| checked.values.clone()).unwrap_or_default();
        let onclick = app.on(move |document, _| {
            document.parameters.extend(values.iter().cloned());
            document.select(Some(element.clone()));
        });
        html! { <button {onclick}>{"Show it in the pictures"}</button> }
    });
    let verdict = match asked.failure() {
        Some(failure) => html! { <p>{explain::failure::sentence(failure)}</p> },
        None => asked.answer.as_ref().map(|checked| badge_with_reason(&checked.verdict)).unwrap_or_default(),
    };
    html! {
        <section class="rewrite" aria-label="Your rewrite">
            <div class="toolbar">
                <b class="gap">{if app.document.exercise.is_some() { "Your rewrite" } else { "Is my rewrite right?" }}</b>
                if app.document.exercise.is_none() {
                    {Icon::CLOSE.button("Close the rewrite", app.on(|document, _| document.rewrite = None))}
                }
            </div>
            <div class="fill editor" ref={parent} />
            <div class={classes!("why", asked.is_pending().then_some("waiting"))} role="status" tabindex="0">{verdict}{show_element}</div>
        </section>
    }
}

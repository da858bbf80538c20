//! Work that the user starts with a click, and whose answer changes the script.

use yew::prelude::*;

use crate::explain;
use crate::registry::Registered;
use crate::session::{Input, Reads};
use crate::web::app::App;
use crate::web::asking::use_query_if;

/// Returns a callback that asks a question, and a status line. `finish` acts on the answer, and says what it did.
#[hook]
pub(super) fn use_job<Q>(app: &App, finish: fn(&App, &Q::Answer) -> Html) -> (Callback<Q>, Html)
where
    Q: Registered,
{
    let wanted = use_state_eq(|| None::<Q>);
    // What the last job did. It is shown for as long as the program is the one that it left.
    let outcome = use_state_eq(|| None::<(Html, Input)>);
    let asked = use_query_if((*wanted).clone());
    use_effect({
        let (app, wanted, outcome) = (app.clone(), wanted.clone(), outcome.setter());
        move || {
            if wanted.is_none() || asked.is_pending() {
                return;
            }
            let message = match asked.fresh() {
                Some(answer) => finish(&app, answer),
                None => html! { {asked.failure().map(explain::failure::sentence).unwrap_or_default()} },
            };
            outcome.set(Some((message, Input::from(&*app.store.document()))));
            wanted.set(None);
        }
    });
    let start = use_callback(wanted.setter(), |question, wanted| wanted.set(Some(question)));
    let status = match &*outcome {
        _ if wanted.is_some() => {
            html! { <p>{"Searching… "}<button onclick={move |_| wanted.set(None)}>{"Cancel"}</button></p> }
        }
        Some((message, about)) if about.agrees_with(&Input::from(&*app.document), Reads::PROGRAM) => {
            html! { <p>{message.clone()}</p> }
        }
        _ => Html::default(),
    };
    (start, status)
}

//! The outermost component, which gives all others the store and their surroundings.

use std::rc::Rc;

use yew::prelude::*;

use super::layout::Layout;
use crate::document::attributes::CheckAttributes;
use crate::document::follow::Anchors;
use crate::web::app::{App, Store, use_app, use_listener};
use crate::web::asking::use_query_if;
use crate::web::canvas::{Scenes, Surroundings};

#[derive(PartialEq, Properties)]
pub(crate) struct RootProps {
    pub store: Rc<Store>,
}

#[function_component]
pub(crate) fn Root(RootProps { store }: &RootProps) -> Html {
    use_listener(store);
    let scenes = use_memo((), |()| Scenes::default());
    let app = App::of(store);
    let surroundings = Surroundings {
        theme: app.settings.theme,
        embedded: app.settings.embedded,
        is_figure: app.settings.is_figure,
        scenes: Scenes::clone(&scenes),
    };
    html! {
        <ContextProvider<Rc<Store>> context={store.clone()}>
            <ContextProvider<Surroundings> context={surroundings}>
                <Follower />
                <AttributeChecker />
                <Layout />
            </ContextProvider<Surroundings>>
        </ContextProvider<Rc<Store>>>
    }
}

/// Shows nothing. After a change of the program, it moves the selection and the folds to where they now belong.
#[function_component]
fn Follower() -> Html {
    let store = use_app().store;
    let question = store.to_follow();
    let asked = use_query_if(question.clone());
    use_effect(move || {
        if let Some(anchors) = asked.fresh().filter(|_| question.is_some() && store.to_follow() == question) {
            store.follow(Anchors::clone(anchors));
        }
    });
    Html::default()
}

/// Shows nothing. It has the host report the attributes that do not fit the program.
#[function_component]
fn AttributeChecker() -> Html {
    let App { document, settings, store, .. } = use_app();
    let is_due = !store.has_checked_attributes.get() && !settings.given.is_empty();
    let asked = use_query_if(is_due.then(|| CheckAttributes::new(&document, &settings.given)));
    use_effect(move || {
        if is_due && !asked.is_pending() {
            store.has_checked_attributes.set(true);
            asked.fresh().filter(|faults| !faults.is_empty()).iter().for_each(|it| store.host.notify(&it.join("\n")));
        }
    });
    Html::default()
}

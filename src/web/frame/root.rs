//! The outermost component, which gives all others the store and their surroundings.

use std::rc::Rc;

use yew::prelude::*;

use super::layout::Layout;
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
    let surroundings =
        Surroundings { theme: app.settings.theme, embedded: app.settings.embedded, scenes: Scenes::clone(&scenes) };
    html! {
        <ContextProvider<Rc<Store>> context={store.clone()}>
            <ContextProvider<Surroundings> context={surroundings}>
                <LoopFollower />
                <Layout />
            </ContextProvider<Surroundings>>
        </ContextProvider<Rc<Store>>>
    }
}

/// Shows nothing. After a change of the program, it moves the selection and the folds to where their loops now are.
#[function_component]
fn LoopFollower() -> Html {
    let store = use_app().store;
    let question = store.loops_to_follow();
    let asked = use_query_if(question.clone());
    use_effect(move || {
        if let Some(followed) = asked.fresh().filter(|_| store.loops_to_follow() == question) {
            store.follow_loops(followed);
        }
    });
    Html::default()
}

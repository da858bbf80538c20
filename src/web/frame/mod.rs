//! All that surrounds the pictures: the header, the editor, the parameters and the places of the panels.

mod export;
mod header;
mod layout;
mod linking;
mod parameters;
mod share;
mod source;

use std::rc::Rc;

use yew::prelude::*;

use super::app::{App, Store, use_listener};
use super::canvas::{Scenes, Surroundings};
use layout::Layout;
pub(crate) use source::SourcePanel;

#[derive(PartialEq, Properties)]
pub(crate) struct RootProps {
    pub store: Rc<Store>,
}

#[function_component]
pub(crate) fn Root(RootProps { store }: &RootProps) -> Html {
    use_listener(store, false);
    let scenes = use_memo((), |()| Scenes::default());
    let app = App::of(store);
    let surroundings =
        Surroundings { theme: app.settings.theme, embedded: app.settings.embedded, scenes: Scenes::clone(&scenes) };
    html! {
        <ContextProvider<Rc<Store>> context={store.clone()}>
            <ContextProvider<Surroundings> context={surroundings}>
                <Layout />
            </ContextProvider<Surroundings>>
        </ContextProvider<Rc<Store>>>
    }
}

//! A few small procedures side by side. A click on one opens it alone.

use yew::prelude::*;

use crate::analysis::procedures::ListedProcedure;
use crate::explain::cfg::procedure_title;
use crate::scene::target::Target;
use crate::views::ViewName;
use crate::views::cfg::compute::ControlFlow;
use crate::views::cfg::figure::{CfgPicture, Highlights};
use crate::views::cfg::settings::CfgSettings;
use crate::web::app::use_app;
use crate::web::asking::use_query;
use crate::web::canvas::{Canvas, Picture};
use crate::web::shared::Shared;

pub(super) fn gallery(procedures: &[ListedProcedure]) -> Html {
    let cell =
        |procedure: &ListedProcedure| html! { <Cell key={procedure.name.clone()} procedure={procedure.clone()} /> };
    html! { <div class="fill scroll"><div class="gallery">{for procedures.iter().map(cell)}</div></div> }
}

#[derive(PartialEq, Properties)]
struct CellProps {
    procedure: ListedProcedure,
}

#[function_component]
fn Cell(CellProps { procedure }: &CellProps) -> Html {
    let (app, name) = (use_app(), procedure.name.clone());
    let asked = use_query(ControlFlow {
        procedure: Some(name.clone()),
        settings: CfgSettings { is_narrow: true, ..CfgSettings::default() },
    });
    let picture = use_memo(asked.answer.as_ref().map(|drawing| Shared(drawing.figure.clone())), |figure| {
        figure.as_ref().map(|figure| std::rc::Rc::new(CfgPicture::new(figure.0.clone(), Highlights::default())))
    });
    let open = app.on(move |document, target: Option<Target>| {
        document.show_procedure(Some(name.clone()));
        document.select(target);
    });
    html! {
        <section aria-label={procedure.demangled.clone()}>
            <button title="Show this procedure alone" onclick={open.reform(|_| None)}>{procedure_title(procedure)}</button>
            <div class="fill">
                if let Some(picture) = &*picture {
                    <Canvas view={ViewName::Cfg} procedure={procedure.name.clone()} figure={Picture::new(picture.clone())}
                        fit_key={format!("beside others: {}", procedure.name)} on_select={open} />
                }
            </div>
        </section>
    }
}

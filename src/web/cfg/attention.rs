//! Tells the canvas what to keep in view when the graph is laid out anew or the user goes to a block.

use std::rc::Rc;

use yew::prelude::*;

use crate::cfg::BlockId;
use crate::scene::target::Target;
use crate::views::cfg::figure::CfgFigure;
use crate::web::app::App;
use crate::web::canvas::Attention;
use crate::web::shared::Shared;

/// A block that the user wants to see.
pub(super) enum Visit {
    /// The block has been picked from a list. If it heads a folded loop, that loop's node will do.
    Listed(BlockId),
    /// The block has been found by its text, so no fold may hide that.
    Found(BlockId),
}

/// Returns what the canvas should attend to, and a callback that selects a block and brings it into view.
#[hook]
pub(super) fn use_attention(app: &App, figure: &Rc<CfgFigure>) -> (Shared<Attention>, Callback<Visit>) {
    let last_figure = use_mut_ref(|| figure.clone());
    // Each visit is a new value, so that going to the selected block again also brings it back into view.
    let visited = use_state(|| None::<Shared<Target>>);
    // The block for whose sake a loop is being unfolded.
    let awaited = use_mut_ref(|| None::<Target>);
    let attention = use_memo((Shared(figure.clone()), (*visited).clone()), |(Shared(figure), visited)| {
        let old = last_figure.replace(figure.clone());
        let is_regrouped = old.folds.len() != figure.folds.len()
            || old.pass != figure.pass
            || old.caption.title != figure.caption.title
            || old.has_merged_chains != figure.has_merged_chains;
        match visited {
            Some(target) if Rc::ptr_eq(&old, figure) => Attention::Visited(Target::clone(target)),
            _ if is_regrouped => Attention::Regrouped(awaited.take().or_else(|| figure.toggled_fold(&old))),
            _ => Attention::Edited,
        }
    });
    let figure = figure.clone();
    let on_visit = app.on(move |document, visit| {
        let (Visit::Listed(block) | Visit::Found(block)) = visit;
        let Some(target) = figure.block_target(block) else { return };
        let around = figure.folds.iter().filter(|fold| fold.blocks.contains(&block));
        for fold in around.filter(|fold| matches!(visit, Visit::Found(_)) || fold.header != figure.blocks[block].id) {
            document.view.cfg.folded.retain(|header| *header != fold.header);
            awaited.replace(Some(target.clone()));
        }
        visited.set(Some(Shared(Rc::new(target.clone()))));
        document.select(Some(target));
    });
    (Shared(attention), on_visit)
}

//! The flags that set how views are shown, for `draw` and `bundle`.

use clap::Args;

use crate::document::Document;

#[derive(Args)]
pub(super) struct ViewFlags {
    /// Show pet's kills and loop-counter updates too
    #[arg(long)]
    bookkeeping: bool,

    #[command(flatten)]
    domain: super::domain_flags::DomainFlags,

    #[command(flatten)]
    run: super::run_flags::RunFlags,

    #[command(flatten)]
    graph: super::graph_flags::GraphFlags,
}

impl ViewFlags {
    pub fn apply(&self, document: &mut Document) {
        self.graph.apply(document);
        document.view.bookkeeping = self.bookkeeping;
        self.domain.apply(document);
        self.run.apply(document);
    }
}

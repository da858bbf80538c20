//! The flags that set how views are shown, for `draw` and `bundle`.

use clap::Args;

use crate::document::Document;

#[derive(Args)]
pub(super) struct ViewFlags {
    /// Which control-flow graph; by default the first
    #[arg(long, value_name = "NAME")]
    procedure: Option<String>,

    /// Show pet's kills and loop-counter updates too
    #[arg(long)]
    bookkeeping: bool,

    #[command(flatten)]
    domain: super::domain_flags::DomainFlags,

    #[command(flatten)]
    run: super::run_flags::RunFlags,
}

impl ViewFlags {
    pub fn apply(&self, document: &mut Document) {
        document.view.procedure = self.procedure.clone();
        document.view.bookkeeping = self.bookkeeping;
        self.domain.apply(document);
        self.run.apply(document);
    }
}

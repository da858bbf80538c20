//! The flags that choose a control-flow graph, and those that say what `draw` and `bundle` show of it.

use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use crate::analysis::passes::Version;
use crate::cfg::ssa::SsaForm;
use crate::document::Document;
use crate::views::cfg::settings::Lens;

/// Returns a parser for an enum that knows nothing of the command line, with which `--help` lists its values.
pub(super) fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|word| word.parse::<T>())
}

#[derive(Args)]
pub(super) struct VersionFlags {
    /// Only the procedure of this name; a picture shows the first by default
    #[arg(long, value_name = "NAME")]
    procedure: Option<String>,

    /// Each procedure as it was after this one of its passes, counting from 0
    #[arg(long, value_name = "K")]
    pass: Option<usize>,
}

impl VersionFlags {
    pub fn version(&self) -> Version {
        Version { procedure: self.procedure.clone(), pass: self.pass }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Control flow")]
pub(super) struct GraphFlags {
    #[command(flatten)]
    version: VersionFlags,

    /// What to show of the procedure
    #[arg(long, value_parser = one_of::<Lens>(), default_value = "graph")]
    show: Lens,

    /// Stop after so many rounds of the solver, or placing so many φ-functions
    #[arg(long, value_name = "K")]
    round: Option<usize>,

    /// Which φ-functions the SSA form has
    #[arg(long, value_parser = one_of::<SsaForm>(), default_value = "pruned")]
    form: SsaForm,

    /// Give the sets of a data-flow analysis as a table
    #[arg(long)]
    table: bool,

    /// Draw the live range and the definition-use chains of this variable
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,

    /// Mark what the pass has changed
    #[arg(long, requires = "pass")]
    changes: bool,

    /// Mark the differences from this pass
    #[arg(long, value_name = "K")]
    against_pass: Option<usize>,

    /// Mark the differences from this procedure
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
}

impl GraphFlags {
    pub fn apply(&self, document: &mut Document) {
        let (view, Version { procedure, pass }) = (&mut document.view, self.version.version());
        let against = Version { procedure: self.against.clone().or(procedure.clone()), pass: self.against_pass };
        view.cfg.against = (self.against.is_some() || self.against_pass.is_some()).then_some(against);
        (view.procedure, view.cfg.pass, view.cfg.hides_changes) = (procedure, pass, pass.is_some() && !self.changes);
        (view.cfg.lens, view.cfg.round, view.cfg.form) = (self.show, self.round, self.form);
        (view.cfg.shows_table, view.cfg.variable) = (self.table, self.variable.clone());
    }
}

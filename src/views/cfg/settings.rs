//! The choices that a user makes about the control-flow picture. They are stored in the document, and so in links.

use serde::{Deserialize, Serialize};

use crate::analysis::passes::Version;
use crate::cfg::dataflow::FlowAnalysis;
use crate::cfg::ssa::SsaForm;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CfgSettings {
    /// The loops that are drawn as a single node, each given by the id of its header.
    pub folded: Vec<String>,
    /// Whether blocks that always follow each other are drawn as one node.
    pub merge_chains: bool,
    /// Whether to leave out the positions, metadata and probabilities at the ends of lines, which are otherwise dimmed.
    pub hide_positions: bool,
    /// Whether all lines are wrapped, as they always are in a graph with statements of a scop.
    pub is_narrow: bool,
    pub lens: Lens,
    /// How many rounds of the solver, or steps of the placement of φ-functions, are done. `None` shows the result.
    pub round: Option<usize>,
    pub form: SsaForm,
    /// Whether the sets of a data-flow analysis are given as a table. An exported picture is then that table.
    pub shows_table: bool,
    /// The variable whose live range and chains are drawn.
    pub variable: Option<String>,
    /// A position in the procedure's timeline.
    pub pass: Option<usize>,
    /// The graph to compare with. By default it is that of the pass before.
    pub against: Option<Version>,
    pub hides_changes: bool,
}

/// What is shown of a procedure. Flags, attributes and stored documents spell these in lower case, with hyphens.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Lens {
    #[default]
    Graph,
    Dominators,
    PostDominators,
    Live,
    Reaching,
    Available,
    Constants,
    Ssa,
}

impl Lens {
    pub const ALL: &[Lens] = <Lens as strum::VariantArray>::VARIANTS;

    pub fn analysis(self) -> Option<FlowAnalysis> {
        match self {
            Lens::Live => Some(FlowAnalysis::Live),
            Lens::Reaching => Some(FlowAnalysis::Reaching),
            Lens::Available => Some(FlowAnalysis::Available),
            Lens::Constants => Some(FlowAnalysis::Constants),
            Lens::Graph | Lens::Dominators | Lens::PostDominators | Lens::Ssa => None,
        }
    }

    pub fn is_tree(self) -> bool {
        matches!(self, Lens::Dominators | Lens::PostDominators)
    }

    /// Whether it needs to know what the instructions do.
    pub fn needs_code(self) -> bool {
        self != Lens::Graph && !self.is_tree()
    }

    pub fn title(self) -> &'static str {
        match self {
            _ if let Some(analysis) = self.analysis() => crate::explain::dataflow::title(analysis),
            Lens::Dominators => "Dominator tree",
            Lens::PostDominators => "Post-dominator tree",
            Lens::Ssa => "SSA form",
            _ => "Control flow",
        }
    }
}

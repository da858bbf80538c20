//! Where φ-functions go.
//!
//! Where the dominance of an assignment ends, its value meets others, so each block of its dominance frontier needs a φ. That φ
//! is an assignment too, and its own frontier follows:
//!
//! ```text
//!   B1: x = 0      B3 assigns x, and its frontier is B4, which gets a φ.
//!   B2: loop head  B4 now assigns x, and its frontier is B2, which gets one too.
//!   B3: if … x = 1
//!   B4: goto B2
//! ```

use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};

use crate::budget;
use crate::cfg::analysis::CfgAnalysis;
use crate::cfg::code::{Code, VariableId, VariableKind};
use crate::cfg::dataflow::{Fact, live_variables};
use crate::cfg::graph::Cfg;
use crate::cfg::ids::BlockId;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SsaForm {
    Minimal,
    /// Only the φ-functions whose variable is live.
    #[default]
    Pruned,
}

/// One step of the placement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PhiPlacement {
    pub variable: VariableId,
    pub block: BlockId,
    /// The block whose frontier this one lies in.
    pub cause: BlockId,
    /// The cause has no assignment of its own, but was itself found to need a φ.
    pub is_iterated: bool,
    /// Whether the variable is live on entry to the block.
    pub is_live: bool,
}

impl PhiPlacement {
    pub fn is_in(&self, form: SsaForm) -> bool {
        self.is_live || form == SsaForm::Minimal
    }
}

/// Returns the φ-functions of the minimal form, variable by variable, in the order in which they are found.
pub(crate) fn place_phis(cfg: &Cfg, graph: &CfgAnalysis, code: &Code) -> presburger::Result<Vec<PhiPlacement>> {
    let is_mutable = &|variable| code.kind(variable) != VariableKind::Temporary;
    let (frontiers, liveness) = (graph.dominance_frontiers()?, live_variables(cfg, graph, code, is_mutable)?);
    let mut assigning: IndexVec<VariableId, Vec<BlockId>> = index_vec![Vec::new(); code.variables().len()];
    for &block in liveness.order.iter().rev() {
        code.blocks[block].targets().for_each(|target| assigning[target.variable].push(block));
    }
    // These hold the variable for which each block was last marked, so that they need no clearing.
    let mut has_phi: IndexVec<BlockId, Option<VariableId>> = index_vec![None; cfg.blocks.len()];
    let mut is_listed = has_phi.clone();
    let mut placements = Vec::new();
    for (variable, worklist) in assigning.iter_mut_enumerated().filter(|(variable, _)| is_mutable(*variable)) {
        worklist.retain(|&block| is_listed[block].replace(variable) != Some(variable));
        let (own, fact) = (worklist.len(), liveness.facts.id(&Fact::Variable(variable)));
        let mut done = 0;
        while let Some(&cause) = worklist.get(done) {
            done += 1;
            budget::spend(10 * frontiers[cause].len())?;
            for &block in &frontiers[cause] {
                if has_phi[block].replace(variable) != Some(variable) {
                    let is_live = fact.is_some_and(|fact| liveness.sets(block)[0].binary_search(&fact).is_ok());
                    placements.push(PhiPlacement { variable, block, cause, is_iterated: done > own, is_live });
                }
                worklist.extend((is_listed[block].replace(variable) != Some(variable)).then_some(block));
            }
        }
    }
    Ok(placements)
}

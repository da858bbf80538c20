//! The life of the variable that the user has clicked.

use serde::{Deserialize, Serialize};

use crate::analysis::dataflow::{STEPS, code};
use crate::analysis::passes::{Version, drawn_version};
use crate::analysis::procedures::analyse;
use crate::budget;
use crate::cfg::code::{Code, VariableId, VariableKind};
use crate::cfg::dataflow::{Chain, LiveRange, Site, chains, live_range};
use crate::cfg::text::{demangled, short_name, shortened, split_off_remark};
use crate::cfg::{BlockId, Cfg};
use crate::session::{Lane, Query, Result, Session};

/// Asks about the variable that is spelt `name`. Of several that are, the one in the selected block is meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VariableFacts {
    pub version: Version,
    pub name: String,
    pub selected: Option<BlockId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VariableLife {
    pub name: String,
    pub range: LiveRange,
    pub chains: Vec<Chain>,
    /// The name of the block and the text of the line, for each site of the chains, in order.
    pub excerpts: Vec<(Site, String, String)>,
}

impl Query for VariableFacts {
    /// It is `None` if the name is no variable of the analysis.
    type Answer = Option<VariableLife>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Option<VariableLife>> {
        let cfg = drawn_version(session, &self.version)?;
        let (Ok(code), graph) = (code(session, &cfg), analyse(session, &cfg)?) else { return Ok(None) };
        let Some(variable) = self.variable(&code) else { return Ok(None) };
        let chains = budget::fresh(STEPS, || chains(&cfg, &graph, &code, variable))?;
        let range = budget::fresh(STEPS, || live_range(&cfg, &graph, &code, variable))?;
        let mut sites =
            Vec::from_iter(chains.iter().flat_map(|chain| chain.definition.iter().chain(&chain.uses).copied()));
        sites.sort();
        sites.dedup();
        let excerpts = sites.into_iter().map(|site| excerpt(&cfg, site)).collect();
        Ok(Some(VariableLife { name: code.written_name(variable).into(), range, chains, excerpts }))
    }
}

impl VariableFacts {
    /// A slot is meant rather than its address.
    fn variable(&self, code: &Code) -> Option<VariableId> {
        let operations =
            self.selected.and_then(|block| code.blocks.get(block)).into_iter().flat_map(|block| &block.operations);
        let near =
            Vec::from_iter(operations.flat_map(|it| it.uses.iter().chain(&it.target)).map(|mention| mention.variable));
        let named =
            code.variables().rev().filter(|&it| code.written_name(it) == self.name || code.name(it) == self.name);
        named.max_by_key(|variable| (code.kind(*variable) == VariableKind::Slot, near.contains(variable)))
    }
}

fn excerpt(cfg: &Cfg, site: Site) -> (Site, String, String) {
    const LONGEST: usize = 60;
    let block = &cfg.blocks[site.block];
    (site, short_name(block), shortened(&demangled(split_off_remark(block.lines[site.line].trim()).0), LONGEST))
}

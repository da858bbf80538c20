//! The choices that a user makes about the control-flow picture. They are stored in the document, and so in links.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CfgSettings {
    /// The loops that are drawn as a single node, each given by the id of its header.
    pub folded: Vec<String>,
    /// Whether blocks that always follow each other are drawn as one node.
    pub merge_chains: bool,
    /// Whether to leave out Infer's `[line 3, column 5]`, which is otherwise dimmed.
    pub hide_positions: bool,
    /// Whether all lines are wrapped, as they always are in a graph with statements of a scop.
    pub is_narrow: bool,
}

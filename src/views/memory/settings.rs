//! What a document stores of the memory view.

use serde::{Deserialize, Serialize};

use super::figure::Shading;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct MemorySettings {
    pub shading: Shading,
}

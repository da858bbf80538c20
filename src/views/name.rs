//! The names of the views.

use serde::{Deserialize, Serialize};

/// Flags, attributes and stored documents spell these in lower case.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum ViewName {
    Source,
    Domain,
    Schedule,
    Cfg,
    Dependences,
    Memory,
    Code,
    Cache,
}

impl ViewName {
    pub const ALL: &[ViewName] = <ViewName as strum::VariantArray>::VARIANTS;

    /// Tells whether the view draws or runs single instances, and so needs large constants to be scaled down.
    pub fn shows_instances(self) -> bool {
        matches!(self, ViewName::Domain | ViewName::Memory)
    }
}

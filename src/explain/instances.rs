//! Counts and groups of instances in words.

use super::words::{self, with_commas};
use crate::analysis::counts::{InstanceCount, InstanceGroup};

/// Returns `36×`, or `≤ 36×` where data decide.
pub(crate) fn count(count: &InstanceCount) -> String {
    match count {
        InstanceCount::Exactly(count) => format!("{}×", with_commas(&count.to_string())),
        InstanceCount::AtMost(count) => format!("≤ {}×", with_commas(&count.to_string())),
        InstanceCount::Infinite => "∞×".to_owned(),
        InstanceCount::DataDependent => "may run".to_owned(),
        InstanceCount::Unknown => "?×".to_owned(),
    }
}

/// Returns `S(3, 2)` for one instance, and `8 instances of S` for several.
pub(crate) fn group(group: &InstanceGroup) -> String {
    match group {
        InstanceGroup::None => words::instances(0.0),
        InstanceGroup::One { statement, point } => words::instance(statement, point),
        InstanceGroup::Several { count, statements } => {
            format!("{} of {}", words::instances(*count), words::listed(statements))
        }
    }
}

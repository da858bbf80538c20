//! Counts and groups of instances in words.

use super::words::{self, with_commas};
use crate::analysis::counts::{InstanceCount, InstanceGroup};
use crate::analysis::formulas::{Case, Work};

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

/// Returns `n(n + 1)/2 if n ≤ m; m(2n − m + 1)/2 if n > m`.
pub(crate) fn cases(cases: &[Case], is_at_most: bool) -> String {
    let case = |Case { formula, condition, .. }: &Case| match condition.is_empty() {
        true => formula.clone(),
        false => format!("{formula} if {condition}"),
    };
    let all = if cases.is_empty() { "0".into() } else { Vec::from_iter(cases.iter().map(case)).join("; ") };
    if is_at_most { format!("at most {all}") } else { all }
}

/// Returns one case for the outline, where a long formula gives way to its leading terms.
pub(crate) fn brief(case: &Case, is_at_most: bool) -> String {
    const LONGEST: usize = 40;
    let whole = cases(std::slice::from_ref(case), is_at_most);
    if whole.chars().count() <= LONGEST { whole } else { work(&Work { leading: case.leading.clone(), is_at_most }) }
}

pub(crate) fn work(Work { leading, is_at_most }: &Work) -> String {
    format!("{}≈ {leading}", if *is_at_most { "at most " } else { "" })
}

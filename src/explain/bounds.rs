//! An access outside its array, in words.

use itertools::Itertools;

use crate::scop::OverrunExample;

/// Returns a sentence such as "`A[9]` is outside `A`, whose size is 9: S touches it at i = 8".
pub(crate) fn overrun(example: &OverrunExample) -> String {
    let OverrunExample { statement, array, element, sizes, iterators, parameters, .. } = example;
    let size = if sizes.iter().any(Option::is_some) {
        let sizes = sizes.iter().map(|size| size.as_ref().map_or("?".to_owned(), ToString::to_string)).join(" × ");
        format!(", whose size is {sizes}")
    } else {
        String::new()
    };
    let values = iterators.iter().chain(parameters).map(|(name, value)| format!("{name} = {value}")).join(", ");
    let at = if values.is_empty() { "" } else { " at " };
    let verb = if example.is_certain { "touches" } else { "may touch" };
    format!("`{element}` is outside `{array}`{size}: {statement} {verb} it{at}{values}")
}

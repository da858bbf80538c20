//! Names of parameters, spaces and dimensions.

/// The name of a parameter or a dimension. It is made from a string with `.into()`, and is cheap to clone.
pub type Name = std::sync::Arc<str>;

/// Appends those of `more` that `names` does not have yet.
pub(crate) fn add_names(names: &mut Vec<Name>, more: &[Name]) {
    for name in more {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
}

//! Static single assignment form, by the method of Cytron et al., "Efficiently computing static single assignment form
//! and the control dependence graph" (1991): first [`placement`] of the φ-functions, then [`renaming`].

mod placement;
mod renaming;
#[cfg(test)]
mod tests;

pub(crate) use placement::{PhiPlacement, SsaForm, place_phis};
pub(crate) use renaming::{RenamedBlock, rename};

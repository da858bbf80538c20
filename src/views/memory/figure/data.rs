//! Everything that the worker computes for the memory view.

use serde::{Deserialize, Serialize};

use super::grid::Grid;

/// What the background colour of the cells shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Shading {
    #[default]
    Plain,
    /// How often each element is accessed in the whole run.
    Heat,
    /// What the cache holds during playback.
    Cache,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MemoryFigure {
    pub grids: Vec<Grid>,
    pub shading: Shading,
    /// A sentence that says what the marks stand for. It is empty if there are no marks.
    pub caption: String,
    /// During playback, about how many letters the longest caption of the run has.
    pub longest_caption: usize,
}

impl MemoryFigure {
    /// Returns a text that changes whenever the arrays get other names or sizes. The user's zoom is then undone.
    pub fn fit_key(&self) -> String {
        self.grids.iter().map(|grid| format!("{} {};", grid.name, grid.size)).collect()
    }
}

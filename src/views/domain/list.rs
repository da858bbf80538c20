//! Decides what the page's list of dependences shows.

use itertools::Itertools;

use super::compute::ListedDependence;
use super::settings::ArrowSettings;

const MOST_ROWS: usize = 300;

pub(crate) struct DependenceRows<'a> {
    /// The arrays to offer as a filter. The chosen one is always among them, so that it can be seen and undone.
    pub arrays: Vec<String>,
    pub rows: Vec<&'a ListedDependence>,
    pub remark: Option<Remark>,
}

/// Why the list is empty or incomplete.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Remark {
    NoKindChosen,
    NoDependences,
    MoreRows(usize),
}

impl DependenceRows<'_> {
    pub fn new<'a>(list: &'a [ListedDependence], settings: &ArrowSettings) -> DependenceRows<'a> {
        let arrays = list.iter().map(|listed| &listed.array).chain(&settings.array).unique().cloned().collect();
        let passes = |listed: &&ListedDependence| settings.array.as_ref().is_none_or(|name| *name == listed.array);
        let mut rows = list.iter().filter(passes).collect_vec();
        let remark = match rows.len() {
            _ if settings.kinds.is_empty() => Some(Remark::NoKindChosen),
            0 => Some(Remark::NoDependences),
            1..=MOST_ROWS => None,
            count => Some(Remark::MoreRows(count - MOST_ROWS)),
        };
        rows.truncate(MOST_ROWS);
        DependenceRows { arrays, rows, remark }
    }
}

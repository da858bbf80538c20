//! One name for each statement.

use std::collections::{HashMap, HashSet};

use crate::poly::{Set, Tuple};

/// isl tells `S[i]` from `S[i, j]`. Here a statement is known by its name, so the second becomes `S_2d`.
#[derive(Default)]
pub(super) struct DistinctNames {
    by_written_name: HashMap<String, Vec<(Tuple, String)>>,
    taken: HashSet<String>,
    /// Each new name with the one that it replaces.
    pub renamed: Vec<(String, String)>,
}

impl DistinctNames {
    pub fn tuple(&mut self, tuple: &Tuple) -> Tuple {
        let known = self.by_written_name.entry(tuple.name().into()).or_default();
        let position = known.iter().position(|(shape, _)| shape == tuple).unwrap_or_else(|| {
            let mut name = tuple.name().to_owned();
            for attempt in 1.. {
                if self.taken.insert(name.clone()) {
                    break;
                }
                let number = if attempt > 1 { self.taken.len() + attempt } else { 0 };
                name = format!(
                    "{}_{}d{}",
                    tuple.name(),
                    tuple.dims(),
                    if number > 0 { number.to_string() } else { String::new() }
                );
            }
            if name != tuple.name() {
                self.renamed.push((name.clone(), tuple.name().into()));
            }
            known.push((tuple.clone(), name));
            known.len() - 1
        });
        tuple.clone().named(&known[position].1)
    }

    pub fn set(&mut self, set: &Set) -> Set {
        set.with_tuple(self.tuple(set.tuple()))
    }
}

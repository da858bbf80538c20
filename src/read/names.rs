//! Makes the names of statements and of procedures unique, because the rest of the application identifies them by name.

use presburger::{Set, Space};
use rustc_hash::{FxHashMap, FxHashSet};

/// Renames tuples that share a name but differ in shape. For isl, `S[i]` and `S[i, j]` are different statements; here
/// the second to appear becomes `S_2d`.
#[derive(Default)]
pub(super) struct DistinctNames {
    by_written_name: FxHashMap<String, Vec<(Space, String)>>,
    taken: FxHashSet<String>,
    /// Pairs of a new name and the written name that it replaces.
    pub renamed: Vec<(String, String)>,
}

impl DistinctNames {
    pub fn tuple(&mut self, tuple: &Space) -> Space {
        let known = self.by_written_name.entry(tuple.name().into()).or_default();
        let position = known.iter().position(|(shape, _)| shape == tuple).unwrap_or_else(|| {
            let mut name = tuple.name().to_owned();
            let mut attempts = 0;
            while !self.taken.insert(name.clone()) {
                attempts += 1;
                name = format!("{}_{}d", tuple.name(), tuple.dims());
                if attempts > 1 {
                    name += &(self.taken.len() + attempts).to_string();
                }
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
        set.with_space(self.tuple(set.space()))
    }
}

/// Numbers procedures that share a name, so that the second `f` becomes `f (2)`.
pub(super) fn number_overloads(mut names: Vec<&mut String>) {
    let written: FxHashSet<String> = names.iter().map(|name| name.to_string()).collect();
    let mut last_numbers: FxHashMap<String, usize> = FxHashMap::default();
    for name in &mut names {
        let own = name.to_string();
        let number = last_numbers.entry(own.clone()).or_default();
        *number += 1;
        while *number > 1 {
            **name = format!("{own} ({number})");
            if !written.contains(*name) {
                break;
            }
            *number += 1;
        }
    }
}

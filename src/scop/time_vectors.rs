//! The order of all instances as plain time vectors. Tests use it as the definition against which they check other
//! code.

use presburger::{Aff, Int, Map, Result, Space};
use rustc_hash::FxHashMap;

use super::tree::padded;
use super::{Scop, Statement};

impl Scop {
    /// Returns, for each statement, the map from its instances to time vectors of one common length. Instances run in
    /// the lexicographic order of these vectors. Without a schedule the statements run one after another, each in the
    /// lexicographic order of its iterators.
    pub fn times(&self) -> Result<Vec<Map>> {
        let partial: Vec<Map> = match &self.schedule {
            Some(tree) => tree.placements()?.into_iter().map(|placement| placement.times).collect(),
            None => self.listed_times()?,
        };
        let length = partial.iter().map(|times| times.output().dims()).max().unwrap_or(0);
        let positions: FxHashMap<&str, usize> =
            self.statements.iter().map(|statement| statement.name.as_str()).zip(0..).collect();
        let never = |statement: &Statement| Map::empty(statement.domain.space().clone(), Space::anonymous(length));
        let mut by_statement: Vec<Map> = self.statements.iter().map(never).collect();
        for times in &partial {
            let known = positions.get(times.input().name()).map(|&position| &mut by_statement[position]);
            if let Some(known) = known.filter(|known| known.input() == times.input()) {
                *known = known.union(&padded(times, length)?)?;
            }
        }
        Ok(by_statement)
    }

    fn listed_times(&self) -> Result<Vec<Map>> {
        let times = self.statements.iter().enumerate().map(|(position, statement)| {
            let iterators = (0..statement.domain.dims()).map(Aff::dim);
            let time: Vec<Aff> = std::iter::once(Aff::constant(Int::from(position))).chain(iterators).collect();
            Map::from_affs(&statement.domain, Space::anonymous(time.len()), &time)
        });
        times.collect()
    }
}

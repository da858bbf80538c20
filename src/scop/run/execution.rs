//! A run at particular parameter values: its steps, and the state at each of them.

use index_vec::IndexVec;
use presburger::{Aff, Bindings, Constraint, Int, Ranking, Result, Scan, Segment, Set, Space};

use crate::scop::StmtId;

/// Some instances of one statement whose key is one list of affine expressions of the iterators.
pub(super) struct Case {
    pub statement: StmtId,
    /// If an instance runs several times, the entries of its time follow as further dimensions.
    pub instances: Set,
    pub key: Vec<Aff>,
}

/// A finite sequence of steps, which are numbered from 0.
pub(crate) struct Run {
    pub(super) spaces: IndexVec<StmtId, Space>,
    pub(super) cases: Vec<Case>,
    /// The number of entries at the start of a key that are the time.
    pub(super) time_dims: usize,
    pub(super) steps: Ranking,
}

/// The state of a run during one step.
pub(crate) struct Moment {
    /// For each statement, the instances of the earlier steps.
    pub done: IndexVec<StmtId, Set>,
    /// For each statement, the instances of this step.
    pub current: IndexVec<StmtId, Set>,
}

impl Run {
    /// Returns the number of steps, or `u64::MAX` if there are too many to count in 64 bits.
    pub fn len(&self) -> u64 {
        self.steps.count().to_i64().map_or(u64::MAX, i64::unsigned_abs)
    }

    /// Lists the instances in order. This must not be called on a parallel run, whose keys do not identify instances.
    pub fn instances(&self) -> Result<Instances> {
        let dims = self.spaces.iter().map(Space::dims).collect();
        Ok(Instances { keys: self.steps.scan()?, time_dims: self.time_dims, dims })
    }

    /// Returns the step in which an instance runs, or `None` if it is not part of this run.
    pub fn rank(&self, statement: StmtId, point: &[i64]) -> Result<Option<u64>> {
        let (point, no_values) = (Vec::from_iter(point.iter().map(|&value| Int::from(value))), Bindings::new());
        for case in self.cases.iter().filter(|case| case.statement == statement && case.instances.dims() == point.len())
        {
            if case.instances.contains(&point, &no_values)? {
                let key = case
                    .key
                    .iter()
                    .map(|value| value.try_evaluate(&point, &no_values))
                    .collect::<Result<Vec<Int>>>()?;
                return Ok(self.steps.rank(&key)?.to_i64().map(i64::unsigned_abs));
            }
        }
        Ok(None)
    }

    /// Returns the state during `step`. After the last step, all instances are done.
    pub fn moment(&self, step: u64) -> Result<Moment> {
        let now = self.steps.nth(&step.into())?.map(|key| Vec::from_iter(key.into_iter().map(Aff::constant)));
        let done = self.instances_where(&|key| match &now {
            Some(now) => Constraint::lex_less(key, now),
            None => vec![Vec::new()],
        })?;
        let current = self.instances_where(&|key| {
            let is_now =
                |now: &Vec<Aff>| key.iter().zip(now).map(|(entry, now)| Constraint::equal(entry, now)).collect();
            now.iter().map(is_now).collect()
        })?;
        Ok(Moment { done, current })
    }

    /// Returns the instances of each statement whose key meets `condition`, which gives a disjunction of conjunctions.
    fn instances_where(&self, condition: &dyn Fn(&[Aff]) -> Vec<Vec<Constraint>>) -> Result<IndexVec<StmtId, Set>> {
        let fails = |constraint: &Constraint| constraint.holds(&[], &Bindings::new()) == Some(false);
        let mut sets: IndexVec<StmtId, Set> = self.spaces.iter().cloned().map(Set::empty).collect();
        for case in &self.cases {
            let mut options = condition(&case.key);
            options.retain(|option| !option.iter().any(fails));
            let (mut instances, space) = (case.instances.constrain_any(&options)?, &self.spaces[case.statement]);
            if instances.dims() > space.dims() {
                instances = instances.project_to(space.clone(), &Vec::from_iter(0..space.dims()))?;
            }
            sets[case.statement] = sets[case.statement].union(&instances)?;
        }
        Ok(sets)
    }
}

/// The instances of a sequential run, listed in order.
pub(crate) struct Instances {
    keys: Scan,
    time_dims: usize,
    dims: IndexVec<StmtId, usize>,
}

impl Instances {
    /// Returns the statement and the iterators of the next instance.
    pub fn next_instance(&mut self) -> Result<Option<(StmtId, &[i64])>> {
        Ok(self.keys.next_i64()?.map(|key| {
            let statement = StmtId::new(key[self.time_dims] as usize);
            (statement, &key[self.time_dims + 1..][..self.dims[statement]])
        }))
    }

    /// Returns the next instances, at most `most`, that are of one statement and evenly spaced.
    pub fn next_segment(&mut self, most: u64) -> Result<Option<(StmtId, Segment<'_>)>> {
        Ok(self.keys.next_segment(most)?.map(|Segment { first, step, length }| {
            let statement = StmtId::new(first[self.time_dims] as usize);
            let iterators = self.time_dims + 1..self.time_dims + 1 + self.dims[statement];
            (statement, Segment { first: &first[iterators.clone()], step: &step[iterators], length })
        }))
    }
}

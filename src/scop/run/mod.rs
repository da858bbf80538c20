//! The execution of a scop at given parameter values, step by step.
//!
//! Each instance has a key, and steps are the keys in lexicographic order. A key is the instance's time followed by
//! its statement and its iterators, which settle ties. In a parallel run it is only the time, with zero for each
//! parallel loop, so that one step holds all the instances that may run at once.

#[cfg(test)]
mod tests;

use index_vec::{IndexSlice, IndexVec};
use presburger::{Aff, Bindings, Constraint, Int, Map, Piece, Ranking, Result, Scan, Set, Space};

use super::{LoopId, Scop, Statement, StmtId, Tree};

/// Instances of one statement, with their time or their key as expressions in the iterators.
struct Case {
    statement: StmtId,
    instances: Set,
    key: Vec<Aff>,
}

/// The schedule in closed form, for all parameter values.
pub(crate) struct Timetable {
    tuples: IndexVec<StmtId, Space>,
    /// Each with the path of its leaf in the schedule tree.
    cases: Vec<(Case, Vec<usize>)>,
    time_dims: usize,
}

impl Timetable {
    /// Without a schedule, the statements run as listed.
    pub fn new(scop: &Scop) -> Result<Timetable> {
        let mut cases = Vec::new();
        match &scop.schedule {
            None => cases.extend(scop.statements.iter_enumerated().map(|(statement, Statement { domain, .. })| {
                (Case { statement, instances: domain.clone(), key: Vec::new() }, Vec::new())
            })),
            Some(tree) => {
                for placement in tree.placements()? {
                    let is_placed = |statement: &Statement| statement.domain.space() == placement.times.input();
                    let Some(statement) = scop.statements.position(is_placed) else { continue };
                    let times = placement.times.intersect_domain(&scop.statements[statement].domain)?;
                    for Piece { domain: instances, value: key } in times.lexmin_pw_multi_aff()?.into_pieces() {
                        cases.push((Case { statement, instances, key }, placement.leaf.clone()));
                    }
                }
            }
        }
        let time_dims = cases.iter().map(|(case, _)| case.key.len()).max().unwrap_or(0);
        cases.iter_mut().for_each(|(case, _)| case.key.resize(time_dims, Aff::default()));
        let tuples = scop.statements.iter().map(|statement| statement.domain.space().clone()).collect();
        Ok(Timetable { tuples, cases, time_dims })
    }

    /// One instance a step, of the statements that are `shown`. `None` if there are infinitely many.
    pub fn run(&self, values: &Bindings, shown: &IndexSlice<StmtId, [bool]>) -> Result<Option<Run>> {
        let depth = self.tuples.iter().map(Space::dims).max().unwrap_or(0);
        let cases = self.bind(values, shown, &|Case { statement, instances, key }, _| {
            key.push(Aff::constant(statement.index()));
            key.extend((0..depth).map(|dim| if dim < instances.dims() { Aff::dim(dim) } else { Aff::default() }));
        })?;
        let first_iterator = self.time_dims + 1;
        let keys_of = |Case { instances, key, .. }: &Case| {
            let definition = |(position, value): (usize, &Aff)| {
                Constraint::equal(&Aff::dim(position), &value.shift_dims(first_iterator))
            };
            let definitions: Vec<Constraint> = key.iter().enumerate().map(definition).collect();
            instances.embed_at(Space::anonymous(key.len()), first_iterator).constrain(&definitions)
        };
        let keys = cases.iter().map(keys_of).collect::<Result<Vec<Set>>>()?;
        self.with_steps(cases, &keys)
    }

    /// As [`Timetable::run`], but the `loops` of `tree` run all their iterations in
    /// lock step.
    pub fn parallel_run(
        &self,
        values: &Bindings,
        shown: &IndexSlice<StmtId, [bool]>,
        tree: &Tree,
        loops: &[LoopId],
    ) -> Result<Option<Run>> {
        let cases = self.bind(values, shown, &|case, leaf| {
            let mut first_entry = 0;
            for node in tree.ancestors(leaf) {
                for (entry, member) in (first_entry..).zip(node.members()) {
                    if loops.contains(&member.id) {
                        case.key[entry] = Aff::default();
                    }
                }
                first_entry += node.time_entries();
            }
        })?;
        let tuple = Space::anonymous(self.time_dims);
        let mut fronts = Set::empty(tuple.clone());
        for case in &cases {
            fronts = fronts.union(&Map::from_affs(&case.instances, tuple.clone(), &case.key)?.range()?)?;
        }
        self.with_steps(cases, &[fronts])
    }

    fn bind(
        &self,
        values: &Bindings,
        shown: &IndexSlice<StmtId, [bool]>,
        time_to_key: &dyn Fn(&mut Case, &[usize]),
    ) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for (case, leaf) in self.cases.iter().filter(|(case, _)| shown[case.statement]) {
            let key = case.key.iter().map(|value| value.bind(values)).collect();
            let mut case = Case { statement: case.statement, instances: case.instances.bind(values)?, key };
            time_to_key(&mut case, leaf);
            cases.extend((!case.instances.is_empty()).then_some(case));
        }
        Ok(cases)
    }

    fn with_steps(&self, cases: Vec<Case>, keys: &[Set]) -> Result<Option<Run>> {
        let run = |steps| Run { tuples: self.tuples.clone(), cases, time_dims: self.time_dims, steps };
        match Ranking::new(keys) {
            Err(presburger::Error::Unbounded) => Ok(None),
            steps => Ok(Some(run(steps?))),
        }
    }
}

/// Steps are numbered from 0.
pub(crate) struct Run {
    tuples: IndexVec<StmtId, Space>,
    cases: Vec<Case>,
    time_dims: usize,
    steps: Ranking,
}

/// The state of a run during one step, with a set of instances for each statement.
pub(crate) struct Moment {
    pub done: IndexVec<StmtId, Set>,
    pub current: IndexVec<StmtId, Set>,
}

impl Run {
    /// The number of steps, or `u64::MAX` if there are more.
    pub fn len(&self) -> u64 {
        self.steps.count().to_i64().map_or(u64::MAX, i64::unsigned_abs)
    }

    /// The instances in order. Not for a parallel run.
    pub fn instances(&self) -> Result<Instances> {
        let dims = self.tuples.iter().map(Space::dims).collect();
        Ok(Instances { keys: self.steps.scan()?, time_dims: self.time_dims, dims })
    }

    /// The step in which an instance runs; `None` if it is none of this run's.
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

    /// After the last step, all instances are done.
    pub fn moment(&self, step: u64) -> Result<Moment> {
        let now = self.steps.nth(&step.into())?.map(|key| Vec::from_iter(key.into_iter().map(Aff::constant)));
        let done = self.instances_where(&|key| match &now {
            Some(now) => Constraint::lex_less(key, now),
            None => vec![Vec::new()],
        })?;
        let current = self.instances_where(&|key| {
            let is_now = |now: &Vec<Aff>| key.iter().zip(now).map(|(own, now)| Constraint::equal(own, now)).collect();
            now.iter().map(is_now).collect()
        })?;
        Ok(Moment { done, current })
    }

    fn instances_where(&self, condition: &dyn Fn(&[Aff]) -> Vec<Vec<Constraint>>) -> Result<IndexVec<StmtId, Set>> {
        let fails = |constraint: &Constraint| constraint.holds(&[], &Bindings::new()) == Some(false);
        let mut sets: IndexVec<StmtId, Set> = self.tuples.iter().cloned().map(Set::empty).collect();
        for case in &self.cases {
            let mut options = condition(&case.key);
            options.retain(|option| !option.iter().any(fails));
            sets[case.statement] = sets[case.statement].union(&case.instances.constrain_any(&options)?)?;
        }
        Ok(sets)
    }
}

pub(crate) struct Instances {
    keys: Scan,
    time_dims: usize,
    dims: IndexVec<StmtId, usize>,
}

impl Instances {
    /// The statement and the iterators of the next instance.
    pub fn next_instance(&mut self) -> Result<Option<(StmtId, &[i64])>> {
        Ok(self.keys.next_i64()?.map(|key| {
            let statement = StmtId::new(key[self.time_dims] as usize);
            (statement, &key[self.time_dims + 1..][..self.dims[statement]])
        }))
    }
}

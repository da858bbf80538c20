//! The time of every instance as affine expressions, from which runs at particular parameter values are made.

use index_vec::{IndexSlice, IndexVec};
use presburger::{Aff, Bindings, Constraint, Error, Map, Piece, Ranking, Result, Set, Space};

use super::execution::{Case, Run};
use crate::scop::{Kind, LoopId, Scop, Statement, StmtId, Tree};

/// The time of every instance, for all parameter values.
pub(crate) struct Timetable {
    spaces: IndexVec<StmtId, Space>,
    /// Each case has its time as its key, and comes with the path of its leaf in the schedule tree.
    cases: Vec<(Case, Vec<usize>)>,
    /// The common length to which all times are padded.
    time_dims: usize,
}

impl Timetable {
    /// Computes the times from the scop's schedule. Without a schedule, the statements run one after another.
    pub fn new(scop: &Scop) -> Result<Timetable> {
        let mut cases = Vec::new();
        match &scop.schedule {
            None => cases.extend(scop.statements.iter_enumerated().map(|(statement, Statement { domain, .. })| {
                (Case { statement, instances: domain.clone(), key: Vec::new() }, Vec::new())
            })),
            Some(tree) => {
                let has_extension = tree.preorder().any(|(_, node)| matches!(node.kind, Kind::Extension(_)));
                for placement in tree.placements()? {
                    let is_placed = |statement: &Statement| statement.domain.space() == placement.times.input();
                    let Some(statement) = scop.statements.position(is_placed) else { continue };
                    let times = placement.times.intersect_domain(&scop.statements[statement].domain)?;
                    // An extension node may run one instance in every iteration of a loop.
                    if has_extension && !times.is_single_valued()? {
                        let (instances, key) =
                            (times.wrap().clone(), (times.input().dims()..times.wrap().dims()).map(Aff::dim).collect());
                        cases.push((Case { statement, instances, key }, placement.leaf));
                        continue;
                    }
                    for Piece { domain: instances, value: key } in times.lexmin_pw_multi_aff()?.into_pieces() {
                        cases.push((Case { statement, instances, key }, placement.leaf.clone()));
                    }
                }
            }
        }
        let time_dims = cases.iter().map(|(case, _)| case.key.len()).max().unwrap_or(0);
        cases.iter_mut().for_each(|(case, _)| case.key.resize(time_dims, Aff::default()));
        let spaces = scop.statements.iter().map(|statement| statement.domain.space().clone()).collect();
        Ok(Timetable { spaces, cases, time_dims })
    }

    /// Returns the run in which each step is one instance of the statements that are `shown`, or `None` if there are
    /// infinitely many instances.
    pub fn run(&self, values: &Bindings, shown: &IndexSlice<StmtId, [bool]>) -> Result<Option<Run>> {
        let depth = self.spaces.iter().map(Space::dims).max().unwrap_or(0);
        let cases = self.bind(values, shown, &|Case { statement, key, .. }, _| {
            key.push(Aff::constant(statement.index()));
            key.extend(
                (0..depth).map(|dim| if dim < self.spaces[*statement].dims() { Aff::dim(dim) } else { Aff::default() }),
            );
        })?;
        let first_iterator = self.time_dims + 1;
        let keys_of = |Case { statement, instances, key }: &Case| {
            if instances.dims() > self.spaces[*statement].dims() {
                return Map::from_affs(instances, Space::anonymous(key.len()), key)?.range();
            }
            let definition = |(position, value): (usize, &Aff)| {
                Constraint::equal(&Aff::dim(position), &value.shift_dims(first_iterator))
            };
            let definitions: Vec<Constraint> = key.iter().enumerate().map(definition).collect();
            instances.embed_at(Space::anonymous(key.len()), first_iterator).constrain(&definitions)
        };
        let keys = cases.iter().map(keys_of).collect::<Result<Vec<Set>>>()?;
        self.with_steps(cases, &keys)
    }

    /// Does the same as [`Timetable::run`], except that the `loops` of `tree` run all their iterations in lock step.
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
        let space = Space::anonymous(self.time_dims);
        let mut fronts = Set::empty(space.clone());
        for case in &cases {
            fronts = fronts.union(&Map::from_affs(&case.instances, space.clone(), &case.key)?.range()?)?;
        }
        self.with_steps(cases, &[fronts])
    }

    /// Returns the cases that have instances at the parameter `values`. `time_to_key` turns the time of each into its
    /// key, given the path of its leaf.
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

    /// Returns the run whose steps are the points of the disjoint sets `keys`, or `None` if there are infinitely many.
    fn with_steps(&self, cases: Vec<Case>, keys: &[Set]) -> Result<Option<Run>> {
        match Ranking::new(keys) {
            Err(Error::Unbounded) => Ok(None),
            steps => Ok(Some(Run { spaces: self.spaces.clone(), cases, time_dims: self.time_dims, steps: steps? })),
        }
    }
}

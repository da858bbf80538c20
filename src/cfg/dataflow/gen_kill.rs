//! The problems in which a block adds some facts (GEN) and removes others (KILL), whatever flows into it.
//!
//! In all three, what a block removes is the facts about the variables that it assigns. For `t = a + b; a = 0`:
//!
//! ```text
//!                            GEN            KILL
//!   live variables           a, b           t, a
//!   reaching definitions     both lines     all other assignments to t and a
//!   available expressions    nothing        a + b, and all others with t or a in them
//! ```

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Fact, FactId, FactTable, Facts, Site, set_of, union};
use super::solver::Problem;
use crate::budget;
use crate::cfg::code::{BlockCode, Code, Mention, Piece, Term, VariableId, VariableKind};
use crate::cfg::ids::BlockId;

type Choice<'a> = &'a dyn Fn(VariableId) -> bool;

#[derive(Default)]
pub(crate) struct GenKill {
    is_backward: bool,
    needs_all_paths: bool,
    facts: FactTable,
    at_start: Facts,
    generated: IndexVec<BlockId, Facts>,
    assigned: IndexVec<BlockId, FxHashSet<VariableId>>,
    /// What is added on the edge between two blocks.
    on_edges: FxHashMap<(BlockId, BlockId), Vec<FactId>>,
    /// The facts about each variable. It is filled when the first KILL set is asked for.
    facts_about: FxHashMap<VariableId, Vec<FactId>>,
}

/// Returns the variables that a block is certain to assign.
fn overwritten(block: &BlockCode) -> impl Iterator<Item = VariableId> {
    let certain = block.operations.iter().filter(|operation| !operation.is_conditional);
    let targets = certain.flat_map(|operation| &operation.target).chain(block.phis.iter().map(|phi| &phi.target));
    targets.map(|target| target.variable)
}

pub(crate) fn liveness(code: &Code, is_chosen: Choice) -> GenKill {
    let mut problem = GenKill { is_backward: true, ..GenKill::default() };
    for variable in code.variables().filter(|&variable| is_chosen(variable)) {
        problem.facts.intern(Fact::Variable(variable));
    }
    let fact = |mention: &Mention| problem.facts.id(&Fact::Variable(mention.variable));
    for (id, block) in code.blocks.iter_enumerated() {
        let mut assigned = FxHashSet::from_iter(block.phis.iter().map(|phi| phi.target.variable));
        let mut exposed = Vec::new();
        for operation in &block.operations {
            exposed.extend(operation.uses.iter().filter(|it| !assigned.contains(&it.variable)).filter_map(fact));
            assigned.extend(operation.target.iter().filter(|_| !operation.is_conditional).map(|it| it.variable));
        }
        for operand in block.phis.iter().flat_map(|phi| &phi.operands) {
            problem.on_edges.entry((operand.from, id)).or_default().extend(operand.variable.as_ref().and_then(fact));
        }
        problem.generated.push(set_of(exposed));
        problem.assigned.push(assigned);
    }
    problem
}

pub(super) fn reaching_definitions(code: &Code, is_chosen: Choice) -> GenKill {
    let mut problem = GenKill::default();
    for (id, block) in code.blocks.iter_enumerated() {
        let phis = block.phis.iter().map(|phi| (&phi.target, false));
        let others = block.operations.iter().filter_map(|it| Some((it.target.as_ref()?, it.is_conditional)));
        let mut surviving: FxHashMap<VariableId, Vec<FactId>> = FxHashMap::default();
        for (target, is_conditional) in phis.chain(others).filter(|(target, _)| is_chosen(target.variable)) {
            let definitions = surviving.entry(target.variable).or_default();
            definitions.retain(|_| is_conditional);
            let site = Site { block: id, line: target.line };
            definitions.push(problem.facts.intern(Fact::Definition(target.variable, Some(site))));
        }
        problem.generated.push(set_of(surviving.into_values().flatten()));
        problem.assigned.push(overwritten(block).collect());
    }
    problem
}

/// Returns the reaching definitions of one variable, among which its value at the start counts too.
pub(super) fn definitions_of(code: &Code, variable: VariableId) -> GenKill {
    let mut problem = reaching_definitions(code, &|other| other == variable);
    problem.at_start = set_of([problem.facts.intern(Fact::Definition(variable, None))]);
    problem
}

/// A compiler loads a variable into a new temporary for each use, so no expression of temporaries would ever be computed
/// twice. A temporary that still holds the value of its variable is therefore spelt as that variable.
pub(super) fn available_expressions(code: &Code) -> GenKill {
    let mut problem = GenKill { needs_all_paths: true, ..GenKill::default() };
    for block in &code.blocks {
        // The number of the operation that last assigned each variable, loaded each temporary, and computed each expression.
        let mut assigned_at: FxHashMap<VariableId, usize> = FxHashMap::default();
        let mut loads: FxHashMap<VariableId, (VariableId, usize)> = FxHashMap::default();
        let mut computed = Vec::new();
        for (time, operation) in block.operations.iter().enumerate() {
            let source = |temporary: VariableId| {
                let (variable, loaded) = loads.get(&temporary)?;
                assigned_at.get(variable).is_none_or(|assigned| assigned < loaded).then_some(*variable)
            };
            let spelt = |piece: &Piece| match *piece {
                Piece::Variable(variable) => Piece::Variable(source(variable).unwrap_or(variable)),
                Piece::Text(_) => piece.clone(),
            };
            for expression in &operation.expressions {
                computed.push((problem.facts.intern(Fact::Expression(expression.iter().map(spelt).collect())), time));
            }
            let Some(target) = operation.target.as_ref().map(|target| target.variable) else { continue };
            assigned_at.insert(target, time);
            if let [Term::Variable(variable)] = operation.value[..]
                && code.kind(target) == VariableKind::Temporary
                && code.kind(variable) != VariableKind::Temporary
            {
                loads.insert(target, (variable, time));
            }
        }
        let survives = |&(fact, time): &(FactId, usize)| {
            problem.facts[fact].variables().all(|variable| assigned_at.get(&variable).is_none_or(|last| *last < time))
        };
        problem.generated.push(set_of(computed.into_iter().filter(survives).map(|(fact, _)| fact)));
        problem.assigned.push(block.targets().map(|target| target.variable).collect());
    }
    problem
}

impl Problem for GenKill {
    fn is_backward(&self) -> bool {
        self.is_backward
    }

    fn needs_all_paths(&self) -> bool {
        self.needs_all_paths
    }

    fn at_start(&self) -> Facts {
        self.at_start.clone()
    }

    fn transfer(&mut self, block: BlockId, facts: &Facts) -> Facts {
        let survives = |fact: &FactId| !self.facts[*fact].variables().any(|it| self.assigned[block].contains(&it));
        union(facts.iter().copied().filter(survives), &self.generated[block])
    }

    fn along_edge(&mut self, from: BlockId, to: BlockId, facts: &Facts) -> Facts {
        let added = self.on_edges.get(&(from, to));
        added.map_or_else(|| facts.clone(), |added| set_of(facts.iter().chain(added).copied()))
    }

    /// By custom, KILL leaves out the definitions and expressions that are in GEN, but not the variables.
    fn generated_and_killed(&mut self, block: BlockId, _: &Facts) -> presburger::Result<[Facts; 2]> {
        if self.facts_about.is_empty() {
            for (id, fact) in self.facts.iter() {
                fact.variables().for_each(|variable| self.facts_about.entry(variable).or_default().push(id));
            }
        }
        let generated = self.generated[block].clone();
        let about = self.assigned[block].iter().filter_map(|variable| self.facts_about.get(variable)).flatten();
        let killed = set_of(about.copied().filter(|fact| self.is_backward || generated.binary_search(fact).is_err()));
        budget::spend(killed.len())?;
        Ok([generated, killed])
    }

    fn into_facts(self) -> FactTable {
        self.facts
    }
}

//! Constant propagation, as in Kildall, "A unified approach to global program optimization" (1973).
//!
//! A set holds facts such as `x=2`, and keeps one at a join only if every edge brings it. Unlike in the other problems, what
//! a block adds depends on what flows in: `y = x + 1` gives `y=3` after `x=2`, and nothing if `x` is unknown. So after one
//! branch with `x=2, y=3` and another with `x=3, y=2`, the sum `x + y` is unknown, although it is 5 on both paths.

use rustc_hash::FxHashMap;

use super::facts::{Fact, FactTable, Facts, set_of};
use super::solver::Problem;
use crate::cfg::code::{Code, VariableId, evaluate};
use crate::cfg::ids::BlockId;

type Values = FxHashMap<VariableId, i128>;

pub(super) struct Constants<'a> {
    code: &'a Code,
    /// The other variables are temporaries, whose values are followed only within a block.
    is_shown: &'a dyn Fn(VariableId) -> bool,
    facts: FactTable,
}

impl<'a> Constants<'a> {
    pub fn new(code: &'a Code, is_shown: &'a dyn Fn(VariableId) -> bool) -> Constants<'a> {
        Constants { code, is_shown, facts: FactTable::default() }
    }

    fn values(&self, facts: &Facts) -> Values {
        let value =
            |fact: &Fact| if let Fact::Constant(variable, value) = *fact { Some((variable, value)) } else { None };
        facts.iter().filter_map(|&fact| value(&self.facts[fact])).collect()
    }

    fn set(&mut self, values: Values) -> Facts {
        let shown = values.into_iter().filter(|&(variable, _)| (self.is_shown)(variable));
        set_of(shown.map(|(variable, value)| self.facts.intern(Fact::Constant(variable, value))))
    }

    fn run(&self, block: BlockId, facts: &Facts) -> Values {
        let mut values = self.values(facts);
        for operation in &self.code.blocks[block].operations {
            if let Some(target) = &operation.target {
                let value = evaluate(&operation.value, |variable| values.get(&variable).copied());
                assign(&mut values, target.variable, value.filter(|_| !operation.is_conditional));
            }
        }
        values
    }
}

fn assign(values: &mut Values, variable: VariableId, value: Option<i128>) {
    match value {
        Some(value) => values.insert(variable, value),
        None => values.remove(&variable),
    };
}

impl Problem for Constants<'_> {
    fn is_backward(&self) -> bool {
        false
    }

    fn needs_all_paths(&self) -> bool {
        true
    }

    fn transfer(&mut self, block: BlockId, facts: &Facts) -> Facts {
        self.set(self.run(block, facts))
    }

    /// All φ-functions of a block read their operands before any of them assigns.
    fn along_edge(&mut self, from: BlockId, to: BlockId, facts: &Facts) -> Facts {
        let block = &self.code.blocks[to];
        if block.phis.is_empty() {
            return facts.clone();
        }
        let before = self.values(facts);
        let mut after = before.clone();
        block.phis.iter().for_each(|phi| assign(&mut after, phi.target.variable, None));
        for (phi, operand) in block.phi_operands(from) {
            assign(&mut after, phi.target.variable, evaluate(&[operand.value], |it| before.get(&it).copied()));
        }
        self.set(after)
    }

    fn generated_and_killed(&mut self, block: BlockId, facts: &Facts) -> presburger::Result<[Facts; 2]> {
        let after = self.run(block, facts);
        let assigned = || self.code.blocks[block].targets().map(|it| it.variable).filter(|&it| (self.is_shown)(it));
        let generated = assigned().filter_map(|variable| Some((variable, *after.get(&variable)?))).collect();
        let killed = set_of(assigned().map(|variable| self.facts.intern(Fact::Variable(variable))));
        Ok([self.set(generated), killed])
    }

    fn into_facts(self) -> FactTable {
        self.facts
    }
}

//! Works out what the region leaves in the variables that it tracks, for generated code to store at its end.
//!
//! Often the state at the end of the region says it. It does not for the counter of an inner loop, which may never have
//! started. So each open loop keeps a relation from its iterations to the last value that the variable gets in them. When
//! the loop ends, the last iteration that has a value gives the one for the iteration of the loop around it. After
//! `for (i = 0; i < n; i++) for (j = 0; j < i; j++) …` that leaves `j = n - 1` if `n > 0`, and no value otherwise.

use presburger::{Aff, Map, PwAff, Set, Space};

use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::Attempt;
use super::normalise::MovedPointer;
use super::state::{LastValues, VariableState};
use super::value::Value;
use super::variables::final_value;
use crate::budget;
use crate::ir::{Binary, Storage, VarId};
use crate::scop::frame::FinalValue;
use crate::scop::{AsWritten, Body, Node, NodeId};

/// A variable's final value is unknown if one step of finding it takes more work than this.
const STEPS_FOR_A_VALUE: u64 = 500_000;

/// Returns the map that is `later` where that is defined, and `earlier` elsewhere.
fn overridden(earlier: Option<&Option<Map>>, later: Option<Map>) -> Option<Map> {
    let (Some(earlier), Some(later)) = (earlier, &later) else { return later };
    let earlier = earlier.as_ref()?;
    budget::attempt(STEPS_FOR_A_VALUE, || earlier.subtract_domain(&later.domain()?)?.union(later)?.coalesce())
}

impl<'a> Extractor<'a> {
    /// Returns whether generated code has to leave the variable as the source does.
    fn needs_final_value(&mut self, variable: VarId) -> bool {
        let (program, surroundings) = (self.whole.program, self.surroundings);
        *self.is_needed.entry(variable).or_insert_with(|| match program.variables[variable].storage {
            Storage::Offset => self.moved.iter().any(|moved| moved.offset == Some(variable)),
            _ => surroundings.needs(variable),
        })
    }

    /// Records that a tracked variable gets `state` in the current iterations.
    pub(super) fn record_value(&mut self, variable: VarId, state: &VariableState) -> Attempt<()> {
        if !self.needs_final_value(variable) {
            return Ok(());
        }
        let value = match state {
            _ if !self.guards.is_empty() => None,
            VariableState::Known(value) => Some(value.clone()),
            VariableState::Ended { failures, upward } => {
                budget::attempt(STEPS_FOR_A_VALUE, || final_value(failures, *upward))
            }
            _ => None,
        };
        let map = value.and_then(|value| budget::attempt(STEPS_FOR_A_VALUE, || graph(&value, &self.domain)));
        let map = overridden(self.last_values.get(&variable), map);
        self.last_values.insert(variable, map);
        Ok(())
    }

    /// Folds the last values of a loop's iterations into `outer`, those from before the loop, and makes these current.
    pub(super) fn close_last_values(&mut self, outer: LastValues, upward: bool) {
        let depth = self.loops.len();
        for (variable, inside) in std::mem::replace(&mut self.last_values, outer) {
            let last = inside.and_then(|inside| {
                let by_outer = Map::new(Space::anonymous(depth), Space::anonymous(2), inside.wrap());
                budget::attempt(STEPS_FOR_A_VALUE, || {
                    let last = if upward { by_outer.lexmax()? } else { by_outer.lexmin()? };
                    let pairs = last.wrap().project_onto(&Vec::from_iter((0..depth).chain([depth + 1])))?;
                    Ok(Map::new(Space::anonymous(depth), Space::anonymous(1), &pairs))
                })
            });
            let map = overridden(self.last_values.get(&variable), last);
            self.last_values.insert(variable, map);
        }
    }

    /// Returns the statements that give the tracked variables their final values. Those for which none can be given are
    /// added to `lacking`.
    pub(super) fn final_values(&mut self, lacking: &mut Vec<VarId>) -> Attempt<Vec<FinalValue>> {
        let mut assignments = Vec::new();
        for variable in self.usage.written.clone() {
            let is_offset = self.whole.program.variables[variable].storage == Storage::Offset;
            let is_stored = self.facts.stored_counters.contains(&variable);
            if !self.is_tracked(variable) || is_offset || is_stored || !self.needs_final_value(variable) {
                continue;
            }
            let (mut body, is_used) = (Body::default(), self.surroundings.is_read(variable));
            body.notation = self.whole.program.notation.clone();
            match self.final_assignment(&mut body, variable)? {
                true if body.nodes().next().is_some() => assignments.push((variable, FinalValue { body, is_used })),
                true => {}
                false => lacking.extend((is_used || !self.is_counter(variable)).then_some(variable)),
            }
        }
        // A first value is spelled as the variable itself, so that variable has to be assigned after its other uses.
        assignments.sort_by_key(|(variable, _)| self.entry_values.contains_key(variable));
        for (position, (variable, _)) in assignments.iter().enumerate() {
            let later = assignments[position + 1..].iter().flat_map(|(_, later)| later.body.parameters());
            let entry = self.entry_values.get(variable);
            lacking.extend(later.into_iter().any(|name| Some(&name) == entry).then_some(*variable));
        }
        let mut pointers = Vec::from_iter(self.moved);
        pointers.sort_by_key(|moved| moved.base.variable() == Some(moved.pointer));
        let mut values = Vec::new();
        for moved in pointers {
            match self.pointer_assignment(moved)? {
                Some(body) => values.push(FinalValue { body, is_used: self.surroundings.is_read(moved.pointer) }),
                None => lacking.extend(moved.offset),
            }
        }
        Ok(values.into_iter().chain(assignments.into_iter().map(|(_, value)| value)).collect())
    }

    /// Adds the assignment that a variable needs, if any. Returns `false` if its value is unknown.
    fn final_assignment(&mut self, body: &mut Body, variable: VarId) -> Attempt<bool> {
        let (value, defined) = match (self.states.get(&variable), self.last_values.get(&variable)) {
            (None | Some(VariableState::InMemory), _) => return Ok(true),
            (Some(VariableState::Lost), Some(Some(last))) => {
                let function = last.intersect_params(&self.scop.context)?.lexmin_pw_multi_aff()?.coordinate(0);
                let defined = function.domain().coalesce()?.gist_params(&self.scop.context)?;
                (self.push_function(body, &function)?, Some(defined).filter(|defined| !defined.plain_is_universe()))
            }
            _ => match self.push_final_state(body, variable)? {
                Some(value) => (value, None),
                None => return Ok(false),
            },
        };
        let target = body.push(Node::Variable(self.whole.name(variable).into()));
        let then = body.push(Node::Assign { operator: None, target, value });
        if let Some(defined) = defined {
            let condition = body.push_condition(&defined);
            body.push(Node::If { condition, then, otherwise: None });
        }
        Ok(true)
    }

    fn push_final_state(&mut self, body: &mut Body, variable: VarId) -> Attempt<Option<NodeId>> {
        if matches!(self.states.get(&variable), Some(VariableState::Lost)) {
            return Ok(None);
        }
        Ok(match self.state(variable, self.scop.span)? {
            VariableState::Known(value) => {
                Some(self.push_function(body, &value.on(&Set::universe(Space::anonymous(0)))?)?)
            }
            VariableState::Polynomial(value) => Some(value.push(body)),
            _ => Some(body.push(Node::Variable(self.name_of(variable)))),
        })
    }

    fn push_function(&self, body: &mut Body, function: &PwAff) -> Attempt<NodeId> {
        let possible = function.domain().intersect_params(&self.scop.context)?;
        Ok(body.push_piecewise(&function.intersect_domain(&possible)?.gist(&possible)?))
    }

    fn pointer_assignment(&mut self, moved: &'a MovedPointer) -> Attempt<Option<Body>> {
        let mut effects = Effects::new(self.domain.clone());
        let mut value = self.reference_node(&mut effects, &moved.base)?;
        let mut body = effects.body;
        if let Some(offset) = moved.offset {
            let Some(offset) = self.push_final_state(&mut body, offset)? else { return Ok(None) };
            value = body.push(Node::Binary(Binary::Add, value, offset));
        }
        let target = body.push(Node::Variable(self.name_of(moved.pointer)));
        body.annotate(AsWritten::Name(self.whole.name(moved.pointer).into()));
        body.push(Node::Assign { operator: None, target, value });
        Ok(Some(body))
    }
}

/// Returns the map from `domain` to the value there.
fn graph(value: &Value, domain: &Set) -> presburger::Result<Map> {
    let (input, output) = (Space::anonymous(domain.dims()), Space::anonymous(1));
    let pairs = domain.embed_at(Space::anonymous(domain.dims() + 1), 0);
    Ok(Map::new(input, output, &value.minus(&Value::Affine(Aff::dim(domain.dims()))).zero(&pairs)?))
}

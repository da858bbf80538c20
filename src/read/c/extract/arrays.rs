//! Builds the arrays of the scop, and the access relations from statement instances to their elements.
//!
//! A scalar is an array without dimensions, and each innermost member of a struct is an array of its own. An exact
//! subscript constrains its dimension and any other leaves it free. So `A[i + 1][B[i]]` in `S[i]` gives the may-access
//! `{ S[i] -> A[i + 1, k] }` for every `k`.

use indexmap::IndexSet;
use presburger::{Aff, Constraint, Map, Set, Space, UnionMap};

use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::{Attempt, Fault, if_exact};
use super::names::{Origin, Var};
use super::state::VariableState;
use super::usage::Lvalue;
use super::value::Value;
use crate::read::c::syntax::{Base, Expr, ExprKind, Layer, Type};
use crate::read::limits::MAX_DIMENSIONS;
use crate::scop::{Access, Array, Direction, Level, Node, NodeId};
use crate::source::Span;

const MAX_MEMBERS: usize = 256;

impl<'a> Extractor<'a> {
    /// Returns the declared type of a variable or of a member within it. `path` starts with an empty name for the
    /// variable itself.
    pub(super) fn type_at(&self, variable: Var, path: &[&str]) -> Option<&'a Type> {
        path[1..].iter().try_fold(self.names.variables[variable].of_type()?, |outer, name| {
            let Base::Record(tag) = &outer.base else { return None };
            let members = &self.names.unit.records.get(tag)?.members;
            members.iter().find(|member| member.name == *name).map(|member| &member.of_type)
        })
    }

    /// Returns the number of dimensions at `path`: the declared number, or the most subscripts that the region uses if
    /// that is more.
    fn rank_at(&self, variable: Var, path: &[&'a str]) -> usize {
        let declared =
            self.type_at(variable, path).filter(|of| of.parameters().is_none()).map_or(0, |of| of.layers.len());
        declared.max(self.usage.shape(variable, path).rank)
    }

    /// Returns whether `reference` has fewer subscripts than dimensions, and so denotes a row or a pointer.
    pub(super) fn is_pointer(&self, reference: &Lvalue<'a>) -> bool {
        reference.levels.last().is_some_and(|last| last.1.len() < self.rank_at(reference.variable, &reference.path()))
    }

    /// Returns the paths of the innermost members at or below `path`. If the struct is not declared, its members are
    /// those that the region uses.
    fn innermost(&self, variable: Var, path: Vec<&'a str>, span: Span) -> Attempt<Vec<Vec<&'a str>>> {
        let record = |path: &[&str]| match &self.type_at(variable, path)?.base {
            Base::Record(tag) => self.names.unit.records.get(tag),
            _ => None,
        };
        let (mut pending, mut paths) = (vec![path], Vec::new());
        while let Some(path) = pending.pop() {
            if (1..=path.len()).any(|length| record(&path[..length]).is_some_and(|record| record.is_union)) {
                return Err(Fault::refused(span, "the members of a union overlap, which cannot be modelled"));
            }
            let members: Vec<&str> = match record(&path) {
                Some(record) => record.members.iter().map(|member| member.name.as_str()).collect(),
                None => self.usage.shape(variable, &path).members.clone(),
            };
            pending.extend(members.iter().rev().map(|member| [&path[..], &[member]].concat()));
            if path.len() > MAX_DIMENSIONS || paths.len() + pending.len() > MAX_MEMBERS {
                return Err(Fault::refused(
                    span,
                    format!("{} reaches too many members to be modelled", self.quote(span)),
                ));
            } else if members.is_empty() {
                paths.push(path);
            }
        }
        Ok(paths)
    }

    /// Returns the index of the array in the scop, adding it on first use. Its extent is set later, by
    /// `confine_to_arrays`.
    fn array(&mut self, variable: Var, members: Vec<&'a str>, span: Span) -> Attempt<usize> {
        let key = (variable, members);
        if let Some(position) = self.arrays.get(&key) {
            return Ok(*position);
        }
        self.check_aliases(variable);
        let members = &key.1;
        let mut path: Vec<Level> = (0..members.len())
            .map(|last| Level { name: members[last].into(), rank: self.rank_at(variable, &members[..=last]) })
            .collect();
        path[0].name = self.name_of(variable);
        if path.iter().map(|level| level.rank).sum::<usize>() > MAX_DIMENSIONS {
            return Err(Fault::refused(span, format!("this array has more than {MAX_DIMENSIONS} dimensions")));
        }
        let tuples = path.iter().map(|level| Space::anonymous(level.rank).named(&level.name));
        let nest = |outer: Space, inner: Space| {
            let name = format!("{}_{}", outer.name(), inner.name());
            Space::pair(outer, inner).named(&name)
        };
        let mut tuple = tuples.reduce(nest).unwrap_or(Space::params());
        if path.len() > 1 {
            let name = self.fresh_name(tuple.name());
            tuple = tuple.named(&name);
        }
        let of_type = self.type_at(variable, members);
        let declared_depth = self.declared_depths.get(&variable).copied();
        self.scop.arrays.push(Array {
            name: tuple.name().into(),
            path,
            extent: Set::universe(tuple),
            element_type: of_type.map(|of| of.spelling.clone()).unwrap_or_default(),
            element_size: of_type.and_then(Type::element_size),
            has_members: false,
            declared_depth,
            live_out: declared_depth.is_none_or(|depth| depth == 0),
            span: self.names.variables[variable].span,
        });
        self.arrays.insert(key, self.scop.arrays.len() - 1);
        Ok(self.scop.arrays.len() - 1)
    }

    /// Warns if the pointer `variable` is assigned from another array of the region, because the model assumes that
    /// different names do not alias.
    fn check_aliases(&mut self, variable: Var) {
        let pointer = &self.names.variables[variable];
        if !pointer.of_type().is_some_and(|of| matches!(of.layers.first(), Some(Layer::Pointer))) {
            return;
        }
        let assigned = pointer.changes.iter().filter_map(|change| change.kind.operands().get(1).copied());
        for value in assigned.chain(pointer.declarator.and_then(|declarator| declarator.value.as_ref())) {
            let calls = value.descendants().any(|inner| matches!(inner.kind, ExprKind::Call(..)));
            let is_array = |other: &Var| {
                *other != variable && self.usage.mentioned.contains(other) && !self.usage.is_scalar(*other, self.names)
            };
            if let Some(other) = self.names.within(value).find(is_array).filter(|_| !calls) {
                let (this, that) = (pointer.name, self.names.variables[other].name);
                self.warn(
                    value.span,
                    format!("`{this}` may point into `{that}`, but the two are taken for separate arrays"),
                );
            }
        }
    }

    /// Adds the array for a generated flag variable, local to the current iteration, and returns its index.
    pub(super) fn add_flag(&mut self, name: String, extent: Set, span: Span) -> usize {
        self.scop.arrays.push(Array {
            path: vec![Level { name: name.clone(), rank: 0 }],
            name,
            extent,
            element_type: "int".into(),
            element_size: Some(4),
            has_members: false,
            declared_depth: Some(self.loops.len()),
            live_out: false,
            span,
        });
        self.scop.arrays.len() - 1
    }

    pub(super) fn touch_flag(
        &mut self,
        effects: &mut Effects,
        flag: usize,
        direction: Direction,
        span: Span,
    ) -> NodeId {
        let array = &self.scop.arrays[flag];
        let node = effects.body.push(Node::Variable(array.name.clone()));
        let may =
            UnionMap::from(Map::new(effects.within.space().clone(), array.extent.space().clone(), &effects.within));
        effects.accesses.push(Access {
            direction,
            must: may.clone(),
            may,
            data_dependent: false,
            node: Some(node),
            span,
        });
        node
    }

    /// Records an access to everything that `reference` covers, which may be an element, a row or a whole struct.
    pub(super) fn touch(
        &mut self,
        effects: &mut Effects,
        reference: &Lvalue<'a>,
        node: Option<NodeId>,
        direction: Direction,
        span: Span,
    ) -> Attempt<()> {
        match self.states.get(&reference.variable) {
            Some(VariableState::Private) => return Ok(()),
            None | Some(VariableState::InMemory) => {}
            Some(_) if direction == Direction::Read && self.is_counter(reference.variable) => {
                self.need_in_memory(reference.variable, span)?;
            }
            Some(_) => {}
        }
        let subscripts = self.subscripts(reference, &effects.within, span)?;
        let data_dependent = subscripts.contains(&None);
        let mut may = UnionMap::default();
        for path in self.innermost(reference.variable, reference.path(), span)? {
            let array = self.array(reference.variable, path, span)?;
            let mut relation = Map::from_domain_and_range(&effects.within, &self.scop.arrays[array].extent)?;
            for (element, subscript) in relation.output_affs().into_iter().zip(&subscripts) {
                if let Some(subscript) = subscript {
                    relation = relation.map_pairs(|pairs| subscript.minus(&Value::Affine(element)).zero(pairs))?;
                }
            }
            may.add(relation);
        }
        let must = if effects.is_certain && !data_dependent { may.clone() } else { UnionMap::default() };
        effects.accesses.push(Access { direction, may, must, data_dependent, node, span });
        Ok(())
    }

    /// Returns the value of each subscript, with `None` for an inexact one.
    fn subscripts(&mut self, reference: &Lvalue<'a>, within: &Set, span: Span) -> Attempt<Vec<Option<Value>>> {
        let path = reference.path();
        let mut values = Vec::new();
        for (level, (_, subscripts)) in reference.levels.iter().enumerate() {
            if level + 1 < path.len() && subscripts.len() < self.rank_at(reference.variable, &path[..=level]) {
                return Err(Fault::refused(span, format!("{} lacks a subscript", self.quote(span))));
            }
            for subscript in subscripts {
                let value = subscript.map_or(Ok(Value::constant(0).into()), |expr| self.integer(expr, within));
                let value = if_exact(value)?.map(|integer| integer.value);
                values.push(value.map_err(|why| self.note_inexact(why, "this subscript may have any value")).ok());
            }
        }
        Ok(values)
    }

    /// Sets the extent of each array from its declaration, reports accesses outside it, and restricts the accesses to
    /// it.
    pub(super) fn confine_to_arrays(&mut self) -> Attempt<()> {
        let mut arrays = Vec::from_iter(std::mem::take(&mut self.arrays));
        // A size may introduce a parameter. Sorting by variable lists such parameters in order of declaration.
        arrays.sort();
        let mut indirect = IndexSet::new();
        for statement in &self.scop.statements {
            for access in statement.accesses.iter().filter(|access| access.data_dependent) {
                indirect.extend(access.may.parts().iter().map(|map| map.output().name().to_owned()));
            }
        }
        let mut open_ended = Vec::new();
        for ((variable, path), position) in arrays {
            let limits = self.limits(variable, &path, indirect.contains(&self.scop.arrays[position].name))?;
            let array = &mut self.scop.arrays[position];
            array.extent = array.extent.constrain(&limits.concat())?;
            // C ignores the first size of an array parameter, so that bound is dropped if an access exceeds the
            // declared size.
            if self.names.variables[variable].origin == Origin::Argument && array.path[0].rank > 0 {
                let others = limits[1..].concat().into_iter().chain(limits[0].first().cloned());
                open_ended
                    .push((position, Set::from_constraints(array.extent.space().clone(), &Vec::from_iter(others))?));
            }
        }
        self.scop.find_overruns()?;
        for (position, extent) in open_ended {
            if self.scop.overruns.iter().any(|overrun| overrun.array == self.scop.arrays[position].name) {
                self.scop.arrays[position].extent = extent;
            }
        }
        Ok(self.scop.clip_accesses()?)
    }

    /// Returns for each dimension its lower and then its upper bound, as far as they are known. `is_indirect` says that
    /// some subscript of the array depends on data.
    fn limits(&mut self, variable: Var, path: &[&'a str], is_indirect: bool) -> Attempt<Vec<Vec<Constraint>>> {
        let mut limits = Vec::new();
        for level in 0..path.len() {
            let layers = self.type_at(variable, &path[..=level]).map_or(&[][..], |of| &of.layers);
            for layer in (0..self.rank_at(variable, &path[..=level])).map(|position| layers.get(position)) {
                let index = Aff::dim(limits.len());
                let mut bounds = Vec::new();
                if let Some(Layer::Array(size)) = layer {
                    bounds.push(Constraint::non_negative(index.clone()));
                    let size = size.as_ref().map_or(Ok(None), |size| self.size(size, is_indirect))?;
                    bounds.extend(size.map(|size| Constraint::less(&index, &size)));
                }
                limits.push(bounds);
            }
        }
        Ok(limits)
    }

    /// Returns a declared size as an affine expression, if its variables are parameters that have not changed since the
    /// declaration.
    ///
    /// A variable that the region does not otherwise use would become a parameter unrelated to the loops. Such a size
    /// is used only if it is needed to bound a subscript that depends on data.
    fn size(&mut self, size: &Expr, is_indirect: bool) -> Attempt<Option<Aff>> {
        let is_usable = |variable: Var| {
            let is_unchanged =
                self.names.variables[variable].changes.iter().all(|change| change.span.end <= size.span.start);
            is_unchanged
                && self.usage.is_parameter(variable, self.names)
                && (is_indirect
                    || self.scop_names.contains_key(&variable)
                    || self.facts.constants.contains_key(&variable))
        };
        if !self.names.within(size).all(is_usable) {
            return Ok(None);
        }
        let size = if_exact(self.integer(size, &Set::universe(Space::anonymous(0))))?;
        Ok(size.ok().and_then(|size| size.value.as_aff().cloned()))
    }
}

//! Builds the arrays of the scop, and the access relations from statement instances to their elements.
//!
//! A scalar is an array without dimensions, and each innermost member of a struct is an array of its own. An exact
//! subscript constrains its dimension and any other leaves it free. So `A[i + 1][B[i]]` in `S[i]` gives the may-access
//! `{ S[i] -> A[i + 1, k] }` for every `k`.

use presburger::parse::MAX_DIMENSIONS;
use presburger::{Aff, Constraint, Map, Set, Space, UnionMap};
use rustc_hash::FxHashSet;

use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::lvalue::{Lvalue, MemberPath};
use super::state::VariableState;
use super::value::Value;
use crate::ir::{Layer, Type, VarId};
use crate::language::Language;
use crate::scop::{Access, Array, Direction, Indirection, Level, Node, NodeId};
use crate::source::{Diagnostic, Span};

const MAX_MEMBERS: usize = 256;

impl<'a> Extractor<'a> {
    /// Returns the paths of the innermost members at or below `path`. If the struct is not declared, its members are
    /// those that the region uses.
    fn innermost(&self, variable: VarId, path: Vec<&'a str>, span: Span) -> Attempt<Vec<Vec<&'a str>>> {
        let record = |path: &[&str]| self.whole.program.record(self.whole.program.type_at(variable, path)?);
        // The elements of a matrix are not the fields of its class.
        if self.whole.program.variables[variable].is_matrix
            && path.len() == 1
            && self.usage.shapes.rank(variable, &path) > 0
        {
            return Ok(vec![path]);
        }
        let (mut pending, mut paths) = (vec![path], Vec::new());
        while let Some(path) = pending.pop() {
            if (1..=path.len()).any(|length| record(&path[..length]).is_some_and(|record| record.is_union)) {
                return Err(Fault::refused(span, "the members of a union overlap, which cannot be modelled"));
            }
            let members: Vec<&str> = match record(&path) {
                Some(record) => record.fields.iter().map(|field| field.name.as_str()).collect(),
                None => self.usage.shapes.get(variable, &path).members.clone(),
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

    /// Returns the number of dimensions that a variable or member has in the scop.
    fn rank(&self, variable: VarId, path: &[&'a str]) -> usize {
        self.usage.shapes.rank(variable, path)
            + self.shape_of(&(variable, path.to_vec())).map_or(0, |shape| shape.sizes.len())
    }

    /// Returns the index of the array in the scop, adding it on first use. Its extent is set later, by
    /// `confine_to_arrays`.
    fn array(&mut self, variable: VarId, members: Vec<&'a str>, span: Span) -> Attempt<usize> {
        let key = (variable, members);
        if let Some(position) = self.arrays.get(&key) {
            return Ok(*position);
        }
        let members = &key.1;
        let mut path: Vec<Level> = (0..members.len())
            .map(|last| Level { name: members[last].into(), rank: self.rank(variable, &members[..=last]) })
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
        let of_type = self.whole.program.type_at(variable, members);
        self.scop.arrays.push(Array {
            element_type: of_type.map(|of| of.spelling.clone()).unwrap_or_default(),
            element_size: of_type.and_then(Type::element_size),
            indirection: self.indirection(variable, members),
            notation: self.whole.program.notation.clone(),
            is_column_major: self.language() == Language::Fortran && self.usage.shapes.rank(variable, members) > 1,
            ..Array::new(path, Set::universe(tuple), self.whole.program.variables[variable].span)
        });
        self.arrays.insert(key, self.scop.arrays.len() - 1);
        Ok(self.scop.arrays.len() - 1)
    }

    fn indirection(&self, variable: VarId, path: &[&'a str]) -> Indirection {
        let known = &self.whole.program.variables[variable];
        let (Some(own), layers) = (&known.of_type, self.whole.program.type_at(variable, path).map(|of| &of.layers[..]))
        else {
            return Indirection::None;
        };
        let is_pointer = |layer: &Layer| matches!(layer, Layer::Pointer);
        match layers {
            Some([_, inner @ ..]) if inner.iter().any(is_pointer) => Indirection::Rows,
            Some([Layer::Pointer, ..]) => Indirection::Whole,
            _ if own.is_reference || known.offset.is_some() => Indirection::Whole,
            None | Some([]) if self.rank(variable, path) > 0 => Indirection::Whole,
            _ => Indirection::None,
        }
    }

    /// Sets what can be said of each array only once the whole region is known: where it is declared, and whether its
    /// values matter afterwards. A scalar that the region never reads counts as a result even if nothing uses it.
    pub(super) fn finish_arrays(&mut self) {
        let reads = self.scop.statements.iter().flat_map(|statement| statement.touched(Direction::Read));
        let read = FxHashSet::from_iter(reads.map(|map| map.output().name().to_owned()));
        for ((variable, path), &position) in &self.arrays {
            let is_replaced = self.is_tracked(*variable)
                && !self.facts.stored_counters.contains(variable)
                && !matches!(self.states.get(variable), None | Some(VariableState::InMemory));
            let array = &mut self.scop.arrays[position];
            array.declared_depth = self.declared_depths.get(variable).copied();
            array.is_substituted = self.substituted.contains(variable);
            let is_temporary = path.len() == 1
                && self.usage.shapes.is_scalar(*variable)
                && (array.is_substituted || read.contains(&array.name));
            array.live_out = array.declared_depth.is_none_or(|depth| depth == 0)
                && !is_replaced
                && (!is_temporary || self.surroundings.is_live(*variable));
        }
    }

    /// Adds the array for a generated flag variable, local to the current iteration, and returns its index.
    pub(super) fn add_flag(&mut self, name: String, extent: Set, span: Span) -> usize {
        self.scop.arrays.push(Array {
            element_type: if self.language() == Language::Fortran { "logical" } else { "int" }.into(),
            element_size: Some(4),
            declared_depth: Some(self.loops.len()),
            live_out: false,
            notation: self.whole.program.notation.clone(),
            ..Array::new(vec![Level { name, rank: 0 }], extent, span)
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
        if matches!(self.states.get(&reference.variable), Some(VariableState::Private)) {
            return Ok(());
        }
        self.check_stored(reference.variable, direction, span)?;
        let mut levels = self.subscripts(reference, &effects.within, span)?;
        if self.language() == Language::Python {
            levels
                .iter_mut()
                .flatten()
                .try_for_each(|subscript| self.blur_if_negative(subscript, &effects.within, span))?;
        }
        let subscripts = levels.concat();
        let data_dependent = subscripts.contains(&None);
        let place = reference.place();
        let is_aliased = self.usage.aliases.contains_key(&place);
        let may = self.relation(&effects.within, place.clone(), &subscripts, node.is_none() || is_aliased, span)?;
        let must = if effects.is_certain && !data_dependent { may.clone() } else { UnionMap::default() };
        effects.accesses.push(Access { direction, may, must, data_dependent, node, span });
        for (other, shared) in self.also_touched(reference, direction, span) {
            self.check_stored(other.0, direction, span)?;
            let may = match self.relation(&effects.within, other, &levels[..shared].concat(), true, span) {
                // The statement that uses the other name will be refused for the same reason, and is the one to blame.
                Err(Fault::Refused(_)) if shared == 0 => continue,
                may => may?,
            };
            effects.accesses.push(Access {
                direction,
                may,
                must: UnionMap::default(),
                data_dependent: true,
                node: None,
                span,
            });
        }
        Ok(())
    }

    /// A negative subscript counts from the end in Python, so it stands for any element. One that is negative only where
    /// some parameter is tiny, as `n - 2` is, does not count.
    fn blur_if_negative(&mut self, subscript: &mut Option<Value>, within: &Set, span: Span) -> Attempt<()> {
        const NOT_TINY: i64 = 8;
        let Some(negative) = subscript.as_ref().map(|value| value.negative(within)).transpose()? else { return Ok(()) };
        let usual =
            negative.parameters().iter().map(|name| Constraint::non_negative(Aff::param(name.clone()) - NOT_TINY));
        if !negative.constrain(&Vec::from_iter(usual))?.is_empty() {
            let message = "may have a negative subscript, which counts from the end, so it may be any element";
            self.diagnostics.push(Diagnostic::note(span, format!("{} {message}", self.quote(span))));
            *subscript = None;
        }
        Ok(())
    }

    /// Does the same as [`Extractor::touch`] for an access that may or may not happen.
    pub(super) fn may_touch(
        &mut self,
        effects: &mut Effects,
        reference: &Lvalue<'a>,
        node: Option<NodeId>,
        direction: Direction,
        span: Span,
    ) -> Attempt<()> {
        let was_certain = std::mem::replace(&mut effects.is_certain, false);
        self.touch(effects, reference, node, direction, span)?;
        effects.is_certain = was_certain;
        Ok(())
    }

    /// Sees to it that a counter is kept in memory if it is read from there.
    fn check_stored(&mut self, variable: VarId, direction: Direction, span: Span) -> Attempt<()> {
        let is_in_memory = matches!(self.states.get(&variable), None | Some(VariableState::InMemory));
        if direction == Direction::Read && self.is_tracked(variable) && !is_in_memory {
            self.need_in_memory(variable, span)
        } else {
            Ok(())
        }
    }

    /// Maps the instances `within` to the elements of `place` that have these leading `subscripts`. `pins` says that the
    /// memory is also reached without its name, so that no copy can take its place.
    fn relation(
        &mut self,
        within: &Set,
        (variable, path): MemberPath<'a>,
        subscripts: &[Option<Value>],
        pins: bool,
        span: Span,
    ) -> Attempt<UnionMap> {
        let mut relations = UnionMap::default();
        for path in self.innermost(variable, path, span)? {
            let array = self.array(variable, path, span)?;
            self.scop.arrays[array].is_pinned |= pins;
            let mut relation = Map::from_domain_and_range(within, &self.scop.arrays[array].extent)?;
            for (element, subscript) in relation.output_affs().into_iter().zip(subscripts) {
                if let Some(subscript) = subscript {
                    relation = relation.map_pairs(|pairs| subscript.minus(&Value::Affine(element)).zero(pairs))?;
                }
            }
            relations.add(relation);
        }
        Ok(relations)
    }

    /// Returns the other names under which an access may touch memory, each with the number of levels whose subscripts apply there too.
    fn also_touched(
        &mut self,
        reference: &Lvalue<'a>,
        direction: Direction,
        span: Span,
    ) -> Vec<(MemberPath<'a>, usize)> {
        let (usage, program, place) = (self.usage, self.whole.program, reference.place());
        // A conflict between two names shows if the accesses of either count for the other. Where one of them is only
        // read, that one is chosen, since reads do not conflict with each other.
        let is_written = |place: &MemberPath<'a>| usage.shapes.is_changed(place);
        let aliases = usage.aliases.get(&place).into_iter().flatten();
        let aliases = aliases.filter(|&other| is_written(other) && (!is_written(&place) || place > *other));
        let mut others = Vec::from_iter(aliases.map(|other| (other.clone(), 0)));
        others.iter().for_each(|(other, _)| self.note_alias(&place, other, span));
        for level in (1..place.1.len()).filter(|_| direction == Direction::Write) {
            let Some(outer) = program.type_at(place.0, &place.1[..level]) else { break };
            let Some(written) = program.field(outer, place.1[level]).filter(|field| field.cell.is_some()) else {
                continue;
            };
            let fields = program.record(outer).into_iter().flat_map(|record| &record.fields);
            let neighbours = fields.filter(|field| field.cell == written.cell && field.name != written.name);
            others.extend(neighbours.map(|field| ((place.0, [&place.1[..level], &[&field.name]].concat()), level)));
        }
        others
    }

    fn note_alias(&mut self, this: &MemberPath, that: &MemberPath, span: Span) {
        let copy = |place: &MemberPath| self.whole.aliases.first_copy(place.0);
        let (pointer, array) = if copy(this).is_some() { (this, that) } else { (that, this) };
        let [name, other] = [pointer, array].map(|place| format!("{}{}", self.whole.name(place.0), place.1.join(".")));
        let message =
            format!("`{name}` may point into `{other}`, so any element of one may be any element of the other");
        self.diagnostics.push(Diagnostic::note(copy(pointer).unwrap_or(span), message));
    }
}

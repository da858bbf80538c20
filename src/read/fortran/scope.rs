//! The state of the lowering, and what names stand for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lex::Line;
use crate::ir::{Expr, Layer, Storage, Type, VarId};
use crate::read::lowering::linear::plus;
use crate::read::lowering::{Builder, Head, Term, real};
use crate::source::Span;

pub(super) struct Lowerer<'a> {
    pub builder: Builder<'a>,
    pub lines: &'a [Line],
    /// The scopes around the current statement, outermost first. There is always one.
    pub scopes: Vec<Scope>,
    pub modules: FxHashMap<String, Scope>,
    /// The fields of each derived type.
    pub types: FxHashMap<String, FxHashMap<String, Entity>>,
    pub signatures: Signatures,
    pub procedures: FxHashMap<String, VarId>,
    /// The variables of `COMMON` blocks, by block and name.
    pub common: FxHashMap<String, VarId>,
    pub constructs: Vec<Construct>,
    pub depth: usize,
    /// The label of the statement that has just ended a loop, and so ends the others that share it.
    pub reached_label: Option<String>,
    /// The labels that a `GO TO` leads to.
    pub jumps: Vec<(String, Span)>,
}

/// For each procedure of the text, how it takes each argument.
pub(super) type Signatures = FxHashMap<String, Vec<Passing>>;

#[derive(Clone, Copy)]
pub(super) struct Passing {
    pub is_array: bool,
    pub is_changed: bool,
}

/// A loop that `EXIT` or `CYCLE` may name.
pub(super) struct Construct {
    pub name: Option<String>,
    pub last_label: Option<String>,
    pub counter: Option<VarId>,
    /// Tells it from all others, in the labels that are made up for its end.
    pub start: usize,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    pub entities: FxHashMap<String, Entity>,
    /// The types of undeclared names, by their first letter.
    pub implicit: Vec<(char, char, Type)>,
    /// Whether declarations that are not in the text may apply, so that `a(i)` may be an element.
    pub is_incomplete: bool,
    /// The names that the statements may assign to as a whole.
    pub assigned: FxHashSet<String>,
    /// The most subscripts with which each name is used.
    pub ranks: FxHashMap<String, usize>,
    pub result: Option<String>,
    /// Whether its variables outlast it.
    pub is_static: bool,
}

#[derive(Clone, Default)]
pub(super) struct Entity {
    pub span: Span,
    pub of_type: Option<Type>,
    /// The derived type, if it has one.
    pub record: Option<String>,
    /// What stands in the parentheses of its declaration.
    pub dimensions: Vec<Term>,
    pub storage: Option<Storage>,
    pub is_dummy: bool,
    pub is_procedure: bool,
    /// Whether it gets its bounds as the program runs.
    pub is_deferred: bool,
    /// Whether it may share memory with another name, is a string, or is otherwise beyond the IR.
    pub is_unmodelled: bool,
    pub common: Option<String>,
    pub variable: Option<VarId>,
    /// The first and the last subscript along each axis, where the declaration gives them for good.
    pub bounds: Vec<[Option<Expr>; 2]>,
}

impl Lowerer<'_> {
    pub fn scope(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    pub fn find(&self, name: &str) -> Option<&Entity> {
        self.scopes.iter().rev().find_map(|scope| scope.entities.get(name))
    }

    /// Returns the entry of the innermost scope that a declaration adds to.
    pub fn declared(&mut self, name: &Term) -> &mut Entity {
        self.scope()
            .entities
            .entry(name.text.clone())
            .or_insert_with(|| Entity { span: name.span, ..Entity::default() })
    }

    pub fn implicit_type(&self, name: &str) -> Type {
        let letter = name.chars().next().unwrap_or('a');
        let mut rules = self.scopes.iter().rev().flat_map(|scope| &scope.implicit);
        let usual = || if ('i'..='n').contains(&letter) { self.builder.integer_type() } else { real(4, "real") };
        rules.find(|(first, last, _)| (*first..=*last).contains(&letter)).map_or_else(usual, |rule| rule.2.clone())
    }

    /// Returns the entity of a name or of a path such as `grid%u`, each of which is a variable of its own. `subscripts` is their
    /// number here, which is all that shows the rank of an array whose declaration is not in the text.
    pub fn entity(&mut self, term: &Term, subscripts: usize) -> Option<Entity> {
        let path = term.path("%")?;
        if self.find(&path).is_none() {
            let mut entity = Entity::default();
            if term.head == Head::Member {
                let owner = self.entity(&term.parts[0], 0).filter(|owner| owner.dimensions.is_empty())?;
                let field = owner.record.and_then(|record| self.types.get(&record)?.get(&term.text));
                entity =
                    field.cloned().unwrap_or(Entity { is_deferred: true, of_type: Some(Type::default()), ..entity });
                (entity.is_unmodelled, entity.storage) =
                    (entity.is_unmodelled || owner.is_unmodelled, Some(Storage::Static));
            }
            let is_incomplete = self.scopes.iter().any(|scope| scope.is_incomplete);
            if entity.dimensions.is_empty() && (is_incomplete || entity.is_deferred) {
                let rank = self
                    .scopes
                    .iter()
                    .filter_map(|scope| scope.ranks.get(&term.text))
                    .fold(subscripts, |a, b| a.max(*b));
                entity.dimensions = vec![Term::leaf(Head::Absent, "", term.span); rank];
                entity.storage = entity.storage.or(Some(Storage::Static).filter(|_| rank > 0));
            }
            // A name without a declaration belongs to the procedure, and not to a construct in it.
            let unit = self
                .scopes
                .iter()
                .rposition(|scope| !scope.assigned.is_empty() || !scope.ranks.is_empty())
                .unwrap_or(0);
            self.scopes[unit].entities.insert(path.clone(), Entity { span: term.span, ..entity });
        }
        self.complete(&path);
        self.find(&path).cloned()
    }

    /// Gives an entity its variable, now that all its declarations have been seen.
    pub fn complete(&mut self, path: &str) {
        let Some(owner) = self.scopes.iter().rposition(|scope| scope.entities.contains_key(path)) else { return };
        let mut entity = self.scopes[owner].entities[path].clone();
        if entity.variable.is_some() {
            return;
        }
        let written = self.builder.code[entity.span.start..entity.span.end].replace(' ', "");
        let name = if written.eq_ignore_ascii_case(path) { &written } else { path };
        let storage =
            entity.storage.unwrap_or(if self.scopes[owner].is_static { Storage::Static } else { Storage::Local });
        let of_type = Type {
            layers: vec![Layer::Array(None); entity.dimensions.len()],
            ..entity.of_type.clone().unwrap_or_else(|| self.implicit_type(path))
        };
        let id = self.builder.declare(name, of_type, storage, entity.span);
        let id = entity.common.as_ref().map_or(id, |block| *self.common.entry(format!("{block}/{path}")).or_insert(id));
        entity.variable = Some(id);
        self.scopes[owner].entities.insert(path.into(), entity.clone());
        entity.bounds = entity
            .dimensions
            .iter()
            .enumerate()
            .map(|(axis, it)| self.bounds(it, &entity, axis + 1 == entity.dimensions.len()))
            .collect();
        let known = &mut self.builder.program.variables[id];
        known.lower_bounds = entity
            .bounds
            .iter()
            .zip(&entity.dimensions)
            .map(|([first, _], it)| first.clone().filter(|_| it.given().is_some()))
            .collect();
        for (layer, [_, last]) in known.of_type.iter_mut().flat_map(|of| &mut of.layers).zip(&entity.bounds) {
            *layer = Layer::Array(last.as_ref().map(|last| plus(last, 1).into()));
        }
        self.scopes[owner].entities.insert(path.into(), entity);
    }

    fn bounds(&mut self, dimension: &Term, entity: &Entity, is_last: bool) -> [Option<Expr>; 2] {
        let one = Some(Expr::number(1, dimension.span));
        // A bound is evaluated on entry, so one whose variable is assigned later cannot be written the same way.
        let mut bound = |term: &Term| {
            let is_changed = |name: &Term| self.scopes.iter().any(|scope| scope.assigned.contains(&name.text));
            let is_plain = term.head != Head::Other && self.depth < 32 && !term.descendants().any(is_changed);
            self.depth += 1;
            let bound = term.given().filter(|_| is_plain).map(|term| self.scalar(term));
            self.depth -= 1;
            bound.filter(|bound| !self.builder.has_effects(bound))
        };
        match dimension.head {
            _ if entity.is_deferred => [None, None],
            Head::Slice if dimension.parts[0].given().is_some() => {
                [bound(&dimension.parts[0]), bound(&dimension.parts[1])]
            }
            Head::Slice | Head::Absent => [one, None],
            // Old code writes `x(1)` for an argument of any length.
            _ if is_last && entity.is_dummy && dimension.is(Head::Number, "1") => [one, None],
            _ => [one, bound(dimension)],
        }
    }

    pub fn is_counter(&self, id: VarId) -> bool {
        self.constructs.iter().any(|construct| construct.counter == Some(id))
    }

    /// Returns code of unknown meaning, which uses and may change all the variables that `term` names.
    pub fn unknown(&mut self, term: &Term, may_change: bool) -> Expr {
        let mut used = Vec::new();
        for name in term.descendants().filter(|it| it.head == Head::Name) {
            let members = self
                .scopes
                .iter()
                .flat_map(|scope| &scope.entities)
                .filter(|(path, _)| path.split_once('%').is_some_and(|it| it.0 == name.text));
            used.extend(members.filter_map(|(_, entity)| entity.variable));
            used.extend(
                self.procedures
                    .get(&name.text)
                    .copied()
                    .filter(|_| self.find(&name.text).is_none_or(|it| it.is_procedure)),
            );
            let is_variable = self.find(&name.text).is_some_and(|it| !it.is_procedure)
                || self.scopes.iter().any(|scope| scope.assigned.contains(&name.text));
            used.extend(is_variable.then(|| self.entity(name, 0)?.variable).flatten());
        }
        self.builder.unknown(used, |id| may_change && !self.is_counter(id), term.span)
    }
}

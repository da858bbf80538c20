//! A bare isl set or map, as a scop without a schedule.

use std::collections::HashSet;

use super::limits::afford;
use super::{Format, Notation, Reading};
use crate::poly::parse::{Object, Parsed, read_object};
use crate::poly::{Map, Set, Tuple, UnionSet};
use crate::scop::{AccessKnowledge, Scop, Statement};
use crate::source::{Diagnostic, Span};

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let object = read_object(text)?;
    let whole = Span::new(0, text.len());
    let mut scop = Scop::new("", whole);
    let mut diagnostics = Vec::new();
    scop.accesses = AccessKnowledge::Absent;
    scop.parameters = object.parameters.iter().map(|name| name.to_string()).collect();
    let parts = if object.is_map { ends(&object)? } else { object.parts.clone() };
    for (set, span) in parts {
        if set.tuple().is_absent() {
            diagnostics.push(Diagnostic::note(span, "this is a set of parameter values, so it has no points to draw"));
        } else {
            scop.statements.push(Statement::new(set, span));
        }
    }
    distinguish(&mut scop.statements);
    let (format, notation) = match object.is_map {
        true => (Format::IslMap, Notation::Map(object.into_map())),
        false => (Format::IslSet, Notation::Set(object.into_set())),
    };
    Ok(Reading { format, scops: vec![scop], notation: Some(notation), diagnostics, ..Reading::default() })
}

/// The points that a map leads from or to.
fn ends(object: &Object) -> Parsed<Vec<(Set, Span)>> {
    let mut sets = UnionSet::default();
    let mut spans = Vec::new();
    for (map, span) in object.parts.iter().filter_map(|(pairs, span)| Some((Map::unwrap(pairs)?, *span))) {
        for end in [map.domain(), map.range()] {
            sets.add(afford(span, end)?);
            spans.resize(sets.parts().len(), span);
        }
    }
    sets.parts().iter().zip(spans).map(|(set, span)| Ok((afford(span, set.simplify())?, span))).collect()
}

/// isl tells `S[i]` from `S[i, j]`. Here a statement is known by its name, so the second becomes `S_2d`.
fn distinguish(statements: &mut [Statement]) {
    let mut names = DistinctNames::new(statements.iter().map(|statement| statement.domain.tuple()));
    for statement in statements {
        let tuple = names.rename(statement.domain.tuple());
        statement.name = tuple.name().into();
        statement.domain = statement.domain.with_tuple(tuple);
    }
}

struct DistinctNames {
    taken: HashSet<String>,
    seen: HashSet<String>,
}

impl DistinctNames {
    fn new<'a>(tuples: impl Iterator<Item = &'a Tuple>) -> DistinctNames {
        DistinctNames { taken: tuples.map(|tuple| tuple.name().into()).collect(), seen: HashSet::new() }
    }

    fn rename(&mut self, tuple: &Tuple) -> Tuple {
        if self.seen.insert(tuple.name().into()) {
            return tuple.clone();
        }
        let mut name = format!("{}_{}d", tuple.name(), tuple.dims());
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        tuple.clone().named(&name)
    }
}

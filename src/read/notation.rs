//! Reads a bare isl set or map as a scop without a schedule, so that it can be drawn like an iteration domain.

use indexmap::IndexMap;
use presburger::parse::{Object, read_object};
use presburger::{Map, Set, Space};

use super::limits::afford;
use super::names::DistinctNames;
use super::{Format, Notation, Reading};
use crate::scop::{AccessKnowledge, Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let object = read_object(text)?;
    let whole = Span::new(0, text.len());
    let mut scop = Scop::new("", whole);
    let mut diagnostics = Vec::new();
    scop.accesses = AccessKnowledge::Absent;
    scop.parameters = object.parameters.iter().map(|name| name.to_string()).collect();
    let parts = if object.is_map {
        endpoints(&object)?
    } else {
        object.parts.iter().map(|part| (part.value.clone(), part.range.clone().into())).collect()
    };
    let mut names = DistinctNames::default();
    for (set, span) in parts {
        if set.space().is_params() {
            diagnostics.push(Diagnostic::note(span, "this is a set of parameter values, so it has no points to draw"));
        } else {
            scop.statements.push(Statement::new(names.set(&set), span));
        }
    }
    scop.renamed = names.renamed;
    let (format, notation) = match object.is_map {
        true => (Format::IslMap, Notation::Map(object.into_union_map())),
        false => (Format::IslSet, Notation::Set(object.into_union_set())),
    };
    Ok(Reading { format, scops: vec![scop], notation: Some(notation), diagnostics, ..Reading::default() })
}

/// Returns the union of the map's domain and range, as one set for each space.
fn endpoints(object: &Object) -> Parsed<Vec<(Set, Span)>> {
    const MAX_PIECES_TO_MERGE: usize = 64;
    // Each space keeps the span of the first piece that mentions it.
    let mut endpoints: IndexMap<Space, (Set, Span)> = IndexMap::new();
    for part in &object.parts {
        let Some(map) = Map::unwrap(&part.value) else { continue };
        let span = Span::from(part.range.clone());
        for end in [afford(span, map.domain())?, afford(span, map.range())?] {
            match endpoints.get_mut(end.space()) {
                Some((union, _)) => *union = afford(span, union.union(&end))?,
                None => _ = endpoints.insert(end.space().clone(), (end, span)),
            }
        }
    }
    let united = endpoints.into_values().map(|(union, span)| {
        Ok((if union.basic_set_count() <= MAX_PIECES_TO_MERGE { afford(span, union.coalesce())? } else { union }, span))
    });
    united.collect()
}

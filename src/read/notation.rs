//! Reads a bare isl set or map as a scop without a schedule, so that it can be drawn like an iteration domain.

use super::limits::afford;
use super::names::DistinctNames;
use super::{Format, Notation, Reading};
use crate::poly::parse::{Object, Parsed, read_object};
use crate::poly::{Map, Set, grouped};
use crate::scop::{AccessKnowledge, Scop, Statement};
use crate::source::{Diagnostic, Span};

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let object = read_object(text)?;
    let whole = Span::new(0, text.len());
    let mut scop = Scop::new("", whole);
    let mut diagnostics = Vec::new();
    scop.accesses = AccessKnowledge::Absent;
    scop.parameters = object.parameters.iter().map(|name| name.to_string()).collect();
    let parts = if object.is_map { endpoints(&object)? } else { object.parts.clone() };
    let mut names = DistinctNames::default();
    for (set, span) in parts {
        if set.tuple().is_absent() {
            diagnostics.push(Diagnostic::note(span, "this is a set of parameter values, so it has no points to draw"));
        } else {
            scop.statements.push(Statement::new(names.set(&set), span));
        }
    }
    scop.renamed = names.renamed;
    let (format, notation) = match object.is_map {
        true => (Format::IslMap, Notation::Map(object.into_map())),
        false => (Format::IslSet, Notation::Set(object.into_set())),
    };
    Ok(Reading { format, scops: vec![scop], notation: Some(notation), diagnostics, ..Reading::default() })
}

/// Returns the union of the map's domain and range, as one set for each space.
fn endpoints(object: &Object) -> Parsed<Vec<(Set, Span)>> {
    const MAX_PIECES_TO_MERGE: usize = 64;
    let mut endpoints = Vec::new();
    for (map, span) in object.parts.iter().filter_map(|(pairs, span)| Some((Map::unwrap(pairs)?, *span))) {
        endpoints.extend([(afford(span, map.domain())?, span), (afford(span, map.range())?, span)]);
    }
    let united = grouped(endpoints, |(set, _)| set.tuple()).into_iter().map(|group| {
        let (first, span) = group[0].clone();
        let union = group[1..].iter().fold(first, |union, (set, _)| union.union(set));
        Ok((if union.piece_count() <= MAX_PIECES_TO_MERGE { afford(span, union.simplify())? } else { union }, span))
    });
    united.collect()
}

//! Reads isl notation. Spans in the results and the errors lie in the text that was given.

mod expression;
mod formula;
mod functions;
mod objects;
mod parser;
#[cfg(test)]
mod tests;
mod tokens;
mod tuples;
mod value;

pub(crate) use tokens::{as_name, is_keyword};

use self::parser::Parser;
use self::tokens::Kind;
use super::{Aff, Map, Name, PwAff, Result, Set, Tuple, UnionMap, UnionSet, budget};
use crate::source::{Diagnostic, Span};

pub(crate) const MAX_NESTING: usize = 200;
pub(crate) const MAX_DIMENSIONS: usize = 32;

pub(crate) type Parsed<T> = std::result::Result<T, Diagnostic>;

/// A union of sets, or of maps.
pub(crate) struct Object {
    pub parameters: Vec<Name>,
    /// `{ }` counts as a set.
    pub is_map: bool,
    /// For each tuple its points, or the pairs of a map, and the first piece that names it.
    pub parts: Vec<(Set, Span)>,
}

/// A function from one tuple to another, such as `{ S[i] -> A[(i), (i + 1)] }`.
pub(crate) struct Function {
    pub domain: Set,
    pub output: Tuple,
    pub entries: Vec<PwAff>,
}

impl Object {
    pub fn into_set(self) -> UnionSet {
        UnionSet::from_distinct(self.parts.into_iter().map(|(set, _)| set).collect())
    }

    pub fn into_map(self) -> UnionMap {
        UnionMap::from_distinct(self.parts.iter().filter_map(|(pairs, _)| Map::unwrap(pairs)).collect())
    }
}

impl Function {
    /// It leaves out the points at which an entry has no value.
    pub fn to_map(&self) -> Result<Map> {
        let mut cases: Vec<(Set, Vec<Aff>)> = vec![(self.domain.clone(), Vec::new())];
        for entry in &self.entries {
            let mut longer = Vec::new();
            for (domain, values) in &cases {
                for (condition, value) in &entry.cases {
                    let both =
                        if condition.is_plain_universe() { domain.clone() } else { domain.intersect(condition)? };
                    longer.extend((!both.is_empty()).then(|| (both, [values, std::slice::from_ref(value)].concat())));
                }
            }
            cases = longer;
        }
        let mut maps = cases.iter().map(|(domain, values)| Map::from_affs(domain, self.output.clone(), values));
        let first = maps.next().unwrap_or_else(|| Ok(Map::empty(self.domain.tuple().clone(), self.output.clone())))?;
        maps.try_fold(first, |all, map| Ok(all.union(&map?)))
    }
}

/// Reads all of `text`. isl itself ignores what follows the closing brace, which would hide `{ … } + { … }`.
fn whole<T>(text: &str, read: fn(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    let mut parser = Parser::new(text)?;
    let result = budget::within(budget::PICTURE / 5 + 200 * text.len() as u64, || read(&mut parser))?;
    match parser.peek() {
        Kind::End => Ok(result),
        _ => {
            Err(parser.error("one set or map is read, and more text follows it; operations on sets are not worked out"))
        }
    }
}

pub(crate) fn read_object(text: &str) -> Parsed<Object> {
    whole(text, |parser| parser.object())
}

fn read_of_kind(text: &str, is_map: bool) -> Parsed<Object> {
    let object = read_object(text)?;
    match object.parts.first() {
        Some((_, span)) if object.is_map != is_map => Err(Diagnostic::error(
            *span,
            if is_map { "expected a map, found a set" } else { "expected a set, found a map" },
        )),
        _ => Ok(object),
    }
}

/// Like [`read_union_set`], with the place of each part.
pub(crate) fn read_located_sets(text: &str) -> Parsed<Object> {
    read_of_kind(text, false)
}

pub(crate) fn read_union_set(text: &str) -> Parsed<UnionSet> {
    read_of_kind(text, false).map(Object::into_set)
}

pub(crate) fn read_union_map(text: &str) -> Parsed<UnionMap> {
    read_of_kind(text, true).map(Object::into_map)
}

/// A set in one tuple. `{ }` is an empty set of parameter values.
pub(crate) fn read_set(text: &str) -> Parsed<Set> {
    let object = read_of_kind(text, false)?;
    match &object.parts[..] {
        [] => Ok(Set::empty(Tuple::absent()).with_parameters(&object.parameters)),
        [(set, _)] => Ok(set.clone()),
        [_, (_, span), ..] => Err(Diagnostic::error(*span, "all pieces of this set must have the same tuple")),
    }
}

pub(crate) fn read_function(text: &str) -> Parsed<Function> {
    whole(text, |parser| parser.single_function())
}

/// The members of a band, `[{ S[i] -> [(i)] }, …]`: for each its functions, one a tuple, and its place.
pub(crate) fn read_band(text: &str) -> Parsed<Vec<(Vec<PwAff>, Span)>> {
    whole(text, |parser| parser.band())
}

#[cfg(test)]
pub(crate) use tests::{set, union_map};

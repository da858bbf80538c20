//! isl text that stands as a value inside another format.

use super::records::Record;
use super::rewritten::Rewritten;
use crate::poly::parse::{Parsed, read_set, read_union_map};
use crate::poly::{Map, Set, Tuple};
use crate::source::{Diagnostic, Span};

impl Rewritten {
    /// Reads this text, and points an error at its place in the source.
    pub fn parse<T>(&self, read: impl FnOnce(&str) -> Parsed<T>) -> Parsed<T> {
        read(&self.text).map_err(|error| Diagnostic { span: self.origin(error.span), ..error })
    }

    /// Maps that start from the instances of one statement.
    pub fn parse_maps_from(&self, domain: &Set) -> Parsed<Vec<Map>> {
        let maps = self.parse(read_union_map)?;
        if maps.parts().iter().any(|map| map.input() != domain.tuple()) {
            return Err(wrong_start(self.whole_origin(), domain));
        }
        Ok(maps.parts().iter().map(|map| Map::new(domain.tuple().clone(), map.output().clone(), map.wrap())).collect())
    }

    /// A set of parameter values, which some tools write as `{ [] : … }`.
    pub fn parse_context(&self) -> Parsed<Set> {
        let context = self.parse(read_set)?;
        if context.dims() > 0 {
            return Err(Diagnostic::error(self.whole_origin(), "a context may constrain only parameters"));
        }
        Ok(context.with_tuple(Tuple::absent()))
    }
}

impl Record {
    /// The time vectors in the `schedule` of a statement, if it has one.
    pub fn times(&self, domain: &Set) -> Parsed<Vec<Map>> {
        self.located("schedule").map_or(Ok(Vec::new()), |text| text.parse_maps_from(domain))
    }
}

pub(super) fn wrong_start(span: Span, domain: &Set) -> Diagnostic {
    let (name, iterators) = (domain.tuple().name(), domain.dim_names().join(", "));
    Diagnostic::error(span, format!("this must start from the statement's instances, `{name}[{iterators}]`"))
}

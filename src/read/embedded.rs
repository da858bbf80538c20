//! Parses isl notation that is embedded as a string in another format, such as the `domain` of a JSCoP statement.

use std::str::FromStr;

use presburger::{Map, ParseError, Set, Space, UnionMap};

use super::records::Record;
use super::rewritten::Rewritten;
use crate::source::{Diagnostic, Parsed, Span};

impl Rewritten {
    /// Parses this text with `read`, and maps the span of an error back to the enclosing file.
    pub fn parse_with<T>(&self, read: impl FnOnce(&str) -> Parsed<T>) -> Parsed<T> {
        read(&self.text).map_err(|error| Diagnostic { span: self.origin(error.span), ..error })
    }

    /// Parses this text as isl notation for a `T`, such as a set or a union of maps.
    pub fn parse<T: FromStr<Err = ParseError>>(&self) -> Parsed<T> {
        self.parse_with(|text| Ok(text.parse()?))
    }

    /// Parses a union of maps, and checks that each one maps from the statement whose instances are `domain`.
    pub fn parse_maps_from(&self, domain: &Set) -> Parsed<Vec<Map>> {
        let maps = self.parse::<UnionMap>()?;
        if maps.parts().iter().any(|map| map.input() != domain.space()) {
            return Err(wrong_start(self.whole_origin(), domain));
        }
        Ok(maps.parts().iter().map(|map| Map::new(domain.space().clone(), map.output().clone(), map.wrap())).collect())
    }

    /// Parses a context: a set of parameter values. Some tools write it with an empty tuple, as `{ [] : … }`.
    pub fn parse_context(&self) -> Parsed<Set> {
        let context = self.parse::<Set>()?;
        if context.dims() > 0 {
            return Err(Diagnostic::error(self.whole_origin(), "a context may constrain only parameters"));
        }
        Ok(context.with_space(Space::params()))
    }
}

impl Record {
    /// Parses this statement's `schedule` key as maps from its instances to time vectors. The result is empty if the
    /// key is absent.
    pub fn times(&self, domain: &Set) -> Parsed<Vec<Map>> {
        self.located("schedule").map_or(Ok(Vec::new()), |text| text.parse_maps_from(domain))
    }
}

/// Returns the error for a map whose input tuple is not that of the statement.
pub(super) fn wrong_start(span: Span, domain: &Set) -> Diagnostic {
    let (name, iterators) = (domain.space().name(), domain.dim_names().join(", "));
    Diagnostic::error(span, format!("this must start from the statement's instances, `{name}[{iterators}]`"))
}

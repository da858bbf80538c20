//! The entry points, which read a whole text as one type.

use std::str::FromStr;

use super::error::Span;
use super::limits::steps_for;
use super::parser::Parser;
use super::tokens::Kind;
use super::{Located, Object, ParseError, Parsed};
use crate::{Map, MultiPwAff, PwAff, PwMultiAff, Set, Space, UnionMap, UnionSet, budget};

/// Reads all of `text`. isl itself ignores what follows the closing brace, which would hide `{ … } + { … }`.
fn whole<T>(text: &str, read: fn(&mut Parser) -> Parsed<T>) -> Parsed<T> {
    let mut parser = Parser::new(text)?;
    let result = budget::within(steps_for(text), || read(&mut parser))?;
    match parser.peek() {
        Kind::End => Ok(result),
        _ => {
            Err(parser.error("one set or map is read, and more text follows it; operations on sets are not worked out"))
        }
    }
}

/// Reads a union of sets or a union of maps, whichever `text` holds.
pub fn read_object(text: &str) -> Result<Object, ParseError> {
    whole(text, |parser| parser.object())
}

/// Like [`read_object`], but refuses maps.
pub fn read_sets(text: &str) -> Result<Object, ParseError> {
    let object = read_object(text)?;
    match object.parts.first() {
        Some(part) if object.is_map => Err(complaint(part, "expected a set, found a map")),
        _ => Ok(object),
    }
}

fn read_maps(text: &str) -> Parsed<Object> {
    let object = read_object(text)?;
    match object.parts.first() {
        Some(part) if !object.is_map => Err(complaint(part, "expected a map, found a set")),
        _ => Ok(object),
    }
}

/// Reads a list of functions on several spaces, such as `[{ S[i] -> [(i)]; T[j] -> [(j + 1)] }, { … }]`, which is how
/// isl writes a band of a schedule. Each member of the list gives one function for each space that it names.
pub fn read_multi_union_pw_aff(text: &str) -> Result<Vec<Located<Vec<PwAff>>>, ParseError> {
    whole(text, |parser| parser.multi_union_pw_aff())
}

fn complaint(part: &Located<Set>, message: &str) -> ParseError {
    ParseError { range: part.range.clone(), message: message.into() }
}

/// `{ }` names no space, and is read as the empty set of parameter values.
impl FromStr for Set {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Set> {
        let object = read_sets(text)?;
        match &object.parts[..] {
            [] => Ok(Set::empty(Space::params()).with_parameters(&object.parameters)),
            [only] => Ok(only.value.clone()),
            [_, second, ..] => Err(complaint(second, "all pieces of this set must have the same tuple")),
        }
    }
}

/// `{ }` names no spaces and is refused. An empty map is written `{ [i] -> [j] : false }`.
impl FromStr for Map {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<Map> {
        let object = read_maps(text)?;
        if let Some(second) = object.parts.get(1) {
            return Err(complaint(second, "all pieces of this map must have the same tuples"));
        }
        let map = object.parts.first().and_then(|pairs| Map::unwrap(&pairs.value));
        map.ok_or_else(|| ParseError::at(Span::new(0, text.len()), "a map needs a piece that names its tuples"))
    }
}

impl FromStr for UnionSet {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<UnionSet> {
        read_sets(text).map(Object::into_union_set)
    }
}

impl FromStr for UnionMap {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<UnionMap> {
        read_maps(text).map(Object::into_union_map)
    }
}

/// As in isl, the values of pieces that overlap add up.
impl FromStr for PwAff {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<PwAff> {
        whole(text, |parser| parser.pw_aff())
    }
}

/// The text is read as a [`Map`], which must be single-valued.
impl FromStr for PwMultiAff {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<PwMultiAff> {
        let map: Map = text.parse()?;
        let everywhere = Span::new(0, text.len());
        match budget::within(steps_for(text), || map.as_pw_multi_aff()) {
            Ok(Some(function)) => Ok(function),
            Ok(None) => Err(ParseError::at(everywhere, "this is no function: an input has several outputs")),
            Err(error) => Err(ParseError::at(everywhere, error.to_string())),
        }
    }
}

impl FromStr for MultiPwAff {
    type Err = ParseError;

    fn from_str(text: &str) -> Parsed<MultiPwAff> {
        whole(text, |parser| parser.multi_pw_aff())
    }
}

//! Whole sets and maps.

use super::error::ParseError;
use super::formula::Formula;
use super::parser::Parser;
use super::tokens::{Comparison, Kind};
use super::tuples::Entries;
use super::{Located, Parsed};
use crate::space::grouped;
use crate::{Map, Name, Set, Space, UnionMap, UnionSet};

/// A union of sets or a union of maps, as it stands in a text.
#[derive(Clone, Debug)]
pub struct Object {
    /// The parameters that the text declares.
    pub parameters: Vec<Name>,
    /// Whether the pieces are maps. `{ }` counts as a union of sets.
    pub is_map: bool,
    /// The set in each space, or the [pairs](Map::wrap) of each map, with the place of the first piece in that space.
    pub parts: Vec<Located<Set>>,
}

impl Object {
    /// Returns the sets. A map gives the set of its pairs.
    pub fn into_union_set(self) -> UnionSet {
        self.parts.into_iter().map(|part| part.value).collect()
    }

    /// Returns the maps. A set of pairs gives the map that it stands for, and any other set is left out.
    pub fn into_union_map(self) -> UnionMap {
        self.parts.iter().filter_map(|part| Map::unwrap(&part.value)).collect()
    }
}

impl Parser<'_> {
    pub fn object(&mut self) -> Parsed<Object> {
        self.parameter_list()?;
        self.expect(b'{')?;
        if self.word() == "Sym" && self.ahead(1) == Kind::Compare(Comparison::Equal) {
            self.advance();
            self.advance();
            self.declare_parameters()?;
        }
        let mut is_map = None;
        let mut pieces = Vec::new();
        self.pieces(|parser| {
            let start = parser.span();
            let (points, has_arrow) = parser.piece()?;
            if is_map.replace(has_arrow).is_some_and(|before| before != has_arrow) {
                return Err(ParseError::at(parser.since(start), "a set and a map cannot stand in one union"));
            }
            pieces.push(Located { value: points, range: parser.since(start).range() });
            Ok(())
        })?;
        Ok(Object { parameters: self.parameters.clone(), is_map: is_map == Some(true), parts: united(pieces) })
    }

    /// Calls `read` on each piece up to the closing brace.
    pub fn pieces(&mut self, mut read: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        while !self.at_sign(b'}') {
            self.dims.clear();
            read(self)?;
            if !self.take_sign(b';') {
                break;
            }
        }
        if self.take_sign(b'}') { Ok(()) } else { Err(self.expected("`}`")) }
    }

    /// Reads one piece. Returns its points, or the pairs of a map, and whether it is a map.
    fn piece(&mut self) -> Parsed<(Set, bool)> {
        if self.peek() == Kind::Rational && !self.at_tuple() {
            return Err(self.error("only sets of integer points can be shown, not rational ones"));
        }
        let mut conditions = Vec::new();
        let mut space =
            if self.at_sign(b':') { Space::params() } else { self.tuple(&mut Entries::Inputs(&mut conditions))? };
        let has_arrow = self.take(Kind::Arrow);
        if has_arrow {
            space = Space::pair(space, self.tuple(&mut Entries::Outputs(&mut conditions))?);
        }
        Ok((self.constrained(space, conditions)?, has_arrow))
    }

    /// Reads the formula that ends a piece, and returns the points of `space` that satisfy it and `conditions`.
    pub fn constrained(&mut self, space: Space, mut conditions: Vec<Formula>) -> Parsed<Set> {
        if self.take_sign(b':') && !self.at_sign(b'}') {
            conditions.push(self.formula()?);
        }
        conditions.push(self.assumed.clone());
        self.points(space, &Formula::all(conditions))
    }
}

/// Unites the pieces that lie in the same space. All pieces of one text have the same parameters, so their basic sets
/// can simply be put together. The dimensions take their names from the piece that names the most.
fn united(pieces: Vec<Located<Set>>) -> Vec<Located<Set>> {
    let unite = |mut group: Vec<Located<Set>>| {
        if group.len() == 1 {
            return group.remove(0);
        }
        let sets = || group.iter().map(|piece| &piece.value);
        let basic_sets = sets().flat_map(|set| set.basic_sets.iter().cloned()).collect();
        let unnamed = |set: &Set| set.space().dim_names().iter().filter(|name| name.is_empty()).count();
        let best_named = sets().min_by_key(|set| unnamed(set)).unwrap_or(&group[0].value);
        Located { value: best_named.with_basic_sets(basic_sets), range: group[0].range.clone() }
    };
    grouped(pieces, |piece| piece.value.space()).into_iter().map(unite).collect()
}

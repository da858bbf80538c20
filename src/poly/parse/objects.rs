//! Whole sets and maps.

use super::formula::Formula;
use super::parser::Parser;
use super::tokens::{Comparison, Kind};
use super::tuples::Entries;
use super::{Object, Parsed};
use crate::poly::{Set, Tuple, grouped};
use crate::source::{Diagnostic, Span};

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
                return Err(Diagnostic::error(parser.since(start), "a set and a map cannot stand in one union"));
            }
            pieces.push((points, parser.since(start)));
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

    /// The points, or for a map the pairs.
    fn piece(&mut self) -> Parsed<(Set, bool)> {
        if self.peek() == Kind::Rational && !self.at_tuple() {
            return Err(self.error("only sets of integer points can be shown, not rational ones"));
        }
        let mut conditions = Vec::new();
        let mut tuple =
            if self.at_sign(b':') { Tuple::absent() } else { self.tuple(&mut Entries::Inputs(&mut conditions))? };
        let has_arrow = self.take(Kind::Arrow);
        if has_arrow {
            tuple = Tuple::pair(tuple, self.tuple(&mut Entries::Outputs(&mut conditions))?);
        }
        Ok((self.constrained(tuple, conditions)?, has_arrow))
    }

    /// The points of `tuple` that meet `conditions` and the formula that ends the piece.
    pub fn constrained(&mut self, tuple: Tuple, mut conditions: Vec<Formula>) -> Parsed<Set> {
        if self.take_sign(b':') && !self.at_sign(b'}') {
            conditions.push(self.formula()?);
        }
        conditions.push(self.assumed.clone());
        self.points(tuple, &Formula::all(conditions))
    }
}

/// All pieces of one text have the same parameters, so they can simply be put together.
fn united(pieces: Vec<(Set, Span)>) -> Vec<(Set, Span)> {
    let unite = |mut group: Vec<(Set, Span)>| {
        if group.len() == 1 {
            return group.remove(0);
        }
        let all = group.iter().flat_map(|(set, _)| set.pieces.iter().cloned()).collect();
        let unnamed = |set: &Set| set.tuple().dim_names().iter().filter(|name| name.is_empty()).count();
        let best_named = group.iter().map(|(set, _)| set).min_by_key(|set| unnamed(set)).unwrap_or(&group[0].0);
        (best_named.with_pieces(all), group[0].1)
    };
    grouped(pieces, |piece| piece.0.tuple()).into_iter().map(unite).collect()
}

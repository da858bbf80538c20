//! Reading tuples such as `S[i, 2j]`, and the list of parameters.

use super::expression::{Comma, Term};
use super::formula::Formula;
use super::parser::Parser;
use super::tokens::{Comparison, Kind};
use super::value::Value;
use super::{MAX_DIMENSIONS, Parsed};
use crate::{Aff, Name, Space};

const MAX_PARAMETERS: usize = 256;
/// Outputs get a higher limit, because a schedule has two for each loop, and more once it is tiled.
const MAX_OUTPUTS: usize = 4 * MAX_DIMENSIONS;

/// Where the entries of a tuple go.
pub(super) enum Entries<'a> {
    /// Each entry is a dimension. If it is an expression or a range, the condition that this implies is added to the
    /// list.
    Inputs(&'a mut Vec<Formula>),
    /// The same as `Inputs`, with the higher limit on their number.
    Outputs(&'a mut Vec<Formula>),
    /// Each entry is the value of a function.
    Values(&'a mut Vec<Value>),
}

impl<'a> Parser<'a> {
    /// Reads `[n, m] ->`, if it is there.
    pub fn parameter_list(&mut self) -> Parsed<()> {
        let is_list = match (self.ahead(1), self.ahead(2)) {
            (Kind::Sign(b']'), after) => after == Kind::Arrow,
            (Kind::Sign(b'{' | b'['), _) | (_, Kind::Sign(b'[')) => false,
            _ => true,
        };
        if self.at_sign(b'[') && is_list {
            self.declare_parameters()?;
            if !self.take(Kind::Arrow) {
                return Err(self.expected("`->` after the parameters"));
            }
        }
        Ok(())
    }

    pub fn declare_parameters(&mut self) -> Parsed<()> {
        self.expect(b'[')?;
        while !self.at_sign(b']') {
            if self.peek() != Kind::Name || self.lookup(self.word()).is_some() {
                return Err(self.expected("a new name for a parameter"));
            }
            if self.parameters.len() >= MAX_PARAMETERS {
                return Err(self.error(format!("there are more than {MAX_PARAMETERS} parameters")));
            }
            let name = Name::from(self.advance());
            self.parameters.push(name.clone());
            if self.take(Kind::Compare(Comparison::Equal)) {
                let definition = self.definition(Aff::param(name))?;
                self.assumed = self.assumed.and(&definition);
            }
            if !self.take_sign(b',') {
                break;
            }
        }
        self.expect(b']')
    }

    /// Tells whether `[`, or a name and `[`, come next. A keyword may name a tuple.
    pub fn at_tuple(&self) -> bool {
        self.at_sign(b'[')
            || (self.ahead(1) == Kind::Sign(b'[') && self.word().starts_with(|c: char| c.is_alphabetic() || c == '_'))
    }

    pub fn tuple(&mut self, entries: &mut Entries) -> Parsed<Space> {
        if !self.at_tuple() {
            return Err(self.expected("a tuple such as `S[i, j]`"));
        }
        let name = if self.at_sign(b'[') { "" } else { self.advance() };
        self.advance();
        if self.at_tuple() {
            return Ok(self.nested(|parser| parser.pair(entries))?.named(name));
        }
        let mut names = Vec::new();
        while !self.at_sign(b']') {
            names.push(self.entry(entries)?.trim_end_matches('\''));
            if self.at_sign(b']') && self.ahead(1) == Kind::Sign(b'[') {
                self.advance();
                self.advance();
            } else if !self.take_sign(b',') {
                break;
            }
        }
        self.expect(b']')?;
        Ok(Space::new(name, names))
    }

    fn pair(&mut self, entries: &mut Entries) -> Parsed<Space> {
        let left = self.tuple(entries)?;
        if !self.take(Kind::Arrow) {
            return Err(self.expected("`->`"));
        }
        let right = self.tuple(entries)?;
        self.expect(b']')?;
        Ok(Space::pair(left, right))
    }

    /// Reads one entry of a tuple. Returns the name that it declares, which is empty if there is none.
    fn entry(&mut self, entries: &mut Entries) -> Parsed<&'a str> {
        let (count, most) = match entries {
            Entries::Inputs(_) => (self.dims.len(), MAX_DIMENSIONS),
            Entries::Outputs(_) => (self.dims.len(), MAX_OUTPUTS),
            Entries::Values(values) => (values.len(), MAX_OUTPUTS),
        };
        if count >= most {
            return Err(self.error(format!("there are more than {most} dimensions")));
        }
        let ends_name = matches!(self.ahead(1), Kind::Sign(b',' | b']') | Kind::Compare(Comparison::Equal) | Kind::End);
        let is_new = self.peek() == Kind::Name && ends_name && self.lookup(self.word()).is_none();
        let name = if is_new { self.advance() } else { "" };
        let is_free = if is_new { !self.take(Kind::Compare(Comparison::Equal)) } else { self.take_sign(b'*') };
        match entries {
            Entries::Values(_) if is_free => return Err(self.error("a function needs a value in each of its entries")),
            Entries::Values(values) => {
                let first = self.value(Comma::Ends)?;
                values.push(if self.at_sign(b']') || self.at_sign(b',') { first } else { self.piecewise(first)? });
            }
            Entries::Inputs(conditions) | Entries::Outputs(conditions) => {
                if !is_free {
                    conditions.push(self.definition(Aff::dim(self.dims.len()))?);
                }
                self.dims.push(name);
            }
        }
        Ok(name)
    }

    /// Reads a value, a range such as `0:9` or a piecewise list, and returns the condition that it puts on `variable`.
    fn definition(&mut self, variable: Aff) -> Parsed<Formula> {
        let variable = Value::from(variable);
        let first = if self.at_sign(b':') { None } else { Some(self.value(Comma::Ends)?) };
        let is_open_or_slice = self.take_sign(b':');
        let is_last = self.at_sign(b',') || self.at_sign(b']');
        let second = if is_open_or_slice && !is_last { Some(self.term(Comma::Ends)?) } else { None };
        let value = match (first, second) {
            (Some(value), None) if !is_open_or_slice => value,
            (Some(value), Some(Term::Formula(condition))) => self.afford(value.only_where(&condition))?,
            (low, high) => {
                let high = high.map(|high| self.as_value(high)).transpose()?;
                let low = low.map(|low| low.compare(Comparison::AtMost, &variable));
                let high = high.map(|high| variable.compare(Comparison::AtMost, &high));
                return Ok(Formula::all(self.afford(low.into_iter().chain(high).collect::<Result<Vec<_>, _>>())?));
            }
        };
        let value = if self.at_sign(b';') { self.piecewise(value)? } else { value };
        self.afford(variable.compare(Comparison::Equal, &value))
    }
}

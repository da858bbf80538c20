//! Whole sets, maps and functions in isl notation.

use std::fmt;

use super::{Style, condition};
use crate::name::add_names;
use crate::parse::is_keyword;
use crate::solve::defined_value;
use crate::{Aff, Constraint, Difference, Map, Name, Part, Piece, PwAff, PwMultiAff, Set, Space, Union};

impl Set {
    /// Returns the names with which the dimensions are printed. They differ from each other, from the parameters and
    /// from isl's keywords.
    pub fn dim_names(&self) -> Vec<Name> {
        distinct_names(self.space(), self.parameters())
    }

    /// Writes the constraints alone, with `names` for the dimensions: `0 <= j <= i < N`.
    pub fn condition(&self, names: &[Name], style: Style) -> String {
        condition::disjunction(&self.disjuncts(), names, style)
    }
}

impl PwAff {
    /// Returns each piece as isl writes it between the braces of a function: `S[i] -> [(i)] : i > 0`.
    pub fn piece_texts(&self) -> Vec<String> {
        let (names, output) = (distinct_names(self.space(), &self.parameters()), Space::anonymous(1));
        let text =
            |Piece { domain, value }: &Piece<Aff>| piece_text(domain, &names, &output, std::slice::from_ref(value));
        self.pieces().iter().map(text).collect()
    }
}

/// Writes one piece of a function. `names` are those of the dimensions of `domain`.
fn piece_text(domain: &Set, names: &[Name], output: &Space, values: &[Aff]) -> String {
    let mut text = String::new();
    if !domain.space().is_params() {
        text = domain.space().text(&mut names.iter().map(Name::to_string)) + " -> ";
    }
    text += &output.text(&mut values.iter().map(|value| format!("({})", value.text(names, Style::Isl))));
    if domain.plain_is_universe() { text } else { format!("{text} : {}", domain.condition(names, Style::Isl)) }
}

fn distinct_names(space: &Space, parameters: &[Name]) -> Vec<Name> {
    let given = space.dim_names();
    let mut names: Vec<Name> = Vec::new();
    for (position, name) in given.iter().enumerate() {
        let mut name = if name.is_empty() { format!("i{position}") } else { name.to_string() };
        let is_taken = |name: &str| names.iter().chain(parameters).any(|other| **other == *name) || is_keyword(name);
        while is_taken(&name) {
            name.push('\'');
        }
        names.push(name.into());
    }
    names
}

/// Writes what stands between the braces, one text for each basic set. If `is_map`, the set holds the pairs of a map.
fn basic_set_texts(set: &Set, parameters: &[Name], is_map: bool) -> Vec<String> {
    let names = distinct_names(set.space(), parameters);
    if set.space().is_params() {
        return vec![format!(": {}", set.condition(&names, Style::Isl))];
    }
    let ends = set.space().as_pair().filter(|_| is_map);
    let first_output = ends.map_or(set.dims(), |(input, _)| input.dims());
    let given = set.space().dim_names();
    let text = |mut constraints: Vec<Constraint>| {
        let entry = |dim: usize| match take_definition(&mut constraints, dim) {
            Some(value) if dim >= first_output || given[dim].is_empty() => value.text(&names, Style::Isl),
            Some(value) => format!("{} = {}", names[dim], value.text(&names, Style::Isl)),
            None => names[dim].to_string(),
        };
        let head = head(set.space(), is_map, &mut (0..set.dims()).map(entry));
        if constraints.is_empty() {
            head
        } else {
            format!("{head} : {}", condition::disjunction(&[constraints], &names, Style::Isl))
        }
    };
    let pieces = if set.is_empty() { vec![vec![Constraint::zero(Aff::constant(1))]] } else { set.disjuncts() };
    pieces.into_iter().map(text).collect()
}

impl<T: Part> Difference<T> {
    /// Writes the union of `parts` in isl notation, with `not (…)` for each exception.
    pub fn union_text(parts: &[Difference<T>]) -> String {
        let (factored, plain): (Vec<_>, Vec<_>) = parts.iter().partition(|part| !part.exceptions().is_empty());
        let plain = Union::from_iter(plain.into_iter().map(|part| part.bound().clone()));
        let mut parameters = plain.parameters();
        for set in factored.iter().flat_map(|part| part.exceptions().iter().chain([part.bound().as_set()])) {
            add_names(&mut parameters, set.parameters());
        }
        let mut pieces = plain.piece_texts(&parameters);
        pieces.extend(factored.iter().map(|part| part.piece_text(&parameters)));
        fmt::from_fn(|formatter| write_object(formatter, &parameters, &pieces)).to_string()
    }

    fn piece_text(&self, parameters: &[Name]) -> String {
        let bound = self.bound().as_set();
        let names = distinct_names(bound.space(), parameters);
        let head = head(bound.space(), T::IS_MAP, &mut names.iter().map(Name::to_string));
        let mut text = match bound.condition(&names, Style::Isl) {
            cases if bound.basic_set_count() > 1 => format!("{head} : ({cases})"),
            only => format!("{head} : {only}"),
        };
        for exception in self.exceptions() {
            text += &format!(" and not ({})", exception.condition(&names, Style::Isl));
        }
        text
    }
}

impl<T: Part> Union<T> {
    fn piece_texts(&self, parameters: &[Name]) -> Vec<String> {
        let sets = self.parts().iter().map(T::as_set).filter(|set| !set.is_empty());
        sets.flat_map(|set| basic_set_texts(set, parameters, T::IS_MAP)).collect()
    }
}

/// Writes what stands before the colon.
fn head(space: &Space, is_map: bool, entries: &mut dyn Iterator<Item = String>) -> String {
    match space.as_pair().filter(|_| is_map) {
        Some((input, output)) => format!("{} -> {}", input.text(entries), output.text(entries)),
        None => space.text(entries),
    }
}

/// If `dim` occurs only in an equality that gives it in terms of earlier dimensions, removes that and returns the value.
fn take_definition(constraints: &mut Vec<Constraint>, dim: usize) -> Option<Aff> {
    let mut mentions = (0..constraints.len()).filter(|&position| constraints[position].aff.involves_dim(dim));
    let (Some(position), None) = (mentions.next(), mentions.next()) else { return None };
    let value = defined_value(&constraints[position], dim)?;
    constraints.remove(position);
    Some(value)
}

fn write_object(formatter: &mut fmt::Formatter, parameters: &[Name], pieces: &[String]) -> fmt::Result {
    if !parameters.is_empty() {
        write!(formatter, "[{}] -> ", parameters.join(", "))?;
    }
    if pieces.is_empty() { formatter.write_str("{ }") } else { write!(formatter, "{{ {} }}", pieces.join("; ")) }
}

impl fmt::Display for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_object(formatter, self.parameters(), &basic_set_texts(self, self.parameters(), false))
    }
}

impl fmt::Display for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.wrap().parameters();
        write_object(formatter, parameters, &basic_set_texts(self.wrap(), parameters, true))
    }
}

impl fmt::Display for PwAff {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_object(formatter, &self.parameters(), &self.piece_texts())
    }
}

impl fmt::Display for PwMultiAff {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.parameters();
        let names = distinct_names(self.input(), &parameters);
        let pieces = self.pieces().iter().map(|piece| piece_text(&piece.domain, &names, self.output(), &piece.value));
        write_object(formatter, &parameters, &Vec::from_iter(pieces))
    }
}

impl<T: Part> fmt::Display for Union<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.parameters();
        write_object(formatter, &parameters, &self.piece_texts(&parameters))
    }
}

impl<T: Part> fmt::Debug for Union<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

macro_rules! debug_as_display {
    ($($type:ty),*) => {$(
        impl fmt::Debug for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, formatter)
            }
        }
    )*};
}
debug_as_display!(Set, Map, PwAff, PwMultiAff);

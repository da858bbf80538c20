//! Sets and maps as text, the way a person would write them: `[N] -> { S[i, j] : 0 <= j <= i < N }`.

mod condition;
mod expression;

use std::fmt;

use super::parse::is_keyword;
use super::solve::defined_value;
use super::union::{Part, Union};
use super::{Aff, Constraint, Map, Name, PwAff, Set, Tuple};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// What isl reads: `2i + floor(j/4) <= N and j mod 2 = 0`.
    Isl,
    /// For pictures: `2i + floor(j/4) ≤ N`.
    Math,
    /// `2 * i + floord(j, 4) <= N && j == 0`
    C,
}

impl Set {
    /// A name for each dimension that differs from the others, from the parameters and from isl's keywords.
    pub fn dim_names(&self) -> Vec<Name> {
        distinct_names(self.tuple(), self.parameters())
    }

    /// The constraints alone, with `names` for the dimensions: `0 <= j <= i < N`.
    pub fn condition(&self, names: &[Name], style: Style) -> String {
        condition::disjunction(&self.pieces(), names, style)
    }
}

impl PwAff {
    /// Each case as isl writes it between the braces of a function: `S[i] -> [(i)] : i > 0`.
    pub fn isl_cases(&self) -> Vec<String> {
        let names = distinct_names(&self.tuple, &self.parameters());
        let mut entries = names.iter().map(Name::to_string);
        let from = if self.tuple.is_absent() { String::new() } else { tuple_text(&self.tuple, &mut entries) + " -> " };
        let case = |(domain, value): &(Set, Aff)| {
            let head = format!("{from}[({})]", value.text(&names, Style::Isl));
            if domain.is_plain_universe() { head } else { format!("{head} : {}", domain.condition(&names, Style::Isl)) }
        };
        self.cases.iter().map(case).collect()
    }
}

fn distinct_names(tuple: &Tuple, parameters: &[Name]) -> Vec<Name> {
    let given = tuple.dim_names();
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

fn tuple_text(tuple: &Tuple, entries: &mut dyn Iterator<Item = String>) -> String {
    let inside = match tuple.as_pair() {
        Some((left, right)) => format!("{} -> {}", tuple_text(left, entries), tuple_text(right, entries)),
        None => Vec::from_iter(entries.take(tuple.dims())).join(", "),
    };
    format!("{}[{inside}]", tuple.name())
}

/// What stands between the braces for one set, or for one map if `is_map`: a text for each piece.
fn piece_texts(set: &Set, parameters: &[Name], is_map: bool) -> Vec<String> {
    let names = distinct_names(set.tuple(), parameters);
    if set.tuple().is_absent() {
        return vec![format!(": {}", set.condition(&names, Style::Isl))];
    }
    let ends = set.tuple().as_pair().filter(|_| is_map);
    let first_output = ends.map_or(set.dims(), |(input, _)| input.dims());
    let given = set.tuple().dim_names();
    let text = |mut constraints: Vec<Constraint>| {
        let entry = |dim: usize| match take_definition(&mut constraints, dim) {
            Some(value) if dim >= first_output || given[dim].is_empty() => value.text(&names, Style::Isl),
            Some(value) => format!("{} = {}", names[dim], value.text(&names, Style::Isl)),
            None => names[dim].to_string(),
        };
        let mut entries = Vec::from_iter((0..set.dims()).map(entry)).into_iter();
        let head = match ends {
            Some((input, output)) => {
                format!("{} -> {}", tuple_text(input, &mut entries), tuple_text(output, &mut entries))
            }
            None => tuple_text(set.tuple(), &mut entries),
        };
        if constraints.is_empty() {
            head
        } else {
            format!("{head} : {}", condition::disjunction(&[constraints], &names, Style::Isl))
        }
    };
    let pieces = if set.is_empty() { vec![vec![Constraint::zero(Aff::constant(1))]] } else { set.pieces() };
    pieces.into_iter().map(text).collect()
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
        write_object(formatter, self.parameters(), &piece_texts(self, self.parameters(), false))
    }
}

impl fmt::Display for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parameters = self.wrap().parameters();
        write_object(formatter, parameters, &piece_texts(self.wrap(), parameters, true))
    }
}

impl fmt::Display for PwAff {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write_object(formatter, &self.parameters(), &self.isl_cases())
    }
}

impl<T: Part> fmt::Display for Union<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (parameters, mut pieces) = (self.parameters(), Vec::new());
        for part in self.parts().iter().filter(|part| !part.points().is_empty()) {
            pieces.append(&mut piece_texts(part.points(), &parameters, T::IS_MAP));
        }
        write_object(formatter, &parameters, &pieces)
    }
}

impl<T: Part> fmt::Debug for Union<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Debug for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

//! Constraints as text, with comparisons chained: `0 <= j <= i < N`.

use std::fmt;

use super::Style;
use super::expression::{Kind, Sum};
use crate::{Aff, Constraint, Int, Name};

impl Constraint {
    /// Writes the constraint with `names` for the dimensions. Its innermost dimension stands on the left: `j >= 0`,
    /// `j <= i`.
    pub fn text(&self, names: &[Name], style: Style) -> String {
        Comparison::new(self, names, style).text(style)
    }

    /// Returns `(e, d, r)` if the constraint says `e mod d = r`. The constant term of `e` is zero, and `0 <= r < d`.
    pub fn as_congruence(&self) -> Option<(Aff, Int, Int)> {
        let (multiple, numerator, divisor, rest) = self.aff.split_remainder()?;
        let remainder = -rest.as_constant()? * &multiple;
        let offset = numerator.constant_term();
        (self.is_equality && multiple.is_unit() && remainder == remainder.modulo(&divisor))
            .then(|| (&numerator - Aff::constant(offset), divisor.clone(), (remainder - offset).modulo(&divisor)))
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text(&[], Style::Isl))
    }
}

pub(super) fn disjunction(pieces: &[Vec<Constraint>], names: &[Name], style: Style) -> String {
    let (and, or, always, never) =
        if style == Style::C { (" && ", " || ", "1", "0") } else { (" and ", " or ", "true", "false") };
    if pieces.is_empty() || pieces.iter().any(Vec::is_empty) {
        return if pieces.is_empty() { never } else { always }.into();
    }
    let conjunction = |constraints: &Vec<Constraint>| {
        if constraints.iter().any(|constraint| constraint.holds(&[], &Default::default()) == Some(false)) {
            return never.into();
        }
        let parts =
            chains(constraints.iter().map(|constraint| Comparison::new(constraint, names, style)).collect(), style);
        if parts.len() > 1 && pieces.len() > 1 { format!("({})", parts.join(and)) } else { parts.join(and) }
    };
    Vec::from_iter(pieces.iter().map(conjunction)).join(or)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    Equal,
    AtMost,
    Less,
}

impl Relation {
    fn sign(self, style: Style, is_reversed: bool) -> &'static str {
        match (self, style, is_reversed) {
            (Relation::Equal, Style::C, _) => "==",
            (Relation::Equal, ..) => "=",
            (Relation::Less, _, false) => "<",
            (Relation::Less, _, true) => ">",
            (Relation::AtMost, Style::Math, false) => "≤",
            (Relation::AtMost, Style::Math, true) => "≥",
            (Relation::AtMost, _, false) => "<=",
            (Relation::AtMost, _, true) => ">=",
        }
    }
}

struct Comparison {
    low: String,
    relation: Relation,
    high: String,
    /// The term that the comparison is about.
    subject: Option<Kind>,
    subject_is_high: bool,
    /// Whether the side without the subject is a number, which would make a poor link in a chain.
    bound_is_number: bool,
}

impl Comparison {
    fn new(constraint: &Constraint, names: &[Name], style: Style) -> Comparison {
        let plain =
            constraint.as_congruence().map(|(value, divisor, rest)| value.modulo(&divisor) - Aff::constant(rest));
        let sum = Sum::new(plain.as_ref().unwrap_or(&constraint.aff), names, style);
        let subject =
            sum.terms.iter().max_by_key(|term| term.kind).map(|term| (term.kind, term.coefficient.is_positive()));
        let subject_is_high = subject.is_none_or(|(_, is_positive)| is_positive);
        let sum = if subject_is_high { sum } else { sum.negated() };
        // Dimensions with the same sign as the subject stay on its side, as in `i + j < N`.
        let (near, far) = sum.terms.into_iter().partition(|term| {
            term.coefficient.is_positive()
                && (term.kind != Kind::Parameter || subject.is_some_and(|(kind, _)| kind == term.kind))
        });
        let mut bound = Sum { terms: far, constant: sum.constant }.negated();
        let bound_is_number = bound.terms.is_empty();
        let relation = if constraint.is_equality {
            Relation::Equal
        } else if !bound_is_number && subject_is_high && bound.constant.is_one() {
            bound.constant -= 1;
            Relation::Less
        } else if !bound_is_number && !subject_is_high && bound.constant.is_negative() {
            bound.constant += 1;
            Relation::Less
        } else {
            Relation::AtMost
        };
        let (near, bound) = (Sum { terms: near, ..Sum::default() }.text(style), bound.text(style));
        let (low, high) = if subject_is_high { (bound, near) } else { (near, bound) };
        Comparison { low, relation, high, subject: subject.map(|(kind, _)| kind), subject_is_high, bound_is_number }
    }

    fn text(&self, style: Style) -> String {
        let (left, right) = if self.subject_is_high { (&self.high, &self.low) } else { (&self.low, &self.high) };
        [left, self.relation.sign(style, self.subject_is_high), right].join(" ")
    }

    fn leads_to(&self, next: &Comparison) -> bool {
        let ends_in_number = self.bound_is_number && !self.subject_is_high;
        self.relation != Relation::Equal && next.relation != Relation::Equal && self.high == next.low && !ends_in_number
    }
}

/// Joins comparisons that share a side, outer dimensions first.
fn chains(mut open: Vec<Comparison>, style: Style) -> Vec<String> {
    open.sort_by_key(|comparison| (comparison.subject, !comparison.subject_is_high));
    let mut texts = Vec::new();
    while !open.is_empty() {
        let mut chain = vec![open.remove(0)];
        if style != Style::C {
            while let Some(next) = open.iter().position(|next| chain[chain.len() - 1].leads_to(next)) {
                chain.push(open.remove(next));
            }
            while let Some(previous) = open.iter().position(|previous| previous.leads_to(&chain[0])) {
                chain.insert(0, open.remove(previous));
            }
        }
        let link = |text: String, link: &Comparison| text + " " + link.relation.sign(style, false) + " " + &link.high;
        texts.push(if chain.len() == 1 { chain[0].text(style) } else { chain.iter().fold(chain[0].low.clone(), link) });
    }
    texts
}

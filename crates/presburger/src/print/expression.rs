//! Expressions as text.

use std::fmt;

use super::Style;
use crate::{Aff, Atom, Int, Name};

/// What a term is a multiple of. A constraint is printed as a bound on its term of the greatest kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Parameter,
    Floor,
    Dim(usize),
    Remainder,
}

#[derive(Clone)]
pub(super) struct Term {
    pub coefficient: Int,
    pub kind: Kind,
    text: String,
}

/// A sum whose atoms have already been written as text.
#[derive(Clone, Default)]
pub(super) struct Sum {
    pub terms: Vec<Term>,
    pub constant: Int,
}

impl Aff {
    /// Writes the expression with `names` for the dimensions. One that has no name there is written `i0`, `i1` and so
    /// on.
    pub fn text(&self, names: &[Name], style: Style) -> String {
        Sum::new(self, names, style).text(style)
    }

    /// Recognises `m (e mod d)`, which is stored as `m e - m d floor(e/d)`. Returns `m`, `e`, `d` and the rest of the
    /// sum.
    pub(super) fn split_remainder(&self) -> Option<(Int, Aff, Int, Aff)> {
        self.terms().iter().rev().find_map(|(atom, coefficient)| match atom {
            Atom::Floor(numerator, divisor) if coefficient.is_multiple_of(divisor) => {
                let multiple = -coefficient.trunc_div(divisor);
                let rest = self - (&**numerator - Aff::from(atom.clone()) * divisor) * &multiple;
                let is_shorter = rest.terms().len() + 1 < self.terms().len();
                is_shorter.then(|| (multiple, Aff::clone(numerator), divisor.clone(), rest))
            }
            _ => None,
        })
    }

    fn operand_text(&self, names: &[Name], style: Style) -> String {
        let is_name = matches!(self.as_atom(), Some(Atom::Dim(_) | Atom::Param(_)));
        if is_name { self.text(names, style) } else { format!("({})", self.text(names, style)) }
    }
}

impl fmt::Display for Aff {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text(&[], Style::Isl))
    }
}

impl Sum {
    pub fn new(aff: &Aff, names: &[Name], style: Style) -> Sum {
        // C gets no remainders, because its `%` differs from `mod` on negative numbers.
        if let Some((coefficient, numerator, divisor, rest)) = aff.split_remainder().filter(|_| style != Style::C) {
            let mut sum = Sum::new(&rest, names, style);
            let text = format!("{} mod {divisor}", numerator.operand_text(names, style));
            sum.terms.push(Term { coefficient, kind: Kind::Remainder, text });
            return sum;
        }
        let term = |(atom, coefficient): &(Atom, Int)| {
            let (kind, text) = match atom {
                Atom::Dim(dim) => (Kind::Dim(*dim), names.get(*dim).map_or_else(|| format!("i{dim}"), Name::to_string)),
                Atom::Param(name) => (Kind::Parameter, name.to_string()),
                Atom::Floor(inner, divisor) if style == Style::C => {
                    (Kind::Floor, format!("floord({}, {divisor})", inner.text(names, style)))
                }
                Atom::Floor(inner, divisor) => {
                    (Kind::Floor, format!("floor({}/{divisor})", inner.operand_text(names, style)))
                }
            };
            Term { coefficient: coefficient.clone(), kind, text }
        };
        Sum { terms: aff.terms().iter().map(term).collect(), constant: aff.constant_term().clone() }
    }

    pub fn negated(mut self) -> Sum {
        self.terms.iter_mut().for_each(|term| term.coefficient = -&term.coefficient);
        self.constant = -self.constant;
        self
    }

    /// Writes the sum with its positive terms first, as in `N - i - 1`. If only the constant is positive, that comes
    /// first, as in `5 - i`.
    pub fn text(&self, style: Style) -> String {
        let is_alone = self.terms.len() == 1 && self.constant.is_zero();
        let mut parts: Vec<(bool, String)> =
            self.terms.iter().map(|term| (term.coefficient.is_negative(), term.magnitude(style, is_alone))).collect();
        parts.sort_by_key(|(is_negative, _)| *is_negative);
        if !self.constant.is_zero() || parts.is_empty() {
            let leads = self.constant.is_positive() && parts.iter().all(|(is_negative, _)| *is_negative);
            parts.insert(
                if leads { 0 } else { parts.len() },
                (self.constant.is_negative(), self.constant.abs().to_string()),
            );
        }
        let minus = if style == Style::Math { "−" } else { "-" };
        let mut text = String::new();
        for (is_negative, part) in parts {
            match (text.is_empty(), is_negative) {
                (true, false) => {}
                (true, true) => text += minus,
                (false, false) => text += " + ",
                (false, true) => text += &format!(" {minus} "),
            }
            text += &part;
        }
        text
    }
}

impl Term {
    fn magnitude(&self, style: Style, is_alone: bool) -> String {
        let needs_brackets = self.kind == Kind::Remainder && !(is_alone && self.coefficient.is_one());
        let factor = if needs_brackets { format!("({})", self.text) } else { self.text.clone() };
        let times = match (style, self.kind) {
            _ if self.coefficient.is_unit() => return factor,
            (Style::C, _) => " * ",
            (_, Kind::Parameter | Kind::Dim(_)) => "",
            (Style::Math, _) => "·",
            (Style::Isl, _) => "*",
        };
        format!("{}{times}{factor}", self.coefficient.abs())
    }
}

//! Expressions as text.

use std::fmt::{self, Write};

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
    text: Name,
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
            let text = format!("{} mod {divisor}", numerator.operand_text(names, style)).into();
            sum.terms.push(Term { coefficient, kind: Kind::Remainder, text });
            return sum;
        }
        let term = |(atom, coefficient): &(Atom, Int)| {
            let (kind, text) = match atom {
                Atom::Dim(dim) => {
                    (Kind::Dim(*dim), names.get(*dim).map_or_else(|| format!("i{dim}").into(), Name::clone))
                }
                Atom::Param(name) => (Kind::Parameter, name.clone()),
                Atom::Floor(inner, divisor) if style == Style::C => {
                    (Kind::Floor, format!("floord({}, {divisor})", inner.text(names, style)).into())
                }
                Atom::Floor(inner, divisor) => {
                    (Kind::Floor, format!("floor({}/{divisor})", inner.operand_text(names, style)).into())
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
        let (minus, mut text) = (if style == Style::Math { "−" } else { "-" }, String::new());
        let sign = |text: &mut String, is_negative: bool| match (text.is_empty(), is_negative) {
            (true, false) => {}
            (true, true) => text.push_str(minus),
            (false, false) => text.push_str(" + "),
            (false, true) => text.extend([" ", minus, " "]),
        };
        let constant = |text: &mut String| {
            sign(text, self.constant.is_negative());
            _ = write!(text, "{}", self.constant.abs());
        };
        let constant_leads =
            self.constant.is_positive() && self.terms.iter().all(|term| term.coefficient.is_negative());
        if constant_leads {
            constant(&mut text);
        }
        for is_negative in [false, true] {
            for term in self.terms.iter().filter(|term| term.coefficient.is_negative() == is_negative) {
                sign(&mut text, is_negative);
                term.write_magnitude(&mut text, style, is_alone);
            }
        }
        if !constant_leads && (!self.constant.is_zero() || self.terms.is_empty()) {
            constant(&mut text);
        }
        text
    }
}

impl Term {
    fn write_magnitude(&self, text: &mut String, style: Style, is_alone: bool) {
        let times = match (style, self.kind) {
            (Style::C, _) => " * ",
            (_, Kind::Parameter | Kind::Dim(_)) => "",
            (Style::Math, _) => "·",
            (Style::Isl, _) => "*",
        };
        if !self.coefficient.is_unit() {
            _ = write!(text, "{}{times}", self.coefficient.abs());
        }
        match self.kind == Kind::Remainder && !(is_alone && self.coefficient.is_one()) {
            true => text.extend(["(", &self.text, ")"]),
            false => text.push_str(&self.text),
        }
    }
}

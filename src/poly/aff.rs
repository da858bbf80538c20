//! Quasi-affine expressions and constraints, free of any particular set.

use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use super::{Bindings, Int, Name};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Atom {
    /// A dimension by position. In a map the inputs come first, then the outputs.
    Dim(usize),
    Param(Name),
    /// `floor(numerator / denominator)`, with a denominator of at least 2.
    Floor(Rc<Aff>, Int),
}

/// A constant plus multiples of atoms, such as `2i + N - floor(j/4) - 1`. `+`, `-` and `* Int` work on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Aff {
    /// Sorted by atom, without zero coefficients.
    terms: Vec<(Atom, Int)>,
    constant: Int,
}

impl Aff {
    pub fn constant(value: impl Into<Int>) -> Aff {
        Aff { terms: Vec::new(), constant: value.into() }
    }

    pub fn dim(position: usize) -> Aff {
        Atom::Dim(position).into()
    }

    pub fn param(name: impl Into<Name>) -> Aff {
        Atom::Param(name.into()).into()
    }

    pub fn from_terms(terms: impl IntoIterator<Item = (Atom, Int)>, constant: Int) -> Aff {
        let mut terms = Vec::from_iter(terms);
        merge_like_terms(&mut terms);
        Aff { terms, constant }
    }

    pub fn terms(&self) -> &[(Atom, Int)] {
        &self.terms
    }

    pub fn constant_term(&self) -> &Int {
        &self.constant
    }

    /// The coefficient of `atom` outside any floor.
    pub fn coefficient(&self, atom: &Atom) -> Int {
        self.terms.iter().find(|term| term.0 == *atom).map_or(Int::ZERO, |term| term.1.clone())
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// The atom, if the expression is nothing else.
    pub fn as_atom(&self) -> Option<&Atom> {
        match &self.terms[..] {
            [(atom, coefficient)] if coefficient.is_one() && self.constant.is_zero() => Some(atom),
            _ => None,
        }
    }

    /// Does `test` hold of any atom, those inside floors included?
    pub fn any_atom(&self, test: &mut dyn FnMut(&Atom) -> bool) -> bool {
        self.terms.iter().any(|(atom, _)| test(atom) || matches!(atom, Atom::Floor(inner, _) if inner.any_atom(test)))
    }

    pub fn involves_dim(&self, position: usize) -> bool {
        self.any_atom(&mut |atom| *atom == Atom::Dim(position))
    }

    pub fn parameters(&self) -> Vec<Name> {
        let mut names = Vec::new();
        self.any_atom(&mut |atom| {
            match atom {
                Atom::Param(name) if !names.contains(name) => names.push(name.clone()),
                _ => {}
            }
            false
        });
        names
    }

    pub fn has_floor(&self) -> bool {
        matches!(self.terms.last(), Some((Atom::Floor(..), _)))
    }

    /// `floor(self / divisor)`, for a positive divisor.
    pub fn floor_div(&self, divisor: &Int) -> Aff {
        debug_assert!(divisor.is_positive());
        let common = self.terms.iter().fold(divisor.clone(), |common, term| common.gcd(&term.1));
        let terms = self.terms.iter().map(|(atom, factor)| (atom.clone(), factor.trunc_div(&common))).collect();
        let numerator = Aff { terms, constant: self.constant.floor_div(&common) };
        let divisor = divisor.trunc_div(&common);
        match numerator.as_atom() {
            _ if divisor.is_one() => numerator,
            Some(Atom::Floor(inner, first)) => inner.floor_div(&(first * divisor)),
            _ => Atom::Floor(Rc::new(numerator), divisor).into(),
        }
    }

    /// `ceil(self / divisor)`, for a positive divisor.
    pub fn ceil_div(&self, divisor: &Int) -> Aff {
        (self + Aff::constant(divisor - 1)).floor_div(divisor)
    }

    /// `self mod divisor`, from 0 to `divisor - 1`.
    pub fn modulo(&self, divisor: &Int) -> Aff {
        self - self.floor_div(divisor) * divisor
    }

    /// Replaces each dimension and parameter for which `value` gives something, also inside floors.
    pub fn substitute(&self, value: &dyn Fn(&Atom) -> Option<Aff>) -> Aff {
        let mut sum = Aff::constant(&self.constant);
        for (atom, factor) in &self.terms {
            let replacement = match atom {
                Atom::Floor(numerator, divisor) => Some(numerator.substitute(value).floor_div(divisor)),
                _ => value(atom),
            };
            match replacement {
                Some(replacement) => sum.append_multiple(&replacement, factor),
                None => sum.terms.push((atom.clone(), factor.clone())),
            }
        }
        merge_like_terms(&mut sum.terms);
        sum
    }

    /// Replaces dimension `k` by `value(k)`.
    pub fn map_dims(&self, value: impl Fn(usize) -> Aff) -> Aff {
        self.substitute(&|atom| if let Atom::Dim(position) = atom { Some(value(*position)) } else { None })
    }

    pub fn shift_dims(&self, offset: usize) -> Aff {
        self.map_dims(|position| Aff::dim(position + offset))
    }

    /// Replaces the parameters that have a value.
    pub fn bind(&self, values: &Bindings) -> Aff {
        self.substitute(&|atom| if let Atom::Param(name) = atom { values.get(name).map(Aff::constant) } else { None })
    }

    /// The value at a point; `None` if a dimension or parameter has none.
    pub fn evaluate(&self, point: &[Int], parameters: &Bindings) -> Option<Int> {
        let mut sum = self.constant.clone();
        for (atom, factor) in &self.terms {
            let value = match atom {
                Atom::Dim(position) => point.get(*position)?,
                Atom::Param(name) => parameters.get(name)?,
                Atom::Floor(inner, divisor) => &inner.evaluate(point, parameters)?.floor_div(divisor),
            };
            sum.add_product(value, factor);
        }
        Some(sum)
    }

    fn scaled(&self, factor: &Int) -> Aff {
        let mut product = Aff::default();
        if !factor.is_zero() {
            product.append_multiple(self, factor);
        }
        product
    }

    /// `self + factor * other`
    pub(super) fn plus_multiple(&self, other: &Aff, factor: &Int) -> Aff {
        let mut sum = self.clone();
        sum.append_multiple(other, factor);
        merge_like_terms(&mut sum.terms);
        sum
    }

    /// Leaves the terms to be merged.
    fn append_multiple(&mut self, other: &Aff, factor: &Int) {
        self.constant.add_product(&other.constant, factor);
        self.terms.extend(other.terms.iter().map(|(atom, coefficient)| (atom.clone(), coefficient * factor)));
    }
}

/// Sorts the terms of a sum, adds up those that are alike and drops the zeros.
pub(super) fn merge_like_terms<T: Ord>(terms: &mut Vec<(T, Int)>) {
    terms.sort_by(|a, b| a.0.cmp(&b.0));
    terms.dedup_by(|later, earlier| {
        let is_alike = later.0 == earlier.0;
        if is_alike {
            earlier.1 += &later.1;
        }
        is_alike
    });
    terms.retain(|(_, coefficient)| !coefficient.is_zero());
}

impl From<Atom> for Aff {
    fn from(atom: Atom) -> Aff {
        Aff { terms: vec![(atom, Int::ONE)], constant: Int::ZERO }
    }
}

macro_rules! operator {
    ($operator:ident $method:ident, $right:ty, |$a:ident, $b:ident| $result:expr) => {
        operator!($operator $method, Aff, $right, |$a, $b| $result);
        operator!($operator $method, &Aff, $right, |$a, $b| $result);
    };
    ($operator:ident $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $result:expr) => {
        impl $operator<$right> for $left {
            type Output = Aff;
            fn $method(self, $b: $right) -> Aff {
                let $a = self;
                $result
            }
        }
    };
}
operator!(Add add, Aff, |a, b| a.plus_multiple(&b, &Int::ONE));
operator!(Add add, &Aff, |a, b| a.plus_multiple(b, &Int::ONE));
operator!(Add add, i64, |a, b| a.plus_multiple(&Aff::constant(b), &Int::ONE));
operator!(Sub sub, Aff, |a, b| a.plus_multiple(&b, &Int::from(-1)));
operator!(Sub sub, &Aff, |a, b| a.plus_multiple(b, &Int::from(-1)));
operator!(Sub sub, i64, |a, b| a.plus_multiple(&Aff::constant(b), &Int::from(-1)));
operator!(Mul mul, &Int, |a, b| a.scaled(b));
operator!(Mul mul, i64, |a, b| a.scaled(&b.into()));

impl Neg for &Aff {
    type Output = Aff;
    fn neg(self) -> Aff {
        self * -1
    }
}

impl Neg for Aff {
    type Output = Aff;
    fn neg(self) -> Aff {
        self * -1
    }
}

/// `aff = 0` or `aff >= 0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Constraint {
    pub aff: Aff,
    pub is_equality: bool,
}

impl Constraint {
    pub fn zero(aff: Aff) -> Constraint {
        Constraint { aff, is_equality: true }
    }

    pub fn non_negative(aff: Aff) -> Constraint {
        Constraint { aff, is_equality: false }
    }

    pub fn equal(left: &Aff, right: &Aff) -> Constraint {
        Constraint::zero(left - right)
    }

    /// `left <= right`
    pub fn at_most(left: &Aff, right: &Aff) -> Constraint {
        Constraint::non_negative(right - left)
    }

    /// `left < right`
    pub fn less(left: &Aff, right: &Aff) -> Constraint {
        Constraint::non_negative(right - left - 1)
    }

    /// `left` comes lexicographically before `right`: one conjunction for each position that may decide it.
    pub fn lex_less(left: &[Aff], right: &[Aff]) -> Vec<Vec<Constraint>> {
        let mut cases = Vec::new();
        let mut equal_so_far = Vec::new();
        for (left, right) in left.iter().zip(right) {
            cases.push([&equal_so_far[..], &[Constraint::less(left, right)]].concat());
            equal_so_far.push(Constraint::equal(left, right));
        }
        cases
    }

    pub fn map(&self, change: impl FnOnce(&Aff) -> Aff) -> Constraint {
        Constraint { aff: change(&self.aff), is_equality: self.is_equality }
    }

    /// `None` if a dimension or parameter has no value.
    pub fn holds(&self, point: &[Int], parameters: &Bindings) -> Option<bool> {
        let value = self.aff.evaluate(point, parameters)?;
        Some(if self.is_equality { value.is_zero() } else { !value.is_negative() })
    }
}

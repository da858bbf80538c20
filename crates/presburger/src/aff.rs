//! Quasi-affine expressions and constraints, free of any particular set.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use crate::{Error, Int, Name, Result};

/// Values of parameters, by name.
pub type Bindings = BTreeMap<Name, Int>;

/// What a term of an [`Aff`] is a multiple of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    /// A dimension by position. In a map the inputs come first, then the outputs.
    Dim(usize),
    /// A parameter by name.
    Param(Name),
    /// `floor(numerator / denominator)`, with a denominator of at least 2. [`Aff::floor_div`] makes one.
    Floor(Arc<Aff>, Int),
}

/// A quasi-affine expression: a constant plus integer multiples of [`Atom`]s, such as `2i + n - floor(j/4) - 1`.
///
/// It belongs to no space, so one expression can be used with any set that has its dimensions. Expressions can be
/// added, subtracted, negated and multiplied by an integer with the usual operators. `==` compares them as they are
/// written, so two equal functions that use different floors may differ.
///
/// ```
/// use presburger::{Aff, Bindings, Style};
///
/// let aff = Aff::dim(0) * 2 + Aff::param("n").floor_div(&4.into()) - 1;
/// assert_eq!(aff.text(&["i".into()], Style::Isl), "2i + floor(n/4) - 1");
/// assert_eq!(aff.evaluate(&[5.into()], &Bindings::from([("n".into(), 9.into())])), Some(11.into()));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Aff {
    /// Sorted by atom, without zero coefficients.
    terms: Vec<(Atom, Int)>,
    constant: Int,
}

impl Aff {
    /// The expression that is `value` everywhere.
    pub fn constant(value: impl Into<Int>) -> Aff {
        Aff { terms: Vec::new(), constant: value.into() }
    }

    /// The dimension at `position`, counting from 0.
    pub fn dim(position: usize) -> Aff {
        Atom::Dim(position).into()
    }

    /// The parameter called `name`.
    pub fn param(name: impl Into<Name>) -> Aff {
        Atom::Param(name.into()).into()
    }

    /// The sum of `constant` and of each atom times its coefficient. An atom may occur several times.
    pub fn from_terms(terms: impl IntoIterator<Item = (Atom, Int)>, constant: Int) -> Aff {
        let mut terms = Vec::from_iter(terms);
        merge_like_terms(&mut terms);
        Aff { terms, constant }
    }

    /// Returns the atoms with their coefficients. They are sorted, and no coefficient is zero.
    pub fn terms(&self) -> &[(Atom, Int)] {
        &self.terms
    }

    /// Returns the constant term.
    pub fn constant_term(&self) -> &Int {
        &self.constant
    }

    /// Returns the coefficient of `atom`, not counting where it occurs inside a floor.
    pub fn coefficient(&self, atom: &Atom) -> Int {
        self.terms.iter().find(|term| term.0 == *atom).map_or(Int::ZERO, |term| term.1.clone())
    }

    /// Returns the value of an expression that has no atoms.
    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// Returns the atom, if the expression is that atom and nothing else.
    pub fn as_atom(&self) -> Option<&Atom> {
        match &self.terms[..] {
            [(atom, coefficient)] if coefficient.is_one() && self.constant.is_zero() => Some(atom),
            _ => None,
        }
    }

    /// Tells whether `test` holds of any atom, including those inside floors.
    pub fn any_atom(&self, test: &mut dyn FnMut(&Atom) -> bool) -> bool {
        self.terms.iter().any(|(atom, _)| test(atom) || matches!(atom, Atom::Floor(inner, _) if inner.any_atom(test)))
    }

    /// Tells whether the dimension at `position` occurs, inside a floor or outside.
    pub fn involves_dim(&self, position: usize) -> bool {
        self.any_atom(&mut |atom| *atom == Atom::Dim(position))
    }

    /// Returns the parameters that occur, each once.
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

    /// Tells whether a floor occurs, so that the expression is not plainly affine.
    pub fn has_floor(&self) -> bool {
        matches!(self.terms.last(), Some((Atom::Floor(..), _)))
    }

    /// Returns `floor(self / divisor)`.
    ///
    /// # Panics
    ///
    /// If `divisor` is not positive.
    pub fn floor_div(&self, divisor: &Int) -> Aff {
        assert!(divisor.is_positive(), "the divisor of an expression must be positive");
        let common = self.terms.iter().fold(divisor.clone(), |common, term| common.gcd(&term.1));
        let terms = self.terms.iter().map(|(atom, factor)| (atom.clone(), factor.trunc_div(&common))).collect();
        let numerator = Aff { terms, constant: self.constant.floor_div(&common) };
        let divisor = divisor.trunc_div(&common);
        match numerator.as_atom() {
            _ if divisor.is_one() => numerator,
            Some(Atom::Floor(inner, first)) => inner.floor_div(&(first * divisor)),
            _ => Atom::Floor(Arc::new(numerator), divisor).into(),
        }
    }

    /// Returns `ceil(self / divisor)`. It panics where [`Aff::floor_div`] does.
    pub fn ceil_div(&self, divisor: &Int) -> Aff {
        (self + Aff::constant(divisor - 1)).floor_div(divisor)
    }

    /// Returns `self mod divisor`, which lies in `0..divisor`. It panics where [`Aff::floor_div`] does.
    pub fn modulo(&self, divisor: &Int) -> Aff {
        self - self.floor_div(divisor) * divisor
    }

    /// Replaces each dimension and parameter for which `value` returns an expression, also inside floors.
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

    /// Replaces dimension `k` by dimension `k + offset`.
    pub fn shift_dims(&self, offset: usize) -> Aff {
        self.map_dims(|position| Aff::dim(position + offset))
    }

    /// Replaces each parameter that has a value by that value.
    pub fn bind(&self, values: &Bindings) -> Aff {
        self.substitute(&|atom| if let Atom::Param(name) = atom { values.get(name).map(Aff::constant) } else { None })
    }

    /// Returns the value at `point`, or `None` if a dimension or a parameter that occurs has no value.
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

    /// Like [`Aff::evaluate`], but fails with [`Error::MissingParameter`] if a parameter has no value.
    ///
    /// # Panics
    ///
    /// If `point` lacks a dimension that occurs.
    pub fn try_evaluate(&self, point: &[Int], parameters: &Bindings) -> Result<Int> {
        self.evaluate(point, parameters).ok_or_else(|| {
            let missing = self.parameters().into_iter().find(|name| !parameters.contains_key(name));
            Error::MissingParameter(missing.expect("an expression names a dimension that its space lacks"))
        })
    }

    fn scaled(&self, factor: &Int) -> Aff {
        let mut product = Aff::default();
        if !factor.is_zero() {
            product.append_multiple(self, factor);
        }
        product
    }

    /// Returns `self + factor * other`.
    pub(crate) fn plus_multiple(&self, other: &Aff, factor: &Int) -> Aff {
        let mut sum = self.clone();
        sum.append_multiple(other, factor);
        merge_like_terms(&mut sum.terms);
        sum
    }

    /// Appends the terms of `factor * other`. The caller must merge like terms afterwards.
    fn append_multiple(&mut self, other: &Aff, factor: &Int) {
        self.constant.add_product(&other.constant, factor);
        self.terms.extend(other.terms.iter().map(|(atom, coefficient)| (atom.clone(), coefficient * factor)));
    }
}

/// Sorts the terms of a sum, adds up those that are alike and drops the zeros.
pub(crate) fn merge_like_terms<T: Ord>(terms: &mut Vec<(T, Int)>) {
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

/// The condition `aff = 0` or `aff >= 0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constraint {
    /// The expression that is compared with zero.
    pub aff: Aff,
    /// Whether the expression must be zero, rather than at least zero.
    pub is_equality: bool,
}

impl Constraint {
    /// The constraint `aff = 0`.
    pub fn zero(aff: Aff) -> Constraint {
        Constraint { aff, is_equality: true }
    }

    /// The constraint `aff >= 0`.
    pub fn non_negative(aff: Aff) -> Constraint {
        Constraint { aff, is_equality: false }
    }

    /// The constraint `left = right`.
    pub fn equal(left: &Aff, right: &Aff) -> Constraint {
        Constraint::zero(left - right)
    }

    /// The constraint `left <= right`.
    pub fn at_most(left: &Aff, right: &Aff) -> Constraint {
        Constraint::non_negative(right - left)
    }

    /// The constraint `left < right`.
    pub fn less(left: &Aff, right: &Aff) -> Constraint {
        Constraint::non_negative(right - left - 1)
    }

    /// Says that `left` comes lexicographically before `right`, in the form that
    /// [`Set::constrain_any`](crate::Set::constrain_any) takes. There is one conjunction for each position at which the
    /// lists may first differ. The end of the longer list is ignored.
    pub fn lex_less(left: &[Aff], right: &[Aff]) -> Vec<Vec<Constraint>> {
        let mut cases = Vec::new();
        let mut equal_so_far = Vec::new();
        for (left, right) in left.iter().zip(right) {
            cases.push([&equal_so_far[..], &[Constraint::less(left, right)]].concat());
            equal_so_far.push(Constraint::equal(left, right));
        }
        cases
    }

    /// Returns the same kind of constraint on the expression that `change` makes of this one.
    pub fn map(&self, change: impl FnOnce(&Aff) -> Aff) -> Constraint {
        Constraint { aff: change(&self.aff), is_equality: self.is_equality }
    }

    /// Tells whether the constraint holds at `point`. Returns `None` if a dimension or a parameter that occurs has no
    /// value.
    pub fn holds(&self, point: &[Int], parameters: &Bindings) -> Option<bool> {
        let value = self.aff.evaluate(point, parameters)?;
        Some(if self.is_equality { value.is_zero() } else { !value.is_negative() })
    }
}

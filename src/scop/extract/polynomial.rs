//! Subscripts that are affine in the loop counters, but whose coefficients are polynomials in the parameters, such as
//! `(b * C + c) * H + y`.

use std::collections::BTreeMap;
use std::ops::{Add, Neg, Sub};

use itertools::Itertools;
use presburger::{Aff, Atom, Int, Name};

use crate::ir::Binary;
use crate::scop::{Body, Node, NodeId};

/// Products are not multiplied out beyond this many terms, or this many parameters in one term.
const MOST_TERMS: usize = 64;
const HIGHEST_DEGREE: usize = 8;

/// A product of parameters and at most one atom that is no parameter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Monomial {
    /// Sorted, and with a parameter repeated for a power.
    parameters: Vec<Name>,
    varying: Option<Atom>,
}

/// A sum of monomials with coefficients, none of which is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Polynomial(BTreeMap<Monomial, Int>);

impl From<&Aff> for Polynomial {
    fn from(aff: &Aff) -> Polynomial {
        let monomial = |atom: Option<&Atom>| match atom {
            Some(Atom::Param(name)) => Monomial { parameters: vec![name.clone()], varying: None },
            other => Monomial { parameters: Vec::new(), varying: other.cloned() },
        };
        let terms = aff.terms().iter().map(|(atom, factor)| (monomial(Some(atom)), factor.clone()));
        terms.chain([(monomial(None), aff.constant_term().clone())]).collect()
    }
}

impl FromIterator<(Monomial, Int)> for Polynomial {
    fn from_iter<T: IntoIterator<Item = (Monomial, Int)>>(terms: T) -> Polynomial {
        let mut sum = BTreeMap::<Monomial, Int>::new();
        for (monomial, factor) in terms {
            let total = sum.entry(monomial).or_insert_with(|| Int::from(0));
            *total = &*total + &factor;
        }
        sum.retain(|_, factor| !factor.is_zero());
        Polynomial(sum)
    }
}

impl Add for Polynomial {
    type Output = Polynomial;

    fn add(self, other: Polynomial) -> Polynomial {
        self.0.into_iter().chain(other.0).collect()
    }
}

impl std::iter::Sum for Polynomial {
    fn sum<T: Iterator<Item = Polynomial>>(terms: T) -> Polynomial {
        terms.flat_map(|term| term.0).collect()
    }
}

impl Neg for Polynomial {
    type Output = Polynomial;

    fn neg(self) -> Polynomial {
        self.0.into_iter().map(|(monomial, factor)| (monomial, -factor)).collect()
    }
}

impl Sub for Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Polynomial) -> Polynomial {
        self.add(-other)
    }
}

impl Polynomial {
    /// Returns `None` if the product would multiply two counters, or is too large.
    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let product = |a: &Monomial, b: &Monomial| {
            let mut parameters = [&a.parameters[..], &b.parameters[..]].concat();
            parameters.sort();
            let is_allowed = (a.varying.is_none() || b.varying.is_none()) && parameters.len() <= HIGHEST_DEGREE;
            is_allowed.then(|| Monomial { parameters, varying: a.varying.clone().or_else(|| b.varying.clone()) })
        };
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        let terms = pairs.map(|(a, b)| Some((product(a.0, b.0)?, a.1 * b.1)));
        terms.collect::<Option<Polynomial>>().filter(|product| product.0.len() <= MOST_TERMS)
    }

    pub fn as_aff(&self) -> Option<Aff> {
        self.0.iter().try_fold(Aff::constant(0), |sum, (monomial, factor)| {
            let term = match (&monomial.parameters[..], &monomial.varying) {
                ([], None) => Aff::constant(factor),
                ([name], None) => Aff::param(name.clone()) * factor,
                ([], Some(atom)) => Aff::from_terms([(atom.clone(), factor.clone())], Int::from(0)),
                _ => return None,
            };
            Some(sum + term)
        })
    }

    /// Yields each term as its parameters and what they are multiplied by.
    pub fn terms(&self) -> impl Iterator<Item = (&[Name], Aff)> {
        self.0.iter().map(|(monomial, factor)| {
            let rest = monomial.varying.clone().map(|atom| Aff::from_terms([(atom, factor.clone())], Int::ZERO));
            (&monomial.parameters[..], rest.unwrap_or_else(|| Aff::constant(factor)))
        })
    }

    /// Replaces each parameter for which `factors` has some by their product.
    pub fn expanded(self, factors: &dyn Fn(&Name) -> Option<Vec<Name>>) -> Polynomial {
        let expand = |(Monomial { parameters, varying }, coefficient)| {
            let parameters = parameters.into_iter().flat_map(|name| factors(&name).unwrap_or_else(|| vec![name]));
            (Monomial { parameters: parameters.sorted().collect(), varying }, coefficient)
        };
        self.0.into_iter().map(expand).collect()
    }

    /// Adds the polynomial to a body, with the products before the affine terms.
    pub fn push(&self, body: &mut Body) -> NodeId {
        let is_affine = |factors: &[Name], rest: &Aff| factors.len() + usize::from(rest.as_constant().is_none()) <= 1;
        let (mut sum, mut affine) = (None, Aff::constant(0));
        for (factors, rest) in self.terms() {
            if is_affine(factors, &rest) {
                affine = affine
                    + factors.first().map_or(rest.clone(), |name| Aff::param(name.clone()) * rest.constant_term());
                continue;
            }
            let is_subtracted =
                sum.is_some() && rest.terms().first().map_or(rest.constant_term(), |it| &it.1).is_negative();
            let rest = Some(if is_subtracted { -rest } else { rest }).filter(|rest| *rest != Aff::constant(1));
            let operands = rest.into_iter().chain(factors.iter().map(|name| Aff::param(name.clone())));
            let operands = Vec::from_iter(operands.map(|operand| body.push_affine(&operand)));
            let product = operands.into_iter().reduce(|a, b| body.push(Node::Binary(Binary::Multiply, a, b)));
            let operator = if is_subtracted { Binary::Subtract } else { Binary::Add };
            sum = sum.into_iter().chain(product).reduce(|a, b| body.push(Node::Binary(operator, a, b)));
        }
        body.push_sum(sum, &affine)
    }

    /// Returns the value as an expression of the parameters alone, if it is an affine one.
    pub fn as_size(&self) -> Option<Aff> {
        self.as_aff().filter(|_| self.0.keys().all(|monomial| monomial.varying.is_none()))
    }

    /// Returns the terms that consist of parameters alone and that `other` has too.
    pub fn common_offset(&self, other: &Polynomial) -> Polynomial {
        let is_shared = |(monomial, factor): &(&Monomial, &Int)| {
            monomial.varying.is_none() && !monomial.parameters.is_empty() && other.0.get(monomial) == Some(factor)
        };
        self.0.iter().filter(is_shared).map(|(monomial, factor)| (monomial.clone(), factor.clone())).collect()
    }

    /// Returns a quotient `q` such that `self - q * size` is free of the leading term of `size`. For a constant size,
    /// it is free of the terms that the size divides.
    pub fn quotient(&self, size: &Polynomial) -> Option<Polynomial> {
        let Some((leading, factor)) = size
            .0
            .iter()
            .rev()
            .max_by_key(|(monomial, _)| monomial.parameters.len())
            .filter(|it| !it.0.parameters.is_empty())
        else {
            let size = size.as_aff()?;
            let size = size.as_constant().filter(|size| size.is_positive())?;
            let is_constant = |monomial: &Monomial| monomial.varying.is_none() && monomial.parameters.is_empty();
            let divisible =
                self.0.iter().filter(|(monomial, factor)| is_constant(monomial) || factor.is_multiple_of(size));
            return Some(divisible.map(|(monomial, factor)| (monomial.clone(), factor.floor_div(size))).collect());
        };
        // This is long division. Each round lowers the highest power of the leading term.
        let (mut quotient, mut rest) = (Polynomial::default(), self.clone());
        for _ in 0..HIGHEST_DEGREE {
            let divided = rest.0.iter().filter_map(|(monomial, coefficient)| {
                let mut monomial = monomial.clone();
                for divisor in &leading.parameters {
                    monomial.parameters.remove(monomial.parameters.iter().position(|name| name == divisor)?);
                }
                coefficient.is_multiple_of(factor).then(|| (monomial, coefficient.floor_div(factor)))
            });
            let part = Polynomial::from_iter(divided);
            rest = rest - part.times(size)?;
            quotient = quotient + part;
        }
        Some(quotient)
    }
}

//! Adds integer expressions up so that like terms cancel: `1 + (e - 1) - 1` becomes `e - 1`. This keeps the subscripts and
//! bounds that a front end makes up as short as those that a person would write.

use crate::ir::{Binary, Expr, ExprKind, Unary};

/// Larger constants stay terms of their own, so that no sum or product overflows.
const LARGEST: i128 = 1 << 40;

#[derive(Default)]
pub(crate) struct Linear {
    pub terms: Vec<(i128, Expr)>,
    pub constant: i128,
}

impl Linear {
    pub fn of(parts: &[(i128, &Expr)]) -> Linear {
        let mut sum = Linear::default();
        parts.iter().for_each(|(factor, part)| sum.add(*factor, part));
        sum.terms.retain(|term| term.0 != 0);
        sum
    }

    fn add(&mut self, factor: i128, expr: &Expr) {
        let small = |part: &Expr| literal(part).filter(|value| value.abs() < LARGEST && factor.abs() < LARGEST);
        match &expr.kind {
            _ if let Some(value) = small(expr) => self.constant += factor * value,
            ExprKind::Unary(Unary::Negate, operand) => self.add(-factor, operand),
            ExprKind::Chain(first, rest) if matches!(rest[0].0, Binary::Add | Binary::Subtract) => {
                self.add(factor, first);
                rest.iter()
                    .for_each(|(sign, part)| self.add(if *sign == Binary::Add { factor } else { -factor }, part));
            }
            ExprKind::Chain(first, rest)
                if let ([(Binary::Multiply, second)], Some(value)) = (&rest[..], small(first)) =>
            {
                self.add(factor * value, second)
            }
            _ => match self.terms.iter_mut().find(|term| term.1.is_same_as(expr)) {
                Some(term) => term.0 += factor,
                None => self.terms.push((factor, expr.clone())),
            },
        }
    }
}

/// Returns the value of an integer that is written out, with or without a sign.
pub(crate) fn literal(expr: &Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Integer { value, .. } => Some(*value),
        ExprKind::Unary(Unary::Negate, operand) => literal(operand).map(|value| -value),
        _ => None,
    }
}

/// Returns the sum of the `parts` times their factors, plus `constant`. There must be a part.
pub(crate) fn sum(parts: &[(i128, &Expr)], constant: i128) -> Expr {
    let (mut linear, span) = (Linear::of(parts), parts[0].1.span);
    let number = |value: i128| Expr::number(value, span);
    let scaled = |(factor, term): (i128, Expr)| {
        (factor > 0, if factor.abs() == 1 { term } else { Expr::binary(number(factor.abs()), Binary::Multiply, term) })
    };
    linear.constant += constant;
    let mut terms = Vec::from_iter(linear.terms.into_iter().map(scaled));
    if linear.constant != 0 || terms.is_empty() {
        terms.push((linear.constant >= 0, number(linear.constant.abs())));
    }
    let first = match terms.remove(terms.iter().position(|term| term.0).unwrap_or(0)) {
        (true, first) => first,
        (false, first) => Expr::new(ExprKind::Unary(Unary::Negate, first.into()), span),
    };
    let rest = terms.into_iter().map(|(is_added, term)| (if is_added { Binary::Add } else { Binary::Subtract }, term));
    match Vec::from_iter(rest) {
        rest if rest.is_empty() => first,
        rest => Expr::new(ExprKind::Chain(first.into(), rest), span),
    }
}

pub(crate) fn plus(expr: &Expr, constant: i128) -> Expr {
    sum(&[(1, expr)], constant)
}

pub(crate) fn minus(a: &Expr, b: &Expr) -> Expr {
    sum(&[(1, a), (-1, b)], 0)
}

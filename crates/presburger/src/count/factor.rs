//! Writes a quasi-polynomial as a product: `(n³ − n)/6` becomes `n(n + 1)(n − 1)/6`.
//!
//! The factors of counts are nearly always linear, with small coefficients. So likely roots are tried one by one, each by
//! Horner's division. They are zero, the numbers near the mean of all roots, and another atom plus a small number. A factor
//! that this misses stays multiplied out, which is still exact.

use std::cmp::Reverse;

use super::QPolynomial;
use super::polynomial::Polynomial;
use crate::{Aff, Atom, Int, Result, Style};

type Factor = Polynomial<Atom>;

impl QPolynomial {
    /// Returns the formula for people to read, with its linear factors taken out: `n(n + 1)/2`.
    pub fn factored(&self) -> Result<String> {
        let (mut rest, mut factors) = (self.0.clone(), Vec::new());
        for atom in self.atoms() {
            for root in likely_roots(&rest, &atom) {
                while let Some(quotient) = divided(&rest, &atom, &root)? {
                    factors.push(variable(&atom).plus(&root, -1));
                    rest = quotient;
                }
            }
        }
        factors.push(rest);
        let (mut above, mut below) = (Int::ONE, Int::ONE);
        for factor in &mut factors {
            let content = factor.terms.iter().fold(Int::ZERO, |common, (_, coefficient)| common.gcd(coefficient));
            let content = if is_negative(factor) { -content } else { content };
            factor.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = coefficient.trunc_div(&content));
            (above, below) = (above * content, below * std::mem::replace(&mut factor.denominator, Int::ONE));
        }
        factors.retain(|factor| degree(factor) > 0);
        factors.sort_by_cached_key(|factor| {
            let (constant, rest) =
                factor.terms.iter().cloned().partition::<Vec<_>, _>(|(monomial, _)| monomial.is_empty());
            let constant = constant.first().map_or(Int::ZERO, |(_, value)| value.clone());
            (factor.terms.len(), rest, constant.abs(), constant.is_negative())
        });
        // Of `-(m - n)`, the sign goes into the last sum.
        if let Some(last) = factors.last_mut().filter(|last| above.is_negative() && last.terms.len() > 1) {
            (*last, above) = (Factor::constant(Int::ZERO).plus(last, -1), -above);
        }
        let common = above.gcd(&below);
        let (above, below) = (above.trunc_div(&common), below.trunc_div(&common));
        let text = match &factors[..] {
            [only] if above.is_one() && below.is_one() => sum(only),
            _ => product(&above, factors.chunk_by(Factor::eq).map(|run| (operand(&run[0]), run.len()))),
        };
        Ok(if below.is_one() { text } else { format!("{text}/{below}") })
    }
}

fn variable(atom: &Atom) -> Factor {
    Factor::collect(vec![(vec![atom.clone()], Int::ONE)], Int::ONE)
}

fn degree(polynomial: &Factor) -> usize {
    polynomial.terms.iter().map(|(monomial, _)| monomial.len()).max().unwrap_or(0)
}

/// Tells whether the last of the highest terms is negative.
fn is_negative(polynomial: &Factor) -> bool {
    polynomial.terms.iter().max_by_key(|(monomial, _)| monomial.len()).is_some_and(|(_, highest)| highest.is_negative())
}

fn likely_roots(polynomial: &Factor, atom: &Atom) -> Vec<Factor> {
    let fraction = |above: Int, below: i64| Factor::collect(vec![(Vec::new(), above)], below.into());
    let mut roots = vec![fraction(Int::ZERO, 1)];
    // By Vieta's formula, the two highest coefficients give the sum of the roots.
    let powers = polynomial.by_powers_of(atom.clone());
    let [.., second, first] = &powers[..] else { return Vec::new() };
    let Some((monomial, highest)) = first.terms.last() else { return Vec::new() };
    let next = second.terms.iter().find(|(other, _)| other == monomial).map_or(Int::ZERO, |(_, next)| next.clone());
    let (above, below) = (-next * &first.denominator, highest * &second.denominator * Int::from(powers.len() - 1));
    for scale in 1..=3 {
        let mean = (&above * scale).trunc_div(&below);
        roots.extend((-5..=5).map(|offset| fraction(&mean + offset, scale)));
    }
    for other in QPolynomial(polynomial.clone()).atoms().iter().filter(|other| *other > atom) {
        roots.extend((-3..=3).map(|offset: i64| variable(other).plus(&fraction(offset.into(), 1), 1)));
    }
    roots
}

/// Divides by `atom - root`, if that leaves neither a remainder nor a mere number.
fn divided(polynomial: &Factor, atom: &Atom, root: &Factor) -> Result<Option<Factor>> {
    if degree(polynomial) < 2 {
        return Ok(None);
    }
    let (mut quotient, mut remainder) = (Factor::constant(Int::ZERO), Factor::constant(Int::ZERO));
    for coefficient in polynomial.by_powers_of(atom.clone()).iter().rev() {
        quotient = quotient.times(&variable(atom))?.plus(&remainder, 1);
        remainder = remainder.times(root)?.plus(coefficient, 1);
    }
    Ok(remainder.terms.is_empty().then_some(quotient))
}

/// Writes the terms from the highest degree down, but starts with a positive one.
fn sum(polynomial: &Factor) -> String {
    let mut terms = polynomial.terms.clone();
    terms.sort_by_key(|(monomial, coefficient)| (Reverse(monomial.len()), coefficient.is_negative()));
    let first = terms.iter().position(|(_, coefficient)| coefficient.is_positive()).unwrap_or(0);
    terms[..=first].rotate_right(1);
    let mut text = String::new();
    for (monomial, coefficient) in &terms {
        let powers = monomial.chunk_by(Atom::eq).map(|run| (atom_text(&run[0]), run.len()));
        text += &match (text.is_empty(), coefficient.is_negative()) {
            (true, _) => product(coefficient, powers),
            (false, false) => format!(" + {}", product(coefficient, powers)),
            (false, true) => format!(" − {}", product(&-coefficient, powers)),
        };
    }
    text
}

fn operand(factor: &Factor) -> String {
    if factor.terms.len() > 1 { format!("({})", sum(factor)) } else { sum(factor) }
}

fn atom_text(atom: &Atom) -> String {
    let text = Aff::from(atom.clone()).text(&[], Style::Math);
    match text.strip_prefix("floor(").and_then(|rest| rest.strip_suffix(')')) {
        Some(quotient) if matches!(atom, Atom::Floor(..)) => format!("⌊{quotient}⌋"),
        _ => text,
    }
}

/// Factors stand side by side, as in `2mn`, unless a name of several letters needs a dot to set it off.
fn product(number: &Int, powers: impl Iterator<Item = (String, usize)>) -> String {
    let mut text = if number.is_negative() { "−".to_owned() } else { String::new() };
    let (mut powers, mut follows_word) = (powers.peekable(), None);
    if !number.is_unit() || powers.peek().is_none() {
        (text, follows_word) = (text + &number.abs().to_string(), Some(false));
    }
    for (base, power) in powers {
        let is_word = base.chars().count() > 1 && !base.starts_with(['(', '⌊']);
        text.extend(follows_word.filter(|&follows_word| follows_word || is_word).map(|_| '·'));
        text += &base;
        let digits = power.to_string();
        text.extend(
            digits.bytes().filter(|_| power > 1).filter_map(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth((digit - b'0').into())),
        );
        follows_word = Some(is_word);
    }
    text
}

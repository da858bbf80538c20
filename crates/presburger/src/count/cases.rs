//! Turns a count into one formula for each of some disjoint ranges of the parameters.
//!
//! Summation leaves sums and products of terms whose guards overlap. Splitting at every guard makes the ranges disjoint,
//! but also makes cases that nobody needs. The points with `i = 0 or j = 0` in a square of side `n` come as `n` if `n >= 1`
//! plus `n - 1` if `n >= 2`, which splits into `2n - 1` if `n >= 2` and `n` if `n = 1`. So a case is then merged into any
//! other whose formula has the same values on it, which leaves `2n - 1` if `n >= 1`.

use super::QPolynomial;
use super::counter::Counter;
use crate::solve::defined_value;
use crate::{Aff, Atom, Constraint, Int, Name, Piece, Result, Set};

type Cases = Vec<Piece<QPolynomial>>;

/// Two formulas are compared value by value along a parameter that has at most this many.
const FEW_VALUES: i64 = 4;

pub(super) fn of(counters: &[Counter], parameters: &[Name], context: &Set) -> Result<Option<Cases>> {
    let mut total = Cases::new();
    for counter in counters {
        let (mut product, mut infinite) =
            (vec![Piece { domain: context.clone(), value: (&Aff::constant(1)).into() }], Vec::new());
        for terms in &counter.factors {
            let mut sum = Cases::new();
            for term in terms {
                let Piece { domain, value } = term.named(parameters)?;
                infinite.extend(value.is_none().then(|| domain.clone()));
                // Any positive number stands for infinity. It matters only whether the other factors are zero there.
                sum = add(sum, Piece { domain, value: value.unwrap_or((&Aff::constant(1)).into()) })?;
            }
            product = multiply(&product, &sum)?;
        }
        for case in product {
            for domain in &infinite {
                if !domain.is_disjoint(&case.domain)? {
                    return Ok(None);
                }
            }
            total = add(total, case)?;
        }
    }
    merged(total).map(Some)
}

fn add(cases: Cases, new: Piece<QPolynomial>) -> Result<Cases> {
    let (mut sum, mut rest) = (Cases::new(), new.domain.clone());
    for Piece { domain, value } in cases {
        let both = domain.intersect(&new.domain)?;
        if both.is_empty() {
            sum.push(Piece { domain, value });
            continue;
        }
        rest = rest.subtract(&domain)?;
        sum.push(Piece { domain: both.coalesce()?, value: value.plus(&new.value) });
        sum.push(Piece { domain: domain.subtract(&new.domain)?.coalesce()?, value });
    }
    sum.push(Piece { domain: rest.coalesce()?, value: new.value });
    sum.retain(|case| !case.domain.is_empty());
    Ok(sum)
}

fn multiply(left: &Cases, right: &Cases) -> Result<Cases> {
    let mut product = Cases::new();
    for (a, b) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
        let domain = a.domain.intersect(&b.domain)?;
        if !domain.is_empty() {
            product.push(Piece { domain, value: QPolynomial(a.value.0.times(&b.value.0)?) });
        }
    }
    Ok(product)
}

fn merged(mut cases: Cases) -> Result<Cases> {
    for Piece { domain, value } in &mut cases {
        *value = value.without_needless_floors(domain)?.unwrap_or_else(|| value.clone());
    }
    for position in (0..cases.len()).rev() {
        for other in (0..cases.len()).filter(|&other| other != position) {
            let difference = QPolynomial(cases[position].value.0.plus(&cases[other].value.0, -1));
            if vanishes(&difference, &cases[position].domain)? {
                cases[other].domain = cases[other].domain.union(&cases[position].domain)?;
                cases.remove(position);
                break;
            }
        }
    }
    cases.into_iter().map(|case| Ok(Piece { domain: case.domain.coalesce()?, ..case })).collect()
}

/// Tells whether `formula` is plainly zero on all of `domain`. A wrong "no" only leaves a needless case.
fn vanishes(formula: &QPolynomial, domain: &Set) -> Result<bool> {
    if formula.is_constant() {
        return Ok(formula.is_zero() || domain.is_empty());
    }
    for part in domain.coalesce()?.basic_sets() {
        if !vanishes_on_basic_set(formula, &part)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Each step of the recursion replaces an atom of the formula by its value.
fn vanishes_on_basic_set(formula: &QPolynomial, domain: &Set) -> Result<bool> {
    let replaced = |atom: &Atom, value: &Aff| formula.substitute(&|other| (other == atom).then(|| value.clone()));
    for atom in formula.atoms() {
        let aff = Aff::from(atom.clone());
        let ends = domain.minimum(&aff)?.finite().zip(domain.maximum(&aff)?.finite());
        let Some((least, most)) = ends.filter(|(least, most)| most - least < Int::from(FEW_VALUES)) else { continue };
        for value in (0..FEW_VALUES).map(|step| &least + step).take_while(|value| *value <= most).map(Aff::constant) {
            if !vanishes(&replaced(&atom, &value)?, &domain.constrain(&[Constraint::equal(&aff, &value)])?)? {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    // An equality such as `m = n + 1` gives a parameter in terms of earlier ones.
    let (names, as_dims) = (domain.parameters(), domain.parameters_as_dims());
    let mut reduced = formula.clone();
    let equalities = as_dims.disjuncts().concat();
    for dim in (0..names.len()).rev() {
        let is_last =
            |constraint: &&Constraint| (dim + 1..names.len()).all(|later| !constraint.aff.involves_dim(later));
        if let Some(value) = equalities.iter().filter(is_last).find_map(|constraint| defined_value(constraint, dim)) {
            let (atom, value) = (Atom::Param(names[dim].clone()), value.map_dims(|k| Aff::param(names[k].clone())));
            reduced = reduced.substitute(&|other| (*other == atom).then(|| value.clone()))?;
        }
    }
    Ok(reduced.is_zero())
}

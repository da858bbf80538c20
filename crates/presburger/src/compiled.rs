//! Expressions and constraints on machine words, for evaluating them at millions of points.

use crate::{Aff, Atom, Constraint, Error, Result};

/// An [`Aff`] without parameters, in a form that is evaluated with machine arithmetic alone.
///
/// ```
/// use presburger::{Aff, CompiledAff};
///
/// let address = Aff::dim(0) * 100 + Aff::dim(1).floor_div(&8.into());
/// assert_eq!(CompiledAff::new(&address)?.evaluate(&[3, 17]), 302);
/// # Ok::<(), presburger::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CompiledAff {
    constant: i64,
    dims: Vec<DimTerm>,
    floors: Vec<FloorTerm>,
}

#[derive(Clone, Debug)]
struct DimTerm {
    coefficient: i64,
    dim: usize,
}

#[derive(Clone, Debug)]
struct FloorTerm {
    coefficient: i64,
    numerator: CompiledAff,
    denominator: i64,
}

impl CompiledAff {
    /// Compiles `aff`.
    ///
    /// # Errors
    ///
    /// [`Error::MissingParameter`] if it has a parameter, and [`Error::Overflow`] if it has a number beyond 64 bits.
    pub fn new(aff: &Aff) -> Result<CompiledAff> {
        let mut compiled = CompiledAff { constant: aff.constant_term().try_to_i64()?, dims: vec![], floors: vec![] };
        for (atom, coefficient) in aff.terms() {
            let coefficient = coefficient.try_to_i64()?;
            match atom {
                Atom::Dim(dim) => compiled.dims.push(DimTerm { coefficient, dim: *dim }),
                Atom::Floor(numerator, denominator) => compiled.floors.push(FloorTerm {
                    coefficient,
                    numerator: CompiledAff::new(numerator)?,
                    denominator: denominator.try_to_i64()?,
                }),
                Atom::Param(name) => return Err(Error::MissingParameter(name.clone())),
            }
        }
        Ok(compiled)
    }

    /// Returns the value at `point`. The arithmetic wraps around, so the value is exact if it and the numerator of
    /// each floor fit in 64 bits. [`Aff::evaluate`] is always exact.
    ///
    /// # Panics
    ///
    /// If `point` lacks a dimension that the expression uses.
    #[inline]
    pub fn evaluate(&self, point: &[i64]) -> i64 {
        let mut sum = self.constant;
        for term in &self.dims {
            sum = sum.wrapping_add(term.coefficient.wrapping_mul(point[term.dim]));
        }
        for term in &self.floors {
            let floor = term.numerator.evaluate(point).div_euclid(term.denominator);
            sum = sum.wrapping_add(term.coefficient.wrapping_mul(floor));
        }
        sum
    }
}

/// A conjunction of [`Constraint`]s, compiled like a [`CompiledAff`].
#[derive(Clone, Debug)]
pub struct CompiledConjunction {
    equalities: Vec<CompiledAff>,
    inequalities: Vec<CompiledAff>,
}

impl CompiledConjunction {
    /// Compiles `constraints`. It fails where [`CompiledAff::new`] does.
    pub fn new(constraints: &[Constraint]) -> Result<CompiledConjunction> {
        let mut compiled = CompiledConjunction { equalities: Vec::new(), inequalities: Vec::new() };
        for constraint in constraints {
            let list = if constraint.is_equality { &mut compiled.equalities } else { &mut compiled.inequalities };
            list.push(CompiledAff::new(&constraint.aff)?);
        }
        Ok(compiled)
    }

    /// Tells whether all constraints hold at `point`, with the arithmetic of [`CompiledAff::evaluate`].
    #[inline]
    pub fn holds(&self, point: &[i64]) -> bool {
        self.equalities.iter().all(|aff| aff.evaluate(point) == 0)
            && self.inequalities.iter().all(|aff| aff.evaluate(point) >= 0)
    }
}

//! Local variables, which isl also calls divs: variables that stand for the floor of a quotient.

use super::Row;
use crate::Int;

/// What a local variable stands for: `floor(numerator / denominator)`, with a positive denominator. The numerator
/// involves only variables that come before the local variable itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Local {
    pub numerator: Row,
    pub denominator: Int,
}

impl Local {
    /// Returns the two inequalities that leave `variable` no value but this floor. For `q = floor(e/d)` they are
    /// `e - dq <= d - 1` and `e - dq >= 0`. The numerator must be long enough to have a coefficient for `variable`.
    pub fn definition(&self, variable: usize) -> [Row; 2] {
        let mut remainder = self.numerator.clone();
        remainder.coefficients[variable] -= &self.denominator;
        [remainder.negated().plus(&self.denominator - 1), remainder]
    }

    /// Returns the same floor with its numerator padded to `variables` variables.
    pub fn widened(&self, variables: usize) -> Local {
        let mut local = self.clone();
        local.numerator.coefficients.resize(variables, Int::ZERO);
        local
    }

    /// Returns the floor's value when the variables before it have `values`.
    pub fn evaluate(&self, values: &[Int]) -> Int {
        self.numerator.evaluate(values).floor_div(&self.denominator)
    }
}

//! Parametric integer programming: the lexicographic minimum of some variables, as a function of the others.
//!
//! The method is Feautrier's ("Parametric integer programming", 1988). It runs the dual simplex method on a tableau
//! whose constants are expressions. `simplex` defines tableau, slack, pivot and sample point.
//!
//! # Terms
//!
//! - The **existential** variables are those to be minimised. The **known** variables are the rest: the parameters, the
//!   inputs of a map, and floors of them.
//! - The **context** is the set of values of the known variables for which a tableau is being solved. Where the sign of
//!   a row depends on those values, the context is **split** in two, and each half is solved by itself. A context that
//!   needs no more splits is a **leaf**, and has one formula for the minimum.
//! - The **dual simplex method** starts from a sample point that is no greater than any solution, and pivots on a
//!   negative row until there is none. Its **ratio test** picks the column that raises the existential variables least,
//!   in lexicographic order. So the first feasible sample point is the rational minimum.
//! - The **big parameter** `M` provides the start. The method needs variables that are not negative, so each `x` is
//!   written as `y - M` with `y >= 0`, where `M` is larger than any number and divisible by all. If `M` does not cancel
//!   out of the final `x`, there is no minimum.
//! - A **Gomory cut** is an inequality that all integer points satisfy but a fractional sample point does not. Let the
//!   row of an integer variable be `(c + a1 s1 + a2 s2 + …)/d`. The numerator must be a multiple of `d`, so the slacks
//!   must add at least `r = -c mod d` to it. The cut is `(a1 mod d) s1 + (a2 mod d) s2 + … >= r`. If `c` is an
//!   expression, `r` needs a new floor in the context.
//!
//! A row of the tableau is laid out as `[columns | M | known variables]`.
//!
//! # Example
//!
//! Minimise `x` subject to `s0 = x >= 0` and `s1 = 2x - n >= 0`, for all `n`.
//!
//! 1. At the start `x = y - M`, and the row `s0 = y - M` is negative. The pivot on it gives `x = s0` and `s1 = 2 s0 -
//!    n`.
//! 2. The sign of `s1` at the sample point is that of `-n`, so the context is split. For `n <= 0` the sample point is
//!    feasible, and the first leaf is `x = 0`.
//! 3. For `n >= 1` the pivot on `s1` gives `x = (n + s1)/2`, which may be fractional. With the new floor `q =
//!    floor(n/2)` the remainder is `r = n - 2q`, and the cut is `s1 - r >= 0`.
//! 4. At the sample point the cut is `-r`, which is never positive. One more pivot makes `s1 = r`, and the second leaf is
//!    `x = (n + r)/2 = n - floor(n/2)`.

use std::cmp::Ordering;

use super::quantified::Quantified;
use super::tableau::{Fraction, Tableau};
use super::{BasicSet, Row};
use crate::{Aff, Int, Name, Result};

/// The minimum on one part of the inputs.
pub(crate) struct Solution {
    pub domain: BasicSet,
    /// An expression for each output, or `None` if the outputs have no least value on `domain`.
    pub values: Option<Vec<Aff>>,
}

/// Returns the lexicographic minimum of `sign` times the last `outputs` visible variables, as a function of the other
/// visible variables. The domains of the solutions are disjoint.
pub(crate) fn lexmin(basic_set: &BasicSet, outputs: usize, sign: i64, parameters: &[Name]) -> Result<Vec<Solution>> {
    let mut basic_set = basic_set.clone();
    let inputs = basic_set.visible() - outputs;
    basic_set
        .all_rows_mut()
        .flat_map(|row| &mut row.coefficients[inputs..inputs + outputs])
        .for_each(|entry| *entry *= sign);
    basic_set.normalise()?;
    let mut problem = Quantified::new(&basic_set, &Vec::from_iter(0..inputs));
    let definitions = problem.take_definitions();
    let first = problem.first_existential();

    let mut solutions = Vec::new();
    for Leaf { mut domain, values } in solve(problem)? {
        let context = domain.variable_affs(parameters);
        let mut variables = context[..first].to_vec();
        for (output, value) in values.into_iter().take(outputs).enumerate() {
            let value = match &definitions[output] {
                Some(equality) => Some(-equality.to_aff(&variables) * &equality.coefficients[first + output]),
                None => value.map(|value| value.numerator.to_aff(&context).floor_div(&value.denominator)),
            };
            let Some(value) = value else { break };
            variables.push(value);
        }
        domain.normalise()?;
        solutions.push(Solution {
            domain,
            values: (variables.len() == first + outputs).then(|| variables.split_off(first)),
        });
    }
    Ok(solutions)
}

impl Quantified {
    /// Removes each existential variable that an equality gives in terms of earlier variables, and returns those
    /// equalities by variable. Such a variable has no influence on the order.
    ///
    /// This is a shortcut, which also keeps a floor in the form in which it was written. Cuts would split it by
    /// remainders.
    fn take_definitions(&mut self) -> Vec<Option<Row>> {
        let mut definitions: Vec<Option<Row>> = vec![None; self.rows.variables - self.first_existential()];
        loop {
            let first = self.first_existential();
            let defined =
                |row: &Row| row.last_involved().filter(|&last| last >= first && row.coefficients[last].is_unit());
            let definition =
                self.rows.equalities.iter().enumerate().find_map(|(position, row)| Some((position, defined(row)?)));
            if let Some((position, variable)) = definition {
                let equality = self.rows.equalities.swap_remove(position);
                self.rows.cancel(variable, &equality);
                definitions[variable - first] = Some(equality);
            } else if !(first..self.rows.variables).any(|variable| self.recognise_floor(variable)) {
                return definitions;
            } else if self.first_existential() > first {
                definitions.iter_mut().flatten().for_each(|row| row.coefficients.insert(first, Int::ZERO));
            }
        }
    }
}

/// A context in which the minimum has one formula.
pub(super) struct Leaf {
    /// Not normalised: its floors are those of the problem, then the new ones.
    pub domain: BasicSet,
    /// The value of each existential variable, or `None` if it is unbounded. The divisions leave no remainder.
    values: Vec<Option<Fraction>>,
}

/// Returns a leaf for each part of the known variables' values for which the problem has a solution. It must have one
/// for some values.
pub(super) fn solve(problem: Quantified) -> Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    let mut branches = vec![Branch::new(problem)];
    while let Some(mut branch) = branches.pop() {
        while branch.restore_feasibility(&mut branches)? {
            if !branch.add_gomory_cut()? {
                leaves.push(branch.into_leaf());
                break;
            }
        }
    }
    Ok(leaves)
}

/// A tableau that is still being solved, with its context.
#[derive(Clone)]
struct Branch {
    /// Its tracked rows are `y = x + M` for each existential variable `x`.
    tableau: Tableau,
    /// For each slack, whether it is already known not to be negative at the sample point, throughout the context.
    is_non_negative: Vec<bool>,
    context: BasicSet,
}

impl Branch {
    fn new(mut problem: Quantified) -> Branch {
        let context = problem.take_known_rows();
        let (first, width) = (problem.first_existential(), problem.rows.variables + 1);
        let constraint = |row: Row| {
            let (known, existential) = row.coefficients.split_at(first);
            let big: Int = existential.iter().map(|coefficient| -coefficient).sum();
            Row { coefficients: [existential, &[big], known].concat(), constant: row.constant }.into()
        };
        let slacks: Vec<Fraction> = problem.rows.half_spaces().into_iter().map(constraint).collect();
        let tracked = (0..problem.rows.variables - first).map(|column| Row::variable(width, column).into()).collect();
        Branch { is_non_negative: vec![false; slacks.len()], tableau: Tableau { slacks, tracked }, context }
    }

    /// Returns the number of columns, which is also the position of `M` in a row.
    fn columns(&self) -> usize {
        self.tableau.tracked.len()
    }

    /// Returns the value of `row` at the sample point, without its multiple of `M`, as a row over the context's
    /// variables.
    fn known_part(&self, row: &Row) -> Row {
        Row { coefficients: row.coefficients[self.columns() + 1..].to_vec(), constant: row.constant.clone() }
    }

    /// Pivots until no slack is negative, and adds the other half of each split to `others`. Returns `false` if there
    /// is no solution in this context.
    fn restore_feasibility(&mut self, others: &mut Vec<Branch>) -> Result<bool> {
        while let Some(row) = self.negative_slack(others)? {
            let Some(column) = self.dual_ratio_test(row) else { return Ok(false) };
            for (is_non_negative, constraint) in self.is_non_negative.iter_mut().zip(&self.tableau.slacks) {
                *is_non_negative &= !constraint.numerator.involves(column);
            }
            self.tableau.pivot(row, column)?;
            self.is_non_negative[row] = true;
        }
        Ok(true)
    }

    /// Returns a slack that is nowhere positive in the context, or `None` if none is negative anywhere. If there are
    /// only slacks that take both signs, it splits the context on one and keeps the negative half.
    fn negative_slack(&mut self, others: &mut Vec<Branch>) -> Result<Option<usize>> {
        let big = self.columns();
        let mut open = Vec::new();
        for (position, constraint) in self.tableau.slacks.iter().enumerate() {
            let row = &constraint.numerator;
            // A multiple of `M` outweighs everything else in the row.
            let plain_sign = match row.coefficients[big].sign() {
                _ if self.is_non_negative[position] => 1,
                0 if row.last_involved() > Some(big) => {
                    open.push(position);
                    continue;
                }
                0 => row.constant.sign(),
                sign => sign,
            };
            if plain_sign < 0 {
                return Ok(Some(position));
            }
        }
        if open.is_empty() {
            return Ok(None);
        }
        let context = self.context.lifted();
        let mut undecided = Vec::new();
        for position in open {
            let value = self.known_part(&self.tableau.slacks[position].numerator);
            if context.implies(&value)? {
                self.is_non_negative[position] = true;
                continue;
            }
            // Where the slack is zero, a pivot on it leaves the sample point where it is. So that needs no split.
            let has_pivot = self.dual_ratio_test(position).is_some();
            if context.excludes(value.clone().plus(-i64::from(has_pivot)))? {
                return Ok(Some(position));
            }
            undecided.push((has_pivot, position, value));
        }
        // A split whose negative side has no solution only narrows the context, so those come first.
        let choice = undecided.into_iter().min_by_key(|(has_pivot, ..)| *has_pivot);
        let Some((_, position, value)) = choice else { return Ok(None) };
        let mut other = self.clone();
        other.is_non_negative[position] = true;
        self.context.rows.inequalities.push(value.complement());
        other.context.rows.inequalities.push(value);
        others.push(other);
        Ok(Some(position))
    }

    /// Returns the column that raises the slack in `row` with the lexicographically least rise of the existential
    /// variables, or `None` if no column raises it.
    fn dual_ratio_test(&self, row: usize) -> Option<usize> {
        let gain = &self.tableau.slacks[row].numerator.coefficients;
        (0..self.columns()).filter(|&column| gain[column].is_positive()).min_by(|&a, &b| {
            let costs = self.tableau.tracked.iter().map(|variable| &variable.numerator.coefficients);
            let mut orders = costs.map(|cost| (&cost[a] * &gain[b]).cmp(&(&cost[b] * &gain[a])));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    /// Adds a Gomory cut for the first variable that may be fractional at the sample point. Returns `false` if all are
    /// integers.
    fn add_gomory_cut(&mut self) -> Result<bool> {
        let columns = self.columns();
        for variable in 0..columns {
            let Fraction { numerator, denominator } = self.tableau.tracked[variable].clone();
            // This becomes `r = -c mod d`, the amount by which the numerator falls short of a multiple of `d`.
            let mut shortfall = self.known_part(&numerator).negated();
            shortfall.change_entries(&|entry| entry.modulo(&denominator));
            if shortfall.last_involved().is_some() {
                let local = self.add_local(shortfall.clone(), denominator.clone());
                shortfall.coefficients.resize(self.context.rows.variables, Int::ZERO);
                shortfall.coefficients[local] -= &denominator;
                if self.context.lifted().excludes(shortfall.clone().plus(-1))? {
                    continue;
                }
            } else if shortfall.constant.is_zero() {
                continue;
            }
            // The cut is `(a1 mod d) s1 + (a2 mod d) s2 + … - r >= 0`. It has no `M`, which `d` divides.
            let mut cut = shortfall.negated();
            let fractions = numerator.coefficients[..columns].iter().map(|entry| entry.modulo(&denominator));
            cut.coefficients = fractions.chain([Int::ZERO]).chain(cut.coefficients).collect();
            self.tableau.slacks.push(Fraction { numerator: cut, denominator });
            self.is_non_negative.push(false);
            return Ok(true);
        }
        Ok(false)
    }

    /// Adds a floor to the context and a coefficient for it to each row, and returns its variable in the context.
    fn add_local(&mut self, numerator: Row, denominator: Int) -> usize {
        let local = self.context.add_local(numerator, denominator);
        let width = self.columns() + 1 + self.context.rows.variables;
        for row in self.tableau.slacks.iter_mut().chain(&mut self.tableau.tracked) {
            row.numerator.coefficients.resize(width, Int::ZERO);
        }
        local
    }

    fn into_leaf(self) -> Leaf {
        let value = |y: &Fraction| {
            // The variable is `x = y - M`, so it is finite only if `y` holds `M` exactly once.
            let is_finite = y.numerator.coefficients[self.columns()] == y.denominator;
            is_finite.then(|| Fraction { numerator: self.known_part(&y.numerator), denominator: y.denominator.clone() })
        };
        Leaf { values: self.tableau.tracked.iter().map(value).collect(), domain: self.context }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::test_support::polyhedron;

    #[test]
    fn the_example_has_the_two_leaves_shown() -> Result<()> {
        let problem = BasicSet { locals: Vec::new(), rows: polyhedron(&[[0, 1, 0], [-1, 2, 0]]) };
        let solutions = lexmin(&problem, 1, 1, &["n".into()])?;
        let expected = [(vec![1, 2, 3, 4, 5], "n - floor(n/2)"), (vec![-2, -1, 0], "0")];
        assert_eq!(solutions.len(), expected.len());
        for (solution, (domain, value)) in solutions.iter().zip(expected) {
            assert_eq!(Vec::from_iter((-2..=5).filter(|&n| solution.domain.contains(&[n.into()]))), domain);
            assert_eq!(solution.values.as_ref().unwrap()[0].to_string(), value);
        }
        Ok(())
    }
}

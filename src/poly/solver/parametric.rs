//! The lexicographic minimum of the hidden variables, as a function of the known ones.
//!
//! This is Feautrier's parametric integer programming (1988): a dual simplex whose constants are expressions, which
//! splits the context where a sign depends on them, and whose Gomory cuts add floors to it. Hidden variables may be
//! negative, so each `x` is written `y - M` with `y >= 0` and `M` larger than, and divisible by, any number.
//! A row of the tableau is laid out as `[columns | M | known variables]`.

use std::cmp::Ordering;

use super::quantified::Quantified;
use super::tableau::{Fraction, Tableau};
use super::{Piece, Row};
use crate::poly::{Aff, Int, Name, Result};

pub(crate) struct Solution {
    pub domain: Piece,
    /// `None` where the outputs have no least value.
    pub values: Option<Vec<Aff>>,
}

/// The least `sign * outputs`, where the outputs are the last visible variables, on disjoint pieces of the others.
pub(crate) fn lexmin(piece: &Piece, outputs: usize, sign: i64, parameters: &[Name]) -> Result<Vec<Solution>> {
    let mut piece = piece.clone();
    let inputs = piece.visible() - outputs;
    piece
        .all_rows_mut()
        .flat_map(|row| &mut row.coefficients[inputs..inputs + outputs])
        .for_each(|entry| *entry *= sign);
    piece.normalise()?;
    let mut problem = Quantified::new(&piece, &Vec::from_iter(0..inputs));
    let definitions = problem.take_definitions();
    let first = problem.first_hidden();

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
    /// For each hidden variable that plainly follows from earlier ones, the equality that says how. Such a variable
    /// has no say in the order, and is removed from all rows. Floors found here keep the form in which they were
    /// written, which cuts would not.
    fn take_definitions(&mut self) -> Vec<Option<Row>> {
        let mut definitions: Vec<Option<Row>> = vec![None; self.rows.variables - self.first_hidden()];
        loop {
            let first = self.first_hidden();
            let defined =
                |row: &Row| row.last_involved().filter(|&last| last >= first && row.coefficients[last].is_unit());
            let found =
                self.rows.equalities.iter().enumerate().find_map(|(position, row)| Some((position, defined(row)?)));
            if let Some((position, variable)) = found {
                let equality = self.rows.equalities.swap_remove(position);
                self.rows.cancel(variable, &equality);
                definitions[variable - first] = Some(equality);
            } else if !(first..self.rows.variables).any(|variable| self.recognise_floor(variable)) {
                return definitions;
            } else if self.first_hidden() > first {
                definitions.iter_mut().flatten().for_each(|row| row.coefficients.insert(first, Int::ZERO));
            }
        }
    }
}

pub(super) struct Leaf {
    /// Not normalised: its floors are those of the problem, then the new ones.
    pub domain: Piece,
    /// For each hidden variable its value, an exact quotient, unless it is unbounded.
    values: Vec<Option<Fraction>>,
}

/// The problem must have a point.
pub(super) fn solve(problem: Quantified) -> Result<Vec<Leaf>> {
    let mut leaves = Vec::new();
    let mut branches = vec![Branch::new(problem)];
    while let Some(mut branch) = branches.pop() {
        while branch.restore_feasibility(&mut branches)? {
            if !branch.add_cut()? {
                leaves.push(branch.into_leaf());
                break;
            }
        }
    }
    Ok(leaves)
}

#[derive(Clone)]
struct Branch {
    /// Watches `y` for each hidden variable.
    tableau: Tableau,
    /// For each constraint, whether it is known not to be negative in the context.
    is_settled: Vec<bool>,
    context: Piece,
}

impl Branch {
    fn new(mut problem: Quantified) -> Branch {
        let context = problem.take_known_rows();
        let (first, width) = (problem.first_hidden(), problem.rows.variables + 1);
        let constraint = |row: Row| {
            let (known, hidden) = row.coefficients.split_at(first);
            let big: Int = hidden.iter().map(|coefficient| -coefficient).sum();
            Row { coefficients: [hidden, &[big], known].concat(), constant: row.constant }.into()
        };
        let constraints: Vec<Fraction> = problem.rows.half_spaces().into_iter().map(constraint).collect();
        let watched = (0..problem.rows.variables - first).map(|column| Row::variable(width, column).into()).collect();
        Branch { is_settled: vec![false; constraints.len()], tableau: Tableau { constraints, watched }, context }
    }

    /// The number of columns, which is also the position of `M`.
    fn columns(&self) -> usize {
        self.tableau.watched.len()
    }

    /// The value of `row` at the current vertex, apart from `M`, over the context's variables.
    fn known_part(&self, row: &Row) -> Row {
        Row { coefficients: row.coefficients[self.columns() + 1..].to_vec(), constant: row.constant.clone() }
    }

    /// Pivots until no constraint is negative, leaving the other side of each split in `others`.
    /// `false` if there is no solution in this context.
    fn restore_feasibility(&mut self, others: &mut Vec<Branch>) -> Result<bool> {
        while let Some(row) = self.negative_constraint(others)? {
            let Some(column) = self.cheapest_column(row) else { return Ok(false) };
            for (is_settled, constraint) in self.is_settled.iter_mut().zip(&self.tableau.constraints) {
                *is_settled &= !constraint.numerator.involves(column);
            }
            self.tableau.pivot(row, column)?;
            self.is_settled[row] = true;
        }
        Ok(true)
    }

    /// A constraint that is negative throughout the context, which is split if need be.
    fn negative_constraint(&mut self, others: &mut Vec<Branch>) -> Result<Option<usize>> {
        let big = self.columns();
        let mut open = Vec::new();
        for (position, constraint) in self.tableau.constraints.iter().enumerate() {
            let row = &constraint.numerator;
            let plain_sign = match row.coefficients[big].sign() {
                _ if self.is_settled[position] => 1,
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
            let value = self.known_part(&self.tableau.constraints[position].numerator);
            if context.implies(&value)? {
                self.is_settled[position] = true;
            } else if context.excludes(value.clone())? {
                return Ok(Some(position));
            } else {
                undecided.push((position, value));
            }
        }
        // A split whose negative side has no solution only narrows the context, so those come first.
        let choice = undecided.into_iter().min_by_key(|(position, _)| self.cheapest_column(*position).is_some());
        let Some((position, value)) = choice else { return Ok(None) };
        let mut other = self.clone();
        other.is_settled[position] = true;
        self.context.rows.inequalities.push(value.complement());
        other.context.rows.inequalities.push(value);
        others.push(other);
        Ok(Some(position))
    }

    /// The column that raises constraint `row` at the lexicographically least cost.
    fn cheapest_column(&self, row: usize) -> Option<usize> {
        let gain = &self.tableau.constraints[row].numerator.coefficients;
        (0..self.columns()).filter(|&column| gain[column].is_positive()).min_by(|&a, &b| {
            let costs = self.tableau.watched.iter().map(|variable| &variable.numerator.coefficients);
            let mut orders = costs.map(|cost| (&cost[a] * &gain[b]).cmp(&(&cost[b] * &gain[a])));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        })
    }

    /// Cuts off the vertex at the first variable that may be fractional; `false` if all are integers.
    fn add_cut(&mut self) -> Result<bool> {
        let columns = self.columns();
        for variable in 0..columns {
            let Fraction { numerator, denominator } = self.tableau.watched[variable].clone();
            let mut shortfall = self.known_part(&numerator).negated();
            shortfall.change_entries(&|entry| entry.modulo(&denominator));
            if shortfall.last_involved().is_some() {
                let floor = self.add_floor(shortfall.clone(), denominator.clone());
                shortfall.coefficients.resize(self.context.rows.variables, Int::ZERO);
                shortfall.coefficients[floor] -= &denominator;
                if self.context.lifted().excludes(shortfall.clone().plus(-1))? {
                    continue;
                }
            } else if shortfall.constant.is_zero() {
                continue;
            }
            // The columns must make up what the vertex lacks of the next integer.
            let mut cut = shortfall.negated();
            let fractions = numerator.coefficients[..columns].iter().map(|entry| entry.modulo(&denominator));
            cut.coefficients = fractions.chain([Int::ZERO]).chain(cut.coefficients).collect();
            self.tableau.constraints.push(Fraction { numerator: cut, denominator });
            self.is_settled.push(false);
            return Ok(true);
        }
        Ok(false)
    }

    fn add_floor(&mut self, numerator: Row, denominator: Int) -> usize {
        let floor = self.context.add_floor(numerator, denominator);
        let width = self.columns() + 1 + self.context.rows.variables;
        for row in self.tableau.constraints.iter_mut().chain(&mut self.tableau.watched) {
            row.numerator.coefficients.resize(width, Int::ZERO);
        }
        floor
    }

    fn into_leaf(self) -> Leaf {
        let value = |y: &Fraction| {
            let is_finite = y.numerator.coefficients[self.columns()] == y.denominator;
            is_finite.then(|| Fraction { numerator: self.known_part(&y.numerator), denominator: y.denominator.clone() })
        };
        Leaf { values: self.tableau.watched.iter().map(value).collect(), domain: self.context }
    }
}

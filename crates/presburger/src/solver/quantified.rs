//! A basic set whose variables are divided into known and existential ones. Both `projection` and `parametric` start
//! from this form.

use super::{BasicSet, Polyhedron, Row};
use crate::Int;

/// The formula "there are existential variables that satisfy `rows`". The variables of `rows` are those of `known`,
/// followed by the existential ones.
pub(super) struct Quantified {
    /// The kept variables, and the local variables that depend on nothing else. It has no constraints.
    pub known: BasicSet,
    pub rows: Polyhedron,
}

impl Quantified {
    /// Makes the visible variables outside `kept` existential, in their order. The local variables that depend on them
    /// become existential too and come last, with their definitions as constraints.
    pub fn new(basic_set: &BasicSet, kept: &[usize]) -> Quantified {
        let (visible, variables) = (basic_set.visible(), basic_set.rows.variables);
        let mut known = BasicSet::universe(kept.len());
        let mut places: Vec<usize> = vec![usize::MAX; variables];
        kept.iter().enumerate().for_each(|(place, &variable)| places[variable] = place);
        let mut definitions = Vec::new();
        for (index, local) in basic_set.locals.iter().enumerate() {
            if local.numerator.involved().all(|variable| places[variable] != usize::MAX) {
                let numerator = local.numerator.moved(known.rows.variables, &places);
                places[visible + index] = known.add_local(numerator, local.denominator.clone());
            } else {
                definitions.extend(local.definition(visible + index));
            }
        }
        let mut count = known.rows.variables;
        for place in places.iter_mut().filter(|place| **place == usize::MAX) {
            *place = count;
            count += 1;
        }
        let mut rows = basic_set.rows.moved(count, &places);
        rows.inequalities.extend(definitions.iter().map(|row| row.moved(count, &places)));
        Quantified { known, rows }
    }

    pub fn first_existential(&self) -> usize {
        self.known.rows.variables
    }

    /// Returns `row` without its existential variables.
    pub fn known_part(&self, row: &Row) -> Row {
        Row { coefficients: row.coefficients[..self.first_existential()].to_vec(), constant: row.constant.clone() }
    }

    /// Returns the variable for a floor of known variables. If it is new, the existential variables move up by one.
    pub fn add_local(&mut self, numerator: Row, denominator: Int) -> usize {
        let next = self.first_existential();
        let variable = self.known.add_local(numerator, denominator);
        if variable == next {
            self.rows.rows_mut().for_each(|row| row.coefficients.insert(next, Int::ZERO));
            self.rows.variables += 1;
        }
        variable
    }

    /// Removes the constraints that involve no existential variable, and returns them as a basic set.
    pub fn take_known_rows(&mut self) -> BasicSet {
        let first_existential = self.first_existential();
        let take = |rows: &mut Vec<Row>| {
            let mut taken: Vec<Row> =
                rows.extract_if(.., |row| row.last_involved() < Some(first_existential)).collect();
            taken.iter_mut().for_each(|row| row.coefficients.truncate(first_existential));
            taken
        };
        let mut basic_set = self.known.clone();
        basic_set.rows.equalities = take(&mut self.rows.equalities);
        basic_set.rows.inequalities = take(&mut self.rows.inequalities);
        basic_set
    }
}

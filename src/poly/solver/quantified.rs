//! A piece with some variables hidden: the starting point of both projection and lexicographic minimisation.

use super::{Piece, Polyhedron, Row};
use crate::poly::Int;

/// The variables of `rows` are those of `known`, then the hidden ones.
pub(super) struct Quantified {
    /// The kept variables and the floors that depend on nothing else. It has no rows.
    pub known: Piece,
    pub rows: Polyhedron,
}

impl Quantified {
    /// Hides the visible variables outside `kept`, in their order, and after them the floors that depend on them.
    pub fn new(piece: &Piece, kept: &[usize]) -> Quantified {
        let (visible, variables) = (piece.visible(), piece.rows.variables);
        let mut known = Piece::universe(kept.len());
        let mut places: Vec<usize> = vec![usize::MAX; variables];
        kept.iter().enumerate().for_each(|(place, &variable)| places[variable] = place);
        let mut definitions = Vec::new();
        for (index, floor) in piece.floors.iter().enumerate() {
            if floor.numerator.involved().all(|variable| places[variable] != usize::MAX) {
                let numerator = floor.numerator.moved(known.rows.variables, &places);
                places[visible + index] = known.add_floor(numerator, floor.denominator.clone());
            } else {
                definitions.extend(floor.definition(visible + index));
            }
        }
        let mut count = known.rows.variables;
        for place in places.iter_mut().filter(|place| **place == usize::MAX) {
            *place = count;
            count += 1;
        }
        let mut rows = piece.rows.moved(count, &places);
        rows.inequalities.extend(definitions.iter().map(|row| row.moved(count, &places)));
        Quantified { known, rows }
    }

    pub fn first_hidden(&self) -> usize {
        self.known.rows.variables
    }

    /// `row` without its hidden variables.
    pub fn known_part(&self, row: &Row) -> Row {
        Row { coefficients: row.coefficients[..self.first_hidden()].to_vec(), constant: row.constant.clone() }
    }

    /// Returns the variable for a floor of known variables. If it is new, the hidden variables move up by one.
    pub fn add_floor(&mut self, numerator: Row, denominator: Int) -> usize {
        let next = self.first_hidden();
        let variable = self.known.add_floor(numerator, denominator);
        if variable == next {
            self.rows.rows_mut().for_each(|row| row.coefficients.insert(next, Int::ZERO));
            self.rows.variables += 1;
        }
        variable
    }

    /// Moves the rows that involve nothing hidden into a piece of their own.
    pub fn take_known_rows(&mut self) -> Piece {
        let first_hidden = self.first_hidden();
        let take = |rows: &mut Vec<Row>| {
            let mut taken: Vec<Row> = rows.extract_if(.., |row| row.last_involved() < Some(first_hidden)).collect();
            taken.iter_mut().for_each(|row| row.coefficients.truncate(first_hidden));
            taken
        };
        let mut piece = self.known.clone();
        piece.rows.equalities = take(&mut self.rows.equalities);
        piece.rows.inequalities = take(&mut self.rows.inequalities);
        piece
    }
}

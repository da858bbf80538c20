//! A fast first test for emptiness, for the small systems with small numbers that make up nearly all questions.
//!
//! This is the first stage of the test in `feasibility` once more: solve the equalities, then eliminate variables while
//! that is exact. It runs on machine words in one reused buffer and keeps the signs of each row in bit masks, so it
//! allocates nothing. Where no elimination is exact it goes on with the real shadow. An empty shadow settles the
//! question, and otherwise `witness` looks for a point. It gives up if none is found, or if the numbers grow. A test in
//! `feasibility` compares the two versions on random systems.

mod witness;
mod word_row;

use std::cell::RefCell;

use self::witness::Trail;
use self::word_row::{Bits, WordRow};
use super::{Polyhedron, Row};
use crate::Result;
use crate::budget::spend;
use crate::int::gcd;

/// If all coefficients and constants are below these limits, combining two rows cannot overflow.
const COEFFICIENT_LIMIT: u64 = 1 << 16;
const CONSTANT_LIMIT: u64 = 1 << 45;
const MAX_ROWS: usize = 96;

/// The outcome of a test for integer points that may give up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Emptiness {
    Empty,
    NonEmpty,
    Undecided,
}

thread_local! {
    static BUFFERS: RefCell<System> = RefCell::default();
}

/// Tests whether an integer point lies in all `parts` and satisfies the inequalities `extra`. Their rows may be shorter
/// than `variables`.
pub(super) fn screen(variables: usize, parts: &[&Polyhedron], extra: &[Row]) -> Result<Emptiness> {
    if variables > u64::BITS as usize {
        return Ok(Emptiness::Undecided);
    }
    BUFFERS.with_borrow_mut(|system| {
        system.clear(variables);
        let outcome = system.solve(parts, extra);
        // Later work skips the zeros of a row, but loading it has to read them all.
        let loaded = extra.len() + parts.iter().map(|it| it.equalities.len() + it.inequalities.len()).sum::<usize>();
        spend(1 + system.words.len() / (variables + 1) / 2 + loaded * (variables / 16))?;
        Ok(match outcome {
            Ok(()) => Emptiness::NonEmpty,
            Err(Stop::Empty) => Emptiness::Empty,
            Err(Stop::TooHard) => Emptiness::Undecided,
        })
    })
}

/// Why the elimination ends before all constraints are gone.
enum Stop {
    Empty,
    TooHard,
}

type Step<T = ()> = std::result::Result<T, Stop>;

#[derive(Default)]
struct System {
    variables: usize,
    /// The coefficients of all rows that were ever made, one row after the other.
    words: Vec<i64>,
    equalities: Vec<WordRow>,
    inequalities: Vec<WordRow>,
    /// Scratch space for the inequalities that are being replaced.
    bounds: Vec<WordRow>,
    trail: Trail,
}

impl System {
    fn clear(&mut self, variables: usize) {
        self.variables = variables;
        self.words.clear();
        self.equalities.clear();
        self.inequalities.clear();
        self.trail.clear();
    }

    fn solve(&mut self, parts: &[&Polyhedron], extra: &[Row]) -> Step {
        for part in parts {
            for row in &part.equalities {
                let row = self.load(row)?;
                self.equalities.push(row);
            }
        }
        for part in parts {
            self.load_inequalities(&part.inequalities)?;
        }
        self.load_inequalities(extra)?;
        self.eliminate_equalities()?;
        self.eliminate_variables()?;
        if self.trail.is_empty() || self.trail.has_witness(&self.words) { Ok(()) } else { Err(Stop::TooHard) }
    }

    fn load_inequalities(&mut self, rows: &[Row]) -> Step {
        for row in rows {
            let row = self.load(row)?;
            self.inequalities.push(row);
        }
        Ok(())
    }

    #[inline]
    fn at(&self, row: &WordRow, variable: usize) -> i64 {
        self.words[row.start + variable]
    }

    fn new_row(&mut self, constant: i64) -> Step<WordRow> {
        let start = self.words.len();
        self.words.resize(start + self.variables, 0);
        let row = WordRow { start, constant, positive: 0, negative: 0, non_unit: 0 };
        if constant.unsigned_abs() < CONSTANT_LIMIT { Ok(row) } else { Err(Stop::TooHard) }
    }

    #[inline]
    fn set(&mut self, row: &mut WordRow, variable: usize, value: i64) -> Step {
        self.words[row.start + variable] = value;
        row.positive |= u64::from(value > 0) << variable;
        row.negative |= u64::from(value < 0) << variable;
        row.non_unit |= u64::from(value.unsigned_abs() > 1) << variable;
        if value.unsigned_abs() < COEFFICIENT_LIMIT { Ok(()) } else { Err(Stop::TooHard) }
    }

    fn load(&mut self, source: &Row) -> Step<WordRow> {
        let mut row = self.new_row(source.constant.to_i64().ok_or(Stop::TooHard)?)?;
        for (variable, coefficient) in source.coefficients.iter().enumerate() {
            if !coefficient.is_zero() {
                self.set(&mut row, variable, coefficient.to_i64().ok_or(Stop::TooHard)?)?;
            }
        }
        Ok(row)
    }

    /// Returns `first_factor * first + second_factor * second` as a new row.
    fn combined(&mut self, first_factor: i64, first: &WordRow, second_factor: i64, second: &WordRow) -> Step<WordRow> {
        let mut row = self.new_row(first_factor * first.constant + second_factor * second.constant)?;
        for variable in Bits(first.involved() | second.involved()) {
            let value = first_factor * self.at(first, variable) + second_factor * self.at(second, variable);
            self.set(&mut row, variable, value)?;
        }
        Ok(row)
    }

    /// Divides the row by the gcd of its coefficients and rounds the constant down. Tells whether the row can be zero
    /// at an integer point.
    fn reduce(&mut self, row: &mut WordRow) -> Step<bool> {
        if row.non_unit != row.involved() {
            return Ok(true);
        }
        let common =
            Bits(row.non_unit).fold(0, |common, variable| gcd(common, self.at(row, variable).unsigned_abs())) as i64;
        if common == 0 {
            return Ok(row.constant == 0);
        }
        for variable in Bits(std::mem::take(&mut row.non_unit)) {
            self.set(row, variable, self.at(row, variable) / common)?;
        }
        let is_exact = row.constant % common == 0;
        row.constant = row.constant.div_euclid(common);
        Ok(is_exact)
    }

    fn eliminate_equalities(&mut self) -> Step {
        while let Some(mut equality) = self.equalities.pop() {
            if !self.reduce(&mut equality)? {
                return Err(Stop::Empty);
            }
            if equality.involved() == 0 {
                continue;
            }
            match (equality.involved() & !equality.non_unit).checked_ilog2() {
                Some(pivot) => self.add_multiples(pivot as usize, -self.at(&equality, pivot as usize), &equality)?,
                None => self.shrink_coefficients(equality)?,
            }
        }
        Ok(())
    }

    /// Adds `change` to each row, multiplied by `sign` and by the row's coefficient of `pivot`.
    fn add_multiples(&mut self, pivot: usize, sign: i64, change: &WordRow) -> Step {
        let mut lists = [std::mem::take(&mut self.equalities), std::mem::take(&mut self.inequalities)];
        for row in lists.iter_mut().flatten().filter(|row| row.involved() >> pivot & 1 == 1) {
            *row = self.combined(1, row, sign * self.at(row, pivot), change)?;
        }
        [self.equalities, self.inequalities] = lists;
        Ok(())
    }

    /// Takes one step of Euclid's algorithm on an equality without unit coefficients, and puts it back. For example,
    /// writing `x - 2y` for `x` in all rows turns `3x + 7y = 1` into `3x + y = 1`.
    fn shrink_coefficients(&mut self, equality: WordRow) -> Step {
        let smallest = Bits(equality.involved()).min_by_key(|&variable| self.at(&equality, variable).abs());
        let (pivot, mut quotients) = (smallest.ok_or(Stop::TooHard)?, self.new_row(0)?);
        for variable in Bits(equality.involved() & !(1 << pivot)) {
            self.set(&mut quotients, variable, self.at(&equality, variable) / self.at(&equality, pivot))?;
        }
        self.equalities.push(equality);
        self.add_multiples(pivot, -1, &quotients)
    }

    /// Tells whether the coefficients of `a` are those of `b` times `sign`.
    fn are_parallel(&self, a: &WordRow, sign: i64, b: &WordRow) -> bool {
        let (positive, negative) = if sign > 0 { (b.positive, b.negative) } else { (b.negative, b.positive) };
        (a.positive, a.negative, a.non_unit) == (positive, negative, b.non_unit)
            && Bits(a.non_unit).all(|variable| self.at(a, variable) == sign * self.at(b, variable))
    }

    /// Adds an inequality. Of two parallel ones only the stronger is kept.
    fn add(&mut self, mut row: WordRow) -> Step {
        self.reduce(&mut row)?;
        if row.involved() == 0 {
            return if row.constant < 0 { Err(Stop::Empty) } else { Ok(()) };
        }
        let mut parallel = None;
        for (position, known) in self.inequalities.iter().enumerate() {
            if known.involved() != row.involved() {
                continue;
            } else if self.are_parallel(known, 1, &row) {
                parallel = Some(position);
            } else if known.constant + row.constant < 0 && self.are_parallel(known, -1, &row) {
                return Err(Stop::Empty);
            }
        }
        match parallel {
            Some(parallel) => {
                self.inequalities[parallel].constant = self.inequalities[parallel].constant.min(row.constant)
            }
            None => self.inequalities.push(row),
        }
        Ok(())
    }

    fn eliminate_variables(&mut self) -> Step {
        std::mem::swap(&mut self.bounds, &mut self.inequalities);
        self.inequalities.clear();
        while let Some(row) = self.bounds.pop() {
            self.add(row)?;
        }
        while !self.inequalities.is_empty() {
            let (below, above) =
                self.inequalities.iter().fold((0, 0), |(a, b), row| (a | row.positive, b | row.negative));
            // A variable that is bounded on one side only can satisfy all its rows.
            if below != above && self.trail.is_empty() {
                self.inequalities.retain(|row| row.involved() & (below ^ above) == 0);
                continue;
            }
            let (variable, is_exact) = match Bits(below ^ above).next() {
                Some(one_sided) => (one_sided, true),
                None => self.best_to_eliminate(below)?,
            };
            self.bounds.clear();
            self.bounds.extend(self.inequalities.extract_if(.., |row| row.involved() >> variable & 1 == 1));
            if !is_exact || !self.trail.is_empty() {
                self.trail.record(variable, &self.bounds);
            }
            for lower in 0..self.bounds.len() {
                for upper in 0..self.bounds.len() {
                    let (lower, upper) = (self.bounds[lower], self.bounds[upper]);
                    if (lower.positive & upper.negative) >> variable & 1 == 1 {
                        let row =
                            self.combined(-self.at(&upper, variable), &lower, self.at(&lower, variable), &upper)?;
                        self.add(row)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Returns the variable among `candidates` whose elimination adds the fewest rows, and whether that is exact. An
    /// exact one is preferred.
    fn best_to_eliminate(&self, candidates: u64) -> Step<(usize, bool)> {
        let (mut lower, mut upper) = ([0u8; 64], [0u8; 64]);
        let (mut non_unit_below, mut non_unit_above) = (0, 0);
        if self.inequalities.len() > MAX_ROWS {
            return Err(Stop::TooHard);
        }
        for row in &self.inequalities {
            Bits(row.positive).for_each(|variable| lower[variable] += 1);
            Bits(row.negative).for_each(|variable| upper[variable] += 1);
            non_unit_below |= row.non_unit & row.positive;
            non_unit_above |= row.non_unit & row.negative;
        }
        let exact = Bits(candidates).filter(|&variable| {
            (non_unit_below & non_unit_above) >> variable & 1 == 0 || self.non_unit_bounds_enclose_an_integer(variable)
        });
        let pairs = |variable: &usize| usize::from(lower[*variable] - 1) * usize::from(upper[*variable] - 1);
        let is_affordable = |variable: &usize| pairs(variable) <= MAX_ROWS;
        let inexact = || Some((Bits(candidates).min_by_key(pairs).filter(is_affordable)?, false));
        exact.min_by_key(pairs).filter(is_affordable).map(|best| (best, true)).or_else(inexact).ok_or(Stop::TooHard)
    }

    /// Tells whether there is always an integer between the non-unit bounds of `variable`, as there is for a floor.
    fn non_unit_bounds_enclose_an_integer(&self, variable: usize) -> bool {
        let non_unit = |side: fn(&WordRow) -> u64| {
            self.inequalities.iter().filter(move |row| (row.non_unit & side(row)) >> variable & 1 == 1)
        };
        non_unit(|row| row.positive).all(|lower| {
            non_unit(|row| row.negative).all(|upper| {
                self.are_parallel(lower, -1, upper) && lower.constant + upper.constant + 1 >= self.at(lower, variable)
            })
        })
    }
}

//! A first, quick look at emptiness, for the small systems with small numbers that make up nearly all questions.
//!
//! It does the exact eliminations of the Omega test on machine words in one flat buffer, with the signs of each row in
//! bit masks, and gives no answer where the numbers grow or no elimination is exact.

use std::cell::RefCell;

use super::{Polyhedron, Row};
use crate::poly::budget::spend;
use crate::poly::{Result, gcd};

/// With entries below these, combining two rows cannot overflow.
const COEFFICIENT_LIMIT: u64 = 1 << 16;
const CONSTANT_LIMIT: u64 = 1 << 45;
const MOST_ROWS: usize = 96;

thread_local! {
    static BUFFERS: RefCell<System> = RefCell::default();
}

/// Have `parts` and the inequalities `extra` no integer point in common? `None` if it takes the full solver to tell.
/// Rows may be shorter than `variables`.
pub(super) fn is_empty(variables: usize, parts: &[&Polyhedron], extra: &[Row]) -> Result<Option<bool>> {
    if variables > u64::BITS as usize {
        return Ok(None);
    }
    BUFFERS.with_borrow_mut(|system| {
        system.clear(variables);
        let outcome = system.solve(parts, extra);
        spend(1 + system.words.len() / (variables + 1) / 2)?;
        Ok(match outcome {
            Ok(()) => Some(false),
            Err(Stop::Empty) => Some(true),
            Err(Stop::TooHard) => None,
        })
    })
}

enum Stop {
    Empty,
    TooHard,
}

type Step<T = ()> = std::result::Result<T, Stop>;

/// A row: its coefficients lie in the buffer from `start` on, and bit `k` of a mask tells of variable `k`.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    constant: i64,
    positive: u64,
    negative: u64,
    /// Neither 0, 1 nor -1.
    steep: u64,
}

impl Line {
    #[inline(always)]
    fn involved(&self) -> u64 {
        self.positive | self.negative
    }
}

#[derive(Default)]
struct System {
    variables: usize,
    words: Vec<i64>,
    equalities: Vec<Line>,
    inequalities: Vec<Line>,
    bounds: Vec<Line>,
}

/// The positions of the set bits, lowest first.
struct Bits(u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let bit = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(bit)
    }
}

impl System {
    fn clear(&mut self, variables: usize) {
        self.variables = variables;
        self.words.clear();
        self.equalities.clear();
        self.inequalities.clear();
    }

    fn solve(&mut self, parts: &[&Polyhedron], extra: &[Row]) -> Step {
        for part in parts {
            for row in &part.equalities {
                let line = self.load(row)?;
                self.equalities.push(line);
            }
        }
        for part in parts {
            self.load_inequalities(&part.inequalities)?;
        }
        self.load_inequalities(extra)?;
        self.eliminate_equalities()?;
        self.eliminate_variables()
    }

    fn load_inequalities(&mut self, rows: &[Row]) -> Step {
        for row in rows {
            let line = self.load(row)?;
            self.inequalities.push(line);
        }
        Ok(())
    }

    #[inline(always)]
    fn at(&self, line: &Line, variable: usize) -> i64 {
        self.words[line.start + variable]
    }

    fn new_line(&mut self, constant: i64) -> Step<Line> {
        let start = self.words.len();
        self.words.resize(start + self.variables, 0);
        let line = Line { start, constant, positive: 0, negative: 0, steep: 0 };
        if constant.unsigned_abs() < CONSTANT_LIMIT { Ok(line) } else { Err(Stop::TooHard) }
    }

    #[inline(always)]
    fn set(&mut self, line: &mut Line, variable: usize, value: i64) -> Step {
        self.words[line.start + variable] = value;
        line.positive |= u64::from(value > 0) << variable;
        line.negative |= u64::from(value < 0) << variable;
        line.steep |= u64::from(value.unsigned_abs() > 1) << variable;
        if value.unsigned_abs() < COEFFICIENT_LIMIT { Ok(()) } else { Err(Stop::TooHard) }
    }

    fn load(&mut self, row: &Row) -> Step<Line> {
        let mut line = self.new_line(row.constant.to_i64().ok_or(Stop::TooHard)?)?;
        for (variable, coefficient) in row.coefficients.iter().enumerate() {
            if !coefficient.is_zero() {
                self.set(&mut line, variable, coefficient.to_i64().ok_or(Stop::TooHard)?)?;
            }
        }
        Ok(line)
    }

    /// `first_factor * first + second_factor * second`
    fn combined(&mut self, first_factor: i64, first: &Line, second_factor: i64, second: &Line) -> Step<Line> {
        let mut line = self.new_line(first_factor * first.constant + second_factor * second.constant)?;
        for variable in Bits(first.involved() | second.involved()) {
            let value = first_factor * self.at(first, variable) + second_factor * self.at(second, variable);
            self.set(&mut line, variable, value)?;
        }
        Ok(line)
    }

    /// Divides by the gcd of the coefficients, rounding the constant down; tells whether that was exact.
    fn reduce(&mut self, line: &mut Line) -> Step<bool> {
        if line.steep != line.involved() {
            return Ok(true);
        }
        let common =
            Bits(line.steep).fold(0, |common, variable| gcd(common, self.at(line, variable).unsigned_abs())) as i64;
        if common == 0 {
            return Ok(line.constant == 0);
        }
        for variable in Bits(std::mem::take(&mut line.steep)) {
            self.set(line, variable, self.at(line, variable) / common)?;
        }
        let is_exact = line.constant % common == 0;
        line.constant = line.constant.div_euclid(common);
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
            let pivot = Bits(equality.involved() & !equality.steep).last().ok_or(Stop::TooHard)?;
            let sign = self.at(&equality, pivot);
            let mut lists = [std::mem::take(&mut self.equalities), std::mem::take(&mut self.inequalities)];
            for list in &mut lists {
                for line in list {
                    if line.involved() >> pivot & 1 == 1 {
                        *line = self.combined(1, line, -sign * self.at(line, pivot), &equality)?;
                    }
                }
            }
            [self.equalities, self.inequalities] = lists;
        }
        Ok(())
    }

    /// Are the coefficients of `a` those of `b` times `sign`?
    fn are_parallel(&self, a: &Line, sign: i64, b: &Line) -> bool {
        let (positive, negative) = if sign > 0 { (b.positive, b.negative) } else { (b.negative, b.positive) };
        (a.positive, a.negative, a.steep) == (positive, negative, b.steep)
            && Bits(a.steep).all(|variable| self.at(a, variable) == sign * self.at(b, variable))
    }

    /// Adds an inequality, unless a parallel one makes it needless.
    fn add(&mut self, mut line: Line) -> Step {
        self.reduce(&mut line)?;
        if line.involved() == 0 {
            return if line.constant < 0 { Err(Stop::Empty) } else { Ok(()) };
        }
        let mut twin = None;
        for (position, known) in self.inequalities.iter().enumerate() {
            if known.involved() != line.involved() {
                continue;
            } else if self.are_parallel(known, 1, &line) {
                twin = Some(position);
            } else if known.constant + line.constant < 0 && self.are_parallel(known, -1, &line) {
                return Err(Stop::Empty);
            }
        }
        match twin {
            Some(twin) => self.inequalities[twin].constant = self.inequalities[twin].constant.min(line.constant),
            None => self.inequalities.push(line),
        }
        Ok(())
    }

    fn eliminate_variables(&mut self) -> Step {
        std::mem::swap(&mut self.bounds, &mut self.inequalities);
        self.inequalities.clear();
        while let Some(line) = self.bounds.pop() {
            self.add(line)?;
        }
        while !self.inequalities.is_empty() {
            let (below, above) =
                self.inequalities.iter().fold((0, 0), |(a, b), line| (a | line.positive, b | line.negative));
            // A variable that is bounded on one side only can satisfy all its rows.
            if below != above {
                self.inequalities.retain(|line| line.involved() & (below ^ above) == 0);
                continue;
            }
            let variable = self.best_to_eliminate(below)?;
            self.bounds.clear();
            self.bounds.extend(self.inequalities.extract_if(.., |line| line.involved() >> variable & 1 == 1));
            for lower in 0..self.bounds.len() {
                for upper in 0..self.bounds.len() {
                    let (lower, upper) = (self.bounds[lower], self.bounds[upper]);
                    if (lower.positive & upper.negative) >> variable & 1 == 1 {
                        let line =
                            self.combined(-self.at(&upper, variable), &lower, self.at(&lower, variable), &upper)?;
                        self.add(line)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Of the `candidates` whose elimination is exact, the one that makes the fewest rows.
    fn best_to_eliminate(&self, candidates: u64) -> Step<usize> {
        let (mut lower, mut upper) = ([0u8; 64], [0u8; 64]);
        let (mut steep_below, mut steep_above) = (0, 0);
        if self.inequalities.len() > MOST_ROWS {
            return Err(Stop::TooHard);
        }
        for line in &self.inequalities {
            Bits(line.positive).for_each(|variable| lower[variable] += 1);
            Bits(line.negative).for_each(|variable| upper[variable] += 1);
            steep_below |= line.steep & line.positive;
            steep_above |= line.steep & line.negative;
        }
        let exact =
            Bits(candidates).filter(|&it| (steep_below & steep_above) >> it & 1 == 0 || self.is_like_a_floor(it));
        let pairs = |variable: &usize| usize::from(lower[*variable] - 1) * usize::from(upper[*variable] - 1);
        exact.min_by_key(pairs).filter(|variable| pairs(variable) <= MOST_ROWS).ok_or(Stop::TooHard)
    }

    /// Do the steep bounds of `variable` always enclose an integer?
    fn is_like_a_floor(&self, variable: usize) -> bool {
        let steep = |side: fn(&Line) -> u64| {
            self.inequalities.iter().filter(move |line| (line.steep & side(line)) >> variable & 1 == 1)
        };
        steep(|line| line.positive).all(|lower| {
            steep(|line| line.negative).all(|upper| {
                self.are_parallel(lower, -1, upper) && lower.constant + upper.constant + 1 >= self.at(lower, variable)
            })
        })
    }
}

//! Chooses where to cut an innermost loop so that its guards go away.
//!
//! A guard `j < i` in a loop over `j` is true in one piece of the range and false in the rest, so two loops do without it.
//! One that does not involve `j` can be tested before the loop. An unrolled body has a guard on each copy, which fails only
//! in the last block. So the *full* blocks get a loop without guards, and the *partial* ones a loop that is not unrolled.

use itertools::Itertools;
use presburger::{Aff, Constraint, Result, Set};

use super::ast::{Code, Condition};
use super::guards::{self, Guarded};
use crate::scop::loop_bounds::CoveringRange;

/// A loop with more tests than this keeps them, since the code would grow with their product.
const MOST_TESTS: usize = 8;
/// A loop this short is not worth cutting for the sake of an unrolled body.
const SHORT_LOOP: i64 = 8;
/// A compiler can do away with a vector loop whose length is a constant up to this.
const SHORT_VECTOR_LOOP: i64 = 64;

/// How to write an innermost loop instead.
pub(super) enum Cut {
    /// Both sides of the constraint are written alike.
    Between(Constraint),
    /// The body is unrolled only where all the constraints hold. Either none of them involves the loop, or there is one.
    Full(Vec<Constraint>),
    NotUnrolled,
}

/// An innermost loop. Its variable is the last dimension.
pub(super) struct Innermost<'a> {
    pub range: &'a CoveringRange,
    /// What holds in its body.
    pub known: &'a Set,
    /// The conditions that remain in its body.
    pub conditions: Vec<Condition>,
    pub is_unrolled: bool,
    pub is_vector: bool,
}

pub(super) fn has_loops(code: &Code) -> bool {
    match code {
        Code::For(..) => true,
        Code::If { then, otherwise, .. } => then.iter().chain(otherwise).any(has_loops),
        Code::Run(..) => false,
    }
}

impl Innermost<'_> {
    /// `projections` gives the iterations in which each statement runs at all.
    pub fn cut(&self, projections: &dyn Fn() -> Result<Vec<Set>>) -> Result<Option<Cut>> {
        if self.conditions.is_empty() {
            return if self.is_vector { self.whole_tile() } else { Ok(None) };
        } else if self.is_unrolled && self.range.fixed_length().is_some_and(|(_, length)| length <= SHORT_LOOP) {
            return Ok(Some(Cut::NotUnrolled));
        }
        let mut tests = Vec::new();
        for projection in projections()? {
            let own = guards::conditions(&projection, self.known)?.into_iter().flatten().flatten().flatten();
            tests.extend(own.flat_map(|test| inequalities(&test)));
        }
        // Tests of the outer loops come first, because they are made once for all the pieces of this one.
        let tests = tests.into_iter().unique_by(|test| test.aff.clone()).sorted_by_key(|test| self.is_varying(test));
        if tests.len() > MOST_TESTS {
            return Ok(None);
        }
        for test in tests {
            if self.is_possible(&test)? && self.is_possible(&opposite(&test))? {
                return Ok(Some(Cut::Between(test)));
            }
        }
        if self.is_unrolled { self.full_blocks() } else { Ok(None) }
    }

    fn is_varying(&self, test: &Constraint) -> bool {
        test.aff.involves_dim(self.known.dims() - 1)
    }

    fn is_possible(&self, test: &Constraint) -> Result<bool> {
        Ok(!self.known.constrain(std::slice::from_ref(test))?.is_empty())
    }

    fn full_blocks(&self) -> Result<Option<Cut>> {
        let full = guards::restricted(self.known, &self.conditions)?;
        let [tests] = &full.coalesce()?.gist(self.known)?.disjuncts()[..] else { return Ok(None) };
        let (varying, fixed): (Vec<_>, Vec<_>) = tests.iter().cloned().partition(|test| self.is_varying(test));
        let first_varying = varying.iter().flat_map(inequalities).take(1).collect();
        Ok(Some(if fixed.is_empty() { first_varying } else { fixed }).filter(|it| !it.is_empty()).map(Cut::Full))
    }

    /// Returns the condition under which a short tile is whole, so that its loop has a constant length.
    fn whole_tile(&self) -> Result<Option<Cut>> {
        let Some((first, length @ ..=SHORT_VECTOR_LOOP)) = self.range.fixed_length() else { return Ok(None) };
        let last = &first + Aff::constant(&self.range.stride * (length - 1));
        let starts = self.range.lower.iter().flat_map(|it| it.values()).map(|start| &first - start);
        let ends = self.range.upper.iter().flat_map(|it| it.values()).map(|end| end - &last);
        let tests = starts
            .chain(ends)
            .filter(|room: &Aff| room.as_constant().is_none())
            .map(Constraint::non_negative)
            .collect_vec();
        Ok((!tests.is_empty() && !self.known.constrain(&tests)?.is_empty()).then_some(Cut::Full(tests)))
    }
}

/// Returns the inequalities that make up `test`. There are none if it is periodic, as `j mod 2 = 0` is.
fn inequalities(test: &Constraint) -> Vec<Constraint> {
    let sides = [Some(test.aff.clone()), test.is_equality.then(|| -&test.aff)];
    sides.into_iter().flatten().filter(|aff| !aff.has_floor()).map(Constraint::non_negative).collect()
}

pub(super) fn opposite(inequality: &Constraint) -> Constraint {
    Constraint::non_negative(-&inequality.aff - 1)
}

/// Returns code that runs `then` where all the `tests` hold, and `otherwise` elsewhere.
pub(super) fn either(tests: &[Constraint], [then, otherwise]: [Vec<Code>; 2]) -> Vec<Guarded> {
    let conditions = Vec::from_iter(tests.iter().map(|test| vec![vec![test.clone()]]));
    let code = match (then.is_empty(), tests) {
        (true, _) if otherwise.is_empty() => return Vec::new(),
        (true, [only]) if !only.is_equality => {
            Code::If { conditions: vec![vec![vec![opposite(only)]]], then: otherwise, otherwise: then }
        }
        _ => Code::If { conditions, then, otherwise },
    };
    vec![Guarded { conditions: Vec::new(), code }]
}

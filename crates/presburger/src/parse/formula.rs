//! Formulas as written, and the sets of points that meet them.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::{Aff, Constraint, Error, Result, Set, Space, budget};

/// The number of the first quantified variable. It is far above any dimension, because the number of dimensions is not
/// yet known while a tuple is being read.
pub(super) const FIRST_QUANTIFIED: usize = 1 << 20;

/// A set with this many basic sets is coalesced before it is split further. With more, coalescing would take too long.
const WORTH_COALESCING: RangeInclusive<usize> = 24..=96;
/// The limit on the size of a set. A conjunction of `n` disjunctions can have 2ⁿ basic sets.
const MAX_BASIC_SETS: usize = 2_048;

#[derive(Clone)]
pub(super) enum Formula {
    Holds(Constraint),
    All(Rc<[Formula]>),
    Any(Rc<[Formula]>),
    Not(Rc<Formula>),
    /// Quantifies this many variables. Their numbers follow those of the enclosing quantifiers' variables.
    Exists(usize, Rc<Formula>),
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Formula::All(inner) => flat.extend_from_slice(&inner),
                other => flat.push(other),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Formula::All(flat.into()) }
    }

    pub fn any(mut parts: Vec<Formula>) -> Formula {
        if parts.len() == 1 { parts.remove(0) } else { Formula::Any(parts.into()) }
    }

    pub fn always() -> Formula {
        Formula::all([])
    }

    pub fn and(&self, other: &Formula) -> Formula {
        Formula::all([self.clone(), other.clone()])
    }

    pub fn negated(&self) -> Formula {
        Formula::Not(Rc::new(self.clone()))
    }

    /// Returns the operands of a conjunction, or any other formula by itself.
    pub fn conjuncts(&self) -> &[Formula] {
        if let Formula::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// Returns the points of `set` that satisfy the formula. The dimensions of `set` from `dims` on are the quantified
    /// variables.
    pub fn select(&self, set: &Set, dims: usize) -> Result<Set> {
        let place = |dim: usize| Aff::dim(dim.checked_sub(FIRST_QUANTIFIED).map_or(dim, |level| dims + level));
        let plain = self.conjuncts().iter().filter_map(|part| match part {
            Formula::Holds(constraint) if set.dims() > dims => Some(constraint.map(|aff| aff.map_dims(place))),
            Formula::Holds(constraint) => Some(constraint.clone()),
            _ => None,
        });
        let plain: Vec<Constraint> = plain.collect();
        budget::spend((1 + plain.len()) * (1 + set.basic_set_count()))?;
        let mut set = if plain.is_empty() { set.clone() } else { set.constrain(&plain)? };
        for part in self.conjuncts() {
            if !matches!(part, Formula::Holds(_)) && WORTH_COALESCING.contains(&set.basic_set_count()) {
                set = set.coalesce()?;
            }
            set = part.narrow(set, dims)?;
        }
        Ok(set)
    }

    /// Like `select`, for one conjunct. Plain constraints are skipped, because `select` has applied them all at once.
    fn narrow(&self, set: Set, dims: usize) -> Result<Set> {
        let everything = |space: Space| Set::universe(space).with_parameters(set.parameters());
        match self {
            _ if set.is_empty() => Ok(set),
            Formula::Holds(_) => Ok(set),
            Formula::All(_) => self.select(&set, dims),
            Formula::Any(parts)
                if set.basic_set_count() > 1 && set.basic_set_count() * parts.len() > MAX_BASIC_SETS =>
            {
                Err(Error::Budget)
            }
            Formula::Any(parts) => {
                let mut pieces = Vec::new();
                for part in parts.iter() {
                    pieces.extend_from_slice(&part.select(&set, dims)?.basic_sets);
                }
                Ok(set.with_basic_sets(pieces))
            }
            Formula::Not(inner) => set.subtract(&inner.select(&everything(set.space().clone()), dims)?),
            Formula::Exists(count, inner) => {
                let lifted = inner.select(&everything(Space::anonymous(set.dims() + count)), dims)?;
                set.intersect(&lifted.project_to(set.space().clone(), &Vec::from_iter(0..set.dims()))?)
            }
        }
    }
}

//! Formulas as written, and the sets of points that meet them.

use std::ops::RangeInclusive;
use std::rc::Rc;

use crate::poly::{Aff, Constraint, OutOfBudget, Result, Set, Tuple, budget};

/// While a piece is read its number of dimensions is unknown, so quantified variables count from here.
pub(super) const FIRST_QUANTIFIED: usize = 1 << 20;

/// A set with so many pieces is simplified before it is split further; with more, that would take too long.
const WORTH_SIMPLIFYING: RangeInclusive<usize> = 24..=96;
/// A conjunction of `n` disjunctions can have 2ⁿ pieces.
const MOST_PIECES: usize = 2_048;

#[derive(Clone)]
pub(super) enum Formula {
    Holds(Constraint),
    All(Rc<[Formula]>),
    Any(Rc<[Formula]>),
    Not(Rc<Formula>),
    /// Binds so many variables, numbered on from those that the quantifiers around it bind.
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

    /// The parts of which all must hold.
    pub fn conjuncts(&self) -> &[Formula] {
        if let Formula::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The points of `set` that meet the formula. Its dimensions from `dims` on are the quantified variables.
    pub fn select(&self, set: &Set, dims: usize) -> Result<Set> {
        let place = |dim: usize| Aff::dim(dim.checked_sub(FIRST_QUANTIFIED).map_or(dim, |level| dims + level));
        let plain = self.conjuncts().iter().filter_map(|part| match part {
            Formula::Holds(constraint) if set.dims() > dims => Some(constraint.map(|aff| aff.map_dims(place))),
            Formula::Holds(constraint) => Some(constraint.clone()),
            _ => None,
        });
        let plain: Vec<Constraint> = plain.collect();
        budget::spend((1 + plain.len()) * (1 + set.piece_count()))?;
        let mut set = if plain.is_empty() { set.clone() } else { set.constrain(&plain)? };
        for part in self.conjuncts() {
            if !matches!(part, Formula::Holds(_)) && WORTH_SIMPLIFYING.contains(&set.piece_count()) {
                set = set.simplify()?;
            }
            set = part.narrow(set, dims)?;
        }
        Ok(set)
    }

    fn narrow(&self, set: Set, dims: usize) -> Result<Set> {
        let everything = |tuple: Tuple| Set::universe(tuple).with_parameters(set.parameters());
        match self {
            _ if set.is_empty() => Ok(set),
            Formula::Holds(_) => Ok(set),
            Formula::All(_) => self.select(&set, dims),
            Formula::Any(parts) if set.piece_count() > 1 && set.piece_count() * parts.len() > MOST_PIECES => {
                Err(OutOfBudget)
            }
            Formula::Any(parts) => {
                let mut pieces = Vec::new();
                for part in parts.iter() {
                    pieces.extend_from_slice(&part.select(&set, dims)?.pieces);
                }
                Ok(set.with_pieces(pieces))
            }
            Formula::Not(inner) => set.subtract(&inner.select(&everything(set.tuple().clone()), dims)?),
            Formula::Exists(count, inner) => {
                let lifted = inner.select(&everything(Tuple::anonymous(set.dims() + count)), dims)?;
                set.intersect(&lifted.project_out(set.dims()..lifted.dims())?)
            }
        }
    }
}

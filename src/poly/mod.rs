//! Integer sets and maps: Presburger arithmetic, exactly.
//!
//! A [`Set`] is a union of pieces, each a conjunction of constraints on dimensions, parameters and floors of them.
//! Two invariants keep its users simple. No piece is empty, so `is_empty` is free. No piece has a quantifier:
//! projection turns what it cannot eliminate into floors, so complement, printing and counting need no further work.
//! Parameters are matched by name and dimensions by position. `solver` holds the algorithms, on dense rows.

mod aff;
pub(crate) mod budget;
mod count;
mod function;
mod int;
mod lattice;
mod map;
mod optimum;
pub(crate) mod parse;
mod print;
mod scan;
mod set;
mod solve;
mod solver;
#[cfg(test)]
mod tests;
mod tuple;
mod union;

pub(crate) use aff::{Aff, Atom, Constraint};
pub(crate) use budget::{OutOfBudget, Result};
pub(crate) use count::{Axis, Count, ParametricCount};
pub(crate) use function::PwAff;
pub(crate) use int::{Int, gcd};
pub(crate) use map::Map;
pub(crate) use optimum::Point;
pub(crate) use print::Style;
pub(crate) use scan::{Ranking, Scan};
pub(crate) use set::Set;
pub(crate) use solver::{Polyhedron, Row};
pub(crate) use tuple::{Tuple, grouped};
pub(crate) use union::{UnionMap, UnionSet};

pub(crate) type Name = std::rc::Rc<str>;

/// Adds those of `more` that `names` lacks.
pub(crate) fn add_names(names: &mut Vec<Name>, more: &[Name]) {
    for name in more {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
}

/// Values of parameters.
pub(crate) type Bindings = std::collections::BTreeMap<Name, Int>;

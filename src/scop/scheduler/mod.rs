//! Finds an affine schedule from the dependences alone (Bondhugula, Hartono, Ramanujam and Sadayappan, PLDI 2008).
//!
//! A *hyperplane* gives each statement an affine function of its iterators, and becomes one loop. It is valid if no
//! dependence runs backwards along it. [`hyperplanes`] finds the valid one along which the dependences are shortest, and
//! [`bands`] repeats that for as long as there are independent ones. Those form a *band*, whose loops can be tiled. Pairs
//! that a band keeps apart are *satisfied*, and the search goes on with the rest.
//!
//! With the distances `(1, -1)`, `(1, 0)` and `(1, 1)` of a stencil over `t` and `i`, the hyperplane `i` is not valid. The
//! search finds `t` and then `t + i`.

mod bands;
mod graph;
mod hyperplanes;
mod schedule;

pub(crate) use bands::{Fusion, Strategy};
pub(super) use bands::{Problem, schedule};
pub(super) use graph::{Edge, Generator};
pub(super) use schedule::{Band, Decision, Hyperplane, Node, Row};
pub(crate) use schedule::{CutReason, Method};

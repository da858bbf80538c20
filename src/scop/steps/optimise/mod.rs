//! Optimises a whole program, and writes the result as ordinary steps.
//!
//! [`problem`] says what the scheduler must respect. The scheduler's bands then go to the cost model in [`nests`], and
//! [`writer`] turns all choices into steps. So a stored result replays without any of this code, and is judged as typed
//! steps are. [`reasoning`] keeps the decisions for the user to read.

mod nests;
mod problem;
mod reasoning;
mod run;
mod writer;

pub(crate) use reasoning::{BodyFacts, EdgeFacts, HyperplaneFacts, NestFacts, Plane, Reason, TileFacts};
pub(crate) use run::{Optimised, optimise};

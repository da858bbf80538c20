//! Runs the optimiser, and finds the points that a picture of its reasoning needs.

use std::rc::Rc;

use itertools::Itertools;
use presburger::{Aff, Constraint};

use super::dependences::source_dependences;
use super::model::source_scop;
use super::parameters::parameter_values;
use super::scaling::at_picture_size;
use super::schedule::editor_after;
use crate::budget::{self, PICTURE, SEARCH};
use crate::scop::scheduler::Strategy;
use crate::scop::steps::optimise::{self, Optimised, Plane};
use crate::scop::steps::{self, Step};
use crate::session::{Result, Session};
use crate::source::Span;

/// A picture of a hyperplane shows at most this many values of each iterator.
const WINDOW: i64 = 9;

/// Returns the steps to add to the script.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn optimised_further(session: &Session, strategy: Strategy) -> Result<Rc<Optimised>> {
    super::schedule::editor(session)?;
    optimised_after(session, steps::parse(session.script()).0, strategy)
}

/// Returns the steps for a new script, which keeps of the present one only whether it reassociates.
pub(crate) fn optimised(session: &Session, strategy: Strategy) -> Result<Rc<Optimised>> {
    let kept = steps::reassociates(session.script()).then(|| (Step::Reassociate, Span::default()));
    optimised_after(session, kept.into_iter().collect(), strategy)
}

fn optimised_after(session: &Session, earlier: Vec<(Step, Span)>, strategy: Strategy) -> Result<Rc<Optimised>> {
    session.cached(SEARCH, (earlier, strategy), |session, (earlier, strategy)| {
        let (source, editor) = (source_dependences(session)?, editor_after(session, earlier)?);
        Ok(optimise::optimise(&source, &editor, earlier.len(), *strategy)?)
    })
}

/// Returns the names of the plane's axes, and a corner of its statement's domain as seen along them.
pub(crate) fn points_in(session: &Session, plane: &Plane) -> Result<([String; 2], Vec<[i64; 2]>)> {
    at_picture_size(session, |session| {
        let (scop, values) = (source_scop(session)?, parameter_values(session)?);
        let Some(statement) = scop.statement(&plane.statement) else { return Ok(Default::default()) };
        budget::within(PICTURE, || {
            let dims = plane.dims.iter().copied().dedup().collect_vec();
            let mut shadow = statement.domain.bind(&values)?.project_onto(&dims)?;
            for axis in (0..dims.len()).rev().map(Aff::dim) {
                let first = Aff::constant(shadow.minimum(&axis)?.finite().unwrap_or_default());
                shadow = shadow
                    .constrain(&[Constraint::at_most(&first, &axis), Constraint::less(&axis, &(first + WINDOW))])?;
            }
            let points = shadow.points_i64(usize::MAX)?.into_iter().map(|it| [it[0], it.get(1).copied().unwrap_or(0)]);
            Ok((plane.dims.map(|dim| statement.iterators().swap_remove(dim)), points.collect()))
        })
    })
}

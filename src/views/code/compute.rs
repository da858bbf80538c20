//! The C loops of the current schedule, and their control flow.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::analysis::schedule::tree_of;
use crate::budget;
use crate::cfg::Cfg;
use crate::scene::target::Target;
use crate::scop::codegen::{self, Advice, CodegenError, Listing, LoopAdvice, Unbounded};
use crate::scop::deps::Parallelism;
use crate::scop::{AccessKnowledge, ArrayId, PlaceId};
use crate::session::{Depends, Failure, Lane, Query, Result, Session};
use crate::views::series::series_of;

impl From<CodegenError> for Failure {
    fn from(obstacle: CodegenError) -> Failure {
        match obstacle {
            CodegenError::Sets(_) => Failure::Unknown,
            CodegenError::Unbounded(unbounded) => {
                let why = match unbounded {
                    Unbounded::Loop(name) => format!("loop {name} has no first iteration"),
                    Unbounded::Array(name) => format!("no size is large enough for `{name}`"),
                };
                Failure::refused(format!("there is no C for this schedule: {why}"))
            }
        }
    }
}

impl Session {
    /// Loops in which every statement, bookkeeping included, is a call.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn generated_calls(&mut self) -> Result<Listing> {
        let scop = self.scheduled()?;
        budget::within(budget::PROOF, || Ok(codegen::calls(&scop, tree_of(&scop)?)?))
    }

    /// It needs no dependences, so the picture lane may ask for it.
    pub fn generated_cfg(&mut self) -> Result<Rc<Cfg>> {
        self.memo(Depends::Schedule, |session| {
            let scop = session.scheduled()?;
            budget::within(budget::PICTURE, || Ok(codegen::control_flow(&scop, tree_of(&scop)?)?))
        })
    }

    fn advice(&mut self) -> Result<Advice> {
        if self.scop()?.accesses != AccessKnowledge::Complete {
            return Ok(Advice::default());
        }
        let (dependences, verdicts) = (self.dependences()?, self.verdicts()?);
        let (order, flow) = (&dependences.order, budget::within(budget::PROOF, || dependences.flow())?);
        let loops = verdicts.iter().map(|(&id, verdict)| {
            let is_inside = |place: PlaceId| order.places[place].loops.contains(&id);
            let crosses = |array: ArrayId| {
                let mut values = flow.iter().filter(|it| it.array == array && dependences.is_between_computations(it));
                values.any(|it| is_inside(it.places.0) != is_inside(it.places.1))
            };
            let advice = LoopAdvice {
                // A parallel reduction would change how floating-point sums are rounded.
                is_parallel: matches!(verdict.parallelism(), Parallelism::Parallel | Parallelism::Private),
                local: verdict.local.iter().copied().filter(|&array| !crosses(array)).collect(),
                private: verdict.private.clone(),
                last_private: verdict.last_private.clone(),
            };
            (id, advice)
        });
        Ok(Advice { loops: loops.collect(), expansions: self.expansions()?.to_vec() })
    }
}

/// Loops around the statements' own text.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GeneratedCode;

#[derive(Serialize, Deserialize)]
pub(crate) struct Code {
    pub listing: Listing,
    /// For each line that runs a statement, that statement's colour and marker.
    pub series: Vec<Option<u16>>,
    /// For each line that opens a loop, that loop.
    pub loops: Vec<Option<Target>>,
}

impl Query for GeneratedCode {
    type Answer = Code;
    const LANE: Lane = Lane::Proof;
    const DEPENDS: Depends = Depends::Schedule;

    fn answer(&self, session: &mut Session) -> Result<Code> {
        let scop = session.scheduled()?;
        let (tree, advice) = (tree_of(&scop)?, session.advice()?);
        let listing = budget::within(budget::PROOF, || codegen::program(&scop, tree, &advice))?;
        let series = listing.lines.iter().map(|line| Some(series_of(&scop, line.statement.as_ref()?))).collect();
        let order = session.order()?;
        let target = |id| {
            order.loops.get(&id).map(|opened| Target::Node { path: opened.path.clone(), member: Some(opened.member) })
        };
        let loops = listing.lines.iter().map(|line| target(line.opens?)).collect();
        Ok(Code { listing, series, loops })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Document;

    #[test]
    fn a_declaration_is_never_a_body_without_braces() {
        let mut session = Session::new(&Document::new("for (int i = 0; i < n; i++) { double t = A[i]; }"));
        let code = GeneratedCode.answer(&mut session).unwrap().listing.to_string();
        assert!(code.ends_with("for (int i = 0; i < n; i++) {\n  double t = A[i];\n}\n"), "{code}");
    }
}

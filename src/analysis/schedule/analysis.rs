//! The proofs about a schedule, each made once. They may take long, so only the proof lane asks for them.

use std::rc::Rc;

use indexmap::IndexMap;

use super::{located, tree_of};
use crate::budget;
use crate::scop::deps::{ArrayExpansion, Dependences, Pair, Verdict};
use crate::scop::steps::{self, Editor, Legality};
use crate::scop::{AccessKnowledge, FlatSchedule, LoopId, Scop};
use crate::session::{Depends, Failure, Result, Session};

/// Whether a schedule is legal, or why that is not known.
pub(crate) type Proof = Result<Rc<Legality>>;

impl Session {
    /// Those of the scheduled scop, in which a variable that is declared inside a loop, or that the schedule needs
    /// expanded, is a new one in each iteration.
    pub fn dependences(&mut self) -> Result<Rc<Dependences>> {
        let shared = self.memo(Depends::Schedule, |session| {
            let (source, scop) = (session.source_dependences()?, session.scheduled()?);
            let mut copies = Vec::clone(&*session.expansions()?);
            let declared = ArrayExpansion::declared(&source.scop, &source.order).into_iter();
            copies.extend(Vec::from_iter(declared.filter(|own| copies.iter().all(|other| other.array != own.array))));
            if copies.is_empty() { session.cell_dependences() } else { analysed(scop, &copies).map(Rc::new) }
        })?;
        Ok(Rc::clone(&shared))
    }

    /// Those of the scheduled scop, with every variable as one cell of memory.
    pub(crate) fn cell_dependences(&mut self) -> Result<Rc<Dependences>> {
        match self.is_transformed() {
            true => self.memo(Depends::Schedule, |session| analysed(session.scheduled()?, &[])),
            false => self.source_dependences(),
        }
    }

    /// Those of the program as it is written, which every schedule has to keep.
    pub fn source_dependences(&mut self) -> Result<Rc<Dependences>> {
        self.memo(Depends::Region, |session| analysed(session.scop()?, &[]))
    }

    /// For each of the loops of [`Session::order`].
    pub fn verdicts(&mut self) -> Result<Rc<IndexMap<LoopId, Verdict>>> {
        self.memo(Depends::Schedule, |session| {
            let all = session.dependences()?;
            budget::within(budget::PROOF, || all.order.loops.keys().map(|&id| Ok((id, all.verdict(id)?))).collect())
        })
    }

    /// A pair that keeps a loop sequential.
    pub fn carried_pair(&mut self, path: &[usize], member: usize) -> Result<Option<Pair>> {
        let (all, verdicts, in_use) = (self.dependences()?, self.verdicts()?, self.parameters()?);
        let obstacle = all.order.find_loop(path, member).and_then(|id| verdicts[&id].obstacle.as_ref());
        let Some(obstacle) = obstacle else { return Ok(None) };
        Ok(budget::within(budget::PROOF, || all.smallest_pair(obstacle, &obstacle.pairs, &in_use))?)
    }

    pub(crate) fn legality(&mut self) -> Proof {
        self.memo(Depends::Schedule, |session| {
            let (source, order) = (session.source_dependences()?, session.order()?);
            Ok(budget::within(budget::PROOF, || Legality::new(source, &order))?)
        })
    }

    /// The line of each step, from 1, with the legality of the schedule after it.
    pub(crate) fn legality_by_step(&mut self) -> Result<Rc<Vec<(usize, Proof)>>> {
        self.memo(Depends::Schedule, |session| {
            let (start, input) = (session.before_steps()?, session.input().clone());
            let (script, _) = steps::parse(&input.steps);
            let Some(((_, last), earlier)) = script.split_last() else { return Ok(Vec::new()) };
            let mut editor = budget::within(budget::PICTURE, || super::editor(&start))?;
            let mut proofs = Vec::new();
            for (step, span) in earlier {
                budget::within(budget::PICTURE, || editor.apply(step)).map_err(|refusal| located(refusal, *span))?;
                // A proof outlasts edits to the steps after its own.
                let proof = session.memo_by(Depends::Region, &(&input.schedule, &input.steps[..span.end]), |session| {
                    session.legality_of(&editor)
                });
                proofs.push((span.line_and_column(&input.steps).0, proof));
            }
            proofs.push((last.line_and_column(&input.steps).0, session.legality()));
            Ok(proofs)
        })
    }

    fn legality_of(&mut self, editor: &Editor) -> Result<Legality> {
        let source = self.source_dependences()?;
        Ok(budget::within(budget::PROOF, || {
            Legality::new(source, &FlatSchedule::new(&editor.scop, &editor.schedule())?)
        })?)
    }

    /// The smallest pair that makes the schedule illegal.
    pub fn violation(&mut self) -> Result<Option<Pair>> {
        if !self.is_transformed() || self.legality()?.is_legal() {
            return Ok(None);
        }
        let legality = self.legality()?;
        Ok(self.violation_of(&legality)?.map(|(pair, _)| pair))
    }

    /// [`Legality::violation`] at the parameter values in use.
    pub(crate) fn violation_of(&mut self, legality: &Legality) -> Result<Option<(Pair, bool)>> {
        let in_use = self.parameters()?;
        Ok(budget::within(budget::PROOF, || legality.violation(&in_use))?)
    }

    /// The temporaries that code for the schedule has to expand, one new array for each entry.
    pub fn expansions(&mut self) -> Result<Rc<Vec<ArrayExpansion>>> {
        self.memo(Depends::Schedule, |session| {
            if !session.is_transformed() {
                return Ok(Vec::new());
            }
            let (legality, scop) = (session.legality()?, session.scheduled()?);
            budget::within(budget::PROOF, || Ok(legality.expansions(tree_of(&scop)?)?))
        })
    }
}

fn analysed(scop: Rc<Scop>, copies: &[ArrayExpansion]) -> Result<Dependences> {
    let missing = match scop.accesses {
        AccessKnowledge::Complete => {
            return budget::within(budget::PROOF, || Ok(Dependences::new(scop.clone(), tree_of(&scop)?, copies)?));
        }
        AccessKnowledge::Partial => "this excerpt does not say which accesses read and which write",
        AccessKnowledge::Absent => "this input says nothing about memory",
    };
    Err(Failure::refused(format!("no dependences can be given: {missing}")))
}

//! A schedule together with the steps that led to it.

use super::Result;
use crate::scop::steps::script::LoopName;
use crate::scop::steps::{Editor, Step, StepError, address};
use crate::scop::{FlatSchedule, LoopId, StmtId};
use crate::source::Span;

/// The loop at some depth around a statement: a way to mean a loop that outlasts the steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    pub statement: StmtId,
    pub depth: usize,
}

impl Spot {
    pub fn inner(self, levels: usize) -> Spot {
        Spot { depth: self.depth + levels, ..self }
    }
}

#[derive(Clone)]
pub(super) struct Plan {
    editor: Editor,
    pub steps: Vec<Step>,
}

impl Plan {
    pub fn new(editor: Editor) -> Plan {
        Plan { editor, steps: Vec::new() }
    }

    pub fn order(&self) -> &FlatSchedule {
        &self.editor.order
    }

    /// The loops around a statement, outermost first.
    pub fn around(&self, statement: StmtId) -> &[LoopId] {
        self.order().places.iter().find(|place| place.statement == statement).map_or(&[], |place| &place.loops)
    }

    pub fn id(&self, spot: Spot) -> LoopId {
        self.around(spot.statement)[spot.depth]
    }

    pub fn name(&self, spot: Spot) -> LoopName {
        address(&self.editor.scop, self.order(), self.id(spot))
    }

    pub fn statements(&self, spot: Spot) -> Vec<StmtId> {
        self.order().inside(self.id(spot)).map(|place| place.statement).collect()
    }

    /// The greatest number of loops around any of the statements.
    pub fn deepest(&self, statements: &[StmtId]) -> usize {
        statements.iter().map(|&statement| self.around(statement).len()).max().unwrap_or(0)
    }

    /// The loops at `depth` around any of the statements, in order.
    pub fn loops(&self, statements: &[StmtId], depth: usize) -> Vec<Spot> {
        let deep = statements.iter().filter(|&&statement| self.around(statement).len() > depth);
        let mut spots = Vec::from_iter(deep.map(|&statement| Spot { statement, depth }));
        spots.sort_by_key(|&spot| self.order().position(self.id(spot)));
        spots.dedup_by_key(|spot| self.id(*spot));
        spots
    }

    /// `None` if the step does not apply.
    pub fn after(&self, step: Step) -> Result<Option<Plan>> {
        let mut next = self.clone();
        match next.editor.apply(&step) {
            Ok(()) => next.steps.push(step),
            Err(StepError::Rejected(_)) => return Ok(None),
            Err(error) => return Err(error),
        }
        Ok(Some(next))
    }

    pub fn fused(&self, first: Spot, second: Spot) -> Result<Option<Plan>> {
        self.after(Step::Fuse(self.name(first), self.name(second)))
    }

    pub fn skewed(&self, target: Spot, by: Spot, factor: i64) -> Result<Option<Plan>> {
        let (target, by) = (self.name(target), self.name(by));
        let Some(mut next) = self.after(Step::Skew(target.clone(), by.clone(), factor))? else {
            return Ok(None);
        };
        // Skews of one loop in a row commute, so a second one by the same loop joins the first.

        let mut in_a_row =
            self.steps.iter().rev().take_while(|step| matches!(step, Step::Skew(it, ..) if *it == target));
        let is_same = |step: &Step| matches!(step, Step::Skew(_, other, _) if *other == by);
        if let Some(back) = in_a_row.position(is_same)
            && let Step::Skew(.., earlier) = &mut next.steps[self.steps.len() - 1 - back]
        {
            *earlier += factor;
            next.steps.pop();
        }
        Ok(Some(next))
    }

    pub fn interchanged(&self, first: Spot, second: Spot) -> Result<Option<Plan>> {
        self.after(Step::Interchange(self.name(first), self.name(second)))
    }

    /// Moves only the spot's statement.
    pub fn shifted(&self, spot: Spot, by: i64) -> Result<Option<Plan>> {
        let statement = Some(self.editor.scop.statements[spot.statement].name.clone());
        let name = self.order().loops[&self.id(spot)].name.clone();
        self.after(Step::Shift(LoopName { statement, name, span: Span::default() }, by))
    }
}

//! A candidate of a search: a schedule together with the steps that led to it.

use crate::scop::steps::step::{LoopName, Operand};
use crate::scop::steps::{Editor, Step, StepError, address};
use crate::scop::{FlatSchedule, LoopId, StmtId};
use crate::source::Span;

pub(super) type Result<T> = std::result::Result<T, StepError>;

/// A position in a nest: whichever loop lies at `depth` around `statement`. A [`LoopId`] follows its loop when an
/// interchange moves it, and ends when the loop is fused into another. A position stays where it is, which is what a
/// strategy needs in order to speak of "the outermost loop" across several steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LoopPosition {
    pub statement: StmtId,
    pub depth: usize,
}

impl LoopPosition {
    /// Returns the position that is `levels` further in, around the same statement.
    pub fn inner(self, levels: usize) -> LoopPosition {
        LoopPosition { depth: self.depth + levels, ..self }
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

    pub fn schedule(&self) -> &FlatSchedule {
        &self.editor.order
    }

    /// Returns the loops around a statement, outermost first.
    pub fn around(&self, statement: StmtId) -> &[LoopId] {
        self.schedule().places.iter().find(|place| place.statement == statement).map_or(&[], |place| &place.loops)
    }

    /// Returns the loop that is at `position` now.
    pub fn id(&self, position: LoopPosition) -> LoopId {
        self.around(position.statement)[position.depth]
    }

    pub fn name(&self, position: LoopPosition) -> LoopName {
        address(&self.editor.scop, self.schedule(), self.id(position))
    }

    /// Returns the computations inside the loop at `position`.
    pub fn statements(&self, position: LoopPosition) -> Vec<StmtId> {
        self.schedule().inside(self.id(position)).map(|place| place.statement).collect()
    }

    /// Returns the greatest number of loops around any of the statements.
    pub fn deepest(&self, statements: &[StmtId]) -> usize {
        statements.iter().map(|&statement| self.around(statement).len()).max().unwrap_or(0)
    }

    /// Returns the loops at `depth` around any of the statements, in the order in which they run.
    pub fn loops(&self, statements: &[StmtId], depth: usize) -> Vec<LoopPosition> {
        let deep = statements.iter().filter(|&&statement| self.around(statement).len() > depth);
        let mut positions = Vec::from_iter(deep.map(|&statement| LoopPosition { statement, depth }));
        positions.sort_by_key(|&position| self.schedule().position(self.id(position)));
        positions.dedup_by_key(|position| self.id(*position));
        positions
    }

    pub fn operands(&self, statements: impl IntoIterator<Item = StmtId>) -> Vec<Operand> {
        statements.into_iter().map(|id| self.editor.scop.statements[id].name.clone().into()).collect()
    }

    pub fn apply(&mut self, step: Step) -> Result<()> {
        self.editor.apply(&step)?;
        self.steps.push(step);
        Ok(())
    }

    /// Returns the plan with one more step, or `None` if the step does not apply.
    pub fn after(&self, step: Step) -> Result<Option<Plan>> {
        let mut next = self.clone();
        match next.apply(step) {
            Err(StepError::Rejected(_)) => Ok(None),
            applied => applied.map(|()| Some(next)),
        }
    }

    pub fn fused(&self, first: LoopPosition, second: LoopPosition) -> Result<Option<Plan>> {
        self.after(Step::Fuse(self.name(first), self.name(second)))
    }

    pub fn skewed(&self, target: LoopPosition, by: LoopPosition, factor: i64) -> Result<Option<Plan>> {
        let (target, by) = (self.name(target), self.name(by));
        let Some(mut next) = self.after(Step::Skew(target.clone(), by.clone(), factor))? else {
            return Ok(None);
        };

        // Consecutive skews of one loop commute. So if one of them is already by the same loop, we add to its factor
        // and keep the script short.
        let mut in_a_row =
            self.steps.iter().rev().take_while(|step| matches!(step, Step::Skew(skewed, ..) if *skewed == target));
        let is_same = |step: &Step| matches!(step, Step::Skew(_, other, _) if *other == by);
        if let Some(back) = in_a_row.position(is_same)
            && let Step::Skew(.., earlier) = &mut next.steps[self.steps.len() - 1 - back]
        {
            *earlier += factor;
            next.steps.pop();
        }
        Ok(Some(next))
    }

    pub fn interchanged(&self, first: LoopPosition, second: LoopPosition) -> Result<Option<Plan>> {
        self.after(Step::Interchange(self.name(first), self.name(second)))
    }

    /// Shifts the statement of `position`, and leaves the other statements of that loop where they are.
    pub fn shifted(&self, position: LoopPosition, by: i64) -> Result<Option<Plan>> {
        let statement = Some(self.editor.scop.statements[position.statement].name.clone());
        let name = self.schedule().loops[&self.id(position)].name.clone();
        self.after(Step::Shift(LoopName { statement, name, span: Span::default() }, by))
    }
}

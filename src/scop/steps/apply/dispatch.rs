//! Hands each step to the code that carries it out.

use super::editor::{Editor, Result};
use crate::scop::steps::step::Step;

impl Editor {
    /// Applies one step, whether or not the result is legal. After an error the editor may have set aside some
    /// bookkeeping, so a caller that wants to go on should apply the step to a clone.
    pub fn apply(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Interchange(first, second) => self.interchange(first, second),
            Step::Reverse(name) => self.reverse(name),
            Step::Skew(target, by, factor) => self.skew(target, by, *factor),
            Step::Shift(name, by) => self.shift(name, *by),
            Step::Tile(loops, _) => self.tile(loops),
            Step::Fuse(first, second) => self.fuse(first, second),
            Step::Distribute(name, starts) => self.distribute(name, starts),
            Step::Matrix(rows) => self.matrix(rows),
            Step::Schedule(times) => self.reschedule(times),
            Step::Reorder(statements) => self.reorder(statements),
            Step::Split(name, at) => self.split(name, at),
            Step::Unroll(name, factor) => self.unroll(name, *factor, false),
            Step::Jam(name, factor) => self.unroll(name, *factor, true),
            Step::Vectorise(name) => self.vectorise(name),
            Step::Reassociate => {
                self.reassociates = true;
                Ok(())
            }
        }?;
        self.flatten()
    }
}

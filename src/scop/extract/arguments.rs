//! Translates calls: what a function does to its arguments, and to the variables that it reaches by itself.

use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::lvalue::Lvalue;
use crate::ir::{Expr, ExprKind, Routine, Unary};
use crate::language::Language;
use crate::scop::{AsWritten, Direction, Node, NodeId};
use crate::source::Diagnostic;

impl<'a> Extractor<'a> {
    pub(super) fn function_call(
        &mut self,
        effects: &mut Effects,
        callee: &'a Expr,
        arguments: &'a [Expr],
    ) -> Attempt<NodeId> {
        let Some((function, name)) = callee.variable().map(|function| (function, self.whole.name(function))) else {
            return Err(Fault::refused(callee.span, "a call through a pointer cannot be modelled"));
        };
        if matches!(self.whole.program.routine(callee), Routine::NeverReturns | Routine::Unwinds) {
            return Err(Fault::refused(callee.span, format!("`{name}` cannot be modelled")));
        }
        let summary = self.whole.calls.effects(callee, arguments);
        for unknown in summary.unknown.into_iter().map(|function| self.whole.name(function)) {
            effects.unknown_calls.push(unknown.into());
            if self.assumed.insert(unknown) {
                let caller = if unknown == name { String::new() } else { format!(", which `{name}` may call,") };
                let message = format!("`{unknown}`{caller} is taken to touch nothing but its arguments");
                self.diagnostics.push(Diagnostic::note(callee.span, message));
            }
        }
        let mut nodes = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            nodes.push(self.argument(effects, callee, position, argument)?);
        }
        for (variable, is_written) in summary.statics {
            self.note_storage(variable);
            if !self.usage.is_parameter(variable) {
                self.touch_whole(effects, variable, Direction::Read, callee.span)?;
            }
            if is_written {
                self.touch_whole(effects, variable, Direction::Write, callee.span)?;
            }
        }
        let shown = if self.whole.builtin(callee).is_some() { name.to_lowercase() } else { name.into() };
        let node = effects.body.push(Node::Call(shown, nodes));
        effects.body.annotate(AsWritten::Name(self.written_name(function, callee.span).into()));
        Ok(node)
    }

    /// Returns whether `expr` calls a function whose result may differ between two calls with the same arguments.
    pub(super) fn has_unknown_call(&self, expr: &Expr) -> bool {
        expr.descendants().any(|inner| match &inner.kind {
            ExprKind::Call(callee, arguments) => {
                let summary = self.whole.calls.effects(callee, arguments);
                callee.variable().is_none() || !summary.unknown.is_empty() || !summary.statics.is_empty()
            }
            other => matches!(other, ExprKind::Opaque(_)),
        })
    }

    /// Adds an argument of a call. A function that is given an array or a row may access all of it, and one that is
    /// given `&A[i][j]` may access all of the row `A[i]`.
    fn argument(
        &mut self,
        effects: &mut Effects,
        callee: &Expr,
        position: usize,
        argument: &'a Expr,
    ) -> Attempt<NodeId> {
        let pointee = argument.addressed_operand().unwrap_or(argument);
        if let Some(function) = pointee.variable().filter(|_| self.whole.calls.is_function(pointee)) {
            return Ok(effects.body.push(Node::Literal(self.written_name(function, pointee.span).into())));
        }
        let is_address = matches!(argument.kind, ExprKind::Unary(Unary::AddressOf, _));
        let is_shared = |reference: &Lvalue| {
            argument.addressed_operand().is_some() || self.usage.shapes.lacks_subscripts(reference)
        };
        let Some(mut reference) = Lvalue::of(pointee).filter(is_shared) else {
            let node = self.read(effects, argument)?;
            if let Some(handle) = self.usage.handle(callee, position, argument) {
                self.may_touch(effects, &handle, None, Direction::Write, argument.span)?;
            }
            return Ok(node);
        };
        self.refuse_objects(&reference, argument.span)?;
        let node = self.reference_node(effects, pointee)?;
        let is_in_row = is_address && reference.levels.last_mut().and_then(|level| level.1.pop()).is_some();
        // In Fortran an element stands for all that follow it in memory, whichever column they are in.
        if is_in_row && self.language() == Language::Fortran {
            reference.levels.iter_mut().for_each(|level| level.1.clear());
        }
        let may_write = self.whole.may_write_through(callee, position);
        for direction in [Direction::Read, Direction::Write].into_iter().take(1 + usize::from(may_write)) {
            let first = effects.accesses.len();
            self.may_touch(effects, &reference, Some(node), direction, argument.span)?;
            // It is unknown which elements of the row the function reaches through the pointer.
            effects.accesses[first..].iter_mut().for_each(|access| access.data_dependent |= is_in_row);
        }
        Ok(if is_address { effects.body.push(Node::Unary(Unary::AddressOf, node)) } else { node })
    }
}

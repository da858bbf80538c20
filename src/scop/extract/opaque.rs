//! Extracts a loop that is not countable, such as `while (A[k] > 0) k = B[k];`, as a single statement. The statement's
//! body is the whole loop, and all its accesses are may-accesses.

use super::control::{unmodelled_goto, unmodelled_switch};
use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::state::VariableState;
use crate::ir::{Expr, ExprKind, Jump, Loop, LoopKind, Program, Quoted, Simple, Stmt, StmtKind, Storage, VarId};
use crate::scop::{Direction, Node, NodeId};
use crate::source::Span;

impl<'a> Extractor<'a> {
    /// Adds the loop `whole` to the scop as one statement.
    pub(super) fn opaque(&mut self, whole: &'a Stmt) -> Attempt<()> {
        let written = self.usage.written_by(&[whole]);
        let private = self.private_variables(whole);
        for variable in written.iter().filter(|variable| !private.contains(variable)) {
            self.overwritten.insert(*variable);
            if self.is_tracked(*variable) {
                self.has_new_facts |= self.facts.counters_in_memory.insert(*variable);
            }
            self.states.insert(*variable, VariableState::InMemory);
        }
        self.states.extend(private.iter().map(|variable| (*variable, VariableState::Private)));
        self.emit(whole.span, |extractor, effects| {
            effects.is_certain = false;
            extractor.statement_node(effects, whole)
        })?;
        self.whole_loops.push(self.scop.statements.last_idx());
        private.into_iter().try_for_each(|variable| self.set_state(variable, VariableState::Lost))
    }

    /// Returns the variables whose values do not outlive `whole`: those that it declares, and the counters that its
    /// `for` loops initialise.
    fn private_variables(&self, whole: &Stmt) -> Vec<VarId> {
        let mut private = Vec::new();
        for statement in whole.descendants() {
            let declared = statement.declarations_with_counters().iter().map(|local| local.variable);
            private.extend(declared.filter(|local| {
                matches!(self.whole.program.variables[*local].storage, Storage::Local | Storage::Offset)
            }));
            if let StmtKind::Loop(inner) = &statement.kind
                && let Some(start) = &inner.start
            {
                private.extend(self.restarted_counter(&start.item).map(|(counter, _)| counter));
            }
        }
        private
    }

    /// Returns the counter and its initial value, if `start` is `i = value` for a counter `i` whose old value it does
    /// not use.
    fn restarted_counter<'s>(&self, start: &'s Simple) -> Option<(VarId, &'s Expr)> {
        let Simple::Expression(Expr { kind: ExprKind::Assign(None, target, value), .. }) = start else { return None };
        let counter =
            target.variable().filter(|it| self.is_counter(*it) && !self.facts.stored_counters.contains(it))?;
        value.variables().all(|other| other != counter).then_some((counter, &**value))
    }

    fn statement_node(&mut self, effects: &mut Effects, statement: &'a Stmt) -> Attempt<NodeId> {
        let node = match &statement.kind {
            StmtKind::Simple(simple) => return self.simple_node(effects, &simple.item, simple.span),
            StmtKind::Loop(inner) => return self.loop_node(effects, inner),
            StmtKind::Switch(value, _) => return Err(unmodelled_switch(value)),
            StmtKind::Jump(Quoted { item: Jump::Goto(_) | Jump::ComputedGoto(_), span, .. }) => {
                return Err(unmodelled_goto(*span));
            }
            StmtKind::Jump(Quoted { item: Jump::Return(_), span, .. }) if self.returns.is_none() => {
                return Err(Fault::refused(*span, "a `return` from a loop without a counter cannot be modelled"));
            }
            StmtKind::Jump(jump) => {
                if let Jump::Return(_) = jump.item {
                    self.touch_whole(effects, Program::RETURNED, Direction::Write, jump.span)?;
                }
                return self.jump_node(effects, &jump.item);
            }
            StmtKind::If { arms, otherwise } => return self.choice_node(effects, arms, otherwise.as_deref()),
            StmtKind::Empty | StmtKind::Block(_) | StmtKind::Region(_) => {
                let mut children = Vec::new();
                for inner in statement.children() {
                    for declaration in inner.declarations().iter().filter(|each| !each.is_static) {
                        children.push(self.declaration_node(effects, declaration)?);
                    }
                    if inner.declarations().is_empty() {
                        children.push(self.statement_node(effects, inner)?);
                    }
                }
                Node::Block(children)
            }
        };
        Ok(effects.body.push(node))
    }

    fn choice_node(
        &mut self,
        effects: &mut Effects,
        arms: &'a [(Quoted<Expr>, Stmt)],
        last: Option<&'a Stmt>,
    ) -> Attempt<NodeId> {
        let mut nodes = Vec::new();
        for (condition, then) in arms {
            nodes.push((self.read(effects, &condition.item)?, self.statement_node(effects, then)?));
        }
        let mut otherwise = last.map(|last| self.statement_node(effects, last)).transpose()?;
        for (condition, then) in nodes.into_iter().rev() {
            otherwise = Some(effects.body.push(Node::If { condition, then, otherwise }));
        }
        Ok(effects.body.root())
    }

    fn simple_node(&mut self, effects: &mut Effects, simple: &'a Simple, span: Span) -> Attempt<NodeId> {
        match simple {
            Simple::Expression(expr) => self.read(effects, expr),
            Simple::Declaration(declarations) if declarations.len() == 1 => {
                self.declaration_node(effects, &declarations[0])
            }
            Simple::Declaration(_) => Err(Fault::refused(span, "a loop with two counters cannot be modelled here")),
        }
    }

    fn loop_node(&mut self, effects: &mut Effects, inner: &'a Loop) -> Attempt<NodeId> {
        if inner.kind == LoopKind::Do && !self.goes_beyond_basic() {
            return Err(Fault::refused(inner.header, "a `do` loop cannot be modelled (`for` and `while` can)"));
        }
        let nothing = effects.body.push(Node::Literal(String::new()));
        let start = match &inner.start {
            Some(start) if let Some((counter, value)) = self.restarted_counter(&start.item) => {
                let value = Some(self.read(effects, value)?);
                let type_name = self.whole.type_of(counter).map_or("int".into(), |of| of.spelling.clone());
                let variable = effects.body.push(Node::Variable(self.name_of(counter)));
                effects.body.push(Node::Declaration { type_name, variable, value })
            }
            Some(start) => self.simple_node(effects, &start.item, start.span)?,
            None => nothing,
        };
        let condition =
            inner.condition.as_ref().map_or(Ok(nothing), |condition| self.read(effects, &condition.item))?;
        let body = self.statement_node(effects, &inner.body)?;
        let step = inner.step.as_ref().map_or(Ok(nothing), |step| self.read(effects, &step.item))?;
        Ok(effects.body.push(match inner.kind {
            LoopKind::While => Node::While { condition, body },
            LoopKind::Do => Node::DoWhile { body, condition },
            LoopKind::For => Node::For { start, condition, step, body },
        }))
    }
}

//! Adds statements to the scop: assignments, declarations with a value, and updates of generated flags.
//!
//! An assignment that only gives a loop counter an exact value, such as `i = 0`, adds no statement. Its value is
//! tracked and ends up in the loop's bounds.

use presburger::{Set, Space};

use super::effects::Effects;
use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::increments::{Increment, embedded_increment};
use super::lvalue::Lvalue;
use super::schedule::NestItem;
use super::state::VariableState;
use crate::ir::{Binary, Declaration, Expr, ExprKind, Jump, Layer, Quoted, Simple, Storage, Type, Unary, VarId};
use crate::language::Language;
use crate::scop::{Direction, LoopTest, Node, NodeId, Role, Statement};
use crate::source::Span;

impl<'a> Extractor<'a> {
    /// Adds a statement with the current domain, under the current guards. `build` creates its body and returns the
    /// root node.
    pub(super) fn emit(
        &mut self,
        span: Span,
        build: impl FnOnce(&mut Self, &mut Effects) -> Attempt<NodeId>,
    ) -> Attempt<()> {
        let is_free = |name: &&String| !self.statement_names.contains(*name);
        let known = self.setting.names.and_then(|names| names.candidates(span).find(is_free)).cloned();
        let number = self.next_number;
        self.next_number += usize::from(known.is_none());
        let name = self.label.take().map(str::to_owned).or(known).unwrap_or_else(|| format!("S_{number}"));
        self.emit_named(name, span, build)
    }

    /// Adds a statement that sets a flag. Scripts and links refer to statements by their numbers, so a flag that exists
    /// only because of a doubt about a type or a pointer takes none. Settling the doubt then renames nothing.
    fn emit_for_flag(
        &mut self,
        flag: usize,
        span: Span,
        build: impl FnOnce(&mut Self, &mut Effects) -> Attempt<NodeId>,
    ) -> Attempt<()> {
        match self.doubtful_flags.contains(&flag) {
            true => self.emit_named(format!("F_{}", self.scop.statements.len()), span, build),
            false => self.emit(span, build),
        }
    }

    fn emit_named(
        &mut self,
        mut name: String,
        span: Span,
        build: impl FnOnce(&mut Self, &mut Effects) -> Attempt<NodeId>,
    ) -> Attempt<()> {
        let position = self.scop.statements.len();
        // A label such as `S_1` may clash with a generated name.
        while !self.statement_names.insert(name.clone()) {
            name.push('_');
        }
        let domain = self.domain.with_space(self.domain.space().clone().named(&name));
        let mut effects = Effects::new(domain.clone());
        effects.body.notation = self.whole.program.notation.clone();
        let guards = self.guard_nodes(&mut effects)?;
        let then = build(self, &mut effects)?;
        let mut conjunctions: Vec<NodeId> = Vec::new();
        for guard in guards {
            let all =
                conjunctions.last().map_or(guard, |all| effects.body.push(Node::Binary(Binary::And, *all, guard)));
            conjunctions.push(all);
        }
        if let Some(&condition) = conjunctions.last() {
            effects.body.push(Node::If { condition, then, otherwise: None });
        }
        let ending = self.loops.iter().enumerate().filter(|(_, open)| open.ending_guards > open.outer_guards);
        let loop_tests = ending.map(|(dim, open)| LoopTest {
            dim,
            direction: open.direction,
            node: conjunctions[open.ending_guards - 1],
        });
        let loop_tests = loop_tests.collect();
        self.rule_out_overflow(&self.domain.clone())?;
        let may_run = self.guards.last().map(|guard| guard.span).or(self.returns);
        if may_run.is_some() {
            effects.accesses.iter_mut().for_each(|access| access.must = Default::default());
        }
        let (body, accesses) = (Some(effects.body), effects.accesses);
        self.scop.statements.push(Statement {
            may_run,
            body,
            accesses,
            truncates: effects.truncates,
            unknown_calls: effects.unknown_calls,
            fed_reads: self.fed_reads(),
            loop_tests,
            ..Statement::new(domain, span)
        });
        self.nest.push(NestItem::Statement(position));
        Ok(())
    }

    pub(super) fn simple(&mut self, simple: &'a Quoted<Simple>) -> Attempt<()> {
        match &simple.item {
            Simple::Expression(expr) => {
                let parts = expr.split(Binary::Comma);
                let span = |part: &Expr| if parts.len() == 1 { simple.span } else { part.span };
                parts.iter().try_for_each(|part| self.expression_statement(part, span(part)))
            }
            Simple::Declaration(declarations) => declarations.iter().try_for_each(|declaration| {
                self.declaration(declaration, if declarations.len() == 1 { simple.span } else { declaration.span })
            }),
        }
    }

    /// Returns whether giving a variable this state needs no statement.
    fn is_silent(&self, variable: VarId, state: &VariableState) -> bool {
        let is_offset = self.whole.program.variables[variable].storage == Storage::Offset;
        matches!(state, VariableState::Known(_) | VariableState::Polynomial(_))
            && self.is_tracked(variable)
            && (is_offset || self.is_counter(variable) && !self.facts.stored_counters.contains(&variable))
    }

    /// Runs `work` on a statement in which `expr` stands. Each `k++` in it that steps a formula gives the right value
    /// meanwhile, and takes effect afterwards.
    fn with_increments(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> Attempt<()>) -> Attempt<()> {
        let mut after = Vec::new();
        for variable in self.usage.written_in(expr) {
            let has_formula = matches!(
                self.states.get(&variable),
                Some(
                    VariableState::Known(_)
                        | VariableState::Polynomial(_)
                        | VariableState::Advanced { .. }
                        | VariableState::Ended { .. }
                )
            );
            if let Some(step) = embedded_increment(expr, variable).filter(|_| has_formula && self.is_tracked(variable))
                && !self.facts.stored_counters.contains(&variable)
                && self.goes_beyond_basic()
            {
                after.push((variable, self.stepped(&step, expr.span)?));
            }
        }
        self.stepping = after.iter().map(|(variable, _)| *variable).collect();
        work(self)?;
        self.stepping.clear();
        after.into_iter().try_for_each(|(variable, state)| self.set_state(variable, state))
    }

    /// Forgets the variables that `expr` modifies, except for those that it steps as formulas.
    fn forget_written(&mut self, expr: &Expr) {
        let mut written = self.usage.written_in(expr);
        written.retain(|variable| !self.stepping.contains(variable));
        self.forget(written);
    }

    fn expression_statement(&mut self, expr: &'a Expr, span: Span) -> Attempt<()> {
        if let ExprKind::Cast(to, _) = &expr.kind
            && to.spelling == "void"
            && self.usage.written_in(expr).is_empty()
        {
            return Ok(());
        }
        // A shift whose result is thrown away makes sense only if the operator is overloaded, as it is for a stream.
        if matches!(&expr.kind, ExprKind::Chain(_, rest) if matches!(rest[0].0, Binary::ShiftLeft | Binary::ShiftRight))
        {
            return Err(self.not_understood(expr.span));
        }
        let is_increment = Increment::of(expr).is_some_and(|step| step.amount.is_none());
        if is_increment {
            self.assigning(expr, span)
        } else {
            self.with_increments(expr, |it| it.assigning(expr, span))
        }
    }

    fn assigning(&mut self, expr: &'a Expr, span: Span) -> Attempt<()> {
        let assigned = self.assignment(expr)?;
        match &assigned {
            Some((variable, state)) if self.is_silent(*variable, state) => {
                self.rule_out_overflow(&self.domain.clone())?
            }
            Some((variable, VariableState::Known(_) | VariableState::Polynomial(_)))
                if self.is_tracked(*variable) && !self.is_counter(*variable) && Increment::of(expr).is_some() =>
            {
                let text = (self.setting.excerpt)(expr.span);
                self.emit(span, |_, effects| Ok(effects.body.push(Node::Literal(text))))?;
                self.scop.statements.last_mut().into_iter().for_each(|added| added.role = Role::SecondCounter);
            }
            _ => {
                // A variable that a subexpression modifies has no single value throughout the statement.
                expr.kind.operands().into_iter().for_each(|operand| self.forget_written(operand));
                self.emit(span, |extractor, effects| extractor.read(effects, expr))?;
                self.note_assignments(expr);
            }
        }
        self.forget_written(expr);
        assigned.map_or(Ok(()), |(variable, state)| self.set_state(variable, state))
    }

    fn declaration(&mut self, declaration: &'a Declaration, span: Span) -> Attempt<()> {
        let variable = declaration.variable;
        let of_type = self.declared_type(declaration);
        if declaration.is_static || self.usage.preset_parameters.contains(&variable) {
            return Ok(());
        }
        let Some(value) = &declaration.value else {
            self.note_declaration(variable);
            self.states.swap_remove(&variable);
            return Ok(());
        };
        let is_table = of_type.constant || self.loops.is_empty();
        let is_constant = value.variables().next().is_none();
        match of_type.layers.first() {
            _ if of_type.is_reference && self.loops.is_empty() => return self.leave_as_written(variable),
            _ if of_type.is_reference => {
                return Err(Fault::refused(declaration.span, "a reference that is bound in a loop cannot be modelled"));
            }
            // Outside all loops, initialising a pointer only says where an array is, so it needs no statement.
            Some(Layer::Pointer) if self.loops.is_empty() => return self.leave_as_written(variable),
            Some(Layer::Pointer) => return Err(self.moved_pointer(declaration.span)),
            _ if matches!(value.kind, ExprKind::Opaque(_)) => return Err(self.not_understood(declaration.span)),
            _ if is_table && is_constant && !self.usage.shapes.is_scalar(variable) => {
                return self.leave_as_written(variable);
            }
            _ => self.note_declaration(variable),
        };
        self.with_increments(value, |extractor| {
            let state = extractor.state_after(variable, value)?;
            extractor.forget_written(value);
            if extractor.is_silent(variable, &state) {
                extractor.rule_out_overflow(&extractor.domain.clone())?;
            } else {
                extractor.emit(span, |extractor, effects| extractor.declaration_node(effects, declaration))?;
            }
            extractor.set_state(variable, state)
        })
    }

    fn leave_as_written(&mut self, variable: VarId) -> Attempt<()> {
        self.left_as_written.insert(variable);
        Ok(())
    }

    /// Records the depth of a declaration. An offset may have several, of which the outermost counts.
    fn note_declaration(&mut self, variable: VarId) {
        let depth = self.declared_depths.entry(variable).or_insert(self.loops.len());
        *depth = self.loops.len().min(*depth);
    }

    fn declared_type(&self, declaration: &Declaration) -> &'a Type {
        self.whole.type_of(declaration.variable).expect("a declaration gives its variable a type")
    }

    pub(super) fn declaration_node(&mut self, effects: &mut Effects, declaration: &'a Declaration) -> Attempt<NodeId> {
        let (declared, of_type) = (declaration.variable, self.declared_type(declaration));
        if of_type.is_reference {
            return Err(self.moved_pointer(declaration.span));
        }
        let value = declaration.value.as_ref().map(|value| self.read(effects, value)).transpose()?;
        let name = self.name_of(declared);
        let mut variable = effects.body.push(Node::Variable(name));
        let is_private = matches!(self.states.get(&declared), Some(VariableState::Private));
        if !is_private {
            self.touch(effects, &Lvalue::whole(declared), Some(variable), Direction::Write, declaration.span)?;
        }
        for layer in &of_type.layers {
            let Layer::Array(Some(size)) = layer else { return Err(self.moved_pointer(declaration.span)) };
            let size = self.read(effects, size)?;
            variable = effects.body.push(Node::Index(variable, size));
        }
        let is_list = matches!(declaration.value, Some(Expr { kind: ExprKind::List(_), .. }));
        let is_alone = is_private || is_list || self.guards.is_empty() || !of_type.layers.is_empty();
        Ok(effects.body.push(match value.filter(|_| !is_alone) {
            Some(value) => Node::Assign { operator: None, target: variable, value },
            None => Node::Declaration { type_name: of_type.spelling.clone(), variable, value },
        }))
    }

    /// Declares a new flag variable, and adds a statement that sets it to the outcome of `condition`, or to 1 if there
    /// is none. `cause` is the condition that makes the flag necessary. Returns the flag's index among the arrays.
    pub(super) fn declare_flag(
        &mut self,
        name: &str,
        span: Span,
        cause: Span,
        condition: Option<&'a Expr>,
    ) -> Attempt<usize> {
        let name = self.fresh_name(name);
        let extent = Set::universe(Space::anonymous(0).named(&name));
        let flag = self.add_flag(name, extent, span);
        self.label = None;
        self.doubtful_flags.extend(self.facts.doubtful_conditions.contains(&cause).then_some(flag));
        self.emit_for_flag(flag, span, |extractor, effects| {
            let value = extractor.flag_value(effects, condition, true)?;
            let variable = extractor.touch_flag(effects, flag, Direction::Write, span);
            Ok(effects.body.push(match extractor.guards.is_empty() {
                true => Node::Declaration { type_name: "int".into(), variable, value: Some(value) },
                false => Node::Assign { operator: None, target: variable, value },
            }))
        })?;
        Ok(flag)
    }

    /// Adds a statement that sets a flag to the outcome of `condition`, or to 0 if there is none.
    pub(super) fn set_flag(&mut self, flag: usize, span: Span, condition: Option<&'a Expr>) -> Attempt<()> {
        self.emit_for_flag(flag, span, |extractor, effects| {
            let value = extractor.flag_value(effects, condition, false)?;
            let target = extractor.touch_flag(effects, flag, Direction::Write, span);
            Ok(effects.body.push(Node::Assign { operator: None, target, value }))
        })
    }

    fn flag_value(&mut self, effects: &mut Effects, condition: Option<&'a Expr>, constant: bool) -> Attempt<NodeId> {
        let Some(condition) = condition else {
            return Ok(effects.body.push(Node::Literal(self.language().truth(constant).into())));
        };
        let value = self.read(effects, condition)?;
        use Binary::{And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Or};
        Ok(match effects.body[value] {
            Node::Binary(Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | And | Or, ..)
            | Node::Unary(Unary::Not, _) => value,
            _ if self.language() == Language::Fortran => value,
            _ if self.language() == Language::Python => effects.body.push(Node::Call("bool".into(), vec![value])),
            _ => {
                let zero = effects.body.push(Node::Literal("0".into()));
                effects.body.push(Node::Binary(NotEqual, value, zero))
            }
        })
    }

    pub(super) fn jump_node(&mut self, effects: &mut Effects, jump: &'a Jump) -> Attempt<NodeId> {
        let node = match jump {
            Jump::Return(value) => {
                Node::Jump("return", value.as_ref().map(|value| self.read(effects, value)).transpose()?)
            }
            Jump::Break => Node::Jump("break", None),
            _ => Node::Jump("continue", None),
        };
        Ok(effects.body.push(node))
    }
}

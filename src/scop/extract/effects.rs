//! Translates an expression into the body of a scop statement, and records the memory that it reads and writes.
//!
//! Operands that are evaluated conditionally get a smaller set of instances. In `i > 0 ? A[i - 1] : 0`, only the
//! instances with `i > 0` read `A[i - 1]`. If the condition depends on data, the read becomes a may-access.

use presburger::{Aff, Set};

use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::lvalue::Lvalue;
use super::polynomial::Polynomial;
use super::state::VariableState;
use super::value::Value;
use crate::ir::{Accessor, Base, Binary, Expr, ExprKind, IntegerType, Math, Routine, Scalar, Type, Unary, VarId};
use crate::scop::{Access, AsWritten, Body, Direction, Node, NodeId};
use crate::source::Span;

/// The body and the accesses of the statement that is being built.
pub(super) struct Effects {
    pub body: Body,
    pub accesses: Vec<Access>,
    /// The instances that may evaluate the current operand.
    pub within: Set,
    /// Whether all instances in `within` surely evaluate it.
    pub is_certain: bool,
    /// Whether a real number is stored in an integer.
    pub truncates: bool,
    pub unknown_calls: Vec<String>,
}

impl Effects {
    pub fn new(domain: Set) -> Effects {
        let (body, accesses, unknown_calls) = Default::default();
        Effects { body, accesses, within: domain, is_certain: true, truncates: false, unknown_calls }
    }
}

impl<'a> Extractor<'a> {
    /// Adds `expr` to the statement's body, records its accesses, and returns its node.
    pub(super) fn read(&mut self, effects: &mut Effects, expr: &'a Expr) -> Attempt<NodeId> {
        match &expr.kind {
            ExprKind::Integer { value, spelling, .. } if spelling.starts_with(char::is_alphabetic) => {
                let node = effects.body.push(Node::Literal(value.to_string()));
                effects.body.annotate(AsWritten::Name(spelling.clone()));
                Ok(node)
            }
            ExprKind::Integer { spelling: text, .. } | ExprKind::Literal(text) => {
                Ok(effects.body.push(Node::Literal(text.clone())))
            }
            ExprKind::Variable(variable) => self.read_variable(effects, *variable, expr, 0),
            ExprKind::Unary(operator, operand)
                if let (Some(change), Some(variable)) = (self.embedded_change(expr), operand.variable()) =>
            {
                let is_before = matches!(operator, Unary::PreIncrement | Unary::PreDecrement);
                self.read_variable(effects, variable, operand, if is_before { change } else { 0 })
            }
            ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(Unary::Dereference, _) => {
                self.element(effects, expr, &[Direction::Read])
            }
            ExprKind::Unary(Unary::AddressOf, _) | ExprKind::ByReference(_) => Err(self.pointer_arithmetic(expr.span)),
            ExprKind::Unary(operator, operand) => {
                let operand = match operator.step() {
                    Some(_) => self.element(effects, operand, &[Direction::Read, Direction::Write])?,
                    None => self.read(effects, operand)?,
                };
                Ok(effects.body.push(Node::Unary(*operator, operand)))
            }
            ExprKind::Cast(to, operand) => {
                let operand = self.read(effects, operand)?;
                Ok(effects.body.push(Node::Cast(to.name(), operand)))
            }
            ExprKind::Length(vector, accessor) => self.length(effects, vector, accessor, expr.span),
            ExprKind::Opaque(_) => Err(self.not_understood(expr.span)),
            ExprKind::Chain(first, rest) => self.operations(effects, first, rest),
            ExprKind::Conditional(parts) => self.conditional_expression(effects, parts),
            ExprKind::Assign(operator, target, value) => self.store(effects, *operator, target, value),
            ExprKind::Call(callee, arguments) => self.function_call(effects, callee, arguments),
            ExprKind::List(items) => self.list(effects, items),
        }
    }

    /// Adds the value of a variable plus `change`. If that has a formula, the variable is not read.
    fn read_variable(
        &mut self,
        effects: &mut Effects,
        variable: VarId,
        expr: &'a Expr,
        change: i32,
    ) -> Attempt<NodeId> {
        let node = match self.state(variable, expr.span)? {
            VariableState::Known(Value::Affine(aff)) => effects.body.push_affine(&(aff + i64::from(change))),
            VariableState::Known(value) if self.is_tracked(variable) => {
                effects.body.push_piecewise(&value.offset(change).on(&effects.within)?.gist(&effects.within)?)
            }
            VariableState::Polynomial(value) if self.is_tracked(variable) => {
                (value + Polynomial::from(&Aff::constant(change))).push(&mut effects.body)
            }
            _ => return self.element(effects, expr, &[Direction::Read]),
        };
        self.substituted.insert(variable);
        let type_name = self.whole.type_of(variable).filter(|of| of.spelling != "auto").map(|of| match of.integer() {
            Some(integer @ (IntegerType::INT | IntegerType::LONG))
                if !of.spelling.contains("long long") && !of.spelling.starts_with("enum") =>
            {
                Type::of_integer(integer).spelling
            }
            _ => of.spelling.clone(),
        });
        match &effects.body[node] {
            Node::Parameter(name) if self.usage.is_parameter(variable) => {
                if self.spellings.contains_key(name.as_str()) {
                    effects.body.annotate(AsWritten::Parameter(self.written_name(variable, expr.span).into()));
                }
            }
            _ => effects.body.annotate(AsWritten::Type(type_name.unwrap_or_else(|| "int".into()))),
        }
        Ok(node)
    }

    /// Adds the length of a vector. That is no access, because a region in which a length may change is refused.
    fn length(&mut self, effects: &mut Effects, vector: &'a Expr, accessor: &Accessor, span: Span) -> Attempt<NodeId> {
        if Lvalue::of(vector).is_none_or(|vector| self.usage.resized.contains(&vector.variable)) {
            return Err(Fault::refused(span, format!("{} may change as the program runs", self.quote(span))));
        }
        let node = match &accessor.spelling {
            Some(spelling) => Node::Literal(spelling.clone()),
            None => {
                Node::Member { of: self.reference_node(effects, vector)?, name: accessor.text.clone(), arrow: false }
            }
        };
        Ok(effects.body.push(node))
    }

    fn operations(&mut self, effects: &mut Effects, first: &'a Expr, rest: &'a [(Binary, Expr)]) -> Attempt<NodeId> {
        let outer = (effects.within.clone(), effects.is_certain);
        let (mut left, mut previous) = (self.read(effects, first)?, first);
        for &(operator, ref operand) in rest {
            if operator.is_logical() {
                self.narrow(effects, previous, operator == Binary::And)?;
            }
            let right = self.read(effects, operand)?;
            (left, previous) = (effects.body.push(Node::Binary(operator, left, right)), operand);
        }
        (effects.within, effects.is_certain) = outer;
        Ok(left)
    }

    fn conditional_expression(
        &mut self,
        effects: &mut Effects,
        [test, first, second]: &'a [Expr; 3],
    ) -> Attempt<NodeId> {
        let outer = (effects.within.clone(), effects.is_certain);
        let condition = self.read(effects, test)?;
        let mut arm = |value, outcome| {
            self.narrow(effects, test, outcome)?;
            let node = self.read(effects, value);
            (effects.within, effects.is_certain) = outer.clone();
            node
        };
        let (then, otherwise) = (arm(first, true)?, arm(second, false)?);
        Ok(effects.body.push(Node::Conditional { condition, then, otherwise }))
    }

    /// Restricts the current instances to those in which `condition` may have the given outcome.
    fn narrow(&mut self, effects: &mut Effects, condition: &Expr, outcome: bool) -> Attempt<()> {
        let truth = self.truth(condition, &effects.within)?;
        effects.is_certain &= truth.inexact.is_none();
        effects.within = if outcome { truth.may_hold } else { effects.within.subtract(&truth.must_hold)? };
        Ok(())
    }

    fn store(
        &mut self,
        effects: &mut Effects,
        operator: Option<Binary>,
        target: &'a Expr,
        value: &'a Expr,
    ) -> Attempt<NodeId> {
        let target_type = Lvalue::of(target).and_then(|target| self.whole.aliases.type_of(&target));
        effects.truncates |= target_type.is_some_and(|of| of.integer().is_some()) && self.is_real(value);
        let value = self.read(effects, value)?;
        let directions =
            if operator.is_some() { &[Direction::Read, Direction::Write][..] } else { &[Direction::Write] };
        let target = self.element(effects, target, directions)?;
        Ok(effects.body.push(Node::Assign { operator, target, value }))
    }

    /// Returns whether the text shows `expr` to be a real number. One real operand is enough, whatever the others are.
    fn is_real(&self, expr: &Expr) -> bool {
        let operands = match (self.whole.program.value_type(expr), &expr.kind) {
            (Some(of_type), _) => return matches!(of_type.scalar(), Some(Scalar::Real)),
            (None, ExprKind::Call(callee, arguments)) => match self.whole.program.routine(callee) {
                Routine::Builtin(_) | Routine::Math(Math::Abs) => arguments.iter().collect(),
                routine => return matches!(routine, Routine::Math(_)),
            },
            (None, ExprKind::Conditional(parts)) => vec![&parts[1], &parts[2]],
            (None, _) if expr.is_lvalue() => return false,
            (None, other) => other.operands(),
        };
        operands.into_iter().any(|operand| self.is_real(operand))
    }

    fn list(&mut self, effects: &mut Effects, items: &'a [(String, Expr)]) -> Attempt<NodeId> {
        let mut fragments = Vec::new();
        for (designator, item) in items {
            let separator = if fragments.is_empty() { "{" } else { ", " };
            fragments.push(effects.body.push(Node::Literal(format!("{separator}{designator}"))));
            fragments.push(self.read(effects, item)?);
        }
        fragments.push(effects.body.push(Node::Literal(if items.is_empty() { "{0}" } else { "}" }.into())));
        Ok(effects.body.push(Node::Text(fragments)))
    }

    /// Adds an lvalue that is a scalar, an array element or a struct, and records an access in each of `directions`.
    fn element(&mut self, effects: &mut Effects, expr: &'a Expr, directions: &[Direction]) -> Attempt<NodeId> {
        let Some(reference) = Lvalue::of(expr) else {
            return Err(match expr.root().kind {
                ExprKind::Opaque(_) => self.not_understood(expr.span),
                ExprKind::Call(..) => {
                    Fault::refused(expr.span, format!("{} is no variable or element", self.quote(expr.span)))
                }
                _ => self.pointer_arithmetic(expr.span),
            });
        };
        if self.usage.shapes.lacks_subscripts(&reference) {
            let is_moved = directions.contains(&Direction::Write);
            return Err(if is_moved { self.moved_pointer(expr.span) } else { self.used_as_pointer(expr.span) });
        }
        self.refuse_objects(&reference, expr.span)?;
        let node = self.reference_node(effects, expr)?;
        for direction in directions {
            self.touch(effects, &reference, Some(node), *direction, expr.span)?;
        }
        Ok(node)
    }

    /// Adds the nodes of an lvalue. It records the reads in its subscripts, but no access to the lvalue itself.
    pub(super) fn reference_node(&mut self, effects: &mut Effects, expr: &'a Expr) -> Attempt<NodeId> {
        let node = match &expr.kind {
            ExprKind::Index(..) if let Some(matrix) = Lvalue::of(expr).filter(|it| self.is_matrix_element(it)) => {
                let subscripts = matrix.subscripts().map(|subscript| self.read(effects, subscript));
                let subscripts = subscripts.collect::<Attempt<_>>()?;
                Node::Call(self.whole.name(matrix.variable).into(), subscripts)
            }
            ExprKind::Variable(variable) => {
                let (name, written) = (self.name_of(*variable), self.written_name(*variable, expr.span));
                let is_inner = self.usage.declared.contains(variable) && !self.outermost_variables.contains(variable);
                let is_respelled = name != written && !is_inner;
                let node = effects.body.push(Node::Variable(name));
                if is_respelled {
                    effects.body.annotate(AsWritten::Name(written.into()));
                }
                return Ok(node);
            }
            ExprKind::Index(of, subscript) => {
                Node::Index(self.reference_node(effects, of)?, self.read(effects, subscript)?)
            }
            ExprKind::Member { of, name, arrow } => {
                Node::Member { of: self.reference_node(effects, of)?, name: name.clone(), arrow: *arrow }
            }
            ExprKind::Unary(_, of) => Node::Unary(Unary::Dereference, self.reference_node(effects, of)?),
            _ => return Err(self.pointer_arithmetic(expr.span)),
        };
        Ok(effects.body.push(node))
    }

    fn is_matrix_element(&self, reference: &Lvalue) -> bool {
        reference.levels.len() == 1
            && reference.last_subscripts() > 0
            && self.whole.program.variables[reference.variable].is_matrix
    }

    /// Records a may-access to all of a variable that does not appear in the statement's text, such as a global that a
    /// called function uses.
    pub(super) fn touch_whole(
        &mut self,
        effects: &mut Effects,
        variable: VarId,
        direction: Direction,
        span: Span,
    ) -> Attempt<()> {
        self.may_touch(effects, &Lvalue::whole(variable), None, direction, span)
    }

    /// Fails if `reference` applies a subscript to an object, or takes a whole one as a value. Either runs the code of a class.
    pub(super) fn refuse_objects(&self, reference: &Lvalue, span: Span) -> Attempt<()> {
        let (program, path) = (self.whole.program, reference.path());
        for (level, (_, subscripts)) in
            reference.levels.iter().enumerate().filter(|_| !self.is_matrix_element(reference))
        {
            let Some(of_type) = program.type_at(reference.variable, &path[..=level]) else { break };
            let has_operators =
                matches!(of_type.base, Base::Object) || program.record(of_type).is_some_and(|each| each.has_operators);
            let is_value = level + 1 == path.len() && subscripts.len() == of_type.layers.len();
            if has_operators && (is_value || subscripts.len() > of_type.layers.len()) {
                return Err(Fault::refused(
                    span,
                    format!("{} uses an object whose operators cannot be modelled", self.quote(span)),
                ));
            }
        }
        Ok(())
    }

    pub(super) fn not_understood(&self, span: Span) -> Fault {
        Fault::refused(span, format!("what {} does to memory is not known", self.quote(span)))
    }

    fn pointer_arithmetic(&self, span: Span) -> Fault {
        Fault::refused(
            span,
            format!("{} is pointer arithmetic, which cannot be modelled (subscripts can)", self.quote(span)),
        )
    }

    fn used_as_pointer(&self, span: Span) -> Fault {
        let message = "lacks a subscript or is used in pointer arithmetic, which cannot be modelled";
        Fault::refused(span, format!("{} {message}", self.quote(span)))
    }

    pub(super) fn moved_pointer(&self, span: Span) -> Fault {
        Fault::refused(span, format!("{} sets a pointer, and pointer arithmetic cannot be modelled", self.quote(span)))
    }
}

//! Translates a C expression into the body of a scop statement, and records the memory that it reads and writes.
//!
//! Operands that are evaluated conditionally get a smaller set of instances. In `i > 0 ? A[i - 1] : 0`, only the
//! instances with `i > 0` read `A[i - 1]`. If the condition depends on data, the read becomes a may-access.

use presburger::Set;

use super::extractor::Extractor;
use super::fault::{Attempt, Fault};
use super::names::Var;
use super::state::VariableState;
use super::usage::Lvalue;
use super::value::Value;
use crate::read::c::syntax::{Expr, ExprKind, NEVER_RETURN};
use crate::scop::{Access, Binary, Body, Direction, Node, NodeId, Unary};
use crate::source::{Diagnostic, Span};

/// Library functions without side effects. Each may also have the suffix `f` or `l`, or PolyBench's `_FUN`.
const PURE_FUNCTIONS: [&str; 36] = [
    "abs",
    "labs",
    "fabs",
    "sqrt",
    "cbrt",
    "pow",
    "exp",
    "exp2",
    "log",
    "log2",
    "log10",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "atan2",
    "sinh",
    "cosh",
    "tanh",
    "floor",
    "ceil",
    "round",
    "trunc",
    "fmod",
    "fmin",
    "fmax",
    "fma",
    "hypot",
    "erf",
    "min",
    "max",
    "floord",
    "ceild",
    "scalar_val",
];

/// The body and the accesses of the statement that is being built.
pub(super) struct Effects {
    pub body: Body,
    pub accesses: Vec<Access>,
    /// The instances that may evaluate the current operand.
    pub within: Set,
    /// Whether all instances in `within` surely evaluate it.
    pub is_certain: bool,
}

impl Effects {
    pub fn new(domain: Set) -> Effects {
        Effects { body: Body::default(), accesses: Vec::new(), within: domain, is_certain: true }
    }
}

impl<'a> Extractor<'a> {
    /// Adds `expr` to the statement's body, records its accesses, and returns its node.
    pub(super) fn read(&mut self, effects: &mut Effects, expr: &'a Expr) -> Attempt<NodeId> {
        match &expr.kind {
            ExprKind::Integer { value, spelling, .. } if spelling.starts_with(char::is_alphabetic) => {
                Ok(effects.body.push(Node::Literal(value.to_string())))
            }
            ExprKind::Integer { spelling: text, .. } | ExprKind::Literal(text) => {
                Ok(effects.body.push(Node::Literal(text.clone())))
            }
            ExprKind::Name(_) => self.read_variable(effects, expr),
            ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Prefix("*", _) => {
                self.element(effects, expr, &[Direction::Read])
            }
            ExprKind::Prefix("+", operand) => self.read(effects, operand),
            ExprKind::Prefix(..) | ExprKind::Postfix(..) | ExprKind::Cast(..) => self.unary(effects, expr),
            ExprKind::Chain(first, rest) => self.operations(effects, first, rest),
            ExprKind::Conditional(parts) => self.conditional_expression(effects, parts),
            ExprKind::Assign(operator, target, value) => self.store(effects, operator, target, value),
            ExprKind::Call(callee, arguments) => self.function_call(effects, callee, arguments),
            ExprKind::List(items) => self.list(effects, items),
        }
    }

    fn read_variable(&mut self, effects: &mut Effects, expr: &'a Expr) -> Attempt<NodeId> {
        let Some(variable) = self.names.variable(expr) else { return Err(self.pointer_arithmetic(expr.span)) };
        match self.state(variable, expr.span)? {
            VariableState::Known(Value::Affine(aff)) => Ok(effects.body.push_affine(&aff)),
            VariableState::Known(value) if self.is_counter(variable) => {
                Ok(effects.body.push_piecewise(&value.on(&effects.within)?.gist(&effects.within)?))
            }
            _ => self.element(effects, expr, &[Direction::Read]),
        }
    }

    fn unary(&mut self, effects: &mut Effects, expr: &'a Expr) -> Attempt<NodeId> {
        let operand = expr.kind.operands()[0];
        let operator = match &expr.kind {
            ExprKind::Cast(to, _) => {
                let operand = self.read(effects, operand)?;
                return Ok(effects.body.push(Node::Cast(to.name(), operand)));
            }
            ExprKind::Prefix("&", _) => return Err(self.pointer_arithmetic(expr.span)),
            ExprKind::Prefix("-", _) => Unary::Negate,
            ExprKind::Prefix("!", _) => Unary::Not,
            ExprKind::Prefix("++", _) => Unary::PreIncrement,
            ExprKind::Prefix("--", _) => Unary::PreDecrement,
            ExprKind::Postfix("++", _) => Unary::PostIncrement,
            ExprKind::Postfix(..) => Unary::PostDecrement,
            _ => Unary::Complement,
        };
        let operand = match expr.changed_operand() {
            Some(target) => self.element(effects, target, &[Direction::Read, Direction::Write])?,
            None => self.read(effects, operand)?,
        };
        Ok(effects.body.push(Node::Unary(operator, operand)))
    }

    fn operations(&mut self, effects: &mut Effects, first: &'a Expr, rest: &'a [(&str, Expr)]) -> Attempt<NodeId> {
        let outer = (effects.within.clone(), effects.is_certain);
        let (mut left, mut previous) = (self.read(effects, first)?, first);
        for (symbol, operand) in rest {
            let operator = Binary::from_symbol(symbol).unwrap_or(Binary::Comma);
            if matches!(operator, Binary::And | Binary::Or) {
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

    fn store(&mut self, effects: &mut Effects, operator: &str, target: &'a Expr, value: &'a Expr) -> Attempt<NodeId> {
        let operator = Binary::from_symbol(operator);
        let value = self.read(effects, value)?;
        let directions =
            if operator.is_some() { &[Direction::Read, Direction::Write][..] } else { &[Direction::Write] };
        let target = self.element(effects, target, directions)?;
        Ok(effects.body.push(Node::Assign { operator, target, value }))
    }

    fn list(&mut self, effects: &mut Effects, items: &'a [Expr]) -> Attempt<NodeId> {
        let mut fragments = Vec::new();
        for item in items {
            fragments.push(effects.body.push(Node::Literal(if fragments.is_empty() { "{" } else { ", " }.into())));
            fragments.push(self.read(effects, item)?);
        }
        fragments.push(effects.body.push(Node::Literal(if items.is_empty() { "{0}" } else { "}" }.into())));
        Ok(effects.body.push(Node::Text(fragments)))
    }

    fn function_call(&mut self, effects: &mut Effects, callee: &'a Expr, arguments: &'a [Expr]) -> Attempt<NodeId> {
        let Some(name) = callee.name() else {
            return Err(Fault::refused(callee.span, "a call through a pointer cannot be modelled"));
        };
        if NEVER_RETURN.contains(&name) || name == "longjmp" {
            return Err(Fault::refused(callee.span, format!("`{name}` cannot be modelled")));
        }
        if self.is_unknown_function(name) && self.unknown_functions.insert(name) {
            let message = format!("`{name}` is taken to touch nothing but its arguments");
            self.diagnostics.push(Diagnostic::note(callee.span, message));
        }
        let mut nodes = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            nodes.push(self.argument(effects, argument, self.names.may_write_through(callee, position))?);
        }
        for &(variable, is_written) in self.names.side_effects(callee) {
            if !self.usage.is_parameter(variable, self.names) {
                self.touch_whole(effects, variable, Direction::Read, callee.span)?;
            }
            if is_written {
                self.touch_whole(effects, variable, Direction::Write, callee.span)?;
            }
        }
        let name = if self.names.builtin(callee).is_some() { name.to_lowercase() } else { name.into() };
        Ok(effects.body.push(Node::Call(name, nodes)))
    }

    fn is_unknown_function(&self, name: &str) -> bool {
        let lower = name.trim_end_matches("_FUN").to_lowercase();
        let stems = [lower.as_str(), lower.strip_suffix(['f', 'l']).unwrap_or_default()];
        !self.names.knows(name) && !stems.iter().any(|stem| PURE_FUNCTIONS.contains(stem))
    }

    /// Returns whether `expr` calls a function whose result may differ between two calls with the same arguments.
    pub(super) fn has_unknown_call(&self, expr: &Expr) -> bool {
        expr.descendants().any(|inner| match &inner.kind {
            ExprKind::Call(callee, _) => {
                callee.name().is_none_or(|name| self.is_unknown_function(name))
                    || !self.names.side_effects(callee).is_empty()
            }
            _ => false,
        })
    }

    /// Adds an argument of a call. A function that is given an array or a row may access all of it, and one that is
    /// given `&A[i][j]` may access all of the row `A[i]`.
    fn argument(&mut self, effects: &mut Effects, argument: &'a Expr, may_write: bool) -> Attempt<NodeId> {
        let (pointee, is_address) = match &argument.kind {
            ExprKind::Prefix("&", operand) => (&**operand, true),
            _ => (argument, false),
        };
        let reference = Lvalue::of(pointee, self.names);
        let Some(mut reference) = reference.filter(|reference| is_address || self.is_pointer(reference)) else {
            return self.read(effects, argument);
        };
        let node = self.reference_node(effects, pointee)?;
        let is_in_row = is_address && reference.levels.last_mut().and_then(|level| level.1.pop()).is_some();
        let was_certain = std::mem::replace(&mut effects.is_certain, false);
        for direction in [Direction::Read, Direction::Write].into_iter().take(1 + usize::from(may_write)) {
            self.touch(effects, &reference, Some(node), direction, argument.span)?;
            // It is unknown which elements of the row the function reaches through the pointer.
            effects.accesses.last_mut().into_iter().for_each(|access| access.data_dependent |= is_in_row);
        }
        effects.is_certain = was_certain;
        Ok(if is_address { effects.body.push(Node::Unary(Unary::AddressOf, node)) } else { node })
    }

    /// Adds an lvalue that is a scalar, an array element or a struct, and records an access in each of `directions`.
    fn element(&mut self, effects: &mut Effects, expr: &'a Expr, directions: &[Direction]) -> Attempt<NodeId> {
        let Some(reference) = Lvalue::of(expr, self.names) else {
            return Err(match expr.root().kind {
                ExprKind::Call(..) => {
                    Fault::refused(expr.span, format!("{} is no variable or element", self.quote(expr.span)))
                }
                _ => self.pointer_arithmetic(expr.span),
            });
        };
        if self.is_pointer(&reference) {
            let is_moved = directions.contains(&Direction::Write);
            return Err(if is_moved { self.moved_pointer(expr.span) } else { self.used_as_pointer(expr.span) });
        }
        let node = self.reference_node(effects, expr)?;
        for direction in directions {
            self.touch(effects, &reference, Some(node), *direction, expr.span)?;
        }
        Ok(node)
    }

    /// Adds the nodes of an lvalue. It records the reads in its subscripts, but no access to the lvalue itself.
    fn reference_node(&mut self, effects: &mut Effects, expr: &'a Expr) -> Attempt<NodeId> {
        let node = match &expr.kind {
            ExprKind::Index(of, subscript) => {
                Node::Index(self.reference_node(effects, of)?, self.read(effects, subscript)?)
            }
            ExprKind::Member { of, name, arrow } => {
                Node::Member { of: self.reference_node(effects, of)?, name: name.clone(), arrow: *arrow }
            }
            ExprKind::Prefix(_, of) => Node::Unary(Unary::Dereference, self.reference_node(effects, of)?),
            _ => Node::Variable(self.names.variable(expr).map(|variable| self.name_of(variable)).unwrap_or_default()),
        };
        Ok(effects.body.push(node))
    }

    /// Records a may-access to all of a variable that does not appear in the statement's text, such as a global that a
    /// called function uses.
    pub(super) fn touch_whole(
        &mut self,
        effects: &mut Effects,
        variable: Var,
        direction: Direction,
        span: Span,
    ) -> Attempt<()> {
        let was_certain = std::mem::replace(&mut effects.is_certain, false);
        self.touch(effects, &Lvalue::whole(variable), None, direction, span)?;
        effects.is_certain = was_certain;
        Ok(())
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

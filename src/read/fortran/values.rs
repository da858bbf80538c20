//! Lowers expressions. `None` stands for one that the IR cannot express.

use super::intrinsics::is_intrinsic;
use super::scope::{Entity, Lowerer};
use crate::ir::{Binary, Expr, ExprKind, IntegerType, Routine, Unary};
use crate::read::lowering::linear::{literal, minus, plus, sum};
use crate::read::lowering::{Builder, Head, Tensor, Term, index, variable};
use crate::source::Span;

impl Lowerer<'_> {
    /// Lowers a test or a bound. It is opaque unless it is a plain number.
    pub fn scalar(&mut self, term: &Term) -> Expr {
        let (before, value) = (self.builder.checkpoint(), self.value(term).and_then(Tensor::scalar));
        self.builder.unless_prelude(value, before).unwrap_or_else(|| self.unknown(term, false))
    }

    pub fn values(&mut self, terms: &[Term]) -> Option<Vec<Tensor>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    /// A bound or a subscript whose declaration is not in the text is an integer, whatever its first letter says.
    pub fn take_for_integers(&mut self, term: &Term) {
        if matches!(term.head, Head::Infix | Head::Prefix | Head::Slice) {
            term.parts.iter().for_each(|part| self.take_for_integers(part));
        } else if self.scopes.iter().any(|scope| scope.is_incomplete)
            && let Some(entity) = self
                .entity(term, 0)
                .filter(|it| it.of_type.as_ref().is_none_or(|of| of.is_unknown()) && it.dimensions.is_empty())
            && let Some(id) = entity.variable
        {
            self.builder.program.variables[id].of_type = Some(self.builder.integer_type());
        }
    }

    pub fn value(&mut self, term: &Term) -> Option<Tensor> {
        let span = term.span;
        match term.head {
            Head::Number if let Some(value) = term.text.split('_').next().and_then(|it| it.parse::<i64>().ok()) => {
                let of_type = if IntegerType::INT.holds(value.into()) { IntegerType::INT } else { IntegerType::LONG };
                Some(
                    Expr::new(ExprKind::Integer { value: value.into(), of_type, spelling: term.text.clone() }, span)
                        .into(),
                )
            }
            Head::Number | Head::Text => Some(Expr::new(ExprKind::Literal(term.text.clone()), span).into()),
            Head::Name | Head::Member => {
                let entity =
                    self.entity(term, 0).filter(|it| !it.is_unmodelled && !it.is_procedure && it.record.is_none())?;
                self.section(&entity, &vec![Term::leaf(Head::Absent, "", span); entity.dimensions.len()], span)
            }
            Head::Call => self.reference(term),
            Head::Prefix if term.text == "+" => self.value(&term.parts[0]),
            Head::Prefix => {
                let (operand, operator) =
                    (self.value(&term.parts[0])?, if term.text == "-" { Unary::Negate } else { Unary::Not });
                Some(Tensor { element: Expr::new(ExprKind::Unary(operator, operand.element.into()), span), ..operand })
            }
            Head::Infix => {
                let operands = self.values(&term.parts)?;
                self.builder.mapped(operands, |builder, operands| {
                    let operator = match term.text.as_str() {
                        sign @ ("**" | ".eqv." | ".neqv.") => return Some(builder.math(sign, operands, span)),
                        ".and." => Binary::And,
                        ".or." => Binary::Or,
                        "/=" => Binary::NotEqual,
                        sign => Binary::from_symbol(sign)?,
                    };
                    operands.into_iter().reduce(|left, right| Builder::binary(left, operator, right, span))
                })
            }
            _ => None,
        }
    }

    /// Lowers `a(…)`, which is a part of an array or a call.
    fn reference(&mut self, term: &Term) -> Option<Tensor> {
        let (name, arguments) = term.parts.split_first()?;
        let is_unseen = self.scopes.iter().any(|scope| scope.is_incomplete)
            && !is_intrinsic(&name.text)
            && !self.procedures.contains_key(&name.text);
        let is_array = match self.find(&name.path("%")?) {
            Some(entity) if entity.is_unmodelled => return None,
            Some(entity) => !entity.dimensions.is_empty(),
            None => name.head == Head::Member || is_unseen && !arguments.is_empty(),
        };
        if is_array {
            let entity = self.entity(name, arguments.len()).filter(|it| !it.is_unmodelled && it.record.is_none())?;
            arguments.iter().for_each(|subscript| self.take_for_integers(subscript));
            return self.section(&entity, arguments, term.span);
        }
        let is_own = self.procedures.contains_key(&name.text)
            || self.find(&name.text).is_some_and(|it| it.is_procedure || it.is_dummy);
        if is_intrinsic(&name.text) && !is_own {
            return self.intrinsic(name, arguments, term.span);
        }
        self.procedure_call(name, arguments, false, term.span).map(Tensor::from)
    }

    /// Returns the first and the last subscript along an axis.
    pub fn ends(&self, entity: &Entity, axis: usize, span: Span) -> Option<[Expr; 2]> {
        let (id, [first, last]) = (entity.variable?, entity.bounds.get(axis)?);
        let (name, number) = (&self.builder.program.variables[id].name, axis + 1);
        let asked = |function: &str| match entity.bounds.len() {
            1 if function == "size" => self.builder.property(id, function.into(), Some(format!("size({name})")), span),
            _ => self.builder.property(
                id,
                format!("{function}{number}"),
                Some(format!("{function}({name}, {number})")),
                span,
            ),
        };
        let first = first.as_ref().map_or_else(|| asked("lbound"), |first| first.moved_to(span));
        let last =
            last.as_ref().map_or_else(|| sum(&[(1, &first), (1, &asked("size"))], -1), |last| last.moved_to(span));
        Some([first, last])
    }

    fn section(&mut self, entity: &Entity, subscripts: &[Term], span: Span) -> Option<Tensor> {
        let (mut element, mut axes) = (variable(entity.variable?, span), Vec::new());
        if subscripts.len() != entity.dimensions.len() {
            return None;
        }
        for (axis, subscript) in subscripts.iter().enumerate() {
            if !matches!(subscript.head, Head::Slice | Head::Absent) {
                element = index(element, self.value(subscript)?.scalar()?);
                continue;
            }
            let [first, last] = self.ends(entity, axis, span)?;
            let mut part = |at: usize, usual: Expr| {
                subscript.parts.get(at).and_then(Term::given).map_or(Some(usual), |given| self.value(given)?.scalar())
            };
            let (first, last, step) = (
                part(0, first)?,
                part(1, last)?,
                literal(&part(2, Expr::number(1, span))?).filter(|it| it.abs() < 1 << 32)?,
            );
            let length = self.builder.steps_within(&plus(&minus(&last, &first), step.signum()), step)?;
            let axis = self.builder.axis(if step == 1 { first.clone() } else { Expr::number(0, span) }, Some(length));
            element = index(element, sum(&[(1, &first), (step, &axis.position())], 0));
            axes.push(axis);
        }
        Some(Tensor { element: Expr { span, ..element }, axes })
    }

    pub fn whole_array(&mut self, term: &Term) -> Option<Expr> {
        Some(variable(
            self.entity(term, 0).filter(|it| !it.dimensions.is_empty() && !it.is_unmodelled)?.variable?,
            term.span,
        ))
    }

    /// Arguments are passed by reference, and an element may stand for the rest of its array.
    pub fn procedure_call(&mut self, name: &Term, arguments: &[Term], is_subroutine: bool, span: Span) -> Option<Expr> {
        let defined =
            self.procedures.get(name.name()?).copied().filter(|_| !self.find(&name.text).is_some_and(|it| it.is_dummy));
        let passings = self.signatures.get(&name.text).filter(|_| defined.is_some()).cloned().unwrap_or_default();
        let mut passed = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let (may_be_array, may_change) =
                passings.get(position).map_or((true, true), |it| (it.is_array, it.is_changed));
            if let Some(array) = self.whole_array(argument) {
                // An elemental function of an array is an array.
                passed.push((may_be_array || is_subroutine).then_some(array)?);
                continue;
            }
            let value = self.value(argument)?.scalar().filter(|_| self.builder.prelude.is_empty())?;
            let is_fixed = |id| {
                self.is_counter(id)
                    || self.builder.program.outside.iter().flat_map(|it| it.declarations()).any(|it| it.variable == id)
            };
            passed.push(match value.variable() {
                _ if !value.is_lvalue() || argument.is_enclosed => value,
                None if may_be_array => Expr::new(ExprKind::Unary(Unary::AddressOf, value.into()), argument.span),
                id if may_change && !id.is_some_and(is_fixed) => {
                    Expr::new(ExprKind::ByReference(value.into()), argument.span)
                }
                _ => value,
            });
        }
        let written = &self.builder.code[name.span.start..name.span.end];
        // A subroutine of another file may keep state of its own, or write to a file.
        let routine = if is_subroutine {
            Routine::Stateful { state: self.builder.state, writes_arguments: true }
        } else {
            Routine::Unknown
        };
        if is_subroutine && defined.is_none() {
            self.builder.note(name.span, "is taken to touch no variable of this text but its arguments");
        }
        Some(match defined {
            Some(id) => Expr::new(ExprKind::Call(variable(id, name.span).into(), passed), span),
            None => self.builder.call(written, routine, passed, span),
        })
    }
}

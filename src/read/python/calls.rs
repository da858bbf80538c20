//! Lowers calls, with what is known of the built-in functions, `math` and NumPy.

use super::facts::{ELEMENTWISE, callee};
use super::scope::Lowerer;
use crate::ir::{Builtin, Expr, ExprKind, Math, Routine};
use crate::read::lowering::linear::{literal, plus};
use crate::read::lowering::{Head, Tensor, Term, assign, is_listed, variable};

impl Lowerer<'_> {
    pub fn call(&mut self, term: &Term) -> Option<Tensor> {
        let (name, function, span) = (callee(term)?, &term.parts[0], term.span);
        let (mut arguments, keywords): (Vec<Term>, Vec<Term>) =
            term.parts[1..].iter().cloned().partition(|it| it.head != Head::Keyword);
        let is_method = function.head == Head::Member && !self.is_imported(function);
        if is_method {
            arguments.insert(0, is_listed("sum dot transpose max min", name).then(|| function.parts[0].clone())?);
        } else if function.head == Head::Name && self.scope.locals.contains_key(name) {
            let arguments = self.passed(&arguments, &[]).filter(|_| keywords.is_empty())?;
            return Some(self.builder.call(name, Routine::Unknown, arguments, span).into());
        } else if let Some(&defined) = self.functions.get(name).filter(|_| function.head == Head::Name) {
            let arguments = self.passed(&arguments, &self.containers[name].clone()).filter(|_| keywords.is_empty())?;
            return Some(Expr::new(ExprKind::Call(variable(defined, function.span).into(), arguments), span).into());
        }
        let path = function.path(".").unwrap_or_default();
        let axis = match &keywords[..] {
            [] => None,
            [axis] if axis.text == "axis" && name == "sum" => {
                Some(usize::try_from(literal(&self.scalar(&axis.parts[0]))?).ok()?)
            }
            _ if path == "print" => None,
            _ => return None,
        };
        match (name, &arguments[..]) {
            ("len", [array]) => self.length(array, 0),
            // Python's own `sum` adds up the rows of a matrix.
            ("sum", [array]) => {
                let (array, axis) = (self.value(array)?, axis.or((path == "sum").then_some(0)));
                self.builder.summed(array, |at| axis.is_none_or(|axis| axis == at), span)
            }
            ("min" | "max", [array]) => {
                let array = self.value(array).filter(|it| it.axes.len() == 1 || path != name)?;
                let mut start = array.clone();
                (0..array.axes.len()).for_each(|_| start.fix(0, &Expr::number(0, span)));
                let builtin = if name == "min" { Builtin::Min } else { Builtin::Max };
                self.builder.reduced(
                    array,
                    |_| true,
                    start.element.moved_to(span),
                    |builder, best, element| {
                        Some(assign(None, best.clone(), builder.builtin(builtin, vec![best, element], span)?))
                    },
                )
            }
            ("min" | "max", _) if path == name => {
                let operands = self.values(&arguments)?.into_iter().map(Tensor::scalar).collect::<Option<_>>()?;
                self.builder
                    .builtin(if name == "min" { Builtin::Min } else { Builtin::Max }, operands, span)
                    .map(Tensor::from)
            }
            ("dot" | "matmul" | "outer", [_, _]) => {
                let [mut a, b] = self.values(&arguments)?.try_into().ok()?;
                if name != "outer" {
                    return self.builder.matrix_product(a, b, span);
                }
                a.axes.push(self.builder.axis(Expr::number(0, span), None));
                (a.axes.len() == 2 && b.axes.len() == 1 && !path.contains("add"))
                    .then(|| self.operation(a, "*", b, span))?
            }
            ("transpose", [array]) => {
                self.value(array).map(|it| Tensor { axes: it.axes.into_iter().rev().collect(), ..it })
            }
            ("flip", [array]) => self.value(array).filter(|it| it.axes.len() == 1).and_then(reversed),
            ("where", [_, _, _]) => {
                let operands = self.values(&arguments)?;
                self.builder
                    .mapped(operands, |_, parts| Some(Expr::new(ExprKind::Conditional(parts.try_into().ok()?), span)))
            }
            _ if is_method => None,
            _ if is_listed(ELEMENTWISE, name) => {
                let (operands, math) = (self.values(&arguments)?, if path == "abs" { Math::Abs } else { Math::Other });
                self.builder
                    .mapped(operands, |builder, parts| Some(builder.call(&path, Routine::Math(math), parts, span)))
            }
            // The rest of NumPy makes or changes arrays.
            _ if self.is_imported(function) && !path.contains("random") && function.head == Head::Member => None,
            _ => {
                let is_stateful =
                    path == "print" || path == "input" || path.contains("rand") || self.is_imported(function);
                let mut passed =
                    self.passed(&arguments, &vec![false; if path == "print" { arguments.len() } else { 0 }])?;
                for keyword in &keywords {
                    let value = keyword.parts.first().filter(|it| it.head == Head::Text)?;
                    passed.push(Expr::new(ExprKind::Literal(format!("{}={}", keyword.text, value.text)), keyword.span));
                }
                let stateful = Routine::Stateful { state: self.builder.state, writes_arguments: path != "print" };
                Some(
                    self.builder
                        .call(&path, if is_stateful { stateful } else { Routine::Unknown }, passed, span)
                        .into(),
                )
            }
        }
    }

    /// Lowers the arguments of a function that is not applied to each element. One that looks like a number here may
    /// be an array, unless `containers` says that the function takes a number in its place.
    fn passed(&mut self, arguments: &[Term], containers: &[bool]) -> Option<Vec<Expr>> {
        let mut passed = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            passed.push(
                match argument
                    .path(".")
                    .filter(|path| self.scope.facts.rank(path) > 0 && !self.scope.views.contains_key(path))
                {
                    Some(array) => variable(self.variable(&array, argument.span), argument.span),
                    None if argument.name().is_some_and(|name| self.functions.contains_key(name)) => return None,
                    None => {
                        let value = self.value(argument)?.scalar()?;
                        let is_real = self.builder.program.value_type(&value).is_none_or(|of| of.integer().is_none());
                        // Nothing suggests that an element is a row, unless the function is seen to treat it as one.
                        let is_shared = value.is_lvalue()
                            && is_real
                            && containers.get(position).copied().unwrap_or(value.variable().is_some());
                        if is_shared { Expr::new(ExprKind::ByReference(value.into()), argument.span) } else { value }
                    }
                },
            );
        }
        Some(passed)
    }
}

/// Turns the first axis round.
pub(super) fn reversed(mut tensor: Tensor) -> Option<Tensor> {
    let length = tensor.axes.first()?.length.clone()?;
    tensor.narrow(0, &plus(&length, -1), -1, length);
    Some(tensor)
}

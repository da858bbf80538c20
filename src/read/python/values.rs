//! Lowers expressions. `None` stands for one that the IR cannot express.

use super::facts::{formatted_names, is_new_axis};
use super::scope::Lowerer;
use crate::ir::{Base, Binary, Builtin, Expr, ExprKind, IntegerType, Layer, Type, Unary, VarId};
use crate::read::lowering::linear::{Linear, literal, minus, plus, sum};
use crate::read::lowering::{Builder, Head, Tensor, Term, index, is_listed, variable};
use crate::source::Span;

fn number(term: &Term) -> Expr {
    let digits = term.text.replace('_', "").to_lowercase();
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, radix)));
    let (digits, radix) = radix.unwrap_or((&digits, 10));
    let kind = i64::from_str_radix(digits, radix).map_or(ExprKind::Literal(term.text.clone()), |value| {
        let of_type = if IntegerType::INT.holds(value.into()) { IntegerType::INT } else { IntegerType::LONG };
        ExprKind::Integer { value: value.into(), of_type, spelling: term.text.clone() }
    });
    Expr::new(kind, term.span)
}

/// Works out a sum of constants, whose sign says from which end it counts.
fn folded(position: Expr) -> Expr {
    if Linear::of(&[(1, &position)]).terms.is_empty() { plus(&position, 0) } else { position }
}

impl Lowerer<'_> {
    /// Lowers a test or a bound. It is opaque unless it is a plain number.
    pub fn scalar(&mut self, term: &Term) -> Expr {
        let (before, value) = (self.builder.checkpoint(), self.value(term).and_then(Tensor::scalar));
        self.builder
            .unless_prelude(value, before)
            .unwrap_or_else(|| self.unknown(std::slice::from_ref(term), term.span))
    }

    pub fn values(&mut self, terms: &[Term]) -> Option<Vec<Tensor>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    pub fn value(&mut self, term: &Term) -> Option<Tensor> {
        let span = term.span;
        let as_written = |text: String| Some(Expr::new(ExprKind::Literal(text), span).into());
        match term.head {
            Head::Number => Some(number(term).into()),
            Head::Text if formatted_names(term).is_empty() && !term.text.contains('\n') => {
                as_written(term.text.clone())
            }
            Head::Name if is_listed("True False None", &term.text) => as_written(term.text.clone()),
            Head::Member if self.is_imported(term) && is_listed("pi e inf nan tau", &term.text) => {
                as_written(term.path(".")?)
            }
            Head::Member if term.text == "T" => {
                self.value(&term.parts[0]).map(|it| Tensor { axes: it.axes.into_iter().rev().collect(), ..it })
            }
            Head::Member if term.text == "size" && self.scope.facts.rank_of(&term.parts[0]) == 1 => {
                self.length(&term.parts[0], 0)
            }
            Head::Member if self.scope.facts.rank_of(&term.parts[0]) > 0 => None,
            Head::Name | Head::Member => self.named(&term.path(".")?, span),
            Head::Index if term.parts[0].is(Head::Member, "shape") => {
                let axis = literal(&self.scalar(term.parts.get(1)?))?;
                self.length(&term.parts[0].parts[0], axis)
            }
            Head::Index => self.subscripted(term),
            Head::Call => self.call(term),
            Head::Prefix => {
                let operand = self.value(&term.parts[0])?;
                let operator = match term.text.as_str() {
                    "+" => return Some(operand),
                    "-" => Unary::Negate,
                    "~" => Unary::Complement,
                    "not" if operand.axes.is_empty() => Unary::Not,
                    _ => return None,
                };
                Some(Tensor { element: Expr::new(ExprKind::Unary(operator, operand.element.into()), span), ..operand })
            }
            Head::Infix => {
                let [left, right] = self.values(&term.parts)?.try_into().ok()?;
                self.operation(left, &term.text, right, span)
            }
            Head::Conditional => {
                let parts = self.values(&term.parts)?.into_iter().map(Tensor::scalar).collect::<Option<Vec<_>>>()?;
                Some(Expr::new(ExprKind::Conditional(parts.try_into().ok()?), span).into())
            }
            _ => None,
        }
    }

    pub fn operation(&mut self, left: Tensor, sign: &str, right: Tensor, span: Span) -> Option<Tensor> {
        if sign == "@" {
            return self.builder.matrix_product(left, right, span);
        }
        self.note_equal_lengths(&left, &right);
        let are_numbers = left.axes.is_empty() && right.axes.is_empty();
        self.builder.mapped(vec![left, right], |builder, operands| {
            let operator = match sign {
                "//" => return builder.builtin(Builtin::FloorDivide, operands, span),
                "%" => return builder.builtin(Builtin::Modulo, operands, span),
                "/" | "**" => return Some(builder.math(sign, operands, span)),
                "and" if are_numbers => Binary::And,
                "or" if are_numbers => Binary::Or,
                _ => Binary::from_symbol(sign)?,
            };
            operands.into_iter().reduce(|left, right| Builder::binary(left, operator, right, span))
        })
    }

    /// Arrays that are combined have equal lengths, so one parameter serves for both in the rest of the block.
    pub fn note_equal_lengths(&mut self, a: &Tensor, b: &Tensor) {
        for (a, b) in a.axes.iter().rev().zip(b.axes.iter().rev()) {
            let Some((a, b)) = a.length.as_ref().zip(b.length.as_ref()) else { continue };
            if let ([(1, kept), (-1, other)], 0) =
                (&Linear::of(&[(1, a), (-1, b)]).terms[..], Linear::of(&[(1, a), (-1, b)]).constant)
                && [kept, other]
                    .iter()
                    .all(|it| matches!(it.kind, ExprKind::Length(..)) && it.variables().all(|id| self.is_steady(id)))
            {
                self.scope.equal_lengths.push((other.clone(), kept.clone()));
            }
        }
    }

    /// Returns whether a variable gets at most one value in this scope, and that outside all loops.
    pub fn is_steady(&self, id: VarId) -> bool {
        let name = &self.builder.program.variables[id].name;
        let bindings = self.scope.facts.bindings.get(name).map_or(&[][..], Vec::as_slice);
        let is_in_loop = |span: &Span| self.scope.loops.first().is_some_and(|outer| outer.to(*span) == *outer);
        bindings.len() + usize::from(self.scope.parameters.contains(name)) <= 1 && !bindings.iter().any(is_in_loop)
    }

    /// Returns the length of an array along an axis.
    fn extent(&self, array: VarId, axis: usize, span: Span) -> Expr {
        let name = &self.builder.program.variables[array].name;
        let spelling = match axis == 0 || self.builder.program.notation.nested_lists.contains(name) {
            true => format!("len({name}{})", "[0]".repeat(axis)),
            false => format!("{name}.shape[{axis}]"),
        };
        let property = if self.rank(array) == 1 { "len".into() } else { format!("len{axis}") };
        let own = self.builder.property(array, property, Some(spelling), span);
        self.scope
            .equal_lengths
            .iter()
            .fold(own, |length, (known, other)| if known.is_same_as(&length) { other.moved_to(span) } else { length })
    }

    pub fn length(&mut self, array: &Term, axis: i128) -> Option<Tensor> {
        // The rows of a list may differ in length, which is then data.
        let is_list =
            |path: String| self.scope.facts.nested.contains(&path) && !self.scope.facts.with_commas.contains(&path);
        if array.head == Head::Index
            && array.parts[0].path(".").is_some_and(is_list)
            && !array.parts.get(1)?.is(Head::Number, "0")
        {
            let row = self.value(&array.parts[0]).filter(|it| it.axes.len() == 2)?.element.root().clone();
            let row = index(row, self.value(&array.parts[1])?.scalar()?);
            let length = self.builder.math("len", vec![row], array.span);
            // Its type says that it changes nothing in the row.
            let row_type = Type { layers: vec![Layer::Pointer], constant: true, ..self.builder.integer_type() };
            let of_type = Type { layers: vec![Layer::Function([row_type].into())], ..self.builder.integer_type() };
            self.builder.program.variables[length.variables().next()?].of_type = Some(of_type);
            return Some(length.into());
        }
        let axes = self.value(array)?.axes;
        let axis = usize::try_from(if axis < 0 { axis + axes.len() as i128 } else { axis }).ok()?;
        Some(axes.get(axis)?.length.clone()?.into())
    }

    pub fn named(&mut self, path: &str, span: Span) -> Option<Tensor> {
        if let Some(view) = self.scope.views.get(path) {
            return Some(Tensor { element: view.element.moved_to(span), axes: view.axes.clone() });
        }
        let id = self.variable(path, span);
        // The attributes of whichever object a name stands for at the moment are not one variable.
        let is_rebound = |owner: &str| {
            self.scope.facts.bindings.get(owner).is_some_and(|spans| {
                spans.len() > 1 || self.scope.loops.first().is_some_and(|outer| outer.to(spans[0]) == *outer)
            })
        };
        if matches!(self.builder.program.type_of(id)?.base, Base::Object)
            || path.match_indices('.').any(|(at, _)| is_rebound(&path[..at]))
        {
            return None;
        }
        let ranges = (0..self.rank(id)).map(|axis| (Expr::number(0, span), self.extent(id, axis, span))).collect();
        Some(self.builder.whole(variable(id, span), ranges))
    }

    fn subscripted(&mut self, term: &Term) -> Option<Tensor> {
        let (mut tensor, mut axis) = (self.value(&term.parts[0])?, 0);
        for subscript in &term.parts[1..] {
            if is_new_axis(subscript) {
                tensor.axes.insert(axis, self.builder.axis(Expr::number(0, subscript.span), None));
                axis += 1;
                continue;
            }
            let length = tensor.axes.get(axis)?.length.clone()?;
            if subscript.head == Head::Slice {
                let (start, step, length) = self.slice(subscript, &length)?;
                tensor.narrow(axis, &start, step, length);
                axis += 1;
                continue;
            }
            let position =
                self.value(subscript)?.scalar().map(folded).filter(|it| !matches!(it.kind, ExprKind::Literal(_)))?;
            let is_from_end = literal(&position).is_some_and(|it| it < 0);
            tensor.fix(axis, &if is_from_end { sum(&[(1, &position), (1, &length)], 0) } else { position });
        }
        tensor.element.span = term.span;
        Some(tensor)
    }

    /// Returns the first position, the step and the length of a slice of an axis.
    fn slice(&mut self, slice: &Term, length: &Expr) -> Option<(Expr, i128, Expr)> {
        let mut parts = Vec::new();
        for part in &slice.parts {
            parts.push(match part.given().filter(|it| !it.is(Head::Name, "None")) {
                Some(given) => Some(folded(self.value(given)?.scalar()?)),
                None => None,
            });
        }
        let step = parts[2].as_ref().map_or(Some(1), literal).filter(|step| step.abs() < 1 << 32)?;
        let zero = Expr::number(0, slice.span);
        let ends = if step > 0 { [zero, length.clone()] } else { [plus(length, -1), plus(&zero, -1)] };
        let position = |part: &Option<Expr>, end: &Expr| match part {
            Some(given) if literal(given).is_some_and(|it| it < 0) => Some(sum(&[(1, given), (1, length)], 0)),
            // `-k` counts from the end unless `k` is 0.
            Some(given)
                if literal(given).is_none() && Linear::of(&[(1, given)]).terms.iter().all(|term| term.0 < 0) =>
            {
                None
            }
            given => Some(given.as_ref().unwrap_or(end).clone()),
        };
        let (start, mut stop) = (position(&parts[0], &ends[0])?, position(&parts[1], &ends[1])?);
        // A window such as `a[i:i + 4]` is often meant to be cut off at the end of the array.
        let moves_along = start
            .variables()
            .any(|id| self.scope.counters.contains(&self.builder.program.variables[id].name) && stop.mentions(id));
        if step > 0 && moves_along && parts[1].is_some() {
            stop = self.builder.builtin(Builtin::Min, vec![stop, length.clone()], slice.span)?;
        }
        let length = self.builder.steps_within(&minus(&stop, &start), step)?;
        Some((start, step, length))
    }
}

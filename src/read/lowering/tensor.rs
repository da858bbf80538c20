//! Turns operations on whole arrays into loops.
//!
//! An array value is the formula of one element, with a placeholder for its position along each axis. The slice `A[2:n]` is
//! the element `A[2 + p]` for `p` from 0 to `n - 3`. An operation on two values first gives them the same placeholders, and an
//! assignment replaces those by the counters of new loops:
//!
//! ```text
//! B[1:n-1] = A[:n-2] + A[2:n]        for e in range(1, n - 1): B[e] = A[e - 1] + A[e + 1]
//! ```
//!
//! The whole right side is read before anything is written. So if it reads elements that other iterations write, one nest
//! computes it into a temporary array and a second copies that.

use super::builder::{Builder, Count, assign, block, index, real, subscripts, variable};
use super::linear::{Linear, literal, minus, plus, sum};
use crate::ir::{Binary, Builtin, Expr, ExprKind, Layer, Stmt, Storage, Type, VarId};
use crate::language::Language;
use crate::source::Span;

#[derive(Clone)]
pub(crate) struct Axis {
    placeholder: VarId,
    /// The variable after which its loops are named.
    counter: Option<VarId>,
    /// The value from which a loop along the axis should count, so that its counter is the subscript.
    pub first: Expr,
    /// `None` for an axis that takes the length of the other operand's.
    pub length: Option<Expr>,
}

/// A number is a tensor without axes. The axes are in the order of the subscripts.
#[derive(Clone)]
pub(crate) struct Tensor {
    pub element: Expr,
    pub axes: Vec<Axis>,
}

fn substituted(expr: &Expr, placeholder: VarId, value: &Expr) -> Expr {
    let replaced = |part: &Expr| substituted(part, placeholder, value);
    match &expr.kind {
        ExprKind::Variable(id) if *id == placeholder => value.clone(),
        ExprKind::Index(of, subscript) if subscript.mentions(placeholder) => {
            Expr { span: expr.span, ..index(replaced(of), plus(&replaced(subscript), 0)) }
        }
        _ => expr.map_operands(&mut |part| replaced(part)),
    }
}

impl From<Expr> for Tensor {
    fn from(element: Expr) -> Tensor {
        Tensor { element, axes: Vec::new() }
    }
}

impl Axis {
    pub fn position(&self) -> Expr {
        variable(self.placeholder, self.first.span)
    }
}

impl Tensor {
    pub fn scalar(self) -> Option<Expr> {
        self.axes.is_empty().then_some(self.element)
    }

    /// Removes an axis by fixing the position along it, which counts from 0.
    pub fn fix(&mut self, axis: usize, position: &Expr) {
        self.element = substituted(&self.element, self.axes.remove(axis).placeholder, position);
    }

    /// Keeps `length` positions of an axis, from `start` on in steps of `step`.
    pub fn narrow(&mut self, axis: usize, start: &Expr, step: i128, length: Expr) {
        let old = &mut self.axes[axis];
        self.element = substituted(&self.element, old.placeholder, &sum(&[(1, start), (step, &old.position())], 0));
        old.first = if step == 1 { sum(&[(1, &old.first), (1, start)], 0) } else { Expr::number(0, start.span) };
        old.length = Some(length);
    }

    /// Lines the last axes of the operands up, as NumPy does. Returns their elements and the axes of the result.
    pub fn aligned(operands: Vec<Tensor>, builder: &mut Builder) -> (Vec<Expr>, Vec<Axis>) {
        let (mut axes, mut elements) = (Vec::<Axis>::new(), Vec::new());
        for Tensor { mut element, axes: own } in operands {
            let is_single = |axis: &Axis| axis.length.as_ref().is_none_or(|length| literal(length) == Some(1));
            for (back, axis) in own.into_iter().rev().enumerate() {
                // Two operands may be one view, so the result gets placeholders of its own.
                if back == axes.len() {
                    axes.push(Axis { counter: axis.counter, ..builder.axis(axis.first.clone(), axis.length.clone()) });
                } else if axes[back].length.is_none() || is_single(&axes[back]) && !is_single(&axis) {
                    (axes[back].first, axes[back].length) = (axis.first.clone(), axis.length.clone());
                }
                let position = if is_single(&axis) { Expr::number(0, element.span) } else { axes[back].position() };
                element = substituted(&element, axis.placeholder, &position);
            }
            elements.push(element);
        }
        axes.reverse();
        (elements, axes)
    }
}

impl Builder<'_> {
    pub fn axis(&mut self, first: Expr, length: Option<Expr>) -> Axis {
        let placeholder = self.declare("", self.integer_type(), Storage::Local, first.span);
        self.placeholders.insert(placeholder);
        Axis { placeholder, counter: None, first, length }
    }

    /// Returns all of an array, given the first subscript and the length along each axis.
    pub fn whole(&mut self, array: Expr, ranges: Vec<(Expr, Expr)>) -> Tensor {
        let axes = Vec::from_iter(ranges.into_iter().map(|(first, length)| self.axis(first, Some(length))));
        let subscripts = axes.iter().map(|axis| sum(&[(1, &axis.first), (1, &axis.position())], 0));
        Tensor { element: Expr { span: array.span, ..subscripts.fold(array.clone(), index) }, axes }
    }

    /// Returns how many steps of `step` begin within `distance`.
    pub fn steps_within(&mut self, distance: &Expr, step: i128) -> Option<Expr> {
        let (dividend, divisor) =
            (sum(&[(step.signum(), distance)], step.abs() - 1), Expr::number(step.abs(), distance.span));
        match (step.abs(), literal(&dividend), self.language()) {
            (0, ..) => None,
            (1, ..) => Some(dividend),
            (step, Some(dividend), _) => Some(Expr::number(dividend.max(0) / step, distance.span)),
            (_, _, Language::Fortran) => Some(Expr::binary(dividend, Binary::Divide, divisor)),
            _ => self.builtin(Builtin::FloorDivide, vec![dividend, divisor], distance.span),
        }
    }

    /// Makes the index of a `FORALL` the last axis of all these values. Its loop keeps the name of the index.
    pub fn spread(&mut self, values: &mut [Tensor], count: &Count, step: i128, length: Expr) {
        let first = if step == 1 { count.first.clone() } else { Expr::number(0, count.header) };
        let axis = Axis { counter: (step == 1).then_some(count.counter), ..self.axis(first, Some(length)) };
        let subscript = sum(&[(1, &count.first), (step, &axis.position())], 0);
        for value in values {
            value.element = substituted(&value.element, count.counter, &subscript);
            value.axes.push(axis.clone());
        }
    }

    /// Applies a function of numbers to each element.
    pub fn mapped(
        &mut self,
        operands: Vec<Tensor>,
        apply: impl FnOnce(&mut Self, Vec<Expr>) -> Option<Expr>,
    ) -> Option<Tensor> {
        let (elements, axes) = Tensor::aligned(operands, self);
        Some(Tensor { element: apply(self, elements)?, axes })
    }

    /// Returns the type of the elements: that of the formula, or else that of the first array in it.
    pub fn element_type(&self, element: &Expr) -> Type {
        let of = |part: &Expr| self.program.value_type(part).filter(|of| of.layers.is_empty() && !of.is_unknown());
        let mut arrays = element.descendants().filter(|part| part.is_lvalue());
        let own = of(element).filter(|_| self.language() != Language::Fortran);
        let widest = || arrays.by_ref().filter_map(of).max_by_key(|of| (of.integer().is_none(), of.element_size()));
        own.or_else(widest).unwrap_or_else(|| real(8, "double precision"))
    }

    /// Makes the loops along `axes`, the first outermost, around an assignment that happens where `mask` holds.
    fn nest(&mut self, axes: &[Axis], mut assignment: Expr, mut mask: Option<Expr>, [span, mark]: [Span; 2]) -> Stmt {
        let mut counts = Vec::new();
        for (depth, axis) in axes.iter().enumerate() {
            let counter = match axis.counter.map(|id| self.program.variables[id].name.clone()) {
                Some(name) => self.declare(&name, self.integer_type(), Storage::Local, mark),
                None => self.made_up("e", depth, self.integer_type(), mark),
            };
            let position = minus(&variable(counter, mark), &axis.first);
            assignment = substituted(&assignment, axis.placeholder, &position);
            mask = mask.map(|mask| substituted(&mask, axis.placeholder, &position));
            let (length, step) = (axis.length.clone().unwrap_or(Expr::number(1, mark)), Expr::number(1, mark));
            let bound = sum(&[(1, &axis.first), (1, &length)], -i128::from(self.language() == Language::Fortran));
            counts.push(Count { counter, is_declared: true, first: axis.first.clone(), bound, step, header: mark });
        }
        let mut body = self.printed_statement(span, assignment);
        if let Some(mask) = mask {
            body = Builder::choice(self.printed_quote(mask, mark), body, span);
        }
        counts.into_iter().rev().fold(body, |body, count| Stmt { span: mark, ..self.counted(count, body) })
    }

    /// Returns the axes in the order in which loops walk through memory.
    fn outermost_first(&self, axes: &[Axis]) -> Vec<Axis> {
        if self.language() == Language::Fortran { axes.iter().rev().cloned().collect() } else { axes.to_vec() }
    }

    fn temporary_along(&mut self, axes: &[Axis], of_type: Type, span: Span) -> Expr {
        let array = self.temporary(Type { layers: vec![Layer::Array(None); axes.len()], ..of_type }, span);
        axes.iter().map(|axis| sum(&[(1, &axis.first), (1, &axis.position())], 0)).fold(variable(array, span), index)
    }

    /// Evaluates a value in the prelude, and returns the temporary that holds it.
    pub fn stored(&mut self, Tensor { element, axes }: Tensor, of_type: Type, spans: [Span; 2]) -> Tensor {
        let copy = self.temporary_along(&axes, of_type, spans[1]);
        let nest = self.nest(&self.outermost_first(&axes), assign(None, copy.clone(), element), None, spans);
        self.prelude.push(nest);
        Tensor { element: copy, axes }
    }

    /// Combines the elements along the axes that `is_reduced` picks, in the prelude. `combine` makes the assignment that adds an
    /// element to the result, which begins as `start`.
    pub fn reduced(
        &mut self,
        value: Tensor,
        is_reduced: impl Fn(usize) -> bool,
        start: Expr,
        combine: impl FnOnce(&mut Self, Expr, Expr) -> Option<Expr>,
    ) -> Option<Tensor> {
        let along = |wanted: bool| {
            Vec::from_iter(
                (0..value.axes.len()).filter(|at| is_reduced(*at) == wanted).map(|at| value.axes[at].clone()),
            )
        };
        let (axes, span) = (along(false), start.span);
        if axes.len() == value.axes.len() || self.has_effects(&value.element) {
            return None;
        }
        let element = self.temporary_along(&axes, self.element_type(&value.element), span);
        let first = self.nest(&self.outermost_first(&axes), assign(None, element.clone(), start), None, [span; 2]);
        let loops = [self.outermost_first(&axes), self.outermost_first(&along(true))].concat();
        let step = combine(self, element.clone(), value.element.clone())?;
        let second = self.nest(&loops, step, None, [span; 2]);
        self.prelude.extend([first, second]);
        Some(Tensor { element, axes })
    }

    pub fn summed(&mut self, value: Tensor, is_reduced: impl Fn(usize) -> bool, span: Span) -> Option<Tensor> {
        let add = |_: &mut Self, total, element| Some(assign(Some(Binary::Add), total, element));
        let total = self.reduced(value, is_reduced, Expr::number(0, span), add)?;
        self.note(span, "is modelled as a loop that adds in order; the library's order may round differently");
        Some(total)
    }

    /// Returns the product of two matrices or vectors.
    pub fn matrix_product(&mut self, mut a: Tensor, mut b: Tensor, span: Span) -> Option<Tensor> {
        let (rows, columns) =
            (a.axes.len().checked_sub(1).filter(|it| *it < 2)?, b.axes.len().checked_sub(1).filter(|it| *it < 2)?);
        if columns == 1 {
            a.axes.push(self.axis(Expr::number(0, span), None));
        }
        if rows == 1 {
            b.axes.insert(0, self.axis(Expr::number(0, span), None));
        }
        let (elements, axes) = Tensor::aligned(vec![a, b], self);
        let element = elements.into_iter().reduce(|a, b| Expr::binary(a, Binary::Multiply, b))?;
        self.summed(Tensor { element, axes }, |axis| axis == rows, span)
    }

    /// Returns whether no two positions make `written` and `read` the same element. Placeholders are never negative.
    fn are_apart(&self, written: &Expr, read: &Expr) -> bool {
        let split = |subscript: &Expr| {
            let moving = Linear::of(&[(1, subscript)])
                .terms
                .into_iter()
                .filter(|it| it.1.variable().is_some_and(|id| self.placeholders.contains(&id)));
            let moving = Vec::from_iter(moving);
            let parts =
                Vec::from_iter([(1, subscript)].into_iter().chain(moving.iter().map(|(factor, term)| (-factor, term))));
            (sum(&parts, 0), Vec::from_iter(moving.iter().map(|term| term.0)))
        };
        subscripts(written).into_iter().zip(subscripts(read)).any(|(a, b)| {
            let ((a, up), (b, down)) = (split(a), split(b));
            let is_fixed = !a.variables().any(|id| self.placeholders.contains(&id));
            let gap = literal(&minus(&a, &b)).filter(|gap| *gap != 0 && is_fixed);
            gap.is_some_and(|gap| {
                up.iter().all(|it| (*it > 0) == (gap > 0)) && down.iter().all(|it| (*it < 0) == (gap > 0))
            })
        })
    }

    /// Returns whether `value` may read what the assignment to `target` writes at another position.
    fn reads_ahead(&self, target: &Expr, value: &Expr) -> bool {
        let is_shared = |part: &Expr| {
            let of_type = part.root().variable().and_then(|id| self.program.type_of(id));
            of_type.is_some_and(|of| matches!(of.layers.first(), Some(Layer::Pointer)))
        };
        match &value.kind {
            ExprKind::Index(..) => {
                let clashes = match value.root().is_same_as(target.root()) {
                    true => !value.is_same_as(target) && !self.are_apart(target, value),
                    false => is_shared(value) || is_shared(target),
                };
                clashes || subscripts(value).into_iter().any(|subscript| self.reads_ahead(target, subscript))
            }
            ExprKind::Length(..) => false,
            other => other.operands().into_iter().any(|operand| self.reads_ahead(target, operand)),
        }
    }

    /// Lowers `target = value` or `target += value` at `spans[0]`, where `mask` holds. Its loops stand at `spans[1]`.
    pub fn assigned(
        &mut self,
        target: Tensor,
        operator: Option<Binary>,
        value: Tensor,
        mask: Option<Tensor>,
        spans: [Span; 2],
    ) -> Option<Stmt> {
        let (rank, has_mask) = (target.axes.len(), mask.is_some());
        let (elements, axes) = Tensor::aligned([target, value].into_iter().chain(mask).collect(), self);
        let mut elements = elements.into_iter();
        let (target, mut value, mut mask) = (elements.next()?, elements.next()?, elements.next());
        let is_scattered = subscripts(&target).iter().flat_map(|it| it.descendants()).any(|part| {
            matches!(part.kind, ExprKind::Index(..))
                && (part.root().is_same_as(target.root()) || part.variables().any(|id| self.placeholders.contains(&id)))
        });
        if axes.len() > rank
            || !target.is_lvalue()
            || rank > 0 && (is_scattered || [&target, &value].into_iter().chain(&mask).any(|it| self.has_effects(it)))
        {
            return None;
        }
        if rank > 0 && mask.as_ref().is_some_and(|mask| self.reads_ahead(&target, mask)) {
            let logical = Type { spelling: "logical".into(), ..self.integer_type() };
            mask = mask.map(|element| self.stored(Tensor { element, axes: axes.clone() }, logical, spans).element);
        }
        if rank > 0 && self.reads_ahead(&target, &value) {
            let along =
                if value.variables().any(|id| self.placeholders.contains(&id)) || has_mask { &axes[..] } else { &[] };
            let copy = self.temporary_along(along, self.element_type(&target), spans[1]);
            let nest = self.nest(&self.outermost_first(along), assign(None, copy.clone(), value), mask.clone(), spans);
            self.prelude.push(nest);
            value = copy;
        }
        Some(self.nest(&self.outermost_first(&axes), assign(operator, target, value), mask, spans))
    }

    /// Lowers assignments that all take their values from before the first of them.
    pub fn at_once(&mut self, mut pairs: Vec<(Expr, Expr)>, span: Span) -> Stmt {
        for later in 1..pairs.len() {
            let is_changed = |id: VarId| pairs[..later].iter().any(|(target, _)| target.root().variable() == Some(id));
            let is_shared = |id: VarId| {
                self.program.type_of(id).is_some_and(|of| matches!(of.layers.first(), Some(Layer::Pointer)))
            };
            let (target, value) = &pairs[later];
            let is_entangled = pairs.iter().flat_map(|(a, b)| a.variables().chain(b.variables())).any(is_shared);
            if value.variables().any(is_changed) || is_entangled || self.has_effects(value) {
                let of_type = self.element_type(target);
                pairs[later].1 = self.kept(value.clone(), of_type);
            }
        }
        let last = pairs.into_iter().map(|(target, value)| self.printed_statement(span, assign(None, target, value)));
        let last = Vec::from_iter(last);
        if last.is_empty() { block(last, span) } else { self.with_prelude(last, span) }
    }
}

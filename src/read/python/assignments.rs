//! Lowers assignments. One to a subscript stores elements, and one to a name binds the name and copies nothing.

use super::facts::{ELEMENTWISE, callee};
use super::scope::Lowerer;
use super::syntax::Statement;
use crate::ir::{Binary, Expr, ExprKind, Layer, Stmt, Storage, Type, VarId};
use crate::read::lowering::linear::literal;
use crate::read::lowering::{Head, Tensor, Term, assign, block, is_listed, one_line, opaque, real, variable};
use crate::source::Span;

/// Returns whether the value is certainly an array of its own, and no view of another.
fn is_fresh(value: &Term) -> bool {
    let makes_array = |name: &str| {
        name.ends_with("_like")
            || is_listed("zeros ones empty full deepcopy dot outer matmul where sum", name)
            || is_listed(ELEMENTWISE, name)
    };
    matches!(value.head, Head::Infix | Head::Prefix)
        && !is_listed("and or", &value.text)
        && value.parts.iter().all(|it| it.head != Head::List)
        || callee(value).is_some_and(makes_array)
}

impl Lowerer<'_> {
    pub fn assignment(&mut self, statement: &Statement) -> Stmt {
        let (notes, assumed) = (self.builder.diagnostics.len(), self.builder.program.assumed.len());
        let lowered = match &statement.terms[..] {
            [target, value] if statement.word != "=" || target.head != Head::Tuple => {
                self.single(statement, target, value)
            }
            [target, value] if value.head == Head::Tuple && value.parts.len() == target.parts.len() => {
                self.several(&target.parts, &value.parts, statement.span)
            }
            [targets @ .., value] if targets.iter().all(|it| it.head != Head::Tuple) && value.head == Head::Number => {
                self.several(targets, &vec![value.clone(); targets.len()], statement.span)
            }
            _ => None,
        };
        lowered.unwrap_or_else(|| {
            self.builder.prelude.clear();
            self.builder.diagnostics.truncate(notes);
            self.builder.program.assumed.truncate(assumed);
            self.unknown_assignment(statement)
        })
    }

    /// Lowers a statement of which only its targets and the names in it are known.
    pub fn unknown_assignment(&mut self, statement: &Statement) -> Stmt {
        let (span, value) = (statement.header, statement.terms.last().filter(|_| statement.word == "="));
        let mut unknown = self.unknown(value.map_or(&statement.terms, std::slice::from_ref), span);
        // A copy of a list shares its rows, so only a copy of a vector or of one of NumPy's arrays is fresh.
        let is_copy = |value: &Term| {
            let has_rows = |name: &Term| {
                self.scope.facts.rank(&name.text) > 1 && !self.scope.facts.with_commas.contains(&name.text)
            };
            matches!(callee(value), Some("copy" | "list" | "array")) && !value.descendants().any(has_rows)
        };
        let is_size = |value: &Term| value.is(Head::Member, "shape");
        if value.is_some_and(|value| {
            is_fresh(value)
                || is_copy(value)
                || is_size(value)
                || value.descendants().all(|it| self.scope.facts.rank(&it.text) == 0)
        }) {
            // The result of a test points nowhere, so the operands are read but not shared.
            unknown = opaque(vec![Expr::binary(unknown, Binary::NotEqual, Expr::number(0, span))], span);
        }
        let mut effects = Vec::new();
        for target in statement.targets() {
            effects.push(match target.path(".") {
                Some(path) => assign(None, variable(self.variable(&path, target.span), target.span), unknown.clone()),
                None => self.unknown(std::slice::from_ref(target), span),
            });
        }
        if let ([target, shape], true) = (&statement.terms[..], value.is_some_and(is_size)) {
            for (axis, name) in target.parts.iter().enumerate() {
                let length = self.length(&shape.parts[0], axis as i128);
                self.name_length(name, length);
            }
        }
        self.builder.statement(span, opaque(effects.into_iter().chain([unknown]).collect(), span))
    }

    /// After `n = len(a)` the parameter is `n`, and it stands for that length wherever one is needed.
    fn name_length(&mut self, name: &Term, length: Option<Tensor>) -> Option<()> {
        let (id, length) = (self.variable(name.name()?, name.span), length?.scalar()?);
        let is_fixed =
            self.scope.depth == 0 && self.is_steady(id) && length.variables().all(|array| self.is_steady(array));
        (is_fixed && matches!(length.kind, ExprKind::Length(..)))
            .then(|| self.scope.equal_lengths.push((length, variable(id, name.span))))
    }

    fn several(&mut self, targets: &[Term], values: &[Term], span: Span) -> Option<Stmt> {
        let mut pairs = Vec::new();
        for (target, value) in targets.iter().zip(values) {
            pairs.push((self.value(target)?.scalar().filter(Expr::is_lvalue)?, self.value(value)?.scalar()?));
        }
        if pairs.iter().all(|(_, value)| matches!(value.kind, ExprKind::Length(..))) && self.scope.depth == 0 {
            for (name, (_, length)) in targets.iter().zip(pairs) {
                self.name_length(name, Some(length.into()));
            }
            return None;
        }
        Some(self.builder.at_once(pairs, span))
    }

    fn single(&mut self, statement: &Statement, target: &Term, value: &Term) -> Option<Stmt> {
        let (span, sign) = (statement.span, statement.word.trim_end_matches('='));
        let (place, mut result) = (self.value(target)?, self.value(value)?);
        let is_list =
            |path: String| self.scope.facts.nested.contains(&path) && !self.scope.facts.with_commas.contains(&path);
        let binds_name = sign.is_empty() && target.head != Head::Index;
        if place.axes.is_empty() && result.axes.is_empty() && self.builder.prelude.is_empty() {
            if binds_name && self.name_length(target, Some(result.clone())).is_some() {
                return None;
            } else if let Some(id) =
                place.element.variable().filter(|id| binds_name && self.scope.depth == 0 && self.is_steady(*id))
                && literal(&result.element).is_some()
            {
                return Some(self.builder.declaration(
                    id,
                    Some(result.element),
                    one_line(self.builder.code, span),
                    span,
                ));
            } else if let Some(operator) = Binary::from_symbol(sign)
                .filter(|_| sign != "/" && sign != "%")
                .map(Some)
                .or(sign.is_empty().then_some(None))
            {
                return place
                    .element
                    .is_lvalue()
                    .then(|| self.builder.statement(span, assign(operator, place.element, result.element)));
            }
        } else if !place.axes.is_empty()
            && target.descendants().any(|it| it.path(".").is_some_and(is_list))
            && !target.parts.last().is_some_and(|it| it.head == Head::Slice)
        {
            // A row of a list is bound, not copied.
            return None;
        } else if binds_name && !place.axes.is_empty() && (!is_fresh(value) || place.axes.len() != result.axes.len()) {
            return None;
        }
        if !place.axes.is_empty() {
            self.assume_numbers(&result.element, span);
        }
        if binds_name && !place.axes.is_empty() {
            let binding = self.unknown_binding(target, value)?;
            let loops = self.filled(place, result, [span, value.span])?;
            self.builder.prelude.insert(0, binding);
            return Some(self.builder.with_prelude(vec![loops], span));
        }
        let operator = Binary::from_symbol(sign).filter(|_| sign != "/" && sign != "%");
        if operator.is_none() && !sign.is_empty() {
            result = self
                .operation(place.clone(), sign, result, span)
                .filter(|_| !self.builder.has_effects(&place.element))?;
        }
        self.note_equal_lengths(&place, &result);
        let mark = if self.builder.prelude.is_empty() && place.axes.is_empty() {
            span
        } else {
            Span::new(target.span.end, value.span.start)
        };
        let loops = self.builder.assigned(place, operator, result, None, [span, mark])?;
        Some(self.builder.with_prelude(vec![loops], span))
    }

    fn unknown_binding(&mut self, target: &Term, value: &Term) -> Option<Stmt> {
        let name = variable(self.variable(&target.path(".")?, target.span), target.span);
        let binding = assign(None, name, opaque(Vec::new(), target.span.to(value.span)));
        Some(self.builder.printed_statement(target.span, binding))
    }

    /// Stores a value in a new array, which takes its lengths from the value.
    fn filled(&mut self, mut place: Tensor, value: Tensor, spans: [Span; 2]) -> Option<Stmt> {
        place.axes.iter_mut().zip(&value.axes).for_each(|(own, other)| own.length = other.length.clone());
        self.builder.assigned(place, None, value, None, spans)
    }

    /// Nothing says whether a name from outside that has no subscripts is a number or an array.
    fn assume_numbers(&mut self, element: &Expr, span: Span) {
        for (id, at) in element.descendants().filter_map(|part| Some((part.variable()?, part.span))) {
            let known = &self.builder.program.variables[id];
            let is_real = known.of_type.as_ref().is_some_and(|of| of.layers.is_empty() && of.integer().is_none());
            if is_real && known.storage != Storage::Local && !self.scope.facts.bindings.contains_key(&known.name) {
                self.builder.program.assumed.push((span, format!("getattr({}, \"ndim\", 0) == 0", known.name)));
                self.builder.note(at, "has no subscripts anywhere, and is taken for a number");
            }
        }
    }

    /// Returns whether the value that `name` gets just before `rest` is used only there, and is the only one that is.
    fn is_confined(&self, name: &Term, rest: Span) -> bool {
        let (facts, holds) = (&self.scope.facts, |outer: Span, inner: &Span| outer.to(*inner) == outer);
        let [bindings, reaches, mentions] = [&facts.bindings, &facts.reaches, &facts.mentions]
            .map(|spans| spans.get(&name.text).map_or(&[][..], Vec::as_slice));
        let has_other_value =
            |use_: &Span| reaches.iter().any(|reach| holds(*reach, use_) && !holds(*reach, &name.span));
        let is_bound_anew = |use_: &Span| bindings.contains(use_) && reaches.len() == bindings.len();
        name.head == Head::Name
            && self.scope.locals.contains_key(&name.text) == self.scope.is_function
            && !bindings.iter().any(|binding| holds(rest, binding))
            && mentions.iter().all(|use_| holds(rest, use_) || is_bound_anew(use_) || has_other_value(use_))
    }

    /// Returns whether no variable of a view gets another value within `rest`.
    pub fn stays_put(&self, view: &Tensor, rest: Span) -> bool {
        let is_bound = |id: VarId| {
            self.scope
                .facts
                .bindings
                .get(&self.builder.program.variables[id].name)
                .is_some_and(|spans| spans.iter().any(|it| rest.to(*it) == rest))
        };
        let parts = || [&view.element].into_iter().chain(view.axes.iter().flat_map(|axis| &axis.length));
        let is_other_array = |part: &Expr| {
            matches!(part.kind, ExprKind::Index(..)) && part.root().variable() != view.element.root().variable()
        };
        !parts().flat_map(Expr::variables).any(is_bound) && !parts().flat_map(Expr::descendants).any(is_other_array)
    }

    /// If the statement gives a name to an array that only `rest` uses, lowers both. A view is substituted for its name, and a new
    /// array within a loop is a variable of that loop.
    pub fn binding(&mut self, statement: &Statement, rest: &[Statement]) -> Option<Vec<Stmt>> {
        let ([name, value], span) = (&statement.terms[..], statement.span) else { return None };
        let after = rest.first()?.span.to(rest.last()?.span);
        let is_in_loop = !self.scope.loops.is_empty();
        if statement.word != "="
            || self.scope.facts.rank(&name.text) == 0
            || !self.is_confined(name, after)
            || is_fresh(value) && !is_in_loop
        {
            return None;
        }
        let layers = vec![Layer::Array(None); self.scope.facts.rank(&name.text)];
        let id = self.builder.declare(&name.text, Type { layers, ..real(8, "float") }, Storage::Local, name.span);
        let notes = self.builder.diagnostics.len();
        // A slice of a list is a copy, and one of NumPy's arrays a view.
        let is_list =
            |it: &Term| self.scope.facts.nested.contains(&it.text) && !self.scope.facts.with_commas.contains(&it.text);
        let is_copy = value.descendants().any(is_list) && value.descendants().any(|it| it.head == Head::Slice);
        let copied = value
            .parts
            .first()
            .filter(|it| it.is(Head::Member, "copy") && value.parts.len() == 1 && is_in_loop)
            .map(|method| &method.parts[0]);
        let is_copy = is_copy || copied.is_some_and(|it| it.descendants().any(is_list) && self.rank(id) > 1);
        let result = self.value(copied.unwrap_or(value)).filter(|it| {
            it.axes.len() == self.rank(id)
                && !is_copy
                && self.stays_put(&Tensor { element: Expr::number(0, span), axes: it.axes.clone() }, after)
        });
        let mut first = vec![self.builder.declaration(id, None, one_line(self.builder.code, span), span)];
        let view = match result {
            Some(result) if is_fresh(value) || copied.is_some() => {
                self.local_array(id, result, [span, value.span], &mut first)
            }
            result => result.filter(|view| {
                view.element.is_lvalue() && self.builder.prelude.is_empty() && self.stays_put(view, after)
            }),
        };
        let Some(view) = view else {
            self.builder.prelude.clear();
            self.builder.diagnostics.truncate(notes);
            return None;
        };
        if !is_in_loop {
            first = vec![self.unknown_assignment(statement)];
        }
        self.scope.views.insert(name.text.clone(), view);
        first.append(&mut self.suite(rest));
        self.scope.views.remove(&name.text);
        Some(if is_in_loop { vec![block(first, span.to(after))] } else { first })
    }

    fn local_array(
        &mut self,
        id: VarId,
        value: Tensor,
        spans: [Span; 2],
        statements: &mut Vec<Stmt>,
    ) -> Option<Tensor> {
        let ranges = value
            .axes
            .iter()
            .map(|axis| Some((Expr::number(0, spans[1]), axis.length.clone()?)))
            .collect::<Option<_>>()?;
        if self.builder.has_effects(&value.element) {
            return None;
        }
        let known = &self.builder.program.variables[id];
        let notation = &mut self.builder.program.notation;
        // Generated code makes such an array a dictionary, whose keys are tuples.
        notation.nested_lists = notation.nested_lists.iter().filter(|name| **name != known.name).cloned().collect();
        self.assume_numbers(&value.element, spans[0]);
        let array = self.builder.whole(variable(id, spans[1]), ranges);
        let loops = self.filled(array.clone(), value, spans)?;
        *statements = vec![
            self.builder.declaration(id, None, String::new(), spans[0]),
            self.builder.with_prelude(vec![loops], spans[0]),
        ];
        Some(array)
    }
}

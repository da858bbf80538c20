//! Lowers `for` loops to counted ones.

use super::calls::reversed;
use super::facts::{callee, is_range};
use super::scope::Lowerer;
use super::syntax::Statement;
use crate::ir::{Binary, Builtin, Expr, Jump, Stmt, Storage};
use crate::read::lowering::linear::{literal, minus, plus, sum};
use crate::read::lowering::{Builder, Count, Head, Tensor, Term, assign, block, variable};
use crate::source::Span;

/// What a loop runs through.
struct Sequence<'t> {
    /// The target that counts the iterations, if there is one.
    counter: Option<&'t Term>,
    /// The start, the stop and the step of the counter.
    range: [Expr; 3],
    /// The other targets, each with the array whose items it gets.
    items: Vec<(&'t Term, Tensor)>,
}

impl Lowerer<'_> {
    fn sequence<'t>(&mut self, target: &'t Term, over: &Term) -> Option<Sequence<'t>> {
        let (arguments, number) = (over.parts.get(1..).unwrap_or_default(), |value| Expr::number(value, over.span));
        match (callee(over), arguments, target.items()) {
            _ if is_range(over) => {
                let mut bounds = Vec::from_iter(arguments.iter().map(|bound| self.scalar(bound)));
                if bounds.len() == 1 {
                    bounds.insert(0, number(0));
                }
                bounds.extend((bounds.len() == 2).then(|| number(1)));
                Some(Sequence {
                    counter: Some(target.name().map(|_| target)?),
                    range: bounds.try_into().ok()?,
                    items: Vec::new(),
                })
            }
            (Some("tqdm"), [inner, ..], _) => self.sequence(target, inner),
            (Some("reversed"), [inner], _) if is_range(inner) => {
                let Sequence { counter, range: [start, stop, step], items } = self.sequence(target, inner)?;
                let step = literal(&step).filter(|step| step.abs() < 1 << 32)?;
                let last = sum(&[(step, &self.builder.steps_within(&minus(&stop, &start), step)?), (1, &start)], -step);
                Some(Sequence { counter, range: [last, plus(&start, -step.signum()), plus(&number(0), -step)], items })
            }
            (Some("enumerate"), [inner, start @ ..], [counter, item]) if counter.head == Head::Name => {
                let Sequence { counter: None, range: [_, length, step], items } = self.sequence(item, inner)? else {
                    return None;
                };
                let start = start
                    .first()
                    .map_or(number(0), |it| self.scalar(if it.head == Head::Keyword { &it.parts[0] } else { it }));
                let stop = sum(&[(1, &length), (1, &start)], 0);
                literal(&start).map(|_| Sequence { counter: Some(counter), range: [start, stop, step], items })
            }
            (Some("zip"), _, targets) if targets.len() == arguments.len() && target.head == Head::Tuple => {
                let (mut lengths, mut all) = (Vec::new(), Vec::new());
                for (target, inner) in targets.iter().zip(arguments) {
                    let Sequence { counter: None, range: [_, length, _], items } = self.sequence(target, inner)? else {
                        return None;
                    };
                    lengths.push(length);
                    all.extend(items);
                }
                let length = self.builder.builtin(Builtin::Min, lengths, over.span)?;
                Some(Sequence { counter: None, range: [number(0), length, number(1)], items: all })
            }
            (name, ..) => {
                let array = match (name, arguments) {
                    (Some("reversed"), [inner]) => reversed(self.value(inner)?)?,
                    _ => self.value(over)?,
                };
                let length = array
                    .axes
                    .first()?
                    .length
                    .clone()
                    .filter(|_| array.element.is_lvalue() && target.head == Head::Name)?;
                Some(Sequence { counter: None, range: [number(0), length, number(1)], items: vec![(target, array)] })
            }
        }
    }

    pub fn for_loop(&mut self, statement: &Statement) -> Stmt {
        let (header, span) = (statement.header, statement.span);
        let is_row_lost = |lowerer: &Self, (name, array): &(&Term, Tensor)| {
            !lowerer.stays_put(array, span)
                || array.axes.len() - 1 != lowerer.scope.facts.rank(&name.text)
                || array.axes.len() > 1 && !lowerer.is_own(name, statement)
        };
        let sequence = self.sequence(&statement.terms[0], &statement.terms[1]);
        let sequence = sequence
            .filter(|it| self.builder.prelude.is_empty() && !it.items.iter().any(|item| is_row_lost(self, item)));
        let is_shadowing =
            |it: &Sequence| it.counter.is_some_and(|name| name.text != "_" && self.scope.counters.contains(&name.text));
        let Some(Sequence { counter: name, range: [first, bound, step], mut items }) =
            sequence.filter(|it| !is_shadowing(it))
        else {
            self.builder.prelude.clear();
            let next = self.unknown_assignment(statement);
            let condition = self.builder.quoted(next.expressions()[0].clone(), header);
            let body = self.loop_body(statement, Vec::new());
            return self.builder.repeat(Some(condition), header, body);
        };
        // A counter that is changed in the loop, or read after a `break`, is a copy of one that the front end makes up.
        let is_own = name.is_some_and(|name| self.is_own(name, statement));
        let is_disturbed = |inner: &Statement| {
            inner.word == "break" || inner.targets().iter().any(|it| it.name() == name.and_then(Term::name))
        };
        let is_kept = name.is_some()
            && !is_own
            && !statement.body.iter().flat_map(Statement::descendants).any(is_disturbed)
            && literal(&step).is_some();
        let counter = match name {
            Some(name) if is_own => {
                self.builder.declare(&name.text, self.builder.integer_type(), Storage::Local, name.span)
            }
            Some(name) if is_kept => self.variable(&name.text, name.span),
            _ => {
                let stem = format!("{}_index", name.or(items.first().map(|item| item.0)).map_or("", |it| &it.text));
                self.builder.made_up(&stem, 0, self.builder.integer_type(), header)
            }
        };
        let (at, mut first_statements) = (variable(counter, header), Vec::new());
        let hidden =
            name.filter(|_| is_own).map(|name| (&name.text, self.scope.locals.insert(name.text.clone(), counter)));
        if let Some(name) = name.filter(|_| !is_own && !is_kept) {
            let copy = assign(None, variable(self.variable(&name.text, name.span), name.span), at.clone());
            first_statements.push(self.builder.printed_statement(name.span, copy));
        }
        for (name, array) in &mut items {
            array.fix(0, &minus(&at, &first));
            if array.axes.is_empty() {
                let copy =
                    assign(None, variable(self.variable(&name.text, name.span), name.span), array.element.clone());
                first_statements.push(self.builder.printed_statement(name.span, copy));
            } else {
                self.scope.views.insert(name.text.clone(), array.clone());
            }
        }
        self.scope.counters.push(self.builder.program.variables[counter].name.clone());
        let body = self.loop_body(statement, first_statements);
        self.scope.counters.pop();
        items.iter().for_each(|(name, _)| drop(self.scope.views.remove(&name.text)));
        match hidden {
            Some((name, Some(outer))) => drop(self.scope.locals.insert(name.clone(), outer)),
            Some((name, None)) => drop(self.scope.locals.remove(name)),
            None => {}
        }
        let runs = Expr::binary(first.clone(), self.builder.comparison(&step), bound.clone());
        let back = assign(Some(Binary::Subtract), at, step.clone());
        let counted = self.builder.counted(Count { counter, is_declared: !is_kept, first, bound, step, header }, body);
        if !is_kept {
            return counted;
        }
        // Python leaves the counter at its last value, and does not touch it if the range is empty.
        let both = block(vec![counted, self.builder.printed_statement(header, back)], span);
        Builder::choice(self.builder.printed_quote(runs, header), both, span)
    }

    /// Returns whether a target of a loop keeps its value within each iteration, and is not read once the loop is over.
    fn is_own(&self, name: &Term, statement: &Statement) -> bool {
        let (facts, start) =
            (&self.scope.facts, self.scope.loops.first().map_or(statement.span.end, |outer| outer.start));
        let is_inside = |span: &Span| span.start >= statement.header.end && span.end <= statement.span.end;
        let is_in_header = |span: &Span| self.scope.loops.is_empty() && span.end <= statement.header.end;
        name.text == "_"
            || !facts.bindings.get(&name.text).is_some_and(|spans| spans.iter().any(is_inside))
                && !facts.mentions.get(&name.text).is_some_and(|spans| {
                    spans.iter().any(|it| it.start >= start && !is_in_header(it) && !is_inside(it))
                })
    }

    pub fn loop_body(&mut self, statement: &Statement, mut first: Vec<Stmt>) -> Stmt {
        self.scope.loops.push(statement.span);
        first.append(&mut self.nested(&statement.body));
        self.scope.loops.pop();
        block(first, statement.span)
    }
}

pub(super) fn has_break(statement: &Stmt) -> bool {
    statement.descendants().any(|inner| matches!(inner.jump(), Some(Jump::Break)))
}

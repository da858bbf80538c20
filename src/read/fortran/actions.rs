//! Lowers the statements that stand on one line.

use super::keywords::is_type;
use super::lex::{GRAMMAR, is_assignment};
use super::scope::Lowerer;
use crate::ir::{Binary, Expr, Jump, Routine, Stmt, StmtKind};
use crate::read::limits::MAX_NESTING;
use crate::read::lowering::linear::{literal, plus, sum};
use crate::read::lowering::{Builder, Cursor, Head, Kind, Tensor, Term, Token, assign, block, one_line, too_deep};
use crate::source::{Diagnostic, Parsed, Span};

/// The statements that are valid, but that the IR cannot express.
const UNMODELLED: &str = "allocate deallocate nullify open close read write print inquire rewind backspace flush wait pause assign \
    sync entry call end forall where go";

impl Lowerer<'_> {
    pub fn action(&mut self, tokens: &[Token], span: Span) -> Stmt {
        self.depth += 1;
        let lowered = if self.depth > MAX_NESTING + 2 { Err(too_deep(span)) } else { self.known_action(tokens, span) };
        self.depth -= 1;
        lowered
            .unwrap_or_else(|fault| {
                self.builder.pass_over(fault);
                None
            })
            .unwrap_or_else(|| {
                self.builder.prelude.clear();
                let unknown =
                    self.unknown(&Term::other(tokens, &GRAMMAR), !tokens[0].is("print") && !tokens[0].is("write"));
                self.builder.statement(span, unknown)
            })
    }

    fn known_action(&mut self, tokens: &[Token], span: Span) -> Parsed<Option<Stmt>> {
        let mut cursor = Cursor::new(tokens, span, &GRAMMAR);
        if is_assignment(tokens) {
            return self.assignment(&mut cursor, None, span);
        }
        let word = cursor.name()?.text;
        Ok(Some(match word.as_str() {
            "continue" | "format" | "data" => Stmt::new(StmtKind::Empty, span),
            "if" => return self.logical_if(&mut cursor, span).map(Some),
            "forall" | "where" => return self.masked(tokens, span),
            "exit" | "cycle" => self.leave(&word, cursor.take(), span)?,
            "go" | "goto" if cursor.rest.last().is_some_and(|it| it.kind == Kind::Number) && cursor.rest.len() <= 2 => {
                self.go_to(&tokens[tokens.len() - 1], span)
            }
            "go" | "goto" => {
                cursor.eat("to");
                let labels = cursor.group()?.iter().filter(|it| it.kind == Kind::Number);
                cursor.eat(",");
                let selector = cursor.term()?;
                let tests = labels.zip(1..).map(|(label, number)| (Binary::Equal, number, label));
                self.branches(&selector, tests.collect(), span)
            }
            "return" => {
                let result = self.result(span);
                self.builder.jump(Jump::Return(result), span)
            }
            "stop" | "error" => {
                let stop = self.builder.call("stop", Routine::NeverReturns, Vec::new(), span);
                self.builder.statement(span, stop)
            }
            "call" => {
                let callee = cursor.primary()?;
                let (name, arguments) =
                    if callee.head == Head::Call { (&callee.parts[0], &callee.parts[1..]) } else { (&callee, &[][..]) };
                return Ok(self
                    .procedure_call(name, arguments, true, span)
                    .map(|call| self.builder.statement(span, call)));
            }
            "print" | "write" => return Ok(self.output(&mut cursor, span)),
            _ if UNMODELLED.split_whitespace().any(|it| it == word) => return Ok(None),
            _ if is_type(&word) => {
                return Err(Diagnostic::error(span, "a declaration must come before the first statement"));
            }
            _ => return Err(cursor.expected("`=`")),
        }))
    }

    fn assignment(&mut self, cursor: &mut Cursor, mask: Option<&Term>, span: Span) -> Parsed<Option<Stmt>> {
        let target = cursor.primary()?;
        if cursor.eat("=>") {
            return Ok(None);
        }
        cursor.expect("=")?;
        let value = cursor.term()?;
        cursor.end()?;
        Ok(self.stored(&target, &value, mask, span))
    }

    fn stored(&mut self, target: &Term, value: &Term, mask: Option<&Term>, span: Span) -> Option<Stmt> {
        let (place, result) = (self.value(target).filter(|it| it.element.is_lvalue())?, self.value(value)?);
        let mask = mask.map_or(Some(None), |mask| self.value(mask).map(Some))?;
        if place.axes.is_empty() && result.axes.is_empty() && mask.is_none() && self.builder.prelude.is_empty() {
            return Some(self.builder.statement(span, assign(None, place.element, result.element)));
        }
        // An assignment to all of an allocatable array gives it the shape of the value.
        if !result.axes.is_empty() && target.head != Head::Call && self.entity(target, 0)?.is_deferred {
            self.builder.note(target.span, "is taken to have the shape of the right side already");
            for (axis, length) in
                result.axes.iter().enumerate().filter_map(|(axis, it)| Some((axis, it.length.as_ref()?)))
            {
                let test = format!("size({}, {}) == {}", target.path("%")?, axis + 1, self.builder.printed(length));
                self.builder
                    .program
                    .assumed
                    .extend([(span, format!("allocated({})", target.path("%")?)), (span, test)]);
            }
        }
        let loops =
            self.builder.assigned(place, None, result, mask, [span, Span::new(target.span.end, value.span.start)])?;
        Some(self.builder.with_prelude(vec![loops], span))
    }

    /// Lowers a `WHERE` or a `FORALL` with one assignment. An index of the latter becomes an axis of its operands.
    pub fn masked(&mut self, tokens: &[Token], span: Span) -> Parsed<Option<Stmt>> {
        let mut cursor = Cursor::new(&tokens[1..], span, &GRAMMAR);
        if tokens[0].is("where") {
            let mask = cursor.enclosed()?;
            return self.assignment(&mut cursor, Some(&mask), span);
        }
        let scopes = self.scopes.len();
        let lowered = self.for_all(&mut cursor, span);
        self.scopes.truncate(scopes);
        lowered
    }

    fn for_all(&mut self, cursor: &mut Cursor, span: Span) -> Parsed<Option<Stmt>> {
        let control = self.concurrent(cursor, span)?;
        if !is_assignment(cursor.rest) {
            return Ok(None);
        }
        let target = cursor.primary()?;
        cursor.expect("=")?;
        let value = cursor.term()?;
        cursor.end()?;
        let mut lower = || {
            let mut parts = [&target, &value]
                .into_iter()
                .chain(&control.mask)
                .map(|it| self.value(it))
                .collect::<Option<Vec<Tensor>>>()?;
            // The length of an axis cannot depend on the position along another.
            let is_ragged = |length: &Expr| control.counts.iter().any(|count| length.mentions(count.counter));
            if parts
                .iter()
                .flat_map(|it| &it.axes)
                .any(|axis| is_ragged(&axis.first) || axis.length.as_ref().is_some_and(is_ragged))
            {
                return None;
            }
            for count in &control.counts {
                let step =
                    literal(&count.step).filter(|step| step.abs() < 1 << 32 && self.builder.prelude.is_empty())?;
                let length = self
                    .builder
                    .steps_within(&plus(&sum(&[(1, &count.bound), (-1, &count.first)], 0), step.signum()), step)?;
                self.builder.spread(&mut parts, count, step, length);
            }
            let (mask, result) = ((parts.len() == 3).then(|| parts.remove(2)), parts.pop()?);
            let loops = self.builder.assigned(
                parts.pop()?,
                None,
                result,
                mask,
                [span, Span::new(target.span.end, value.span.start)],
            )?;
            Some(self.builder.with_prelude(vec![loops], span))
        };
        Ok(lower())
    }

    fn logical_if(&mut self, cursor: &mut Cursor, span: Span) -> Parsed<Stmt> {
        let test = cursor.enclosed()?;
        match cursor.rest {
            [] => Err(cursor.expected("`then` or a statement")),
            [negative, _, zero, _, positive] if negative.kind == Kind::Number => {
                let tests = vec![(Binary::Less, 0, negative), (Binary::Equal, 0, zero)];
                let (first, last) = (self.branches(&test, tests, span), self.go_to(positive, positive.span));
                Ok(block(vec![first, last], span))
            }
            rest => Ok(Builder::choice(self.test(&test), self.action(rest, Token::span_of(rest)), span)),
        }
    }

    /// Jumps to the first label whose comparison of `selector` with its number holds.
    fn branches(&mut self, selector: &Term, tests: Vec<(Binary, i128, &Token)>, span: Span) -> Stmt {
        let mut arms = Vec::new();
        for (sign, number, label) in tests {
            let test = Expr::binary(self.scalar(selector), sign, Expr::number(number, selector.span));
            arms.push((self.builder.printed_quote(test, selector.span), self.go_to(label, label.span)));
        }
        Stmt::new(if arms.is_empty() { StmtKind::Empty } else { StmtKind::If { arms, otherwise: None } }, span)
    }

    fn go_to(&mut self, label: &Token, span: Span) -> Stmt {
        let label = label.text.trim_start_matches('0');
        let is_last = self.constructs.last().is_some_and(|it| it.last_label.as_deref() == Some(label));
        if is_last
            && self
                .lines
                .iter()
                .find(|line| line.has_label(label))
                .is_some_and(|last| last.word(0) == "continue" || last.word(0) == "end")
        {
            return self.builder.jump(Jump::Continue, span);
        }
        self.jumps.push((label.into(), span));
        self.builder.jump(Jump::Goto(label.into()), span)
    }

    fn leave(&mut self, keyword: &str, name: Option<&Token>, span: Span) -> Parsed<Stmt> {
        let position =
            self.constructs.iter().rposition(|it| name.is_none_or(|name| it.name.as_ref() == Some(&name.text)));
        let position =
            position.ok_or_else(|| Diagnostic::error(span, format!("this `{keyword}` is in no such loop")))?;
        if position + 1 == self.constructs.len() {
            return Ok(self.builder.jump(if keyword == "exit" { Jump::Break } else { Jump::Continue }, span));
        }
        let label = self.label_of(self.constructs[position].start, keyword);
        self.jumps.push((label.clone(), span));
        Ok(self.builder.jump(Jump::Goto(label), span))
    }

    /// Lowers `PRINT *, a` as a call of a function named `PRINT *,`, if its format and unit are constants.
    fn output(&mut self, cursor: &mut Cursor, span: Span) -> Option<Stmt> {
        let control = cursor.group().ok().filter(|tokens| tokens.iter().all(|token| token.kind != Kind::Name))?;
        let name = one_line(self.builder.code, Span::new(span.start, Token::span_of(control).end))
            + if cursor.eat(",") { "," } else { "" };
        let items = if cursor.rest.is_empty() { Vec::new() } else { cursor.terms().ok()?.items().to_vec() };
        let items = items
            .iter()
            .map(|item| self.whole_array(item).or_else(|| self.value(item)?.scalar()))
            .collect::<Option<_>>()?;
        let routine = Routine::Stateful { state: self.builder.state, writes_arguments: false };
        let call = self.builder.call(&name, routine, items, span);
        (cursor.rest.is_empty() && self.builder.prelude.is_empty()).then(|| self.builder.statement(span, call))
    }
}

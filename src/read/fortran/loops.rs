//! Lowers the forms of `DO`.

use super::lex::{GRAMMAR, Line};
use super::scope::{Construct, Entity, Lowerer, Scope};
use crate::ir::{Expr, Label, Quoted, Stmt, StmtKind, Storage, Type};
use crate::read::lowering::{Builder, Count, Cursor, Head, Kind, Term, Token, block, opaque};
use crate::source::{Diagnostic, Parsed, Span};

/// The indices of a `DO CONCURRENT` or a `FORALL`, and its mask.
pub(super) struct Concurrent {
    pub counts: Vec<Count>,
    pub mask: Option<Term>,
}

impl<'a> Lowerer<'a> {
    pub fn do_loop(&mut self, line: &'a Line) -> Parsed<Stmt> {
        let (mut cursor, header) = (line.cursor(), line.span);
        cursor.take();
        let last_label = cursor
            .rest
            .first()
            .filter(|it| it.kind == Kind::Number)
            .map(|it| it.text.trim_start_matches('0').to_owned());
        if last_label.is_some() {
            cursor.take();
        }
        cursor.eat(",");
        let has_parentheses = cursor.rest.get(1).is_some_and(|next| next.is("("));
        let mut construct = Construct {
            name: line.name.as_ref().map(|name| name.text.clone()),
            last_label,
            counter: None,
            start: header.start,
        };
        let scopes = self.scopes.len();
        let (condition, control) = match () {
            _ if cursor.rest.is_empty() => (None, Ok(None)),
            _ if has_parentheses && cursor.eat("while") => {
                let test = self.enclosed(line, line.tokens.len() - cursor.rest.len()).remove(0);
                (Some(self.test(&test)), Ok(None))
            }
            _ if has_parentheses && cursor.eat("concurrent") => (
                None,
                self.concurrent(&mut cursor, header).and_then(|it| self.locality(&mut cursor).map(|()| Some(it))),
            ),
            _ => (
                None,
                self.count(&mut cursor, header).map(|count| Some(Concurrent { counts: vec![count], mask: None })),
            ),
        };
        let (condition, control) = control.map(|control| (condition, control)).unwrap_or_else(|fault| {
            self.builder.pass_over(fault);
            let unknown = self.unknown(&Term::other(&line.tokens, &GRAMMAR), true);
            (Some(self.builder.quoted(unknown, header)), None)
        });
        let mask = control.as_ref().and_then(|it| it.mask.as_ref()).map(|mask| self.test(mask));
        construct.counter = control.as_ref().and_then(|it| it.counts.last()).map(|count| count.counter);
        let mut body = self.loop_body(line, construct)?;
        self.scopes.truncate(scopes);
        let span = body.span;
        if let Some(mask) = mask {
            body = Builder::choice(mask, body, span);
        }
        let repeated = match control {
            // The first index of a `DO CONCURRENT` is usually written as the outermost one.
            Some(control) => {
                control.counts.into_iter().rev().fold(body, |body, count| self.builder.counted(count, body))
            }
            None => self.builder.repeat(condition, header, body),
        };
        Ok(match self.made_up_label(header.start, "exit", span) {
            Some(after) => block(vec![repeated, after], span),
            None => repeated,
        })
    }

    /// Returns the target of an `EXIT` or a `CYCLE` that leaves other loops on its way, if there is one.
    fn made_up_label(&self, start: usize, keyword: &str, span: Span) -> Option<Stmt> {
        let text = self.label_of(start, keyword);
        let labels = vec![Quoted { item: Label::Name, text: text.clone(), span }];
        self.jumps
            .iter()
            .any(|jump| jump.0 == text)
            .then(|| Stmt { labels, ..Stmt::new(StmtKind::Empty, Span::new(span.end, span.end)) })
    }

    pub fn label_of(&self, start: usize, keyword: &str) -> String {
        format!("{keyword} of line {}", self.builder.code[..start].matches('\n').count() + 1)
    }

    fn loop_body(&mut self, line: &'a Line, construct: Construct) -> Parsed<Stmt> {
        let last_label = construct.last_label.clone();
        self.constructs.push(construct);
        let before = self.lines;
        let mut body = self.statements(&|it| it.word(0) == "end" && it.word(1) == "do")?;
        self.constructs.pop();
        let span = match self.reached_label.take() {
            Some(label) if Some(&label) == last_label.as_ref() => {
                let is_shared = self.constructs.last().is_some_and(|outer| outer.last_label == last_label);
                self.reached_label = is_shared.then_some(label);
                before[..before.len() - self.lines.len()].last().map_or(line.span, |last| line.span.to(last.span))
            }
            _ if last_label.as_ref().is_none_or(|label| self.lines.first().is_some_and(|end| end.has_label(label))) => {
                self.end_of(line, "do", &mut body)?
            }
            _ => {
                return Err(Diagnostic::error(
                    line.span,
                    format!("no statement of this loop has the label {}", last_label.unwrap_or_default()),
                ));
            }
        };
        body.retain(|it| !matches!(it.kind, StmtKind::Empty) || !it.labels.is_empty());
        if !self.jumps.is_empty() {
            body.extend(self.made_up_label(line.span.start, "cycle", span));
        }
        Ok(block(body, span))
    }

    fn count(&mut self, cursor: &mut Cursor, header: Span) -> Parsed<Count> {
        let name = cursor.name()?;
        cursor.expect("=")?;
        let range = cursor.terms()?;
        cursor.end()?;
        if !(2..=3).contains(&range.items().len()) {
            return Err(Diagnostic::error(range.span, "expected the first value, the last and perhaps a step"));
        }
        let counter = self.entity(&name, 0).filter(|it| it.dimensions.is_empty()).and_then(|it| it.variable);
        let counter = counter.ok_or_else(|| Diagnostic::error(name.span, "an array cannot count a loop"))?;
        let mut count = Count { counter, is_declared: false, ..self.range(range.items(), header) };
        // In a bare nest a counter such as `t` is meant as an integer, whatever its first letter says.
        let is_implicit = self.find(&name.text).is_some_and(|it| it.of_type.is_none())
            && self.scopes.iter().any(|scope| scope.is_incomplete);
        if is_implicit {
            self.builder.program.variables[counter].of_type = Some(self.builder.integer_type());
        } else if self.builder.program.type_of(counter).and_then(Type::integer).is_none() {
            count.bound = opaque(vec![count.bound], header);
        }
        Ok(count)
    }

    fn range(&mut self, parts: &[Term], header: Span) -> Count {
        parts.iter().for_each(|part| self.take_for_integers(part));
        let step = parts.get(2).and_then(Term::given).map_or(Expr::number(1, header), |step| self.scalar(step));
        Count {
            counter: self.builder.state,
            is_declared: true,
            first: self.scalar(&parts[0]),
            bound: self.scalar(&parts[1]),
            step,
            header,
        }
    }

    /// Reads the header of a `DO CONCURRENT` or a `FORALL`, and opens the scope of its indices.
    pub fn concurrent(&mut self, cursor: &mut Cursor, header: Span) -> Parsed<Concurrent> {
        let mut tokens = cursor.group()?.to_vec();
        let typed =
            tokens.iter().position(|token| token.is("::")).filter(|_| tokens.get(1).is_some_and(|it| it.is("integer")));
        typed.into_iter().for_each(|end| drop(tokens.drain(1..=end)));
        let (ranges, masks): (Vec<Term>, Vec<Term>) =
            Cursor::new(&tokens, header, &GRAMMAR).bracketed()?.0.into_iter().partition(|it| it.head == Head::Keyword);
        if ranges.is_empty() || ranges.len() > 15 || ranges.iter().any(|it| it.parts[0].head != Head::Slice) {
            return Err(Diagnostic::error(Token::span_of(&tokens), "expected ranges such as `i = 1:n`"));
        }
        let mut counts = Vec::from_iter(ranges.iter().map(|range| self.range(&range.parts[0].parts, header)));
        self.scopes.push(Scope::default());
        for (count, range) in counts.iter_mut().zip(&ranges) {
            let name = self.builder.code[range.span.start..].get(..range.text.len()).unwrap_or(&range.text);
            count.counter = self.builder.declare(name, self.builder.integer_type(), Storage::Local, range.span);
            self.scope()
                .entities
                .insert(range.text.clone(), Entity { variable: Some(count.counter), ..Entity::default() });
        }
        Ok(Concurrent { counts, mask: masks.into_iter().next() })
    }

    /// Each iteration has its own copy of a `LOCAL` variable, which the IR could only say with a new declaration.
    fn locality(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        while !cursor.rest.is_empty() {
            let (clause, names) = (cursor.name()?, Term::other(cursor.group()?, &GRAMMAR).parts);
            for name in names.iter().filter(|_| clause.text.starts_with("local")) {
                self.declared(name).is_unmodelled = true;
            }
        }
        Ok(())
    }
}

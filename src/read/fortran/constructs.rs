//! Lowers sequences of statements, and the constructs that choose between them.

use super::keywords::{ends_unit, unit_keyword};
use super::lex::{GRAMMAR, Line};
use super::scope::{Lowerer, Scope};
use crate::ir::{Binary, Expr, Label, Quoted, Stmt, StmtKind};
use crate::read::limits::MAX_NESTING;
use crate::read::lowering::{Builder, Cursor, Head, Term, block, too_deep};
use crate::source::{Diagnostic, Parsed, Span};

impl<'a> Lowerer<'a> {
    /// Lowers statements up to the first that `is_end` picks, the end of the unit, or the last of a labelled loop.
    pub fn statements(&mut self, is_end: &dyn Fn(&Line) -> bool) -> Parsed<Vec<Stmt>> {
        let mut lowered = Vec::new();
        let is_inside = |line: &Line| {
            !is_end(line) && !ends_unit(line) && line.word(0) != "contains" && unit_keyword(line).is_none()
        };
        while let Some((line, rest)) =
            self.lines.split_first().filter(|(line, _)| is_inside(line) && self.reached_label.is_none())
        {
            if self.depth >= MAX_NESTING {
                return Err(too_deep(line.span));
            }
            (self.lines, self.depth) = (rest, self.depth + 1);
            let statement = self.statement(line)?;
            self.depth -= 1;
            let ends_loop =
                self.constructs.last().and_then(|it| it.last_label.as_ref()).filter(|label| line.has_label(label));
            if let Some(label) = ends_loop {
                self.reached_label = Some(label.clone());
            }
            let is_idle = line.label.is_none() && matches!(statement.kind, StmtKind::Empty);
            lowered.extend((!is_idle).then(|| self.labelled(line, statement)));
        }
        Ok(lowered)
    }

    /// Gives a statement its name, and its label if any `GO TO` of the text may lead there.
    pub fn labelled(&self, line: &Line, mut statement: Stmt) -> Stmt {
        let names = |other: &&Line, label: &str| {
            other.word(0) != "do" && other.tokens.iter().any(|it| it.text.trim_start_matches('0') == label)
        };
        let is_target = |label: &str| {
            let mut later = self.lines.iter().take_while(|it| !ends_unit(it)).filter(|it| names(it, label));
            self.jumps.iter().any(|jump| jump.0 == label) || later.any(|it| it.word(0) == "if" || it.word(0) == "go")
        };
        let label = line.label.as_ref().filter(|label| is_target(&label.text));
        statement.labels.extend(label.map(|label| Quoted {
            item: Label::Name,
            text: label.text.clone(),
            span: label.span,
        }));
        let name = line.name.as_ref().filter(|_| line.word(0).is_empty());
        statement.labels.extend(name.map(|name| self.builder.quoted(Label::Name, name.span)));
        statement
    }

    fn statement(&mut self, line: &'a Line) -> Parsed<Stmt> {
        let has_block = |keywords: usize| {
            let mut cursor = Cursor::new(&line.tokens[keywords..], line.span, &GRAMMAR);
            cursor.group().is_ok() && (cursor.rest.is_empty() || cursor.rest.len() == 1 && cursor.at("then"))
        };
        match line.word(0) {
            "do" => self.do_loop(line),
            "if" if line.tokens.last().is_some_and(|last| last.is("then")) => self.if_construct(line),
            "select" => self.select(line),
            "forall" | "where" if has_block(1) => self.masked_construct(line),
            "associate" | "block" | "critical" => self.inner_scope(line),
            "end" | "else" | "case" => {
                self.builder.pass_over(Diagnostic::error(
                    line.span,
                    format!("this `{}` belongs to no construct", line.word(0)),
                ));
                Ok(Stmt::new(StmtKind::Empty, line.span))
            }
            _ => Ok(self.action(&line.tokens, line.span)),
        }
    }

    /// Takes the `END` of a construct. A label on it goes to an empty statement at the end of `body`.
    pub fn end_of(&mut self, first: &Line, keyword: &str, body: &mut Vec<Stmt>) -> Parsed<Span> {
        let Some((end, rest)) =
            self.lines.split_first().filter(|(end, _)| end.word(0) == "end" && end.word(1) == keyword)
        else {
            return Err(Diagnostic::error(first.span, format!("this `{keyword}` has no `end {keyword}`")));
        };
        self.lines = rest;
        body.extend(end.label.as_ref().map(|_| self.labelled(end, Stmt::new(StmtKind::Empty, end.span))));
        Ok(first.span.to(end.span))
    }

    /// Parses the term in the parentheses that come next. If that fails, the term has only the names in the line.
    pub fn enclosed(&mut self, line: &Line, keywords: usize) -> Vec<Term> {
        let mut cursor = Cursor::new(line.tokens.get(keywords..).unwrap_or_default(), line.span, &GRAMMAR);
        let terms = cursor
            .bracketed()
            .and_then(|(terms, _)| if terms.is_empty() { Err(cursor.expected("a value")) } else { Ok(terms) });
        terms.unwrap_or_else(|fault| {
            self.builder.pass_over(fault);
            vec![Term::other(&line.tokens, &GRAMMAR)]
        })
    }

    pub fn test(&mut self, term: &Term) -> Quoted<Expr> {
        let test = self.scalar(term);
        self.builder.quoted(test, term.span)
    }

    fn if_construct(&mut self, first: &'a Line) -> Parsed<Stmt> {
        let (mut clauses, mut line) = (Vec::new(), first);
        loop {
            let keywords = if line.word(0) == "if" { 1 } else { 2 };
            let test = (line.word(keywords - 1) == "if")
                .then(|| self.enclosed(line, keywords))
                .map(|terms| self.test(&terms[0]));
            let (is_last, body) = (test.is_none(), self.statements(&|it| it.word(0) == "else" || it.word(0) == "end")?);
            clauses.push((test, body, line.span));
            match self.lines.split_first().filter(|(next, _)| next.word(0) == "else" && !is_last) {
                Some(next) => (line, self.lines) = next,
                None => break,
            }
        }
        self.choice(first, "if", clauses)
    }

    fn choice(
        &mut self,
        first: &Line,
        keyword: &str,
        clauses: Vec<(Option<Quoted<Expr>>, Vec<Stmt>, Span)>,
    ) -> Parsed<Stmt> {
        let (mut arms, mut otherwise, mut after) = (Vec::new(), None, Vec::new());
        let span = self.end_of(first, keyword, &mut after)?;
        for (test, body, header) in clauses {
            let body = Stmt { span: body.last().map_or(header, |last| header.to(last.span)), ..block(body, header) };
            match test {
                Some(test) => arms.push((test, body)),
                None => otherwise = Some(Box::new(body)),
            }
        }
        let choice = match otherwise {
            only if arms.is_empty() => block(Vec::from_iter(only.map(|it| *it)), span),
            otherwise => Stmt::new(StmtKind::If { arms, otherwise }, span),
        };
        Ok(if after.is_empty() { choice } else { block([choice].into_iter().chain(after).collect(), span) })
    }

    fn select(&mut self, first: &'a Line) -> Parsed<Stmt> {
        let selector = if first.word(1) == "case" {
            self.enclosed(first, 2).remove(0)
        } else {
            Term::other(&first.tokens, &GRAMMAR)
        };
        let is_guard =
            |it: &Line| it.word(0) == "case" || ["is", "default"].contains(&it.word(1)) || it.word(0) == "rank";
        let mut clauses = Vec::new();
        while let Some((line, rest)) = self.lines.split_first().filter(|(line, _)| is_guard(line)) {
            self.lines = rest;
            let cases = if line.word(1) == "default" {
                Vec::new()
            } else if line.word(0) == "case" {
                self.enclosed(line, 1)
            } else {
                vec![selector.clone()]
            };
            let tests = Vec::from_iter(cases.iter().filter_map(|case| self.case(&selector, case)));
            let test = tests
                .into_iter()
                .reduce(|a, b| Builder::binary(a, Binary::Or, b, line.span))
                .map(|it| it.moved_to(line.span));
            let test = test.map(|test| self.builder.quoted(test, line.span));
            clauses.push((test, self.statements(&|it| is_guard(it) || it.word(0) == "end")?, line.span));
        }
        self.choice(first, "select", clauses)
    }

    fn case(&mut self, selector: &Term, case: &Term) -> Option<Expr> {
        let value = Some(self.scalar(selector))
            .filter(|it| !self.builder.has_effects(it))
            .unwrap_or_else(|| self.unknown(selector, true));
        if case.head != Head::Slice {
            return Some(Expr::binary(value, Binary::Equal, self.scalar(case)));
        }
        let ends = case
            .parts
            .iter()
            .zip([Binary::GreaterOrEqual, Binary::LessOrEqual])
            .filter_map(|(end, sign)| Some((end.given()?, sign)));
        ends.map(|(end, sign)| Expr::binary(value.clone(), sign, self.scalar(end)))
            .reduce(|a, b| Expr::binary(a, Binary::And, b))
    }

    fn inner_scope(&mut self, first: &'a Line) -> Parsed<Stmt> {
        let (keyword, header) = (first.word(0), Term::other(&first.tokens, &GRAMMAR));
        let unknown = self.unknown(&header, true);
        self.scopes.push(Scope { is_static: true, ..Scope::default() });
        // An associate name is another name for what it selects.
        for pair in first.tokens.windows(2).filter(|pair| pair[1].is("=>")) {
            self.declared(&Term::leaf(Head::Name, &pair[0].text, pair[0].span)).is_unmodelled = true;
        }
        let constants = if keyword == "block" { self.specifications() } else { Vec::new() };
        self.define(constants);
        let mut body = vec![self.builder.statement(first.span, unknown)];
        body.append(&mut self.statements(&|it| it.word(0) == "end")?);
        self.scopes.pop();
        let span = self.end_of(first, keyword, &mut body)?;
        Ok(block(body, span))
    }

    /// Lowers the block form of `FORALL` or `WHERE`. Each assignment in a `FORALL` is done for all indices before the next.
    fn masked_construct(&mut self, first: &'a Line) -> Parsed<Stmt> {
        let (keyword, mut depth) = (first.word(0), 1);
        let is_last = |line: &Line| {
            depth += i32::from(
                line.word(0) == keyword
                    && line.tokens.last().is_some_and(|it| it.is(")"))
                    && !line.tokens.iter().skip(1).any(|it| it.is("=") && keyword == "where"),
            );
            depth -= i32::from(line.word(0) == "end");
            depth == 0
        };
        let (inside, rest) = self.lines.split_at(self.lines.iter().position(is_last).unwrap_or(self.lines.len()));
        self.lines = rest;
        let span = self.end_of(first, keyword, &mut Vec::new())?;
        // The mask is evaluated once, before all the assignments.
        let is_in_header = |line: &Line| first.tokens.iter().any(|token| token.text == line.tokens[0].text);
        let is_plain =
            inside.iter().all(|line| line.word(0).is_empty()) && !inside.iter().rev().skip(1).any(is_in_header);
        let lowered = inside.iter().map(|line| {
            self.masked(&[&first.tokens[..], &line.tokens].concat(), line.span).ok().flatten().filter(|_| is_plain)
        });
        if let Some(statements) = lowered.collect::<Option<Vec<_>>>() {
            return Ok(block(statements, span));
        }
        self.builder.prelude.clear();
        let tokens = Vec::from_iter([first].into_iter().chain(inside).flat_map(|line| line.tokens.clone()));
        let unknown = self.unknown(&Term::other(&tokens, &GRAMMAR), true);
        Ok(self.builder.statement(span, unknown))
    }
}

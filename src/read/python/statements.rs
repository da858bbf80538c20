//! Lowers blocks and their control flow.

use super::loops::has_break;
use super::scope::Lowerer;
use super::syntax::Statement;
use crate::ir::{Jump, Routine, Stmt, StmtKind};
use crate::read::limits::MAX_NESTING;
use crate::read::lowering::{Builder, Head, Tensor, block, opaque};
use crate::source::Diagnostic;

impl Lowerer<'_> {
    /// Lowers the body of a statement that may not run. What its lengths show holds only within it.
    pub fn nested(&mut self, body: &[Statement]) -> Vec<Stmt> {
        let known = self.scope.equal_lengths.len();
        self.scope.depth += 1;
        let lowered = self.suite(body);
        self.scope.depth -= 1;
        self.scope.equal_lengths.truncate(known);
        lowered
    }

    pub fn suite(&mut self, mut rest: &[Statement]) -> Vec<Stmt> {
        let mut lowered = Vec::new();
        while let Some((statement, after)) = rest.split_first() {
            rest = after;
            if self.scope.views.len() < MAX_NESTING / 4
                && let Some(mut all) = self.binding(statement, rest)
            {
                lowered.append(&mut all);
                break;
            }
            let is_clause = |it: &&Statement| it.word == "else" || it.word == "elif";
            let count = if statement.word == "if" || statement.is_loop() {
                rest.iter().take_while(is_clause).count()
            } else {
                0
            };
            let count = rest[..count].iter().position(|it| it.word == "else").map_or(count, |last| last + 1);
            lowered.extend(self.statement(statement, &rest[..count]));
            rest = &rest[count..];
        }
        lowered
    }

    fn body(&mut self, statement: &Statement) -> Stmt {
        block(self.nested(&statement.body), statement.span)
    }

    /// Lowers a body that runs under a condition of which nothing is known.
    fn perhaps(&mut self, statement: &Statement) -> Stmt {
        let test = self.unknown_assignment(statement).expressions()[0].clone();
        Builder::choice(self.builder.quoted(test, statement.header), self.body(statement), statement.span)
    }

    /// `clauses` are the `elif` and `else` that follow.
    fn statement(&mut self, statement: &Statement, clauses: &[Statement]) -> Option<Stmt> {
        let (header, terms) = (statement.header, &statement.terms);
        let span = clauses.last().map_or(statement.span, |last| statement.span.to(last.span));
        Some(match statement.word.as_str() {
            "def" | "class" | "pass" | "import" | "from" | "global" | "nonlocal" | "@" => return None,
            "" if terms[0].head == Head::Text => return None,
            "if" => {
                let (mut arms, mut otherwise) = (Vec::new(), None);
                for clause in [statement].into_iter().chain(clauses) {
                    match clause.terms.first().map(|test| (self.scalar(test), test.span)) {
                        Some((test, at)) => arms.push((self.builder.quoted(test, at), self.body(clause))),
                        None => otherwise = Some(self.body(clause).into()),
                    }
                }
                Stmt::new(StmtKind::If { arms, otherwise }, span)
            }
            "for" | "while" => {
                let repeated =
                    if statement.word == "for" { self.for_loop(statement) } else { self.while_loop(statement) };
                let Some(last) = clauses.first() else { return Some(repeated) };
                let last = if has_break(&repeated) { self.perhaps(last) } else { self.body(last) };
                block(vec![repeated, last], span)
            }
            "break" | "continue" if self.scope.loops.is_empty() => {
                self.builder.pass_over(Diagnostic::error(span, format!("this `{}` is in no loop", statement.word)));
                return None;
            }
            "break" => self.builder.jump(Jump::Break, span),
            "continue" => self.builder.jump(Jump::Continue, span),
            "return" => {
                let value = terms.first().map(|value| self.scalar(value));
                self.builder.jump(Jump::Return(value), span)
            }
            "raise" => {
                let unknown = self.unknown(terms, span);
                let raise = self.builder.call("raise", Routine::NeverReturns, vec![unknown], span);
                self.builder.statement(span, raise)
            }
            "" => {
                let call = self.value(&terms[0]).and_then(Tensor::scalar).filter(|_| self.builder.prelude.is_empty());
                self.builder.prelude.clear();
                let call = call.unwrap_or_else(|| self.unknown(terms, span));
                self.builder.statement(span, call)
            }
            word if word.ends_with('=') => self.assignment(statement),
            "with" | "try" | "finally" => {
                let first = if terms.is_empty() {
                    self.builder.statement(header, opaque(Vec::new(), header))
                } else {
                    self.unknown_assignment(statement)
                };
                block([first].into_iter().chain(self.nested(&statement.body)).collect(), span)
            }
            "?" if !statement.body.is_empty() => {
                let test = self.unknown_assignment(statement).expressions()[0].clone();
                let body = self.loop_body(statement, Vec::new());
                self.builder.repeat(Some(self.builder.quoted(test, header)), header, body)
            }
            _ if statement.body.is_empty() => self.unknown_assignment(statement),
            _ => self.perhaps(statement),
        })
    }

    fn while_loop(&mut self, statement: &Statement) -> Stmt {
        let test = Some(&statement.terms[0]).filter(|test| !test.is(Head::Name, "True"));
        self.scope.loops.push(statement.span);
        let condition =
            test.map(|test| (self.scalar(test), test.span)).map(|(test, span)| self.builder.quoted(test, span));
        self.scope.loops.pop();
        let body = self.loop_body(statement, Vec::new());
        self.builder.repeat(condition, statement.header, body)
    }
}

//! Runs C's preprocessor directives. `#include` is skipped, so the names that a header would declare stay undeclared.

use super::lex::{self, Token, TokenKind};
use super::macros::Macros;
use super::{library, parse};
use crate::scop::frame::{Directive, DirectiveKind};
use crate::source::{Diagnostic, Parsed, Span};

/// An `#if` whose `#endif` has not been reached.
struct Conditional {
    span: Span,
    active: bool,
    /// Whether all later branches are skipped, because one was taken already or the whole `#if` is in skipped code.
    settled: bool,
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: Macros<'a>,
    conditionals: Vec<Conditional>,
    output: Vec<Token<'a>>,
    directives: Vec<Directive>,
}

/// Returns the tokens after preprocessing, and the directives that matter to whoever replaces a part of the text.
/// `#pragma scop` and `#pragma endscop` are kept, each as a single token.
pub(super) fn preprocess(text: &str) -> Parsed<(Vec<Token<'_>>, Vec<Directive>)> {
    let mut state = Preprocessor::default();
    let mut tokens = lex::tokens(text).peekable();
    let starts_directive = |token: &Token| token.starts_line && token.is("#");
    while let Some(first) = tokens.next() {
        if starts_directive(&first) {
            let line: Vec<Token> = std::iter::from_fn(|| tokens.next_if(|token| !token.starts_line)).collect();
            state.directive(line.last().map_or(first.span, |last| first.span.to(last.span)), &line)?;
            continue;
        }
        let mut code = vec![first];
        code.extend(std::iter::from_fn(|| tokens.next_if(|token| !starts_directive(token))));
        if state.is_active() {
            let mut expanded = state.macros.expand(code)?;
            state.output.append(&mut expanded);
        }
    }
    match state.conditionals.last() {
        Some(open) => Err(Diagnostic::error(open.span, "this `#if` lacks its `#endif`")),
        None => Ok((state.output, state.directives)),
    }
}

impl<'a> Preprocessor<'a> {
    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|innermost| innermost.active)
    }

    fn directive(&mut self, span: Span, line: &[Token<'a>]) -> Parsed<()> {
        let Some((word, rest)) = line.split_first() else { return Ok(()) };
        let kind = directive_kind(&Vec::from_iter(line.iter().map(|token| &*token.text)));
        self.directives.extend((kind != DirectiveKind::Other || self.is_active()).then_some(Directive { span, kind }));
        let unmatched = || Diagnostic::error(span, format!("this `#{}` has no `#if`", word.text));
        match &*word.text {
            "if" | "ifdef" | "ifndef" => {
                let active = self.is_active() && self.holds(word, rest, span)?;
                self.conditionals.push(Conditional { span, active, settled: active || !self.is_active() });
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                let open = self.conditionals.pop().ok_or_else(unmatched)?;
                let active = !open.settled && (word.is("else") || self.holds(word, rest, span)?);
                self.conditionals.push(Conditional { span: open.span, active, settled: open.settled || active });
            }
            "endif" => _ = self.conditionals.pop().ok_or_else(unmatched)?,
            _ if !self.is_active() => {}
            "define" => self.define(macro_name(word, rest, span)?, &rest[1..])?,
            "undef" => self.macros.undefine(&macro_name(word, rest, span)?.text),
            "pragma" => match rest.first().map(|token| &*token.text) {
                Some("scop") => self.output.push(Token::new(TokenKind::ScopStart, "#pragma scop", span)),
                Some("endscop") => self.output.push(Token::new(TokenKind::ScopEnd, "#pragma endscop", span)),
                _ => {}
            },
            "include" | "include_next" | "import" | "line" | "warning" | "error" | "ident" => {}
            _ if word.kind == TokenKind::Number => {}
            other => return Err(Diagnostic::error(span, format!("`#{other}` is no directive of C"))),
        }
        Ok(())
    }

    /// Defines a macro. If it is a correct definition of `min`, `max`, `floord` or `ceild`, its uses are left as calls,
    /// which keeps loop bounds convex and statements readable. A macro that has such a name but computes something else
    /// is expanded like any other.
    fn define(&mut self, name: &Token<'a>, rest: &[Token<'a>]) -> Parsed<()> {
        self.macros.define(name, rest)?;
        if let Some(builtin) = library::builtin(&name.text)
            && builtin.is_computed_by(|a, b| self.evaluate_macro(name, a, b))
        {
            self.macros.leave_unexpanded(&name.text);
        }
        Ok(())
    }

    /// Returns the value of the macro call `name(a, b)`. The call and its arguments are surrounded by other operators,
    /// so that a definition that lacks parentheses gives a wrong value.
    fn evaluate_macro(&mut self, name: &Token, a: i128, b: i128) -> Option<i128> {
        let probe = format!("1 - 2 * {}({a} | 0, {b} | 0)", name.text);
        let owned = |token: Token| Token::new(token.kind, token.text.into_owned(), name.span);
        let expanded = self.macros.expand(lex::tokens(&probe).map(owned).collect()).ok()?;
        let value = parse::constant_value(expanded)?;
        (value % 2 != 0).then(|| (1 - value) / 2)
    }

    fn holds(&mut self, word: &Token, rest: &[Token<'a>], span: Span) -> Parsed<bool> {
        if word.text.ends_with("def") {
            return Ok(self.macros.is_defined(&macro_name(word, rest, span)?.text) != word.text.ends_with("ndef"));
        }
        let mut condition = Vec::new();
        let mut tokens = rest.iter().peekable();
        while let Some(token) = tokens.next() {
            if token.is("defined") {
                let bracketed = tokens.next_if(|next| next.is("(")).is_some();
                let defined = tokens.next().is_some_and(|name| self.macros.is_defined(&name.text));
                tokens.next_if(|next| bracketed && next.is(")"));
                condition.push(Token::new(TokenKind::Number, if defined { "1" } else { "0" }, token.span));
            } else {
                condition.push(token.clone());
            }
        }
        let value = parse::directive_value(without_calls(self.macros.expand(condition)?));
        value.map(|value| value != 0).ok_or_else(|| Diagnostic::error(span, "this condition is no integer constant"))
    }
}

fn directive_kind(words: &[&str]) -> DirectiveKind {
    match words {
        ["if" | "ifdef" | "ifndef", ..] => DirectiveKind::Conditional(1),
        ["elif" | "elifdef" | "elifndef" | "else", ..] => DirectiveKind::Conditional(0),
        ["endif", ..] => DirectiveKind::Conditional(-1),
        ["pragma", "omp", "parallel", "for" | "loop", ..]
        | ["pragma", "omp", "simd" | "unroll" | "tile", ..]
        | ["pragma", "acc", "parallel" | "kernels", "loop", ..]
        | ["pragma", "acc" | "clang", "loop", ..]
        | ["pragma", "GCC", "ivdep" | "unroll" | "novector", ..]
        | ["pragma", "unroll" | "nounroll" | "ivdep" | "simd" | "vector" | "novector" | "loop", ..] => {
            DirectiveKind::LoopPragma
        }
        ["pragma", "omp" | "acc", ..] => DirectiveKind::ThreadPragma,
        _ => DirectiveKind::Other,
    }
}

/// Replaces each use of a macro that a header or the compiler would define, such as `__has_include(<omp.h>)`, by 0, as
/// an undefined name is.
fn without_calls(tokens: Vec<Token>) -> Vec<Token> {
    let (mut kept, mut depth) = (Vec::<Token>::new(), 0);
    for token in tokens {
        let is_unknown = |name: &Token| {
            name.kind == TokenKind::Name
                && library::builtin(&name.text).is_none()
                && !matches!(&*name.text, "and" | "or" | "not")
        };
        if depth > 0 || token.is("(") && kept.last().is_some_and(is_unknown) {
            depth += token.nesting();
        } else {
            kept.push(token);
        }
    }
    kept
}

fn macro_name<'t, 'a>(word: &Token, rest: &'t [Token<'a>], span: Span) -> Parsed<&'t Token<'a>> {
    let name = rest.first().filter(|name| name.kind == TokenKind::Name);
    name.ok_or_else(|| Diagnostic::error(span, format!("expected a name after `#{}`", word.text)))
}

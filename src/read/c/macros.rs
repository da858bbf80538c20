//! Expands C macros, with limits on the size and the depth of the expansion.
//!
//! The tokens still to be scanned are kept on a stack. A use of a macro is replaced on the stack by its body, with the
//! arguments substituted, and is then scanned again. A marker below the body shows where the expansion ends, and until
//! then the macro is not expanded again. So with `#define N (N + 1)`, the token `N` becomes `(N + 1)` and the expansion
//! stops.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lex::{self, Token, TokenKind};
use crate::read::limits::MAX_NESTING;
use crate::source::{Diagnostic, Parsed, Span};

/// The most tokens that all expansions together may produce. A long token counts as several.
const MAX_EXPANDED_TOKENS: usize = 1_000_000;

pub(super) struct Macro<'a> {
    /// The parameters of a function-like macro, or `None` for an object-like macro.
    parameters: Option<Vec<String>>,
    variadic: bool,
    body: Vec<Token<'a>>,
}

/// An item on the stack of input: a token, or the marker for the end of a macro's expansion.
enum Pending<'a> {
    Token(Token<'a>),
    EndOf(String),
}

#[derive(Default)]
pub(super) struct Macros<'a> {
    /// The macros by name. `None` marks one that is defined but deliberately left unexpanded.
    defined: FxHashMap<String, Option<Rc<Macro<'a>>>>,
    /// The names of the macros whose expansion is being scanned.
    open: Vec<String>,
    spent: usize,
}

impl<'a> Macros<'a> {
    pub fn define(&mut self, name: &Token, rest: &[Token<'a>]) -> Parsed<()> {
        let mut definition = Macro { parameters: None, variadic: false, body: rest.to_vec() };
        if rest.first().is_some_and(|open| open.is("(") && !open.follows_space) {
            let unclosed = || Diagnostic::error(name.span, format!("the parameters of `{}` lack a `)`", name.text));
            let close = rest.iter().position(|token| token.is(")")).ok_or_else(unclosed)?;
            let names = rest[1..close].iter().filter(|token| token.kind == TokenKind::Name);
            let mut names: Vec<String> = names.map(|token| token.text.to_string()).collect();
            definition.variadic = rest[close - 1].is("...");
            if definition.variadic && rest[close - 2].kind != TokenKind::Name {
                names.push("__VA_ARGS__".into());
            }
            definition.parameters = Some(names);
            definition.body.drain(..=close);
        }
        self.defined.insert(name.text.to_string(), Some(Rc::new(definition)));
        Ok(())
    }

    pub fn leave_unexpanded(&mut self, name: &str) {
        self.defined.insert(name.into(), None);
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn expand(&mut self, tokens: Vec<Token<'a>>) -> Parsed<Vec<Token<'a>>> {
        self.open.clear();
        if self.defined.is_empty() { Ok(tokens) } else { self.scan(tokens, 0) }
    }

    fn scan(&mut self, tokens: Vec<Token<'a>>, depth: usize) -> Parsed<Vec<Token<'a>>> {
        let mut output = Vec::with_capacity(tokens.len());
        let mut pending: Vec<Pending> = tokens.into_iter().rev().map(Pending::Token).collect();
        while let Some(mut token) = self.next(&mut pending) {
            let definition =
                (token.kind == TokenKind::Name && !token.never_expands).then(|| self.defined.get(&*token.text));
            let Some(definition) = definition.flatten().cloned().flatten() else {
                output.push(token);
                continue;
            };
            token.never_expands = self.open.iter().any(|open| token.is(open));
            if token.never_expands || definition.parameters.is_some() && !opens_bracket(&pending) {
                output.push(token);
                continue;
            }
            if depth.max(self.open.len()) >= MAX_NESTING {
                return Err(Diagnostic::error(token.span, format!("macros nest more than {MAX_NESTING} deep")));
            }
            let arguments = self.arguments(&definition, &mut token, &mut pending)?;
            let replacement = self.substitute(&definition, &token, &arguments, depth)?;
            self.open.push(token.text.to_string());
            pending.push(Pending::EndOf(token.text.into_owned()));
            pending.extend(replacement.into_iter().rev().map(Pending::Token));
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Token<'a>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => self.open.retain(|open| *open != name),
            }
        }
    }

    /// Takes the arguments of a macro's use from `pending`, and extends the span of `name` to cover them.
    fn arguments(
        &mut self,
        definition: &Macro,
        name: &mut Token,
        pending: &mut Vec<Pending<'a>>,
    ) -> Parsed<Vec<Vec<Token<'a>>>> {
        let Some(parameters) = &definition.parameters else { return Ok(Vec::new()) };
        self.next(pending);
        let (mut arguments, mut current, mut brackets) = (Vec::new(), Vec::new(), 0);
        loop {
            let unclosed = || Diagnostic::error(name.span, format!("this use of `{}` lacks its `)`", name.text));
            let token = self.next(pending).ok_or_else(unclosed)?;
            let takes_the_rest = definition.variadic && arguments.len() + 1 == parameters.len();
            if brackets == 0 && token.is(")") {
                name.span = name.span.to(token.span);
                break;
            } else if brackets == 0 && token.is(",") && !takes_the_rest {
                arguments.push(std::mem::take(&mut current));
            } else {
                brackets += i32::from(token.is("(")) - i32::from(token.is(")"));
                current.push(token);
            }
        }
        if !(parameters.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if definition.variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let (wanted, given) = (parameters.len(), arguments.len());
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!("the macro `{}` takes {wanted} argument{plural}, not {given}", name.text);
            return Err(Diagnostic::error(name.span, message));
        }
        Ok(arguments)
    }

    /// Returns the macro's body with its parameters replaced. An argument is expanded first, unless it is an operand of
    /// `#` or `##`.
    fn substitute(
        &mut self,
        definition: &Macro<'a>,
        name: &Token,
        arguments: &[Vec<Token<'a>>],
        depth: usize,
    ) -> Parsed<Vec<Token<'a>>> {
        let body = &definition.body;
        let argument =
            |token: &Token| Some(&arguments[definition.parameters.as_ref()?.iter().position(|p| token.is(p))?]);
        let mut result: Vec<Token> = Vec::new();
        let mut left_is_empty = true;
        for (at, token) in body.iter().enumerate().filter(|(_, token)| !token.is("##") && !token.is("#")) {
            let follows = |text| at > 0 && body[at - 1].is(text);
            let pasted = follows("##") || body.get(at + 1).is_some_and(|next| next.is("##"));
            let mut part = match argument(token) {
                Some(given) if follows("#") => {
                    vec![Token::new(TokenKind::Text, format!("{:?}", lex::spell(given.iter().cloned())), name.span)]
                }
                Some(given) if pasted => given.clone(),
                Some(given) => {
                    self.spend(given, name.span)?;
                    self.scan(given.clone(), depth + 1)?
                }
                None => vec![Token { span: name.span, ..token.clone() }],
            };
            self.spend(&part, name.span)?;
            let is_empty = part.is_empty();
            if let Some(first) = part.first_mut() {
                first.follows_space = if at == 0 { name.follows_space } else { token.follows_space };
            }
            if follows("##") && !left_is_empty {
                paste(&mut result, &mut part, name.span);
            }
            left_is_empty = is_empty && (left_is_empty || !follows("##"));
            result.append(&mut part);
        }
        Ok(result)
    }

    fn spend(&mut self, tokens: &[Token], span: Span) -> Parsed<()> {
        self.spent += 1 + tokens.iter().map(|token| 1 + token.text.len() / 32).sum::<usize>();
        if self.spent > MAX_EXPANDED_TOKENS {
            return Err(Diagnostic::error(span, "the macros expand to more than a million tokens"));
        }
        Ok(())
    }
}

fn opens_bracket(pending: &[Pending]) -> bool {
    let next = pending.iter().rev().find(|item| matches!(item, Pending::Token(_)));
    matches!(next, Some(Pending::Token(token)) if token.is("("))
}

/// Joins the last token of `left` and the first of `right`, as `##` does.
fn paste<'a>(left: &mut Vec<Token<'a>>, right: &mut Vec<Token<'a>>, span: Span) {
    // In GNU C, `, ## __VA_ARGS__` drops the comma if there are no arguments, and otherwise leaves both sides as they
    // are.
    if left.last().is_some_and(|last| last.is(",")) {
        left.truncate(left.len() - usize::from(right.is_empty()));
    } else if let (Some(last), false) = (left.last_mut(), right.is_empty()) {
        let text = format!("{}{}", last.text, right.remove(0).text);
        let kind =
            lex::tokens(&text).next().filter(|token| token.is(&text)).map_or(TokenKind::Invalid, |token| token.kind);
        *last = Token { follows_space: last.follows_space, ..Token::new(kind, text, span) };
    }
}

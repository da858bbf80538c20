//! The parser's state, and its operations on the token stream. The grammar is in the neighbouring files.

use rustc_hash::FxHashSet;

use super::symbols::Symbols;
use super::{dialect, words};
use crate::ir::{Expr, ExprKind, Program, Quoted, Storage, VarId};
use crate::read::c::lex::{self, Token, TokenKind};
use crate::read::c::library::Library;
use crate::read::limits::MAX_NESTING;
use crate::source::{Diagnostic, Parsed, Span};

/// The limit on the depth of recursion and of the syntax tree. One pair of brackets can add three levels, as in
/// `(a + -(`.
const MAX_TREE_DEPTH: usize = 3 * MAX_NESTING + 20;

/// The function whose body is being parsed.
#[derive(Default)]
pub(super) struct OpenFunction {
    pub addressed_labels: Vec<String>,
}

pub(super) struct Parser<'a> {
    pub source: &'a str,
    /// The tokens, of which the last is always of the kind `End`.
    pub tokens: Vec<Token<'a>>,
    /// For each token that opens a bracket, the index after the one that closes it.
    pub bracket_ends: Vec<Option<usize>>,
    /// The index of the next token.
    pub at: usize,
    pub depth: usize,
    pub brackets: usize,
    /// Whether the text has shown itself to be C++, which has more keywords.
    pub is_cpp: bool,
    /// The width of the narrowest type that a number can have.
    pub least_bits: u32,

    pub symbols: Symbols,
    pub library: Library,
    /// The storage of a variable that is declared here, unless it states another.
    pub storage: Storage,
    pub function: Option<OpenFunction>,
    /// The variables that the enclosing `for` loops step.
    pub counters: Vec<VarId>,
    /// The variables that have been given an initial value.
    pub defined: FxHashSet<VarId>,
    pub program: Program,

    /// Whether a statement that cannot be parsed becomes opaque instead of failing the text.
    pub recovers: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub first_fault: Option<Diagnostic>,
    /// The first fault outside any function.
    pub skipped_outside: Option<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, mut tokens: Vec<Token<'a>>) -> Parser<'a> {
        let last = tokens.last().map(|last| last.span).unwrap_or_default();
        tokens.push(Token { starts_line: true, ..Token::new(TokenKind::End, "", last) });
        let mut program = Program::new();
        Parser {
            source,
            bracket_ends: dialect::bracket_ends(&tokens),
            tokens,
            at: 0,
            depth: 0,
            brackets: 0,
            is_cpp: false,
            least_bits: 32,
            symbols: Symbols::default(),
            library: Library::new(&mut program),
            storage: Storage::Static,
            function: None,
            counters: Vec::new(),
            defined: FxHashSet::default(),
            program,
            recovers: false,
            diagnostics: Vec::new(),
            first_fault: None,
            skipped_outside: None,
        }
    }

    pub fn token(&self, at: usize) -> &Token<'a> {
        &self.tokens[at.min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &Token<'a> {
        self.token(self.at)
    }

    pub fn ahead(&self, distance: usize) -> &Token<'a> {
        self.token(self.at + distance)
    }

    /// Returns the position after the bracket that closes the one at `open`, or `None` if there is none.
    pub fn after_brackets(&self, open: usize) -> Option<usize> {
        *self.bracket_ends.get(open)?
    }

    pub fn is_inside_braces(&self) -> bool {
        !self.peek().is("}") && self.peek().kind != TokenKind::End
    }

    /// Returns the text of the tokens from `start` up to `end`.
    pub fn spell(&self, start: usize, end: usize) -> String {
        lex::spell((start..end).map(|at| self.token(at).clone()))
    }

    /// Builds an expression as [`Expr::new`] does, and fails if the tree gets too deep.
    pub fn node(&self, kind: ExprKind, mark: Span) -> Parsed<Expr> {
        Some(Expr::new(kind, mark)).filter(|expr| expr.height <= MAX_TREE_DEPTH).ok_or_else(|| too_deep(mark))
    }

    pub fn previous(&self) -> &Token<'a> {
        self.token(self.at.saturating_sub(1))
    }

    pub fn advance(&mut self) -> String {
        let text = self.peek().text.to_string();
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek().is(text);
        self.at += usize::from(is_next);
        is_next
    }

    /// Takes the next token if it is one of `choices`.
    pub fn eat_any(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.eat(choice))
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Parsed<String> {
        if words::is_identifier(self.peek()) { Ok(self.advance()) } else { Err(self.expected("a name")) }
    }

    /// Returns the error for a missing `what`. If the next token is on a later line, the error points at the end of
    /// the unfinished line, which is where the user is typing.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let next = self.peek();
        let is_on_later_line = next.starts_line && self.at > 0 && next.kind != TokenKind::Invalid;
        if is_on_later_line { self.expected_after_previous(what) } else { self.expected_here(what) }
    }

    /// Returns the error for a missing `what` at the next token, or after the last token if the text ends here.
    pub fn expected_here(&self, what: &str) -> Diagnostic {
        let next = self.peek();
        let message = match (next.kind, next.text.chars().next()) {
            (TokenKind::Invalid, Some('"' | '\'')) => "this quotation mark is never closed".into(),
            (TokenKind::Invalid, _) if next.text.starts_with("/*") => "this comment lacks its `*/`".into(),
            (TokenKind::Invalid, _) => format!("`{}` has no meaning in C", next.text),
            (TokenKind::End, _) => return self.expected_after_previous(what),
            _ => format!("expected {what}, found `{}`", short(next)),
        };
        Diagnostic::error(next.span, message)
    }

    fn expected_after_previous(&self, what: &str) -> Diagnostic {
        Diagnostic::error(self.previous().span, format!("expected {what} after `{}`", short(self.previous())))
    }

    /// Returns the span from the token at `start` to the last token that was consumed.
    pub fn span_from(&self, start: usize) -> Span {
        self.token(start).span.to(self.previous().span)
    }

    /// Counts one more level of recursion, and fails past the limit. The caller decrements `depth` when it is done.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_TREE_DEPTH { Err(too_deep(self.peek().span)) } else { Ok(()) }
    }

    pub fn open(&mut self, bracket: &str) -> Parsed<usize> {
        self.expect(bracket)?;
        self.brackets += 1;
        if self.brackets > MAX_NESTING { Err(too_deep(self.previous().span)) } else { Ok(self.at - 1) }
    }

    pub fn close(&mut self, bracket: &str, opened: usize) -> Parsed<()> {
        if self.peek().kind == TokenKind::End {
            let open = &self.tokens[opened];
            return Err(Diagnostic::error(open.span, format!("this `{}` lacks its `{bracket}`", open.text)));
        }
        self.brackets -= 1;
        self.expect(bracket)
    }

    /// Skips a pair of brackets with everything inside it.
    pub fn skip_brackets(&mut self) -> Parsed<()> {
        let open = self.peek();
        let fault = || match open.nesting() {
            1 => Diagnostic::error(open.span, format!("this `{}` is never closed", open.text)),
            _ => self.expected("`(`"),
        };
        self.at = self.after_brackets(self.at).ok_or_else(fault)?;
        Ok(())
    }

    /// Skips to the next `,`, `;` or closing bracket that is not inside other brackets.
    pub fn skip_item(&mut self) -> Parsed<()> {
        while !matches!(&*self.peek().text, "," | ";" | "") && self.peek().nesting() >= 0 {
            match self.name_at(self.at) {
                Some((_, end)) => self.at = end,
                None if self.peek().nesting() > 0 => self.skip_brackets()?,
                None => self.at += 1,
            }
        }
        Ok(())
    }

    /// Skips the rest of a declaration, with its `;`.
    pub fn skip_to_semicolon(&mut self) -> Parsed<()> {
        self.skip_item()?;
        while self.eat(",") {
            self.skip_item()?;
        }
        self.expect(";")
    }

    /// Pairs `item` with the text of the tokens from `start` up to here. That is the text as the user wrote it, unless
    /// it holds a directive or a macro that expands to more than this item; then it is the preprocessed text.
    pub fn quote<T>(&self, start: usize, item: T) -> Quoted<T> {
        let tokens = &self.tokens[start..self.at];
        let span = tokens.iter().fold(self.tokens[start].span, |span, token| span.to(token.span));
        let neighbours = [start.checked_sub(1).map(|before| &self.tokens[before]), Some(self.peek())];
        let overlaps =
            |other: &&Token| other.kind != TokenKind::End && other.span.start < span.end && span.start < other.span.end;
        let text = match self.source.get(span.start..span.end) {
            Some(written) if !neighbours.iter().flatten().any(overlaps) && !written.contains('#') => {
                lex::spell(lex::tokens(written))
            }
            _ => lex::spell(tokens.iter().cloned()),
        };
        Quoted { item, text, span }
    }
}

fn short(token: &Token) -> String {
    token.text.chars().take(40).collect()
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("the code nests more than {MAX_NESTING} deep"))
}

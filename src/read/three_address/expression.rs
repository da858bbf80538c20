//! A parser for the expressions of one line. Three-address code has one operator in each, but slides often have more.

use std::ops::Range;

use crate::cfg::code::{Code, Mention, Operation, Piece, Term, VariableKind};
use crate::operator::{Binary, Precedence};
use crate::read::limits::MAX_NESTING;
use crate::source::{Diagnostic, Parsed, Span};

/// The spellings of operators other than C's.
const OTHER_SPELLINGS: [(&str, Binary); 11] = [
    ("<>", Binary::NotEqual),
    ("≠", Binary::NotEqual),
    ("≤", Binary::LessOrEqual),
    ("≥", Binary::GreaterOrEqual),
    ("×", Binary::Multiply),
    ("·", Binary::Multiply),
    ("−", Binary::Subtract),
    ("mod", Binary::Remainder),
    ("div", Binary::Divide),
    ("and", Binary::And),
    ("or", Binary::Or),
];
/// A longer expression is not listed among the available ones.
const MOST_PIECES: usize = 40;

/// How an expression is spelt, unless it reads memory or calls a function.
type Spelling = Option<Vec<Piece>>;

pub(in crate::read) struct Parser<'a, 'c> {
    text: &'a str,
    /// The byte of `text` that is next, which is never a blank.
    pub at: usize,
    /// Where `text` starts in the whole input.
    offset: usize,
    line: usize,
    kind: VariableKind,
    code: &'c mut Code,
    /// What has been read and computed so far.
    pub operation: Operation,
    /// Whether a single `=` compares.
    pub is_in_condition: bool,
    pub is_unlike_c: bool,
    depth: usize,
}

impl<'a, 'c> Parser<'a, 'c> {
    /// The names in `text`, which is line number `line` of its block, become variables of this `kind`.
    pub fn new(text: &'a str, offset: usize, line: usize, kind: VariableKind, code: &'c mut Code) -> Parser<'a, 'c> {
        let (at, operation) = (text.len() - text.trim_start().len(), Operation::default());
        Parser { text, at, offset, line, kind, code, operation, is_in_condition: false, is_unlike_c: false, depth: 0 }
    }

    /// Returns what is left of the line, which a comment ends.
    pub fn rest(&self) -> &'a str {
        Some(&self.text[self.at..]).filter(|rest| !rest.starts_with('#') && !rest.starts_with("//")).unwrap_or("")
    }

    fn advance(&mut self, bytes: usize) {
        self.at = self.text.len() - self.text[self.at + bytes..].trim_start().len();
    }

    /// Returns the span from the byte `start` to the end of what has been read.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.offset + start, self.offset + self.text[..self.at].trim_end().len().max(start))
    }

    /// Returns the name or the number that is next, which may be empty.
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        let is_in_word = |character: char| character.is_alphanumeric() || "_$.'′".contains(character);
        rest[..rest.find(|character| !is_in_word(character)).unwrap_or(rest.len())].trim_end_matches('.')
    }

    /// Takes a sign, or a keyword in any letter case.
    pub fn accept(&mut self, token: &str) -> bool {
        let is_keyword = token.starts_with(|first: char| first.is_ascii_alphabetic());
        let is_next = if is_keyword { self.word().eq_ignore_ascii_case(token) } else { self.rest().starts_with(token) };
        if is_next {
            self.advance(token.len());
        }
        is_next
    }

    pub fn accept_any(&mut self, tokens: &[&str]) -> bool {
        tokens.iter().any(|token| self.accept(token))
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.accept(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = &self.rest()[..self.word().len().max(self.rest().chars().next().map_or(0, char::len_utf8))];
        let span = Span::new(self.offset + self.at, self.offset + self.at + found.len());
        let found = if found.is_empty() { "the end of the line".into() } else { format!("`{found}`") };
        Diagnostic::error(span, format!("expected {what}, found {found}"))
    }

    /// Takes the next word, and returns it with its place.
    pub fn take_word(&mut self, what: &str) -> Parsed<(&'a str, Range<usize>)> {
        let (word, start) = (self.word(), self.at);
        if word.is_empty() {
            return Err(self.expected(what));
        }
        self.advance(word.len());
        Ok((word, start..start + word.len()))
    }

    pub fn mention(&mut self, bytes: Range<usize>) -> Mention {
        self.code.mention((self.line, self.text), bytes, self.kind)
    }

    pub fn expression(&mut self) -> Parsed<Spelling> {
        self.binary(Precedence::Comma)
    }

    /// Parses the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: Precedence) -> Parsed<Spelling> {
        let mut left = self.unary()?;
        while let Some((spelling, operator)) = self.operator().filter(|(_, it)| it.precedence() > floor) {
            self.advance(spelling.len());
            let right = self.binary(operator.precedence())?;
            self.operation.value.push(Term::Apply(operator));
            let joined =
                left.zip(right).map(|(left, right)| [left, vec![Piece::Text(format!(" {spelling} "))], right].concat());
            left = joined.filter(|pieces| pieces.len() <= MOST_PIECES);
            self.operation.expressions.extend(left.clone());
        }
        Ok(left)
    }

    /// Returns the binary operator that is next, as it is spelt.
    pub fn operator(&self) -> Option<(&'a str, Binary)> {
        let rest = self.rest();
        let meaning = |spelling: &'a str| {
            let other = OTHER_SPELLINGS.iter().find(|other| other.0 == spelling).map(|other| other.1);
            let equality = (self.is_in_condition && spelling == "=").then_some(Binary::Equal);
            Some((spelling, other.or(Binary::from_symbol(spelling)).or(equality)?))
        };
        let signs = [3, 2, 1].into_iter().filter_map(|length| rest.get(..length)).filter(|_| self.word().is_empty());
        signs.chain([self.word()]).find_map(meaning)
    }

    fn unary(&mut self) -> Parsed<Spelling> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Diagnostic::error(self.span_from(self.at), format!("this nests more than {MAX_NESTING} deep")));
        }
        let (start, word) = (self.at, self.word());
        let is_operator_word = ["minus", "uminus", "not"].contains(&word) && self.is_operand_after(word);
        self.is_unlike_c |= is_operator_word;
        let prefixes = [("-", 0), ("−", 0), ("~", -1), ("!", 0), ("¬", 0)];
        let prefix =
            prefixes.into_iter().find(|it| self.rest().starts_with(it.0)).or(is_operator_word.then_some((word, 0)));
        let spelling = if let Some((sign, left)) = prefix {
            self.advance(sign.len());
            self.operation.value.push(Term::Constant(left));
            let operand = self.unary()?;
            let operator = if ["!", "¬", "not"].contains(&sign) { Binary::Equal } else { Binary::Subtract };
            self.operation.value.push(Term::Apply(operator));
            let sign = &self.text[start..start + sign.len() + usize::from(is_operator_word)];
            operand.map(|operand| [vec![sign.into()], operand].concat())
        } else if self.accept_any(&["*", "&"]) {
            self.unary()?;
            self.unknown()
        } else {
            self.postfix()?
        };
        self.depth -= 1;
        Ok(spelling)
    }

    /// Tells the keyword in `minus a` or `call f` from a variable that has the same name.
    pub fn is_operand_after(&self, word: &str) -> bool {
        let after = self.rest()[word.len()..].strip_prefix(' ').map_or("", str::trim_start);
        after.starts_with(|first: char| first.is_alphanumeric() || "_($\"".contains(first))
    }

    fn unknown(&mut self) -> Spelling {
        self.operation.value.push(Term::Unknown);
        None
    }

    fn postfix(&mut self) -> Parsed<Spelling> {
        let mut spelling = self.primary()?;
        while self.accept("[") {
            self.arguments("]")?;
            spelling = self.unknown();
        }
        Ok(spelling)
    }

    pub fn arguments(&mut self, closing: &str) -> Parsed<()> {
        while !self.accept(closing) {
            self.expression()?;
            if !self.accept(",") {
                return self.expect(closing);
            }
        }
        Ok(())
    }

    fn primary(&mut self) -> Parsed<Spelling> {
        if self.accept("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner.map(|inner| [vec!["(".into()], inner, vec![")".into()]].concat()));
        }
        if let Some(length) = self.rest().strip_prefix('"').and_then(|rest| rest.find('"')) {
            self.advance(length + 2);
            return Ok(self.unknown());
        }
        let is_call = self.word().eq_ignore_ascii_case("call") && self.is_operand_after("call") && self.accept("call");
        self.is_unlike_c |= is_call;
        let (word, bytes) = self.take_word("an operand")?;
        if self.accept("(") {
            self.arguments(")")?;
            return Ok(self.unknown());
        } else if is_call {
            while self.accept(",") {
                self.unary()?;
            }
            return Ok(self.unknown());
        }
        let truth = ["false", "true"].iter().position(|truth| *truth == word).map(|truth| truth as i128);
        if truth.is_some() || word.starts_with(|first: char| first.is_ascii_digit() || ".'".contains(first)) {
            self.operation.value.push(truth.or(word.parse().ok()).map_or(Term::Unknown, Term::Constant));
            return Ok(Some(vec![word.into()]));
        }
        let mention = self.mention(bytes);
        let variable = mention.variable;
        self.operation.uses.push(mention);
        self.operation.value.push(Term::Variable(variable));
        Ok(Some(vec![Piece::Variable(variable)]))
    }
}

//! Parses expressions by precedence climbing, into trees that do not yet say what a name means.

use crate::read::limits::MAX_NESTING;
use crate::source::{Diagnostic, Parsed, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    Text,
    Sign,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    /// In lower case, if the language ignores case.
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Head {
    Name,
    Number,
    Text,
    Prefix,
    Infix,
    /// The parts are what is called or subscripted, and then what stands in the brackets.
    Call,
    Index,
    Member,
    /// The parts are the start, the stop and the step, each of which may be `Absent`.
    Slice,
    Absent,
    Tuple,
    List,
    /// `name=value` among arguments.
    Keyword,
    /// The parts are the test and the two values.
    Conditional,
    /// Something that is not parsed further. The parts are the names in it, and the text is its first token.
    Other,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub head: Head,
    /// The name, the operator or the spelling.
    pub text: String,
    pub parts: Vec<Term>,
    pub span: Span,
    pub height: usize,
    /// Whether it stands in parentheses, which makes a value of a variable.
    pub is_enclosed: bool,
}

pub(crate) struct Grammar {
    /// How tightly an operator binds to its left and to its right.
    pub infix: fn(&str) -> Option<(u8, u8)>,
    pub prefix: fn(&str) -> Option<u8>,
    pub member: &'static str,
    /// The words that can be no name.
    pub reserved: &'static [&'static str],
    /// Whether `a < b < c` means `a < b and b < c`.
    pub is_chained: fn(&str) -> bool,
}

pub(crate) struct Cursor<'a> {
    pub rest: &'a [Token],
    /// The span of the last token that was taken.
    pub last: Span,
    grammar: &'static Grammar,
    depth: usize,
}

/// Returns whether `name` is among the words of `list`.
pub(crate) fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this is nested more than {MAX_NESTING} deep"))
}

/// Returns the length of the number that `text` starts with. A point that `ends_number` rejects is no part of it.
pub(crate) fn number_length(text: &str, ends_number: fn(&str) -> bool) -> usize {
    let is_past = |&(at, letter): &(usize, char)| match letter {
        '.' => ends_number(&text[at..]),
        '+' | '-' => !text[..at].ends_with(['e', 'E', 'd', 'D']) || text[..at].contains(['x', 'X', '_']),
        _ => !letter.is_ascii_alphanumeric() && letter != '_',
    };
    text.char_indices().skip(1).find(is_past).map_or(text.len(), |(at, _)| at)
}

impl Token {
    pub fn is(&self, text: &str) -> bool {
        self.kind != Kind::Text && self.text == text
    }

    pub fn nesting(&self) -> isize {
        match (self.kind, self.text.as_str()) {
            (Kind::Sign, "(" | "[" | "{") => 1,
            (Kind::Sign, ")" | "]" | "}") => -1,
            _ => 0,
        }
    }

    /// Yields the tokens outside all brackets with their positions. Of a pair of brackets it yields the closing one.
    pub fn outermost(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
        let mut depth = 0;
        tokens.iter().enumerate().filter(move |(_, token)| {
            depth += token.nesting();
            depth <= 0
        })
    }

    pub fn span_of(tokens: &[Token]) -> Span {
        tokens.first().zip(tokens.last()).map_or(Span::default(), |(first, last)| first.span.to(last.span))
    }
}

impl Term {
    pub fn leaf(head: Head, text: &str, span: Span) -> Term {
        Term { head, text: text.into(), parts: Vec::new(), span, height: 1, is_enclosed: false }
    }

    pub fn new(head: Head, text: &str, parts: Vec<Term>, mark: Span) -> Parsed<Term> {
        let span = parts.iter().fold(mark, |span, part| span.to(part.span));
        let height = 1 + parts.iter().map(|part| part.height).max().unwrap_or(0);
        if height > MAX_NESTING {
            Err(too_deep(span))
        } else {
            Ok(Term { parts, height, ..Term::leaf(head, text, span) })
        }
    }

    /// Makes the term for tokens that are not parsed.
    pub fn other(tokens: &[Token], grammar: &Grammar) -> Term {
        let is_name = |&(at, token): &(usize, &Token)| {
            token.kind == Kind::Name
                && !grammar.reserved.contains(&&*token.text)
                && !(at > 0 && tokens[at - 1].is(grammar.member))
        };
        let parts = tokens
            .iter()
            .enumerate()
            .filter(is_name)
            .map(|(_, it)| Term::leaf(Head::Name, &it.text, it.span))
            .collect();
        Term {
            parts,
            height: 2,
            ..Term::leaf(Head::Other, tokens.first().map_or("", |it| &it.text), Token::span_of(tokens))
        }
    }

    pub fn name(&self) -> Option<&str> {
        (self.head == Head::Name).then_some(&self.text)
    }

    /// Returns a name with its members, such as `grid.cells`.
    pub fn path(&self, sign: &str) -> Option<String> {
        match self.head {
            Head::Member => Some(format!("{}{sign}{}", self.parts[0].path(sign)?, self.text)),
            _ => self.name().map(str::to_owned),
        }
    }

    pub fn is(&self, head: Head, text: &str) -> bool {
        self.head == head && self.text == text
    }

    pub fn given(&self) -> Option<&Term> {
        (self.head != Head::Absent).then_some(self)
    }

    /// Returns the items of a tuple, or else the term alone.
    pub fn items(&self) -> &[Term] {
        if self.head == Head::Tuple { &self.parts } else { std::slice::from_ref(self) }
    }

    pub fn descendants(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|term| pending.extend(term.parts.iter().rev())))
    }
}

impl<'a> Cursor<'a> {
    /// `before` is where a message points if there are no tokens.
    pub fn new(tokens: &'a [Token], before: Span, grammar: &'static Grammar) -> Cursor<'a> {
        Cursor { rest: tokens, last: before, grammar, depth: 0 }
    }

    pub fn at(&self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text))
    }

    pub fn take(&mut self) -> Option<&'a Token> {
        let (first, rest) = self.rest.split_first()?;
        (self.rest, self.last) = (rest, first.span);
        Some(first)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.at(text) && self.take().is_some()
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        match self.rest.first() {
            Some(token) => Diagnostic::error(token.span, format!("expected {what}, found `{}`", token.text)),
            None => Diagnostic::error(self.last, format!("expected {what} after this")),
        }
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn end(&self) -> Parsed<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the statement")) }
    }

    pub fn name(&mut self) -> Parsed<Term> {
        let name = self.rest.first().filter(|it| it.kind == Kind::Name && !self.grammar.reserved.contains(&&*it.text));
        let name = name.ok_or_else(|| self.expected("a name"))?;
        self.take();
        Ok(Term::leaf(Head::Name, &name.text, name.span))
    }

    /// Takes the tokens up to and with the bracket that closes the next one, or else one token.
    pub fn group(&mut self) -> Parsed<&'a [Token]> {
        let open = self.rest.first().ok_or_else(|| self.expected("more"))?;
        let unclosed = || Diagnostic::error(open.span, format!("this `{}` is not closed", open.text));
        let (end, last) = Token::outermost(self.rest).next().ok_or_else(unclosed)?;
        let group = &self.rest[..=end];
        (self.rest, self.last) = (&self.rest[end + 1..], last.span);
        Ok(group)
    }

    /// Parses terms with commas between them as a tuple, and a single term as itself.
    pub fn terms(&mut self) -> Parsed<Term> {
        let mut items = vec![self.term()?];
        if !self.at(",") {
            return Ok(items.remove(0));
        }
        while self.eat(",") && !self.rest.is_empty() {
            items.push(self.term()?);
        }
        Term::new(Head::Tuple, "", items, self.last)
    }

    pub fn term(&mut self) -> Parsed<Term> {
        self.above(0)
    }

    /// Parses a term whose operators bind more tightly than `level`.
    pub fn above(&mut self, level: u8) -> Parsed<Term> {
        if self.depth >= MAX_NESTING {
            return Err(too_deep(self.last));
        }
        self.depth += 1;
        let term = self.operations(level);
        self.depth -= 1;
        term
    }

    fn operations(&mut self, level: u8) -> Parsed<Term> {
        let next = |cursor: &Cursor<'a>| cursor.rest.first().filter(|token| token.kind != Kind::Text);
        let mut left = match next(self).and_then(|token| Some((token, (self.grammar.prefix)(&token.text)?))) {
            Some((token, binding)) => {
                self.take();
                Term::new(Head::Prefix, &token.text, vec![self.above(binding.max(level))?], token.span)?
            }
            None => self.primary()?,
        };
        let mut compared: Option<Term> = None;
        while let Some(token) = next(self)
            && let Some((_, binding)) = (self.grammar.infix)(&token.text).filter(|it| it.0 > level)
        {
            self.take();
            let right = self.above(binding)?;
            let is_chained = (self.grammar.is_chained)(&token.text);
            left = match std::mem::replace(&mut compared, is_chained.then(|| right.clone())) {
                _ if token.is("if") => {
                    self.expect("else")?;
                    Term::new(Head::Conditional, "", vec![right, left, self.term()?], token.span)?
                }
                Some(middle) if is_chained && middle.descendants().all(|it| it.height < 8) => {
                    let test = Term::new(Head::Infix, &token.text, vec![middle, right], token.span)?;
                    Term::new(Head::Infix, "and", vec![left, test], token.span)?
                }
                Some(_) if is_chained => Term::new(Head::Other, "", vec![left, right], token.span)?,
                _ => Term::new(Head::Infix, &token.text, vec![left, right], token.span)?,
            };
        }
        Ok(left)
    }

    /// Parses a name, a constant or brackets, with the arguments, subscripts and members that follow.
    pub fn primary(&mut self) -> Parsed<Term> {
        let token = self.rest.first().ok_or_else(|| self.expected("a value"))?;
        let mut term = match token.kind {
            Kind::Name if token.is("lambda") && self.grammar.reserved.contains(&"lambda") => {
                self.last = Token::span_of(self.rest);
                Term::other(std::mem::take(&mut self.rest), self.grammar)
            }
            Kind::Name => self.name()?,
            Kind::Number => Term::leaf(Head::Number, &token.text, Token::span_of(self.group()?)),
            Kind::Text => {
                let mut text = Vec::new();
                while self.rest.first().is_some_and(|next| next.kind == Kind::Text) {
                    text.extend(self.take().map(|part| part.text.as_str()));
                }
                Term::leaf(Head::Text, &text.join(" "), token.span.to(self.last))
            }
            Kind::Sign if token.nesting() > 0 => {
                let (mut items, has_comma) = self.bracketed()?;
                let span = token.span.to(self.last);
                match token.text.as_str() {
                    "[" => Term::new(Head::List, "", items, span)?,
                    _ if items.len() == 1 && !has_comma => Term { span, is_enclosed: true, ..items.remove(0) },
                    _ => Term::new(Head::Tuple, "", items, span)?,
                }
            }
            Kind::Sign => return Err(self.expected("a value")),
        };
        loop {
            term = if self.eat(self.grammar.member) {
                let member = self.name()?;
                Term::new(Head::Member, &member.text, vec![term], member.span)?
            } else if self.at("(") || self.at("[") {
                let head = if self.at("(") { Head::Call } else { Head::Index };
                let items = self.bracketed()?.0;
                Term::new(head, "", [term].into_iter().chain(items).collect(), self.last)?
            } else {
                return Ok(term);
            };
        }
    }

    /// Parses the items in the brackets that come next, and tells whether they have a comma.
    pub fn bracketed(&mut self) -> Parsed<(Vec<Term>, bool)> {
        if self.rest.first().is_none_or(|token| token.nesting() <= 0) {
            return Err(self.expected("`(`"));
        }
        let group = self.group()?;
        let (open, inside, close) = (&group[0], &group[1..group.len() - 1], &group[group.len() - 1]);
        let partner = if open.is("(") {
            ")"
        } else if open.is("[") {
            "]"
        } else {
            "}"
        };
        if !close.is(partner) {
            return Err(Diagnostic::error(close.span, format!("expected `{partner}`, found `{}`", close.text)));
        }
        let has = |text| Token::outermost(inside).any(|(_, token)| token.is(text));
        let is_comprehension = self.grammar.reserved.contains(&"for") && has("for");
        let is_constructor = inside.first().is_some_and(|first| first.is("/")) || open.is("[") && has("::");
        if open.is("{") || is_comprehension || is_constructor || has(":=") {
            return Ok((vec![Term::other(group, self.grammar)], false));
        }
        let (mut cursor, mut items) = (Cursor { rest: inside, last: open.span, ..*self }, Vec::new());
        while !cursor.rest.is_empty() {
            items.push(cursor.item()?);
            if !cursor.rest.is_empty() && !cursor.eat(",") {
                return Err(cursor.expected(&format!("`,` or `{partner}`")));
            }
        }
        Ok((items, has(",")))
    }

    fn item(&mut self) -> Parsed<Term> {
        if self.rest.get(1).is_some_and(|next| next.is("=")) {
            let name = self.name()?;
            self.take();
            return Term::new(Head::Keyword, &name.text, vec![self.item()?], name.span);
        }
        let mut parts = Vec::new();
        loop {
            let is_star = self.at("*") && self.rest.get(1).is_none_or(|next| next.is(","));
            parts.push(match self.rest.first() {
                Some(token) if is_star || token.is("...") => Term::other(self.group()?, self.grammar),
                Some(token) if ![":", "::", ","].iter().any(|sign| token.is(sign)) => self.term()?,
                _ if parts.is_empty() && self.at(",") => return Err(self.expected("a value")),
                next => Term::leaf(Head::Absent, "", next.filter(|_| parts.is_empty()).map_or(self.last, |it| it.span)),
            });
            if parts.len() == 1 && self.eat("::") {
                parts.push(Term::leaf(Head::Absent, "", self.last));
            } else if parts.len() == 3 || !self.eat(":") {
                break;
            }
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        parts.resize(3, Term::leaf(Head::Absent, "", self.last));
        Term::new(Head::Slice, "", parts, self.last)
    }

    /// Parses one term in parentheses, and nothing that follows them.
    pub fn enclosed(&mut self) -> Parsed<Term> {
        match self.bracketed()?.0.try_into() {
            Ok::<[Term; 1], _>([term]) => Ok(term),
            Err(_) => Err(Diagnostic::error(self.last, "expected one value in these parentheses")),
        }
    }
}

//! Parses logical lines into statements, and nests them by their indentation.

use super::lex::Line;
use crate::read::limits::MAX_NESTING;
use crate::read::lowering::{Builder, Cursor, Grammar, Head, Kind, Term, Token, too_deep};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) struct Statement {
    /// The keyword, the sign of an assignment, nothing for an expression, or `?` for what could not be parsed.
    pub word: String,
    /// The targets and then the value, the target and the sequence of a `for`, or the name and the parameters of a `def`.
    pub terms: Vec<Term>,
    pub body: Vec<Statement>,
    pub header: Span,
    pub span: Span,
}

const COMPOUND: [&str; 11] = ["if", "elif", "else", "for", "while", "def", "class", "with", "try", "except", "finally"];
const COMPARISON: u8 = 8;

pub(super) const GRAMMAR: Grammar = Grammar {
    infix: |sign| {
        let level = match sign {
            "if" => 1,
            "or" => 2,
            "and" => 4,
            "<" | "<=" | ">" | ">=" | "==" | "!=" | "in" | "not in" | "is" | "is not" => COMPARISON,
            "|" => 10,
            "^" => 12,
            "&" => 14,
            "<<" | ">>" => 16,
            "+" | "-" => 18,
            "*" | "/" | "//" | "%" | "@" => 20,
            "**" => return Some((24, 21)),
            _ => return None,
        };
        Some((level, level))
    },
    prefix: |sign| match sign {
        "*" | "**" | "yield" | "await" => Some(0),
        "not" => Some(6),
        "-" | "+" | "~" => Some(22),
        _ => None,
    },
    member: ".",
    reserved: &[
        "and", "or", "not", "in", "is", "if", "elif", "else", "for", "while", "def", "class", "return", "lambda", "as",
        "import", "from",
    ],
    is_chained: |sign| ["<", "<=", ">", ">=", "==", "!="].contains(&sign),
};

impl Statement {
    /// Yields this statement and those in it, without the bodies of functions and classes.
    pub fn descendants(&self) -> impl Iterator<Item = &Statement> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|it| pending.extend(it.body.iter().rev().filter(|_| !it.is_scope())))
        })
    }

    pub fn is_scope(&self) -> bool {
        self.word == "def" || self.word == "class"
    }

    pub fn is_loop(&self) -> bool {
        self.word == "for" || self.word == "while"
    }

    /// Returns what the statement assigns to, with tuples taken apart.
    pub fn targets(&self) -> Vec<&Term> {
        let mut pending = Vec::from_iter(match self.word.as_str() {
            "?" | "with" | "except" | "del" => self.terms.iter().flat_map(|term| &term.parts).collect(),
            word if word == "for" || word.ends_with('=') => self.terms.iter().rev().skip(1).collect(),
            _ => Vec::new(),
        });
        let mut targets = Vec::new();
        while let Some(target) = pending.pop() {
            match target.head {
                Head::Tuple | Head::List | Head::Prefix => pending.extend(&target.parts),
                _ => targets.push(target),
            }
        }
        targets
    }
}

pub(super) fn module(mut lines: &[Line], builder: &mut Builder) -> Parsed<Vec<Statement>> {
    let mut statements = Vec::new();
    // An excerpt may begin within a block.
    while let Some(first) = lines.first() {
        statements.append(&mut suite(&mut lines, first.indentation, 0, builder)?);
    }
    Ok(statements)
}

fn suite(lines: &mut &[Line], indentation: usize, depth: usize, builder: &mut Builder) -> Parsed<Vec<Statement>> {
    let mut statements = Vec::<Statement>::new();
    while let Some((line, rest)) = lines.split_first().filter(|(line, _)| line.indentation >= indentation) {
        *lines = rest;
        let tokens = if line.tokens[0].is("async") && line.tokens.len() > 1 { &line.tokens[1..] } else { &line.tokens };
        let first = &tokens[0];
        if depth >= MAX_NESTING {
            return Err(too_deep(first.span));
        } else if line.indentation > indentation {
            return Err(Diagnostic::error(first.span, "the indentation of this line matches no block"));
        } else if !COMPOUND.iter().any(|word| first.is(word)) && !tokens[tokens.len() - 1].is(":") {
            statements.append(&mut simple_statements(tokens, builder));
            continue;
        }
        let Some((colon, _)) = Token::outermost(tokens).find(|(_, token)| token.is(":")) else {
            return Err(Diagnostic::error(
                tokens[tokens.len() - 1].span,
                format!("expected `:` at the end of this `{}`", first.text),
            ));
        };
        let header = Token::span_of(&tokens[..=colon]);
        let mut statement = parsed(&tokens[..colon], header, builder, compound);
        statement.body = match lines.first().filter(|next| next.indentation > indentation) {
            _ if colon + 1 < tokens.len() => simple_statements(&tokens[colon + 1..], builder),
            Some(next) => suite(lines, next.indentation, depth + 1, builder)?,
            None => return Err(Diagnostic::error(header, "expected an indented block after this")),
        };
        statement.span = statement.body.last().map_or(header, |last| header.to(last.span));
        statements.push(statement);
    }
    Ok(statements)
}

type Parse = fn(&mut Cursor) -> Parsed<(String, Vec<Term>)>;

fn parsed(tokens: &[Token], span: Span, builder: &mut Builder, parse: Parse) -> Statement {
    let mut cursor = Cursor::new(tokens, span, &GRAMMAR);
    let (word, terms) = parse(&mut cursor).and_then(|parts| cursor.end().map(|()| parts)).unwrap_or_else(|fault| {
        builder.pass_over(fault);
        ("?".into(), vec![Term { span, ..Term::other(tokens, &GRAMMAR) }])
    });
    Statement { word, terms, body: Vec::new(), header: span, span }
}

fn simple_statements(tokens: &[Token], builder: &mut Builder) -> Vec<Statement> {
    let statements = tokens.split(|token| token.is(";")).filter(|part| !part.is_empty());
    statements.map(|part| parsed(part, Token::span_of(part), builder, simple)).collect()
}

fn unparsed(cursor: &mut Cursor) -> Vec<Term> {
    vec![Term::other(std::mem::take(&mut cursor.rest), &GRAMMAR)]
}

fn compound(cursor: &mut Cursor) -> Parsed<(String, Vec<Term>)> {
    let word = cursor.take().map_or(String::new(), |token| token.text.clone());
    let terms = match word.as_str() {
        "if" | "elif" | "while" => vec![cursor.term()?],
        "else" | "try" | "finally" => Vec::new(),
        "for" => {
            let mut targets = vec![cursor.above(COMPARISON)?];
            while cursor.eat(",") && !cursor.at("in") {
                targets.push(cursor.above(COMPARISON)?);
            }
            let target =
                if targets.len() == 1 { targets.remove(0) } else { Term::new(Head::Tuple, "", targets, cursor.last)? };
            cursor.expect("in")?;
            vec![target, cursor.terms()?]
        }
        "def" | "class" => {
            let mut terms = vec![cursor.name()?];
            let list = if cursor.at("(") { cursor.group()? } else { &[] };
            let (mut depth, mut is_next) = (0, true);
            for token in list {
                depth += token.nesting();
                if is_next && token.kind == Kind::Name {
                    terms.push(Term::leaf(Head::Name, &token.text, token.span));
                }
                is_next = depth == 1 && (token.is(",") || is_next && token.kind != Kind::Name);
            }
            cursor.rest = &[];
            terms
        }
        "with" | "except" => return Ok((word, unparsed(cursor))),
        _ => return Ok(("case".into(), unparsed(cursor))),
    };
    Ok((word, terms))
}

fn simple(cursor: &mut Cursor) -> Parsed<(String, Vec<Term>)> {
    let word = cursor.rest[0].text.clone();
    match word.as_str() {
        "pass" | "break" | "continue" | "return" => {
            cursor.take();
            return Ok((word, if cursor.rest.is_empty() { Vec::new() } else { vec![cursor.terms()?] }));
        }
        "import" | "from" | "global" | "nonlocal" | "del" | "assert" | "raise" | "yield" | "@" => {
            cursor.take();
            return Ok((word, unparsed(cursor)));
        }
        _ => {}
    }
    let mut terms = vec![cursor.terms()?];
    if cursor.eat(":") {
        cursor.term()?;
        if cursor.rest.is_empty() {
            return Ok(("pass".into(), Vec::new()));
        }
    }
    let is_assignment = |token: &&Token| token.kind == Kind::Sign && token.text.ends_with('=');
    let sign = cursor.rest.first().filter(is_assignment).map_or(String::new(), |token| token.text.clone());
    while !sign.is_empty() && (sign == "=" || terms.len() == 1) && cursor.eat(&sign) {
        terms.push(cursor.terms()?);
    }
    Ok((sign, terms))
}

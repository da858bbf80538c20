//! Parses the nodes of an isl schedule tree. isl writes them as YAML, either in flow style,
//! `{ domain: "…", child: { … } }`, or in block style, where indentation shows the nesting.

use std::collections::BTreeMap;

use presburger::parse::{self, MAX_NESTING};
use presburger::{Map, ParseError, PwAff, UnionMap, UnionSet};
use tokens::TokenKind::{End, Sign, Text, Unclosed};

use super::tokens::{self, Token, tokens};
use crate::read::names::DistinctNames;
use crate::scop::{Band, Kind, Member, Tree};
use crate::source::{Diagnostic, Parsed, Span};

pub(in crate::read) struct ParsedTree {
    pub tree: Tree,
    /// The span of each statement's set in the root's domain.
    pub statement_spans: Vec<Span>,
    /// Whether the text ends before all brackets are closed.
    pub is_unclosed: bool,
    /// Pairs of a statement's new name and its written name, for statements that shared a name.
    pub renamed: Vec<(String, String)>,
}

pub(in crate::read) fn parse_tree(text: &str) -> Parsed<ParsedTree> {
    let mut parser = Parser {
        text,
        tokens: tokens(text),
        position: 0,
        names: DistinctNames::default(),
        statement_spans: Vec::new(),
        is_unclosed: false,
    };
    let tree = parser.node(0)?;
    if parser.peek().kind != End {
        return Err(parser.error("this stands after the end of the tree; check its brackets and indentation"));
    }
    Ok(ParsedTree {
        tree,
        statement_spans: parser.statement_spans,
        is_unclosed: parser.is_unclosed,
        renamed: parser.names.renamed,
    })
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    position: usize,
    names: DistinctNames,
    statement_spans: Vec<Span>,
    is_unclosed: bool,
}

/// The entries of one node. `texts` has each key in order, with the span of its value, or of the key itself if the
/// value is not a scalar.
#[derive(Default)]
struct Keys<'a> {
    texts: Vec<(&'a str, Span)>,
    coincident: Vec<bool>,
    children: Vec<Tree>,
}

impl Keys<'_> {
    fn get(&self, key: &str) -> Option<Span> {
        self.texts.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

/// Returns the kind of node that has this key. `child` belongs to no one kind.
fn owner(key: &str) -> Option<&str> {
    match key {
        "schedule" | "permutable" | "coincident" | "options" => Some("band"),
        "contraction" | "expansion" => Some("expansion"),
        "domain" | "sequence" | "set" | "filter" | "context" | "guard" | "mark" | "extension" | "leaf" => Some(key),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.position]
    }

    fn slice(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    fn take(&mut self, sign: u8) -> bool {
        let is_next = self.peek().kind == Sign(sign);
        self.position += usize::from(is_next);
        is_next
    }

    fn error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(self.peek().span, message)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        self.error(&match self.peek().kind {
            End => format!("the tree ends where {what} should follow"),
            Unclosed => "the closing `\"` of this text is missing".into(),
            _ => format!("expected {what} here"),
        })
    }

    fn close(&mut self, sign: u8) -> Parsed<()> {
        if self.take(sign) {
            return Ok(());
        }
        self.is_unclosed = self.peek().kind == End;
        if self.is_unclosed { Ok(()) } else { Err(self.expected(&format!("`,` or `{}`", char::from(sign)))) }
    }

    fn scalar(&mut self, what: &str) -> Parsed<Span> {
        let token = self.peek();
        if token.kind != Text
            || (self.slice(token.span).starts_with('\'') && !self.text[..token.span.start].ends_with('"'))
        {
            return Err(self.expected(what));
        }
        self.position += 1;
        Ok(token.span)
    }

    fn node(&mut self, depth: usize) -> Parsed<Tree> {
        if depth > MAX_NESTING {
            return Err(self.error(&format!("the tree is nested more than {MAX_NESTING} deep")));
        }
        let is_flow = self.take(b'{');
        let first = self.peek();
        let mut keys = Keys::default();
        loop {
            self.entry(&mut keys, depth, (!is_flow).then_some(first.column))?;
            let goes_on =
                if is_flow { self.take(b',') } else { self.peek().kind == Text && self.peek().column == first.column };
            if !goes_on {
                break;
            }
        }
        if is_flow {
            self.close(b'}')?;
        }
        let kind = self.kind(&keys, first.span, depth)?;
        if keys.children.is_empty() && !matches!(kind, Kind::Leaf) {
            keys.children.push(Tree::leaf());
        }
        Ok(Tree { kind, children: keys.children })
    }

    /// Reads the name of a key, and checks that it belongs to the same kind of node as the keys before it.
    fn key(&mut self, keys: &Keys) -> Parsed<(&'a str, Span)> {
        let span = self.scalar("a key such as `child`")?;
        let key = self.slice(span);
        let kind = keys.texts.first().and_then(|first| owner(first.0));
        let complaint = match (kind, owner(key)) {
            _ if keys.get(key).is_some() => format!("`{key}` stands twice in one node; is the indentation lost?"),
            (None, None) if key == "child" => "`child` cannot be the first key of a node".into(),
            (Some(kind @ ("sequence" | "set" | "leaf")), _) => format!("a {kind} node has no key `{key}`"),
            (_, None) if key != "child" => format!("a schedule tree has no key `{key}`"),
            (Some(kind), Some(other)) if kind != other => format!("a {kind} node has no key `{key}`"),
            _ if key != "leaf" && !self.take(b':') => return Err(self.expected("`:`")),
            _ => return Ok((key, span)),
        };
        Err(Diagnostic::error(span, complaint))
    }

    /// Reads one key and its value into `keys`. In block style, `column` is the column in which the node's keys start.
    fn entry(&mut self, keys: &mut Keys<'a>, depth: usize, column: Option<usize>) -> Parsed<()> {
        let (key, mut span) = self.key(keys)?;
        match key {
            "leaf" => {}
            "child" if self.peek().kind == Text && column.is_some_and(|column| self.peek().column <= column) => {
                return Err(self.error("a child must be indented further than its parent; is the indentation lost?"));
            }
            "child" => keys.children.push(self.node(depth + 1)?),
            "sequence" | "set" => self.list(|parser| {
                let start = parser.peek().span;
                keys.children.push(parser.node(depth + 1)?);
                let is_filter = matches!(keys.children.last(), Some(Tree { kind: Kind::Filter(_), .. }));
                if is_filter {
                    Ok(())
                } else {
                    Err(Diagnostic::error(start, "each child of a sequence or set must be a filter"))
                }
            })?,
            "coincident" => self.list(|parser| {
                let flag = parser.scalar("0 or 1")?;
                keys.coincident.push(parser.flag(flag)?);
                Ok(())
            })?,
            _ => span = self.scalar("a value in double quotes")?,
        }
        keys.texts.push((key, span));
        Ok(())
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        let first = self.peek();
        if self.take(b'[') {
            item(self)?;
            while self.take(b',') {
                item(self)?;
            }
            return self.close(b']');
        }
        if first.kind != Sign(b'-') {
            return Err(self.expected("a list"));
        }
        while self.peek().column == first.column && self.take(b'-') {
            item(self)?;
        }
        Ok(())
    }

    fn flag(&self, span: Span) -> Parsed<bool> {
        match self.slice(span) {
            "0" | "false" => Ok(false),
            "1" | "true" => Ok(true),
            _ => Err(Diagnostic::error(span, "expected 0 or 1 here")),
        }
    }

    fn isl<T>(&self, span: Span, read: fn(&str) -> Result<T, ParseError>) -> Parsed<T> {
        read(self.slice(span)).map_err(|error| Diagnostic::error(within(span, error.range), error.message))
    }

    fn kind(&mut self, keys: &Keys, start: Span, depth: usize) -> Parsed<Kind> {
        let (first_key, span) = keys.texts[0];
        let needed =
            |key: &str| keys.get(key).ok_or_else(|| Diagnostic::error(start, format!("this node lacks its `{key}`")));
        if (first_key == "domain") != (depth == 0) {
            return Err(Diagnostic::error(start, "a tree has one `domain` node, at its root"));
        }
        Ok(match first_key {
            "domain" => {
                let parts = self.isl(span, parse::read_sets)?.parts;
                let parts = parts.into_iter().filter(|part| !part.value.space().is_params());
                let (sets, spans) = parts.map(|part| (self.names.set(&part.value), within(span, part.range))).unzip();
                self.statement_spans = spans;
                Kind::Domain(UnionSet::from_parts(sets))
            }
            "filter" => {
                let filter = self.isl(span, str::parse::<UnionSet>)?;
                Kind::Filter(UnionSet::from_parts(filter.parts().iter().map(|part| self.names.set(part)).collect()))
            }
            "sequence" => Kind::Sequence,
            "set" => Kind::Set,
            "leaf" => Kind::Leaf,
            "mark" => Kind::Mark(self.slice(span).into()),
            "context" => Kind::Context(self.isl(span, str::parse)?),
            "guard" => Kind::Guard(self.isl(span, str::parse)?),
            "extension" => Kind::Extension(self.instance_map(span, false)?),
            "contraction" | "expansion" => Kind::Expansion {
                contraction: self.instance_map(needed("contraction")?, true)?,
                expansion: self.instance_map(needed("expansion")?, true)?,
            },
            _ => Kind::Band(self.band(needed("schedule")?, keys)?),
        })
    }

    fn instance_map(&mut self, span: Span, from_instances: bool) -> Parsed<UnionMap> {
        let maps = self.isl(span, str::parse::<UnionMap>)?;
        let renamed = maps.parts().iter().map(|map| {
            let input = if from_instances { self.names.tuple(map.input()) } else { map.input().clone() };
            Map::new(input, self.names.tuple(map.output()), map.wrap())
        });
        Ok(UnionMap::from_parts(renamed.collect()))
    }

    fn band(&mut self, schedule: Span, keys: &Keys) -> Parsed<Band> {
        let members =
            self.isl(schedule, parse::read_multi_union_pw_aff)?.into_iter().enumerate().map(|(position, member)| {
                Member {
                    values: self.by_statement(member.value),
                    coincident: keys.coincident.get(position) == Some(&true),
                    span: Some(within(schedule, member.range)),
                    ..Member::default()
                }
            });
        Ok(Band {
            members: members.collect(),
            permutable: keys.get("permutable").map(|span| self.flag(span)).transpose()? == Some(true),
            options: keys.get("options").map(|span| self.isl(span, str::parse::<UnionSet>)).transpose()?,
        })
    }

    fn by_statement(&mut self, functions: Vec<PwAff>) -> BTreeMap<String, PwAff> {
        let mut values = BTreeMap::new();
        for function in functions {
            let space = self.names.tuple(function.space());
            values.insert(space.name().to_owned(), function.with_space(space));
        }
        values
    }
}

fn within(outer: Span, inner: std::ops::Range<usize>) -> Span {
    Span::new(outer.start + inner.start, outer.start + inner.end)
}

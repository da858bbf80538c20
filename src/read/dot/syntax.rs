//! A DOT graph as Graphviz sees it, before any dialect gives it a meaning. Default attributes are applied, and
//! `a -> b -> c` and `a -> {b c}` are expanded into single edges.

use std::borrow::Cow;

use super::lexer::Token;
use crate::source::Span;

/// The attributes that matter for control flow. All others are parsed and dropped.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Label,
    /// `xlabel`, `taillabel` or `headlabel`.
    SideLabel,
    Shape,
    Style,
    Colour,
    Direction,
    TailPort,
    /// Edges with the same ends and the same key are one edge.
    EdgeName,
    Weight,
}

impl Key {
    pub fn named(name: &str) -> Option<Key> {
        Some(match name {
            "label" => Key::Label,
            "xlabel" | "taillabel" | "headlabel" => Key::SideLabel,
            "shape" => Key::Shape,
            "style" => Key::Style,
            "color" => Key::Colour,
            "dir" => Key::Direction,
            "tailport" => Key::TailPort,
            "key" => Key::EdgeName,
            "weight" => Key::Weight,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a>([Option<Token<'a>>; Key::Weight as usize + 1]);

impl<'a> Attributes<'a> {
    pub fn set(&mut self, key: Key, value: Token<'a>) {
        self.0[key as usize] = Some(value);
    }

    pub fn token(&self, key: Key) -> Option<Token<'a>> {
        self.0[key as usize]
    }

    /// Returns the value of an attribute, or an empty string if it is not set.
    pub fn get(&self, key: Key) -> Cow<'a, str> {
        self.token(key).map(Token::value).unwrap_or_default()
    }

    /// Overwrites these attributes with those that `later` sets.
    pub fn overlay(&mut self, later: &Attributes<'a>) {
        for (key, value) in later.0.iter().enumerate() {
            if value.is_some() {
                self.0[key] = *value;
            }
        }
    }

    /// Returns the total length of the values in bytes.
    pub fn size(&self) -> usize {
        self.0.iter().flatten().map(|value| value.raw.len()).sum()
    }

    pub fn is_invisible(&self) -> bool {
        self.token(Key::Style).is_some_and(|style| style.value().contains("invis"))
    }
}

pub(super) struct Node<'a> {
    pub id: Cow<'a, str>,
    pub attributes: Attributes<'a>,
    /// The span of the statement that declares the node, or else of its first mention.
    pub span: Span,
    /// The index in [`Graph::subgraphs`] of the outermost subgraph around the node's first mention in one.
    pub subgraph: Option<usize>,
}

pub(super) struct Edge<'a> {
    pub tail: usize,
    pub head: usize,
    pub attributes: Attributes<'a>,
    pub subgraph: Option<usize>,
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub name: Cow<'a, str>,
    /// The span of the keyword that opens the graph.
    pub span: Span,
    /// The offset at which the graph's text ends.
    pub end: usize,
    pub is_directed: bool,
    pub attributes: Attributes<'a>,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
    /// The outermost subgraphs, once for each time that one is opened.
    pub subgraphs: Vec<Subgraph<'a>>,
}

pub(super) struct Subgraph<'a> {
    /// The position of the first subgraph with this one's name.
    pub first: usize,
    pub is_cluster: bool,
    pub attributes: Attributes<'a>,
}

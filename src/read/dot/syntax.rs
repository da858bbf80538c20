//! A DOT graph as Graphviz sees it: defaults applied, chains and fans spelt out, and no meaning given to anything.

use std::borrow::Cow;

use super::lexer::Token;
use crate::source::Span;

/// The attributes that bear on control flow. The others are read and dropped.
#[derive(Clone, Copy)]
pub(super) enum Key {
    Label,
    /// `xlabel`, `taillabel` or `headlabel`.
    SideLabel,
    Shape,
    Style,
    Colour,
    Direction,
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

    /// Empty if the attribute is not set.
    pub fn get(&self, key: Key) -> Cow<'a, str> {
        self.token(key).map(Token::value).unwrap_or_default()
    }

    pub fn overlay(&mut self, later: &Attributes<'a>) {
        for (key, value) in later.0.iter().enumerate() {
            if value.is_some() {
                self.0[key] = *value;
            }
        }
    }

    /// The bytes of text that the values take.
    pub fn size(&self) -> usize {
        self.0.iter().map(|value| value.map_or(0, |value| value.raw.len())).sum()
    }

    pub fn is_invisible(&self) -> bool {
        self.token(Key::Style).is_some_and(|style| style.value().as_bytes().windows(5).any(|word| word == b"invis"))
    }
}

pub(super) struct Node<'a> {
    pub id: Cow<'a, str>,
    pub attributes: Attributes<'a>,
    /// The statement that declares the node, or else its first mention.
    pub span: Span,
    /// The outermost subgraph round its first mention.
    pub part: Option<usize>,
}

pub(super) struct Link<'a> {
    pub tail: usize,
    pub head: usize,
    pub tail_port: Option<Token<'a>>,
    pub attributes: Attributes<'a>,
    pub part: Option<usize>,
}

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub name: Cow<'a, str>,
    /// The keyword that opens the graph.
    pub span: Span,
    pub is_directed: bool,
    pub attributes: Attributes<'a>,
    pub nodes: Vec<Node<'a>>,
    pub links: Vec<Link<'a>>,
    /// The attributes of each outermost subgraph. Two with one name stay apart.
    pub parts: Vec<Attributes<'a>>,
}

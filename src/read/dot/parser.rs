//! A recursive-descent parser for DOT. A mistake that has only one sensible reading, such as `--` in a `digraph`, is
//! accepted with a warning.
//!
//! An edge may join whole groups of nodes: `a -> {b c}` is two edges. The parser therefore records each mention of a
//! node in a list, and represents either side of an edge operator as a range of that list.

use std::borrow::Cow;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lexer::{Lexer, Token, TokenKind};
use super::syntax::{Attributes, Edge, Graph, Key, Node, Subgraph};
use crate::read::limits::{MAX_BLOCKS, MAX_NESTING, MAX_TEXT_BYTES};
use crate::source::{Diagnostic, Parsed, Span};

const MAX_EDGES: usize = 4 * MAX_BLOCKS;

/// Returns whether the heading of a graph, such as `digraph name {`, comes next.
fn starts_graph(mut lexer: Lexer) -> bool {
    let mut tokens = std::iter::from_fn(|| lexer.next().ok()).peekable();
    tokens.next_if(|token| token.is_keyword("strict"));
    let has_keyword = tokens.next().is_some_and(|token| token.is_keyword("digraph") || token.is_keyword("graph"));
    has_keyword && tokens.take(2).any(|token| token.kind == TokenKind::Punctuation(b'{'))
}

/// Returns all graphs in the text, and the warnings.
pub(super) fn parse(text: &str) -> Parsed<(Vec<Graph<'_>>, Vec<Diagnostic>)> {
    let mut parser = Parser::new(text);
    let mut graphs = Vec::new();
    while parser.step_to_graph(text, graphs.is_empty())? {
        graphs.push(parser.graph()?);
    }
    Ok((graphs, parser.warnings))
}

/// The state of one graph or subgraph: its own attributes, the defaults for its nodes and edges, and the outermost
/// subgraph that it is in.
#[derive(Clone, Default)]
struct Scope<'a> {
    graph_attributes: Attributes<'a>,
    node: Attributes<'a>,
    edge: Attributes<'a>,
    subgraph: Option<usize>,
    /// The position in [`Parser::named`] of the innermost subgraph that has a name.
    named: Option<usize>,
    /// The defaults that this subgraph sets itself, for its nodes and its edges.
    own: [Attributes<'a>; 2],
}

/// What a subgraph with a name keeps for when it is opened again.
#[derive(Default)]
struct Named<'a> {
    graph_attributes: Attributes<'a>,
    own: [Attributes<'a>; 2],
    members: Vec<usize>,
    /// The position in [`Graph::subgraphs`] at which it was first opened, if it is an outermost one.
    first: Option<usize>,
}

/// One end of an edge: the index of a node, and its port if one is named.
type Endpoint<'a> = (usize, Option<Token<'a>>);

/// A range of indices into [`Parser::mentions`].
type Mentions = std::ops::Range<usize>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    previous: Token<'a>,
    warnings: Vec<Diagnostic>,
    /// The graph and the subgraphs that are open, innermost last.
    scopes: Vec<Scope<'a>>,
    graph: Graph<'a>,
    node_named: FxHashMap<Cow<'a, str>, usize>,
    /// The subgraphs that have names, each under the subgraph around it and its name.
    named: IndexMap<(Option<usize>, Cow<'a, str>), Named<'a>>,
    /// A `strict` graph merges all parallel edges.
    is_strict: bool,
    /// The edges that later ones may be merged with, by their ends and their key.
    edge_between: FxHashMap<(usize, usize, Cow<'a, str>), usize>,
    /// The nodes mentioned so far in the current top-level statement. A subgraph stands for a range of them.
    mentions: Vec<Endpoint<'a>>,
    /// This count and the next two are totals over all graphs of the text, for checking the limits.
    nodes: usize,
    edges: usize,
    attribute_bytes: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parser<'a> {
        let nothing = Token { kind: TokenKind::End, raw: "", start: 0 };
        Parser {
            lexer: Lexer::new(text),
            token: nothing,
            previous: nothing,
            warnings: Vec::new(),
            scopes: Vec::new(),
            graph: Graph::default(),
            node_named: FxHashMap::default(),
            named: IndexMap::new(),
            is_strict: false,
            edge_between: FxHashMap::default(),
            mentions: Vec::new(),
            nodes: 0,
            edges: 0,
            attribute_bytes: 0,
        }
    }

    fn advance(&mut self) -> Parsed<()> {
        (self.previous, self.token) = (self.token, self.lexer.next()?);
        Ok(())
    }

    fn is_at(&self, mark: u8) -> bool {
        self.token.kind == TokenKind::Punctuation(mark)
    }

    fn accept(&mut self, mark: u8) -> Parsed<bool> {
        let is_next = self.is_at(mark);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.token.kind {
            TokenKind::End => "the end of the text".to_string(),
            _ => format!("`{}`", self.token.raw.chars().take(30).collect::<String>()),
        };
        let hint = match self.token.kind {
            TokenKind::Punctuation(b'%' | b'-' | b'$' | b'@' | b'(' | b'\'') => {
                "; put a name with this sign in double quotes"
            }
            _ => "",
        };
        Diagnostic::error(self.token.span(), format!("expected {what}, found {found}{hint}"))
    }

    fn id(&mut self, what: &str) -> Parsed<Token<'a>> {
        if !self.token.is_id() {
            return Err(self.expected(what));
        }
        self.advance()?;
        Ok(self.previous)
    }

    fn warn_once(&mut self, span: Span, message: &str) {
        if self.warnings.iter().all(|warning| warning.message != message) {
            self.warnings.push(Diagnostic::warning(span, message));
        }
    }

    /// Moves to the start of the next graph, past anything else such as a tool's messages. Returns `false` if there is
    /// none.
    fn step_to_graph(&mut self, text: &str, is_first: bool) -> Parsed<bool> {
        loop {
            let mut ahead = self.lexer.clone();
            let next = ahead.next();
            match next.as_ref().map(|token| token.kind) {
                Ok(TokenKind::End) => return Ok(false),
                Ok(TokenKind::Punctuation(b';')) => self.lexer = ahead,
                _ if is_first || starts_graph(self.lexer.clone()) => return self.advance().map(|()| true),
                _ => {
                    let span = next.map_or_else(|error| error.span, Token::span);
                    self.warn_once(span, "this text is outside any graph, and is left out");
                    let Some(distance) = text[span.end..].find("digraph") else { return Ok(false) };
                    self.lexer.at = span.end + distance;
                }
            }
        }
    }

    /// Parses one graph. It stops on the closing brace without reading the next token, because what follows need not be
    /// DOT.
    fn graph(&mut self) -> Parsed<Graph<'a>> {
        (self.is_strict, self.edge_between, self.named) =
            (self.token.is_keyword("strict"), FxHashMap::default(), IndexMap::new());
        if self.is_strict {
            self.advance()?;
        }
        self.graph.is_directed = self.token.is_keyword("digraph");
        if !self.graph.is_directed && !self.token.is_keyword("graph") {
            return Err(self.expected("`digraph`"));
        }
        self.graph.span = self.token.span();
        self.advance()?;
        if self.token.is_id() {
            self.graph.name = self.token.value();
            self.advance()?;
        }
        self.node_named = FxHashMap::default();
        self.body(None)?;
        self.graph.end = self.lexer.at;
        Ok(std::mem::take(&mut self.graph))
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("statements stand inside braces")
    }

    /// A subgraph that is opened again has its nodes, its attributes and its defaults still.
    fn open_scope(&mut self, name: Option<Cow<'a, str>>) -> Parsed<()> {
        if self.scopes.len() >= MAX_NESTING {
            return Err(Diagnostic::error(self.token.span(), format!("subgraphs nest more than {MAX_NESTING} deep")));
        }
        let (graph_attributes, own) = Default::default();
        let mut scope = Scope { graph_attributes, own, ..self.scopes.last().cloned().unwrap_or_default() };
        let outermost = (self.scopes.len() == 1).then_some(self.graph.subgraphs.len());
        let (is_cluster, mut first) = (name.as_ref().is_some_and(|name| name.starts_with("cluster")), outermost);
        if let Some(name) = name {
            let entry = self.named.entry((scope.named, name));
            scope.named = Some(entry.index());
            let named = entry.or_insert_with(|| Named { first, ..Named::default() });
            (scope.graph_attributes, scope.own, first) = (named.graph_attributes, named.own, named.first);
            scope.node.overlay(&named.own[0]);
            scope.edge.overlay(&named.own[1]);
            self.mentions.extend(named.members.iter().map(|&node| (node, None)));
            let restored = named.members.len();
            self.check_limits(restored)?;
        }
        if let Some(position) = outermost {
            scope.subgraph = outermost;
            self.graph.subgraphs.push(Subgraph {
                first: first.unwrap_or(position),
                is_cluster,
                attributes: Attributes::default(),
            });
        }
        self.scopes.push(scope);
        if self.accept(b'{')? { Ok(()) } else { Err(self.expected("`{`")) }
    }

    /// `first_mention` is where the subgraph's mentions begin.
    fn close_scope(&mut self, first_mention: usize) {
        let Some(Scope { graph_attributes, subgraph, named, own, .. }) = self.scopes.pop() else { return };
        match (self.scopes.last(), subgraph) {
            (None, _) => self.graph.attributes = graph_attributes,
            (Some(outer), Some(position)) if outer.subgraph.is_none() => {
                let first = self.graph.subgraphs[position].first;
                [first, position].into_iter().for_each(|it| self.graph.subgraphs[it].attributes = graph_attributes);
            }
            _ => {}
        }
        if let Some(position) = named.filter(|_| self.scopes.last().is_some_and(|outer| outer.named != named)) {
            let members = self.mentions[first_mention..].iter().map(|mention| mention.0).unique().collect();
            self.named[position] = Named { graph_attributes, own, members, ..self.named[position] };
        }
    }

    fn body(&mut self, name: Option<Cow<'a, str>>) -> Parsed<()> {
        let (opening, first_mention) = (self.token.span(), self.mentions.len());
        self.open_scope(name)?;
        while !self.is_at(b'}') {
            if self.token.kind == TokenKind::End || self.token.is_keyword("digraph") {
                self.warn_once(opening, "this `{` has no closing `}`, so the graph may be cut short");
                self.lexer.at = self.token.start;
                break;
            }
            if self.scopes.len() == 1 {
                self.mentions.clear();
            }
            if self.is_at(b';') || self.is_at(b',') { self.advance()? } else { self.statement()? }
        }
        self.close_scope(first_mention);
        Ok(())
    }

    fn statement(&mut self) -> Parsed<()> {
        if self.setting()? {
            return Ok(());
        }
        let start = self.token.span();
        let is_subgraph = self.is_at_subgraph();
        let first = self.operand()?;
        let mut heads = Vec::new();
        while matches!(self.token.kind, TokenKind::EdgeOperator) {
            if (self.token.raw == "->") != self.graph.is_directed {
                self.warn_once(self.token.span(), "Graphviz needs `->` in a `digraph` and `--` in a `graph`");
            }
            self.advance()?;
            heads.push(self.operand()?);
        }
        match (heads.is_empty(), is_subgraph) {
            (true, true) => self.attributes().map(drop),
            (true, false) => self.finish_nodes(first, start),
            (false, _) => self.finish_chain(first, heads),
        }
    }

    /// Reads `key = value` or defaults such as `node [shape=box]`. Returns `false` if neither comes next.
    fn setting(&mut self) -> Parsed<bool> {
        let first = self.token;
        match self.lexer.peek() {
            b'=' if first.is_id() => {
                let mut graph_attributes = self.scope().graph_attributes;
                self.attribute(&mut graph_attributes)?;
                self.scope().graph_attributes = graph_attributes;
            }
            b'[' if ["node", "edge", "graph"].iter().any(|keyword| first.is_keyword(keyword)) => {
                self.advance()?;
                let attributes = self.attributes()?;
                let Scope { node, edge, own: [own_node, own_edge], graph_attributes, .. } = self.scope();
                let changed = match first {
                    _ if first.is_keyword("node") => vec![node, own_node],
                    _ if first.is_keyword("edge") => vec![edge, own_edge],
                    _ => vec![graph_attributes],
                };
                changed.into_iter().for_each(|defaults| defaults.overlay(&attributes));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_at_subgraph(&self) -> bool {
        self.is_at(b'{') || self.token.is_keyword("subgraph")
    }

    /// Parses one side of an edge operator, which is a subgraph or a list of nodes, and returns the mentions in it.
    fn operand(&mut self) -> Parsed<Mentions> {
        let first = self.mentions.len();
        if self.is_at_subgraph() {
            let mut name = None;
            if !self.is_at(b'{') {
                self.advance()?;
                name = self.token.is_id().then(|| self.id("a name")).transpose()?.map(Token::value);
            }
            self.body(name)?;
            self.accept(b'}')?;
        } else {
            self.mention()?;
            while self.is_at(b',') && self.lexer.clone().next()?.is_id() {
                self.advance()?;
                self.mention()?;
            }
        }
        Ok(first..self.mentions.len())
    }

    fn mention(&mut self) -> Parsed<()> {
        let name = self.id("the name of a node")?;
        let mut port = None;
        while self.accept(b':')? {
            port = port.or(Some(self.id("the name of a port")?));
        }
        let fresh = self.graph.nodes.len();
        let node = *self.node_named.entry(name.value()).or_insert(fresh);
        if node == fresh {
            self.add_node(name)?;
        }
        self.graph.nodes[node].subgraph = self.graph.nodes[node].subgraph.or(self.scope().subgraph);
        self.mentions.push((node, port));
        Ok(())
    }

    fn add_node(&mut self, name: Token<'a>) -> Parsed<()> {
        let is_dotted =
            name.kind == TokenKind::Word && name.raw.contains('.') && name.raw.contains(char::is_alphabetic);
        if is_dotted || name.is_keyword("node") || name.is_keyword("edge") {
            self.warn_once(name.span(), "read as one name, but Graphviz needs such names in double quotes");
        }
        let Scope { node: attributes, subgraph, .. } = *self.scope();
        self.graph.nodes.push(Node { id: name.value(), attributes, span: name.span(), subgraph });
        self.nodes += 1;
        self.check_limits(attributes.size())
    }

    fn finish_nodes(&mut self, nodes: Mentions, start: Span) -> Parsed<()> {
        let attributes = self.attributes()?;
        for &(node, _) in &self.mentions[nodes.clone()] {
            let node = &mut self.graph.nodes[node];
            if attributes.token(Key::Label).is_some() || node.attributes.token(Key::Label).is_none() {
                node.span = start.to(self.previous.span());
            }
            node.attributes.overlay(&attributes);
        }
        self.check_limits(attributes.size().saturating_mul(nodes.len()))
    }

    fn finish_chain(&mut self, mut tails: Mentions, chain: Vec<Mentions>) -> Parsed<()> {
        let attributes = self.attributes()?;
        for heads in chain {
            if tails.len() == 1 && heads.len() == 1 {
                self.add_edge(self.mentions[tails.start], self.mentions[heads.start].0, &attributes)?;
            } else {
                let distinct_heads = self.distinct(&heads);
                for tail in self.distinct(&tails) {
                    distinct_heads.iter().try_for_each(|&(head, _)| self.add_edge(tail, head, &attributes))?;
                }
            }
            tails = heads;
        }
        Ok(())
    }

    fn distinct(&self, run: &Mentions) -> Vec<Endpoint<'a>> {
        self.mentions[run.clone()].iter().copied().unique_by(|&(node, _)| node).collect()
    }

    fn add_edge(&mut self, (tail, tail_port): Endpoint<'a>, head: usize, written: &Attributes<'a>) -> Parsed<()> {
        let fresh = self.graph.edges.len();
        let ends = if self.graph.is_directed { (tail, head) } else { (tail.min(head), tail.max(head)) };
        let key = if self.is_strict { Some("".into()) } else { written.token(Key::EdgeName).map(Token::value) };
        let edge = key.map_or(fresh, |key| *self.edge_between.entry((ends.0, ends.1, key)).or_insert(fresh));
        if edge == fresh {
            let Scope { edge: attributes, subgraph, .. } = *self.scope();
            self.graph.edges.push(Edge { tail, head, attributes, subgraph });
        }
        let attributes = &mut self.graph.edges[edge].attributes;
        tail_port.into_iter().for_each(|port| attributes.set(Key::TailPort, port));
        attributes.overlay(written);
        let size = attributes.size();
        self.edges += 1;
        self.check_limits(size)
    }

    /// Adds to the size of the attributes and checks all limits. Default attributes and edges between groups multiply,
    /// so a short file can describe a huge graph.
    fn check_limits(&mut self, attribute_bytes: usize) -> Parsed<()> {
        self.attribute_bytes = self.attribute_bytes.saturating_add(attribute_bytes);
        let excess = if self.nodes > MAX_BLOCKS {
            format!("{MAX_BLOCKS} blocks")
        } else if self.edges > MAX_EDGES {
            format!("{MAX_EDGES} edges")
        } else if self.attribute_bytes > 2 * MAX_TEXT_BYTES {
            format!("{} MB of labels", 2 * MAX_TEXT_BYTES / 1_000_000)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(self.previous.span(), format!("the graph has more than {excess}, which is the limit")))
    }

    /// Parses any number of attribute lists in square brackets.
    fn attributes(&mut self) -> Parsed<Attributes<'a>> {
        let mut attributes = Attributes::default();
        while self.accept(b'[')? {
            while !self.is_at(b']') {
                if self.is_at(b',') || self.is_at(b';') {
                    self.advance()?;
                } else {
                    let before = self.previous;
                    self.attribute(&mut attributes).map_err(|fault| blame_html(before, fault))?;
                }
            }
            self.advance()?;
        }
        Ok(attributes)
    }

    fn attribute(&mut self, attributes: &mut Attributes<'a>) -> Parsed<()> {
        let name = self.id("an attribute or `]`")?;
        if !self.accept(b'=')? {
            return Err(self.expected("`=` and a value (a value of several words needs double quotes)"));
        }
        let value = self.id("a value")?;
        if let Some(key) = Key::named(&name.value()) {
            attributes.set(key, value);
        }
        Ok(())
    }
}

/// Improves an error that directly follows an HTML label. Its likely cause is an unescaped `>` that ended the label
/// early.
fn blame_html(before: Token, fault: Diagnostic) -> Diagnostic {
    if before.kind != TokenKind::Html || fault.span.start == fault.span.end {
        return fault;
    }
    let end = before.span().end;
    Diagnostic::error(Span::new(end - 1, end), "this `>` ends the HTML label early; write it as `&gt;`")
}

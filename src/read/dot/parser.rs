//! DOT's grammar. Slips with only one sensible reading are read that way, with a warning.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Kind, Lexer, Token};
use super::syntax::{Attributes, Graph, Key, Link, Node};
use crate::read::errors::{Outcome, error};
use crate::read::limits::{MAX_BLOCKS, MAX_NESTING, MAX_TEXT_BYTES};
use crate::source::{Diagnostic, Span};

const MAX_EDGES: usize = 4 * MAX_BLOCKS;

/// Whether a graph's heading, up to its `{`, comes next.
fn starts_graph(mut lexer: Lexer) -> bool {
    let mut tokens = std::iter::from_fn(|| lexer.next().ok()).peekable();
    tokens.next_if(|token| token.is_keyword("strict"));
    let has_keyword = tokens.next().is_some_and(|token| token.is_keyword("digraph") || token.is_keyword("graph"));
    has_keyword && tokens.take(2).any(|token| token.kind == Kind::Mark(b'{'))
}

/// All graphs in the text, and warnings.
pub(super) fn parse(text: &str) -> Outcome<(Vec<Graph<'_>>, Vec<Diagnostic>)> {
    let mut parser = Parser::new(text);
    let mut graphs = Vec::new();
    while parser.step_to_graph(text, graphs.is_empty())? {
        graphs.push(parser.graph()?);
    }
    Ok((graphs, parser.warnings))
}

/// What a pair of braces sets for the statements inside it.
#[derive(Clone, Default)]
struct Scope<'a> {
    own: Attributes<'a>,
    node: Attributes<'a>,
    edge: Attributes<'a>,
    part: Option<usize>,
}

/// A node, with its port, at one end of an edge.
type End<'a> = (usize, Option<Token<'a>>);

/// Positions in [`Parser::mentions`].
type Run = std::ops::Range<usize>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    previous: Token<'a>,
    warnings: Vec<Diagnostic>,
    /// The open braces, innermost last.
    scopes: Vec<Scope<'a>>,
    graph: Graph<'a>,
    node_named: FxHashMap<Cow<'a, str>, usize>,
    /// In a strict graph, the one link between each pair of nodes.
    link_between: Option<FxHashMap<(usize, usize), usize>>,
    /// The nodes mentioned in the current outermost statement. A subgraph stands for a run of them.
    mentions: Vec<End<'a>>,
    /// Totals over all graphs of the text.
    nodes: usize,
    links: usize,
    attribute_bytes: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parser<'a> {
        let nothing = Token { kind: Kind::End, raw: "", start: 0 };
        Parser {
            lexer: Lexer::new(text),
            token: nothing,
            previous: nothing,
            warnings: Vec::new(),
            scopes: Vec::new(),
            graph: Graph::default(),
            node_named: FxHashMap::default(),
            link_between: None,
            mentions: Vec::new(),
            nodes: 0,
            links: 0,
            attribute_bytes: 0,
        }
    }

    fn advance(&mut self) -> Outcome<()> {
        (self.previous, self.token) = (self.token, self.lexer.next()?);
        Ok(())
    }

    #[inline(always)]
    fn is_at(&self, mark: u8) -> bool {
        matches!(self.token.kind, Kind::Mark(found) if found == mark)
    }

    fn accept(&mut self, mark: u8) -> Outcome<bool> {
        let found = self.is_at(mark);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let found = match self.token.kind {
            Kind::End => "the end of the text".to_string(),
            _ => format!("`{}`", self.token.raw.chars().take(30).collect::<String>()),
        };
        let hint = match self.token.kind {
            Kind::Mark(b'%' | b'-' | b'$' | b'@' | b'(' | b'\'') => "; put a name with this sign in double quotes",
            _ => "",
        };
        error(self.token.span(), format!("expected {what}, found {found}{hint}"))
    }

    fn id(&mut self, what: &str) -> Outcome<Token<'a>> {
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

    /// Skips what lies between graphs, such as a tool's messages.
    fn step_to_graph(&mut self, text: &str, is_first: bool) -> Outcome<bool> {
        loop {
            let mut ahead = self.lexer.clone();
            let next = ahead.next();
            match next.as_ref().map(|token| token.kind) {
                Ok(Kind::End) => return Ok(false),
                Ok(Kind::Mark(b';')) => self.lexer = ahead,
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

    /// Stops on the closing brace, since what follows it need not be DOT.
    fn graph(&mut self) -> Outcome<Graph<'a>> {
        self.link_between = self.token.is_keyword("strict").then(FxHashMap::default);
        if self.link_between.is_some() {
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
        self.body()?;
        Ok(std::mem::take(&mut self.graph))
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        self.scopes.last_mut().expect("statements stand inside braces")
    }

    fn open_scope(&mut self) -> Outcome<()> {
        if self.scopes.len() >= MAX_NESTING {
            return Err(error(self.token.span(), format!("subgraphs nest more than {MAX_NESTING} deep")));
        }
        let mut scope = Scope { own: Attributes::default(), ..self.scopes.last().cloned().unwrap_or_default() };
        if self.scopes.len() == 1 {
            scope.part = Some(self.graph.parts.len());
        }
        self.scopes.push(scope);
        if self.accept(b'{')? { Ok(()) } else { Err(self.expected("`{`")) }
    }

    fn close_scope(&mut self) {
        let own = self.scope().own;
        self.scopes.pop();
        match self.scopes.len() {
            0 => self.graph.attributes = own,
            1 => self.graph.parts.push(own),
            _ => {}
        }
    }

    fn body(&mut self) -> Outcome<()> {
        let opening = self.token.span();
        self.open_scope()?;
        while !self.is_at(b'}') {
            if self.token.kind == Kind::End || self.token.is_keyword("digraph") {
                self.warn_once(opening, "this `{` has no closing `}`, so the graph may be cut short");
                self.lexer.at = self.token.start;
                break;
            }
            if self.scopes.len() == 1 {
                self.mentions.clear();
            }
            if self.is_at(b';') || self.is_at(b',') { self.advance()? } else { self.statement()? }
        }
        self.close_scope();
        Ok(())
    }

    fn statement(&mut self) -> Outcome<()> {
        if self.setting()? {
            return Ok(());
        }
        let start = self.token.span();
        let is_subgraph = self.is_at_subgraph();
        let first = self.operand()?;
        let mut heads = Vec::new();
        while matches!(self.token.kind, Kind::Link) {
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

    /// Reads `key = value` or defaults such as `node [shape=box]`, if they come next.
    #[inline(never)]
    fn setting(&mut self) -> Outcome<bool> {
        let first = self.token;
        match self.lexer.peek() {
            b'=' if first.is_id() => {
                let mut own = self.scope().own;
                self.attribute(&mut own)?;
                self.scope().own = own;
            }
            b'[' if ["node", "edge", "graph"].iter().any(|keyword| first.is_keyword(keyword)) => {
                self.advance()?;
                let attributes = self.attributes()?;
                match self.scope() {
                    scope if first.is_keyword("node") => scope.node.overlay(&attributes),
                    scope if first.is_keyword("edge") => scope.edge.overlay(&attributes),
                    scope => scope.own.overlay(&attributes),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_at_subgraph(&self) -> bool {
        self.is_at(b'{') || self.token.is_keyword("subgraph")
    }

    /// A subgraph or a list of nodes, as a run of mentions.
    fn operand(&mut self) -> Outcome<Run> {
        let first = self.mentions.len();
        if self.is_at_subgraph() {
            if !self.is_at(b'{') {
                self.advance()?;
                if self.token.is_id() {
                    self.advance()?;
                }
            }
            self.body()?;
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

    #[inline(never)]
    fn mention(&mut self) -> Outcome<()> {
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
        self.mentions.push((node, port));
        Ok(())
    }

    fn add_node(&mut self, name: Token<'a>) -> Outcome<()> {
        let is_dotted = name.kind == Kind::Word && name.raw.contains('.') && name.raw.contains(char::is_alphabetic);
        if is_dotted || name.is_keyword("node") || name.is_keyword("edge") {
            self.warn_once(name.span(), "read as one name, but Graphviz needs such names in double quotes");
        }
        let Scope { node: attributes, part, .. } = *self.scope();
        self.graph.nodes.push(Node { id: name.value(), attributes, span: name.span(), part });
        self.nodes += 1;
        self.check_limits(attributes.size())
    }

    #[inline(never)]
    fn finish_nodes(&mut self, nodes: Run, start: Span) -> Outcome<()> {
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

    #[inline(never)]
    fn finish_chain(&mut self, mut tails: Run, chain: Vec<Run>) -> Outcome<()> {
        let attributes = self.attributes()?;
        for heads in chain {
            if tails.len() == 1 && heads.len() == 1 {
                self.add_link(self.mentions[tails.start], self.mentions[heads.start].0, &attributes)?;
            } else {
                let distinct_heads = self.distinct(&heads);
                for tail in self.distinct(&tails) {
                    distinct_heads.iter().try_for_each(|&(head, _)| self.add_link(tail, head, &attributes))?;
                }
            }
            tails = heads;
        }
        Ok(())
    }

    fn distinct(&self, run: &Run) -> Vec<End<'a>> {
        let mut ends = self.mentions[run.clone()].to_vec();
        let mut seen = FxHashSet::default();
        ends.retain(|&(node, _)| seen.insert(node));
        ends
    }

    fn add_link(&mut self, (tail, tail_port): End<'a>, head: usize, own: &Attributes<'a>) -> Outcome<()> {
        let fresh = self.graph.links.len();
        let ends = if self.graph.is_directed { (tail, head) } else { (tail.min(head), tail.max(head)) };
        let link = self.link_between.as_mut().map_or(fresh, |between| *between.entry(ends).or_insert(fresh));
        if link == fresh {
            let Scope { edge: attributes, part, .. } = *self.scope();
            self.graph.links.push(Link { tail, head, tail_port, attributes, part });
        }
        let attributes = &mut self.graph.links[link].attributes;
        attributes.overlay(own);
        let size = attributes.size();
        self.links += 1;
        self.check_limits(size)
    }

    /// Defaults and fans multiply text, so a short file can stand for a huge graph.
    fn check_limits(&mut self, attribute_bytes: usize) -> Outcome<()> {
        self.attribute_bytes = self.attribute_bytes.saturating_add(attribute_bytes);
        let excess = if self.nodes > MAX_BLOCKS {
            format!("{MAX_BLOCKS} blocks")
        } else if self.links > MAX_EDGES {
            format!("{MAX_EDGES} edges")
        } else if self.attribute_bytes > 2 * MAX_TEXT_BYTES {
            format!("{} MB of labels", 2 * MAX_TEXT_BYTES / 1_000_000)
        } else {
            return Ok(());
        };
        Err(error(self.previous.span(), format!("the graph has more than {excess}, which is the limit")))
    }

    /// Any number of lists in square brackets.
    fn attributes(&mut self) -> Outcome<Attributes<'a>> {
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

    fn attribute(&mut self, attributes: &mut Attributes<'a>) -> Outcome<()> {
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

/// Nonsense straight after an HTML label is the rest of that label.
fn blame_html(before: Token, fault: Box<Diagnostic>) -> Box<Diagnostic> {
    if before.kind != Kind::Html || fault.span.start == fault.span.end {
        return fault;
    }
    let end = before.span().end;
    error(Span::new(end - 1, end), "this `>` ends the HTML label early; write it as `&gt;`")
}

//! What a graph means depends on who wrote it. Each dialect says how to split a graph into procedures, how to head a
//! block, and what kind an edge is.

mod gcc;
mod handwritten;
mod infer;
mod llvm;
mod mir;

use rustc_hash::FxHashMap;

use super::label::{self, Label};
use super::syntax::{Graph, Key, Link, Node};
use crate::cfg::{Adjacency, Block, BlockId, Cfg, EdgeKind};
use crate::source::Diagnostic;

trait Dialect {
    /// What the ids of one procedure share; `None` if this dialect would not write the id.
    fn procedure_key<'a>(&self, id: &'a str) -> Option<&'a str>;

    /// Sets the procedure's name and entry, and its blocks' headings.
    fn describe(&self, draft: &mut Draft);

    /// The kinds of the edges that leave one block, in their order.
    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[Exit]) -> Vec<EdgeKind>;

    /// Whether `&amp;` in a quoted label stands for `&`, as it does for Graphviz. Compilers do not escape `&`.
    fn writes_entities(&self) -> bool {
        false
    }

    /// Whether a record field with this port names an edge, and so is no part of the block's text.
    fn names_an_edge(&self, _port: &str) -> bool {
        false
    }
}

/// A procedure whose blocks hold their whole labels as lines, and which has no edges yet.
struct Draft<'a> {
    cfg: Cfg,
    graph: &'a Graph<'a>,
    nodes: Vec<&'a Node<'a>>,
    /// For each block, the port and the text of each record field that has a port.
    ports: Vec<Vec<(String, String)>>,
    exits: Vec<Exit<'a>>,
}

#[derive(Clone, Copy)]
struct Exit<'a> {
    from: BlockId,
    to: BlockId,
    link: &'a Link<'a>,
}

impl Draft<'_> {
    /// The first line of the label on the procedure's cluster, or else on the graph.
    fn caption(&self) -> Option<String> {
        let attributes = self.nodes[0].part.map_or(&self.graph.attributes, |part| &self.graph.parts[part]);
        label::lines(attributes, Key::Label).into_iter().next()
    }

    fn enter_at(&mut self, is_entry: impl Fn(&Block) -> bool) {
        self.cfg.entry = self.cfg.blocks.position(is_entry).unwrap_or_default();
    }

    fn port_text(&self, exit: &Exit) -> Option<&str> {
        /// A record with more ports than this is a table of data, and searching it for each edge would be slow.
        const MOST_PORTS: usize = 256;
        let port = exit.link.tail_port?.value();
        self.ports[exit.from.index()].iter().take(MOST_PORTS).find(|field| field.0 == port).map(|field| field.1.trim())
    }
}

fn head_with_first_line(block: &mut Block) {
    if !block.lines.is_empty() {
        block.name = block.lines.remove(0);
        unindent(&mut block.name);
    }
}

fn unindent(line: &mut String) {
    let indent = line.len() - line.trim_start().len();
    if indent > 0 {
        line.drain(..indent);
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn procedures(graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> Vec<Cfg> {
    let compilers: [&dyn Dialect; 4] = [&llvm::Llvm, &gcc::Gcc, &mir::Mir, &infer::Infer];
    let compiler = compilers.into_iter().find(|dialect| is_written_by(*dialect, graph));
    let dialect = compiler.unwrap_or(&handwritten::Handwritten);
    let mut procedures: Vec<_> = drafts(dialect, graph).into_iter().map(|draft| finish(dialect, draft)).collect();
    for cfg in &mut procedures {
        if let Some(reason) = handwritten::why_not_control_flow(graph, cfg, compiler.is_some()) {
            cfg.is_foreign = true;
            let message = format!("this does not look like a control-flow graph: {reason}; it is drawn all the same");
            diagnostics.push(Diagnostic::note(graph.span, message));
        }
    }
    procedures
}

fn is_written_by(dialect: &dyn Dialect, graph: &Graph) -> bool {
    let keys: Vec<_> = graph.nodes.iter().map_while(|node| dialect.procedure_key(&node.id)).collect();
    keys.len() == graph.nodes.len()
        && graph.nodes.iter().any(|node| node.attributes.token(Key::Label).is_some())
        && graph.links.iter().all(|link| keys[link.tail] == keys[link.head])
}

fn drafts<'a>(dialect: &dyn Dialect, graph: &'a Graph<'a>) -> Vec<Draft<'a>> {
    let links: Vec<_> = graph.links.iter().filter(|link| !link.attributes.is_invisible()).collect();
    let mut is_shown: Vec<_> = graph.nodes.iter().map(|node| !node.attributes.is_invisible()).collect();
    for link in &links {
        (is_shown[link.tail], is_shown[link.head]) = (true, true);
    }
    let mut drafts: Vec<Draft> = Vec::new();
    let mut draft_with_key = FxHashMap::default();
    let mut places = vec![(0, BlockId::new(0)); graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate().filter(|&(index, _)| is_shown[index]) {
        let draft = *draft_with_key.entry(dialect.procedure_key(&node.id).unwrap_or_default()).or_insert(drafts.len());
        if draft == drafts.len() {
            let cfg = Cfg::new(graph.name.as_ref());
            drafts.push(Draft { cfg, graph, nodes: Vec::new(), ports: Vec::new(), exits: Vec::new() });
        }
        places[index] = (draft, drafts[draft].cfg.blocks.next_idx());
        add_block(dialect, &mut drafts[draft], node);
    }
    for link in links {
        let ((draft, tail), (_, head)) = (places[link.tail], places[link.head]);
        let (from, to) = if link.attributes.get(Key::Direction) == "back" { (head, tail) } else { (tail, head) };
        drafts[draft].exits.push(Exit { from, to, link });
    }
    drafts
}

fn add_block<'a>(dialect: &dyn Dialect, draft: &mut Draft<'a>, node: &'a Node<'a>) {
    let Label { mut lines, ports } = label::of_node(node, &draft.graph.name, dialect.writes_entities());
    let field = |(line, port): (usize, String)| {
        let text = if dialect.names_an_edge(&port) { std::mem::take(&mut lines[line]) } else { lines[line].clone() };
        (port, text)
    };
    let ports: Vec<_> = ports.into_iter().map(field).collect();
    if !ports.is_empty() {
        lines.retain(|line| !line.is_empty());
    }
    draft.cfg.blocks.push(Block { id: node.id.as_ref().into(), lines, span: Some(node.span), ..Block::default() });
    draft.nodes.push(node);
    draft.ports.push(ports);
}

fn finish(dialect: &dyn Dialect, mut draft: Draft) -> Cfg {
    dialect.describe(&mut draft);
    let leaving = Adjacency::new(draft.nodes.len(), draft.exits.iter().map(|exit| exit.from).zip(0..));
    let mut exits = Vec::new();
    for from in leaving.vertices() {
        exits.clear();
        exits.extend(leaving.of(from).iter().map(|&exit| draft.exits[exit]));
        for (exit, kind) in exits.iter().zip(dialect.edge_kinds(&draft, from, &exits)) {
            draft.cfg.add_edge(from, exit.to, kind);
        }
    }
    draft.cfg
}

/// Where only one side of a two-way branch is marked, the other side is its opposite.
fn complete_branch(kinds: &mut [EdgeKind]) {
    match kinds {
        [EdgeKind::True, other @ EdgeKind::Plain] | [other @ EdgeKind::Plain, EdgeKind::True] => {
            *other = EdgeKind::False
        }
        [EdgeKind::False, other @ EdgeKind::Plain] | [other @ EdgeKind::Plain, EdgeKind::False] => {
            *other = EdgeKind::True
        }
        _ => {}
    }
}

//! Turns a DOT graph into control-flow graphs, following the conventions of the compiler that wrote it.
//!
//! The compiler is recognised by its node ids: LLVM writes `Node0x55d0`, and GCC `fn_0_basic_block_2`. The nodes are
//! grouped into one draft for each procedure. The dialect then names the blocks, picks the entry and classifies the
//! edges.

mod draft;
mod gcc;
mod handwritten;
mod infer;
mod llvm;
mod mir;

use rustc_hash::FxHashMap;

pub(super) use self::gcc::function_number;

use self::draft::{Dialect, Draft, DraftEdge};
use super::label::{self, Label};
use super::syntax::{Graph, Key, Node};
use crate::cfg::{Adjacency, Block, BlockId, Cfg};
use crate::source::Diagnostic;

pub(super) fn procedures(graph: &Graph, diagnostics: &mut Vec<Diagnostic>) -> Vec<Cfg> {
    let compilers: [&dyn Dialect; 4] = [&llvm::Llvm, &gcc::Gcc, &mir::Mir, &infer::Infer];
    let compiler = compilers.into_iter().find(|dialect| is_written_by(*dialect, graph));
    let dialect = compiler.unwrap_or(&handwritten::Handwritten);
    let clusters =
        if compiler.is_some() { vec![None; graph.nodes.len()] } else { handwritten::procedure_clusters(graph) };
    let mut procedures: Vec<_> =
        drafts(dialect, graph, &clusters).into_iter().map(|draft| finish(dialect, draft)).collect();
    for cfg in &mut procedures {
        if let Some(reason) = handwritten::why_not_control_flow(graph, cfg, compiler.is_some()) {
            cfg.is_foreign = true;
            let message = format!("this does not look like a control-flow graph: {reason}; it is drawn all the same");
            diagnostics.push(Diagnostic::note(graph.span, message));
        }
    }
    procedures
}

/// Returns whether all node ids fit the dialect, some node has a label, and no edge joins two procedures.
fn is_written_by(dialect: &dyn Dialect, graph: &Graph) -> bool {
    let keys: Vec<_> = graph.nodes.iter().map_while(|node| dialect.procedure_key(&node.id)).collect();
    keys.len() == graph.nodes.len()
        && graph.nodes.iter().any(|node| node.attributes.token(Key::Label).is_some())
        && graph.edges.iter().all(|edge| keys[edge.tail] == keys[edge.head])
}

/// Groups the visible nodes and edges by procedure. `clusters` has the cluster of each node, if that is a procedure.
fn drafts<'a>(dialect: &dyn Dialect, graph: &'a Graph<'a>, clusters: &[Option<usize>]) -> Vec<Draft<'a>> {
    let edges: Vec<_> = graph.edges.iter().filter(|edge| !edge.attributes.is_invisible()).collect();
    let mut is_shown: Vec<_> = graph.nodes.iter().map(|node| !node.attributes.is_invisible()).collect();
    for edge in &edges {
        (is_shown[edge.tail], is_shown[edge.head]) = (true, true);
    }
    let mut drafts: Vec<Draft> = Vec::new();
    let mut draft_with_key = FxHashMap::default();
    let mut places = vec![(0, BlockId::new(0)); graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate().filter(|&(index, _)| is_shown[index]) {
        let draft = *draft_with_key.entry((dialect.procedure_key(&node.id), clusters[index])).or_insert(drafts.len());
        if draft == drafts.len() {
            let caption = clusters[index].map(|it| label::lines(&graph.subgraphs[it].attributes, Key::Label).join(" "));
            let cfg = Cfg::new(caption.unwrap_or_else(|| graph.name.to_string()));
            drafts.push(Draft { cfg, graph, nodes: Vec::new(), ports: Vec::new(), exits: Vec::new() });
        }
        places[index] = (draft, drafts[draft].cfg.blocks.next_idx());
        add_block(dialect, &mut drafts[draft], node);
    }
    for edge in edges {
        let ((draft, tail), (_, head)) = (places[edge.tail], places[edge.head]);
        let (from, to) = if edge.attributes.get(Key::Direction) == "back" { (head, tail) } else { (tail, head) };
        drafts[draft].exits.push(DraftEdge { from, to, edge });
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
    draft.cfg.instruction_set = dialect.instruction_set(&draft);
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

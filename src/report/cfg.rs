//! The JSON of the `cfg` command. `docs/control-flow.md` describes each key.

use std::rc::Rc;

use index_vec::IndexVec;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::analysis::passes::{Version, versions};
use crate::analysis::procedures::{Procedure, analyse};
use crate::budget;
use crate::cfg::text::demangled_signature;
use crate::cfg::{Block, BlockId, Edge, EdgeKind, Instruction};
use crate::session::{Result, Session};
use crate::source::LineIndex;
use crate::views::cfg::drawing::lay_out;
use crate::views::cfg::figure::RoutedEdge;
use crate::views::cfg::settings::CfgSettings;

/// A block's id is listed once for every loop around the block, so all mentions share one string.
type SharedId = Rc<str>;

#[derive(Serialize)]
pub(crate) struct CfgReport {
    procedures: Vec<ProcedureReport>,
}

#[derive(Serialize)]
struct ProcedureReport {
    name: String,
    demangled: String,
    entry: SharedId,
    nodes: Vec<NodeReport>,
    edges: Vec<EdgeReport>,
    loops: Vec<NaturalLoopReport>,
    irreducible: bool,
    complexity: usize,
}

#[derive(Serialize)]
struct NodeReport {
    id: SharedId,
    text: String,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    idom: Option<SharedId>,
    ipdom: Option<SharedId>,
    reachable: bool,
    /// It is `null` if all frontiers together are too large to list.
    frontier: Option<Vec<SharedId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    instructions: Vec<InstructionReport>,
}

#[derive(Serialize)]
struct InstructionReport {
    text: String,
    defines: Vec<String>,
    uses: Vec<String>,
}

#[derive(Serialize)]
struct EdgeReport {
    from: SharedId,
    to: SharedId,
    kind: EdgeKindReport,
    /// The value of a case.
    value: Option<String>,
    /// Whether this is a back edge, of whatever kind.
    back: bool,
    points: Vec<[i32; 2]>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum EdgeKindReport {
    Plain,
    /// A back edge that would otherwise be plain.
    Back,
    True,
    False,
    Case,
    Exception,
}

#[derive(Serialize)]
struct NaturalLoopReport {
    header: SharedId,
    nodes: Vec<SharedId>,
    exits: Vec<[SharedId; 2]>,
}

pub(crate) fn cfg_report(session: &Session, version: &Version) -> Result<CfgReport> {
    let (procedures, lines) = (versions(session, version)?, LineIndex::new(session.text()));
    Ok(CfgReport {
        procedures: procedures.iter().map(|cfg| procedure_report(session, cfg, &lines)).collect::<Result<_>>()?,
    })
}

fn instructions(block: &Block) -> Vec<InstructionReport> {
    let report = |(text, Instruction { defines, uses })| InstructionReport { text, defines, uses };
    block.lines.iter().cloned().zip(block.instructions.iter().cloned()).map(report).collect()
}

fn procedure_report(session: &Session, cfg: &Procedure, lines: &LineIndex) -> Result<ProcedureReport> {
    let analysis = analyse(session, cfg)?;
    // With the default settings nothing is folded or merged, so the figure has every edge, in the graph's own order.
    let figure = lay_out(session, cfg, &CfgSettings::default())?;
    let ids: IndexVec<BlockId, SharedId> = cfg.blocks.iter().map(|block| block.id.as_str().into()).collect();
    let id = |block: BlockId| ids[block].clone();
    let frontiers = budget::fresh(budget::PICTURE / 5, || analysis.dominance_frontiers()).ok();
    let node = |block: BlockId| {
        let area = figure.nodes[figure.blocks[block].node].area;
        NodeReport {
            id: id(block),
            text: cfg.blocks[block].text(),
            x: area.x as i32,
            y: area.y as i32,
            width: area.width as i32,
            height: area.height as i32,
            idom: analysis.dominators.immediate(block).map(id),
            ipdom: analysis.immediate_post_dominator(block).map(id),
            reachable: analysis.is_reachable(block),
            frontier: frontiers.as_ref().map(|all| all[block].iter().copied().map(id).collect()),
            line: cfg.blocks[block].span.map(|span| lines.line(span.start)),
            instructions: instructions(&cfg.blocks[block]),
        }
    };
    let edge = |(edge, route): (&Edge, &RoutedEdge)| {
        let back = analysis.is_back_edge(edge);
        let (kind, value) = match &edge.kind {
            EdgeKind::Plain if back => (EdgeKindReport::Back, None),
            EdgeKind::Plain => (EdgeKindReport::Plain, None),
            EdgeKind::True => (EdgeKindReport::True, None),
            EdgeKind::False => (EdgeKindReport::False, None),
            EdgeKind::Case(value) => (EdgeKindReport::Case, Some(value.clone())),
            EdgeKind::Exception => (EdgeKindReport::Exception, None),
        };
        let points = route.points.iter().map(|&(x, y)| [x as i32, y as i32]).collect();
        EdgeReport { from: id(edge.from), to: id(edge.to), kind, value, back, points }
    };
    let successors = cfg.successors();
    let natural_loop = |loop_id| {
        let blocks = analysis.natural_loop(loop_id);
        let exits = blocks.iter().flat_map(|&from| successors.of(from).iter().map(move |&to| [from, to]));
        let is_inside = FxHashSet::from_iter(&blocks);
        let exits = exits.filter(|[_, to]| !is_inside.contains(to)).unique().map(|ends| ends.map(id)).collect();
        let nodes = blocks.iter().copied().map(id).collect();
        (!blocks.is_empty()).then(|| NaturalLoopReport { header: id(analysis.loops.header(loop_id)), nodes, exits })
    };
    Ok(ProcedureReport {
        name: cfg.name.clone(),
        demangled: demangled_signature(&cfg.name).into_owned(),
        entry: id(cfg.entry),
        nodes: cfg.blocks.indices().map(node).collect(),
        edges: cfg.edges.iter().zip(&figure.edges).map(edge).collect(),
        loops: analysis.loops.ids().filter_map(natural_loop).collect(),
        irreducible: analysis.is_irreducible(),
        complexity: analysis.cyclomatic_complexity(),
    })
}

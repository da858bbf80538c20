//! The JSON of the `cfg` command. `docs/control-flow.md` describes each key.

use std::rc::Rc;

use index_vec::IndexVec;
use serde::Serialize;

use crate::analysis::procedures::{Procedure, analyse, named_or_all_procedures};
use crate::cfg::text::demangled_signature;
use crate::cfg::{Block, BlockId, Edge, EdgeKind, Instruction};
use crate::session::{Result, Session};
use crate::views::cfg::compute::lay_out;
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
}

/// Reports on the procedure that has this name, or on all procedures if no name is given.
pub(crate) fn cfg_report(session: &Session, name: Option<&str>) -> Result<CfgReport> {
    let procedures = named_or_all_procedures(session, name)?;
    Ok(CfgReport { procedures: procedures.iter().map(|cfg| procedure_report(session, cfg)).collect::<Result<_>>()? })
}

fn instructions(block: &Block) -> Vec<InstructionReport> {
    let report = |(text, Instruction { defines, uses, .. })| InstructionReport { text, defines, uses };
    block.lines.iter().cloned().zip(block.instructions.iter().cloned()).map(report).collect()
}

fn procedure_report(session: &Session, cfg: &Procedure) -> Result<ProcedureReport> {
    let analysis = analyse(session, cfg)?;
    // With the default settings nothing is folded or merged, so the figure has every edge, in the graph's own order.
    let figure = lay_out(session, cfg, &CfgSettings::default())?;
    let ids: IndexVec<BlockId, SharedId> = cfg.blocks.iter().map(|block| block.id.as_str().into()).collect();
    let id = |block: BlockId| ids[block].clone();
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
    let natural_loop = |loop_id| {
        let nodes: Vec<_> = analysis.natural_loop(loop_id).into_iter().map(id).collect();
        (!nodes.is_empty()).then(|| NaturalLoopReport { header: id(analysis.loops.header(loop_id)), nodes })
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

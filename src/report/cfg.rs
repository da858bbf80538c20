//! The JSON of the `cfg` command.

use std::rc::Rc;

use serde::Serialize;

use crate::cfg::{BlockId, Edge, EdgeKind};
use crate::session::{Result, Session};
use crate::views::cfg::compute::{self, Procedure};
use crate::views::cfg::figure::text::demangled;
use crate::views::cfg::figure::{CfgSettings, Route};

/// A block's id stands in its edges, its loops and its dominators, so it is shared.
type Id = Rc<str>;

#[derive(Serialize)]
pub(crate) struct Report {
    procedures: Vec<ProcedureReport>,
}

#[derive(Serialize)]
struct ProcedureReport {
    name: String,
    demangled: String,
    entry: Id,
    nodes: Vec<NodeReport>,
    edges: Vec<EdgeReport>,
    loops: Vec<LoopReport>,
    irreducible: bool,
    complexity: usize,
}

#[derive(Serialize)]
struct NodeReport {
    id: Id,
    text: String,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    idom: Option<Id>,
    ipdom: Option<Id>,
    reachable: bool,
}

#[derive(Serialize)]
struct EdgeReport {
    from: Id,
    to: Id,
    kind: &'static str,
    /// The value of a case.
    value: Option<String>,
    /// Also set where `kind` tells the branch that the back edge is.
    back: bool,
    points: Vec<[i32; 2]>,
}

#[derive(Serialize)]
struct LoopReport {
    header: Id,
    nodes: Vec<Id>,
}

/// The procedure of that name, or all.
pub(crate) fn chosen_procedures(session: &Session, name: Option<&str>) -> Result<Vec<Procedure>> {
    let Some(name) = name else { return compute::procedures(session) };
    compute::check_procedure(session, name)?;
    Ok(compute::procedure(session, Some(name))?.into_iter().collect())
}

#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn cfg_summary(session: &Session, procedure: &Procedure) -> Result<String> {
    Ok(format!(
        "{}: {}",
        demangled(&procedure.name, true),
        crate::views::cfg::figure::summary(procedure, &*compute::analysis(session, procedure)?)
    ))
}

pub(crate) fn cfg_report(session: &Session, name: Option<&str>) -> Result<Report> {
    let procedures = chosen_procedures(session, name)?;
    Ok(Report { procedures: procedures.iter().map(|cfg| describe(session, cfg)).collect::<Result<_>>()? })
}

fn describe(session: &Session, cfg: &Procedure) -> Result<ProcedureReport> {
    let (analysis, figure) =
        (compute::analysis(session, cfg)?, compute::cfg_figure(session, cfg, &CfgSettings::default())?);
    let ids: index_vec::IndexVec<BlockId, Id> = cfg.blocks.iter().map(|block| block.id.as_str().into()).collect();
    let id = |block: BlockId| ids[block].clone();
    let node = |block: BlockId| {
        let area = figure.nodes[block.index()].area;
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
        }
    };
    let edge = |(edge, route): (&Edge, &Route)| {
        let back = analysis.is_back_edge(edge);
        let (kind, value) = match &edge.kind {
            EdgeKind::Plain => (if back { "back" } else { "plain" }, None),
            EdgeKind::True => ("true", None),
            EdgeKind::False => ("false", None),
            EdgeKind::Case(value) => ("case", Some(value.clone())),
            EdgeKind::Exception => ("exception", None),
        };
        let points = route.points.iter().map(|&(x, y)| [x as i32, y as i32]).collect();
        EdgeReport { from: id(edge.from), to: id(edge.to), kind, value, back, points }
    };
    let natural_loop = |header: BlockId| {
        let nodes: Vec<_> = analysis.natural_loop(header).into_iter().map(id).collect();
        (!nodes.is_empty()).then(|| LoopReport { header: id(header), nodes })
    };
    Ok(ProcedureReport {
        name: cfg.name.clone(),
        demangled: demangled(&cfg.name, true).into_owned(),
        entry: id(cfg.entry),
        nodes: cfg.blocks.indices().map(node).collect(),
        edges: cfg.edges.iter().zip(&figure.routes).map(edge).collect(),
        loops: analysis.loops.headers().filter_map(natural_loop).collect(),
        irreducible: analysis.is_irreducible(),
        complexity: analysis.cyclomatic_complexity(),
    })
}

//! The JSON of the `cfg` command.

use serde::Serialize;

use super::Procedure;
use crate::figure::cfg::text::demangled;
use crate::figure::cfg::{CfgSettings, Route};
use crate::flow::{BlockIndex, Edge, EdgeKind};
use crate::query::{Result, Session};

#[derive(Serialize)]
pub(crate) struct Report {
    pub procedures: Vec<ProcedureReport>,
}

#[derive(Serialize)]
pub(crate) struct ProcedureReport {
    pub name: String,
    pub demangled: String,
    pub entry: String,
    pub nodes: Vec<NodeReport>,
    pub edges: Vec<EdgeReport>,
    pub loops: Vec<LoopReport>,
    pub irreducible: bool,
    pub complexity: usize,
}

#[derive(Serialize)]
pub(crate) struct NodeReport {
    id: String,
    text: String,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    idom: Option<String>,
    ipdom: Option<String>,
    reachable: bool,
}

#[derive(Serialize)]
pub(crate) struct EdgeReport {
    from: String,
    to: String,
    kind: &'static str,
    /// The value of a case.
    value: Option<String>,
    /// Also set where `kind` tells the branch that the back edge is.
    back: bool,
    points: Vec<[i32; 2]>,
}

#[derive(Serialize)]
pub(crate) struct LoopReport {
    header: String,
    nodes: Vec<String>,
}

impl Session {
    /// The procedure of that name, or all.
    pub fn chosen_procedures(&mut self, name: Option<&str>) -> Result<Vec<Procedure>> {
        let Some(name) = name else { return self.procedures() };
        self.check_procedure(name)?;
        Ok(self.procedure(Some(name))?.into_iter().collect())
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub fn cfg_summary(&mut self, procedure: &Procedure) -> Result<String> {
        Ok(format!(
            "{}: {}",
            demangled(&procedure.name, true),
            crate::figure::cfg::summary(procedure, &*self.analysis(procedure)?)
        ))
    }

    pub fn cfg_report(&mut self, name: Option<&str>) -> Result<Report> {
        let procedures = self.chosen_procedures(name)?;
        Ok(Report { procedures: procedures.iter().map(|cfg| describe(self, cfg)).collect::<Result<_>>()? })
    }
}

fn describe(session: &mut Session, cfg: &Procedure) -> Result<ProcedureReport> {
    let (analysis, figure) = (session.analysis(cfg)?, session.cfg_figure(cfg, &CfgSettings::default())?);
    let id = |block: BlockIndex| cfg.blocks[block].id.clone();
    let node = |block: BlockIndex| {
        let area = figure.nodes[block].area;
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
        let back = analysis.closes_a_cycle(edge);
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
    let natural_loop = |header: BlockIndex| {
        let nodes: Vec<_> = analysis.natural_loop(header).into_iter().map(id).collect();
        (!nodes.is_empty()).then(|| LoopReport { header: id(header), nodes })
    };
    Ok(ProcedureReport {
        name: cfg.name.clone(),
        demangled: demangled(&cfg.name, true).into_owned(),
        entry: id(cfg.entry),
        nodes: (0..cfg.blocks.len()).map(node).collect(),
        edges: cfg.edges.iter().zip(&figure.routes).map(edge).collect(),
        loops: analysis.loops.headers().filter_map(natural_loop).collect(),
        irreducible: analysis.is_irreducible(),
        complexity: analysis.cyclomatic_complexity(),
    })
}

//! What the page tells about a graph in words: one block's relations, the outlines, and search results.

use serde::{Deserialize, Serialize};

use super::Procedure;
use crate::cfg::{BlockId, Cfg, CfgAnalysis, Edge, EdgeId, LoopKind};
use crate::explain::words::counted;
use crate::scene::target::Target;
use crate::session::{Lane, Query, Refusal, Result, Session};
use crate::views::cfg::figure::text::{Needle, demangled, is_cut, title};
use crate::views::cfg::figure::{CfgFigure, Marks, Reachability};

/// A block as a list shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mention {
    pub block: BlockId,
    pub title: String,
    /// Such as the kind of the edge that leads there. May be empty.
    pub remark: String,
}

fn mention(cfg: &Cfg, block: BlockId, remark: &str) -> Mention {
    Mention { block, title: title(&cfg.blocks[block]), remark: remark.to_string() }
}

fn procedure(session: &Session, name: &str) -> Result<Procedure> {
    super::procedure(session, Some(name))?.ok_or(Refusal::NoBlocks.into())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BlockFacts {
    pub procedure: String,
    pub id: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub id: String,
    pub title: String,
    /// Demangled, and not cut.
    pub text: String,
    pub is_cut: bool,
    pub reachability: Reachability,
    pub is_loop_header: bool,
    pub reaches_an_exit: bool,
    pub predecessors: Vec<Mention>,
    pub successors: Vec<Mention>,
    /// Nearest first.
    pub dominators: Vec<Mention>,
    pub dominated: Vec<Mention>,
    pub post_dominator: Option<Mention>,
    pub frontier: Vec<Mention>,
    /// The branches that decide whether the block runs, and the edges by which they say yes.
    pub deciders: Vec<Mention>,
    deciding_edges: Vec<EdgeId>,
}

impl BlockFacts {
    /// The question about the selected block, if a block of the figure is selected.
    pub fn of(figure: &CfgFigure, selection: Option<&Target>) -> Option<BlockFacts> {
        let block = *figure.blocks_of(selection?).first()?;
        Some(BlockFacts { procedure: figure.procedure.clone(), id: figure.blocks[block].0.clone() })
    }
}

impl Facts {
    pub fn marks(&self) -> Marks {
        let blocks = |mentions: &[Mention]| mentions.iter().map(|mention| mention.block).collect();
        Marks {
            dominators: blocks(&self.dominators),
            dominated: blocks(&self.dominated),
            deciding_edges: self.deciding_edges.clone(),
            ..Marks::default()
        }
    }
}

impl Query for BlockFacts {
    type Answer = Facts;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Facts> {
        let cfg = procedure(session, &self.procedure)?;
        let block = cfg.blocks.position(|block| block.id == self.id);
        Ok(facts(&cfg, &*super::analysis(session, &cfg)?, block.ok_or(Refusal::BlockGone)?))
    }
}

fn facts(cfg: &Cfg, analysis: &CfgAnalysis, block: BlockId) -> Facts {
    let plain = |block: BlockId| mention(cfg, block, "");
    let along = |end: BlockId, edge: &Edge| {
        let back = if analysis.is_back_edge(edge) { "back" } else { "" };
        mention(cfg, end, [edge.kind.word(), back].join(" ").trim())
    };
    let decides = |edge: &Edge| analysis.is_reachable(edge.from) && analysis.is_control_dependent(block, edge);
    let deciding_edges: Vec<_> = cfg.edges.indices().filter(|&edge| decides(&cfg.edges[edge])).collect();
    Facts {
        id: cfg.blocks[block].id.clone(),
        title: title(&cfg.blocks[block]),
        text: demangled(&cfg.blocks[block].text(), false).into_owned(),
        is_cut: is_cut(&cfg.blocks[block]),
        reachability: if cfg.is_foreign { Reachability::Normal } else { analysis.reachability(block) },
        is_loop_header: analysis.loops.is_header(block),
        reaches_an_exit: analysis.reaches_an_exit(block),
        predecessors: cfg.edges.iter().filter(|edge| edge.to == block).map(|edge| along(edge.from, edge)).collect(),
        successors: cfg.edges.iter().filter(|edge| edge.from == block).map(|edge| along(edge.to, edge)).collect(),
        dominators: analysis.dominators.strict_dominators(block).map(plain).collect(),
        dominated: analysis.dominators.subtree(block).iter().skip(1).copied().map(plain).collect(),
        post_dominator: analysis.immediate_post_dominator(block).map(plain),
        frontier: analysis.dominance_frontier(block).into_iter().map(plain).collect(),
        deciders: deciding_edges.iter().map(|&edge| along(cfg.edges[edge].from, &cfg.edges[edge])).collect(),
        deciding_edges,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum OutlineKind {
    Dominators,
    Loops,
}

/// The dominator tree or the loop forest, as rows in preorder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub procedure: String,
    pub kind: OutlineKind,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OutlineRow {
    pub depth: usize,
    pub mention: Mention,
}

impl Query for Outline {
    type Answer = Vec<OutlineRow>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<OutlineRow>> {
        let cfg = procedure(session, &self.procedure)?;
        let analysis = super::analysis(session, &cfg)?;
        let mut depths: index_vec::IndexVec<BlockId, usize> = index_vec::index_vec![0; cfg.blocks.len()];
        let mut row = |block: BlockId, parent: Option<BlockId>, remark: &str| {
            depths[block] = parent.map_or(0, |parent| depths[parent] + 1);
            OutlineRow { depth: depths[block], mention: mention(&cfg, block, remark) }
        };
        let (dominators, loops) = (&analysis.dominators, &analysis.loops);
        let describe = |header: BlockId| {
            let kind = match analysis.is_reachable(header) {
                true if analysis.loop_kind(header) == LoopKind::Irreducible => ", irreducible",
                true => "",
                false => ", unreachable",
            };
            counted(loops.blocks(header).len(), "block") + kind
        };
        Ok(match self.kind {
            OutlineKind::Dominators => {
                dominators.subtree(cfg.entry).iter().map(|&block| row(block, dominators.immediate(block), "")).collect()
            }
            OutlineKind::Loops => {
                loops.headers().map(|header| row(header, loops.parent(header), &describe(header))).collect()
            }
        })
    }
}

/// The blocks whose whole text, mangled or not, holds something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Find {
    pub procedure: String,
    pub needle: Needle,
}

impl Query for Find {
    type Answer = Vec<BlockId>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<BlockId>> {
        let cfg = procedure(session, &self.procedure)?;
        let holds = |text: &str| !self.needle.find_in(text).is_empty();
        let is_found = |&block: &BlockId| {
            let text = cfg.blocks[block].text();
            holds(&text) || holds(&demangled(&text, false))
        };
        Ok(cfg.blocks.indices().filter(is_found).collect())
    }
}

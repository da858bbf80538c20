//! The questions that the control-flow view asks the worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::figure::{CfgFigure, CfgPicture, Highlights, is_cut};
use super::settings::CfgSettings;
use crate::analysis::procedures::{
    ListedProcedure, Procedure, analyse, has_chosen_scop, list_procedures, named_procedure, shown_procedure,
};
use crate::analysis::program::sound_reading;
use crate::cfg::text::{Needle, demangled, short_title};
use crate::cfg::{BlockId, BlockRelations, CfgOutlineRow, OutlineKind, outline};
use crate::layout::TooTangled;
use crate::scene::target::Target;
use crate::session::{Lane, Query, Refusal, Result, Session};
use crate::views::Focus;

/// Asks for the figure of one procedure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ControlFlow {
    pub procedure: Option<String>,
    pub settings: CfgSettings,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CfgDrawing {
    /// The procedures that the user can choose from, including the one that is drawn.
    pub procedures: Rc<Vec<ListedProcedure>>,
    pub figure: Rc<CfgFigure>,
    /// The input is a few small and nearly straight graphs, which are best seen all at once.
    pub fit_side_by_side: bool,
}

impl Query for ControlFlow {
    type Answer = CfgDrawing;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<CfgDrawing> {
        let Some(procedure) = shown_procedure(session, self.procedure.as_deref())? else {
            return Ok(CfgDrawing::default());
        };
        let mut figure = lay_out(session, &procedure, &self.settings)?;
        if !has_chosen_scop(session, &procedure)? {
            figure.forget_statements();
        }
        let reading = sound_reading(session)?;
        let fit_side_by_side = reading.scops.is_empty()
            && session.is_fitted()
            && (3..=6).contains(&reading.procedures.len())
            && reading.procedures.iter().all(|cfg| cfg.blocks.len() <= 16 && cfg.edges.len() <= cfg.blocks.len());
        Ok(CfgDrawing { procedures: list_procedures(session)?, figure: Rc::new(figure), fit_side_by_side })
    }
}

pub(crate) fn lay_out(session: &Session, procedure: &Procedure, settings: &CfgSettings) -> Result<CfgFigure> {
    let analysis = analyse(session, procedure)?;
    CfgFigure::new(procedure, &analysis, settings)
        .map_err(|TooTangled| Refusal::TooTangled(procedure.name.clone()).into())
}

/// Asks about one block, which is named by the id that links use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BlockFacts {
    pub procedure: String,
    pub id: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct BlockDetails {
    pub id: String,
    pub title: String,
    /// The block's whole text, with its symbols demangled.
    pub text: String,
    /// Whether the picture shows less than the whole text.
    pub is_cut: bool,
    pub relations: BlockRelations,
}

impl BlockFacts {
    /// Returns the question about the selected block, or `None` if the selection is not in the figure.
    pub fn of(figure: &CfgFigure, selection: Option<&Target>) -> Option<BlockFacts> {
        let block = figure.selected_block(selection)?;
        Some(BlockFacts { procedure: figure.procedure.clone(), id: figure.blocks[block].id.clone() })
    }
}

impl Query for BlockFacts {
    type Answer = BlockDetails;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<BlockDetails> {
        let cfg = drawn_procedure(session, &self.procedure)?;
        let position = cfg.blocks.position(|block| block.id == self.id).ok_or(Refusal::BlockGone)?;
        let block = &cfg.blocks[position];
        Ok(BlockDetails {
            id: block.id.clone(),
            title: short_title(block),
            text: demangled(&block.text()).into_owned(),
            is_cut: is_cut(block),
            relations: BlockRelations::new(&cfg, &*analyse(session, &cfg)?, position),
        })
    }
}

/// Asks for the dominator tree or the loop forest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CfgOutline {
    pub procedure: String,
    pub kind: OutlineKind,
}

impl Query for CfgOutline {
    type Answer = Vec<CfgOutlineRow>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<CfgOutlineRow>> {
        let cfg = drawn_procedure(session, &self.procedure)?;
        Ok(outline(&cfg, &*analyse(session, &cfg)?, self.kind))
    }
}

/// Asks for the blocks in which a needle occurs, in the order of their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FindBlocks {
    pub procedure: String,
    pub needle: Needle,
}

impl Query for FindBlocks {
    type Answer = Vec<BlockId>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<BlockId>> {
        let cfg = drawn_procedure(session, &self.procedure)?;
        Ok(cfg.blocks.indices().filter(|&block| self.needle.occurs_in(&cfg.blocks[block])).collect())
    }
}

/// Returns the procedure that [`ControlFlow`] draws for this name, so that all answers are about the same graph.
fn drawn_procedure(session: &Session, name: &str) -> Result<Procedure> {
    shown_procedure(session, Some(name))?.ok_or(Refusal::NoBlocks.into())
}

/// Returns the picture that the page would show, for export. Unlike the page, it refuses an unknown procedure.
pub(crate) fn picture(
    session: &Session,
    procedure: Option<&str>,
    settings: &CfgSettings,
    focus: &Focus,
) -> Result<CfgPicture> {
    if let Some(name) = procedure {
        named_procedure(session, name)?;
    }
    let question = ControlFlow { procedure: procedure.map(String::from), settings: settings.clone() };
    let figure = question.answer(session)?.figure;
    let highlights = match BlockFacts::of(&figure, focus.selection.as_ref()) {
        Some(question) => Highlights::of_selection(&question.answer(session)?.relations),
        None => Highlights::default(),
    };
    Ok(CfgPicture::new(figure, highlights))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cfg::{BlockRelation, ListedBlock};
    use crate::explain::cfg::{block_note, empty_relation, procedure_title};
    use crate::session::{Failure, Input};

    const NEST: &str = "digraph _Z4scani { in -> rows; rows -> cells [label=T]; rows -> out [label=F];
        cells -> visit [label=T]; cells -> rows [label=F]; visit -> cells; visit [label=\"visit:\\lcall _Z4markv\"] }
        digraph other { a }
        digraph odd { a -> b; a -> c; b -> c -> b; dead -> dead }";

    fn session() -> Session {
        Session::new(Input { text: NEST.into(), ..Input::default() })
    }

    fn details(procedure: &str, id: &str) -> Result<BlockDetails> {
        BlockFacts { procedure: procedure.into(), id: id.into() }.answer(&session())
    }

    fn in_words(listed: &ListedBlock) -> String {
        format!("{} {}", listed.title, block_note(listed).unwrap_or_default()).trim().to_owned()
    }

    #[test]
    fn the_selected_block_comes_with_its_relations() {
        let selection = Target::Block { procedure: "_Z4scani".into(), id: "cells".into() };
        let figure =
            ControlFlow { procedure: None, settings: CfgSettings::default() }.answer(&session()).unwrap().figure;
        let relations = BlockFacts::of(&figure, Some(&selection)).unwrap().answer(&session()).unwrap().relations;
        let listed = |relation| Vec::from_iter(relations.blocks(relation).iter().map(in_words));
        assert_eq!(listed(BlockRelation::Predecessors), ["rows true", "visit back"]);
        assert_eq!(listed(BlockRelation::Successors), ["visit true", "rows false back"]);
        assert_eq!(listed(BlockRelation::Dominators), ["rows", "in"]);
        assert_eq!(listed(BlockRelation::Dominated), ["visit"]);
        assert_eq!(listed(BlockRelation::ControlDependences), ["rows true", "cells true"]);
        assert_eq!(listed(BlockRelation::DominanceFrontier), ["rows", "cells"]);
        assert_eq!(listed(BlockRelation::ImmediatePostDominator), ["rows"]);
        assert_eq!(Highlights::of_selection(&relations).controlling_edges, [1, 3]);
    }

    #[test]
    fn a_block_without_control_dependences_says_why() {
        let reason = |procedure, id| {
            empty_relation(BlockRelation::ControlDependences, &details(procedure, id).unwrap().relations)
        };
        assert_eq!(reason("_Z4scani", "out"), Some("no branch"));
        assert_eq!(reason("odd", "b"), Some("undefined, since no exit follows"));
        assert_eq!(reason("odd", "dead"), None);
    }

    #[test]
    fn a_block_that_an_edit_removed_is_refused() {
        assert_eq!(details("other", "cells").err(), Some(Failure::Refused(Refusal::BlockGone)));
    }

    #[test]
    fn outlines_nest() {
        let outline = |procedure: &str, kind| {
            let rows = CfgOutline { procedure: procedure.into(), kind }.answer(&session()).unwrap();
            Vec::from_iter(rows.iter().map(|row| format!("{} {}", row.depth, in_words(&row.entry))))
        };
        assert_eq!(outline("_Z4scani", OutlineKind::Loops), ["0 rows 3 blocks", "1 cells 2 blocks"]);
        assert_eq!(outline("_Z4scani", OutlineKind::Dominators), ["0 in", "1 rows", "2 cells", "3 visit", "2 out"]);
        assert_eq!(outline("odd", OutlineKind::Loops), ["0 b 2 blocks, irreducible", "0 dead 1 block, unreachable"]);
    }

    #[test]
    fn search_sees_both_spellings_of_a_symbol() {
        for needle in [Needle::Name("mark".into()), Needle::Text("_z4".into())] {
            assert_eq!(FindBlocks { procedure: "_Z4scani".into(), needle }.answer(&session()).unwrap(), [4]);
        }
    }

    #[test]
    fn the_picker_tells_how_many_natural_loops_each_procedure_has() {
        let drawing = ControlFlow { procedure: None, settings: CfgSettings::default() }.answer(&session()).unwrap();
        itertools::assert_equal(
            drawing.procedures.iter().map(procedure_title),
            ["scan(int) · 2 loops", "other", "odd"],
        );
    }
}

//! The questions that the control-flow view asks the worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::drawing::{lay_out, picture_order};
use super::figure::{CfgFigure, CfgPicture, Highlights, is_cut};
use super::settings::{CfgSettings, Lens};
use super::table::{SetTable, TableFigure};
use super::variable::VariableFacts;
use crate::analysis::passes::{Version, drawn_version, dump_of, shown_version, versions};
use crate::analysis::procedures::{ListedProcedure, analyse, has_chosen_scop, list_procedures};
use crate::analysis::program::sound_reading;
use crate::cfg::text::{Needle, demangled, short_title};
use crate::cfg::{BlockId, BlockRelations, CfgOutlineRow, InstructionSet, OutlineKind, outline};
use crate::scene::Figure;
use crate::scene::target::Target;
use crate::session::{Failure, Lane, Query, Refusal, Result, Session};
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
    /// Whether the procedure's lines are in a language whose data flow is known.
    pub has_code: bool,
    /// Why the figure is the plain graph, and not what the lens would show.
    pub obstacle: Option<Failure>,
    pub timeline: Option<ShownTimeline>,
}

/// The passes of the procedure that is drawn, if it has several.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShownTimeline {
    pub position: usize,
    pub name: String,
    /// The name of each pass, and whether it has changed anything.
    pub passes: Vec<(String, bool)>,
    pub current: usize,
}

impl Query for ControlFlow {
    type Answer = CfgDrawing;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<CfgDrawing> {
        let Some(procedure) =
            shown_version(session, &Version { procedure: self.procedure.clone(), pass: self.settings.pass })?
        else {
            return Ok(CfgDrawing::default());
        };
        let (mut figure, obstacle) = match lay_out(session, &procedure, &self.settings) {
            Err(failure) if self.settings.lens.needs_code() => (
                lay_out(session, &procedure, &CfgSettings { lens: Lens::Graph, ..self.settings.clone() })?,
                Some(failure),
            ),
            outcome => (outcome?, None),
        };
        if !has_chosen_scop(session, &procedure)? {
            figure.forget_statements();
        }
        let reading = sound_reading(session)?;
        let fit_side_by_side = reading.scops.is_empty()
            && reading.timelines.iter().all(|timeline| timeline.dumps.len() < 2)
            && session.is_fitted()
            && (3..=6).contains(&reading.procedures.len())
            && reading.procedures.iter().all(|cfg| cfg.blocks.len() <= 16 && cfg.edges.len() <= cfg.blocks.len());
        let timeline = dump_of(&reading, &procedure).map(|id| {
            let own = &reading.timelines[id.timeline];
            let passes = own.dumps.iter().map(|dump| (dump.pass.clone(), dump.is_changed)).collect();
            ShownTimeline { position: id.timeline, name: own.name.clone(), passes, current: id.pass }
        });
        Ok(CfgDrawing {
            procedures: list_procedures(session)?,
            figure: Rc::new(figure),
            fit_side_by_side,
            has_code: procedure.instruction_set != InstructionSet::Unknown,
            obstacle,
            timeline: timeline.filter(|timeline| timeline.passes.len() > 1),
        })
    }
}

/// Asks about one block, which is named by the id that links use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BlockFacts {
    pub version: Version,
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
        let block = figure.selected_block(selection).filter(|&block| figure.is_real(block))?;
        Some(BlockFacts { version: figure.version(), id: figure.blocks[block].id.clone() })
    }
}

impl Query for BlockFacts {
    type Answer = BlockDetails;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<BlockDetails> {
        let cfg = drawn_version(session, &self.version)?;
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
    pub version: Version,
    pub kind: OutlineKind,
}

impl Query for CfgOutline {
    type Answer = Vec<CfgOutlineRow>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<CfgOutlineRow>> {
        let cfg = drawn_version(session, &self.version)?;
        Ok(outline(&cfg, &*analyse(session, &cfg)?, self.kind, &picture_order(session, &cfg)?))
    }
}

/// Asks for the blocks in which a needle occurs, in the order of their ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FindBlocks {
    pub version: Version,
    pub needle: Needle,
}

impl Query for FindBlocks {
    type Answer = Vec<BlockId>;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Vec<BlockId>> {
        let cfg = drawn_version(session, &self.version)?;
        Ok(cfg.blocks.indices().filter(|&block| self.needle.occurs_in(&cfg.blocks[block])).collect())
    }
}

/// Returns the picture that the page would show, for export. Unlike the page, it refuses whatever it cannot show.
pub(crate) fn picture(
    session: &Session,
    procedure: Option<&str>,
    settings: &CfgSettings,
    focus: &Focus,
) -> Result<Box<dyn Figure>> {
    const MOST_IN_TABLE: usize = 2000;
    let mut version = Version { procedure: procedure.map(String::from), pass: settings.pass };
    if version != Version::default() {
        version.procedure = versions(session, &version)?.first().map(|cfg| cfg.name.clone());
    }
    settings.against.iter().try_for_each(|against| versions(session, against).map(drop))?;
    if settings.shows_table {
        let analysis = settings.lens.analysis().ok_or(Refusal::NoSets)?;
        let (cfg, round) = (drawn_version(session, &version)?, settings.round);
        let table = SetTable { version, analysis, round, near: None }.of(session, &cfg, [MOST_IN_TABLE; 2])?;
        return Ok(Box::new(TableFigure::new(table)));
    }
    let CfgDrawing { figure, obstacle, .. } =
        ControlFlow { procedure: version.procedure, settings: settings.clone() }.answer(session)?;
    obstacle.map_or(Ok(()), Err)?;
    let selection = focus.selection.as_ref();
    let highlights = if let Some(name) = settings.variable.clone().filter(|_| !figure.is_forest) {
        let question = VariableFacts { version: figure.version(), name, selected: figure.selected_block(selection) };
        Highlights::of_variable(&question.answer(session)?.ok_or(Refusal::NoSuchVariable(question.name))?)
    } else if let Some(question) = BlockFacts::of(&figure, selection) {
        Highlights::of_selection(&question.answer(session)?.relations)
    } else {
        Highlights::default()
    };
    Ok(Box::new(CfgPicture::new(figure, highlights).captioned()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cfg::{BlockRelation, ListedBlock};
    use crate::explain::cfg::{block_note, empty_relation, procedure_title};
    use crate::session::Input;

    const NEST: &str = "digraph _Z4scani { in -> rows; rows -> cells [label=T]; rows -> out [label=F];
        cells -> visit [label=T]; cells -> rows [label=F]; visit -> cells; visit [label=\"visit:\\lcall _Z4markv\"] }
        digraph other { a }
        digraph odd { a -> b; a -> c; b -> c -> b; dead -> dead }";

    fn session() -> Session {
        Session::new(Input { text: NEST.into(), ..Input::default() })
    }

    fn named(procedure: &str) -> Version {
        Version { procedure: Some(procedure.into()), pass: None }
    }

    fn details(procedure: &str, id: &str) -> Result<BlockDetails> {
        BlockFacts { version: named(procedure), id: id.into() }.answer(&session())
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
            let rows = CfgOutline { version: named(procedure), kind }.answer(&session()).unwrap();
            Vec::from_iter(rows.iter().map(|row| format!("{} {}", row.depth, in_words(&row.entry))))
        };
        assert_eq!(outline("_Z4scani", OutlineKind::Loops), ["0 rows 3 blocks", "1 cells 2 blocks"]);
        assert_eq!(outline("_Z4scani", OutlineKind::Dominators), ["0 in", "1 rows", "2 cells", "3 visit", "2 out"]);
        assert_eq!(outline("odd", OutlineKind::Loops), ["0 dead 1 block, unreachable", "0 b 2 blocks, irreducible"]);
    }

    #[test]
    fn search_sees_both_spellings_of_a_symbol() {
        for needle in [Needle::Name("mark".into()), Needle::Text("_z4".into())] {
            assert_eq!(FindBlocks { version: named("_Z4scani"), needle }.answer(&session()).unwrap(), [4]);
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

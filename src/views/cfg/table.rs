//! The sets of a data-flow analysis as a table, with a row for each reachable block.

use serde::{Deserialize, Serialize};

use super::drawing::picture_order;
use super::figure::rows::{TextRow, Tone};
use super::lenses::sets::{HEADINGS, NamedSolution, ShownSet, set_rows};
use crate::analysis::passes::{Version, drawn_version};
use crate::analysis::procedures::{Procedure, analyse};
use crate::cfg::BlockId;
use crate::cfg::dataflow::FlowAnalysis;
use crate::cfg::text::{demangled, short_name};
use crate::explain::dataflow::title;
use crate::scene::{Anchor, Area, Camera, Figure, Frame, Role, Scene, Stroke, text_width};
use crate::session::{Lane, Query, Result, Session};

/// Asks for the table, which for a large procedure has only the rows `near` one block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SetTable {
    pub version: Version,
    pub analysis: FlowAnalysis,
    pub round: Option<usize>,
    pub near: Option<BlockId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Table {
    pub title: String,
    pub rows: Vec<TableRow>,
    /// The number of reachable blocks that have no row.
    pub left_out: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct TableRow {
    pub block: BlockId,
    pub name: String,
    /// The sets of [`HEADINGS`], each with the number of members that are left out.
    pub sets: [(ShownSet, usize); 4],
}

impl Query for SetTable {
    type Answer = Table;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<Table> {
        const MOST_ROWS: usize = 100;
        const MOST_MEMBERS: usize = 60;
        self.of(session, &drawn_version(session, &self.version)?, [MOST_ROWS, MOST_MEMBERS])
    }
}

impl SetTable {
    pub fn of(&self, session: &Session, procedure: &Procedure, [most_rows, most_members]: [usize; 2]) -> Result<Table> {
        let (named, graph) = (NamedSolution::new(session, procedure, self.analysis)?, analyse(session, procedure)?);
        let blocks = Vec::from_iter(
            picture_order(session, procedure)?.iter().copied().filter(|&block| graph.is_reachable(block)),
        );
        let near = blocks.iter().position(|&block| Some(block) == self.near).unwrap_or(0);
        let row = |&block: &BlockId| TableRow {
            block,
            name: short_name(&procedure.blocks[block]),
            sets: named.sets(block, self.round.unwrap_or(usize::MAX), most_members),
        };
        let rows = Vec::from_iter(blocks.iter().skip(near - near % most_rows).take(most_rows).map(row));
        let round = self.round.map_or(String::new(), |round| {
            format!(", after round {} of {}", round.min(named.rounds()), named.rounds())
        });
        let title = format!("{} of {}{round}", title(self.analysis), demangled(&procedure.name));
        Ok(Table { title, left_out: blocks.len() - rows.len(), rows })
    }
}

const FONT_SIZE: f32 = 12.0;
const LINE_HEIGHT: f32 = 16.0;
const PADDING: f32 = 8.0;

/// The table as lines of text in columns, for export and for the terminal.
pub(crate) struct TableFigure {
    pub title: String,
    /// The headings are the first row.
    pub cells: Vec<Vec<Vec<TextRow>>>,
    /// The width of each column in characters.
    pub widths: Vec<usize>,
}

impl TableFigure {
    pub fn new(table: Table) -> TableFigure {
        const WIDEST_SET: usize = 34;
        let heading = |text: &str| vec![TextRow::new(text, Tone::Heading)];
        let row = |row: TableRow| {
            let sets = row.sets.into_iter().map(|(set, more)| set_rows("", set, more, Tone::Code, WIDEST_SET));
            std::iter::once(heading(&row.name)).chain(sets).collect()
        };
        let headings = Vec::from_iter(["block"].into_iter().chain(HEADINGS).map(heading));
        let cells = Vec::from_iter(std::iter::once(headings).chain(table.rows.into_iter().map(row)));
        let width = |column: usize| {
            cells.iter().flat_map(|row| &row[column]).map(|line| line.text.chars().count()).max().unwrap_or(0)
        };
        let left_out =
            if table.left_out > 0 { format!(", without {} more blocks", table.left_out) } else { String::new() };
        TableFigure { title: table.title + &left_out, widths: (0..=HEADINGS.len()).map(width).collect(), cells }
    }

    fn column_widths(&self) -> impl Iterator<Item = f32> {
        self.widths.iter().map(|&width| width as f32 * text_width(" ", FONT_SIZE) + 2.0 * PADDING)
    }
}

fn row_height(row: &[Vec<TextRow>]) -> f32 {
    row.iter().map(Vec::len).max().unwrap_or(1) as f32 * LINE_HEIGHT + PADDING
}

impl Figure for TableFigure {
    fn natural_size(&self) -> (f32, f32) {
        let width = self.column_widths().sum::<f32>().max(text_width(&self.title, FONT_SIZE) + 2.0 * PADDING);
        (width + 2.0 * PADDING, self.cells.iter().map(|row| row_height(row)).sum::<f32>() + LINE_HEIGHT + 3.0 * PADDING)
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let (mut scene, (width, height)) = (Scene::new(frame), self.natural_size());
        scene.text(
            (2.0 * PADDING, PADDING + LINE_HEIGHT / 2.0),
            &self.title,
            FONT_SIZE,
            Anchor::Start,
            Role::MutedText,
        );
        let mut top = 2.0 * PADDING + LINE_HEIGHT;
        for row in &self.cells {
            let mut left = 2.0 * PADDING;
            for (cell, width) in row.iter().zip(self.column_widths()) {
                for (position, line) in cell.iter().enumerate() {
                    let y = top + PADDING / 2.0 + (position as f32 + 0.5) * LINE_HEIGHT;
                    for bytes in &line.news {
                        let [start, end] = [bytes.start, bytes.end].map(|at| text_width(&line.text[..at], FONT_SIZE));
                        scene.rect(Area::new(left + start, y - 7.0, end - start, 14.0), Role::Warning.faded(0.3));
                    }
                    match line.tone {
                        Tone::Heading => scene.bold_text((left, y), &line.text, FONT_SIZE, Anchor::Start, Role::Text),
                        _ => scene.text((left, y), &line.text, FONT_SIZE, Anchor::Start, Role::Text),
                    }
                }
                left += width;
            }
            top += row_height(row);
            scene.line(vec![(PADDING, top), (width - PADDING, top)], Stroke::solid(Role::Outline.faded(0.5), 1.0));
        }
        scene.transform(Camera { zoom: (frame.width / width).min(frame.height / height).min(1.0), pan: (0.0, 0.0) });
        scene
    }

    fn description(&self) -> String {
        format!("{}, as a table.", self.title)
    }
}

//! Two graphs in one picture: the newer one, with what it has lost drawn in its old place.

use index_vec::{IndexVec, index_vec};

use crate::cfg::comparison::{Comparison, LineChange};
use crate::cfg::{Block, BlockId, Cfg, CfgAnalysis, Edge};
use crate::explain::words::counted;
use crate::views::cfg::figure::rows::{self, TextRow, Tone};
use crate::views::cfg::figure::sheet::{Mark, Sheet, SheetBlock};
use crate::views::cfg::settings::CfgSettings;

/// In a block of more rows than this, the runs of unchanged lines are cut short.
const MOST_UNCUT_ROWS: usize = 14;
const SIGN_WIDTH: usize = 2;

/// Returns the id under which a block is drawn that a pass has removed, or the id that stands for a block before a pass has
/// added it. The pass is part of it, because the old id may by then be another block's.
pub(in crate::views::cfg) fn absent_id(id: &str, pass: Option<usize>) -> String {
    pass.map_or_else(|| format!("{id} (absent)"), |pass| format!("{id} (absent at {pass})"))
}

fn signed(sign: char, text: &str, tone: Tone) -> TextRow {
    TextRow::new(format!("{sign} {text}"), tone)
}

/// Returns the rows of a block of the new graph.
pub(in crate::views::cfg) fn block_rows(
    old: &Cfg,
    new: &Cfg,
    comparison: &Comparison,
    id: BlockId,
    settings: &CfgSettings,
) -> Vec<TextRow> {
    let (block, origin) = (&new.blocks[id], comparison.origin_of[id].map(|origin| &old.blocks[origin]));
    let removed = |line: usize| signed('-', origin.map_or("", |origin| &origin.lines[line]), Tone::Removed);
    let present = |sign, line: usize, tone| signed(sign, &block.lines[line], tone).showing(line);
    let mut lines = Vec::new();
    for run in comparison.lines[id].chunk_by(|a, b| matches!((a, b), (LineChange::Kept(_), LineChange::Kept(_)))) {
        let start = lines.len();
        for change in run {
            match *change {
                LineChange::Kept(line) => lines.push(present(' ', line, Tone::Code)),
                LineChange::Added(line) => lines.push(present('+', line, Tone::Added)),
                LineChange::Removed(line) => lines.push(removed(line)),
                LineChange::Changed { old, new, ref bytes } => {
                    let mut row = present('+', new, Tone::Added);
                    row.news = bytes.iter().map(|bytes| bytes.start + SIGN_WIDTH..bytes.end + SIGN_WIDTH).collect();
                    lines.extend([removed(old), row]);
                }
            }
        }
        if run.len() > 4 && comparison.is_changed(id) && comparison.lines[id].len() > MOST_UNCUT_ROWS {
            let remark = TextRow::only_remark(format!("  … {}", counted(run.len() - 2, "unchanged line")));
            lines.splice(start + 1..lines.len() - 1, [remark]);
        }
    }
    let mut rows = rows::of_block(block, lines, settings);
    if let Some((heading, origin)) = rows.first_mut().filter(|row| row.tone == Tone::Heading).zip(origin)
        && origin.title() != block.title()
    {
        heading.add_remark(&format!(" was {}", origin.title()));
    }
    rows
}

pub(in crate::views::cfg) fn write(sheet: &mut Sheet, old: &Cfg, comparison: &Comparison, settings: &CfgSettings) {
    let new = sheet.cfg;
    for (id, block) in sheet.blocks.iter_mut_enumerated() {
        block.rows = block_rows(old, new, comparison, id, settings);
        block.mark = if comparison.origin_of[id].is_none() {
            Some(Mark::Added)
        } else {
            comparison.is_changed(id).then_some(Mark::Changed)
        };
    }
    for (mark, origin) in sheet.edge_marks.iter_mut().zip(&comparison.edge_origins) {
        *mark = origin.is_none().then_some(Mark::Added);
    }
    let mut union = Cfg { blocks: new.blocks.clone(), edges: new.edges.clone(), entry: new.entry, ..Cfg::default() };
    let mut drawn_as = |(block, successor): (&Block, &Option<BlockId>)| {
        successor.unwrap_or_else(|| {
            let lines = block.lines.iter().map(|line| signed('-', line, Tone::Removed)).collect();
            let name = if block.name.is_empty() { format!("{}:", block.id) } else { block.name.clone() };
            let ghost = Block { id: absent_id(&block.id, settings.pass), name, ..Block::default() };
            sheet.blocks.push(SheetBlock {
                rows: rows::of_block(&ghost, lines, settings),
                mark: Some(Mark::Removed),
                ..SheetBlock::default()
            });
            union.blocks.push(ghost)
        })
    };
    let drawn_as: IndexVec<BlockId, BlockId> =
        old.blocks.iter().zip(&comparison.successor_of).map(&mut drawn_as).collect();
    let heights = heights(sheet, old, &drawn_as);
    for Edge { from, to, kind } in comparison.removed_edges.iter().map(|&edge| &old.edges[edge]) {
        let (from, to) = (drawn_as[*from], drawn_as[*to]);
        if heights[from] < heights[to] {
            union.add_edge(from, to, kind.clone());
            sheet.edge_marks.push(Some(Mark::Removed));
        } else {
            sheet.removed_returns.push((from, to));
        }
    }
    sheet.drawn = Some(union);
}

/// Orders all blocks from top to bottom, so that the loops of the picture are those of the new graph if only the removed edges
/// that lead downwards are laid out. A removed block follows the last of its old predecessors.
fn heights(sheet: &Sheet, old: &Cfg, drawn_as: &IndexVec<BlockId, BlockId>) -> IndexVec<BlockId, (usize, usize)> {
    let mut heights: IndexVec<BlockId, _> = (0..sheet.blocks.len()).map(|block| (0, block)).collect();
    for (position, block) in sheet.analysis.reading_order(sheet.cfg.entry).into_iter().enumerate() {
        heights[block] = (position + 1, 0);
    }
    let predecessors = old.successors().reversed();
    let mut is_done: IndexVec<BlockId, bool> = index_vec![false; old.blocks.len()];
    for (position, block) in CfgAnalysis::new(old).reading_order(old.entry).into_iter().enumerate() {
        if drawn_as[block] >= sheet.cfg.blocks.len() {
            let above =
                predecessors.of(block).iter().filter(|&&it| is_done[it]).map(|&it| heights[drawn_as[it]].0).max();
            heights[drawn_as[block]] = (above.unwrap_or(0), position + 1);
        }
        is_done[block] = true;
    }
    heights
}

//! The text in a node. Symbols are demangled, and long lines and long blocks are cut to a readable size.

use serde::{Deserialize, Serialize};

use super::grouping::Group;
use crate::cfg::text::{demangled, short_title, shortened};
use crate::cfg::{Block, Cfg, Reachability};
use crate::explain::words::counted;
use crate::scene::text_width;
use crate::views::cfg::settings::CfgSettings;

pub(super) const FONT_SIZE: f32 = 12.0;
pub(super) const ROW_HEIGHT: f32 = 15.0;
/// The room between a node's border and its text.
pub(super) const PADDING_X: f32 = 8.0;
pub(super) const PADDING_Y: f32 = 4.0;
const LEAST_NODE_WIDTH: f32 = 64.0;
const LONGEST_ROW: usize = 76;
/// The lines of a block that holds statements of a scop are cut sooner. The other views show those statements in full,
/// and leave only a narrow panel for the graph.
const LONGEST_STATEMENT: usize = 46;
const MOST_LINES: usize = 24;
/// A long block is cut in the middle, because its last lines say where control goes next.
const LINES_KEPT_AT_END: usize = 4;

/// One line of text in a node: code, followed by a dimmed remark. Either part may be empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TextRow {
    pub text: String,
    pub is_heading: bool,
    /// The byte of `text` at which the remark starts.
    remark_start: usize,
}

impl TextRow {
    fn new(code: &str, longest_code: usize, remark: &str) -> TextRow {
        let code = shortened(&demangled(code), longest_code);
        TextRow { remark_start: code.len(), text: code + remark, is_heading: false }
    }

    fn heading(text: &str) -> TextRow {
        TextRow { is_heading: true, ..TextRow::new(text, LONGEST_ROW, "") }
    }

    fn only_remark(text: String) -> TextRow {
        TextRow { text, is_heading: false, remark_start: 0 }
    }

    pub fn code(&self) -> &str {
        &self.text[..self.remark_start]
    }

    pub fn remark(&self) -> &str {
        &self.text[self.remark_start..]
    }
}

pub(super) fn of_group(cfg: &Cfg, group: &Group, reachability: Reachability, settings: &CfgSettings) -> Vec<TextRow> {
    let mut rows = Vec::new();
    if group.is_folded_loop {
        rows.push(TextRow::heading(&format!("▸ loop {}", short_title(&cfg.blocks[group.blocks[0]]))));
        rows.push(TextRow::only_remark(counted(group.blocks.len(), "block")));
    } else {
        group.blocks.iter().for_each(|&block| push_block(&mut rows, &cfg.blocks[block], settings));
    }
    if reachability == Reachability::Unreachable {
        rows.push(TextRow::only_remark("(unreachable)".into()));
    }
    rows
}

fn push_block(rows: &mut Vec<TextRow>, block: &Block, settings: &CfgSettings) {
    if !block.name.is_empty() {
        rows.push(TextRow::heading(&block.name));
    }
    let row = |line: &String| {
        let (code, position) = split_off_position(line);
        TextRow::new(code, longest_line(block), if settings.hide_positions { "" } else { position })
    };
    if block.lines.len() <= MOST_LINES {
        return rows.extend(block.lines.iter().map(row));
    }
    let hidden = MOST_LINES - LINES_KEPT_AT_END - 1..block.lines.len() - LINES_KEPT_AT_END;
    rows.extend(block.lines[..hidden.start].iter().map(row));
    rows.push(TextRow::only_remark(format!("… {} more lines", hidden.len())));
    rows.extend(block.lines[hidden.end..].iter().map(row));
}

fn longest_line(block: &Block) -> usize {
    if block.statements.is_empty() { LONGEST_ROW } else { LONGEST_STATEMENT }
}

/// Whether the picture shows less than the block's whole text.
pub(crate) fn is_cut(block: &Block) -> bool {
    let is_longer = |code: &str, limit: usize| demangled(code).chars().count() > limit;
    block.lines.len() > MOST_LINES
        || is_longer(&block.name, LONGEST_ROW)
        || block.lines.iter().any(|line| is_longer(split_off_position(line).0, longest_line(block)))
}

/// Splits a line before the ` [line 3, column 5]` with which Infer ends it. Any other line gets an empty second part.
fn split_off_position(line: &str) -> (&str, &str) {
    const LONGEST_POSITION: usize = 48;
    let start = line.strip_suffix(']').and_then(|line| line.rfind(" [line "));
    line.split_at(start.filter(|start| line.len() - start <= LONGEST_POSITION).unwrap_or(line.len()))
}

/// Returns an even number of pixels, so that the edges at the middle of the node lie on a whole pixel.
pub(super) fn node_width(rows: &[TextRow]) -> f32 {
    let widest = rows.iter().map(|row| text_width(&row.text, FONT_SIZE)).fold(0.0, f32::max);
    (2.0 * (widest / 2.0 + PADDING_X).ceil()).max(LEAST_NODE_WIDTH)
}

pub(super) fn node_height(rows: &[TextRow]) -> f32 {
    rows.len().max(1) as f32 * ROW_HEIGHT + 2.0 * PADDING_Y
}

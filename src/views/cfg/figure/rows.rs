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
/// In a narrow graph, lines are wrapped at this length instead of being cut.
const NARROW_ROW: usize = 30;
const MOST_WRAPPED_ROWS: usize = 8;
const MOST_LINES: usize = 24;
/// A long block is cut in the middle, because its last lines say where control goes next.
const LINES_KEPT_AT_END: usize = 4;

/// One line of text in a node: code, followed by a dimmed remark. Either part may be empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct TextRow {
    pub text: String,
    pub is_heading: bool,
    /// The line of its block that it shows, wholly or in part.
    pub line: Option<usize>,
    /// The byte of `text` at which the remark starts.
    remark_start: usize,
}

impl TextRow {
    fn new(code: &str, longest_code: usize, remark: &str) -> TextRow {
        let code = shortened(&demangled(code), longest_code);
        TextRow { remark_start: code.len(), text: code + remark, is_heading: false, line: None }
    }

    fn heading(text: &str) -> TextRow {
        TextRow { is_heading: true, ..TextRow::new(text, LONGEST_ROW, "") }
    }

    fn only_remark(text: String) -> TextRow {
        TextRow { text, is_heading: false, line: None, remark_start: 0 }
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
        let parts = if settings.is_narrow { wrapped(&demangled(&block.name)) } else { vec![block.name.clone()] };
        rows.extend(parts.iter().map(|part| TextRow::heading(part)));
    }
    let row = |(line, text): (usize, &String)| {
        let (code, position) = split_off_position(text);
        let rows = match settings.is_narrow {
            true => wrapped(&demangled(code)).iter().map(|part| TextRow::new(part, NARROW_ROW + 2, "")).collect(),
            false => vec![TextRow::new(code, LONGEST_ROW, if settings.hide_positions { "" } else { position })],
        };
        rows.into_iter().map(move |row| TextRow { line: Some(line), ..row })
    };
    let lines = block.lines.iter().enumerate();
    if block.lines.len() <= MOST_LINES {
        return rows.extend(lines.flat_map(row));
    }
    let hidden = MOST_LINES - LINES_KEPT_AT_END - 1..block.lines.len() - LINES_KEPT_AT_END;
    rows.extend(lines.clone().take(hidden.start).flat_map(row));
    rows.push(TextRow::only_remark(format!("… {} more lines", hidden.len())));
    rows.extend(lines.skip(hidden.end).flat_map(row));
}

/// Breaks a line at spaces, outside subscripts if it can, and indents the later parts. The last part has all that is left.
fn wrapped(line: &str) -> Vec<String> {
    let (mut parts, mut rest) = (Vec::new(), line.trim_end());
    while let Some((limit, _)) = rest.char_indices().nth(NARROW_ROW).filter(|_| parts.len() + 1 < MOST_WRAPPED_ROWS) {
        let is_outside = |at: &usize| rest[..*at].matches('[').count() <= rest[..*at].matches(']').count();
        let mut breaks =
            rest[..limit].rmatch_indices([' ', '(', ',', ':']).map(|(at, _)| at + 1).filter(|at| *at > limit / 3);
        let end = breaks.clone().find(is_outside).or(breaks.next()).unwrap_or(limit);
        parts.push(rest[..end].trim_end());
        rest = rest[end..].trim_start();
    }
    parts.push(rest);
    parts.iter().enumerate().map(|(position, part)| format!("{}{part}", if position > 0 { "  " } else { "" })).collect()
}

/// Whether the picture shows less than the block's whole text.
pub(crate) fn is_cut(block: &Block) -> bool {
    let is_longer = |code: &str, limit: usize| demangled(code).chars().count() > limit;
    block.lines.len() > MOST_LINES
        || is_longer(&block.name, LONGEST_ROW)
        || block.lines.iter().any(|line| match block.statements.is_empty() {
            true => is_longer(split_off_position(line).0, LONGEST_ROW),
            false => wrapped(line).len() == MOST_WRAPPED_ROWS,
        })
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

//! The text in a node. Symbols are demangled, and long lines and long blocks are cut to a readable size.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::grouping::Group;
use crate::cfg::text::{demangled, short_title, shortened, split_off_remark};
use crate::cfg::{Block, BlockId, Cfg};
use crate::explain::words::counted;
use crate::scene::text_width;
use crate::views::cfg::settings::CfgSettings;

pub(super) const FONT_SIZE: f32 = 12.0;
pub(crate) const ROW_HEIGHT: f32 = 15.0;
/// The room between a node's border and its text.
pub(super) const PADDING_X: f32 = 8.0;
pub(super) const PADDING_Y: f32 = 4.0;
const LEAST_NODE_WIDTH: f32 = 64.0;
const LONGEST_ROW: usize = 76;
const LONGEST_REMARK: usize = 28;
/// In a narrow graph, lines are wrapped at this length instead of being cut.
pub(crate) const NARROW_ROW: usize = 30;
const MOST_WRAPPED_ROWS: usize = 8;
const MOST_LINES: usize = 24;
/// A long block is cut in the middle, because its last lines say where control goes next.
const LINES_KEPT_AT_END: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Tone {
    #[default]
    Code,
    Heading,
    Added,
    Removed,
    /// A φ-function that the SSA form adds.
    Phi,
    /// IN or OUT.
    Set,
    /// GEN or KILL.
    Effect,
}

/// One line of text in a node: code, followed by a dimmed remark. Either part may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TextRow {
    pub text: String,
    pub tone: Tone,
    pub block: BlockId,
    /// The line of its block that it shows, wholly or in part.
    pub line: Option<usize>,
    /// The bytes of `text` that are new at this step.
    pub news: Vec<Range<usize>>,
    /// The length in bytes of the remark.
    remark: usize,
}

impl TextRow {
    pub fn new(text: impl Into<String>, tone: Tone) -> TextRow {
        TextRow { text: text.into(), tone, ..TextRow::default() }
    }

    pub fn of_line(line: usize, text: impl Into<String>) -> TextRow {
        TextRow::new(text, Tone::Code).showing(line)
    }

    pub fn showing(self, line: usize) -> TextRow {
        TextRow { line: Some(line), ..self }
    }

    pub(super) fn in_block(self, block: BlockId) -> TextRow {
        TextRow { block, ..self }
    }

    pub fn add_remark(&mut self, remark: &str) {
        self.text += remark;
        self.remark += remark.len();
    }

    pub fn only_remark(text: String) -> TextRow {
        TextRow { remark: text.len(), ..TextRow::new(text, Tone::Code) }
    }

    pub fn code(&self) -> &str {
        &self.text[..self.text.len() - self.remark]
    }

    pub fn remark(&self) -> &str {
        &self.text[self.text.len() - self.remark..]
    }

    /// Returns the rows that show this one, which may be of any length.
    fn fitted(self, settings: &CfgSettings) -> Vec<TextRow> {
        if self.remark > 0 {
            return vec![self];
        }
        let (code, remark) = split_off_remark(&self.text);
        let spelt = demangled(code);
        let row = |code: String, remark: &str| {
            let kept = self.text.bytes().zip(code.bytes()).take_while(|(old, new)| old == new).count();
            let news = self.news.iter().filter(|bytes| bytes.end <= kept).cloned().collect();
            TextRow { text: code + remark, remark: remark.len(), news, ..self }
        };
        match settings.is_narrow {
            true => wrapped(&spelt).iter().map(|part| row(shortened(part, NARROW_ROW + 2), "")).collect(),
            false if settings.hide_positions => vec![row(shortened(&spelt, LONGEST_ROW), "")],
            false => vec![row(shortened(&spelt, LONGEST_ROW), &shortened(remark, LONGEST_REMARK))],
        }
    }
}

pub(crate) fn lines_of(block: &Block) -> Vec<TextRow> {
    block.lines.iter().enumerate().map(|(line, text)| TextRow::of_line(line, text)).collect()
}

/// Returns the rows that show a block's heading and these `lines`.
pub(crate) fn of_block(block: &Block, mut lines: Vec<TextRow>, settings: &CfgSettings) -> Vec<TextRow> {
    // What a pass or the SSA form has done is the point of the picture, so more of it is kept.
    let most = MOST_LINES + lines.iter().filter(|line| line.tone != Tone::Code).count().min(MOST_LINES);
    if lines.len() > most {
        let hidden = most - LINES_KEPT_AT_END - 1..lines.len() - LINES_KEPT_AT_END;
        let remark = TextRow::only_remark(format!("… {} more lines", hidden.len()));
        lines.splice(hidden, [remark]);
    }
    let heading = (!block.name.is_empty()).then(|| TextRow::new(&block.name, Tone::Heading));
    heading.into_iter().chain(lines).flat_map(|line| line.fitted(settings)).collect()
}

pub(super) fn of_folded_loop(cfg: &Cfg, group: &Group) -> Vec<TextRow> {
    let heading = TextRow::new(format!("▸ loop {}", short_title(&cfg.blocks[group.blocks[0]])), Tone::Heading);
    vec![heading, TextRow::only_remark(counted(group.blocks.len(), "block"))]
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
            true => is_longer(split_off_remark(line).0, LONGEST_ROW),
            false => wrapped(line).len() == MOST_WRAPPED_ROWS,
        })
}

/// The width is an even number of pixels, so that the edges at the middle of the node lie on a whole pixel.
pub(crate) fn node_size(rows: &[TextRow]) -> (f32, f32) {
    let widest = rows.iter().map(|row| text_width(&row.text, FONT_SIZE)).fold(0.0, f32::max);
    (
        (2.0 * (widest / 2.0 + PADDING_X).ceil()).max(LEAST_NODE_WIDTH),
        rows.len().max(1) as f32 * ROW_HEIGHT + 2.0 * PADDING_Y,
    )
}

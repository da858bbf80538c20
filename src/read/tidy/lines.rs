//! Removes what listings put around and in front of lines: Markdown fences, diff marks, line numbers and indentation.
//!
//! These passes may empty a line but never remove one, so a line keeps its index through all of them.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::read::rewritten::{Rewritten, indentation, lines_with_offsets};
use crate::source::Span;

/// Removes a prefix from each line. `cut` gets the index and the text of a line, and returns how many bytes to remove.
/// Returns `None` if nothing was removed.
pub(super) fn cut_lines(text: &str, mut cut: impl FnMut(usize, &str) -> usize) -> Option<Rewritten> {
    let cuts: Vec<usize> =
        text.split('\n').enumerate().map(|(number, line)| cut(number, line).min(line.len())).collect();
    if cuts.iter().all(|&cut| cut == 0) {
        return None;
    }
    let mut result = Rewritten::default();
    for ((start, line), cut) in lines_with_offsets(text).zip(cuts) {
        result.keep(text, start + cut..(start + line.len() + 1).min(text.len()));
    }
    Some(result)
}

const WHOLE_LINE: usize = usize::MAX;

fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split('\n').filter(|line| !line.trim().is_empty())
}

/// Keeps what stands between Markdown fences.
pub(super) fn without_fences(text: &str) -> Option<Rewritten> {
    if !text.contains('`') && !text.contains('~') {
        return None;
    }
    let is_fence = |line: &str| {
        let line = line.trim();
        let label = line.trim_start_matches(['`', '~']);
        line.len() - label.len() >= 3 && !label.contains(['`', ';'])
    };
    let (offset, first) = lines_with_offsets(text).find(|(_, line)| is_fence(line))?;
    let (before, after) = (&text[..offset], &text[offset + first.len()..]);
    if is_inside_comment(before, after) {
        return None;
    }
    // A fence with nothing after it closes a block whose opening was not copied.
    let mut inside = after.trim().is_empty();
    cut_lines(text, |_, line| {
        inside ^= is_fence(line);
        if inside && !is_fence(line) { 0 } else { WHOLE_LINE }
    })
}

/// Returns whether a `/* … */` comment opens in `before` and closes in `after`. The `/*` in a path such as `src/*.c`
/// does not count.
fn is_inside_comment(before: &str, after: &str) -> bool {
    let Some((code, comment)) = before.rsplit_once("/*") else { return false };
    !code.ends_with(|c: char| c.is_alphanumeric() || c == '.') && !comment.contains("*/") && after.contains("*/")
}

/// Keeps the new side of a diff.
pub(super) fn without_diff_marks(text: &str) -> Option<Rewritten> {
    let is_header =
        |line: &str| ["+++ ", "--- ", "diff ", "index ", "\\ No newline"].iter().any(|h| line.starts_with(h));
    let is_unmarked = |line: &str| line.trim().is_empty() || is_header(line) || line.starts_with("@@");
    let fits = |line: &str| line.starts_with(['+', '-', ' ']) || is_unmarked(line);
    // Checking the last line first rejects most texts without a pass over all their lines.
    if !text.trim_end().rsplit('\n').next().is_some_and(fits) {
        return None;
    }
    let hunk = text.split('\n').position(|line| line.starts_with("@@ -"));
    let first = hunk.unwrap_or(0);
    let is_diff = text.split('\n').skip(first).all(fits)
        && (hunk.is_some() || text.split('\n').any(|line| line.starts_with('+') && !is_header(line)));
    is_diff.then(|| {
        cut_lines(
            text,
            |number, line| {
                if number < first || is_unmarked(line) || line.starts_with('-') { WHOLE_LINE } else { 1 }
            },
        )
    })?
}

/// Returns the line number that `line` starts with, and the offset after that number and its separator, such as `:` or
/// `|`.
fn line_number(line: &str) -> Option<(u64, usize)> {
    let start = indentation(line);
    let digits = line[start..].bytes().take_while(u8::is_ascii_digit).count();
    let number = line[start..start + digits].parse().ok()?;
    let rest = &line[start + digits..];
    let marks = [":", "|", " |", "│", " │", "→", ". ", ") "];
    let mark =
        marks.iter().find(|mark| rest.starts_with(**mark) || rest == mark.trim_end()).map(|mark| mark.trim_end().len());
    let mark = mark.or((rest.is_empty() || rest.starts_with([' ', '\t'])).then_some(0))?;
    Some((number, start + digits + mark))
}

/// Returns whether every line starts with a number that is greater than the one before. Blank lines and ellipses need
/// none.
pub(super) fn is_numbered(text: &str) -> bool {
    let mut previous = None;
    filled_lines(text).all(|line| match line_number(line) {
        Some((number, _)) => previous.replace(number).is_none_or(|previous| previous < number),
        None => matches!(line.trim(), "..." | "…" | "--"),
    }) && previous.is_some()
}

/// Returns the indices of the lines before which the line numbers skip.
pub(super) fn gaps_in_numbers(text: &str) -> Vec<usize> {
    if !is_numbered(text) {
        return Vec::new();
    }
    let numbered = text.split('\n').enumerate().filter_map(|(position, line)| Some((position, line_number(line)?.0)));
    let steps = numbered.clone().zip(numbered.skip(1));
    // Some listings count blank lines without numbering them.
    let blank = |from: usize, to: usize| (to - from) as u64;
    steps.filter(|(a, b)| b.1 - a.1 > blank(a.0, b.0)).map(|(_, b)| b.0).collect()
}

/// Removes line numbers while keeping the relative indentation of the lines, which matters in YAML.
pub(super) fn without_line_numbers(text: &str) -> Option<Rewritten> {
    if !is_numbered(text) {
        return None;
    }
    // Maps each column in which a number ends to the least white space that follows a number there.
    let (mut gaps, mut starts) = (BTreeMap::new(), Vec::new());
    for line in text.split('\n') {
        if let Some((_, end)) = line_number(line).filter(|&(_, end)| !line[end..].trim().is_empty()) {
            let gap = gaps.entry(end).or_insert(usize::MAX);
            *gap = indentation(&line[end..]).min(*gap);
            starts.push((end, indentation(&line[end..])));
        }
    }
    let gaps: Vec<(usize, usize)> = gaps.into_iter().collect();
    let separator = gaps.iter().map(|&(_, gap)| gap).min().unwrap_or(0);
    let text_column = gaps.iter().map(|(end, gap)| end + gap).min().unwrap_or(0);
    // Left-aligned numbers may be padded to one width, so that `9` is followed by one more space than `10`. Real
    // indentation comes in even steps, so an odd difference reveals such padding. So does text that lines up better with it.
    let lines_up =
        starts.iter().map(|(end, gap)| end + gap).unique().count() < starts.iter().map(|it| it.1).unique().count();
    let is_padded = (lines_up || gaps.windows(2).any(|pair| pair[0].1.abs_diff(pair[1].1) % 2 == 1))
        && gaps.iter().all(|&(end, _)| end < text_column);
    cut_lines(text, |_, line| match line_number(line) {
        None => WHOLE_LINE,
        Some((_, end)) => {
            end + indentation(&line[end..]).min(if is_padded { text_column.saturating_sub(end) } else { separator })
        }
    })
}

/// Removes the indentation that all lines share.
pub(super) fn without_indent(text: &str) -> Option<Rewritten> {
    let mut shared = filled_lines(text).next().map(|line| &line[..indentation(line)])?;
    for line in filled_lines(text) {
        shared = &shared[..shared.bytes().zip(line.bytes()).take_while(|(a, b)| a == b).count()];
        if shared.is_empty() {
            return None;
        }
    }
    cut_lines(text, |_, line| shared.len().min(indentation(line)))
}

/// Turns tabs in the indentation into spaces, which the formats based on YAML require.
pub(super) fn without_leading_tabs(text: &str) -> Option<Rewritten> {
    let indents = text.split('\n').map(|line| &line[..indentation(line)]);
    if !text.contains('\t') || !indents.clone().any(|indent| indent.contains('\t')) {
        return None;
    }
    // An editor that converts spaces to tabs leaves fewer spaces than a tab is wide. So the width is taken to be the
    // first power of two above the longest run that is left.
    let most_spaces = indents.map(|indent| indent.rsplit('\t').next().map_or(0, str::len)).max().unwrap_or(0);
    let width = (most_spaces + 1).next_power_of_two().clamp(2, 8);
    let mut result = Rewritten::default();
    for (start, line) in lines_with_offsets(text) {
        let end = indentation(line);
        let columns =
            line[..end].chars().fold(0, |column, c| column + if c == '\t' { width - column % width } else { 1 });
        result.replace(start..start + end, &" ".repeat(columns));
        result.keep(text, start + end..(start + line.len() + 1).min(text.len()));
    }
    Some(result)
}

/// The first tab in the indentation of a text.
#[derive(Clone, Copy)]
pub(in crate::read) struct Tab {
    pub span: Span,
    /// Other lines have more spaces than a tab could stand for, so this is no editor's way of saving the file, and its
    /// width is a guess.
    pub is_stray: bool,
}

pub(super) fn first_tab(text: &str) -> Option<Tab> {
    let mut tabs =
        lines_with_offsets(text).filter_map(|(start, line)| Some(start + line[..indentation(line)].find('\t')?));
    tabs.next().map(|at| Tab { span: Span::new(at, at + 1), is_stray: text.contains("\n        ") })
}

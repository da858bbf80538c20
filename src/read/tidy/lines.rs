//! What listings put around and in front of lines. These passes empty a line and never remove one,
//! so a line keeps its number through all of them.

use std::collections::BTreeMap;

use crate::read::rewritten::{Rewritten, indentation, lines_with_offsets};

/// `text` with as many bytes taken from the front of each line as `cut` says, given its position and itself.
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
    if !text.contains("```") && !text.contains("~~~") {
        return None;
    }
    let is_fence = |line: &str| {
        let line = line.trim();
        let label = line.trim_start_matches(['`', '~']);
        line.len() - label.len() >= 3 && !label.contains(['`', ';'])
    };
    let first = text.split('\n').position(is_fence)?;
    // A fence with nothing after it closes a block whose opening was not copied.
    let mut inside = text.split('\n').skip(first + 1).all(|line| line.trim().is_empty());
    cut_lines(text, |_, line| {
        inside ^= is_fence(line);
        if inside && !is_fence(line) { 0 } else { WHOLE_LINE }
    })
}

/// Keeps the new side of a diff.
pub(super) fn without_diff_marks(text: &str) -> Option<Rewritten> {
    let is_header =
        |line: &str| ["+++ ", "--- ", "diff ", "index ", "\\ No newline"].iter().any(|h| line.starts_with(h));
    let lines = || text.split('\n');
    let first = lines().position(|line| line.starts_with("@@ -")).unwrap_or(0);
    let is_unmarked = |line: &str| line.trim().is_empty() || is_header(line) || line.starts_with("@@");
    let marked = lines().skip(first).filter(|line| !is_unmarked(line));
    let is_diff = marked.clone().all(|line| line.starts_with(['+', '-', ' ']))
        && (text.contains("@@ -") || marked.clone().any(|line| line.starts_with('+')));
    is_diff.then(|| {
        cut_lines(
            text,
            |number, line| if number < first || is_unmarked(line) || line.starts_with('-') { WHOLE_LINE } else { 1 },
        )
    })?
}

/// The number in front of a line, and where it ends together with its `:` or `|`.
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

/// Whether a number stands in front of every line, each greater than the one before.
fn is_numbered(text: &str) -> bool {
    let mut previous = None;
    filled_lines(text).all(|line| match line_number(line) {
        Some((number, _)) => previous.replace(number).is_none_or(|previous| previous < number),
        None => matches!(line.trim(), "..." | "…" | "--"),
    }) && previous.is_some()
}

/// The positions of the lines in front of which the line numbers skip.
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

pub(super) fn without_line_numbers(text: &str) -> Option<Rewritten> {
    if !is_numbered(text) {
        return None;
    }
    // For each column in which numbers end, the least white space between such a number and the text.
    let mut gaps: BTreeMap<usize, usize> = BTreeMap::new();
    for (end, rest) in filled_lines(text).filter_map(|line| line_number(line).map(|(_, end)| (end, &line[end..]))) {
        if !rest.trim().is_empty() {
            gaps.entry(end).and_modify(|gap| *gap = indentation(rest).min(*gap)).or_insert(indentation(rest));
        }
    }
    let separator = gaps.values().copied().min().unwrap_or(0);
    let text_column = gaps.iter().map(|(end, gap)| end + gap).min().unwrap_or(0);
    // Indentation comes in even steps, so an odd difference shows that the numbers are padded to one width.
    let is_padded = gaps.values().zip(gaps.values().skip(1)).any(|(short, long)| short.abs_diff(*long) % 2 == 1)
        && gaps.keys().all(|&end| end < text_column);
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

/// Turns tabs in the indentation into spaces, for the formats in which it has a meaning.
pub(super) fn without_leading_tabs(text: &str) -> Option<Rewritten> {
    let indents = text.split('\n').map(|line| &line[..indentation(line)]);
    if !text.contains('\t') || !indents.clone().any(|indent| indent.contains('\t')) {
        return None;
    }
    // A tab stands for the shortest run of spaces that is nowhere left in the text.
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

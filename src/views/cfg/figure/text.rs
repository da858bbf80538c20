//! What a block says in the picture: demangled, cut to a readable size, and split into words to point at.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Reachability;
use super::grouping::Group;
use crate::cfg::{Block, Cfg};
use crate::explain::words::counted;
use crate::scene::text_width;

pub(super) const SIZE: f32 = 12.0;
pub(super) const ROW_HEIGHT: f32 = 15.0;
pub(super) const PADDING: (f32, f32) = (8.0, 4.0);
const LEAST_WIDTH: f32 = 64.0;
const LONGEST_ROW: usize = 76;
/// The other views spell a scop's statements out, and its graph has only a side panel.
const LONGEST_STATEMENT: usize = 46;
const MOST_LINES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Tone {
    Heading,
    Code,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Row {
    pub text: String,
    pub tone: Tone,
    /// The text from this byte on is a remark, and dimmed.
    pub remark: usize,
}

impl Row {
    fn new(tone: Tone, code: &str, remark: &str) -> Row {
        Row::within(LONGEST_ROW, tone, code, remark)
    }

    fn within(most: usize, tone: Tone, code: &str, remark: &str) -> Row {
        let mut text = cut(demangled(code, false), most);
        let remark_start = text.len();
        text.push_str(remark);
        Row { text, tone, remark: remark_start }
    }
}

fn cut(text: Cow<str>, most: usize) -> String {
    if text.len() <= most || text.chars().nth(most).is_none() {
        return text.into_owned();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

/// What to call a block: its heading, or else its first line.
pub(crate) fn title(block: &Block) -> String {
    let first_line = block.lines.first().filter(|_| block.name.is_empty());
    cut(demangled(first_line.map_or(block.title(), |line| line.trim()), false), LONGEST_ROW / 2)
}

pub(super) fn rows(cfg: &Cfg, group: &Group, reachability: Reachability, hide_positions: bool) -> Vec<Row> {
    let mut rows = Vec::new();
    if group.is_folded_loop {
        rows.push(Row::new(Tone::Heading, &format!("▸ loop {}", title(&cfg.blocks[group.blocks[0]])), ""));
        rows.push(Row::new(Tone::Code, "", &counted(group.blocks.len(), "block")));
    } else {
        group.blocks.iter().for_each(|&block| push_block(&mut rows, &cfg.blocks[block], hide_positions));
    }
    if reachability == Reachability::Unreachable {
        rows.push(Row::new(Tone::Code, "", "(unreachable)"));
    }
    rows
}

/// A long block keeps its end, where it says how control leaves.
fn push_block(rows: &mut Vec<Row>, block: &Block, hide_positions: bool) {
    const KEPT_AT_END: usize = 4;
    if !block.name.is_empty() {
        rows.push(Row::new(Tone::Heading, &block.name, ""));
    }
    let row = |line: &String| {
        let (code, position) = line.split_at(position_start(line).unwrap_or(line.len()));
        let most = if block.statements.is_empty() { LONGEST_ROW } else { LONGEST_STATEMENT };
        Row::within(most, Tone::Code, code, if hide_positions { "" } else { position })
    };
    if block.lines.len() <= MOST_LINES {
        return rows.extend(block.lines.iter().map(row));
    }
    let hidden = MOST_LINES - KEPT_AT_END - 1..block.lines.len() - KEPT_AT_END;
    rows.extend(block.lines[..hidden.start].iter().map(row));
    rows.push(Row::new(Tone::Code, "", &format!("… {} more lines", hidden.len())));
    rows.extend(block.lines[hidden.end..].iter().map(row));
}

/// Whether the picture shows less than the block's whole text.
pub(crate) fn is_cut(block: &Block) -> bool {
    let mut rows = Vec::new();
    push_block(&mut rows, block, true);
    block.lines.len() > MOST_LINES || rows.iter().any(|row| row.text.ends_with('…'))
}

/// Where a closing ` [line 3, column 5]` starts.
fn position_start(line: &str) -> Option<usize> {
    const LONGEST: usize = 48;
    let start = line.strip_suffix(']')?.rfind(" [line ")?;
    (line.len() - start <= LONGEST).then_some(start)
}

/// Whole pixels, and an even width, so that a block's axis lies on a pixel.
pub(super) fn size(rows: &[Row]) -> (f32, f32) {
    let widest = rows.iter().map(|row| text_width(&row.text, SIZE)).fold(0.0, f32::max);
    let width = 2.0 * (widest / 2.0 + PADDING.0).ceil();
    (width.max(LEAST_WIDTH), rows.len().max(1) as f32 * ROW_HEIGHT + 2.0 * PADDING.1)
}

/// The bytes of each name or number, such as `%i.0`, `n$3` or `_12`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_word = |character: char| character.is_alphanumeric() || "_.$%@".contains(character);
    let mut at = 0;
    let runs = std::iter::from_fn(move || {
        let start = at + text[at..].find(is_in_word)?;
        at = start + text[start..].find(|character| !is_in_word(character)).unwrap_or(text.len() - start);
        Some(start..start + text[start..at].trim_end_matches('.').len())
    });
    runs.filter(|word| text[word.clone()].contains(char::is_alphanumeric))
}

/// What to look for in the blocks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Needle {
    /// Anywhere, in either case.
    Text(String),
    /// As a whole word. `%for.cond` is a use of `for.cond`, but `%5` is not the number 5.
    Name(String),
}

impl Needle {
    pub fn find_in(&self, text: &str) -> Vec<Range<usize>> {
        fn bare(name: &str) -> &str {
            name.strip_prefix(['%', '@']).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(name)
        }
        match self {
            Needle::Text(needle) => {
                let (text, needle) = (text.to_ascii_lowercase(), needle.to_ascii_lowercase());
                text.match_indices(needle.as_str()).map(|(at, found)| at..at + found.len()).collect()
            }
            Needle::Name(name) => words(text).filter(|word| bare(&text[word.clone()]) == bare(name)).collect(),
        }
    }
}

/// `text` with its C++ and Rust symbols spelt out. In a call the parameter types are noise, so they are optional.
pub(crate) fn demangled(text: &str, with_parameters: bool) -> Cow<'_, str> {
    if !text.as_bytes().windows(2).any(|pair| matches!(pair, b"_Z" | b"_R")) {
        return Cow::Borrowed(text);
    }
    let (mut result, mut copied) = (String::new(), 0);
    for word in words(text) {
        let symbol = text[word.clone()].trim_start_matches(['@', '%']);
        if let Some(name) = demangle(symbol, with_parameters) {
            result.push_str(&text[copied..word.end - symbol.len()]);
            result.push_str(&name);
            copied = word.end;
        }
    }
    Cow::Owned(result + &text[copied..])
}

fn demangle(symbol: &str, with_parameters: bool) -> Option<String> {
    if !["_Z", "__Z", "_R"].iter().any(|prefix| symbol.starts_with(prefix)) {
        return None;
    }
    let mut name = Bounded(String::new());
    // Rust's older scheme is a subset of C++'s, ending in a hash that only the Rust demangler drops.
    if let Ok(rust) = rustc_demangle::try_demangle(symbol) {
        write!(name, "{rust:#}").ok()?;
    } else {
        let options = cpp_demangle::DemangleOptions::new().no_return_type();
        let options = if with_parameters { options } else { options.no_params() };
        cpp_demangle::Symbol::new(symbol.as_bytes()).ok()?.structured_demangle(&mut name, &options).ok()?;
    }
    Some(name.0)
}

/// A short symbol can stand for an exponentially long name.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const LONGEST_NAME: usize = 4000;
        self.0.push_str(text);
        if self.0.len() <= LONGEST_NAME { Ok(()) } else { Err(fmt::Error) }
    }
}

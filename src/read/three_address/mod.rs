//! Reads the three-address code of textbooks, in any of their spellings.

mod expression;
mod line;

pub(super) use expression::Parser;

use self::line::{Line, parse_line};
use super::listing::{self, Item, Label};
use super::rewritten::lines_with_offsets;
use super::{Format, Reading};
use crate::cfg::code::{Code, VariableKind};
use crate::cfg::dataflow::Site;
use crate::cfg::{Cfg, InstructionSet};
use crate::source::{Diagnostic, Parsed, Span};

/// Parses each line that is not blank, and yields it with its offset.
fn parsed_lines(text: &str) -> impl Iterator<Item = (usize, &str, Parsed<Line<'_>>)> {
    let mut code = Code::default();
    let parsed = lines_with_offsets(text).map(move |(offset, line)| {
        (offset, line, parse_line(Parser::new(line, offset, 0, VariableKind::Ordinary, &mut code), false))
    });
    parsed
        .filter(|(_, _, line)| !line.as_ref().is_ok_and(|line| line.labels.is_empty() && line.instructions.is_empty()))
}

/// Whether the text is three-address code, perhaps with a mistake in it. What is also C is C, unless its only jumps are
/// plain `goto`s.
pub(super) fn is_three_address(text: &str) -> bool {
    const LINES_TO_JUDGE_BY: usize = 300;
    let (mut good, mut bad, mut with_semicolon, mut jumps, mut own_forms, mut c_branches) = (0, 0, 0, 0, 0, 0);
    for (_, text, line) in parsed_lines(text).take(LINES_TO_JUDGE_BY) {
        let Ok(line) = line else {
            if text.contains(['{', '}'])
                || ["for", "while"].contains(&text.trim_start().split([' ', '(']).next().unwrap_or(""))
            {
                return false;
            }
            bad += usize::from(!is_remark(text));
            continue;
        };
        own_forms += usize::from(line.is_unlike_c);
        for instruction in &line.instructions {
            good += 1;
            with_semicolon += usize::from(instruction.has_semicolon);
            jumps += usize::from(instruction.exits.as_ref().is_some_and(|exits| !exits.is_empty()));
            c_branches +=
                usize::from(instruction.exits.as_ref().is_some_and(|exits| exits.len() > 1) && !line.is_unlike_c);
        }
    }
    match (own_forms, with_semicolon) {
        (1.., _) => good > bad,
        (0, 0) => good > 1 && (bad == 0 || jumps > 0 && good > bad),
        (0, _) => bad == 0 && jumps > 0 && c_branches == 0,
    }
}

/// Whether a line that is no instruction is a title, a caption or a prompt, and not an instruction with a mistake in it.
fn is_remark(line: &str) -> bool {
    let is_keyword = |word: &str| ["goto", "if", "param", "call", "return"].contains(&word.to_lowercase().as_str());
    let has_sign = line.contains(['=', '←', ';']) || line.contains("<-");
    let words = Vec::from_iter(line.split_whitespace().take(3));
    let starts_as_prose = words.len() == 3 && words.iter().all(|word| word.chars().all(char::is_alphabetic));
    line.trim_start().starts_with('$') || (starts_as_prose || !has_sign) && !words.into_iter().take(2).any(is_keyword)
}

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let mut lines = Vec::from_iter(parsed_lines(text));
    let is_content = |(_, text, line): &(usize, &str, Parsed<Line>)| line.is_ok() || !is_remark(text);
    lines.truncate(lines.iter().rposition(is_content).map_or(lines.len(), |last| last + 1));
    let first = lines.iter().position(is_content).unwrap_or(0);
    let mut items = Vec::new();
    for (offset, text, line) in lines.drain(first..) {
        let Line { labels, instructions, .. } = line?;
        // An instruction shows its number, since jumps name it.
        let mut number = labels.iter().rfind(|label| label.is_number()).map(|label| label.span);
        let is_kept = |label: &Label| !label.is_number() || Some(label.span) == number;
        items.extend(labels.into_iter().filter(is_kept).map(Item::Label));
        for instruction in instructions {
            let at = |span: Span| &text[span.start - offset..span.end - offset];
            let shown = number.take().map_or(String::new(), |number| format!("{} ", at(number))) + at(instruction.span);
            items.push(Item::Instruction { text: shown, span: instruction.span, exits: instruction.exits });
        }
    }
    if items.is_empty() {
        return Err(Diagnostic::error(Span::default(), "there is no instruction"));
    }
    add_final_number(&mut items);
    let cfg = Cfg { instruction_set: InstructionSet::ThreeAddress, ..listing::graph("program", items, false)? };
    Ok(Reading { format: Format::ThreeAddress, procedures: vec![cfg], ..Reading::default() })
}

/// Textbooks leave a program by a jump to the number after its last, which they do not print.
fn add_final_number(items: &mut Vec<Item>) {
    let number = |label: &Label| label.name.parse::<u64>().ok();
    let last = items.iter().filter_map(|item| if let Item::Label(label) = item { number(label) } else { None }).max();
    let exits =
        items.iter().filter_map(|item| if let Item::Instruction { exits, .. } = item { exits.as_ref() } else { None });
    let mut targets = exits.flatten().filter_map(|exit| exit.0);
    let beyond = targets.find(|label| last.is_some() && number(label) == last.map(|last| last.saturating_add(1)));
    items.extend(beyond.map(Item::Label));
}

/// Parses the lines of a graph, or returns the first that is not understood. In a DOT label, a line may be a bare
/// condition, and one of nothing but words above the others is a title.
pub(super) fn code(cfg: &Cfg) -> Result<Code, Site> {
    let mut code = Code::new(cfg.blocks.len());
    for (block, lines) in cfg.blocks.iter_enumerated().map(|(id, block)| (id, &block.lines)) {
        for (position, text) in lines.iter().enumerate() {
            let is_title = text.chars().all(|character| character.is_alphanumeric() || " _-.:()".contains(character))
                && (position == 0 || !text.trim().contains(' '));
            match parse_line(Parser::new(text, 0, position, VariableKind::Ordinary, &mut code), true) {
                Ok(line) => code.blocks[block].operations.extend(line.instructions.into_iter().map(|it| it.operation)),
                Err(_) if is_title => {}
                Err(_) => return Err(Site { block, line: position }),
            }
        }
    }
    Ok(code)
}

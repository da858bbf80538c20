//! Turns one `define` into blocks and edges.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tokens::{Instruction, Token, bare, instructions, tokens, words};
use crate::cfg::{Block, BlockId, Cfg, EdgeKind, InstructionSet};
use crate::read::limits::{MAX_BLOCKS, too_many_blocks};
use crate::read::rewritten::lines_with_offsets;
use crate::source::{Diagnostic, Parsed, Span};

/// Returns the name in the first line of a definition.
pub(super) fn name(line: &str) -> &str {
    words(line).map(|bytes| &line[bytes]).find(|word| word.starts_with('@')).map_or("", bare)
}

/// A label, if there is one, and the lines up to the next.
#[derive(Default)]
struct Stretch<'a> {
    label: Option<(&'a str, Span)>,
    lines: Vec<(&'a str, Span)>,
}

/// Reads the definition at `range` of `text`, which ends with its closing brace.
pub(in crate::read) fn graph(text: &str, range: Range<usize>) -> Parsed<Cfg> {
    let definition = &text[range.clone()];
    let unreadable = |cause| Diagnostic::error(Span::new(range.start, range.start + "define".len()), cause);
    let (parameters, body) =
        heading(definition).ok_or_else(|| unreadable("this definition has no parameters or no body"))?;
    let mut cfg = Cfg { instruction_set: InstructionSet::Llvm, ..Cfg::new(name(definition)) };
    // Values and blocks without a name share one count.
    let mut count = parameters.iter().filter(|name| bare(name).parse::<u32>().is_ok()).count();
    let mut jumps = Vec::new();
    for Stretch { mut label, lines } in stretches(text, range.start + body..range.end - 1) {
        let tokens = tokens(lines.iter().map(|line| line.0));
        let instructions = instructions(&tokens);
        if let Some((_, span)) = label.filter(|_| instructions.is_empty()) {
            return Err(Diagnostic::error(span, "this block has no instructions"));
        }
        let runs = Vec::from_iter(instructions.split_inclusive(Instruction::is_terminator));
        for (position, run) in runs.iter().enumerate() {
            let first = if position == 0 { 0 } else { run[0].first_line() };
            let end = runs.get(position + 1).map_or(lines.len(), |next| next[0].first_line()).max(first + 1);
            let block = block(label.take(), count, &lines[first..end]);
            let numbers = run.iter().filter_map(|it| Some(bare(it.result?.text))).chain([block.id.as_str()]);
            count =
                numbers.filter_map(|name| name.parse::<u32>().ok()).fold(count, |count, it| count.max(it as usize + 1));
            let (from, last) = (cfg.blocks.push(block), run[run.len() - 1]);
            if !last.is_terminator() {
                return Err(Diagnostic::error(
                    lines[end - 1].1,
                    "a block must end in a terminator, such as `br` or `ret`",
                ));
            } else if from.index() >= MAX_BLOCKS {
                return Err(too_many_blocks(lines[first].1));
            }
            let place = |token: Token| lines[token.line].1.start + token.start;
            jumps.extend(
                targets(last)
                    .map(|(to, kind)| (from, bare(to.text), Span::new(place(to), place(to) + to.text.len()), kind)),
            );
        }
    }
    if cfg.blocks.is_empty() {
        return Err(unreadable("this function has no instructions"));
    }
    connect(&mut cfg, jumps)?;
    Ok(Cfg { declared: Some(parameters), ..cfg })
}

fn block(label: Option<(&str, Span)>, number: usize, lines: &[(&str, Span)]) -> Block {
    let id = label.map_or(number.to_string(), |label| bare(label.0).into());
    let span = label.map(|label| label.1);
    let mut block = Block { name: format!("{id}:"), id, span, keywords: Vec::from_iter(span), ..Block::default() };
    let mut is_in_brackets = false;
    for &(line, span) in lines {
        let goes_on =
            is_in_brackets && line != "]" || ["to ", "[", "catch ", "filter "].iter().any(|it| line.starts_with(it));
        is_in_brackets = line.ends_with('[') || is_in_brackets && !line.starts_with(']');
        block.push_line(if goes_on || line == "cleanup" { format!("  {line}") } else { line.into() }, span);
    }
    block
}

fn connect(cfg: &mut Cfg, jumps: Vec<(BlockId, &str, Span, EdgeKind)>) -> Parsed<()> {
    let mut named = FxHashMap::default();
    for (id, block) in cfg.blocks.iter_enumerated() {
        if named.insert(block.id.clone(), id).is_some() {
            return Err(Diagnostic::error(
                block.span.unwrap_or_default(),
                format!("two blocks are called `{}`", block.id),
            ));
        }
    }
    for (from, to, span, kind) in jumps {
        let missing = || Diagnostic::error(span, format!("there is no block `{to}` in this function"));
        cfg.add_edge(from, *named.get(to).ok_or_else(missing)?, kind);
    }
    Ok(())
}

/// Returns the names of the parameters, and the offset at which the body starts.
fn heading(definition: &str) -> Option<(Vec<String>, usize)> {
    let all = lines_with_offsets(definition)
        .flat_map(|(offset, line)| words(line).map(move |it| (offset + it.end, &line[it])));
    let mut words = all.skip_while(|(_, word)| !word.starts_with('@')).skip(2);
    let (mut parameters, mut part, mut depth) = (Vec::new(), Vec::new(), 1);
    let mut numbered = 0;
    while depth > 0 {
        let word = words.next()?.1;
        depth += i32::from(matches!(word, "(" | "[" | "{" | "<")) - i32::from(matches!(word, ")" | "]" | "}" | ">"));
        if depth > 1 || depth == 1 && word != "," {
            part.push(word);
            continue;
        }
        let name = match std::mem::take(&mut part)[..] {
            [] | ["..."] => continue,
            [_, .., name] if name.starts_with('%') => name.into(),
            _ => format!("%{numbered}"),
        };
        numbered += usize::from(bare(&name).parse::<u32>().is_ok());
        parameters.push(name);
    }
    Some((parameters, words.find(|(_, word)| *word == "{")?.0)).filter(|(_, body)| *body < definition.len())
}

fn stretches(text: &str, body: Range<usize>) -> Vec<Stretch<'_>> {
    let mut stretches = vec![Stretch::default()];
    for (offset, line) in lines_with_offsets(&text[body.clone()]) {
        let span = |bytes: Range<usize>| Span::new(body.start + offset + bytes.start, body.start + offset + bytes.end);
        let mut words = words(line).peekable();
        if let Some(label) = words.next_if(|first| line[first.end..].starts_with(':')) {
            stretches.push(Stretch { label: Some((&line[label.clone()], span(label))), lines: Vec::new() });
            words.next();
        }
        if let Some((bytes, stretch)) = words.reduce(|first, last| first.start..last.end).zip(stretches.last_mut()) {
            stretch.lines.push((&line[bytes.clone()], span(bytes)));
        }
    }
    stretches
}

/// Yields the label operands of a terminator, each with the kind of its edge.
fn targets<'a>(terminator: Instruction<'_, 'a>) -> impl Iterator<Item = (Token<'a>, EdgeKind)> {
    let operands = terminator.operands;
    let is_label = |&at: &usize| operands[at].is_local() && operands[at - 1].text == "label";
    let labels = Vec::from_iter((1..operands.len()).filter(is_label));
    let is_conditional = terminator.opcode.text == "br" && labels.len() == 2;
    labels.into_iter().enumerate().map(move |(position, at)| {
        let before = |distance: usize| at.checked_sub(distance).map_or("", |at| operands[at].text);
        let kind = match (terminator.opcode.text, position) {
            (_, 0) if is_conditional => EdgeKind::True,
            _ if is_conditional => EdgeKind::False,
            ("switch", 0) => EdgeKind::Case("default".into()),
            ("switch", _) => EdgeKind::Case(before(3).into()),
            _ if before(2) == "unwind" => EdgeKind::Exception,
            _ => EdgeKind::Plain,
        };
        (operands[at], kind)
    })
}

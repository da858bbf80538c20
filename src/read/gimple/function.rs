//! Turns the dump of one function into blocks and edges.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::jumps::{branch_targets, cases_by_label, goto_target, jumps_to_labels, labels, last_statement, statement};
use crate::cfg::{Block, BlockId, Cfg, EdgeKind, InstructionSet};
use crate::read::limits::{MAX_BLOCKS, too_many_blocks};
use crate::read::rewritten::lines_with_offsets;
use crate::source::{Diagnostic, Parsed, Span};

pub(super) const HEADING: &str = ";; Function ";
/// The number of GCC's exit block, which is not shown.
const EXIT: &str = "1";
const NEVER_RETURN: [&str; 9] = [
    "abort (",
    "exit (",
    "__assert_fail (",
    "__builtin_abort (",
    "__builtin_trap (",
    "__builtin_unreachable (",
    "__cxa_throw (",
    "__cxa_rethrow (",
    "resx ",
];

/// The numbers of a block's successors, each with whether it is marked as an exception's.
type Successors<'a> = Vec<(&'a str, bool)>;

/// Returns the number in `<bb 2> :` or in `;;   basic block 2, loop depth 0`.
pub(super) fn block_number(line: &str) -> Option<&str> {
    let number = match line.strip_prefix("<bb ") {
        Some(rest) => rest.split_once('>').filter(|(_, rest)| rest.ends_with(':'))?.0,
        None => line.strip_prefix(";;")?.trim_start().strip_prefix("basic block ")?.split(',').next()?,
    };
    number.parse::<u32>().is_ok().then_some(number)
}

#[derive(Default)]
struct Body<'a> {
    cfg: Cfg,
    declared: Option<Vec<String>>,
    /// What the lines `;;    succ:` below the blocks say.
    listed: FxHashMap<BlockId, Successors<'a>>,
    is_in_list: bool,
}

/// Reads a dump that is known to hold a function.
pub(in crate::read) fn graph(text: &str, range: Range<usize>) -> Parsed<Cfg> {
    let missing = Diagnostic::error(range.clone().into(), "this dump has no blocks");
    Ok(read(text, range)?.ok_or(missing)?.0)
}

/// Reads the function in the `range` from one heading to the next, if it has blocks. Also returns a block whose edges are in doubt.
///
/// With `-details`, a pass logs its work first, and may print the function or parts of it on the way. The last copy counts.
pub(super) fn read(text: &str, range: Range<usize>) -> Parsed<Option<(Cfg, Option<Span>)>> {
    let section = &text[range.clone()];
    let has_braces = section.split('\n').any(|line| line.trim_end() == "{");
    let (mut open, mut last, mut previous) = ((!has_braces).then(Body::default), None, "");
    let mut summary: FxHashMap<&str, Successors> = FxHashMap::default();
    for (offset, raw) in lines_with_offsets(section) {
        let (start, line) = (range.start + offset + raw.len() - raw.trim_start().len(), raw.trim());
        if let Some((number, list)) = line.strip_prefix(";; ").and_then(|rest| rest.split_once(" succs {")) {
            let successors = list.split_whitespace().filter(|word| word.parse::<u32>().is_ok());
            summary.insert(number, successors.map(|number| (number, false)).collect());
        } else if raw.trim_end() == "{" {
            open = Some(Body { declared: Some(parameters(previous)), ..Body::default() });
        } else if raw.trim_end() == "}" {
            last = open.take().filter(|body| !body.cfg.blocks.is_empty()).or(last);
        } else if let Some(body) = open.as_mut().filter(|_| !line.is_empty()) {
            body.take_line(raw, Span::new(start, start + line.len()))?;
        }
        previous = line;
    }
    let Some(mut body) = open.filter(|body| !body.cfg.blocks.is_empty()).or(last) else { return Ok(None) };
    let doubt = body.connect(summary)?;
    let heading = section.trim_start().strip_prefix(HEADING).and_then(|rest| rest.lines().next());
    let name = heading.and_then(|it| it.split(", funcdef_no").next()?.rsplit_once(" (")).map_or("function", |it| it.0);
    let cfg = Cfg { name: name.into(), instruction_set: InstructionSet::Gimple, declared: body.declared, ..body.cfg };
    Ok(Some((cfg, doubt)))
}

fn parameters(signature: &str) -> Vec<String> {
    let list = signature.split_once(" (").and_then(|(_, rest)| rest.strip_suffix(')')).unwrap_or_default();
    list.split(", ").filter_map(declared_name).collect()
}

/// Returns the name in a declaration such as `int i`, unless it is of a variable that may change unseen.
fn declared_name(declaration: &str) -> Option<String> {
    let words = Vec::from_iter(declaration.split(" = ").next()?.split(" [").next()?.trim_end_matches(';').split(' '));
    let is_plain = !words.contains(&"static") && !words.contains(&"volatile") && words[0] != "#";
    words.last().filter(|_| is_plain).map(|name| name.trim_end_matches("(D)").into())
}

impl<'a> Body<'a> {
    fn take_line(&mut self, raw: &'a str, span: Span) -> Parsed<()> {
        let (line, blocks) = (raw.trim(), &mut self.cfg.blocks);
        let remark = line.strip_prefix(";;").map(str::trim_start);
        self.is_in_list &= remark.is_some();
        if let Some(number) = block_number(statement(line)) {
            let (id, name) = (format!("bb {number}"), format!("<bb {number}>:"));
            if blocks.last().is_none_or(|last| last.id != id) {
                blocks.push(Block { id, name, span: Some(span), keywords: vec![span], ..Block::default() });
            }
            self.is_in_list = false;
        } else if blocks.is_empty() {
            self.declared.iter_mut().for_each(|names| names.extend(declared_name(line)));
        } else if let Some(remark) = remark {
            self.is_in_list |= remark.starts_with("succ:");
            if self.is_in_list {
                let first = remark.trim_start_matches("succ:").split_whitespace().next();
                let number = first.filter(|number| number.parse::<u32>().is_ok());
                let is_exception = remark.split(['(', ',', ')']).any(|flag| flag == "EH");
                self.listed.entry(blocks.last_idx()).or_default().extend(number.map(|number| (number, is_exception)));
            }
        } else if let Some(block) = blocks.last_mut() {
            // Only the two jumps of a condition are indented. Doing that here also mends a text that has lost its spaces.
            let is_arm = |before: &str| before == "else" || before.contains("if (") && !before.ends_with(';');
            let indent = if block.lines.last().is_some_and(|before| is_arm(before)) { "  " } else { "" };
            block.push_line(format!("{indent}{line}"), span);
        }
        if blocks.len() > MAX_BLOCKS { Err(too_many_blocks(span)) } else { Ok(()) }
    }

    /// Adds the edges, and returns the first block of which they are not certain. `summary` is what the lines
    /// `;; 2 succs { 3 4 }` say. A pass may have printed them before it changed the graph, so they count only if they fit.
    fn connect(&mut self, mut summary: FxHashMap<&str, Successors<'a>>) -> Parsed<Option<Span>> {
        let blocks = &self.cfg.blocks;
        let number = |block: BlockId| &blocks[block].id["bb ".len()..];
        let numbered = FxHashMap::from_iter(blocks.indices().map(|block| (number(block), block)));
        let labelled =
            FxHashMap::from_iter(blocks.indices().flat_map(|id| labels(&blocks[id]).map(move |it| (it, number(id)))));
        let written = Vec::from_iter(blocks.iter().map(|block| written_jumps(block, &labelled)));
        let fits = |block: BlockId| {
            summary.get(number(block)).is_some_and(|listed| {
                written[block.index()].iter().all(|jump| listed.iter().any(|it| it.0 == jump.0))
                    && listed.iter().all(|it| it.0 == EXIT || numbered.contains_key(it.0))
            })
        };
        if !blocks.indices().all(fits) {
            summary.clear();
        }
        let (mut edges, mut doubt) = (Vec::new(), None);
        for ((from, block), mut jumps) in blocks.iter_enumerated().zip(written) {
            let (last, next) = (last_statement(block), (from + 1 < blocks.len()).then(|| number(from + 1)));
            let never_returns = NEVER_RETURN.iter().any(|call| last.starts_with(call));
            let falls_through =
                jumps.is_empty() && !never_returns && !last.starts_with("return") && !last.starts_with("goto ");
            if let Some(listed) = self.listed.get(&from).or(summary.get(number(from))) {
                let is_marked = listed.iter().any(|it| it.1);
                let kind = |&(to, is_exception): &(&str, bool)| {
                    let throws = !(is_marked || falls_through && next == Some(to) || jumps_to_labels(block))
                        && numbered.get(to).is_some_and(|&to| labels(&blocks[to]).next().is_some());
                    let written = jumps.iter().find(|jump| jump.0 == to).map(|jump| jump.1.clone());
                    written.unwrap_or(if is_exception || throws { EdgeKind::Exception } else { EdgeKind::Plain })
                };
                jumps = listed.iter().filter(|it| it.0 != EXIT).map(|it| (it.0, kind(it))).collect();
            } else {
                let is_call = falls_through && last.ends_with(");") && !last.contains(" = ");
                let is_hidden = jumps_to_labels(block) && !last.starts_with("switch") || last.starts_with("resx");
                doubt = doubt.or(block.line_spans.last().copied().filter(|_| is_call || is_hidden));
                jumps.extend(next.filter(|_| falls_through).map(|next| (next, EdgeKind::Plain)));
            }
            for (to, kind) in jumps.into_iter().sorted_by_key(|jump| jump.1 == EdgeKind::False) {
                let place = block.line_spans.last().copied().or(block.span).unwrap_or_default();
                let missing = || Diagnostic::error(place, format!("there is no block `{to}` in this function"));
                edges.push((from, *numbered.get(to).ok_or_else(missing)?, kind));
            }
        }
        edges.into_iter().for_each(|(from, to, kind)| self.cfg.add_edge(from, to, kind));
        Ok(doubt)
    }
}

/// Returns the numbers of the blocks that the last statement names, each once.
fn written_jumps<'a>(block: &'a Block, labelled: &FxHashMap<&str, &'a str>) -> Vec<(&'a str, EdgeKind)> {
    if let Some([taken, other]) = branch_targets(block) {
        return vec![(taken, EdgeKind::True), (other, EdgeKind::False)];
    }
    let mut cases: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for (label, values) in cases_by_label(last_statement(block)) {
        cases.entry(labelled.get(label).copied().unwrap_or(label)).or_default().extend(values);
    }
    let cases = cases.into_iter().map(|(to, values)| (to, EdgeKind::Case(values.join(", "))));
    cases.chain(goto_target(last_statement(block)).map(|to| (to, EdgeKind::Plain))).collect()
}

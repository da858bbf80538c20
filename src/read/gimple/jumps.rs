//! The jumps and labels of GIMPLE, in its text dumps and in its DOT graphs alike.

use indexmap::IndexMap;

use crate::cfg::Block;
use crate::cfg::comparison::annotation_length;

/// Returns a statement without the `[f.c:3:5]` that `-lineno` puts in front of it.
pub(in crate::read) fn statement(line: &str) -> &str {
    let line = line.trim_start();
    line[annotation_length(line).unwrap_or(0)..].trim_start()
}

/// Returns the last line that does something.
pub(in crate::read) fn last_statement(block: &Block) -> &str {
    block.lines.iter().map(|line| statement(line)).rfind(|line| !line.starts_with(['#', '/'])).unwrap_or_default()
}

/// Yields the labels at the top of a block, such as `<L3>`.
pub(in crate::read) fn labels(block: &Block) -> impl Iterator<Item = &str> {
    let lines = block
        .lines
        .iter()
        .map(|line| statement(line))
        .filter(|line| !line.starts_with("COUNT:") && !line.starts_with('#'));
    lines.map_while(|line| {
        line.split(" [").next()?.strip_suffix(':').or_else(|| line.strip_suffix("]:")?.split(' ').next())
    })
}

/// Returns the case values that lead to each label, from a statement such as
/// `switch (x) <default: <L4> [INV], case 0: <L1> [INV]>`.
pub(in crate::read) fn cases_by_label(line: &str) -> IndexMap<&str, Vec<&str>> {
    let mut cases: IndexMap<_, Vec<_>> = IndexMap::new();
    let list = line.strip_prefix("switch (").and_then(|rest| rest.split_once(") <")?.1.strip_suffix('>'));
    for (value, target) in list.unwrap_or_default().split(", ").filter_map(|case| statement(case).split_once(": ")) {
        let label = statement(target).split(' ').next().unwrap_or(target);
        cases.entry(label).or_default().push(value.trim_start_matches("case "));
    }
    cases
}

/// Returns the number of the block that a line such as `goto <bb 3>; [INV]` jumps to.
pub(in crate::read) fn goto_target(line: &str) -> Option<&str> {
    Some(statement(line).strip_prefix("goto <bb ")?.split_once('>')?.0)
}

/// Returns the targets of the `if … goto … else goto …` that ends a block.
pub(in crate::read) fn branch_targets(block: &Block) -> Option<[&str; 2]> {
    let [.., taken, middle, other] = &block.lines[..] else { return None };
    Some([goto_target(taken)?, goto_target(other)?]).filter(|_| statement(middle) == "else")
}

/// Whether a block ends in a statement that may jump to labels: a switch, `asm goto`, a computed `goto`, or the choice of a
/// `catch`. Any other edge to a label that is not the ordinary way on is an exception's.
pub(in crate::read) fn jumps_to_labels(block: &Block) -> bool {
    let mut statements = block.lines.iter().map(|line| statement(line)).filter(|line| goto_target(line).is_none());
    let last = statements.next_back().unwrap_or_default().replace("__volatile__ ", "").replace("__inline__ ", "");
    ["switch ", "eh_dispatch", "__asm__ goto", "goto "].iter().any(|jump| last.starts_with(jump))
}

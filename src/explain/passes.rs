//! What a pass has done, in words.

use itertools::Itertools;

use super::words::counted;
use crate::cfg::comparison::{Counts, Tally};

/// Returns sentences such as `Blocks: 2 removed. Lines: 3 added, 1 changed.`.
pub(crate) fn tally(tally: &Tally) -> String {
    let part = |(noun, counts): (&str, Counts)| {
        let words = [(counts.added, "added"), (counts.removed, "removed"), (counts.changed, "changed")];
        let listed = words.into_iter().filter(|it| it.0 > 0).map(|(count, word)| format!("{count} {word}")).join(", ");
        (!listed.is_empty()).then(|| format!("{noun}: {listed}."))
    };
    let parts = [("Blocks", tally.blocks), ("Edges", tally.edges), ("Lines", tally.lines)]
        .into_iter()
        .filter_map(part)
        .join(" ");
    if parts.is_empty() { "Nothing differs but names and numbers.".into() } else { parts }
}

/// Returns the largest of the differences in a few signs, such as `−1 loop` or `+3 −5 lines`. `loops` is how many more there are.
pub(crate) fn brief_tally(tally: &Tally, loops: isize) -> String {
    let signs = |counts: Counts, noun: &str| {
        let parts = [('+', counts.added), ('−', counts.removed), ('~', counts.changed)];
        let listed = parts.into_iter().filter(|it| it.1 > 0).map(|(sign, count)| format!("{sign}{count}")).join(" ");
        let plural = if counts.added + counts.removed + counts.changed > 1 { "s" } else { "" };
        (!listed.is_empty()).then(|| format!("{listed} {noun}{plural}"))
    };
    ((loops != 0).then(|| format!("{}{}", if loops > 0 { '+' } else { '−' }, counted(loops.unsigned_abs(), "loop"))))
        .or_else(|| signs(Counts { changed: 0, ..tally.blocks }, "block"))
        .or_else(|| signs(tally.lines, "line"))
        .or_else(|| signs(tally.edges, "edge"))
        .unwrap_or_else(|| "renamed".into())
}

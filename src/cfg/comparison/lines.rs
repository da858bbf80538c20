//! Compares the lines of matched blocks.
//!
//! Removing one instruction makes LLVM renumber all later ones, which is no change to them. So lines are first aligned by
//! their shapes, in which local names are blanked. The aligned lines tell what each name has become, and a line has changed
//! only if it differs after that renaming:
//!
//! ```text
//!   %4 = load ptr %p       removed
//!   %5 = add %n, 1         %4 = add %n, 1      kept, and %5 is now %4
//!   %6 = mul %5, %4        %5 = mul %4, %n     changed, in its second operand only
//! ```

use std::ops::Range;

use index_vec::IndexVec;
use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::words::{defined_name, hash, is_local_name, is_numbered, shape, significant_words};
use crate::cfg::graph::{Block, Cfg};
use crate::cfg::ids::BlockId;
use crate::cfg::text::place_in;

/// Lines are given by their positions in the old and in the new block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum LineChange {
    Kept(usize),
    Added(usize),
    Removed(usize),
    /// The line still computes the same name or does the same kind of thing. `bytes` are its new words.
    Changed {
        old: usize,
        new: usize,
        bytes: Vec<Range<usize>>,
    },
}

/// Aligning takes time in proportion to the product of the lengths at worst. Beyond this, lines are paired by position.
const MOST_PAIRS: usize = 25_000_000;

type Alignment = Vec<EitherOrBoth<usize>>;
type Renaming = FxHashMap<String, String>;

pub(super) fn compare(
    old: &Cfg,
    new: &Cfg,
    origin_of: &IndexVec<BlockId, Option<BlockId>>,
) -> IndexVec<BlockId, Vec<LineChange>> {
    let nothing = Block::default();
    let pairs = || origin_of.iter().map(|origin| origin.map_or(&nothing, |it| &old.blocks[it])).zip(&new.blocks);
    let alignments = Vec::from_iter(pairs().map(|(before, after)| align(&before.lines, &after.lines)));
    let mut renaming = Renaming::default();
    // A name that is defined no more must not pass for the one that has taken its number.
    let old_names = old.blocks.iter().flat_map(|block| &block.lines).filter_map(|line| defined_name(line));
    let old_names = old_names.map(String::from).chain(old.blocks.iter().map(label));
    renaming
        .extend(old_names.filter(|name| is_local_name(name) && is_numbered(name)).map(|name| (name, String::new())));
    for ((before, after), alignment) in pairs().zip(&alignments) {
        renaming.insert(label(before), label(after));
        for (a, b) in alignment.iter().filter_map(|pair| pair.both()) {
            if let Some((was, is)) = defined_name(&before.lines[a]).zip(defined_name(&after.lines[b]))
                && is_local_name(was)
            {
                renaming.insert(was.into(), is.into());
            }
        }
    }
    let changes = pairs().zip(alignments).map(|((before, after), alignment)| {
        let change = |pair| match pair {
            EitherOrBoth::Left(old) => LineChange::Removed(old),
            EitherOrBoth::Right(new) => LineChange::Added(new),
            EitherOrBoth::Both(old, new) => match new_words(&before.lines[old], &after.lines[new], &renaming) {
                Some(bytes) => LineChange::Changed { old, new, bytes },
                None => LineChange::Kept(new),
            },
        };
        alignment.into_iter().map(change).collect()
    });
    changes.collect()
}

/// Returns the word by which instructions refer to a block.
fn label(block: &Block) -> String {
    let title = block.title().trim_end_matches([' ', '>']).trim_start_matches(['<', '%']);
    format!("{}{title}", if title.starts_with("bb ") { '<' } else { '%' })
}

/// Pairs equal members of two lists, in order, and passes each stretch between such pairs to `within_gap`.
fn aligned(old: &[u64], new: &[u64], within_gap: &dyn Fn(Range<usize>, Range<usize>) -> Alignment) -> Alignment {
    if old.len() * new.len() > MOST_PAIRS {
        return (0..old.len()).zip_longest(0..new.len()).collect();
    }
    let part = |operation: DiffOp| match operation {
        DiffOp::Equal { .. } => operation.old_range().zip_longest(operation.new_range()).collect(),
        _ => within_gap(operation.old_range(), operation.new_range()),
    };
    capture_diff_slices(Algorithm::Myers, old, new).into_iter().flat_map(part).collect()
}

fn unpaired(old: Range<usize>, new: Range<usize>) -> Alignment {
    old.map(EitherOrBoth::Left).chain(new.map(EitherOrBoth::Right)).collect()
}

/// Aligns by three keys in turn, each looser than the one before and each within the gaps that the one before has left.
fn align(old: &[String], new: &[String]) -> Alignment {
    fn by_keys(old: &[String], new: &[String], keys: &[fn(&str) -> u64]) -> Alignment {
        let Some((key, looser)) = keys.split_first().filter(|_| !old.is_empty() && !new.is_empty()) else {
            return unpaired(0..old.len(), 0..new.len());
        };
        let [ours, theirs] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(|line| key(line))));
        aligned(&ours, &theirs, &|a, b| {
            let inner = by_keys(&old[a.clone()], &new[b.clone()], looser).into_iter();
            inner.map(|pair| pair.map_any(|old| a.start + old, |new| b.start + new)).collect()
        })
    }
    by_keys(old, new, &[with_lasting_names, shape, head])
}

fn with_lasting_names(line: &str) -> u64 {
    hash(significant_words(line).map(|word| if is_local_name(word) && is_numbered(word) { "" } else { word }))
}

/// Returns a number for the name that a line defines, or else for its operation.
fn head(line: &str) -> u64 {
    let defined = defined_name(line);
    let operation =
        || significant_words(line).find(|word| word.starts_with(char::is_alphabetic) && !is_local_name(word));
    hash(defined.filter(|name| !is_numbered(name)).or_else(operation).into_iter())
}

/// Returns where `new` has words that `old` has not, or `None` if the two say the same.
fn new_words(old: &str, new: &str, renaming: &Renaming) -> Option<Vec<Range<usize>>> {
    let renamed = significant_words(old).map(|word| renaming.get(word).map_or(word, String::as_str));
    let words = Vec::from_iter(significant_words(new));
    let number = |word: &str| hash([word].into_iter());
    let (ours, theirs) = (Vec::from_iter(renamed.map(number)), Vec::from_iter(words.iter().copied().map(number)));
    (ours != theirs).then(|| {
        let added = aligned(&ours, &theirs, &unpaired).into_iter().filter(EitherOrBoth::is_right);
        added.filter_map(EitherOrBoth::right).map(|at| place_in(new, words[at])).collect()
    })
}

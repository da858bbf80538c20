//! Cuts a list of instructions and labels into basic blocks, for three-address code and for Bril.
//!
//! A block begins at a *leader*: the first instruction, the target of a jump, and whatever follows a jump or a return.
//!
//! ```text
//!       i = 0                 B1
//!   L:  i = i + 1             L, since it is a target
//!       if i < n goto L
//!       return i              B3, since it follows a jump
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::{MAX_BLOCKS, too_many_blocks};
use crate::cfg::{Block, BlockId, Cfg, EdgeKind};
use crate::names::fresh;
use crate::source::{Diagnostic, Parsed, Span};

/// A label where it is defined or where it is jumped to. `name` is without its punctuation.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub name: &'a str,
    pub span: Span,
}

impl Label<'_> {
    pub fn is_number(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit())
    }
}

/// Where control goes after an instruction: to a label, or else to the next instruction. A return has no such edge.
pub(super) type Exits<'a> = Vec<(Option<Label<'a>>, EdgeKind)>;

pub(super) enum Item<'a> {
    Label(Label<'a>),
    /// `exits` is `None` for an instruction that is no jump.
    Instruction {
        text: String,
        span: Span,
        exits: Option<Exits<'a>>,
    },
}

/// With `all_labels_lead`, a label begins a block even if nothing jumps to it.
pub(super) fn graph(name: &str, items: Vec<Item>, all_labels_lead: bool) -> Parsed<Cfg> {
    let mut targets = FxHashSet::default();
    for item in &items {
        if let Item::Instruction { exits: Some(exits), .. } = item {
            targets.extend(exits.iter().filter_map(|exit| Some(exit.0?.name)));
        }
    }
    let mut listing = Listing { cfg: Cfg::new(name), exits: Vec::new(), block_at: FxHashMap::default() };
    let mut labels: Vec<Label> = Vec::new();
    for item in items {
        match item {
            Item::Label(label) if all_labels_lead => listing.begin(&[label])?,
            Item::Label(label) => labels.push(label),
            Item::Instruction { text, span, exits } => {
                let is_open = matches!(listing.exits.last(), Some(None));
                if !is_open || labels.iter().any(|label| targets.contains(label.name)) {
                    listing.begin(&labels)?;
                }
                listing.append(text, span, exits)?;
                labels.clear();
            }
        }
    }
    if listing.exits.is_empty() || labels.iter().any(|label| !label.is_number() || targets.contains(label.name)) {
        listing.begin(&labels)?;
    }
    listing.finish()
}

struct Listing<'a> {
    cfg: Cfg,
    /// The exits of each block's last instruction.
    exits: Vec<Option<Exits<'a>>>,
    block_at: FxHashMap<&'a str, BlockId>,
}

impl<'a> Listing<'a> {
    fn begin(&mut self, labels: &[Label<'a>]) -> Parsed<()> {
        for label in labels {
            if self.block_at.insert(label.name, self.cfg.blocks.next_idx()).is_some() {
                return Err(Diagnostic::error(label.span, format!("the label `{}` is used twice", label.name)));
            }
        }
        let named = Vec::from_iter(labels.iter().filter(|label| !label.is_number()).map(|label| label.name));
        self.cfg.blocks.push(Block {
            id: named.first().copied().unwrap_or_default().into(),
            name: if named.is_empty() { String::new() } else { named.join(", ") + ":" },
            span: labels.iter().map(|label| label.span).reduce(Span::to),
            keywords: labels.iter().map(|label| label.span).collect(),
            ..Block::default()
        });
        self.exits.push(None);
        Ok(())
    }

    fn append(&mut self, text: String, span: Span, exits: Option<Exits<'a>>) -> Parsed<()> {
        let last = self.cfg.blocks.last_idx();
        self.cfg.blocks[last].push_line(text, span);
        self.exits[last.index()] = exits;
        if last.index() < MAX_BLOCKS { Ok(()) } else { Err(too_many_blocks(span)) }
    }

    fn finish(mut self) -> Parsed<Cfg> {
        // A branch that ends the listing leads to an exit block, or its post-dominators would be wrong.
        let exit = self.cfg.blocks.next_idx();
        for (from, exits) in self.cfg.blocks.indices().zip(self.exits) {
            let falls_through = Vec::from_iter((from + 1 < exit).then_some((None, EdgeKind::Plain)));
            for (label, kind) in exits.unwrap_or(falls_through) {
                let found = |label: Label| {
                    let message = || format!("there is no label `{}` to jump to", label.name);
                    self.block_at.get(label.name).copied().ok_or_else(|| Diagnostic::error(label.span, message()))
                };
                self.cfg.add_edge(from, label.map_or(Ok(from + 1), found)?, kind);
            }
        }
        if self.cfg.edges.iter().any(|edge| edge.to == exit) {
            self.cfg.add_block("exit");
            self.cfg.blocks[exit].id.clear();
        }
        for (position, block) in self.cfg.blocks.iter_mut().enumerate().filter(|(_, block)| block.id.is_empty()) {
            block.id = fresh(&format!("B{}", position + 1), ".", |name| self.block_at.contains_key(name));
        }
        Ok(self.cfg)
    }
}

//! The dominator tree and the post-dominator tree.

use index_vec::index_vec;

use crate::cfg::text::{short_name, shortened};
use crate::cfg::{BlockId, Cfg, EdgeKind};
use crate::names::fresh;
use crate::views::cfg::figure::rows::{TextRow, Tone};
use crate::views::cfg::figure::sheet::{Sheet, SheetBlock};

/// A block whose name says nothing also shows so much of its first line.
const LONGEST_EXCERPT: usize = 16;

/// `order` has the blocks in the order in which siblings are to stand.
pub(in crate::views::cfg) fn tree(sheet: &mut Sheet, order: &[BlockId], is_post: bool) {
    let (cfg, analysis) = (sheet.cfg, sheet.analysis);
    let parent =
        |block| if is_post { analysis.immediate_post_dominator(block) } else { analysis.dominators.immediate(block) };
    let mut tree = Cfg { blocks: cfg.blocks.clone(), entry: cfg.entry, ..Cfg::default() };
    for (id, block) in cfg.blocks.iter_enumerated() {
        let excerpt = block.lines.first().filter(|_| block.name.is_empty() && block.lines[0] != block.id);
        let remarks = excerpt.map(|line| shortened(line.trim(), LONGEST_EXCERPT)).into_iter();
        let remarks = remarks.chain((is_post && !analysis.reaches_an_exit(id)).then(|| "(never exits)".into()));
        sheet.blocks[id].rows = std::iter::once(TextRow::new(short_name(block), Tone::Heading))
            .chain(remarks.map(TextRow::only_remark))
            .collect();
    }
    let roots = Vec::from_iter(
        order.iter().copied().filter(|&block| is_post && analysis.reaches_an_exit(block) && parent(block).is_none()),
    );
    if let [only] = roots[..] {
        tree.entry = only;
    } else if !roots.is_empty() {
        tree.entry = tree.add_block("any exit");
        tree.blocks[tree.entry].id = fresh("any exit", " ", |name| cfg.blocks.iter().any(|block| block.id == name));
        sheet.blocks.push(SheetBlock { rows: vec![TextRow::only_remark("any exit".into())], ..SheetBlock::default() });
        roots.iter().for_each(|&root| tree.add_edge(tree.entry, root, EdgeKind::Plain));
    }
    for (parent, child) in order.iter().filter_map(|&block| Some((parent(block)?, block))) {
        tree.add_edge(parent, child, EdgeKind::Plain);
    }
    sheet.caption.sentence = match is_post {
        true => "Every path from a block to an exit passes the blocks above it.".into(),
        false => "Every path from the entry to a block passes the blocks above it.".into(),
    };
    (sheet.edge_marks, sheet.is_forest) = (index_vec![None; tree.edges.len()], true);
    sheet.drawn = Some(tree);
}

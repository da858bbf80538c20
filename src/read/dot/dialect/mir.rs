//! The dialect of rustc's MIR dumps. Blocks are HTML tables, and the kind of an edge is in its label.

use super::draft::{Dialect, Draft, DraftEdge, head_with_first_line, is_number};
use crate::cfg::{BlockId, EdgeKind};
use crate::read::dot::label;
use crate::read::dot::syntax::Key;

pub(super) struct Mir;

impl Dialect for Mir {
    fn procedure_key<'a>(&self, id: &'a str) -> Option<&'a str> {
        let (block, body) = id.strip_prefix("bb")?.split_once("__")?;
        (is_number(block) && body.split('_').all(is_number)).then_some(body)
    }

    fn describe(&self, draft: &mut Draft) {
        if let Some(signature) = draft.caption() {
            draft.cfg.name = name_in(&signature).to_string();
        }
        draft.enter_at(|block| block.id.starts_with("bb0__"));
        for block in &mut draft.cfg.blocks {
            head_with_first_line(block);
            if block.name.starts_with(|first: char| first.is_ascii_digit()) {
                block.name.insert_str(0, "bb");
            }
        }
        // rustc writes a tuple struct's constructor twice with the same ids, so only the edges of the first copy are
        // kept.
        let first_copy = draft.exits.first().and_then(|exit| exit.edge.subgraph);
        draft.exits.retain(|exit| exit.edge.subgraph == first_copy);
    }

    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[DraftEdge]) -> Vec<EdgeKind> {
        let labels: Vec<_> = exits.iter().map(|exit| label::of_edge(exit.edge, draft.graph, Key::Label)).collect();
        // A switch with the targets `0` and `otherwise` tests a boolean, unless it is on the discriminant of an enum.
        let on_variant = draft.cfg.blocks[from].lines.iter().rev().take(2).any(|line| line.contains("discriminant("));
        if labels == ["0", "otherwise"] && !on_variant {
            return vec![EdgeKind::False, EdgeKind::True];
        }
        let kind = |label: String| match label.as_str() {
            "" | "return" | "success" | "real" => EdgeKind::Plain,
            "unwind" | "cleanup" => EdgeKind::Exception,
            _ => EdgeKind::Case(label),
        };
        labels.into_iter().map(kind).collect()
    }
}

/// Returns the path in `fn path(arguments) -> T` or `const path: T`. The path may have brackets and colons of its own
/// inside `<…>`.
fn name_in(signature: &str) -> &str {
    let path = ["fn ", "const ", "static mut ", "static "].iter().find_map(|keyword| signature.strip_prefix(keyword));
    let path = path.unwrap_or(signature);
    let mut depth = 0;
    let end = path.char_indices().find(|&(at, character)| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        depth <= 0 && (character == '(' || path[at..].starts_with(": "))
    });
    end.map_or(path, |(at, _)| &path[..at])
}

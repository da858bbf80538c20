//! rustc's MIR: HTML tables, with the meaning of each edge in its label.

use super::{Dialect, Draft, Exit, Key, head_with_first_line, is_number, label};
use crate::cfg::{BlockId, EdgeKind};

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
        // A tuple struct's constructor is written twice.
        let first_copy = draft.exits.first().and_then(|exit| exit.link.part);
        draft.exits.retain(|exit| exit.link.part == first_copy);
    }

    fn edge_kinds(&self, draft: &Draft, from: BlockId, exits: &[Exit]) -> Vec<EdgeKind> {
        let labels: Vec<_> =
            exits.iter().map(|exit| label::lines(&exit.link.attributes, Key::Label).concat()).collect();
        // `0` and `otherwise` test for zero, which is what false means; on an enum's variant they are cases.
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

/// The path in `fn path(arguments) -> T` or `const path: T`, which may hold brackets and colons of its own.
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

//! Loads pet's YAML as records.
//!
//! serde_yaml refuses more than 128 levels of nesting, but pet writes a sum of 500 terms with 1,000 levels. Deeply
//! indented subtrees are therefore cut out and loaded as documents of their own, innermost first. The loader puts each
//! back when it reaches the key that the subtree belongs to.

use std::ops::Range;

use crate::read::limits::MAX_NESTING;
use crate::read::records::{Loader, RecordId, Schema, located_error};
use crate::read::rewritten::{Rewritten, indentation, lines_with_offsets};
use crate::source::{Diagnostic, Parsed, Span};

pub(super) const SCHEMA: Schema = Schema {
    texts: &[
        "type",
        "index",
        "read",
        "write",
        "operation",
        "value",
        "string",
        "name",
        "type_name",
        "line",
        "domain",
        "schedule",
        "relation",
        "may_read",
        "may_write",
        "must_write",
        "killed",
        "kill",
        "context",
        "context_value",
        "extent",
        "element_type",
        "element_size",
        "live_out",
        "declared",
        "exposed",
        "filter",
        "local",
    ],
    containers: &[
        "arguments",
        "expr",
        "body",
        "children",
        "variable",
        "initialization",
        "condition",
        "increment",
        "then",
        "else",
        "arrays",
        "statements",
        "independences",
    ],
};

/// How many columns of indentation one document may span before a subtree is cut out of it.
const COLUMNS_A_DOCUMENT: usize = 48;

struct Document {
    text: Rewritten,
    /// The indentation of the document's first line, which is the key that the subtree belongs to.
    indent: usize,
    key_offset: usize,
}

/// Loads the lines of `text` in `range`.
pub(super) fn load(loader: &mut Loader, text: &str, range: Range<usize>) -> Parsed<Vec<RecordId>> {
    check_characters(text, range.clone())?;
    let mut open = vec![Document { text: Rewritten::default(), indent: 0, key_offset: 0 }];
    for (offset, line) in lines_with_offsets(&text[range.clone()]) {
        let (start, indent) = (range.start + offset, indentation(line));
        let end = (start + line.len() + 1).min(range.end);
        let content = line[indent..].trim_end();
        let is_outside = |document: &Document| indent + usize::from(content.starts_with("- ")) <= document.indent;
        while open.len() > 1 && !content.is_empty() && !content.starts_with('#') && open.last().is_some_and(is_outside)
        {
            close(loader, &mut open)?;
        }
        let Some(current) = open.last_mut() else { break };
        current.text.keep(text, start + current.indent.min(indent)..end);
        let opens_container = content.strip_suffix(':').is_some_and(|key| SCHEMA.containers.contains(&key));
        if indent >= current.indent + COLUMNS_A_DOCUMENT && opens_container {
            open.push(Document { text: Rewritten::of(text, start + indent..end), indent, key_offset: start + indent });
        }
    }
    while open.len() > 1 {
        close(loader, &mut open)?;
    }
    load_document(loader, &open[0].text)
}

fn close(loader: &mut Loader, open: &mut Vec<Document>) -> Parsed<()> {
    let Some(document) = open.pop() else { return Ok(()) };
    let roots = load_document(loader, &document.text)?;
    let value = roots.first().and_then(|&root| {
        loader.records[root].fields.first().map(|field| loader.records[root].records(field.key).to_vec())
    });
    loader.ready.insert(document.key_offset, value.unwrap_or_default());
    Ok(())
}

fn load_document(loader: &mut Loader, part: &Rewritten) -> Parsed<Vec<RecordId>> {
    loader.load(part, serde_yaml::Deserializer::from_str(&part.text)).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |place| (place.line(), place.column()));
        located_error(part, line, column, "YAML", &error.to_string())
    })
}

/// Rejects two things before the YAML parser sees them: deeply nested brackets, on which it takes quadratic time, and
/// control characters, whose position it does not report.
fn check_characters(text: &str, range: Range<usize>) -> Parsed<()> {
    let mut depth = 0_usize;
    for (offset, byte) in range.clone().zip(&text.as_bytes()[range]) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            0..=8 | 11..=31 | 127 => {
                return Err(Diagnostic::error(Span::new(offset, offset + 1), "YAML allows no control character"));
            }
            _ => continue,
        }
        if depth > MAX_NESTING {
            return Err(Diagnostic::error(
                Span::new(offset, offset + 1),
                format!("brackets are nested more than {MAX_NESTING} deep"),
            ));
        }
    }
    Ok(())
}

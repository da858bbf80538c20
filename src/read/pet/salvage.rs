//! Recovers records from an excerpt of a pet file, which may have lost its indentation, whole lines and the ends of
//! values.
//!
//! The text is read as a flat list of `key: value` entries. pet writes its keys in a fixed order, so the keys alone
//! show where an array, a statement or an access begins. For example, `index`, `read`, `write`, `index` are two
//! accesses. A statement that is intact is loaded as YAML. For any other, the body becomes a record of the type
//! [`FRAGMENTS`], which only lists the accesses.

use super::yaml::{self, SCHEMA};
use crate::read::records::{Field, Loader, RecordId, Value};
use crate::read::rewritten::{Rewritten, indentation, lines_with_offsets};
use crate::source::Span;

/// The `type` of a body whose structure is lost. It is not one of pet's own types.
pub(super) const FRAGMENTS: &str = "fragments";

/// The text that a statement shows in place of a part that the excerpt lacks.
pub(super) const MISSING: &str = "…";

/// The keys of an access, in the order in which pet writes them.
const ACCESS_KEYS: [&str; 9] =
    ["killed", "may_read", "may_write", "must_write", "relation", "index", "kill", "read", "write"];
const ARRAY_KEYS: [&str; 5] = ["element_type", "element_size", "live_out", "declared", "exposed"];

/// A key with its value, which may be folded over lines.
struct Entry<'a> {
    key: &'a str,
    value: Rewritten,
    span: Span,
    line_start: usize,
    is_item: bool,
    is_indented: bool,
    /// Whether the value is a quoted string whose closing quote has not been seen.
    is_open: bool,
    /// Whether lines are missing directly before this entry.
    after_gap: bool,
}

pub(super) struct Excerpt<'a> {
    text: &'a str,
    entries: Vec<Entry<'a>>,
    /// Whether lines are missing or values are cut off.
    pub has_losses: bool,
}

/// Returns the key of a line and the offset at which its value starts.
fn split_key(line: &str) -> Option<(&str, usize)> {
    let content = line.trim_start();
    let content = content.strip_prefix("- ").unwrap_or(content).trim_start();
    let (key, value) = content.split_once(':')?;
    let is_key = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    // The schedule is a string that holds YAML of its own, whose keys must not start entries.
    let is_of_tree = matches!(key, "child" | "sequence" | "set" | "permutable" | "coincident")
        || (matches!(key, "filter" | "schedule" | "domain") && !value.trim_start().starts_with('\''));
    (is_key && !is_of_tree && (value.is_empty() || value.starts_with(' ')))
        .then(|| (key, line.len() - value.trim_start().len()))
}

impl Entry<'_> {
    /// Appends `text[start..end]` to a single-quoted value, up to the closing quote. Two quotes in a row stand for one.
    fn extend(&mut self, text: &str, mut start: usize, end: usize) {
        self.span.end = end;
        while let Some(quote) = text[start..end].find('\'').map(|distance| start + distance) {
            self.value.keep(text, start..quote);
            if !text[quote..end].starts_with("''") {
                self.is_open = false;
                return;
            }
            self.value.replace(quote..quote + 2, "'");
            start = quote + 2;
        }
        self.value.keep(text, start..end);
    }

    /// Returns whether the end of the value is missing. A value without its closing quote still counts as complete if
    /// its braces are balanced.
    fn is_cut(&self) -> bool {
        let count = |brace| self.value.text.matches(brace).count();
        self.is_open && (count('}') == 0 || count('{') != count('}'))
    }

    fn field(&self) -> Option<Field> {
        let key = SCHEMA.texts.iter().find(|key| **key == self.key)?;
        let value = if self.is_cut() { Value::Cut(self.value.clone()) } else { Value::Text(self.value.clone()) };
        Some(Field { key, span: self.span, value })
    }
}

impl<'a> Excerpt<'a> {
    pub fn new(text: &'a str, gaps: &[usize]) -> Excerpt<'a> {
        let mut excerpt = Excerpt { text, entries: Vec::new(), has_losses: !gaps.is_empty() };
        let mut after_gap = false;
        for (start, line) in lines_with_offsets(text).filter(|(_, line)| !line.trim().is_empty()) {
            let line = line.trim_end();
            let (first, end) = (start + indentation(line), start + line.len());
            let is_ellipsis = matches!(line.trim_start(), "..." | "…");
            excerpt.has_losses |= is_ellipsis;
            after_gap |= gaps.binary_search(&start).is_ok() || is_ellipsis;
            if let Some((key, value_start)) = split_key(line) {
                let is_open = line[value_start..].starts_with('\'');
                let (is_item, is_indented, span) =
                    (text[first..].starts_with("- "), first > start, Span::new(first, end));
                let value = if is_open { Rewritten::default() } else { Rewritten::of(text, start + value_start..end) };
                let mut entry = Entry { key, value, span, line_start: start, is_item, is_indented, is_open, after_gap };
                if is_open {
                    entry.extend(text, start + value_start + 1, end);
                }
                excerpt.entries.push(entry);
                after_gap = false;
            } else if let Some(entry) = excerpt.entries.last_mut().filter(|entry| entry.is_open && !after_gap) {
                entry.value.replace(entry.span.end..first, " ");
                entry.extend(text, first, end);
            } else {
                excerpt.has_losses |= excerpt.entries.is_empty();
            }
        }
        excerpt.has_losses |= excerpt.entries.iter().any(Entry::is_cut);
        excerpt
    }

    /// Returns whether the indentation is gone or the text starts in the middle of a file.
    pub fn lacks_structure(&self) -> bool {
        let is_outer = |key: &str| {
            matches!(key, "start" | "end" | "indent" | "context" | "schedule" | "arrays" | "statements" | "types")
        };
        self.entries
            .iter()
            .any(|entry| matches!(entry.key, "domain" | "extent") && !entry.is_indented && !entry.is_item)
            || self.entries.first().is_some_and(|first| first.is_item || !is_outer(first.key))
    }

    /// Adds the records to `loader`, and returns the top one.
    pub fn into_records(self, loader: &mut Loader) -> RecordId {
        let starts = self.statement_starts();
        let first_statement = starts.first().copied().unwrap_or(self.entries.len());
        let is_trailer = |entry: &Entry| matches!(entry.key, "implications" | "independences");
        let trailer = self.entries[first_statement..]
            .iter()
            .position(is_trailer)
            .map_or(self.entries.len(), |k| first_statement + k);
        let (mut fields, arrays) = header(&self.entries[..first_statement]);
        let arrays = arrays.into_iter().map(|fields| loader.push(fields)).collect();
        let ends = starts.iter().skip(1).copied().chain([trailer]);
        let ranges = starts.iter().zip(ends).filter(|(start, end)| **start < *end && *end <= trailer);
        let statements = ranges.map(|(&start, end)| self.statement(loader, start, end)).collect();
        let span = Span::new(0, self.text.len());
        fields.push(Field { key: "arrays", span, value: Value::Records(arrays) });
        fields.push(Field { key: "statements", span, value: Value::Records(statements) });
        loader.push(fields)
    }

    /// Returns the index of each statement's first entry. That is its `line` key or, if that is lost, the first entry
    /// that mentions a new statement's name.
    fn statement_starts(&self) -> Vec<usize> {
        let mut starts = Vec::new();
        let mut current: Option<&str> = None;
        let mut has_only_line = false;
        for (position, entry) in self.entries.iter().enumerate() {
            let names_statement = entry.key == "domain" || ACCESS_KEYS[..6].contains(&entry.key);
            let name = names_statement.then(|| statement_name(&entry.value.text)).flatten();
            let is_other = name.is_some() && name != current && (entry.after_gap || !has_only_line);
            if entry.key == "line" || is_other {
                starts.push(position);
            }
            current = name.or(current);
            has_only_line = entry.key == "line";
        }
        starts
    }

    fn statement(&self, loader: &mut Loader, start: usize, end: usize) -> RecordId {
        let entries = &self.entries[start..end];
        let last = &entries[entries.len() - 1];
        let is_whole = entries[0].key == "line"
            && entries.iter().all(|entry| !entry.is_open)
            && entries[1..].iter().all(|entry| !entry.after_gap);
        if is_whole
            && entries[1..].iter().all(|entry| entry.is_indented)
            && let Ok(records) = yaml::load(loader, self.text, entries[0].line_start..last.span.end)
            && let [record] = records[..]
        {
            return record;
        }
        let mut fields: Vec<Field> = entries
            .iter()
            .filter(|entry| matches!(entry.key, "domain" | "schedule"))
            .filter_map(Entry::field)
            .collect();
        let span = entries[0].span.to(last.span);
        let accesses = accesses(entries).into_iter().map(|fields| loader.push(fields)).collect();
        let mut body =
            vec![constant("type", FRAGMENTS, span), Field { key: "arguments", span, value: Value::Records(accesses) }];
        body.extend(
            entries.iter().find(|entry| entry.key == "operation" && entry.value.text == "kill").and_then(Entry::field),
        );
        fields.push(Field { key: "body", span, value: Value::Records(vec![loader.push(body)]) });
        loader.push(fields)
    }
}

/// Returns the name of the first tuple in a set or map, even if the rest is cut off.
pub(super) fn statement_name(text: &str) -> Option<&str> {
    let (name, _) = text.split_once('{')?.1.trim_start_matches([' ', '[']).split_once('[')?;
    name.chars().all(|c| c.is_alphanumeric() || c == '_').then_some(name)
}

fn constant(key: &'static str, text: &str, span: Span) -> Field {
    let mut value = Rewritten::default();
    value.replace(span.start..span.end, text);
    Field { key, span, value: Value::Text(value) }
}

/// Returns the top-level fields and the fields of each array, from the entries before the first statement.
fn header(entries: &[Entry]) -> (Vec<Field>, Vec<Vec<Field>>) {
    let (mut fields, mut arrays) = (Vec::new(), Vec::<Vec<Field>>::new());
    let mut in_array = false;
    for entry in entries {
        // An attribute after a gap may belong to another array whose extent is lost, so it is ignored.
        in_array &= !entry.after_gap && !entry.is_item;
        match (entry.key, arrays.last_mut()) {
            ("context" | "context_value" | "schedule", None) if !entry.is_item => fields.extend(entry.field()),
            ("extent", _) => {
                arrays.push(Vec::from_iter(entry.field()));
                in_array = true;
            }
            (key, Some(array)) if in_array && ARRAY_KEYS.contains(&key) => array.extend(entry.field()),
            _ => {}
        }
    }
    (fields, arrays)
}

/// Groups a statement's entries into accesses. A new access starts whenever a key does not come later in
/// [`ACCESS_KEYS`] than the one before it.
fn accesses(entries: &[Entry]) -> Vec<Vec<Field>> {
    let mut accesses: Vec<Vec<Field>> = Vec::new();
    let mut last_rank = usize::MAX;
    let mut is_unbroken = false;
    for entry in entries {
        is_unbroken &= !entry.after_gap;
        let Some(rank) = ACCESS_KEYS.iter().position(|key| *key == entry.key) else {
            last_rank = if entry.key == "type" { usize::MAX } else { last_rank };
            continue;
        };
        // A flag after a gap may belong to another access whose other lines are lost, so it is ignored.
        let is_flag = matches!(entry.key, "kill" | "read" | "write");
        if is_flag && (!is_unbroken || rank <= last_rank) {
            continue;
        }
        if rank <= last_rank {
            accesses.push(vec![constant("type", "access", entry.span)]);
        }
        accesses.last_mut().into_iter().for_each(|access| access.extend(entry.field()));
        (last_rank, is_unbroken) = (rank, true);
    }
    accesses
}

//! Loads YAML and JSON into records that remember where each field stands in the text.
//!
//! A record is a mapping from keys to values. Every scalar is kept as a string, and a nested mapping is an index into
//! one flat list of records, so that deep nesting needs no recursion later. For example, `{"name": "A", "sizes": [8]}`
//! becomes a record with the text `name` and with `sizes` pointing to a second record, whose only field is `item: "8"`.
//!
//! serde does not report positions. However, a string without escapes is borrowed from the input, so its address gives
//! its offset. Other strings are located by matching their words against the input after the previous scalar.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::rewritten::{Rewritten, lines_with_offsets};
use crate::source::{Diagnostic, Span};

pub(super) type RecordId = usize;

#[derive(Debug, Default)]
pub(super) struct Record {
    pub fields: Vec<Field>,
    pub span: Span,
}

#[derive(Debug)]
pub(super) struct Field {
    pub key: &'static str,
    pub span: Span,
    pub value: Value,
}

#[derive(Debug)]
pub(super) enum Value {
    Text(Rewritten),
    /// The beginning of a string whose end is missing from an excerpt.
    Cut(Rewritten),
    /// A list of records, or a single nested record. A scalar in a list is a record with the single key [`ITEM`].
    Records(Vec<RecordId>),
}

pub(super) const ITEM: &str = "item";

/// The keys that a format's reader needs, divided into those with scalar values and those with nested values. Other
/// keys are skipped.
pub(super) struct Schema {
    pub texts: &'static [&'static str],
    pub containers: &'static [&'static str],
}

impl Record {
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.key == key)
    }

    /// Returns the string at `key` together with its position, unless it is absent or cut off.
    pub fn located(&self, key: &str) -> Option<&Rewritten> {
        match &self.field(key)?.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.located(key).map(|located| located.text.as_str())
    }

    pub fn flag(&self, key: &str) -> bool {
        self.text(key) == Some("1")
    }

    pub fn records(&self, key: &str) -> &[RecordId] {
        match self.field(key).map(|field| &field.value) {
            Some(Value::Records(records)) => records,
            _ => &[],
        }
    }
}

/// Collects the records of one text, which may be loaded in several parts.
pub(super) struct Loader {
    schema: &'static Schema,
    pub records: Vec<Record>,
    /// Nested values that were loaded earlier as documents of their own, by the offset of the key that they belong to.
    pub ready: FxHashMap<usize, Vec<RecordId>>,
    /// How many more bytes may be produced or searched. This stops YAML aliases from expanding a short text into a huge
    /// one.
    allowance: usize,
}

impl Loader {
    pub fn new(schema: &'static Schema, text_length: usize) -> Loader {
        Loader { schema, records: Vec::new(), ready: FxHashMap::default(), allowance: 4 * text_length + 100_000 }
    }

    pub fn push(&mut self, fields: Vec<Field>) -> RecordId {
        let span = fields.iter().map(|field| field.span).reduce(Span::to).unwrap_or_default();
        self.records.push(Record { fields, span });
        self.records.len() - 1
    }

    /// Loads `part` and returns its top-level records. `deserializer` must borrow from `part.text`, because positions
    /// are derived from addresses.
    pub fn load<'de, D: Deserializer<'de>>(
        &mut self,
        part: &'de Rewritten,
        deserializer: D,
    ) -> Result<Vec<RecordId>, D::Error> {
        Container(&mut Cursor { loader: self, part, offset: 0 }).deserialize(deserializer)
    }
}

/// Tracks how far into the text the deserializer has come.
struct Cursor<'a> {
    loader: &'a mut Loader,
    part: &'a Rewritten,
    /// The offset just after the last scalar that was seen.
    offset: usize,
}

impl Cursor<'_> {
    fn spend<E: Error>(&mut self, bytes: usize) -> Result<(), E> {
        let left = self.loader.allowance.checked_sub(bytes + 2);
        self.loader.allowance = left.ok_or_else(|| E::custom("aliases make the text many times larger than it is"))?;
        Ok(())
    }

    /// Locates a scalar that is not a slice of the input, because it was folded over lines or had escapes. Its words
    /// are matched one by one against the input after the previous scalar.
    fn align(&mut self, value: &str) -> Rewritten {
        let source = &self.part.text;
        let mut located = Rewritten::default();
        self.offset = source.len() - source[self.offset..].trim_start_matches([':', '\'', '"', ' ', '\n']).len();
        for word in value.split_inclusive(' ') {
            let rest = source[self.offset..].trim_start();
            let start = source.len() - rest.len();
            if rest.starts_with(word) {
                self.offset = start + word.len();
                located.keep(source, start..self.offset);
            } else {
                let nearby = &rest[..rest.floor_char_boundary(2 * word.len())];
                self.offset = start + nearby.find(char::is_whitespace).unwrap_or(nearby.len());
                located.replace(start..self.offset, word);
            }
        }
        located
    }

    fn span_from(&self, start: usize) -> Span {
        let end = self.part.origin(Span::new(self.offset.saturating_sub(1), self.offset)).end;
        Span::new(start, end.max(start))
    }
}

struct Scalar<'a, 'b>(&'a mut Cursor<'b>);
struct Container<'a, 'b>(&'a mut Cursor<'b>);

impl<'de> DeserializeSeed<'de> for Scalar<'_, '_> {
    type Value = Rewritten;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Rewritten, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Scalar<'_, '_> {
    type Value = Rewritten;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("text")
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Rewritten, E> {
        let cursor = self.0;
        let before = cursor.offset;
        let source = &cursor.part.text;
        let start = (value.as_ptr() as usize).wrapping_sub(source.as_ptr() as usize);
        let located = if start < source.len() {
            cursor.offset = start + value.len();
            Rewritten::of(source, start..cursor.offset)
        } else {
            let located = cursor.align(value);
            cursor.spend(cursor.offset - before)?;
            located
        };
        cursor.spend(value.len())?;
        Ok(located.through(cursor.part))
    }
}

impl<'de> DeserializeSeed<'de> for Container<'_, '_> {
    type Value = Vec<RecordId>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<RecordId>, D::Error> {
        self.0.spend(0)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Container<'_, '_> {
    type Value = Vec<RecordId>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or keys with values")
    }

    fn visit_unit<E: Error>(self) -> Result<Vec<RecordId>, E> {
        Ok(Vec::new())
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<Vec<RecordId>, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Vec<RecordId>, E> {
        let text = Scalar(self.0).visit_str(value)?;
        Ok(vec![self.0.loader.push(vec![Field { key: ITEM, span: text.whole_origin(), value: Value::Text(text) }])])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<RecordId>, A::Error> {
        let mut ids = Vec::new();
        while let Some(records) = items.next_element_seed(Container(self.0))? {
            ids.extend(records);
        }
        Ok(ids)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Vec<RecordId>, A::Error> {
        let cursor = self.0;
        let schema = cursor.loader.schema;
        let mut fields: Vec<Field> = Vec::new();
        while let Some(name) = entries.next_key_seed(Scalar(cursor))? {
            let start = name.whole_origin().start;
            let find = |keys: &'static [&'static str]| keys.iter().copied().find(|key| *key == name.text);
            let (key, value, end) = if let Some(key) = find(schema.texts) {
                (key, Value::Text(entries.next_value_seed(Scalar(cursor))?), 0)
            } else if let Some(key) = find(schema.containers) {
                let loaded = entries.next_value_seed(Container(cursor))?;
                let records = cursor.loader.ready.remove(&start).unwrap_or(loaded);
                let end = records.last().map_or(0, |&last| cursor.loader.records[last].span.end);
                (key, Value::Records(records), end)
            } else {
                entries.next_value::<IgnoredAny>()?;
                continue;
            };
            if fields.iter().any(|field| field.key == key) {
                return Err(A::Error::custom(format!("the key `{key}` stands twice")));
            }
            fields.push(Field { key, span: cursor.span_from(start).to(Span::new(start, end)), value });
        }
        Ok(vec![cursor.loader.push(fields)])
    }
}

/// Turns an error of serde_json or serde_yaml into a diagnostic. Their messages include the position and the path of
/// keys, which the span makes redundant, so both are removed.
pub(super) fn located_error(part: &Rewritten, line: usize, column: usize, syntax: &str, message: &str) -> Diagnostic {
    let (start, text) = lines_with_offsets(&part.text).nth(line.saturating_sub(1)).unwrap_or((part.text.len(), ""));
    let offset = start + text.floor_char_boundary(column.saturating_sub(1));
    let message = message.split(" at line ").next().unwrap_or(message);
    let message = message.split_once(": ").filter(|(path, _)| !path.contains(' ')).map_or(message, |(_, cause)| cause);
    let span = part.origin(Span::new(offset, part.text.ceil_char_boundary(offset + 1)));
    Diagnostic::error(span, format!("this {syntax} cannot be read: {message}"))
}

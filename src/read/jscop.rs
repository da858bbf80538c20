//! Reads JSCoP, the JSON format in which LLVM's Polly exports a scop. Domains, schedules and accesses are strings in
//! isl notation.

use presburger::{Aff, Constraint, Map, Set, Space, UnionMap};

use super::arrays::{ArrayTable, is_single_valued, may_access, must_access};
use super::limits::afford;
use super::records::{ITEM, Loader, Record, Schema, located_error};
use super::rewritten::Rewritten;
use super::{Format, Reading, finish};
use crate::scop::{Access, Direction, Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

const SCHEMA: Schema = Schema {
    texts: &["name", "context", "domain", "schedule", "kind", "relation", "type"],
    containers: &["statements", "accesses", "arrays", "sizes"],
};

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let mut reading = Reading { format: Format::Jscop, ..Reading::default() };
    let mut start = 0;
    // Polly writes one file for each region. Users concatenate them, so the text may hold several JSON values.
    while !text[start..].trim().is_empty() {
        let mut objects = serde_json::Deserializer::from_str(&text[start..]).into_iter::<serde::de::IgnoredAny>();
        let length = if matches!(objects.next(), Some(Ok(_))) { objects.byte_offset() } else { text.len() - start };
        let part = Rewritten::of(text, start..start + length);
        let mut loader = Loader::new(&SCHEMA, length);
        let roots = loader.load(&part, &mut serde_json::Deserializer::from_str(&part.text));
        let roots =
            roots.map_err(|error| located_error(&part, error.line(), error.column(), "JSON", &error.to_string()))?;
        for root in roots {
            reading.scops.push(region(&loader.records, &loader.records[root], &mut reading.diagnostics)?);
        }
        start += length;
    }
    let accesses = reading.scops.iter().flat_map(|scop| &scop.statements).flat_map(|statement| &statement.accesses);
    if let Some(write) = accesses.into_iter().find(|it| it.direction == Direction::Write && !it.must.is_empty()) {
        let message = "JSCoP does not mark conditional writes, so flow dependences take each write to happen; \
            `-polly-print-scops` marks them";
        reading.diagnostics.push(Diagnostic::note(write.span, message));
    }
    Ok(reading)
}

fn region(records: &[Record], root: &Record, diagnostics: &mut Vec<Diagnostic>) -> Parsed<Scop> {
    if root.field("statements").is_none() {
        return Err(Diagnostic::error(root.span, "this JSON has no `statements`, so it is not a JSCoP"));
    }
    let mut scop = Scop::new(root.text("name").unwrap_or_default(), root.span);
    match root.located("context") {
        Some(context) => scop.context = context.parse_context()?,
        None => diagnostics.push(Diagnostic::warning(root.span, "the context is missing")),
    }
    let mut array_table = ArrayTable::default();
    for &array in root.records("arrays") {
        read_array(records, &records[array], &mut array_table)?;
    }
    let mut times = Vec::new();
    for record in root.records("statements").iter().map(|&id| &records[id]) {
        let Some(domain) = record.located("domain") else {
            diagnostics.push(Diagnostic::warning(record.span, "this statement has no domain, so it is left out"));
            continue;
        };
        let mut statement = Statement::new(domain.parse::<Set>()?, record.span);
        if statement.domain.space().is_params() {
            continue;
        }
        for &access in record.records("accesses") {
            statement.accesses.push(read_access(&records[access], &statement.domain, &mut array_table)?);
        }
        times.push(record.times(&statement.domain)?);
        scop.statements.push(statement);
    }
    scop.arrays = array_table.arrays.into();
    diagnostics.extend(array_table.warnings);
    afford(root.span, scop.find_overruns())?;
    finish::schedule_by_times(&mut scop, times, diagnostics)?;
    finish::finish(&mut scop, diagnostics)?;
    Ok(scop)
}

fn read_access(record: &Record, domain: &Set, array_table: &mut ArrayTable) -> Parsed<Access> {
    let direction = match record.text("kind") {
        Some("read") => Direction::Read,
        Some("write") => Direction::Write,
        _ => return Err(Diagnostic::error(record.span, "the `kind` of an access is `read` or `write`")),
    };
    let text =
        record.located("relation").ok_or_else(|| Diagnostic::error(record.span, "this access has no `relation`"))?;
    access(array_table, domain, &text.parse_maps_from(domain)?, direction, text.whole_origin())
}

/// Makes the access of a statement with this `domain` from its relations.
pub(super) fn access(
    array_table: &mut ArrayTable,
    domain: &Set,
    maps: &[Map],
    direction: Direction,
    span: Span,
) -> Parsed<Access> {
    let resolved = |map: &Map| Map::new(map.input().clone(), array_table.resolve(map.output(), span), map.wrap());
    let may: UnionMap = afford(span, maps.iter().map(resolved).map(|map| map.intersect_domain(domain)).collect())?;
    // Where Polly does not know a subscript, it maps the instance to a whole range of elements. Such an access may
    // touch any of them.
    let is_certain = afford(span, is_single_valued(&may))?;
    Ok(if is_certain {
        must_access(direction, may, span)
    } else {
        Access { data_dependent: true, ..may_access(direction, may, span) }
    })
}

fn read_array(records: &[Record], record: &Record, array_table: &mut ArrayTable) -> Parsed<()> {
    let name = record.text("name").ok_or_else(|| Diagnostic::error(record.span, "this array has no `name`"))?;
    let sizes = Vec::from_iter(record.records("sizes").iter().map(|&size| records[size].text(ITEM)?.parse().ok()));
    add_array(array_table, name, &sizes, record.text("type").unwrap_or_default(), record.span)
}

/// Adds an array of LLVM's type `element_type`. Only the sizes that are numbers bound it.
pub(super) fn add_array(
    table: &mut ArrayTable,
    name: &str,
    sizes: &[Option<i64>],
    element_type: &str,
    span: Span,
) -> Parsed<()> {
    table.check_is_new(name, span)?;
    if sizes.len() > super::limits::MAX_DIMENSIONS {
        return Err(super::limits::too_many_dimensions(span));
    }
    let known = sizes.iter().enumerate().filter_map(|(dim, &size)| Some((dim, size?)));
    let bounds = known.flat_map(|(dim, size)| {
        [Constraint::non_negative(Aff::dim(dim)), Constraint::less(&Aff::dim(dim), &Aff::constant(size))]
    });
    let extent = Set::from_constraints(Space::anonymous(sizes.len()).named(name), &bounds.collect::<Vec<_>>());
    let array = table.add(afford(span, extent)?, span);
    (array.element_type, array.element_size) = (element_type.into(), size_of_type(element_type));
    Ok(())
}

fn size_of_type(llvm_type: &str) -> Option<u64> {
    match llvm_type {
        "half" | "bfloat" => Some(2),
        "float" => Some(4),
        "double" | "ptr" => Some(8),
        "x86_fp80" | "fp128" => Some(16),
        pointer if pointer.ends_with('*') => Some(8),
        integer => Some(integer.strip_prefix('i')?.parse::<u64>().ok()?.div_ceil(8)),
    }
}

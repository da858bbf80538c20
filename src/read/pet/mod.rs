//! Reads the YAML that pet, the Polyhedral Extraction Tool, writes in any of its versions.
//!
//! A whole file is loaded by `yaml`. An excerpt that is no longer valid YAML, such as a listing on a slide, is
//! recovered by `salvage`. Both give the same records, from which the context, arrays, schedule and statements are then
//! read. Whatever is missing is reported in a warning and never guessed.

mod access;
mod body;
mod roles;
mod salvage;
mod schedule;
mod statement;
#[cfg(test)]
mod tests;
mod yaml;

use presburger::{Aff, Map, Set, UnionSet};
use rustc_hash::FxHashMap;

use self::salvage::Excerpt;
use self::schedule::Schedule;
use super::arrays::ArrayTable;
use super::limits::afford;
use super::records::{Loader, Record, RecordId, Value};
use super::{Format, Reading, finish};
use crate::scop::{AccessKnowledge, Direction, Independence, Kind, Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

/// Reads a pet file. `gaps` holds the offsets of the lines before which other lines are known to be missing.
pub(super) fn read(text: &str, gaps: &[usize]) -> Parsed<Reading> {
    let (records, root) = load(text, gaps)?;
    let mut file = ScopFile {
        records: &records,
        root: &records[root],
        scop: Scop::new("", Span::new(0, text.len())),
        array_table: ArrayTable::default(),
        diagnostics: Vec::new(),
    };
    file.read_context()?;
    let is_exposed = file.read_arrays()?;
    let schedule = schedule::read(file.root, &mut file.diagnostics)?;
    let times = file.read_statements(&schedule)?;
    file.set_schedule(schedule, times)?;
    file.read_independences()?;
    let ScopFile { mut scop, array_table, mut diagnostics, .. } = file;
    scop.arrays = array_table.arrays.into();
    afford(scop.span, scop.find_overruns().and_then(|()| scop.clip_accesses()))?;
    roles::mark_counters(&mut scop);
    roles::place_arrays(&mut scop, &is_exposed);
    let mut operands = records.iter().flat_map(|record| record.records("arguments")).map(|&id| &records[id]);
    if let Some(step) = operands.find(|record| matches!(record.text("operation"), Some("++" | "--"))) {
        let message =
            "pet writes `++x` and `x++` alike; the text and the generated code have `x++`, which may be the wrong one";
        diagnostics.push(Diagnostic::warning(step.span, message));
    }
    finish::finish(&mut scop, &mut diagnostics)?;
    // The order in which isl lists parameters is arbitrary, so they are shown alphabetically.
    scop.parameters.sort();
    Ok(Reading { format: Format::Pet, scops: vec![scop], diagnostics, ..Reading::default() })
}

/// Returns all records and the index of the top one. A YAML error is reported only if the text shows no sign of being
/// an excerpt.
fn load(text: &str, gaps: &[usize]) -> Parsed<(Vec<Record>, RecordId)> {
    let mut loader = Loader::new(&yaml::SCHEMA, text.len());
    let error = match gaps.is_empty().then(|| yaml::load(&mut loader, text, 0..text.len())) {
        Some(Ok(roots)) if roots.len() == 1 && is_top(&loader.records[roots[0]]) => {
            return Ok((loader.records, roots[0]));
        }
        Some(Err(error)) => Some(error),
        _ => None,
    };
    let excerpt = Excerpt::new(text, gaps);
    if let Some(error) = error.filter(|_| !excerpt.has_losses && !excerpt.lacks_structure()) {
        return Err(error);
    }
    let mut loader = Loader::new(&yaml::SCHEMA, text.len());
    let root = excerpt.into_records(&mut loader);
    Ok((loader.records, root))
}

/// Returns whether `record` has only the keys of a file's top level. An excerpt that has lost its indentation may still
/// be valid YAML, but then has inner keys at the top.
fn is_top(record: &Record) -> bool {
    record.fields.iter().all(|field| {
        matches!(field.key, "context" | "context_value" | "schedule" | "arrays" | "statements" | "independences")
    })
}

struct ScopFile<'a> {
    records: &'a [Record],
    root: &'a Record,
    scop: Scop,
    array_table: ArrayTable,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> ScopFile<'a> {
    fn entries(&self, key: &str) -> impl Iterator<Item = &'a Record> + use<'a> {
        let records = self.records;
        self.root.records(key).iter().map(move |&id| &records[id])
    }

    fn warn(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::warning(span, message));
    }

    fn read_context(&mut self) -> Parsed<()> {
        match self.root.field("context").map(|field| (&field.value, field.span)) {
            Some((Value::Text(text), _)) => self.scop.context = text.parse_context()?,
            Some((_, span)) => {
                self.warn(span, "the end of the context is missing, so any parameter values are allowed")
            }
            None => self.warn(Span::default(), "the context is missing, so any parameter values are allowed"),
        }
        let Some(text) = self.root.located("context_value") else { return Ok(()) };
        let values = text.parse_context()?;
        for name in values.parameters() {
            let value = afford(text.whole_origin(), values.fixed_value(&Aff::param(name.clone())))?;
            self.scop.suggested.extend(value.and_then(|value| value.to_i64()).map(|value| (name.to_string(), value)));
        }
        Ok(())
    }

    /// Reads the arrays, and returns for each whether the file says that it is visible after the region.
    fn read_arrays(&mut self) -> Parsed<Vec<bool>> {
        let mut is_exposed = Vec::new();
        for record in self.entries("arrays") {
            let Some(extent) = record.located("extent") else {
                self.warn(record.span, "the extent of this array is missing, so its size is unknown");
                continue;
            };
            let extent = extent.parse::<Set>()?;
            self.array_table.check_is_new(extent.space().name(), record.span)?;
            let array = self.array_table.add(extent, record.span);
            array.element_type = record.text("element_type").unwrap_or_default().into();
            array.element_size = record.text("element_size").and_then(|size| size.parse().ok());
            array.declared_depth = record.flag("declared").then_some(0);
            is_exposed.push(record.flag("exposed") || record.flag("live_out"));
        }
        self.array_table.mark_structs();
        Ok(is_exposed)
    }

    /// Reads the statements, and returns the flat schedule of each, which files up to pet 0.06 have in place of a tree.
    /// The schedule tree repeats the domains, so its copy stands in for any domain that an excerpt has lost.
    fn read_statements(&mut self, schedule: &Schedule) -> Parsed<Vec<Vec<Map>>> {
        let mut copies: FxHashMap<&str, &Set> =
            schedule.domains.iter().map(|(set, _)| (set.space().name(), set)).collect();
        let (mut times, mut incomplete) = (Vec::new(), Vec::new());
        for record in self.entries("statements") {
            let copy = || copies.get(statement::name_in(self.records, record)?).map(|&copy| copy.clone());
            let Some(domain) = statement::written_domain(record)?.or_else(copy) else {
                self.warn(record.span, "the domain of this statement is missing, so it is left out");
                self.scop.accesses = AccessKnowledge::Partial;
                continue;
            };
            if domain.space().is_params() {
                continue;
            }
            if record.located("domain").is_none() {
                let span = record.field("domain").map_or(record.span, |field| field.span);
                self.warn(
                    span,
                    format!(
                        "the domain of `{}` is cut or missing, so the schedule's copy of it is used",
                        domain.space().name()
                    ),
                );
            }
            let (statement, lack) = statement::read(self.records, record, &domain, &mut self.array_table)?;
            copies.remove(statement.name.as_str());
            incomplete.extend(lack.map(|span| (span, statement.name.clone())));
            times.push(record.times(&statement.domain)?);
            self.scop.statements.push(statement);
        }
        for (domain, span) in schedule.domains.iter().filter(|(set, _)| copies.contains_key(set.space().name())) {
            incomplete.push((*span, domain.space().name().into()));
            self.scop.statements.push(Statement::new(domain.clone(), *span));
        }
        self.warn_of_losses(&incomplete);
        Ok(times)
    }

    fn warn_of_losses(&mut self, incomplete: &[(Span, String)]) {
        const MAX_NAMES: usize = 4;
        if let Some((span, _)) = incomplete.first() {
            let names: Vec<&str> = incomplete.iter().take(MAX_NAMES).map(|(_, name)| name.as_str()).collect();
            let more = incomplete
                .len()
                .checked_sub(MAX_NAMES + 1)
                .map_or(String::new(), |more| format!(" and {} more", more + 1));
            self.warn(
                *span,
                format!(
                    "this is an excerpt: lines or indentation are missing from the code of {}{more}",
                    names.join(", ")
                ),
            );
            self.scop.accesses = AccessKnowledge::Partial;
        }
        let mut accesses = self.scop.statements.iter().flat_map(|statement| &statement.accesses);
        if let Some(span) = accesses.find(|access| access.direction == Direction::Unknown).map(|access| access.span) {
            self.warn(span, "the read and write flags of accesses are missing, so no dependences can be given");
            self.scop.accesses = AccessKnowledge::Partial;
        }
    }

    fn set_schedule(&mut self, schedule: Schedule, times: Vec<Vec<Map>>) -> Parsed<()> {
        if let Some(mut tree) = schedule.tree {
            let domains = self.scop.statements.iter().map(|statement| statement.domain.clone());
            tree.kind = Kind::Domain(UnionSet::from_parts(domains.collect()));
            self.scop.schedule = Some(tree);
        } else if times.iter().any(|maps| !maps.is_empty()) {
            finish::schedule_by_times(&mut self.scop, times, &mut self.diagnostics)?;
        } else if self.root.field("schedule").is_none() && !self.scop.statements.is_empty() {
            self.warn(Span::default(), "the schedule is missing, so the order of the instances is unknown");
        }
        Ok(())
    }

    fn read_independences(&mut self) -> Parsed<()> {
        for record in self.entries("independences") {
            let Some(filter) = record.located("filter") else { continue };
            let local = record.located("local").map(|text| text.parse::<UnionSet>()).transpose()?.unwrap_or_default();
            let members = local.parts().iter().flat_map(|set| self.array_table.named(set.space().name()));
            let local = members.map(|&array| self.array_table.arrays[array].name.clone()).collect();
            self.scop.independences.push(Independence { pairs: filter.parse::<presburger::UnionMap>()?, local });
        }
        Ok(())
    }
}

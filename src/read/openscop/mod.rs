//! Reads OpenScop, the format of Clan, Pluto and CLooG.
//!
//! Each statement is a list of relations given as constraint matrices: a domain, a scattering (OpenScop's word for a
//! schedule) and accesses. Names and source text are optional, and come in tagged sections such as `<body>`. A scop is
//! first parsed into a `WrittenScop`, because the array names that its accesses need come last in the file.

mod syntax;

use presburger::parse::as_name;
use presburger::{Aff, Map, Name, Set, Space};
use rustc_hash::FxHashMap;

use self::syntax::{Lines, Relation, Section};
use super::arrays::{ArrayTable, may_access, must_access};
use super::limits::{MAX_DIMENSIONS, afford, too_many_dimensions};
use super::{Format, Reading, finish};
use crate::scop::{Access, Body, Direction, Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

struct WrittenStatement<'a> {
    relations: Vec<Relation<'a>>,
    sections: Vec<Section<'a>>,
    span: Span,
}

struct WrittenScop<'a> {
    context: Relation<'a>,
    parameters: Vec<Name>,
    statements: Vec<WrittenStatement<'a>>,
    sections: Vec<Section<'a>>,
    span: Span,
}

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let mut lines = Lines::new(text);
    let mut reading = Reading { format: Format::Openscop, ..Reading::default() };
    while lines.skip_past("<OpenScop>") {
        let written = written_scop(&mut lines, &mut reading.diagnostics)?;
        reading.scops.push(build(&written, &mut reading.diagnostics)?);
    }
    if reading.scops.is_empty() {
        return Err(Diagnostic::error(
            Span::default(),
            "this looks like OpenScop, but the line `<OpenScop>` at its start is missing",
        ));
    }
    Ok(reading)
}

fn written_scop<'a>(lines: &mut Lines<'a>, diagnostics: &mut Vec<Diagnostic>) -> Parsed<WrittenScop<'a>> {
    let start = lines.previous();
    if lines.peek().is_none_or(|line| line.text != "CONTEXT") {
        lines.next("the language")?;
    }
    let context = lines.relation()?;
    if context.keyword != "CONTEXT" || context.inputs + context.outputs > 0 {
        return Err(Diagnostic::error(context.span, "expected a `CONTEXT` on parameters alone here"));
    }
    let names =
        if lines.count("0 or 1, for whether the parameters have names")? > 0 { Some(lines.section()?) } else { None };
    let parameters = parameter_names(names.as_ref(), &context)?;
    let mut statements = Vec::new();
    for _ in 0..lines.count("the number of statements")? {
        let count = lines.count("the number of relations of a statement")?;
        let start = lines.previous();
        let relations = (0..count).map(|_| lines.relation()).collect::<Parsed<_>>()?;
        let sections = (0..lines.count("the number of extensions of the statement")?)
            .map(|_| lines.section())
            .collect::<Parsed<_>>()?;
        statements.push(WrittenStatement { relations, sections, span: start.to(lines.previous()) });
    }
    let mut sections = Vec::new();
    while lines.peek().is_some_and(|line| line.text != "</OpenScop>") {
        sections.push(lines.section()?);
    }
    if !lines.skip_past("</OpenScop>") {
        diagnostics.push(Diagnostic::warning(lines.previous(), "the closing `</OpenScop>` is missing"));
    }
    Ok(WrittenScop { context, parameters, statements, sections, span: start.to(lines.previous()) })
}

fn parameter_names(section: Option<&Section>, context: &Relation) -> Parsed<Vec<Name>> {
    let mut written = section.into_iter().flat_map(Section::words);
    let mut names: Vec<Name> = Vec::new();
    for position in 1..=context.parameters {
        let name = Name::from(written.next().map_or_else(|| format!("P{position}"), as_name));
        if names.contains(&name) {
            return Err(Diagnostic::error(
                section.map_or(context.span, |names| names.span),
                format!("two parameters are named `{name}`"),
            ));
        }
        names.push(name);
    }
    Ok(names)
}

fn section<'a, 'b>(sections: &'b [Section<'a>], name: &str) -> Option<&'b Section<'a>> {
    sections.iter().find(|section| section.name == name)
}

struct Builder<'a> {
    parameters: &'a [Name],
    array_names: FxHashMap<&'a str, &'a str>,
    array_table: ArrayTable,
}

fn build(written: &WrittenScop, diagnostics: &mut Vec<Diagnostic>) -> Parsed<Scop> {
    let mut scop = Scop::new(region_name(written), written.span);
    let words: Vec<&str> = section(&written.sections, "arrays").into_iter().flat_map(Section::words).skip(1).collect();
    let array_names = words.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect();
    let mut builder = Builder { parameters: &written.parameters, array_names, array_table: ArrayTable::default() };
    scop.context = builder.points(&written.context, Space::params())?;
    let mut times = Vec::new();
    for statement in &written.statements {
        match statement.relations.iter().find(|relation| relation.keyword == "DOMAIN") {
            None => {
                diagnostics.push(Diagnostic::warning(statement.span, "this statement has no domain, so it is left out"))
            }
            Some(domain) => {
                let (statement, own_times) =
                    builder.statement(&format!("S{}", scop.statements.len() + 1), statement, domain)?;
                scop.statements.push(statement);
                times.push(own_times);
            }
        }
    }
    if let Some(script) = section(&written.sections, "clay") {
        diagnostics.push(Diagnostic::note(
            script.span,
            "this Clay script is not applied; the scattering is shown as it stands",
        ));
    }
    scop.arrays = builder.array_table.arrays.into();
    diagnostics.extend(builder.array_table.warnings);
    finish::schedule_by_times(&mut scop, times, diagnostics)?;
    finish::finish(&mut scop, diagnostics)?;
    Ok(scop)
}

/// Returns a name such as `file.c:12` from the `<coordinates>` section, or an empty name if there is none.
fn region_name(written: &WrittenScop) -> String {
    match section(&written.sections, "coordinates").map(|section| &section.lines[..]) {
        Some([file, start, ..]) => format!(
            "{}:{}",
            file.text.rsplit('/').next().unwrap_or_default(),
            start.text.split(' ').next().unwrap_or_default()
        ),
        _ => String::new(),
    }
}

/// Returns the names of the iterators and the statement's text, from its `<body>` or `<extbody>` section.
fn body<'a>(sections: &[Section<'a>]) -> Option<(Vec<&'a str>, String)> {
    let lines = match section(sections, "body") {
        Some(body) => &body.lines[..],
        None => {
            let lines = &section(sections, "extbody")?.lines;
            lines.get(lines.first()?.text.parse::<usize>().ok()?.checked_add(1)?..)?
        }
    };
    let (count, rest) = lines.split_first()?;
    let (names, text) = rest.split_at_checked(usize::from(count.text != "0"))?;
    let text: Vec<&str> = text.iter().map(|line| line.text).collect();
    Some((names.iter().flat_map(|line| line.text.split_ascii_whitespace()).collect(), text.join(" ")))
}

impl Builder<'_> {
    fn points(&self, relation: &Relation, tuple: Space) -> Parsed<Set> {
        if relation.parameters > self.parameters.len() {
            return Err(Diagnostic::error(relation.span, "this relation has more parameters than the context"));
        }
        afford(relation.span, relation.points(tuple, self.parameters))
    }

    fn statement(
        &mut self,
        name: &str,
        written: &WrittenStatement,
        domain: &Relation,
    ) -> Parsed<(Statement, Vec<Map>)> {
        if domain.inputs > 0 {
            return Err(Diagnostic::error(domain.span, "a domain has its iterators as outputs, and no inputs"));
        }
        if domain.outputs > MAX_DIMENSIONS {
            return Err(too_many_dimensions(domain.span));
        }
        let (iterators, text) = body(&written.sections).unwrap_or_default();
        let names = (0..domain.outputs).map(|dim| iterators.get(dim).map_or(String::new(), |name| as_name(name)));
        let mut statement = Statement::new(self.points(domain, Space::new(name, names))?, written.span);
        let iterators: Vec<String> = iterators.iter().take(domain.outputs).map(|name| name.to_string()).collect();
        let ending = if text.ends_with([';', '}']) { "" } else { ";" };
        statement.body = (!text.is_empty()).then(|| Body::from_text(&(text + ending), &iterators));
        let mut times = Vec::new();
        for relation in written
            .relations
            .iter()
            .filter(|relation| !std::ptr::eq(*relation, domain) && relation.keyword != "UNDEFINED")
        {
            if matches!(relation.keyword, "DOMAIN" | "CONTEXT") || relation.inputs != domain.outputs {
                return Err(Diagnostic::error(
                    relation.span,
                    format!("expected a scattering or an access with {} inputs here", domain.outputs),
                ));
            }
            let (input, output) = (statement.domain.space().clone(), Space::anonymous(relation.outputs));
            let map = Map::new(input.clone(), output.clone(), &self.points(relation, Space::pair(input, output))?);
            match relation.keyword {
                "SCATTERING" => times.push(map),
                _ => statement
                    .accesses
                    .extend(self.access(relation, &afford(relation.span, map.intersect_domain(&statement.domain))?)?),
            }
        }
        statement.accesses.sort_by_key(|access| access.direction == Direction::Write);
        Ok((statement, times))
    }

    /// Builds an access, or returns `None` if it touches nothing. In OpenScop the first output of an access relation is
    /// the number of the array, and the others are the subscripts.
    fn access(&mut self, relation: &Relation, map: &Map) -> Parsed<Option<Access>> {
        let (span, first) = (relation.span, map.input().dims());
        if map.is_empty() {
            return Ok(None);
        }
        let number = if relation.outputs > 0 { afford(span, map.wrap().fixed_value(&Aff::dim(first)))? } else { None };
        let number = number
            .ok_or_else(|| Diagnostic::error(span, "the first output of an access must be the number of one array"))?
            .to_string();
        let name =
            self.array_names.get(number.as_str()).map_or_else(|| as_name(&format!("A{number}")), |name| as_name(name));
        let elements = self.array_table.resolve(&Space::anonymous(relation.outputs - 1).named(&name), span);
        let may = Map::new(map.input().clone(), elements, &afford(span, map.wrap().project_out(first..first + 1))?);
        let direction = if relation.keyword == "READ" { Direction::Read } else { Direction::Write };
        let access = if relation.keyword == "MAY_WRITE" { may_access } else { must_access };
        Ok(Some(access(direction, may.into(), span)))
    }
}

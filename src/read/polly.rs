//! Reads what Polly prints: scops from `-polly-print-scops`, and schedule trees from `-polly-print-opt-isl`.

use std::ops::Range;

use presburger::Set;

use super::arrays::ArrayTable;
use super::jscop::{access, add_array};
use super::limits::afford;
use super::rewritten::{Rewritten, lines_with_offsets};
use super::{Format, Reading, finish, spans, tree};
use crate::scop::{Access, Direction, Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

const SCHEDULE: &str = "Calculated schedule:";

pub(super) fn is_typical(line: &str) -> bool {
    line == SCHEDULE || line.starts_with("Printing analysis 'Polly") || line.starts_with("Max Loop Depth:")
}

/// A line without its indentation, and where that stands.
type Line<'a> = (&'a str, Range<usize>);

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let trimmed = |(offset, line): (usize, &'_ str)| {
        let start = offset + line.len() - line.trim_start().len();
        (&text[start..start + line.trim().len()], start..start + line.trim().len())
    };
    let lines = Vec::from_iter(lines_with_offsets(text).map(trimmed));
    let begins_part =
        |line: &str| line == SCHEDULE || line.starts_with("Function: ") || line.starts_with("Printing analysis");
    let mut reading = Reading { format: Format::Polly, ..Reading::default() };
    let mut title = String::new();
    for part in lines.chunk_by(|_, next| !begins_part(next.0)) {
        if let [.., region, _, function, _] = Vec::from_iter(part[0].0.split('\''))[..] {
            title = format!("{function}: {region}");
        } else if part[0].0 == SCHEDULE {
            schedule(text, &part[1..], &title, &mut reading)?;
        } else if part.iter().any(|line| line.0 == "Statements {") {
            reading.scops.push(region(text, part, &mut reading.diagnostics)?);
        }
    }
    if reading.scops.is_empty() {
        let message = "Polly has found no scop here; `-polly-process-unprofitable` makes it keep small ones too";
        return Err(Diagnostic::error(
            lines.iter().find(|line| is_typical(line.0)).map_or(0..0, |line| line.1.clone()).into(),
            message,
        ));
    }
    Ok(reading)
}

/// Adds the tree that `lines` begin with. It ends at the first line that has no key.
fn schedule(text: &str, lines: &[Line], title: &str, reading: &mut Reading) -> Parsed<()> {
    let is_of_tree = |line: &&Line| {
        let key = line.0.trim_start_matches("- ").split_once(':').map(|(key, _)| key);
        key.is_some_and(|key| key.bytes().all(|byte| byte.is_ascii_lowercase())) || line.0.starts_with(['#', '{'])
    };
    let Some(last) = lines.iter().take_while(is_of_tree).last() else { return Ok(()) };
    let start = text[..lines[0].1.start].rfind('\n').map_or(0, |at| at + 1);
    let part = Rewritten::of(text, start..last.1.end);
    let mut one = part.parse_with(tree::read)?;
    spans::move_spans(&mut one, |span| part.origin(span));
    reading.scops.extend(one.scops.into_iter().map(|scop| Scop { name: title.into(), ..scop }));
    reading.diagnostics.append(&mut one.diagnostics);
    Ok(())
}

fn region(text: &str, lines: &[Line], diagnostics: &mut Vec<Diagnostic>) -> Parsed<Scop> {
    let field = |key: &str| lines.iter().find_map(|line| line.0.strip_prefix(key));
    let statements = lines.iter().position(|line| line.0 == "Statements {").unwrap_or(0);
    let end = lines[statements..].iter().position(|line| line.0 == "}").map(|length| statements + length);
    let span = Span::new(lines[0].1.start, lines[end.unwrap_or(lines.len() - 1)].1.end);
    if end.is_none() {
        diagnostics.push(Diagnostic::warning(Span::new(span.end, span.end), "the list of statements is cut short"));
    }
    let name = [field("Function: "), field("Region: ")].map(Option::unwrap_or_default).join(": ");
    let (mut scop, mut arrays) = (Scop::new(&name, span), ArrayTable::default());
    let located = |line: &Line| Rewritten::of(text, line.1.start..line.1.end - usize::from(line.0.ends_with(';')));
    if let Some(pair) = lines.windows(2).find(|pair| pair[0].0 == "Context:") {
        scop.context = located(&pair[1]).parse_context()?;
    }
    for line in lines.iter().skip_while(|line| line.0 != "Arrays {").skip(1).take_while(|line| line.0 != "}") {
        let declaration =
            line.0.split(';').next().unwrap_or_default().split(" [BasePtrOrigin").next().unwrap_or_default();
        let Some(start) = declaration.find("MemRef") else { continue };
        let mut parts = declaration[start..].trim_end().split('[');
        let name = parts.next().unwrap_or_default();
        let sizes = Vec::from_iter(parts.map(|size| size.trim_end_matches(']').parse().ok()));
        add_array(&mut arrays, name, &sizes, declaration[..start].trim(), line.1.clone().into())?;
    }
    let (body, mut times) = (&lines[statements..end.unwrap_or(lines.len())], Vec::new());
    for (at, pair) in body.windows(2).enumerate() {
        let Some((key, _)) = pair[0].0.split_once(" :=").filter(|_| pair[1].0.contains('{')) else { continue };
        // An access that a transformation has replaced is followed by its new relation.
        let newer = body.get(at + 2).filter(|line| line.0.starts_with("new: "));
        let value = newer
            .map_or_else(|| located(&pair[1]), |line| located(&(line.0, line.1.start + "new: ".len()..line.1.end)));
        if key == "Domain" {
            scop.statements
                .push(Statement::new(value.parse::<Set>()?, Span::new(body[at.max(1) - 1].1.start, pair[1].1.end)));
            times.push(Vec::new());
        } else if let Some((statement, times)) = scop.statements.last_mut().zip(times.last_mut()) {
            statement.span.end = pair[1].1.end;
            let (direction, is_conditional) = match key {
                "Schedule" => {
                    *times = value.parse_maps_from(&statement.domain)?;
                    continue;
                }
                "ReadAccess" => (Direction::Read, false),
                _ => (Direction::Write, key == "MayWriteAccess"),
            };
            let maps = value.parse_maps_from(&statement.domain)?;
            let access = access(&mut arrays, &statement.domain, &maps, direction, value.whole_origin())?;
            statement.accesses.push(if is_conditional {
                Access { must: Default::default(), ..access }
            } else {
                access
            });
        }
    }
    scop.arrays = arrays.arrays.into();
    diagnostics.extend(arrays.warnings);
    afford(span, scop.find_overruns())?;
    finish::schedule_by_times(&mut scop, times, diagnostics)?;
    finish::finish(&mut scop, diagnostics)?;
    Ok(scop)
}

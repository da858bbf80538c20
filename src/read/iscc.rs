//! Reads a script for iscc, barvinok's calculator, that defines a program as a domain, accesses and a schedule.
//!
//! iscc gives its variables no roles, so they are told by their shapes and names: the domain is the first set, the schedule
//! is the first map to time vectors, and the accesses are the maps whose names begin as `Read` and `Write` do.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use presburger::parse::read_object;
use presburger::{Map, UnionMap, UnionSet};

use super::arrays::ArrayTable;
use super::jscop::access;
use super::limits::{MAX_NESTING, afford};
use super::rewritten::{Rewritten, skip_comments};
use super::{Format, Reading, finish};
use crate::scop::{Access, AccessKnowledge, Direction, Scop, Statement};
use crate::source::{Diagnostic, Parsed, Span};

/// Whether the text assigns isl notation to at least two variables. One alone is read as that set or map.
pub(super) fn is_script(text: &str) -> bool {
    let assigns = |(at, _): &(usize, &str)| {
        let value = text[at + 2..].trim_start();
        value.starts_with('{')
            || value.starts_with('[') && value.split_once(']').is_some_and(|it| it.1.trim_start().starts_with("->"))
    };
    text.match_indices(":=").filter(assigns).nth(1).is_some()
}

#[derive(Clone)]
enum Value {
    Set(UnionSet),
    Map(UnionMap),
}

/// The value of each variable, and where it is assigned.
type Variables<'a> = IndexMap<&'a str, (Value, Span)>;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Read,
    Write,
    MayWrite,
}

fn role(name: &str) -> Option<Role> {
    let name = name.to_lowercase().replace('_', "");
    let is = |short: &str, long: &str| name == short || name.trim_start_matches("must").starts_with(long);
    let roles = [(is("r", "read") || is("rd", "mayread"), Role::Read), (is("w", "write") || name == "wr", Role::Write)];
    roles.into_iter().chain([(name.starts_with("maywrite"), Role::MayWrite)]).find(|it| it.0).map(|it| it.1)
}

/// Yields where the commands stand. A `;` ends one, unless it is in braces or in a comment.
fn commands(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut start, mut depth, mut is_in_comment) = (0, 0, false);
    text.char_indices().chain([(text.len(), ';')]).filter_map(move |(at, character)| {
        is_in_comment = character == '#' || is_in_comment && character != '\n' && at < text.len();
        depth += if is_in_comment { 0 } else { i32::from(character == '{') - i32::from(character == '}') };
        (!is_in_comment && (depth == 0 || at == text.len()) && character == ';')
            .then(|| std::mem::replace(&mut start, at + 1).min(at)..at)
    })
}

pub(super) fn read(text: &str) -> Parsed<Reading> {
    let (mut variables, mut diagnostics) = (Variables::new(), Vec::new());
    let mut parameters = Vec::new();
    for command in commands(text) {
        let code = skip_comments(&text[command.clone()]);
        let Some((before, value)) = code.split_once(":=") else { continue };
        let name = before.split_whitespace().last().unwrap_or_default();
        let span = Span::new(command.end - code.len(), command.end);
        let mut evaluator =
            Evaluator { text: &text[..command.end], rest: value, variables: &variables, parameters: &mut parameters };
        match evaluator.sum(0).and_then(|value| evaluator.finish(value)) {
            Ok(value) => _ = variables.insert(name, (value, span)),
            // Most commands ask about the program. Only one that defines a part of it must be understood.
            Err(fault)
                if role(name).is_some() || skip_comments(value).starts_with(['{', '[']) && variables.len() < 4 =>
            {
                return Err(fault);
            }
            Err(_) => {}
        }
    }
    let mut scop = program(&variables, Span::new(0, text.len()), &mut diagnostics)?;
    scop.parameters = parameters.into_iter().unique().collect();
    finish::finish(&mut scop, &mut diagnostics)?;
    Ok(Reading { format: Format::Iscc, scops: vec![scop], diagnostics, ..Reading::default() })
}

fn program(variables: &Variables, whole: Span, diagnostics: &mut Vec<Diagnostic>) -> Parsed<Scop> {
    let maps = || {
        variables
            .iter()
            .filter_map(|(name, it)| if let Value::Map(map) = &it.0 { Some((*name, map, it.1)) } else { None })
    };
    let is_schedule = |(name, map, _): &(&str, &UnionMap, Span)| {
        role(name).is_none()
            && map.parts().iter().all(|part| part.output().as_pair().is_none())
            && (name.to_lowercase().contains("sched") || map.parts().iter().all(|part| part.output().name().is_empty()))
    };
    let schedule = maps().find(is_schedule);
    let is_domain = |set: &UnionSet| set.parts().iter().any(|part| !part.space().is_params());
    let sets =
        variables.values().filter_map(|it| if let Value::Set(set) = &it.0 { Some((set.clone(), it.1)) } else { None });
    let (domain, span) = match (sets.into_iter().find(|it| is_domain(&it.0)), schedule) {
        (Some(domain), _) => domain,
        (None, Some((_, map, span))) => (afford(span, map.domain())?, span),
        (None, None) => return Err(Diagnostic::error(whole, "this script defines neither a domain nor a schedule")),
    };
    let (mut scop, mut arrays, mut times) = (Scop::new("", whole), ArrayTable::default(), Vec::new());
    for instances in domain.parts() {
        let own = |map: &UnionMap| {
            Vec::from_iter(map.parts().iter().filter(|part| part.input() == instances.space()).cloned())
        };
        let mut statement = Statement::new(instances.clone(), span);
        for (role, map, span) in maps().filter_map(|(name, map, span)| Some((role(name)?, map, span))) {
            for part in own(map) {
                let direction = if role == Role::Read { Direction::Read } else { Direction::Write };
                // Each piece is one reference, as `A[i - 1]` and `A[i + 1]` are two.
                for piece in part.wrap().basic_sets() {
                    let piece = Map::new(part.input().clone(), part.output().clone(), &piece);
                    let found = access(&mut arrays, instances, &[piece], direction, span)?;
                    statement.accesses.push(if role == Role::MayWrite {
                        Access { must: UnionMap::default(), ..found }
                    } else {
                        found
                    });
                }
            }
        }
        times.push(schedule.map_or(Vec::new(), |(_, map, _)| own(map)));
        scop.statements.push(statement);
    }
    let has = |is_wanted: fn(Role) -> bool| maps().filter_map(|it| role(it.0)).any(is_wanted);
    scop.accesses = match (has(|role| role == Role::Read), has(|role| role != Role::Read)) {
        (true, true) => AccessKnowledge::Complete,
        (false, false) => AccessKnowledge::Absent,
        _ => AccessKnowledge::Partial,
    };
    if scop.accesses != AccessKnowledge::Complete {
        diagnostics.push(Diagnostic::note(Span::default(), "dependences need two maps called `Read` and `Write`"));
    }
    scop.arrays = arrays.arrays.into();
    diagnostics.extend(arrays.warnings);
    finish::schedule_by_times(&mut scop, times, diagnostics)?;
    Ok(scop)
}

/// Evaluates unions (`+`), differences (`-`), intersections (`*`), compositions (`.`) and inverses (`^-1`).
struct Evaluator<'a, 'v> {
    /// The script up to the end of the command, of which `rest` is still to be read.
    text: &'a str,
    rest: &'a str,
    variables: &'v Variables<'a>,
    parameters: &'v mut Vec<String>,
}

impl Evaluator<'_, '_> {
    fn here(&self) -> Span {
        Span::new(self.text.len() - skip_comments(self.rest).len(), self.text.len())
    }

    fn accept(&mut self, sign: &str) -> bool {
        skip_comments(self.rest).strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn unknown(&self) -> Diagnostic {
        Diagnostic::error(self.here(), "a domain, an access or a schedule may use only sets, maps and `+ - * . ^-1`")
    }

    fn finish(&self, value: Value) -> Parsed<Value> {
        if skip_comments(self.rest).is_empty() { Ok(value) } else { Err(self.unknown()) }
    }

    fn sum(&mut self, depth: usize) -> Parsed<Value> {
        self.chain(&["+", "-"], &|this| this.chain(&["*", "."], &|this| this.operand(depth)))
    }

    fn chain(&mut self, signs: &[&str], operand: &dyn Fn(&mut Self) -> Parsed<Value>) -> Parsed<Value> {
        let (span, mut left) = (self.here(), operand(self)?);
        while let Some(sign) = signs.iter().find(|sign| self.accept(sign)) {
            let result = match (left, *sign, operand(self)?) {
                (Value::Set(a), "+", Value::Set(b)) => Ok(Value::Set(a.union(&b))),
                (Value::Set(a), "-", Value::Set(b)) => a.subtract(&b).map(Value::Set),
                (Value::Set(a), "*", Value::Set(b)) => a.intersect(&b).map(Value::Set),
                (Value::Map(a), "+", Value::Map(b)) => Ok(Value::Map(a.union(&b))),
                (Value::Map(a), "-", Value::Map(b)) => a.subtract(&b).map(Value::Map),
                (Value::Map(a), "*", Value::Map(b)) => a.intersect(&b).map(Value::Map),
                (Value::Map(a), "*", Value::Set(b)) => a.intersect_domain(&b).map(Value::Map),
                (Value::Map(a), ".", Value::Map(b)) => a.apply_range(&b).map(Value::Map),
                _ => return Err(Diagnostic::error(span, format!("`{sign}` does not apply to these operands"))),
            };
            left = afford(span, result)?;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Parsed<Value> {
        let (start, rest) = (self.here().start, skip_comments(self.rest));
        let value = if depth < MAX_NESTING && self.accept("(") {
            Some(self.sum(depth + 1)?).filter(|_| self.accept(")")).ok_or_else(|| self.unknown())?
        } else if rest.starts_with(['{', '[']) {
            let length = rest.find('}').map_or(rest.len(), |at| at + 1);
            let object = Rewritten::of(self.text, start..start + length).parse_with(|text| Ok(read_object(text)?))?;
            self.parameters.extend(object.parameters.iter().map(|name| name.to_string()));
            self.rest = &rest[length..];
            if object.is_map { Value::Map(object.into_union_map()) } else { Value::Set(object.into_union_set()) }
        } else {
            let length = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
            let value = self.variables.get(&rest[..length]).ok_or_else(|| self.unknown())?.0.clone();
            self.rest = &rest[length..];
            value
        };
        Ok(match value {
            Value::Map(map) if self.accept("^-1") => Value::Map(map.reverse()),
            other => other,
        })
    }
}

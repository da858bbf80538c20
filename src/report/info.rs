//! The answer of `info`: what was read.

use presburger::{Bindings, Int, Map, UnionMap};
use serde::{Serialize, Serializer};

use crate::analysis::parameters::parameter_values;
use crate::analysis::program::sound_reading;
use crate::analysis::schedule::scheduled_scop;
use crate::budget;
use crate::read::{Format, Notation};
use crate::scop::{Array, Direction, Statement};
use crate::session::{Result, Session};
use crate::source::{Diagnostic, LineIndex, Severity};
use crate::views::source::diagnostics::diagnostics;

/// Sets, maps and the schedule are in isl notation.
#[derive(Default, Serialize)]
pub(crate) struct Summary {
    pub format: Format,
    #[serde(skip)]
    pub title: String,
    pub diagnostics: Vec<Message>,
    pub regions: Vec<String>,
    pub procedures: Vec<String>,
    pub context: Option<String>,
    #[serde(serialize_with = "as_object")]
    pub parameters: Vec<(String, Int)>,
    pub statements: Vec<StatementSummary>,
    pub schedule: Option<String>,
    pub notation: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Message {
    pub severity: Severity,
    pub message: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize)]
pub(crate) struct StatementSummary {
    pub name: String,
    pub iterators: Vec<String>,
    pub domain: String,
    /// `None` if there are infinitely many.
    #[serde(serialize_with = "as_count")]
    pub instances: Option<Int>,
    pub reads: Relation,
    pub writes: Relation,
    /// What the accesses of unknown direction touch, if there are any.
    pub touches: Option<Relation>,
    pub text: Option<String>,
    pub bookkeeping: bool,
    /// Run-time data decide which of the instances run.
    pub conditional: bool,
}

/// A relation that JSON holds as a string in isl notation.
pub(crate) struct Relation(pub UnionMap);

impl Serialize for Relation {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// An integer that JSON holds as a number, with all its digits, up to 128 bits.
struct Number<'a>(&'a Int);

impl Serialize for Number<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let digits = self.0.to_string();
        match digits.parse() {
            Ok(value) => serializer.serialize_i128(value),
            Err(_) => serializer.serialize_str(&digits),
        }
    }
}

fn as_object<S: Serializer>(values: &[(String, Int)], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, value)| (name, Number(value))))
}

fn as_count<S: Serializer>(count: &Option<Int>, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    count.as_ref().map(Number).serialize(serializer)
}

pub(crate) fn info(session: &Session) -> Result<Summary> {
    let reading = sound_reading(session)?;
    let mut summary = Summary {
        format: reading.format,
        title: reading.title(),
        diagnostics: messages(&diagnostics(session), session.text()),
        regions: reading.scops.iter().map(|scop| scop.name.clone()).collect(),
        procedures: reading.procedures.iter().map(|procedure| procedure.name.clone()).collect(),
        notation: reading.notation.as_ref().map(|notation| match notation {
            Notation::Set(set) => set.to_string(),
            Notation::Map(map) => map.to_string(),
        }),
        ..Summary::default()
    };
    if reading.scops.is_empty() {
        return Ok(summary);
    }
    let (scop, parameters) = (scheduled_scop(session)?, parameter_values(session)?);
    summary.context = Some(scop.context.to_string());
    summary.parameters = parameters.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
    summary.schedule = scop.schedule.as_ref().map(ToString::to_string);
    // In these formats one written name may stand for several arrays.
    let arrays = if matches!(reading.format, Format::Jscop | Format::Openscop) { &scop.arrays.raw[..] } else { &[] };
    let renamed = Vec::from_iter(arrays.iter().filter(|array| array.name != array.display_name()));
    budget::within(budget::PROOF, || {
        for statement in &scop.statements {
            summary.statements.push(StatementSummary::new(statement, &parameters, &renamed)?);
        }
        Ok(summary)
    })
}

fn messages(diagnostics: &[Diagnostic], text: &str) -> Vec<Message> {
    let lines = LineIndex::new(text);
    let message = |diagnostic: &Diagnostic| {
        let (line, column) = lines.line_and_column(diagnostic.span);
        Message { severity: diagnostic.severity, message: diagnostic.message.clone(), line, column }
    };
    diagnostics.iter().map(message).collect()
}

impl StatementSummary {
    fn new(statement: &Statement, parameters: &Bindings, renamed: &[&Array]) -> Result<StatementSummary> {
        let as_written = |map: &Map| match renamed.iter().find(|array| array.name == map.output().name()) {
            Some(array) => Map::new(map.input().clone(), map.output().clone().named(&array.display_name()), map.wrap()),
            None => map.clone(),
        };
        let touched = |direction| statement.touched(direction).map(as_written).collect::<UnionMap>();
        let instances = statement.domain.bind(parameters)?;
        Ok(StatementSummary {
            name: statement.name.clone(),
            iterators: statement.iterators(),
            domain: statement.domain.to_string(),
            instances: if instances.is_bounded()? { instances.count()?.finite() } else { None },
            reads: Relation(touched(Direction::Read)),
            writes: Relation(touched(Direction::Write)),
            touches: Some(touched(Direction::Unknown)).filter(|maps| !maps.is_empty()).map(Relation),
            text: statement.body.as_ref().map(|_| statement.text()),
            bookkeeping: statement.is_bookkeeping(),
            conditional: statement.may_run.is_some(),
        })
    }
}

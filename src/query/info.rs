//! What was read, as the command line and the JS API tell it.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize, Serializer};

use super::{Lane, Query, Result, Session};
use crate::poly::{Bindings, Int, Map, UnionMap, budget};
use crate::read::{Format, Notation};
use crate::scop::{Direction, Statement};
use crate::source::{Diagnostic, Severity};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Info;

/// Sets, maps and the schedule are in isl notation.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Summary {
    pub format: Format,
    pub diagnostics: Vec<Message>,
    pub regions: Vec<String>,
    pub procedures: Vec<String>,
    pub context: Option<String>,
    pub parameters: BTreeMap<String, Number>,
    pub statements: Vec<StatementSummary>,
    pub schedule: Option<String>,
    pub notation: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Message {
    pub severity: Severity,
    pub message: String,
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StatementSummary {
    pub name: String,
    pub iterators: Vec<String>,
    pub domain: String,
    /// `None` if there are infinitely many.
    pub instances: Option<Number>,
    pub reads: String,
    pub writes: String,
    /// What accesses of unknown direction touch.
    pub touches: Option<String>,
    pub text: Option<String>,
    pub bookkeeping: bool,
    /// Data decide which of the instances run.
    pub conditional: bool,
}

/// An integer that JSON holds as a number, with all its digits, up to 128 bits.
#[derive(Deserialize)]
pub(crate) struct Number(pub String);

impl From<&Int> for Number {
    fn from(value: &Int) -> Number {
        Number(value.to_string())
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match (serializer.is_human_readable(), self.0.parse(), self.0.parse()) {
            (true, Ok(small), _) => serializer.serialize_i64(small),
            (true, _, Ok(large)) => serializer.serialize_i128(large),
            _ => serializer.serialize_str(&self.0),
        }
    }
}

impl Query for Info {
    type Answer = Summary;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &mut Session) -> Result<Summary> {
        let reading = session.sound_reading()?;
        let mut summary = Summary {
            format: reading.format,
            diagnostics: session
                .diagnostics()
                .iter()
                .map(|diagnostic| Message::new(diagnostic, &session.input().text))
                .collect(),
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
        let (scop, parameters) = (session.scop()?, session.parameters()?);
        summary.context = Some(scop.context.to_string());
        summary.parameters = parameters.iter().map(|(name, value)| (name.to_string(), Number::from(value))).collect();
        summary.schedule = scop.schedule.as_ref().map(ToString::to_string);
        // In these formats one written name may stand for several arrays.
        let renamed = scop.arrays.iter().filter(|_| matches!(reading.format, Format::Jscop | Format::Openscop));
        let written_names = renamed.map(|array| (array.name.as_str(), array.display_name())).collect();
        let statements =
            scop.statements.iter().map(|statement| StatementSummary::new(statement, &parameters, &written_names));
        summary.statements = budget::within(budget::PROOF, || statements.collect::<Result<_>>())?;
        Ok(summary)
    }
}

impl Message {
    fn new(diagnostic: &Diagnostic, text: &str) -> Message {
        let (line, column) = diagnostic.span.line_and_column(text);
        Message { severity: diagnostic.severity, message: diagnostic.message.clone(), line, column }
    }
}

impl StatementSummary {
    fn new(
        statement: &Statement,
        parameters: &Bindings,
        written_names: &HashMap<&str, String>,
    ) -> Result<StatementSummary> {
        let as_written = |map: &Map| match written_names.get(map.output().name()) {
            Some(name) => Map::new(map.input().clone(), map.output().clone().named(name), map.wrap()),
            None => map.clone(),
        };
        let touched = |direction| statement.touched(direction).map(as_written).collect::<UnionMap>();
        let instances = statement.domain.bind(parameters)?;
        Ok(StatementSummary {
            name: statement.name.clone(),
            iterators: statement.iterators(),
            domain: statement.domain.to_string(),
            instances: if instances.is_bounded()? {
                instances.count()?.finite().as_ref().map(Number::from)
            } else {
                None
            },
            reads: touched(Direction::Read).to_string(),
            writes: touched(Direction::Write).to_string(),
            touches: Some(touched(Direction::Unknown)).filter(|maps| !maps.is_empty()).map(|maps| maps.to_string()),
            text: statement.body.as_ref().map(|_| statement.text()),
            bookkeeping: statement.is_bookkeeping(),
            conditional: statement.may_run.is_some(),
        })
    }
}

//! `loopscope order`

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;

use super::input::Source;
use super::output::{Error, print};
use crate::figure::words;
use crate::poly::{self, Aff, Constraint, Int, Ranking, Set, budget};
use crate::query::{Failure, Session};
use crate::read::Notation;

#[derive(Args)]
pub(super) struct Order {
    #[command(flatten)]
    source: Source,

    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Order {
    /// Writes each instance as it comes, so that memory stays flat and `| head` ends a long run.
    pub fn run(self) -> Result<(), Error> {
        self.source.with(|session, _| {
            let scop = session.scheduled()?;
            let names = Vec::from_iter(scop.statements.iter().map(|statement| scop.written_name(&statement.name)));
            if let Some(sets) = wide_sets(session)? {
                return self.list(&names, |listing| listing.add_wide(&sets));
            }
            let run = session.run(true)?;
            let mut instances = affordable(|| run.instances())?;
            self.list(&names, |listing| {
                while let Some((statement, point)) = affordable(|| instances.next_instance())? {
                    listing.add(statement, point)?;
                }
                Ok(())
            })
        })
    }

    fn list(&self, names: &[&str], fill: impl FnOnce(&mut Listing) -> Result<(), Error>) -> Result<(), Error> {
        let quoted = self.json.then(|| names.iter().map(|name| serde_json::json!(name).to_string()).collect());
        let (opening, closing) = if self.json { ("{\"instances\":[", "]}\n") } else { ("", "") };
        print(|out| {
            write!(out, "{opening}")?;
            fill(&mut Listing { out, names, quoted, separator: "" })?;
            Ok(write!(out, "{closing}")?)
        })
    }
}

fn affordable<T>(work: impl FnOnce() -> poly::Result<T>) -> Result<T, Failure> {
    Ok(budget::within(budget::PROOF, work)?)
}

/// The parts of a bare set that has coordinates beyond machine integers.
fn wide_sets(session: &mut Session) -> Result<Option<Vec<Ranking>>, Failure> {
    let scop = session.scheduled()?;
    if scop.schedule.is_some() || !matches!(session.reading().notation, Some(Notation::Set(_))) {
        return Ok(None);
    }
    let values = session.parameters()?;
    affordable(|| {
        let sets: Vec<Set> =
            scop.statements.iter().map(|statement| statement.domain.bind(&values)).collect::<poly::Result<_>>()?;
        if sets.iter().all(|set| matches!(is_wide(set), Ok(false))) {
            return Ok(None);
        }
        sets.iter().map(|set| Ranking::new(std::slice::from_ref(set))).collect()
    })
}

fn is_wide(set: &Set) -> poly::Result<bool> {
    let limit = Aff::constant(1_i64 << 60);
    let ends = (0..set.dims()).flat_map(|dim| [Aff::dim(dim), -Aff::dim(dim)]);
    let beyond: Vec<_> = ends.map(|end| vec![Constraint::less(&limit, &end)]).collect();
    Ok(set.is_bounded()? && !set.constrain_any(&beyond)?.is_empty())
}

struct Listing<'a> {
    out: &'a mut dyn Write,
    names: &'a [&'a str],
    /// The names as JSON strings, if JSON is asked for.
    quoted: Option<Vec<String>>,
    separator: &'static str,
}

impl Listing<'_> {
    fn add(&mut self, statement: usize, point: &[impl Display]) -> io::Result<()> {
        let Some(quoted) = &self.quoted else {
            return writeln!(self.out, "{}", words::instance(self.names[statement], point));
        };
        write!(self.out, "{}[{}", std::mem::replace(&mut self.separator, ","), quoted[statement])?;
        point.iter().try_for_each(|value| write!(self.out, ",{value}"))?;
        write!(self.out, "]")
    }

    fn add_wide(&mut self, sets: &[Ranking]) -> Result<(), Error> {
        for (statement, set) in sets.iter().enumerate() {
            let mut number = Int::ZERO;
            while let Some(point) = affordable(|| set.nth(&number))? {
                self.add(statement, &point)?;
                number += Int::ONE;
            }
        }
        Ok(())
    }
}

//! The control-flow graphs of the input: which there are, which one to show, and their analysis.

use std::ops::Deref;
use std::rc::Rc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::code::generated_cfg;
use super::program::{reading, sound_reading};
use super::schedule::is_transformed;
use crate::budget;
use crate::cfg::text::{demangled, demangled_signature};
use crate::cfg::{Cfg, CfgAnalysis, LoopKind};
use crate::read::{Reading, Timeline};
use crate::session::{Refusal, Result, Session};
use crate::source::Span;

/// A shared handle to one graph.
#[derive(Clone)]
pub(crate) enum Procedure {
    /// The graph at this position among those that were read from the text.
    Read { reading: Rc<Reading>, position: usize },
    /// The graph of the loops that were generated for the scop's schedule.
    Generated(Rc<Cfg>),
    /// A function as it was after one of a compiler's passes.
    Dumped(Rc<Cfg>),
}

impl Procedure {
    pub fn is_generated(&self) -> bool {
        matches!(self, Procedure::Generated(_))
    }
}

impl Deref for Procedure {
    type Target = Cfg;

    fn deref(&self) -> &Cfg {
        match self {
            Procedure::Read { reading, position } => &reading.procedures[*position],
            Procedure::Generated(cfg) | Procedure::Dumped(cfg) => cfg,
        }
    }
}

/// Graphs are compared by address, so that a procedure is a cheap key for the cache. The key keeps its graph alive, so
/// no other graph can take the address.
impl PartialEq for Procedure {
    fn eq(&self, other: &Procedure) -> bool {
        std::ptr::eq::<Cfg>(&**self, &**other)
    }
}

/// Returns all procedures. The generated loops are among them, in first place, if the text has a scop but no graph, or
/// if the schedule is no longer the text's own.
pub(crate) fn procedures(session: &Session) -> Result<Vec<Procedure>> {
    let reading = sound_reading(session)?;
    let read = (0..reading.procedures.len()).map(|position| Procedure::Read { reading: reading.clone(), position });
    let mut procedures: Vec<_> = read.collect();
    if !reading.scops.is_empty() && (procedures.is_empty() || is_transformed(session)) {
        match generated_cfg(session) {
            Ok(cfg) => procedures.insert(0, Procedure::Generated(cfg)),
            // A mistake in one of the user's texts is always reported. Any other failure leaves the text's own graphs.
            Err(failure) if procedures.is_empty() || failure.origin().is_some() => return Err(failure),
            Err(_) => {}
        }
    }
    Ok(procedures)
}

/// Returns the procedure that has this name, and refuses if there is none.
pub(crate) fn named_procedure(session: &Session, name: &str) -> Result<Procedure> {
    let procedures = procedures(session)?;
    find(&procedures, name).cloned().ok_or_else(|| {
        let procedures = procedures.iter().map(|procedure| procedure.name.clone()).collect();
        Refusal::NoSuchProcedure { name: name.to_owned(), procedures }.into()
    })
}

/// Returns the procedure that has this name, or all procedures if no name is given.
pub(crate) fn named_or_all_procedures(session: &Session, name: Option<&str>) -> Result<Vec<Procedure>> {
    match name {
        Some(name) => Ok(vec![named_procedure(session, name)?]),
        None => procedures(session),
    }
}

/// Returns the procedure to show, or `None` if the input has none.
///
/// A name that no procedure has is ignored, because an edit may just have renamed it. The choice then falls on the
/// generated loops, or else on the function that holds the chosen scop, or else on the first procedure.
pub(crate) fn shown_procedure(session: &Session, name: Option<&str>) -> Result<Option<Procedure>> {
    let procedures = procedures(session)?;
    let shown = (name.and_then(|name| find(&procedures, name)))
        .or_else(|| procedures.iter().find(|procedure| procedure.is_generated()))
        .or_else(|| function_of_scop(session, &procedures))
        .or(procedures.first());
    Ok(shown.cloned())
}

/// Whether the statements in a procedure's blocks are those of the chosen scop. Every scop numbers its statements from
/// zero, so the `S0` of another function is a different statement.
pub(crate) fn has_chosen_scop(session: &Session, procedure: &Procedure) -> Result<bool> {
    Ok(procedure.is_generated() || function_of_scop(session, &procedures(session)?) == Some(procedure))
}

fn function_of_scop<'a>(session: &Session, procedures: &'a [Procedure]) -> Option<&'a Procedure> {
    let scop = reading(session).scops.get(session.region())?.span;
    procedures.iter().filter(|procedure| !procedure.is_generated()).find(|procedure| {
        procedure
            .blocks
            .iter()
            .filter_map(|block| block.span)
            .any(|span| span.start < scop.end && scop.start < span.end)
    })
}

/// Finds a procedure by its name as written, or failing that, by its demangled name with or without parameter types.
fn find<'a>(procedures: &'a [Procedure], name: &str) -> Option<&'a Procedure> {
    procedures
        .iter()
        .find(|procedure| procedure.name == name)
        .or_else(|| procedures.iter().find(|it| is_called(&it.name, name)))
}

/// Whether `name` is the demangled form of `symbol`.
pub(crate) fn is_called(symbol: &str, name: &str) -> bool {
    demangled_signature(symbol) == name || demangled(symbol) == name
}

pub(crate) fn analyse(session: &Session, procedure: &Procedure) -> Result<Rc<CfgAnalysis>> {
    session.cached(budget::UNLIMITED, procedure.clone(), |_, procedure| Ok(CfgAnalysis::new(procedure)))
}

/// A procedure as one of a list to choose from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ListedProcedure {
    pub name: String,
    pub demangled: String,
    pub file: Option<String>,
    /// The number of natural loops. It is counted only where it helps to choose among the text's own procedures.
    pub loops: Option<usize>,
    /// The pass to open it at. It is set for a function of several DOT dumps, whose `name` is then that of its timeline.
    pub pass: Option<usize>,
}

pub(crate) fn list_procedures(session: &Session) -> Result<Rc<Vec<ListedProcedure>>> {
    session.cached(budget::UNLIMITED, (), |session, ()| {
        let procedures = procedures(session)?;
        let listed = |procedure: &Procedure| {
            let counts_loops = procedures.len() > 1 && !procedure.is_generated() && !procedure.is_foreign;
            ListedProcedure {
                name: procedure.name.clone(),
                demangled: demangled_signature(&procedure.name).into_owned(),
                file: procedure.file.clone(),
                // Going through `analyse` would push the shown procedure's analysis out of the cache.
                loops: counts_loops.then(|| CfgAnalysis::new(procedure).count_loops(LoopKind::Natural)),
                pass: None,
            }
        };
        // Each DOT dump is a procedure, but the user is offered each function once.
        let reading = sound_reading(session)?;
        let timelines = reading.timelines.iter().filter(|it| it.dumps.len() > 1 && it.dumps[0].is_graph());
        let spans = Vec::from_iter(
            timelines.clone().flat_map(|it| &it.dumps).map(|dump| dump.span).sorted_by_key(|it| it.start),
        );
        let is_dump = |span: Span| {
            spans[..spans.partition_point(|it| it.start <= span.start)].last().is_some_and(|it| span.end <= it.end)
        };
        let functions = timelines.map(|Timeline { name, .. }| ListedProcedure {
            name: name.clone(),
            demangled: name.clone(),
            file: None,
            loops: None,
            pass: Some(0),
        });
        Ok(functions.chain(procedures.iter().filter(|it| !it.first_span().is_some_and(is_dump)).map(listed)).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::{Failure, Input};

    const TWO_GRAPHS: &str = "digraph _Z4scani { a -> b -> c -> c -> b } digraph other { a }";
    const TWO_FUNCTIONS: &str = "int zero(void) { return 0; }
        void clear(int n, int A[n]) { for (int i = 0; i < n; i++) A[i] = 0; }";

    fn session(text: &str, steps: &str) -> Session {
        Session::new(Input { text: text.into(), steps: steps.into(), ..Input::default() })
    }

    #[test]
    fn a_procedure_is_found_by_any_spelling_and_by_no_other() {
        let session = &session(TWO_GRAPHS, "");
        for name in ["_Z4scani", "scan(int)", "scan"] {
            assert_eq!(named_procedure(session, name).unwrap().name, "_Z4scani");
        }
        let refusal =
            Refusal::NoSuchProcedure { name: "scam".into(), procedures: vec!["_Z4scani".into(), "other".into()] };
        assert_eq!(named_procedure(session, "scam").err(), Some(Failure::Refused(refusal)));
    }

    #[test]
    fn the_function_of_the_scop_is_shown_unless_another_is_named() {
        let session = &session(TWO_FUNCTIONS, "");
        let shown = |name| shown_procedure(session, name).unwrap().unwrap();
        assert_eq!([None, Some("gone"), Some("zero")].map(|name| shown(name).name.clone()), ["clear", "clear", "zero"]);
        assert_eq!([None, Some("zero")].map(|name| has_chosen_scop(session, &shown(name)).unwrap()), [true, false]);
    }

    #[test]
    fn steps_put_the_generated_loops_in_front_of_the_source() {
        let is_generated =
            |steps| shown_procedure(&session(TWO_FUNCTIONS, steps), None).unwrap().unwrap().is_generated();
        assert_eq!(["", "tile i 4"].map(is_generated), [false, true]);
    }

    #[test]
    fn loops_are_counted_only_where_there_is_a_choice() {
        let counts =
            |text| Vec::from_iter(list_procedures(&session(text, "")).unwrap().iter().map(|listed| listed.loops));
        assert_eq!(counts(TWO_GRAPHS), [Some(2), Some(0)]);
        assert_eq!(counts("digraph spin { a -> b -> b }"), [None]);
    }
}

//! Failures and refusals in words. A sentence here starts in lower case and has no full stop, as a compiler's do.

use std::fmt;

use itertools::Itertools;

use super::steps::{Quoting, rejection};
use super::words::{listed, number};
use crate::scop::codegen::Unbounded;
use crate::session::{Failure, Origin, Refusal};
use crate::source::Diagnostic;

/// Returns the failure as a message about a place in one of the document's texts, if it is about one.
pub(crate) fn located(failure: &Failure) -> Option<(Origin, Diagnostic)> {
    match failure {
        Failure::Syntax(origin, diagnostic) => Some((*origin, diagnostic.clone())),
        Failure::Step(span, _) => Some((Origin::Steps, Diagnostic::error(*span, failure.to_string()))),
        Failure::Refused(Refusal::NotReplaceable(obstacle)) => {
            Some((Origin::Text, Diagnostic::error(obstacle.span, failure.to_string())))
        }
        _ => None,
    }
}

/// Returns the failure as a sentence that stands alone, with a capital letter and a full stop.
pub(crate) fn sentence(failure: &Failure) -> String {
    let text = failure.to_string();
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_ascii_uppercase())
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Syntax(_, diagnostic) => out.write_str(&diagnostic.message),
            Failure::Step(_, why) => out.write_str(&rejection(why, Quoting::Backticks)),
            Failure::Refused(why) => out.write_str(&refusal(why)),
            Failure::Unknown => out.write_str("unknown: no exact answer was found within the work budget"),
            Failure::Internal(fault) => out.write_str(fault),
        }
    }
}

fn refusal(refusal: &Refusal) -> String {
    match refusal {
        Refusal::NoProgram => "the text holds no polyhedral program".into(),
        Refusal::NoSuchRegion { region, regions } => {
            format!("there is no region {region}: the text has {regions}, numbered from 0")
        }
        Refusal::OutsideContext { condition, values } => {
            let values = values.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
            format!("the context needs {}, so it does not allow {values}", condition.text)
        }
        Refusal::NoSchedule => "this input has no schedule".into(),
        Refusal::NoOrder => "the input has no schedule, so its instances have no order".into(),
        Refusal::NoLoops => "the input has no loops".into(),
        Refusal::NoStatements => "the input has no statements".into(),
        Refusal::AccessesPartial => {
            "no dependences can be given: this excerpt does not say which accesses read and which write".into()
        }
        Refusal::AccessesAbsent => "no dependences can be given: this input says nothing about memory".into(),
        Refusal::CacheNeedsAccesses => "the input does not give all accesses, so no cache can be simulated".into(),
        Refusal::NoSuchBlock { name, blocks } => {
            format!("there is no reachable block {name}; the blocks are {}", super::words::listed(blocks))
        }
        Refusal::CountDependsOnData(name) => format!("data decide how often {name} runs"),
        Refusal::UnpairedRegions => "the programs have different numbers of regions, so theirs cannot be paired".into(),
        Refusal::EndlessRun => "the run has infinitely many ticks".into(),
        Refusal::RunTooLong => "the run has more than 2⁵³ ticks".into(),
        Refusal::BookkeepingLoop => "this loop is only bookkeeping".into(),
        Refusal::Search(why) => rejection(why, Quoting::Backticks),
        Refusal::NoCode(Unbounded::Loop(name)) => {
            format!("there is no C for this schedule: loop {name} has no first iteration")
        }
        Refusal::NoCode(Unbounded::Array(name)) => {
            format!("there is no C for this schedule: no size is large enough for `{name}`")
        }
        Refusal::NoCode(Unbounded::Exit(name)) => {
            format!("there is no C for this schedule: only data end loop {name}, and it leaves no place to test them")
        }
        Refusal::NoFile => {
            "only C, C++, Python and Fortran can be rewritten; `loops` gives the code for this input".into()
        }
        Refusal::NotReplaceable(obstacle) => format!("the file cannot be rewritten: {}", obstacle.message),
        Refusal::InfiniteSet => presburger::Error::Unbounded.to_string(),
        Refusal::Overflow => presburger::Error::Overflow.to_string(),
        Refusal::MissingParameter(name) => presburger::Error::MissingParameter(name.as_str().into()).to_string(),
        Refusal::StatementNeeded { candidates } => format!("name one of the statements: {}", listed(candidates)),
        Refusal::NoSuchStatement { name, candidates } => {
            format!("no statement is called {name}; try {}", listed(candidates))
        }
        Refusal::NoSuchAxis { name, iterators } => {
            format!("`{name}` is no axis: the statement's iterators are ({})", iterators.join(", "))
        }
        Refusal::RepeatedAxis => "an axis is named twice".into(),
        Refusal::TooManyPoints { points, limit } => {
            format!("the projection has {} points; at most {} are listed", number(*points), number(*limit as f64))
        }
        Refusal::NoSuchDimension { name, dimensions } => {
            format!("there is no dimension {name}; there are: {}", dimensions.join(", "))
        }
        Refusal::UnusableAxes => "the axes must be one to three different dimensions".into(),
        Refusal::NoSuchArray(name) => format!("there is no array {name}"),
        Refusal::NoSuchDependence { text, listed } => {
            format!("no dependence contains `{text}`; there are: {}", listed.join("; "))
        }
        Refusal::InstanceNotShown => "the selected instance is not in the picture".into(),
        Refusal::NoSuchProcedure { name, procedures } => {
            format!("there is no procedure `{name}`; the input has {}", first_procedures(procedures))
        }
        Refusal::NoSuchPass { passes: 0, .. } => {
            "there are no passes; they come from a log such as `-print-after-all` writes".into()
        }
        Refusal::NoSuchPass { pass, passes } => format!("there is no pass {pass}; the last is {}", passes - 1),
        Refusal::UnknownInstructions { procedure } => {
            format!(
                "{procedure} has no data flow, which needs C, three-address code, Bril, LLVM IR, GIMPLE or Infer's graphs"
            )
        }
        Refusal::UnknownInstruction { block, line } => {
            format!("there is no data flow, because `{line}` in {block} is no three-address instruction or condition")
        }
        Refusal::NoDeclarations { procedure } => {
            format!(
                "a graph does not tell the locals of {procedure} from globals; give the text dump, or one in SSA form"
            )
        }
        Refusal::NoSuchVariable(name) => format!("the data-flow analysis follows no variable {name}"),
        Refusal::NoSets => "only a data-flow analysis has a table".into(),
        Refusal::TooTangled(name) => format!("{name} has too many edges through too many nested loops to be drawn"),
        Refusal::NoBlocks => "the graph has no blocks".into(),
        Refusal::BlockGone => "this block is gone".into(),
        Refusal::AccessGone => "this reference is gone".into(),
        Refusal::NotAPicture => "the source is not a picture".into(),
        Refusal::NotAnimated => "only the domain view and the memory view can be animated".into(),
        Refusal::AnimationTooLarge { limit_in_megabytes } => {
            format!("the animation would be larger than {limit_in_megabytes} MB; try smaller parameters")
        }
    }
}

fn first_procedures(names: &[String]) -> String {
    const MOST_LISTED: usize = 12;
    match names.len() {
        0 => "none".into(),
        1..=MOST_LISTED => names.join(", "),
        _ => format!("{}, …", names[..MOST_LISTED].join(", ")),
    }
}

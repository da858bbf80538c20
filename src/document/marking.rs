//! The queries of an exercise. They join the marking in `analysis` with the views that show its counterexamples.

use serde::{Deserialize, Serialize};

use super::exercise::Evidence;
use super::state::Document;
use crate::analysis::cache::CacheSettings;
use crate::analysis::domain_notes::PairRole;
use crate::analysis::equivalence::{self, Comparison};
use crate::analysis::exercise::{
    Mistake, Outcome, Path, Task, Unreadable, check_rewrite, mark, solution, subject, suitable_tasks,
};
use crate::analysis::legality::LegalityVerdict;
use crate::analysis::passes::Version;
use crate::analysis::scaling::at_picture_size;
use crate::analysis::schedule::flat_schedule;
use crate::explain;
use crate::explain::badge::{Badge, Tone};
use crate::scene::target::Target;
use crate::scop::deps::{Instance, Pair};
use crate::scop::symbolic::Element;
use crate::session::{Lane, Query, Result, Session};
use crate::source::Diagnostic;
use crate::views::domain::compute::settings_that_show;
use crate::views::domain::settings::DomainSettings;

/// The view settings that say what a task is about.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setting {
    version: Version,
    cache: CacheSettings,
}

impl From<&Document> for Setting {
    fn from(document: &Document) -> Setting {
        Setting { version: document.version(), cache: document.view.cache }
    }
}

/// Asks for the question in words. It fails if the task does not fit the program.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose(pub Task, pub Setting);

impl Query for Pose {
    type Answer = String;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<String> {
        let Pose(task, Setting { version, cache }) = self;
        Ok(explain::exercise::question(task, &subject(session, task, version, *cache)?))
    }
}

/// Asks for the tasks that a lecturer could set, each with its question.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SuitableTasks(pub Setting);

impl Query for SuitableTasks {
    type Answer = Vec<(Task, String)>;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Vec<(Task, String)>> {
        let posed = |task: Task| Some((task.clone(), Pose(task, self.0.clone()).answer(session).ok()?));
        Ok(suitable_tasks(session, &self.0.version, self.0.cache).into_iter().filter_map(posed).collect())
    }
}

/// Asks for the mark of an answer or, without one, for the solution.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct MarkAnswer {
    pub task: Task,
    pub setting: Setting,
    pub answer: Option<String>,
    pub domain: DomainSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Grade {
    Right,
    Wrong,
    /// The answer could not be read or judged, so it is no attempt.
    Unmarked,
    GivenUp,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marked {
    pub grade: Grade,
    pub feedback: String,
    pub evidence: Option<Evidence>,
    /// Other settings of the domain view, if the present ones would hide the evidence.
    pub domain: Option<DomainSettings>,
    /// Other parameter values, if the evidence exists only at those.
    pub values: Vec<(String, i64)>,
}

impl Query for MarkAnswer {
    type Answer = Marked;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Marked> {
        let MarkAnswer { task, setting: Setting { version, cache }, answer, domain } = self;
        let mut marked =
            Marked { grade: Grade::GivenUp, feedback: String::new(), evidence: None, domain: None, values: Vec::new() };
        let Some(answer) = answer else {
            return Ok(Marked {
                feedback: explain::exercise::solution(task, solution(session, task, version)?.as_deref()),
                ..marked
            });
        };
        let outcome = mark(session, task, version, *cache, answer)?;
        (marked.grade, marked.feedback) = (grade(&outcome), explain::exercise::feedback(&outcome, answer));
        let Outcome::Wrong(mistake) = &outcome else { return Ok(marked) };
        marked.evidence = match (evidence(session, mistake), task) {
            // The pictures are of the original, which has the rewritten program's elements but not its instances.
            (Some(Evidence::Pair(_, pair)), Task::Rewrite(_)) => {
                Some(Evidence::Selection(Target::Element { array: pair.array, index: pair.index }))
            }
            (Some(Evidence::Misses | Evidence::Selection(Target::Node { .. })), Task::Rewrite(_)) => None,
            (evidence, _) => evidence,
        };
        marked.values = if task.depends_on_size() { Vec::new() } else { values_of(mistake) };
        if let Some(Evidence::Pair(_, pair)) = &marked.evidence {
            marked.domain = at_picture_size(session, |session| settings_that_show(session, domain, pair));
        }
        Ok(marked)
    }
}

fn grade(outcome: &Outcome) -> Grade {
    match outcome {
        Outcome::Right | Outcome::Equivalent(_) => Grade::Right,
        Outcome::Wrong(mistake) => match **mistake {
            Mistake::Different(Comparison { outcome: equivalence::Outcome::Unknown { .. }, .. }) => Grade::Unmarked,
            _ => Grade::Wrong,
        },
        Outcome::Unreadable(_) => Grade::Unmarked,
    }
}

fn values_of(mistake: &Mistake) -> Vec<(String, i64)> {
    mistake.values().cloned().into_iter().flatten().collect()
}

fn selected_element(Element { array, subscripts }: &Element) -> Target {
    Target::Element { array: array.to_string(), index: subscripts.clone() }
}

fn evidence(session: &Session, mistake: &Mistake) -> Option<Evidence> {
    let drawn = |role, pair: Option<&Pair>| pair.map(|pair| Evidence::Pair(role, Box::new(pair.clone())));
    let along = |path: &Path, marked| Some(Evidence::Path { edges: path.edges.clone(), marked });
    match mistake {
        Mistake::Illegal(LegalityVerdict::Illegal(violation)) => drawn(PairRole::Violated, Some(&violation.pair)),
        Mistake::Illegal(_) => Some(Evidence::Arrows),
        Mistake::Parallelism { pair, .. } => drawn(PairRole::Carried, pair.as_ref()).or(Some(Evidence::Arrows)),
        Mistake::NotTileable { verdict, pair } => drawn(PairRole::Counterexample, pair.as_ref()).or_else(|| {
            let schedule = flat_schedule(session).ok()?;
            schedule
                .loops
                .values()
                .find(|it| Some(&it.name) == verdict.nest.last())
                .map(|it| Evidence::Selection(it.into()))
        }),
        Mistake::TooManyMisses { .. } => Some(Evidence::Misses),
        Mistake::MissingDistance(pair) => drawn(PairRole::Counterexample, Some(pair)),
        Mistake::VagueDistance { pair, .. } => drawn(PairRole::Counterexample, pair.as_ref()),
        Mistake::ExtraDistance { pair, .. } => drawn(PairRole::Unrelated, pair.as_ref()),
        Mistake::TooFewInstances { beyond: Instance { statement, point }, .. }
        | Mistake::TooManyInstances { last: Some(Instance { statement, point }), .. } => {
            Some(Evidence::Selection(Target::Instance { statement: statement.clone(), point: point.clone() }))
        }
        Mistake::MissingDominator { dominator: (block, _), path } => along(path, vec![*block]),
        Mistake::NoDominator { path, .. }
        | Mistake::MissingVariable { path, .. }
        | Mistake::DeadVariable { path, .. } => along(path, path.blocks.iter().map(|(block, _)| *block).collect()),
        Mistake::Different(Comparison { outcome: equivalence::Outcome::Different(difference), .. }) => {
            Some(Evidence::Selection(selected_element(&difference.element)))
        }
        Mistake::OtherOrder(order) => {
            order.elements.iter().flatten().next().map(|it| Evidence::Selection(selected_element(it)))
        }
        Mistake::Different(_) | Mistake::TooManyInstances { .. } => None,
    }
}

/// Asks how the text in the second editor compares with the program.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct CheckRewrite(pub String);

#[derive(Serialize, Deserialize)]
pub(crate) struct RewriteReport {
    pub verdict: Badge,
    pub error: Option<Diagnostic>,
    /// The first element that differs, and the parameter values at which it does.
    pub element: Option<Target>,
    pub values: Vec<(String, i64)>,
}

impl Query for CheckRewrite {
    type Answer = RewriteReport;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<RewriteReport> {
        let outcome = check_rewrite(session, &self.0)?;
        let (text, tone) = match (&outcome, grade(&outcome)) {
            (Outcome::Equivalent(it), _) if matches!(it.outcome, equivalence::Outcome::Same) => ("yes", Tone::Good),
            (Outcome::Equivalent(_), _) => ("yes, up to rounding", Tone::Caution),
            (Outcome::Unreadable(Unreadable::Unchanged), _) => ("unchanged", Tone::Plain),
            (Outcome::Unreadable(_), _) => ("error", Tone::Bad),
            (_, Grade::Wrong) => ("no", Tone::Bad),
            _ => ("unknown", Tone::Plain),
        };
        let verdict = Badge { text: text.into(), tone, reason: explain::exercise::feedback(&outcome, &self.0) };
        let mut report = RewriteReport { verdict, error: None, element: None, values: Vec::new() };
        match outcome {
            Outcome::Unreadable(Unreadable::Program(error)) => report.error = Some(error),
            Outcome::Wrong(mistake) if let Some(Evidence::Selection(element)) = evidence(session, &mistake) => {
                (report.element, report.values) = (Some(element), values_of(&mistake));
            }
            _ => {}
        }
        Ok(report)
    }
}

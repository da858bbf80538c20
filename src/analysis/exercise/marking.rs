//! Poses a task, marks an answer to it, and gives its solution.

use itertools::Itertools;

use super::outcome::Outcome;
use super::task::{Aim, Goal, Task, VERDICTS};
use super::{goals, graphs, loops, rewrites};
use crate::analysis::cache::{CacheModel, CacheSettings, at_cache_size, cache_model};
use crate::analysis::dataflow::code;
use crate::analysis::parameters::sliders;
use crate::analysis::passes::{Version, drawn_version};
use crate::analysis::procedures::analyse;
use crate::analysis::schedule::{flat_schedule, is_transformed, scheduled_scop};
use crate::cfg::text::short_name;
use crate::scop::deps::DependenceKind;
use crate::scop::{AccessKnowledge, steps};
use crate::session::{Result, Session};

/// What a question has to state besides its task.
#[derive(Default)]
pub(crate) struct Subject {
    /// The statement or the block in question.
    pub name: String,
    pub values: Vec<(String, i64)>,
    pub cache: Option<CacheModel>,
}

/// Fails if the task does not fit the program.
pub(crate) fn subject(session: &Session, task: &Task, version: &Version, cache: CacheSettings) -> Result<Subject> {
    let values = |session: &Session| -> Result<_> {
        Ok(Vec::from_iter(sliders(session)?.into_iter().map(|it| (it.name, it.value))))
    };
    Ok(match task {
        Task::Reach(Goal::Misses(_)) | Task::Rewrite(Aim::Goal(Goal::Misses(_))) => {
            // The question must stay while the student's steps are half typed.
            let stated = |session: &Session| -> Result<_> {
                let (moved, model) =
                    at_cache_size(session, cache, |it, moved| (moved.to_vec(), cache_model(it, cache)));
                let values = moved.into_iter().chain(values(session)?).unique_by(|(name, _)| name.clone()).collect();
                Ok(Subject { name: String::new(), values, cache: Some(model?) })
            };
            session.with_program(session.text().clone(), "", stated)?
        }
        Task::Instances(name) => {
            let (scop, mut values) = (scheduled_scop(session)?, values(session)?);
            values.retain(|(name, _)| scop.parameters.contains(name));
            Subject { name: loops::instances(session, name.as_deref())?.0, values, cache: None }
        }
        Task::Dominators(name) | Task::Live { block: name, .. } => {
            let cfg = drawn_version(session, version)?;
            Subject {
                name: short_name(&cfg.blocks[graphs::reachable_block(session, &cfg, name)?]),
                ..Subject::default()
            }
        }
        Task::Verdict(address) => loops::named_loop(session, address).map(|_| Subject::default())?,
        Task::Rewrite(Aim::Steps(script)) => {
            session.with_program(session.text().clone(), script, scheduled_scop).map(|_| Subject::default())?
        }
        Task::Reach(_) | Task::Distances(_) | Task::Rewrite(_) => {
            session.with_program(session.text().clone(), "", flat_schedule).map(|_| Subject::default())?
        }
    })
}

/// The `answer` is a prediction or a rewritten program. A goal is judged by the session's script instead.
pub(crate) fn mark(
    session: &Session,
    task: &Task,
    version: &Version,
    cache: CacheSettings,
    answer: &str,
) -> Result<Outcome> {
    match task {
        Task::Reach(goal) => goals::mark(session, *goal, cache),
        Task::Verdict(address) => loops::mark_verdict(session, address, answer),
        Task::Distances(kind) => loops::mark_distances(session, *kind, answer),
        Task::Instances(name) => loops::mark_instances(session, name.as_deref(), answer),
        Task::Dominators(name) => {
            let cfg = drawn_version(session, version)?;
            graphs::mark_dominators(session, &cfg, graphs::reachable_block(session, &cfg, name)?, answer)
        }
        Task::Live { block, is_at_end } => {
            let cfg = drawn_version(session, version)?;
            graphs::mark_live(session, &cfg, graphs::reachable_block(session, &cfg, block)?, *is_at_end, answer)
        }
        Task::Rewrite(aim) => rewrites::mark(session, aim, answer, cache),
    }
}

/// Returns the right prediction, as a student would type it. Other tasks have many solutions, and none is given.
pub(crate) fn solution(session: &Session, task: &Task, version: &Version) -> Result<Option<String>> {
    let parts = match task {
        Task::Reach(_) | Task::Rewrite(_) => return Ok(None),
        Task::Verdict(address) => {
            let actual = loops::verdict_on(session, address)?.parallelism;
            VERDICTS.iter().filter(|(verdict, _)| *verdict == actual).map(|(_, word)| word.to_string()).collect()
        }
        Task::Distances(kind) => loops::distances(session, *kind)?.iter().map(ToString::to_string).collect(),
        Task::Instances(name) => vec![loops::count(&loops::instances(session, name.as_deref())?.1)?.to_string()],
        Task::Dominators(name) => {
            let cfg = drawn_version(session, version)?;
            let block = graphs::reachable_block(session, &cfg, name)?;
            graphs::dominators(session, &cfg, block)?
                .into_iter()
                .chain([block])
                .map(|it| short_name(&cfg.blocks[it]))
                .collect()
        }
        Task::Live { block, is_at_end } => {
            let cfg = drawn_version(session, version)?;
            graphs::live_names(session, &cfg, graphs::reachable_block(session, &cfg, block)?, *is_at_end)?
        }
    };
    Ok(Some(if parts.is_empty() { "none".into() } else { parts.join(", ") }))
}

/// Lists tasks that can be set on the program. Its steps count as the lecturer's solution, so the goals are those that
/// the steps reach and the program as written does not.
pub(crate) fn suitable_tasks(session: &Session, version: &Version, cache: CacheSettings) -> Vec<Task> {
    const MOST_OF_A_KIND: usize = 24;
    let mut tasks = Vec::new();
    if let (Ok(scop), Ok(schedule)) = (scheduled_scop(session), flat_schedule(session)) {
        if scop.accesses == AccessKnowledge::Complete {
            let reaches = |session: &Session, goal| matches!(goals::mark(session, goal, cache), Ok(Outcome::Right));
            let goals = is_transformed(session).then(|| {
                let misses = goals::misses(session, cache).map(|all| all.iter().map(|it| it.1).sum::<u64>());
                [Goal::ParallelOuter, Goal::ParallelInner, Goal::Tileable]
                    .into_iter()
                    .chain(misses.map(|it| Goal::Misses(it + 1)))
            });
            let is_new = |&goal: &Goal| {
                reaches(session, goal) && !session.with_program(session.text().clone(), "", |it| reaches(it, goal))
            };
            let goals = goals.into_iter().flatten().filter(is_new).collect_vec();
            tasks.extend(goals.iter().copied().map(Task::Reach));
            let loops = schedule.loops.keys().filter(|&&id| schedule.inside(id).next().is_some());
            tasks.extend(
                loops.take(MOST_OF_A_KIND).map(|&id| Task::Verdict(steps::address(&scop, &schedule, id).to_string())),
            );
            tasks.push(Task::Distances(DependenceKind::Flow));
            if scop.frame.is_some() {
                let script = steps::parse(session.script()).0.iter().map(|(step, _)| step).join("; ");
                let aims = goals.into_iter().map(Aim::Goal).chain([if script.is_empty() {
                    Aim::Any
                } else {
                    Aim::Steps(script)
                }]);
                tasks.extend(aims.map(Task::Rewrite));
            }
        }
        let counted = scop.statements.iter().filter(|it| !it.is_bookkeeping() && it.may_run.is_none());
        tasks.extend(counted.take(MOST_OF_A_KIND).map(|statement| Task::Instances(Some(statement.name.clone()))));
    }
    if let Ok((analysis, cfg)) = drawn_version(session, version).and_then(|cfg| Ok((analyse(session, &cfg)?, cfg))) {
        let blocks = cfg.blocks.indices().filter(|&block| block != cfg.entry && analysis.is_reachable(block));
        let names = blocks.take(MOST_OF_A_KIND).map(|block| short_name(&cfg.blocks[block])).collect_vec();
        tasks.extend(names.iter().cloned().map(Task::Dominators));
        tasks.extend(
            names
                .into_iter()
                .filter(|_| code(session, &cfg).is_ok())
                .map(|block| Task::Live { block, is_at_end: false }),
        );
    }
    tasks
}

//! The queries that a worker answers, found by name, and the bytes in which questions and replies travel.

#[cfg(test)]
mod tests;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::analysis::scaling::at_picture_size;
use crate::document::attributes::CheckAttributes;
use crate::document::follow::Follow;
use crate::document::marking;
use crate::export::file::Export;
use crate::session::{Failure, Query, Reply, Result, Session};
use crate::views::{cache, cfg, code, dependences, domain, memory, playback, schedule, source};

/// A query that workers can find. The page can ask no other, so one that is missing below does not compile.
pub(crate) trait Registered: Query {
    const NAME: &'static str;
}

type Handler = fn(&Session, &[u8]) -> Vec<u8>;

macro_rules! register {
    ($($handle:ident: $($query:ty),*;)*) => {
        $($(impl Registered for $query {
            const NAME: &'static str = stringify!($query);
        })*)*

        const QUERIES: &[(&str, Handler)] = &[$($((<$query>::NAME, $handle::<$query>),)*)*];
    };
}

register! {
    handle_at_picture_size:
        domain::compute::ArrowsAt,
        domain::compute::Inspect,
        domain::compute::Points,
        domain::compute::Relations,
        memory::compute::CachedMemory,
        memory::compute::Memory,
        playback::compute::Playhead;
    handle:
        cache::compute::CacheMisses,
        cfg::compute::BlockFacts,
        cfg::compute::CfgOutline,
        cfg::compute::ControlFlow,
        cfg::compute::FindBlocks,
        cfg::table::SetTable,
        cfg::timeline::PassEffects,
        cfg::variable::VariableFacts,
        code::compute::GeneratedCode,
        dependences::compute::StatementGraph,
        dependences::queries::Accesses,
        dependences::queries::Why,
        domain::compute::ListDependences,
        schedule::compute::ScheduleOutline,
        schedule::optimiser::Optimise,
        schedule::optimiser::Reasoning,
        schedule::queries::CheckScript,
        schedule::queries::Drops,
        schedule::queries::LoopVerdicts,
        schedule::queries::Matrices,
        schedule::queries::Moves,
        schedule::queries::Suggest,
        schedule::totals::Totals,
        source::linking::Marks,
        source::linking::TargetAt,
        source::overview::Check,
        source::overview::SizeChangesDependences,
        source::overview::Sliders,
        source::overview::Survey,
        marking::CheckRewrite,
        marking::MarkAnswer,
        marking::Pose,
        marking::SuitableTasks,
        CheckAttributes,
        Export,
        Follow;
}

/// Returns the encoded [`Reply`] to the encoded `question` of the query called `name`.
pub(crate) fn serve(session: &Session, name: &str, question: &[u8]) -> Vec<u8> {
    match QUERIES.iter().find(|(known, _)| *known == name) {
        Some((_, handle)) => handle(session, question),
        // A failure is encoded alike whatever the type of the answer.
        None => encode(&Reply::<()>::lost(Failure::Internal(format!("there is no query called {name}")))),
    }
}

fn handle<Q: Query>(session: &Session, question: &[u8]) -> Vec<u8> {
    encode(&decode::<Q>(question).map_or_else(Reply::lost, |query| query.reply(session)))
}

/// Answers a query about single instances, for which large constants are scaled down.
fn handle_at_picture_size<Q: Query>(session: &Session, question: &[u8]) -> Vec<u8> {
    encode(&decode::<Q>(question).map_or_else(Reply::lost, |query| {
        let (outcome, reads) = session.recording(|| at_picture_size(session, |session| query.answer(session)));
        Reply { reads, outcome }
    }))
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("questions and answers use only what postcard can encode")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes)
        .map_err(|error| Failure::Internal(format!("a message between the page and its worker was garbled: {error}")))
}

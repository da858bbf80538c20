//! The queries that a worker answers, found by name.

use super::{Failure, Query, Result, Session};

/// Every query that the page asks, one a line.
#[rustfmt::skip]
const QUERIES: &[Entry] = &[
    entry::<super::cache::CacheMisses>(),
    entry::<super::domain::ArrowsAt>(),
    entry::<super::domain::Inspect>(),
    entry::<super::domain::ListDependences>(),
    entry::<super::domain::Points>(),
    entry::<super::domain::Relations>(),
    entry::<super::cfg::BlockFacts>(),
    entry::<super::cfg::ControlFlow>(),
    entry::<super::cfg::Find>(),
    entry::<super::cfg::Outline>(),
    entry::<super::export::Export>(),
    entry::<super::linking::Marks>(),
    entry::<super::linking::TargetAt>(),
    entry::<super::loops::GeneratedCode>(),
    entry::<super::memory::CachedMemory>(),
    entry::<super::memory::Memory>(),
    entry::<super::overview::Check>(),
    entry::<super::overview::Sliders>(),
    entry::<super::overview::Survey>(),
    entry::<super::playback::Playhead>(),
    entry::<super::schedule::legality::StepVerdicts>(),
    entry::<super::schedule::moves::Moves>(),
    entry::<super::schedule::moves::Suggest>(),
    entry::<super::schedule::outline::OutlineQuery>(),
    entry::<super::schedule::verdicts::Verdicts>(),
];

struct Entry {
    name: fn() -> &'static str,
    answer: fn(&mut Session, &[u8]) -> Result<Vec<u8>>,
}

const fn entry<Q: Query>() -> Entry {
    Entry {
        name: name_of::<Q>,
        answer: |session, question| encode(&Ok::<_, Failure>(decode::<Q>(question)?.answer(session)?)),
    }
}

/// Page and workers are one compiled module, so the compiler's own names agree.
pub(crate) fn name_of<Q: Query>() -> &'static str {
    std::any::type_name::<Q>()
}

/// The encoded `Result` for the encoded `question` of the query called `name`.
pub(crate) fn serve(session: &mut Session, name: &str, question: &[u8]) -> Vec<u8> {
    let entry = QUERIES.iter().find(|entry| (entry.name)() == name);
    let entry = entry.ok_or_else(|| Failure::refused(format!("the query {name} is not registered")));
    let answer = entry.and_then(|entry| (entry.answer)(session, question));
    // A failure is encoded alike whatever the type of the answer.
    answer.or_else(|failure| encode(&Err::<(), _>(failure))).unwrap_or_default()
}

pub(crate) fn encode<T: serde::Serialize>(value: &T) -> Result<Vec<u8>> {
    postcard::to_allocvec(value).map_err(garbled)
}

pub(crate) fn decode<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(garbled)
}

fn garbled(error: postcard::Error) -> Failure {
    Failure::refused(format!("a message between the page and its worker was garbled: {error}"))
}

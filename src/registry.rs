//! The queries that a worker answers, found by name.

use crate::session::{Failure, Query, Result, Session};

/// Every query that the page asks, one a line.
#[rustfmt::skip]
const QUERIES: &[Entry] = &[
    entry::<crate::views::cache::compute::CacheMisses>(),
    entry::<crate::views::domain::compute::ArrowsAt>(),
    entry::<crate::views::domain::compute::Inspect>(),
    entry::<crate::views::domain::compute::ListDependences>(),
    entry::<crate::views::domain::compute::Points>(),
    entry::<crate::views::domain::compute::Relations>(),
    entry::<crate::views::cfg::compute::BlockFacts>(),
    entry::<crate::views::cfg::compute::ControlFlow>(),
    entry::<crate::views::cfg::compute::Find>(),
    entry::<crate::views::cfg::compute::Outline>(),
    entry::<crate::export::file::Export>(),
    entry::<crate::views::source::linking::Marks>(),
    entry::<crate::views::source::linking::TargetAt>(),
    entry::<crate::views::code::compute::GeneratedCode>(),
    entry::<crate::views::memory::compute::CachedMemory>(),
    entry::<crate::views::memory::compute::Memory>(),
    entry::<crate::views::source::overview::Check>(),
    entry::<crate::views::source::overview::Sliders>(),
    entry::<crate::views::source::overview::Survey>(),
    entry::<crate::analysis::playback::Playhead>(),
    entry::<crate::analysis::schedule::legality::StepVerdicts>(),
    entry::<crate::analysis::schedule::moves::Moves>(),
    entry::<crate::analysis::schedule::moves::Suggest>(),
    entry::<crate::views::schedule::outline::OutlineQuery>(),
    entry::<crate::analysis::schedule::verdicts::Verdicts>(),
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

//! The verdicts on loops and nests, and the ranges of loops, in words.

use itertools::Itertools;

use super::assumptions::qualified;
use super::badge::{Badge, Tone};
use super::pairs::need;
use super::questions::book_word;
use super::words::listed_in_full;
use crate::analysis::assumptions::Assumptions;
use crate::analysis::parallelism::{
    CarriedDependence, LoopVerdict, TilingObstacle, TilingVerdict, VectorLength, VectorVerdict,
};
use crate::analysis::ranges::{Extent, Guard, LoopRange, ValueGroup};
use crate::scop::deps::Pair;

/// A longer condition would crowd the statement out of its row.
const LONGEST_CONDITION: usize = 64;

/// Returns the badges for a loop's row in the outline. That a nest cannot be tiled is left to [`all_badges`].
pub(crate) fn row_badges(verdict: &LoopVerdict) -> Vec<Badge> {
    let tileable = verdict.tiling.as_ref().filter(|tiling| !tiling.bands.is_empty());
    // A parallel loop can always be vectorised, so its row need not say that.
    let vector = vector(verdict).filter(|badge| verdict.carried.is_some() && badge.tone != Tone::Plain);
    tileable.and_then(tiling).into_iter().chain([parallelism(verdict)]).chain(vector).collect()
}

/// Returns all that there is to say of a loop.
pub(crate) fn all_badges(verdict: &LoopVerdict) -> Vec<Badge> {
    [parallelism(verdict)].into_iter().chain(vector(verdict)).chain(verdict.tiling.as_ref().and_then(tiling)).collect()
}

fn vector(LoopVerdict { name, vector, carried, private, reductions, .. }: &LoopVerdict) -> Option<Badge> {
    let VectorVerdict { limit, assumptions } = vector.as_ref()?;
    let (text, mut reason) = match limit {
        None if carried.is_none() => ("vectorisable".into(), format!("Loop {name} can run as vectors of any length.")),
        None => (
            "vectorisable".into(),
            format!(
                "Loop {name} can run as vectors of any length: running it statement by statement keeps what it carries in order."
            ),
        ),
        Some(VectorLength { length: 1, kind, array, may, is_backward }) => {
            let (text, leads) =
                if *may { ("may not be vectorisable", "may lead") } else { ("not vectorisable", "leads") };
            let to = if *is_backward {
                "a statement of the next iteration that vector code would run first"
            } else {
                "the next iteration"
            };
            let reason = format!(
                "As it stands, loop {name} has no safe vector length: the {} dependence on {array} {leads} to {to}.",
                book_word(*kind)
            );
            return Some(Badge { text: text.into(), tone: Tone::Plain, reason });
        }
        Some(VectorLength { length, kind, array, .. }) => (
            format!("vectorisable up to {length}"),
            format!(
                "Loop {name} can run as vectors of up to {length} iterations: the {} dependence on {array} spans at least that many.",
                book_word(*kind)
            ),
        ),
    };
    reason.extend((!private.is_empty()).then(|| format!(" Each lane needs its own {}.", listed_in_full(private))));
    reason.extend((!reductions.is_empty()).then_some(" That reorders the terms of its reduction."));
    let tone = if private.is_empty() && reductions.is_empty() { Tone::Good } else { Tone::Caution };
    Some(qualified(Badge { text, tone, reason }, assumptions))
}

pub(crate) fn parallelism(verdict: &LoopVerdict) -> Badge {
    let LoopVerdict { name, local, private, last_private, reductions, .. } = verdict;
    if let Some(carried) = &verdict.carried {
        return qualified(sequential(name, carried), &Assumptions { proviso: None, ..verdict.assumptions.clone() });
    }
    if !verdict.undecided.is_empty() {
        let reason = format!(
            "The work budget ran out before it was known whether each iteration of {name} can have its own {}.",
            listed_in_full(&verdict.undecided)
        );
        return Badge { text: "unknown".to_owned(), tone: Tone::Plain, reason };
    }
    let (text, tone, mut reason) = if !reductions.is_empty() {
        let arrays = Vec::from_iter(reductions.iter().map(|reduction| &reduction.array));
        let each = Vec::from_iter(reductions.iter().map(|each| format!("{} (with {})", each.array, each.operator)));
        let once = if private.is_empty() { String::new() } else { format!(", once {}", are_private(private)) };
        let reason = format!(
            "The iterations of {name} only accumulate into {}. They can run in any order{once}, though rounding may \
             then differ.",
            listed_in_full(&each)
        );
        (format!("reduction on {}", listed_in_full(&arrays)), Tone::Caution, reason)
    } else if !private.is_empty() {
        let reason =
            format!("Loop {name} is parallel once {}: no iteration uses another's values.", are_private(private));
        (format!("parallel once {}", are_private(private)), Tone::Caution, reason)
    } else {
        (
            "parallel".to_owned(),
            Tone::Good,
            format!("No iteration of {name} touches an element that another one writes."),
        )
    };
    if !last_private.is_empty() {
        reason += &format!(" What the last one leaves in {} has to be kept.", listed_in_full(last_private));
    }
    if !local.is_empty() {
        reason += &format!(" {} already: each iteration has its own.", are_private(local));
    }
    qualified(Badge { text, tone, reason }, &verdict.assumptions)
}

fn are_private(variables: &[String]) -> String {
    format!("{} {} private", listed_in_full(variables), if variables.len() == 1 { "is" } else { "are" })
}

fn sequential(name: &str, CarriedDependence { kind, array, distance, may, example }: &CarriedDependence) -> Badge {
    let (text, carries) = if *may { ("may be sequential", "may carry") } else { ("sequential", "carries") };
    let (kind, example) = (kind.name(), for_example(example.as_ref()));
    let reason = format!("Loop {name} {carries} a {kind} dependence on {array}, at distance {distance}{example}.");
    Badge { text: text.to_owned(), tone: Tone::Plain, reason }
}

fn for_example(pair: Option<&Pair>) -> String {
    pair.map_or(String::new(), |pair| format!(": {}", need(pair)))
}

/// Returns `None` for a single loop with no others inside, of which there is nothing to say.
pub(crate) fn tiling(TilingVerdict { nest, bands, obstacle, assumptions }: &TilingVerdict) -> Option<Badge> {
    let can_be_tiled = bands.iter().map(|band| format!("Loops {} can be tiled together.", listed_in_full(band)));
    let cannot = obstacle.iter().map(|obstacle| match obstacle {
        TilingObstacle::BackwardDependence { carrier, against, may, example } => format!(
            "Loops {} cannot be tiled together, as a dependence {} backwards along {against}{}.",
            listed_in_full(&Vec::from_iter(carrier.iter().chain([against]))),
            if *may { "may run" } else { "runs" },
            for_example(example.as_deref()),
        ),
        TilingObstacle::ImperfectNest => {
            let innermost = nest.last().map_or("", String::as_str);
            format!("The nest is not perfect below {innermost}, so that cannot be tiled with the loops inside.")
        }
    });
    let (text, tone) = match bands.iter().rev().max_by_key(|band| band.len()) {
        Some(widest) if widest.len() == nest.len() => ("tileable".to_owned(), Tone::Good),
        Some(widest) => (format!("{} tileable", widest.join(", ")), Tone::Good),
        None => ("not tileable".to_owned(), Tone::Plain),
    };
    let badge = Badge { text, tone, reason: can_be_tiled.chain(cannot).join(" ") };
    if bands.is_empty() { obstacle.is_some().then_some(badge) } else { Some(qualified(badge, assumptions)) }
}

/// Returns `0 ≤ j ≤ i` for a loop over an iterator, and otherwise what the loop called `name` runs over.
pub(crate) fn range(name: &str, LoopRange { extent: Extent { bounds, values }, is_descending }: &LoopRange) -> String {
    let extent = match (bounds.as_ref().filter(|bounds| bounds.chars().count() <= LONGEST_CONDITION), &values[..]) {
        (Some(bounds), _) => Some(bounds.clone()),
        (None, [only]) if only.value == name => None,
        (None, _) => Some(format!("over {}", value_groups(values))),
    };
    extent.as_deref().into_iter().chain(is_descending.then_some("downwards")).join(", ")
}

/// Returns `i + 2t`, or for statements that differ `i (S), i + 1 (T)`.
fn value_groups(groups: &[ValueGroup]) -> String {
    const MOST: usize = 3;
    let texts = groups.iter().take(MOST).map(|ValueGroup { value, statements }| match &statements[..] {
        _ if groups.len() == 1 => value.clone(),
        [first, _, _, ..] => format!("{value} ({first}, …)"),
        _ => format!("{value} ({})", statements.join(", ")),
    });
    texts.chain((groups.len() > MOST).then(|| "…".to_owned())).join(", ")
}

/// Returns `if i = j`.
pub(crate) fn guard(Guard(condition): &Guard) -> String {
    if condition.chars().count() <= LONGEST_CONDITION { format!("if {condition}") } else { "in some iterations".into() }
}

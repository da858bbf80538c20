//! The optimiser's reasoning in words.

use itertools::Itertools;

use super::words::{counted, listed, listed_in_full, number};
use crate::scop::locality::{CACHE_BYTES, Stride};
use crate::scop::scheduler::{CutReason, Method};
use crate::scop::steps::optimise::{BodyFacts, EdgeFacts, HyperplaneFacts, NestFacts, Optimised, Reason, TileFacts};

/// One decision, as a page of the reasoning.
pub(crate) struct Explanation {
    pub title: String,
    pub sentences: Vec<String>,
    pub tables: Vec<Table>,
}

pub(crate) struct Table {
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Says in a sentence or two what the steps do.
pub(crate) fn summary(Optimised { steps, reasons, is_cut_short }: &Optimised) -> String {
    let nests = reasons.iter().filter_map(|it| if let Reason::Nest(nest) = it { Some(nest) } else { None });
    let bodies = || nests.clone().flat_map(|nest| &nest.bodies);
    let counts = [
        (nests.clone().filter(|nest| nest.tiles.as_ref().is_some_and(|it| it.is_chosen)).count(), "nest", "tiled"),
        (bodies().map(|body| body.jams.len()).sum(), "loop", "unrolled and jammed"),
        (bodies().filter(|body| body.is_vector).count(), "loop", "in vectors"),
    ];
    let done = counts.iter().filter(|it| it.0 > 0).map(|(count, noun, how)| format!("{} {how}", counted(*count, noun)));
    let rest =
        if *is_cut_short { " Some nests are only scheduled, as a script has no room for more steps." } else { "" };
    match done.collect_vec() {
        _ if steps.is_empty() => "No better schedule was found.".to_owned(),
        done if done.is_empty() => format!("Optimised: the loops have a new order.{rest}"),
        done => format!("Optimised: {}.{rest}", listed_in_full(&done)),
    }
}

pub(crate) fn small_tiles(tilings: &[(Vec<i64>, i64)]) -> String {
    let drawn = tilings.iter().map(|(_, drawn)| drawn.to_string()).unique().join(" or ");
    let sizes = tilings.iter().map(|(sizes, _)| sizes.iter().join(" × ")).unique().collect_vec();
    format!("Tiles are drawn {drawn} wide; those of the code are {}.", listed(&sizes))
}

pub(crate) fn explanation(reason: &Reason) -> Explanation {
    let (title, sentences, tables) = match reason {
        Reason::Hyperplane(facts) => {
            let rows = facts.rows.iter().chunk_by(|(_, function)| function);
            let rows = rows
                .into_iter()
                .map(|(function, group)| format!("{function} for {}", listed(&group.map(|it| &it.0).collect_vec())));
            (format!("Hyperplane {}", rows.collect_vec().join("; ")), hyperplane(facts), Vec::new())
        }
        Reason::Cut { parts, reasons, satisfied } => {
            let between = parts.iter().tuple_windows().zip(reasons).filter(|(_, why)| **why != CutReason::NoLoopsLeft);
            let why = between.map(|((a, b), why)| format!("{} | {}: {}.", listed(a), listed(b), cut_reason(*why)));
            let opening = "No cycle of dependences joins these parts, so they can run one after another.".to_owned();
            let sentences = [opening].into_iter().chain(why).chain(dependences("That satisfies", satisfied));
            (format!("Cut into {}", counted(parts.len(), "part")), sentences.collect(), Vec::new())
        }
        Reason::AsWritten(statements) => {
            let why = "Either data end one of these loops, or no hyperplane with small coefficients is valid here.";
            (format!("The source's order for {}", listed(statements)), vec![why.to_owned()], Vec::new())
        }
        Reason::NotSkewed(facts) => {
            let opening = format!("Skewing would make {} one band.", listed_in_full(&facts.loops));
            let sentences = [opening].into_iter().chain(facts.tiles.iter().flat_map(|tiles| tiling(facts, tiles)));
            (format!("No skew for {}", listed(&facts.statements)), sentences.collect(), Vec::new())
        }
        Reason::Nest(facts) => (format!("Locality of {}", listed(&facts.statements)), nest(facts), tables(facts)),
    };
    Explanation { title, sentences, tables }
}

fn hyperplane(facts: &HyperplaneFacts) -> Vec<String> {
    let role = match (facts.method, facts.position) {
        (Method::Pluto, 0) => "It starts a band: no dependence runs backwards along it.".to_owned(),
        (Method::Pluto, before) => format!("It is loop {} of the band, whose loops can be tiled together.", before + 1),
        (Method::Feautrier, _) => {
            "No valid hyperplane is new, so this one satisfies as many dependences as any can.".to_owned()
        }
        (Method::Diamond, _) => {
            "It leans the other way than the band's second loop, and makes the tiles diamonds.".to_owned()
        }
    };
    let reach = match facts.longest {
        Some(0) => "Every distance along it is 0, so its loop is parallel.".to_owned(),
        Some(longest) => format!("Distances along it are at most {longest}."),
        None => "Distances along it grow with the parameters.".to_owned(),
    };
    let lists =
        [("It satisfies", &facts.satisfied), ("It satisfies some pairs of", &facts.partly), ("It leaves", &facts.left)];
    let is_done = facts.partly.is_empty() && facts.left.is_empty();
    let lists = lists.into_iter().filter_map(|(opening, edges)| dependences(opening, edges));
    [role, reach].into_iter().chain(lists).chain(is_done.then(|| "No dependence is left.".to_owned())).collect()
}

fn dependences(opening: &str, edges: &[EdgeFacts]) -> Option<String> {
    let each = edges.iter().map(|EdgeFacts { source, sink, array }| format!("{source} → {sink} on {array}"));
    (!edges.is_empty()).then(|| format!("{opening} {}.", listed(&each.collect_vec())))
}

fn cut_reason(reason: CutReason) -> &'static str {
    match reason {
        CutReason::NoLoopsLeft => "neither needs another loop",
        CutReason::Asked => "fusion is off",
        CutReason::DifferentDepths => "they need different numbers of loops",
        CutReason::NoSharedArray => "they walk through no array in the same way, so fusion would save no loads",
        CutReason::NoCommonHyperplane => "no loop around both is valid",
        CutReason::ShallowerBand => "fused, fewer of their loops could be tiled",
        CutReason::LostParallelism => "fused, their outer loop would not be parallel",
        CutReason::TooManyStatements => "one loop would hold too many statements",
        CutReason::EndsOnData => "data end one of their loops",
    }
}

fn nest(facts: &NestFacts) -> Vec<String> {
    let body = |BodyFacts { statements, inner, jams, is_vector }: &BodyFacts| {
        let whose = if facts.bodies.len() > 1 { format!(" around {}", listed(statements)) } else { String::new() };
        let jams =
            jams.iter().map(|(level, factor)| format!("{factor} iterations of {}", facts.loops[*level])).collect_vec();
        let jams =
            if jams.is_empty() { String::new() } else { format!(" Its body does {} at once.", listed_in_full(&jams)) };
        format!("{} runs innermost{whose}{}.{jams}", facts.loops[*inner], if *is_vector { ", in vectors" } else { "" })
    };
    let strip = facts.strip.map(|length| {
        format!("{} is parallel, so strips of {length} of its iterations stay outermost for threads.", facts.loops[0])
    });
    let tiles = facts.tiles.iter().flat_map(|tiles| tiling(facts, tiles));
    facts.bodies.iter().map(body).chain(tiles).chain(strip).collect()
}

fn tiling(facts: &NestFacts, tiles: &TileFacts) -> Vec<String> {
    let kib = |bytes: f64| format!("{} KiB", number((bytes / 1024.0).ceil()));
    let (sizes, loops) = (tiles.sizes.iter().join(" × "), facts.loops[tiles.first..][..tiles.sizes.len()].join(", "));
    let verdict =
        if tiles.is_chosen { "So the nest is tiled." } else { "That saves too little, so the nest is not tiled." };
    let wavefront = "No tile loop is parallel, so the tiles run in wavefronts, within which they are.";
    let sentences = [
        format!(
            "A tile of {sizes} in {loops} has a footprint of {} in each iteration of its first loop, against a cache of {}.",
            kib(tiles.footprint),
            kib(CACHE_BYTES)
        ),
        format!(
            "If each parameter is {}, an instance loads {:.2} bytes with tiles, and {:.2} without. {verdict}",
            number(facts.assumed),
            tiles.traffic,
            tiles.untiled_traffic
        ),
    ];
    sentences.into_iter().chain(tiles.is_wavefront.then(|| wavefront.to_owned())).collect()
}

fn tables(facts: &NestFacts) -> Vec<Table> {
    let stride = |stride: &Stride| match stride {
        Stride::Elements(count) => format!("{}", (count * 100.0).round() / 100.0).replace('-', "−"),
        Stride::Rows => "row".to_owned(),
        Stride::Unknown => "?".to_owned(),
    };
    let strides = facts
        .strides
        .iter()
        .map(|(text, strides)| [text.clone()].into_iter().chain(strides.iter().map(stride)).collect());
    let ranking = facts.ranking.iter().filter(|_| facts.loops.len() > 1).map(|(order, cycles)| {
        let order = order.iter().map(|&level| &facts.loops[level]).join(", ");
        vec![order, cycles.map_or("illegal".to_owned(), |cycles| format!("{cycles:.1}"))]
    });
    let tables = [
        Table { head: [vec!["Stride in".to_owned()], facts.loops.clone()].concat(), rows: strides.collect() },
        Table { head: vec!["Loop order".into(), "Cycles".into()], rows: ranking.collect() },
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

//! A session that has been through many edits must answer every query as a new session does.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{QUERIES, Registered, decode, encode, serve};
use crate::analysis::cache::CacheSettings;
use crate::analysis::moves::loop_moves;
use crate::analysis::program::reading;
use crate::analysis::schedule::flat_schedule;
use crate::analysis::tests::programs::Program;
use crate::cfg::dataflow::FlowAnalysis;
use crate::document::Document;
use crate::document::attributes::CheckAttributes;
use crate::document::follow::{Anchors, Follow};
use crate::document::marking;
use crate::export::file::{Export, Language};
use crate::scene::draw::Theme;
use crate::scene::target::{AccessName, Target};
use crate::scop::LoopId;
use crate::scop::steps::{self, Goal};
use crate::session::{Input, Reply, Session};
use crate::views::memory::figure::Shading;
use crate::views::memory::settings::MemorySettings;
use crate::views::{Focus, ViewName, cache, cfg, code, dependences, domain, memory, playback, schedule, source};

const TWO_REGIONS: &str = "void f(int N, double A[N][N]) {
  for (int i = 1; i < N; i++) for (int j = 1; j < N; j++) S1: A[i][j] = A[i - 1][j] + A[i][j - 1];
}
void g(int N, double A[3]) { for (int i = 0; i < N; i++) for (int j = 0; j < i; j++) S1: A[j] += i; }";
const OTHER_TEXTS: [&str; 7] = [
    include_str!("../../www/examples/passes.log"),
    "#define N 100\nfor (i = 1; i < N; i++) S1: A[i] = A[i - 1] + A[i];",
    TWO_REGIONS,
    include_str!("../../www/examples/column-sums.scop"),
    include_str!("../../www/examples/collatz.dot"),
    "[N] -> { S1[i, j] : 0 <= j <= i < N }",
    "for (int i = 0; i <",
];

/// Changes one part of the document. A third of the changes go back to an earlier value, which the cache may hold.
fn edit(document: &mut Document, earlier: &[Document], session: &Session, rng: &mut Rng) {
    let old = rng.choice(earlier).filter(|_| rng.u8(0..3) == 0);
    let schedule = flat_schedule(session).ok();
    let some_loop = schedule.as_ref().and_then(|schedule| rng.choice(schedule.loops.values()));
    match (rng.u8(0..12), old) {
        (0 | 1, Some(old)) => document.text = old.text.clone(),
        (0, None) => document.text = Program::random(rng).text().into(),
        (1, None) => document.text = rng.choice(OTHER_TEXTS).unwrap().into(),
        (2, _) => document.view.region = usize::from(document.view.region == 0 && reading(session).scops.len() > 1),
        (3 | 4, _) => drop(document.parameters.insert("N".into(), rng.i64(2..6))),
        (5, _) if document.schedule.is_empty() && *document.text == *TWO_REGIONS => {
            document.schedule = "{ S1[i, j] -> [j, i] }".into();
        }
        (5, _) => (document.schedule, document.steps) = Default::default(),
        (6 | 7, Some(old)) => document.steps = old.steps.clone(),
        (6 | 7, None) => {
            let menu = some_loop.and_then(|each| loop_moves(session, each.id).ok());
            let fitting =
                Vec::from_iter(menu.into_iter().flat_map(|menu| menu.moves).filter(|each| each.rejection.is_none()));
            document.steps =
                steps::extended(&document.steps, &Vec::from_iter(rng.choice(fitting).map(|each| each.step)));
        }
        (8, _) => {
            let targets = [
                some_loop.map(Target::from),
                Some(Target::Statement { name: "S1".into() }),
                Some(Target::Instance { statement: "S1".into(), point: vec![1; rng.usize(1..=2)] }),
                Some(Target::Element { array: "A".into(), index: vec![1; rng.usize(1..=2)] }),
            ];
            document.selection = rng.choice(targets).flatten();
        }
        (9, _) => {
            let playback = &mut document.view.playback;
            (playback.step, playback.parallel) = (rng.bool().then(|| rng.u64(0..6)), rng.u8(0..4) == 0);
        }
        (10, _) => (document.view.bookkeeping, document.view.schedule.isl) = (rng.bool(), rng.bool()),
        _ => document.view.cache.line = rng.choice([None, Some(16), Some(32)]).flatten(),
    }
}

struct Question {
    name: &'static str,
    bytes: Vec<u8>,
    /// Decodes a reply as the page would.
    decode: fn(&[u8]) -> Reply<()>,
}

fn question<Q: Registered>(query: Q) -> Question {
    let decode = |bytes: &[u8]| {
        let Reply { reads, outcome } = decode::<Reply<Q::Answer>>(bytes).unwrap();
        Reply { reads, outcome: outcome.map(drop) }
    };
    Question { name: Q::NAME, bytes: encode(&query), decode }
}

/// Returns one question of every kind, much as the page would ask them about `document`.
fn questions(document: &Document, before: &Document, rng: &mut Rng) -> Vec<Question> {
    let (view, focus) = (&document.view, document.focus());
    let reading = reading(&Session::new(document));
    let graph = reading.procedures.first();
    let procedure = graph.map_or(String::new(), |graph| graph.name.clone());
    let version = crate::analysis::passes::Version { procedure: Some(procedure), pass: Some(rng.usize(..3)) };
    let block = graph.map_or(String::new(), |graph| graph.blocks[graph.entry].id.clone());
    let target = Target::Mark { layer: 0, at: [1, 1, 0] };
    let pointed = domain::compute::Pointed {
        framing: domain::settings::Framing::new(&view.domain, &focus),
        target,
        bins: [1; 3],
    };
    let playing = Focus {
        playback: Some(crate::analysis::runs::Position { step: rng.u64(0..6), parallel: false }),
        ..focus.clone()
    };
    let settings = Document { text: "".into(), ..document.clone() };
    let exported = rng.choice([ViewName::Domain, ViewName::Schedule, ViewName::Memory, ViewName::Cfg]).unwrap();
    let lens = *rng.choice(cfg::settings::Lens::ALL).unwrap();
    let cache: CacheSettings = view.cache;
    let tasks = ["parallel-outer", "tileable", "misses 9", "verdict j", "distances", "instances S1", "live-in B1"];
    let task = crate::analysis::exercise::Task::parse(rng.choice(tasks).unwrap()).unwrap();
    vec![
        question(cache::compute::CacheMisses { settings: cache, agreed_steps: 0 }),
        question(cfg::compute::BlockFacts { version: version.clone(), id: block }),
        question(cfg::compute::ControlFlow {
            procedure: None,
            settings: cfg::settings::CfgSettings { lens, pass: version.pass, ..view.cfg.clone() },
        }),
        question(cfg::compute::FindBlocks {
            version: version.clone(),
            needle: crate::cfg::text::Needle::Text("i".into()),
        }),
        question(cfg::compute::CfgOutline { version: version.clone(), kind: crate::cfg::OutlineKind::Loops }),
        question(cfg::table::SetTable {
            version: version.clone(),
            analysis: FlowAnalysis::Reaching,
            round: Some(1),
            near: None,
        }),
        question(cfg::timeline::PassEffects { timeline: 0 }),
        question(cfg::variable::VariableFacts { version: version.clone(), name: "i".into(), selected: None }),
        question(code::compute::GeneratedCode),
        question(domain::compute::ArrowsAt { pointed: pointed.clone(), settings: view.domain.arrows.clone() }),
        question(domain::compute::Inspect(pointed)),
        question(domain::compute::ListDependences { kinds: view.domain.arrows.kinds.clone() }),
        question(domain::compute::Points::new(&view.domain, &focus)),
        question(domain::compute::Relations::new(&view.domain, &focus)),
        question(
            memory::compute::CachedMemory::new(&MemorySettings { shading: Shading::Cache }, cache, &playing).unwrap(),
        ),
        question(memory::compute::Memory::new(&view.memory, &focus)),
        question(playback::compute::Playhead::new(&view.playback, &focus)),
        question(schedule::compute::ScheduleOutline::new(&view.schedule, &focus)),
        question(Follow { before: before.into(), anchors: Anchors::of(before) }),
        question(CheckAttributes::new(document, &["axes".into(), "parameters".into()])),
        question(dependences::compute::StatementGraph(view.dependences.clone())),
        question(dependences::queries::Accesses),
        question(dependences::queries::Why([0, 2].map(|position| AccessName { statement: "S1".into(), position }))),
        question(schedule::queries::Matrices),
        question(schedule::totals::Totals),
        question(source::overview::SizeChangesDependences),
        question(schedule::queries::CheckScript),
        question(schedule::queries::LoopVerdicts),
        question(schedule::queries::Moves(LoopId::default())),
        question(schedule::optimiser::Optimise(Default::default())),
        question(schedule::optimiser::Reasoning { strategy: Default::default(), page: 0 }),
        question(schedule::queries::Suggest { nest: None, goal: Goal::Parallel }),
        question(source::linking::Marks {
            selection: focus.selection.or(Some(Target::Statement { name: "S1".into() })),
            version,
        }),
        question(source::linking::TargetAt { offset: 40, procedure: None }),
        question(schedule::queries::Drops(crate::analysis::drops::Part::Loop(LoopId::default()))),
        question(marking::CheckRewrite(before.text.to_string())),
        question(marking::Pose(task.clone(), document.into())),
        question(marking::MarkAnswer {
            task,
            setting: document.into(),
            answer: Some("1".into()),
            domain: view.domain.clone(),
        }),
        question(marking::SuitableTasks(document.into())),
        question(source::overview::Check),
        question(source::overview::Sliders),
        question(source::overview::Survey),
        question(Export { settings, view: exported, language: Language::Svg, is_animated: false, theme: Theme::Light }),
    ]
}

#[test]
fn a_warm_session_answers_every_query_as_a_fresh_one_does() {
    let mut answered = BTreeSet::new();
    for seed in 0..std::env::var("LOOPSCOPE_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let mut documents = vec![Document::new(TWO_REGIONS)];
        let mut warm = Session::new(&documents[0]);
        // The replies that the page still holds: each with its question and the input that it was about.
        let mut held: Vec<(Question, Input, Vec<u8>)> = Vec::new();
        for round in 0..25 {
            let before = documents.last().unwrap();
            let mut document = before.clone();
            edit(&mut document, &documents, &warm, &mut rng);
            warm = warm.about(&document);
            let (input, mut questions) = (Input::from(&document), questions(&document, before, &mut rng));
            rng.shuffle(&mut questions);
            for question in questions {
                let place = format!("{} in round {round} of seed {seed}: {document:#?}", question.name);
                let fresh = serve(&Session::new(&document), question.name, &question.bytes);
                assert!(serve(&warm, question.name, &question.bytes) == fresh, "a stale answer to {place}");
                if let Some(position) = held.iter().position(|(old, ..)| old.name == question.name) {
                    let (old, old_input, reply) = held.swap_remove(position);
                    let is_kept =
                        old.bytes == question.bytes && old_input.agrees_with(&input, (old.decode)(&reply).reads);
                    assert!(!is_kept || reply == fresh, "the page would not ask again for {place}");
                }
                answered.extend((question.decode)(&fresh).outcome.is_ok().then_some(question.name));
                held.push((question, input.clone(), fresh));
            }
            documents.push(document);
        }
    }
    assert_eq!(answered, QUERIES.iter().map(|(name, _)| *name).collect(), "every query is asked, and has answers");
}

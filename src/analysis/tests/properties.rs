//! Dependences, verdicts and legality against the execution of random programs.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use presburger::{Bindings, Int, Map};

use fastrand::Rng;
use itertools::Itertools;

use super::document;
use super::programs::{Element, Event, Program};
use crate::analysis::dependences::legality;
use crate::analysis::dependences::required_storage;
use crate::analysis::dependences::unexpanded_dependences;
use crate::analysis::dependences::{LiveAccesses, live_accesses};
use crate::analysis::legality::strict_violation;
use crate::analysis::model::source_scop;
use crate::analysis::moves::loop_moves;
use crate::analysis::optimiser::optimised;
use crate::analysis::parallelism::carried_pair;
use crate::analysis::parallelism::loop_verdicts;
use crate::analysis::parallelism::nests;
use crate::analysis::parallelism::verdicts;
use crate::analysis::parameters::parameter_values;
use crate::analysis::schedule::flat_schedule;
use crate::analysis::suggestions::suggest;
use crate::scop::deps::{DependenceKind, Pair, Parallelism};
use crate::scop::scheduler::{Fusion, Strategy};
use crate::scop::steps::{self, Goal, Step};
use crate::scop::{ArrayId, FlatSchedule, LoopId};
use crate::session::{Input, Session};

type Name = (String, Vec<i64>);

/// Runs `check` on random programs; `LOOPSCOPE_SEEDS` asks for more of them.
fn for_programs(usual: u64, mut check: impl FnMut(&Program, &mut Session, &mut Rng)) {
    struct PrintOnPanic(String);
    impl Drop for PrintOnPanic {
        fn drop(&mut self) {
            std::thread::panicking().then(|| eprintln!("{}", self.0));
        }
    }
    for seed in 0..std::env::var("LOOPSCOPE_SEEDS").map_or(usual, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let program = Program::random(&mut rng);
        let _context = PrintOnPanic(format!("seed {seed}:\n{}", program.text()));
        let mut document = document(&program.text(), "");
        document.parameters.insert("N".into(), Program::SIZE);
        check(&program, &mut Session::new(&document), &mut rng);
    }
}

fn name(event: &Event) -> Name {
    (event.statement.clone(), event.point.clone())
}

fn has_kind(kind: DependenceKind, first: &Event, second: &Event) -> bool {
    match kind {
        DependenceKind::Flow | DependenceKind::Raw => second.reads.contains(&first.write),
        DependenceKind::War => first.reads.contains(&second.write),
        DependenceKind::Waw => first.write == second.write,
    }
}

fn in_order(events: &[Event]) -> impl Iterator<Item = (&Event, &Event)> {
    events.iter().enumerate().flat_map(|(at, second)| events[..at].iter().map(move |first| (first, second)))
}

fn conflicts(events: &[Event]) -> impl Iterator<Item = (&Event, &Event)> {
    let kinds = [DependenceKind::Raw, DependenceKind::War, DependenceKind::Waw];
    in_order(events).filter(move |(first, second)| kinds.iter().any(|&kind| has_kind(kind, first, second)))
}

/// Each read with the write that it gets its value from.
fn sources(events: &[Event]) -> impl Iterator<Item = (Option<&Event>, &Event, &Element)> {
    events.iter().enumerate().flat_map(move |(at, event)| {
        event.reads.iter().map(move |read| (events[..at].iter().rfind(|it| it.write == *read), event, read))
    })
}

fn listed(maps: impl Iterator<Item = Map>, values: &Bindings) -> BTreeSet<(Name, Name)> {
    let pairs = maps.flat_map(|map| {
        map.wrap().bind(values).unwrap().points_i64(usize::MAX).unwrap().into_iter().map(move |mut first| {
            let second = first.split_off(map.input().dims());
            ((map.input().name().to_owned(), first), (map.output().name().to_owned(), second))
        })
    });
    pairs.collect()
}

/// The loops around an instance with its iteration in each, and its leaf.
fn position(order: &FlatSchedule, event: &Event, size: i64) -> (Vec<(LoopId, Int)>, Vec<usize>) {
    let point = Vec::from_iter(event.point.iter().map(|&value| Int::from(value)));
    let values = Bindings::from([("N".into(), size.into())]);
    let mut places = order.places.iter().filter(|place| place.instances.space().name() == event.statement);
    let place = places.find(|place| place.instances.contains(&point, &values).unwrap()).unwrap();
    let iterations = place.values.iter().map(|value| value.evaluate(&point, &values).unwrap());
    (place.loops.iter().copied().zip(iterations).collect(), place.leaf.clone())
}

/// The loop in which two instances first differ, if both lie in it.
fn carrier(order: &FlatSchedule, first: &Event, second: &Event, size: i64) -> Option<LoopId> {
    let (first, second) = (position(order, first, size).0, position(order, second, size).0);
    first.into_iter().zip(second).find(|(a, b)| a != b).filter(|(a, b)| a.0 == b.0).map(|(a, _)| a.0)
}

fn reordered(order: &FlatSchedule, events: &[Event], size: i64) -> Vec<Event> {
    let mut placed = Vec::from_iter(events.iter().map(|event| (position(order, event, size), event.clone())));
    placed.sort_by(|((a, a_leaf), _), ((b, b_leaf), _)| {
        let shared = a.iter().zip(b).take_while(|(a, b)| a.0 == b.0);
        shared.map(|(a, b)| a.1.cmp(&b.1)).find(|order| order.is_ne()).unwrap_or(a_leaf.cmp(b_leaf))
    });
    placed.into_iter().map(|(_, event)| event).collect()
}

/// Finds the pair in the execution at its own parameter values.
fn real_pair(program: &Program, pair: &Pair) -> (Event, Event, i64) {
    let size = pair.parameters.first().map_or(Program::SIZE, |(_, size)| *size);
    let events = program.run(size);
    let names = [&pair.source, &pair.sink].map(|end| (end.statement.clone(), end.point.clone()));
    let (first, second) = in_order(&events).find(|(a, b)| [name(a), name(b)] == names).expect("the pair is in order");
    assert!(has_kind(pair.kind, first, second), "{pair:?}");
    let (array, index) = if pair.kind == DependenceKind::War { &second.write } else { &first.write };
    assert_eq!(pair.element, index.iter().fold(array.clone(), |text, at| format!("{text}[{at}]")));
    (first.clone(), second.clone(), size)
}

fn add_steps(session: &mut Session, steps: &[Step]) {
    let (text, parameters) = (session.text().clone(), session.chosen_parameters().clone());
    *session =
        session.about(Input { text, parameters, steps: steps::extended(session.script(), steps), ..Input::default() });
}

fn add_random_step(session: &mut Session, rng: &mut Rng) {
    let order = flat_schedule(session).unwrap();
    let loops = order.loops.keys().copied().filter(|&id| order.inside(id).next().is_some());
    let Some(id) = rng.choice(Vec::from_iter(loops)) else { return };
    let moves = loop_moves(session, id).unwrap().moves;
    let fitting = moves.iter().filter(|each| each.rejection.is_none()).map(|each| &each.step);
    // Vectors are no order of single instances, and have a test of their own.
    let fitting = fitting.filter(|step| !matches!(step, Step::Vectorise(_)));
    // Few steps fuse or distribute, so these get three times the weight.
    let structural = fitting.clone().filter(|step| matches!(step, Step::Fuse(..) | Step::Distribute(..)));
    let mut step = rng.choice(Vec::from_iter(fitting.chain(structural.clone()).chain(structural))).unwrap().clone();
    // The menu's tiles would hold the whole of a loop this short.
    if let Step::Tile(loops, _) = &mut step {
        loops.iter_mut().for_each(|(_, size)| *size = 2);
    }
    add_steps(session, &[step]);
}

#[test]
fn dependences_and_live_values_are_those_of_the_execution() {
    for_programs(60, |program, session, rng| {
        if rng.bool() {
            add_random_step(session, rng);
        }
        let (all, values) = (unexpanded_dependences(session).unwrap(), parameter_values(session).unwrap());
        let events = reordered(&all.order, &program.run(Program::SIZE), Program::SIZE);
        for kind in [DependenceKind::Raw, DependenceKind::War, DependenceKind::Waw] {
            let expected = in_order(&events).filter(|(a, b)| has_kind(kind, a, b)).map(|(a, b)| (name(a), name(b)));
            let found = all.memory().iter().filter(|it| it.kind == kind).map(|it| it.pairs.clone());
            assert_eq!(listed(found, &values), expected.collect(), "{kind:?}");
        }
        let flow = sources(&events).filter_map(|(write, read, _)| Some((name(write?), name(read))));
        assert_eq!(
            listed(all.flow().unwrap().iter().map(|it| it.pairs.bind(&values).unwrap()), &values),
            flow.collect()
        );
        let LiveAccesses { live_in, live_out } = live_accesses(session).unwrap();
        let [live_in, live_out] =
            [live_in, live_out].map(|live| listed(live.iter().map(|it| it.bind(&values).unwrap()), &values));
        let unwritten = sources(&events).filter(|(write, ..)| write.is_none());
        assert_eq!(live_in, unwritten.map(|(_, read, element)| (name(read), element.clone())).collect());
        let last = BTreeMap::from_iter(events.iter().map(|event| (event.write.clone(), name(event))));
        assert_eq!(live_out, last.into_iter().map(|(element, write)| (write, element)).collect());
    });
}

#[test]
fn verdicts_agree_with_the_execution() {
    let mut seen = BTreeSet::new();
    for_programs(80, |program, session, _| {
        let (scop, order, verdicts) =
            (source_scop(session).unwrap(), flat_schedule(session).unwrap(), verdicts(session).unwrap());
        let events = program.run(Program::SIZE);
        let named = |arrays: &[ArrayId], element: &Element| arrays.iter().any(|&it| scop.arrays[it].name == element.0);
        for (first, second) in conflicts(&events) {
            let Some(verdict) = carrier(&order, first, second, Program::SIZE).map(|id| &verdicts[&id]) else {
                continue;
            };
            let reduced = Vec::from_iter(verdict.reductions.iter().map(|(array, _)| *array));
            for (a, b) in [(first, second), (second, first)] {
                let is_term = a.accumulates && b.accumulates && a.write == b.write && named(&reduced, &a.write);
                let is_shared = a.write == b.write || b.reads.contains(&a.write);
                assert!(!is_shared || is_term || named(&verdict.private, &a.write) || verdict.obstacle.is_some());
            }
        }
        for (write, read, element) in sources(&events) {
            let loops = position(&order, read, Program::SIZE).0;
            for depth in (0..loops.len()).filter(|&depth| named(&verdicts[&loops[depth].0].private, element)) {
                assert!(position(&order, write.unwrap(), Program::SIZE).0.starts_with(&loops[..=depth]));
            }
        }
        for (&id, verdict) in verdicts.iter() {
            seen.insert(verdict.parallelism() as u8);
            if verdict.parallelism() == Parallelism::Sequential {
                let pair = carried_pair(session, id, &|id| {
                    scop.statements[id].domain.bind(&parameter_values(session).unwrap())
                })
                .unwrap()
                .unwrap();
                let (first, second, size) = real_pair(program, &pair);
                assert_eq!(carrier(&order, &first, &second, size), Some(id));
            } else if !program.has_parameter {
                let carries = conflicts(&events).any(|(a, b)| carrier(&order, a, b, Program::SIZE) == Some(id));
                assert_eq!(carries, verdict.parallelism() != Parallelism::Parallel);
            }
        }
    });
    assert_eq!(seen.len(), 4, "every kind of verdict is tested");
}

/// What the arrays hold in the end, each value as a hash of how it was computed. `copy` tells which copy of a
/// variable an instance uses.
fn results(events: &[Event], copy: &dyn Fn(&Event, &str) -> Vec<Int>) -> BTreeMap<Element, u64> {
    let mut memory = BTreeMap::new();
    for event in events {
        let cell = |element: &Element| (element.clone(), copy(event, &element.0));
        let operands = Vec::from_iter(event.reads.iter().map(|read| memory.get(&cell(read)).copied()));
        memory.insert(cell(&event.write), BuildHasherDefault::<DefaultHasher>::new().hash_one((name(event), operands)));
    }
    memory
        .into_iter()
        .filter(|((element, _), _)| !element.1.is_empty())
        .map(|((element, _), it)| (element, it))
        .collect()
}

/// Checks the verdict on the session's steps, and returns whether it is "legal" and whether it is strictly so.
fn check_legality(program: &Program, session: &Session) -> (bool, bool) {
    let (order, legality, steps) = (flat_schedule(session).unwrap(), legality(session).unwrap(), session.script());
    let before = program.run(Program::SIZE);
    let after = reordered(&order, &before, Program::SIZE);
    let rank = |events: &[Event], event: &Event| events.iter().position(|other| name(other) == name(event));
    match strict_violation(session).unwrap() {
        None => assert!(conflicts(&before).all(|(a, b)| rank(&after, a) < rank(&after, b)), "{steps}"),
        Some(pair) => {
            let (first, second, size) = real_pair(program, &pair);
            let after = reordered(&order, &program.run(size), size);
            assert!(rank(&after, &second) < rank(&after, &first), "{steps}: {pair:?}");
        }
    }
    if legality.is_legal() {
        let (scop, expansions, values) = (
            source_scop(session).unwrap(),
            required_storage(session).unwrap().0.clone(),
            parameter_values(session).unwrap(),
        );
        let copy = |event: &Event, array: &str| {
            let point = Vec::from_iter(event.point.iter().map(|&value| Int::from(value)));
            let own = expansions.iter().enumerate().filter(|(_, copies)| scop.arrays[copies.array].name == array);
            let subscripts = own.flat_map(|(web, copies)| {
                let own = copies.subscripts.iter().filter(|(at, _)| scop.statements[*at].name == event.statement);
                own.flat_map(|(_, affs)| {
                    affs.iter()
                        .map(|aff| aff.evaluate(&point, &values).unwrap())
                        .chain([Int::from(web)])
                        .collect::<Vec<_>>()
                })
                .collect::<Vec<_>>()
            });
            subscripts.collect()
        };
        assert_eq!(results(&after, &copy), results(&before, &|_, _| Vec::new()), "{steps}");
    }
    (legality.is_legal(), legality.is_strictly_legal())
}

#[test]
fn legal_steps_keep_the_results_and_illegal_ones_break_a_real_pair() {
    let mut seen = BTreeSet::new();
    for_programs(100, |program, session, rng| {
        for _ in 0..3 {
            add_random_step(session, rng);
            seen.insert(check_legality(program, session));
        }
    });
    assert_eq!(seen.len(), 3, "legal, legal with a private variable, and illegal are all tested");
}

#[test]
fn suggested_steps_are_legal_and_reach_the_goal() {
    let mut improved = [0, 0];
    for_programs(80, |program, session, rng| {
        let goal = if rng.bool() { Goal::Tileable } else { Goal::Parallel };
        let suggestion = suggest(session, None, goal).unwrap();
        add_steps(session, &suggestion.steps());
        assert!(check_legality(program, session).0, "{suggestion:?}");
        // The verdicts are found apart from the search, and other tests hold them to the execution.
        let verdicts = loop_verdicts(session).unwrap();
        let is_parallel = |name: &String| verdicts.iter().any(|each| each.name == *name && each.carried.is_none());
        let bands =
            Vec::from_iter(verdicts.iter().flat_map(|verdict| &verdict.tiling).flat_map(|tiling| &tiling.bands));
        for nest in &suggestion.nests {
            assert!(nest.steps.is_empty() || !nest.loops.is_empty(), "steps that achieve nothing: {suggestion:?}");
            for loops in &nest.loops {
                let is_reached =
                    if goal == Goal::Parallel { loops.iter().all(is_parallel) } else { bands.contains(&loops) };
                assert!(is_reached, "{suggestion:?} gives {verdicts:?}");
            }
            improved[goal as usize] += usize::from(!nest.steps.is_empty());
        }
    });
    assert!(improved.iter().all(|&nests| nests >= 3), "{improved:?} nests were improved");
}

#[test]
fn optimised_schedules_are_legal_and_their_flow_is_that_of_the_execution() {
    let mut changed = 0;
    for_programs(150, |program, session, rng| {
        let fusion = rng.choice([Fusion::Smart, Fusion::Max, Fusion::None]).unwrap();
        let steps = optimised(session, Strategy { fusion, diamonds: rng.bool() }).unwrap().steps.clone();
        add_steps(session, &steps);
        assert!(legality(session).unwrap().is_legal(), "{}", session.script());
        // The execution knows no vectors.
        let script = session.script().lines().filter(|line| !line.starts_with("vectorise")).join("\n");
        *session = session.about(Input {
            text: session.text().clone(),
            parameters: session.chosen_parameters().clone(),
            steps: script,
            ..Input::default()
        });
        if check_legality(program, session).1 {
            let events = program.run(Program::SIZE);
            let flow = sources(&events).filter_map(|(write, read, _)| Some((name(write?), name(read))));
            let (all, values) = (unexpanded_dependences(session).unwrap(), parameter_values(session).unwrap());
            assert_eq!(
                listed(all.flow().unwrap().iter().map(|it| it.pairs.bind(&values).unwrap()), &values),
                flow.collect()
            );
        }
        changed += usize::from(!steps.is_empty());
    });
    assert!(changed > 50, "{changed}");
}

#[test]
fn loops_that_are_called_tileable_can_be_tiled() {
    let mut tiled = 0;
    for_programs(60, |program, session, _| {
        let (scop, order) = (source_scop(session).unwrap(), flat_schedule(session).unwrap());
        let Some(band) = nests(session).unwrap().iter().find_map(|nest| nest.bands.first().cloned()) else { return };
        let loops = band.iter().map(|&id| (steps::address(&scop, &order, id), 2));
        let needs_copies = band.iter().any(|&id| !verdicts(session).unwrap()[&id].private.is_empty());
        add_steps(session, &[Step::Tile(loops.collect(), None)]);
        assert!(check_legality(program, session).0 || needs_copies);
        tiled += 1;
    });
    assert!(tiled > 5);
}

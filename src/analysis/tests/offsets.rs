//! Flow against the execution of loops whose subscripts have so many parameters that it is kept with exceptions.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use presburger::{Bindings, Difference, Map};

use super::session;
use crate::analysis::dependences::{dependences, live_accesses};

const STATEMENTS: usize = 11;
const TRIPS: i64 = 4;

/// A statement's number and its iteration.
type Instance = (usize, i64);

/// `A[i + o_k] = A[i + o_read]`, where `k` is its number.
struct Assignment {
    read: usize,
    is_certain: bool,
}

#[derive(Debug, Default, PartialEq)]
struct Values {
    flow: BTreeSet<(Instance, Instance)>,
    live_in: BTreeSet<Instance>,
    live_out: BTreeSet<Instance>,
}

fn text(body: &[Assignment]) -> String {
    let line = |(k, copy): (usize, &Assignment)| {
        format!("{}S{k}: A[i + o{k}] = A[i + o{}];\n", if copy.is_certain { "" } else { "if (c[i]) " }, copy.read)
    };
    format!("for (int i = 0; i < N; i++) {{\n{}}}", String::from_iter(body.iter().enumerate().map(line)))
}

fn run(body: &[Assignment], offsets: &[i64]) -> Values {
    // For each element, the writes whose value it may hold. `None` is the value from before the loop.
    let (mut values, mut held) = (Values::default(), BTreeMap::<i64, Vec<Option<Instance>>>::new());
    for (i, (k, copy)) in itertools::iproduct!(0..TRIPS, body.iter().enumerate()) {
        for source in held.entry(i + offsets[copy.read]).or_insert(vec![None]) {
            match source {
                Some(write) => values.flow.insert((*write, (k, i))),
                None => values.live_in.insert((k, i)),
            };
        }
        let sources = held.entry(i + offsets[k]).or_insert(vec![None]);
        sources.retain(|_| !copy.is_certain);
        sources.push(Some((k, i)));
    }
    values.live_out.extend(held.into_values().flatten().flatten());
    values
}

fn pairs<'a>(maps: impl Iterator<Item = &'a Difference<Map>>, values: &Bindings) -> Vec<(Instance, Instance)> {
    let mut pairs = Vec::new();
    for map in maps.filter(|map| map.bound().output().name() != "c").map(|map| map.bind(values).unwrap()) {
        let [from, to] = [map.input(), map.output()].map(|space| space.name()[1..].parse().unwrap_or(0));
        pairs.extend(map.wrap().points_i64(usize::MAX).unwrap().iter().map(|at| ((from, at[0]), (to, at[1]))));
    }
    pairs
}

#[test]
fn flow_with_exceptions_is_that_of_the_execution() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let copy = |k| Assignment { read: rng.usize(..STATEMENTS), is_certain: k < 9 || rng.bool() };
        let mut body = Vec::from_iter((0..STATEMENTS).map(copy));
        rng.shuffle(&mut body);
        let session = session(&text(&body), "");
        let (all, live) = (dependences(&session).unwrap(), live_accesses(&session).unwrap());
        let flow = all.flow().unwrap();
        assert!(flow.iter().any(|it| !it.pairs.exceptions().is_empty()), "seed {seed}");
        for _ in 0..10 {
            let offsets = Vec::from_iter((0..STATEMENTS).map(|_| rng.i64(-3..=3)));
            let named = offsets.iter().enumerate().map(|(k, &offset)| (format!("o{k}").into(), offset.into()));
            let values = Bindings::from_iter(named.chain([("N".into(), TRIPS.into())]));
            let instances = |maps: &[Difference<Map>]| pairs(maps.iter(), &values).into_iter().map(|it| it.0).collect();
            let found = Values {
                flow: pairs(flow.iter().map(|it| &it.pairs), &values).into_iter().collect(),
                live_in: instances(&live.live_in),
                live_out: instances(&live.live_out),
            };
            assert_eq!(found, run(&body, &offsets), "seed {seed}, {offsets:?}");
        }
        for dependence in flow.iter().filter(|_| rng.u8(..20) == 0) {
            let expanded = dependence.expand().unwrap();
            let distance = all.occurs(&expanded.pairs).unwrap().then(|| all.distance(&expanded).unwrap());
            assert_eq!(all.factored_distance(dependence).unwrap(), distance, "seed {seed}");
        }
    }
}

//! Random sets, and their points found by brute force.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::*;

pub(crate) const REACH: i64 = 3;

pub(crate) type Points = BTreeSet<Vec<i64>>;

pub(crate) fn grid(dims: usize, reach: i64) -> Vec<Vec<i64>> {
    (0..dims).fold(vec![vec![]], |points, _| {
        points.iter().flat_map(|point| (-reach..=reach).map(move |value| [&point[..], &[value]].concat())).collect()
    })
}

pub(crate) fn ints(point: &[i64]) -> Vec<Int> {
    point.iter().map(|&value| value.into()).collect()
}

/// The points within a box one larger than any set here, so that strays are seen.
pub(crate) fn points(set: &Set) -> Points {
    grid(set.dims(), REACH + 1)
        .into_iter()
        .filter(|point| set.contains(&ints(point), &Bindings::new()).unwrap())
        .collect()
}

pub(crate) fn random_aff(rng: &mut Rng, dims: usize, depth: u32) -> Aff {
    let largest = if rng.u8(..3) == 0 { 5 } else { 1 };
    let linear =
        (0..dims).fold(Aff::constant(rng.i64(-3..=5)), |sum, dim| sum + Aff::dim(dim) * rng.i64(-largest..=largest));
    match rng.u8(..8) {
        0 if depth > 0 => linear + random_aff(rng, dims, depth - 1).floor_div(&rng.i64(2..5).into()) * rng.i64(-2..=2),
        1 if depth > 0 => random_aff(rng, dims, 0).modulo(&rng.i64(2..5).into()) - rng.i64(0..2),
        _ => linear,
    }
}

/// A set, and its points found from the constraints alone.
pub(crate) fn random_set(rng: &mut Rng, dims: usize) -> (Set, Points) {
    let piece = |rng: &mut Rng| {
        let walls =
            (0..dims).flat_map(|dim| [Aff::dim(dim) + REACH, -Aff::dim(dim) + REACH]).map(Constraint::non_negative);
        let count = rng.usize(1..4);
        walls
            .chain((0..count).map(|_| Constraint { aff: random_aff(rng, dims, 2), is_equality: rng.u8(..6) == 0 }))
            .collect()
    };
    let cases: Vec<Vec<Constraint>> = (0..rng.usize(1..3)).map(|_| piece(rng)).collect();
    let holds = |point: &Vec<i64>| {
        cases.iter().any(|case| case.iter().all(|constraint| constraint.holds(&ints(point), &Bindings::new()).unwrap()))
    };
    let set = Set::universe(Space::anonymous(dims)).constrain_any(&cases).unwrap();
    (set, grid(dims, REACH).into_iter().filter(holds).collect())
}

pub(crate) fn random_map(rng: &mut Rng, inputs: usize, outputs: usize) -> (Map, Points) {
    let (set, pairs) = random_set(rng, inputs + outputs);
    (Map::new(Space::anonymous(inputs), Space::anonymous(outputs), &set), pairs)
}

#[track_caller]
pub(crate) fn read_set(text: &str) -> Set {
    text.parse().unwrap()
}

#[track_caller]
pub(crate) fn read_map(text: &str) -> Map {
    text.parse().unwrap()
}

/// `PRESBURGER_SEEDS=10000 cargo test --release` searches much further.
pub(crate) fn for_seeds(test: impl Fn(&mut Rng) -> Result<()>) {
    let count = std::env::var("PRESBURGER_SEEDS").map_or(60, |count| count.parse().unwrap());
    for seed in 0..count {
        let outcome = budget::within(50_000_000, || test(&mut Rng::with_seed(seed)));
        assert_eq!(outcome, Ok(()), "seed {seed}");
    }
}

#[track_caller]
pub(crate) fn assert_points(set: &Set, expected: &Points) {
    assert_eq!(points(set), *expected, "{set}");
    assert!(set.basic_sets().iter().all(|piece| !points(piece).is_empty()), "an empty piece in {set}");
}

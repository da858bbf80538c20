//! Unions of so many pieces that operations on them use an index.

use fastrand::Rng;

use super::support::*;
use crate::*;

/// A union of random sets, single points and rows of points.
fn scattered(rng: &mut Rng) -> (Set, Points) {
    let (mut set, mut inside) = (Set::empty(Space::anonymous(2)), Points::new());
    for _ in 0..rng.usize(6..14) {
        let [x, low, high] = [(); 3].map(|()| rng.i64(-REACH..=REACH));
        let piece = match rng.u8(..4) {
            0 => random_set(rng, 2).0.constrain(&[Constraint::zero(Aff::dim(1) - x)]).unwrap(),
            1 => read_set(&format!(
                "{{ [i, j] : i = {x} and {low} <= j <= {high} and (i + j) mod 2 = {} }}",
                rng.u8(..2)
            )),
            _ => read_set(&format!("{{ [{x}, {low}] }}")),
        };
        inside.extend(points(&piece));
        set = set.union(&piece).unwrap();
    }
    (set, inside)
}

#[test]
fn operations_agree_with_brute_force() {
    for_seeds(|rng| {
        let ((left, in_left), (right, in_right)) = (scattered(rng), scattered(rng));
        assert_points(&left.intersect(&right)?, &(&in_left & &in_right));
        assert_points(&left.subtract(&right)?, &(&in_left - &in_right));
        assert_points(&left.coalesce()?, &in_left);
        assert_eq!(left.is_subset(&right)?, in_left.is_subset(&in_right));
        assert!(left.intersect(&right)?.is_subset(&right)?);
        let parts = left.make_disjoint()?;
        assert_points(&parts, &in_left);
        assert_eq!(parts.basic_sets().iter().map(|part| points(part).len()).sum::<usize>(), in_left.len());
        Ok(())
    });
}

#[test]
fn single_points_are_counted_with_the_rest() {
    for_seeds(|rng| {
        let (set, inside) = scattered(rng);
        let among = |low: i64, high: i64| {
            Count::Finite(inside.iter().filter(|point| (low..=high).contains(&point[1])).count().into())
        };
        let rows = (-REACH..=REACH).map(|j| (ints(&[j]), among(j, j))).filter(|(_, count)| *count != Count::ZERO);
        assert_eq!(set.project_counts(&[1])?, Vec::from_iter(rows));
        assert_eq!(set.histogram(&[Axis { dim: 1, first: -2, bin: 2, cells: 2 }])?, [among(-2, -1), among(0, 1)]);
        Ok(())
    });
}

#[test]
fn thousands_of_points_take_steps_in_proportion() {
    let listed = Vec::from_iter((0..2000).map(|i| format!("[{}, {}]", 3 * i, i * i % 97)));
    let set = read_set(&format!("{{ {} }}", listed.join("; ")));
    assert_eq!(budget::within(1_000_000, || set.coalesce()?.project_counts(&[0, 1])).unwrap().len(), 2000);
}

#[test]
fn a_floor_of_several_existential_variables_is_eliminated() {
    let text =
        "{ [n] : -3 <= n <= 3 and exists (a, b : 811n + floor((n - 100)/3) + 7 = 773a + 701b and -400 <= a <= n) }";
    let holds = |n: i64| (-400..=n).any(|a| (811 * n + (n - 100).div_euclid(3) + 7 - 773 * a) % 701 == 0);
    let expected = Points::from_iter((-3..=3).filter(|&n| holds(n)).map(|n| vec![n]));
    assert_eq!(points(&budget::within(1_000_000, || read_set(text))), expected);
    assert!(!expected.is_empty() && expected.len() < 7);
}

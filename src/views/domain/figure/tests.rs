//! Tests of the geometry alone. Whole pictures are tested from their source texts, in `domain::tests`.

use super::axes::ticks;
use super::polytope::{HalfSpace, edges};
use crate::explain::words;
use crate::views::domain::data::Axis;

fn side(normal: [f64; 3], constant: f64, label: &str) -> HalfSpace {
    HalfSpace { normal, constant, label: label.to_owned(), open: false }
}

fn cube(dimensions: usize, size: f64) -> Vec<HalfSpace> {
    let unit = |k: usize, sign: f64| std::array::from_fn(|other| if other == k { sign } else { 0.0 });
    (0..dimensions).flat_map(|k| [side(unit(k, 1.0), 0.0, "low"), side(unit(k, -1.0), size, "high")]).collect()
}

#[test]
fn a_square_cut_at_two_corners_is_a_hexagon() {
    let cuts = [side([1.0, 1.0, 0.0], -2.0, "near"), side([-1.0, -1.0, 0.0], 6.0, "far")];
    let hexagon = edges(&[&cube(2, 4.0)[..], &cuts].concat(), [true, true, false]);
    assert_eq!(hexagon.len(), 6);
    let far = hexagon.iter().find(|edge| edge.label == "far").unwrap();
    let mut ends = [far.from, far.to].map(|end| end.map(|value| value.round() as i64));
    ends.sort_unstable();
    assert_eq!(ends, [[2, 4, 0], [4, 2, 0]]);
    assert!(far.outward[0] > 0.0 && far.outward[1] > 0.0);
}

#[test]
fn a_constraint_that_touches_only_a_corner_is_no_edge() {
    let triangle = edges(&[&cube(2, 4.0)[..], &[side([-1.0, 1.0, 0.0], 0.0, "slope")]].concat(), [true, true, false]);
    assert_eq!(triangle.len(), 3);
}

#[test]
fn a_cube_has_twelve_edges_and_an_interval_two_ends() {
    assert_eq!(edges(&cube(3, 2.0), [true; 3]).len(), 12);
    let ends = edges(&cube(1, 5.0), [true, false, false]);
    let mut labelled: Vec<_> = ends.iter().map(|end| (end.from[0] as i64, end.label.as_str())).collect();
    labelled.sort_unstable();
    assert_eq!(labelled, [(0, "low"), (5, "high")]);
}

#[test]
fn ticks_are_round_integers_or_values_of_the_stride() {
    let axis = |first, last, stride| Axis { name: "i".into(), first, last, bin: 1, stride, open: [false; 2] };
    assert_eq!(ticks(&axis(-1, 2, 1), (-1, 2), 0.1), [-1, 0, 1, 2]);
    assert_eq!(ticks(&axis(-7, 23, 1), (-7, 23), 6.0), [0, 10, 20]);
    assert_eq!(ticks(&axis(3, 103, 25), (3, 103), 30.0), [3, 53, 103]);
    let far = 1 << 60;
    assert_eq!(ticks(&axis(far, far + 1, 1), (far, far + 1), 0.5), [far, far + 1]);
}

#[test]
fn counts_read_well() {
    assert_eq!(
        [0.0, 999.0, 1000.0, 3_623_878_656.0, 1.25e20].map(words::number),
        ["0", "999", "1,000", "3,623,878,656", "1.3e20"]
    );
    assert_eq!(words::listed(&["a", "b", "c"]), "a, b and c");
    assert_eq!(words::listed(&["a", "b", "c", "d", "e"]), "a, b, c and 2 more");
}

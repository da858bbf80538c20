use std::collections::BTreeMap;

use super::*;
use crate::analysis::schedule::flat_schedule;
use crate::explain::words::distinct;

fn labels(layer: &Layer) -> Vec<&str> {
    let mut labels = distinct(layer.regions.iter().flatten().map(|edge| edge.label.as_str()));
    labels.sort_unstable();
    labels
}

#[test]
fn a_triangle_has_its_points_and_its_three_constraints() {
    let figure = plain(TRIANGLE, 4);
    let expected: Vec<Spot> = (0..4).flat_map(|i| (0..=i).map(move |j| [j, i, 0])).collect();
    assert_eq!(spots(&figure.domain.layers[0]), expected);
    assert_eq!(labels(&figure.domain.layers[0]), ["i < N", "j ≤ i", "j ≥ 0"]);
}

#[test]
fn projections_and_slices_count_what_the_loops_run() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..25 {
        let [a, b, c] = [0; 3].map(|_| random.i64(-2..=2));
        let (limit, modulus) = (random.i64(0..6), random.i64(1..=3));
        let text = format!(
            "{{ S[x, y, z] : -2 <= x, y, z <= 3 and {a}x + {b}y + {c}z <= {limit} and (x + z) mod {modulus} = 0 }}"
        );
        let slice = random.bool().then(|| random.i64(-2..=3));
        let figure = drawn(&document(&text, 0, |document| {
            document.view.domain.axes = names(&["z", "x"]);
            document.view.domain.slices.extend(slice.map(|value| ("y".to_owned(), value)));
        }));
        let held = figure.domain.layers[0].iterators[1].value;
        let mut expected = BTreeMap::new();
        for (x, y, z) in (0..216).map(|n| (n / 36 - 2, n / 6 % 6 - 2, n % 6 - 2)) {
            let in_slice = slice.is_none() || held == IteratorValue::Slice(y);
            if in_slice && a * x + b * y + c * z <= limit && (x + z) % modulus == 0 {
                *expected.entry([z, x, 0]).or_insert(0.0) += 1.0;
            }
        }
        let counted: BTreeMap<Spot, f64> =
            figure.domain.layers[0].cells.iter().map(|cell| (cell.at, cell.count)).collect();
        assert_eq!(counted, expected, "{text} at {slice:?}");
    }
}

#[test]
fn statements_that_share_points_get_slots_and_shallow_ones_a_lane() {
    let product = plain(PRODUCT, 3);
    assert_eq!((product.domain.plots.len(), product.domain.plots[0].slots), (1, 2));
    assert!(writing(&product).contains("Each mark of S stands for 3 instances, along k."));
    let sums = plain("for (i = 0; i < N; i++) { Z: s[i] = 0; for (j = 0; j < N; j++) S: s[i] += A[i][j]; }", 3);
    assert_eq!(sums.domain.layers[0].along, [false, true, false]);
    assert_eq!(sums.domain.plots[0].slots, 1);
}

#[test]
fn statements_with_other_iterators_get_plots_of_their_own() {
    let figure = plain("{ S[i, j] : 0 <= i, j < 3; T[a, b] : 0 <= a < b < 3 }", 0);
    let axes: Vec<Vec<&str>> =
        figure.domain.plots.iter().map(|plot| plot.axes.iter().map(|axis| axis.name.as_str()).collect()).collect();
    assert_eq!(axes, [["i", "j"], ["a", "b"]]);
}

#[test]
fn a_huge_domain_is_binned_without_losing_an_instance() {
    let figure = plain(PRODUCT, 1536);
    assert!(writing(&figure).contains("Binned"));
    assert_eq!(figure.domain.layers[1].cells.iter().map(|cell| cell.count).sum::<f64>(), 1536_f64.powi(3));
}

#[test]
fn zooming_into_bins_shows_single_points() {
    let document = document(TRIANGLE, 5000, |_| {});
    let query = Points::new(&document.view.domain, &document.focus()).within(&[Some([(3998, 4001), (4000, 4000)])]);
    let answer = query.answer(&Session::new(&document)).unwrap();
    assert_eq!(spots(&answer.domain.layers[0]), [[3998, 4000, 0], [3999, 4000, 0], [4000, 4000, 0]]);
}

#[test]
fn few_points_far_apart_are_not_binned() {
    let figure =
        plain("{ [i, j] : 0 <= j < 2 and i mod 1000000007 = 5 and 4000000000000000 <= i < 4000003000000000 }", 0);
    assert_eq!(figure.domain.layers[0].cells.len(), 6);
    assert_eq!((figure.domain.plots[0].axes[0].bin, figure.domain.plots[0].axes[0].stride), (1, 1_000_000_007));
}

#[test]
fn an_unbounded_domain_is_clipped_and_says_so() {
    let text = "{ S[i, j, k] : 0 <= i, j < 3 and k >= 0 }";
    let solid = drawn(&document(text, 0, |document| document.view.domain.axes = names(&["i", "j", "k"])));
    assert!(writing(&solid).contains("Clipped: the domain is unbounded along k."));
    assert!(solid.domain.layers[0].regions[0].iter().any(|edge| edge.open));
    assert!(writing(&plain(text, 0)).contains("Each mark stands for infinitely many instances"));
}

#[test]
fn nothing_to_draw_is_said() {
    assert_eq!(writing(&plain("{ S[i] : 0 <= i < 0 }", 0)), "no instances");
    assert_eq!(writing(&plain(TRIANGLE, 0)), "no instances at N = 0");
    assert_eq!(writing(&plain("#pragma scop\n#pragma endscop\n", 0)), "no statements");
}

#[test]
fn a_data_dependent_statement_may_run() {
    assert!(writing(&plain("for (i = 0; i < N; i++) if (A[i] > 0) s = i;", 4)).contains("may run"));
}

#[test]
fn a_selected_node_shows_only_its_instances() {
    let plain = document(PRODUCT, 3, |_| {});
    let order = flat_schedule(&Session::new(&plain)).unwrap();
    let path = order.loops.values().find(|candidate| candidate.name == "k").unwrap().path.clone();
    let figure = drawn(&Document { selection: Some(Target::Node { path, member: None }), ..plain });
    assert_eq!(figure.domain.layers.iter().map(|layer| layer.name.as_str()).collect::<Vec<_>>(), ["S"]);
}

#[test]
fn new_loops_move_each_instance_and_tracks_say_where() {
    let figure = drawn(&document(SWEEP, 4, |document| {
        document.steps = "skew j i".into();
        document.view.domain.coordinates = Some(Coordinates::Both);
    }));
    let [before, after] = &figure.domain.layers.raw[..] else { panic!("two layers") };
    assert_eq!(before.tracks.len(), 9);
    for (&from, &to) in before.tracks.iter().zip(&after.tracks) {
        let [j, i, _] = before.cells[from as usize].at;
        assert_eq!(after.cells[to as usize].at, [j + i, i, 0]);
    }
}

#[test]
fn tiles_are_found_in_both_coordinates() {
    let figure = drawn(&document(SWEEP, 9, |document| {
        document.steps = "tile i 4 j 4".into();
        document.view.domain.coordinates = Some(Coordinates::Both);
    }));
    for plot in &figure.domain.plots {
        assert_eq!(plot.tiles.len(), 9);
        for tile in &plot.tiles {
            let [x, y, _] = tile.spots[0].map(|value| value / 4);
            assert!(tile.spots.iter().all(|spot| [spot[0] / 4, spot[1] / 4] == [x, y]));
            assert_eq!(tile.odd, (x + y) % 2 == 1);
        }
    }
}

#[test]
fn playback_time_and_an_element_mark_their_cells() {
    let figure = drawn(&document(TRIANGLE, 3, |document| {
        document.view.playback.step = Some(2);
        document.view.domain.colour_by_time = true;
        document.selection = Some(Target::Element { array: "A".into(), index: vec![1, 0] });
    }));
    let at = |marks: &[Mark]| marks.iter().map(|mark| mark.at).collect::<Vec<_>>();
    assert_eq!(figure.states.done.raw, [[1.0, 1.0, 0.0, 0.0, 0.0, 0.0]]);
    assert_eq!(at(&figure.states.running), [[1, 1, 0]]);
    assert_eq!(figure.states.times.raw, [[0, 51, 102, 153, 204, 255]]);
    assert_eq!((at(&figure.states.writing), at(&figure.states.reading)), (vec![[0, 1, 0]], vec![[1, 1, 0], [0, 2, 0]]));
}

#[test]
fn an_axis_that_does_not_exist_is_refused_by_name() {
    let document = document(TRIANGLE, 3, |document| document.view.domain.axes = names(&["i", "q"]));
    let failure = whole_figure(&Session::new(&document), &document.view.domain, &document.focus()).err().unwrap();
    assert_eq!(failure.to_string(), "there is no dimension q; there are: i, j");
}

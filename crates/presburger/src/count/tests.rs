use std::collections::BTreeMap;

use super::*;
use crate::tests::support::{ints, random_set, read_set};
use crate::{Bindings, Int, budget};

fn finite(count: i64) -> Count {
    Count::Finite(count.into())
}

#[test]
fn counts_and_projections_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..200 {
        let dims = round % 4;
        let (set, points) = random_set(&mut rng, dims);
        assert_eq!(set.count().unwrap(), Count::Finite(points.len().into()), "{set}");
        let mut kept: Vec<usize> = (0..dims).collect();
        rng.shuffle(&mut kept);
        kept.truncate(rng.usize(1..3));
        let mut expected: BTreeMap<Vec<i64>, i64> = BTreeMap::new();
        for point in &points {
            *expected.entry(kept.iter().map(|&dim| point[dim]).collect()).or_default() += 1;
        }
        let expected = expected.into_iter().map(|(point, count)| (ints(&point), Count::Finite(count.into())));
        assert_eq!(set.project_counts(&kept).unwrap(), Vec::from_iter(expected), "{set} on {kept:?}");
    }
}

#[test]
fn a_parametric_count_agrees_with_the_count_at_each_value() {
    for text in [
        "[n, m] -> { [i, j] : 0 <= i < n and i <= j < m }",
        "[n, m] -> { [i, j] : (0 <= 2i < n and 0 <= j < m and (i + j) mod 3 = 0) or (i = j and 0 <= i <= m) }",
        "[n, m] -> { [i, j] : 0 <= i < n and j >= m }",
        "[n, m] -> { [] : n mod 2 = 0 and m > n }",
        "[n, m] -> { [i] : n = 2m and 3i = n }",
        "{ [i] : 0 <= i < 5 }",
    ] {
        let set = read_set(text);
        let count = set.parametric_count().unwrap();
        for (n, m) in (-2..9).flat_map(|n| (-2..9).map(move |m| (n, m))) {
            let values = Bindings::from([("n".into(), Int::from(n)), ("m".into(), Int::from(m))]);
            assert_eq!(count.evaluate(&values), set.bind(&values).unwrap().count(), "{text} at {n}, {m}");
        }
    }
}

#[test]
fn histograms_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(2);
    for round in 0..150 {
        let dims = 1 + round % 3;
        let (set, points) = random_set(&mut rng, dims);
        let axis =
            |_| Axis { dim: rng.usize(..dims), first: rng.i64(-5..0), bin: rng.i64(1..5), cells: rng.usize(1..7) };
        let axes: Vec<Axis> = (0..round % 4).map(axis).collect();
        let mut expected = vec![0; axes.iter().map(|axis| axis.cells).product()];
        for point in &points {
            let cell = axes.iter().try_fold(0, |outer, axis| {
                let cell = usize::try_from((point[axis.dim] - axis.first).div_euclid(axis.bin)).ok()?;
                (cell < axis.cells).then_some(outer * axis.cells + cell)
            });
            cell.into_iter().for_each(|cell| expected[cell] += 1);
        }
        let expected = Vec::from_iter(expected.into_iter().map(finite));
        assert_eq!(set.histogram(&axes).unwrap(), expected, "{set} on {axes:?}");
    }
}

#[test]
fn huge_sets_are_counted_in_few_steps() {
    let cases = [
        ("{ [i, j, k] : 0 <= i, j, k < 1536 }", "3623878656"),
        ("{ [i, j, k] : 0 <= k <= j <= i < 1000000 }", "166667166667000000"),
        ("{ [i, j, k, l] : 0 <= i, j, k, l < 1000000 }", "1000000000000000000000000"),
        ("{ [i, j] : 0 <= j <= i < 1000000 and i mod 4 = 0 and j mod 2 = 1 }", "62499750000"),
        ("{ [i, j] : 0 <= i, j < 1000000 and (i + j) mod 4 < 3 }", "750000000000"),
        ("{ [i, j] : i, j >= 0 and 2i + 3j <= 6000000 }", "3000003000001"),
        (
            "{ [a, b, c, i, j, k] : 0 <= k <= j <= i < 1000000 and 32a <= i < 32a + 32 and 32b <= i + j < 32b + 32 \
             and 32c <= k < 32c + 32 }",
            "166667166667000000",
        ),
        ("{ [i, j] : 0 <= i < 3 and j >= i }", "∞"),
        ("{ [x, y] : 700x - 699y >= 2 and 701y - 702x >= -9 and y <= 4 }", "15"),
        ("{ [x, y] : 700x - 699y >= 2 and 701y - 702x >= -9 and y >= 4 }", "∞"),
        ("{ [i, j] : i <= j <= i + 1 }", "∞"),
    ];
    for (text, expected) in cases {
        let set = read_set(text);
        assert_eq!(budget::within(100_000, || set.count()).unwrap().to_string(), expected, "{text}");
    }
}

#[test]
fn a_projection_costs_the_same_however_long_the_hidden_dimension_is() {
    let axes = [0, 1].map(|dim| Axis { dim, first: 0, bin: 1, cells: 20 });
    let set = read_set("{ [i, j, k] : 0 <= j <= i < 20 and j <= k < 1000000000000 }");
    let counts = budget::within(5_000, || set.histogram(&axes)).unwrap();
    assert_eq!([&counts[20 * 7 + 3], &counts[20 * 3 + 7]], [&finite(999_999_999_997), &Count::ZERO]);
}

#[test]
fn an_unbounded_hidden_dimension_is_infinite_only_behind_points() {
    let set = read_set("{ [i, k] : 0 <= i < 4 and i mod 2 = 0 and k >= i }");
    let counts = set.histogram(&[Axis { dim: 0, first: 0, bin: 1, cells: 4 }]).unwrap();
    assert_eq!(counts, [Count::Infinite, Count::ZERO, Count::Infinite, Count::ZERO]);
}

#[test]
fn the_example_of_summation_is_one_term() {
    let set = read_set("{ [n, i, j] : 0 <= j and 2j <= i <= n }");
    let terms = summation::sum(set.polyhedra().unwrap().remove(0), vec![false, true, true], &[0]).unwrap();
    assert_eq!(terms.len(), 1);
    let mut line = vec![Count::ZERO; 12];
    terms[0].add_to_line(&[Int::from(-2)], &mut line).unwrap();
    let formula = |n: i64| if n < 0 { 0 } else { (n / 2 + 1) * (n + 1 - n / 2) };
    assert_eq!(line, Vec::from_iter((-2..10).map(formula).map(finite)));
    assert_eq!(formula(5), 12);
}

#[test]
fn formulas_are_factored_and_have_cases_only_where_needed() {
    for (set, expected) in [
        ("[i, j, k] : 0 <= k < j < i < n", &["n(n − 1)(n − 2)/6"][..]),
        ("[t, i, j] : 0 <= t < steps and 100 <= i, j < n", &["steps·(n − 100)²"]),
        ("[i, j] : 0 <= i < n and 0 <= j < m and j <= i", &["m(2n − m + 1)/2", "n(n + 1)/2"]),
        ("[i, j, k] : 0 <= i < n and 0 <= j, k <= i", &["n(n + 1)(2n + 1)/6"]),
        ("[i, j] : m <= j <= i < n", &["(n − m)(n − m + 1)/2"]),
        ("[i] : 0 <= i < n and i mod 2 = 0", &["⌊(n + 1)/2⌋"]),
        ("[c, i] : 0 <= c <= 1 and 0 <= i < n and i mod 2 = c", &["n"]),
        ("[i, j] : 0 <= i, j < n and (i = 0 or j = 0)", &["2n − 1"]),
    ] {
        let set: crate::Set = format!("[n, m, steps] -> {{ {set} }}").parse().unwrap();
        let cases = set.parametric_count().unwrap().cases(&"{ : }".parse().unwrap()).unwrap().unwrap();
        let mut formulas = Vec::from_iter(cases.iter().map(|case| case.value.factored().unwrap()));
        formulas.sort();
        assert_eq!(formulas, expected, "{set}");
    }
}

#[test]
fn the_cases_of_a_formula_are_disjoint_and_give_the_number_of_points() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..60 {
        let mut bound = || {
            format!(
                "{}i + {}j <= {}n + {}m + {}",
                rng.i8(-2..3),
                rng.i8(-1..3),
                rng.i8(0..2),
                rng.i8(-1..2),
                rng.i8(-3..4)
            )
        };
        let text = format!("[n, m] -> {{ [i, j] : 0 <= i < n and 0 <= j <= m and ({} or {}) }}", bound(), bound());
        let set: crate::Set = text.parse().unwrap();
        let cases = set.parametric_count().unwrap().cases(&"{ : }".parse().unwrap()).unwrap().unwrap();
        for (n, m) in (-1..8).flat_map(|n| (-1..8).map(move |m| (n, m))) {
            let values = crate::Bindings::from([("n".into(), n.into()), ("m".into(), m.into())]);
            let holding = Vec::from_iter(cases.iter().filter(|case| case.domain.contains(&[], &values).unwrap()));
            let count = holding.first().map_or(0.into(), |case| case.value.evaluate(&values).unwrap());
            let points = set.bind(&values).unwrap().points_i64(1000).unwrap();
            assert!(holding.len() <= 1 && count == points.len().into(), "{text} at {n}, {m}");
        }
    }
}

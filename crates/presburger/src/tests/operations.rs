//! Each operation against its definition, point by point, on random sets inside a small box.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::support::*;
use crate::*;

#[test]
fn boolean_operations_match_those_on_points() {
    for_seeds(|rng| {
        let dims = rng.usize(1..3);
        let ((a, in_a), (b, in_b)) = (random_set(rng, dims), random_set(rng, dims));
        assert_points(&a, &in_a);
        assert_points(&a.union(&b)?, &(&in_a | &in_b));
        assert_points(&a.intersect(&b)?, &(&in_a & &in_b));
        assert_points(&a.subtract(&b)?, &(&in_a - &in_b));
        assert_eq!(points(&a.complement()?), &grid(dims, REACH + 1).into_iter().collect::<Points>() - &in_a);
        assert_eq!(a.is_subset(&b)?, in_a.is_subset(&in_b));
        assert!(a.subtract(&b)?.union(&a.intersect(&b)?)?.is_equal(&a)?);
        Ok(())
    });
}

#[test]
fn simplifications_keep_the_points() {
    for_seeds(|rng| {
        let ((a, in_a), (b, in_b)) = (random_set(rng, 2), random_set(rng, 2));
        assert_points(&a.subtract(&b)?.union(&b)?.coalesce()?, &(&in_a | &in_b));
        assert_eq!(&points(&a.gist(&b)?) & &in_b, &in_a & &in_b);
        assert!(a.simple_hull()?.basic_set_count() <= 1 && points(&a.simple_hull()?).is_superset(&in_a));
        let sizes = a.union(&b)?.make_disjoint()?.basic_sets().iter().map(|piece| points(piece).len()).sum::<usize>();
        assert_eq!(sizes, (&in_a | &in_b).len());
        Ok(())
    });
}

#[test]
fn projection_is_the_exact_shadow() {
    for_seeds(|rng| {
        let (set, inside) = random_set(rng, 3);
        let mut kept = vec![0, 1, 2];
        rng.shuffle(&mut kept);
        kept.truncate(rng.usize(1..3));
        assert_points(
            &set.project_onto(&kept)?,
            &inside.iter().map(|p| kept.iter().map(|&k| p[k]).collect()).collect(),
        );
        Ok(())
    });
}

#[test]
fn composition_joins_on_the_middle() {
    for_seeds(|rng| {
        let ((first, in_first), (second, in_second)) = (random_map(rng, 1, 1), random_map(rng, 1, 1));
        let joined = in_first.iter().flat_map(|a| in_second.iter().filter(|b| b[1] == a[1]).map(|b| vec![a[0], b[0]]));
        assert_points(first.apply_range(&second.reverse())?.wrap(), &joined.collect());
        let differences: Points = in_first.iter().map(|pair| vec![pair[1] - pair[0]]).collect();
        let deltas = first.deltas()?;
        assert!(
            grid(1, 2 * REACH + 1)
                .iter()
                .all(|d| deltas.contains(&ints(d), &Bindings::new()).unwrap() == differences.contains(d))
        );
        assert_eq!(
            first.is_single_valued()?,
            in_first.len() == in_first.iter().map(|p| p[0]).collect::<BTreeSet<_>>().len()
        );
        Ok(())
    });
}

#[test]
fn lexicographic_optima_are_the_first_and_last_outputs() {
    for_seeds(|rng| {
        let inputs = rng.usize(1..3);
        let (map, pairs) = random_map(rng, inputs, 3 - inputs);
        let unbeaten = |beats: fn(&Vec<i64>, &Vec<i64>) -> bool| -> Points {
            pairs.iter().filter(|a| !pairs.iter().any(|b| b[..inputs] == a[..inputs] && beats(b, a))).cloned().collect()
        };
        assert_points(map.lexmin()?.wrap(), &unbeaten(|b, a| b < a));
        assert_points(map.lexmax()?.wrap(), &unbeaten(|b, a| b > a));
        Ok(())
    });
}

#[test]
fn minima_and_samples_are_attained() {
    for_seeds(|rng| {
        let (set, inside) = random_set(rng, 3);
        let aff = random_aff(rng, 3, 1);
        assert_eq!(
            set.minimum(&aff)?.finite(),
            inside.iter().filter_map(|p| aff.evaluate(&ints(p), &Bindings::new())).min()
        );
        let smallest = inside.iter().min_by_key(|p| Vec::from_iter(p.iter().map(|value| (value.abs(), *value < 0))));
        assert_eq!(set.sample()?.map(|point| point.coordinates), smallest.map(|point| ints(point)));
        assert!(set.is_bounded()?);
        Ok(())
    });
}

#[test]
fn emptiness_is_exact_for_thin_slabs() {
    for_seeds(|rng| {
        let mut constraints =
            Vec::from_iter((0..3).flat_map(|d| [Aff::dim(d) + 4, -Aff::dim(d) + 4]).map(Constraint::non_negative));
        for _ in 0..3 {
            let slab = (0..3).fold(Aff::constant(rng.i64(-9..9)), |sum, dim| sum + Aff::dim(dim) * rng.i64(-19..19));
            constraints.extend([Constraint::non_negative(-&slab + rng.i64(1..14)), Constraint::non_negative(slab)]);
        }
        let is_inside = |p: &Vec<i64>| constraints.iter().all(|c| c.holds(&ints(p), &Bindings::new()).unwrap());
        assert_eq!(
            Set::from_constraints(Space::anonymous(3), &constraints)?.is_empty(),
            !grid(3, 4).iter().any(is_inside)
        );
        Ok(())
    });
}

#[test]
fn integers_widen_and_narrow_again() {
    let edges = [i64::MIN, i64::MIN + 1, -7, -1, 1, 3, i64::MAX];
    for (a, b) in edges.iter().flat_map(|&a| edges.map(|b| (i128::from(a), i128::from(b)))) {
        let (x, y) = (Int::from(a), Int::from(b));
        assert_eq!([&x + &y, &x - &y, &x * &y, -&x], [a + b, a - b, a * b, -a].map(Int::from));
        assert_eq!((&x * &y).floor_div(&y), x);
        assert_eq!(x.floor_div(&y), Int::from((a * b.signum()).div_euclid(b.abs())));
        assert_eq!(x.floor_div(&y) * &y + x.modulo(&y), x);
        assert_eq!((&x * &y).cmp(&x), (a * b).cmp(&a));
        assert_eq!((&x * &y).gcd(&y), y.abs());
    }
}

#[test]
fn running_out_of_budget_is_an_answer() {
    let (set, _) = random_set(&mut Rng::with_seed(1), 3);
    assert_eq!(budget::within(5, || set.complement().map(drop)), Err(Error::Budget));
    assert!(set.complement().is_ok());
}

#[test]
fn printing_and_reading_back_gives_the_same_set() {
    for_seeds(|rng| {
        let (set, inside) = random_set(rng, 2);
        assert_points(&read_set(&set.to_string()), &inside);
        let (map, pairs) = random_map(rng, 1, 1);
        assert_points(read_map(&map.to_string()).wrap(), &pairs);
        Ok(())
    });
}

#[test]
fn simplified_sets_read_as_a_person_would_write_them() {
    for (given, printed) in [
        ("[N] -> { S[i, j] : i >= 0 and i <= -1 + N and j >= 0 and j <= i }", "[N] -> { S[i, j] : 0 <= j <= i < N }"),
        ("{ [i] : 0 <= i <= 4; [i] : 5 <= i <= 9 }", "{ [i] : 0 <= i <= 9 }"),
        ("{ [i] : i mod 2 = 0 or i mod 2 = 1 }", "{ [i] }"),
        ("{ [i] : exists a : i = 3a - 1 and i >= 0 }", "{ [i] : i >= 0 and i mod 3 = 2 }"),
        ("{ [i, j] : 2 <= i + j <= 6 }", "{ [i, j] : 2 <= i + j <= 6 }"),
    ] {
        assert_eq!(read_set(given).coalesce().unwrap().to_string(), printed);
    }
}

#[test]
fn optima_hold_for_all_parameter_values() {
    for (given, least) in [
        ("[n] -> { [i] -> [j] : j >= i and j >= n }", "[n] -> { [i] -> [max(i, n)] }"),
        ("{ [i] -> [j] : j >= i and j mod 3 = 1 }", "{ [i] -> [1 + 3*ceil((i - 1)/3)] }"),
        ("[n] -> { [i] -> [j] : j <= i; [i] -> [0] }", "{ [i] -> [j] : false }"),
        ("{ [i] -> [j, k] : 2j + 3k = i and j, k >= 0 }", "{ [i] -> [j, k] : 2j + 3k = i and 0 <= j <= 2 and k >= 0 }"),
    ] {
        assert!(read_map(given).lexmin().unwrap().wrap().is_equal(read_map(least).wrap()).unwrap(), "{given}");
    }
}

#[test]
fn a_tile_index_is_solved_as_the_floor_that_it_is() {
    let tiles = read_map("{ [i] -> [t] : i - 3 <= 4t <= i }").lexmin_pw_multi_aff().unwrap().into_pieces();
    assert_eq!(Vec::from_iter(tiles.into_iter().map(|piece| piece.value)), [[Aff::dim(0).floor_div(&4.into())]]);
}

#[test]
fn emptiness_is_exact_for_unbounded_sets() {
    // A prism over a triangle without integer points, and the same a little larger.
    let prism = |top: i32| {
        format!("{{ [x, y, z] : 3x - 3z >= 1 + y - z and 3y - 3z >= 1 + x - z and 2x + 2y - 4z <= {top} + x - z }}")
    };
    assert!(read_set(&prism(2)).is_empty());
    assert!(!read_set(&prism(3)).is_empty());
}

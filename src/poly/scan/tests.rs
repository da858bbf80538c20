use super::*;
use crate::poly::tests::random_set;
use crate::poly::{Int, budget, parse};

#[test]
fn scanning_and_ranking_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..160 {
        let (set, points) = random_set(&mut rng, round % 4);
        let points = Vec::from_iter(points);
        assert_eq!(set.points(usize::MAX).unwrap(), points, "{set}");
        let ranking = Ranking::new(std::slice::from_ref(&set)).unwrap().unwrap();
        assert_eq!(ranking.nth(&points.len().into()).unwrap(), None, "{set}");
        if let Some(number) = rng.choice(0..points.len()) {
            let point: Vec<Int> = points[number].iter().map(|&value| value.into()).collect();
            assert_eq!(ranking.rank(&point).unwrap(), number.into(), "{set}");
            assert_eq!(ranking.nth(&number.into()).unwrap(), Some(point), "{set}");
        }
    }
}

#[test]
fn a_stride_is_stepped_over() {
    let set = parse::set("{ [i, j] : 0 <= i, j < 2000000 and i mod 1000000 = 3 and (i + j) mod 1500000 = 0 }");
    let points = budget::within(2_000, || set.points(9)).unwrap();
    assert_eq!(points, [[3, 1_499_997], [1_000_003, 499_997], [1_000_003, 1_999_997]]);
}

#[test]
fn what_cannot_be_listed_is_refused() {
    for text in ["{ [i] : i >= 0 }", "{ [i] : 0 <= i - 9223372036854775807 <= 1 }"] {
        assert!(parse::set(text).points(5).is_err(), "{text}");
    }
    assert!(Ranking::new(&[parse::set("{ [i] : i >= 0 }")]).unwrap().is_none());
}

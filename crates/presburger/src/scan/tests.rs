use super::*;
use crate::tests::support::{random_set, read_set};
use crate::{Error, Int, budget};

#[test]
fn scanning_and_ranking_agree_with_brute_force() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..160 {
        let (set, points) = random_set(&mut rng, round % 4);
        let points = Vec::from_iter(points);
        assert_eq!(set.points_i64(usize::MAX).unwrap(), points, "{set}");
        let ranking = Ranking::new(std::slice::from_ref(&set)).unwrap();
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
    let set = read_set("{ [i, j] : 0 <= i, j < 2000000 and i mod 1000000 = 3 and (i + j) mod 1500000 = 0 }");
    let points = budget::within(2_000, || set.points_i64(9)).unwrap();
    assert_eq!(points, [[3, 1_499_997], [1_000_003, 499_997], [1_000_003, 1_999_997]]);
}

#[test]
fn what_cannot_be_listed_is_refused() {
    assert_eq!(read_set("{ [i] : i >= 0 }").points_i64(5), Err(Error::Unbounded));
    assert_eq!(read_set("{ [i] : 0 <= i - 9223372036854775807 <= 1 }").points_i64(5), Err(Error::Overflow));
    assert_eq!(Ranking::new(&[read_set("{ [i] : i >= 0 }")]).err(), Some(Error::Unbounded));
}

#[test]
fn a_scan_ends_after_its_budget_does() {
    let set = read_set("{ [i, j] : 0 <= i <= 5000 and 0 <= 1000j - 999i <= 1 }");
    let mut scan = set.scan().unwrap();
    assert_eq!(budget::within(10, || scan.find_map(Result::err)), Some(Error::Budget));
    assert_eq!(scan.next(), None);
}

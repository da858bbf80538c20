//! Each error arises where its documentation says, and the budget behaves as promised.

use std::panic::catch_unwind;

use super::support::*;
use crate::budget::{fresh, spend, within};
use crate::*;

#[test]
fn a_nested_budget_counts_against_the_enclosing_one() {
    within(100, || {
        assert_eq!(within(1_000, || spend(60)), Ok(()));
        assert_eq!(within(10, || spend(11)), Err(Error::Budget));
        assert_eq!([spend(30), spend(1)], [Ok(()), Err(Error::Budget)]);
    });
}

#[test]
fn a_fresh_budget_ignores_the_enclosing_one() {
    within(5, || {
        assert_eq!(fresh(100, || [spend(100), spend(1)]), [Ok(()), Err(Error::Budget)]);
        assert_eq!([spend(5), spend(1)], [Ok(()), Err(Error::Budget)]);
    });
}

#[test]
fn a_panic_restores_the_enclosing_budget() {
    within(100, || {
        assert!(catch_unwind(|| within(10, || spend(4).map(|()| panic!("on purpose")))).is_err());
        assert!(catch_unwind(|| fresh(10, || spend(4).map(|()| panic!("on purpose")))).is_err());
        assert_eq!([spend(96), spend(1)], [Ok(()), Err(Error::Budget)]);
    });
}

#[test]
fn an_infinite_set_is_unbounded() {
    let strip = read_set("{ [i, j] : 0 <= i < 3 and j <= i }");
    assert_eq!(strip.points(1), Err(Error::Unbounded));
    assert_eq!(strip.project_counts(&[1]), Err(Error::Unbounded));
    assert_eq!(strip.project_counts(&[0]).unwrap().len(), 3);
    assert_eq!(strip.minimum(&Aff::dim(1)), Ok(Optimum::Unbounded));
    assert_eq!(strip.fix(0, &7.into()).unwrap().minimum(&Aff::dim(1)), Ok(Optimum::Empty));
}

#[test]
fn a_number_beyond_a_machine_word_overflows() {
    let big = Int::from(i64::MAX) + 1;
    assert_eq!(big.try_to_i64(), Err(Error::Overflow));
    assert_eq!(CompiledAff::new(&(Aff::dim(0) * &big)).err(), Some(Error::Overflow));
    let axis = Axis { dim: 0, first: 0, bin: 1, cells: usize::MAX };
    assert_eq!(read_set("{ [0] }").histogram(&[axis, axis]), Err(Error::Overflow));
}

#[test]
fn a_missing_parameter_is_named() {
    let set = read_set("[unused, m, n] -> { [i] : m <= i < n }");
    let (only_m, missing) = (Bindings::from([("m".into(), Int::ZERO)]), Some(Error::MissingParameter("n".into())));
    let bound = set.bind(&only_m).unwrap();
    assert_eq!(bound.count().err(), missing);
    assert_eq!(bound.points(1).err(), missing);
    assert_eq!(bound.histogram(&[]).err(), missing);
    assert_eq!(Ranking::new(&[bound]).err(), missing);
    assert_eq!(set.contains(&[Int::ONE], &only_m).err(), missing);
    assert_eq!(set.parametric_count().unwrap().evaluate(&only_m).err(), missing);
    assert_eq!(PwAff::new(Space::anonymous(0), Aff::param("n")).evaluate(&[], &only_m).err(), missing);
    assert_eq!(CompiledAff::new(&Aff::param("n")).err(), missing);
    assert_eq!(read_set("[unused] -> { [0:4] }").count(), Ok(Count::Finite(5.into())));
}

#[test]
fn operands_in_different_spaces_mismatch() {
    let (s, s_to_s) = (read_set("{ S[i] }"), read_map("{ S[i] -> S[i] }"));
    for text in ["{ T[i] }", "{ [i] }", "{ S[i, j] }", "{ S[[] -> [i]] }"] {
        let other = read_set(text);
        let (identity, function) = (Map::identity(&other).unwrap(), PwAff::new(s.space().clone(), Aff::dim(0)));
        let errors = [
            s.union(&other).err(),
            s.intersect(&other).err(),
            s.subtract(&other).err(),
            s.gist(&other).err(),
            s.is_subset(&other).err(),
            other.apply(&s_to_s).err(),
            s_to_s.intersect_range(&other).err(),
            s_to_s.subtract_domain(&other).err(),
            s_to_s.apply_range(&identity).err(),
            s_to_s.apply_domain(&identity).err(),
            s_to_s.range_product(&identity).err(),
            s_to_s.as_pw_multi_aff_on(&other).err(),
            Map::from_domain_and_range(&s, &other).unwrap().deltas().err(),
            function.intersect_domain(&other).err(),
            Ranking::new(&[s.clone(), other.clone()]).err(),
        ];
        for (position, error) in errors.into_iter().enumerate() {
            assert_eq!(error, Some(Error::mismatch(s.space(), other.space())), "operation {position} with {text}");
        }
        assert!(matches!(s_to_s.union(&identity), Err(Error::SpaceMismatch { .. })));
        assert!(matches!(s.intersect_params(&other), Err(Error::SpaceMismatch { .. })));
    }
    let error = s.intersect(&read_set("{ T[i] }")).unwrap_err();
    assert_eq!(error.to_string(), "expected the space `S[i]`, found `T[i]`");
}

#[test]
fn values_and_errors_can_cross_threads() {
    let set = read_set("{ [i] : 0 <= i < 2^70 }");
    let outcome = std::thread::spawn(move || set.count()).join().unwrap();
    assert_eq!(outcome, Ok(Count::Finite(Int::from(2).pow(70))));
}

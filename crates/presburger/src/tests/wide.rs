//! Sets with many dimensions, and sets whose numbers outgrow machine words inside the solver.

use fastrand::Rng;

use super::support::*;
use crate::*;

/// A set in the usual small box, cut by planes whose coefficients have `bits` bits and no common factor.
fn random_wide_set(rng: &mut Rng, dims: usize, bits: u32) -> Result<(Set, Points)> {
    let scale = Int::from(2).pow(bits);
    let number = |rng: &mut Rng| &scale * rng.i64(-3..=3) + rng.i64(-999..999);
    let mut constraints = walls(dims);
    for _ in 0..rng.usize(1..4) {
        let plane = (0..dims).fold(Aff::constant(number(rng)), |sum, dim| sum + Aff::dim(dim) * &number(rng));
        constraints.push(Constraint::non_negative(plane));
    }
    Ok((Set::from_constraints(Space::anonymous(dims), &constraints)?, solutions(dims, &constraints)))
}

fn walls(dims: usize) -> Vec<Constraint> {
    (0..dims).flat_map(|dim| [Aff::dim(dim) + REACH, -Aff::dim(dim) + REACH]).map(Constraint::non_negative).collect()
}

fn solutions(dims: usize, constraints: &[Constraint]) -> Points {
    let holds = |point: &Vec<i64>| {
        let point = ints(point);
        constraints.iter().rev().all(|constraint| constraint.holds(&point, &Bindings::new()).unwrap())
    };
    grid(dims, REACH).into_iter().filter(holds).collect()
}

/// Large coefficients can make a polyhedron long and thin in a direction that the solver does not try, and then it runs
/// out of budget. That must stay rare, and every answer that it does give must be right.
#[test]
fn coefficients_may_overflow_inside_the_solver() {
    let check = |rng: &mut Rng| -> Result<()> {
        // With 31 or 60 bits the input fits a word and only products overflow.
        let (dims, bits) = (rng.usize(2..4), [31, 60, 70][rng.usize(..3)]);
        let ((a, in_a), (b, in_b)) = (random_wide_set(rng, dims, bits)?, random_wide_set(rng, dims, bits)?);
        assert_eq!(a.points_i64(usize::MAX)?, Vec::from_iter(in_a.iter().cloned()), "{a}");
        assert_eq!(a.count()?, Count::Finite(in_a.len().into()), "{a}");
        assert_points(&a.intersect(&b)?, &(&in_a & &in_b));
        assert_points(&a.subtract(&b)?, &(&in_a - &in_b));
        assert_points(&a.union(&b)?.coalesce()?, &(&in_a | &in_b));
        assert_points(&a.project_out(0..1)?, &in_a.iter().map(|point| point[1..].to_vec()).collect());
        assert_points(&a.lexmin()?, &in_a.first().cloned().into_iter().collect());
        assert_eq!(a.maximum(&Aff::dim(1))?.finite(), in_a.iter().map(|point| Int::from(point[1])).max(), "{a}");
        Ok(())
    };
    let mut answered = 0;
    for seed in 0..200 {
        match budget::within(1_000_000, || check(&mut Rng::with_seed(seed))) {
            Ok(()) => answered += 1,
            Err(error) => assert_eq!(error, Error::Budget, "seed {seed}"),
        }
    }
    assert!(answered >= 190, "{answered}");
}

#[test]
fn sets_of_five_dimensions_agree_with_brute_force() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..12 {
        let mut constraints = walls(5);
        constraints.extend((0..4).map(|_| Constraint::non_negative(random_aff(&mut rng, 5, 0))));
        let set = Set::from_constraints(Space::anonymous(5), &constraints).unwrap();
        let inside = solutions(5, &constraints);
        assert_eq!(set.count().unwrap(), Count::Finite(inside.len().into()), "{set}");
        assert_eq!(set.points_i64(usize::MAX).unwrap(), Vec::from_iter(inside.iter().cloned()), "{set}");
        assert_points(&set.project_onto(&[3, 0]).unwrap(), &inside.iter().map(|p| vec![p[3], p[0]]).collect());
    }
}

#[test]
fn small_points_are_listed_whatever_the_coefficients() {
    let set =
        read_set("{ [i, j] : 0 <= i <= 3 and 0 <= j <= 5 and 20000000000000000003i - 20000000000000000001j >= 5 }");
    assert_eq!(set.points_i64(99).unwrap(), [[1, 0], [2, 0], [2, 1], [3, 0], [3, 1], [3, 2], [3, 3]]);
    // Here every number of the text fits a word, and only the products in the bounds do not.
    let set = read_set("{ [i, j] : 4000000000 <= i <= 4000000001 and 0 <= 4000000007i - 4000000009j <= 4000000008 }");
    assert_eq!(set.points_i64(99).unwrap(), [[4_000_000_000, 3_999_999_998], [4_000_000_001, 3_999_999_999]]);
}

#[test]
fn points_may_lie_anywhere() {
    for_seeds(|rng| {
        let (set, inside) = random_set(rng, 2);
        let shift = Int::from(2).pow([60, 61, 62, 63, 64, 100][rng.usize(..6)]) * [1, -1][rng.usize(..2)];
        let moved = set.preimage(Space::anonymous(2), &[Aff::dim(0) - Aff::constant(&shift), Aff::dim(1)])?;
        let expected = Vec::from_iter(inside.iter().map(|point| vec![&shift + point[0], point[1].into()]));
        assert_eq!(moved.points(usize::MAX)?, expected, "{moved}");
        let narrowed = expected.iter().map(|point| point.iter().map(Int::try_to_i64).collect());
        assert_eq!(moved.points_i64(usize::MAX), narrowed.collect(), "{moved}");
        Ok(())
    });
}

//! Generators and integer programs against the points themselves.

use fastrand::Rng;

use crate::{Aff, Constraint, Int, IntegerProgram, Optimum, Set, Space};

fn random_aff(rng: &mut Rng, dims: usize) -> Aff {
    (0..dims).fold(Aff::constant(rng.i64(-4..9)), |sum, dim| sum + Aff::dim(dim) * rng.i64(-3..4))
}

#[test]
fn a_program_finds_the_first_point_of_its_box_that_satisfies_it() {
    let mut feasible = 0;
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let rows = Vec::from_iter((0..rng.usize(1..6)).map(|_| ([(); 3].map(|()| rng.i64(-5..6)), rng.i64(-9..6))));
        let mut program = IntegerProgram::new(3);
        (0..3).for_each(|unknown| program.require(vec![(unknown, -1)], 5));
        rows.iter().for_each(|(row, constant)| program.require(row.iter().copied().enumerate().collect(), *constant));
        let expected = (0..216).map(|number| vec![number / 36, number / 6 % 6, number % 6]).find(|point| {
            rows.iter().all(|(row, constant)| row.iter().zip(point).map(|(a, b)| a * b).sum::<i64>() + constant >= 0)
        });
        feasible += usize::from(expected.is_some());
        assert_eq!(program.lexmin().unwrap(), expected, "seed {seed}");
    }
    assert!((100..350).contains(&feasible), "{feasible}");
}

#[test]
fn a_function_that_no_generator_makes_negative_is_non_negative_on_the_set() {
    let mut proven = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let constraints = Vec::from_iter((0..rng.usize(1..8)).map(|position| match random_aff(&mut rng, 3) {
            aff if position == 4 => Constraint::zero(aff),
            aff => Constraint::non_negative(aff),
        }));
        let set = Set::from_constraints(Space::anonymous(3), &constraints).unwrap();
        let generators = set.generators().unwrap().concat();
        let holds = |aff: &Aff| {
            generators.iter().all(|generator| {
                let linear = aff.evaluate(&generator.coordinates, &Default::default()).unwrap() - aff.constant_term();
                !(linear + aff.constant_term() * &generator.denominator).is_negative()
            })
        };
        assert!(constraints.iter().all(|constraint| holds(&constraint.aff)), "seed {seed}: a generator lies outside");
        for aff in (0..30).map(|_| random_aff(&mut rng, 3)).filter(|aff| !set.is_empty() && holds(aff)) {
            assert!(matches!(set.minimum(&aff).unwrap(), Optimum::Finite(least) if least >= Int::ZERO), "seed {seed}");
            proven += 1;
        }
    }
    assert!(proven > 100, "{proven}");
}

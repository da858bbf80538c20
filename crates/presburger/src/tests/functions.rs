//! Piecewise functions and compiled expressions, against their values at each point.

use super::support::*;
use crate::*;

#[test]
fn an_optimum_as_a_function_gives_the_first_output() {
    for_seeds(|rng| {
        let (map, pairs) = random_map(rng, 1, 2);
        let function = map.lexmin_pw_multi_aff()?;
        let reread: UnionMap = function.to_string().parse().unwrap();
        assert!(reread.is_equal(&function.to_map()?.into())?, "{function}");
        for input in -REACH - 1..=REACH + 1 {
            let (point, none) = (ints(&[input]), Bindings::new());
            let first = pairs.iter().find(|pair| pair[0] == input).map(|pair| ints(&pair[1..]));
            assert_eq!(function.evaluate(&point, &none)?, first, "{map}");
            assert_eq!(function.domain().contains(&point, &none)?, first.is_some(), "{map}");
            assert_eq!(function.coordinate(1).evaluate(&point, &none)?, first.map(|output| output[1].clone()), "{map}");
        }
        Ok(())
    });
}

#[test]
fn only_a_single_valued_map_is_a_function() {
    let function: PwMultiAff = "{ [i] -> [j, i] : 0 <= i - 3j < 3 }".parse().unwrap();
    assert_eq!(function.evaluate(&ints(&[-4]), &Bindings::new()), Ok(Some(ints(&[-2, -4]))));
    assert!("{ [i] -> [j] : 0 <= i - 3j < 4 }".parse::<PwMultiAff>().unwrap_err().message.contains("several outputs"));
}

#[test]
fn compiled_expressions_agree_with_exact_ones() {
    for_seeds(|rng| {
        let aff = random_aff(rng, 2, 2);
        let constraint = Constraint { aff: aff.clone(), is_equality: rng.bool() };
        let (compiled, condition) =
            (CompiledAff::new(&aff)?, CompiledConjunction::new(std::slice::from_ref(&constraint))?);
        for point in grid(2, REACH) {
            assert_eq!(Some(compiled.evaluate(&point).into()), aff.evaluate(&ints(&point), &Bindings::new()), "{aff}");
            assert_eq!(
                Some(condition.holds(&point)),
                constraint.holds(&ints(&point), &Bindings::new()),
                "{constraint}"
            );
        }
        Ok(())
    });
}

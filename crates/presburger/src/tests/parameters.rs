//! Operations on sets with named parameters, against the same operations on points at each parameter value.

use fastrand::Rng;

use super::support::*;
use crate::*;

const NAMES: [&str; 3] = ["l", "m", "n"];

/// A random set, with the points that it has when its parameters are taken for leading dimensions.
struct Family {
    set: Set,
    names: Vec<&'static str>,
    points: Points,
}

impl Family {
    /// The set has one or two of the parameters, in any order, so that operations have to align them.
    fn random(rng: &mut Rng, dims: usize) -> Result<Family> {
        let mut names = NAMES.to_vec();
        rng.shuffle(&mut names);
        names.truncate(rng.usize(1..3));
        let (flat, points) = random_set(rng, names.len() + dims);
        let values = Vec::from_iter(names.iter().map(|&name| Aff::param(name)).chain((0..dims).map(Aff::dim)));
        let declared = Vec::from_iter(names.iter().map(|&name| Name::from(name)));
        Ok(Family { set: flat.preimage(Space::anonymous(dims), &values)?.with_parameters(&declared), names, points })
    }

    fn at(&self, values: &Bindings) -> Points {
        let prefix = Vec::from_iter(self.names.iter().map(|&name| values[name].to_i64().unwrap()));
        self.points.iter().filter_map(|point| point.strip_prefix(&prefix[..])).map(<[i64]>::to_vec).collect()
    }
}

fn random_values(rng: &mut Rng) -> Vec<Bindings> {
    (0..6).map(|_| NAMES.iter().map(|&name| (name.into(), rng.i64(-REACH..=REACH).into())).collect()).collect()
}

#[test]
fn algebra_holds_at_each_parameter_value() {
    for_seeds(|rng| {
        let (a, b) = (Family::random(rng, 2)?, Family::random(rng, 2)?);
        let (union, common, rest) = (a.set.union(&b.set)?, a.set.intersect(&b.set)?, a.set.subtract(&b.set)?);
        let (coalesced, gist, reread) = (union.coalesce()?, a.set.gist(&b.set)?, read_set(&common.to_string()));
        for values in random_values(rng) {
            let (in_a, in_b) = (a.at(&values), b.at(&values));
            assert_points(&union.bind(&values)?, &(&in_a | &in_b));
            assert_points(&coalesced.bind(&values)?, &(&in_a | &in_b));
            assert_points(&common.bind(&values)?, &(&in_a & &in_b));
            assert_points(&reread.bind(&values)?, &(&in_a & &in_b));
            assert_points(&rest.bind(&values)?, &(&in_a - &in_b));
            assert_eq!(&points(&gist.bind(&values)?) & &in_b, &in_a & &in_b);
        }
        Ok(())
    });
}

#[test]
fn projections_optima_and_counts_hold_at_each_parameter_value() {
    for_seeds(|rng| {
        let family = Family::random(rng, 2)?;
        let set = &family.set;
        let (shadow, normalised_if_nonempty, size) = (set.project_out(0..1)?, set.params()?, set.parametric_count()?);
        let (least, greatest) = (set.lexmin()?, set.lexmax()?);
        for values in random_values(rng) {
            let inside = family.at(&values);
            assert_points(&shadow.bind(&values)?, &inside.iter().map(|point| point[1..].to_vec()).collect());
            assert_eq!(normalised_if_nonempty.contains(&[], &values)?, !inside.is_empty(), "{set} at {values:?}");
            assert_eq!(size.evaluate(&values)?, Count::Finite(inside.len().into()), "{set} at {values:?}");
            assert_points(&least.bind(&values)?, &inside.first().cloned().into_iter().collect());
            assert_points(&greatest.bind(&values)?, &inside.last().cloned().into_iter().collect());
        }
        Ok(())
    });
}

#[test]
fn a_deferred_difference_has_the_points_of_the_subtraction() {
    for_seeds(|rng| {
        let whole = Family::random(rng, 2)?;
        let removed = [Family::random(rng, 2)?, Family::random(rng, 2)?];
        let mut rest = Difference::from(whole.set.clone());
        removed.iter().try_for_each(|part| rest.remove(&part.set))?;
        let (expanded, part) = (rest.expand()?, rest.any_part()?);
        assert!(part.is_subset(&expanded)? && part.is_empty() == expanded.is_empty());
        let simplified = rest.simplified()?;
        let reread: UnionSet = Difference::union_text(std::slice::from_ref(&simplified)).parse().unwrap();
        let reread = reread.parts().first().cloned().unwrap_or_else(|| Set::empty(Space::anonymous(2)));
        for values in random_values(rng) {
            let expected = removed.iter().fold(whole.at(&values), |points, part| &points - &part.at(&values));
            for found in
                [rest.bind(&values)?, simplified.bind(&values)?, expanded.bind(&values)?, reread.bind(&values)?]
            {
                assert_points(&found, &expected);
            }
        }
        Ok(())
    });
}

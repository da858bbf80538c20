//! The operations on maps and unions that are built from the basic ones.

use super::support::*;
use crate::*;

#[test]
fn operations_on_maps_match_those_on_pairs() {
    for_seeds(|rng| {
        let ((a, in_a), (b, in_b)) = (random_map(rng, 1, 1), random_map(rng, 1, 1));
        let (set, inside) = random_set(rng, 1);
        let kept = |test: &dyn Fn(&[i64]) -> bool| Points::from_iter(in_a.iter().filter(|pair| test(pair)).cloned());
        assert_points(a.intersect(&b)?.wrap(), &(&in_a & &in_b));
        assert_points(a.subtract_domain(&set)?.wrap(), &kept(&|pair| !inside.contains(&pair[..1])));
        assert_points(a.subtract_range(&set)?.wrap(), &kept(&|pair| !inside.contains(&pair[1..])));
        assert_points(a.gist_domain(&set)?.intersect_domain(&set)?.wrap(), &kept(&|pair| inside.contains(&pair[..1])));
        assert_points(a.intersect(&Map::lex_less(Space::anonymous(1))?)?.wrap(), &kept(&|pair| pair[0] < pair[1]));
        assert_points(Map::identity(&set)?.wrap(), &inside.iter().map(|point| point.repeat(2)).collect());
        let joined = in_a.iter().flat_map(|p| in_b.iter().filter(|q| q[0] == p[0]).map(|q| vec![q[1], p[1]]));
        assert_points(a.apply_domain(&b)?.wrap(), &joined.collect());
        let squares = inside.iter().flat_map(|x| inside.iter().map(|y| vec![x[0], y[0]]));
        assert_points(&set.product(&set)?, &squares.collect());
        assert_eq!(a.is_injective()?, in_a.len() == Points::from_iter(in_a.iter().map(|pair| vec![pair[1]])).len());
        assert_eq!(a.contains(&ints(&[1]), &ints(&[-2]), &Bindings::new())?, in_a.contains(&vec![1, -2]));
        Ok(())
    });
}

#[test]
fn unions_pair_their_parts_by_space() -> Result<(), Box<dyn std::error::Error>> {
    let writes: UnionMap = "{ S[i] -> A[i] : 0 <= i < 9; T[] -> B[] }".parse()?;
    let reads: UnionMap = "{ S[i] -> A[i - 2] : 0 <= i < 9; S[4] -> B[]; U[] -> C[] }".parse()?;
    let flow = writes.apply_range(&reads.reverse())?;
    assert!(flow.is_equal(&"{ S[i] -> S[i + 2] : 0 <= i < 7; T[] -> S[4] }".parse()?)?);
    assert!(flow.domain()?.is_equal(&"{ S[0:6]; T[] }".parse()?)?);
    assert!(flow.deltas()?.is_equal(&"{ S[2] }".parse()?)?);
    assert!(flow.intersect_range(&"{ S[4]; U[] }".parse()?)?.is_equal(&"{ S[2] -> S[4]; T[] -> S[4] }".parse()?)?);
    assert!(writes.intersect(&reads)?.is_empty());
    assert_eq!(writes.union(&reads).parts().len(), 4);
    Ok(())
}

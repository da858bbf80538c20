//! The faces of a tile in a 3-D plot: the convex hull of small cubes around its points.
//!
//! The hull grows point by point. Each new point removes the triangles that it can see, and is joined to the rim of the hole.
//! All arithmetic is in integers, so triangles of one face have exactly the same normal.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};
use num_integer::gcd;

use crate::views::domain::data::{Face, Spot};

/// Coordinates are multiplied by this, and a cube reaches one unit from its point. That leaves a gap between tiles.
const SCALE: i64 = 4;

fn minus(a: Spot, b: Spot) -> Spot {
    [0, 1, 2].map(|k| a[k] - b[k])
}

fn normal([a, b, c]: [Spot; 3]) -> Spot {
    let (u, v) = (minus(b, a), minus(c, a));
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}

fn sees(point: Spot, triangle: [Spot; 3]) -> bool {
    normal(triangle).iter().zip(minus(point, triangle[0])).map(|(a, b)| i128::from(*a) * i128::from(b)).sum::<i128>()
        > 0
}

/// Returns the faces around `spots`, with their corners measured from the first spot.
pub(super) fn faces(spots: &[Spot]) -> Vec<Face> {
    let spots = BTreeSet::from_iter(spots.iter().map(|&spot| minus(spot, spots[0])));
    if spots.iter().flatten().any(|value| value.abs() > 1 << 20) {
        return Vec::new();
    }
    let is_between = |spot: Spot| {
        [[1, 0, 0], [0, 1, 0]]
            .iter()
            .any(|step| [*step, step.map(|it| -it)].iter().all(|it| spots.contains(&minus(spot, *it))))
    };
    let cubes = iproduct!(spots.iter().filter(|spot| !is_between(**spot)), [-1, 1], [-1, 1], [-1, 1]);
    let [a, b, c, d] = [[-1, -1, -1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]];
    let mut triangles = vec![[a, c, b], [a, b, d], [a, d, c], [b, c, d]];
    for point in cubes.map(|(spot, x, y, z)| [SCALE * spot[0] + x, SCALE * spot[1] + y, SCALE * spot[2] + z]) {
        let seen = triangles.extract_if(.., |triangle| sees(point, *triangle));
        let edges = BTreeSet::from_iter(seen.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]));
        triangles.extend(edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a))).map(|&(a, b)| [a, b, point]));
    }
    let mut corners: BTreeMap<Spot, BTreeSet<Spot>> = BTreeMap::new();
    for triangle in triangles {
        let normal = normal(triangle);
        corners.entry(normal.map(|part| part / normal.into_iter().fold(0, gcd).max(1))).or_default().extend(triangle);
    }
    let face = |(normal, corners): (Spot, BTreeSet<Spot>)| Face {
        normal: normal.map(|part| part as f64),
        corners: corners.into_iter().map(|corner| corner.map(|part| part as f64 / SCALE as f64)).collect_vec(),
    };
    corners.into_iter().map(face).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_has_six_faces_and_no_point_lies_outside_any_face_of_a_skewed_tile() {
        let tile =
            |skew: i64| iproduct!(3..6, 0..4, 0..2).map(|(x, y, z)| [x + skew * y, y, z + skew * x]).collect_vec();
        assert_eq!(faces(&tile(0)).len(), 6);
        let (spots, height) =
            (tile(2), |normal: [f64; 3], at: [f64; 3]| (0..3).map(|k| normal[k] * at[k]).sum::<f64>());
        for Face { normal, corners } in faces(&spots) {
            let top = spots
                .iter()
                .map(|&spot| height(normal, minus(spot, spots[0]).map(|it| it as f64)))
                .fold(f64::MIN, f64::max);
            let reach = normal.iter().map(|part| part.abs()).sum::<f64>() / SCALE as f64;
            assert!(corners.len() >= 3 && corners.iter().all(|&corner| height(normal, corner) == top + reach));
        }
    }
}

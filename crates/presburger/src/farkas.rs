//! The Farkas lemma: which affine functions are non-negative on a polyhedron.
//!
//! Every point of a polyhedron is an average of its *vertices* plus non-negative multiples of its *rays*. So an affine
//! function is non-negative throughout if and only if it is so at each vertex, and falls along no ray. That is the lemma
//! with its multipliers already eliminated: each generator gives one linear condition on the function's coefficients.
//! `{ [i] : i >= 2 }` has the vertex 2 and the ray 1, so `a i + b` is non-negative on it if `2a + b >= 0` and `a >= 0`.
//!
//! The generators are found by the double description method (Motzkin, Raiffa, Thompson and Thrall, 1953). It starts with
//! those of the whole space and adds one constraint at a time. The generators that break the constraint are dropped, and
//! each gives way to the points at which the edges from it cross the constraint's hyperplane.

use crate::budget::spend;
use crate::solver::{Polyhedron, Row};
use crate::{Error, Int, Result, Set};

/// A vertex or a ray of a polyhedron. A line counts as two opposite rays.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Generator {
    /// One numerator for each of [`Set::parameters`], and then one for each dimension.
    pub coordinates: Vec<Int>,
    /// The common denominator of a vertex's coordinates, which is positive. It is zero for a ray.
    pub denominator: Int,
}

impl Set {
    /// Returns, for each basic set, the generators of a polyhedron of rational points that contains it.
    ///
    /// A function `c · x + k` is non-negative on the set if `c · coordinates + k * denominator >= 0` for each of them.
    /// The converse holds of the rational points, so a function that is non-negative only at the integer ones is missed.
    ///
    /// ```
    /// let triangle: presburger::Set = "{ [i, j] : 0 <= j <= i <= 3 }".parse()?;
    /// let vertices = triangle.generators()?.remove(0).into_iter();
    /// let mut vertices = Vec::from_iter(vertices.map(|vertex| format!("{:?}", vertex.coordinates)));
    /// vertices.sort();
    /// assert_eq!(vertices, ["[0, 0]", "[3, 0]", "[3, 3]"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn generators(&self) -> Result<Vec<Vec<Generator>>> {
        let visible = self.parameters().len() + self.dims();
        let without_locals = |Row { mut coefficients, constant }: Row| {
            coefficients.truncate(visible);
            let is_zero = constant.is_zero() && coefficients.iter().all(Int::is_zero);
            (!is_zero).then_some(Generator { coordinates: coefficients, denominator: constant })
        };
        let of = |polyhedron| Ok(generators(&polyhedron)?.into_iter().filter_map(without_locals).collect());
        self.basic_sets.iter().map(|basic_set| of(basic_set.lifted())).collect()
    }
}

/// A ray of the cone over the polyhedron. The row's constant is the denominator.
struct Ray {
    direction: Row,
    /// Bit `k` is set if the ray lies in the hyperplane of inequality `k`.
    tight: u128,
}

fn generators(polyhedron: &Polyhedron) -> Result<Vec<Row>> {
    if polyhedron.inequalities.len() >= u128::BITS as usize {
        return Err(Error::Budget);
    }
    let variables = polyhedron.variables;
    let mut lines = Vec::from_iter((0..variables).map(|variable| Row::variable(variables, variable)));
    let mut rays = vec![Ray { direction: Row::zero(variables).plus(1), tight: 0 }];
    // The lowest bit stands for the inequality that the denominator is not negative.
    let mut all = 1;
    let inequalities = polyhedron.inequalities.iter().zip(1..).map(|(row, position)| (row, 1u128 << position));
    for (constraint, bit) in polyhedron.equalities.iter().map(|row| (row, 0)).chain(inequalities) {
        spend(lines.len() + rays.len())?;
        match lines.iter().position(|line| !product(constraint, line).is_zero()) {
            Some(position) => {
                let line = lines.remove(position);
                let line = if product(constraint, &line).is_negative() { line.negated() } else { line };
                for other in lines.iter_mut().chain(rays.iter_mut().map(|ray| &mut ray.direction)) {
                    *other = crossing(constraint, &line, other);
                }
                rays.iter_mut().for_each(|ray| ray.tight |= bit);
                rays.extend((bit != 0).then_some(Ray { direction: line, tight: all }));
            }
            None => rays = cut(rays, constraint, bit)?,
        }
        all |= bit;
    }
    let both_ways = lines.into_iter().flat_map(|line| [line.negated(), line]);
    Ok(rays.into_iter().map(|ray| ray.direction).chain(both_ways).collect())
}

/// Returns the rays of the cone's part that satisfies `constraint`. Its `bit` is zero if it is an equality.
fn cut(mut rays: Vec<Ray>, constraint: &Row, bit: u128) -> Result<Vec<Ray>> {
    let signs = Vec::from_iter(rays.iter().map(|ray| product(constraint, &ray.direction).sign()));
    let with_sign = |wanted: i64| rays.iter().zip(&signs).filter(move |it| *it.1 == wanted).map(|it| it.0);
    let mut crossings = Vec::new();
    for outside in with_sign(-1) {
        for inside in with_sign(1) {
            spend(1 + rays.len() / 16)?;
            // Two rays span an edge if no third one lies in all the hyperplanes that both lie in.
            let common = inside.tight & outside.tight;
            if rays.iter().filter(|ray| ray.tight & common == common).nth(2).is_none() {
                let direction = crossing(constraint, &inside.direction, &outside.direction);
                crossings.push(Ray { direction, tight: common | bit });
            }
        }
    }
    let mut signs = signs.into_iter();
    rays.retain_mut(|ray| {
        let sign = signs.next().unwrap_or(0);
        ray.tight |= if sign == 0 { bit } else { 0 };
        sign == 0 || sign > 0 && bit != 0
    });
    rays.append(&mut crossings);
    Ok(rays)
}

fn product(constraint: &Row, direction: &Row) -> Int {
    let mut sum = Int::ZERO;
    constraint.entries().zip(direction.entries()).for_each(|(a, b)| sum.add_product(a, b));
    sum
}

/// Moves `other` along `inside`, on which the constraint is positive, until it lies in the constraint's hyperplane.
fn crossing(constraint: &Row, inside: &Row, other: &Row) -> Row {
    let (mut moved, distance) = (other.clone(), product(constraint, other));
    if !distance.is_zero() {
        moved.scale_and_add(&product(constraint, inside), inside, &-distance);
        let common = moved.coefficient_gcd().gcd(&moved.constant);
        if !common.is_zero() {
            moved.divide_rounding_down(&common);
        }
    }
    moved
}

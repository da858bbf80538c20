//! Functions that are quasi-affine piece by piece.

use crate::error::{check_length, check_space};
use crate::name::add_names;
use crate::{Aff, Bindings, Int, Map, Name, Result, Set, Space};

/// One piece of a piecewise function.
#[derive(Clone, Debug)]
pub struct Piece<V> {
    /// The points at which this piece applies.
    pub domain: Set,
    /// The function's value at those points, in terms of their dimensions.
    pub value: V,
}

/// A piecewise quasi-affine function from the points of one space to the integers.
///
/// The domains of its pieces do not overlap, and it has no value outside them.
///
/// ```
/// use presburger::{Bindings, PwAff};
///
/// let distance: PwAff = "{ [i] -> [(max(i - 5, 5 - i))] }".parse()?;
/// assert_eq!(distance.pieces().len(), 2);
/// assert_eq!(distance.evaluate(&[2.into()], &Bindings::new())?, Some(3.into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PwAff {
    space: Space,
    pieces: Vec<Piece<Aff>>,
}

impl PwAff {
    /// The function that is `value` at every point of `space`.
    pub fn new(space: Space, value: Aff) -> PwAff {
        PwAff { pieces: vec![Piece { domain: Set::universe(space.clone()), value }], space }
    }

    /// The function on `space` that has no value anywhere.
    pub fn empty(space: Space) -> PwAff {
        PwAff { space, pieces: Vec::new() }
    }

    /// Returns the space of the function's arguments.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Returns the pieces. None has an empty domain.
    pub fn pieces(&self) -> &[Piece<Aff>] {
        &self.pieces
    }

    /// Returns the points at which the function has a value.
    pub fn domain(&self) -> Set {
        domain_of(&self.space, &self.pieces)
    }

    /// Returns the parameters that any piece declares or uses.
    pub fn parameters(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for piece in &self.pieces {
            add_names(&mut names, piece.domain.parameters());
            add_names(&mut names, &piece.value.parameters());
        }
        names
    }

    /// Gives the function `value` on `domain`. The caller must see to it that the function has no value there yet,
    /// which would be expensive to check.
    pub fn add_piece(&mut self, domain: Set, value: Aff) -> Result<()> {
        check_space(&self.space, domain.space())?;
        add_piece(&mut self.pieces, domain, value);
        Ok(())
    }

    /// Returns the value at `point`, or `None` if the function has none there.
    pub fn evaluate(&self, point: &[Int], parameters: &Bindings) -> Result<Option<Int>> {
        check_length(&self.space, point.len())?;
        value_at(&self.pieces, point, parameters)?.map(|value| value.try_evaluate(point, parameters)).transpose()
    }

    /// Applies `change` to the value of each piece.
    pub fn map(&self, change: impl Fn(&Aff) -> Aff) -> PwAff {
        let changed = |piece: &Piece<Aff>| Piece { domain: piece.domain.clone(), value: change(&piece.value) };
        PwAff { space: self.space.clone(), pieces: self.pieces.iter().map(changed).collect() }
    }

    /// Returns `x -> combine(self(x), other(x))` on the points at which both functions have a value.
    pub fn zip(&self, other: &PwAff, combine: impl Fn(&Aff, &Aff) -> Aff) -> Result<PwAff> {
        check_space(&self.space, &other.space)?;
        let mut result = PwAff::empty(self.space.clone());
        for left in &self.pieces {
            for right in &other.pieces {
                result.add_piece(left.domain.intersect(&right.domain)?, combine(&left.value, &right.value))?;
            }
        }
        Ok(result)
    }

    /// Returns the sum where both functions have a value, and the one value where only one of them has.
    pub fn union_add(&self, other: &PwAff) -> Result<PwAff> {
        let mut sum = self.zip(other, |left, right| left + right)?;
        let overlap = sum.domain();
        for piece in self.pieces.iter().chain(&other.pieces) {
            sum.add_piece(piece.domain.subtract(&overlap)?, piece.value.clone())?;
        }
        Ok(sum)
    }

    /// Restricts the function to the points of `domain`.
    pub fn intersect_domain(&self, domain: &Set) -> Result<PwAff> {
        check_space(&self.space, domain.space())?;
        self.map_domains(|piece| piece.intersect(domain))
    }

    /// Returns a function that agrees with this one on `context` and whose pieces have simpler conditions.
    pub fn gist(&self, context: &Set) -> Result<PwAff> {
        check_space(&self.space, context.space())?;
        let mut covered = Set::empty(self.space.clone());
        self.map_domains(|domain| {
            // The simpler domains may overlap outside the context, so each gives way to the earlier ones.
            let relaxed = domain.coalesce()?.gist(context)?.subtract(&covered)?;
            covered = covered.union(&relaxed)?;
            Ok(relaxed)
        })
    }

    /// Returns the same function on another space.
    ///
    /// # Panics
    ///
    /// If `space` has another number of dimensions.
    pub fn with_space(&self, space: Space) -> PwAff {
        assert_eq!(space.dims(), self.space.dims(), "the new space has another number of dimensions");
        let moved = |piece: &Piece<Aff>| Piece { domain: piece.domain.with_space(space.clone()), ..piece.clone() };
        PwAff { pieces: self.pieces.iter().map(moved).collect(), space }
    }

    /// Declares `names` as the first parameters of every piece.
    pub fn with_parameters(&self, names: &[Name]) -> PwAff {
        let declared = |piece: &Piece<Aff>| Piece { domain: piece.domain.with_parameters(names), ..piece.clone() };
        PwAff { space: self.space.clone(), pieces: self.pieces.iter().map(declared).collect() }
    }

    fn map_domains(&self, mut change: impl FnMut(&Set) -> Result<Set>) -> Result<PwAff> {
        let mut result = PwAff::empty(self.space.clone());
        for piece in &self.pieces {
            result.add_piece(change(&piece.domain)?, piece.value.clone())?;
        }
        Ok(result)
    }
}

/// A piecewise quasi-affine function from the points of one space to those of another. Each piece gives all output
/// coordinates.
///
/// The domains of its pieces do not overlap, and it has no value outside them. It is the explicit form of a
/// single-valued [`Map`], and [`Map::lexmin_pw_multi_aff`] has an example.
#[derive(Clone)]
pub struct PwMultiAff {
    input: Space,
    output: Space,
    pieces: Vec<Piece<Vec<Aff>>>,
}

impl PwMultiAff {
    /// The function from `input` to `output` that has no value anywhere.
    pub fn empty(input: Space, output: Space) -> PwMultiAff {
        PwMultiAff { input, output, pieces: Vec::new() }
    }

    /// The pieces must be disjoint, not empty, and fit the spaces.
    pub(crate) fn from_pieces(input: &Space, output: &Space, pieces: Vec<Piece<Vec<Aff>>>) -> PwMultiAff {
        PwMultiAff { input: input.clone(), output: output.clone(), pieces }
    }

    /// Returns the space of the function's arguments.
    pub fn input(&self) -> &Space {
        &self.input
    }

    /// Returns the space of the function's values.
    pub fn output(&self) -> &Space {
        &self.output
    }

    /// Returns the pieces, each with one expression for each output dimension.
    pub fn pieces(&self) -> &[Piece<Vec<Aff>>] {
        &self.pieces
    }

    /// Like [`PwMultiAff::pieces`], but hands them over.
    pub fn into_pieces(self) -> Vec<Piece<Vec<Aff>>> {
        self.pieces
    }

    /// Returns the points at which the function has a value.
    pub fn domain(&self) -> Set {
        domain_of(&self.input, &self.pieces)
    }

    /// Returns the parameters that any piece declares or uses.
    pub fn parameters(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for piece in &self.pieces {
            add_names(&mut names, piece.domain.parameters());
            piece.value.iter().for_each(|value| add_names(&mut names, &value.parameters()));
        }
        names
    }

    /// Gives the function the coordinates `values` on `domain`. The caller must see to it that the function has no
    /// value there yet, which would be expensive to check.
    pub fn add_piece(&mut self, domain: Set, values: Vec<Aff>) -> Result<()> {
        check_space(&self.input, domain.space())?;
        check_length(&self.output, values.len())?;
        add_piece(&mut self.pieces, domain, values);
        Ok(())
    }

    /// Returns the image of `point`, or `None` if the function has no value there.
    pub fn evaluate(&self, point: &[Int], parameters: &Bindings) -> Result<Option<Vec<Int>>> {
        check_length(&self.input, point.len())?;
        let image = |values: &Vec<Aff>| values.iter().map(|value| value.try_evaluate(point, parameters)).collect();
        value_at(&self.pieces, point, parameters)?.map(image).transpose()
    }

    /// Returns the function that gives output coordinate `dim` alone.
    ///
    /// # Panics
    ///
    /// If the output has no such dimension.
    pub fn coordinate(&self, dim: usize) -> PwAff {
        assert!(dim < self.output.dims(), "the output has no dimension {dim}");
        let mut pieces = Vec::new();
        self.pieces.iter().for_each(|piece| add_piece(&mut pieces, piece.domain.clone(), piece.value[dim].clone()));
        PwAff { space: self.input.clone(), pieces }
    }

    /// Returns the function's graph, `{ x -> self(x) }`.
    pub fn to_map(&self) -> Result<Map> {
        let mut graphs =
            self.pieces.iter().map(|piece| Map::from_affs(&piece.domain, self.output.clone(), &piece.value));
        let first = graphs.next().unwrap_or_else(|| Ok(Map::empty(self.input.clone(), self.output.clone())))?;
        graphs.try_fold(first, |union, graph| union.union(&graph?))
    }
}

/// A function from one space to another in which each output coordinate is piecewise by itself, such as
/// `{ S[i] -> A[(max(i, 0)), (i + 1)] }`. It has a value where all of its entries have one.
#[derive(Clone, Debug)]
pub struct MultiPwAff {
    /// The points on which the function was declared. The entries have no value outside it.
    pub domain: Set,
    /// The space of the function's values.
    pub output: Space,
    /// One function on the space of `domain` for each dimension of `output`.
    pub entries: Vec<PwAff>,
}

impl MultiPwAff {
    /// Returns the same function with one piece for each combination of the entries' pieces that occurs.
    pub fn to_pw_multi_aff(&self) -> Result<PwMultiAff> {
        check_length(&self.output, self.entries.len())?;
        let mut pieces = vec![Piece { domain: self.domain.clone(), value: Vec::new() }];
        for entry in &self.entries {
            check_space(self.domain.space(), entry.space())?;
            for shorter in std::mem::take(&mut pieces) {
                for next in entry.pieces() {
                    let domain = match next.domain.plain_is_universe() {
                        true => shorter.domain.clone(),
                        false => shorter.domain.intersect(&next.domain)?,
                    };
                    if !domain.is_empty() {
                        pieces.push(Piece {
                            domain,
                            value: [&shorter.value, std::slice::from_ref(&next.value)].concat(),
                        });
                    }
                }
            }
        }
        Ok(PwMultiAff::from_pieces(self.domain.space(), &self.output, pieces))
    }

    /// Returns the function's graph, `{ x -> self(x) }`.
    pub fn to_map(&self) -> Result<Map> {
        self.to_pw_multi_aff()?.to_map()
    }
}

/// Adds a piece unless it is empty. If another piece has the same value, that one grows instead.
pub(crate) fn add_piece<V: PartialEq>(pieces: &mut Vec<Piece<V>>, domain: Set, value: V) {
    match pieces.iter_mut().find(|piece| piece.value == value) {
        _ if domain.is_empty() => {}
        Some(piece) => piece.domain = piece.domain.union_in_same_space(&domain),
        None => pieces.push(Piece { domain, value }),
    }
}

fn domain_of<V>(space: &Space, pieces: &[Piece<V>]) -> Set {
    pieces.iter().fold(Set::empty(space.clone()), |union, piece| union.union_in_same_space(&piece.domain))
}

/// Returns the value of the piece whose domain contains `point`.
fn value_at<'a, V>(pieces: &'a [Piece<V>], point: &[Int], parameters: &Bindings) -> Result<Option<&'a V>> {
    for piece in pieces {
        if piece.domain.contains(point, parameters)? {
            return Ok(Some(&piece.value));
        }
    }
    Ok(None)
}

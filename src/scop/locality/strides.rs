//! How far each access moves from one iteration of a loop to the next.
//!
//! A loop runs in the direction of the iterators along which the other loops stay the same. Under the loops `t` and
//! `t + i`, the first runs along `(1, -1)` and the second along `(0, 1)`. So `A[i]` has the strides -1 and 1.

use itertools::Itertools;
use presburger::{Aff, Atom, Result, Set};
use serde::{Deserialize, Serialize};

use crate::scop::deps::ArrayExpansion;
use crate::scop::kernel::{Kernel, dot};
use crate::scop::scheduler::Row;
use crate::scop::{ArrayId, Direction, Scop, StmtId};

/// The parameters are taken to be so large that the array with the most dimensions has this many elements.
const LARGEST_ARRAY: f64 = (1 << 24) as f64;
/// A compiler unrolls a loop that is no longer than this.
const SHORT_LOOP: f64 = 8.0;
pub(super) const LINE_BYTES: f64 = 64.0;

/// One element that a statement touches, however often it names it.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub array: ArrayId,
    pub text: String,
    pub is_written: bool,
    pub element_bytes: f64,
    /// The last moves fastest through memory. `None` stands for a subscript that is not affine.
    subscripts: Vec<Option<Aff>>,
}

/// What the model needs to know of a statement, whatever its schedule.
pub(crate) struct Accesses {
    pub references: Vec<Reference>,
    /// The number of values of each iterator. It is `None` where the parameters decide.
    lengths: Vec<Option<f64>>,
}

impl Accesses {
    /// A variable counts as the array that `expansions` make of it. Other scalars live in registers, and are left out.
    pub fn new(scop: &Scop, id: StmtId, expansions: &[ArrayExpansion]) -> Result<Accesses> {
        let (statement, mut references) = (&scop.statements[id], Vec::<Reference>::new());
        for access in statement.accesses.iter().filter(|access| access.direction != Direction::Kill) {
            for relation in access.may.parts() {
                let Some(array) = scop.array_id(relation.output().name()) else { continue };
                let copies = expansions.iter().filter(|it| it.array == array).flat_map(|it| &it.subscripts);
                let copy = copies.filter(|(user, _)| *user == id).flat_map(|(_, copy)| copy.iter().cloned().map(Some));
                let mut own = statement.subscripts(relation)?;
                if scop.arrays[array].is_column_major {
                    own.reverse();
                }
                let subscripts = copy.chain(own).collect_vec();
                let is_written = access.direction == Direction::Write;
                match references.iter_mut().find(|known| known.array == array && known.subscripts == subscripts) {
                    Some(known) => known.is_written |= is_written,
                    None if subscripts.is_empty() => {}
                    None => {
                        let element_bytes = scop.arrays[array].element_size.unwrap_or(8) as f64;
                        let text = statement.access_text(scop, access);
                        references.push(Reference { array, text, is_written, element_bytes, subscripts });
                    }
                }
            }
        }
        let lengths = (0..statement.domain.dims()).map(|dim| length(&statement.domain, dim)).try_collect()?;
        Ok(Accesses { references, lengths })
    }

    /// Returns the number of iterators from `first` on that have many values.
    pub fn long_loops(&self, first: usize) -> usize {
        self.lengths.iter().skip(first).filter(|length| length.is_none_or(|it| it > SHORT_LOOP)).count()
    }

    /// Tells whether both statements touch a new element of some array in each iteration of their inner `loops`, and in the same order.
    pub fn streams_with(&self, other: &Accesses, loops: usize) -> bool {
        let is_stream =
            |it: &&Reference| it.subscripts.len() >= self.long_loops(self.lengths.len().saturating_sub(loops));
        self.references.iter().filter(is_stream).cartesian_product(&other.references).any(|(own, theirs)| {
            own.array == theirs.array && own.slopes(self.lengths.len()) == theirs.slopes(other.lengths.len())
        })
    }

    /// Returns the number of values that the model gives to a loop whose length the parameters decide.
    pub fn assumed_length<'a>(statements: impl Iterator<Item = &'a Accesses>) -> f64 {
        let rank = |it: &'a Accesses| it.references.iter().map(|own| own.subscripts.len().min(it.long_loops(0)));
        LARGEST_ARRAY.powf(1.0 / statements.flat_map(rank).max().unwrap_or(1).max(1) as f64).round()
    }
}

/// Returns how many values an iterator has at most while the outer ones are fixed, if that is a constant.
fn length(domain: &Set, dim: usize) -> Result<Option<f64>> {
    let is_own = |aff: &&Aff, sign: i64| {
        aff.coefficient(&Atom::Dim(dim)) == sign.into()
            && !(dim + 1..domain.dims()).any(|inner| aff.involves_dim(inner))
    };
    let width = |constraints: &Vec<presburger::Constraint>| {
        let both_ways = constraints.iter().flat_map(|it| [Some(it.aff.clone()), it.is_equality.then(|| -&it.aff)]);
        let affs = both_ways.flatten().collect_vec();
        let pairs = affs.iter().filter(|it| is_own(it, 1)).cartesian_product(affs.iter().filter(|it| is_own(it, -1)));
        pairs.filter_map(|(lower, upper)| (lower + upper).as_constant().cloned()).min()
    };
    let widths: Option<Vec<_>> = domain.disjuncts().iter().map(width).collect();
    let mut width = widths.and_then(|widths| widths.into_iter().max());
    if width.is_none() && domain.drop_unused_parameters().parameters().is_empty() {
        let ends = domain.maximum(&Aff::dim(dim))?.finite().zip(domain.minimum(&Aff::dim(dim))?.finite());
        width = ends.map(|(last, first)| last - first);
    }
    // A bound this large is the range of a type.
    Ok(width.map(|width| width.to_f64() + 1.0).filter(|&length| length < 1e9))
}

impl Reference {
    /// Returns the growth of each subscript with each of `dims` iterators.
    fn slopes(&self, dims: usize) -> Vec<Option<Vec<f64>>> {
        let slopes = |aff: &Aff| (0..dims).map(|dim| slope(aff, dim)).collect();
        self.subscripts.iter().map(|subscript| subscript.as_ref().map(slopes)).collect()
    }
}

fn slope(aff: &Aff, dim: usize) -> f64 {
    let of_atom = |atom: &Atom| match atom {
        Atom::Floor(numerator, divisor) => slope(numerator, dim) / divisor.to_f64(),
        other => f64::from(*other == Atom::Dim(dim)),
    };
    aff.terms().iter().map(|(atom, factor)| factor.to_f64() * of_atom(atom)).sum()
}

/// How an access moves from one iteration of a loop to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stride {
    /// It moves by this many elements within a row. Zero means that it stays.
    Elements(f64),
    /// It moves to another row, and so to another cache line.
    Rows,
    /// Data decide.
    Unknown,
}

/// A reference under the loops of a nest.
pub(crate) struct Track<'a> {
    pub reference: &'a Reference,
    /// For each loop, by how much each subscript grows in one iteration.
    pub steps: Vec<Vec<Option<f64>>>,
}

impl Track<'_> {
    pub fn stride(&self, level: usize) -> Stride {
        match &self.steps[level][..] {
            steps if steps.contains(&None) => Stride::Unknown,
            [rows @ .., Some(last)] if rows.iter().all(|&step| step == Some(0.0)) => Stride::Elements(*last),
            _ => Stride::Rows,
        }
    }

    pub(super) fn stays_in(&self, level: usize) -> bool {
        self.stride(level) == Stride::Elements(0.0)
    }

    /// Tells whether the two walk side by side through one array, as `A[i]` and `A[i + 1]` do.
    pub(super) fn is_parallel_to(&self, other: &Track) -> bool {
        self.reference.array == other.reference.array && self.steps == other.steps
    }

    pub(super) fn is_same_as(&self, other: &Track) -> bool {
        self.is_parallel_to(other) && self.reference.subscripts == other.reference.subscripts
    }
}

/// A statement under the loops of a nest, from some loop inwards.
pub(crate) struct Walk<'a> {
    pub statement: StmtId,
    pub tracks: Vec<Track<'a>>,
    /// The number of iterations of each loop. It is 1 where the outer loops fix the statement's iteration.
    pub trips: Vec<f64>,
}

impl<'a> Walk<'a> {
    /// `rows` are all the loops around the statement, of which the first `outer` are not part of the walk.
    pub fn new(statement: StmtId, accesses: &'a Accesses, rows: &[&Row], outer: usize, assumed: f64) -> Walk<'a> {
        let dims = accesses.lengths.len();
        let mut free = Kernel::of(dims, []);
        let independent = (0..rows.len()).filter(|&level| free.restrict(&rows[level].coefficients)).collect_vec();
        let direction = |level: usize| {
            let others = independent.iter().filter(|&&other| other != level).map(|&it| &rows[it].coefficients[..]);
            let mut along = Kernel::of(dims, others).0.into_iter().map(|it| (dot(&rows[level].coefficients, &it), it));
            let (pace, vector) = along.find(|(pace, _)| *pace != 0).unwrap_or((1, vec![0; dims]));
            let common = vector.iter().map(|entry| entry.abs()).filter(|&entry| entry > 0).min().unwrap_or(1);
            // A loop such as `2t` counts in strides, so one iteration is still one step of the iterator.
            vector.iter().map(|&entry| (entry * pace.signum()) as f64 / common as f64).collect_vec()
        };
        let directions = (outer..rows.len()).map(direction).collect_vec();
        let trips = directions.iter().map(|direction| {
            let moved = direction.iter().zip(&accesses.lengths).filter(|(step, _)| **step != 0.0);
            moved.map(|(_, length)| length.unwrap_or(assumed)).reduce(f64::min).unwrap_or(1.0)
        });
        let track = |reference: &'a Reference| {
            let slopes = reference.slopes(dims);
            let along = |direction: &Vec<f64>| {
                let step = |slopes: &Vec<f64>| slopes.iter().zip(direction).map(|(a, b)| a * b).sum::<f64>() + 0.0;
                slopes.iter().map(|slopes| slopes.as_ref().map(step)).collect()
            };
            Track { reference, steps: directions.iter().map(along).collect() }
        };
        Walk { statement, trips: trips.collect(), tracks: accesses.references.iter().map(track).collect() }
    }

    pub fn instances(&self) -> f64 {
        self.trips.iter().product()
    }

    pub fn is_short(&self, level: usize) -> bool {
        self.trips[level] <= SHORT_LOOP
    }

    /// Returns those of `walks` that run nearly as often as any.
    pub fn heaviest<'b>(walks: impl Iterator<Item = &'b Walk<'a>> + Clone) -> Vec<&'b Walk<'a>> {
        let most = walks.clone().map(Walk::instances).fold(0.0, f64::max);
        walks.filter(|walk| walk.instances() * SHORT_LOOP >= most).collect()
    }
}

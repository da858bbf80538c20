//! A statement's instances in one kind of coordinates, for all parameter values.
//!
//! The coordinates are either the statement's iterators or the loops around it. A loop that is not simply an iterator
//! adds a dimension to the set. After skewing `j` by `i`, for example, the instance `S(i, j)` becomes the point
//! `[i, j, i + j]`, in which the loop `i` is dimension 0 and the loop `j` is dimension 2.

use std::rc::Rc;

use presburger::{Aff, Atom, Constraint, Name, Piece, Set, Space, Style};

use crate::analysis::schedule::{flat_schedule, instances_under, scheduled_scop};
use crate::budget::PICTURE;
use crate::scop::{FlatSchedule, Scop, Statement, StmtId};
use crate::session::{Result, Session};

pub(super) struct SymbolicDomain {
    pub statement: StmtId,
    /// The number of the statement's iterators.
    pub depth: usize,
    /// The iterators or the loops, outermost first.
    pub dimensions: Vec<Dimension>,
    /// The instances, each followed by the values of the loops that are not simply an iterator.
    pub points: Set,
    /// The function from an instance to those added values. It has no pieces if the coordinates are the iterators.
    pub added: Vec<Piece<Vec<Aff>>>,
}

/// An iterator or a loop, which can become an axis.
#[derive(Clone)]
pub(super) struct Dimension {
    pub name: String,
    /// Its position in the points of the domain.
    pub dim: usize,
    /// It is a loop that counts tiles.
    pub is_tile: bool,
}

/// The statements that are shown, in both kinds of coordinates.
pub(super) struct SymbolicDomains {
    pub in_iterators: Vec<Rc<SymbolicDomain>>,
    /// This is empty without a schedule. A statement that runs in several loop nests has an entry for each.
    pub in_loops: Vec<Rc<SymbolicDomain>>,
}

/// Returns the statements, or only their instances below the schedule node at `path`. A path that leads to no node is
/// ignored, since the selection may be older than the text.
pub(super) fn symbolic_domains(
    session: &Session,
    path: Option<&[usize]>,
    bookkeeping: bool,
) -> Result<Rc<SymbolicDomains>> {
    session.cached(PICTURE, (path.map(<[usize]>::to_vec), bookkeeping), |session, (path, bookkeeping)| {
        let scop = scheduled_scop(session)?;
        let path = path.as_deref().filter(|path| scop.schedule.as_ref().is_some_and(|tree| tree.at(path).is_some()));
        let under = path.map(|path| instances_under(session, path)).transpose()?;
        let schedule = flat_schedule(session).ok();
        let mut domains = SymbolicDomains { in_iterators: Vec::new(), in_loops: Vec::new() };
        for (id, statement) in scop.statements.iter_enumerated() {
            let within = under.as_ref().map(|under| &under[id]);
            if (statement.is_bookkeeping() && !bookkeeping) || within.is_some_and(Set::is_empty) {
                continue;
            }
            domains.in_iterators.push(Rc::new(SymbolicDomain::in_iterators(
                &scop,
                id,
                within.unwrap_or(&statement.domain),
            )));
            if let Some(schedule) = &schedule {
                domains.in_loops.extend(in_each_nest(schedule, id, within)?.into_iter().map(Rc::new));
            }
        }
        Ok(domains)
    })
}

impl SymbolicDomains {
    /// Tells whether the two kinds of coordinates would give different pictures.
    pub fn differ(&self) -> bool {
        let loops_are_iterators =
            |domain: &Rc<SymbolicDomain>| domain.dimensions.iter().map(|dimension| dimension.dim).eq(0..domain.depth);
        !self.in_loops.iter().all(loops_are_iterators)
    }
}

impl SymbolicDomain {
    fn in_iterators(scop: &Scop, statement: StmtId, instances: &Set) -> SymbolicDomain {
        let names = iterator_names(scop, &scop.statements[statement]).into_iter().enumerate();
        SymbolicDomain {
            statement,
            depth: instances.dims(),
            dimensions: names.map(|(dim, name)| Dimension { name, dim, is_tile: false }).collect(),
            points: instances.clone(),
            added: Vec::new(),
        }
    }

    /// `pieces` map the instances to the values of the loops called `names`.
    fn in_loops(
        statement: StmtId,
        names: Vec<&str>,
        pieces: Vec<Piece<Vec<Aff>>>,
    ) -> presburger::Result<SymbolicDomain> {
        let depth = pieces[0].domain.dims();
        let (mut dimensions, mut added_loops): (Vec<Dimension>, Vec<usize>) = (Vec::new(), Vec::new());
        for (position, name) in names.into_iter().enumerate() {
            let values = || pieces.iter().map(|piece| &piece.value[position]);
            let is_free = |dim: &usize| dimensions.iter().all(|earlier| earlier.dim != *dim);
            let iterator = (0..depth).filter(is_free).find(|&dim| values().all(|value| *value == Aff::dim(dim)));
            let dim = iterator.unwrap_or(depth + added_loops.len());
            added_loops.extend(iterator.is_none().then_some(position));
            dimensions.push(Dimension { name: name.to_owned(), dim, is_tile: values().any(is_tile_number) });
        }
        let only_added = |Piece { domain, value }: Piece<Vec<Aff>>| Piece {
            domain,
            value: Vec::from_iter(added_loops.iter().map(|&position| value[position].clone())),
        };
        let added = Vec::from_iter(pieces.into_iter().map(only_added));
        let space = Space::anonymous(depth + added_loops.len());
        let mut points = Set::empty(space.clone());
        for Piece { domain, value } in &added {
            let equations =
                Vec::from_iter((depth..).zip(value).map(|(dim, value)| Constraint::equal(&Aff::dim(dim), value)));
            points = points.union(&domain.embed_at(space.clone(), 0).constrain(&equations)?)?;
        }
        Ok(SymbolicDomain { statement, depth, dimensions, points, added })
    }

    pub fn is_in_loops(&self) -> bool {
        !self.added.is_empty()
    }

    pub fn find(&self, name: &str) -> Option<&Dimension> {
        self.dimensions.iter().find(|dimension| dimension.name == name)
    }

    /// Returns what a loop runs over, in terms of the `iterators`. Returns `None` if that takes more than one
    /// expression, or if it is just the iterator of the same name.
    pub fn expression(&self, dimension: &Dimension, iterators: &[Name]) -> Option<String> {
        let value = match (dimension.dim.checked_sub(self.depth), &self.added[..]) {
            (None, _) => Aff::dim(dimension.dim),
            (Some(position), [only]) => only.value[position].clone(),
            _ => return None,
        };
        Some(value.text(iterators, Style::Math)).filter(|text| *text != dimension.name)
    }
}

/// A statement that names none of its dimensions, such as the range of `A[i] -> B[2i]`, borrows the names of the first
/// statement that has as many, so that the two share their axes.
fn iterator_names(scop: &Scop, statement: &Statement) -> Vec<String> {
    let is_nameless = statement.domain.space().dim_names().iter().all(|name| name.is_empty());
    let peer = scop.statements.iter().find(|peer| is_nameless && peer.domain.dims() == statement.domain.dims());
    peer.unwrap_or(statement).iterators().iter().map(ToString::to_string).collect()
}

/// Recognises `floor(i / 4)` and its multiples. A remainder such as `i - 4 * floor(i / 4)` has a floor too, but it also
/// has an iterator outside the floor.
fn is_tile_number(value: &Aff) -> bool {
    let varies = |aff: &Aff| aff.any_atom(&mut |atom| matches!(atom, Atom::Dim(_)));
    let has_floor = value.terms().iter().any(|(atom, _)| matches!(atom, Atom::Floor(inner, _) if varies(inner)));
    has_floor && !value.terms().iter().any(|(atom, _)| matches!(atom, Atom::Dim(_)))
}

/// Returns the statement once for each list of loops around it. Loops are matched by name and not by identity, so that
/// the parts of a statement that was split over two loops of one name stay on the same axes.
fn in_each_nest(
    schedule: &FlatSchedule,
    statement: StmtId,
    within: Option<&Set>,
) -> presburger::Result<Vec<SymbolicDomain>> {
    let mut nests: indexmap::IndexMap<Vec<&str>, Vec<_>> = indexmap::IndexMap::new();
    for place in schedule.places.iter().filter(|place| place.statement == statement) {
        let names = place.loops.iter().map(|id| schedule.loops[id].name.as_str()).collect();
        let domain = match within {
            Some(within) => place.instances.intersect(within)?,
            None => place.instances.clone(),
        };
        nests.entry(names).or_default().push(Piece { domain, value: place.values.clone() });
    }
    nests.into_iter().map(|(names, pieces)| SymbolicDomain::in_loops(statement, names, pieces)).collect()
}

//! A statement's instances together with their coordinates, be those its iterators or the loops around it.

use std::rc::Rc;

use presburger::{Aff, Constraint, Name, Set, Space, Style};

use crate::analysis::schedule::flat_schedule;
use crate::analysis::schedule::instances_under;
use crate::analysis::schedule::scheduled_scop;
use crate::scop::{FlatSchedule, Scop, Statement};
use crate::session::{Result, Session};
use presburger::Piece;

#[derive(Clone)]
pub(super) struct Subject {
    /// The position in the scop.
    pub statement: usize,
    /// The number of its iterators.
    pub depth: usize,
    pub dimensions: Vec<Dimension>,
    /// The instances, each followed by those of its coordinates that are not simply an iterator.
    pub points: Set,
    /// Disjoint sets of instances, each with the values that follow them in `points`.
    pub cases: Vec<Piece<Vec<Aff>>>,
}

/// Something that can be an axis.
#[derive(Clone)]
pub(super) struct Dimension {
    pub name: String,
    /// Its position in the subject's points.
    pub dim: usize,
    pub is_tile: bool,
}

/// The statements that are shown, both ways.
pub(super) struct Subjects {
    pub original: Vec<Rc<Subject>>,
    /// Empty without a schedule. A statement that lies in several nests may be here once for each.
    pub loops: Vec<Rc<Subject>>,
    /// Some loop is not simply the iterator at its depth.
    pub differ: bool,
}

impl Subject {
    pub fn find(&self, name: &str) -> Option<&Dimension> {
        self.dimensions.iter().find(|dimension| dimension.name == name)
    }

    fn original(scop: &Scop, statement: usize, instances: &Set) -> Subject {
        let names = axis_names(scop, &scop.statements[statement]).into_iter().enumerate();
        Subject {
            statement,
            depth: instances.dims(),
            dimensions: names.map(|(dim, name)| Dimension { name, dim, is_tile: false }).collect(),
            points: instances.clone(),
            cases: Vec::new(),
        }
    }

    /// `cases` give the values of the loops called `names`.
    fn in_loops(statement: usize, names: Vec<&str>, cases: Vec<Piece<Vec<Aff>>>) -> presburger::Result<Subject> {
        let depth = cases[0].domain.dims();
        let (mut dimensions, mut added): (Vec<Dimension>, Vec<usize>) = (Vec::new(), Vec::new());
        for (position, name) in names.into_iter().enumerate() {
            let values = || cases.iter().map(|case| &case.value[position]);
            let is_free = |dim: &usize| dimensions.iter().all(|earlier| earlier.dim != *dim);
            let iterator = (0..depth).filter(is_free).find(|&dim| values().all(|value| *value == Aff::dim(dim)));
            let dim = iterator.unwrap_or(depth + added.len());
            added.extend(iterator.is_none().then_some(position));
            dimensions.push(Dimension { name: name.to_owned(), dim, is_tile: values().any(is_tile_number) });
        }
        let tuple = Space::anonymous(depth + added.len());
        let only_added = |Piece { domain, value }: Piece<Vec<Aff>>| Piece {
            domain,
            value: added.iter().map(|&position| value[position].clone()).collect(),
        };
        let cases: Vec<Piece<Vec<Aff>>> = cases.into_iter().map(only_added).collect();
        let mut points = Set::empty(tuple.clone());
        for Piece { domain: instances, value: values } in &cases {
            let equations = values.iter().enumerate().map(|(k, value)| Constraint::equal(&Aff::dim(depth + k), value));
            points = points.union(&instances.embed_at(tuple.clone(), 0).constrain(&equations.collect::<Vec<_>>())?)?;
        }
        Ok(Subject { statement, depth, dimensions, points, cases })
    }

    /// What a loop runs over, in terms of the `iterators`, if that is one expression and no iterator of its own name.
    pub fn meaning(&self, dimension: &Dimension, iterators: &[Name]) -> Option<String> {
        let value = match (dimension.dim.checked_sub(self.depth), &self.cases[..]) {
            (None, _) => Aff::dim(dimension.dim),
            (Some(added), [only]) => only.value[added].clone(),
            _ => return None,
        };
        Some(value.text(iterators, Style::Math)).filter(|text| *text != dimension.name)
    }

    /// The names of the dimensions `dims` of its points, for printing.
    pub fn names_of(&self, dims: &[usize]) -> Vec<Name> {
        let name = |dim: &usize| {
            self.dimensions.iter().find(|dimension| dimension.dim == *dim).map(|found| found.name.as_str())
        };
        dims.iter().map(|dim| name(dim).unwrap_or("_").into()).collect()
    }
}

/// A statement that names none of its dimensions, such as the range of `A[i] -> B[2i]`, shares the axes of the first
/// that has as many.
fn axis_names(scop: &Scop, statement: &Statement) -> Vec<String> {
    let is_nameless = statement.domain.space().dim_names().iter().all(|name| name.is_empty());
    let peer = scop.statements.iter().find(|peer| is_nameless && peer.domain.dims() == statement.domain.dims());
    peer.unwrap_or(statement).iterators().iter().map(ToString::to_string).collect()
}

/// `floor(i / 4)` or a multiple of it, as opposed to a remainder or a loop whose offset has a floor.
fn is_tile_number(value: &Aff) -> bool {
    let varies = |aff: &Aff| aff.any_atom(&mut |atom| matches!(atom, presburger::Atom::Dim(_)));
    let floors =
        value.terms().iter().any(|(atom, _)| matches!(atom, presburger::Atom::Floor(inner, _) if varies(inner)));
    floors && !value.terms().iter().any(|(atom, _)| matches!(atom, presburger::Atom::Dim(_)))
}

fn loop_subjects(order: &FlatSchedule, statement: usize, within: Option<&Set>) -> presburger::Result<Vec<Subject>> {
    let mut nests: Vec<(Vec<&str>, Vec<_>)> = Vec::new();
    for place in order.places.iter().filter(|place| place.statement == statement) {
        let names: Vec<&str> = place.loops.iter().map(|&id| order.loops[&id].name.as_str()).collect();
        let instances =
            within.map_or_else(|| Ok(place.instances.clone()), |within| place.instances.intersect(within))?;
        match nests.iter_mut().find(|(known, _)| *known == names) {
            Some((_, cases)) => cases.push(Piece { domain: instances, value: place.values.clone() }),
            None => nests.push((names, vec![Piece { domain: instances, value: place.values.clone() }])),
        }
    }
    nests.into_iter().map(|(names, cases)| Subject::in_loops(statement, names, cases)).collect()
}

/// The statements, or the parts of them under the node at `path`. A path that leads nowhere selects all.
pub(super) fn subjects(session: &Session, path: Option<&[usize]>, bookkeeping: bool) -> Result<Rc<Subjects>> {
    session.cached(
        crate::budget::PICTURE,
        (path.map(<[usize]>::to_vec), bookkeeping),
        |session, &(ref path, bookkeeping)| {
            let scop = scheduled_scop(session)?;
            let path =
                path.as_deref().filter(|path| scop.schedule.as_ref().is_some_and(|tree| tree.at(path).is_some()));
            let under = path.map(|path| instances_under(session, path)).transpose()?;
            let order = flat_schedule(session).ok();
            let mut subjects = Subjects { original: Vec::new(), loops: Vec::new(), differ: false };
            for (index, statement) in scop.statements.iter().enumerate() {
                let within = under.as_ref().map(|under| &under[index]);
                if (statement.is_bookkeeping() && !bookkeeping) || within.is_some_and(Set::is_empty) {
                    continue;
                }
                subjects.original.push(Rc::new(Subject::original(&scop, index, within.unwrap_or(&statement.domain))));
                if let Some(order) = &order {
                    subjects.loops.extend(loop_subjects(order, index, within)?.into_iter().map(Rc::new));
                }
            }
            let in_place =
                |subject: &Rc<Subject>| subject.dimensions.iter().map(|found| found.dim).eq(0..subject.depth);
            subjects.differ = !subjects.loops.iter().all(in_place);
            Ok(subjects)
        },
    )
}

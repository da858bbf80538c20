//! One access of a pet file: what it touches, and how it reads as C.

use crate::poly::parse::{Function, Parsed, read_function, read_union_map};
use crate::poly::{self, Map, PwAff, Set, Tuple, UnionMap};
use crate::read::embedded::wrong_start;
use crate::read::limits::afford;
use crate::read::memory::Memory;
use crate::read::records::Record;
use crate::scop::{Access, Body, Direction, Node, NodeId};
use crate::source::{Diagnostic, Span};

/// The statement that accesses belong to.
pub(super) struct Site<'a> {
    pub domain: &'a Set,
    pub memory: &'a mut Memory,
    /// Each instance runs, and evaluates each of its accesses.
    pub is_certain: bool,
    pub is_kill: bool,
}

/// The relations that an access record holds.
pub(super) struct Reference<'a> {
    record: &'a Record,
    span: Span,
    index: Option<Function>,
    /// What `index` implies, or in old files the only relation.
    implied: Vec<Map>,
}

/// `S[i]` for `[S[i] -> [a]]`, where `a` stands for values that depend on data.
pub(super) fn without_arguments(mut tuple: &Tuple) -> &Tuple {
    while let Some((instances, _)) = tuple.as_pair().filter(|_| tuple.name().is_empty()) {
        tuple = instances;
    }
    tuple
}

impl<'a> Reference<'a> {
    pub fn read(record: &'a Record, domain: &Set) -> Parsed<Reference<'a>> {
        let span =
            record.located("index").or(record.located("relation")).map_or(record.span, |text| text.whole_origin());
        let index = record.located("index").map(|text| text.parse(read_function)).transpose()?;
        let mut reference = Reference { record, span, index, implied: Vec::new() };
        reference.implied = match (reference.explicit("relation")?, &reference.index) {
            (Some(maps), _) => maps,
            (None, Some(index)) if index.output.name().is_empty() => Vec::new(),
            (None, Some(index)) => vec![afford(span, index.to_map())?],
            (None, None) => Vec::new(),
        };
        if let Some(index) = &reference.index {
            reference.check_start(index.domain.tuple(), domain)?;
        }
        reference.implied.iter().try_for_each(|map| reference.check_start(map.input(), domain))?;
        Ok(reference)
    }

    fn check_start(&self, input: &Tuple, domain: &Set) -> Parsed<()> {
        if without_arguments(input) == domain.tuple() { Ok(()) } else { Err(wrong_start(self.span, domain)) }
    }

    fn explicit(&self, key: &str) -> Parsed<Option<Vec<Map>>> {
        self.record.located(key).map(|text| Ok(text.parse(read_union_map)?.parts().to_vec())).transpose()
    }

    /// An unnamed target, `S[i] -> [(i)]`, is a value and not memory.
    fn is_value(&self) -> bool {
        let target = self.index.as_ref().map(|index| &index.output).or(self.implied.first().map(Map::output));
        target.is_some_and(|target| target.name().is_empty())
    }

    fn directions(&self, site: &Site) -> Vec<(Direction, &'static [&'static str])> {
        let record = self.record;
        if site.is_kill || record.flag("kill") || record.field("killed").is_some() {
            return vec![(Direction::Kill, &["killed"])];
        }
        if record.text("read").is_none() || record.text("write").is_none() {
            return vec![(Direction::Unknown, &["may_read", "may_write"])];
        }
        let read = record.flag("read").then_some((Direction::Read, &["may_read"][..]));
        read.into_iter().chain(record.flag("write").then_some((Direction::Write, &["may_write"][..]))).collect()
    }

    pub fn accesses(&self, site: &mut Site, node: Option<NodeId>) -> Parsed<Vec<Access>> {
        let mut accesses = Vec::new();
        for (direction, keys) in self.directions(site).into_iter().filter(|_| !self.is_value()) {
            let explicit: Vec<Vec<Map>> =
                keys.iter().filter_map(|key| self.explicit(key).transpose()).collect::<Parsed<_>>()?;
            let maps = if explicit.is_empty() { self.implied.clone() } else { explicit.concat() };
            let data_dependent = !self.record.records("arguments").is_empty()
                || maps.iter().any(|map| map.input().dims() > site.domain.dims());
            let may = self.elements(&maps, site)?;
            let must = match direction {
                _ if data_dependent || !site.is_certain => UnionMap::default(),
                Direction::Write => {
                    self.explicit("must_write")?.map_or(Ok(may.clone()), |maps| self.elements(&maps, site))?
                }
                Direction::Read if explicit.is_empty() => may.clone(),
                Direction::Kill => may.clone(),
                _ => UnionMap::default(),
            };
            accesses.push(Access { direction, may, must, data_dependent, node, span: self.span });
        }
        Ok(accesses)
    }

    /// The innermost members that `maps` lead to from the domain.
    fn elements(&self, maps: &[Map], site: &mut Site) -> Parsed<UnionMap> {
        let mut all = UnionMap::default();
        for map in maps.iter().filter(|map| !map.output().name().is_empty()) {
            self.check_start(map.input(), site.domain)?;
            if site.memory.named(map.output().name()).is_empty() {
                site.memory.add(Set::universe(map.output().clone()), self.span);
            }
            let inside = afford(self.span, from_instances(map, site.domain))?;
            let mut members = site.memory.innermost(&inside).peekable();
            if members.peek().is_none() {
                return Err(Diagnostic::error(
                    self.span,
                    "this access has more subscripts than its array has dimensions",
                ));
            }
            members.for_each(|relation| all.add(relation));
        }
        Ok(all)
    }

    /// Adds the reference as C. `arguments` are the subscripts that depend on data.
    pub fn push(&self, body: &mut Body, arguments: &[NodeId], domain: &Set) -> Parsed<NodeId> {
        let (target, subscripts) = match (&self.index, self.implied.first()) {
            (Some(index), _) => (&index.output, index.entries.clone()),
            (None, Some(map)) => (map.output(), afford(self.span, leading_subscripts(map, domain))?),
            (None, None) => return Ok(body.push(Node::Literal(super::MISSING.into()))),
        };
        let mut nodes = Vec::new();
        for subscript in subscripts {
            let simple = if subscript.cases.len() > 1 {
                afford(self.span, subscript.gist(&domain.embed_at(subscript.tuple.clone(), 0)))?
            } else {
                subscript
            };
            nodes.push(body.with_arguments(domain.dims(), arguments, |body| body.push_piecewise(&simple)));
        }
        Ok(match nodes[..] {
            [value] if self.is_value() => value,
            _ => push_path(body, target, None, &mut nodes.into_iter()),
        })
    }
}

fn from_instances(map: &Map, domain: &Set) -> poly::Result<Map> {
    let arguments = domain.dims()..map.input().dims();
    let pairs = if arguments.is_empty() { map.wrap().clone() } else { map.wrap().project_out(arguments)? };
    Map::new(domain.tuple().clone(), map.output().clone(), &pairs).intersect_domain(domain)
}

/// The outputs of `map` up to the first that ranges over a whole row.
fn leading_subscripts(map: &Map, domain: &Set) -> poly::Result<Vec<PwAff>> {
    let inputs = map.input().dims();
    for count in (1..=map.output().dims()).rev() {
        let leading = Map::new(
            map.input().clone(),
            Tuple::anonymous(count),
            &map.wrap().project_out(inputs + count..map.wrap().dims())?,
        );
        if let Some(cases) = leading.solved_on(&domain.embed_at(map.input().clone(), 0))? {
            let entry = |position: usize| {
                let mut function = PwAff { tuple: map.input().clone(), cases: Vec::new() };
                cases
                    .iter()
                    .for_each(|(condition, values)| function.add_case(condition.clone(), values[position].clone()));
                function
            };
            return Ok((0..count).map(entry).collect());
        }
    }
    Ok(Vec::new())
}

/// `p[i].x[k]` for the tuple `p_x[p[i] -> x[k]]`.
fn push_path(
    body: &mut Body,
    tuple: &Tuple,
    of: Option<NodeId>,
    subscripts: &mut dyn Iterator<Item = NodeId>,
) -> NodeId {
    if let Some((structure, member)) = tuple.as_pair() {
        let structure = push_path(body, structure, of, subscripts);
        return push_path(body, member, Some(structure), subscripts);
    }
    let name = tuple.name().to_owned();
    let base = match of {
        // The members of an anonymous struct count as those of the one around it.
        Some(of) if name.is_empty() => of,
        Some(of) => body.push(Node::Member { of, name, arrow: false }),
        None => body.push(Node::Variable(name)),
    };
    subscripts.take(tuple.dims()).fold(base, |array, subscript| body.push(Node::Index(array, subscript)))
}

//! Reads one access of a pet file, both as a relation to array elements and as a C expression.
//!
//! pet calls values that depend on data arguments, and wraps them with the instance. `A[B[i]]` has the index
//! `[S[i] -> [a]] -> A[a]` and the one argument `B[i]`. Projecting out `a` gives the elements that the access may
//! touch.

use presburger::{Map, MultiPwAff, PwAff, Set, Space, UnionMap};

use super::salvage::MISSING;
use crate::read::arrays::ArrayTable;
use crate::read::embedded::wrong_start;
use crate::read::limits::afford;
use crate::read::records::Record;
use crate::scop::{Access, Body, Direction, Node, NodeId};
use crate::source::{Diagnostic, Parsed, Span};

/// What an access needs to know about the statement that it is in.
pub(super) struct AccessContext<'a> {
    pub domain: &'a Set,
    pub array_table: &'a mut ArrayTable,
    /// Whether every instance surely runs and evaluates all of its accesses.
    pub is_certain: bool,
    pub is_kill: bool,
}

/// An access record with its index expression parsed.
pub(super) struct AccessRecord<'a> {
    record: &'a Record,
    span: Span,
    index: Option<MultiPwAff>,
    /// The relation that follows from `index`, or the `relation` key that old files have instead. It applies where the
    /// record has no explicit `may_read` or `may_write`.
    implied: Vec<Map>,
}

/// Strips the arguments from a wrapped tuple, so that `[S[i] -> [a]]` becomes `S[i]`.
pub(super) fn without_arguments(mut tuple: &Space) -> &Space {
    while let Some((instances, _)) = tuple.as_pair().filter(|_| tuple.name().is_empty()) {
        tuple = instances;
    }
    tuple
}

impl<'a> AccessRecord<'a> {
    pub fn read(record: &'a Record, domain: &Set) -> Parsed<AccessRecord<'a>> {
        let span =
            record.located("index").or(record.located("relation")).map_or(record.span, |text| text.whole_origin());
        let index = record.located("index").map(|text| text.parse::<MultiPwAff>()).transpose()?;
        let mut reference = AccessRecord { record, span, index, implied: Vec::new() };
        reference.implied = match (reference.explicit("relation")?, &reference.index) {
            (Some(maps), _) => maps,
            (None, Some(index)) if index.output.name().is_empty() => Vec::new(),
            (None, Some(index)) => vec![afford(span, index.to_map())?],
            (None, None) => Vec::new(),
        };
        if let Some(index) = &reference.index {
            reference.check_start(index.domain.space(), domain)?;
        }
        reference.implied.iter().try_for_each(|map| reference.check_start(map.input(), domain))?;
        Ok(reference)
    }

    fn check_start(&self, input: &Space, domain: &Set) -> Parsed<()> {
        if without_arguments(input) == domain.space() { Ok(()) } else { Err(wrong_start(self.span, domain)) }
    }

    fn explicit(&self, key: &str) -> Parsed<Option<Vec<Map>>> {
        self.record.located(key).map(|text| Ok(text.parse::<UnionMap>()?.parts().to_vec())).transpose()
    }

    /// Returns whether this is an affine value and not memory. pet writes one as an access to an unnamed tuple,
    /// `S[i] -> [(i)]`.
    fn is_value(&self) -> bool {
        let target = self.index.as_ref().map(|index| &index.output).or(self.implied.first().map(Map::output));
        target.is_some_and(|target| target.name().is_empty())
    }

    /// Returns each direction in which memory is accessed, with the keys that may hold an explicit relation for it.
    fn directions(&self, context: &AccessContext) -> Vec<(Direction, &'static [&'static str])> {
        let record = self.record;
        if context.is_kill || record.flag("kill") || record.field("killed").is_some() {
            return vec![(Direction::Kill, &["killed"])];
        }
        if record.text("read").is_none() || record.text("write").is_none() {
            return vec![(Direction::Unknown, &["may_read", "may_write"])];
        }
        let read = record.flag("read").then_some((Direction::Read, &["may_read"][..]));
        read.into_iter().chain(record.flag("write").then_some((Direction::Write, &["may_write"][..]))).collect()
    }

    pub fn accesses(&self, context: &mut AccessContext, node: Option<NodeId>) -> Parsed<Vec<Access>> {
        let mut accesses = Vec::new();
        for (direction, keys) in self.directions(context).into_iter().filter(|_| !self.is_value()) {
            let explicit: Vec<Vec<Map>> =
                keys.iter().filter_map(|key| self.explicit(key).transpose()).collect::<Parsed<_>>()?;
            let maps = if explicit.is_empty() { self.implied.clone() } else { explicit.concat() };
            let data_dependent = !self.record.records("arguments").is_empty()
                || maps.iter().any(|map| map.input().dims() > context.domain.dims());
            let may = self.elements(&maps, context)?;
            let must = match direction {
                _ if data_dependent || !context.is_certain => UnionMap::default(),
                Direction::Write => {
                    self.explicit("must_write")?.map_or(Ok(may.clone()), |maps| self.elements(&maps, context))?
                }
                Direction::Read if explicit.is_empty() => may.clone(),
                Direction::Kill => may.clone(),
                _ => UnionMap::default(),
            };
            accesses.push(Access { direction, may, must, data_dependent, node, span: self.span });
        }
        Ok(accesses)
    }

    /// Returns the relation from the statement's instances to the innermost struct members or elements that `maps`
    /// cover.
    fn elements(&self, maps: &[Map], context: &mut AccessContext) -> Parsed<UnionMap> {
        let mut elements = UnionMap::default();
        for map in maps.iter().filter(|map| !map.output().name().is_empty()) {
            self.check_start(map.input(), context.domain)?;
            if context.array_table.named(map.output().name()).is_empty() {
                context.array_table.add(Set::universe(map.output().clone()), self.span);
            }
            let inside = afford(self.span, from_instances(map, context.domain))?;
            let mut members = context.array_table.innermost(&inside).peekable();
            if members.peek().is_none() {
                return Err(Diagnostic::error(
                    self.span,
                    "this access has more subscripts than its array has dimensions",
                ));
            }
            members.for_each(|relation| elements.add(relation));
        }
        Ok(elements)
    }

    /// Adds the access to `body` as a C expression. `arguments` are the nodes of the values that depend on data.
    pub fn push(&self, body: &mut Body, arguments: &[NodeId], domain: &Set) -> Parsed<NodeId> {
        let (target, subscripts) = match (&self.index, self.implied.first()) {
            (Some(index), _) => (&index.output, index.entries.clone()),
            (None, Some(map)) => (map.output(), afford(self.span, leading_subscripts(map, domain))?),
            (None, None) => return Ok(body.push(Node::Literal(MISSING.into()))),
        };
        let mut nodes = Vec::new();
        for subscript in subscripts {
            let simple = if subscript.pieces().len() > 1 {
                afford(self.span, subscript.gist(&domain.embed_at(subscript.space().clone(), 0)))?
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

fn from_instances(map: &Map, domain: &Set) -> presburger::Result<Map> {
    let arguments = domain.dims()..map.input().dims();
    let pairs = if arguments.is_empty() { map.wrap().clone() } else { map.wrap().project_out(arguments)? };
    Map::new(domain.space().clone(), map.output().clone(), &pairs).intersect_domain(domain)
}

/// Recovers subscripts from a relation, for old files that have no index expression. It returns the longest prefix of
/// the outputs that are functions of the instance; the others range over a whole row.
fn leading_subscripts(map: &Map, domain: &Set) -> presburger::Result<Vec<PwAff>> {
    let inputs = map.input().dims();
    for count in (1..=map.output().dims()).rev() {
        let leading = Map::new(
            map.input().clone(),
            Space::anonymous(count),
            &map.wrap().project_out(inputs + count..map.wrap().dims())?,
        );
        if let Some(function) = leading.as_pw_multi_aff_on(&domain.embed_at(map.input().clone(), 0))? {
            return Ok((0..count).map(|dim| function.coordinate(dim)).collect());
        }
    }
    Ok(Vec::new())
}

/// Adds the expression for a possibly nested tuple, such as `p[i].x[k]` for `p_x[p[i] -> x[k]]`.
fn push_path(
    body: &mut Body,
    tuple: &Space,
    of: Option<NodeId>,
    subscripts: &mut impl Iterator<Item = NodeId>,
) -> NodeId {
    if let Some((structure, member)) = tuple.as_pair() {
        let structure = push_path(body, structure, of, subscripts);
        return push_path(body, member, Some(structure), subscripts);
    }
    let name = tuple.name().to_owned();
    let base = match of {
        // The members of an anonymous struct are written as members of the enclosing one.
        Some(of) if name.is_empty() => of,
        Some(of) => body.push(Node::Member { of, name, arrow: false }),
        None => body.push(Node::Variable(name)),
    };
    subscripts.take(tuple.dims()).fold(base, |array, subscript| body.push(Node::Index(array, subscript)))
}
